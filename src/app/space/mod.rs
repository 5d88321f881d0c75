//! Space: the 3D cameras, picture and editor.

mod camera;
mod draft;
mod ends;
mod handles;
mod panel;
mod select;
mod staged;

use std::sync::Arc;

use egui::{Rect, Ui};
use glam::DVec3;
use macroquad::input::KeyCode;

pub use ends::SpaceEnds;
pub use staged::{Solved, Staged, World};

use super::commands::{Command, Tool};
use super::input::Input;
use super::lens::{Camera, Lens};
use super::plan::Grid;
use super::stage::{Claim, Pointer, Stage};
use super::widgets;
use crate::machine::{Layer, Num, Probe, Role, Sketch};
use crate::picture::{SpacePicture, outline};
use crate::scene::{Document, Viewpoint};
use crate::space::{Ray, Space};
use camera::{Mode, SpaceCamera};
use draft::Draft;
use select::Selector;

const MODES: [(Mode, &str, &str); 3] = [
    (Mode::Orbit, "Orbit", "Drag to go round the level  (X: next)"),
    (Mode::Fly, "Free", "Hold the right button to look about, and fly with W A S D, Q and E"),
    (Mode::Chase, "Chase", "Follow the agent from behind"),
];

/// What the user sees, and what the cursor can therefore point at.
#[derive(Default)]
struct View {
    camera: SpaceCamera,
    /// The level, with moving solids where they are shown.
    space: Option<Arc<Space>>,
    snaps: bool,
}

impl View {
    /// The grid that rounds what the mouse gives near some place.
    fn grid_at(&self, at: DVec3) -> Grid {
        Grid { snaps: self.snaps, spacing: None, scale: 1.0 / self.camera.grain(at) }
    }

    /// The solid under a ray, and how far off it is. A no-fly zone counts only from outside.
    fn pick(&self, ray: Ray) -> Option<(usize, f64)> {
        let space = self.space.as_ref()?;
        let zone = space.cast(ray, |solid| solid.flags.no_fly && !solid.contains(ray.origin));
        zone.into_iter().chain(space.first_seen(ray)).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn ground(&self, ray: Ray) -> Option<DVec3> {
        self.space.as_ref()?.pointed_at(ray)
    }
}

#[derive(Default)]
pub struct SpaceStage {
    /// The time that moving solids are shown at. A lab sets it in every frame, or it is 0.
    pub seconds: f64,
    /// The position and heading of what the chase camera follows, likewise.
    pub chased: Option<[DVec3; 2]>,
    view: View,
    is_glass: bool,
    picture: SpacePicture,
    selector: Selector,
    draft: Draft,
    adder: panel::Adder,
}

impl SpaceStage {
    /// Where a ray meets a solid or the floor.
    pub fn ground(&self, ray: Ray) -> Option<DVec3> {
        self.view.ground(ray)
    }

    /// Whether the right button was clicked, and not held still to fly the camera with the keys.
    pub fn is_right_click(&self, input: &Input) -> bool {
        input.right.clicked() && !self.view.camera.has_flown
    }

    /// A point with no more decimals than the screen can tell, or on the grid if that is on.
    pub fn snap(&self, at: DVec3) -> DVec3 {
        handles::snap(&self.view.grid_at(at), at)
    }

    /// The level directions that are right and ahead on screen.
    pub fn bearings(&self) -> [DVec3; 2] {
        let right = self.view.camera.axes()[0];
        [right, DVec3::Y.cross(right)]
    }

    /// Adds a line from a point down to whatever is under it, so that its depth can be read.
    pub fn drop_line(&self, from: DVec3, sketch: &mut Sketch) {
        if let Some(space) = &self.view.space {
            drop_line(space, from, sketch);
        }
    }
}

fn drop_line(space: &Space, from: DVec3, sketch: &mut Sketch) {
    if let Some(foot) = space.pointed_at(Ray { origin: from, direction: DVec3::NEG_Y }) {
        let radius = space.bounds().extent() / 160.0;
        sketch.on(Layer::new("Drop lines", Role::Guide)).line(from, foot);
        sketch
            .on(Layer::new("Drop lines", Role::Wall).weight(50).opacity(25))
            .circle(foot + DVec3::Y * radius / 4.0, radius);
    }
}

impl Stage for SpaceStage {
    fn camera(&self) -> &dyn Camera {
        &self.view.camera
    }

    fn viewpoint(&self) -> Viewpoint {
        self.view.camera.viewpoint()
    }

    fn look_from(&mut self, viewpoint: Option<Viewpoint>) {
        self.view.camera.look_from(viewpoint);
    }

    fn tools(&self) -> &'static [Tool] {
        &draft::TOOLS
    }

    fn update(&mut self, document: &Document, tool: Tool, input: &Input, viewport: Rect) -> bool {
        let (space, seconds) = (document.level().space(), std::mem::take(&mut self.seconds));
        self.selector.follow(&space, input.left.held);
        if tool != Tool::SELECT {
            self.selector.chosen.clear();
        }
        self.draft.body = None;
        let bounds = space.bounds();
        self.view.space =
            Some(if seconds > 0.0 && space.has_motion() { Arc::new(space.after(seconds)) } else { space });
        for _ in input
            .keys
            .iter()
            .filter(|(key, with, repeat)| *key == KeyCode::X && with.is_none() && !repeat && !input.typing)
        {
            self.view.camera.set_mode(MODES[(self.view.camera.mode() as usize + 1) % MODES.len()].0);
        }
        let pointed =
            (input.wheel != 0.0).then(|| self.ground(Ray::from(&self.view.camera.probe(viewport, input.at)))).flatten();
        self.view.camera.steer(input, viewport, bounds, pointed.map(|at| bounds.nearest(at)), self.chased.take())
    }

    fn pointer(&mut self, pointer: &Pointer, document: &mut Document, tool: &mut Tool) -> Claim {
        if draft::TOOLS.contains(tool) {
            if let Some(body) = self.draft.pointer(pointer, *tool, document.scene().space().unit(), &self.view) {
                self.selector.add("Draw", vec![Arc::new(body)], document);
                *tool = Tool::SELECT;
            }
            return Some("Drag: draw its footprint  •  Click: one of the usual size  •  Esc: cancel");
        }
        let claim = (*tool == Tool::SELECT).then(|| self.selector.pointer(pointer, document, &self.view)).flatten();
        let is_turning = claim.is_none() && pointer.input.left.held && pointer.input.left.dragged;
        if is_turning {
            self.view.camera.turn(pointer.input.motion);
        }
        claim.or(is_turning.then(|| self.hint()))
    }

    fn obey(&mut self, command: Command, document: &mut Document, tool: &mut Tool) -> bool {
        match command {
            Command::FrameAll => self.view.camera.frame_all(),
            Command::ToggleSnap => self.view.snaps ^= true,
            Command::Cancel if *tool != Tool::SELECT => *tool = Tool::SELECT,
            Command::SelectAll => {
                *tool = Tool::SELECT;
                return self.selector.obey(command, document);
            }
            _ => return self.selector.obey(command, document),
        }
        true
    }

    fn selection_panel(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut mode = Some(self.view.camera.mode());
        if widgets::segmented(ui, &mut mode, Mode::Orbit, &MODES) {
            self.view.camera.set_mode(mode.unwrap_or_default());
        }
        panel::selection(ui, &mut self.selector, document);
    }

    fn level_panel(&mut self, ui: &mut Ui, document: &mut Document) {
        widgets::folding(ui, "Level", false, |ui| {
            self.adder.buttons(ui, &mut self.selector, document);
            panel::bounds(ui, document);
            let tooltip = "Draw solids like glass, to see into rooms and cellars";
            self.is_glass ^= widgets::toggle(ui, "See through solids", tooltip, &mut Some(self.is_glass), false);
            let (label, tooltip) = (Command::ToggleSnap.label(), Command::ToggleSnap.tooltip());
            self.view.snaps ^= widgets::toggle(ui, label, &tooltip, &mut Some(self.view.snaps), false);
        });
        self.adder.dialog(ui, &mut self.selector, document);
    }

    fn draw(&mut self, document: &Document, _: &Lens, sketch: &mut Sketch) {
        self.picture.draw(&document.level().space(), self.seconds, self.is_glass, sketch);
        self.selector.draw(document, &self.view, sketch);
        if let Some(body) = &self.draft.body {
            outline(&document.level().solid(body), sketch.on(Role::Handle));
        }
    }

    fn hint(&self) -> &'static str {
        match self.view.camera.mode() {
            Mode::Fly => {
                "Hold the right button: look about, and fly with W A S D Q E  •  Click: select  •  F: see it all"
            }
            _ => "Drag: orbit  •  Middle or Shift+right drag: pan  •  Wheel: zoom  •  Click: select  •  X: next camera",
        }
    }

    fn coordinates(&self, probe: &Probe) -> String {
        self.ground(probe.into())
            .map(|at| format!("x {}  y {}  z {}", Num(at.x), Num(at.y), Num(at.z)))
            .unwrap_or_default()
    }
}
