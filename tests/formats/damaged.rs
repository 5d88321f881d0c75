//! Files that must be refused, and files that are changed at random.

use std::path::Path;

use navlab::formats::{self, Choices, Import, QuerySet};
use navlab::machine::Progress;
use navlab::scene::{FileError, Lab, Level};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::common::seeded;
use crate::tiled::{layer, map};
use crate::{Folder, fixture, import, models, text_of};

fn read(path: &Path) -> Result<Option<Level>, FileError> {
    if QuerySet::is_one(path) { QuerySet::read(path).map(|_| None) } else { formats::open(path).map(Some) }
}

/// A real PNG whose header claims another size.
fn png_claiming(side: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = image::GrayImage::from_fn(4, 4, |x, _| image::Luma([80 * x as u8]));
    picture.write_to(&mut bytes, image::ImageOutputFormat::Png).unwrap();
    let (mut bytes, mut sum) = (bytes.into_inner(), flate2::Crc::new());
    bytes[16..24].copy_from_slice(&[side.to_be_bytes(); 2].concat());
    sum.update(&bytes[12..29]);
    bytes[29..33].copy_from_slice(&sum.sum().to_be_bytes());
    bytes
}

#[test]
fn what_is_damaged_vast_or_unsupported_is_refused_by_name() {
    let changed = |name, old: &str, new: &str| {
        assert!(text_of(name).contains(old), "{name} has no {old}");
        (name, text_of(name).replacen(old, new, 1).into_bytes())
    };
    let meshopt = r#""extensionsRequired": ["EXT_meshopt_compression"], "scenes""#;
    let positions = r#""bufferView": 0, "componentType": 5126, "count": 4"#;
    let cases = [
        (changed("town.tmx", "orthogonal", "isometric"), "isometric"),
        (changed("town.tmx", r#"width="6" height="1""#, r#"width="900000" height="900000""#), "limit"),
        (changed("town.tmx", ">1,1<", ">1<"), "town.tmx:5"),
        (changed("town.tmx", "town.tsx", "lost.tsx"), "lost.tsx"),
        (changed("town.tmx", "0,20 10,20", "NaN,20 1e30,20"), "points"),
        (changed("town.tmx", "</map>", ""), "ends in the middle"),
        (("a.tmx", map("", &layer("a", r#"encoding="base64" compression="lzma""#, "AAAA")).into()), "lzma"),
        (changed("cave.ldtk", r#"8, "layerDefUid": 1"#, r#"8, "layerDefUid": one"#), "cave.ldtk:9"),
        (changed("cave.ldtk", "[1, 2, 3, 0,", "[1, 2, 3,"), "7 cells"),
        (("a.png", png_claiming(2_000_000)), "limit"),
        (("a.png", png_claiming(8000)), "not a valid PNG"),
        (changed("hut.obj", "v 4 0 4", "v 4 zero 4"), "hut.obj:7"),
        (changed("hut.obj", "v 4 0 4", "v 4 nan 4"), "Hut has a vertex"),
        (changed("hut.obj", "f 9 10 11", "f 9 10 99"), "not a valid OBJ"),
        (changed("slabs.gltf", r#""scenes""#, meshopt), "EXT_meshopt_compression"),
        (changed("slabs.gltf", r#""count": 4"#, r#""count": 4000000000"#), "limit"),
        (changed("slabs.gltf", positions, r#""componentType": 5126, "count": 20000000"#), "has no data"),
        (changed("slabs.gltf", r#""children": [1]"#, r#""children": [0]"#), "its own ancestor"),
        (("a.glb", models::glb()[..200].into()), "header claims"),
        (changed("rocks.3dmap", "8 8 8", "900000 900000 900000"), "limit"),
        (changed("rocks.3dmap", "3 3 3\n", "3 3 3 "), "rocks.3dmap:2"),
        (changed("rocks.3dmap", "4 4 4", "4 8 4"), "outside the map"),
        (("a.scen", b"version 1\n".into()), "no queries"),
        (changed("queries.csv", "5.5", ""), "queries.csv:3: from_x is empty"),
        (("a.fbx", Vec::new()), "FBX is not supported"),
        (("a.json", br#"{"tiledversion": "1.10"}"#.into()), "save the map as .tmx"),
    ];
    let folder = Folder::new();
    for ((name, contents), words) in cases {
        let said = read(&folder.write(name, contents)).map(drop).expect_err(words).to_string();
        assert!(said.contains(words), "{said:?} lacks {words:?}");
    }
    std::fs::File::create(folder.path("vast.obj")).unwrap().set_len(257 << 20).unwrap();
    assert!(read(&folder.path("vast.obj")).unwrap_err().cause.contains("256 MiB"));
}

#[test]
fn a_small_map_that_repeats_a_shape_past_the_limit_of_points_is_refused() {
    let tiles = layer("a", r#"encoding="csv""#, &"3,".repeat(1001 * 1000));
    let text = map("", &tiles.replace(r#"width="3" height="2""#, r#"width="1001" height="1000""#));
    assert!(formats::open(&Folder::new().write("a.tmx", text)).unwrap_err().cause.contains("4000000 points"));
}

#[test]
fn a_cancelled_import_stops() {
    let progress = Progress::default();
    let import = Import::read(&fixture("town.tmx"), &Choices::default(), &progress).unwrap();
    progress.cancel();
    assert_eq!(import.finish(&Choices::default(), &progress).unwrap_err().cause, "cancelled");
}

#[test]
fn text_files_read_alike_with_any_line_ends_and_byte_order_mark() {
    let folder = Folder::new();
    let names = "town.tmx cave.ldtk slabs.gltf storeys.obj room.map corner.mesh rocks.3dmap room.scen rocks.3dscen";
    let held = |path: &Path| match read(path).unwrap() {
        Some(level) => format!("{:?} {:?}", level.scene, level.space().distance([3.0, 6.0, 3.0].into(), 99.0)),
        None => format!("{:?}", QuerySet::read(path)),
    };
    for name in names.split(' ').chain(["queries.csv"]) {
        let (text, expected) = (text_of(name), held(&fixture(name)));
        let utf_16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for form in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), text.replace('\n', "\r").into(), utf_16]
        {
            assert_eq!(held(&folder.write(name, Vec::<u8>::clone(&form))), expected, "{name}");
        }
    }
}

/// Changes a number to an awkward one, or drops, repeats or garbles some bytes.
fn mutate(bytes: &mut Vec<u8>, rng: &mut impl Rng) {
    const NUMBERS: &str =
        "0 1 2 3 -1 0.5 1e-300 999999999 -1e9 2147483648 4294967295 18446744073709551615 1e308 NaN inf";
    const SCRAPS: &str = "\" ' \\ // /* */ ( ) [ ] { } , ; : \n r#\" é 三 \0 - . < > &";
    let mut pick = |words: &'static str| *words.split(' ').collect::<Vec<_>>().choose(rng).unwrap();
    let (number, scrap) = (pick(NUMBERS), pick(SCRAPS));
    let from = rng.random_range(0..=bytes.len());
    let to = (from + rng.random_range(0..24)).min(bytes.len());
    let (range, new) = match rng.random_range(0..10) {
        0 => (from..to, Vec::new()),
        1 => (from..from, bytes[from..to].to_vec()),
        2 => (from..from, scrap.into()),
        3 => (from..to.min(from + 1), vec![rng.random()]),
        _ => {
            let is_digit = |at: &usize| bytes[*at].is_ascii_digit() || bytes[*at] == b'.';
            let start = (from..bytes.len()).find(is_digit).unwrap_or(from);
            (start..(start..bytes.len()).find(|at| !is_digit(at)).unwrap_or(bytes.len()), number.into())
        }
    };
    bytes.splice(range, new);
}

/// Whatever opens must also save and open again as it was. `FUZZ_ROUNDS=100000` looks for longer.
#[test]
fn no_changed_file_causes_a_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let folder = Folder::new();
    let mut files =
        vec![fixture("../../scenes/navmesh/01-courtyard.ron"), fixture("../../scenes/flock/08-behaviours.ron")];
    files.extend(fixture("").read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|file| file.is_file()));
    let mesh = folder.path("mesh.json");
    let corner = formats::open(&fixture("corner.mesh")).unwrap();
    formats::Product::Navmesh.write(&corner, None, &mesh, &Default::default()).unwrap();
    files.extend([mesh, folder.write("slabs.glb", models::glb()), folder.write("greys.png", png_claiming(4))]);

    let (town, as_navmesh) = (text_of("town.tmx"), Choices { lab: Some(Lab::Navmesh), ..Choices::default() });
    for file in files {
        let (original, name) = (std::fs::read(&file).unwrap(), file.file_name().unwrap().to_str().unwrap());
        for round in 0..rounds {
            let (mut bytes, mut rng) = (original.clone(), seeded(round));
            for _ in 0..rng.random_range(1..=3) {
                mutate(&mut bytes, &mut rng);
            }
            let mut path = folder.write(name, &bytes);
            if name.ends_with(".tsx") || name.ends_with(".tx") {
                path = folder.write("town.tmx", &town);
            }
            let survives = std::panic::catch_unwind(|| {
                for level in [read(&path).ok().flatten(), import(&path, &as_navmesh).ok()].into_iter().flatten() {
                    assert_eq!(Level::parse(&level.to_text(&path).unwrap(), &path).unwrap().scene, level.scene);
                }
            });
            assert!(survives.is_ok(), "{name}, round {round}:\n{}", String::from_utf8_lossy(&bytes));
        }
        folder.write(name, original);
    }
}
