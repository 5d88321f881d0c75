//! Levels that come as blocked unit cubes.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, UVec3};

use super::primitive::box_triangles;
use super::{Bvh, Mesh};
use crate::geometry::Bounds3;

/// Blocked voxels, merged into boxes. Voxel x covers x to x + 1.
#[derive(Debug)]
pub struct Voxels {
    boxes: Vec<Bounds3>,
    tree: Bvh,
    mesh: OnceLock<Arc<Mesh>>,
}

impl PartialEq for Voxels {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.boxes == other.boxes
    }
}

impl Voxels {
    /// Takes the voxels in any order, repeated or not.
    pub fn new(blocked: impl IntoIterator<Item = UVec3>) -> Self {
        let mut runs: Vec<_> = blocked.into_iter().map(|at| (at, at.saturating_add(UVec3::ONE))).collect();
        for axis in 0..3 {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            let section = |(min, max): &(UVec3, UVec3)| [min[u], min[v], max[u], max[v]];
            runs.sort_unstable_by_key(|run| (section(run), run.0[axis]));
            runs.dedup_by(|next, run| {
                let joins = section(next) == section(run) && next.0[axis] <= run.1[axis];
                if joins {
                    run.1[axis] = next.1[axis];
                }
                joins
            });
        }
        let boxes: Vec<_> =
            runs.iter().map(|(min, max)| Bounds3 { min: min.as_dvec3(), max: max.as_dvec3() }).collect();
        Self { tree: Bvh::new(&boxes), boxes, mesh: OnceLock::new() }
    }

    /// The bounds of all of them.
    pub fn bounds(&self) -> Bounds3 {
        self.tree.bounds()
    }

    /// Hands over each box that overlaps a region.
    pub fn boxes_in(&self, region: Bounds3, mut each: impl FnMut(Bounds3)) {
        self.tree.near(region, |item| {
            if self.boxes[item as usize].overlaps(region) {
                each(self.boxes[item as usize]);
            }
        });
    }

    /// Whether a point is in a blocked voxel.
    pub fn contains(&self, at: DVec3) -> bool {
        let mut inside = false;
        self.boxes_in(Bounds3 { min: at, max: at }, |_| inside = true);
        inside
    }

    /// The faces of the boxes.
    pub fn mesh(&self) -> &Arc<Mesh> {
        self.mesh.get_or_init(|| Arc::new(Mesh::of_triangles(self.boxes.iter().copied().flat_map(box_triangles))))
    }
}
