//! What boids need to know of a level, in the plan or in space.

use glam::DVec3;

use crate::geometry::Bounds3;
use crate::steering::Surroundings;

/// Free space for boids. A plan is one with no height, at y = 0.
pub trait Habitat: Surroundings<DVec3> + Send + Sync {
    /// The box that holds all of it.
    fn bounds(&self) -> Bounds3;

    /// Whether the whole of a box is free.
    fn is_open(&self, region: Bounds3) -> bool;

    /// The free point nearest to `at`, if there is any.
    fn nearest_free(&self, at: DVec3) -> Option<DVec3>;
}

impl Surroundings<DVec3> for Bounds3 {
    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.contains(from) && self.contains(to)
    }
}

/// A box with nothing in it.
impl Habitat for Bounds3 {
    fn bounds(&self) -> Bounds3 {
        *self
    }

    fn is_open(&self, region: Bounds3) -> bool {
        self.is_clear(region.min, region.max)
    }

    fn nearest_free(&self, at: DVec3) -> Option<DVec3> {
        Some(self.nearest(at))
    }
}
