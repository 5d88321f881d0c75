//! One small octree, kept in two flat arrays. A volume is a grid of these.

use glam::IVec3;

use super::Cube;
use super::frame::octants;

/// A child of a branch: a free leaf or another branch by its number, or a kind of blocked leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node(u16);

impl Node {
    /// Touches a solid's grown surface.
    pub const SKIN: Self = Self(u16::MAX);
    /// Lies within a solid.
    pub const INSIDE: Self = Self(u16::MAX - 1);
    /// Lies beyond the last cell, and is no leaf at all.
    pub const BEYOND: Self = Self(u16::MAX - 2);
    const FIRST_BRANCH: u16 = 0x8000;

    #[inline]
    pub fn free(leaf: usize) -> Self {
        Self(leaf as u16)
    }

    #[inline]
    pub fn branch(branch: usize) -> Self {
        Self(Self::FIRST_BRANCH + branch as u16)
    }

    #[inline]
    pub fn as_free(self) -> Option<usize> {
        (self.0 < Self::FIRST_BRANCH).then_some(self.0.into())
    }

    #[inline]
    pub fn as_branch(self) -> Option<usize> {
        (Self::FIRST_BRANCH..Self::BEYOND.0).contains(&self.0).then(|| (self.0 - Self::FIRST_BRANCH).into())
    }

    #[inline]
    pub fn is_blocked(self) -> bool {
        self.0 >= Self::BEYOND.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Chunk {
    pub root: Node,
    pub branches: Vec<[Node; 8]>,
    /// Each free leaf's first cell within the chunk, and its side.
    leaves: Vec<[u8; 4]>,
    /// For each free leaf, which of the chunk's connected regions it is in.
    pub regions: Vec<u16>,
    pub region_count: usize,
}

impl Chunk {
    /// A chunk with no free leaf yet.
    pub fn blocked() -> Self {
        Self { root: Node::SKIN, branches: Vec::new(), leaves: Vec::new(), regions: Vec::new(), region_count: 0 }
    }

    /// A chunk that is one free leaf.
    pub fn empty(size: i32) -> Self {
        let mut chunk = Self { regions: vec![0], region_count: 1, ..Self::blocked() };
        chunk.root = chunk.add_leaf(Cube { min: IVec3::ZERO, size });
        chunk
    }

    /// Makes it blocked again, and keeps its memory.
    pub fn clear(&mut self) {
        self.root = Node::SKIN;
        self.branches.clear();
        self.leaves.clear();
    }

    /// Numbers a free leaf, given in the chunk's own cells.
    #[inline]
    pub fn add_leaf(&mut self, Cube { min, size }: Cube) -> Node {
        self.leaves.push([min.x as u8, min.y as u8, min.z as u8, size as u8]);
        Node::free(self.leaves.len() - 1)
    }

    #[inline]
    pub fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    /// A free leaf's cube, if the chunk begins at `origin`.
    #[inline]
    pub fn leaf(&self, leaf: usize, origin: IVec3) -> Cube {
        let [x, y, z, size] = self.leaves[leaf].map(i32::from);
        Cube { min: origin + IVec3::new(x, y, z), size }
    }

    /// Goes down toward a cell, to a leaf or to a node of side `size`. Returns the node and its side.
    #[inline]
    pub fn descend(&self, cell: IVec3, depth: u32, size: i32) -> (Node, i32) {
        let (mut node, mut side, mut way) = (self.root, 1 << depth, octants(cell) << (32 - 3 * depth));
        // Only a branch has a number that is in range.
        while side > size
            && let Some(children) = self.branches.get(usize::from(node.0 ^ Node::FIRST_BRANCH))
        {
            (node, side, way) = (children[(way >> 29) as usize], side >> 1, way << 3);
        }
        (node, side)
    }

    /// A branch's child. A leaf stands for each of its own parts.
    #[inline]
    pub fn child(&self, node: Node, octant: usize) -> Node {
        node.as_branch().map_or(node, |branch| self.branches[branch][octant])
    }

    /// Hands over the leaves under a node, going only into the cubes that `enter` accepts.
    pub fn walk(&self, node: Node, cube: Cube, enter: &impl Fn(Cube) -> bool, each: &mut impl FnMut(Node, Cube)) {
        match node.as_branch() {
            _ if node == Node::BEYOND || !enter(cube) => {}
            Some(branch) => (0..8).for_each(|at| self.walk(self.branches[branch][at], cube.child(at), enter, each)),
            None => each(node, cube),
        }
    }

    /// Blocks the free leaves that are marked, and numbers the rest afresh.
    pub fn block(&mut self, marked: &[bool]) {
        let old = std::mem::take(&mut self.leaves);
        let renumber = |(leaf, marked): (&[u8; 4], &bool)| {
            if *marked {
                return Node::INSIDE;
            }
            self.leaves.push(*leaf);
            Node::free(self.leaves.len() - 1)
        };
        let renumbered: Vec<_> = old.iter().zip(marked).map(renumber).collect();
        for node in self.branches.iter_mut().flatten().chain([&mut self.root]) {
            *node = node.as_free().map_or(*node, |leaf| renumbered[leaf]);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.branches[..])
            + size_of_val(&self.leaves[..])
            + size_of_val(&self.regions[..])
    }
}
