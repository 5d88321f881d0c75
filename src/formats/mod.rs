//! Importers and exporters, one file per format.
//!
//! [`open`] reads any level with the usual guesses, and [`Import`] lets the caller choose what is solid. A [`Product`]
//! writes a lab's results.
//!
//! ```
//! use navlab::formats::{self, Product};
//!
//! let folder = tempfile::tempdir()?;
//! let (map, mesh) = (folder.path().join("room.map"), folder.path().join("room.obj"));
//! std::fs::write(&map, "type octile\nheight 3\nwidth 3\nmap\n...\n.@.\n...\n")?;
//!
//! Product::Navmesh.write(&formats::open(&map)?, None, &mesh, &Default::default())?;
//! let triangles = formats::open(&mesh)?.scene.plan().mesh.as_ref().map(|mesh| mesh.triangles.len());
//! assert_eq!(triangles, Some(8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod animation;
mod answers;
mod area;
mod assets;
mod export;
mod graph_file;
mod grid_map;
mod heat_map;
mod import;
mod ldtk;
mod lines;
mod mesh_file;
mod parts;
mod polygon_mesh;
mod posthoc;
mod queries;
mod raster;
mod space;
pub mod svg;
mod tiled;
mod weld;

use std::io::{self, Write};
use std::path::Path;

pub use answers::Answer;
pub use assets::load_assets;
pub use export::Product;
pub use grid_map::trace_cells;
pub use import::{Import, Imported};
pub use parts::{Choices, Part, Use};
pub use queries::{Query, QuerySet};
pub use raster::THRESHOLD;

use crate::machine::Progress;
use crate::scene::{FileError, LabError, Level, read_text};

/// The extensions of the levels that [`open`] reads.
pub const LEVEL_EXTENSIONS: &[&str] =
    &["ron", "tmx", "ldtk", "ldtkl", "png", "obj", "gltf", "glb", "json", "map", "mesh", "3dmap"];

/// A file's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file is a scene, which can be saved back, rather than something imported.
pub fn is_scene(path: &Path) -> bool {
    extension(path) == "ron"
}

/// Reads a scene or imports a level, with the files that it refers to. Where a file does not show what is solid, the
/// error lists the candidates.
pub fn open(path: &Path) -> Result<Level, FileError> {
    let (choices, progress) = (Choices::default(), Progress::default());
    Ok(Import::read(path, &choices, &progress)?.finish(&choices, &progress)?.level)
}

/// Says what is being done, and fails if the work has been cancelled.
fn report(progress: &Progress, doing: impl Into<String>) -> Result<(), FileError> {
    progress.report(doing);
    if progress.is_cancelled() { Err(FileError::new(LabError::Cancelled)) } else { Ok(()) }
}

/// `what` is what the text should be, such as "an LDtk project".
fn parse_json<T: serde::de::DeserializeOwned>(text: &str, what: &str) -> Result<T, FileError> {
    serde_json::from_str(text).map_err(|error| {
        let (whole, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
        let fault = FileError::new(format!("this is not {what}: {:.200}", whole.trim_end_matches(&place)));
        FileError { column: Some(error.column().max(1)), ..fault.on_line(error.line().max(1)) }
    })
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path, what: &str) -> Result<T, FileError> {
    parse_json(&read_text(path)?, what).map_err(|error| error.in_file(path))
}

fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
