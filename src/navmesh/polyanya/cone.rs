//! The geometry of a cone of straight lines. All points are relative to its root.

use glam::DVec2;

use crate::navmesh::{Edge, Side};

/// The lines from a root that pass between two rays, about to enter a triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cone {
    pub root: u32,
    /// The edge that it enters by.
    pub entry: Edge,
    /// Its left and right borders.
    pub rays: [DVec2; 2],
    /// Whether each ray passes through its end of that edge, and that end is a corner.
    pub grazes: [bool; 2],
}

impl Cone {
    /// Whether a point is between the rays or on one.
    #[inline]
    pub fn holds(&self, arm: DVec2) -> bool {
        !leans(Side::Left, self.rays[0], arm) && !leans(Side::Right, self.rays[1], arm)
    }
}

/// Whether `arm` is on one side of `ray` by more than rounding can explain.
///
/// A point in doubt counts as on the ray, where the cones on both sides hold it. So none is lost between two cones.
#[inline]
pub(super) fn leans(side: Side, ray: DVec2, arm: DVec2) -> bool {
    side.turn(ray, arm) > 16.0 * f64::EPSILON * (ray.x * arm.y).abs()
}

/// The stretch of an edge that a cone passes through.
pub(super) struct Interval {
    /// The left and right end of the whole edge.
    edge: [DVec2; 2],
    /// The interval's left and right end: as shares of the edge from its left, as points, and as distances.
    shares: [f64; 2],
    pub ends: [DVec2; 2],
    reach: [f64; 2],
}

impl Interval {
    #[inline]
    pub fn new(edge: [DVec2; 2], rays: [DVec2; 2]) -> Self {
        let along = edge[1] - edge[0];
        // `max` and `min` also deal with a ray that runs along the edge, whose share is NaN.
        let share = |ray: DVec2| edge[0].perp_dot(ray) / ray.perp_dot(along);
        let shares = [1f64.min(share(rays[0]).max(0.0)), 0f64.max(share(rays[1]).min(1.0))];
        let ends = shares.map(|share| edge[0] + along * share);
        Self { edge, shares, ends, reach: ends.map(DVec2::length) }
    }

    /// The length of the shortest way from the root through the interval to a goal, were there no more walls.
    #[inline]
    pub fn way_to(&self, goal: DVec2) -> f64 {
        let along = self.edge[1] - self.edge[0];
        let nearer_by = along.perp_dot(goal - self.edge[0]).max(0.0);
        // A goal on the root's side means going to the edge and back, which is as far as its mirror image.
        let goal = goal - along.perp() * (2.0 * nearer_by / along.length_squared());
        let [left, right] = self.ends;
        let (before, from) = match goal {
            _ if left.perp_dot(goal) < 0.0 => (self.reach[0], left),
            _ if right.perp_dot(goal) > 0.0 => (self.reach[1], right),
            _ => (0.0, DVec2::ZERO),
        };
        before + from.distance(goal)
    }

    /// Whether going to an end of the edge, at these costs, and then along it is shorter for the whole interval.
    ///
    /// The cone gains on such a way the further along the edge they go, so only the far end needs testing.
    #[inline]
    pub fn is_beaten_by(&self, [via_left, via_right]: [f64; 2]) -> bool {
        let length = self.edge[0].distance(self.edge[1]) * (1.0 + 1e-9);
        via_left + length * self.shares[1] < self.reach[1]
            || via_right + length * (1.0 - self.shares[0]) < self.reach[0]
    }
}
