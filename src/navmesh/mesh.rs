//! The navigation mesh: triangles, and which of them adjoin.

use std::sync::{Arc, OnceLock};

use glam::DVec2;

use super::dead_ends::Gate;
use crate::geometry::{Bounds2, CellGrid, nearest_in_triangle, orient};
use crate::machine::Sketch;
use crate::search::Components;

/// One side of one triangle. The triangle lies on its right, so on the way out it runs from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge(pub(super) u32);

impl Edge {
    /// Stands for the twin of a wall.
    pub(super) const NONE: Self = Self(u32::MAX);

    /// The three edges of a triangle. Edge `i` starts at vertex `i`.
    #[inline]
    pub fn of(triangle: u32) -> [Self; 3] {
        [0, 1, 2].map(|slot| Self(triangle << 2 | slot))
    }

    /// The triangle that it belongs to.
    #[inline]
    pub fn triangle(self) -> u32 {
        self.0 >> 2
    }

    /// The edge that starts where this one ends.
    #[inline]
    pub fn next(self) -> Self {
        Self(if self.slot() == 2 { self.0 - 2 } else { self.0 + 1 })
    }

    /// The edge that ends where this one starts.
    #[inline]
    pub fn previous(self) -> Self {
        Self(if self.slot() == 0 { self.0 + 2 } else { self.0 - 1 })
    }

    #[inline]
    pub(super) fn slot(self) -> usize {
        (self.0 & 3) as usize
    }
}

/// Left or right, as seen on screen by someone walking forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Index 0 of a pair.
    Left,
    /// Index 1 of a pair.
    Right,
}

impl Side {
    /// Both, in the order of a pair.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The opposite side.
    #[inline]
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    /// How far `arm` turns from `direction` toward this side: negative if it turns away.
    #[inline]
    pub fn turn(self, direction: DVec2, arm: DVec2) -> f64 {
        if self == Self::Right { direction.perp_dot(arm) } else { arm.perp_dot(direction) }
    }

    /// "left" or "right".
    pub fn name(self) -> &'static str {
        ["left", "right"][self as usize]
    }
}

/// A point of the mesh, with a triangle that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The point.
    pub at: DVec2,
    /// The triangle.
    pub triangle: u32,
}

/// What is kept for an edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub start: u32,
    pub twin: Edge,
    pub gate: Gate,
}

/// Free space as positive triangles. Build it with [`NavMesh::build`], or bring your own with [`Triangles`].
///
/// Where walls touch in one point, each side has a vertex of its own there, so no path slips between them.
///
/// Methods that take the number of a triangle, vertex or edge expect one that this mesh gave out.
///
/// [`Triangles`]: super::Triangles
#[derive(Clone, Debug)]
pub struct NavMesh {
    pub(super) bounds: Bounds2,
    pub(super) vertices: Vec<DVec2>,
    /// One for each vertex, or none.
    pub(super) heights: Vec<f64>,
    pub(super) links: Vec<[Link; 3]>,
    /// Whether each vertex juts into free space, so that a path can wrap round it.
    pub(super) corners: Vec<bool>,
    /// Each triangle's place in the order that the gates refer to.
    pub(super) ranks: Vec<u32>,
    pub(super) islands: Components,
    pub(super) grid: CellGrid,
    pub(super) sketch: OnceLock<Arc<Sketch>>,
}

impl NavMesh {
    /// The bounds of the level.
    pub fn bounds(&self) -> Bounds2 {
        self.bounds
    }

    /// Triangles are numbered from 0 up to this.
    pub fn triangle_count(&self) -> u32 {
        self.links.len() as u32
    }

    /// Where each vertex is.
    pub fn vertices(&self) -> &[DVec2] {
        &self.vertices
    }

    /// A triangle's corners, as a positive ring.
    #[inline]
    pub fn triangle(&self, triangle: u32) -> [DVec2; 3] {
        self.links[triangle as usize].map(|link| self.vertices[link.start as usize])
    }

    /// The middle of a triangle.
    #[inline]
    pub fn centroid(&self, triangle: u32) -> DVec2 {
        self.triangle(triangle).iter().sum::<DVec2>() / 3.0
    }

    /// The area of a triangle.
    pub fn area(&self, triangle: u32) -> f64 {
        let [a, b, c] = self.triangle(triangle);
        orient(a, b, c) / 2.0
    }

    /// The vertex that an edge starts at.
    #[inline]
    pub fn start(&self, edge: Edge) -> u32 {
        self.link(edge).start
    }

    /// The ends of an edge: left, then right, for someone leaving its triangle.
    #[inline]
    pub fn ends(&self, edge: Edge) -> [DVec2; 2] {
        [edge, edge.next()].map(|edge| self.vertices[self.start(edge) as usize])
    }

    /// The same edge in the neighbouring triangle, unless it is a wall.
    #[inline]
    pub fn twin(&self, edge: Edge) -> Option<Edge> {
        Some(self.link(edge).twin).filter(|twin| *twin != Edge::NONE)
    }

    /// The triangles that can be entered from this one.
    #[inline]
    pub fn neighbours(&self, triangle: u32) -> impl Iterator<Item = u32> {
        self.links[triangle as usize].iter().filter(|link| link.twin != Edge::NONE).map(|link| link.twin.triangle())
    }

    /// The edges that cannot be crossed, each with free space on its right.
    pub fn walls(&self) -> impl Iterator<Item = Edge> {
        (0..self.triangle_count()).flat_map(Edge::of).filter(|edge| self.twin(*edge).is_none())
    }

    /// The edges that leave one vertex, turning from `edge` toward a side until a wall or a full turn.
    #[inline]
    pub fn fan(&self, edge: Edge, toward: Side) -> impl Iterator<Item = Edge> {
        std::iter::successors(Some(edge), move |last| {
            let next = match toward {
                Side::Right => self.twin(last.previous()),
                Side::Left => self.twin(*last).map(Edge::next),
            };
            next.filter(|next| *next != edge)
        })
    }

    /// The connected piece that a triangle belongs to.
    #[inline]
    pub fn island(&self, triangle: u32) -> u32 {
        self.islands.label(triangle).unwrap_or(u32::MAX)
    }

    /// How many connected pieces there are.
    pub fn island_count(&self) -> usize {
        self.islands.count()
    }

    /// The grid whose cells list the triangles that touch them.
    pub fn grid(&self) -> &CellGrid {
        &self.grid
    }

    /// Whether a point is in a triangle or on its border.
    #[inline]
    pub fn holds(&self, triangle: u32, at: DVec2) -> bool {
        self.depth(triangle, at) >= 0.0
    }

    /// Positive inside a triangle, zero on its border. Two neighbours never disagree about the edge between them.
    #[inline]
    pub(super) fn depth(&self, triangle: u32, at: DVec2) -> f64 {
        let [a, b, c] = self.triangle(triangle);
        orient(at, a, b).min(orient(at, b, c)).min(orient(at, c, a))
    }

    /// The triangles that hold a point: several if it is on an edge or a vertex.
    pub fn holders(&self, at: DVec2) -> impl Iterator<Item = u32> {
        self.grid.items(self.grid.cell_at(at)).iter().copied().filter(move |triangle| self.holds(*triangle, at))
    }

    /// The point itself, if it is in free space.
    pub fn locate(&self, at: DVec2) -> Option<Spot> {
        self.holders(at).next().map(|triangle| Spot { at, triangle })
    }

    /// The free point that is nearest to `at`, unless the mesh is empty.
    pub fn nearest(&self, at: DVec2) -> Option<Spot> {
        self.locate(at).or_else(|| self.nearest_among(at, |_| true))
    }

    /// The nearest point in the triangles that are `wanted`, such as those of one island.
    pub fn nearest_among(&self, at: DVec2, wanted: impl Fn(u32) -> bool) -> Option<Spot> {
        self.nearest_by(at, |triangle, point| wanted(triangle).then(|| point.distance(at)))
    }

    /// The point that is nearest by `distance`, given each triangle and its point nearest to `at`. That must be no less
    /// than the distance in the plan, or `None` to pass the triangle over.
    pub(super) fn nearest_by(&self, at: DVec2, distance: impl Fn(u32, DVec2) -> Option<f64>) -> Option<Spot> {
        let point_of = |triangle| nearest_in_triangle(self.triangle(triangle), at);
        let triangle = self.grid.nearest(at, |triangle| {
            let point = point_of(triangle);
            Some((distance(triangle, point)?, point))
        })?;
        let border = point_of(triangle);
        // Rounding can leave a point of a slanted edge just outside. Searches rely on its being inside.
        let inward = self.centroid(triangle) - border;
        let nudges = std::iter::once(0.0).chain((-52..=0).map(|power| 2f64.powi(power)));
        let at = nudges.map(|nudge| border + inward * nudge).find(|at| self.holds(triangle, *at));
        Some(Spot { at: at.unwrap_or(self.triangle(triangle)[0]), triangle })
    }

    /// Distances below this are rounding, not geometry.
    #[inline]
    pub fn tolerance(&self) -> f64 {
        tolerance(self.bounds)
    }

    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.links.len() * (size_of::<[Link; 3]>() + 28) + self.vertices.len() * 28
    }

    #[inline]
    pub(super) fn link(&self, edge: Edge) -> &Link {
        &self.links[edge.triangle() as usize][edge.slot()]
    }
}

/// A few lattice spacings: as far as snapping to the lattice may have moved a wall.
#[inline]
pub(super) fn tolerance(bounds: Bounds2) -> f64 {
    (bounds.extent() * 1e-8).max(bounds.min.abs().max(bounds.max.abs()).max_element() * 3e-13)
}
