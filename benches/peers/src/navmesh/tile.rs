//! A navmesh as one Detour tile.

use anyhow::Result;
use navlab::geometry::orient;
use navlab::navmesh::{Edge, NavMesh};
use recastnavigation_sys::dtNavMeshCreateParams;

use crate::detour::Detour;

const MOST_POLYGONS: usize = 32_767;
const NONE: u16 = u16::MAX;

/// Detour on the mesh's triangles, merged into convex polygons of up to `sides` sides. `None` if they are too many.
pub fn detour(mesh: &NavMesh, sides: usize) -> Result<Option<Detour>> {
    let polygons = merged(mesh, sides);
    if polygons.len() > MOST_POLYGONS {
        return Ok(None);
    }
    let mut owners = vec![NONE; mesh.triangle_count() as usize];
    for (owner, ring) in (0..).zip(&polygons) {
        for edge in ring.iter() {
            owners[edge.triangle() as usize] = owner;
        }
    }
    let mut table = Vec::new();
    for ring in &polygons {
        // Detour winds the other way, so each edge is entered at its end.
        let corners = ring.iter().rev().map(|edge| mesh.start(edge.next()) as u16);
        let neighbours =
            ring.iter().rev().map(|edge| mesh.twin(*edge).map_or(NONE, |twin| owners[twin.triangle() as usize]));
        table.extend(corners.chain([NONE; 6]).take(sides).chain(neighbours.chain([NONE; 6]).take(sides)));
    }
    // A power of two, so that whole coordinates stay exact in Detour's 16 bits.
    let (bounds, cell) = (mesh.bounds(), (mesh.bounds().extent() / 65_000.0).log2().ceil().exp2());
    let quantised = mesh.vertices().iter().map(|at| ((*at - bounds.min) / cell).round().as_u16vec2());
    let vertices: Vec<_> = quantised.flat_map(|at| [at.x, 0, at.y]).collect();
    let (flags, areas) = (vec![1; polygons.len()], vec![0; polygons.len()]);
    // SAFETY: zero is a null pointer or an empty count in every field, and the lists given outlive the call.
    unsafe {
        Detour::new(dtNavMeshCreateParams {
            verts: vertices.as_ptr(),
            vertCount: mesh.vertices().len() as i32,
            polys: table.as_ptr(),
            polyFlags: flags.as_ptr(),
            polyAreas: areas.as_ptr(),
            polyCount: polygons.len() as i32,
            nvp: sides as i32,
            bmin: [bounds.min.x as f32, 0.0, bounds.min.y as f32],
            bmax: [bounds.max.x as f32, 1.0, bounds.max.y as f32],
            cs: cell as f32,
            ch: cell as f32,
            ..std::mem::zeroed()
        })
        .map(Some)
    }
}

/// Rings of edges, made by removing the longest shared edges first, as Recast does.
fn merged(mesh: &NavMesh, sides: usize) -> Vec<Vec<Edge>> {
    let mut rings: Vec<Vec<Edge>> = (0..mesh.triangle_count()).map(|triangle| Edge::of(triangle).to_vec()).collect();
    let mut owners: Vec<usize> = (0..rings.len()).collect();
    let length = |edge: Edge| mesh.ends(edge)[0].distance(mesh.ends(edge)[1]);
    let mut shared: Vec<_> = rings.iter().flatten().filter_map(|edge| Some((*edge, mesh.twin(*edge)?))).collect();
    shared.sort_by(|a, b| length(b.0).total_cmp(&length(a.0)));
    for (edge, twin) in shared {
        let [kept, gone] = [edge, twin].map(|edge| owners[edge.triangle() as usize]);
        let after = |ring: usize, cut: Edge| {
            rings[ring].iter().cycle().skip_while(move |edge| **edge != cut).skip(1).take(rings[ring].len() - 1)
        };
        if kept == gone || rings[kept].len() + rings[gone].len() - 2 > sides {
            continue;
        }
        let ring: Vec<_> = after(kept, edge).chain(after(gone, twin)).copied().collect();
        let turns = |[a, b]: [Edge; 2]| orient(mesh.ends(a)[0], mesh.ends(b)[0], mesh.ends(b)[1]) >= 0.0;
        if navlab::geometry::edges(&ring).all(turns) {
            for edge in std::mem::take(&mut rings[gone]).iter() {
                owners[edge.triangle() as usize] = kept;
            }
            rings[kept] = ring;
        }
    }
    rings.retain(|ring| !ring.is_empty());
    rings
}
