//! A moving body with limited speed, acceleration and turn rate.
//!
//! The body takes a new velocity only if it could still brake to a halt along it in free space. Braking straight ahead
//! is therefore always safe, and it stays out of walls without breaking its limits.

use super::{Surroundings, Vector};

/// With a wall within this many stopping distances, a body keeps only this share of its speed toward its wish.
const CAUTION: f64 = 1.5;
const EASING: f64 = 0.9;

/// What a body can do. All three are positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The top speed, in units a second.
    pub speed: f64,
    /// The greatest change of velocity, in units a second squared.
    pub acceleration: f64,
    /// The fastest turn, in degrees a second.
    pub turn_rate: f64,
}

impl Limits {
    /// A nimble body: a third of a second to top speed, and a full turn in a second.
    pub fn for_speed(speed: f64) -> Self {
        Self { speed, acceleration: 3.0 * speed, turn_rate: 360.0 }
    }

    /// A look-ahead distance that suits these limits: twice the tightest turn at top speed.
    pub fn look_ahead(&self) -> f64 {
        2.0 * (self.speed * self.speed / self.acceleration).max(self.speed / self.turn_rate.to_radians())
    }

    /// The speed from which the body comes to rest exactly `distance` away, with half of its braking to spare.
    #[inline]
    pub fn arrival_speed(&self, distance: f64, dt: f64) -> f64 {
        self.speed.min((self.acceleration * distance).sqrt()).min(distance / dt)
    }

    /// How far the body goes in one tick at `speed` and then in braking to a halt.
    #[inline]
    fn stopping_distance(&self, speed: f64, dt: f64) -> f64 {
        let loss = self.acceleration * dt;
        let ticks = (speed / loss).floor();
        dt * (ticks + 1.0) * (speed - ticks * loss / 2.0)
    }
}

/// Where something is and how it moves. It moves the way that it faces, and can turn on the spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body<V> {
    /// Its centre.
    pub position: V,
    /// In units a second.
    pub velocity: V,
    /// The unit vector that it faces along.
    pub heading: V,
}

impl<V: Vector> Body<V> {
    /// A body at rest, facing along x.
    pub fn at(position: V) -> Self {
        Self { position, velocity: V::ZERO, heading: V::X }
    }

    /// The same body, facing a point.
    pub fn facing(self, point: V) -> Self {
        Self { heading: (point - self.position).direction().unwrap_or(self.heading), ..self }
    }

    /// In units a second.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.velocity.length()
    }

    /// The body in the same place, its velocity as near to `wish` as `dt` seconds within the limits bring it.
    #[inline]
    pub fn steered(&self, wish: V, limits: &Limits, dt: f64) -> Self {
        let wish = wish.at_most(limits.speed);
        let velocity = self.velocity + (wish - self.velocity).at_most(limits.acceleration * dt);
        // What is left of a velocity that has been cancelled is rounding, and has no direction worth facing.
        let velocity = if velocity.dot(velocity) > (1e-9 * limits.speed).powi(2) { velocity } else { V::ZERO };
        let wanted = velocity.direction().or_else(|| wish.direction()).unwrap_or(self.heading);
        let heading = self.heading.turned_toward(wanted, limits.turn_rate.to_radians() * dt);
        Self { position: self.position, velocity: heading * heading.dot(velocity).max(0.0), heading }
    }

    /// Moves for one tick of `dt` seconds, as near to `wish` as the limits allow and never out of free space.
    ///
    /// A body that is not in free space stays where it is: put it on the nearest free point first.
    #[inline]
    pub fn advance(&mut self, wish: V, limits: &Limits, dt: f64, around: &impl Surroundings<V>) {
        if !(dt > 0.0 && dt.is_finite()) || self.try_move(wish, CAUTION, limits, dt, around) {
            return;
        }
        let (wish, from) = (wish.at_most(limits.speed), self.position);
        let creep = limits.acceleration * dt;
        // Once it needs all of its braking it has none left to turn with, and must come to a halt. So it eases off
        // early.
        let pace = wish.direction().map_or(0.0, |way| EASING * way.dot(self.velocity)).max(3.0 * creep);
        if [wish.at_most(pace), wish].into_iter().any(|wish| self.try_move(wish, 1.0, limits, dt, around)) {
            return;
        }
        let seconds = limits.stopping_distance(self.speed() + creep, dt) / wish.length().max(creep);
        let glancing = (around.slide(from, from + wish * seconds) - from) / seconds;
        if self.try_move(glancing, 1.0, limits, dt, around) {
            return;
        }
        *self = self.steered(if self.speed() > creep { V::ZERO } else { glancing.at_most(creep) }, limits, dt);
        self.position = around.slide(from, from + self.velocity * dt);
        self.velocity = ((self.position - from) / dt).at_most(self.speed());
    }

    /// Makes the move if the way is then free for `room` times the distance that the body needs to stop.
    #[inline]
    fn try_move(&mut self, wish: V, room: f64, limits: &Limits, dt: f64, around: &impl Surroundings<V>) -> bool {
        let next = self.steered(wish, limits, dt);
        let speed = next.speed();
        let halt = self.position + next.heading * (room * limits.stopping_distance(speed, dt));
        let position = self.position + next.velocity * dt;
        // The short move is tested too, since rounding can put it inside a wall that the long one grazes.
        let safe = speed == 0.0 || (around.is_clear(self.position, halt) && around.is_clear(self.position, position));
        if safe {
            *self = Self { position, ..next };
        }
        safe
    }
}
