//! Rounding what the mouse gives, so that shapes line up and the saved numbers stay short.

use glam::DVec2;

use crate::geometry::Bounds2;
use crate::machine::{Layer, Role, Sketch};

/// The least distance between the lines that are drawn, in points.
const LEAST_PITCH: f64 = 14.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    pub snaps: bool,
    /// The user's spacing. Without one it follows the zoom.
    pub spacing: Option<f64>,
    /// Points on screen for one unit.
    pub scale: f64,
}

/// The multiple of `step` that is nearest to `value`, without the noise of binary fractions.
pub fn round_to(value: f64, step: f64) -> f64 {
    let decimals = (1e4 / power_below(step)).round().max(1.0);
    ((value / step).round() * step * decimals).round() / decimals + 0.0
}

/// The greatest power of ten that is not above `value`.
pub fn power_below(value: f64) -> f64 {
    10f64.powi(value.log10().floor() as i32)
}

/// The least of 1, 2 or 5 times a power of ten that is not below `value`.
pub fn round_step(value: f64) -> f64 {
    let power = power_below(value);
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| *step >= value).unwrap_or(10.0 * power)
}

impl Grid {
    /// The spacing that suits the zoom.
    pub fn fitting_spacing(&self) -> f64 {
        round_step(LEAST_PITCH / self.scale)
    }

    fn step(&self) -> f64 {
        if self.snaps { self.spacing.unwrap_or(self.fitting_spacing()) } else { power_below(1.0 / self.scale) }
    }

    /// A length on the grid, or if snapping is off, with no more decimals than a pixel can tell.
    pub fn snap_length(&self, length: f64) -> f64 {
        round_to(length, self.step())
    }

    /// The same for a point.
    pub fn snap(&self, at: DVec2) -> DVec2 {
        at.to_array().map(|value| self.snap_length(value)).into()
    }

    pub fn draw(&self, sketch: &mut Sketch, area: Bounds2) {
        if !self.snaps || area.is_empty() {
            return;
        }
        let step = self.step() * (LEAST_PITCH / 2.0 / self.scale / self.step()).ceil();
        let lines = |from: f64, to: f64| {
            ((from / step).ceil() as i64..=(to / step).floor() as i64).map(move |index| index as f64 * step)
        };
        let columns = lines(area.min.x, area.max.x).map(|x| [area.min.y, area.max.y].map(|y| DVec2::new(x, y)));
        let rows = lines(area.min.y, area.max.y).map(|y| [area.min.x, area.max.x].map(|x| DVec2::new(x, y)));
        sketch.on(Layer::new("Grid", Role::Grid)).segments(columns.chain(rows));
    }
}
