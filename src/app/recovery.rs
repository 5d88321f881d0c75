//! Unsaved work, kept aside so that a crash does not lose it.
//!
//! Each window writes to a folder of its own, and holds a lock in it. A folder whose lock can be taken belongs to a
//! window that is gone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::prefs::folders;
use super::worker::Worker;
use crate::scene::{Document, FileError, Level, Scene, write_atomically};

const SCENE: &str = "scene.ron";
const ORIGIN: &str = "origin.ron";
const LOCK: &str = "lock";

/// A folder that this window has locked.
struct Locker {
    folder: PathBuf,
    lock: File,
}

impl Locker {
    fn take(folder: PathBuf) -> Option<Self> {
        let lock = File::options().create(true).append(true).open(folder.join(LOCK)).ok()?;
        lock.try_lock().ok().map(|()| Self { folder, lock })
    }

    fn remove(self) {
        drop(self.lock);
        // What cannot be removed is offered again next time, which does no harm.
        let _ = fs::remove_dir_all(self.folder);
    }
}

/// Work that a window left behind.
pub struct Orphan {
    locker: Locker,
    pub level: Level,
    /// The file that it belonged in.
    pub path: Option<PathBuf>,
}

impl Orphan {
    pub fn find() -> Option<Self> {
        fs::read_dir(root()?).ok()?.flatten().filter_map(|entry| Locker::take(entry.path())).find_map(|locker| {
            if !locker.folder.join(SCENE).exists() {
                locker.remove();
                return None;
            }
            let path = fs::read_to_string(locker.folder.join(ORIGIN)).ok().and_then(|text| ron::from_str(&text).ok());
            Some(Self { level: crate::formats::open(&locker.folder.join(SCENE)).ok()?, path: path.flatten(), locker })
        })
    }

    pub fn discard(self) {
        self.locker.remove();
    }
}

fn root() -> Option<PathBuf> {
    Some(folders()?.data_local_dir().join("unsaved"))
}

#[derive(Default)]
pub struct Recovery {
    locker: Option<Locker>,
    kept: Option<Arc<Scene>>,
    writer: Worker<Result<(), FileError>>,
    has_failed: bool,
}

impl Recovery {
    /// Keeps the orphan's folder as this window's own, so that its work is never without a copy.
    pub fn adopt(&mut self, orphan: Orphan) -> Document {
        self.forget();
        self.locker = Some(orphan.locker);
        Document::recovered(orphan.level, orphan.path)
    }

    /// Brings the copy up to date. Returns the first failure only.
    pub fn keep(&mut self, document: &Document) -> Option<FileError> {
        let is_kept = self.kept.as_ref().is_some_and(|kept| Arc::ptr_eq(kept, document.scene()));
        if !is_kept && self.writer.doing().is_none() {
            if !document.is_edited() {
                self.forget();
            } else if let Some(folder) = self.folder() {
                let (level, path) =
                    (document.level().clone(), document.path().and_then(|path| std::path::absolute(path).ok()));
                self.writer.submit(move |_| write(&folder, &level, path.as_deref()));
                self.kept = Some(Arc::clone(document.scene()));
            }
        }
        self.writer.poll()?.err().filter(|_| !std::mem::replace(&mut self.has_failed, true))
    }

    /// Drops the copy, because the work is saved or the user gave it up.
    pub fn forget(&mut self) {
        self.writer.cancel();
        self.locker.take().into_iter().for_each(Locker::remove);
        self.kept = None;
    }

    fn folder(&mut self) -> Option<PathBuf> {
        if self.locker.is_none() {
            fs::create_dir_all(root()?).ok()?;
            self.locker = Locker::take(tempfile::Builder::new().prefix("window-").tempdir_in(root()?).ok()?.keep());
        }
        Some(self.locker.as_ref()?.folder.clone())
    }
}

fn write(folder: &Path, level: &Level, origin: Option<&Path>) -> Result<(), FileError> {
    write_atomically(&folder.join(ORIGIN), |out| {
        out.write_all(ron::to_string(&origin).unwrap_or_default().as_bytes())
    })?;
    level.write(&folder.join(SCENE))
}
