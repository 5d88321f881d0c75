//! The scenes that come with the program.

mod browser;

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

pub use browser::Browser;

use crate::scene::Level;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// Every scene, by lab and then by the name of its file.
pub static GALLERY: LazyLock<Vec<Level>> = LazyLock::new(|| {
    let mut files: Vec<_> = FILES.dirs().flat_map(Dir::files).collect();
    files.sort_by_key(|file| file.path());
    let read = files.iter().filter_map(|file| Level::parse(file.contents_utf8()?, file.path()).ok());
    let mut levels: Vec<_> =
        read.map(|level| Level { folder: std::env::current_dir().unwrap_or_default(), ..level }).collect();
    levels.sort_by_key(|level| level.scene.lab() as usize);
    levels
});

/// The first sentence of a scene's note.
pub fn description(level: &Level) -> &str {
    level.scene.note.as_deref().and_then(|note| note.split_inclusive(". ").next()).unwrap_or_default().trim_end()
}
