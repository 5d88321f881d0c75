//! The Navmesh lab's section of a scene, and the machines that it makes.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::check::{self, Checked, Within};
use super::{LabError, Level, Overrides, Plan, Router, Scene, Study};
use crate::machine::{Machine, Progress, Sketch, Status, Timeline};
use crate::navmesh::{Algorithm, Build, HubLabels, Indexing, NavMesh, Pathfinder};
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
    /// The heights of the start and the goal, which choose the storey on an imported mesh that has heights.
    pub from_height: Option<f64>,
    /// See `from_height`.
    pub to_height: Option<f64>,
    /// How to find the path.
    pub algorithm: Option<Algorithm>,
    /// Whether searches leave out dead ends.
    pub skip_dead_ends: Option<bool>,
    /// Whether [`Algorithm::Shortest`] gets an index. If left out, it gets one where that pays.
    pub index: Option<bool>,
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
        for triangle in 0..mesh.triangle_count() {
            areas[mesh.island(triangle) as usize] += mesh.area(triangle);
        }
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

    /// The start and the goal with their heights.
    pub fn ends_in_space(&self, mesh: &NavMesh) -> [DVec3; 2] {
        let ([from, to], floor) = (self.ends(mesh), |at| mesh.locate(at).map_or(0.0, |spot| mesh.height(spot)));
        [(from, self.from_height), (to, self.to_height)]
            .map(|(at, height)| DVec3::new(at.x, height.unwrap_or_else(|| floor(at)), at.y))
    }

    /// Whether an index would be used, and is not turned off.
    pub fn allows_index(&self) -> bool {
        self.algorithm.unwrap_or_default() == Algorithm::Shortest && self.index != Some(false)
    }

    /// A pathfinder that has begun the query.
    pub fn pathfinder(&self, mesh: &Arc<NavMesh>, index: Option<&Arc<HubLabels>>) -> Pathfinder {
        let mut finder = index.map_or_else(
            || Pathfinder::new(Arc::clone(mesh), Algorithm::Shortest),
            |index| Pathfinder::indexed(Arc::clone(index)),
        );
        (finder.algorithm, finder.skip_dead_ends) =
            (self.algorithm.unwrap_or_default(), self.skip_dead_ends.unwrap_or(true));
        let [from, to] = self.ends_in_space(mesh);
        finder.begin_in_space(from, to);
        finder
    }

    /// A recorded build, with or without its indexing, followed by the query on its mesh.
    pub fn query_after(&self, build: Timeline, progress: &Progress) -> Result<Timeline, LabError> {
        let (mesh, index) =
            (build.result::<Build>().and_then(Build::mesh), build.result::<Indexing>().and_then(Indexing::index));
        let query = mesh.and_then(|mesh| Timeline::record(self.pathfinder(mesh, index), progress));
        Ok(build.then(query.ok_or(LabError::Cancelled)?))
    }
}

/// A recorded build, followed by the indexing of its mesh: see [`Indexing::within`].
pub fn indexed(build: Timeline, most_work: usize, progress: &Progress) -> Result<Timeline, LabError> {
    let mesh = build.result::<Build>().and_then(Build::mesh);
    let indexing = mesh.and_then(|mesh| Timeline::record(Indexing::new(Arc::clone(mesh)).within(most_work), progress));
    Ok(build.then(indexing.ok_or(LabError::Cancelled)?))
}

pub(super) struct NavmeshStudy;

impl Study for NavmeshStudy {
    fn validate(&self, scene: &Scene) -> Checked {
        let NavmeshSettings { radius, from, to, from_height, to_height, .. } = scene.navmesh;
        check::number(from_height).within("from_height")?;
        check::number(to_height).within("to_height")?;
        let padded_mesh = scene.plan().mesh.is_some() && radius.is_some_and(|radius| radius > 0.0);
        let unpadded =
            || "an imported mesh keeps its own triangles, so it takes no padding; turn it into outlines first".into();
        check::size(radius).and(check::that(!padded_mesh, unpadded)).within("radius")?;
        check::points(from).within("from")?;
        check::points(to).within("to")
    }

    fn configure(&self, scene: &mut Scene, overrides: &mut Overrides) -> Result<(), LabError> {
        let (has_heights, own) = (self.takes_xyz(scene), &mut scene.navmesh);
        let height = |end: Option<DVec3>| end.filter(|_| has_heights).map(|end| end.y);
        (own.from_height, own.to_height) =
            (height(overrides.from).or(own.from_height), height(overrides.to).or(own.to_height));
        own.algorithm =
            overrides.algorithm.take().and_then(|index| Algorithm::ALL.get(index).copied()).or(own.algorithm);
        own.radius = overrides.radius.take().or(own.radius);
        own.from = overrides.from.take().map(DVec3::xz).or(own.from);
        own.to = overrides.to.take().map(DVec3::xz).or(own.to);
        Ok(())
    }

    fn takes_xyz(&self, scene: &Scene) -> bool {
        scene.plan().mesh.as_ref().is_some_and(|mesh| !mesh.heights.is_empty())
    }

    fn algorithms(&self) -> Vec<&'static str> {
        Algorithm::ALL.map(Algorithm::name).to_vec()
    }

    fn timeline(&self, level: &Level, progress: &Progress) -> Result<Timeline, LabError> {
        let settings = &level.scene.navmesh;
        let build = Timeline::record(settings.build(&level.scene.plan())?, progress).ok_or(LabError::Cancelled)?;
        let wants_index = settings.allows_index() && settings.index == Some(true);
        settings.query_after(if wants_index { indexed(build, usize::MAX, progress)? } else { build }, progress)
    }

    fn markers(&self, level: &Level, timeline: &Timeline) -> Sketch {
        let mut sketch = Sketch::default();
        if let Some(finder) = timeline.result::<Pathfinder>() {
            sketch.ends(level.scene.navmesh.ends(finder.mesh()));
            if level.scene.plan().mesh.is_some() {
                sketch.include(&Arc::new(finder.mesh().survey()));
            }
        }
        sketch
    }

    fn router(&self, level: &Level) -> Result<Box<dyn Router>, LabError> {
        let settings = &level.scene.navmesh;
        let mesh = Arc::new(settings.build(&level.scene.plan())?.finish());
        Ok(Box::new(MeshRouter { settings: settings.clone(), finder: settings.pathfinder(&mesh, None) }))
    }
}

#[derive(Clone)]
struct MeshRouter {
    finder: Pathfinder,
    settings: NavmeshSettings,
}

impl Router for MeshRouter {
    fn query(&self) -> [DVec3; 2] {
        self.settings.ends_in_space(self.finder.mesh())
    }

    /// Builds the index if that takes less work than it saves. This counts steps, not time, so that the same queries
    /// always get the same answers.
    fn prepare(&mut self, queries: &[[DVec3; 2]]) {
        const SAMPLES: usize = 16;
        /// A look-up costs about this many steps of Polyanya, and an index at least this many for each triangle.
        const LOOKUP: usize = 200;
        const LEAST_WORK: usize = 600;
        let mesh = Arc::clone(self.finder.mesh());
        if !self.settings.allows_index() || (queries.len() < SAMPLES && self.settings.index.is_none()) {
            return;
        }
        let mut steps = 0;
        for [from, to] in queries.iter().step_by((queries.len() / SAMPLES).max(1)).take(SAMPLES) {
            self.finder.begin_in_space(*from, *to);
            while self.finder.step(&mut |_| steps += 1) == Status::Running {}
        }
        let saved = if self.settings.index.is_some() {
            usize::MAX
        } else {
            (steps / SAMPLES).saturating_sub(LOOKUP) * queries.len() / 2
        };
        if saved > LEAST_WORK * mesh.triangle_count() as usize {
            let mut indexing = Indexing::new(Arc::clone(&mesh)).within(saved);
            indexing.run();
            self.finder = self.settings.pathfinder(&mesh, indexing.index());
        }
    }

    fn route(&mut self, from: DVec3, to: DVec3, budget: u64) -> Path<DVec3> {
        self.finder.begin_in_space(from, to);
        self.finder.advance(budget);
        self.finder.path_in_space()
    }

    fn fork(&self) -> Box<dyn Router> {
        Box::new(self.clone())
    }
}
