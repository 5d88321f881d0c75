//! The plan: its camera, its picture and its editor.

mod camera;
mod draft;
mod grid;
mod handles;
mod panel;
mod select;

use egui::{Rect, Ui};

pub use grid::{Grid, round_step, round_to};

use super::commands::{Command, Tool};
use super::input::Input;
use super::lens::{Camera, Lens};
use super::stage::{Claim, Pointer, Stage};
use crate::machine::{Num, Probe, Sketch};
use crate::picture::PlanPicture;
use crate::scene::{Document, Viewpoint};
use camera::PlanCamera;
use draft::Draft;
use select::Selector;

#[derive(Default)]
pub struct PlanStage {
    /// Labs round what the user places with this too.
    pub grid: Grid,
    camera: PlanCamera,
    picture: PlanPicture,
    selector: Selector,
    draft: Draft,
}

impl PlanStage {
    /// Lets go of the obstacles, as when a lab selects something of its own.
    pub fn deselect(&mut self) {
        self.selector.clear();
    }

    /// Adds the drawn shape, if it is whole, and selects it.
    fn finish(&mut self, document: &mut Document) -> bool {
        let Some(shape) = self.draft.take() else { return false };
        let obstacle = crate::scene::Obstacle::new(shape);
        if document.edit("Draw", |scene| scene.plan_mut().obstacles.push(obstacle)) {
            self.selector.select_last(1, document);
        }
        true
    }
}

impl Stage for PlanStage {
    fn camera(&self) -> &dyn Camera {
        &self.camera
    }

    fn viewpoint(&self) -> Viewpoint {
        self.camera.viewpoint()
    }

    fn look_from(&mut self, viewpoint: Option<Viewpoint>) {
        self.camera.look_from(viewpoint);
    }

    fn tools(&self) -> &'static [Tool] {
        &draft::TOOLS
    }

    fn update(&mut self, document: &Document, tool: Tool, input: &Input, viewport: Rect) -> bool {
        let plan = document.scene().plan();
        self.camera.steer(input, viewport, plan.bounds);
        self.grid.scale = self.camera.scale;
        self.picture.of(&plan);
        self.selector.follow(&plan, tool);
        self.draft.follow(tool);
        false
    }

    fn pointer(&mut self, pointer: &Pointer, document: &mut Document, tool: &mut Tool) -> Claim {
        if *tool == Tool::SELECT {
            return self.selector.pointer(pointer, document, &self.picture, &self.grid);
        }
        if self.draft.pointer(pointer, &self.grid) {
            self.finish(document);
        }
        self.draft.hint()
    }

    fn obey(&mut self, command: Command, document: &mut Document, tool: &mut Tool) -> bool {
        match command {
            Command::FrameAll => self.camera.framing = true,
            Command::ToggleSnap => self.grid.snaps ^= true,
            Command::Finish => return self.finish(document),
            Command::Cancel if self.draft.is_begun() => self.draft.clear(),
            Command::Delete | Command::Undo if self.draft.is_begun() => self.draft.take_back(),
            Command::Cancel if *tool != Tool::SELECT => *tool = Tool::SELECT,
            _ => {
                let obeyed = self.selector.obey(command, document, &self.grid);
                if obeyed && command == Command::SelectAll {
                    *tool = Tool::SELECT;
                }
                return obeyed;
            }
        }
        true
    }

    fn selection_panel(&mut self, ui: &mut Ui, document: &mut Document) {
        panel::selection(ui, &mut self.selector, document, &self.grid);
    }

    fn level_panel(&mut self, ui: &mut Ui, document: &mut Document) {
        panel::level(ui, document, &mut self.grid);
    }

    fn draw(&mut self, document: &Document, lens: &Lens, sketch: &mut Sketch) {
        let (plan, visible) = (document.scene().plan(), self.camera.visible(lens.viewport));
        sketch.include(self.picture.of(&plan));
        self.grid.draw(sketch, visible.intersection(plan.bounds));
        self.selector.draw(sketch, &plan, &self.picture, &self.grid, visible);
        self.draft.draw(sketch);
    }

    fn hint(&self) -> &'static str {
        "Drag: select  •  Wheel: zoom  •  Right drag: pan  •  ← →: step  •  Space: play"
    }

    fn coordinates(&self, probe: &Probe) -> String {
        format!("x {}  y {}", Num(probe.plan().x), Num(probe.plan().y))
    }
}
