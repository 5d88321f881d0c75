use std::collections::{BTreeMap, BTreeSet};

use navlab::glam::dvec2;
use navlab::machine::{Machine, Progress, Status};
use navlab::scene::traffic::{Mode, Network};
use navlab::scene::{Lab, Scene};
use navlab::traffic::{Build, BuildEvent, Kind, Placement, Verdict};

use crate::common::assert_rewinds;
use crate::{TWO_GAPS, cluttered, gallery, network, typed};

#[test]
fn generated_graphs_join_what_the_floor_joins_by_legal_links() {
    for seed in 0..24 {
        let mut scene = cluttered(seed);
        scene.traffic.placement = Some(Placement::ALL[seed as usize / 12]);
        let network = network(&scene);
        let (graph, mesh) = (network.graph(), &network.graph().floor().mesh);
        let mut pieces = BTreeMap::new();
        for node in graph.nodes() {
            let island = mesh.island(mesh.spots(node.at).next().unwrap().triangle);
            assert_eq!(*pieces.entry(island).or_insert(node.island), node.island, "seed {seed}, {}", node.at);
        }
        for (number, lane) in (0..).zip(graph.lanes()) {
            let [from, to] = graph.ends(number);
            assert!(mesh.sees(from, to) && lane.length <= graph.blueprint().rules.range, "seed {seed}");
            assert_eq!(graph.ends(lane.back), [to, from]);
            for aside in [-0.99 * lane.room[0], 0.99 * lane.room[1]].map(|room| lane.ahead.perp() * room) {
                assert!(mesh.sees(from.lerp(to, 0.01) + aside, from.lerp(to, 0.99) + aside), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_crowd_of_generated_nodes_is_linked_but_one_of_listed_nodes_is_refused() {
    let mut scene = typed("", "range: 1000, spacing: 1.1").unwrap();
    let generated = network(&scene);
    let nodes = generated.graph().nodes();
    assert!(nodes.len() > 5000 && nodes.iter().all(|node| node.island == 0));
    scene.traffic.nodes = Some(nodes.iter().map(|node| node.at).collect());
    let refusal = Network::new(&scene, None, &Progress::default()).err().unwrap();
    assert!(refusal.to_string().contains("shorter range"));
}

#[test]
fn each_rule_refuses_its_own_candidates() {
    let nodes = "nodes: [(45, 10), (55, 10), (45, 30), (55, 30), (45, 50), (55, 50), (23, 30), (45, 20)]";
    let scene = typed(TWO_GAPS, &format!("{nodes}, range: 21, width: 4")).unwrap();
    let (mut build, mut verdicts) = (Build::new(network(&scene).graph().blueprint().clone()), BTreeMap::new());
    let mut note = |event| {
        if let BuildEvent::Judged(pair, verdict) = event {
            verdicts.insert(pair, verdict);
        }
    };
    while build.step(&mut note) == Status::Running {}
    assert!(matches!(verdicts[&[0, 1]], Verdict::TooNarrow(width) if (width - 3.0).abs() < 1e-3));
    assert_eq!(verdicts[&[2, 3]], Verdict::Blocked);
    assert_eq!(verdicts[&[4, 5]], Verdict::Linked);
    assert_eq!(verdicts[&[2, 6]], Verdict::TooFar);
    assert_eq!(verdicts[&[0, 2]], Verdict::Needless(20.0));
}

#[test]
fn a_doorway_gets_a_node_in_its_middle_and_is_found_to_be_a_choke_point() {
    let network = network(&typed(TWO_GAPS, "").unwrap());
    let graph = network.graph();
    let chokes: Vec<_> = graph.sites_of(&Kind::Choke).map(|(_, site)| graph.at(site.node)).collect();
    assert_eq!(chokes, [dvec2(50.0, 10.0)]);
    assert_eq!(graph.at(graph.nearest_node(dvec2(50.0, 50.0)).unwrap()), dvec2(50.0, 50.0));
}

#[test]
fn highways_cover_every_lane_once_and_end_only_at_junctions() {
    let network = network(&gallery("02-old-town"));
    let graph = network.graph();
    let lanes: Vec<_> = graph.highways().iter().flat_map(|highway| &highway.lanes).collect();
    assert_eq!((lanes.len(), BTreeSet::from_iter(&lanes).len()), (graph.lanes().len(), graph.lanes().len()));
    for highway in graph.highways() {
        let degrees: Vec<_> = highway.lanes.iter().map(|lane| graph.leaving(graph.lane(*lane).to).len()).collect();
        let (last, inner) = degrees.split_last().unwrap();
        assert!(*last != 2 && inner.iter().all(|degree| *degree == 2));
        assert!(highway.lanes.windows(2).all(|pair| graph.lane(pair[0]).to == graph.lane(pair[1]).from));
    }
    assert!(graph.highways().iter().any(|highway| highway.lanes.len() >= 4));
}

#[test]
fn zones_have_their_nodes_and_are_joined_at_doors() {
    let network = network(&gallery("01-rush-hour"));
    let graph = network.graph();
    assert!(graph.nodes().iter().all(|node| node.zone == Some(u32::from(node.at.x > 50.0))));
    let joins: Vec<_> = graph.sites_of(&Kind::Door).map(|(_, door)| BTreeSet::from(door.joins)).collect();
    assert_eq!(joins, vec![BTreeSet::from([Some(0), Some(1)]); 3]);
}

#[test]
fn an_edited_network_is_the_same_as_a_new_one() {
    let edits: [fn(&mut Scene); 5] = [
        |scene| scene.traffic.places[2].closed = Some(true),
        |scene| scene.traffic.places[0].at.y -= 9.0,
        |scene| scene.traffic.table_limit = Some(3),
        |scene| scene.traffic.radius = Some(1.3),
        |scene| _ = scene.plan_mut().obstacles.remove(1),
    ];
    let mut scene = gallery("01-rush-hour");
    let mut edited = network(&scene);
    for edit in edits {
        edit(&mut scene);
        edited = Network::new(&scene, Some(&edited), &Progress::default()).unwrap();
        let [edited, new] = [&edited, &network(&scene)]
            .map(|it| (it.graph().lanes().to_vec(), it.finder().between(0, 5), it.finder().has_table()));
        assert_eq!(edited, new);
    }
}

#[test]
fn every_machine_steps_as_it_runs_and_rewinds() {
    let modes = [(Mode::Route, 0), (Mode::Route, 500), (Mode::Loop, 0), (Mode::Nearest, 0)];
    for (seed, (mode, table_limit)) in (1..).zip(modes) {
        let solid = typed("(shape: Rect(center: (50, 30), size: (200, 200)))", "places: [(kind: Door, at: (5, 5))]");
        for mut scene in [cluttered(seed), gallery("03-doors"), solid.unwrap(), typed(TWO_GAPS, "nodes: []").unwrap()] {
            (scene.traffic.show, scene.traffic.table_limit) = (Some(mode), Some(table_limit));
            assert_rewinds(Lab::Traffic.study().timeline(&scene.into(), &Progress::default()).unwrap());
        }
    }
}

#[cfg(feature = "formats")]
#[test]
fn the_exported_graph_has_every_node_lane_and_place() {
    let (scene, file) = (gallery("01-rush-hour"), tempfile::Builder::new().suffix(".json").tempfile().unwrap());
    navlab::formats::Product::Graph.write(&scene.clone().into(), None, file.path(), &Progress::default()).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
    let (network, count) = (network(&scene), |name: &str| json[name].as_array().unwrap().len());
    let graph = network.graph();
    assert_eq!(
        ["nodes", "links", "places"].map(count),
        [graph.nodes().len(), graph.lanes().len(), graph.sites().len()]
    );
    assert!(json["format"] == "navlab-waypoints" && json["nodes"][0]["zone"] == "Concourse");
    assert!(json["places"][2]["name"] == "main gate" && json["nodes"][2]["at"] == serde_json::json!([50.0, 32.0]));
}

#[test]
fn bad_settings_are_refused_by_name() {
    let cases = [
        ("spacing: 0.01", "traffic.spacing"),
        ("table_limit: 9000", "traffic.table_limit"),
        ("nodes: [(1, 1), (1e12, 0)]", "traffic.nodes[1]"),
        ("places: [(kind: Cover, at: (1, 1), rate: 2)]", "places[0].rate: only a spawn has this"),
        ("places: [(kind: Door, at: (1, 1), every: 0)]", "places[0].every"),
    ];
    for (section, expected) in cases {
        let error = typed("", section).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
