//! The two worlds that labs play in, the plan and space: each a camera, a picture of the level and an editor.

use egui::{Rect, Ui};

use super::commands::{Command, Tool};
use super::input::Input;
use super::lens::{Camera, Lens};
use crate::machine::{Probe, Sketch};
use crate::scene::{Document, Viewpoint};

/// The cursor in the viewport.
pub struct Pointer<'a> {
    pub input: &'a Input,
    pub lens: &'a Lens,
    /// The ray under it.
    pub probe: Probe,
}

/// The answer to a pointer: `Some` claims it, with what the mouse does now for the status bar.
pub type Claim = Option<&'static str>;

pub trait Stage {
    fn camera(&self) -> &dyn Camera;

    /// Where the camera is, for a bookmark.
    fn viewpoint(&self) -> Viewpoint;

    /// Puts the camera there, or frames the whole level.
    fn look_from(&mut self, viewpoint: Option<Viewpoint>);

    /// Its tools, after [`Tool::SELECT`].
    fn tools(&self) -> &'static [Tool];

    /// Follows the level and moves the camera. Returns whether anything is still in motion.
    fn update(&mut self, document: &Document, tool: Tool, input: &Input, viewport: Rect) -> bool;

    /// Edits by the mouse. This is called only while the lab does not claim it.
    fn pointer(&mut self, pointer: &Pointer, document: &mut Document, tool: &mut Tool) -> Claim;

    /// Returns whether the command was for it.
    fn obey(&mut self, command: Command, document: &mut Document, tool: &mut Tool) -> bool;

    /// The controls under the tools, for what is selected.
    fn selection_panel(&mut self, ui: &mut Ui, document: &mut Document);

    /// The controls after the lab's own, for the level as a whole.
    fn level_panel(&mut self, ui: &mut Ui, document: &mut Document);

    /// Adds the level, the grid and the handles.
    fn draw(&mut self, document: &Document, lens: &Lens, sketch: &mut Sketch);

    /// What the mouse does when it is on nothing.
    fn hint(&self) -> &'static str;

    /// Where the cursor is, for the status bar.
    fn coordinates(&self, probe: &Probe) -> String;
}
