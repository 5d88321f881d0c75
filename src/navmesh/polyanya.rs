//! Polyanya: the true shortest path on a navmesh, with no preprocessing (Cui, Harabor and Grastien, 2017).
//!
//! A shortest path is straight except where it wraps round a corner. So the search follows *cones* of straight lines
//! from a *root*, the start or a corner, each seen through an interval of an edge. A cone crosses one triangle a step,
//! and splits where it meets a vertex. A corner that its side grazes becomes a root in turn, and casts into its shadow.
//! Cones and corners wait in one list, ordered by the shortest that any path through them could be.
//!
//! Three things differ from the paper. A corner's cones are made only when the corner is taken. A cone is bounded by
//! directions between input points, never by computed crossings, so no error builds up. And a cone is dropped if a
//! known way to an end of its edge beats it along the whole interval (Xin and Wang, 2009).

mod explain;

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::cone::{Cone, Crossing, Interval};
use super::dead_ends::Heading;
use super::locate::End;
use super::{Edge, NavMesh, Side};
use crate::machine::{Machine, Observer, Status};
use crate::search::OpenList;

/// A way must be shorter by this factor to count as shorter, so that rounding breaks no ties.
const SHORTER: f64 = 1.0 - 1e-12;

/// One step of Polyanya. Roots and nodes are numbered in the order that they were made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PolyanyaEvent {
    /// Cones were cast all round the start.
    Began,
    /// The cheapest node was a corner at this vertex, and cast cones into its shadow.
    Turned(u32),
    /// The cheapest node was this cone.
    Took(u32),
    /// The cone crossed this triangle, and goes on through one edge.
    Passed(u32),
    /// The cone split in two at the far vertex of this triangle.
    Split(u32),
    /// The cone ended in this triangle, at a wall or a dead end.
    Blocked(u32),
    /// The cone entered this triangle, which holds the goal.
    Arrived(u32),
    /// Nothing that is open can beat the best path.
    Finished,
}

/// A point that paths run straight from.
#[derive(Clone, Copy, Debug)]
struct Root {
    at: DVec2,
    g: f64,
    /// `None` at the start.
    vertex: Option<u32>,
    parent: u32,
}

#[derive(Clone, Copy, Debug)]
enum Node {
    /// A corner to wrap round toward `side`, starting in the triangle where `spoke` leaves it.
    Corner {
        root: u32,
        spoke: Edge,
        side: Side,
    },
    Cone(Cone),
}

impl Node {
    fn root(self) -> u32 {
        let (Self::Corner { root, .. } | Self::Cone(Cone { root, .. })) = self;
        root
    }
}

#[derive(Clone, Debug)]
pub(super) struct Polyanya {
    mesh: Arc<NavMesh>,
    ends: [End; 2],
    heading: Heading,
    /// The goal's triangles have numbers in this range, which is quicker to test.
    goal_range: Range<u32>,
    roots: Vec<Root>,
    nodes: Vec<Node>,
    open: OpenList,
    /// The shortest way known to each corner.
    shortest: Vec<f64>,
    /// The latest cone, and whether it has further to go.
    cone: Cone,
    following: bool,
    /// The triangles that cones have crossed, in order.
    crossed: Vec<u32>,
    /// The length of the best path so far, and its last root.
    best: (f64, u32),
    expanded: usize,
    status: Status,
}

impl Polyanya {
    pub fn new(mesh: Arc<NavMesh>) -> Self {
        Self {
            mesh,
            ends: Default::default(),
            heading: Heading::default(),
            goal_range: 0..0,
            roots: Vec::new(),
            nodes: Vec::new(),
            open: OpenList::default(),
            shortest: Vec::new(),
            cone: Cone { root: 0, entry: Edge::NONE, rays: [DVec2::ZERO; 2], grazes: [false; 2] },
            following: false,
            crossed: Vec::new(),
            best: (f64::INFINITY, 0),
            expanded: 0,
            status: Status::Done,
        }
    }

    pub fn restart(&mut self, ends: &[End; 2], heading: Heading) {
        for (own, end) in self.ends.iter_mut().zip(ends) {
            own.copy_place(end);
        }
        self.shortest.resize(self.mesh.vertices.len(), f64::INFINITY);
        for vertex in self.roots.drain(..).filter_map(|root| root.vertex) {
            self.shortest[vertex as usize] = f64::INFINITY;
        }
        let goal = ends[1].triangles.iter();
        self.goal_range = goal.clone().min().map_or(0, |first| *first)..goal.max().map_or(0, |last| last + 1);
        self.nodes.clear();
        self.open.clear();
        self.crossed.clear();
        (self.heading, self.following, self.best) = (heading, false, (f64::INFINITY, 0));
        (self.expanded, self.status) = (0, Status::Running);
    }

    /// The best path so far.
    pub fn path(&self) -> Vec<DVec2> {
        let mut points = Vec::with_capacity(self.path_backward().count());
        points.extend(self.path_backward());
        points.reverse();
        points
    }

    fn path_backward(&self) -> impl Iterator<Item = DVec2> {
        let found = self.best.0.is_finite().then_some(self.best.1);
        found.into_iter().flat_map(|root| std::iter::once(self.ends[1].at).chain(self.way_to(root)))
    }

    pub fn expanded(&self) -> usize {
        self.expanded
    }

    /// The points from a root back to the start.
    fn way_to(&self, root: u32) -> impl Iterator<Item = DVec2> {
        let before = |root: &&Root| root.vertex.and(self.roots.get(root.parent as usize));
        std::iter::successors(self.roots.get(root as usize), before).map(|root| root.at)
    }

    fn begin(&mut self) -> PolyanyaEvent {
        let start = self.ends[0].at;
        self.roots.push(Root { at: start, g: 0.0, vertex: None, parent: 0 });
        self.cone.root = 0;
        for index in 0..self.ends[0].triangles.len() {
            let triangle = self.ends[0].triangles[index];
            self.enter(triangle);
            for exit in Edge::of(triangle) {
                self.cast(exit, None);
            }
        }
        PolyanyaEvent::Began
    }

    /// Takes the cheapest node whose root is still the best way to its corner.
    #[inline]
    fn take(&mut self) -> PolyanyaEvent {
        while let Some((_, id)) = self.open.pop().filter(|(f, _)| *f < self.best.0 * SHORTER) {
            let node = self.nodes[id as usize];
            if self.is_superseded(node) {
                continue;
            }
            self.expanded += 1;
            return match node {
                Node::Corner { root, spoke, side } => self.turn(root, spoke, side),
                Node::Cone(cone) => {
                    (self.cone, self.following) = (cone, true);
                    PolyanyaEvent::Took(id)
                }
            };
        }
        self.status = Status::Done;
        PolyanyaEvent::Finished
    }

    #[inline]
    fn is_superseded(&self, node: Node) -> bool {
        let Root { vertex, g, .. } = self.roots[node.root() as usize];
        vertex.is_some_and(|vertex| self.shortest[vertex as usize] < g)
    }

    /// Casts cones from a corner into its shadow: from the line that the path arrived on round to the wall.
    #[inline]
    fn turn(&mut self, root: u32, first: Edge, side: Side) -> PolyanyaEvent {
        let Root { at, parent, .. } = self.roots[root as usize];
        let mut border = Some((side.other(), at - self.roots[parent as usize].at));
        let mut spoke = Some(first);
        self.cone.root = root;
        while let Some(edge) = spoke {
            self.enter(edge.triangle());
            self.cast(edge.next(), border.take());
            spoke = match side {
                Side::Left => self.mesh.passage(edge, self.heading).map(Edge::next),
                Side::Right => self.mesh.passage(edge.previous(), self.heading),
            };
        }
        PolyanyaEvent::Turned(self.mesh.start(first))
    }

    /// Moves the current cone across one triangle.
    #[inline]
    fn cross(&mut self) -> PolyanyaEvent {
        let (triangle, from) = (self.cone.entry.triangle(), self.roots[self.cone.root as usize].at);
        self.crossed.push(triangle);
        self.following = false;
        if self.holds_goal(triangle) && self.cone.holds(self.ends[1].at - from) {
            self.reach_goal();
            return PolyanyaEvent::Arrived(triangle);
        }
        let Crossing { halves: [left, right], shadows } = self.cone.cross(&self.mesh, self.heading, from);
        for side in Side::BOTH {
            if let Some(spoke) = shadows[side as usize] {
                self.open_corner(spoke, side);
            }
        }
        match (left, right) {
            (Some(left), Some(right)) => {
                self.open_cone(left);
                self.open_cone(right);
                PolyanyaEvent::Split(triangle)
            }
            (Some(only), None) | (None, Some(only)) => {
                (self.cone, self.following) = (only, true);
                PolyanyaEvent::Passed(triangle)
            }
            (None, None) => PolyanyaEvent::Blocked(triangle),
        }
    }

    #[inline]
    fn holds_goal(&self, triangle: u32) -> bool {
        self.goal_range.contains(&triangle) && self.ends[1].triangles.contains(&triangle)
    }

    /// Notes a triangle that has the current root in it or on it, so that all of it is in sight.
    #[inline]
    fn enter(&mut self, triangle: u32) {
        self.crossed.push(triangle);
        if self.holds_goal(triangle) {
            self.reach_goal();
        }
    }

    fn reach_goal(&mut self) {
        let Root { at, g, .. } = self.roots[self.cone.root as usize];
        let length = g + at.distance(self.ends[1].at);
        if length < self.best.0 * SHORTER {
            self.best = (length, self.cone.root);
        }
    }

    /// Opens the corner that `spoke` leaves, if the current root gives the best way to it so far.
    #[inline]
    fn open_corner(&mut self, spoke: Edge, side: Side) {
        let (parent, vertex) = (self.cone.root, self.mesh.start(spoke));
        let (from, at) = (self.roots[parent as usize], self.mesh.vertices[vertex as usize]);
        let g = from.g + from.at.distance(at);
        if g < self.shortest[vertex as usize] * SHORTER {
            self.shortest[vertex as usize] = g;
            self.open_node(
                g + at.distance(self.ends[1].at),
                Node::Corner { root: self.roots.len() as u32, spoke, side },
            );
            self.roots.push(Root { at, g, vertex: Some(vertex), parent });
        }
    }

    /// Opens the cone from the current root through an edge.
    #[inline]
    fn cast(&mut self, exit: Edge, border: Option<(Side, DVec2)>) {
        let root = self.cone.root;
        if let Some(cone) = Cone::through(&self.mesh, self.heading, root, self.roots[root as usize].at, exit, border) {
            self.open_cone(cone);
        }
    }

    #[inline]
    fn open_cone(&mut self, cone: Cone) {
        let root = self.roots[cone.root as usize];
        let interval = self.interval(cone);
        let known = [cone.entry.next(), cone.entry]
            .map(|edge| self.shortest[self.mesh.start(edge) as usize] / SHORTER - root.g);
        if !interval.is_beaten_by(known) {
            self.open_node(root.g + interval.way_to(self.ends[1].at - root.at), Node::Cone(cone));
        }
    }

    #[inline]
    fn interval(&self, cone: Cone) -> Interval {
        let ([right, left], from) = (self.mesh.ends(cone.entry), self.roots[cone.root as usize].at);
        Interval::new([left - from, right - from], cone.rays)
    }

    #[inline]
    fn open_node(&mut self, f: f64, node: Node) {
        self.open.push(f, self.nodes.len() as u32);
        self.nodes.push(node);
    }
}

impl Machine for Polyanya {
    type Event = PolyanyaEvent;

    #[inline]
    fn step(&mut self, observer: &mut impl Observer<PolyanyaEvent>) -> Status {
        if self.following {
            observer.on(self.cross());
        } else if self.status == Status::Running {
            observer.on(if self.roots.is_empty() { self.begin() } else { self.take() });
        }
        self.status
    }
}
