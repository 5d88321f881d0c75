//! A warm query allocates nothing but its result.
#![cfg(test)]

use std::sync::Arc;

use allocation_counter::measure;
use navlab::glam::{DVec2, dvec2};
use navlab::machine::Machine;
use navlab::navmesh::{Algorithm, HubLabels, NavMesh, Pathfinder};
use navlab::scene::Level;

fn courtyard() -> (Arc<NavMesh>, Vec<[DVec2; 2]>) {
    let plan = Level::read("scenes/navmesh/01-courtyard.ron".as_ref()).unwrap().scene.plan();
    let point = |n: f64| plan.bounds.min + plan.bounds.size() * dvec2(n * 0.618, n * 0.377).fract();
    let queries = (0..100).map(f64::from).map(|n| [point(n), point(n + 450.0)]).collect();
    (Arc::new(NavMesh::build(plan.bounds, plan.shapes(), 0.5)), queries)
}

#[test]
fn a_warm_navmesh_query_allocates_its_points_and_nothing_else() {
    let (mesh, queries) = courtyard();
    let indexed = Pathfinder::indexed(HubLabels::build(Arc::clone(&mesh)).unwrap());
    let plain = Algorithm::ALL.map(|algorithm| Pathfinder::new(Arc::clone(&mesh), algorithm));
    for mut finder in plain.into_iter().chain([indexed]) {
        for [from, to] in &queries {
            finder.find(*from, *to);
        }
        for [from, to] in &queries {
            let searching = measure(|| {
                finder.begin(*from, *to);
                finder.run();
            });
            let answering = measure(|| assert!(!finder.path().points.is_empty()));
            assert_eq!((searching.count_total, answering.count_total), (0, 1), "{:?}", finder.algorithm);
        }
    }
}
