//! A navmesh with its walls indexed: the floor of walkers, and the habitat of boids in the plan.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Habitat;
use super::orca::{HalfPlane, WALLS};
use crate::geometry::{Bounds2, Bounds3, CellGrid, nearest_on_segment, orient};
use crate::machine::Position;
use crate::navmesh::NavMesh;
use crate::steering::Surroundings;

/// Where the centre of an agent of one radius can be.
#[derive(Debug)]
pub struct Ground {
    mesh: Arc<NavMesh>,
    walls: Vec<[DVec2; 2]>,
    grid: CellGrid,
}

impl Ground {
    /// Indexes a mesh that has been padded by the agents' radius.
    pub fn new(mesh: Arc<NavMesh>) -> Arc<Self> {
        let walls: Vec<_> = mesh.walls().map(|wall| mesh.ends(wall)).collect();
        Arc::new(Self { grid: CellGrid::new(&walls, mesh.tolerance()), mesh, walls })
    }

    /// The mesh.
    pub fn mesh(&self) -> &Arc<NavMesh> {
        &self.mesh
    }

    /// The velocities that do not reach the nearest walls within `horizon` seconds.
    pub(super) fn half_planes(&self, at: DVec2, speed: f64, horizon: f64) -> [HalfPlane; WALLS] {
        let (mut planes, tolerance) = ([HalfPlane::ALL; WALLS], 2.0 * self.mesh.tolerance());
        let facing = |[a, b]: &[DVec2; 2]| orient(*a, *b, at) >= -tolerance * a.distance(*b);
        let gap = |wall: &[DVec2; 2]| nearest_on_segment(*wall, at).distance(at);
        let region = Bounds2::around([at]).grown(speed * horizon).corners();
        let mut near: Vec<_> = self.under(&region).filter(|wall| facing(wall) && gap(wall) < speed * horizon).collect();
        for plane in &mut planes {
            let Some(&[a, b]) = near.iter().min_by(|one, other| gap(one).total_cmp(&gap(other))) else { break };
            let foot = nearest_on_segment([a, b], at);
            let normal = if foot.distance(at) > tolerance { at - foot } else { (b - a).perp() }.normalize_or_zero();
            *plane = HalfPlane { normal: normal.as_vec2(), offset: (-foot.distance(at) / horizon) as f32 };
            // Walls behind this one's line need no half-plane of their own.
            near.retain(|wall| *wall != [a, b] && wall.iter().any(|end| normal.dot(*end - foot) > tolerance));
        }
        planes
    }

    /// The walls that may touch a convex shape, some of them more than once.
    fn under(&self, shape: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
        self.grid.cells_under(shape, 0.0).flat_map(|cell| self.grid.items(cell)).map(|wall| self.walls[*wall as usize])
    }
}

impl Surroundings<DVec3> for Arc<Ground> {
    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.mesh.sees(from.xz(), to.xz())
    }

    fn slide(&self, from: DVec3, to: DVec3) -> DVec3 {
        self.mesh.slide(from.xz(), to.xz()).in_space()
    }
}

impl Habitat for Arc<Ground> {
    fn bounds(&self) -> Bounds3 {
        Bounds3::around(self.walls.iter().map(|[start, _]| start.in_space()))
    }

    fn is_open(&self, region: Bounds3) -> bool {
        let region = Bounds2 { min: region.min.xz(), max: region.max.xz() };
        let corners = region.corners();
        let crosses = |[a, b]: [DVec2; 2]| {
            let sides = corners.map(|corner| orient(a, b, corner));
            let parted = sides.iter().any(|side| *side <= 0.0) && sides.iter().any(|side| *side >= 0.0);
            parted && Bounds2::around([a, b]).overlaps(region)
        };
        !self.under(&corners).any(crosses) && self.mesh.locate(region.center()).is_some()
    }

    fn nearest_free(&self, at: DVec3) -> Option<DVec3> {
        self.mesh.nearest(at.xz()).map(|spot| spot.at.in_space())
    }
}
