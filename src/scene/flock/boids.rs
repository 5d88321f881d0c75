//! One flock as the scene gives it, and the rules that follow.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::FlockSettings;
use crate::flock::{Preset, Rules, Urge};
use crate::geometry::Bounds3;
use crate::machine::Position;
use crate::scene::check::{self, Checked, Fault, Within};
use crate::scene::{Scene, is_default};
use crate::steering::{Controller, Limits};

/// The greatest weight of an urge.
const MAX_WEIGHT: f64 = 1000.0;
/// The most pairs of flockmates that may start within reach of each other. A tick then takes seconds.
const MAX_PAIRS: f64 = 4e9;
/// How much larger than its prey a predator is.
const PREDATOR_SIZE: f64 = 2.0;

/// A weight and a radius, either of which may be left out.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UrgeSettings {
    /// Its strength.
    pub weight: Option<f64>,
    /// Its reach.
    pub radius: Option<f64>,
}

impl UrgeSettings {
    /// The urge, with whatever is left out taken from `usual`.
    pub fn or(self, usual: Urge) -> Urge {
        Urge { weight: self.weight.unwrap_or(usual.weight), radius: self.radius.unwrap_or(usual.radius) }
    }

    pub(super) fn validate(self) -> Checked {
        check::range(self.weight, 0.0..=MAX_WEIGHT).within("weight").and(check::size(self.radius).within("radius"))
    }
}

/// One flock. Whatever is left out comes from its preset, scaled by its size.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoidSettings {
    /// The number of boids.
    pub count: Option<u32>,
    /// The kind of motion.
    pub preset: Option<Preset>,
    /// Whether it hunts the flocks that do not.
    pub predator: Option<bool>,
    /// The length of a boid.
    pub size: Option<f64>,
    /// Away from boids that are too near.
    #[serde(default, skip_serializing_if = "is_default")]
    pub separation: UrgeSettings,
    /// Toward the flockmates' heading.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alignment: UrgeSettings,
    /// Toward the flockmates' middle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cohesion: UrgeSettings,
    /// Toward prey, or away from predators.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hunt: UrgeSettings,
    /// The whole angle of the view cone, in degrees.
    pub view: Option<f64>,
    /// The top speed.
    pub speed: Option<f64>,
    /// The greatest acceleration.
    pub force: Option<f64>,
    /// The fastest turn, in degrees a second.
    pub turn_rate: Option<f64>,
    /// How far a heading drifts in a second, in degrees.
    pub noise: Option<f64>,
    /// The weight of turning from walls.
    pub avoidance: Option<f64>,
    /// Where the flock begins.
    pub at: Option<DVec2>,
    /// The radius that it begins within.
    pub spread: Option<f64>,
    /// Where it is sent.
    pub to: Option<DVec2>,
    /// In space, the y of `at`, of `to` and of the points in `steering`.
    pub height: Option<f64>,
    /// The weight of the way to `to`, or of `steering`.
    pub purpose: Option<f64>,
    /// Further behaviours, for each boid.
    pub steering: Option<Controller<DVec2>>,
}

/// The box that boids fly in, which has no height in the plan.
fn sky(scene: &Scene) -> Bounds3 {
    if FlockSettings::is_in_space(scene) {
        scene.space().bounds
    } else {
        Bounds3::around(scene.plan().bounds.corners().map(Position::in_space))
    }
}

impl BoidSettings {
    /// The number of boids.
    pub fn count(&self) -> usize {
        self.count.map_or(if self.predator == Some(true) { 2 } else { 300 }, |count| count as usize)
    }

    /// The length of a boid where none is set: small enough for all of the scene's boids to have room.
    pub fn usual_size(&self, scene: &Scene) -> f64 {
        let (sky, count) = (sky(scene), scene.flock.boid_count().max(1) as f64);
        let floor = sky.size().x * sky.size().z / count;
        let spacing = floor.sqrt().max((floor * sky.size().y).cbrt());
        (spacing / 3.2).min(sky.extent() / 100.0) * if self.predator == Some(true) { PREDATOR_SIZE } else { 1.0 }
    }

    /// The rules that its preset and size give, before its other fields.
    pub fn usual_rules(&self, scene: &Scene) -> Rules {
        let size = self.size.unwrap_or_else(|| self.usual_size(scene));
        let rules = Rules::new(self.preset.unwrap_or_default(), self.count(), size);
        if self.predator != Some(true) {
            return rules;
        }
        // A lone hunter, a little faster than prey of half its size, and less nimble.
        let limits = Limits { speed: 4.6 * size, acceleration: 9.0 * size, turn_rate: 150.0 };
        let [alignment, cohesion] = [rules.alignment, rules.cohesion].map(|urge| Urge { weight: 0.0, ..urge });
        Rules { predator: true, limits, alignment, cohesion, hunt: Urge { weight: 1.0, radius: 12.0 * size }, ..rules }
    }

    /// The y of its points in space where none is set: half way up.
    pub fn usual_height(scene: &Scene) -> f64 {
        sky(scene).center().y
    }

    /// One of its points, at its height.
    pub fn lifted(&self, at: DVec2, scene: &Scene) -> DVec3 {
        let height = self.height.filter(|_| FlockSettings::is_in_space(scene));
        DVec3::new(at.x, height.unwrap_or_else(|| Self::usual_height(scene)), at.y)
    }

    /// The radius that it begins within where none is set.
    pub fn usual_spread(&self, scene: &Scene) -> f64 {
        let count = self.count() as f64;
        1.3 * self.usual_rules(scene).size * if FlockSettings::is_in_space(scene) { count.cbrt() } else { count.sqrt() }
    }

    /// Its rules.
    pub fn rules(&self, scene: &Scene) -> Rules {
        let usual = self.usual_rules(scene);
        // A swarm, a mill or a parallel flock is one group, and would not become one from all over a large level.
        let grouped = self.spread.is_some() || self.preset.is_some_and(|preset| preset != Preset::Birds);
        let at = self.at.or(grouped.then(|| DVec2::new(sky(scene).center().x, sky(scene).center().z)));
        Rules {
            separation: self.separation.or(usual.separation),
            alignment: self.alignment.or(usual.alignment),
            cohesion: self.cohesion.or(usual.cohesion),
            hunt: self.hunt.or(usual.hunt),
            view: self.view.unwrap_or(usual.view),
            limits: Limits {
                speed: self.speed.unwrap_or(usual.limits.speed),
                acceleration: self.force.unwrap_or(self.usual_force(&usual)),
                turn_rate: self.turn_rate.unwrap_or(usual.limits.turn_rate),
            },
            noise: self.noise.unwrap_or(usual.noise),
            avoidance: self.avoidance.unwrap_or(usual.avoidance),
            purpose: self.purpose.unwrap_or(usual.purpose),
            steering: self.steering.as_ref().map(|own| own.map(|at| self.lifted(at, scene))).unwrap_or_default(),
            start: at.map(|at| (self.lifted(at, scene), self.spread.unwrap_or_else(|| self.usual_spread(scene)))),
            ..usual
        }
    }

    /// Unsets all that a preset decides.
    pub fn forget_tuning(&mut self) {
        (self.separation, self.alignment, self.cohesion, self.view, self.noise) = Default::default();
    }

    /// The force where none is set, which keeps in step with the speed.
    pub fn usual_force(&self, usual: &Rules) -> f64 {
        usual.limits.acceleration * self.speed.map_or(1.0, |speed| speed / usual.limits.speed)
    }

    pub(super) fn validate(&self, scene: &Scene) -> Checked {
        let urges = [
            ("separation", self.separation),
            ("alignment", self.alignment),
            ("cohesion", self.cohesion),
            ("hunt", self.hunt),
        ];
        urges.into_iter().try_for_each(|(name, urge)| urge.validate().within(name))?;
        let positive =
            [("size", self.size), ("speed", self.speed), ("force", self.force), ("turn_rate", self.turn_rate)];
        positive.into_iter().try_for_each(|(name, value)| check::positive(value).within(name))?;
        check::range(self.view, 0.0..=360.0).within("view")?;
        check::size(self.noise).within("noise")?;
        check::range(self.avoidance, 0.0..=MAX_WEIGHT).within("avoidance")?;
        check::range(self.purpose, 0.0..=MAX_WEIGHT).within("purpose")?;
        check::size(self.spread).within("spread")?;
        check::number(self.height).within("height")?;
        check::points(self.at).within("at")?;
        check::points(self.to).within("to")?;
        let fault = self.steering.as_ref().and_then(|steering| steering.fault(scene.flock.boid_count()));
        fault.map_or(Ok(()), |fault| Err(Fault::new(fault))).within("steering")?;

        let (rules, sky) = (self.rules(scene), sky(scene).size());
        let floor = rules.start.map_or(f64::INFINITY, |(_, spread)| PI * spread * spread).min(sky.x * sky.z);
        let pairs = (rules.count as f64).powi(2) * (PI * rules.reach().powi(2) / floor).min(1.0);
        check::that(pairs <= MAX_PAIRS, || {
            format!(
                "{pairs:.0e} pairs of boids are in reach of each other, and the limit is {MAX_PAIRS:e}: \
                 use fewer boids or smaller radii"
            )
        })
    }
}
