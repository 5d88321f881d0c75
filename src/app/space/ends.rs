//! A start and a goal in space that the user can drag.

use glam::DVec3;

use super::SpaceStage;
use super::handles::{on_line, snap};
use crate::app::lens::REACH;
use crate::app::stage::{Claim, Pointer};
use crate::machine::{Layer, Role, Sketch};
use crate::space::Ray;

#[derive(Default)]
pub struct SpaceEnds {
    hovered: Option<usize>,
    held: Option<usize>,
}

impl SpaceEnds {
    /// Returns the claim on the pointer, and the end that was moved with its new place. An end that is `grounded` goes
    /// where the cursor points. Any other slides on the level, or with Shift up and down.
    pub fn pointer(
        &mut self,
        ends: [DVec3; 2],
        grounded: bool,
        pointer: &Pointer,
        stage: &SpaceStage,
    ) -> (Claim, Option<(usize, DVec3)>) {
        let (button, ray) = (pointer.input.left, Ray::from(&pointer.probe));
        let under = (0..2).rfind(|end| {
            pointer.lens.project(ends[*end]).is_some_and(|at| at.distance(pointer.input.at) <= 1.8 * REACH)
        });
        self.held = if button.pressed { under } else { self.held.filter(|_| button.held) };
        self.hovered = if button.held { self.held } else { under };
        let moved = self.held.filter(|_| button.dragged).and_then(|end| {
            let at = ends[end];
            let to = match () {
                () if grounded => stage.ground(ray)?,
                () if pointer.input.modifiers.shift => at + DVec3::Y * on_line(ray, at, DVec3::Y)?,
                () => ray.at(ray.on_plane(at, DVec3::Y)?),
            };
            Some((end, snap(&stage.view.grid_at(to), to)))
        });
        (
            self.hovered
                .map(|_| if grounded { "Drag: move it" } else { "Drag: slide it  •  Shift+drag: raise or lower it" }),
            moved,
        )
    }

    pub fn draw(&mut self, ends: [DVec3; 2], sketch: &mut Sketch) {
        sketch.ends(ends);
        if let Some(end) = self.hovered.take() {
            sketch.on(Layer::from(Role::Handle).weight(260).opacity(40)).dot(ends[end]);
        }
    }
}
