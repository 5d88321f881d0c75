//! The funnel algorithm: the shortest path through a corridor (Lee and Preparata, 1984, in Mononen's simple form).
//!
//! The funnel is what can be seen from its apex through all the portals so far. Each portal's corners either narrow it
//! or lie outside. When one side would cross over the other, the way ahead is hidden behind that other side's corner:
//! the path turns there, and the funnel starts again with that corner as its apex. The goal is the last portal, of no
//! width.

mod explain;

use glam::DVec2;

use super::Side;
use crate::machine::{Machine, Observer, Status};

/// One step of a [`Funnel`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FunnelEvent {
    /// The funnel opened at the start.
    Began,
    /// This side's corner of this portal lies outside the funnel.
    Outside(Side, usize),
    /// It lies inside, and the side moved to it.
    Narrowed(Side, usize),
    /// It lies beyond the other side.
    Crossed(Side, usize),
    /// This side's corner became the apex.
    Restarted(Side),
    /// The goal is in sight of the apex.
    Finished,
}

/// Where a side of the funnel ends, and the portal that it came from.
#[derive(Clone, Copy, Debug, Default)]
struct Arm {
    tip: DVec2,
    portal: usize,
}

#[derive(Clone, Copy, Debug, Default)]
enum Next {
    Begin,
    Test(Side, usize),
    Restart(Side),
    #[default]
    Nothing,
}

/// Pulls a string tight through a row of portals.
#[derive(Clone, Debug, Default)]
pub struct Funnel {
    portals: Vec<[DVec2; 2]>,
    /// The start and the turns so far. The last of them is the apex.
    path: Vec<DVec2>,
    apex: DVec2,
    arms: [Arm; 2],
    next: Next,
}

impl Funnel {
    /// Begins again. `portals` holds each portal's left and right corner, in order from the goal back to the start, as
    /// following a search's parents gives them.
    pub fn restart(&mut self, start: DVec2, portals: impl IntoIterator<Item = [DVec2; 2]>, goal: DVec2) {
        self.portals.clear();
        self.portals.push([goal; 2]);
        self.portals.extend(portals);
        self.portals.reverse();
        self.path.clear();
        (self.apex, self.next) = (start, Next::Begin);
    }

    /// The path so far, which ends at the goal once the funnel is done.
    pub fn path(&self) -> &[DVec2] {
        &self.path
    }

    /// Turns at `apex`, and goes on from a portal.
    fn open_at(&mut self, apex: DVec2, portal: usize) -> Next {
        self.path.push(apex);
        self.apex = apex;
        self.arms = [Arm { tip: apex, portal }; 2];
        Next::Test(Side::Left, portal)
    }

    #[inline]
    fn test(&mut self, mut side: Side, mut portal: usize) -> (FunnelEvent, Next) {
        while let Some(corners) = self.portals.get(portal) {
            let (corner, arm, other) =
                (corners[side as usize], self.arms[side as usize], self.arms[side.other() as usize]);
            let onward = (side.other(), portal + side as usize);
            let turn = |arm: Arm| side.turn(arm.tip - self.apex, corner - self.apex);
            if corner == arm.tip {
                // Neighbouring portals share a corner, and there is nothing to decide about it twice.
                self.arms[side as usize].portal = portal;
                (side, portal) = onward;
            } else if turn(arm) > 0.0 {
                return (FunnelEvent::Outside(side, portal), Next::Test(onward.0, onward.1));
            } else if turn(other) < 0.0 {
                return (FunnelEvent::Crossed(side, portal), Next::Restart(side.other()));
            } else {
                self.arms[side as usize] = Arm { tip: corner, portal };
                return (FunnelEvent::Narrowed(side, portal), Next::Test(onward.0, onward.1));
            }
        }
        self.path.extend(self.portals.last().map(|[goal, _]| *goal));
        (FunnelEvent::Finished, Next::Nothing)
    }
}

impl Machine for Funnel {
    type Event = FunnelEvent;

    #[inline]
    fn step(&mut self, observer: &mut impl Observer<FunnelEvent>) -> Status {
        let (event, next) = match self.next {
            Next::Begin => (FunnelEvent::Began, self.open_at(self.apex, 0)),
            Next::Test(side, portal) => self.test(side, portal),
            Next::Restart(side) => {
                let Arm { tip, portal } = self.arms[side as usize];
                (FunnelEvent::Restarted(side), self.open_at(tip, portal + 1))
            }
            Next::Nothing => return Status::Done,
        };
        self.next = next;
        observer.on(event);
        Status::done_if(matches!(next, Next::Nothing))
    }
}
