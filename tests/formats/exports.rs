use std::collections::HashSet;
use std::sync::Arc;

use image::{Rgb, RgbImage};
use navlab::formats::animation::Stretch;
use navlab::formats::{self, Choices, Product, svg};
use navlab::glam::{DVec2, DVec3, dvec2};
use navlab::machine::{Role, Sketch};
use navlab::picture::Theme;
use navlab::scene::{Lab, Level, Overrides};
use rand::Rng;
use serde_json::Value;

use crate::common::seeded;
use crate::{Folder, fixture, import};

/// A pillar from floor to ceiling, with the ends on either side of it.
const PILLAR: &str = "(version: 1,
    plan: (bounds: (min: (0, 0), max: (20, 20)), obstacles: [(shape: Rect(center: (10, 10), size: (4, 6)), height: 9)]),
    space: (bounds: (min: (0, 0, 0), max: (20, 6, 20))),
    navmesh: (radius: 0, from: (4, 10), to: (16, 10)),
    flight: (cell: 0.5, from: (4, 3, 10), to: (16, 3, 10)),
    influence: (cell: 1, units: [(role: Flee, at: (3, 3)), (role: Attack, at: (17, 17))]),
    terrain: (height: 2, from: (4, 0, 10), to: (16, 0, 10)),
)";

fn pillar(lab: Lab) -> Level {
    let mut level = Level::parse(PILLAR, "a.ron".as_ref()).unwrap();
    Arc::make_mut(&mut level.scene).lab = Some(lab);
    level
}

fn exported(product: Product, level: &Level, name: &str) -> Vec<u8> {
    let folder = Folder::new();
    product.write(level, None, &folder.path(name), &Default::default()).unwrap();
    std::fs::read(folder.path(name)).unwrap()
}

fn json(product: Product, level: &Level) -> Value {
    serde_json::from_slice(&exported(product, level, "a.json")).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn an_exported_navmesh_imports_back_to_the_same_paths() {
    let (folder, mut rng) = (Folder::new(), seeded(1));
    let as_navmesh = Choices { lab: Some(Lab::Navmesh), ..Choices::default() };
    let cases = fixture("../cases").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = cases.filter(|file| !file.ends_with("all-covered.ron")).collect();
    files.sort();
    for file in files.into_iter().chain(["town.tmx", "room.map", "corner.mesh", "storeys.obj"].map(fixture)) {
        let level = import(&file, &as_navmesh).unwrap();
        let (mut router, bounds) = (Lab::Navmesh.study().router(&level).unwrap(), level.scene.plan().bounds);
        for name in ["a.obj", "a.json"] {
            let back = formats::open(&folder.write(name, exported(Product::Navmesh, &level, name))).unwrap();
            let mut other = Lab::Navmesh.study().router(&back).unwrap();
            for _ in 0..20 {
                let [from, to] = [(); 2].map(|()| {
                    let at = bounds.min + dvec2(rng.random(), rng.random()) * bounds.size();
                    DVec3::new(at.x, rng.random_range(0.0..3.0), at.y)
                });
                let [was, now] = [&mut router, &mut other].map(|router| router.route(from, to, u64::MAX));
                let is_same = was.outcome == now.outcome && (was.length() - now.length()).abs() < 1e-9;
                assert!(is_same, "{} as {name}: {was:?} became {now:?}", file.display());
            }
        }
    }
}

#[test]
fn a_navmesh_names_as_neighbours_exactly_the_triangles_that_share_an_edge() {
    let mesh = json(Product::Navmesh, &pillar(Lab::Navmesh));
    let triangles = list(&mesh["triangles"]);
    assert_eq!(triangles.len(), 8);
    for (corners, neighbours) in triangles.iter().zip(list(&mesh["neighbours"])) {
        for side in 0..3 {
            let is_across = |other: &Value| {
                (0..3).any(|own| other[own] == corners[(side + 1) % 3] && other[(own + 1) % 3] == corners[side])
            };
            assert_eq!(neighbours[side], Value::from(triangles.iter().position(is_across)));
        }
    }
}

#[test]
fn a_path_is_written_with_its_distances() {
    let level = pillar(Lab::Navmesh);
    assert_eq!(json(Product::Path, &level)[0]["length"], 14.0);
    let table = String::from_utf8(exported(Product::Path, &level, "a.csv")).unwrap();
    let distances: Vec<_> = table.lines().map(|row| row.rsplit(',').next().unwrap()).collect();
    assert_eq!(distances, ["distance", "0", "5", "9", "14"]);
}

#[test]
fn a_ground_graph_has_no_node_in_the_pillar_and_each_link_both_ways_at_its_length() {
    let graph = json(Product::Graph, &pillar(Lab::Terrain));
    let place = |node: &Value| serde_json::from_value::<DVec3>(node["at"].clone()).unwrap();
    let places: Vec<_> = list(&graph["nodes"]).iter().map(place).collect();
    assert!(places.len() > 20 && places.iter().all(|at| (at.x - 10.0).abs() > 2.0 || (at.z - 10.0).abs() > 3.0));
    let ends = |link: &Value| ["from", "to"].map(|end| link[end].as_u64().unwrap() as usize);
    let all: HashSet<_> = list(&graph["links"]).iter().map(ends).collect();
    assert!(all.len() > places.len());
    for link in list(&graph["links"]) {
        let [from, to] = ends(link);
        assert!(all.contains(&[to, from]) && link["cost"] == places[from].distance(places[to]));
    }
}

#[test]
fn a_heat_map_has_a_row_and_a_pixel_for_each_cell_and_nothing_in_walls() {
    let level = pillar(Lab::Influence);
    let picture = image::load_from_memory(&exported(Product::HeatMap, &level, "a.png")).unwrap().into_rgba8();
    let table = String::from_utf8(exported(Product::HeatMap, &level, "a.csv")).unwrap();
    assert_eq!((picture.dimensions(), table.lines().count()), ((20, 20), 401));
    assert!(table.contains("\n10,10,10.5,10.5,\n") && picture.get_pixel(10, 10).0[3] == 0);
    assert!(picture.pixels().any(|pixel| pixel.0[3] > 100));
}

#[test]
fn a_posthoc_trace_is_a_tree_that_grows_from_the_start_to_a_destination() {
    for lab in [Lab::Navmesh, Lab::Flight, Lab::Traffic, Lab::Terrain] {
        let algorithms = lab.study().algorithms();
        for algorithm in 0..algorithms.len().max(1) {
            let (mut level, name) = (pillar(lab), algorithms.get(algorithm));
            let overrides = Overrides { algorithm: name.map(|_| algorithm), ..Overrides::default() };
            overrides.apply(Arc::make_mut(&mut level.scene)).unwrap();
            Arc::make_mut(&mut level.scene).traffic.table_limit = Some(0);
            let trace = json(Product::Trace, &level);
            assert!(trace["version"] == "1.4.0" && list(&trace["views"]["main"]).iter().all(|it| it["$"].is_string()));

            let (events, number) = (list(&trace["events"]), |value: &Value| value.as_f64().unwrap());
            let place = |event: &Value| dvec2(number(&event["x"]), number(&event["y"]));
            for (index, event) in events.iter().enumerate().filter(|(_, event)| !event["pId"].is_null()) {
                let parent = events[..index].iter().rfind(|earlier| earlier["id"] == event["pId"]);
                assert!(parent.is_some_and(|parent| number(&parent["g"]) <= number(&event["g"])), "{lab}: {event}");
            }
            let (first, last) = (&events[0], &events[events.len() - 1]);
            assert!(first["type"] == "source" && last["type"] == "destination", "{lab} {name:?}: {first} {last}");
            if name == Some(&"polyanya") {
                assert_eq!(
                    (place(first), place(last), number(&last["g"])),
                    (dvec2(4.0, 10.0), dvec2(16.0, 10.0), 14.0)
                );
            }
        }
    }
}

#[test]
fn text_in_an_svg_stays_text() {
    const TEXT: &str = "</text><script>&amp;\"";
    let mut sketch = Sketch::default();
    sketch.on(Role::Path).label(DVec2::ONE, TEXT);
    let bounds = pillar(Lab::Navmesh).scene.plan().bounds;
    let picture = svg::draw(sketch.all_layers(), bounds, svg::WIDTH, TEXT, &Theme::LIGHT);
    let (mut reader, mut found) = (quick_xml::Reader::from_str(&picture), 0);
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Text(text) => found += usize::from(text.unescape().unwrap() == TEXT),
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(found, 2);
}

#[test]
fn a_gif_plays_back_the_pictures_that_it_was_given() {
    let timeline = Lab::Navmesh.study().timeline(&pillar(Lab::Navmesh), &Default::default()).unwrap();
    assert!(Stretch::Steps(2, 9999).reel(&timeline, None).is_err());
    let reel = Stretch::Steps(2, 5).reel(&timeline, None).unwrap();
    assert_eq!(reel.steps, [2, 3, 4, 5]);

    let picture = |step: &u64| RgbImage::from_fn(8, 2, |x, _| Rgb([x as u8, u8::from(u64::from(x) == *step) * 200, 9]));
    let mut bytes = Vec::new();
    reel.write_gif(reel.steps.iter().map(picture), &mut bytes).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut frames, mut screen) = (options.read_info(&bytes[..]).unwrap(), RgbImage::new(8, 2));
    for step in &reel.steps {
        let frame = frames.read_next_frame().unwrap().unwrap();
        for (shown, new) in screen.pixels_mut().zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0) {
            shown.0.copy_from_slice(&new[..3]);
        }
        assert_eq!(screen, picture(step));
    }
}
