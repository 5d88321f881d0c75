//! The navigation volume: all the places where the agent's centre may be, as a sparse octree or a uniform grid.

mod build;
mod chunk;
mod frame;
mod grid;
mod lens;
mod neighbours;
mod piece;
mod regions;
mod sight;
mod split;

use std::sync::Arc;

use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

pub use build::{Build, BuildEvent};
use chunk::{Chunk, Node};
pub use frame::{Cube, Frame, VolumeError};
pub(super) use frame::{greater, lesser};
use grid::Grid;
pub use lens::{Cut, Lens, Revision, Showing, thinned};
pub use neighbours::{NeighbourEvent, NeighbourSearch};
use regions::Join;
pub use sight::Sight;
pub use split::Split;

use crate::geometry::Bounds3;
use crate::machine::{Machine, Status};
use crate::search::Components;
use crate::space::Space;

/// Points that a path turns at keep this far from the rim of their leaf, in cells, so that rounding leaves them in it.
pub(super) const INSET: f64 = 1e-3;

/// What searches and sight lines walk on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Structure {
    /// The octree's free leaves, each joined to those that it shares a face with.
    #[default]
    Octree,
    /// Every free cell, each joined to up to 26 others.
    Grid,
}

/// What a volume is built for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VolumeSettings {
    /// The agent's radius. Solids are grown by it, and the bounds shrunk.
    pub radius: f64,
    /// The side of the smallest leaf.
    pub cell: f64,
    /// Whether the inside of a solid is blocked, and not only its skin.
    pub fill: bool,
    /// What is searched.
    pub structure: Structure,
}

impl VolumeSettings {
    /// An octree with filled solids.
    pub fn new(radius: f64, cell: f64) -> Self {
        Self { radius, cell, fill: true, structure: Structure::Octree }
    }
}

/// A free node of the search graph: a leaf of the octree, or a cell of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// Its number. An edit may change it.
    pub id: u32,
    /// The cells that it covers.
    pub cube: Cube,
}

/// What a leaf of the octree holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// Nothing. It is on this island, once those are labelled.
    Free(Option<u32>),
    /// Part of a solid's grown surface.
    Skin,
    /// Part of a solid's inside.
    Inside,
}

/// How large a volume is, as an octree and as a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The octree's free leaves.
    pub free_leaves: usize,
    /// Its blocked leaves.
    pub blocked_leaves: usize,
    /// Its memory.
    pub octree_bytes: usize,
    /// The grid's cells.
    pub cells: usize,
    /// Its memory, at one bit a cell.
    pub grid_bytes: usize,
    /// The number of separate free spaces.
    pub islands: usize,
}

/// Free space for one size of agent. A clone shares the chunks.
#[derive(Clone, Debug)]
pub struct Volume {
    space: Arc<Space>,
    settings: VolumeSettings,
    frame: Frame,
    chunks: Vec<Arc<Chunk>>,
    joins: Vec<Join>,
    /// The numbers of each chunk's first free leaf and first region, and at the end their totals.
    first_leaf: Vec<u32>,
    first_region: Vec<u32>,
    islands: Components,
    grid: Option<Arc<Grid>>,
    /// The chunks that the latest edit redid, as they were before it.
    replaced: Vec<(usize, Arc<Chunk>)>,
}

/// Volumes are equal if they have the same leaves and islands, however they came about.
impl PartialEq for Volume {
    fn eq(&self, other: &Self) -> bool {
        let labels = |volume: &Self| {
            (0..volume.first_region.last().copied().unwrap_or(0)).map(|at| volume.islands.label(at)).collect::<Vec<_>>()
        };
        (self.frame, &self.chunks, &self.grid) == (other.frame, &other.chunks, &other.grid)
            && labels(self) == labels(other)
    }
}

impl Volume {
    /// Builds the volume of a level.
    pub fn new(space: Arc<Space>, settings: VolumeSettings) -> Result<Self, VolumeError> {
        Build::new(space, settings).map(Build::finish)
    }

    /// The volume of a later state of the level. Only the chunks that differ are built again.
    pub fn edited(&self, space: Arc<Space>) -> Result<Self, VolumeError> {
        Build::edit(self, space, self.settings).map(Build::finish)
    }

    /// The level that it was built from.
    pub fn space(&self) -> &Arc<Space> {
        &self.space
    }

    /// What it was built for.
    pub fn settings(&self) -> VolumeSettings {
        self.settings
    }

    /// Its cells.
    #[inline]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Nodes of the search graph are numbered from 0 up to this.
    pub fn node_count(&self) -> usize {
        if self.grid.is_some() {
            self.frame.cell_count()
        } else {
            self.first_leaf.last().map_or(0, |total| *total as usize)
        }
    }

    /// The free node that holds a point.
    pub fn leaf_at(&self, at: DVec3) -> Option<Leaf> {
        let at = self.frame.to_cells(at);
        self.frame.covers(at).then(|| self.leaf_in(self.frame.cell_at(at)))?
    }

    /// The free node of some number.
    pub fn leaf(&self, id: u32) -> Option<Leaf> {
        if id as usize >= self.node_count() {
            return None;
        }
        if let Some(grid) = &self.grid {
            return grid.leaf(grid.cell(id));
        }
        let chunk = self.first_leaf.partition_point(|first| *first <= id) - 1;
        let cube = self.chunks[chunk].leaf((id - self.first_leaf[chunk]) as usize, self.frame.chunk_cube(chunk).min);
        Some(Leaf { id, cube })
    }

    /// Replaces `found` with the free nodes that one move from a node reaches.
    #[inline]
    pub fn neighbours(&self, cube: Cube, found: &mut Vec<Leaf>) {
        found.clear();
        if let Some(grid) = &self.grid {
            return grid.neighbours(&self.frame, cube.min, found);
        }
        let mut search = NeighbourSearch::new(self, cube);
        let mut keep = |event| {
            if let NeighbourEvent::Found(leaf) = event {
                found.push(leaf);
            }
        };
        while search.step(&mut keep) == Status::Running {}
    }

    /// The island that a free node is on.
    pub fn island(&self, leaf: Leaf) -> Option<u32> {
        let (chunk, node, _) = self.descend(leaf.cube.min)?;
        self.island_of(chunk, node.as_free()?)
    }

    /// The free point that is nearest to `at`, on any island or on a given one, with its node.
    pub fn nearest_free(&self, at: DVec3, island: Option<u32>) -> Option<(DVec3, Leaf)> {
        if let Some(leaf) = self.leaf_at(at).filter(|leaf| island.is_none() || self.island(*leaf) == island) {
            return Some((at, leaf));
        }
        let at = Some(self.frame.to_cells(at)).filter(|at| at.is_finite())?;
        let (mut best, mut least, mut reach) = (None, f64::INFINITY, 2.0);
        // Look in ever larger boxes, until one holds a free point that nothing outside it could beat.
        loop {
            let region = Bounds3 { min: at, max: at }.grown(reach);
            for chunk in self.frame.chunks_in(region) {
                let (tree, root) = (&self.chunks[chunk], self.frame.chunk_cube(chunk));
                let regions = self.first_region.get(chunk..chunk + 2).map_or(0..0, |ends| ends[0]..ends[1]);
                if !regions.into_iter().any(|region| island.is_none() || self.islands.label(region) == island) {
                    continue;
                }
                let bound = least.min(reach);
                let is_near = |cube| self.frame.clipped(cube).nearest(at).distance(at) <= bound;
                tree.walk(tree.root, root, &is_near, &mut |node, cube| {
                    let point = self.frame.clipped(cube).grown(-INSET).nearest(at);
                    let fits =
                        node.as_free().is_some_and(|leaf| island.is_none() || self.island_of(chunk, leaf) == island);
                    if fits && (point.distance(at) < least || best.is_none()) {
                        (best, least) = (Some(point), point.distance(at));
                    }
                });
            }
            if best.is_some() || reach > 2.0 * (at.length() + self.frame.cells().as_dvec3().length()) {
                return Some((self.frame.to_level(best?), self.leaf_in(self.frame.cell_at(best?))?));
            }
            reach *= 2.0;
        }
    }

    /// Hands over the octree's leaves, going only into the cubes that `enter` accepts.
    pub fn leaves(&self, enter: impl Fn(Cube) -> bool, mut each: impl FnMut(Cube, Fill)) {
        for (index, chunk) in self.chunks.iter().enumerate() {
            let root = self.frame.chunk_cube(index);
            chunk.walk(chunk.root, root, &enter, &mut |node, cube| each(cube, self.fill_of(index, node)));
        }
    }

    /// The leaves that the latest edit made, which were not there before it.
    pub fn fresh_leaves(&self) -> Vec<(Cube, Fill)> {
        let mut fresh = Vec::new();
        for (index, old) in &self.replaced {
            let new = &self.chunks[*index];
            new.walk(new.root, self.frame.chunk_cube(*index), &|_| true, &mut |node, cube| {
                let (was, size) = old.descend(cube.min, self.frame.depth(), 1);
                if size != cube.size || was.is_blocked() != node.is_blocked() {
                    fresh.push((cube, self.fill_of(*index, node)));
                }
            });
        }
        fresh
    }

    /// Counts its nodes and memory.
    pub fn census(&self) -> Census {
        let mut census = Census { cells: self.frame.cell_count(), islands: self.islands.count(), ..Census::default() };
        for chunk in &self.chunks {
            let nodes = chunk.branches.iter().flatten().chain([&chunk.root]);
            census.blocked_leaves += nodes.filter(|node| [Node::SKIN, Node::INSIDE].contains(node)).count();
            census.free_leaves += chunk.leaf_count();
        }
        Census {
            octree_bytes: self.index_bytes() + self.chunks.iter().map(|chunk| chunk.bytes()).sum::<usize>(),
            grid_bytes: census.cells.div_ceil(8),
            ..census
        }
    }

    /// Roughly how much memory it does not share with the volume that it was edited from.
    pub(super) fn own_bytes(&self) -> usize {
        let grid = self.grid.as_ref().map_or(0, |_| self.frame.cell_count() / 8);
        self.index_bytes() + grid + self.replaced.iter().map(|(_, chunk)| 2 * chunk.bytes()).sum::<usize>()
    }

    fn index_bytes(&self) -> usize {
        let regions = self.first_region.last().map_or(0, |total| *total as usize);
        size_of_val(&self.chunks[..])
            + size_of_val(&self.joins[..])
            + size_of::<u32>() * (2 * self.chunks.len() + regions)
    }

    /// The chunk and the octree's leaf that hold a cell, with the leaf's side.
    #[inline(always)]
    fn descend(&self, cell: IVec3) -> Option<(usize, Node, i32)> {
        self.frame.has(cell).then(|| {
            let chunk = self.frame.chunk_at(cell);
            let (node, size) = self.chunks[chunk].descend(cell, self.frame.depth(), 1);
            (chunk, node, size)
        })
    }

    #[inline(always)]
    fn leaf_in(&self, cell: IVec3) -> Option<Leaf> {
        if let Some(grid) = &self.grid {
            return self.frame.has(cell).then(|| grid.leaf(cell))?;
        }
        let (chunk, node, size) = self.descend(cell)?;
        Some(Leaf { id: self.first_leaf.get(chunk)? + node.as_free()? as u32, cube: Cube::holding(cell, size) })
    }

    #[inline]
    fn free_cube(&self, cell: IVec3) -> Option<Cube> {
        self.leaf_in(cell).map(|leaf| leaf.cube)
    }

    fn island_of(&self, chunk: usize, leaf: usize) -> Option<u32> {
        self.islands.label(self.first_region.get(chunk)? + u32::from(*self.chunks[chunk].regions.get(leaf)?))
    }

    fn fill_of(&self, chunk: usize, node: Node) -> Fill {
        match node.as_free() {
            Some(leaf) => Fill::Free(self.island_of(chunk, leaf)),
            None if node == Node::INSIDE => Fill::Inside,
            None => Fill::Skin,
        }
    }
}
