//! Straight lines across the mesh: what can be seen, and how a body slides along a wall.

use glam::DVec2;

use super::{Edge, NavMesh, Side, Spot};
use crate::geometry::{nearest_in_triangle, nearest_on_segment, orient};
use crate::steering::Surroundings;

/// How far a straight line gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// Its end, or where it meets a wall.
    pub reached: Spot,
    /// The wall that stopped it.
    pub wall: Option<Edge>,
}

impl NavMesh {
    /// Whether the segment between two points lies in free space. It may run along walls and graze corners.
    pub fn sees(&self, from: DVec2, to: DVec2) -> bool {
        to.is_finite() && self.spots(from).any(|from| self.cast(from, to).wall.is_none())
    }

    /// The point in each triangle that holds it, or would but for rounding.
    pub fn spots(&self, at: DVec2) -> impl Iterator<Item = Spot> {
        let listed = self.grid.items(self.grid.cell_at(at)).iter().map(move |&triangle| Spot { at, triangle });
        listed
            .filter(move |spot| nearest_in_triangle(self.triangle(spot.triangle), at).distance(at) <= self.tolerance())
    }

    /// Follows a segment from triangle to triangle, up to the first wall.
    pub fn cast(&self, from: Spot, to: DVec2) -> Sight {
        self.cast_through(from, to, |_| {})
    }

    /// The same, reporting each point at which the segment leaves a triangle.
    pub(super) fn cast_through(&self, from: Spot, to: DVec2, mut leaving: impl FnMut(Spot)) -> Sight {
        let to = if to.is_finite() { to } else { from.at };
        let mut triangle = from.triangle;
        // A line crosses each triangle once at most, so the count only guards against rounding.
        for _ in 0..self.triangle_count() + 8 {
            let exits = Edge::of(triangle).into_iter().filter(|edge| self.is_beyond(*edge, to)).map(|edge| {
                let [a, b] = self.ends(edge);
                let inside = orient(a, b, from.at).max(0.0);
                (inside / (inside - orient(a, b, to)), edge)
            });
            let Some((share, exit)) = exits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return Sight { reached: Spot { at: to, triangle }, wall: None };
            };
            let at = from.at.lerp(to, share);
            leaving(Spot { at, triangle });
            match self.twin(exit).or_else(|| self.round_end(exit, [from.at, to])) {
                Some(onward) => triangle = onward.triangle(),
                None => return Sight { reached: Spot { at, triangle }, wall: Some(exit) },
            }
        }
        Sight { reached: from, wall: Some(Edge::of(from.triangle)[0]) }
    }

    /// Moves toward a point, and along any wall in the way. The result is always in free space.
    pub fn slide_from(&self, from: Spot, to: DVec2) -> Spot {
        const BOUNCES: usize = 4;
        let (mut spot, mut aim) = (from, to);
        for _ in 0..BOUNCES {
            let Sight { reached, wall } = self.cast(spot, aim);
            spot = Spot { at: nearest_in_triangle(self.triangle(reached.triangle), reached.at), ..reached };
            let Some([a, b]) = wall.map(|wall| self.ends(wall)) else { break };
            aim = spot.at + (to - spot.at).project_onto(b - a);
        }
        spot
    }

    /// Whether a point is clearly on the far side of an edge's line.
    #[inline]
    fn is_beyond(&self, edge: Edge, at: DVec2) -> bool {
        let [a, b] = self.ends(edge);
        let area = orient(a, b, at);
        area < 0.0 && area * area > self.tolerance().powi(2) * a.distance_squared(b)
    }

    /// If a line meets a wall only at one of its ends, an edge of the triangle in which it goes on from there.
    fn round_end(&self, wall: Edge, line @ [_, to]: [DVec2; 2]) -> Option<Edge> {
        let ends = [(wall, Side::Right), (wall.next(), Side::Left)].into_iter();
        // Not by where they cross, which rounding can put anywhere along a wall that the line all but follows.
        let is_on_line = |end: DVec2| nearest_on_segment(line, end).distance(end) <= self.tolerance();
        let touched = ends.filter(|(edge, _)| is_on_line(self.ends(*edge)[0]));
        let mut fan = touched.flat_map(|(edge, toward)| self.fan(edge, toward));
        fan.find(|spoke| self.opens_toward(*spoke, to))
    }

    /// Whether the line from the start of an edge to a point sets off within that edge's triangle.
    pub(super) fn opens_toward(&self, spoke: Edge, to: DVec2) -> bool {
        !self.is_beyond(spoke, to) && !self.is_beyond(spoke.previous(), to)
    }
}

impl Surroundings<DVec2> for NavMesh {
    fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        self.sees(from, to)
    }

    fn slide(&self, from: DVec2, to: DVec2) -> DVec2 {
        self.spots(from).next().map_or(from, |from| self.slide_from(from, to).at)
    }
}
