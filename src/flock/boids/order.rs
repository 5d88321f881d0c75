//! The two numbers that tell a swarm, a mill and a parallel flock apart.

use glam::DVec3;

use super::Boids;

/// A larger flock is measured on this many of its boids.
const SAMPLE: usize = 4096;

/// How ordered a flock is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    /// The length of the mean heading: 1 when all fly the same way.
    pub polarisation: f64,
    /// The mean turn about the middle: 1 when all circle it the same way.
    pub momentum: f64,
    /// The mean position.
    pub middle: DVec3,
}

impl<const D: usize> Boids<D> {
    /// Measures a flock.
    pub fn order(&self, flock: usize) -> Order {
        let boids = self.flocks.get(flock).map_or(&[][..], |flock| &flock.boids);
        let bodies = boids.iter().step_by(boids.len() / SAMPLE + 1).map(|boid| self.setting.sight(boid).body);
        let count = bodies.len().max(1) as f64;
        let middle = bodies.clone().map(|body| body.position).sum::<DVec3>() / count;
        let turns = bodies.clone().map(|body| (body.position - middle).normalize_or_zero().cross(body.heading));
        let polarisation = bodies.map(|body| body.heading).sum::<DVec3>().length() / count;
        Order { polarisation, momentum: turns.sum::<DVec3>().length() / count, middle }
    }
}
