//! Importers and exporters, one file per format.

mod assets;
mod grid_map;
mod lines;
mod polygon_mesh;
mod queries;
mod space;
pub mod svg;

use std::path::Path;

pub use assets::load_assets;
pub use grid_map::trace_cells;
pub use queries::{Query, QuerySet};

use crate::scene::{FileError, Level, Scene, read_text};

/// The extensions of the levels that [`open`] reads.
pub const LEVEL_EXTENSIONS: &[&str] = &["ron", "map", "mesh", "3dmap", "obj"];

/// A file's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file is a scene, which can be saved back, rather than something imported.
pub fn is_scene(path: &Path) -> bool {
    extension(path) == "ron"
}

/// Reads a scene or imports a level, with the files that it refers to.
pub fn open(path: &Path) -> Result<Level, FileError> {
    let read = || {
        let mut level = match extension(path).as_str() {
            "ron" => Level::read(path)?,
            "map" => benchmark(grid_map::read(&read_text(path)?)?),
            "mesh" => benchmark(polygon_mesh::read(&read_text(path)?)?),
            "3dmap" | "obj" => space::open(path)?,
            _ if QuerySet::is_one(path) => {
                return Err(FileError::new("this is a list of queries, not a level; give it to --queries"));
            }
            _ => {
                return Err(FileError::new(format!(
                    "this kind of file is not known; a level ends in .{}",
                    LEVEL_EXTENSIONS.join(", .")
                )));
            }
        };
        level.scene.validate().map_err(FileError::new)?;
        load_assets(&mut level)?;
        Ok(level)
    };
    read().map_err(|error| error.in_file(path))
}

/// Published lengths are for an agent with no size.
fn benchmark(plan: crate::scene::Plan) -> Level {
    let mut scene = Scene::of_plan(plan);
    scene.navmesh.radius = Some(0.0);
    scene.into()
}
