//! Influence maps: the flood, the layers, decisions and squads.
#![cfg(test)]

#[path = "../common/mod.rs"]
mod common;
mod decisions;
mod layers;
mod spread;
mod squads;

use std::sync::Arc;

use navlab::geometry::{Bounds2, Shape};
use navlab::glam::{DVec2, IVec2, dvec2, ivec2};
use navlab::influence::{Ground, LayerName, THREAT};
use navlab::navmesh::NavMesh;
use rand::Rng;

fn ground(size: DVec2, shapes: Vec<Shape>, radius: f64) -> Arc<Ground> {
    Arc::new(Ground::new(Arc::new(NavMesh::build(Bounds2 { min: DVec2::ZERO, max: size }, shapes, radius)), 1.0))
}

fn wall(from: (f64, f64), to: (f64, f64), thickness: f64) -> Shape {
    Shape::Wall { points: vec![from.into(), to.into()], thickness }
}

/// Walls of every thickness and slant, on a level that is no whole number of tiles.
fn random_ground(rng: &mut impl Rng) -> Arc<Ground> {
    let size = dvec2(99.5, 75.0);
    let mut shape = |_| {
        let from = dvec2(rng.random(), rng.random()) * size;
        let to = from + (dvec2(rng.random(), rng.random()) - 0.5) * 40.0;
        wall(from.into(), to.into(), 10f64.powf(rng.random_range(-2.0..0.6)))
    };
    ground(size, (0..35).map(&mut shape).collect(), 0.0)
}

fn cells(ground: &Ground) -> impl Iterator<Item = IVec2> {
    (0..ground.size().y).flat_map(|y| (0..ground.size().x).map(move |x| ivec2(x, y)))
}

fn threat(team: impl Into<Option<u8>>) -> LayerName {
    LayerName { team: team.into(), kind: THREAT.into() }
}
