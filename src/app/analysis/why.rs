//! The Why tab: the account of the scene's query, and of a path from the user's own game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Ui;
use egui_file_dialog::FileDialog;

use super::{Desk, State, Tab, progress};
use crate::app::worker::Worker;
use crate::app::{files, widgets};
use crate::audit::{Contender, Diagnosis, Log, LoggedPath, shrink};
use crate::machine::{Count, Sketch};
use crate::scene::traffic::Mode;
use crate::scene::{Lab, LabError, read_text};

/// A text and its shapes, or why there is none.
type Account = Result<(String, Arc<Sketch>), String>;

#[derive(Default)]
pub struct Why {
    asked: Option<State>,
    worker: Worker<Result<Diagnosis, LabError>>,
    diagnosis: Option<Result<Diagnosis, LabError>>,
    sketch: Arc<Sketch>,
    /// Whether the user is stepping through what was explained, so that its shapes should stay.
    is_followed: bool,
    shrinker: Worker<Result<String, String>>,
    /// A dialog, and whether it is for saving a shrunk scene rather than loading a path.
    dialog: Option<(FileDialog, bool)>,
    pasted: String,
    judged: Option<(State, String)>,
    judge: Worker<Account>,
    logged: Option<Account>,
}

impl Why {
    pub fn update(&mut self, desk: &mut Desk, tab: Tab) -> bool {
        if self.asked != Some(desk.state()) {
            self.is_followed = false;
            if tab == Tab::Why {
                let level = desk.level();
                self.worker.submit(move |progress| Diagnosis::of(&level, progress));
                self.asked = Some(desk.state());
            }
        }
        // An account of the scene as it was may stay for a moment, so that a drag does not flicker.
        if self.worker.doing().is_some_and(|doing| !doing.is_empty()) {
            (self.diagnosis, self.sketch) = (None, Arc::default());
        }
        if let Some(diagnosis) = self.worker.poll() {
            self.sketch = diagnosis.as_ref().map(|diagnosis| Arc::new(diagnosis.sketch.clone())).unwrap_or_default();
            self.diagnosis = Some(diagnosis);
        }
        if tab == Tab::Why
            && !self.judged.as_ref().is_some_and(|(state, text)| *state == desk.state() && *text == self.pasted)
        {
            let (level, text) = (desk.level(), self.pasted.clone());
            self.judged = Some((desk.state(), text.clone()));
            self.judge.submit(move |_| {
                let points = Log::read(&text, level.scene.lab().study().takes_xyz(&level.scene));
                let points = points.map_err(|error| {
                    error.line.map_or(error.cause.clone(), |line| format!("Line {line}: {}", error.cause))
                })?;
                LoggedPath::judge(&level, &points)
                    .map(|path| (path.text, Arc::new(path.sketch)))
                    .map_err(|error| error.to_string())
            });
        }
        self.logged = self.judge.poll().or(self.logged.take()).filter(|_| !self.pasted.trim().is_empty());
        match self.shrinker.poll() {
            Some(Ok(done)) => desk.notices.say(done),
            Some(Err(error)) => desk.notices.error(error),
            None => {}
        }
        self.worker.doing().or(self.judge.doing()).or(self.shrinker.doing()).is_some()
    }

    pub fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Tab> {
        if desk.lacks_paths(ui) {
            return None;
        }
        widgets::section(ui, "This path");
        if *desk.lab == Lab::Traffic && desk.document.scene().traffic.mode() != Mode::Route {
            widgets::note(ui, "This tab explains one route, and the lab shows something else.");
            if widgets::buttons(ui, &[("Show one route", "Show the way from a start to a goal")]).is_some() {
                desk.document.edit("Show one route", |scene| scene.traffic.show = Some(Mode::Route));
            }
            (self.diagnosis, self.sketch) = (None, Arc::default());
        } else if self.diagnosis.is_none()
            && self.asked == Some(desk.state())
            && self.worker.doing().is_none()
            && widgets::buttons(ui, &[("Explain it", "Take up the work that was cancelled")]).is_some()
        {
            self.asked = None;
        }
        let next = self.account(ui, desk);
        if self.worker.doing().is_some_and(|doing| !doing.is_empty()) {
            progress(ui, &mut self.worker);
        }
        progress(ui, &mut self.shrinker);
        self.own_path(ui, desk);
        if let Some((mut dialog, is_saving)) = self.dialog.take() {
            match dialog.update(ui.ctx()).state() {
                egui_file_dialog::DialogState::Open => self.dialog = Some((dialog, is_saving)),
                egui_file_dialog::DialogState::Picked(path) if is_saving => self.shrink_to(path, desk),
                egui_file_dialog::DialogState::Picked(path) => {
                    read_text(&path).map_or_else(|error| desk.notices.error(error), |text| self.pasted = text)
                }
                _ => {}
            }
        }
        next
    }

    fn account(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Tab> {
        let diagnosis =
            self.diagnosis.as_ref()?.as_ref().inspect_err(|error| drop(widgets::note(ui, error.to_string()))).ok()?;
        ui.label(&diagnosis.text);
        ui.add_space(4.0);
        if let Some(timeline) = &diagnosis.deciding
            && widgets::buttons(ui, &[("Jump to the deciding step", "Show the step at which the better path was lost")])
                .is_some()
        {
            desk.debugger.load(timeline.clone());
            desk.debugger.pause();
            self.is_followed = true;
            return Some(Tab::Steps);
        }
        let labels = [
            ("Keep as a check", "Add this query to the scene, to fail if its path gets worse"),
            ("Shrink…", "Save a scene with the fewest obstacles that still show this"),
        ];
        if widgets::buttons(ui, &labels)? == 0 {
            desk.document.edit("Add a check", |scene| scene.checks.push(diagnosis.check.clone()));
            return Some(Tab::Keep);
        }
        let mut dialog =
            files::dialog("Save the shrunk scene", &desk.document.level().folder).default_file_name("shrunk.ron");
        dialog.save_file();
        self.dialog = Some((dialog, true));
        None
    }

    fn shrink_to(&mut self, path: PathBuf, desk: &mut Desk) {
        let (level, Some(Ok(diagnosis))) = (desk.level(), &self.diagnosis) else { return };
        let query = diagnosis.finding.query;
        let path = match files::with_ending(path, "ron") {
            Ok(path) => path,
            Err(error) => return desk.notices.error(error),
        };
        let is_open =
            |open: &Path| open.canonicalize().is_ok_and(|open| path.canonicalize().is_ok_and(|it| it == open));
        if desk.document.path().is_some_and(is_open) {
            return desk.notices.error("That would overwrite the level itself. Choose another name.");
        }
        self.shrinker.submit(move |progress| {
            let small = shrink(&level, &Contender::chosen_in(&level.scene), query, progress)
                .map_err(|error| error.to_string())?;
            small.write(&path).map_err(|error| error.to_string())?;
            Ok(format!("Wrote {}, with {}", path.display(), Count(small.scene.solid_count(), "obstacle")))
        });
    }

    fn own_path(&mut self, ui: &mut Ui, desk: &mut Desk) {
        widgets::section(ui, "Your engine's path");
        let hint = "Paste the points that your game logged, such as (3.5, 10) (8, 12.25)";
        egui::ScrollArea::vertical().max_height(140.0).show(ui, |ui| {
            ui.add(
                egui::TextEdit::multiline(&mut self.pasted)
                    .hint_text(hint)
                    .code_editor()
                    .desired_rows(4)
                    .desired_width(f32::INFINITY),
            );
        });
        match widgets::buttons(ui, &[("Load…", "Read the points from a log or a CSV"), ("Clear", "Take the path away")])
        {
            Some(0) => {
                let mut dialog = files::dialog("Load a path", &desk.document.level().folder);
                dialog.pick_file();
                self.dialog = Some((dialog, false));
            }
            Some(_) => self.pasted.clear(),
            None => {}
        }
        match &self.logged {
            Some(Ok((text, _))) => drop(ui.label(text)),
            Some(Err(error)) => drop(widgets::note(ui, error)),
            None => {}
        }
    }

    pub fn draw(&self, sketch: &mut Sketch, tab: Tab) {
        match &self.logged {
            Some(Ok((_, logged))) if tab == Tab::Why => sketch.include(logged),
            _ if tab == Tab::Why || (tab == Tab::Steps && self.is_followed) => sketch.include(&self.sketch),
            _ => {}
        }
    }
}
