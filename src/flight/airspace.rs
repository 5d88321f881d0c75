//! Where a flyer may go: the volume, and at times the open air beyond it.

use std::sync::Arc;

use glam::DVec3;

use super::Volume;
use super::volume::INSET;
use crate::space::Ray;
use crate::steering::Surroundings;

/// A volume's free space. Beyond its edge there are no leaves, so the solids themselves are asked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Airspace<'a> {
    pub volume: &'a Arc<Volume>,
    /// Whether the edge may be crossed.
    pub is_open: bool,
}

impl Surroundings<DVec3> for Airspace<'_> {
    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        let (frame, bounds) = (self.volume.frame(), self.volume.frame().bounds());
        if !self.is_open || (bounds.contains(from) && bounds.contains(to)) {
            return self.volume.sees(from, to);
        }
        let outside = |from, to| from == to || self.volume.space().is_clear(from, to, self.volume.settings().radius);
        let ray = Ray::between(from, to);
        let Some(within) = ray.through(bounds).filter(|within| within.start <= 1.0) else { return outside(from, to) };
        let [enter, leave] = [within.start, within.end.min(1.0)].map(|t| ray.at(t));
        let inner = bounds.grown(-INSET * frame.cell());
        self.volume.sees(inner.nearest(enter), inner.nearest(leave))
            && (bounds.contains(from) || outside(from, enter))
            && (bounds.contains(to) || outside(leave, to))
    }
}
