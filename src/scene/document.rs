//! A scene being worked on: its edits, their undoing, and the file that it is saved in.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::check::Fault;
use super::{Assets, FileError, Level, Scene, text};

/// What became of a change that another program made to the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiskChange {
    /// The document now holds it.
    Reloaded,
    /// It was left on disk, because the document has unsaved edits.
    Conflict,
    /// It could not be read.
    Unreadable(FileError),
}

/// A state that undo or redo leads to, and the edit between it and its neighbour.
#[derive(Clone, Debug)]
struct Step {
    label: String,
    level: Level,
}

/// Enough to tell that a file was written.
pub type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    std::fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

/// A level with a history. Its scene is always valid, so whatever is saved can be opened again.
///
/// ```
/// let mut document = navlab::scene::Document::default();
/// assert!(document.edit("Radius", |scene| scene.navmesh.radius = Some(2.0)));
/// assert!(!document.edit("Radius", |scene| scene.navmesh.radius = Some(-1.0)));
/// document.undo();
/// assert!(!document.is_edited());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Document {
    level: Level,
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// Whether the latest undo step still takes edits, as it does during a drag.
    open: bool,
    refusal: Option<Fault>,
    path: Option<PathBuf>,
    /// The level as it was opened or saved, the file's stamp at that time, and its stamp when last looked at.
    saved: Level,
    saved_stamp: Stamp,
    seen_stamp: Stamp,
}

impl Document {
    /// A document with no edits. `path` is the scene file that it was read from, if any.
    pub fn new(level: Level, path: Option<PathBuf>) -> Self {
        let stamp = path.as_deref().and_then(stamp);
        Self { saved: level.clone(), level, path, saved_stamp: stamp, seen_stamp: stamp, ..Self::default() }
    }

    /// Puts work that was never saved on top of it, as an edit. `stamp` is that of the file that the work began from.
    pub fn recover(&mut self, level: Level, stamp: Stamp) {
        self.replace("Recover", level);
        self.saved_stamp = stamp;
    }

    /// Its file's stamp when it was opened or saved.
    pub fn stamp(&self) -> Stamp {
        self.saved_stamp
    }

    /// The level as it is now.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Its scene. Every edit gives a new `Arc`.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.level.scene
    }

    /// The loaded files, to add to.
    pub fn assets_mut(&mut self) -> &mut Assets {
        &mut self.level.assets
    }

    /// The file that it is saved in.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether it differs from what was opened or saved.
    pub fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.level.scene, &self.saved.scene) && self.level.scene != self.saved.scene
    }

    /// Changes the scene, unless that would make it invalid. Returns whether it changed.
    ///
    /// Edits with the same label are one undo step until [`settle`](Self::settle) is called.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Scene)) -> bool {
        let mut scene = Scene::clone(&self.level.scene);
        change(&mut scene);
        if scene == *self.level.scene {
            return false;
        }
        if let Err(fault) = scene.validate() {
            self.refusal = Some(fault);
            return false;
        }
        if !self.open || self.undo_label() != Some(label) {
            self.begin(label);
        }
        (self.level.scene, self.open) = (Arc::new(scene), true);
        true
    }

    /// Why the latest refused edit was refused. Each reason is given once.
    pub fn take_refusal(&mut self) -> Option<Fault> {
        self.refusal.take()
    }

    /// Ends the present undo step, as at the end of a drag.
    pub fn settle(&mut self) {
        let Some(before) = self.undo.last().filter(|_| std::mem::take(&mut self.open)) else { return };
        if before.level.scene == self.level.scene {
            self.undo.pop();
        } else if self.level.comments.are_in_lists()
            && let Some(carried) = text::carry_comments(&self.level.comments, &before.level.scene, &self.level.scene)
        {
            self.level.comments = Arc::new(carried);
        }
    }

    /// Takes back an undo step that is still open, as when a drag is cancelled.
    pub fn cancel(&mut self) {
        if let Some(step) = self.undo.pop_if(|_| std::mem::take(&mut self.open)) {
            self.level.scene = step.level.scene;
        }
    }

    /// What [`undo`](Self::undo) would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.undo.last().map(|step| step.label.as_str())
    }

    /// What [`redo`](Self::redo) would do again.
    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|step| step.label.as_str())
    }

    /// Takes back the latest edit.
    pub fn undo(&mut self) {
        self.settle();
        travel(&mut self.level, &mut self.undo, &mut self.redo);
    }

    /// Makes the latest undone edit again.
    pub fn redo(&mut self) {
        self.settle();
        travel(&mut self.level, &mut self.redo, &mut self.undo);
    }

    /// Saves it, and makes `path` its file. If that fails, both the old file and the work stay as they were.
    pub fn save_as(&mut self, path: &Path) -> Result<(), FileError> {
        self.settle();
        self.level.write(path)?;
        (self.path, self.saved) = (Some(path.into()), self.level.clone());
        (self.saved_stamp, self.seen_stamp) = (stamp(path), stamp(path));
        Ok(())
    }

    /// Whether saving would overwrite what another program wrote.
    pub fn is_stale(&self) -> bool {
        self.path().and_then(stamp).is_some_and(|now| Some(now) != self.saved_stamp)
    }

    /// Looks at the file, and follows a change to it unless that would lose edits. Each change is reported once.
    pub fn watch(&mut self, read: impl FnOnce(&Path) -> Result<Level, FileError>) -> Option<DiskChange> {
        let now = self.path().and_then(stamp)?;
        if self.seen_stamp.replace(now) == Some(now) {
            return None;
        }
        Some(if self.is_edited() {
            DiskChange::Conflict
        } else {
            self.reload(read).map_or_else(DiskChange::Unreadable, |()| DiskChange::Reloaded)
        })
    }

    /// Reads the file again, as an edit that can be undone. `read` is [`Level::read`], or one that also loads meshes.
    pub fn reload(&mut self, read: impl FnOnce(&Path) -> Result<Level, FileError>) -> Result<(), FileError> {
        let Some(path) = self.path() else { return Ok(()) };
        let (stamp, level) = (stamp(path), read(path)?);
        self.replace("Reload", level);
        (self.saved, self.saved_stamp, self.seen_stamp) = (self.level.clone(), stamp, stamp);
        Ok(())
    }

    fn replace(&mut self, label: &str, level: Level) {
        self.begin(label);
        self.level = level;
    }

    fn begin(&mut self, label: &str) {
        self.settle();
        self.redo.clear();
        self.undo.push(Step { label: label.into(), level: self.level.clone() });
    }
}

fn travel(level: &mut Level, from: &mut Vec<Step>, to: &mut Vec<Step>) {
    if let Some(step) = from.pop() {
        to.push(Step { label: step.label, level: std::mem::replace(level, step.level) });
    }
}
