//! Makes a level of a file of 3D geometry.

pub(super) mod height_image;
pub(super) mod obj;
pub(super) mod voxel_map;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::extension;
use crate::scene::space::{Asset, Shape, Space};
use crate::scene::{FileError, Level, Scene, read_text};
use crate::terrain::Agent;

/// The room left round a mesh, as a share of its length.
const MARGIN: f64 = 0.05;
/// A mesh of such a length is taken to be in metres, and gets a walker of human size.
const METRES: RangeInclusive<f64> = 15.0..=400.0;

pub(super) fn open(path: &Path) -> Result<Level, FileError> {
    let text = read_text(path)?;
    let whole = std::fs::canonicalize(path).map_err(FileError::new)?;
    let name = PathBuf::from(whole.file_name().unwrap_or_default());
    let scene_of = |bounds, shape: Shape| Scene::of_space(Space { bounds, solids: vec![Arc::new(shape.into())] });
    let (scene, asset) = if extension(path) == "3dmap" {
        let (bounds, voxels) = voxel_map::read(&text)?;
        let mut scene = scene_of(bounds, Shape::Voxels { path: name.clone(), at: None, scale: None });
        // Published lengths are for an agent with no size, moving from voxel to voxel.
        (scene.flight.radius, scene.flight.cell) = (Some(0.0), Some(1.0));
        (scene, Asset::Voxels(Arc::new(voxels)))
    } else {
        let mesh = obj::read(&text)?;
        let length = mesh.bounds().extent();
        let mut scene =
            scene_of(mesh.bounds().grown(MARGIN * length), Shape::Mesh { path: name.clone(), at: None, scale: None });
        scene.terrain.height = METRES.contains(&length).then_some(Agent::HUMAN.height);
        (scene, Asset::Mesh(Arc::new(mesh)))
    };
    let mut level = Level { folder: whole.parent().unwrap_or(&whole).into(), ..scene.into() };
    level.assets.insert(name, asset);
    Ok(level)
}
