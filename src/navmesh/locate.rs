//! Finds the triangles that hold a query's ends, and whether there can be a path between them.
//!
//! A grid cell lists the few triangles that touch it, so only those are tested. An end that none of them holds moves to
//! the nearest free point. Ends on different islands have no path, and the goal then moves to the start's island.

mod explain;

use std::sync::Arc;

use glam::DVec2;

use super::{NavMesh, Spot};
use crate::geometry::MAX_COORDINATE;
use crate::machine::{Machine, Observer, Status};
use crate::search::{Outcome, Reason};

/// One step of locating. An `end` is 0 for the start and 1 for the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocateEvent {
    /// The end's cell was looked up.
    Cell {
        /// Which end.
        end: usize,
    },
    /// One of the cell's triangles was tested.
    Tested {
        /// Which end.
        end: usize,
        /// The triangle.
        triangle: u32,
        /// Whether it holds the end.
        holds: bool,
    },
    /// The end moved to the nearest free point.
    Snapped {
        /// Which end.
        end: usize,
    },
    /// The islands of the ends were compared.
    Judged(Outcome),
}

/// The start or the goal.
#[derive(Clone, Debug, Default)]
pub(super) struct End {
    pub asked: DVec2,
    /// On a mesh with heights, this tells one storey from another.
    pub height: Option<f64>,
    pub at: DVec2,
    /// All the triangles that hold it. On an edge or a vertex there are several, and a path may use any.
    pub triangles: Vec<u32>,
}

impl End {
    /// Takes another's place and triangles, into memory that it already has.
    pub fn copy_place(&mut self, other: &Self) {
        self.at = other.at;
        self.triangles.clone_from(&other.triangles);
    }

    /// How far a spot is from the point that was asked for.
    fn distance(&self, mesh: &NavMesh, spot: Spot) -> f64 {
        let rise = self.height.map_or(0.0, |height| mesh.height(spot) - height);
        (spot.at - self.asked).extend(rise).length()
    }

    fn nearest(&self, mesh: &NavMesh, wanted: impl Fn(u32) -> bool) -> Option<Spot> {
        mesh.nearest_by(self.asked, |triangle, at| wanted(triangle).then(|| self.distance(mesh, Spot { at, triangle })))
    }
}

#[derive(Clone, Copy, Debug)]
enum Next {
    LookUp { end: usize },
    Test { end: usize, index: usize },
    Snap { end: usize },
    Judge,
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Locate {
    mesh: Arc<NavMesh>,
    pub ends: [End; 2],
    pub snapped: bool,
    pub outcome: Outcome,
    next: Next,
}

impl Locate {
    pub fn new(mesh: Arc<NavMesh>) -> Self {
        Self { mesh, ends: Default::default(), snapped: false, outcome: Outcome::GaveUp, next: Next::Nothing }
    }

    pub fn restart(&mut self, asked: [(DVec2, Option<f64>); 2]) {
        for (end, (asked, height)) in self.ends.iter_mut().zip(asked) {
            end.height =
                self.mesh.has_heights().then(|| height.filter(|height| height.abs() <= MAX_COORDINATE).unwrap_or(0.0));
            // `max` and `min` also turn NaN into a number.
            end.asked = asked.max(DVec2::splat(-MAX_COORDINATE)).min(DVec2::splat(MAX_COORDINATE));
            end.at = end.asked;
            end.triangles.clear();
        }
        (self.snapped, self.outcome) = (false, Outcome::GaveUp);
        self.next = if self.mesh.triangle_count() == 0 { Next::Judge } else { Next::LookUp { end: 0 } };
    }

    fn listed(&self, end: usize) -> &[u32] {
        self.mesh.grid.items(self.mesh.grid.cell_at(self.ends[end].asked))
    }

    /// What follows once the cell's triangles before `index` have been tested.
    fn after(&self, end: usize, index: usize) -> Next {
        match end {
            _ if index < self.listed(end).len() && self.ends[end].height.is_none() => Next::Test { end, index },
            _ if self.ends[end].triangles.is_empty() => Next::Snap { end },
            0 => Next::LookUp { end: 1 },
            _ => Next::Judge,
        }
    }

    fn test(&mut self, end: usize, index: usize) -> (LocateEvent, Next) {
        let triangle = self.listed(end)[index];
        let depth = self.mesh.depth(triangle, self.ends[end].at);
        if depth >= 0.0 {
            self.ends[end].triangles.push(triangle);
        }
        // A point strictly inside one triangle is in no other.
        let next = self.after(end, if depth > 0.0 { usize::MAX } else { index + 1 });
        (LocateEvent::Tested { end, triangle, holds: depth >= 0.0 }, next)
    }

    fn move_to(&mut self, end: usize, spot: Spot) {
        let End { at, triangles, .. } = &mut self.ends[end];
        *at = spot.at;
        triangles.clear();
        triangles.push(spot.triangle);
        let is_beside = |&triangle: &u32| {
            (self.mesh.height(Spot { triangle, ..spot }) - self.mesh.height(spot)).abs() <= self.mesh.tolerance()
        };
        triangles.extend(self.mesh.holders(spot.at).filter(|triangle| *triangle != spot.triangle).filter(is_beside));
    }

    fn snap(&mut self, end: usize) -> (LocateEvent, Next) {
        if let Some(spot) = self.ends[end].nearest(&self.mesh, |_| true) {
            self.snapped |= self.ends[end].distance(&self.mesh, spot) > self.mesh.tolerance();
            self.move_to(end, spot);
        }
        (LocateEvent::Snapped { end }, if end == 0 { Next::LookUp { end: 1 } } else { Next::Judge })
    }

    fn judge(&mut self) -> Outcome {
        let (mesh, [start, goal]) = (&self.mesh, &self.ends);
        let (Some(first), Some(last)) = (start.triangles.first(), goal.triangles.first()) else {
            return Outcome::Unreachable(Reason::NoFreeSpace);
        };
        let reachable = |triangle| start.triangles.iter().any(|from| mesh.island(*from) == mesh.island(triangle));
        if goal.triangles.iter().copied().any(reachable) {
            return Outcome::Found;
        }
        let reason = Reason::SeparateIslands { start: mesh.island(*first), goal: mesh.island(*last) };
        if let Some(spot) = goal.nearest(mesh, reachable) {
            self.move_to(1, spot);
        }
        Outcome::Unreachable(reason)
    }
}

impl Machine for Locate {
    type Event = LocateEvent;

    #[inline]
    fn step(&mut self, observer: &mut impl Observer<LocateEvent>) -> Status {
        let (event, next) = match self.next {
            Next::LookUp { end } => (LocateEvent::Cell { end }, self.after(end, 0)),
            Next::Test { end, index } => self.test(end, index),
            Next::Snap { end } => self.snap(end),
            Next::Judge => {
                self.outcome = self.judge();
                (LocateEvent::Judged(self.outcome), Next::Nothing)
            }
            Next::Nothing => return Status::Done,
        };
        self.next = next;
        observer.on(event);
        Status::done_if(matches!(next, Next::Nothing))
    }
}
