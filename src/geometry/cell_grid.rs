//! A uniform grid whose cells list the shapes that touch them.

use glam::{DVec2, IVec2};

use super::{Bounds2, edges};

/// Finds the few shapes near a point among many: triangles, segments or points.
#[derive(Clone, Debug)]
pub struct CellGrid {
    origin: DVec2,
    side: f64,
    size: IVec2,
    /// Cell `i` lists `items[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl CellGrid {
    /// Lists each convex shape, by its place in `shapes`, in every cell that it comes within `margin` of.
    pub fn new<const N: usize>(shapes: &[[DVec2; N]], margin: f64) -> Self {
        let bounds = Bounds2::around(shapes.iter().flatten().copied()).sane();
        let (span, cells) = (bounds.size(), shapes.len().max(1) as f64);
        // About one cell a shape, but fewer where shapes are so long that each would be listed in thousands.
        let length: f64 = shapes.iter().map(|shape| Bounds2::around(*shape).extent()).sum();
        let side = (span.x * span.y / cells).sqrt().max(span.max_element() / cells).max(length / cells / 16.0);
        let side = side.max(f64::MIN_POSITIVE);
        let size = (span / side).as_ivec2() + 1;
        let mut grid = Self { origin: bounds.min, side, size, starts: Vec::new(), items: Vec::new() };

        grid.starts = vec![0; size.x as usize * size.y as usize + 1];
        let listings = grid.listings((0..).zip(shapes.iter().copied()), margin);
        for &(cell, _) in &listings {
            grid.starts[cell as usize] += 1;
        }
        let mut end = 0;
        for start in &mut grid.starts {
            end += *start;
            *start = end;
        }
        grid.items = vec![0; listings.len()];
        for &(cell, item) in listings.iter().rev() {
            grid.starts[cell as usize] -= 1;
            grid.items[grid.starts[cell as usize] as usize] = item;
        }
        grid
    }

    /// The same cells with the shapes renumbered, in the same order, or dropped, and some added. This is far quicker
    /// than a new grid. `None` if an added shape leaves the cells.
    pub fn edited<const N: usize>(
        &self,
        numbers: &[Option<u32>],
        added: &[(u32, [DVec2; N])],
        margin: f64,
    ) -> Option<Self> {
        let covered = self.cell_bounds(IVec2::ZERO).union(self.cell_bounds(self.size - 1));
        added.iter().flat_map(|(_, shape)| shape).all(|at| covered.contains(*at)).then_some(())?;
        let mut listings = self.listings(added.iter().copied(), margin);
        listings.sort_unstable();
        let mut items = Vec::with_capacity(self.items.len() + listings.len());
        let (mut starts, mut changed) =
            (Vec::with_capacity(self.starts.len()), listings.chunk_by(|a, b| a.0 == b.0).peekable());
        for (cell, range) in (0..).zip(self.starts.windows(2)) {
            let start = items.len();
            starts.push(start as u32);
            items.extend(
                self.items[range[0] as usize..range[1] as usize].iter().filter_map(|item| numbers[*item as usize]),
            );
            if let Some(new) = changed.next_if(|new| new[0].0 == cell) {
                items.extend(new.iter().map(|(_, item)| item));
                items[start..].sort_unstable();
            }
        }
        starts.push(items.len() as u32);
        Some(Self { starts, items, ..*self })
    }

    /// A pair of cell and shape for each cell that a shape touches.
    fn listings<const N: usize>(
        &self,
        shapes: impl Iterator<Item = (u32, [DVec2; N])>,
        margin: f64,
    ) -> Vec<(u32, u32)> {
        let mut listings = Vec::with_capacity(4 * shapes.size_hint().0);
        for (item, shape) in shapes {
            for cell in self.cells_under(&shape, margin) {
                listings.push((self.index(cell) as u32, item));
            }
        }
        listings
    }

    /// The number of columns and rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The cell that holds a point, or the nearest cell.
    #[inline]
    pub fn cell_at(&self, at: DVec2) -> IVec2 {
        ((at - self.origin) / self.side).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    /// The square that a cell covers.
    pub fn cell_bounds(&self, cell: IVec2) -> Bounds2 {
        let min = self.origin + cell.as_dvec2() * self.side;
        Bounds2 { min, max: min + self.side }
    }

    /// The shapes that touch a cell of the grid, in their first order.
    #[inline]
    pub fn items(&self, cell: IVec2) -> &[u32] {
        let index = self.index(cell);
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// The cells that a convex shape comes within `margin` of, row by row.
    pub fn cells_under(&self, shape: &[DVec2], margin: f64) -> impl Iterator<Item = IVec2> {
        let reach = Bounds2::around(shape.iter().copied()).grown(margin);
        let (first, last) = (self.cell_at(reach.min), self.cell_at(reach.max));
        (first.y..=last.y).flat_map(move |row| {
            let columns = if first.y == last.y || first.x == last.x {
                first.x..=last.x
            } else {
                let band = self.cell_bounds(IVec2::new(0, row)).grown(margin);
                let within = span_between(shape, band.min.y, band.max.y).grown(margin);
                self.cell_at(within.min).x..=self.cell_at(within.max).x
            };
            columns.map(move |column| IVec2::new(column, row))
        })
    }

    /// The shape that is nearest to `at`. `measure` gives a shape's distance and its nearest point, or `None` to pass
    /// it over. A tie goes to the point of least y and then greatest x, so that it does not depend on the numbering.
    pub fn nearest(&self, at: DVec2, mut measure: impl FnMut(u32) -> Option<(f64, DVec2)>) -> Option<u32> {
        let home = self.cell_at(at);
        let outside = self.cell_bounds(home).nearest(at).distance(at);
        let mut best = None::<([f64; 3], u32)>;
        for ring in 0..self.size.max_element() {
            let closest = outside.hypot(f64::from((ring - 1).max(0)) * self.side);
            if best.is_some_and(|([least, ..], _)| closest > least) {
                break;
            }
            for &item in self.ring(home, ring).flat_map(|cell| self.items(cell)) {
                let candidate = measure(item).map(|(distance, point)| ([distance, point.y, -point.x], item));
                best = candidate.filter(|candidate| best.is_none_or(|best| *candidate < best)).or(best);
            }
        }
        best.map(|(_, item)| item)
    }

    /// The cells of the grid that are `distance` columns or rows from `home`, and no further.
    fn ring(&self, home: IVec2, distance: i32) -> impl Iterator<Item = IVec2> {
        let (low, high, size) = (home - distance, home + distance, self.size);
        (low.y.max(0)..=high.y.min(size.y - 1)).flat_map(move |row| {
            let whole = row == low.y || row == high.y;
            let (columns, stride) =
                if whole { (low.x.max(0)..=high.x.min(size.x - 1), 1) } else { (low.x..=high.x, 2 * distance) };
            columns.step_by(stride as usize).filter(move |x| (0..size.x).contains(x)).map(move |x| IVec2::new(x, row))
        })
    }

    #[inline]
    fn index(&self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }
}

/// The bounds of the part of a convex shape that lies between two heights.
fn span_between(shape: &[DVec2], top: f64, bottom: f64) -> Bounds2 {
    let crossing = edges(shape).filter(|[a, b]| a.y.max(b.y) >= top && a.y.min(b.y) <= bottom);
    Bounds2::around(crossing.flat_map(|[a, b]| {
        [a, b].map(|end| match end.y.max(top).min(bottom) {
            y if y == end.y => end,
            y => a.lerp(b, (y - a.y) / (b.y - a.y)),
        })
    }))
}
