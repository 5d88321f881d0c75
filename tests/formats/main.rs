//! Importers and exporters, on small files whose right reading can be worked out on paper.
#![cfg(test)]
#![cfg(feature = "formats")]

#[path = "../common/mod.rs"]
mod common;
mod damaged;
mod exports;
mod images;
mod ldtk;
mod models;
mod tiled;

use std::path::{Path, PathBuf};

use navlab::formats::{Choices, Import};
use navlab::glam::DVec2;
use navlab::navmesh::NavMesh;
use navlab::scene::{FileError, Level};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn text_of(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// A scratch folder that holds the files which fixtures refer to.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(folder.path("cave")).unwrap();
        for name in ["town.tsx", "well.tx", "cave/Depths.ldtkl"] {
            folder.write(name, text_of(name));
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

fn import(path: &Path, choices: &Choices) -> Result<Level, FileError> {
    Ok(Import::read(path, choices, &Default::default())?.finish(choices, &Default::default())?.level)
}

fn solid(names: &[&str]) -> Choices {
    Choices { solid: names.iter().map(|name| name.to_string()).collect(), ..Choices::default() }
}

fn mesh_of(level: &Level) -> NavMesh {
    let plan = level.scene.plan();
    NavMesh::build(plan.bounds, plan.shapes(), 0.0)
}

/// The middle of each cell, row by row: `#` where it is solid, with a space between rows.
fn cells(level: &Level, side: f64) -> String {
    let (mesh, bounds) = (mesh_of(level), level.scene.plan().bounds);
    let count = (bounds.size() / side).as_uvec2();
    let letter = |x, y| {
        let middle = bounds.min + (navlab::glam::uvec2(x, y).as_dvec2() + 0.5) * side;
        if mesh.locate(middle).is_some() { '.' } else { '#' }
    };
    (0..count.y).map(|y| (0..count.x).map(|x| letter(x, y)).collect::<String>()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_solid_at(level: &Level, what: &str, solid: &[[f64; 2]], free: &[[f64; 2]]) {
    let mesh = mesh_of(level);
    for (points, is_solid) in [(solid, true), (free, false)] {
        for at in points {
            assert_eq!(mesh.locate(DVec2::from(*at)).is_none(), is_solid, "{what}, at {at:?}");
        }
    }
}
