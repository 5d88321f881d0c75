//! The tools that draw a new obstacle.

use egui_phosphor::regular as icons;
use glam::DVec2;
use macroquad::input::KeyCode;

use super::grid::{Grid, power_below, round_to};
use super::handles::tidy;
use crate::app::commands::Tool;
use crate::app::stage::{Claim, Pointer};
use crate::geometry::{Filled, Shape};
use crate::machine::{Num, Role, Sketch};

const POLYGON: Tool = Tool { name: "Polygon", icon: icons::PENTAGON, key: KeyCode::P };
const RECTANGLE: Tool = Tool { name: "Rectangle", icon: icons::RECTANGLE, key: KeyCode::R };
const CIRCLE: Tool = Tool { name: "Circle", icon: icons::CIRCLE, key: KeyCode::C };
const WALL: Tool = Tool { name: "Wall", icon: icons::LINE_SEGMENTS, key: KeyCode::W };
pub const TOOLS: [Tool; 4] = [POLYGON, RECTANGLE, CIRCLE, WALL];

/// How thick a new wall looks, in points.
const WALL_LOOK: f64 = 9.0;

/// The shape being drawn.
#[derive(Default)]
pub struct Draft {
    tool: Option<Tool>,
    points: Vec<DVec2>,
    /// Where the next point would go, while the cursor is on the viewport.
    cursor: Option<DVec2>,
    grid: Grid,
}

impl Draft {
    pub fn follow(&mut self, tool: Tool) {
        let tool = Some(tool).filter(|tool| TOOLS.contains(tool));
        if std::mem::replace(&mut self.tool, tool) != tool {
            self.clear();
        }
        self.cursor = None;
    }

    pub fn is_begun(&self) -> bool {
        !self.points.is_empty()
    }

    pub fn clear(&mut self) {
        self.points.clear();
    }

    pub fn take_back(&mut self) {
        self.points.pop();
    }

    /// The shape, if there is enough of it. The draft is then empty.
    pub fn take(&mut self) -> Option<Shape> {
        self.shape(&self.points).inspect(|_| self.clear())
    }

    /// Returns whether the shape is finished.
    pub fn pointer(&mut self, pointer: &Pointer, grid: &Grid) -> bool {
        let (button, at) = (pointer.input.left, grid.snap(pointer.probe.plan()));
        (self.cursor, self.grid) = (Some(at), *grid);
        let is_near = |point: Option<&DVec2>| {
            point.is_some_and(|point| point.distance(pointer.probe.plan()) <= pointer.probe.reach)
        };
        match self.tool {
            // Two corners, or a centre and a rim: from a drag, or from two clicks.
            Some(RECTANGLE | CIRCLE) if button.pressed && self.points.is_empty() => self.points.push(at),
            Some(RECTANGLE | CIRCLE) if button.released && self.is_begun() && !is_near(self.points.first()) => {
                let is_whole = self.shape(&[self.points[0], at]).is_some();
                self.points.extend(is_whole.then_some(at));
                return is_whole;
            }
            Some(POLYGON | WALL) if pointer.input.right.clicked() => return true,
            Some(POLYGON | WALL) if button.pressed && self.points.len() > 2 && is_near(self.points.first()) => {
                self.points.extend((self.tool == Some(WALL)).then_some(self.points[0]));
                return true;
            }
            Some(POLYGON | WALL) if button.pressed && is_near(self.points.last()) => return true,
            Some(POLYGON | WALL)
                if (button.pressed || (button.released && button.dragged && self.is_begun()))
                    && self.points.last() != Some(&at) =>
            {
                self.points.push(at);
            }
            _ => {}
        }
        false
    }

    pub fn hint(&self) -> Claim {
        Some(match self.tool? {
            RECTANGLE => "Drag from corner to corner  •  G: snap to the grid  •  Esc: select",
            CIRCLE => "Drag from the centre to the rim  •  G: snap to the grid  •  Esc: select",
            _ if self.is_begun() => {
                "Click: add a point  •  Enter or double-click: finish  •  Backspace: take one back  •  Esc: cancel"
            }
            _ => "Click: place the first point  •  G: snap to the grid  •  Esc: select",
        })
    }

    fn shape(&self, points: &[DVec2]) -> Option<Shape> {
        let tidy = |value| tidy(value, &self.grid);
        match (self.tool?, points) {
            (POLYGON, [_, _, _, ..]) => Some(Shape::Polygon(points.to_vec())),
            (WALL, [_, _, ..]) => {
                let thickness = WALL_LOOK / self.grid.scale;
                Some(Shape::Wall { points: points.to_vec(), thickness: round_to(thickness, power_below(thickness)) })
            }
            (RECTANGLE, &[a, b]) if a.cmpne(b).all() => {
                Some(Shape::Rect { center: tidy((a + b) / 2.0), size: tidy((b - a).abs()), angle: None })
            }
            (CIRCLE, &[center, rim]) => Some(self.grid.snap_length(center.distance(rim)))
                .filter(|radius| *radius > 0.0)
                .map(|radius| Shape::Circle { center, radius }),
            _ => None,
        }
    }

    pub fn draw(&self, sketch: &mut Sketch) {
        let points: Vec<_> = self.points.iter().copied().chain(self.cursor.filter(|_| self.tool.is_some())).collect();
        let marks = sketch.on(Role::Handle).dots(&points);
        let Some(shape) = self.shape(&points) else {
            marks.polyline(&points);
            return;
        };
        let filled = Filled::of(&shape);
        marks.fill(&filled).outlines(&filled.rings);
        match shape {
            Shape::Rect { size, .. } => marks.label(points[1], format!("{} × {}", Num(size.x), Num(size.y))),
            Shape::Circle { radius, .. } => marks.label(points[1], format!("radius {}", Num(radius))),
            _ => marks.polyline(&points),
        };
    }
}
