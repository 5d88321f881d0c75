//! The Flock lab's section of a scene, and the machines that it makes.

mod boids;
mod stage;
mod walkers;

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use boids::{BoidSettings, UrgeSettings};
pub use stage::Stage;
pub use walkers::WalkerSettings;

use super::check::{self, Checked, Within};
use super::{LabError, Level, Overrides, Scene, Study, Tracked, is_default};
use crate::flock::{Colour, Simulation, TICK, Urge};
use crate::machine::{Count, Machine, Position, Progress, Timeline};

/// Flocks and walkers.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlockSettings {
    /// Whether boids fly in space, not in the plan.
    pub in_space: Option<bool>,
    /// Whether a boid that leaves by one side comes back by the other.
    pub wrap: Option<bool>,
    /// What a boid's colour tells.
    pub colour: Option<Colour>,
    /// The length of trails, in seconds.
    pub trails: Option<f64>,
    /// The strength and reach of the lure and the scarecrow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pointer: UrgeSettings,
    /// The flocks.
    pub boids: Option<Vec<BoidSettings>>,
    /// The walkers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub walkers: Vec<WalkerSettings>,
}

impl FlockSettings {
    /// The most flocks.
    pub const MAX_FLOCKS: usize = 32;
    /// The most boids in all flocks.
    pub const MAX_BOIDS: usize = 4_000_000;
    /// The most walkers.
    pub const MAX_WALKERS: usize = 100_000;
    /// The longest trails, in seconds.
    pub const MAX_TRAILS: f64 = 10.0;

    /// The flocks. A scene that mentions neither boids nor walkers has one.
    pub fn flocks(&self) -> Vec<BoidSettings> {
        self.boids.clone().unwrap_or_else(|| vec![BoidSettings::default(); usize::from(self.walkers.is_empty())])
    }

    /// The flocks, to change.
    pub fn flocks_mut(&mut self) -> &mut Vec<BoidSettings> {
        let flocks = self.flocks();
        self.boids.insert(flocks)
    }

    /// Removes a flock. Behaviours about its boids go too, and those about later boids follow their new numbers.
    pub fn remove_flock(&mut self, index: usize) {
        let flocks = self.flocks_mut();
        if index < flocks.len() {
            let first = flocks[..index].iter().map(BoidSettings::count).sum::<usize>() as u32;
            let count = flocks.remove(index).count() as u32;
            let renumber =
                |id: u32| if id < first { Some(id) } else { (id - first).checked_sub(count).map(|id| first + id) };
            for steering in flocks.iter_mut().flat_map(|flock| &mut flock.steering) {
                steering.renumber(renumber);
            }
        }
    }

    /// Removes walkers, given in order. Chases and behaviours about them go too, and the rest follow the new numbers.
    pub fn remove_walkers(&mut self, gone: &[usize]) {
        self.flocks_mut();
        let renumber = |id: u32| gone.binary_search(&(id as usize)).err().map(|earlier| id - earlier as u32);
        let mut ids = 0..;
        self.walkers.retain(|_| ids.next().and_then(renumber).is_some());
        for walker in &mut self.walkers {
            walker.chases = walker.chases.and_then(renumber);
            if let Some(steering) = &mut walker.steering {
                steering.renumber(renumber);
            }
        }
    }

    /// The number of boids in all flocks.
    pub fn boid_count(&self) -> usize {
        self.flocks().iter().map(BoidSettings::count).fold(0, usize::saturating_add)
    }

    /// Whether boids fly in space: by default only if the scene has no plan.
    pub fn is_in_space(scene: &Scene) -> bool {
        scene.flock.in_space.unwrap_or(scene.plan.is_none())
    }

    /// The strength and reach of the lure and the scarecrow, where the scene does not set them.
    pub fn usual_pointer(scene: &Scene) -> Urge {
        Urge { weight: 1.5, radius: 20.0 * scene.plan().unit() }
    }
}

pub(super) struct FlockStudy;

impl Study for FlockStudy {
    fn validate(&self, scene: &Scene) -> Checked {
        let own = &scene.flock;
        check::range(own.trails, 0.0..=FlockSettings::MAX_TRAILS).within("trails")?;
        own.pointer.validate().within("pointer")?;
        let flocks = own.boids.as_deref().unwrap_or_default();
        check::count(flocks.len(), FlockSettings::MAX_FLOCKS, "flocks")
            .and_then(|()| check::count(own.boid_count(), FlockSettings::MAX_BOIDS, "boids"))
            .and_then(|()| check::each(flocks, |flock| flock.validate(scene)))
            .within("boids")?;
        check::count(own.walkers.len(), FlockSettings::MAX_WALKERS, "walkers")
            .and_then(|()| {
                check::each(own.walkers.iter().enumerate(), |(id, walker)| walker.validate(id, own.walkers.len()))
            })
            .within("walkers")
    }

    fn configure(&self, scene: &mut Scene, overrides: &mut Overrides) -> Result<(), LabError> {
        if let Some(radius) = overrides.radius.take_if(|_| !scene.flock.walkers.is_empty()) {
            for walker in &mut scene.flock.walkers {
                walker.radius = Some(radius);
            }
        }
        Ok(())
    }

    fn summary(&self, scene: &Scene) -> Option<String> {
        let own = &scene.flock;
        (!is_default(own))
            .then(|| format!("{} and {}", Count(own.boid_count(), "boid"), Count(own.walkers.len(), "walker")))
    }

    fn is_in_space(&self, scene: &Scene) -> bool {
        FlockSettings::is_in_space(scene)
    }

    fn timeline(&self, level: &Level, _: &Progress) -> Result<Timeline, LabError> {
        Ok(Timeline::simulate(Simulation::new(Stage::new(level, None)?.setup), TICK))
    }

    fn simulation(&self, level: &Level) -> Result<Box<dyn super::Simulation>, LabError> {
        Ok(Box::new(Simulation::new(Stage::new(level, None)?.setup)))
    }
}

impl super::Simulation for Simulation {
    fn tick_seconds(&self) -> f64 {
        TICK
    }

    fn tick(&mut self) {
        self.step(&mut ());
    }

    fn agents(&self) -> Vec<Tracked> {
        let flat = self.setup().airspace.is_flat();
        let tracked = |id, role, at: DVec3| Tracked { id, role, at: if flat { at.xzy() } else { at }.to_array() };
        let mut agents = vec![tracked(0, "boid", DVec3::ZERO); self.boid_count()];
        self.for_each_boid(|_, boid| agents[boid.id as usize] = tracked(boid.id, "boid", boid.body.position));
        let walkers = (agents.len() as u32..).zip(self.crowd().walkers());
        agents.extend(walkers.map(|(id, walker)| tracked(id, "walker", walker.body().position.in_space())));
        agents
    }

    fn summary(&self) -> String {
        let flocks = (0..self.setup().flocks.len()).map(|flock| {
            let order = self.order(flock);
            format!("flock {flock}: polarisation {:.2}, angular momentum {:.2}", order.polarisation, order.momentum)
        });
        let walkers = self.crowd().walkers();
        let idle = walkers.iter().filter(|walker| walker.is_resting()).count();
        let crowd = (!walkers.is_empty()).then(|| format!("{idle} of {} at rest", Count(walkers.len(), "walker")));
        flocks.chain(crowd).collect::<Vec<_>>().join("; ")
    }
}
