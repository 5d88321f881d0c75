//! Unsaved work, kept aside so that a crash does not lose it.
//!
//! Each window writes to a folder of its own, and holds a lock in it. A folder whose lock can be taken belongs to a
//! window that is gone. The copy is a scene file whose first line is a comment that says where it belongs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::prefs::folders;
use super::worker::Worker;
use crate::formats;
use crate::scene::{Document, FileError, Level, Scene, Stamp, read_text, write_atomically};

const SCENE: &str = "scene.ron";
const LOCK: &str = "lock";

#[derive(Default, Serialize, Deserialize)]
struct Origin {
    /// The file that the work belongs in, and that file's stamp when the work began.
    path: Option<PathBuf>,
    stamp: Stamp,
    /// The copy's relative paths lead from here, as if it were this file. They must outlast the folder that it is in.
    place: PathBuf,
}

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
    level: Level,
    origin: Origin,
}

impl Orphan {
    pub fn find() -> Option<Self> {
        fs::read_dir(root()?).ok()?.flatten().filter_map(|entry| Locker::take(entry.path())).find_map(|locker| {
            if !locker.folder.join(SCENE).exists() {
                locker.remove();
                return None;
            }
            let text = read_text(&locker.folder.join(SCENE)).ok()?;
            let (origin, scene) = text.strip_prefix("//")?.split_once('\n')?;
            let origin: Origin = ron::from_str(origin).unwrap_or_default();
            Some(Self { level: Level::parse(scene, &origin.place).ok()?, origin, locker })
        })
    }

    /// The file that it belongs in.
    pub fn path(&self) -> Option<&Path> {
        self.origin.path.as_deref()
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
    /// Keeps the orphan's folder as this window's own, so that its work is never without a copy. A mesh that has gone
    /// missing since is no reason to lose the rest, so that error comes beside the document.
    pub fn adopt(&mut self, Orphan { locker, mut level, origin }: Orphan) -> (Document, Option<FileError>) {
        self.forget();
        self.locker = Some(locker);
        let missing = formats::load_assets(&mut level).err();
        let on_disk = origin.path.as_deref().and_then(|path| formats::open(path).ok());
        let mut document = Document::new(on_disk.unwrap_or_default(), origin.path);
        document.recover(level, origin.stamp);
        (document, missing)
    }

    /// Brings the copy up to date, and tries again after a failure. Returns the first failure in a row only.
    pub fn keep(&mut self, document: &Document) -> Option<FileError> {
        let is_kept = self.kept.as_ref().is_some_and(|kept| Arc::ptr_eq(kept, document.scene()));
        let begun = if is_kept || self.writer.doing().is_some() { Ok(()) } else { self.begin(document) };
        let failure = begun.err().map(Some).or_else(|| self.writer.poll().map(Result::err))?;
        self.kept.take_if(|_| failure.is_some());
        let had_failed = std::mem::replace(&mut self.has_failed, failure.is_some());
        failure.filter(|_| !had_failed)
    }

    fn begin(&mut self, document: &Document) -> Result<(), FileError> {
        if !document.is_edited() {
            self.forget();
            return Ok(());
        }
        let (file, level) = (self.folder()?.join(SCENE), document.level().clone());
        let origin = Origin {
            path: document.path().and_then(|path| std::path::absolute(path).ok()),
            stamp: document.stamp(),
            place: std::path::absolute(level.folder.join(".unsaved")).unwrap_or_default(),
        };
        self.writer.submit(move |_| {
            let scene = level.to_text(&origin.place)?;
            write_atomically(&file, |out| write!(out, "// {}\n{scene}", ron::to_string(&origin).unwrap_or_default()))
        });
        self.kept = Some(Arc::clone(document.scene()));
        Ok(())
    }

    /// Drops the copy, because the work is saved or the user gave it up.
    pub fn forget(&mut self) {
        self.writer.cancel();
        self.locker.take().into_iter().for_each(Locker::remove);
        self.kept = None;
    }

    fn folder(&mut self) -> Result<PathBuf, FileError> {
        if let Some(locker) = &self.locker {
            return Ok(locker.folder.clone());
        }
        let root = root().ok_or_else(|| FileError::new("there is no such folder").in_file("home".as_ref()))?;
        let made =
            fs::create_dir_all(&root).and_then(|()| tempfile::Builder::new().prefix("window-").tempdir_in(&root));
        let made = made.map_err(|error| FileError::new(error).in_file(&root))?;
        let locker = Locker::take(made.path().into()).ok_or_else(|| FileError::new("cannot lock").in_file(&root))?;
        self.locker = Some(locker);
        Ok(made.keep())
    }
}
