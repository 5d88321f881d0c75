//! The graph of corners that see each other along a line that a shortest path could use.
//!
//! A shortest path wraps round each corner that it touches, so only lines that have the walls on one side at both ends
//! are kept.

use glam::DVec2;

use super::cone::leans;
use super::dead_ends::Heading;
use super::sweep::Sweep;
use super::{Edge, NavMesh, Side};

/// Stands for a vertex that is no corner.
pub(super) const NO_CORNER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: DVec2,
    /// The wall that leaves it.
    leaving: Edge,
    /// The directions of its two walls.
    walls: [DVec2; 2],
}

impl Corner {
    fn is_grazed_by(&self, line: DVec2) -> bool {
        Side::BOTH.iter().any(|side| !self.walls.iter().any(|wall| leans(*side, line, *wall)))
    }
}

/// A mesh's corners, numbered in a row.
#[derive(Debug)]
pub(super) struct Corners {
    pub all: Vec<Corner>,
    /// Each vertex's number as a corner.
    pub numbers: Vec<u32>,
}

impl Corners {
    pub fn of(mesh: &NavMesh) -> Self {
        let mut corners = Self { all: Vec::new(), numbers: vec![NO_CORNER; mesh.vertices.len()] };
        for leaving in mesh.walls().filter(|wall| mesh.corners[mesh.start(*wall) as usize]) {
            let ([at, after], last) = (mesh.ends(leaving), mesh.fan(leaving, Side::Right).last().unwrap_or(leaving));
            corners.numbers[mesh.start(leaving) as usize] = corners.all.len() as u32;
            corners.all.push(Corner { at, leaving, walls: [after - at, mesh.ends(last.previous())[0] - at] });
        }
        corners
    }

    /// Adds the corners that one is linked to. Returns how many triangles it took to find them.
    pub fn link(&self, mesh: &NavMesh, corner: u32, sweep: &mut Sweep, linked: &mut Vec<u32>) -> usize {
        let own = &self.all[corner as usize];
        let mut consider = |vertex: u32| {
            let number = self.numbers[vertex as usize];
            let is_taut = |other: &Corner| own.is_grazed_by(other.at - own.at) && other.is_grazed_by(other.at - own.at);
            linked.extend(self.all.get(number as usize).is_some_and(is_taut).then_some(number));
        };
        let fan = || mesh.fan(own.leaving, Side::Right);
        for edge in fan().flat_map(|spoke| [spoke.next(), spoke.previous()]) {
            consider(mesh.start(edge));
        }
        sweep.restart(mesh, own.at, fan().map(Edge::triangle), Heading::default());
        let apexes = std::iter::from_fn(|| sweep.next(mesh)).map(|(cone, _)| {
            let apex = mesh.start(cone.entry.previous());
            if cone.holds(mesh.vertices[apex as usize] - own.at) {
                consider(apex);
            }
        });
        apexes.count()
    }
}
