//! Flocks of boids in `D` dimensions: who is in them, and the order of a tick.

mod airspace;
mod habitat;
mod kernel;
mod landing;
mod minds;
mod order;
mod rules;
mod thought;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

pub use airspace::{Airspace, Course};
pub use habitat::Habitat;
pub use order::Order;
pub use rules::{Preset, Rules, Urge};
pub use thought::{Force, Thought};

use super::rows::{Placed, Rows};
use crate::steering::{Body, Memory, Vector};
use airspace::{local_vector, world_vector};
use kernel::Kernel;

/// The boids that one thread takes at a time.
const CHUNK: usize = 4096;

/// A boid in local coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Boid<const D: usize> {
    position: [f32; D],
    heading: [f32; D],
    speed: f32,
    neighbours: f32,
    id: u32,
}

impl<const D: usize> Placed<D> for Boid<D> {
    #[inline(always)]
    fn place(&self) -> [f32; D] {
        self.position
    }
}

/// A boid as it is seen from outside. In the plan, y is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Its number in its flock.
    pub id: u32,
    /// Where it is and how it moves.
    pub body: Body<DVec3>,
    /// How many flockmates it saw on the last tick.
    pub neighbours: u32,
}

/// The mouse, or anything else that draws or scares boids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    /// Where it is.
    pub at: DVec3,
    /// How far it is felt.
    pub radius: f64,
    /// Its weight: positive for a lure, negative for a scarecrow.
    pub pull: f64,
}

/// What one flock is to do.
#[derive(Clone)]
pub struct Orders {
    /// Its rules.
    pub rules: Rules,
    /// The way to its goal, made by the airspace that it flies in.
    pub course: Option<Arc<Course>>,
}

impl From<Rules> for Orders {
    fn from(rules: Rules) -> Self {
        Self { rules, course: None }
    }
}

#[derive(Clone)]
struct Flock<const D: usize> {
    orders: Orders,
    boids: Vec<Boid<D>>,
    /// The boids as the last tick found them.
    before: Rows<Boid<D>, D>,
    /// Each boid's controller's state and wish, by id. Both are empty unless the rules have behaviours.
    memories: Vec<Memory<DVec3>>,
    wishes: Vec<[f32; D]>,
}

/// What all flocks share.
#[derive(Clone)]
struct Setting {
    airspace: Arc<Airspace>,
    wrap: bool,
    pointer: Option<Pointer>,
    seed: u64,
}

/// Flocks in the plan (`D` = 2) or in space (`D` = 3).
///
/// ```
/// use navlab::flock::{Airspace, Boids, Preset, Rules};
/// use navlab::geometry::Bounds3;
/// use navlab::glam::{DVec3, dvec3};
///
/// let field = Airspace::new(Bounds3 { min: DVec3::ZERO, max: dvec3(80.0, 0.0, 80.0) }, 1 << 16);
/// let mut boids = Boids::<2>::new(&field, true, &[Rules::new(Preset::Parallel, 200, 1.0).into()], 7);
/// (0..1200).for_each(|_| boids.tick());
/// assert!(boids.order(0).polarisation > 0.9);
/// ```
#[derive(Clone)]
pub struct Boids<const D: usize> {
    flocks: Vec<Flock<D>>,
    setting: Setting,
    ticks: u64,
    level: Level,
}

impl<const D: usize> Boids<D> {
    /// Scatters flocks in free space. With `wrap`, a boid that leaves by one side comes back by the other.
    pub fn new(airspace: &Arc<Airspace>, wrap: bool, flocks: &[Orders], seed: u64) -> Self {
        let setting = Setting { airspace: Arc::clone(airspace), wrap, pointer: None, seed };
        let mut boids = Self { flocks: Vec::new(), setting, ticks: 0, level: Level::new() };
        boids.change(airspace, wrap, flocks);
        boids
    }

    /// Carries on with another level or other orders. Boids are added and removed to match, and moved out of walls.
    /// A flock whose start has moved begins again there.
    pub fn change(&mut self, airspace: &Arc<Airspace>, wrap: bool, flocks: &[Orders]) {
        let old = std::mem::replace(&mut self.setting.airspace, Arc::clone(airspace));
        self.setting.wrap = wrap;
        self.line_up(flocks);
        for (index, (flock, orders)) in self.flocks.iter_mut().zip(flocks).enumerate() {
            if flock.orders.rules.starts_elsewhere(&orders.rules) {
                flock.boids.clear();
            }
            if !Arc::ptr_eq(&old, airspace) || flock.boids.len() != orders.rules.count {
                flock.before = Rows::default();
            }
            flock.orders = orders.clone();
            flock.boids.retain(|boid| (boid.id as usize) < orders.rules.count);
            if !Arc::ptr_eq(&old, airspace) {
                flock.boids.iter_mut().for_each(|boid| boid.position = self.setting.settle(old.world(boid.position)));
            }
            let seed_of = |id: usize| self.setting.seed ^ ((index as u64) << 56 | (id as u64) << 24);
            let born =
                (flock.boids.len()..orders.rules.count).map(|id| self.setting.hatch(id, &orders.rules, seed_of(id)));
            flock.boids.extend(born);
            let minds = if orders.rules.steering.rules.is_empty() { 0 } else { orders.rules.count };
            flock.memories.truncate(minds);
            flock.memories.extend((flock.memories.len()..minds).map(|id| Memory::new(!seed_of(id))));
            flock.wishes.resize(minds, [0.0; D]);
        }
    }

    /// Adds or removes flocks until there is one for each of the orders. That is done at the end of the list, unless
    /// the last ones are plainly the same flocks under other numbers.
    fn line_up(&mut self, orders: &[Orders]) {
        let is_same = |(flock, orders): &(&Flock<D>, &Orders)| flock.orders.rules.is_like(&orders.rules);
        let kept = self.flocks.len().min(orders.len());
        let first = self.flocks.iter().zip(orders).take_while(is_same).count();
        let last = self.flocks.iter().rev().zip(orders.iter().rev()).take_while(is_same).count();
        let at = first.max(kept - last);
        let empty = |orders: &Orders| Flock {
            orders: orders.clone(),
            boids: Vec::new(),
            before: Rows::default(),
            memories: Vec::new(),
            wishes: Vec::new(),
        };
        let (gone, come) = (self.flocks.len() - kept, orders.len() - kept);
        self.flocks.splice(at..at + gone, orders[at..at + come].iter().map(empty));
    }

    /// Puts the pointer somewhere, or takes it away.
    pub fn point(&mut self, pointer: Option<Pointer>) {
        self.setting.pointer = pointer.filter(|pointer| (pointer.at * pointer.radius * pointer.pull).is_finite());
    }

    /// Uses another instruction set than the best that the processor has. The results are the same.
    pub fn use_level(&mut self, level: Level) {
        self.level = level;
    }

    /// Moves every boid on by one [`TICK`](super::TICK).
    pub fn tick(&mut self) {
        self.ticks += 1;
        let (level, size) = (self.level, self.setting.airspace.size());
        for Flock { before, boids, orders, .. } in &mut self.flocks {
            dispatch!(level, _ => before.sort(boids, size, orders.rules.reach() as f32));
        }
        for index in 0..self.flocks.len() {
            self.consult_controller(index);
            let mut moved = std::mem::take(&mut self.flocks[index].boids);
            let kernel = Kernel::new(&self.flocks, index, &self.setting, self.ticks);
            let chunks = moved.par_chunks_mut(CHUNK).enumerate();
            chunks.for_each(|(chunk, moved)| dispatch!(level, simd => kernel.run(simd, chunk * CHUNK, moved)));
            self.flocks[index].boids = moved;
        }
    }

    /// The orders of each flock.
    pub fn flocks(&self) -> impl ExactSizeIterator<Item = &Orders> {
        self.flocks.iter().map(|flock| &flock.orders)
    }

    /// The boids of a flock, in no lasting order.
    pub fn flock(&self, flock: usize) -> impl ExactSizeIterator<Item = Sighting> {
        self.flocks.get(flock).map_or(&[][..], |flock| &flock.boids).iter().map(|boid| self.setting.sight(boid))
    }

    /// The level.
    pub fn airspace(&self) -> &Airspace {
        &self.setting.airspace
    }

    /// The memory that the boids take.
    pub fn bytes(&self) -> usize {
        let of_flock = |Flock { boids, before, memories, wishes, .. }: &Flock<D>| {
            size_of_val(&boids[..]) + before.bytes() + size_of_val(&memories[..]) + size_of_val(&wishes[..])
        };
        self.flocks.iter().map(of_flock).sum()
    }
}

impl Setting {
    #[inline]
    fn sight<const D: usize>(&self, boid: &Boid<D>) -> Sighting {
        let (position, heading) = (self.airspace.world(boid.position), world_vector(boid.heading));
        let body = Body { position, heading, velocity: heading * f64::from(boid.speed) };
        Sighting { id: boid.id, body, neighbours: boid.neighbours as u32 }
    }

    /// A new boid, at a random free place within the flock's start.
    fn hatch<const D: usize>(&self, id: usize, rules: &Rules, seed: u64) -> Boid<D> {
        const TRIES: usize = 32;
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let direction = |rng: &mut Pcg64Mcg| world_vector::<D>(local_vector(DVec3::random_direction(rng)));
        let heading = local_vector(direction(&mut rng).normalize_or(DVec3::X));
        let mut spot = || match rules.start {
            Some((middle, radius)) => {
                middle + direction(&mut rng).normalize_or_zero() * radius * rng.random::<f64>().powf(1.0 / D as f64)
            }
            None => self.airspace.world(self.airspace.size::<D>().map(|size| size * rng.random::<f32>())),
        };
        let free = (0..TRIES).map(|_| spot()).find(|spot| self.is_free::<D>(self.airspace.local(*spot)));
        let position = self.settle(free.unwrap_or_else(spot));
        Boid { position, heading, speed: rules.limits.speed as f32, neighbours: 0.0, id: id as u32 }
    }
}
