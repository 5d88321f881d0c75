//! What boids need to know of a level, in the plan or in space.

use glam::DVec3;

use crate::flight::Volume;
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

impl Habitat for Volume {
    fn bounds(&self) -> Bounds3 {
        self.frame().bounds()
    }

    /// Cuts the leaf at the box's low corner out of it, and does the same with what is left.
    fn is_open(&self, region: Bounds3) -> bool {
        let (mut left, hair) = (vec![region], 1e-6 * self.frame().cell());
        while let Some(mut part) = left.pop() {
            let Some(leaf) = self.leaf_at(part.min) else { return false };
            let end = self.frame().bounds_of(leaf.cube).max.max(part.min);
            for axis in 0..3 {
                let mut beyond = part;
                beyond.min[axis] = end[axis] + hair;
                if end[axis] < beyond.min[axis] && !beyond.is_empty() {
                    left.push(beyond);
                    part.max[axis] = end[axis];
                }
            }
        }
        true
    }

    fn nearest_free(&self, at: DVec3) -> Option<DVec3> {
        Self::nearest_free(self, at, None).map(|(free, _)| free)
    }
}
