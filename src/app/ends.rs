//! A start and a goal on the plan that the user can drag.

use glam::DVec2;

use super::commands::Tool;
use super::labs::Bench;
use super::stage::{Claim, Pointer};
use crate::machine::{Layer, Role, Sketch};

#[derive(Default)]
pub struct EndHandles {
    hovered: Option<usize>,
    held: Option<usize>,
}

impl EndHandles {
    /// Returns the claim on the pointer, and the ends if one of them was moved.
    pub fn pointer(&mut self, mut ends: [DVec2; 2], pointer: &Pointer, bench: &Bench) -> (Claim, Option<[DVec2; 2]>) {
        let (at, button) = (pointer.probe.plan(), pointer.input.left);
        let under =
            (0..2).rfind(|end| *bench.tool == Tool::SELECT && ends[*end].distance(at) <= 1.6 * pointer.probe.reach);
        self.held = if button.pressed { under } else { self.held.filter(|_| button.held) };
        self.hovered = if button.held { self.held } else { under };
        let moved = self.held.filter(|_| button.dragged).map(|end| {
            ends[end] = bench.plan.grid.snap(at);
            ends
        });
        (self.hovered.map(|end| ["Drag: move the start", "Drag: move the goal"][end]), moved)
    }

    pub fn draw(&mut self, ends: [DVec2; 2], sketch: &mut Sketch) {
        sketch.ends(ends);
        if let Some(end) = self.hovered.take() {
            sketch.on(Layer::from(Role::Portal).weight(320).opacity(60)).dot(ends[end]);
        }
    }
}
