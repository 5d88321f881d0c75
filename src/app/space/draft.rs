//! Drawing a new solid: drag its footprint on whatever the cursor is on, or click for one of the usual size.

use egui_phosphor::regular::{CUBE, CYLINDER, PROHIBIT, SPHERE};
use glam::{DVec3, Vec3Swizzles};
use macroquad::input::KeyCode;

use super::View;
use super::handles::{snap, tidy};
use crate::app::commands::Tool;
use crate::app::stage::Pointer;
use crate::scene::Obstacle;
use crate::scene::space::{Body, Shape};
use crate::space::Ray;

const BOX: Tool = Tool { name: "Box", icon: CUBE, key: KeyCode::R };
const BALL: Tool = Tool { name: "Sphere", icon: SPHERE, key: KeyCode::C };
const DRUM: Tool = Tool { name: "Cylinder", icon: CYLINDER, key: KeyCode::Y };
const NO_FLY: Tool = Tool { name: "No-fly zone", icon: PROHIBIT, key: KeyCode::N };
pub const TOOLS: [Tool; 4] = [BOX, BALL, DRUM, NO_FLY];

/// The width of a solid that is made by a click, in hundredths of the level.
const WIDTH: f64 = 8.0;

#[derive(Default)]
pub struct Draft {
    anchor: Option<DVec3>,
    /// What letting go would make.
    pub body: Option<Body>,
}

impl Draft {
    /// Returns the new body when the button comes up.
    pub fn pointer(&mut self, pointer: &Pointer, tool: Tool, unit: f64, view: &View) -> Option<Body> {
        let (button, ray) = (pointer.input.left, Ray::from(&pointer.probe));
        if button.pressed || !button.held {
            self.anchor = view.ground(ray).map(|at| snap(&view.grid_at(at), at));
        }
        let (anchor, grid) = (self.anchor?, view.grid_at(self.anchor?));
        let dragged = ray
            .on_plane(anchor, DVec3::Y)
            .filter(|_| button.held && button.dragged)
            .map(|t| snap(&grid, ray.at(t) - anchor));
        let [width, height] = [WIDTH, Obstacle::DEFAULT_HEIGHT].map(|size| grid.snap_length(size * unit).max(unit));
        let radius = dragged.map_or(width / 2.0, |reach| grid.snap_length(reach.xz().length()).max(unit / 10.0));
        let above = |at: DVec3, by: f64| (at + DVec3::Y * by).to_array().map(tidy).into();
        let shape = match tool {
            BALL => Shape::Sphere { center: above(anchor, radius), radius },
            DRUM => Shape::Cylinder { center: above(anchor, height / 2.0), radius, height },
            _ => Shape::Box {
                center: above(anchor + dragged.unwrap_or_default() / 2.0, height / 2.0),
                size: DVec3 { y: height, ..dragged.map_or(DVec3::splat(width), DVec3::abs) },
            },
        };
        self.body = Some(Body { no_fly: (tool == NO_FLY).then_some(true), ..shape.into() });
        self.body.take_if(|_| button.released)
    }
}
