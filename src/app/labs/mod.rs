//! One thin adapter for each lab: its panel, its tools, and which machines go to the debugger.

mod flight;
mod flock;
mod influence;
mod navmesh;
mod steering;
mod terrain;
mod traffic;

use egui::Ui;

use super::commands::{Command, Tool};
use super::debugger::Debugger;
use super::input::Input;
use super::notices::Notices;
use super::plan::PlanStage;
use super::space::SpaceStage;
use super::stage::{Claim, Pointer};
use crate::machine::{Layer, Sketch};
use crate::scene::{Document, Lab};

/// What a lab works with.
pub struct Bench<'a> {
    pub document: &'a mut Document,
    /// This lab's own.
    pub debugger: &'a mut Debugger,
    pub plan: &'a mut PlanStage,
    pub space: &'a mut SpaceStage,
    pub tool: &'a mut Tool,
    pub notices: &'a mut Notices,
    pub input: &'a Input,
}

/// A lab in the window. Its state starts afresh with each document, and only the lab that is shown is called.
pub trait LabView {
    /// Follows the scene, every frame after the input: asks for work where it changed, and hands results to the
    /// debugger. Returns whether something of its own is in motion, so that the window must not idle.
    fn update(&mut self, bench: &mut Bench) -> bool;

    /// What its worker is doing: see [`Worker::doing`](super::worker::Worker::doing).
    fn doing(&self) -> Option<String>;

    /// Its parameters, in the left panel.
    fn panel(&mut self, ui: &mut Ui, bench: &mut Bench);

    /// Its own tools, after the stage's.
    fn tools(&self, _document: &Document) -> &'static [Tool] {
        &[]
    }

    /// It sees the mouse first, while that is on the viewport. What it does not claim goes to the editor, and then to
    /// the debugger. Claim a whole drag or none of it.
    fn pointer(&mut self, _pointer: &Pointer, _bench: &mut Bench) -> Claim {
        None
    }

    /// It sees commands first. Returns whether this one was for it.
    fn obey(&mut self, _command: Command, _bench: &mut Bench) -> bool {
        false
    }

    /// Adds its markers and handles, every frame.
    fn draw(&mut self, _bench: &mut Bench, _sketch: &mut Sketch) {}

    /// The layers that the legend lists even while they are empty, so that it does not jump about.
    fn legend(&self, _document: &Document) -> Vec<Layer> {
        Vec::new()
    }

    /// What to say above the viewport while there is nothing to work on.
    fn how_to_begin(&self, _document: &Document) -> Option<&'static str> {
        None
    }

    /// How long its latest work took, for the status bar.
    fn timing(&self) -> String {
        String::new()
    }
}

pub fn view(lab: Lab) -> Box<dyn LabView> {
    match lab {
        Lab::Navmesh => Box::<navmesh::NavmeshLab>::default(),
        Lab::Flight => Box::<flight::FlightLab>::default(),
        Lab::Influence => Box::<influence::InfluenceLab>::default(),
        Lab::Flock => Box::<flock::FlockLab>::default(),
        Lab::Traffic => Box::<traffic::TrafficLab>::default(),
        Lab::Terrain => Box::<terrain::TerrainLab>::default(),
    }
}
