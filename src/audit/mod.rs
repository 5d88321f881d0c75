//! Finding the bad path: compare runs, try many queries, explain the worst, shrink it, and keep it as a check.
//!
//! All of this works for any lab that answers path queries, through its [`Router`] and its timeline.

mod blockage;
mod cases;
mod checks;
mod compare;
mod diagnosis;
mod gaps;
mod log;
mod logged;
mod referee;
mod report;
mod shrink;

use std::sync::Arc;

use glam::DVec3;

pub use checks::{Verdict, run_checks};
pub use compare::{Run, first_difference};
pub use diagnosis::Diagnosis;
pub use gaps::{Gap, Survey};
pub use log::Log;
pub use logged::LoggedPath;
pub use referee::Referee;
pub use report::{Audit, Finding, Flaw, Score};
pub use shrink::shrink;

use crate::navmesh::Algorithm;
use crate::scene::{Lab, LabError, Level, Obstacle, Overrides, Router, Scene};
use crate::search::{Outcome, Path};

/// The way to make a router for any level.
pub type Planner = Arc<dyn Fn(&Level) -> Result<Box<dyn Router>, LabError> + Send + Sync>;

/// A planner under its name. It need not be one of navlab's.
#[derive(Clone)]
pub struct Contender {
    /// What reports call it.
    pub name: String,
    /// Its place among the lab's algorithms, if it is one of those.
    pub algorithm: Option<usize>,
    /// Makes its router.
    pub planner: Planner,
}

impl Contender {
    /// Each of the lab's algorithms, or its one way of finding paths.
    pub fn all_of(lab: Lab) -> Vec<Self> {
        let contender = |name: &str, algorithm| {
            let planner =
                move |level: &Level| lab.study().router(&with(level, Overrides { algorithm, ..Overrides::default() })?);
            Self { name: name.into(), algorithm, planner: Arc::new(planner) }
        };
        let named: Vec<_> = lab
            .study()
            .algorithms()
            .into_iter()
            .enumerate()
            .map(|(index, name)| contender(name, Some(index)))
            .collect();
        if named.is_empty() { vec![contender(lab.name(), None)] } else { named }
    }

    /// The one that the scene has chosen.
    pub fn chosen_in(scene: &Scene) -> Self {
        Self::all_of(scene.lab()).swap_remove(scene.algorithm().unwrap_or(0))
    }
}

/// The level with some of its lab's settings replaced.
pub fn with(level: &Level, overrides: Overrides) -> Result<Level, LabError> {
    let mut level = level.clone();
    overrides.apply(Arc::make_mut(&mut level.scene))?;
    Ok(level)
}

/// The level with another query.
pub fn with_query(level: &Level, [from, to]: [DVec3; 2]) -> Result<Level, LabError> {
    with(level, Overrides { from: Some(from), to: Some(to), ..Overrides::default() })
}

/// What paths are measured against: the exact path in the plan, and elsewhere the best that any algorithm finds in
/// either direction.
pub struct Reference {
    routers: Vec<Box<dyn Router>>,
    is_exact: bool,
}

impl Reference {
    /// The reference for the level's lab and agent.
    pub fn of(level: &Level) -> Result<Self, LabError> {
        let scene = &level.scene;
        if scene.lab().study().is_in_space(scene) {
            let level = &without_shortcuts(level);
            let routers = Contender::all_of(scene.lab())
                .iter()
                .map(|contender| (contender.planner)(level))
                .collect::<Result<_, _>>()?;
            return Ok(Self { routers, is_exact: false });
        }
        Ok(Self { routers: vec![Lab::Navmesh.study().router(&as_navmesh(scene)?.into())?], is_exact: true })
    }

    /// "the shortest", or "the best known".
    pub fn label(&self) -> &'static str {
        if self.is_exact { "the shortest" } else { "the best known" }
    }

    /// Another, for another thread.
    pub fn fork(&self) -> Self {
        Self { routers: self.routers.iter().map(|router| router.fork()).collect(), ..*self }
    }

    /// The reference path between two points.
    pub fn route(&mut self, from: DVec3, to: DVec3) -> Path<DVec3> {
        self.best(from, to).0
    }

    /// The same, and the place of the router that found it. That is `None` if it was found from the goal.
    fn best(&mut self, from: DVec3, to: DVec3) -> (Path<DVec3>, Option<usize>) {
        let forward = self.routers.iter_mut().enumerate();
        let mut paths: Vec<_> =
            forward.map(|(place, router)| (router.route(from, to, u64::MAX), Some(place))).collect();
        if let Some(router) = self.routers.last_mut().filter(|_| !self.is_exact) {
            let mut back = router.route(to, from, u64::MAX);
            back.points.reverse();
            paths.extend((back.outcome == Outcome::Found).then_some((back, None)));
        }
        let cost = |path: &Path<DVec3>| if path.outcome == Outcome::Found { path.length() } else { f64::INFINITY };
        paths.into_iter().min_by(|a, b| cost(&a.0).total_cmp(&cost(&b.0))).unwrap_or_else(|| (Path::nowhere(), None))
    }

    /// The free point that is nearest to a point.
    fn settle(&mut self, at: DVec3) -> Option<DVec3> {
        self.routers.first_mut()?.route(at, at, u64::MAX).points.first().copied()
    }
}

/// The level without the settings that trade a good path for speed or for a lesson, which a reference must not share.
fn without_shortcuts(level: &Level) -> Level {
    let mut level = level.clone();
    match Arc::make_mut(&mut level.scene) {
        Scene { lab: Some(Lab::Terrain), terrain, .. } => {
            (terrain.naive, terrain.skip, terrain.budget) = (None, Vec::new(), None);
        }
        Scene { flight, .. } => _ = flight.weight.take_if(|weight| *weight > crate::flight::Options::default().weight),
    }
    level
}

/// A scene of the plan as the Navmesh lab would see it, with the same agent, its closed doors and an exact search.
fn as_navmesh(scene: &Scene) -> Result<Scene, LabError> {
    let (radius, mut exact) = (scene.radius().ok_or(LabError::Lacks("path queries"))?, scene.clone());
    let doors = if scene.lab() == Lab::Traffic { scene.traffic_closed_doors() } else { Vec::new() };
    if (radius > 0.0 || !doors.is_empty()) && exact.plan().mesh.is_some() {
        exact.plan_mut().outline_mesh();
    }
    exact.plan_mut().obstacles.extend(doors.into_iter().map(Obstacle::new));
    (exact.lab, exact.navmesh.radius, exact.navmesh.algorithm) =
        (Some(Lab::Navmesh), Some(radius), Some(Algorithm::Polyanya));
    Ok(exact)
}

/// How much longer a length is than the reference, in percent. Differences that rounding explains count as none.
pub fn excess(length: f64, reference: f64) -> f64 {
    Some(100.0 * (length - reference) / reference)
        .filter(|excess| excess.is_finite() && excess.abs() > 1e-5)
        .unwrap_or(0.0)
}

/// The nearest number that has three significant digits.
fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
