//! Constrained Delaunay triangulation of free space, on spade.
//!
//! In a Delaunay triangulation no triangle's circumcircle holds another point, which avoids slivers as far as any
//! triangulation can. The corners go in one at a time: the triangles whose circles hold the new point give way to a fan
//! round it. Then each wall is made an edge, in place of those that cross it. Every triangle is now wholly free or
//! wholly solid, and the solid ones are dropped.

mod explain;

use std::cmp::Reverse;
use std::sync::Arc;

use glam::DVec2;
use spade::handles::{FixedDirectedEdgeHandle, FixedFaceHandle, FixedVertexHandle, InnerTag};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::Triangles;
use super::pad::Outlines;
use crate::geometry::{Bounds2, z_order};
use crate::machine::{Machine, Observer, Status};

const SHEAR: f64 = 1.0 / (1 << 20) as f64;

/// One step of the triangulation. Points and walls are numbered in the order that they go in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriangulateEvent {
    /// This point is next.
    Chose(usize),
    /// It went in.
    Inserted(usize),
    /// This wall was an edge already.
    Marked(usize),
    /// This wall is crossed by edges.
    Crossed(usize),
    /// They gave way to it.
    Enforced(usize),
    /// A solid region with this many triangles was dropped.
    Dropped(usize),
    /// Only free triangles remain.
    Finished,
}

#[derive(Clone, Copy, Debug)]
enum Next {
    Choose,
    Insert,
    Inspect(usize),
    Enforce(usize),
    /// Look for solid behind the constraints from this one on.
    Drop(usize),
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Triangulate {
    outlines: Arc<Outlines>,
    /// Distinct, so point `i` becomes spade's vertex `i`.
    points: Arc<[DVec2]>,
    walls: Arc<[[usize; 2]]>,
    cdt: ConstrainedDelaunayTriangulation<Point2<f64>>,
    /// The edges that are walls so far, each with free space on its right.
    constraints: Vec<FixedDirectedEdgeHandle>,
    /// The edges in the way of the latest wall. spade turns them rather than deleting them, so they are also the new
    /// ones.
    crossing: Vec<FixedDirectedEdgeHandle>,
    /// Solid faces in the order found, and the same as a flag for each face.
    dropped: Vec<FixedFaceHandle<InnerTag>>,
    solid: Vec<bool>,
    next: Next,
}

impl Triangulate {
    pub fn new(outlines: Arc<Outlines>) -> Self {
        let (points, numbers) = insertion_order(outlines.walls.as_flattened());
        Self {
            next: if points.is_empty() { Next::Drop(0) } else { Next::Choose },
            cdt: Triangulation::with_capacity(points.len(), 3 * points.len(), 2 * points.len()),
            outlines,
            points: points.into(),
            walls: numbers.as_chunks().0.into(),
            constraints: Vec::new(),
            crossing: Vec::new(),
            dropped: Vec::new(),
            solid: Vec::new(),
        }
    }

    /// The free triangles, once done.
    pub fn triangles(&self) -> Triangles {
        let free = self.cdt.inner_faces().filter(|face| !self.is_solid(face.fix()));
        let triangles = free.map(|face| face.vertices().map(|vertex| vertex.index() as u32)).collect();
        Triangles { vertices: self.points.to_vec(), triangles, ..Triangles::default() }
    }

    /// A point as spade gets it: sheared by one part in a million, which is exact for lattice points. Four points that
    /// shared a circle then no longer do, so the diagonal between them does not depend on the order of insertion.
    fn sheared(&self, at: DVec2) -> Point2<f64> {
        let local = at - self.outlines.origin;
        Point2::new(local.x + local.y * SHEAR, local.y)
    }

    fn is_solid(&self, face: FixedFaceHandle<InnerTag>) -> bool {
        self.solid.get(face.index()) == Some(&true)
    }

    fn ends(&self, wall: usize) -> [FixedVertexHandle; 2] {
        self.walls[wall].map(FixedVertexHandle::from_index)
    }

    /// The latest vertex, from which spade walks to the next.
    fn hint(&self) -> FixedVertexHandle {
        FixedVertexHandle::from_index(self.cdt.num_vertices().saturating_sub(1))
    }

    fn insert(&mut self) -> (TriangulateEvent, Next) {
        let point = self.cdt.num_vertices();
        let inserted = self.cdt.insert_with_hint(self.sheared(self.points[point]), self.hint());
        let next = match inserted {
            Ok(_) if self.cdt.num_vertices() == self.points.len() => Next::Inspect(0),
            Ok(_) if self.cdt.num_vertices() > point => Next::Choose,
            // spade takes any distinct lattice points. Should it ever refuse one, nothing is known to be free.
            _ => {
                self.cdt.clear();
                Next::Drop(0)
            }
        };
        (TriangulateEvent::Inserted(point), next)
    }

    fn inspect(&mut self, wall: usize) -> (TriangulateEvent, Next) {
        let [from, to] = self.ends(wall);
        self.crossing.clear();
        if self.cdt.get_edge_from_neighbors(from, to).is_none() {
            self.crossing.extend(crossed_edges(&self.cdt, from, to));
        }
        if self.crossing.is_empty() {
            (TriangulateEvent::Marked(wall), self.enforce(wall))
        } else {
            (TriangulateEvent::Crossed(wall), Next::Enforce(wall))
        }
    }

    fn enforce(&mut self, wall: usize) -> Next {
        let [from, to] = self.ends(wall);
        self.constraints.extend(self.cdt.try_add_constraint(from, to));
        if wall + 1 < self.walls.len() { Next::Inspect(wall + 1) } else { Next::Drop(0) }
    }

    /// Floods the next solid region, from behind one of its walls up to all the others.
    fn drop_region(&mut self, from: usize) -> (TriangulateEvent, Next) {
        self.solid.resize(self.cdt.num_all_faces(), false);
        let behind = |edge| self.cdt.directed_edge(edge).rev().face().as_inner().map(|face| face.fix());
        let mut seeds =
            (from..self.constraints.len()).filter_map(|index| Some((index, behind(self.constraints[index])?)));
        let Some((index, seed)) = seeds.find(|(_, face)| !self.is_solid(*face)) else {
            return (TriangulateEvent::Finished, Next::Nothing);
        };
        let (before, mut stack) = (self.dropped.len(), vec![seed]);
        while let Some(face) = stack.pop() {
            if !std::mem::replace(&mut self.solid[face.index()], true) {
                self.dropped.push(face);
                let open = self.cdt.face(face).adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
                stack.extend(open.filter_map(|edge| behind(edge.fix())));
            }
        }
        (TriangulateEvent::Dropped(self.dropped.len() - before), Next::Drop(index + 1))
    }
}

impl Machine for Triangulate {
    type Event = TriangulateEvent;

    fn step(&mut self, observer: &mut impl Observer<TriangulateEvent>) -> Status {
        let (event, next) = match self.next {
            Next::Choose => (TriangulateEvent::Chose(self.cdt.num_vertices()), Next::Insert),
            Next::Insert => self.insert(),
            Next::Inspect(wall) => self.inspect(wall),
            Next::Enforce(wall) => (TriangulateEvent::Enforced(wall), self.enforce(wall)),
            Next::Drop(from) => self.drop_region(from),
            Next::Nothing => return Status::Done,
        };
        self.next = next;
        observer.on(event);
        Status::done_if(matches!(next, Next::Nothing))
    }
}

/// The edges that the segment between two vertices crosses.
fn crossed_edges(
    cdt: &ConstrainedDelaunayTriangulation<Point2<f64>>,
    from: FixedVertexHandle,
    to: FixedVertexHandle,
) -> impl Iterator<Item = FixedDirectedEdgeHandle> {
    spade::LineIntersectionIterator::new_from_handles(cdt, from, to)
        .filter_map(|met| Some(met.as_edge_intersection()?.fix()))
}

/// The distinct corners in the order to insert them, and each corner's place in that order.
///
/// The outermost four go first. The rest go in rounds, each four times denser than the last and each along a curve
/// that keeps neighbours together, so that an insertion is near the one before and changes few edges (Amenta, Choi and
/// Rote, 2003).
fn insertion_order(corners: &[DVec2]) -> (Vec<DVec2>, Vec<usize>) {
    let bounds = Bounds2::around(corners.iter().copied());
    let mut along: Vec<_> = corners.iter().enumerate().map(|(corner, at)| (z_order(*at, bounds), corner)).collect();
    along.sort_unstable();
    let mut same: Vec<_> = along.chunk_by(|a, b| a.0 == b.0).enumerate().collect();
    let outermost = bounds.corners().map(|outer| {
        let gap = |corner: usize| corners[corner].distance_squared(outer);
        along.iter().min_by(|a, b| gap(a.1).total_cmp(&gap(b.1))).map(|(key, _)| *key)
    });
    same.sort_by_key(|(rank, copies)| Reverse((outermost.contains(&Some(copies[0].0)), rank.trailing_zeros() / 2)));

    let mut numbers = vec![0; corners.len()];
    for (number, (_, copies)) in same.iter().enumerate() {
        for (_, corner) in *copies {
            numbers[*corner] = number;
        }
    }
    (same.iter().map(|(_, copies)| corners[copies[0].1]).collect(), numbers)
}
