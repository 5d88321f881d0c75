//! The shortest path round a pillar.
#![expect(clippy::print_stdout)]

use navlab::geometry::{Bounds2, Shape};
use navlab::glam::dvec2;
use navlab::navmesh::{Algorithm, NavMesh, Pathfinder};

fn main() {
    let bounds = Bounds2 { min: dvec2(0.0, 0.0), max: dvec2(20.0, 20.0) };
    let mesh = NavMesh::build(bounds, [Shape::Circle { center: dvec2(10.0, 10.0), radius: 4.0 }], 0.5);
    let path = Pathfinder::new(mesh.into(), Algorithm::Shortest).find(dvec2(2.0, 9.0), dvec2(18.0, 10.0));
    println!("{:?}, {:.2} long: {:.2?}", path.outcome, path.length(), path.points);
}
