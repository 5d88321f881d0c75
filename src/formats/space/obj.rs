//! Wavefront OBJ, as one mesh. Materials, lines and points are left out.

use glam::DVec3;

use crate::geometry::MAX_COORDINATE;
use crate::scene::FileError;
use crate::space::Mesh;

pub fn read(text: &str) -> Result<Mesh, FileError> {
    let options =
        tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))
        .map_err(|error| FileError::new(format!("this is not a valid OBJ file: {error}")))?;
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in models {
        let first = vertices.len() as u32;
        faces.extend(mesh.indices.as_chunks::<3>().0.iter().map(|face| face.map(|corner| first + corner)));
        vertices.extend(mesh.positions.as_chunks::<3>().0.iter().copied().map(DVec3::from));
    }
    if let Some(wild) = vertices.iter().find(|at| !at.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()) {
        return Err(FileError::new(format!("the vertex at {wild} is not within {MAX_COORDINATE:e} of the origin")));
    }
    if faces.is_empty() {
        return Err(FileError::new("this OBJ file has no faces"));
    }
    Ok(Mesh::new(vertices, faces))
}
