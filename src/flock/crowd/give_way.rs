//! Breaks the jams that ORCA cannot: in a door used both ways, everyone's best velocity may be to stand still.
//!
//! Of the walkers that are stuck, the one with the least way to go has right of way. Those in front of it step back or
//! aside, unless they are already moving its way, and pass the request on to those behind them. Going forward only strengthens its
//! claim, and going back weakens theirs, so the jam clears without changing sides.

use std::collections::VecDeque;

use glam::DVec2;

use super::{Crowd, CrowdEvent};
use crate::machine::Observer;

/// How long a walker is stuck before it claims right of way, in seconds.
const PATIENCE: f64 = 1.0;
/// The cosine of the widest angle at which another walker is in the way.
const IN_FRONT: f64 = 0.3;
/// The share of its top speed at which a walker makes way.
const HASTE: f64 = 0.7;

impl Crowd {
    pub(super) fn give_way(&mut self, observer: &mut impl Observer<CrowdEvent>) {
        let stuck = self.walkers.iter().enumerate().filter(|(_, walker)| walker.waited > PATIENCE);
        let mut claims: Vec<_> = stuck.filter_map(|(id, walker)| Some((walker.distance_left()?, id))).collect();
        claims.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut settled = vec![false; self.walkers.len()];
        for (_, claimant) in claims {
            if std::mem::replace(&mut settled[claimant], true) {
                continue;
            }
            let mut pushing = VecDeque::from([claimant]);
            while let Some(pusher) = pushing.pop_front() {
                let (from, push) = (self.walkers[pusher].body.position, self.walkers[pusher].wish.normalize_or_zero());
                let touched: Vec<_> = self.touching(pusher).filter(|other| !settled[*other]).collect();
                for other in touched {
                    let walker = &mut self.walkers[other];
                    let away = (walker.body.position - from).normalize_or(DVec2::X);
                    if away.dot(push) < IN_FRONT {
                        continue;
                    }
                    if walker.wish.normalize_or_zero().dot(push) < IN_FRONT || walker.waited > PATIENCE {
                        walker.wish = away * (HASTE * walker.brief.limits.speed);
                        walker.gives_way_to = Some(claimant as u32);
                        observer.on(CrowdEvent::GaveWay(other as u32));
                    }
                    settled[other] = true;
                    pushing.push_back(other);
                }
            }
        }
    }
}
