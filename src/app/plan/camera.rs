//! Looking straight down on the plan.

use egui::{Pos2, Rect};
use glam::{DMat4, DVec2, DVec4, Vec3Swizzles};

use super::grid::{power_below, round_to};
use crate::app::input::Input;
use crate::app::lens::{Camera, Lens, REACH};
use crate::geometry::Bounds2;
use crate::machine::{Position, Probe};
use crate::scene::{Point, Viewpoint};

const MARGIN: f64 = 40.0;
const ZOOM_PER_NOTCH: f64 = 1.2;

#[derive(Clone, Copy, Debug)]
pub struct PlanCamera {
    center: DVec2,
    /// Points on screen for one unit.
    pub scale: f64,
    /// Whether it keeps the whole level in view, as it does until the user moves it.
    pub framing: bool,
    /// The height of the viewport, in points.
    height: f64,
}

impl Default for PlanCamera {
    fn default() -> Self {
        Self { center: DVec2::ZERO, scale: 1.0, framing: true, height: 1.0 }
    }
}

fn wide(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

impl PlanCamera {
    pub fn world_from_screen(&self, viewport: Rect, at: Pos2) -> DVec2 {
        self.center + wide(at - viewport.center()) / self.scale
    }

    pub fn visible(&self, viewport: Rect) -> Bounds2 {
        Bounds2::around([viewport.min, viewport.max].map(|corner| self.world_from_screen(viewport, corner)))
    }

    pub fn viewpoint(&self) -> Viewpoint {
        let step = power_below(1.0 / self.scale);
        let center = Point::Plan(self.center.to_array().map(|value| round_to(value, step)).into());
        Viewpoint { center, span: round_to(self.height / self.scale, step), yaw: None, pitch: None }
    }

    pub fn look_from(&mut self, viewpoint: Option<Viewpoint>) {
        self.framing = viewpoint.is_none();
        if let Some(Viewpoint { center, span, .. }) = viewpoint {
            (self.center, self.scale) = (center.in_space().xz(), self.height / span);
        }
    }

    /// Pans, and zooms about the cursor.
    pub fn steer(&mut self, input: &Input, viewport: Rect, level: Bounds2) {
        let fitting = ((wide(viewport.size()) - 2.0 * MARGIN).max(DVec2::ONE) / level.size()).min_element();
        self.height = f64::from(viewport.height()).max(1.0);
        let panning = input.middle.held || (input.right.held && input.right.dragged);
        self.framing &= !panning && input.wheel == 0.0;
        // The level must not move under a drag, though its bounds or the panels may.
        if self.framing && !input.left.held {
            (self.center, self.scale) = (level.center(), fitting);
        }
        if panning {
            self.center -= wide(input.motion) / self.scale;
        }
        if input.wheel != 0.0 {
            let held = self.world_from_screen(viewport, input.at);
            self.scale = (self.scale * ZOOM_PER_NOTCH.powf(input.wheel.into())).clamp(fitting / 20.0, fitting * 2e4);
            self.center += held - self.world_from_screen(viewport, input.at);
        }
    }
}

impl Camera for PlanCamera {
    fn lens(&self, viewport: Rect) -> Lens {
        let zoom = 2.0 * self.scale / wide(viewport.size()).max(DVec2::ONE) * DVec2::new(1.0, -1.0);
        let shift = -self.center * zoom;
        let clip_from_world =
            DMat4::from_cols(DVec4::X * zoom.x, DVec4::ZERO, DVec4::Y * zoom.y, DVec4::new(shift.x, shift.y, 0.0, 1.0));
        Lens { viewport, clip_from_world, scale: self.scale, has_depth: false }
    }

    fn probe(&self, viewport: Rect, at: Pos2) -> Probe {
        Probe::over(self.world_from_screen(viewport, at), f64::from(REACH) / self.scale)
    }
}
