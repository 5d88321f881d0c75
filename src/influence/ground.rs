//! The grid that influence spreads over: which cells can be stood on, and which neighbours are joined.
//!
//! Walls lie *between* cells, as missing links, so one that is thinner than a cell still stops a flood.

mod survey;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::tiles::{Tiles, block, index_in};
use crate::geometry::Bounds2;
use crate::navmesh::NavMesh;

/// The side of a patch, in cells: the bits of a word.
const PATCH: i32 = 32;

/// One fact about a cell.
#[derive(Clone, Copy, Debug)]
enum Bit {
    /// It can be stood on.
    Valid,
    /// It is joined to the cell on its right.
    East,
    /// It is joined to the cell below.
    South,
    /// All four sides of the square that has it at the top left are joined, so the diagonals cut no corner.
    Square,
}

/// For each row, a word for each [`Bit`].
type Patch = [[u32; 4]; PATCH as usize];

/// The two patches that every stretch without a wall shares.
const SOLID: u32 = 0;
const OPEN: u32 = 1;

/// The links of a stretch of one row. Bit 0 is the cell before the stretch, and the next 32 are the stretch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Links {
    pub east: u64,
    pub south: u64,
    pub square: u64,
}

/// A navmesh as a grid of square cells. It takes memory only along walls.
#[derive(Clone, Debug)]
pub struct Ground {
    mesh: Arc<NavMesh>,
    origin: DVec2,
    side: f64,
    size: IVec2,
    /// The number of patches across and down, and which one lies at each of those places.
    places: IVec2,
    directory: Vec<u32>,
    patches: Vec<Patch>,
    /// Where to stand in the valid cells whose centre is not free.
    anchors: HashMap<IVec2, DVec2>,
    /// How hemmed in each cell is: about a half beside a wall, and 1 in a corner.
    pub(super) walls: Tiles,
}

impl Ground {
    /// No side of the grid has more cells than this.
    pub const MAX_CELLS: i32 = 8192;

    /// Lays cells of this side over a mesh, or larger ones if there would be more than [`Ground::MAX_CELLS`] in a row.
    pub fn new(mesh: Arc<NavMesh>, side: f64) -> Self {
        let bounds = mesh.bounds();
        let side = side.min(bounds.extent()).max(bounds.extent() / f64::from(Self::MAX_CELLS)).max(f64::EPSILON);
        let size = (bounds.size() / side - 1e-9).ceil().as_ivec2().clamp(IVec2::ONE, IVec2::splat(Self::MAX_CELLS));
        let places = (size + PATCH - 1) / PATCH;
        let mut ground = Self {
            mesh,
            origin: bounds.min,
            side,
            size,
            places,
            directory: vec![SOLID; (places.x * places.y) as usize],
            patches: vec![[[0; 4]; PATCH as usize], [[u32::MAX; 4]; PATCH as usize]],
            anchors: HashMap::new(),
            walls: Tiles::new(size),
        };
        ground.survey();
        ground
    }

    /// The mesh that it covers.
    pub fn mesh(&self) -> &Arc<NavMesh> {
        &self.mesh
    }

    /// The side of a cell.
    pub fn side(&self) -> f64 {
        self.side
    }

    /// The number of columns and rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The area that the cells from `first` to `last` cover.
    pub fn area(&self, first: IVec2, last: IVec2) -> Bounds2 {
        let corner = |cell: IVec2| self.origin + cell.as_dvec2() * self.side;
        Bounds2 { min: corner(first), max: corner(last + 1) }
    }

    /// The middle of a cell.
    #[inline]
    pub fn center(&self, cell: IVec2) -> DVec2 {
        self.origin + (cell.as_dvec2() + 0.5) * self.side
    }

    /// Where to stand in a valid cell: its middle, or the free point nearest to that.
    pub fn anchor(&self, cell: IVec2) -> DVec2 {
        self.anchors.get(&cell).copied().unwrap_or_else(|| self.center(cell))
    }

    /// The cell that a point lies in, or the nearest one of the grid. It may be invalid.
    #[inline]
    pub fn cell_under(&self, at: DVec2) -> IVec2 {
        ((at - self.origin) / self.side).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    /// The valid cell that stands for a free point. It is on the point's own side of any wall.
    pub fn cell_of(&self, at: DVec2) -> Option<IVec2> {
        let cell = self.cell_under(at);
        if block(cell - 1, cell).all(|corner| self.has(Bit::Square, corner)) {
            return Some(cell);
        }
        let sees = |cell: &IVec2| self.is_valid(*cell) && self.mesh.sees(at, self.anchor(*cell));
        let gap = |cell: &IVec2| self.anchor(*cell).distance_squared(at);
        Some(cell)
            .filter(sees)
            .or_else(|| block(cell - 2, cell + 2).filter(sees).min_by(|a, b| gap(a).total_cmp(&gap(b))))
    }

    /// Whether a cell can be stood on.
    #[inline]
    pub fn is_valid(&self, cell: IVec2) -> bool {
        self.has(Bit::Valid, cell)
    }

    /// Whether one can go from a cell by a `step` to one of its eight neighbours.
    #[inline]
    pub fn is_joined(&self, cell: IVec2, step: IVec2) -> bool {
        let bit = match (step.x, step.y) {
            (_, 0) => Bit::East,
            (0, _) => Bit::South,
            _ => Bit::Square,
        };
        self.has(bit, cell.min(cell + step))
    }

    /// Roughly how much memory it takes, the mesh aside.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.directory[..]) + size_of_val(&self.patches[..]) + self.walls.bytes() + 32 * self.anchors.len()
    }

    /// Reads the links of a column of stretches, the top one of which starts at `first`.
    #[inline(always)]
    pub(super) fn read_links(&self, first: IVec2, mut stretches: &mut [Links]) {
        let mut before = first - IVec2::X;
        while !stretches.is_empty() {
            let (shift, top) = (before.x & (PATCH - 1), (before.y & (PATCH - 1)) as usize);
            let (left, right) = (&self.patch(before)[top..], &self.patch(before + IVec2::X * PATCH)[top..]);
            let (these, rest) = stretches.split_at_mut(left.len().min(stretches.len()));
            for ((links, left), right) in these.iter_mut().zip(left).zip(right) {
                let bits =
                    |bit: Bit| (u64::from(left[bit as usize]) | u64::from(right[bit as usize]) << PATCH) >> shift;
                *links = Links { east: bits(Bit::East), south: bits(Bit::South), square: bits(Bit::Square) };
            }
            before.y += these.len() as i32;
            stretches = rest;
        }
    }

    #[inline(always)]
    fn patch(&self, cell: IVec2) -> &Patch {
        let patch = index_in(self.places, cell >> PATCH.ilog2()).map_or(SOLID, |place| self.directory[place]);
        &self.patches[patch as usize]
    }

    #[inline]
    fn has(&self, bit: Bit, cell: IVec2) -> bool {
        self.patch(cell)[(cell.y & (PATCH - 1)) as usize][bit as usize] >> (cell.x & (PATCH - 1)) & 1 == 1
    }

    fn set(&mut self, bit: Bit, cell: IVec2, value: bool) {
        let Some(place) = index_in(self.places, cell >> PATCH.ilog2()).filter(|_| self.has(bit, cell) != value) else {
            return;
        };
        if self.directory[place] <= OPEN {
            self.patches.push(*self.patch(cell));
            self.directory[place] = self.patches.len() as u32 - 1;
        }
        let row = &mut self.patches[self.directory[place] as usize][(cell.y & (PATCH - 1)) as usize];
        row[bit as usize] ^= 1 << (cell.x & (PATCH - 1));
    }
}
