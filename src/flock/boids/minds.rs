//! Runs a flock's steering controller for each of its boids. The kernel adds the wishes to the other urges.

use glam::DVec3;

use super::airspace::{local_vector, world_vector};
use super::{Boid, Boids};
use crate::flock::TICK;
use crate::steering::{Body, Situation, Target};

impl<const D: usize> Boids<D> {
    pub(super) fn consult_controller(&mut self, index: usize) {
        if self.flocks[index].memories.is_empty() {
            return;
        }
        let mut memories = std::mem::take(&mut self.flocks[index].memories);
        let mut wishes = std::mem::take(&mut self.flocks[index].wishes);
        let (flock, airspace) = (&self.flocks[index], &self.setting.airspace);
        let (rules, course) = (&flock.orders.rules, flock.orders.course.as_deref());
        let named = self.named_by(index);
        // In the plan, a feeler that points up or down has nowhere to go.
        let around = |from: DVec3, to: DVec3| (D == 3 || from.y == to.y) && airspace.habitat().is_clear(from, to);
        for boid in flock.before.items() {
            let body = self.setting.sight(boid).body;
            let find = |target| match target {
                Target::Goal => course.map(|course| Body::at(course.goal())),
                Target::Pointer => self.setting.pointer.map(|pointer| Body::at(pointer.at)),
                Target::Threat => self.nearest_enemy(index, boid),
                Target::Agent(id) => named.iter().find(|(name, _)| *name == id).map(|(_, body)| *body),
                Target::Point(point) => Some(Body::at(point)),
            };
            let path = course.map(|course| world_vector(airspace.way(course, body.position)) * rules.limits.speed);
            let now = Situation { body: &body, limits: &rules.limits, dt: TICK, around: &around, path, find: &find };
            let wish = rules.steering.wish(&now, &mut memories[boid.id as usize], &mut ());
            wishes[boid.id as usize] = local_vector(wish / rules.limits.speed.max(f64::MIN_POSITIVE));
        }
        (self.flocks[index].memories, self.flocks[index].wishes) = (memories, wishes);
    }

    /// The boids that a flock's behaviours name, which are counted through all flocks.
    fn named_by(&self, index: usize) -> Vec<(u32, Body<DVec3>)> {
        let body_of = |name: u32| {
            let (flock, id) = self.locate(name)?;
            let boid = self.flocks[flock].before.items().iter().find(|boid| boid.id == id)?;
            Some((name, self.setting.sight(boid).body))
        };
        self.flocks[index].orders.rules.steering.agents().filter_map(body_of).collect()
    }

    /// The nearest predator within sight of prey, or the nearest prey within sight of a predator.
    fn nearest_enemy(&self, index: usize, boid: &Boid<D>) -> Option<Body<DVec3>> {
        let rules = &self.flocks[index].orders.rules;
        let enemies = self.flocks.iter().filter(|flock| flock.orders.rules.predator != rules.predator);
        let near = enemies.map(|flock| &flock.before).flat_map(|rows| {
            rows.runs(rows.cells_near([boid.position; 2], rules.hunt.radius as f32)).flat_map(|run| &rows.items()[run])
        });
        let distance = |other: &Boid<D>| world_vector(other.position).distance(world_vector(boid.position));
        let nearest = near.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (distance(nearest) < rules.hunt.radius).then(|| self.setting.sight(nearest).body)
    }

    /// The flock of a boid that is counted through all flocks, and its number in that flock.
    pub fn locate(&self, mut name: u32) -> Option<(usize, u32)> {
        for (index, orders) in self.flocks().enumerate() {
            match name.checked_sub(orders.rules.count as u32) {
                Some(rest) => name = rest,
                None => return Some((index, name)),
            }
        }
        None
    }
}
