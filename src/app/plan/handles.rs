//! The points by which a shape can be changed, and what dragging each does.

use glam::{BVec2, DVec2};

use super::grid::{Grid, power_below, round_to};
use crate::geometry::{Bounds2, Shape, edges};

/// A vertex of a shape: its ring, and its place in that ring.
pub type Vertex = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Vertex(Vertex),
    /// The middle of the edge before this vertex, where dragging adds one.
    Between(Vertex),
    /// A rectangle's corner, by its place in the ring.
    Corner(usize),
    Rim,
}

/// The lists of vertices that can be edited.
pub fn rings(shape: &Shape) -> Vec<&Vec<DVec2>> {
    match shape {
        Shape::Polygon(points) | Shape::Wall { points, .. } => vec![points],
        Shape::Region { outline, holes } => std::iter::once(outline).chain(holes).collect(),
        Shape::Rect { .. } | Shape::Circle { .. } => Vec::new(),
    }
}

pub fn ring_mut(shape: &mut Shape, ring: usize) -> Option<&mut Vec<DVec2>> {
    match (shape, ring) {
        (Shape::Polygon(points) | Shape::Wall { points, .. } | Shape::Region { outline: points, .. }, 0) => {
            Some(points)
        }
        (Shape::Region { holes, .. }, _) => holes.get_mut(ring - 1),
        _ => None,
    }
}

/// A shape's handles. Edges shorter than `least_edge` get none in their middle.
pub fn handles(shape: &Shape, least_edge: f64) -> Vec<(Handle, DVec2)> {
    match shape {
        Shape::Rect { .. } => {
            shape.rings().concat().into_iter().enumerate().map(|(corner, at)| (Handle::Corner(corner), at)).collect()
        }
        Shape::Circle { center, radius } => {
            [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|side| (Handle::Rim, *center + side * *radius)).to_vec()
        }
        _ => {
            let is_open = usize::from(matches!(shape, Shape::Wall { .. }));
            let of_ring = |(ring, points): (usize, &Vec<DVec2>)| {
                let vertices = points.iter().enumerate().map(|(index, at)| (Handle::Vertex((ring, index)), *at));
                let long = edges(points)
                    .enumerate()
                    .take(points.len().saturating_sub(is_open))
                    .filter(|(_, [a, b])| a.distance(*b) > least_edge);
                vertices
                    .chain(long.map(|(index, [a, b])| (Handle::Between((ring, index + 1)), (a + b) / 2.0)))
                    .collect::<Vec<_>>()
            };
            rings(shape).into_iter().enumerate().flat_map(of_ring).collect()
        }
    }
}

/// Moves a handle of the shape to a point.
pub fn drag(shape: &mut Shape, handle: Handle, to: DVec2, grid: &Grid) {
    let corners = matches!(handle, Handle::Corner(_)).then(|| shape.rings().concat());
    match (handle, shape) {
        (Handle::Vertex((ring, index)), shape) => {
            if let Some(at) = ring_mut(shape, ring).and_then(|ring| ring.get_mut(index)) {
                *at = grid.snap(to);
            }
        }
        (Handle::Between((ring, index)), shape) => {
            if let Some(ring) = ring_mut(shape, ring) {
                ring.insert(index.min(ring.len()), grid.snap(to));
            }
        }
        (Handle::Corner(corner), Shape::Rect { center, size, angle }) => {
            let (fixed, to) = (corners.map_or(*center, |corners| corners[(corner + 2) % 4]), grid.snap(to));
            *size = tidy(Shape::turn(-angle.unwrap_or(0.0)).rotate(to - fixed).abs(), grid);
            *center = tidy((fixed + to) / 2.0, grid);
        }
        (Handle::Rim, Shape::Circle { center, radius }) => *radius = grid.snap_length(center.distance(to)),
        _ => {}
    }
}

/// Removes a vertex, unless the shape needs it. Returns whether it did.
pub fn remove_vertex(shape: &mut Shape, (ring, index): Vertex) -> bool {
    let least = if matches!(shape, Shape::Wall { .. }) { 2 } else { 3 };
    ring_mut(shape, ring)
        .filter(|ring| ring.len() > least && index < ring.len())
        .map(|ring| ring.remove(index))
        .is_some()
}

pub fn shift(shape: &mut Shape, by: DVec2) {
    // Twelve significant digits drop the noise of the sum, and nothing that anyone typed.
    let sum = |a: f64, b: f64| if b == 0.0 { a } else { format!("{:.11e}", a + b).parse().unwrap_or(a + b) };
    for at in shape.points_mut() {
        *at = DVec2::new(sum(at.x, by.x), sum(at.y, by.y));
    }
}

pub fn rotate(shape: &mut Shape, about: DVec2, degrees: f64, grid: &Grid) {
    if degrees % 360.0 == 0.0 {
        return;
    }
    for at in shape.points_mut() {
        *at = tidy(about + Shape::turn(degrees).rotate(*at - about), grid);
    }
    if let Shape::Rect { angle, .. } = shape {
        *angle = Some(round_to((angle.unwrap_or(0.0) + degrees).rem_euclid(360.0), 1e-6));
    }
}

/// Rounds far below what a pixel can tell.
pub fn tidy(at: DVec2, grid: &Grid) -> DVec2 {
    at.to_array().map(|value| round_to(value, power_below(1e-2 / grid.scale))).into()
}

/// The sides of the bounds that are within reach of a point: those at `min`, and those at `max`.
pub fn sides_near(bounds: Bounds2, at: DVec2, reach: f64) -> Option<[BVec2; 2]> {
    let [low, high] = [bounds.min, bounds.max].map(|side| (at - side).abs().cmple(DVec2::splat(reach)));
    (bounds.grown(reach).contains(at) && (low | high).any()).then_some([low & !high, high])
}
