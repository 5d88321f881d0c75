//! The alternative to the octree: one bit for every cell, and 26 neighbours.

use glam::IVec3;

use super::{Cube, Frame, Leaf, Volume};

/// Which cells are free.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    cells: IVec3,
    free: Vec<u64>,
}

impl Grid {
    pub fn new(frame: &Frame) -> Self {
        Self { cells: frame.cells(), free: vec![0; frame.cell_count().div_ceil(64)] }
    }

    /// Sets one chunk's cells to what the octree says of them.
    pub fn copy_chunk(&mut self, volume: &Volume, chunk: usize) {
        let tree = &volume.chunks[chunk];
        tree.walk(tree.root, volume.frame.chunk_cube(chunk), &|_| true, &mut |node, Cube { min, size }| {
            let end = (min + size).min(self.cells);
            for (y, z) in (min.z..end.z).flat_map(|z| (min.y..end.y).map(move |y| (y, z))) {
                let first = self.number(IVec3::new(min.x, y, z)) as usize;
                // A row of a leaf is at most 32 cells long, so it lies in at most two words.
                let row = ((1_u128 << (end.x - min.x)) - 1) << (first % 64);
                for (word, bits) in self.free[first / 64..].iter_mut().zip([row as u64, (row >> 64) as u64]) {
                    *word = if node.is_blocked() { *word & !bits } else { *word | bits };
                }
            }
        });
    }

    /// The cell as a leaf, if it is free. It must be within the frame.
    #[inline]
    pub fn leaf(&self, cell: IVec3) -> Option<Leaf> {
        let id = self.number(cell);
        (self.free[id as usize / 64] >> (id % 64) & 1 == 1).then_some(Leaf { id, cube: Cube { min: cell, size: 1 } })
    }

    /// Lists the cells that one move reaches. A diagonal move needs every cell of its box free, so it cuts no corner.
    pub fn neighbours(&self, frame: &Frame, cell: IVec3, found: &mut Vec<Leaf>) {
        /// Moves are numbered in base 3, with digits 0, 1 and 2 for steps of 0, -1 and 1.
        const STEPS: [i32; 3] = [0, -1, 1];
        let mut allowed = [true; 27];
        for number in 1..27 {
            let digits = [number % 3, number / 3 % 3, number / 9];
            // Dropping one axis gives a lower number, so those moves have been judged already.
            let parts = [digits[0], 3 * digits[1], 9 * digits[2]].iter().all(|part| allowed[number - part]);
            let to = cell + IVec3::from(digits.map(|digit| STEPS[digit]));
            let leaf = (parts && frame.has(to)).then(|| self.leaf(to)).flatten();
            allowed[number] = leaf.is_some();
            found.extend(leaf);
        }
    }

    /// The cell of some number.
    pub fn cell(&self, number: u32) -> IVec3 {
        let (number, cells) = (number as i32, self.cells);
        IVec3::new(number % cells.x, number / cells.x % cells.y, number / cells.x / cells.y)
    }

    #[inline]
    fn number(&self, cell: IVec3) -> u32 {
        ((cell.z * self.cells.y + cell.y) * self.cells.x + cell.x) as u32
    }
}
