//! Pulls the string through a path: from an anchor, go straight to the furthest point of the path that can be seen.
//!
//! One pull leaves the string hooked on points that the search happened to choose, beyond the corners that really hold
//! it. So it is pulled again from the other end, and this time a point part way along a leg may become the anchor.

use glam::DVec3;

use super::sights::Sights;
use crate::flight::Volume;

/// How many times the string is pulled.
pub(super) const PULLS: usize = 3;
/// Into how many parts each leg is cut after the first pull.
const PARTS: usize = 8;

/// What one line-of-sight test of a pull led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tug {
    /// The point is seen, so a further one is tried.
    Further,
    /// It is hidden, so a nearer one is tried.
    Nearer,
    /// The furthest point seen is the new anchor.
    Anchored,
    /// The anchor sees the end, and this pull is over.
    Tight,
}

/// A path being pulled tight, in cell space. A *mark* counts parts of legs from its beginning.
#[derive(Clone, Debug, Default)]
pub(super) struct Pull {
    /// The path before this pull, and at the very end the result.
    pub slack: Vec<DVec3>,
    /// The anchors of this pull so far.
    pub taut: Vec<DVec3>,
    /// How many pulls are over.
    pub pulls: usize,
    parts: usize,
    /// The furthest mark that the anchor sees, the nearest that it does not, and the next leap while there is none.
    seen: usize,
    hidden: Option<usize>,
    leap: usize,
}

impl Pull {
    /// Starts on a path of at least two points.
    pub fn restart(&mut self, points: &[DVec3]) {
        self.slack.clear();
        self.slack.extend(points);
        self.pulls = 0;
        self.begin(1);
    }

    pub fn is_done(&self) -> bool {
        self.pulls == PULLS || self.slack.len() <= 2
    }

    /// The path as it stands, from the start.
    pub fn points(&self, points: &mut Vec<DVec3>) {
        points.clear();
        points.extend(&self.slack);
        if self.pulls % 2 == 1 {
            points.reverse();
        }
    }

    /// Makes one test.
    pub fn tug(&mut self, volume: &Volume, sights: &mut Sights) -> Tug {
        let mark = self.hidden.map_or((self.seen + self.leap).min(self.end()), |hidden| self.seen.midpoint(hidden));
        let is_seen = sights.test(volume, self.taut[self.taut.len() - 1], self.point_at(mark));
        if is_seen {
            (self.seen, self.leap) = (mark, 2 * self.leap);
        } else {
            self.hidden = Some(mark);
        }
        if self.hidden == Some(self.seen + 1) {
            self.anchor(self.seen);
        } else if self.seen < self.end() {
            return if is_seen { Tug::Further } else { Tug::Nearer };
        }
        if self.seen < self.end() {
            return Tug::Anchored;
        }
        self.anchor(self.end());
        self.slack.clear();
        self.slack.extend(self.taut.iter().rev());
        self.pulls += 1;
        self.begin(PARTS);
        Tug::Tight
    }

    fn begin(&mut self, parts: usize) {
        self.parts = parts;
        self.taut.clear();
        self.anchor(0);
    }

    /// An anchor always sees the end of its own leg.
    fn anchor(&mut self, mark: usize) {
        self.taut.push(self.point_at(mark));
        (self.seen, self.hidden, self.leap) = ((mark / self.parts + 1) * self.parts, None, self.parts);
    }

    fn end(&self) -> usize {
        (self.slack.len() - 1) * self.parts
    }

    fn point_at(&self, mark: usize) -> DVec3 {
        match (mark / self.parts, mark % self.parts) {
            (leg, 0) => self.slack[leg],
            (leg, part) => self.slack[leg].lerp(self.slack[leg + 1], part as f64 / self.parts as f64),
        }
    }
}
