//! Everything that can be seen from one point, found by following cones from triangle to triangle (Bungiu and others,
//! 2014).

use glam::DVec2;

use super::cone::{Cone, Crossing};
use super::dead_ends::Heading;
use super::{Edge, NavMesh};

#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    pub from: DVec2,
    heading: Heading,
    cones: Vec<Cone>,
}

impl Sweep {
    /// Begins at a point that these triangles hold.
    pub fn restart(&mut self, mesh: &NavMesh, from: DVec2, triangles: impl IntoIterator<Item = u32>, heading: Heading) {
        (self.from, self.heading) = (from, heading);
        self.cones.clear();
        let exits = triangles.into_iter().flat_map(Edge::of);
        self.cones.extend(exits.filter_map(|exit| Cone::through(mesh, heading, 0, from, exit, None)));
    }

    /// Takes a cone across one triangle. Returns it, with the corners whose shadows begin there.
    #[inline(always)]
    pub fn next(&mut self, mesh: &NavMesh) -> Option<(Cone, [Option<Edge>; 2])> {
        let cone = self.cones.pop()?;
        let Crossing { halves: [left, right], shadows } = cone.cross(mesh, self.heading, self.from);
        self.cones.extend(left);
        self.cones.extend(right);
        Some((cone, shadows))
    }
}
