//! Finds a leaf's neighbours through the tree, whatever their sizes (after Samet, 1989).
//!
//! For each face, go down toward the cell just across it, but no deeper than the leaf itself. That ends on a leaf at
//! least as large, which is the only neighbour there, or on a branch, whose children on the facing side are tried in
//! turn. No links are stored, so an edit has none to mend.

mod explain;

use std::ops::Deref;

use glam::IVec3;

use super::chunk::Node;
use super::regions::LOW_SIDE;
use super::{Cube, Leaf, Volume};
use crate::machine::{Machine, Observer, Status};

/// Opening a branch replaces one waiting node by four, at most five times over.
const MOST_WAITING: usize = 16;

/// One step of a [`NeighbourSearch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NeighbourEvent {
    /// The face is on the edge of the volume.
    Edge,
    /// A branch lies across the face. Its children on the facing side now wait.
    Opened(Cube),
    /// A blocked leaf lies across the face.
    Blocked(Cube),
    /// A free leaf does.
    Found(Leaf),
}

/// The search for the free leaves of the octree that share a face with a cube. `V` is a reference or an `Arc`.
#[derive(Clone, Debug)]
pub struct NeighbourSearch<V> {
    volume: V,
    cube: Cube,
    /// How many faces have been begun, in the order -x, +x, -y, +y, -z, +z.
    faces: usize,
    chunk: usize,
    waiting: [(Node, Cube); MOST_WAITING],
    count: usize,
}

impl<V: Deref<Target = Volume>> NeighbourSearch<V> {
    /// Starts on a leaf's cube.
    #[inline]
    pub fn new(volume: V, cube: Cube) -> Self {
        Self { volume, cube, faces: 0, chunk: 0, waiting: [(Node::free(0), Cube::default()); MOST_WAITING], count: 0 }
    }

    /// The nodes across the present face that are still to be tried.
    pub fn waiting(&self) -> impl Iterator<Item = Cube> {
        self.waiting[..self.count].iter().map(|(_, cube)| *cube)
    }

    /// The present face's axis, and whether it is the high one.
    #[inline]
    fn face(&self) -> (usize, bool) {
        ((self.faces - 1) / 2, self.faces.is_multiple_of(2))
    }

    /// The cell just across the present face.
    #[inline]
    fn across(&self) -> IVec3 {
        static OUTWARD: [IVec3; 6] = [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];
        self.cube.min + OUTWARD[self.faces - 1] * if self.face().1 { self.cube.size } else { 1 }
    }

    #[inline(always)]
    fn next_face(&mut self) -> NeighbourEvent {
        self.faces += 1;
        let (frame, cell) = (&self.volume.frame, self.across());
        if !frame.has(cell) {
            return NeighbourEvent::Edge;
        }
        self.chunk = frame.chunk_at(cell);
        let (node, size) = self.volume.chunks[self.chunk].descend(cell, frame.depth(), self.cube.size);
        self.try_node(node, Cube::holding(cell, size))
    }

    #[inline(always)]
    fn try_node(&mut self, node: Node, cube: Cube) -> NeighbourEvent {
        if let Some(leaf) = node.as_free() {
            return NeighbourEvent::Found(Leaf { id: self.volume.first_leaf[self.chunk] + leaf as u32, cube });
        }
        let Some(branch) = node.as_branch() else { return NeighbourEvent::Blocked(cube) };
        let ((axis, high), children) = (self.face(), &self.volume.chunks[self.chunk].branches[branch]);
        for octant in LOW_SIDE[axis].map(|octant| octant | usize::from(!high) << axis) {
            self.waiting[self.count] = (children[octant], cube.child(octant));
            self.count += usize::from(!children[octant].is_blocked());
        }
        NeighbourEvent::Opened(cube)
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.faces == 6 && self.count == 0
    }
}

impl<V: Deref<Target = Volume>> Machine for NeighbourSearch<V> {
    type Event = NeighbourEvent;

    #[inline]
    fn step(&mut self, observer: &mut impl Observer<NeighbourEvent>) -> Status {
        if self.count > 0 {
            self.count -= 1;
            let (node, cube) = self.waiting[self.count];
            observer.on(self.try_node(node, cube));
        } else if !self.is_done() {
            observer.on(self.next_face());
        }
        Status::done_if(self.is_done())
    }
}
