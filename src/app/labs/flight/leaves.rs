//! The volume as it is drawn: through the lens, with fresh leaves flashing and the hovered one's links.

use std::sync::Arc;

use crate::flight::layers::{LEAF, REBUILT};
use crate::flight::{Lens, Revision, Volume, thinned};
use crate::geometry::Bounds3;
use crate::machine::{Sketch, Subject, Timeline};
use crate::space::Ray;

/// How long a flash lasts, in seconds.
const FLASH: f64 = 0.7;

#[derive(Default)]
pub struct Leaves {
    pub hovered: Option<Subject>,
    drawn: Option<(Revision, Lens)>,
    sketch: Arc<Sketch>,
    fresh: Vec<Bounds3>,
    /// The seconds that are left of the flash.
    glow: f64,
}

impl Leaves {
    /// Returns whether a flash is still fading.
    pub fn fade(&mut self, seconds: f64) -> bool {
        self.glow = (self.glow - seconds.min(FLASH / 20.0)).max(0.0);
        self.glow > 0.0
    }

    pub fn is_cut(&self) -> bool {
        self.drawn.as_ref().is_some_and(|(_, lens)| lens.cut.is_some())
    }

    pub fn pick(&self, volume: &Volume, ray: Ray) -> Option<Subject> {
        self.drawn.as_ref()?.1.pick(volume, ray).map(|leaf| Subject { kind: LEAF, id: leaf.id })
    }

    pub fn draw(&mut self, volume: &Volume, lens: Lens, shown: Option<&Timeline>, sketch: &mut Sketch) {
        let is_changed = self.drawn.as_ref().is_none_or(|(revision, _)| !revision.is_of(volume));
        if is_changed {
            self.fresh = lens.fresh(volume);
            // Solids that move by themselves flash all the time, so they do it faintly.
            let glow = if volume.space().has_motion() { FLASH / 2.0 } else { FLASH };
            self.glow = if self.fresh.is_empty() { 0.0 } else { glow };
        }
        if is_changed || self.drawn.as_ref().is_some_and(|(_, drawn)| *drawn != lens) {
            (self.sketch, self.drawn) = (Arc::new(lens.sketch(volume)), Some((volume.revision(), lens)));
        }
        sketch.include(&self.sketch);
        if self.glow > 0.0 {
            let layer = REBUILT.opacity((f64::from(REBUILT.opacity) * self.glow / FLASH) as u16);
            sketch.on(thinned(layer, self.fresh.len())).boxes.extend(&self.fresh);
        }
        if let Some((leaf, shown)) = self.hovered.take().zip(shown) {
            sketch.include(&Arc::new(shown.describe(leaf).sketch));
        }
    }
}
