//! An imported mesh's floor in space, and the places where its pieces nearly meet.

use glam::{DVec2, DVec3};

use super::{Edge, NavMesh, Side, Spot};
use crate::geometry::{CellGrid, nearest_on_segment, orient, straighten};
use crate::machine::Position;

impl NavMesh {
    /// Whether its vertices have heights, so that it may overlap itself from above.
    pub fn has_heights(&self) -> bool {
        !self.heights.is_empty()
    }

    /// The height of the floor at a spot: 0 on a flat mesh.
    pub fn height(&self, spot: Spot) -> f64 {
        let weighted = Edge::of(spot.triangle).into_iter().filter_map(|edge| {
            let ([a, b], opposite) = (self.ends(edge), self.start(edge.previous()));
            Some(self.heights.get(opposite as usize)? * orient(spot.at, a, b))
        });
        weighted.fold(0.0, |sum, term| sum + term) / (2.0 * self.area(spot.triangle))
    }

    /// A spot as a point of space.
    pub fn lift(&self, spot: Spot) -> DVec3 {
        DVec3::new(spot.at.x, self.height(spot), spot.at.y)
    }

    /// A path that begins in one of these triangles, as it lies on the floor.
    pub(super) fn drape(&self, mut first: impl Iterator<Item = u32> + Clone, path: &[DVec2]) -> Vec<DVec3> {
        let (Some(&at), true) = (path.first(), self.has_heights()) else {
            return path.iter().map(|at| at.in_space()).collect();
        };
        let leads_on =
            |&triangle: &u32| path.get(1).is_some_and(|next| self.cast(Spot { at, triangle }, *next).wall.is_none());
        let Some(triangle) = first.clone().find(leads_on).or(first.next()) else { return Vec::new() };
        let mut points = self.follow(Spot { at, triangle }, path).into_iter().map(|spot| self.lift(spot)).collect();
        straighten(&mut points, self.tolerance());
        points
    }

    /// The spots of a path from its first: its turns, and where it leaves each triangle.
    pub(super) fn follow(&self, first: Spot, path: &[DVec2]) -> Vec<Spot> {
        let (mut spots, mut from) = (vec![first], first);
        for (leg, &at) in path.iter().skip(1).enumerate() {
            let start = if leg > 0 { self.round_corner(from, at) } else { from };
            from = Spot { at, ..self.cast_through(start, at, |spot| spots.push(spot)).reached };
            spots.push(from);
        }
        spots
    }

    /// Where a path goes on after it has arrived at a corner. On a switchback the way ahead also lies over the triangle
    /// that it came by, so the right one is the furthest round the corner.
    fn round_corner(&self, corner: Spot, toward: DVec2) -> Spot {
        let spokes = Edge::of(corner.triangle).into_iter().filter(|edge| self.ends(*edge)[0] == corner.at);
        let fan = spokes.flat_map(|spoke| Side::BOTH.map(|side| self.fan(spoke, side).enumerate())).flatten();
        let onward = fan.filter(|(_, spoke)| self.opens_toward(*spoke, toward)).max_by_key(|(turns, _)| *turns);
        onward.map_or(corner, |(_, spoke)| Spot { triangle: spoke.triangle(), ..corner })
    }

    /// The walls that have another wall facing them within `reach`: cracks that were probably meant to be joined.
    pub fn seams(&self, reach: f64) -> Vec<Edge> {
        let walls: Vec<_> = self.walls().collect();
        let segments: Vec<_> = walls.iter().map(|wall| self.ends(*wall)).collect();
        let grid = CellGrid::new(&segments, reach);
        let point_of = |index: usize, near| {
            self.lift(Spot { at: nearest_on_segment(segments[index], near), triangle: walls[index].triangle() })
        };
        let direction = |index: usize| (segments[index][1] - segments[index][0]).normalize_or_zero();
        let is_seam = |&index: &usize| {
            let middle = segments[index].iter().sum::<DVec2>() / 2.0;
            let mut facing = grid
                .items(grid.cell_at(middle))
                .iter()
                .map(|other| *other as usize)
                .filter(|other| direction(index).dot(direction(*other)) < -0.98);
            // The other wall must lie behind this one. One in front is the far side of a narrow strip of floor.
            let is_behind = |other: usize| {
                direction(index).perp_dot(nearest_on_segment(segments[other], middle) - middle) <= self.tolerance()
            };
            // A crack is far longer than it is wide, unlike a small hole or the side of a thin wall's steps.
            let reach = reach.min(segments[index][0].distance(segments[index][1]) / 20.0);
            facing.any(|other| is_behind(other) && point_of(other, middle).distance(point_of(index, middle)) <= reach)
        };
        (0..walls.len()).filter(is_seam).map(|index| walls[index]).collect()
    }
}
