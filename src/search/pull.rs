//! Pulls the string through a path: from an anchor, go straight to the furthest point of the path that can be reached.
//!
//! One pull leaves the string hooked on points that the search happened to choose, beyond the corners that really hold
//! it. So it is pulled again from the other end, and this time a point part way along a leg may become the anchor.

use crate::machine::{Cue, Phase};

/// How many times the string is pulled.
pub const PULLS: usize = 3;
/// Into how many parts each leg is cut after the first pull.
const PARTS: usize = 8;

static PULL: Phase = Phase {
    name: "Pull",
    title: "Pull the string",
    summary: "Cuts every corner that a straight line allows, from each end in turn.",
    code: &[
        "three times:",
        "  anchor = first point",
        "  try a line to a later point",
        "    if clear: try further on",
        "    if blocked: try nearer",
        "    anchor = furthest clear",
        "  at the end: reverse, subdivide",
    ],
};

/// What one test of a pull led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tug {
    /// The line is clear, so a further point is tried.
    Further,
    /// It is blocked, so a nearer one is tried.
    Nearer,
    /// The furthest point with a clear line is the new anchor.
    Anchored,
    /// The line to the end is clear, and this pull is over.
    Tight,
}

impl Tug {
    /// Its place in the pseudo-code.
    pub fn cue(self) -> Cue {
        PULL.line(3 + self as usize)
    }
}

/// A path being pulled tight. Its owner's `step` drives it.
#[derive(Clone, Debug)]
pub struct Pull<P> {
    slack: Vec<P>,
    taut: Vec<P>,
    pulls: usize,
    parts: usize,
    /// A *mark* counts parts of legs along the slack path. These are the furthest mark that the anchor sees, the
    /// nearest that it does not, and the next leap while there is none.
    seen: usize,
    hidden: Option<usize>,
    leap: usize,
}

impl<P> Default for Pull<P> {
    fn default() -> Self {
        Self { slack: Vec::new(), taut: Vec::new(), pulls: 0, parts: 1, seen: 0, hidden: None, leap: 1 }
    }
}

impl<P: Copy> Pull<P> {
    /// Starts on a path, each of whose points sees the next.
    pub fn restart(&mut self, points: &[P]) {
        self.slack.clear();
        self.slack.extend(points);
        self.pulls = 0;
        self.begin(1);
    }

    /// Whether there is nothing more to gain.
    pub fn is_done(&self) -> bool {
        self.pulls == PULLS || self.slack.len() <= 2
    }

    /// How many pulls are over.
    pub fn pulls(&self) -> usize {
        self.pulls
    }

    /// The path before this pull, in the direction of this pull.
    pub fn slack(&self) -> &[P] {
        &self.slack
    }

    /// The anchors of this pull so far.
    pub fn taut(&self) -> &[P] {
        &self.taut
    }

    /// Replaces `points` with the path after the last whole pull, from its start.
    pub fn result(&self, points: &mut Vec<P>) {
        points.clone_from(&self.slack);
        if self.pulls % 2 == 1 {
            points.reverse();
        }
    }

    /// Makes one test. `between` gives the point at some share of a leg.
    #[inline]
    pub fn tug(&mut self, between: impl Fn(P, P, f64) -> P, sees: impl FnOnce(P, P) -> bool) -> Tug {
        let Some(&anchor) = self.taut.last().filter(|_| !self.is_done()) else { return Tug::Tight };
        let (slack, parts, end) = (&self.slack, self.parts, (self.slack.len() - 1) * self.parts);
        let point_at = |mark: usize| match (mark / parts, mark % parts) {
            (leg, 0) => slack[leg],
            (leg, part) => between(slack[leg], slack[leg + 1], part as f64 / parts as f64),
        };
        let mark = self.hidden.map_or((self.seen + self.leap).min(end), |hidden| self.seen.midpoint(hidden));
        let is_seen = sees(anchor, point_at(mark));
        if is_seen {
            (self.seen, self.leap) = (mark, 2 * self.leap);
        } else {
            self.hidden = Some(mark);
        }
        let mut tug = if is_seen { Tug::Further } else { Tug::Nearer };
        if self.hidden == Some(self.seen + 1) {
            self.taut.push(point_at(self.seen));
            // An anchor always sees the end of its own leg.
            (self.seen, self.hidden, self.leap, tug) = ((self.seen / parts + 1) * parts, None, parts, Tug::Anchored);
        }
        if self.seen < end {
            return tug;
        }
        self.taut.push(point_at(end));
        self.slack.clear();
        self.slack.extend(self.taut.iter().rev());
        self.pulls += 1;
        self.begin(PARTS);
        Tug::Tight
    }

    fn begin(&mut self, parts: usize) {
        self.taut.clear();
        self.taut.extend(self.slack.first());
        (self.parts, self.seen, self.hidden, self.leap) = (parts, parts, None, parts);
    }
}
