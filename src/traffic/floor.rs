//! Free space as the graph needs it: what can be seen, and how much room there is.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec2, dvec2};

use crate::geometry::{CellGrid, nearest_on_segment, orient};
use crate::navmesh::NavMesh;

/// The directions that are tried for the narrowest way across a point.
const CHORDS: u32 = 12;

/// A navmesh with its walls indexed, and the scale of what moves on it.
#[derive(Debug)]
pub struct Floor {
    /// Where an agent's centre may be.
    pub mesh: Arc<NavMesh>,
    /// The agent's radius, by which the mesh is padded.
    pub radius: f64,
    /// The length that defaults are measured in: a hundredth of the level, halved until it suits the level's detail,
    /// and no less than the agent's width.
    pub stride: f64,
    /// The free area.
    pub area: f64,
    walls: Vec<[DVec2; 2]>,
    grid: CellGrid,
}

impl Floor {
    /// The floor of a mesh that was padded by `radius`.
    pub fn new(mesh: Arc<NavMesh>, radius: f64) -> Self {
        let walls: Vec<_> = mesh.walls().map(|wall| mesh.ends(wall)).collect();
        let area: f64 = (0..mesh.triangle_count()).map(|triangle| mesh.area(triangle)).sum();
        let (unit, detail) =
            (mesh.bounds().extent() / 100.0, (area / f64::from(mesh.triangle_count().max(1))).sqrt() / 3.0);
        let halvings = (unit / detail).log2().round().clamp(0.0, 6.0);
        let stride = (unit / halvings.exp2()).max(2.0 * radius).max(f64::MIN_POSITIVE);
        Self { grid: CellGrid::new(&walls, 0.0), walls, mesh, radius, stride, area }
    }

    /// The length of lane that a standing agent takes.
    pub fn gap(&self) -> f64 {
        1.4 * self.stride
    }

    /// A way of this width holds nobody up, so no width is measured further.
    pub fn widest(&self) -> f64 {
        10.0 * self.stride
    }

    /// A point rounded to the digits that are worth saving.
    pub fn tidy(&self, at: DVec2) -> DVec2 {
        let places = 10f64.powf(2.0 - self.stride.log10().floor());
        (at * places).round() / places
    }

    /// How far a free point is from the padding.
    pub fn clearance(&self, at: DVec2) -> f64 {
        self.nearest_wall(at).map_or(0.0, |wall| wall.distance(at))
    }

    fn nearest_wall(&self, at: DVec2) -> Option<DVec2> {
        let foot = |wall: u32| nearest_on_segment(self.walls[wall as usize], at);
        self.grid.nearest(at, |wall| Some((foot(wall).distance(at), foot(wall)))).map(foot)
    }

    /// Where a straight line from a free point ends: at `to`, or on the first wall.
    pub fn reach(&self, from: DVec2, to: DVec2) -> DVec2 {
        self.mesh.spots(from).next().map_or(from, |spot| self.mesh.cast(spot, to).reached.at)
    }

    /// The shortest line through a free point from obstacle to obstacle, looking `most` to each side.
    pub fn span(&self, at: DVec2, most: f64) -> [DVec2; 2] {
        let to_wall = self.nearest_wall(at).and_then(|wall| (wall - at).try_normalize());
        let turns = (0..CHORDS).map(|turn| DVec2::from_angle(PI * f64::from(turn) / f64::from(CHORDS)));
        let chord = |across: DVec2| [across, -across].map(|way| self.reach(at, at + way * most) + way * self.radius);
        let chords = to_wall.into_iter().chain(turns).map(chord);
        chords.min_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d))).unwrap_or([at; 2])
    }

    /// How far a clear segment could move to its left and to its right, up to `most`.
    pub fn room(&self, [from, to]: [DVec2; 2], most: f64) -> [f64; 2] {
        let (ahead, slack) = ((to - from).normalize_or_zero(), self.mesh.tolerance());
        let (first, last) = (slack, from.distance(to) - slack);
        let mut room = [most; 2];
        for wall in self.grid.cells_under(&[from, to], most).flat_map(|cell| self.grid.items(cell)) {
            let [a, b] = self.walls[*wall as usize].map(|end| dvec2(ahead.dot(end - from), ahead.perp_dot(end - from)));
            if a.x.max(b.x) <= first || a.x.min(b.x) >= last {
                continue;
            }
            let [near, far] = [a, b].map(|end| match end.x.max(first).min(last) {
                x if x == end.x => end.y,
                x => a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x),
            });
            // A wall has free space on its right, which tells the side of one that the segment runs along.
            let is_right = if (near + far).abs() > slack { near + far > 0.0 } else { a.x > b.x };
            let side = &mut room[usize::from(is_right)];
            *side = side.min(near.abs()).min(far.abs());
        }
        room
    }

    /// Whether a segment crosses a door's span, or ends on it.
    pub fn touches(&self, way @ [a, b]: [DVec2; 2], span @ [c, d]: [DVec2; 2]) -> bool {
        let is_on = |segment, at: DVec2| nearest_on_segment(segment, at).distance(at) <= 4.0 * self.mesh.tolerance();
        (orient(a, b, c) * orient(a, b, d) < 0.0 && orient(c, d, a) * orient(c, d, b) < 0.0)
            || way.iter().any(|end| is_on(span, *end))
            || span.iter().any(|end| is_on(way, *end))
    }
}
