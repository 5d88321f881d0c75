//! The exact tests that keep a boid in free space, made on its position as it is stored, after rounding.

use glam::DVec3;

use super::airspace::local_vector;
use super::{Boid, Setting};
use crate::steering::Vector;

impl Setting {
    /// Finishes a move from `from` that may have met an obstacle or the bounds.
    #[inline(never)]
    pub(super) fn land<const D: usize>(&self, from: [f32; D], boid: &mut Boid<D>) {
        let (size, wanted) = (self.airspace.size::<D>(), boid.position);
        let within = self.within(wanted);
        if !self.is_clear(from, within) {
            let start = self.airspace.world(from);
            let end = self.airspace.habitat().slide(start, self.airspace.world(within));
            let slid = self.within(self.airspace.local(end));
            boid.position = if self.is_clear(from, slid) { slid } else { from };
            // A boid that can get little further along the wall is in a corner, and turns back.
            let onward = (end - start)
                .direction()
                .filter(|_| 10.0 * start.distance(end) > start.distance(self.airspace.world(within)));
            boid.heading = onward.map_or(boid.heading.map(|along| -along), local_vector);
            return;
        }
        let side = |axis: usize| f32::from(wanted[axis] > size[axis]) - f32::from(wanted[axis] < 0.0);
        let [entry, beyond] = [within, wanted].map(|at| std::array::from_fn(|axis| at[axis] - side(axis) * size[axis]));
        if self.wrap && within != wanted && self.is_clear(entry, self.within(beyond)) {
            boid.position = self.within(beyond);
        } else {
            boid.position = within;
            for axis in (0..D).filter(|axis| side(*axis) != 0.0) {
                boid.heading[axis] *= -1.0;
            }
        }
    }

    /// The free position nearest to a point.
    pub(super) fn settle<const D: usize>(&self, at: DVec3) -> [f32; D] {
        let stored = |at: DVec3| self.within(self.airspace.local(at));
        if self.is_free(stored(at)) {
            return stored(at);
        }
        // The nearest free point is on a wall, and rounding may put it back inside: try a little way all round it.
        let nearest = self.airspace.habitat().nearest_free(self.airspace.world(stored(at))).unwrap_or(at);
        let nudge = 1e-6 * self.airspace.habitat().bounds().extent();
        let around = (0..27).map(|way| DVec3::from_array([1, 3, 9].map(|digit| f64::from(way / digit % 3 - 1))));
        around.map(|way| stored(nearest + way * nudge)).find(|at| self.is_free(*at)).unwrap_or(stored(nearest))
    }

    pub(super) fn is_free<const D: usize>(&self, at: [f32; D]) -> bool {
        self.within(at) == at && self.is_clear(at, at)
    }

    fn is_clear<const D: usize>(&self, from: [f32; D], to: [f32; D]) -> bool {
        let airspace = &self.airspace;
        airspace.walls().is_empty() || airspace.habitat().is_clear(airspace.world(from), airspace.world(to))
    }

    /// The nearest position within the bounds. What is not a number goes to their corner.
    fn within<const D: usize>(&self, at: [f32; D]) -> [f32; D] {
        let size = self.airspace.size::<D>();
        std::array::from_fn(|axis| at[axis].max(0.0).min(size[axis]))
    }
}
