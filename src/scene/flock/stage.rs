//! Builds a simulation's setup from a level. What an edit did not touch is taken from the stage before it.

use std::sync::Arc;

use glam::DVec3;

use super::FlockSettings;
use crate::flock::{Airspace, Course, Ground, Orders, Setup};
use crate::geometry::Bounds3;
use crate::machine::Position;
use crate::navmesh::NavMesh;
use crate::scene::{LabError, Level, Plan};

/// The most navmeshes that walkers of different radii get.
const MESHES: usize = 8;

/// A setup, with the slow parts that went into it.
#[derive(Clone)]
pub struct Stage {
    /// What the simulation is told.
    pub setup: Arc<Setup>,
    level: Level,
    /// The number of cells in the airspace.
    cells: usize,
    /// By the radius that they are padded for.
    grounds: Vec<(f64, Arc<Ground>)>,
    /// By the goal that was asked for.
    courses: Vec<(DVec3, Arc<Course>)>,
}

/// The entry for a key, from this stage's own, from the last stage's, or newly made.
fn shared<K: Copy + PartialEq, T: Clone>(
    own: &mut Vec<(K, T)>,
    earlier: &[(K, T)],
    key: K,
    make: impl FnOnce() -> Result<T, LabError>,
) -> Result<T, LabError> {
    let find = |entries: &[(K, T)]| entries.iter().find(|(known, _)| *known == key).map(|(_, value)| value.clone());
    if let Some(value) = find(own) {
        return Ok(value);
    }
    let value = find(earlier).map_or_else(make, Ok)?;
    own.push((key, value.clone()));
    Ok(value)
}

fn ground(plan: &Plan, radius: f64) -> Result<Arc<Ground>, LabError> {
    let mesh = match &plan.mesh {
        Some(triangles) => NavMesh::from_triangles(triangles).map_err(|error| LabError::Refused(error.to_string()))?,
        None => NavMesh::build(plan.bounds, plan.shapes(), radius),
    };
    Ok(Ground::new(Arc::new(mesh)))
}

/// The padding for each walker: its radius, rounded up if there are too many different ones.
fn paddings(own: &FlockSettings, plan: &Plan) -> Vec<f64> {
    let radii: Vec<_> =
        own.walkers.iter().map(|walker| if plan.mesh.is_some() { 0.0 } else { walker.radius(plan) }).collect();
    let mut sizes = radii.clone();
    sizes.sort_by(|a, b| b.total_cmp(a));
    sizes.dedup();
    let kept: Vec<_> = sizes.iter().copied().step_by(sizes.len().div_ceil(MESHES).max(1)).collect();
    radii.into_iter().map(|radius| kept.iter().copied().rfind(|size| *size >= radius).unwrap_or(radius)).collect()
}

impl Stage {
    /// Builds the meshes, the airspace and the courses that a level needs and `earlier` does not have.
    pub fn new(level: &Level, earlier: Option<&Self>) -> Result<Self, LabError> {
        let (scene, plan, own) = (&level.scene, level.scene.plan(), &level.scene.flock);
        let earlier = earlier
            .filter(|earlier| earlier.level.scene.plan == scene.plan && earlier.level.scene.space == scene.space);
        let mut grounds = Vec::new();
        let mut ground = |radius| {
            shared(&mut grounds, earlier.map_or(&[], |stage| &stage.grounds), radius, || ground(&plan, radius))
        };

        let mut walkers = Vec::new();
        for (id, (walker, padding)) in own.walkers.iter().zip(paddings(own, &plan)).enumerate() {
            let ground = ground(padding)?;
            if ground.mesh().triangle_count() == 0 {
                return Err(LabError::Refused(format!("walker {id} is too wide to stand anywhere in this level")));
            }
            walkers.push(walker.brief(&plan, &ground));
        }

        let in_space = FlockSettings::is_in_space(scene);
        let cells = if own.flocks().is_empty() {
            0
        } else if in_space || own.boid_count() > 5000 {
            1 << 18
        } else {
            1 << 16
        };
        let earlier = earlier
            .filter(|earlier| earlier.cells == cells && FlockSettings::is_in_space(&earlier.level.scene) == in_space);
        let airspace = match earlier {
            Some(earlier) => Arc::clone(&earlier.setup.airspace),
            None if in_space => Airspace::new(volume(level)?, cells),
            None if cells == 0 => Airspace::new(Bounds3::around(plan.bounds.corners().map(Position::in_space)), cells),
            // A slight padding keeps a boid off the wall itself when its position is rounded.
            None => Airspace::new(ground(plan.unit() / 50.0)?, cells),
        };
        if own.boid_count() > 0 && airspace.habitat().nearest_free(airspace.habitat().bounds().center()).is_none() {
            return Err(LabError::Refused("this level has no free space for boids".into()));
        }

        let (mut courses, mut flocks) = (Vec::new(), Vec::new());
        for flock in own.flocks() {
            let course = flock.to.map(|to| flock.lifted(to, scene)).map(|goal| {
                shared(&mut courses, earlier.map_or(&[], |stage| &stage.courses), goal, || Ok(airspace.course(goal)))
            });
            flocks.push(Orders { rules: flock.rules(scene), course: course.transpose()? });
        }
        let (wrap, colour, trails) =
            (own.wrap.unwrap_or(false), own.colour.unwrap_or_default(), own.trails.unwrap_or(0.0));
        let setup = Arc::new(Setup { seed: scene.seed(), airspace, wrap, flocks, walkers, colour, trails });
        Ok(Self { setup, level: level.clone(), cells, grounds, courses })
    }
}

fn volume(level: &Level) -> Result<Bounds3, LabError> {
    level.scene.space.as_ref().map(|space| space.bounds).ok_or(LabError::Lacks("space"))
}
