//! Follows a path by steering at a point further along it, the furthest within reach that can be seen.
//!
//! Progress only grows, and only as far as a point that has been seen, so the follower cannot skip to a part of the
//! path behind a thin wall. It slows before a bend so that the swing stays small, and brakes to land on the end.

use std::sync::Arc;

use super::surroundings::last_passing;
use super::{Body, Limits, Surroundings, Vector};

/// A point within this share of the look-ahead distance has been reached.
const REACHED: f64 = 1e-3;
/// How wide the body may swing at a bend, as a share of the look-ahead distance.
const SWING: f64 = 0.25;

/// A path, and how far along it a body has come. A clone shares the path.
#[derive(Clone, Debug, PartialEq)]
pub struct Follower<V> {
    points: Arc<[V]>,
    /// The length of the path up to each point.
    marks: Arc<[f64]>,
    look_ahead: f64,
    /// The distances along the path of the body and of the point that it steers at.
    progress: f64,
    aim: f64,
    /// The leg that `progress` is on, from the point of this number to the next.
    leg: usize,
    lost: bool,
}

impl<V: Vector> Follower<V> {
    /// Starts on a path, whose first point is where the body is. [`Limits::look_ahead`] gives a good distance.
    pub fn new(path: impl IntoIterator<Item = V>, look_ahead: f64) -> Self {
        let mut points: Vec<V> = path.into_iter().filter(|point| point.length().is_finite()).collect();
        points.dedup_by(|next, last| (*next - *last).direction().is_none());
        let mut length = 0.0;
        let legs = points.windows(2).map(|leg| {
            length += leg[0].distance(leg[1]);
            length
        });
        let marks = std::iter::once(0.0).chain(legs).collect();
        let look_ahead = look_ahead.max(f64::MIN_POSITIVE);
        Self { points: points.into(), marks, look_ahead, progress: 0.0, aim: 0.0, leg: 0, lost: false }
    }

    /// Starts afresh on this path with its bends moved outward by up to `margin`, where there is room. A shortest path
    /// touches every corner; this one gives them a berth.
    pub fn widened(&self, margin: f64, around: &impl Surroundings<V>) -> Self {
        let mut points = self.points.to_vec();
        for (index, three) in self.points.windows(3).enumerate() {
            let (before, bend, after) = (points[index], three[1], three[2]);
            let legs = (bend - three[0]).direction().zip((bend - after).direction());
            let outward = legs.map(|(a, b)| a + b).filter(|sum| sum.length() > 1e-6).and_then(V::direction);
            // A bend in the open needs no berth, and would only be made sharper.
            let is_tight = |outward: &V| !around.is_clear(bend, bend - *outward * margin);
            let Some(outward) = outward.filter(is_tight) else { continue };
            // Twice the room is asked for, so that the bend never moves past the middle of a door.
            let fits = |shift: &f64| {
                let moved = bend + outward * *shift;
                around.is_clear(bend, moved + outward * *shift)
                    && around.is_clear(before, moved)
                    && around.is_clear(moved, after)
            };
            let shift = [margin, margin / 2.0, margin / 4.0].into_iter().find(fits);
            points[index + 1] = bend + outward * shift.unwrap_or(0.0);
        }
        Self::new(points, self.look_ahead)
    }

    /// The whole path.
    pub fn points(&self) -> &[V] {
        &self.points
    }

    /// The points that have not been passed.
    pub fn ahead(&self) -> &[V] {
        &self.points[(self.leg + 1).min(self.points.len().saturating_sub(1))..]
    }

    /// The end of the path, unless it is empty.
    pub fn goal(&self) -> Option<V> {
        self.points.last().copied()
    }

    /// The look-ahead point, unless the path is empty.
    pub fn aim(&self) -> Option<V> {
        self.goal().map(|_| self.point_at(self.aim))
    }

    /// The length of the path that is behind the body.
    pub fn progress(&self) -> f64 {
        self.progress
    }

    /// The length of the path that is left.
    pub fn remaining(&self) -> f64 {
        self.length() - self.progress
    }

    /// Whether nothing further along the path could be seen on the last tick. It is then time to plan again.
    pub fn is_lost(&self) -> bool {
        self.lost
    }

    /// Whether the body is on the end of the path.
    pub fn has_arrived(&self, body: &Body<V>) -> bool {
        let is_there = |goal: V| goal.distance(body.position) <= REACHED * self.look_ahead;
        self.aim >= self.length() && self.goal().is_none_or(is_there)
    }

    /// Moves the body along the path for one tick.
    #[inline]
    pub fn drive(&mut self, body: &mut Body<V>, limits: &Limits, dt: f64, around: &impl Surroundings<V>) {
        let wish = self.wish(body, limits, dt, around);
        body.advance(wish, limits, dt, around);
    }

    /// Moves the look-ahead point on, and gives the velocity that follows the path.
    pub fn wish(&mut self, body: &Body<V>, limits: &Limits, dt: f64, around: &impl Surroundings<V>) -> V {
        if self.points.is_empty() {
            return V::ZERO;
        }
        self.catch_up(body.position);
        self.look(body.position, around);
        let offset = self.point_at(self.aim) - body.position;
        let Some(direction) = offset.direction().filter(|_| !self.has_arrived(body)) else { return V::ZERO };
        let left = offset.length() + self.length() - self.aim;
        direction * limits.arrival_speed(left, dt).min(self.bend_speed(direction, limits))
    }

    /// Moves `progress` to the nearest point that is no further than the aim.
    fn catch_up(&mut self, position: V) {
        let (start, mut least) = (self.progress, f64::INFINITY);
        for leg in (self.leg..self.points.len() - 1).take_while(|leg| self.marks[*leg] <= self.aim) {
            let (from, direction) = (self.points[leg], self.direction_of(leg));
            let along = self.marks[leg] + direction.dot(position - from);
            let mark = along.min(self.aim).min(self.marks[leg + 1]).max(self.marks[leg]).max(start);
            let gap = position.distance(from + direction * (mark - self.marks[leg]));
            // A tie goes to the later leg, or a path that doubles back would never be left.
            if gap <= least + REACHED * self.look_ahead {
                (least, self.progress, self.leg) = (gap, mark, leg);
            }
        }
    }

    /// Moves `aim` to the furthest point within reach that can be seen.
    fn look(&mut self, position: V, around: &impl Surroundings<V>) {
        let sees = |mark: f64| around.is_clear(position, self.point_at(mark));
        let far = (self.progress + self.look_ahead).max(self.aim).min(self.length());
        if sees(far) {
            (self.aim, self.lost) = (far, false);
        } else {
            let bend_after = |mark: f64| self.marks.get(self.leg_at(mark) + 1).map_or(far, |bend| *bend);
            let known = [self.aim, bend_after(self.progress), self.progress].into_iter().find(|mark| sees(*mark));
            let mut aim = known.unwrap_or(self.progress);
            while bend_after(aim) < far && sees(bend_after(aim)) {
                aim = bend_after(aim);
            }
            if aim < far {
                aim = last_passing(aim, bend_after(aim).min(far), sees);
            }
            self.lost = aim <= self.progress + REACHED * self.look_ahead;
            self.aim = aim;
        }
        // Aiming at its own feet would hold the body still for ever.
        if self.point_at(self.aim).distance(position) <= REACHED * REACHED * self.look_ahead {
            self.aim = (self.aim + SWING * self.look_ahead).min(self.length());
        }
    }

    /// The greatest speed from which every coming bend can be taken within the allowed swing.
    fn bend_speed(&self, direction: V, limits: &Limits) -> f64 {
        let horizon = self.progress + limits.speed * limits.speed / limits.acceleration;
        let coming = (self.leg + 1..self.points.len() - 1).take_while(|leg| self.marks[*leg] < horizon);
        let speeds = coming.map(|leg| {
            let radius = SWING * self.look_ahead / (1.0 - direction.dot(self.direction_of(leg))).max(1e-9);
            let squared = (limits.acceleration * radius).min((limits.turn_rate.to_radians() * radius).powi(2));
            (squared + limits.acceleration * (self.marks[leg] - self.progress).max(0.0)).sqrt()
        });
        speeds.fold(limits.speed, f64::min)
    }

    fn length(&self) -> f64 {
        self.marks[self.marks.len() - 1]
    }

    #[inline]
    fn direction_of(&self, leg: usize) -> V {
        (self.points[leg + 1] - self.points[leg]) / (self.marks[leg + 1] - self.marks[leg]).max(f64::MIN_POSITIVE)
    }

    /// The last point at or before a distance along the path that is not behind the body.
    #[inline]
    fn leg_at(&self, mark: f64) -> usize {
        self.leg + self.marks[self.leg + 1..].iter().take_while(|bend| **bend <= mark).count()
    }

    #[inline]
    fn point_at(&self, mark: f64) -> V {
        match self.leg_at(mark) {
            last if last + 1 == self.points.len() => self.points[last],
            leg => self.points[leg] + self.direction_of(leg) * (mark - self.marks[leg]),
        }
    }
}
