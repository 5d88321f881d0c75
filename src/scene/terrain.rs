//! The Terrain lab's section of a scene, and the machines that it makes.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::check::{self, Checked, Fault, Within};
use super::space::{Shape, Space};
use super::{LabError, Level, Overrides, Router, Scene, Simulation, Study, Tracked};
use crate::machine::{Machine, Num, Progress, Sketch, Timeline};
use crate::search::Path;
use crate::steering::{Controller, Limits};
use crate::terrain::{Agent, Build, Columns, Filter, Ground, GroundError, GroundSettings, Naive, Pathfinder, Walk};

/// The default cell is half the radius, but never gives more columns along a side than this.
const MOST_COLUMNS: f64 = 1024.0;

/// The agent, the graph and the query.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainSettings {
    /// The agent's radius.
    pub radius: Option<f64>,
    /// Its height.
    pub height: Option<f64>,
    /// The highest step that it takes.
    pub climb: Option<f64>,
    /// The steepest ground that it stands on, in degrees.
    pub slope: Option<f64>,
    /// The side of a column.
    pub cell: Option<f64>,
    /// The furthest apart that nodes are.
    pub spacing: Option<f64>,
    /// Whether the bottom of the bounds is a floor.
    pub floor: Option<bool>,
    /// The filters that are switched off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip: Vec<Filter>,
    /// A shortcut to watch failing.
    pub naive: Option<Naive>,
    /// The start, at the feet.
    pub from: Option<DVec3>,
    /// The goal, at the feet.
    pub to: Option<DVec3>,
    /// The most steps that a search may take.
    pub budget: Option<u64>,
    /// The walker's top speed.
    pub speed: Option<f64>,
    /// What it does besides following its path.
    pub steering: Option<Controller<DVec2>>,
}

impl From<GroundError> for LabError {
    fn from(error: GroundError) -> Self {
        Self::Refused(error.to_string())
    }
}

impl TerrainSettings {
    /// What the graph is made for. By default the agent is a person in a level 100 long, or in proportion to the
    /// height that is given.
    pub fn ground(&self, space: &Space) -> GroundSettings {
        let Agent { radius, height, climb, slope } = Agent::HUMAN;
        let scale = self.height.map_or(space.unit(), |own| own / height);
        let agent = Agent {
            radius: self.radius.unwrap_or(radius * scale),
            height: self.height.unwrap_or(height * scale),
            climb: self.climb.unwrap_or(climb * scale),
            slope: self.slope.unwrap_or(slope),
        };
        let usual_cell = if agent.radius > 0.0 { agent.radius } else { radius * scale } / 2.0;
        let usual =
            GroundSettings::new(agent, self.cell.unwrap_or(usual_cell.max(space.bounds.extent() / MOST_COLUMNS)));
        let brings_ground = |shape: &Shape| matches!(shape, Shape::Terrain { .. } | Shape::Mesh { .. });
        GroundSettings {
            spacing: self.spacing.unwrap_or(usual.spacing),
            floor: self.floor.unwrap_or_else(|| !space.solids.iter().any(|body| brings_ground(&body.shape))),
            filters: Filter::ALL.map(|filter| !self.skip.contains(&filter)),
            naive: self.naive,
            ..usual
        }
    }

    /// The start and the goal: by default the nodes of the largest island that are nearest to opposite corners.
    pub fn ends(&self, ground: &Ground) -> [DVec3; 2] {
        if let (Some(from), Some(to)) = (self.from, self.to) {
            return [from, to];
        }
        let (bounds, island) = (ground.space().bounds(), ground.largest_island());
        let near = |share: f64| {
            let corner = bounds.min + bounds.size() * DVec3::new(share, 0.0, share);
            ground
                .nearest(corner, |node, _| ground.island(node) == island)
                .map_or(corner, |footing| ground.position(footing))
        };
        [self.from.unwrap_or_else(|| near(0.08)), self.to.unwrap_or_else(|| near(0.92))]
    }

    /// What the walker can do. By default it covers twice its height in a second.
    pub fn limits(&self, agent: Agent) -> Limits {
        Limits::for_speed(self.speed.unwrap_or(2.0 * agent.height))
    }

    /// A pathfinder that has begun the query.
    pub fn pathfinder(&self, ground: &Arc<Ground>) -> Pathfinder {
        let (mut finder, [from, to]) = (Pathfinder::new(Arc::clone(ground)), self.ends(ground));
        finder.budget = self.budget.unwrap_or(u64::MAX);
        finder.restart(from, to);
        finder
    }

    /// The simulation at time 0.
    pub fn walk(&self, ground: &Arc<Ground>, seed: u64) -> Walk {
        let [from, to] = self.ends(ground);
        let mut walk = Walk::new(Arc::clone(ground), self.limits(ground.settings().agent), from, to, seed);
        (walk.steering, walk.budget) = (self.steering.clone().unwrap_or_default(), self.budget.unwrap_or(u64::MAX));
        walk
    }
}

fn build(level: &Level) -> Result<Build, LabError> {
    Ok(Build::new(level.space(), level.scene.terrain.ground(&level.scene.space()))?)
}

pub(super) struct TerrainStudy;

impl Study for TerrainStudy {
    fn validate(&self, scene: &Scene) -> Checked {
        let own = &scene.terrain;
        check::size(own.radius).within("radius")?;
        check::positive(own.height).within("height")?;
        check::size(own.climb).within("climb")?;
        check::range(own.slope, 0.0..=89.0).within("slope")?;
        check::positive(own.cell).within("cell")?;
        check::positive(own.spacing).within("spacing")?;
        check::points(own.from).within("from")?;
        check::points(own.to).within("to")?;
        check::positive(own.speed).within("speed")?;
        own.steering
            .as_ref()
            .and_then(|steering| steering.fault(0))
            .map_or(Ok(()), |fault| Err(Fault::new(fault)))
            .within("steering")?;
        let Some(space) = own.cell.map(|_| scene.space()) else { return Ok(()) };
        Columns::new(space.bounds, &own.ground(&space)).map(drop).map_err(Fault::new).within("cell")
    }

    fn configure(&self, scene: &mut Scene, overrides: &mut Overrides) -> Result<(), LabError> {
        let own = &mut scene.terrain;
        own.radius = overrides.radius.take().or(own.radius);
        own.cell = overrides.cell.take().or(own.cell);
        own.from = overrides.from.take().or(own.from);
        own.to = overrides.to.take().or(own.to);
        Ok(())
    }

    fn is_in_space(&self, _: &Scene) -> bool {
        true
    }

    fn timeline(&self, level: &Level, progress: &Progress) -> Result<Timeline, LabError> {
        let build = Timeline::record(build(level)?, progress).ok_or(LabError::Cancelled)?;
        let (settings, ground) =
            (&level.scene.terrain, Arc::new(build.result::<Build>().ok_or(LabError::Cancelled)?.ground().clone()));
        let query = Timeline::record(settings.pathfinder(&ground), progress).ok_or(LabError::Cancelled)?;
        Ok(build.then(query).then(Timeline::simulate(settings.walk(&ground, level.scene.seed()), Walk::TICK)))
    }

    fn markers(&self, level: &Level, timeline: &Timeline) -> Sketch {
        let mut sketch = Sketch::default();
        if let Some(finder) = timeline.result::<Pathfinder>() {
            sketch.ends(level.scene.terrain.ends(finder.ground()));
        }
        sketch
    }

    fn router(&self, level: &Level) -> Result<Box<dyn Router>, LabError> {
        let (settings, ground) = (&level.scene.terrain, Arc::new(build(level)?.finish()));
        let finder = settings.pathfinder(&ground);
        Ok(Box::new(GroundRouter { query: settings.ends(&ground), budget: finder.budget, finder }))
    }

    fn simulation(&self, level: &Level) -> Result<Box<dyn Simulation>, LabError> {
        Ok(Box::new(level.scene.terrain.walk(&Arc::new(build(level)?.finish()), level.scene.seed())))
    }
}

#[derive(Clone)]
struct GroundRouter {
    finder: Pathfinder,
    query: [DVec3; 2],
    /// The scene's own.
    budget: u64,
}

impl Router for GroundRouter {
    fn query(&self) -> [DVec3; 2] {
        self.query
    }

    fn route(&mut self, from: DVec3, to: DVec3, budget: u64) -> Path<DVec3> {
        self.finder.budget = if budget == u64::MAX { self.budget } else { budget };
        self.finder.find(from, to)
    }

    fn fork(&self) -> Box<dyn Router> {
        Box::new(self.clone())
    }
}

impl Simulation for Walk {
    fn tick_seconds(&self) -> f64 {
        Self::TICK
    }

    fn tick(&mut self) {
        self.advance(1);
    }

    fn agents(&self) -> Vec<Tracked> {
        vec![Tracked { id: 0, role: "walker", at: self.position().into() }]
    }

    fn summary(&self) -> String {
        format!(
            "the walker went {} and is {} from its goal",
            Num(self.walked()),
            Num(self.position().distance(self.goal()))
        )
    }
}
