use std::sync::Arc;

use navlab::geometry::{Shape, polyline_length};
use navlab::glam::{DVec2, dvec2};
use navlab::machine::Machine;
use navlab::navmesh::{Algorithm, Pathfinder};
use navlab::scene::Obstacle;
use navlab::search::{Outcome, Reason};
use navlab::traffic::{Circuit, Finder, Kind, Nearest, Placement, Request, Secondary};

use crate::common::seeded;
use crate::{TWO_GAPS, cluttered, gallery, network, somewhere, typed};

#[test]
fn the_table_agrees_with_floyd_and_warshall() {
    for seed in 0..4 {
        let network = network(&cluttered(seed));
        let (graph, table) = (network.graph(), network.setup.table.as_ref().unwrap());
        let count = graph.nodes().len();
        let mut costs = vec![vec![None; count]; count];
        (0..count).for_each(|node| costs[node][node] = Some(0));
        graph.lanes().iter().for_each(|lane| costs[lane.from as usize][lane.to as usize] = Some(lane.cost));
        let pairs = || (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
        for via in 0..count {
            for (from, to) in pairs() {
                let through = costs[from][via].zip(costs[via][to]).map(|(first, rest)| first + rest);
                costs[from][to] = costs[from][to].into_iter().chain(through).min();
            }
        }
        assert!(pairs().all(|(from, to)| table.cost(from as u32, to as u32) == costs[from][to]), "seed {seed}");
    }
}

#[test]
fn routes_are_legal_and_short_and_the_same_with_or_without_the_table() {
    for (placement, most) in [(Placement::Openings, 1.15), (Placement::Corners, 1.08)] {
        let mut ratios = Vec::new();
        for seed in 0..12 {
            let (mut scene, mut rng) = (cluttered(seed), seeded(seed));
            scene.traffic.placement = Some(placement);
            let network = network(&scene);
            let mesh = &network.graph().floor().mesh;
            let mut stored = Request::new(network.finder());
            let mut searched = Request::new(Finder::new(Arc::clone(network.graph()), None));
            let mut exact = Pathfinder::new(Arc::clone(mesh), Algorithm::Polyanya);
            for _ in 0..60 {
                let [from, to] = [(); 2].map(|()| somewhere(mesh.bounds(), &mut rng));
                let (path, best) = (stored.find(from, to), exact.find(from, to));
                assert_eq!((path.outcome, path.snapped), (best.outcome, best.snapped), "seed {seed}: {from} to {to}");
                assert!(path.points.windows(2).all(|leg| mesh.sees(leg[0], leg[1])), "seed {seed}: {from} to {to}");
                assert_eq!((path.expanded, &path.points), (0, &searched.find(from, to).points));
                assert!(best.points.len() != 2 || path.points.len() == 2, "a clear line is taken");
                ratios.extend((best.length() > 0.0).then(|| path.length() / best.length()));
            }
        }
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        assert!(mean <= most && ratios.iter().all(|ratio| *ratio > 1.0 - 1e-6), "{placement:?}: {mean}");
    }
}

#[test]
fn ties_on_a_lattice_break_the_same_way_with_or_without_the_table() {
    let network = network(&typed("", "spacing: 8").unwrap());
    let (mut stored, mut searched) = (network.finder(), Finder::new(Arc::clone(network.graph()), None));
    let all = 0..network.graph().nodes().len() as u32;
    for (from, to) in all.clone().flat_map(|from| all.clone().map(move |to| (from, to))) {
        assert_eq!(stored.between(from, to).unwrap(), searched.between(from, to).unwrap());
    }
}

#[test]
fn an_end_never_uses_a_node_behind_a_wall() {
    let find = |nodes: &str| {
        Request::new(network(&typed(TWO_GAPS, nodes).unwrap()).finder()).find(dvec2(48.0, 30.0), dvec2(60.0, 30.0))
    };
    let path = find("nodes: [(52, 30), (44, 50), (56, 50)]");
    assert_eq!(path.points, [dvec2(48.0, 30.0), dvec2(44.0, 50.0), dvec2(56.0, 50.0), dvec2(60.0, 30.0)]);
    // With no node in sight it walks round to one.
    let path = find("nodes: [(52, 30)]");
    assert!(path.outcome == Outcome::Found && path.points.iter().any(|at| at.y > 46.0));
    assert_eq!(find("nodes: [(40, 30), (70, 30)]").outcome, Outcome::Unreachable(Reason::Exhausted));
}

#[test]
fn closed_doors_are_gone_round_or_stop_the_route() {
    let find = |closed: [bool; 2]| {
        let doors = format!(
            "places: [(kind: Door, at: (50, 10), closed: {}), (kind: Door, at: (50, 48), closed: {})]",
            closed[0], closed[1]
        );
        Request::new(network(&typed(TWO_GAPS, &doors).unwrap()).finder()).find(dvec2(40.0, 10.0), dvec2(60.0, 10.0))
    };
    assert_eq!(find([false, true]).length(), 20.0);
    assert!(find([true, false]).outcome == Outcome::Found && find([true, false]).length() > 75.0);
    let shut_in = find([true, true]);
    assert!(shut_in.outcome == Outcome::Unreachable(Reason::Exhausted) && shut_in.points.iter().all(|at| at.x < 50.0));
}

#[test]
fn secondary_routes_take_other_gates_and_a_lone_corridor_has_none() {
    let routes = |scene| {
        let mut request = Request::new(network(&scene).finder());
        request.find(dvec2(6.0, 32.0), dvec2(94.0, 32.0));
        let mut secondary = Secondary::new(request, 2);
        secondary.run();
        secondary.routes().to_vec()
    };
    let found = routes(gallery("01-rush-hour"));
    let gate = |route: &Vec<DVec2>| (route.iter().find(|at| at.x >= 50.0).unwrap().y / 22.0) as u32;
    let mut gates: Vec<_> = found.iter().map(gate).collect();
    gates[1..].sort_unstable();
    assert_eq!(gates, [1, 0, 2]);
    assert!(found.iter().all(|route| polyline_length(route) <= Secondary::MOST_STRETCH * 88.0));
    let corridor = "(shape: Rect(center: (50, 0), size: (100, 56))), (shape: Rect(center: (50, 64), size: (100, 56)))";
    assert_eq!(routes(typed(corridor, "").unwrap()).len(), 1);
}

#[test]
fn loops_close_and_are_about_as_long_as_asked() {
    for name in ["01-rush-hour", "02-old-town", "05-three-ways"] {
        let network = network(&gallery(name));
        let graph = network.graph();
        for (seed, wanted) in (0..12).zip([110.0, 160.0, 220.0].into_iter().cycle()) {
            let mut circuit = Circuit::new(network.finder(), Some(seed), wanted, seed.into());
            circuit.run();
            let route = circuit.route().unwrap();
            assert!(route.nodes(graph).zip(&route.lanes).all(|(node, lane)| graph.lane(*lane).from == node));
            assert_eq!(route.nodes(graph).last(), Some(seed));
            let length = graph.length(&route.lanes);
            assert!((length / wanted - 1.0).abs() < 0.2, "{name}, from {seed}: {length} for {wanted}");
        }
    }
}

#[test]
fn places_are_looked_up_by_kind_and_by_nearness_along_the_graph() {
    let places = r#"places: [(kind: Tag("ammo"), at: (54, 30)), (kind: Cover, at: (44, 31)),
        (kind: Tag("ammo"), at: (25, 30))]"#;
    let network = network(&typed(TWO_GAPS, places).unwrap());
    let mut nearest = Nearest::new(network.finder(), dvec2(46.0, 30.0), Kind::Tag("ammo".into()));
    nearest.run();
    let [(2, near), (0, far)] = *nearest.found() else { panic!("{:?}", nearest.found()) };
    assert!((21.0..25.0).contains(&near) && (33.0..50.0).contains(&far), "{near}, {far}");
}

#[test]
fn routes_in_an_intricate_level_are_short_by_default() {
    let (mut scene, mut rng) = (typed("", "").unwrap(), seeded(3));
    let plan = scene.plan_mut();
    for _ in 0..200 {
        let (center, angle) = (somewhere(plan.bounds, &mut rng), None);
        plan.obstacles.push(Obstacle::new(Shape::Rect { center, size: dvec2(3.0, 1.5), angle }));
    }
    let network = network(&scene);
    let mesh = &network.graph().floor().mesh;
    let (mut request, mut exact) =
        (Request::new(network.finder()), Pathfinder::new(Arc::clone(mesh), Algorithm::Polyanya));
    let ratio = |_| {
        let [from, to] = [(); 2].map(|()| somewhere(mesh.bounds(), &mut rng));
        request.find(from, to).length().max(1e-9) / exact.find(from, to).length().max(1e-9)
    };
    let mean = (0..200).map(ratio).sum::<f64>() / 200.0;
    assert!((1.0..1.15).contains(&mean), "{mean}");
}
