//! What is odd about a plan: its islands, its slivers, and the gaps that the agent does not fit through.

use glam::DVec2;

use super::as_navmesh;
use crate::geometry::{CellGrid, nearest_on_segment};
use crate::navmesh::{Edge, NavMesh, Side};
use crate::scene::{LabError, Scene};

/// Padding is up to this much wider than the radius round corners.
const ROUNDING: f64 = 1.04;
/// A triangle is a sliver if its height is less than this share of its length.
const SLIVER: f64 = 1e-3;

/// A narrowest place between two walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap(pub [DVec2; 2]);

impl Gap {
    /// The distance across it.
    pub fn width(&self) -> f64 {
        self.0[0].distance(self.0[1])
    }

    /// Its middle.
    pub fn center(&self) -> DVec2 {
        (self.0[0] + self.0[1]) / 2.0
    }

    /// The radius below which an agent fits.
    pub fn opens_at(&self) -> f64 {
        self.width() / 2.0
    }
}

/// The report on a plan, for one agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    /// A point and the area of each island, largest first.
    pub islands: Vec<(DVec2, f64)>,
    /// The gaps that the agent's radius closes, widest first.
    pub gaps: Vec<Gap>,
    /// The middles of triangles so thin that 32-bit arithmetic may stumble on them.
    pub slivers: Vec<DVec2>,
}

impl Survey {
    /// Surveys the plan for the agent of the scene's lab. `None` for a lab in space.
    pub fn of(scene: &Scene) -> Result<Option<Self>, LabError> {
        if scene.lab().study().is_in_space(scene) {
            return Ok(None);
        }
        let exact = as_navmesh(scene)?;
        let mesh = exact.navmesh.build(&exact.plan())?.finish();
        let (mut islands, mut slivers) = (vec![(DVec2::ZERO, 0.0); mesh.island_count()], Vec::new());
        for triangle in 0..mesh.triangle_count() {
            let island = &mut islands[mesh.island(triangle) as usize];
            *island = (mesh.centroid(triangle), island.1 + mesh.area(triangle));
            let longest = Edge::of(triangle)
                .map(|edge| mesh.ends(edge)[0].distance_squared(mesh.ends(edge)[1]))
                .into_iter()
                .fold(0.0, f64::max);
            slivers.extend((2.0 * mesh.area(triangle) < SLIVER * longest).then_some(island.0));
        }
        islands.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Some(Self { islands, gaps: closed_gaps(&exact, &mesh), slivers }))
    }
}

/// The gaps of the unpadded plan that the padded mesh has closed.
pub(super) fn closed_gaps(exact: &Scene, padded: &NavMesh) -> Vec<Gap> {
    let (plan, reach) = (exact.plan(), 2.0 * ROUNDING * exact.navmesh.radius(&exact.plan()));
    if reach == 0.0 {
        return Vec::new();
    }
    let bare = NavMesh::build(plan.bounds, plan.shapes(), 0.0);
    let walls: Vec<_> = bare.walls().collect();
    let grid = CellGrid::new(&walls.iter().map(|wall| bare.ends(*wall)).collect::<Vec<_>>(), 0.0);
    // A gap is narrowest where both walls at each of its ends lead away from the other end.
    let is_nearest = |leaving: Edge, toward: DVec2| {
        let ([at, after], reaching) =
            (bare.ends(leaving), bare.fan(leaving, Side::Right).last().unwrap_or(leaving).previous());
        [after, bare.ends(reaching)[0]]
            .iter()
            .all(|along| (*along - at).normalize().dot((toward - at).normalize()) < 1e-6)
    };
    let mut gaps = Vec::new();
    for &wall in &walls {
        let corner = bare.ends(wall)[0];
        for other in
            grid.cells_under(&[corner], reach).flat_map(|cell| grid.items(cell)).map(|index| walls[*index as usize])
        {
            let gap @ Gap([_, foot]) = Gap([corner, nearest_on_segment(bare.ends(other), corner)]);
            let is_narrowest = || {
                is_nearest(wall, foot)
                    && foot != bare.ends(other)[1]
                    && (foot != bare.ends(other)[0] || is_nearest(other, corner))
            };
            if (bare.tolerance()..reach).contains(&gap.width())
                && is_narrowest()
                && bare.sees(corner, foot)
                && padded.locate(gap.center()).is_none()
            {
                gaps.push(gap);
            }
        }
    }
    // A gap is found from both of its sides, and a short passage at both of its mouths.
    gaps.sort_by(|a, b| a.width().total_cmp(&b.width()));
    let centers = CellGrid::new(&gaps.iter().map(|gap| [gap.center()]).collect::<Vec<_>>(), 0.0);
    let is_first = |&(index, gap): &(usize, &Gap)| {
        let mut near = centers
            .cells_under(&[gap.center()], reach)
            .flat_map(|cell| centers.items(cell))
            .map(|other| *other as usize)
            .collect::<Vec<_>>()
            .into_iter();
        !near.any(|other| {
            other < index
                && gaps[other].center().distance(gap.center()) < reach
                && bare.sees(gaps[other].center(), gap.center())
        })
    };
    gaps.iter().enumerate().filter(is_first).rev().map(|(_, gap)| *gap).collect()
}
