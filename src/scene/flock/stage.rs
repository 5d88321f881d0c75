//! Builds a simulation's setup from a level. What an edit did not touch is taken from the stage before it.

use std::sync::Arc;

use glam::DVec3;

use super::FlockSettings;
use crate::flight::{Structure, Volume, VolumeSettings};
use crate::flock::{Airspace, Course, Ground, Orders, Setup};
use crate::geometry::Bounds3;
use crate::machine::Position;
use crate::navmesh::NavMesh;
use crate::scene::{LabError, Level, Plan};
use crate::space::Space;

/// The most navmeshes that walkers of different radii get.
const MESHES: usize = 8;
/// The cells of an airspace in space, or for many small boids.
const FINE: usize = 1 << 18;

/// A setup, with the slow parts that went into it.
#[derive(Clone)]
pub struct Stage {
    /// What the simulation is told.
    pub setup: Arc<Setup>,
    plan: Arc<Plan>,
    sky: Sky,
    /// By the radius that they are padded for.
    grounds: Vec<(f64, Arc<Ground>)>,
    /// By the goal that was asked for.
    courses: Vec<(DVec3, Arc<Course>)>,
}

/// What an airspace is made from, besides the plan.
#[derive(Clone)]
enum Sky {
    /// There are no boids.
    Empty,
    Plan {
        cells: usize,
    },
    Space(Arc<Space>, VolumeSettings),
}

impl Sky {
    fn of(level: &Level) -> Self {
        let scene = &level.scene;
        match scene.flock.boid_count() {
            _ if FlockSettings::is_in_space(scene) => {
                let settings = scene.flight.volume(scene.space().bounds);
                Self::Space(level.space(), VolumeSettings { fill: true, structure: Structure::Octree, ..settings })
            }
            0 => Self::Empty,
            count => Self::Plan { cells: if count > 5000 { FINE } else { FINE / 4 } },
        }
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Empty, Self::Empty) => true,
            (Self::Plan { cells }, Self::Plan { cells: others }) => cells == others,
            (Self::Space(space, settings), Self::Space(other, others)) => {
                Arc::ptr_eq(space, other) && settings == others
            }
            _ => false,
        }
    }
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
        let earlier = earlier.filter(|earlier| earlier.plan == plan);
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

        let sky = Sky::of(level);
        let earlier = earlier.filter(|earlier| earlier.sky.is(&sky));
        let airspace = match (earlier, &sky) {
            (Some(earlier), _) => Arc::clone(&earlier.setup.airspace),
            (_, Sky::Empty) => Airspace::new(Bounds3::around(plan.bounds.corners().map(Position::in_space)), 0),
            // A slight padding keeps a boid off the wall itself when its position is rounded.
            (_, Sky::Plan { cells }) => Airspace::new(ground(plan.unit() / 50.0)?, *cells),
            (_, Sky::Space(space, settings)) => {
                let volume = Volume::new(Arc::clone(space), *settings);
                Airspace::new(volume.map_err(|error| LabError::Refused(error.to_string()))?, FINE)
            }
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
        Ok(Self { setup, plan, sky, grounds, courses })
    }
}
