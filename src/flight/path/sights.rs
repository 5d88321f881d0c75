//! Line-of-sight tests, counted, with the latest few kept for drawing.

use glam::DVec3;

use crate::flight::{Sight, Volume};

const KEPT: usize = 16;

/// The tests are in cell space.
#[derive(Clone, Debug, Default)]
pub(super) struct Sights {
    count: usize,
    /// Test `n` is at `n % KEPT`.
    recent: [Option<Sight>; KEPT],
}

impl Sights {
    /// Whether one point sees another.
    #[inline]
    pub fn test(&mut self, volume: &Volume, from: DVec3, to: DVec3) -> bool {
        let hit = volume.trace(from, to);
        self.recent[self.count % KEPT] = Some(Sight { from, to, hit });
        self.count += 1;
        hit.is_none()
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// The latest tests, the newest first.
    pub fn recent(&self) -> impl Iterator<Item = Sight> {
        (0..self.count).rev().take(KEPT).filter_map(|test| self.recent[test % KEPT])
    }
}
