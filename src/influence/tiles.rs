//! Sparse integer cells. Sums of integers are exact, so what is added can be taken out again without a trace.

use glam::IVec2;

/// The cell value that stands for an influence of 1.
pub(super) const ONE: f32 = 1024.0;
/// The side of a tile, in cells.
pub(super) const SIDE: i32 = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Tile(pub [[i32; SIDE as usize]; SIDE as usize]);

/// A grid that is zero wherever it has no tile.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiles {
    /// The number of places for tiles, across and down.
    places: IVec2,
    /// For each place, its tile counted from 1, or 0. Empty until there is a tile.
    directory: Vec<u32>,
    tiles: Vec<Tile>,
    /// Where each tile is.
    homes: Vec<IVec2>,
}

impl Tiles {
    pub fn new(cells: IVec2) -> Self {
        Self { places: (cells + SIDE - 1) / SIDE, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> i32 {
        let within = (cell & (SIDE - 1)).as_uvec2();
        self.find(place_of(cell)).map_or(0, |tile| self.tiles[tile].0[within.y as usize][within.x as usize])
    }

    /// Replaces a cell by a function of itself. A zero makes no tile.
    pub fn change(&mut self, cell: IVec2, change: impl Fn(i32) -> i32) {
        let (value, within) = (change(self.get(cell)), (cell & (SIDE - 1)).as_uvec2());
        if let Some(tile) = self.tile_mut(place_of(cell), || value != 0) {
            tile.0[within.y as usize][within.x as usize] = value;
        }
    }

    /// The tile at a place. If there is none, one is made only if it is `needed`.
    #[inline(always)]
    pub fn tile_mut(&mut self, place: IVec2, needed: impl FnOnce() -> bool) -> Option<&mut Tile> {
        let tile = self.find(place).or_else(|| needed().then(|| self.make(place))?)?;
        self.tiles.get_mut(tile)
    }

    /// Each cell that is not zero.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, i32)> {
        self.homes.iter().zip(&self.tiles).flat_map(|(home, tile)| {
            let cells = (0..).zip(tile.0.as_flattened()).filter(|(_, value)| **value != 0);
            cells.map(move |(index, value)| (*home * SIDE + IVec2::new(index % SIDE, index / SIDE), *value))
        })
    }

    /// Scales every cell by a share below 1, rounding toward zero so that all of them get there.
    pub fn fade(&mut self, share: f32) {
        let cells = self.tiles.iter_mut().flat_map(|tile| tile.0.as_flattened_mut());
        for cell in cells {
            *cell = (*cell as f32 * share) as i32;
        }
    }

    /// Gives up the tiles that are all zero.
    pub fn trim(&mut self) {
        for tile in (0..self.tiles.len()).rev() {
            if self.tiles[tile] == Tile::default() {
                self.tiles.swap_remove(tile);
                let home = self.homes.swap_remove(tile);
                self.enter(home, 0);
                if let Some(&moved) = self.homes.get(tile) {
                    self.enter(moved, tile + 1);
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.directory[..]) + size_of_val(&self.tiles[..])
    }

    #[inline(always)]
    fn find(&self, place: IVec2) -> Option<usize> {
        (*self.directory.get(index_in(self.places, place)?)? as usize).checked_sub(1)
    }

    #[cold]
    fn make(&mut self, place: IVec2) -> Option<usize> {
        index_in(self.places, place)?;
        self.directory.resize((self.places.x * self.places.y) as usize, 0);
        self.tiles.push(Tile::default());
        self.homes.push(place);
        self.enter(place, self.tiles.len());
        Some(self.tiles.len() - 1)
    }

    fn enter(&mut self, place: IVec2, entry: usize) {
        if let Some(index) = index_in(self.places, place) {
            self.directory[index] = entry as u32;
        }
    }
}

/// The place of the tile that holds a cell.
#[inline(always)]
pub(super) fn place_of(cell: IVec2) -> IVec2 {
    cell >> SIDE.ilog2()
}

/// The row-by-row number of a position in a grid of this size, if it is inside.
#[inline(always)]
pub(super) fn index_in(size: IVec2, at: IVec2) -> Option<usize> {
    ((at.x as u32) < size.x as u32 && (at.y as u32) < size.y as u32).then(|| (at.y * size.x + at.x) as usize)
}

/// The positions from `first` to `last`, both included, row by row.
pub(super) fn block(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}
