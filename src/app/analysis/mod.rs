//! The right panel's tabs beside the debugger: why a path is what it is, comparing runs, the audit, and what is kept.

mod audit;
mod compare;
mod keep;
mod why;

use std::sync::Arc;

use egui::Ui;

pub use compare::Compare;

use super::commands::Command;
use super::debugger::Debugger;
use super::notices::Notices;
use super::stage::Stage;
use super::widgets;
use super::worker::Worker;
use crate::machine::Sketch;
use crate::scene::{Document, Lab, Level, Overrides, Scene};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Steps,
    Why,
    Compare,
    Audit,
    Keep,
}

const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Steps, "Steps", "The debugger: pseudo-code, variables and the open list"),
    (Tab::Why, "Why", "Why this path is not the shortest, or why there is none"),
    (Tab::Compare, "Compare", "Run several algorithms or settings together"),
    (Tab::Audit, "Audit", "Try thousands of queries, and find the worst"),
    (Tab::Keep, "Keep", "Checks and bookmarks, saved in the scene"),
];

/// What the tabs work with.
pub struct Desk<'a> {
    pub document: &'a mut Document,
    pub lab: &'a mut Lab,
    /// The lab's own.
    pub debugger: &'a mut Debugger,
    pub stage: &'a mut dyn Stage,
    pub notices: &'a mut Notices,
    /// Whether the lab has caught up with the scene, so that it will not replace what its debugger is given.
    pub is_settled: bool,
}

impl Desk<'_> {
    /// The level, with the lab that is shown as its lab.
    fn level(&self) -> Level {
        let level = self.document.level();
        Level { scene: Arc::new(Scene { lab: Some(*self.lab), ..Scene::clone(&level.scene) }), ..level.clone() }
    }

    /// What a result was worked out from, to tell when it is out of date.
    fn state(&self) -> State {
        State(Arc::clone(self.document.scene()), *self.lab)
    }

    fn configure(&mut self, label: &str, mut overrides: Overrides) {
        let (study, mut outcome) = (self.lab.study(), Ok(()));
        self.document.edit(label, |scene| outcome = study.configure(scene, &mut overrides));
        outcome.unwrap_or_else(|error| self.notices.error(error));
    }

    /// Says so, if the lab has no paths to look into.
    fn lacks_paths(&self, ui: &mut Ui) -> bool {
        let lacks = self.level().scene.radius().is_none();
        if lacks {
            ui.add_space(8.0);
            widgets::note(ui, "This is for the labs that find paths: Navmesh, Flight, Traffic and Terrain.");
        }
        lacks
    }
}

#[derive(Clone)]
struct State(Arc<Scene>, Lab);

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

#[derive(Default)]
pub struct Analysis {
    pub tab: Tab,
    pub compare: Compare,
    why: why::Why,
    audit: audit::AuditTab,
    keep: keep::Keep,
}

impl Analysis {
    pub fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.add_space(6.0);
        let mut tab = Some(self.tab);
        widgets::tabs(ui, &mut tab, &TABS);
        let asked = match tab.unwrap_or_default() {
            Tab::Steps => {
                self.compare.debugger().unwrap_or(desk.debugger).panel(ui);
                None
            }
            Tab::Why => self.why.panel(ui, desk),
            Tab::Compare => self.compare.panel(ui, desk),
            Tab::Audit => self.audit.panel(ui, desk),
            Tab::Keep => self.keep.panel(ui, desk),
        };
        self.tab = asked.or(tab).unwrap_or_default();
    }

    /// Returns whether any work is under way.
    pub fn update(&mut self, desk: &mut Desk) -> bool {
        // A comparison lasts while it is stepped, and ends when the user turns to another question.
        if !matches!(self.tab, Tab::Steps | Tab::Compare) {
            self.compare.stop();
        }
        [
            self.why.update(desk, self.tab),
            self.compare.update(desk),
            self.audit.update(desk),
            self.keep.update(desk, self.tab),
        ]
        .contains(&true)
    }

    pub fn obey(&mut self, command: Command, desk: &mut Desk) -> bool {
        self.keep.obey(command, desk)
    }

    pub fn draw(&self, sketch: &mut Sketch) {
        self.why.draw(sketch, self.tab);
        if self.tab == Tab::Audit {
            self.audit.draw(sketch);
        }
    }

    /// The caption of the bookmark that is being shown.
    pub fn caption(&self) -> Option<&str> {
        self.keep.caption()
    }
}

/// Shows what a worker is doing, with a button that cancels it. Returns whether it is at work.
fn progress<T>(ui: &mut Ui, worker: &mut Worker<T>) -> bool {
    let Some(doing) = worker.doing() else { return false };
    ui.add_space(6.0);
    ui.add(
        egui::ProgressBar::new(worker.share().unwrap_or(0.0)).desired_height(5.0).fill(ui.visuals().hyperlink_color),
    );
    widgets::note(ui, if doing.is_empty() { "Working" } else { &doing });
    if widgets::buttons(ui, &[("Cancel", "Stop this work")]).is_some() {
        worker.cancel();
    }
    true
}
