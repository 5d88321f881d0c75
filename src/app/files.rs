//! New, open, save and quit, and the questions that keep them from losing work.

use std::path::{Path, PathBuf};

use egui_file_dialog::{DialogState, FileDialog};

use super::gallery::GALLERY;
use super::prefs::Prefs;
use super::recovery::{Orphan, Recovery};
use super::widgets;
use super::worker::Worker;
use super::workspace::Workspace;
use crate::formats::{self, LEVEL_EXTENSIONS, QuerySet};
use crate::scene::{DiskChange, Document, FileError, Level, Scene};

/// Something that replaces the open document.
#[derive(Clone, Debug)]
pub enum Leave {
    New,
    Open(PathBuf),
    Gallery(usize),
    Quit,
}

enum Question {
    /// There are unsaved edits.
    Unsaved(Leave),
    /// Another program changed the file. `saving` says whether that came to light on a save.
    Changed {
        saving: bool,
    },
    Recover(Box<Orphan>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveAs,
    Export,
}

#[derive(Default)]
pub struct Files {
    question: Option<Question>,
    dialog: Option<(FileDialog, Purpose)>,
    /// What to do once the save that is under way has succeeded.
    after_saving: Option<Leave>,
    loader: Worker<Result<Opened, FileError>>,
    recovery: Recovery,
    pub export_to: Option<PathBuf>,
    pub quit: bool,
}

/// A level that has been read, and any queries that came with it.
pub struct Opened {
    pub level: Level,
    pub path: PathBuf,
    pub queries: Option<QuerySet>,
}

impl Opened {
    /// Reads a level, or a benchmark's queries together with the level beside them.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        if !QuerySet::is_one(path) {
            return Ok(Self { level: formats::open(path)?, path: path.into(), queries: None });
        }
        let missing = || FileError::new("these are queries; open their level first").in_file(path);
        let (queries, path) = (QuerySet::read(path)?, QuerySet::level_beside(path).ok_or_else(missing)?);
        Ok(Self { level: formats::open(&path)?, path, queries: Some(queries) })
    }

    pub fn into_workspace(self) -> Workspace {
        let title = self.path.file_name().unwrap_or_default().to_string_lossy().into();
        // An imported level has no file of its own yet, so that saving never overwrites its source.
        let mut workspace =
            Workspace::new(Document::new(self.level, Some(self.path).filter(|path| formats::is_scene(path))), title);
        workspace.queries = self.queries.map(Into::into);
        workspace
    }
}

pub fn gallery_workspace(index: usize) -> Workspace {
    let level = GALLERY.get(index).cloned().unwrap_or_default();
    let title = level.scene.name.clone().unwrap_or_default();
    Workspace::new(Document::new(level, None), title)
}

/// A dialog for choosing a file. Call `pick_file` or `save_file` on it, then `update` in every frame.
pub fn dialog(title: &str, folder: &Path) -> FileDialog {
    let mut dialog =
        FileDialog::new().title(title).default_size([760.0, 460.0]).anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]);
    if folder.is_dir() {
        dialog.config_mut().initial_directory = folder.into();
    }
    dialog
}

impl Files {
    pub fn offer_recovery(&mut self) {
        self.question = Orphan::find().map(|orphan| Question::Recover(Box::new(orphan)));
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some() || self.dialog.is_some() || self.loader.doing().is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.loader.doing().is_some()
    }

    /// Leaves the document, after asking if that would lose edits.
    pub fn leave(&mut self, leave: Leave, workspace: &mut Workspace) {
        match leave {
            Leave::Open(path)
                if QuerySet::is_one(&path)
                    && QuerySet::level_beside(&path).is_none_or(|level| workspace.is_called(&level)) =>
            {
                match QuerySet::read(&path) {
                    Ok(queries) => workspace.queries = Some(queries.into()),
                    Err(error) => workspace.notices.error(error),
                }
            }
            leave if workspace.document.is_edited() => self.question = Some(Question::Unsaved(leave)),
            leave => self.go(leave, workspace),
        }
    }

    fn go(&mut self, leave: Leave, workspace: &mut Workspace) {
        match leave {
            Leave::New => {
                let scene = Scene { lab: Some(workspace.lab), ..Scene::default() };
                *workspace = Workspace::new(Document::new(scene.into(), None), "Untitled".into());
            }
            Leave::Open(path) => self.loader.submit(move |progress| {
                progress.report(format!("Reading {}", path.display()));
                Opened::read(&path)
            }),
            Leave::Gallery(index) => *workspace = gallery_workspace(index),
            Leave::Quit => {
                self.recovery.forget();
                self.quit = true;
            }
        }
    }

    pub fn browse(&mut self, purpose: Purpose, workspace: &Workspace, prefs: &Prefs) {
        let near = workspace
            .document
            .path()
            .or(prefs.recent.first().map(PathBuf::as_path))
            .and_then(|path| std::path::absolute(path).ok());
        let folder = near.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let named = |extension| Path::new(&workspace.name()).with_extension(extension).to_string_lossy().into_owned();
        let mut dialog = match purpose {
            Purpose::Open => {
                let is_known = |path: &Path| {
                    LEVEL_EXTENSIONS.contains(&formats::extension(path).as_str()) || QuerySet::is_one(path)
                };
                dialog("Open", folder)
                    .add_file_filter("Levels and queries", std::sync::Arc::new(is_known))
                    .default_file_filter("Levels and queries")
            }
            Purpose::SaveAs => dialog("Save as", folder).default_file_name(&named("ron")),
            Purpose::Export => dialog("Export this step as .svg or .png", folder)
                .default_file_name(&named(if workspace.is_in_space() { "png" } else { "svg" })),
        };
        if purpose == Purpose::Open {
            dialog.pick_file()
        } else {
            dialog.save_file()
        }
        self.dialog = Some((dialog, purpose));
    }

    pub fn save(&mut self, workspace: &mut Workspace, prefs: &mut Prefs) {
        match workspace.document.path().map(Path::to_owned) {
            Some(_) if workspace.document.is_stale() => self.question = Some(Question::Changed { saving: true }),
            Some(path) => self.save_as(&path, workspace, prefs),
            None => self.browse(Purpose::SaveAs, workspace, prefs),
        }
    }

    fn save_as(&mut self, path: &Path, workspace: &mut Workspace, prefs: &mut Prefs) {
        let (lab, then) = (workspace.lab, self.after_saving.take());
        if lab != workspace.document.scene().lab() {
            workspace.document.edit("Change the lab", |scene| scene.lab = Some(lab));
        }
        if let Err(error) = workspace.document.save_as(path) {
            return workspace.notices.error(error);
        }
        prefs.remember(path);
        self.recovery.forget();
        workspace.notices.say(format!("Saved {}", workspace.name()));
        then.into_iter().for_each(|leave| self.go(leave, workspace));
    }

    /// Follows the file on disk, and keeps unsaved work aside. Call this a few times a second.
    pub fn tend(&mut self, workspace: &mut Workspace) {
        if let Some(error) = self.recovery.keep(&workspace.document) {
            workspace.notices.error(format!("Unsaved work cannot be kept aside. {error}"));
        }
        if self.is_asking() {
            return;
        }
        match workspace.document.watch() {
            Some(DiskChange::Reloaded) => {
                workspace.notices.say(format!("{} changed on disk, and was reloaded", workspace.name()))
            }
            Some(DiskChange::Conflict) => self.question = Some(Question::Changed { saving: false }),
            Some(DiskChange::Unreadable(error)) => workspace.notices.error(error),
            None => {}
        }
    }

    /// Shows whatever is being asked.
    pub fn show(&mut self, ctx: &egui::Context, workspace: &mut Workspace, prefs: &mut Prefs) {
        match self.loader.poll() {
            Some(Ok(opened)) => {
                prefs.remember(&opened.path);
                *workspace = opened.into_workspace();
            }
            Some(Err(error)) => workspace.notices.error(error),
            None => {}
        }
        if self
            .loader
            .doing()
            .is_some_and(|doing| !doing.is_empty() && ask(ctx, "Opening", &doing, &["Cancel"]).is_some())
        {
            self.loader.cancel();
        }
        if let Some((mut dialog, purpose)) = self.dialog.take() {
            match dialog.update(ctx).state() {
                DialogState::Open => self.dialog = Some((dialog, purpose)),
                DialogState::Picked(path) => self.picked(path, purpose, workspace, prefs),
                _ => self.after_saving = None,
            }
        }
        if let Some(question) = self.question.take() {
            self.put(ctx, question, workspace, prefs);
        }
    }

    fn picked(&mut self, path: PathBuf, purpose: Purpose, workspace: &mut Workspace, prefs: &mut Prefs) {
        match purpose {
            Purpose::Open => self.leave(Leave::Open(path), workspace),
            Purpose::Export => self.export_to = Some(path),
            Purpose::SaveAs if formats::is_scene(&path) => self.save_as(&path, workspace, prefs),
            // The dialog asked about overwriting the name as typed, not this one.
            Purpose::SaveAs => match path.with_added_extension("ron") {
                path if path.exists() => {
                    workspace.notices.error(format!("{} exists. To replace it, type its whole name.", path.display()))
                }
                path => self.save_as(&path, workspace, prefs),
            },
        }
    }

    fn put(&mut self, ctx: &egui::Context, question: Question, workspace: &mut Workspace, prefs: &mut Prefs) {
        let name = workspace.name();
        let answer = match &question {
            Question::Unsaved(_) => ask(
                ctx,
                "Save your changes?",
                &format!("{name} has edits that are not saved."),
                &["Save", "Discard", "Cancel"],
            ),
            Question::Changed { saving } => {
                let answers: &[_] = if *saving {
                    &["Save as…", "Overwrite", "Cancel"]
                } else {
                    &["Save as…", "Reload", "Keep mine"]
                };
                ask(
                    ctx,
                    "The file has changed",
                    &format!("Another program changed {name}, and you have edits of your own."),
                    answers,
                )
            }
            Question::Recover(orphan) => {
                let name = orphan.path.as_ref().map_or("a new scene".into(), |path| path.display().to_string());
                ask(
                    ctx,
                    "Recover unsaved work?",
                    &format!("navlab ended before your edits to {name} were saved."),
                    &["Recover", "Discard", "Not now"],
                )
            }
        };
        match (question, answer) {
            (question, None) => self.question = Some(question),
            (Question::Unsaved(leave), Some(0)) => {
                self.after_saving = Some(leave);
                self.save(workspace, prefs);
            }
            (Question::Unsaved(leave), Some(1)) => self.go(leave, workspace),
            (Question::Changed { .. }, Some(0)) => self.browse(Purpose::SaveAs, workspace, prefs),
            (Question::Changed { saving: true }, Some(1)) => {
                workspace
                    .document
                    .path()
                    .map(Path::to_owned)
                    .into_iter()
                    .for_each(|path| self.save_as(&path, workspace, prefs));
            }
            (Question::Changed { .. }, Some(1)) => {
                workspace.document.reload().unwrap_or_else(|error| workspace.notices.error(error))
            }
            (Question::Recover(orphan), Some(0)) => {
                *workspace = Workspace::new(self.recovery.adopt(*orphan), "Recovered".into())
            }
            (Question::Recover(orphan), Some(1)) => orphan.discard(),
            _ => self.after_saving = None,
        }
    }
}

/// A question that blocks the window. Enter gives the first answer, and Escape the last.
fn ask(ctx: &egui::Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    let frame = egui::Frame::popup(&ctx.style()).inner_margin(20);
    let modal = egui::Modal::new("question".into()).frame(frame).show(ctx, |ui| {
        ui.set_width(380.0);
        ui.heading(title);
        ui.add_space(4.0);
        ui.label(text);
        ui.add_space(14.0);
        widgets::answers(ui, answers)
    });
    let pressed = |key| ctx.input(|input| input.key_pressed(key));
    modal.inner.or(pressed(egui::Key::Enter).then_some(0)).or(pressed(egui::Key::Escape).then_some(answers.len() - 1))
}
