//! The labs, and what each offers without a window.

use std::fmt;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::{Level, Scene, flight, flock, influence, navmesh, terrain, traffic};
use crate::machine::{Progress, Sketch, Timeline};
use crate::search::Path;

/// One of the sandbox's labs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lab {
    /// Triangulation, A* with the funnel, and Polyanya.
    Navmesh,
    /// Flight through an octree.
    Flight,
    /// Influence maps and squads.
    Influence,
    /// Boids and crowds.
    Flock,
    /// A waypoint graph and its traffic.
    Traffic,
    /// A ground graph in a 3D level.
    Terrain,
}

impl Lab {
    /// All of them, in the order of their tabs and keys.
    pub const ALL: [Self; 6] =
        [Self::Navmesh, Self::Flight, Self::Influence, Self::Flock, Self::Traffic, Self::Terrain];

    /// Its name on the command line, which is also its field in a scene.
    pub fn name(self) -> &'static str {
        ["navmesh", "flight", "influence", "flock", "traffic", "terrain"][self as usize]
    }

    /// Its name in the window.
    pub fn title(self) -> &'static str {
        ["Navmesh", "Flight", "Influence", "Flock", "Traffic", "Terrain"][self as usize]
    }

    /// The place of an algorithm in [`Study::algorithms`], by its name in any letter case.
    pub fn algorithm_called(self, wanted: &str) -> Result<usize, LabError> {
        let names = self.study().algorithms();
        let known = if names.is_empty() {
            "it has none to choose from".into()
        } else {
            format!("there are {}", names.join(", "))
        };
        let place = names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        place.ok_or_else(|| LabError::Refused(format!("there is no algorithm called {wanted}; {known}")))
    }

    /// What it can do with a level.
    pub fn study(self) -> &'static dyn Study {
        match self {
            Self::Navmesh => &navmesh::NavmeshStudy,
            Self::Flight => &flight::FlightStudy,
            Self::Influence => &influence::InfluenceStudy,
            Self::Flock => &flock::FlockStudy,
            Self::Traffic => &traffic::TrafficStudy,
            Self::Terrain => &terrain::TerrainStudy,
        }
    }
}

impl fmt::Display for Lab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.title())
    }
}

/// Why a lab cannot do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LabError {
    /// It has no such thing: "path queries", "simulation", "--cell".
    #[error("this lab has no {0}")]
    Lacks(&'static str),
    /// The level or the settings do not allow it.
    #[error("{0}")]
    Refused(String),
    /// The work was cancelled.
    #[error("cancelled")]
    Cancelled,
}

/// Settings that replace the scene's own. A lab takes those that it has, and any that is left over is an error.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// One of [`Study::algorithms`], by its place in that list.
    pub algorithm: Option<usize>,
    /// The agent's radius.
    pub radius: Option<f64>,
    /// The side of a cell.
    pub cell: Option<f64>,
    /// The weight of the heuristic.
    pub weight: Option<f64>,
    /// The kind of volume, by name.
    pub volume: Option<String>,
    /// The query's start. A point of the plan is (x, 0, y).
    pub from: Option<DVec3>,
    /// The query's goal.
    pub to: Option<DVec3>,
}

impl Overrides {
    /// Sets them in the section of the scene's lab.
    pub fn apply(mut self, scene: &mut Scene) -> Result<(), LabError> {
        scene.lab().study().configure(scene, &mut self)?;
        let left_over = [
            (self.algorithm.is_some(), "--algorithm"),
            (self.radius.is_some(), "--radius"),
            (self.cell.is_some(), "--cell"),
            (self.weight.is_some(), "--weight"),
            (self.volume.is_some(), "--volume"),
            (self.from.or(self.to).is_some(), "--from or --to"),
        ];
        match left_over.into_iter().find(|(is_set, _)| *is_set) {
            Some((_, option)) => Err(LabError::Lacks(option)),
            None => scene.validate().map_err(|fault| LabError::Refused(fault.to_string())),
        }
    }
}

/// A place on a lab's timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// The result, or five seconds into a simulation.
    End,
    /// A step, counted from 1.
    Step(u64),
    /// A time in a simulation.
    Seconds(f64),
}

impl Moment {
    /// Takes a timeline there.
    pub fn find(self, timeline: &mut Timeline) -> Result<(), LabError> {
        const USUAL_SECONDS: f64 = 5.0;
        let last = *timeline.steps().end();
        timeline.seek(last);
        let at = |seconds: f64| {
            Some((last as f64 + (seconds - timeline.seconds()?) / timeline.tick()?).round().max(1.0) as u64)
        };
        let step = match self {
            Self::End => at(USUAL_SECONDS).unwrap_or(last),
            Self::Step(step) => step,
            Self::Seconds(seconds) => at(seconds).ok_or(LabError::Lacks("simulation"))?,
        };
        timeline.seek(step);
        if timeline.position() == step {
            Ok(())
        } else {
            Err(LabError::Refused(format!("there is no step {step}; they run from 1 to {last}")))
        }
    }
}

/// What a lab makes of a level. The command line knows labs only through this.
pub trait Study: Sync {
    /// Checks the lab's section of the scene.
    fn validate(&self, scene: &Scene) -> Checked;

    /// Takes the overrides that it has out of `overrides`, and sets them in its section.
    fn configure(&self, scene: &mut Scene, overrides: &mut Overrides) -> Result<(), LabError>;

    /// What its section holds, in a few words, if that is anything worth a mention.
    fn summary(&self, _scene: &Scene) -> Option<String> {
        None
    }

    /// Whether its view is 3D.
    fn is_in_space(&self, _scene: &Scene) -> bool {
        false
    }

    /// Whether the points of its queries have three coordinates.
    fn takes_xyz(&self, scene: &Scene) -> bool {
        self.is_in_space(scene)
    }

    /// The names of its path algorithms.
    fn algorithms(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// Everything that the debugger steps through: the build, then the scene's query or simulation.
    fn timeline(&self, level: &Level, progress: &Progress) -> Result<Timeline, LabError>;

    /// What a picture shows besides the level and the machine's own shapes, such as the ends of the query.
    fn markers(&self, _level: &Level, _timeline: &Timeline) -> Sketch {
        Sketch::default()
    }

    /// Builds what is needed to answer path queries.
    fn router(&self, _level: &Level) -> Result<Box<dyn Router>, LabError> {
        Err(LabError::Lacks("path queries"))
    }

    /// Sets up its simulation, at time 0.
    fn simulation(&self, _level: &Level) -> Result<Box<dyn Simulation>, LabError> {
        Err(LabError::Lacks("simulation"))
    }
}

/// Answers path queries in one level. A point of the plan is (x, 0, y).
pub trait Router: Send + Sync {
    /// The scene's own start and goal.
    fn query(&self) -> [DVec3; 2];

    /// Gets ready for these queries, before it is forked.
    fn prepare(&mut self, _queries: &[[DVec3; 2]]) {}

    /// The path between two points, giving up after `budget` steps.
    fn route(&mut self, from: DVec3, to: DVec3, budget: u64) -> Path<DVec3>;

    /// Another router on the same level, for another thread.
    fn fork(&self) -> Box<dyn Router>;
}

/// Agents that move in fixed ticks.
pub trait Simulation {
    /// The seconds that a tick takes. A whole number of them must make a tenth of a second.
    fn tick_seconds(&self) -> f64;

    /// Runs one tick.
    fn tick(&mut self);

    /// Where the agents are, in the order of their ids.
    fn agents(&self) -> Vec<Tracked>;

    /// What has happened so far, in a line.
    fn summary(&self) -> String;
}

/// One agent at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tracked {
    /// Its number, which never changes.
    pub id: u32,
    /// What it is: `flee`, `defend`, `attack`, `boid`, `walker`, `flyer` or `driver`.
    pub role: &'static str,
    /// Its x, y and z as the tracks give them: z is 0 in the plan.
    pub at: [f64; 3],
}
