//! The Navmesh lab's section of a scene, and the machines that it makes.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::check::{self, Checked, Within};
use super::{LabError, Level, Overrides, Plan, Router, Scene, Study};
use crate::machine::{Machine, Position, Progress, Sketch, Timeline};
use crate::navmesh::{Algorithm, Build, NavMesh, Pathfinder};
use crate::search::Path;

/// The agent and its query.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NavmeshSettings {
    /// The agent's radius.
    pub radius: Option<f64>,
    /// The start.
    pub from: Option<DVec2>,
    /// The goal.
    pub to: Option<DVec2>,
    /// How to find the path.
    pub algorithm: Option<Algorithm>,
    /// Whether searches leave out dead ends.
    pub skip_dead_ends: Option<bool>,
}

impl NavmeshSettings {
    /// The radius: by default a two-hundredth of the level, and 0 on an imported mesh.
    pub fn radius(&self, plan: &Plan) -> f64 {
        self.radius.unwrap_or(if plan.mesh.is_some() { 0.0 } else { plan.unit() / 2.0 })
    }

    /// The start and the goal: by default in opposite corners of the largest island.
    pub fn ends(&self, mesh: &NavMesh) -> [DVec2; 2] {
        if let (Some(from), Some(to)) = (self.from, self.to) {
            return [from, to];
        }
        let mut areas = vec![0.0; mesh.island_count()];
        (0..mesh.triangle_count()).for_each(|triangle| areas[mesh.island(triangle) as usize] += mesh.area(triangle));
        let largest = (0..).zip(areas).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(island, _)| island);
        let near = |share: f64| {
            let corner = mesh.bounds().min.lerp(mesh.bounds().max, share);
            let spot = mesh.nearest_among(corner, |triangle| Some(mesh.island(triangle)) == largest);
            spot.filter(|spot| spot.at != corner).map_or(corner, |spot| mesh.centroid(spot.triangle))
        };
        [self.from.unwrap_or_else(|| near(0.05)), self.to.unwrap_or_else(|| near(0.95))]
    }

    /// The machine that makes the plan's mesh.
    pub fn build(&self, plan: &Plan) -> Result<Build, LabError> {
        match &plan.mesh {
            Some(triangles) => Build::from_triangles(triangles).map_err(|error| LabError::Refused(error.to_string())),
            None => Ok(Build::new(plan.bounds, plan.shapes(), self.radius(plan))),
        }
    }

    /// A pathfinder that has begun the query.
    pub fn pathfinder(&self, mesh: &Arc<NavMesh>) -> Pathfinder {
        let mut finder = Pathfinder::new(Arc::clone(mesh), self.algorithm.unwrap_or_default());
        finder.skip_dead_ends = self.skip_dead_ends.unwrap_or(true);
        let [from, to] = self.ends(mesh);
        finder.begin(from, to);
        finder
    }

    /// A recorded build, followed by the query on its mesh.
    pub fn query_after(&self, build: Timeline, progress: &Progress) -> Result<Timeline, LabError> {
        let mesh = build.result::<Build>().and_then(Build::mesh);
        let query = mesh.and_then(|mesh| Timeline::record(self.pathfinder(mesh), progress));
        Ok(build.then(query.ok_or(LabError::Cancelled)?))
    }
}

pub(super) struct NavmeshStudy;

impl Study for NavmeshStudy {
    fn validate(&self, scene: &Scene) -> Checked {
        let NavmeshSettings { radius, from, to, .. } = scene.navmesh;
        let padded_mesh = scene.plan().mesh.is_some() && radius.is_some_and(|radius| radius > 0.0);
        let unpadded =
            || "an imported mesh keeps its own triangles, so it takes no padding; turn it into outlines first".into();
        check::size(radius).and(check::that(!padded_mesh, unpadded)).within("radius")?;
        check::points(from).within("from")?;
        check::points(to).within("to")
    }

    fn configure(&self, scene: &mut Scene, overrides: &mut Overrides) -> Result<(), LabError> {
        let own = &mut scene.navmesh;
        own.algorithm =
            overrides.algorithm.take().and_then(|index| Algorithm::ALL.get(index).copied()).or(own.algorithm);
        own.radius = overrides.radius.take().or(own.radius);
        own.from = overrides.from.take().map(DVec3::xz).or(own.from);
        own.to = overrides.to.take().map(DVec3::xz).or(own.to);
        Ok(())
    }

    fn algorithms(&self) -> Vec<&'static str> {
        Algorithm::ALL.map(Algorithm::name).to_vec()
    }

    fn timeline(&self, level: &Level, progress: &Progress) -> Result<Timeline, LabError> {
        let settings = &level.scene.navmesh;
        let build = Timeline::record(settings.build(&level.scene.plan())?, progress);
        settings.query_after(build.ok_or(LabError::Cancelled)?, progress)
    }

    fn markers(&self, level: &Level, timeline: &Timeline) -> Sketch {
        let mut sketch = Sketch::default();
        if let Some(finder) = timeline.result::<Pathfinder>() {
            sketch.ends(level.scene.navmesh.ends(finder.mesh()));
        }
        sketch
    }

    fn router(&self, level: &Level) -> Result<Box<dyn Router>, LabError> {
        let settings = &level.scene.navmesh;
        let mesh = Arc::new(settings.build(&level.scene.plan())?.finish());
        Ok(Box::new(MeshRouter { query: settings.ends(&mesh), finder: settings.pathfinder(&mesh) }))
    }
}

#[derive(Clone)]
struct MeshRouter {
    finder: Pathfinder,
    query: [DVec2; 2],
}

impl Router for MeshRouter {
    fn query(&self) -> [DVec3; 2] {
        self.query.map(Position::in_space)
    }

    fn route(&mut self, from: DVec3, to: DVec3, budget: u64) -> Path<DVec3> {
        self.finder.begin(from.xz(), to.xz());
        self.finder.advance(budget);
        let Path { outcome, points, snapped, expanded } = self.finder.path();
        Path { outcome, points: points.into_iter().map(Position::in_space).collect(), snapped, expanded }
    }

    fn fork(&self) -> Box<dyn Router> {
        Box::new(self.clone())
    }
}
