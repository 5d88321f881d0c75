//! Predicates and measures on points of the plan.

use glam::{DVec2, DVec3};

use super::{Bounds2, Position};

/// Twice the signed area of a triangle: positive if `a`, `b`, `c` is a positive ring.
#[inline]
pub fn orient(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// The edges of a ring, the closing one included.
pub fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

/// The area inside a ring, negative if the ring is.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|[a, b]| orient(ring[0], a, b)).sum::<f64>() / 2.0
}

/// How many times a ring winds round a point.
pub fn winding(ring: &[DVec2], at: DVec2) -> i32 {
    let crossing = |[a, b]: [DVec2; 2]| match (a.y <= at.y, b.y <= at.y) {
        (true, false) if orient(a, b, at) > 0.0 => 1,
        (false, true) if orient(a, b, at) < 0.0 => -1,
        _ => 0,
    };
    edges(ring).map(crossing).sum()
}

/// The point of a segment that is nearest to `at`.
#[inline]
pub fn nearest_on_segment([a, b]: [DVec2; 2], at: DVec2) -> DVec2 {
    let (along, squared) = ((at - a).dot(b - a), a.distance_squared(b));
    match along {
        _ if along <= 0.0 => a,
        _ if along >= squared => b,
        _ => a + (b - a) * (along / squared),
    }
}

/// The point of a positive triangle that is nearest to `at`: `at` itself if it is inside.
#[inline]
pub fn nearest_in_triangle([a, b, c]: [DVec2; 3], at: DVec2) -> DVec2 {
    let facing = [[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| orient(*from, *to, at) < 0.0);
    let candidates = facing.map(|edge| nearest_on_segment(edge, at));
    candidates.min_by(|p, q| p.distance_squared(at).total_cmp(&q.distance_squared(at))).unwrap_or(at)
}

/// The length of the lines through the points.
pub fn polyline_length(points: &[impl Position]) -> f64 {
    points.windows(2).fold(0.0, |sum, pair| sum + pair[0].in_space().distance(pair[1].in_space()))
}

/// A point's place along a curve that fills the bounds and mostly keeps neighbours together (Morton, 1966).
/// Distinct points of a [`Lattice`](super::Lattice) over the same bounds have distinct places.
pub fn z_order(at: DVec2, bounds: Bounds2) -> u64 {
    let spread = |bits: u32| {
        let masks = [
            (16, 0x0000_FFFF_0000_FFFF),
            (8, 0x00FF_00FF_00FF_00FF),
            (4, 0x0F0F_0F0F_0F0F_0F0F),
            (2, 0x3333_3333_3333_3333),
            (1, 0x5555_5555_5555_5555),
        ];
        masks.iter().fold(u64::from(bits), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    let cell = ((at - bounds.min) / bounds.extent() * f64::from(u32::MAX)).as_uvec2();
    spread(cell.x) | spread(cell.y) << 1
}

/// Removes the points at which a path, in the plan or in space, does not turn.
pub fn straighten(points: &mut Vec<impl Position>, tolerance: f64) {
    let mut kept = points.len().min(1);
    for index in 1..points.len() {
        let (last, at) = (points[kept - 1].in_space(), points[index].in_space());
        let is_on_the_way = |next: DVec3| {
            let share = ((at - last).dot(next - last) / last.distance_squared(next)).min(1.0);
            last.lerp(next, share.max(0.0)).distance_squared(at) <= tolerance * tolerance
        };
        if !points.get(index + 1).is_some_and(|next| is_on_the_way(next.in_space())) {
            points[kept] = points[index];
            kept += 1;
        }
    }
    points.truncate(kept);
}

/// The centre and radius of the circle through a triangle's corners.
pub fn circumcircle([a, b, c]: [DVec2; 3]) -> (DVec2, f64) {
    let (b, c) = (b - a, c - a);
    let arm = (c * b.length_squared() - b * c.length_squared()).perp() / (-2.0 * b.perp_dot(c));
    (a + arm, arm.length())
}
