//! The flood that carries influence round walls: distances from one cell, by sweeping whole rows.
//!
//! A straight step costs 5 and a diagonal one 7 (Borgefors, "Distance Transformations in Digital Images", 1986). A
//! sweep goes down or up the window, and each row takes the cheaper of what it has and what the row before it offers; a
//! row that gains spreads the gain sideways. Diagonals cut no corners, so only a sideways gain, which comes of rounding
//! a wall, can be of use to the row before. Sweeps alternate over such rows until there is none. Then no link can lower
//! any distance, which is also the condition that Dijkstra's algorithm ends on, so the two agree. But a row is a few
//! vector instructions, and needs no queue.

mod explain;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, mask16x32, prelude::*, u16x32};
use glam::IVec2;

pub use explain::{Stamping, StampingEvent};

use super::ground::Links;
use super::{Ground, Template};
use crate::machine::{Machine, Observer, Status};

/// The cost of a straight step.
pub const STRAIGHT: u16 = 5;
/// The cost of a diagonal one.
pub const DIAGONAL: u16 = 7;
/// The number of cells in a stretch of a row.
pub(super) const LANES: usize = 32;

/// One number for each cell of a stretch.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Lanes(pub [u16; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u16x32<S> {
        u16x32::load_array_ref(simd, &self.0)
    }
}

/// The square round a flood's centre, as columns of stretches. Stretches are numbered down one column after another.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Window {
    /// The number of cells on each side of the centre.
    pub half: i32,
    pub columns: usize,
    /// No cell within the radius is this far away.
    far: u16,
}

impl Window {
    pub fn of_radius(radius: f64) -> Self {
        // Steps of 5 and 7 overstate a straight line by at most √29 / 5.
        let far = (radius * 29f64.sqrt()) as u16 + 2;
        let half = radius.ceil() as i32 - 1;
        Self { half, columns: (2 * half as usize + 1).div_ceil(LANES), far }
    }

    #[inline(always)]
    pub fn height(self) -> usize {
        2 * self.half as usize + 1
    }

    pub fn stretches(self) -> usize {
        self.columns * self.height()
    }

    /// Where a cell of a stretch is, seen from the centre.
    #[inline]
    pub fn offset(self, stretch: usize, lane: usize) -> IVec2 {
        IVec2::new((stretch / self.height() * LANES + lane) as i32, (stretch % self.height()) as i32) - self.half
    }
}

/// One step of a [`Spread`]. Rows are counted from the top of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpreadEvent {
    /// The centre was given 0, and that was spread along its row.
    Seeded,
    /// One row was offered the distances of another.
    Offered {
        /// The row that offered.
        from: usize,
        /// The row beside it.
        to: usize,
        /// Whether any of its distances fell.
        fell: bool,
    },
}

/// Where a sweep has got to.
#[derive(Clone, Copy, Debug)]
struct Sweep {
    /// The row that offers next.
    row: usize,
    /// 1 going down and -1 going up.
    direction: isize,
    /// The last row that has to offer. The sweep goes on past it for as long as rows change.
    until: usize,
    /// The first and the latest row that gained sideways in this sweep.
    turned: Option<(usize, usize)>,
}

/// The flood. It keeps its memory from one stamp to the next.
#[derive(Clone, Debug)]
pub struct Spread {
    pub(super) level: Level,
    center: IVec2,
    window: Window,
    links: Vec<Links>,
    distances: Vec<Lanes>,
    /// The rows that have been reached.
    rows: Range<usize>,
    /// `None` before the first step and after the last.
    sweep: Option<Sweep>,
}

impl Default for Spread {
    fn default() -> Self {
        let (center, window) = (IVec2::ZERO, Window::default());
        Self { level: Level::new(), center, window, links: Vec::new(), distances: Vec::new(), rows: 0..1, sweep: None }
    }
}

impl Spread {
    /// Begins a flood from a cell, as far as a template reaches.
    pub fn restart(&mut self, ground: &Ground, center: IVec2, template: &Template) {
        let window = template.window;
        let center = center.clamp(IVec2::NEG_ONE, ground.size());
        (self.center, self.window, self.rows, self.sweep) = (center, window, 0..0, None);
        self.links.resize(window.stretches(), Links::default());
        self.distances.resize(window.stretches(), Lanes([0; LANES]));
        dispatch!(self.level, _ => {
            self.distances.fill(Lanes([window.far; LANES]));
            for (column, links) in (0..).step_by(LANES).zip(self.links.chunks_exact_mut(window.height())) {
                ground.read_links(center - window.half + IVec2::X * column, links);
            }
        });
    }

    /// The cell that it spreads from.
    pub fn center(&self) -> IVec2 {
        self.center
    }

    /// The cost of the best way found so far to a cell. It is the least there is for cells within the radius.
    pub fn distance(&self, cell: IVec2) -> Option<u16> {
        let (within, height) = ((cell - self.center + self.window.half).as_uvec2(), self.window.height());
        let (x, y) = (within.x as usize, within.y as usize);
        let stretch = self.distances.get(x / LANES * height + y).filter(|_| x < height && y < height)?;
        Some(stretch.0[x % LANES]).filter(|distance| *distance < self.window.far)
    }

    /// Roughly how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.links[..]) + size_of_val(&self.distances[..])
    }

    pub(super) fn distances(&self) -> &[Lanes] {
        &self.distances
    }

    pub(super) fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// Makes at most `budget` steps. `columns` is the window's, passed apart so that it can be a constant.
    #[inline(always)]
    fn steps<S: Simd>(
        &mut self,
        simd: S,
        columns: usize,
        budget: u64,
        observer: &mut impl Observer<SpreadEvent>,
    ) -> Status {
        let (height, middle) = (self.window.height(), self.window.half as usize);
        let far = u16x32::splat(simd, self.window.far);
        let mut rows = Rows { simd, columns, height, far, links: &self.links, distances: &mut self.distances };
        let (mut sweep, mut reached, mut budget) = (self.sweep, self.rows.clone(), budget);
        if reached.is_empty() && budget > 0 {
            rows.seed(middle);
            (reached, budget) = (middle..middle + 1, budget - 1);
            sweep = Some(Sweep { row: middle, direction: 1, until: middle, turned: Some((middle, middle)) })
                .filter(|_| middle > 0);
            observer.on(SpreadEvent::Seeded);
        }
        while let Some(now) = sweep.filter(|_| budget > 0) {
            let (from, to) = (now.row, now.row.wrapping_add_signed(now.direction));
            let fell = rows.offer(from, to);
            let turned = fell && rows.spread_sideways(to);
            if fell {
                reached = reached.start.min(to)..reached.end.max(to + 1);
            }
            (sweep, budget) = (now.after(to, fell, turned, height), budget - 1);
            observer.on(SpreadEvent::Offered { from, to, fell });
        }
        (self.sweep, self.rows) = (sweep, reached);
        Status::done_if(sweep.is_none() && !self.rows.is_empty())
    }
}

impl Sweep {
    /// What follows an offer to row `to`: the next row, a sweep back over the rows that turned, or the end.
    #[inline(always)]
    fn after(self, to: usize, fell: bool, turned: bool, height: usize) -> Option<Self> {
        let turned = if turned { Some((self.turned.map_or(to, |(first, _)| first), to)) } else { self.turned };
        let is_owed = (self.until as isize - to as isize) * self.direction >= 0;
        if (fell || is_owed) && to.wrapping_add_signed(self.direction) < height {
            return Some(Self { row: to, turned, ..self });
        }
        turned.map(|(first, last)| Self { row: last, direction: -self.direction, until: first, turned: None })
    }
}

/// The distances and links, as vectors.
struct Rows<'a, S: Simd> {
    simd: S,
    columns: usize,
    height: usize,
    far: u16x32<S>,
    links: &'a [Links],
    distances: &'a mut [Lanes],
}

impl<S: Simd> Rows<'_, S> {
    #[inline(always)]
    fn seed(&mut self, middle: usize) {
        let lanes = u16x32::from_fn(self.simd, |lane| lane as u16);
        let zero = u16x32::splat(self.simd, 0);
        self.store(middle / LANES, middle, lanes.simd_eq((middle % LANES) as u16).select(zero, self.far));
        self.spread_sideways(middle);
    }

    /// Lowers the distances of row `to` by the straight and diagonal steps from row `from`. Says whether any fell.
    #[inline(always)]
    fn offer(&mut self, from: usize, to: usize) -> bool {
        let mut fell = false;
        for column in 0..self.columns {
            let links = self.links[column * self.height + from.min(to)];
            let ([left, middle, right], known) = (self.around(column, from), self.load(column, to));
            let straight = self.lower(known, middle + STRAIGHT, links.south >> 1);
            let best =
                self.lower(self.lower(straight, left + DIAGONAL, links.square), right + DIAGONAL, links.square >> 1);
            fell |= best.simd_lt(known).any_true();
            self.store(column, to, best);
        }
        fell
    }

    /// Lowers the distances of a row by steps along it. Says whether any fell.
    #[inline(always)]
    fn spread_sideways(&mut self, row: usize) -> bool {
        let (mut fell, mut unsettled) = (false, true);
        while std::mem::take(&mut unsettled) {
            for column in 0..self.columns {
                let (east, [left, known, right]) =
                    (self.links[column * self.height + row].east, self.around(column, row));
                let best = self.lower(self.lower(known, left + STRAIGHT, east), right + STRAIGHT, east >> 1);
                if best.simd_lt(known).any_true() {
                    // Leaps of 1, 2, 4, 8 and 16 cells add up to any run. The step above was the first, unless it came
                    // in from another stretch.
                    let (stepped, runs) = self.leap::<1, 31>((best, east >> 1 & u64::from(u32::MAX >> 1)));
                    let leapt =
                        self.leap::<4, 28>(self.leap::<2, 30>((if self.columns > 1 { stepped } else { best }, runs)));
                    let (settled, _) = self.leap::<16, 16>(self.leap::<8, 24>(leapt));
                    self.store(column, row, settled);
                    fell = true;
                    unsettled |= column > 0 && settled.simd_lt(known).to_bitmask() & east & 1 == 1;
                }
            }
        }
        fell
    }

    /// Lowers distances by leaps of `BY` cells either way. `runs` marks the cells that start so many links in a row,
    /// and comes back for twice as many. `REST` is [`LANES`] less `BY`.
    #[inline(always)]
    fn leap<const BY: usize, const REST: usize>(&self, (known, runs): (u16x32<S>, u64)) -> (u16x32<S>, u64) {
        let leapt = known + STRAIGHT * BY as u16;
        // The lanes that wrap round are never joined.
        let (from_left, from_right) = (leapt.slide::<REST>(leapt), leapt.slide::<BY>(leapt));
        (self.lower(self.lower(known, from_left, runs << BY), from_right, runs), runs & runs >> BY)
    }

    /// The lesser of two distances in the lanes whose bit is set, and `known` in the others.
    #[inline(always)]
    fn lower(&self, known: u16x32<S>, offer: u16x32<S>, joined: u64) -> u16x32<S> {
        mask16x32::from_bitmask(self.simd, u64::from(joined as u32)).select(known.min(offer), known)
    }

    /// For each cell of a stretch, the distances of its left neighbour, of itself and of its right neighbour.
    #[inline(always)]
    fn around(&self, column: usize, row: usize) -> [u16x32<S>; 3] {
        let before = if column > 0 { self.load(column - 1, row) } else { self.far };
        let after = if column + 1 < self.columns { self.load(column + 1, row) } else { self.far };
        let middle = self.load(column, row);
        [before.slide::<{ LANES - 1 }>(middle), middle, middle.slide::<1>(after)]
    }

    #[inline(always)]
    fn load(&self, column: usize, row: usize) -> u16x32<S> {
        self.distances[column * self.height + row].load(self.simd)
    }

    #[inline(always)]
    fn store(&mut self, column: usize, row: usize, distances: u16x32<S>) {
        distances.store_array(&mut self.distances[column * self.height + row].0);
    }
}

impl Machine for Spread {
    type Event = SpreadEvent;

    fn step(&mut self, observer: &mut impl Observer<SpreadEvent>) -> Status {
        dispatch!(self.level, simd => self.steps(simd, self.window.columns, 1, observer))
    }

    fn run(&mut self) {
        self.advance(u64::MAX);
    }

    /// The same steps, with the instruction set chosen once for all of them.
    fn advance(&mut self, budget: u64) -> Status {
        dispatch!(self.level, simd => match self.window.columns {
            1 => self.steps(simd, 1, budget, &mut ()),
            2 => self.steps(simd, 2, budget, &mut ()),
            columns => self.steps(simd, columns, budget, &mut ()),
        })
    }
}
