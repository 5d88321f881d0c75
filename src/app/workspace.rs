//! One open document, with the labs and editors that work on it.

use std::sync::Arc;

use egui::Rect;
use macroquad::input::KeyCode;

use super::analysis::{Analysis, Desk};
use super::commands::{Command, Tool};
use super::debugger::{self, Debugger};
use super::input::Input;
use super::labs::{self, Bench, LabView};
use super::lens::Lens;
use super::notices::Notices;
use super::plan::PlanStage;
use super::queries::QueryList;
use super::render::{Pane, Picture};
use super::space::SpaceStage;
use super::stage::{Pointer, Stage};
use crate::machine::Sketch;
use crate::scene::{Document, Lab};

/// Who has the mouse until its button comes up.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Holder {
    #[default]
    Nobody,
    Lab,
    Stage,
}

pub struct Workspace {
    pub document: Document,
    /// What to call it until it has a file.
    pub title: String,
    pub lab: Lab,
    pub tool: Tool,
    pub notices: Notices,
    /// Queries from a file, to page through.
    pub queries: Option<QueryList>,
    labs: [(Box<dyn LabView>, Debugger); 6],
    analysis: Analysis,
    plan: PlanStage,
    space: SpaceStage,
    holder: Holder,
    panes: Vec<Rect>,
    pane: usize,
    /// What the mouse does now, and where it is.
    pub hint: &'static str,
    pub coordinates: String,
}

impl Workspace {
    pub fn new(document: Document, title: String) -> Self {
        Self {
            lab: document.scene().lab(),
            document,
            title,
            tool: Tool::SELECT,
            notices: Notices::default(),
            queries: None,
            labs: Lab::ALL.map(|lab| (labs::view(lab), Debugger::default())),
            analysis: Analysis::default(),
            plan: PlanStage::default(),
            space: SpaceStage::default(),
            holder: Holder::Nobody,
            panes: Vec::new(),
            pane: 0,
            hint: "",
            coordinates: String::new(),
        }
    }

    pub fn name(&self) -> String {
        self.document
            .path()
            .and_then(|path| path.file_name())
            .map_or(self.title.clone(), |name| name.to_string_lossy().into())
    }

    /// Whether its name is that of a level, or begins with it as `arena-merged.mesh` does with `arena.mesh`.
    pub fn is_called(&self, level: &std::path::Path) -> bool {
        self.name().starts_with(level.file_stem().unwrap_or_default().to_string_lossy().as_ref())
    }

    /// Puts a view in the place of a lab's own.
    pub fn plug(&mut self, lab: Lab, view: Box<dyn LabView>) {
        self.labs[lab as usize] = (view, Debugger::default());
    }

    pub fn view(&self) -> &dyn LabView {
        self.labs[self.lab as usize].0.as_ref()
    }

    /// The debugger that is shown: a comparison's, or else the lab's.
    pub fn debugger(&mut self) -> &mut Debugger {
        self.analysis.compare.debugger().unwrap_or(&mut self.labs[self.lab as usize].1)
    }

    /// The right panel's tabs, and what they work with.
    pub fn with_analysis(&mut self) -> (&mut Analysis, Desk<'_>) {
        let stage: &mut dyn Stage = if self.is_in_space() { &mut self.space } else { &mut self.plan };
        let (view, debugger) = &mut self.labs[self.lab as usize];
        let Self { document, lab, notices, .. } = self;
        (&mut self.analysis, Desk { document, lab, debugger, stage, notices, is_settled: view.doing().is_none() })
    }

    pub fn is_in_space(&self) -> bool {
        self.lab.study().is_in_space(self.document.scene())
    }

    /// The lab, and what it works with.
    pub fn with_lab<'a>(&'a mut self, input: &'a Input) -> (&'a mut dyn LabView, Bench<'a>) {
        let Self { document, tool, notices, plan, space, .. } = self;
        let (view, debugger) = &mut self.labs[self.lab as usize];
        (view.as_mut(), Bench { document, debugger, plan, space, tool, notices, input })
    }

    /// The stage that the lab plays on, and what it edits.
    pub fn with_stage(&mut self) -> (&mut dyn Stage, &mut Document, &mut Tool) {
        let stage: &mut dyn Stage = if self.is_in_space() { &mut self.space } else { &mut self.plan };
        (stage, &mut self.document, &mut self.tool)
    }

    pub fn tools(&mut self) -> Vec<Tool> {
        [&[Tool::SELECT], self.with_stage().0.tools(), self.view().tools(&self.document)].concat()
    }

    /// The keys that choose a lab or a tool.
    pub fn choose(&mut self, key: KeyCode) {
        use KeyCode::{Key1, Key2, Key3, Key4, Key5, Key6};
        self.lab = [Key1, Key2, Key3, Key4, Key5, Key6]
            .iter()
            .position(|digit| *digit == key)
            .map_or(self.lab, |index| Lab::ALL[index]);
        self.tool = self.tools().into_iter().find(|tool| tool.key == key).unwrap_or(self.tool);
    }

    /// Offers a command to the lab, the editor and the debugger in turn. Returns whether one of them took it.
    pub fn obey(&mut self, command: Command, input: &Input) -> bool {
        let (analysis, mut desk) = self.with_analysis();
        if analysis.obey(command, &mut desk) {
            return true;
        }
        let (view, mut bench) = self.with_lab(input);
        if view.obey(command, &mut bench) {
            return true;
        }
        let (stage, document, tool) = self.with_stage();
        if stage.obey(command, document, tool) || self.debugger().obey(command) {
            return true;
        }
        match command {
            Command::Undo => self.document.undo(),
            Command::Redo => self.document.redo(),
            Command::Cancel => self.tool = Tool::SELECT,
            _ => return false,
        }
        true
    }

    /// One frame of the viewport. Returns the lens, and whether anything is in motion.
    pub fn update(&mut self, ctx: &egui::Context, input: &Input, viewport: Rect) -> (Lens, bool) {
        if !self.tools().contains(&self.tool) {
            self.tool = Tool::SELECT;
        }
        // In a comparison, the mouse works in the pane that it is on, and the camera is the same in all.
        self.panes = self.analysis.compare.panes(viewport);
        if !input.is_any_held() {
            self.pane = self.panes.iter().position(|pane| pane.contains(input.at)).unwrap_or(0);
        }
        let viewport = self.panes.get(self.pane).copied().unwrap_or(viewport);
        let (stage, document, tool) = self.with_stage();
        let mut moving = stage.update(document, *tool, input, viewport);
        let (lens, probe) = (stage.camera().lens(viewport), stage.camera().probe(viewport, input.at));
        (self.hint, self.coordinates) =
            (stage.hint(), if input.over { stage.coordinates(&probe) } else { String::new() });
        let is_free = input.over && self.route(&Pointer { input, lens: &lens, probe });
        let is_still = !input.middle.held && !input.right.held;
        self.inspect(ctx, input, Some(&probe).filter(|_| is_free && is_still && self.panes.is_empty()));

        let (view, mut bench) = self.with_lab(input);
        moving |= view.update(&mut bench) || view.doing().is_some();
        self.debugger().update(input.seconds);
        let (analysis, mut desk) = self.with_analysis();
        moving |= analysis.update(&mut desk);
        if let Some(remark) = self.debugger().take_remark() {
            self.notices.say(remark);
        }
        if let Some(fault) = self.document.take_refusal() {
            self.notices.error(fault);
        }
        (lens, moving || self.debugger().is_busy())
    }

    /// Offers the mouse to the lab and then the editor. Returns whether it is left for the debugger.
    fn route(&mut self, pointer: &Pointer) -> bool {
        let button = pointer.input.left;
        let holder = if button.held && !button.pressed { self.holder } else { Holder::Nobody };
        let (view, mut bench) = self.with_lab(pointer.input);
        let lab = (holder != Holder::Stage).then(|| view.pointer(pointer, &mut bench)).flatten();
        let (stage, document, tool) = self.with_stage();
        let claim = lab.or_else(|| (holder != Holder::Lab).then(|| stage.pointer(pointer, document, tool)).flatten());
        self.holder = match (holder, lab, claim) {
            (Holder::Nobody, Some(_), _) => Holder::Lab,
            (Holder::Nobody, None, Some(_)) => Holder::Stage,
            _ => holder,
        };
        self.hint = claim.unwrap_or(self.hint);
        self.holder == Holder::Nobody && claim.is_none()
    }

    /// Tells what the debugger knows of the thing under the cursor, and passes it a click.
    fn inspect(&mut self, ctx: &egui::Context, input: &Input, probe: Option<&crate::machine::Probe>) {
        let debugger = self.debugger();
        let hint = if debugger.is_simulating() {
            "Click: follow it, and step into what it does"
        } else {
            "Click: run until it is touched"
        };
        let hovered =
            debugger.hover(probe).inspect(|(subject, view)| debugger::tooltip(ctx, input.at, *subject, view)).is_some();
        if probe.is_some() && input.left.clicked() {
            debugger.click();
        }
        if hovered {
            self.hint = hint;
        }
    }

    pub fn picture(&mut self, input: &Input, lens: &Lens) -> Picture {
        let (mut picture, mut sketch) = (Picture::default(), Sketch::default());
        let (view, mut bench) = self.with_lab(input);
        view.draw(&mut bench, &mut sketch);
        let (stage, document, _) = self.with_stage();
        stage.draw(document, lens, &mut sketch);
        self.analysis.draw(&mut sketch);
        picture.add(&Arc::new(sketch), None);
        picture.panes = self.panes.iter().map(|rect| Pane { rect: *rect, names: Vec::new() }).collect();
        let last = self.panes.len().saturating_sub(1);
        for (index, (name, role, sketch)) in self.analysis.compare.lanes().enumerate() {
            picture.add(sketch, Some(index.min(last)));
            if let Some(pane) = picture.panes.get_mut(index.min(last)) {
                pane.names.push((name.into(), role));
            }
        }
        if self.panes.is_empty() {
            for sketch in self.debugger().sketches() {
                picture.add(sketch, None);
            }
        }
        picture
    }
}
