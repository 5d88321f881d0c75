//! Refuses the surfaces of a tile that the agent cannot stand on, each for the first reason that applies.

use glam::{DVec3, IVec2};

use super::raster::{greater, lesser};
use super::scan::Cast;
use super::tile::{NONE, STEPS, Surface, Tile};
use super::{Columns, Filter, GroundSettings};
use crate::space::{Solid, classify};

/// Sizes that are equal but for single precision count as equal. This is a share of a cell.
const TOLERANCE: f32 = 1e-3;

/// What the agent asks of a step from one surface to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    pub climb: f32,
    pub headroom: f32,
}

impl Stride {
    pub fn of(settings: &GroundSettings) -> Self {
        let slack = TOLERANCE * settings.cell as f32;
        let headroom = if settings.applies(Filter::Headroom) { settings.agent.height as f32 - slack } else { slack };
        Self { climb: settings.agent.climb as f32 + slack, headroom }
    }

    /// The room that is left for a body that is over both surfaces at once.
    #[inline]
    pub fn room(a: &Surface, b: &Surface) -> f32 {
        lesser(a.ceiling, b.ceiling) - greater(a.y, b.y)
    }

    /// The step between two surfaces. Where both are slopes, what the slope itself rises is no step.
    #[inline]
    pub fn step(a: &Surface, b: &Surface) -> f32 {
        (a.y - b.y).abs() - (a.top - a.y) - (b.top - b.y)
    }

    #[inline]
    fn allows(self, a: &Surface, b: &Surface) -> bool {
        (Self::step(a, b) <= self.climb) & (Self::room(a, b) >= self.headroom)
    }
}

impl Tile {
    /// A point just above a surface, in the level.
    #[inline]
    fn above(&self, surface: &Surface, columns: &Columns) -> DVec3 {
        let lift = lesser((surface.ceiling - surface.top) / 2.0, columns.cell as f32 / 4.0);
        columns.to_level(self.column_of(surface).as_dvec2() + 0.5, surface.top + lift)
    }

    /// Applies the filters that look at one surface alone.
    pub(super) fn filter(&mut self, cast: &Cast, columns: &Columns, settings: &GroundSettings) {
        let headroom = Stride::of(settings).headroom;
        let blockers: Vec<_> = cast.bodies.iter().chain(&cast.terrains).filter(|solid| solid.flags.blocker).collect();
        let can_bury = settings.applies(Filter::UnderTerrain) && !cast.terrains.is_empty();
        let can_block = settings.applies(Filter::Blocker) && !blockers.is_empty();
        for index in 0..self.surfaces.len() {
            let surface = &self.surfaces[index];
            let is_blocked = |blocker: &&&Solid| {
                let (feet, near) = (self.above(surface, columns), columns.cell);
                let body = [0.0, 0.5, 1.0].map(|share| feet + DVec3::Y * share * settings.agent.height);
                body.iter().any(|at| blocker.distance(*at, near) < near) || blocker.contains(feet)
            };
            self.surfaces[index].refused = match () {
                () if !surface.is_gentle && settings.applies(Filter::Steep) => Some(Filter::Steep),
                () if surface.ceiling - surface.y < headroom => Some(Filter::Headroom),
                () if can_bury && cast.buries(self.above(surface, columns), None) => Some(Filter::UnderTerrain),
                () if can_block && blockers.iter().any(is_blocked) => Some(Filter::Blocker),
                () => None,
            };
        }
    }

    /// Joins each surface that is left to those beside it that the agent's whole body can step to.
    pub(super) fn join(&mut self, stride: Stride) {
        for index in 0..self.surfaces.len() {
            let surface = self.surfaces[index];
            for way in (0..2).filter(|way| surface.refused.is_none() && i32::from(surface.column[*way]) + 1 < self.side)
            {
                let fits = |other: &Surface| {
                    other.refused.is_none() && other.next[way + 2] == NONE && stride.allows(&surface, other)
                };
                if let Some(other) =
                    self.surfaces_in(self.column_of(&surface) + STEPS[way]).find(|other| fits(&self.surfaces[*other]))
                {
                    self.surfaces[index].next[way] = other as u16;
                    self.surfaces[other].next[way + 2] = index as u16;
                }
            }
        }
    }

    /// Refuses every surface that has any part within `reach` columns of one that cannot be stepped to.
    pub(super) fn erode(&mut self, reach: f64) {
        // How many steps can be taken along x in both directions. A missing surface's number is out of range.
        let mut runs = vec![0_u8; self.surfaces.len()];
        let onward = |runs: &[u8], next: u16| runs.get(usize::from(next)).map_or(0, |run| run + 1);
        for (index, surface) in self.surfaces.iter().enumerate() {
            runs[index] = onward(&runs, surface.next[2]);
        }
        for (index, surface) in self.surfaces.iter().enumerate().rev() {
            runs[index] = runs[index].min(onward(&runs, surface.next[0]));
        }
        // The steps that each row must allow, by how many rows lie between it and the surface's own.
        let needs: Vec<u8> =
            (0..reach.ceil() as u8).map(|rows| (reach * reach - f64::from(rows).powi(2)).sqrt().ceil() as u8).collect();
        let Some(&own_need) = needs.first() else { return };
        for index in 0..self.surfaces.len() {
            let is_roomy = |way: usize| {
                let mut at = index;
                needs.iter().all(|need| {
                    at = self.surfaces[at].next[way].into();
                    runs.get(at).is_some_and(|run| run >= need)
                })
            };
            if self.surfaces[index].refused.is_none() && !(runs[index] >= own_need && is_roomy(1) && is_roomy(3)) {
                self.surfaces[index].refused = Some(Filter::Edge);
            }
        }
    }

    /// Refuses the surfaces that are inside a solid, and returns how many points were tested. No solid's skin passes
    /// between joined surfaces, so a few points speak for all that are joined.
    pub(super) fn refuse_inside(&mut self, cast: &Cast, columns: &Columns) -> usize {
        if cast.bodies.is_empty() {
            return 0;
        }
        let mut is_waiting: Vec<_> =
            self.surfaces.iter().map(|surface| surface.refused.is_none() && self.owns(surface)).collect();
        let (mut region, mut inside, mut tested) = (Vec::new(), Vec::new(), 0);
        for first in 0..self.surfaces.len() {
            if !std::mem::take(&mut is_waiting[first]) {
                continue;
            }
            region.clear();
            region.push(first);
            for reached in 0.. {
                let Some(at) = region.get(reached) else { break };
                let next = self.surfaces[*at].next.map(usize::from);
                region.extend(next.into_iter().filter(|next| is_waiting.get_mut(*next).is_some_and(std::mem::take)));
            }
            let winding = |member: usize| {
                let at = self.above(&self.surfaces[region[member]], columns);
                cast.bodies.iter().map(|body| body.winding(at)).fold(0.0, f64::max)
            };
            tested += classify(region.len(), false, winding, |member| inside.push(region[member]));
        }
        for index in inside {
            self.surfaces[index].refused = Some(Filter::Inside);
        }
        tested
    }

    /// Covers the surfaces that are left with the largest squares that fit, so that nodes are sparse in the open and
    /// dense wherever something is in the way. A square starts on a multiple of its side, as in a quadtree.
    pub(super) fn cover(&mut self, widest: i32) {
        let mut square = Vec::new();
        for corner in 0..self.surfaces.len() {
            let surface = &self.surfaces[corner];
            if surface.refused.is_some() || surface.patch != NONE || !self.owns(surface) {
                continue;
            }
            let IVec2 { x, y } = self.column_of(surface);
            let mut size = 1 << (x | y | widest).trailing_zeros();
            while !self.fill(corner as u16, size, &mut square) {
                size /= 2;
            }
            for member in &square {
                self.surfaces[usize::from(*member)].patch = self.patches.len() as u16;
            }
            self.patches.push(super::tile::Patch {
                corner: corner as u16,
                middle: square[size / 2 * (size + 1)],
                size: size as u8,
            });
        }
    }

    /// Lists a square of surfaces row by row. Fails unless all are free, on one storey and open on every side.
    fn fill(&self, corner: u16, size: usize, square: &mut Vec<u16>) -> bool {
        square.clear();
        let next = |from: u16, way: usize| self.surfaces[usize::from(from)].next[way];
        for (row, file) in (0..size).flat_map(|row| (0..size).map(move |file| (row, file))) {
            let beside = (file > 0).then(|| next(square[square.len() - 1], 0));
            let below = (row > 0).then(|| next(square[square.len() - size], 1));
            let member = beside.or(below).unwrap_or(corner);
            let is_free =
                |surface: &Surface| surface.refused.is_none() && surface.patch == NONE && !surface.next.contains(&NONE);
            if size > 1
                && !(below.is_none_or(|below| below == member)
                    && self.surfaces.get(usize::from(member)).is_some_and(is_free))
            {
                return false;
            }
            square.push(member);
        }
        true
    }
}
