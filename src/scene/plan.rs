//! The level in 2D: bounds, and either obstacles or an imported mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::check::{self, Checked, Fault, Within};
use crate::geometry::{Bounds2, Lattice, Shape, signed_area};
use crate::navmesh::Triangles;

/// Bounds, and what is solid in them.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The edge of the world.
    pub bounds: Bounds2,
    /// What is solid. They may overlap, touch and leave the bounds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Arc<Obstacle>>,
    /// An imported navmesh, in place of obstacles.
    pub mesh: Option<Arc<Triangles>>,
}

/// One solid thing.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    /// The area that it covers.
    pub shape: Shape,
    /// The user's name for it.
    pub name: Option<String>,
    /// How tall it stands in space.
    pub height: Option<f64>,
}

impl Obstacle {
    /// How tall one stands unless it says, in [`Plan::unit`]s.
    pub const DEFAULT_HEIGHT: f64 = 10.0;

    /// An obstacle with no name and the default height.
    pub fn new(shape: Shape) -> Arc<Self> {
        Arc::new(Self { shape, name: None, height: None })
    }

    /// What positive rings cover between them, as one obstacle for each connected piece.
    pub fn united(rings: &[Vec<DVec2>]) -> Vec<Arc<Self>> {
        pieces(rings, &[])
    }

    pub(super) fn validate(&self) -> Checked {
        check::positive(self.height).within("height")?;
        let sizes = match &self.shape {
            Shape::Rect { size, angle, .. } => {
                check::size(size.x).and(check::size(size.y)).within("size").and(check::number(*angle).within("angle"))
            }
            Shape::Circle { radius, .. } => check::size(*radius).within("radius"),
            Shape::Wall { thickness, .. } => check::positive(*thickness).within("thickness"),
            Shape::Polygon(_) | Shape::Region { .. } => Ok(()),
        };
        sizes.and(check::points(self.shape.points().copied())).within("shape")
    }
}

impl Plan {
    /// The most points that the obstacles may have in all, and the most triangles of a mesh.
    pub const MAX_POINTS: usize = 4_000_000;

    /// A plan with nothing in it.
    pub fn empty(bounds: Bounds2) -> Self {
        Self { bounds, obstacles: Vec::new(), mesh: None }
    }

    /// A length to scale defaults by: 1 in a level that is 100 long.
    pub fn unit(&self) -> f64 {
        self.bounds.extent() / 100.0
    }

    /// How many points the obstacles have in all, counting at least four for each.
    pub(super) fn drawn_points(&self) -> usize {
        self.obstacles.iter().map(|obstacle| obstacle.shape.points().count().max(4)).sum()
    }

    /// Everything that is solid. For a mesh that is all that it leaves uncovered.
    pub fn shapes(&self) -> Arc<[Shape]> {
        self.outlined().iter().map(|obstacle| obstacle.shape.clone()).collect()
    }

    /// The obstacles, or those that would leave the same space free as the mesh does.
    pub fn outlined(&self) -> Vec<Arc<Obstacle>> {
        let Some(mesh) = &self.mesh else { return self.obstacles.clone() };
        let place = |vertices: &[u32]| {
            vertices.iter().filter_map(|vertex| mesh.vertices.get(*vertex as usize)).copied().collect()
        };
        let mut floor: Vec<Vec<DVec2>> = mesh.triangles.iter().map(|corners| place(corners)).collect();
        for ring in floor.iter_mut().filter(|ring| signed_area(ring) < 0.0) {
            ring.reverse();
        }
        let barrier =
            |ends: &[u32; 2]| Obstacle::new(Shape::Wall { points: place(ends), thickness: self.unit() / 1000.0 });
        pieces(&[self.bounds.corners().to_vec()], &floor).into_iter().chain(mesh.barriers.iter().map(barrier)).collect()
    }

    /// Replaces the mesh by obstacles that can be edited and padded.
    pub fn outline_mesh(&mut self) {
        (self.obstacles, self.mesh) = (self.outlined(), None);
    }

    pub(super) fn validate(&self) -> Checked {
        check::bounds(self.bounds).within("bounds")?;
        check::count(self.drawn_points(), Self::MAX_POINTS, "points").within("obstacles")?;
        check::each(&self.obstacles, |obstacle| obstacle.validate()).within("obstacles")?;
        let Some(mesh) = &self.mesh else { return Ok(()) };
        let alone =
            || "an imported mesh keeps its own triangles, so it takes no obstacles; turn it into outlines first".into();
        check::that(self.obstacles.is_empty(), alone).within("obstacles")?;
        check::count(mesh.triangles.len(), Self::MAX_POINTS, "triangles")
            .and(mesh.validate().map_err(Fault::new))
            .within("mesh")
    }
}

/// The connected pieces of `area` less `gaps`. Corners that were given keep their exact coordinates.
fn pieces(area: &[Vec<DVec2>], gaps: &[Vec<DVec2>]) -> Vec<Arc<Obstacle>> {
    let lattice = Lattice::over(Bounds2::around(area.iter().flatten().copied()));
    let mut moved = BTreeMap::new();
    let [area, gaps] = [area, gaps].map(|rings| {
        let snapped: Vec<_> = rings.iter().map(|ring| lattice.snap(ring)).collect();
        for (ring, on_lattice) in rings.iter().zip(&snapped) {
            let pairs = on_lattice.iter().zip(lattice.unsnap(on_lattice)).zip(ring);
            moved.extend(
                pairs
                    .filter(|((_, now), was)| now != *was && now.distance(**was) <= lattice.spacing())
                    .map(|((key, _), was)| (*key, *was)),
            );
        }
        snapped
    });
    let piece = |rings: Vec<Vec<_>>| {
        let mut rings = rings.iter().map(|ring| {
            ring.iter().zip(lattice.unsnap(ring)).map(|(key, at)| *moved.get(key).unwrap_or(&at)).collect()
        });
        let (outline, holes): (_, Vec<_>) = (rings.next().unwrap_or_default(), rings.collect());
        Obstacle::new(if holes.is_empty() { Shape::Polygon(outline) } else { Shape::Region { outline, holes } })
    };
    Lattice::difference(&area, &gaps).into_iter().map(piece).collect()
}
