//! A navmesh as OBJ or JSON. Both read back to the same triangles, walls and path lengths.

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::parse_json;
use super::space::obj::BARRIERS;
use crate::geometry::{Bounds2, edges};
use crate::navmesh::{Edge, NavMesh, Triangles};
use crate::scene::{FileError, Plan};

const FORMAT: &str = "navlab-navmesh";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct MeshFile {
    format: String,
    version: u32,
    /// Y is up.
    vertices: Vec<DVec3>,
    /// Counter-clockwise from above.
    triangles: Vec<[u32; 3]>,
    /// The triangle across the edge from each corner to the next, or none at a wall.
    neighbours: Vec<[Option<u32>; 3]>,
    #[serde(default)]
    islands: Vec<u32>,
}

impl MeshFile {
    fn of(mesh: &NavMesh) -> Self {
        let Triangles { vertices, heights, .. } = mesh.to_triangles();
        let lift = |(vertex, at): (usize, &glam::DVec2)| DVec3::new(at.x, *heights.get(vertex).unwrap_or(&0.0), at.y);
        // The mesh's own triangles turn the other way, so each edge is walked backwards.
        let sides = || (0..mesh.triangle_count()).map(Edge::of).map(|[a, b, c]| [c, b, a]);
        Self {
            format: FORMAT.into(),
            version: VERSION,
            vertices: vertices.iter().enumerate().map(lift).collect(),
            triangles: sides().map(|sides| sides.map(|edge| mesh.start(edge.next()))).collect(),
            neighbours: sides().map(|sides| sides.map(|edge| mesh.twin(edge).map(Edge::triangle))).collect(),
            islands: (0..mesh.triangle_count()).map(|triangle| mesh.island(triangle)).collect(),
        }
    }

    /// The walls that have a triangle on both sides, where `place` says which vertices are the same.
    fn barriers<K: Ord>(&self, place: impl Fn(u32) -> K) -> Vec<[u32; 2]> {
        let mut shared: BTreeMap<_, (u32, Option<[u32; 2]>)> = BTreeMap::new();
        for (corners, neighbours) in self.triangles.iter().zip(&self.neighbours) {
            for (ends, neighbour) in edges(corners).zip(neighbours) {
                let mut key = ends.map(&place);
                key.sort();
                let (count, wall) = shared.entry(key).or_default();
                (*count, *wall) = (*count + 1, wall.or(neighbour.is_none().then_some(ends)));
            }
        }
        shared.into_values().filter_map(|(count, wall)| wall.filter(|_| count > 1)).collect()
    }
}

pub(super) fn write_json(mesh: &NavMesh, out: &mut dyn Write) -> io::Result<()> {
    super::write_json(&MeshFile::of(mesh), out)
}

/// Triangles adjoin where they share two vertices. A wall with no thickness is a line of an object of its own.
pub(super) fn write_obj(mesh: &NavMesh, out: &mut dyn Write) -> io::Result<()> {
    let file = MeshFile::of(mesh);
    writeln!(out, "# A navmesh from navlab. Y is up.\no navmesh")?;
    file.vertices.iter().try_for_each(|at| writeln!(out, "v {} {} {}", at.x, at.y, at.z))?;
    file.triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))?;
    let barriers = file.barriers(|vertex| file.vertices[vertex as usize].to_array().map(f64::to_bits));
    if !barriers.is_empty() {
        writeln!(out, "o {BARRIERS}")?;
    }
    barriers.iter().try_for_each(|[a, b]| writeln!(out, "l {} {}", a + 1, b + 1))
}

pub(super) fn read_json(text: &str) -> Result<Plan, FileError> {
    if !text.contains(FORMAT) {
        return Err(FileError::new(match () {
            () if text.contains("\"tiledversion\"") => "Tiled's JSON is not supported; save the map as .tmx",
            () if text.contains("\"layerInstances\"") => "an LDtk project's name must end in .ldtk",
            () => "the only JSON that is a level is a navmesh that navlab exported",
        }));
    }
    let file: MeshFile = parse_json(text, "a navmesh")?;
    if file.version != VERSION || file.neighbours.len() != file.triangles.len() || file.triangles.is_empty() {
        return Err(FileError::new(format!("a navmesh has version {VERSION}, triangles, and neighbours for each")));
    }
    Ok(plan_of(&file.vertices, file.barriers(|vertex| vertex), file.triangles))
}

/// The plan of a navmesh. One that lies at height 0 all over has no heights, and takes points of two coordinates.
pub(super) fn plan_of(places: &[DVec3], barriers: Vec<[u32; 2]>, triangles: Vec<[u32; 3]>) -> Plan {
    let is_flat = places.iter().all(|at| at.y == 0.0);
    let mesh = Triangles {
        vertices: places.iter().map(|at| at.xz()).collect(),
        heights: places.iter().filter(|_| !is_flat).map(|at| at.y).collect(),
        triangles,
        barriers,
    };
    Plan { bounds: Bounds2::around(mesh.vertices.iter().copied()), obstacles: Vec::new(), mesh: Some(mesh.into()) }
}
