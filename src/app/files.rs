//! New, open, save and quit, and the questions that keep them from losing work.

mod opened;
mod question;

use std::path::{Path, PathBuf};

use egui_file_dialog::{DialogState, FileDialog};

pub use opened::{Opened, Read};
pub use question::{is_cancelled, sheet};

use super::gallery::GALLERY;
use super::import::{Outcome, Preview};
use super::prefs::Prefs;
use super::recovery::{Orphan, Recovery};
use super::worker::Worker;
use super::workspace::Workspace;
use crate::formats::{self, Choices, Import, LEVEL_EXTENSIONS, QuerySet};
use crate::machine::Progress;
use crate::scene::{DiskChange, Document, FileError, Scene};
use question::Question;

/// Something that replaces the open document.
#[derive(Clone, Debug)]
pub enum Leave {
    New,
    Open(PathBuf),
    Gallery(usize),
    Quit,
}

/// A file that has been read.
enum Loaded {
    Ready(Opened),
    /// It has parts, whose uses the user is to see first.
    InParts(Import),
}

fn load(path: &Path, progress: &Progress) -> Result<Loaded, FileError> {
    let read = Read::new(path, &Choices::default(), progress)?;
    if read.import.parts.is_empty() && read.import.levels.is_empty() {
        read.finish(&Choices::default(), progress).map(Loaded::Ready)
    } else {
        Ok(Loaded::InParts(read.import))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveAs,
}

#[derive(Default)]
pub struct Files {
    question: Option<Question>,
    dialog: Option<(FileDialog, Purpose)>,
    /// What to do once the save that is under way has succeeded.
    after_saving: Option<Leave>,
    loader: Worker<Result<Loaded, FileError>>,
    pub preview: Option<Preview>,
    recovery: Recovery,
    pub quit: bool,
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

/// Where a dialog begins: beside the document, or else beside the latest file.
pub fn folder(workspace: &Workspace, prefs: &Prefs) -> PathBuf {
    let near = workspace.document.path().or(prefs.recent.first().map(PathBuf::as_path));
    near.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned())).unwrap_or_default()
}

/// The document's name without its ending, and without what some systems forbid in a file's name.
pub fn stem(workspace: &Workspace) -> String {
    let name = workspace.name().replace(|letter| r#"/\:*?"<>|"#.contains(letter), "");
    Path::new(&name).with_extension("").to_string_lossy().into()
}

/// A name from a dialog, with the ending added if it was left out.
pub fn with_ending(path: PathBuf, ending: &str) -> Result<PathBuf, FileError> {
    if ending.rsplit('.').next() == Some(&formats::extension(&path)) {
        return Ok(path);
    }
    // The dialog asked about overwriting the name as typed, not this one.
    match path.with_added_extension(ending) {
        path if path.exists() => Err(FileError::new("it exists. To replace it, type its whole name.").in_file(&path)),
        path => Ok(path),
    }
}

impl Files {
    pub fn offer_recovery(&mut self) {
        self.question = Orphan::find().map(|orphan| Question::Recover(Box::new(orphan)));
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some() || self.dialog.is_some() || self.preview.is_some() || self.is_loading()
    }

    pub fn is_loading(&self) -> bool {
        self.loader.doing().or_else(|| self.preview.as_ref()?.doing()).is_some()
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
            Leave::Open(path) => self.loader.submit(move |progress| load(&path, progress)),
            Leave::Gallery(index) => *workspace = gallery_workspace(index),
            Leave::Quit => {
                self.recovery.forget();
                self.quit = true;
            }
        }
    }

    pub fn browse(&mut self, purpose: Purpose, workspace: &Workspace, prefs: &Prefs) {
        let folder = &folder(workspace, prefs);

        let mut dialog = match purpose {
            Purpose::Open => {
                let is_known = |path: &Path| {
                    LEVEL_EXTENSIONS.contains(&formats::extension(path).as_str()) || QuerySet::is_one(path)
                };
                dialog("Open", folder)
                    .add_file_filter("Levels and queries", std::sync::Arc::new(is_known))
                    .default_file_filter("Levels and queries")
            }
            Purpose::SaveAs => dialog("Save as", folder).default_file_name(&format!("{}.ron", stem(workspace))),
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
        match workspace.document.watch(formats::open) {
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
        let mut opened = None;
        match self.loader.poll() {
            Some(Ok(Loaded::Ready(ready))) => opened = Some(ready),
            Some(Ok(Loaded::InParts(import))) => self.preview = Some(Preview::new(import, Choices::default())),
            Some(Err(error)) => workspace.notices.error(error),
            None => {}
        }
        if is_cancelled(ctx, "Opening", self.loader.doing()) {
            self.loader.cancel();
        }
        match self.preview.as_mut().filter(|_| self.question.is_none()).and_then(|preview| preview.show(ctx)) {
            Some(Outcome::Open(previewed)) => opened = Some(*previewed),
            Some(Outcome::Cancel) => self.preview = None,
            None => {}
        }
        if let Some(opened) = opened {
            prefs.remember(&opened.path);
            (*workspace, self.preview) = (opened.into_workspace(), None);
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
            Purpose::SaveAs => match with_ending(path, "ron") {
                Ok(path) => self.save_as(&path, workspace, prefs),
                Err(error) => workspace.notices.error(error),
            },
        }
    }

    fn put(&mut self, ctx: &egui::Context, question: Question, workspace: &mut Workspace, prefs: &mut Prefs) {
        let answer = question.show(ctx, &workspace.name());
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
                workspace.document.reload(formats::open).unwrap_or_else(|error| workspace.notices.error(error))
            }
            (Question::Recover(orphan), Some(0)) => {
                let (document, missing) = self.recovery.adopt(*orphan);
                *workspace = Workspace::new(document, "Recovered".into());
                missing.into_iter().for_each(|error| workspace.notices.error(error));
            }
            (Question::Recover(orphan), Some(1)) => {
                orphan.discard();
                self.offer_recovery();
            }
            _ => self.after_saving = None,
        }
    }
}
