//! The mesh as a graph for A*: triangles are its nodes, and the edges between them its links.
//!
//! A triangle is an area, so the cost of reaching one has to be measured to some point of it. No choice of point gives
//! the true length, which is why A* can choose a corridor whose tightest path is not the shortest.

mod explain;

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::dead_ends::Heading;
use super::locate::End;
use super::{Edge, NavMesh};
use crate::geometry::nearest_on_segment;
use crate::search::{BestFirst, Graph, Visit, Visits};

/// The point of a triangle that its cost is measured to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CostRule {
    Centroid,
    /// The middle of the edge that it is entered by.
    Midpoint,
    /// The point of that edge that is nearest to the point before.
    NearestOnEdge,
}

impl CostRule {
    /// Where a way arrives in triangle `to`, having come from a point and through an edge.
    #[inline]
    pub fn place(self, mesh: &NavMesh, from: DVec2, through: Edge, to: u32, goal: &End) -> DVec2 {
        let [left, right] = mesh.ends(through);
        match self {
            Self::Centroid if goal.triangles.contains(&to) => goal.at,
            Self::Centroid => mesh.centroid(to),
            Self::Midpoint => (left + right) / 2.0,
            Self::NearestOnEdge => nearest_on_segment([left, right], from),
        }
    }

    pub fn name(self) -> &'static str {
        ["centre rule", "midpoint rule", "nearest-point rule"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub(super) struct TriangleGraph {
    mesh: Arc<NavMesh>,
    rule: CostRule,
    goal: End,
    heading: Heading,
}

impl Graph for TriangleGraph {
    type Place = DVec2;

    fn node_count(&self) -> usize {
        self.mesh.links.len()
    }

    #[inline]
    fn links(&self, triangle: u32) -> Range<u32> {
        let [first, _, last] = Edge::of(triangle);
        first.0..last.0 + 1
    }

    #[inline]
    fn target(&self, _: u32, link: u32) -> Option<u32> {
        self.mesh.passage(Edge(link), self.heading).map(Edge::triangle)
    }

    #[inline]
    fn follow(&mut self, from: &Visit<DVec2>, link: u32, to: u32, _: &Visits<DVec2>) -> Visit<DVec2> {
        let place = self.rule.place(&self.mesh, from.place, Edge(link), to, &self.goal);
        let (g, h) = (from.g + from.place.distance(place), place.distance(self.goal.at));
        Visit { node: to, parent: from.node, place, g, h, closed: false }
    }

    #[inline]
    fn is_goal(&self, triangle: u32) -> bool {
        self.goal.triangles.contains(&triangle)
    }
}

/// A* over triangles.
pub(super) type CorridorSearch = BestFirst<TriangleGraph>;

impl TriangleGraph {
    pub fn new(mesh: Arc<NavMesh>) -> Self {
        Self { mesh, rule: CostRule::Midpoint, goal: End::default(), heading: Heading::default() }
    }
}

impl CorridorSearch {
    pub(super) fn begin(&mut self, [start, goal]: &[End; 2], heading: Heading, rule: CostRule) {
        (self.graph.rule, self.graph.heading) = (rule, heading);
        self.graph.goal.copy_place(goal);
        let (place, h) = (start.at, start.at.distance(goal.at));
        self.restart(start.triangles.iter().map(|&node| Visit { node, parent: node, place, g: 0.0, h, closed: false }));
    }

    /// The edges that the corridor leaves its triangles by, from the last back to the first.
    pub(super) fn exits(&self, start: &End) -> impl Iterator<Item = Edge> {
        let mesh = &self.graph.mesh;
        let chain = self.arrival().into_iter().flat_map(|goal| self.visits().chain(goal.node));
        chain.take_while(|visit| !start.triangles.contains(&visit.node)).filter_map(|visit| {
            Edge::of(visit.parent)
                .into_iter()
                .find(|edge| mesh.twin(*edge).is_some_and(|twin| twin.triangle() == visit.node))
        })
    }
}
