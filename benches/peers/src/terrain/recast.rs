//! Recast 1.6's solo build through its C bindings, with the settings of its own demo.

use anyhow::{Result, ensure};
use navlab::space::Mesh;
use navlab::terrain::Agent;
use recastnavigation_sys::*;

use crate::detour::Detour;

const CELL_HEIGHT: f32 = 0.2;

/// From triangles to a mesh that can be queried.
pub fn build(mesh: &Mesh, agent: Agent, cell: f32) -> Result<Detour> {
    let vertices: Vec<f32> = mesh.vertices().iter().flat_map(|at| at.as_vec3().to_array()).collect();
    let faces: Vec<i32> = mesh.faces().as_flattened().iter().map(|corner| *corner as i32).collect();
    let (vertex_count, face_count, mut areas) =
        (mesh.vertices().len() as i32, mesh.faces().len() as i32, vec![0; mesh.faces().len()]);
    let [min, max] = [mesh.bounds().min, mesh.bounds().max].map(|corner| corner.as_vec3().to_array());
    let [radius, height, climb] = [agent.radius, agent.height, agent.climb].map(|size| size as f32);
    let [reach, headroom, step] =
        [(radius / cell).ceil(), (height / CELL_HEIGHT).ceil(), (climb / CELL_HEIGHT).floor()]
            .map(|cells| cells as i32);
    // SAFETY: every array is as long as the count given with it. Each stage's output comes from Recast's own allocator,
    // is filled before the next stage reads it, and is freed once, after Detour has copied what it needs.
    unsafe {
        let (context, field, compact) = (CreateContext(false), rcAllocHeightfield(), rcAllocCompactHeightfield());
        let (contours, polygons, detail) = (rcAllocContourSet(), rcAllocPolyMesh(), rcAllocPolyMeshDetail());
        let (mut width, mut depth) = (0, 0);
        rcCalcGridSize(min.as_ptr(), max.as_ptr(), cell, &mut width, &mut depth);
        let (points, corners) = (vertices.as_ptr(), faces.as_ptr());
        rcMarkWalkableTriangles(
            context,
            agent.slope as f32,
            points,
            vertex_count,
            corners,
            face_count,
            areas.as_mut_ptr(),
        );
        ensure!(rcCreateHeightfield(context, field, width, depth, min.as_ptr(), max.as_ptr(), cell, CELL_HEIGHT));
        ensure!(rcRasterizeTriangles(context, points, vertex_count, corners, areas.as_ptr(), face_count, field, step));
        rcFilterLowHangingWalkableObstacles(context, step, field);
        rcFilterLedgeSpans(context, headroom, step, field);
        rcFilterWalkableLowHeightSpans(context, headroom, field);
        ensure!(rcBuildCompactHeightfield(context, headroom, step, field, compact));
        ensure!(rcErodeWalkableArea(context, reach, compact));
        ensure!(rcBuildDistanceField(context, compact) && rcBuildRegions(context, compact, 0, 8 * 8, 20 * 20));
        let flags = rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as i32;
        ensure!(rcBuildContours(context, compact, 1.3, (12.0 / cell) as i32, contours, flags));
        ensure!(rcBuildPolyMesh(context, contours, 6, polygons));
        ensure!(rcBuildPolyMeshDetail(context, polygons, compact, 6.0 * cell, CELL_HEIGHT, detail));

        let (made, fine) = (&*polygons, &*detail);
        let walkable = vec![1; made.npolys as usize];
        let detour = Detour::new(dtNavMeshCreateParams {
            verts: made.verts,
            vertCount: made.nverts,
            polys: made.polys,
            polyFlags: walkable.as_ptr(),
            polyAreas: made.areas,
            polyCount: made.npolys,
            nvp: made.nvp,
            detailMeshes: fine.meshes,
            detailVerts: fine.verts,
            detailVertsCount: fine.nverts,
            detailTris: fine.tris,
            detailTriCount: fine.ntris,
            bmin: made.bmin,
            bmax: made.bmax,
            walkableHeight: height,
            walkableRadius: radius,
            walkableClimb: climb,
            cs: cell,
            ch: CELL_HEIGHT,
            ..std::mem::zeroed()
        });
        rcFreePolyMeshDetail(detail);
        rcFreePolyMesh(polygons);
        rcFreeContourSet(contours);
        rcFreeCompactHeightfield(compact);
        rcFreeHeightField(field);
        DeleteContext(context);
        detour
    }
}
