//! The grid of cells that a volume is laid on, and the cubes of cells that are its nodes.

use glam::{DVec3, IVec3};

use crate::geometry::Bounds3;

/// The most cells in a volume, so that each can have a 32-bit number.
const MAX_CELLS: f64 = 2e9;
/// The most cells in one cross-section. A floor blocks them all, so this is what limits memory.
const MAX_SECTION: f64 = 4096.0 * 4096.0;
/// The most cells along one side.
const MAX_SIDE: f64 = 65536.0;
/// Volumes up to this many cells have chunks of 16 cells a side, which keep edits cheap. Larger ones have chunks of 32,
/// which keep long searches short.
const SMALL: f64 = 4e7;
/// A last cell thinner than this share of a cell is left out.
const SLIVER: f64 = 0.01;

/// Why no volume can be built.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum VolumeError {
    /// The radius is negative, the cell is not positive, or something is not a number.
    #[error("the cell must be positive, the radius must not be negative, and the bounds must be finite")]
    Invalid,
    /// There would be too many cells.
    #[error("a cell of {cell} is too small for these bounds: use at least {least:.3e}")]
    TooFine {
        /// The cell that was asked for.
        cell: f64,
        /// About the smallest that would do.
        least: f64,
    },
}

/// A cube of cells whose side is a power of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cube {
    /// Its first cell.
    pub min: IVec3,
    /// Its side, in cells.
    pub size: i32,
}

impl Cube {
    /// One of its eight halves-by-halves. Bits 0, 1 and 2 of `octant` choose the high half in x, y and z.
    #[inline]
    pub fn child(self, octant: usize) -> Self {
        let (size, bits) = (self.size / 2, octant as i32);
        Self { min: self.min + IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2) * size, size }
    }

    /// The cube of side `size` that holds a cell.
    #[inline]
    pub fn holding(cell: IVec3, size: i32) -> Self {
        Self { min: cell & -size, size }
    }
}

/// The way down to a cell within its chunk: for each level, three bits that say which child holds it.
#[inline]
pub(super) fn octants(cell: IVec3) -> u32 {
    /// Five bits, with two empty ones after each.
    static SPREAD: [u32; 32] = {
        let (mut spread, mut bits) = ([0; 32], 1);
        while bits < 32 {
            spread[bits] = spread[bits / 2] << 3 | bits as u32 & 1;
            bits += 1;
        }
        spread
    };
    let spread = |at: i32| SPREAD[at as usize % 32];
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}

/// The lesser of each coordinate. Unlike `min` it makes no promise about NaN, and so is one instruction.
#[inline]
pub(crate) fn lesser(a: DVec3, b: DVec3) -> DVec3 {
    DVec3::select(a.cmplt(b), a, b)
}

/// The greater of each coordinate, likewise.
#[inline]
pub(crate) fn greater(a: DVec3, b: DVec3) -> DVec3 {
    DVec3::select(a.cmpgt(b), a, b)
}

/// Cells over the space that the agent's centre may use: the bounds less its radius. *Cell space* measures in cells
/// from that box's low corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    origin: DVec3,
    cell: f64,
    /// The high corner, in cell space. The last cells are cut off there.
    limit: DVec3,
    cells: IVec3,
    depth: u32,
    chunks: IVec3,
}

impl Frame {
    /// The frame for an agent of some radius. It has no cells if the agent does not fit in the bounds.
    pub fn new(bounds: Bounds3, radius: f64, cell: f64) -> Result<Self, VolumeError> {
        if !(cell > 0.0 && radius >= 0.0 && (bounds.size() + cell + radius).is_finite()) {
            return Err(VolumeError::Invalid);
        }
        let room = bounds.grown(-radius);
        let count = |cell: f64| (room.size() / cell - SLIVER).ceil().max(DVec3::ZERO);
        let fits = |cell: &f64| {
            let (cells, total) = (count(*cell), count(*cell).element_product());
            total <= MAX_CELLS && total <= MAX_SECTION * cells.min_element() && cells.max_element() <= MAX_SIDE
        };
        if !fits(&cell) {
            let mut coarser = std::iter::successors(Some(room.extent() / MAX_SIDE), |cell| Some(cell * 1.05));
            return Err(VolumeError::TooFine { cell, least: coarser.find(fits).unwrap_or(cell) * 1.01 });
        }
        let (cells, depth) = (count(cell), if count(cell).element_product() <= SMALL { 4 } else { 5 });
        let (limit, cells) = ((room.size() / cell).min(cells), cells.as_ivec3());
        Ok(Self { origin: room.min, cell, limit, cells, depth, chunks: (cells + (1 << depth) - 1) >> depth })
    }

    /// The side of a cell.
    pub fn cell(&self) -> f64 {
        self.cell
    }

    /// The number of cells along each axis.
    pub fn cells(&self) -> IVec3 {
        self.cells
    }

    /// The number of cells in all.
    pub fn cell_count(&self) -> usize {
        self.cells.as_i64vec3().element_product() as usize
    }

    /// How many times a chunk can be halved.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The box that the cells cover.
    pub fn bounds(&self) -> Bounds3 {
        Bounds3 { min: self.origin, max: self.to_level(self.limit) }
    }

    /// A point of the level in cell space.
    #[inline]
    pub fn to_cells(&self, at: DVec3) -> DVec3 {
        (at - self.origin) / self.cell
    }

    /// A point of cell space in the level.
    #[inline]
    pub fn to_level(&self, at: DVec3) -> DVec3 {
        self.origin + at * self.cell
    }

    /// The box that a cube covers in the level.
    pub fn bounds_of(&self, cube: Cube) -> Bounds3 {
        let Bounds3 { min, max } = self.clipped(cube);
        Bounds3 { min: self.to_level(min), max: self.to_level(max) }
    }

    /// The box that a cube covers in cell space.
    #[inline]
    pub(crate) fn clipped(&self, cube: Cube) -> Bounds3 {
        Bounds3 { min: cube.min.as_dvec3(), max: self.within((cube.min + cube.size).as_dvec3()) }
    }

    /// A point of cell space, cut off at the high corner.
    #[inline]
    pub(crate) fn within(&self, at: DVec3) -> DVec3 {
        lesser(at, self.limit)
    }

    /// Whether a point of cell space is within the frame.
    #[inline]
    pub(crate) fn covers(&self, at: DVec3) -> bool {
        Bounds3 { min: DVec3::ZERO, max: self.limit }.contains(at)
    }

    /// The cell that holds a point of cell space, or the nearest cell.
    #[inline]
    pub(crate) fn cell_at(&self, at: DVec3) -> IVec3 {
        at.as_ivec3().min(self.cells - 1).max(IVec3::ZERO)
    }

    #[inline]
    pub(super) fn has(&self, cell: IVec3) -> bool {
        cell.as_uvec3().cmplt(self.cells.as_uvec3()).all()
    }

    pub(super) fn chunk_count(&self) -> usize {
        self.chunks.element_product() as usize
    }

    /// The number of the chunk that holds a cell.
    #[inline]
    pub(super) fn chunk_at(&self, cell: IVec3) -> usize {
        let at = cell >> self.depth;
        ((at.z * self.chunks.y + at.y) * self.chunks.x + at.x) as usize
    }

    pub(super) fn chunk_cube(&self, chunk: usize) -> Cube {
        let (index, count) = (chunk as i32, self.chunks);
        let at = IVec3::new(index % count.x, index / count.x % count.y, index / (count.x * count.y));
        Cube { min: at << self.depth, size: 1 << self.depth }
    }

    /// The chunks that overlap a box of cell space, or the nearest ones.
    pub(super) fn chunks_in(&self, region: Bounds3) -> impl Iterator<Item = usize> {
        let [low, high] = [region.min, region.max].map(|at| self.cell_at(at) >> self.depth);
        let rows = (low.z..=high.z).flat_map(move |z| (low.y..=high.y).map(move |y| (y, z)));
        let all = rows.flat_map(move |(y, z)| (low.x..=high.x).map(move |x| IVec3::new(x, y, z)));
        all.map(|at| self.chunk_at(at << self.depth)).take(self.chunk_count())
    }
}
