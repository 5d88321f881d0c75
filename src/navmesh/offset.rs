//! Grows a shape by a radius.
//!
//! Each edge moves outward, and each convex corner is bridged by segments that touch the true arc from outside, so the
//! result is never too narrow. At a concave corner the outline detours through the corner itself. That makes it the sum
//! of the shape, a rectangle on every edge and a wedge on every corner, which the non-zero rule then unites.

use std::f64::consts::PI;

use glam::DVec2;

use crate::geometry::{CellGrid, Lattice, LatticeRing, Shape, edges, nearest_on_segment};

/// The most that one segment may turn. A right angle takes three, and the padding is at most 3.8% too wide.
const ARC_STEP: f64 = 31.0 * PI / 180.0;

/// Rings that cover, by the non-zero rule, everything within `radius` of a shape.
pub(super) fn grow(shape: &Shape, radius: f64, lattice: &Lattice) -> Vec<LatticeRing> {
    if radius == 0.0 {
        return lattice.pieces(shape).into_iter().flatten().collect();
    }
    if let Shape::Circle { center, radius: own } = *shape {
        let (reach, excess) = (own + radius, radius * (1.0 / (ARC_STEP / 2.0).cos() - 1.0));
        let sides = (PI / (reach / (reach + excess)).acos()).ceil().clamp(12.0, 4096.0);
        return vec![lattice.snap(&Shape::ring_round(center, reach, (sides as u32).next_multiple_of(4).max(12)))];
    }
    lattice.pieces(shape).iter().flatten().map(|ring| lattice.snap(&grow_ring(&lattice.unsnap(ring), radius))).collect()
}

/// Grows the solid on the right of a ring.
fn grow_ring(ring: &[DVec2], radius: f64) -> Vec<DVec2> {
    let normals: Vec<_> = edges(ring).map(|[from, to]| (to, (from - to).normalize_or_zero().perp() * radius)).collect();
    let mut grown = Vec::with_capacity(3 * ring.len());
    for [(corner, before), (_, after)] in edges(&normals) {
        let turn = before.perp_dot(after).atan2(before.dot(after));
        if turn < 0.0 {
            grown.extend([corner + before, corner, corner + after]);
        } else {
            let segments = (turn / ARC_STEP).ceil().max(1.0);
            let half = turn / segments / 2.0;
            let tip = |index| DVec2::from_angle(half * f64::from(2 * index + 1)).rotate(before) / half.cos();
            grown.extend((0..segments as u32).map(|index| corner + tip(index)));
        }
    }
    grown
}

/// With no padding, a corner that touched a slanted edge may have been rounded off it, leaving a crack that a point
/// could pass. This bends such edges through those corners.
pub(super) fn weld(snapped: &mut Vec<LatticeRing>, lattice: &Lattice) {
    let rings: Vec<_> = snapped.iter().map(|ring| lattice.unsnap(ring)).collect();
    let is_slanted = |[a, b]: &[DVec2; 2]| a.x != b.x && a.y != b.y;
    if !rings.iter().flat_map(|ring| edges(ring)).any(|edge| is_slanted(&edge)) {
        return;
    }
    let corners: Vec<_> = rings.iter().flatten().map(|corner| [*corner]).collect();
    let (grid, reach) = (CellGrid::new(&corners, 0.0), 2.5 * lattice.spacing());
    let bend = |edge: [DVec2; 2]| {
        let listed = grid.cells_under(&edge, reach).take_while(|_| is_slanted(&edge)).flat_map(|cell| grid.items(cell));
        let near = listed.map(|corner| corners[*corner as usize][0]).filter(|corner| {
            let foot = nearest_on_segment(edge, *corner);
            !edge.contains(&foot) && foot.distance(*corner) <= reach
        });
        let mut through: Vec<_> = near.chain([edge[0]]).collect();
        through.sort_by(|a, b| a.distance_squared(edge[0]).total_cmp(&b.distance_squared(edge[0])));
        through
    };
    *snapped = rings.iter().map(|ring| lattice.snap(&edges(ring).flat_map(bend).collect::<Vec<_>>())).collect();
}
