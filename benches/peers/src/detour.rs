//! Detour 1.6, through its C bindings.

use std::ptr::null_mut;

use anyhow::{Result, ensure};
use recastnavigation_sys::*;

/// The most nodes that a query may have, and so the longest corridor.
const MOST_NODES: usize = 65_535;

/// One tile, and a query on it with its buffers.
pub struct Detour {
    mesh: *mut dtNavMesh,
    query: *mut dtNavMeshQuery,
    filter: dtQueryFilter,
    corridor: Vec<dtPolyRef>,
    points: Vec<[f32; 3]>,
}

impl Detour {
    /// # Safety
    /// Every pointer in `tile` must be null or point to as many items as its count says.
    pub unsafe fn new(mut tile: dtNavMeshCreateParams) -> Result<Self> {
        let (mut data, mut size) = (null_mut(), 0);
        tile.buildBvTree = true;
        // SAFETY: the caller vouches for the tile. The mesh takes over `data`, and `Drop` frees the mesh and the query.
        unsafe {
            ensure!(dtCreateNavMeshData(&mut tile, &mut data, &mut size), "Detour refused the mesh");
            let (corridor, points) = (vec![0; MOST_NODES], vec![[0.0; 3]; MOST_NODES]);
            let detour = Self {
                mesh: dtAllocNavMesh(),
                query: dtAllocNavMeshQuery(),
                filter: dtQueryFilter::new(),
                corridor,
                points,
            };
            let status = dtNavMesh_init1(detour.mesh, data, size, dtTileFlags_DT_TILE_FREE_DATA as i32)
                & dtNavMeshQuery_init(detour.query, detour.mesh, MOST_NODES as i32);
            ensure!(status & DT_SUCCESS != 0, "Detour could not start");
            Ok(detour)
        }
    }

    /// `findNearestPoly` within `reach` for both ends, `findPath`, then `findStraightPath`.
    pub fn path(&mut self, ends: [[f32; 3]; 2], reach: [f32; 3]) -> &[[f32; 3]] {
        let (mut polygons, mut on_mesh, mut corridor, mut points) = ([0; 2], [[0f32; 3]; 2], 0, 0);
        let (query, filter, most) = (self.query, &self.filter, MOST_NODES as i32);
        // SAFETY: the query lives as long as `self`, and both buffers hold `most` items.
        unsafe {
            for end in 0..2 {
                dtNavMeshQuery_findNearestPoly(
                    query,
                    ends[end].as_ptr(),
                    reach.as_ptr(),
                    filter,
                    &mut polygons[end],
                    on_mesh[end].as_mut_ptr(),
                );
            }
            let [from, to] = [on_mesh[0].as_ptr(), on_mesh[1].as_ptr()];
            dtNavMeshQuery_findPath(
                query,
                polygons[0],
                polygons[1],
                from,
                to,
                filter,
                self.corridor.as_mut_ptr(),
                &mut corridor,
                most,
            );
            let out = self.points.as_mut_ptr().cast();
            dtNavMeshQuery_findStraightPath(
                query,
                from,
                to,
                self.corridor.as_ptr(),
                corridor,
                out,
                null_mut(),
                null_mut(),
                &mut points,
                most,
                0,
            );
        }
        &self.points[..points as usize]
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        // SAFETY: both came from Detour's allocator, and are not used again.
        unsafe {
            dtFreeNavMeshQuery(self.query);
            dtFreeNavMesh(self.mesh);
        }
    }
}
