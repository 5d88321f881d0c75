use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::{GzEncoder, ZlibEncoder};
use navlab::formats::{self, Choices};
use navlab::glam::dvec2;

use crate::{Folder, assert_solid_at, cells, fixture, import, solid, text_of};

/// A map of 3 by 2 tiles, where tile 1 is plain and tile 2 collides.
pub fn map(attributes: &str, layers: &str) -> String {
    let size = r#"width="3" height="2" tilewidth="10" tileheight="10""#;
    let tileset = r#"<tileset firstgid="1" source="town.tsx"/>"#;
    format!(r#"<map version="1.10" orientation="orthogonal" {size} {attributes}>{tileset}{layers}</map>"#)
}

pub fn layer(name: &str, encoding: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="3" height="2"><data {encoding}>{data}</data></layer>"#)
}

const CSV: &str = r#"encoding="csv""#;

#[test]
fn every_kind_of_object_and_tile_lies_where_tiled_draws_it() {
    let town = formats::open(&fixture("town.tmx")).unwrap();
    assert_eq!(town.scene.plan().bounds.max, dvec2(120.0, 80.0));
    let check = |what, solid: &[_], free: &[_]| assert_solid_at(&town, what, solid, free);
    check("plain tiles and a hidden layer", &[], &[[5.0, 5.0], [15.0, 5.0]]);
    check("a tile that collides, moved by its layer and group", &[[20.5, 10.5], [29.5, 19.5]], &[[25.0, 9.5]]);
    check("a tile's shape", &[[31.0, 11.0], [35.5, 11.0]], &[[36.5, 11.0], [31.0, 12.5]]);
    check("flipped across", &[[44.5, 11.0], [49.5, 11.0]], &[[43.5, 11.0]]);
    check("flipped down", &[[51.0, 19.0]], &[[51.0, 11.0], [57.0, 19.0]]);
    check("flipped about the diagonal", &[[61.0, 15.5]], &[[63.0, 11.0], [61.0, 16.5]]);
    check("turned a quarter clockwise", &[[79.0, 10.5], [79.0, 15.5]], &[[77.0, 11.0], [79.0, 16.5]]);
    check("a rectangle turned about its corner", &[[17.0, 49.0]], &[[21.0, 32.0], [15.5, 40.0]]);
    check("an ellipse", &[[30.5, 35.0], [40.0, 39.5]], &[[31.0, 31.0]]);
    check("a polyline", &[[60.0, 40.0], [65.0, 50.0]], &[[62.0, 45.0]]);
    check("a polygon", &[[82.0, 32.0]], &[[88.0, 38.0]]);
    check("a template", &[[105.0, 30.5]], &[[100.5, 30.5]]);
    check("a tile object, doubled and flipped", &[[18.5, 58.5], [29.5, 61.5]], &[[17.5, 60.0], [25.0, 62.5]]);
    check("a point and a trigger", &[], &[[5.0, 35.0], [55.0, 65.0]]);
}

#[test]
fn an_empty_element_with_an_end_tag_hides_nothing_that_follows() {
    let spelt_out = text_of("town.tmx")
        .replace(r#"source="town.tsx"/>"#, "source=\"town.tsx\">\n<!-- tiles --></tileset>")
        .replace("<ellipse/>", "<ellipse></ellipse>");
    let level = formats::open(&Folder::new().write("a.tmx", spelt_out)).unwrap();
    assert_eq!(level.scene, formats::open(&fixture("town.tmx")).unwrap().scene);
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let tiles = [2u32, 0, 1, 1, 2, 2];
    let bytes = tiles.map(u32::to_le_bytes).concat();
    let (mut zlib, mut gzip) =
        (ZlibEncoder::new(Vec::new(), Default::default()), GzEncoder::new(Vec::new(), Default::default()));
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let packed = [("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd), ("", bytes)];
    let mut forms = vec![
        layer("a", CSV, "\n2,0,1,\n1,2,2\n"),
        layer("a", "", &tiles.map(|gid| format!(r#"<tile gid="{gid}"/>"#)).concat().replace(r#" gid="0""#, "")),
    ];
    for (name, bytes) in packed {
        forms.push(layer("a", &format!(r#"encoding="base64" compression="{name}""#), &BASE64_STANDARD.encode(bytes)));
    }
    for form in forms {
        let level = formats::open(&Folder::new().write("a.tmx", map("", &form))).unwrap();
        assert_eq!(cells(&level, 10.0), "#.. .##", "{form}");
    }
}

#[test]
fn an_infinite_map_is_as_large_as_what_is_drawn_on_it() {
    let chunks =
        r#"<chunk x="-2" y="-1" width="2" height="1">2,1</chunk><chunk x="0" y="0" width="2" height="1">1,2</chunk>"#;
    let layers = layer("a", CSV, chunks) + &layer("empty", CSV, "");
    let level = formats::open(&Folder::new().write("a.tmx", map(r#"infinite="1""#, &layers))).unwrap();
    assert_eq!((level.scene.plan().bounds.min, cells(&level, 10.0).as_str()), (dvec2(-20.0, -10.0), "#... ...#"));
}

#[test]
fn a_map_that_does_not_say_what_is_solid_is_never_opened_on_a_guess() {
    let folder = Folder::new();
    let file =
        folder.write("a.tmx", map("", &(layer("Land", CSV, "1,1,1,1,1,1") + &layer("Trees", CSV, "0,1,0,0,0,1"))));
    let refusal = |choices: &Choices| import(&file, choices).unwrap_err().cause;
    let asked = refusal(&Choices::default());
    assert!(["--solid", "\"Land\" (6 tiles)", "\"Trees\" (2 tiles)"].iter().all(|it| asked.contains(it)), "{asked}");
    assert!(refusal(&solid(&["Land"])).contains("its floor would be solid"));
    assert!(refusal(&solid(&["Bushes"])).contains("\"Trees\""));

    let read = |choices: &Choices| cells(&import(&file, choices).unwrap(), 10.0);
    assert_eq!(read(&solid(&["trees"])), ".#. ..#");
    assert_eq!(read(&solid(&["none"])), "... ...");
    assert_eq!(read(&Choices { walkable: vec!["Trees".into()], ..Choices::default() }), "#.# ##.");
}
