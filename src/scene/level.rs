//! A scene together with what it refers to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Assets, Comments, FileError, Scene, read_text, text, write_atomically};

/// All that a lab needs to work. A clone is cheap.
///
/// ```
/// use navlab::glam::dvec3;
/// use navlab::scene::{Lab, Level};
///
/// let level = Level::parse("(version: 1, plan: (bounds: (min: (0, 0), max: (20, 20))))", "yard.ron".as_ref())?;
/// let mut router = Lab::Navmesh.study().router(&level)?;
/// assert_eq!(router.route(dvec3(1.0, 0.0, 1.0), dvec3(4.0, 0.0, 5.0), u64::MAX).length(), 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// The scene.
    pub scene: Arc<Scene>,
    /// The comments that were typed in it.
    pub comments: Arc<Comments>,
    /// The folder that its relative paths start from.
    pub folder: PathBuf,
    /// The files that it refers to, once loaded.
    pub assets: Assets,
}

impl From<Scene> for Level {
    fn from(scene: Scene) -> Self {
        Self { scene: Arc::new(scene), ..Self::default() }
    }
}

impl Level {
    /// Reads a scene file. The files that it refers to are not loaded.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&read_text(path)?, path)
    }

    /// Reads a scene from RON text, as if it were the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, FileError> {
        let (scene, comments) = text::parse(text).map_err(|error| error.in_file(path))?;
        Ok(Self { comments: Arc::new(comments), folder: folder_of(path), ..scene.into() })
    }

    /// The scene as the text of a file at `path`, with its comments, and with relative paths that lead from there.
    pub fn to_text(&self, path: &Path) -> Result<String, FileError> {
        let (mut scene, [from, to]) = (Scene::clone(&self.scene), [self.folder.clone(), folder_of(path)]);
        if from != to {
            for file in scene.files_mut().into_iter().filter(|file| file.is_relative()) {
                let whole = std::fs::canonicalize(from.join(&file)).unwrap_or_else(|_| from.join(&file));
                *file = pathdiff::diff_paths(&whole, &to).unwrap_or(whole);
            }
        }
        text::print(&scene, &self.comments).map_err(|error| FileError::new(error).in_file(path))
    }

    /// Writes a scene file. If that fails, any old file stays as it was.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        let text = self.to_text(path)?;
        write_atomically(path, |out| out.write_all(text.as_bytes()))
    }
}

/// The real folder of a file, which need not exist yet.
fn folder_of(path: &Path) -> PathBuf {
    let whole = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_default();
    let folder = whole.parent().unwrap_or(&whole);
    std::fs::canonicalize(folder).unwrap_or_else(|_| folder.into())
}
