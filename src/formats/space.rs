//! Makes a level of a file of 3D geometry.

mod gltf;
pub(super) mod height_image;
pub(super) mod obj;
pub(super) mod voxel_map;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;

use super::parts::{Gathered, Hint, NO_CLUE, clue_in};
use super::{Part, Use, extension};
use crate::geometry::{Bounds3, MAX_COORDINATE};
use crate::machine::Progress;
use crate::scene::space::{Asset, Shape, Space};
use crate::scene::{FileError, Level, Scene, read_bytes, read_text};
use crate::space::Mesh;
use crate::terrain::Agent;

/// The room left round a mesh, as a share of its length.
const MARGIN: f64 = 0.05;
/// A mesh of such a length is taken to be in metres, and gets a walker of human size.
const METRES: RangeInclusive<f64> = 15.0..=400.0;
/// The most triangles of a model, with every instance counted.
const MAX_TRIANGLES: usize = 8_000_000;

fn too_many() -> FileError {
    FileError::new(format!("it has more than the limit of {MAX_TRIANGLES} triangles"))
}

/// The geometry of one part of a model.
#[derive(Debug, Default)]
pub(super) struct Surface {
    pub triangles: Vec<[DVec3; 3]>,
    /// Edges that cannot be crossed, if it is taken as a navmesh.
    pub barriers: Vec<[DVec3; 2]>,
}

impl Surface {
    /// Adds triangles to the part with this name.
    fn gather(
        name: &str,
        aliases: &[&str],
        triangles: Vec<[DVec3; 3]>,
        gathered: &mut Gathered<Self>,
    ) -> Result<(), FileError> {
        if let Some(wild) = triangles.iter().flatten().find(|at| !at.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()) {
            return Err(FileError::new(format!("{name} has a vertex at {wild}, not within {MAX_COORDINATE:e} of 0")));
        }
        let mut clues = aliases.iter().chain([&name]).filter_map(|name| clue_in([*name]));
        let clue = clues.find(|(hint, _)| *hint == Hint::Navmesh).unwrap_or(NO_CLUE);
        if !triangles.is_empty() {
            let part = Part::new(name, triangles.len(), "triangle", clue).also_called(aliases);
            gathered.add(part).triangles.extend(triangles);
        }
        Ok(())
    }

    /// All the parts that have a use, as one.
    pub fn of_parts(surfaces: &[Self], uses: &[Use], wanted: Use) -> Self {
        let chosen = surfaces.iter().zip(uses).filter(|(_, used)| **used == wanted).map(|(surface, _)| surface);
        Self {
            triangles: chosen.flat_map(|surface| &surface.triangles).copied().collect(),
            barriers: surfaces.iter().flat_map(|surface| &surface.barriers).copied().collect(),
        }
    }
}

/// Reads an OBJ, glTF or GLB file.
pub(super) fn read_model(path: &Path, progress: &Progress) -> Result<Gathered<Surface>, FileError> {
    let gathered = match extension(path).as_str() {
        "gltf" | "glb" => gltf::read(path, progress)?,
        _ => obj::read(&read_bytes(path)?)?,
    };
    match gathered.contents.iter().map(|surface| surface.triangles.len()).sum() {
        0 => Err(FileError::new("it has no faces")),
        1..=MAX_TRIANGLES => Ok(gathered),
        _ => Err(too_many()),
    }
}

/// A model's mesh, without the parts that have these names.
pub(super) fn mesh_without(parts: &[Part], surfaces: &[Surface], without: &[String]) -> Arc<Mesh> {
    let without: std::collections::HashSet<_> = without.iter().collect();
    let kept = parts.iter().zip(surfaces).filter(|(part, _)| !without.contains(&part.name));
    let (vertices, faces) = super::weld::number_corners(kept.flat_map(|(_, surface)| &surface.triangles));
    Arc::new(Mesh::new(vertices, faces))
}

pub(super) fn of_model(path: &Path, parts: &[Part], surfaces: &[Surface], uses: &[Use]) -> Result<Level, FileError> {
    let left_out = parts.iter().zip(uses).filter(|(_, used)| **used != Use::Solid);
    let without: Vec<_> = left_out.map(|(part, _)| part.name.clone()).collect();
    let mesh = mesh_without(parts, surfaces, &without);
    if mesh.faces().is_empty() {
        return Err(FileError::new("none of its parts is solid or walkable"));
    }
    let length = mesh.bounds().extent();
    let shape = |path| Shape::Mesh { path, at: None, scale: None, without };
    let mut level = level_of(path, mesh.bounds().grown(MARGIN * length), shape, Asset::Mesh(mesh))?;
    Arc::make_mut(&mut level.scene).terrain.height = METRES.contains(&length).then_some(Agent::HUMAN.height);
    Ok(level)
}

pub(super) fn of_voxels(path: &Path) -> Result<Level, FileError> {
    let (bounds, voxels) = voxel_map::read(&read_text(path)?)?;
    let shape = |path| Shape::Voxels { path, at: None, scale: None };
    let mut level = level_of(path, bounds, shape, Asset::Voxels(Arc::new(voxels)))?;
    // Published lengths are for an agent with no size, moving from voxel to voxel.
    let flight = &mut Arc::make_mut(&mut level.scene).flight;
    (flight.radius, flight.cell) = (Some(0.0), Some(1.0));
    Ok(level)
}

/// A level whose one solid refers to a file.
fn level_of(
    path: &Path,
    bounds: Bounds3,
    shape: impl FnOnce(PathBuf) -> Shape,
    asset: Asset,
) -> Result<Level, FileError> {
    let whole = std::fs::canonicalize(path).map_err(FileError::new)?;
    let shape = shape(whole.file_name().unwrap_or_default().into());
    let key = shape.asset_key().unwrap_or_default();
    let scene = Scene::of_space(Space { bounds, solids: vec![Arc::new(shape.into())] });
    let mut level = Level { folder: whole.parent().unwrap_or(&whole).into(), ..scene.into() };
    level.assets.insert(key, asset);
    Ok(level)
}
