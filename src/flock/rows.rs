//! Agents sorted into a grid, so that the neighbours of a run of them are a few runs more.
//!
//! Rows are one search radius tall and their cells a quarter of that wide. The cells of a row follow each other in
//! memory, so any stretch of a row is one slice. The sort is a stable counting sort.

use std::ops::Range;

const CELLS_PER_RADIUS: f32 = 4.0;

/// Something with a place, measured from the corner of the grid.
pub trait Placed<const D: usize>: Copy {
    fn place(&self) -> [f32; D];
}

/// Items in the order of their cells.
#[derive(Clone, Debug)]
pub struct Rows<T, const D: usize> {
    items: Vec<T>,
    /// Cell `i` holds `items[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    cells: [u32; D],
    per_unit: [f32; D],
    keys: Vec<u32>,
}

impl<T, const D: usize> Default for Rows<T, D> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0; 2], cells: [1; D], per_unit: [0.0; D], keys: Vec::new() }
    }
}

impl<T: Placed<D>, const D: usize> Rows<T, D> {
    /// Sorts items that lie within `size` for searches of about `radius`.
    #[inline(always)]
    pub fn sort(&mut self, items: &[T], size: [f32; D], radius: f32) {
        self.lay_out(size, radius, 2 * items.len() + 1024);
        let mut keys = std::mem::take(&mut self.keys);
        keys.clear();
        keys.extend(items.iter().map(|item| self.index(self.cell_at(item.place()))));
        // Counted two places on, so that placing the items leaves each start where it belongs.
        for key in &keys {
            self.starts[*key as usize + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        if self.items.len() != items.len() {
            self.items = items.to_vec();
        }
        for (item, key) in items.iter().zip(&keys) {
            let next = &mut self.starts[*key as usize + 1];
            self.items[*next as usize] = *item;
            *next += 1;
        }
        self.keys = keys;
    }

    /// Chooses the cells, larger than the radius asks for if there would be more than `most`.
    fn lay_out(&mut self, size: [f32; D], radius: f32, most: usize) {
        let mut height = radius.max(size.into_iter().fold(1e-20, f32::max) / most as f32);
        let count = loop {
            self.per_unit = std::array::from_fn(|axis| if axis == 0 { CELLS_PER_RADIUS } else { 1.0 } / height);
            self.cells = std::array::from_fn(|axis| ((size[axis] * self.per_unit[axis]) as u32).saturating_add(1));
            match self.cells.iter().fold(1_usize, |count, cells| count.saturating_mul(*cells as usize)) {
                count if count <= most => break count,
                _ => height *= 1.25,
            }
        };
        self.starts.clear();
        self.starts.resize(count + 2, 0);
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Cuts a stretch of the items into batches of at most `lanes`, each within one row.
    #[inline(always)]
    pub fn batches(&self, mut stretch: Range<usize>, lanes: usize) -> impl Iterator<Item = Range<usize>> {
        let mut row_end = 0;
        std::iter::from_fn(move || {
            let first = self.items[stretch.clone()].first()?;
            if stretch.start >= row_end {
                let mut cell = self.cell_at(first.place());
                cell[0] = self.cells[0];
                row_end = self.starts[self.index(cell) as usize] as usize;
            }
            let batch = stretch.start..(stretch.start + lanes).min(row_end).min(stretch.end);
            stretch.start = batch.end;
            Some(batch)
        })
    }

    /// The first and last cell that come within `radius` of a box.
    #[inline(always)]
    pub fn cells_near(&self, [low, high]: [[f32; D]; 2], radius: f32) -> [[u32; D]; 2] {
        // A little further, so that rounding cannot hide a neighbour from one batch and show it to another.
        let reach = |at: f32| 1.001 * radius + 1e-6 * at.abs();
        [self.cell_at(low.map(|at| at - reach(at))), self.cell_at(high.map(|at| at + reach(at)))]
    }

    /// The items of a block of cells, as one run for each row.
    #[inline(always)]
    pub fn runs(&self, [first, last]: [[u32; D]; 2]) -> impl Iterator<Item = Range<usize>> {
        let mut next = Some(first);
        std::iter::from_fn(move || {
            let mut cell = next?;
            let index = self.index(cell) as usize;
            next = (1..D).find(|axis| cell[*axis] < last[*axis]).map(|axis| {
                cell[1..axis].copy_from_slice(&first[1..axis]);
                cell[axis] += 1;
                cell
            });
            Some(self.starts[index] as usize..self.starts[index + (last[0] - first[0]) as usize + 1] as usize)
        })
    }

    /// The corner of a cell with the least coordinates.
    pub fn corner(&self, cell: [u32; D]) -> [f32; D] {
        std::array::from_fn(|axis| cell[axis] as f32 / self.per_unit[axis])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.starts[..]) + size_of_val(&self.keys[..])
    }

    #[inline(always)]
    fn cell_at(&self, at: [f32; D]) -> [u32; D] {
        // Adding 2^23 leaves a whole number in the low bits, which vectorises where a checked cast does not.
        const SHIFT: f32 = (1 << 23) as f32;
        std::array::from_fn(|axis| {
            let cell = (at[axis] * self.per_unit[axis] - 0.5).max(0.0).min((self.cells[axis] - 1) as f32);
            (cell + SHIFT).to_bits() - SHIFT.to_bits()
        })
    }

    #[inline(always)]
    fn index(&self, cell: [u32; D]) -> u32 {
        (0..D).rev().fold(0, |index, axis| index * self.cells[axis] + cell[axis])
    }
}
