//! Polyanya: the true shortest path on a navmesh, with no preprocessing (Cui, Harabor and Grastien, 2017).
//!
//! A shortest path is straight except where it wraps round a corner. So the search follows *cones* of straight lines
//! from a *root*, the start or a corner, each seen through an interval of an edge. A cone crosses one triangle a step,
//! and splits where it meets a vertex. A corner that it meets becomes a root in turn, and casts cones into its own shadow.
//! Cones and corners wait in one list, ordered by the shortest that any path through them could be.
//!
//! Three things differ from the paper. A corner's cones are made only when the corner is taken. A cone is bounded by
//! directions between input points, never by computed crossings, so no error builds up. And a cone is dropped if a known
//! way to an end of its edge beats it along the whole interval (Xin and Wang, 2009).

mod cone;
mod explain;

use std::sync::Arc;

use glam::DVec2;

use super::dead_ends::Heading;
use super::locate::End;
use super::{Edge, NavMesh, Side};
use crate::machine::{Machine, Observer, Status};
use crate::search::OpenList;
use cone::{Cone, Interval, leans};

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
    Corner { root: u32 },
    Cone(Cone),
}

#[derive(Clone, Debug)]
pub(super) struct Polyanya {
    mesh: Arc<NavMesh>,
    ends: [End; 2],
    heading: Heading,
    roots: Vec<Root>,
    nodes: Vec<Node>,
    open: OpenList,
    /// The shortest way known to each vertex, and the vertices that have one.
    shortest: Vec<f64>,
    seen: Vec<u32>,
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
            roots: Vec::new(),
            nodes: Vec::new(),
            open: OpenList::default(),
            shortest: Vec::new(),
            seen: Vec::new(),
            cone: Cone { root: 0, entry: Edge::NONE, rays: [DVec2::ZERO; 2] },
            following: false,
            crossed: Vec::new(),
            best: (f64::INFINITY, 0),
            expanded: 0,
            status: Status::Done,
        }
    }

    pub fn restart(&mut self, ends: &[End; 2], heading: Heading) {
        for (own, end) in self.ends.iter_mut().zip(ends) {
            own.at = end.at;
            own.triangles.clone_from(&end.triangles);
        }
        self.shortest.resize(self.mesh.vertices.len(), f64::INFINITY);
        self.seen.drain(..).for_each(|vertex| self.shortest[vertex as usize] = f64::INFINITY);
        self.roots.clear();
        self.nodes.clear();
        self.open.clear();
        self.crossed.clear();
        (self.heading, self.following, self.best) = (heading, false, (f64::INFINITY, 0));
        (self.expanded, self.status) = (0, Status::Running);
    }

    /// The best path so far, from the goal back to the start.
    pub fn path_backward(&self) -> impl Iterator<Item = DVec2> {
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
        self.cone.root = 0;
        self.roots.push(Root { at: start, g: 0.0, vertex: None, parent: 0 });
        for index in 0..self.ends[0].triangles.len() {
            let triangle = self.ends[0].triangles[index];
            self.enter(0, triangle);
            for edge in Edge::of(triangle) {
                self.see(0, self.mesh.start(edge));
                let rays = self.mesh.ends(edge).map(|end| end - start);
                if rays[0].perp_dot(rays[1]) > 0.0 {
                    self.cast(0, edge, rays);
                }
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
                Node::Corner { root } => self.turn(root),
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
    fn is_superseded(&self, (Node::Corner { root } | Node::Cone(Cone { root, .. })): Node) -> bool {
        let Root { vertex, g, .. } = self.roots[root as usize];
        vertex.is_some_and(|vertex| self.shortest[vertex as usize] < g)
    }

    /// Casts cones from a corner into its shadow: from the wall round to the line that the path arrived on.
    fn turn(&mut self, root: u32) -> PolyanyaEvent {
        let Root { at, vertex, parent, .. } = self.roots[root as usize];
        let (vertex, ahead) = (vertex.unwrap_or_default(), at - self.roots[parent as usize].at);
        let Some([leaving, reaching]) = self.mesh.corners[vertex as usize] else {
            return PolyanyaEvent::Turned(vertex);
        };
        self.cone.root = root;
        for (side, first) in [(Side::Left, leaving), (Side::Right, reaching.next())] {
            let (near, far) = (side as usize, side.other() as usize);
            let mut spoke = Some(first).filter(|_| self.wraps(vertex, ahead, side));
            while let Some(edge) = spoke {
                let vertices = [edge.next(), edge.previous()].map(|edge| self.mesh.start(edge));
                let mut rays = vertices.map(|vertex| self.mesh.vertices[vertex as usize] - at);
                spoke = self.mesh.fan(edge, side.other()).nth(1).filter(|_| leans(side, ahead, rays[far]));
                self.enter(root, edge.triangle());
                if edge == first {
                    self.see(root, vertices[near]);
                }
                // A path that grazes the wall has no shadow to speak of, and takes this whole triangle instead.
                if leans(side, ahead, rays[near]) && leans(side.other(), ahead, rays[far]) {
                    rays[far] = ahead;
                } else {
                    self.see(root, vertices[far]);
                }
                self.cast(root, edge.next(), rays);
            }
        }
        PolyanyaEvent::Turned(vertex)
    }

    /// Moves the current cone across one triangle.
    #[inline]
    fn cross(&mut self) -> PolyanyaEvent {
        let Cone { root, entry, rays: [left, right] } = self.cone;
        let (triangle, from) = (entry.triangle(), self.roots[root as usize].at);
        self.crossed.push(triangle);
        self.following = false;
        if self.ends[1].triangles.contains(&triangle) && self.cone.holds(self.ends[1].at - from) {
            self.reach_goal(root);
            return PolyanyaEvent::Arrived(triangle);
        }
        let apex = self.mesh.start(entry.previous());
        let arm = self.mesh.vertices[apex as usize] - from;
        if self.cone.holds(arm) {
            self.see(root, apex);
        }
        let (goes_left, goes_right) = (leans(Side::Right, left, arm), leans(Side::Left, right, arm));
        let exit = |goes: bool, edge, rays| {
            self.mesh.passage(edge, self.heading).filter(|_| goes).map(|entry| Cone { root, entry, rays })
        };
        let on_left = exit(goes_left, entry.next(), [left, if goes_right { arm } else { right }]);
        let on_right = exit(goes_right, entry.previous(), [if goes_left { arm } else { left }, right]);
        match (on_left, on_right) {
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

    /// Notes a triangle that has the root in it or on it, so that all of it is in sight.
    #[inline]
    fn enter(&mut self, root: u32, triangle: u32) {
        self.crossed.push(triangle);
        if self.ends[1].triangles.contains(&triangle) {
            self.reach_goal(root);
        }
    }

    fn reach_goal(&mut self, root: u32) {
        let Root { at, g, .. } = self.roots[root as usize];
        let length = g + at.distance(self.ends[1].at);
        if length < self.best.0 * SHORTER {
            self.best = (length, root);
        }
    }

    /// Notes that a vertex is in sight of a root. If that is the best way to a corner, and wraps round it, it opens.
    #[inline]
    fn see(&mut self, root: u32, vertex: u32) {
        let (from, at) = (self.roots[root as usize], self.mesh.vertices[vertex as usize]);
        let (g, known) = (from.g + from.at.distance(at), &mut self.shortest[vertex as usize]);
        if g >= *known * SHORTER {
            return;
        }
        if known.is_infinite() {
            self.seen.push(vertex);
        }
        *known = g;
        if at != from.at && Side::BOTH.iter().any(|side| self.wraps(vertex, at - from.at, *side)) {
            self.open_node(g + at.distance(self.ends[1].at), Node::Corner { root: self.roots.len() as u32 });
            self.roots.push(Root { at, g, vertex: Some(vertex), parent: root });
        }
    }

    /// Whether a vertex is a corner with both of its walls on one side of a path that arrives heading `ahead`.
    #[inline]
    fn wraps(&self, vertex: u32, ahead: DVec2, side: Side) -> bool {
        self.mesh.corners[vertex as usize].is_some_and(|[leaving, reaching]| {
            let ([at, after], [before, _]) = (self.mesh.ends(leaving), self.mesh.ends(reaching));
            !leans(side.other(), ahead, after - at) && !leans(side.other(), ahead, before - at)
        })
    }

    #[inline]
    fn cast(&mut self, root: u32, exit: Edge, rays: [DVec2; 2]) {
        if let Some(entry) = self.mesh.passage(exit, self.heading) {
            self.open_cone(Cone { root, entry, rays });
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
