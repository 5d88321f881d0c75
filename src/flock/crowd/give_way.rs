//! Breaks the jams that ORCA cannot: in a door used both ways, everyone's best velocity may be to stand still.
//!
//! Of the walkers that are stuck, the one with the least way to go has right of way. Those in front of it step back and
//! aside, unless they are already moving its way, and pass the request on to those behind them. Going forward only
//! strengthens its claim, and going back weakens theirs, so the jam clears without changing sides. If they have nowhere
//! to go, it gives up its turn.

use std::collections::VecDeque;

use glam::DVec2;

use super::{Crowd, CrowdEvent, Walker};
use crate::flock::TICK;
use crate::machine::Observer;

/// How long a walker is stuck before it claims right of way, in seconds.
const PATIENCE: f64 = 1.0;
/// How long it presses a claim that gets it nowhere, and how long it then lets others go first.
const PERSISTENCE: f64 = 3.0;
const DEFERENCE: f64 = 10.0;
/// The cosine of the widest angle at which another walker is in the way.
const IN_FRONT: f64 = 0.15;
/// The share of its top speed at which a walker makes way.
const HASTE: f64 = 0.7;

/// A walker's standing in a jam. All are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Temper {
    /// The time that it has been stuck, less a share of the time since.
    waited: f64,
    /// The time that it has had right of way and stayed stuck.
    pressed: f64,
    /// The time for which it still lets others go first.
    deferring: f64,
}

impl Temper {
    pub fn tick(&mut self, stuck: bool) {
        self.waited = (self.waited + if stuck { TICK } else { -0.5 * TICK }).clamp(0.0, 2.0 * PATIENCE);
        self.pressed = if stuck { self.pressed } else { 0.0 };
        self.deferring = (self.deferring - TICK).max(0.0);
    }

    pub fn is_out_of_patience(self) -> bool {
        self.waited > PATIENCE
    }

    /// Keeps the claim alive while others are making way.
    fn press(&mut self) {
        (self.waited, self.pressed) = (2.0 * PATIENCE, self.pressed + TICK);
        if self.pressed > PERSISTENCE {
            (self.pressed, self.deferring) = (0.0, DEFERENCE);
        }
    }
}

impl Crowd {
    pub(super) fn give_way(&mut self, observer: &mut impl Observer<CrowdEvent>) {
        let stuck = self.walkers.iter().enumerate().filter(|(_, walker)| walker.temper.is_out_of_patience());
        // One that is only walking back to its goal comes later: that goal may be in the middle of the only way.
        let claim = |(id, walker): (usize, &Walker)| {
            Some(((walker.temper.deferring, walker.mind.has_arrived(), walker.distance_left()?), id))
        };
        let mut claims: Vec<_> = stuck.filter_map(claim).collect();
        claims.sort_by_key(|((deferring, returning, left), _)| (deferring.to_bits(), *returning, left.to_bits()));
        let mut settled = vec![false; self.walkers.len()];
        for (_, claimant) in claims {
            if !std::mem::replace(&mut settled[claimant], true) && self.clear_way(claimant, &mut settled, observer) {
                self.walkers[claimant].temper.press();
            }
        }
    }

    /// Asks those in front of a walker, and in front of them, to make way. Returns whether any had to.
    fn clear_way(&mut self, claimant: usize, settled: &mut [bool], observer: &mut impl Observer<CrowdEvent>) -> bool {
        let (mut pushing, mut asked) = (VecDeque::from([claimant]), false);
        while let Some(pusher) = pushing.pop_front() {
            let (from, push) = (self.walkers[pusher].body.position, self.walkers[pusher].wish.normalize_or_zero());
            let touched: Vec<_> = self.touching(pusher).filter(|other| !settled[*other]).collect();
            for other in touched {
                let walker = &mut self.walkers[other];
                let away = (walker.body.position - from).normalize_or(DVec2::X);
                if away.dot(push) < IN_FRONT {
                    continue;
                }
                if walker.wish.dot(push) < IN_FRONT * walker.brief.limits.speed || walker.temper.is_out_of_patience() {
                    let aside = push.perp() * 0.5_f64.copysign(push.perp_dot(away));
                    walker.wish = (away + aside).normalize_or_zero() * (HASTE * walker.brief.limits.speed);
                    (walker.gives_way_to, asked) = (Some(claimant as u32), true);
                    observer.on(CrowdEvent::GaveWay(other as u32));
                }
                settled[other] = true;
                pushing.push_back(other);
            }
        }
        asked
    }
}
