//! An exact path from [`HubLabels`], with no search.
//!
//! Unless the ends see each other, the path's first turn is at a corner in sight of the start, and its last at one in
//! sight of the goal. The start's corners give a cost for every hub in their labels. Each hub in the labels of the
//! goal's corners that has such a cost completes a path, and the cheapest of those is the shortest.

mod explain;

use std::sync::Arc;

use glam::DVec2;

use super::HubLabels;
use super::dead_ends::Heading;
use super::locate::End;
use super::sweep::Sweep;
use crate::machine::{Machine, Observer, Status};

/// One step of looking a path up. An `end` is 0 for the start and 1 for the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookupEvent {
    /// The corners in sight of this end were found.
    Swept(usize),
    /// The label of this corner, which the start sees, was read.
    Priced(u32),
    /// The label of this corner, which the goal sees, was compared with those prices.
    Matched(u32),
    /// The path was put together.
    Finished,
}

/// The cheapest way found from the start to one hub.
#[derive(Clone, Copy, Debug, Default)]
struct Price {
    cost: f64,
    /// The corner that it turns at first.
    first: u32,
    /// The price counts only in this query, so that nothing has to be cleared.
    query: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Next {
    Sweep(usize),
    Read(usize, usize),
    Join,
    #[default]
    Nothing,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lookup {
    index: Option<Arc<HubLabels>>,
    ends: [End; 2],
    skip_dead_ends: bool,
    sweep: Sweep,
    /// For each end, the corners that it sees and could turn at.
    seen: [Vec<u32>; 2],
    prices: Vec<Price>,
    query: u32,
    /// The best length so far, with its hub and the corner that it turns at last.
    best: (f64, Option<(u32, u32)>),
    path: Vec<DVec2>,
    next: Next,
}

impl Lookup {
    pub fn new(index: Arc<HubLabels>) -> Self {
        Self { prices: vec![Price::default(); index.corners.all.len()], index: Some(index), ..Self::default() }
    }

    /// Returns whether there is an index to look in.
    pub fn restart(&mut self, ends: &[End; 2], skip_dead_ends: bool) -> bool {
        if self.index.is_some() {
            for (own, end) in self.ends.iter_mut().zip(ends) {
                own.copy_place(end);
            }
            self.seen.iter_mut().for_each(Vec::clear);
            self.path.clear();
            self.query = self.query.checked_add(1).unwrap_or_else(|| {
                self.prices.fill(Price::default());
                1
            });
            (self.skip_dead_ends, self.best, self.next) = (skip_dead_ends, (f64::INFINITY, None), Next::Sweep(0));
        }
        self.index.is_some()
    }

    pub fn path(&self) -> &[DVec2] {
        &self.path
    }

    /// How many labels the query reads.
    pub fn expanded(&self) -> usize {
        self.seen.iter().map(Vec::len).sum()
    }

    /// Finds the corners that an end sees. Returns whether it sees the other end instead.
    fn look(&mut self, index: &HubLabels, end: usize) -> bool {
        let (mesh, own, other) = (index.mesh(), &self.ends[end], &self.ends[1 - end]);
        if own.triangles.iter().any(|triangle| other.triangles.contains(triangle)) {
            return true;
        }
        let heading = if self.skip_dead_ends { mesh.heading(&other.triangles) } else { Heading::default() };
        self.sweep.restart(mesh, own.at, own.triangles.iter().copied(), heading);
        while let Some((cone, shadows)) = self.sweep.next(mesh) {
            if other.triangles.iter().any(|triangle| *triangle == cone.entry.triangle())
                && cone.holds(other.at - own.at)
            {
                return true;
            }
            self.seen[end]
                .extend(shadows.into_iter().flatten().map(|spoke| index.corners.numbers[mesh.start(spoke) as usize]));
        }
        false
    }

    fn price(&mut self, index: &HubLabels, first: u32) {
        let (lead, query) = (index.corners.all[first as usize].at.distance(self.ends[0].at), self.query);
        for entry in index.label(first) {
            let (price, cost) = (&mut self.prices[entry.hub as usize], lead + entry.distance);
            if (price.query != query) | (cost < price.cost) {
                *price = Price { cost, first, query };
            }
        }
    }

    fn compare(&mut self, index: &HubLabels, last: u32) {
        let at = index.corners.all[last as usize].at;
        let tail = at.distance(self.ends[1].at);
        if tail + at.distance(self.ends[0].at) >= self.best.0 {
            return;
        }
        for entry in index.label(last) {
            let price = self.prices[entry.hub as usize];
            let length = price.cost + entry.distance + tail;
            if (price.query == self.query) & (length < self.best.0) {
                self.best = (length, Some((entry.hub, last)));
            }
        }
    }

    /// The best path so far: from the start up to its hub, and from the goal up to the same.
    fn trace(&self, index: &HubLabels, path: &mut Vec<DVec2>) {
        let place = |corner: u32| index.corners.all[corner as usize].at;
        path.push(self.ends[0].at);
        if let Some((hub, last)) = self.best.1 {
            path.extend(index.way(self.prices[hub as usize].first, hub).map(place));
            path.pop();
            let half = path.len();
            path.extend(index.way(last, hub).map(place));
            path[half..].reverse();
        }
        path.push(self.ends[1].at);
    }

    fn advance_by(&mut self, index: &HubLabels) -> Option<LookupEvent> {
        loop {
            let now = self.next;
            let (event, next) = match now {
                Next::Sweep(end) if self.look(index, end) => {
                    self.best = (self.ends[0].at.distance(self.ends[1].at), None);
                    (Some(LookupEvent::Swept(end)), Next::Join)
                }
                Next::Sweep(end) => (Some(LookupEvent::Swept(end)), Next::Read(end, 0)),
                Next::Read(end, place) => match (end, self.seen[end].get(place).copied()) {
                    (0, Some(corner)) => {
                        self.price(index, corner);
                        (Some(LookupEvent::Priced(corner)), Next::Read(end, place + 1))
                    }
                    (_, Some(corner)) => {
                        self.compare(index, corner);
                        (Some(LookupEvent::Matched(corner)), Next::Read(end, place + 1))
                    }
                    (0, None) => (None, Next::Sweep(1)),
                    (_, None) => (None, Next::Join),
                },
                Next::Join => {
                    let mut path = std::mem::take(&mut self.path);
                    if self.best.0.is_finite() {
                        self.trace(index, &mut path);
                    }
                    self.path = path;
                    (Some(LookupEvent::Finished), Next::Nothing)
                }
                Next::Nothing => return None,
            };
            self.next = next;
            if event.is_some() {
                return event;
            }
        }
    }
}

impl Machine for Lookup {
    type Event = LookupEvent;

    fn step(&mut self, observer: &mut impl Observer<LookupEvent>) -> Status {
        // Taken out for the step, so that the rest can be borrowed beside it.
        if let Some(index) = self.index.take() {
            if let Some(event) = self.advance_by(&index) {
                observer.on(event);
            }
            self.index = Some(index);
        }
        Status::done_if(self.next == Next::Nothing)
    }
}
