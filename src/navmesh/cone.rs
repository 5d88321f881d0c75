//! The geometry of a cone of straight lines. All points are relative to its root.

use glam::DVec2;

use super::dead_ends::Heading;
use super::{Edge, NavMesh, Side};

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

/// What becomes of a cone in the triangle that it enters.
pub(super) struct Crossing {
    /// The parts that go on through the left and the right edge.
    pub halves: [Option<Cone>; 2],
    /// For each side, the edge that leaves the corner there, if the corner's shadow begins in this triangle.
    pub shadows: [Option<Edge>; 2],
}

impl Cone {
    /// The cone from a root at `from` through a whole edge, or through as much of it as a `border` leaves.
    #[inline]
    pub fn through(
        mesh: &NavMesh,
        heading: Heading,
        root: u32,
        from: DVec2,
        exit: Edge,
        border: Option<(Side, DVec2)>,
    ) -> Option<Self> {
        let (entry, ends) = (mesh.passage(exit, heading)?, [exit, exit.next()].map(|edge| mesh.start(edge) as usize));
        let (mut rays, mut grazes) = (ends.map(|end| mesh.vertices[end] - from), ends.map(|end| mesh.corners[end]));
        if let Some((side, ray)) = border {
            (rays[side as usize], grazes[side as usize]) = (ray, false);
        }
        // A root within rounding of the edge sees it as a half turn, which is as far from empty as a cone can be.
        let is_half_turn = rays[0].dot(rays[1]) < 0.0 && rays[0].perp_dot(rays[1]) > 0.0;
        (is_half_turn || leans(Side::Right, rays[0], rays[1])).then_some(Self { root, entry, rays, grazes })
    }

    /// Takes the cone across one triangle, whose far vertex may split it. Its root is at `from`.
    #[inline(always)]
    pub fn cross(self, mesh: &NavMesh, heading: Heading, from: DVec2) -> Crossing {
        let Self { root, entry, rays: [left, right], grazes } = self;
        let apex = mesh.start(entry.previous()) as usize;
        let (arm, juts) = (mesh.vertices[apex] - from, mesh.corners[apex]);
        let (goes_left, goes_right) = (leans(Side::Right, left, arm), leans(Side::Left, right, arm));
        let (beyond_left, beyond_right) = (leans(Side::Left, left, arm), leans(Side::Right, right, arm));
        let passages = [entry.next(), entry.previous()].map(|exit| mesh.passage(exit, heading));
        let half = |entry, rays, grazes| Self { root, entry, rays, grazes };
        let on_left =
            |entry| half(entry, [left, if goes_right { arm } else { right }], [grazes[0], juts & !beyond_right]);
        let on_right =
            |entry| half(entry, [if goes_left { arm } else { left }, right], [juts & !beyond_left, grazes[1]]);
        Crossing {
            halves: [passages[0].filter(|_| goes_left).map(on_left), passages[1].filter(|_| goes_right).map(on_right)],
            // A shadow begins where a ray leaves the corner that it grazed.
            shadows: [
                (grazes[0] & !goes_left & (beyond_left | passages[0].is_some())).then_some(entry.next()),
                (grazes[1] & !goes_right & (beyond_right | passages[1].is_some())).then_some(entry),
            ],
        }
    }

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
        // Where a ray all but runs along the edge, the crossing is mostly rounding, and the edge's own end is safer.
        let share = |ray: DVec2, end: f64| match ray.perp_dot(along) {
            across if across.abs() > 1e-6 * (ray.x * along.y).abs() => (edge[0].perp_dot(ray) / across).clamp(0.0, 1.0),
            _ => end,
        };
        let shares = [share(rays[0], 0.0), share(rays[1], 1.0)];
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
