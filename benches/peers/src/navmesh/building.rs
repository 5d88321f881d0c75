//! Building a mesh from padded boxes.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use navlab::geometry::{Bounds2, Shape};
use navlab::machine::Machine;
use navlab::navmesh::{Build, NavMesh};
use polyanya::Triangulation;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::report::{Report, time};

const RADIUS: f64 = 0.5;
/// Arcs in steps of 30°, as navlab's are.
const SEGMENTS: u8 = 12;

/// Turned boxes at the same density whatever their number. Some overlap once they are padded.
pub fn boxes(count: usize) -> (Bounds2, Vec<Shape>) {
    let (mut rng, side) = (Pcg64Mcg::seed_from_u64(7), 10.0 * (count as f64).sqrt());
    let mut within = |low: f64, high: f64| DVec2::new(rng.random_range(low..high), rng.random_range(low..high));
    let boxes = (0..count).map(|_| Shape::Rect {
        center: within(5.0, side - 5.0),
        size: within(1.0, 5.0),
        angle: Some(within(0.0, 90.0).x),
    });
    (Bounds2 { min: DVec2::ZERO, max: DVec2::splat(side) }, boxes.collect())
}

/// The same boxes, one in each square of a grid, so that none meet. The peer is quicker on these.
fn boxes_apart(count: usize) -> (Bounds2, Vec<Shape>) {
    let (columns, mut shapes) = (count.isqrt() + 1, boxes(count).1);
    for (index, center) in shapes.iter_mut().flat_map(Shape::points_mut).enumerate() {
        let square = DVec2::new((index % columns) as f64, (index / columns) as f64);
        *center = 12.0 * square + 5.0 + center.fract();
    }
    (Bounds2 { min: DVec2::ZERO, max: DVec2::splat(12.0 * columns as f64) }, shapes)
}

type Layout = fn(usize) -> (Bounds2, Vec<Shape>);
const LAYOUTS: [(&str, Layout); 2] = [("at random", boxes), ("apart", boxes_apart)];

fn ring(points: &[DVec2]) -> Vec<polyanya_glam::Vec2> {
    points.iter().map(|at| at.as_vec2().to_array().into()).collect()
}

fn triangulation(bounds: Bounds2, boxes: &[Shape]) -> Triangulation {
    let mut peer = Triangulation::from_outer_edges(&ring(&bounds.grown(-RADIUS).corners()));
    peer.set_agent_radius(RADIUS as f32);
    peer.set_agent_radius_segments(SEGMENTS);
    peer.add_obstacles(boxes.iter().map(|shape| ring(&shape.rings()[0])));
    peer
}

fn same_area(ours: &NavMesh, peer: &polyanya::Mesh) -> Result<()> {
    let layer = &peer.layers[0];
    let corners = |polygon: &polyanya::Polygon| {
        polygon
            .vertices
            .iter()
            .map(|vertex| glam::Vec2::from(layer.vertices[*vertex as usize].coords.to_array()).as_dvec2())
            .collect::<Vec<_>>()
    };
    let theirs: f64 = layer.polygons.iter().map(|polygon| navlab::geometry::signed_area(&corners(polygon)).abs()).sum();
    let own: f64 = (0..ours.triangle_count()).map(|triangle| ours.area(triangle)).sum();
    ensure!((own / theirs - 1.0).abs() < 0.005, "the free areas differ: {own} and {theirs}");
    Ok(())
}

pub fn run(report: &mut Report) -> Result<()> {
    let job = "Build a navmesh, against polyanya";
    for (layout, level) in LAYOUTS {
        let (bounds, boxes) = level(1000);
        let (ours, mesh) = time(|| NavMesh::build(bounds, boxes.clone(), RADIUS));
        let (peer, peer_mesh) = time(|| triangulation(bounds, &boxes).as_navmesh());
        same_area(&mesh, &peer_mesh)?;
        report.versus(job, &format!("1000 padded boxes {layout}"), ours, peer);
    }
    report.summary(job, 3.0);

    let job = "Move one box, against polyanya prebuilt without it";
    for (count, target) in [(1000, 3.0), (10_000, 20.0)] {
        for (layout, level) in LAYOUTS {
            let (ours, peer) = move_one(level(count))?;
            report.versus(job, &format!("{count} padded boxes {layout}"), ours, peer);
        }
        report.summary(job, target);
    }
    Ok(())
}

/// navlab's time and the peer's.
fn move_one((bounds, mut boxes): (Bounds2, Vec<Shape>)) -> Result<(f64, f64)> {
    let mut build = Build::new(bounds, boxes.clone(), RADIUS);
    build.run();
    let (moved, still) = boxes.split_last_mut().context("no boxes")?;
    for center in moved.points_mut() {
        center.x += 1.0;
    }
    let mut prebuilt = triangulation(bounds, still);
    prebuilt.prebuild();
    prebuilt.add_obstacle(ring(&moved.rings()[0]));
    let (peer, peer_mesh) = time(|| prebuilt.as_navmesh());
    let boxes: Arc<[Shape]> = boxes.into();
    let (ours, mesh) = time(|| build.edited(Arc::clone(&boxes)).map(Build::finish));
    let mesh = mesh.context("no mesh")?;
    same_area(&mesh, &peer_mesh)?;
    let rebuilt = NavMesh::build(bounds, boxes, RADIUS);
    ensure!(mesh.to_triangles() == rebuilt.to_triangles(), "the edit differs from a rebuild");
    Ok((ours, peer))
}
