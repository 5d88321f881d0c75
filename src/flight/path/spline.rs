//! Replaces each leg of a path by a cubic curve, as round as the volume allows.
//!
//! A taut path touches the corners that it turns at, so a curve that cut them would never fit. These curves pass
//! through the turns and bulge outward. One that leaves free space has its handles shortened, down to a straight leg.

use glam::DVec3;

use super::Smoothing;
use super::sights::Sights;
use crate::flight::Volume;

/// The straight pieces that stand for one curve.
const PIECES: u32 = 8;
/// Handles shorter than this share of their full length are not worth trying.
const LEAST_TENSION: f64 = 0.1;

/// What came of trying one curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bend {
    /// It is clear, and is kept.
    Fits,
    /// It is blocked, and its handles are halved.
    Tightened,
    /// Even a tight one is blocked, so the leg stays straight.
    Straight,
}

/// A path being smoothed, in cell space.
#[derive(Clone, Debug, Default)]
pub(super) struct Spline {
    /// The smooth path so far.
    pub points: Vec<DVec3>,
    /// The leg to try next, and the share of its handles' full length.
    pub leg: usize,
    pub tension: f64,
    /// The control points of the curve tried last.
    pub controls: [DVec3; 4],
}

impl Spline {
    pub fn restart(&mut self, start: DVec3) {
        self.points.clear();
        self.points.push(start);
        (self.leg, self.tension) = (0, 1.0);
    }

    /// Tries one curve for the next leg of `path`.
    pub fn bend(&mut self, path: &[DVec3], kind: Smoothing, volume: &Volume, sights: &mut Sights) -> Bend {
        let (from, to) = (path[self.leg], path[self.leg + 1]);
        let [out, into] =
            [self.leg, self.leg + 1].map(|turn| handle(path, turn, from.distance(to), kind) * self.tension);
        self.controls = [from, from + out, to - into, to];
        let curve = self.curve();
        let is_clear = |piece: &[DVec3]| volume.frame().covers(piece[1]) && sights.test(volume, piece[0], piece[1]);
        let bend = if curve.windows(2).all(is_clear) {
            self.points.extend(&curve[1..]);
            Bend::Fits
        } else if self.tension / 2.0 >= LEAST_TENSION {
            self.tension /= 2.0;
            return Bend::Tightened;
        } else {
            self.points.push(to);
            Bend::Straight
        };
        (self.leg, self.tension) = (self.leg + 1, 1.0);
        bend
    }

    /// Points along the curve tried last.
    pub fn curve(&self) -> [DVec3; PIECES as usize + 1] {
        let [a, b, c, d] = self.controls;
        std::array::from_fn(|piece| {
            let t = piece as f64 / f64::from(PIECES);
            let s = 1.0 - t;
            a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
        })
    }
}

/// The handle at one turn of a path, for the curve along a leg of some length.
fn handle(path: &[DVec3], turn: usize, length: f64, kind: Smoothing) -> DVec3 {
    let (before, after) =
        (path[turn] - path[turn.saturating_sub(1)], path[(turn + 1).min(path.len() - 1)] - path[turn]);
    match kind {
        Smoothing::Straight => DVec3::ZERO,
        Smoothing::CatmullRom => (before + after) / (before.length() + after.length()) * length / 3.0,
        Smoothing::Bezier => {
            let shorter =
                [before, after].map(DVec3::length).into_iter().filter(|leg| *leg > 0.0).fold(length, f64::min);
            (before.normalize_or_zero() + after.normalize_or_zero()).normalize_or_zero() * shorter / 3.0
        }
    }
}
