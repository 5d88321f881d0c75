//! Grows one chunk's octree from the top: a node that touches a solid splits in eight, down to single cells.
//!
//! Each node hands its children only the pieces that touch them, so the work follows the surface and not the volume.

use std::ops::Range;

use glam::IVec3;

use super::chunk::{Chunk, Node};
use super::piece::{Piece, gather};
use super::{Cube, Frame};
use crate::space::Space;

/// A chunk in the making. Its cubes are in the chunk's own cells.
#[derive(Clone, Debug)]
pub(super) struct Splitter {
    pub chunk: Chunk,
    /// The number of the chunk's cells that are within the frame.
    cells: IVec3,
    pieces: Vec<Piece>,
    /// Nodes that wait to be split, the next one last.
    pending: Vec<Pending>,
    /// The waiting nodes' lists of pieces, end to end.
    lists: Vec<u32>,
    masks: Vec<u8>,
}

#[derive(Clone, Debug)]
struct Pending {
    cube: Cube,
    list: Range<usize>,
    /// Its parent branch and its place there. The root has none.
    slot: Option<(usize, usize)>,
}

/// One node that was split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    /// The node.
    pub cube: Cube,
    /// How many triangles and bodies touch it.
    pub pieces: usize,
    /// A bit for each child that they touch.
    pub touched: u8,
}

impl Splitter {
    pub fn new() -> Self {
        let (pieces, pending, lists, masks) = Default::default();
        Self { chunk: Chunk::blocked(), cells: IVec3::ZERO, pieces, pending, lists, masks }
    }

    /// Starts on a chunk, and returns how many pieces touch it. With none there is nothing to split.
    pub fn begin(&mut self, space: &Space, frame: &Frame, root: Cube, radius: f64) -> usize {
        self.pieces.clear();
        gather(space, frame, root, radius, &mut self.pieces);
        self.cells = frame.cells() - root.min;
        self.chunk.clear();
        self.lists.clear();
        self.lists.extend(0..self.pieces.len() as u32);
        if !self.pieces.is_empty() {
            self.pending.push(Pending {
                cube: Cube { min: IVec3::ZERO, ..root },
                list: 0..self.pieces.len(),
                slot: None,
            });
        }
        self.pieces.len()
    }

    pub fn is_done(&self) -> bool {
        self.pending.is_empty()
    }

    /// The nodes that wait to be split.
    pub fn waiting(&self) -> impl Iterator<Item = Cube> {
        self.pending.iter().map(|pending| pending.cube)
    }

    /// Splits the next node.
    #[inline]
    pub fn split(&mut self) -> Option<Split> {
        let Pending { cube, list, slot } = self.pending.pop()?;
        self.lists.truncate(list.end);
        self.masks.clear();
        let mut touched = 0;
        for piece in &self.lists[list.clone()] {
            let mask = self.pieces[*piece as usize].touched_children(cube);
            self.masks.push(mask);
            touched |= mask;
        }
        // Eight blocked cells stay one blocked leaf.
        if cube.size > 2 || touched != u8::MAX {
            let branch = self.chunk.branches.len();
            let mut children = [Node::SKIN; 8];
            for octant in bits(!touched) {
                let child = cube.child(octant);
                children[octant] =
                    if child.min.cmplt(self.cells).all() { self.chunk.add_leaf(child) } else { Node::BEYOND };
            }
            self.chunk.branches.push(children);
            *slot.map_or(&mut self.chunk.root, |(parent, octant)| &mut self.chunk.branches[parent][octant]) =
                Node::branch(branch);
            if cube.size > 2 {
                for octant in bits(touched) {
                    self.hand_down(cube, list.start, branch, octant);
                }
            }
        }
        Some(Split { cube, pieces: list.len(), touched })
    }

    /// Queues a child, with those of its parent's pieces that touch it.
    #[inline]
    fn hand_down(&mut self, parent: Cube, first: usize, branch: usize, octant: usize) {
        let start = self.lists.len();
        let mut end = start;
        self.lists.resize(start + self.masks.len(), 0);
        for (index, mask) in self.masks.iter().enumerate() {
            self.lists[end] = self.lists[first + index];
            end += usize::from(mask >> octant & 1);
        }
        self.lists.truncate(end);
        self.pending.push(Pending { cube: parent.child(octant), list: start..end, slot: Some((branch, octant)) });
    }

    pub fn bytes(&self) -> usize {
        self.chunk.bytes() + size_of_val(&self.pieces[..]) + size_of_val(&self.lists[..])
    }
}

/// The places of a byte's set bits.
#[inline]
fn bits(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
