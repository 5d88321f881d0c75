//! Boids, avoidance and crowds, against brute force and published behaviour.
#![cfg(test)]

mod avoidance;
mod boids;
#[path = "../common/mod.rs"]
mod common;
mod crowds;
mod scenes;
mod simulation;

use std::sync::Arc;

use navlab::flock::{Ground, Level};
use navlab::geometry::{Bounds2, Shape};
use navlab::glam::{DVec2, dvec2};
use navlab::navmesh::NavMesh;

/// A level from the origin to `size`, with blocks given as left, top, right and bottom.
fn ground(size: (f64, f64), blocks: &[[f64; 4]], radius: f64) -> Arc<Ground> {
    let block = |&[left, top, right, bottom]: &[f64; 4]| {
        Shape::Polygon(Bounds2 { min: dvec2(left, top), max: dvec2(right, bottom) }.corners().to_vec())
    };
    let bounds = Bounds2 { min: DVec2::ZERO, max: size.into() };
    Ground::new(Arc::new(NavMesh::build(bounds, blocks.iter().map(block).collect::<Vec<_>>(), radius)))
}

/// Every instruction set that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser =
        [best.as_sse2().map(Level::Sse2), best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [Some(Level::baseline())];
    lesser.into_iter().flatten().chain([best]).collect()
}

/// Asserts that a run ends the same on one thread and two, and on every instruction set.
fn assert_same_everywhere<T: PartialEq + Send>(run: impl Fn(Level) -> T + Sync) {
    let on =
        |threads, level| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| run(level));
    let expected = on(1, Level::new());
    for level in levels() {
        assert!(on(2, level) == expected, "{level:?} on two threads differs");
    }
}
