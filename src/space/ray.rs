//! Rays, and what they meet.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use crate::geometry::Bounds3;
use crate::machine::Probe;

/// The points `origin + t * direction` for t from 0 on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it goes in one unit of t.
    pub direction: DVec3,
}

impl Ray {
    /// The ray that is at `from` when t is 0 and at `to` when it is 1.
    pub fn between(from: DVec3, to: DVec3) -> Self {
        Self { origin: from, direction: to - from }
    }

    /// Its point at `t`.
    #[inline]
    pub fn at(self, t: f64) -> DVec3 {
        self.origin + self.direction * t
    }

    /// The same ray, with the same t, in another space.
    pub fn transformed(self, by: DAffine3) -> Self {
        Self { origin: by.transform_point3(self.origin), direction: by.transform_vector3(self.direction) }
    }

    /// The stretch of t that lies within a box.
    pub fn through(self, bounds: Bounds3) -> Option<Range<f64>> {
        let (mut enter, mut leave) = (0.0, f64::INFINITY);
        for axis in 0..3 {
            let (low, high) = (bounds.min[axis] - self.origin[axis], bounds.max[axis] - self.origin[axis]);
            if self.direction[axis] != 0.0 {
                let (a, b) = (low / self.direction[axis], high / self.direction[axis]);
                (enter, leave) = (a.min(b).max(enter), a.max(b).min(leave));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter..leave)
    }

    /// The t at which it enters a box, or infinity.
    pub fn entry(self, bounds: Bounds3) -> f64 {
        self.through(bounds).map_or(f64::INFINITY, |within| within.start)
    }

    /// The t at which it meets a plane.
    pub fn on_plane(self, point: DVec3, normal: DVec3) -> Option<f64> {
        Some((point - self.origin).dot(normal) / self.direction.dot(normal)).filter(|t| t.is_finite() && *t >= 0.0)
    }

    /// The t at which it meets a triangle, from either side (Möller and Trumbore, 1997).
    pub fn on_triangle(self, [a, b, c]: [DVec3; 3]) -> Option<f64> {
        /// A ray along a shared edge must not slip between the two triangles.
        const OVERLAP: f64 = 1e-9;
        let (ab, ac, offset) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(ac), offset.cross(ab));
        let [u, v, t] = [offset.dot(p), self.direction.dot(q), ac.dot(q)].map(|value| value / ab.dot(p));
        (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && t >= 0.0).then_some(t)
    }

    /// How far a point is from the ray.
    pub fn distance(self, at: DVec3) -> f64 {
        self.at(((at - self.origin).dot(self.direction) / self.direction.length_squared()).max(0.0)).distance(at)
    }
}

impl From<&Probe> for Ray {
    fn from(probe: &Probe) -> Self {
        Self { origin: probe.origin, direction: probe.direction }
    }
}
