//! What a flock is told: its rules, and three sets of them that give well-known kinds of motion.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::steering::{Controller, Limits};

/// One of a boid's urges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Urge {
    /// Its strength. An urge of weight 1 can use the boid's whole force.
    pub weight: f64,
    /// How far away others count.
    pub radius: f64,
}

/// The kinds of collective motion of Couzin and others, "Collective Memory and Spatial Sorting in Animal Groups"
/// (2002).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preset {
    /// Loose flocks that split and join, as birds do.
    #[default]
    Birds,
    /// A cloud that stays together with no common heading.
    Swarm,
    /// A ring that circles its own middle.
    Mill,
    /// One group with one heading.
    Parallel,
}

/// The rules of one flock.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    /// The number of boids.
    pub count: usize,
    /// The length of a boid.
    pub size: f64,
    /// Away from boids of any flock, all round.
    pub separation: Urge,
    /// Toward the mean heading of the flockmates in view.
    pub alignment: Urge,
    /// Toward the middle of the flockmates in view.
    pub cohesion: Urge,
    /// Toward prey for a predator, and away from predators for prey.
    pub hunt: Urge,
    /// Whether this flock hunts those that do not.
    pub predator: bool,
    /// The whole angle of the view cone, in degrees.
    pub view: f64,
    /// Top speed, force and turn rate. A boid never flies at less than half of its top speed.
    pub limits: Limits,
    /// How far a heading drifts at random in a second, in degrees.
    pub noise: f64,
    /// The weight of turning from walls.
    pub avoidance: f64,
    /// The weight of the way to the goal, and of `steering`.
    pub purpose: f64,
    /// Further behaviours, for each boid.
    pub steering: Controller<DVec3>,
    /// The middle and radius of the ball where the boids begin. With none they begin everywhere.
    pub start: Option<(DVec3, f64)>,
}

impl Rules {
    /// The rules of a preset, for boids of a given length.
    pub fn new(preset: Preset, count: usize, size: f64) -> Self {
        let urge = |(weight, lengths): (f64, f64)| Urge { weight, radius: lengths * size };
        let (separation, alignment, cohesion, view, noise) = match preset {
            Preset::Birds => ((0.6, 2.0), (1.2, 4.0), (0.25, 5.0), 270.0, 12.0),
            Preset::Swarm => ((0.6, 2.0), (0.0, 2.0), (0.8, 25.0), 360.0, 50.0),
            Preset::Mill => ((0.6, 2.0), (0.5, 2.6), (0.42, 30.0), 235.0, 8.0),
            Preset::Parallel => ((0.6, 2.0), (2.5, 16.0), (0.2, 25.0), 360.0, 6.0),
        };
        Self {
            count,
            size,
            separation: urge(separation),
            alignment: urge(alignment),
            cohesion: urge(cohesion),
            hunt: urge((2.0, 10.0)),
            predator: false,
            view,
            limits: Limits { speed: 8.0 * size, acceleration: 24.0 * size, turn_rate: 270.0 },
            noise,
            avoidance: 1.0,
            purpose: 0.6,
            steering: Controller::default(),
            start: None,
        }
    }

    /// Whether other rules have another start. A ball that only grew with the flock is the same start.
    pub(super) fn starts_elsewhere(&self, other: &Self) -> bool {
        let middle = |rules: &Self| rules.start.map(|(middle, _)| middle);
        let grew = (self.count, self.size) != (other.count, other.size);
        middle(self) != middle(other) || (self.start != other.start && !grew)
    }

    /// Whether other rules are the same but for lengths, which may follow the number of boids in all flocks.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let marks = |rules: &Self| {
            let weights = [rules.separation, rules.alignment, rules.cohesion, rules.hunt].map(|urge| urge.weight);
            (rules.count, rules.predator, weights, rules.view, rules.noise, rules.start.map(|(middle, _)| middle))
        };
        marks(self) == marks(other)
    }

    /// How far a boid looks for flockmates.
    pub fn reach(&self) -> f64 {
        self.separation.radius.max(self.alignment.radius).max(self.cohesion.radius)
    }
}
