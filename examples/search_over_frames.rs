//! Several searches that share a budget of steps in each frame.
#![expect(clippy::print_stdout)]

use std::sync::Arc;

use navlab::geometry::{Bounds2, Shape};
use navlab::glam::dvec2;
use navlab::machine::{Machine, Status};
use navlab::navmesh::{Algorithm, NavMesh, Pathfinder};

const STEPS_PER_FRAME: u64 = 600;

fn main() {
    let tree = |index: i32| {
        let (column, row) = (f64::from(index % 19), f64::from(index / 19));
        Shape::Circle { center: dvec2(5.0 + 5.0 * column + row % 2.0, 5.0 + 5.0 * row), radius: 1.2 }
    };
    let forest: Vec<_> = (0..19 * 19).map(tree).collect();
    let mesh = Arc::new(NavMesh::build(Bounds2 { min: dvec2(0.0, 0.0), max: dvec2(100.0, 100.0) }, forest, 0.4));

    // Each pathfinder has its own memory, so searches that are under way cannot disturb each other.
    let mut searches = Vec::new();
    for goal in [dvec2(98.0, 98.0), dvec2(30.0, 12.5), dvec2(2.0, 80.0)] {
        let mut finder = Pathfinder::new(Arc::clone(&mesh), Algorithm::Polyanya);
        finder.begin(dvec2(2.0, 2.0), goal);
        searches.push((goal, finder));
    }

    let mut frame = 0;
    while !searches.is_empty() {
        frame += 1;
        let share = STEPS_PER_FRAME / searches.len() as u64;
        searches.retain_mut(|(goal, finder)| {
            let status = finder.advance(share);
            if status == Status::Done {
                println!("Frame {frame}: the path to {goal} is {:.1} long", finder.path().length());
            }
            status == Status::Running
        });
    }
}
