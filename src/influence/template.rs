//! Curves worked out once for every cell of a disc, and the stamps that are cut from them.
//!
//! A flood counts 5 for a straight step and 7 for a diagonal one, which makes octagons. So a cell's *reach* is taken as
//! its true straight distance plus the detour: what the flood paid over what it would have paid with no walls. That is
//! round in the open, and bends round walls.

use std::ops::Range;

use fearless_simd::{Simd, dispatch, mask16x32, prelude::*, u16x32};
use glam::IVec2;

use super::spread::{DIAGONAL, LANES, Lanes, STRAIGHT, Spread, Window};
use super::tiles::{ONE, SIDE, Tiles, place_of};
use super::{Curve, Ground, Imprint};

/// Reach is counted in these parts of a flood's unit, so that circles are smooth.
const FINE: u16 = 4;
/// The reach of one cell.
const CELL: f64 = (FINE * STRAIGHT) as f64;
/// More than any reach within the greatest radius. A power of two, so that a look-up needs no test.
const REACHES: usize = 8192;

/// A curve of some radius and strength, ready to be stamped. Units with the same imprint share one.
#[derive(Clone, Debug)]
pub struct Template {
    pub(super) window: Window,
    pub(super) curve: Curve,
    pub(super) radius: f64,
    pub(super) strength: f64,
    /// A 0 for cells out of reach, and then the value at each reach.
    table: Box<[u16; REACHES]>,
    /// For each stretch of the window, in a [`Spread`]'s order.
    stretches: Vec<Stretch>,
}

/// What a stretch of cells has where there is no wall.
#[derive(Clone, Debug)]
struct Stretch {
    distance: Lanes,
    reach: Lanes,
    value: Lanes,
    /// The least distance at which the cell is out of reach.
    beyond: Lanes,
}

impl Template {
    /// The greatest radius, in cells.
    pub const MAX_RADIUS: f64 = 256.0;
    /// The greatest strength.
    pub const MAX_STRENGTH: f64 = 50.0;

    /// The template of a curve whose `radius` is in cells. Both numbers are cut to their limits.
    pub fn new(curve: Curve, radius: f64, strength: f64) -> Self {
        let radius = if radius > 0.5 { radius.min(Self::MAX_RADIUS) } else { 0.5 };
        let strength = if strength > 0.0 { strength.min(Self::MAX_STRENGTH) } else { 0.0 };
        let value_at =
            |reach: u16| (curve.at(f64::from(reach) / CELL / radius) * strength * f64::from(ONE)).round() as u16;
        let (limit, mut table) = ((radius * CELL) as u16, Box::new([0; REACHES]));
        for reach in 0..limit {
            table[usize::from(reach) + 1] = value_at(reach);
        }
        let window = Window::of_radius(radius);
        let stretch = |index| {
            let lanes =
                |of: &dyn Fn(IVec2) -> u16| Lanes(std::array::from_fn(|lane| of(window.offset(index, lane).abs())));
            let distance =
                |to: IVec2| STRAIGHT * to.max_element() as u16 + (DIAGONAL - STRAIGHT) * to.min_element() as u16;
            let reach = |to: IVec2| (to.as_dvec2().length() * CELL).round() as u16;
            let slack = |to| limit.saturating_sub(reach(to)).div_ceil(FINE);
            Stretch {
                distance: lanes(&distance),
                reach: lanes(&reach),
                value: lanes(&|to| table.get(usize::from(reach(to)) + 1).copied().unwrap_or(0)),
                beyond: lanes(&|to| if slack(to) > 0 { distance(to) + slack(to) } else { 0 }),
            }
        };
        let stretches = (0..window.stretches()).map(stretch).collect();
        Self { window, curve, radius, strength, table, stretches }
    }

    /// The template of a whole imprint.
    pub fn of(imprint: &Imprint, ground: &Ground) -> Self {
        Self::new(imprint.curve.unwrap_or_default(), imprint.radius / ground.side(), imprint.strength.unwrap_or(1.0))
    }

    /// Each cell that a flood of this template has brought within the radius, with its reach in cells.
    #[inline]
    pub fn reached<'a>(&'a self, spread: &'a Spread) -> impl Iterator<Item = (IVec2, f32)> {
        self.stretches.iter().zip(spread.distances()).enumerate().flat_map(move |(index, (open, found))| {
            let first = spread.center() + self.window.offset(index, 0);
            let within = (0..LANES).filter(|lane| found.0[*lane] < open.beyond.0[*lane]);
            within
                .map(move |lane| (first + IVec2::X * lane as i32, f32::from(open.reach_by(found, lane)) / CELL as f32))
        })
    }

    /// Applies the curve to a finished flood of this template. The stamp's memory is reused.
    pub fn cut(&self, spread: &Spread, stamp: &mut Stamp) {
        stamp.resize(self.window);
        stamp.first = spread.center() - self.window.half;
        dispatch!(spread.level, simd => self.cut_with(simd, spread, stamp));
    }

    #[inline(always)]
    fn cut_with<S: Simd>(&self, simd: S, spread: &Spread, stamp: &mut Stamp) {
        const BATCH: usize = u64::BITS as usize;
        let (height, stride, rows, table) = (self.window.height(), stamp.stride(), spread.rows(), &*self.table);
        let mut columns: Option<Range<usize>> = None;
        // Which stretches have detours is too random to branch on. They get places in the table now, and values after.
        for column in 0..self.window.columns {
            let mut reached = 0_u64;
            for top in rows.clone().step_by(BATCH) {
                let batch = column * height + top..column * height + rows.end.min(top + BATCH);
                let stretches = self.stretches[batch.clone()].iter().zip(&spread.distances()[batch]);
                let (values, mut detoured) = (&mut stamp.values[MARGIN + top * stride + column * LANES..], 0);
                for (row, (open, found)) in stretches.enumerate() {
                    let (numbers, within, is_detoured) = open.cut(simd, found.load(simd));
                    reached |= within;
                    numbers.store_slice(&mut values[row * stride..][..LANES]);
                    detoured |= u64::from(is_detoured) << row;
                }
                while detoured != 0 {
                    let places = &mut values[detoured.trailing_zeros() as usize * stride..][..LANES];
                    for half in places.chunks_exact_mut(LANES / 2).take(height.div_ceil(LANES / 2)) {
                        for number in half.iter_mut() {
                            *number = table[usize::from(*number) % REACHES];
                        }
                    }
                    detoured &= detoured - 1;
                }
            }
            if reached != 0 {
                let [first, last] =
                    [reached.trailing_zeros(), reached.ilog2()].map(|lane| column * LANES + lane as usize);
                columns = Some(columns.map_or(first, |earlier| earlier.start)..last + 1);
            }
        }
        (stamp.rows, stamp.columns) = (rows, columns.unwrap_or(0..1));
    }
}

impl Stretch {
    /// The values for these distances, a bit for each cell within reach, and whether any has a detour. In that case it
    /// gives places in the table in place of values.
    #[inline(always)]
    fn cut<S: Simd>(&self, simd: S, found: u16x32<S>) -> (u16x32<S>, u64, bool) {
        let (within, open) = (found.simd_lt(self.beyond.load(simd)), self.distance.load(simd));
        let is_detoured = (within & found.simd_gt(open)).any_true();

        let reach = self.reach.load(simd) + (found - open) * FINE + 1;
        let numbers =
            mask16x32::from_bitmask(simd, u64::from(is_detoured).wrapping_neg()).select(reach, self.value.load(simd));
        (within.select(numbers, u16x32::splat(simd, 0)), within.to_bitmask(), is_detoured)
    }

    #[inline(always)]
    fn reach_by(&self, found: &Lanes, lane: usize) -> u16 {
        self.reach.0[lane] + FINE * (found.0[lane] - self.distance.0[lane])
    }
}

/// The zeros between a stamp's rows, so that a whole row of any tile that it overlaps can be read from it.
const MARGIN: usize = SIDE as usize - 1;

/// The values that one flood painted. Its owner keeps it, to take exactly those out again whatever becomes of the
/// walls.
#[derive(Clone, Debug, Default)]
pub struct Stamp {
    /// The top left cell.
    first: IVec2,
    width: usize,
    /// The rows that the flood reached. The others hold leftovers.
    rows: Range<usize>,
    /// The columns that are not all zero, so that a stamp in a corridor touches few tiles.
    columns: Range<usize>,
    values: Vec<u16>,
}

impl Stamp {
    /// Its value in a cell.
    #[inline]
    pub fn at(&self, cell: IVec2) -> f32 {
        let within = (cell - self.first).as_uvec2();
        let (x, y) = (within.x as usize, within.y as usize);
        if x < self.width && self.rows.contains(&y) {
            f32::from(self.values[MARGIN + y * self.stride() + x]) / ONE
        } else {
            0.0
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    /// Adds it to a grid `SIGN` times.
    #[inline(always)]
    pub(super) fn add_to<const SIGN: i32>(&self, tiles: &mut Tiles) {
        let place = |column: usize| place_of(self.first + column as i32).x;
        let (stride, places) = (self.stride(), place(self.columns.start)..place(self.columns.end.max(1) - 1) + 1);
        let mut row = self.rows.start;
        while row < self.rows.end {
            let left = self.first + IVec2::Y * row as i32;
            let top = (left.y & (SIDE - 1)) as usize;
            let height = (SIDE as usize - top).min(self.rows.end - row);
            for column in places.clone() {
                let start = ((MARGIN + row * stride) as i32 + column * SIDE - left.x) as usize;
                let part = |row: usize| &self.values[start + row * stride..][..SIDE as usize];
                let needed = || (0..height).flat_map(part).any(|value| *value != 0);
                let Some(tile) = tiles.tile_mut(IVec2::new(column, place_of(left).y), needed) else { continue };
                for (row, cells) in tile.0[top..top + height].iter_mut().enumerate() {
                    let values = part(row);
                    *cells = std::array::from_fn(|x| cells[x].wrapping_add(SIGN * i32::from(values[x])));
                }
            }
            row += height;
        }
    }

    #[inline(always)]
    fn stride(&self) -> usize {
        (self.width + MARGIN).max(self.width.next_multiple_of(LANES))
    }

    fn resize(&mut self, window: Window) {
        if self.width != window.height() {
            self.width = window.height();
            self.values = vec![0; MARGIN + self.width * self.stride()];
        }
    }
}
