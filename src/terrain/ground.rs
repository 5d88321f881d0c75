//! The finished navgraph, and walking on the surfaces under it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3, IVec2};

use super::tile::{Surface, Tile};
use super::{Build, Columns, Filter, GroundError, GroundSettings};
use crate::machine::Sketch;
use crate::search::Components;
use crate::space::Space;

/// A walk that crosses two sides of a column within this share of its length goes through their corner.
const TIE: f64 = 1e-9;

/// One surface in one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub(super) tile: u16,
    pub(super) index: u16,
}

/// An exact place on a walkable surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    pub(super) spot: Spot,
    /// In column space.
    pub(super) at: DVec2,
}

/// A node of the graph: the middle of a square of walkable ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// Where it is.
    pub position: DVec3,
    /// The same, on its surface.
    pub footing: Footing,
    /// The side of its square, in columns.
    pub size: u8,
}

/// Every surface of a level, and the graph over those that the agent can walk on. A clone shares the tiles.
#[derive(Clone, Debug)]
pub struct Ground {
    pub(super) space: Arc<Space>,
    pub(super) settings: GroundSettings,
    pub(super) columns: Columns,
    pub(super) tiles: Vec<Arc<Tile>>,
    /// The number of each tile's first node.
    pub(super) first_node: Vec<u32>,
    pub(super) nodes: Arc<[Node]>,
    /// Node `n` is linked to `targets[starts[n]..starts[n + 1]]`.
    pub(super) starts: Vec<u32>,
    pub(super) targets: Vec<u32>,
    pub(super) islands: Components,
    pub(super) sketch: OnceLock<Arc<Sketch>>,
}

/// Grounds are equal if they have the same surfaces and graph, however they came about.
impl PartialEq for Ground {
    fn eq(&self, other: &Self) -> bool {
        (&self.tiles, &self.nodes, &self.targets) == (&other.tiles, &other.nodes, &other.targets)
    }
}

impl Ground {
    /// Generates the ground of a level.
    pub fn new(space: Arc<Space>, settings: GroundSettings) -> Result<Self, GroundError> {
        Build::new(space, settings).map(Build::finish)
    }

    /// The level that it was made from.
    pub fn space(&self) -> &Arc<Space> {
        &self.space
    }

    /// What it was made for.
    pub fn settings(&self) -> &GroundSettings {
        &self.settings
    }

    /// Its columns.
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// The graph's nodes.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The nodes that one is linked to. Every link goes both ways.
    pub fn linked(&self, node: u32) -> &[u32] {
        let Range { start, end } = self.links(node);
        &self.targets[start as usize..end as usize]
    }

    /// The number of links.
    pub fn link_count(&self) -> usize {
        self.targets.len() / 2
    }

    /// A node's island.
    pub fn island(&self, node: u32) -> Option<u32> {
        self.islands.label(node)
    }

    /// The number of islands.
    pub fn island_count(&self) -> usize {
        self.islands.count()
    }

    /// The island with the most ground.
    pub fn largest_island(&self) -> Option<u32> {
        let mut areas = vec![0; self.island_count()];
        for (node, Node { size, .. }) in (0..).zip(self.nodes()) {
            areas[self.island(node)? as usize] += u64::from(*size).pow(2);
        }
        (0..).zip(areas).max_by_key(|(_, area)| *area).map(|(island, _)| island)
    }

    /// How many surfaces each of [`Filter::ALL`] has refused, and how many are left.
    pub fn tally(&self) -> ([usize; 6], usize) {
        let (mut refused, mut left) = ([0; 6], 0);
        for (_, surface) in self.tiles.iter().flat_map(|tile| tile.own()) {
            *surface.refused.map_or(&mut left, |filter| &mut refused[filter as usize]) += 1;
        }
        (refused, left)
    }

    /// The surfaces in the column through a point, from the lowest up.
    pub fn spots_at(&self, at: DVec3) -> impl Iterator<Item = Spot> {
        let at = self.columns.to_columns(at);
        self.spots_in(DVec2::new(at.x, at.z).floor().as_ivec2())
    }

    /// Why a surface has no node, if it has none.
    pub fn refusal(&self, spot: Spot) -> Option<Filter> {
        self.surface(spot).refused
    }

    /// The node that stands for a surface.
    #[inline]
    pub fn node_of(&self, spot: Spot) -> Option<u32> {
        let (patch, tile) = (self.surface(spot).patch, usize::from(spot.tile));
        (usize::from(patch) < self.tiles[tile].patches.len())
            .then(|| Some(self.first_node.get(tile)? + u32::from(patch)))?
    }

    /// Where a footing is in the level.
    #[inline]
    pub fn position(&self, footing: Footing) -> DVec3 {
        self.columns.to_level(footing.at, self.surface(footing.spot).y)
    }

    /// The middle of a surface.
    pub fn middle(&self, spot: Spot) -> Footing {
        Footing { spot, at: self.column_of(spot).as_dvec2() + 0.5 }
    }

    /// Walks straight toward a point of column space, a column at a time, telling `each` where it enters one. Gives
    /// where it ends, or as an error where it had to stop.
    #[inline]
    pub(super) fn stride(&self, from: Footing, to: DVec2, mut each: impl FnMut(Footing)) -> Result<Footing, Footing> {
        let (column, direction) = (self.column_of(from.spot), to - from.at);
        let gap = to.floor().as_ivec2().saturating_sub(column);
        let ways = [if gap.x > 0 { 0 } else { 2 }, if gap.y > 0 { 1 } else { 3 }];
        let pace = direction.abs().recip();
        let sides = DVec2::select(gap.cmpgt(IVec2::ZERO), column.as_dvec2() + 1.0, column.as_dvec2());
        let (mut crossings, mut left, mut spot) =
            ((sides - from.at).abs() * pace, [gap.x, gap.y].map(i32::unsigned_abs), from.spot);
        while left != [0, 0] {
            let mut axis = usize::from(left[0] == 0 || (left[1] > 0 && crossings.y < crossings.x));
            // Through a corner either side will do. Else rounding would choose, and a walk could fail one way only.
            if (crossings.x - crossings.y).abs() < TIE
                && !left.contains(&0)
                && self.step(spot, ways[axis]).and_then(|side| self.step(side, ways[1 - axis])).is_none()
            {
                axis = 1 - axis;
            }
            let at = from.at + direction * crossings[axis];
            spot = self.step(spot, ways[axis]).ok_or(Footing { spot, at })?;
            each(Footing { spot, at });
            crossings[axis] += pace[axis];
            left[axis] -= 1;
        }
        Ok(Footing { spot, at: to })
    }

    /// Where a straight walk from one footing to another fails, if it does: it must also end on the right storey.
    #[inline]
    pub fn obstruction(&self, from: Footing, to: Footing) -> Option<Footing> {
        self.stride(from, to.at, |_| ()).map_or_else(Some, |end| (end.spot != to.spot).then_some(end))
    }

    /// The walkable surface that a step leads to.
    #[inline]
    pub(super) fn step(&self, from: Spot, way: usize) -> Option<Spot> {
        self.beside(from, way).filter(|spot| self.surface(*spot).refused.is_none())
    }

    /// The surface that a step leads to, even if it is too near an edge.
    #[inline(always)]
    pub(super) fn beside(&self, from: Spot, way: usize) -> Option<Spot> {
        let tile = &self.tiles[usize::from(from.tile)];
        let index = tile.surfaces[usize::from(from.index)].next[way];
        if tile.owns(tile.surfaces.get(usize::from(index))?) {
            Some(Spot { index, ..from })
        } else {
            self.owned(tile, index)
        }
    }

    /// A surface in a tile's border, in the tile that owns it. Both scanned its column, and found the same surfaces.
    #[cold]
    fn owned(&self, tile: &Tile, index: u16) -> Option<Spot> {
        let column = tile.column_of(&tile.surfaces[usize::from(index)]);
        self.spots_in(column).nth(usize::from(index) - tile.surfaces_in(column).start)
    }

    #[inline]
    pub(super) fn spots_in(&self, column: IVec2) -> impl Iterator<Item = Spot> + use<> {
        let tile = self.columns.tile_at(column);
        let surfaces = tile.map_or(0..0, |tile| self.tiles[tile].surfaces_in(column));
        surfaces.map(move |index| Spot { tile: tile.unwrap_or(0) as u16, index: index as u16 })
    }

    #[inline]
    pub(super) fn surface(&self, spot: Spot) -> &Surface {
        &self.tiles[usize::from(spot.tile)].surfaces[usize::from(spot.index)]
    }

    #[inline]
    pub(super) fn column_of(&self, spot: Spot) -> IVec2 {
        self.tiles[usize::from(spot.tile)].column_of(self.surface(spot))
    }

    #[inline]
    pub(super) fn links(&self, node: u32) -> Range<u32> {
        self.starts.get(node as usize..node as usize + 2).map_or(0..0, |ends| ends[0]..ends[1])
    }
}
