//! Wavefront OBJ, with a part for each object or group. Materials are never opened.

use glam::{DVec2, DVec3};

use super::{MAX_TRIANGLES, Surface, too_many};
use crate::formats::parts::Gathered;
use crate::geometry::{edges, orient};
use crate::scene::{FileError, with_plain_line_ends};

/// The object whose lines are edges that cannot be crossed.
pub const BARRIERS: &str = "barriers";
/// A face with more corners than this is cut as if it were convex.
const MAX_CONCAVE: usize = 200;

pub fn read(bytes: &[u8]) -> Result<Gathered<Surface>, FileError> {
    // Only names and comments can be other than ASCII, so a stray byte is no reason to refuse the file.
    let text = with_plain_line_ends(&encoding_rs::UTF_8.decode(bytes).0);
    if text.matches("\nf ").count() > MAX_TRIANGLES {
        return Err(too_many());
    }
    let (mut rest, options) = (text.as_bytes(), tobj::LoadOptions { ignore_points: true, ..Default::default() });
    let (models, _) = tobj::load_obj_buf(&mut rest, &options, |_| Ok(Default::default())).map_err(|error| {
        let line = text.as_bytes()[..text.len() - rest.len()].trim_ascii_end().split(|byte| *byte == b'\n').count();
        let fault = FileError::new(format!("this is not a valid OBJ file: {error}"));
        // A face's corners are looked up when its object ends, which may be far from its line.
        if error == tobj::LoadError::FaceVertexOutOfBounds { fault } else { fault.on_line(line) }
    })?;
    let (mut gathered, mut barriers) = (Gathered::default(), Vec::new());
    for tobj::Model { mesh, name } in models {
        let (vertices, mut indices) = (mesh.positions.as_chunks::<3>().0, mesh.indices.iter());
        let mut triangles = Vec::new();
        // No sizes are listed where every face is a triangle.
        for size in mesh.face_arities.iter().copied().chain(std::iter::repeat(3)) {
            let corners = indices.by_ref().take(size as usize).filter_map(|corner| vertices.get(*corner as usize));
            match corners.copied().map(DVec3::from).collect::<Vec<_>>()[..] {
                [] if indices.len() == 0 => break,
                [a, b] if name == BARRIERS => barriers.push([a, b]),
                ref face => cut(face, &mut triangles),
            }
        }
        Surface::gather(if name == "unnamed_object" { "mesh" } else { &name }, &[], triangles, &mut gathered)?;
    }
    if let Some(surface) = gathered.contents.first_mut() {
        surface.barriers = std::mem::take(&mut barriers);
    }
    Ok(gathered)
}

/// Cuts a face into triangles by clipping ears, which for a convex one makes a fan from its first corner.
fn cut(face: &[DVec3], triangles: &mut Vec<[DVec3; 3]>) {
    let mut face = face.to_vec();
    if (4..=MAX_CONCAVE).contains(&face.len()) {
        let normal: DVec3 = edges(&face).map(|[a, b]| (a - face[0]).cross(b - face[0])).sum();
        let (u, v) = normal.try_normalize().unwrap_or(DVec3::Y).any_orthonormal_pair();
        let mut flat: Vec<_> = face.iter().map(|at| DVec2::new(u.dot(*at - face[0]), v.dot(*at - face[0]))).collect();
        while face.len() > 3 {
            let around = |tip: usize| [tip - 1, tip, tip + 1].map(|corner| corner % flat.len());
            let is_ear = |tip: &usize| {
                let ear = around(*tip).map(|corner| flat[corner]);
                let is_inside = |at: &DVec2| !ear.contains(at) && edges(&ear).all(|[a, b]| orient(a, b, *at) >= 0.0);
                orient(ear[0], ear[1], ear[2]) > 0.0 && !flat.iter().any(is_inside)
            };
            let Some(ear) = (1..=flat.len()).find(is_ear).map(around) else { break };
            triangles.push(ear.map(|corner| face[corner]));
            face.remove(ear[1]);
            flat.remove(ear[1]);
        }
    }
    triangles.extend(face.windows(2).skip(1).map(|pair| [face[0], pair[0], pair[1]]));
}
