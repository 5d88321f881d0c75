use base64::prelude::{BASE64_STANDARD, Engine};
use navlab::formats::{self, Choices};
use navlab::glam::{DVec3, dvec3};
use navlab::scene::{DiskChange, Document, Lab, Level};
use navlab::search::Outcome;

use crate::{Folder, fixture, import, text_of};

fn as_navmesh() -> Choices {
    Choices { lab: Some(Lab::Navmesh), ..Choices::default() }
}

fn distance(level: &Level, at: DVec3) -> f64 {
    (level.space().distance(at, f64::INFINITY) * 1e4).round() / 1e4
}

/// The fixture's JSON with `uri` in place of its buffer's own, and that buffer.
fn unpacked(uri: &str) -> (String, Vec<u8>) {
    let text = text_of("slabs.gltf");
    let (before, rest) = text.split_once(r#", "uri": "data:application/octet-stream;base64,"#).unwrap();
    let (data, after) = rest.split_once('"').unwrap();
    (format!("{before}{uri}{after}"), BASE64_STANDARD.decode(data).unwrap())
}

pub fn glb() -> Vec<u8> {
    let (json, data) = unpacked("");
    let json = format!("{json:<width$}", width = json.len().next_multiple_of(4));
    let [version, whole, first, second] =
        [2, 28 + json.len() + data.len(), json.len(), data.len()].map(|number| (number as u32).to_le_bytes());
    [b"glTF", &version, &whole, &first, b"JSON", json.as_bytes(), &second, b"BIN\0", &data].concat()
}

#[test]
fn gltf_nodes_and_instances_stand_where_their_transforms_put_them() {
    let folder = Folder::new();
    let (json, data) = unpacked(r#", "uri": "my%20slabs.bin""#);
    folder.write("my slabs.bin", data);
    for file in [fixture("slabs.gltf"), folder.write("a.gltf", json), folder.write("A.GLB", glb())] {
        let level = formats::open(&file).unwrap();
        // The long slab is turned from +x to -z. The pair is mirrored, with a gap between its two.
        let points = [dvec3(10.5, 3.0, -3.5), dvec3(10.5, 2.0, 1.0), dvec3(-0.5, 0.0, 3.5), dvec3(-0.5, 0.0, 2.0)];
        assert_eq!(points.map(|at| distance(&level, at)), [1.0, 1.0, 0.0, 1.0], "{}", file.display());
        assert!(level.scene.space().bounds.max.x < 20.0);
    }
}

#[test]
fn a_navmesh_is_welded_and_keeps_its_triangles_and_storeys_when_saved() {
    let folder = Folder::new();
    let imported = import(&fixture("storeys.obj"), &as_navmesh()).unwrap();
    imported.write(&folder.path("a.ron")).unwrap();
    let by_cr = import(&folder.write("a.obj", text_of("storeys.obj").replace('\n', "\r")), &as_navmesh()).unwrap();
    for level in [imported, formats::open(&folder.path("a.ron")).unwrap(), by_cr] {
        let mesh = level.scene.navmesh.build(&level.scene.plan()).unwrap().finish();
        assert_eq!((mesh.triangle_count(), mesh.island_count(), mesh.seams(0.01).len()), (13, 2, 2));

        let mut router = Lab::Navmesh.study().router(&level).unwrap();
        let mut route = |to| router.route(dvec3(1.0, 0.0, 1.9), to, u64::MAX);
        assert!((route(dvec3(2.0, 0.0, 1.9)).length() - 1.0).abs() < 1e-9);
        // Straight above that point: along the floor, up the ramp, round its top corner, and back.
        let upstairs = route(dvec3(2.0, 3.0, 1.9));
        assert!(upstairs.outcome == Outcome::Found && (upstairs.length() - (5.0 + 5.0 + 8.0)).abs() < 0.01);
        assert!(matches!(route(dvec3(-1.0, 0.0, 1.0)).outcome, Outcome::Unreachable(_)));
    }
    let floor = import(&fixture("storeys.obj"), &Choices { walkable: vec!["floor".into()], ..Choices::default() });
    assert_eq!(floor.unwrap().scene.plan().mesh.as_ref().unwrap().triangles.len(), 2);
}

#[test]
fn a_scene_finds_its_mesh_after_saving_into_another_folder_and_after_a_reload() {
    let folder = Folder::new();
    let without_lamp = Choices { ignore: vec!["Lamp".into()], ..Choices::default() };
    let hut = folder.write("hut.obj", text_of("hut.obj"));
    assert_eq!(distance(&formats::open(&hut).unwrap(), dvec3(7.0, 1.0, 1.0)), 1.0);

    let (mut document, scene) = (Document::new(import(&hut, &without_lamp).unwrap(), None), folder.path("cave/a.ron"));
    document.save_as(&scene).unwrap();
    let saved = std::fs::read_to_string(&scene).unwrap();
    assert!(saved.contains("\".."), "{saved}");
    assert_eq!(distance(&formats::open(&scene).unwrap(), dvec3(7.0, 1.0, 1.0)), 3.0);

    folder.write("cave/a.ron", saved + "// changed\n");
    assert_eq!(document.watch(formats::open), Some(DiskChange::Reloaded));
    assert_eq!(distance(document.level(), dvec3(7.0, 1.0, 1.0)), 3.0);

    std::fs::remove_file(hut).unwrap();
    assert!(formats::open(&scene).unwrap_err().to_string().contains("hut.obj"));
}
