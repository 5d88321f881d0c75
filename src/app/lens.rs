//! What a camera sees this frame: the way between the world and the screen.

use egui::{Pos2, Rect, pos2};
use glam::{DMat4, DVec3, Vec4Swizzles};

use crate::machine::Probe;

/// How near the cursor must be to something, in points.
pub const REACH: f32 = 7.0;

#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// The part of the window that shows the world, in points.
    pub viewport: Rect,
    /// In GL's convention, with depth from -1 to 1.
    pub clip_from_world: DMat4,
    /// The points that one unit of the world takes on screen, where the clip w is 1.
    pub scale: f64,
    /// Whether near things hide far ones.
    pub has_depth: bool,
}

impl Lens {
    /// Where a point is on screen, unless it is behind the camera.
    pub fn project(&self, at: DVec3) -> Option<Pos2> {
        let clip = self.clip_from_world * at.extend(1.0);
        let (share, half) = ((clip.xy() / clip.w).as_vec2(), self.viewport.size() / 2.0);
        (clip.w > 0.0)
            .then(|| pos2(self.viewport.center().x + share.x * half.x, self.viewport.center().y - share.y * half.y))
    }

    /// The viewport as GL wants it: x, y, width and height in pixels from the bottom left.
    pub fn pixel_viewport(&self, pixels_per_point: f32) -> [i32; 4] {
        let (rect, window_height) = (self.viewport * pixels_per_point, macroquad::miniquad::window::screen_size().1);
        [rect.left(), window_height - rect.bottom(), rect.width().max(1.0), rect.height().max(1.0)]
            .map(|value| value.round() as i32)
    }
}

/// A way of looking at the level.
pub trait Camera {
    fn lens(&self, viewport: Rect) -> Lens;

    /// The ray under a point of the screen.
    fn probe(&self, viewport: Rect, at: Pos2) -> Probe;
}
