//! Boids and walkers on one clock, as a machine whose every step is a tick.

mod boid_steps;
mod explain;
mod records;
mod walker_steps;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub use explain::{BOID, WALKER, WALKER_LAYERS};

use super::{Airspace, Boids, Brief, Change, Crowd, CrowdEvent, Order, Orders, Pointer, Sighting, TICK};
use crate::machine::{Machine, Observer, Position, Status, Subject};
use crate::steering::Body;
use records::Records;

/// The most time that [`Simulation::elapse`] makes up for, in seconds.
const LONGEST_PAUSE: f64 = 0.25;

/// What a boid's colour tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Colour {
    /// Its flock.
    #[default]
    Flock,
    /// Which way it flies.
    Heading,
    /// How many neighbours it has.
    Density,
}

/// Everything that a simulation is told.
#[derive(Clone)]
pub struct Setup {
    /// The seed of all that is random.
    pub seed: u64,
    /// Where the boids fly: in space if it has any height, and else in the plan.
    pub airspace: Arc<Airspace>,
    /// Whether a boid that leaves by one side comes back by the other.
    pub wrap: bool,
    /// The flocks.
    pub flocks: Vec<Orders>,
    /// The walkers.
    pub walkers: Vec<Brief>,
    /// How boids are coloured.
    pub colour: Colour,
    /// The length of trails, in seconds.
    pub trails: f64,
}

/// What happens in a tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The boids have moved.
    Flocked,
    /// A walker has done something other than walk.
    Crowd(CrowdEvent),
    /// The walkers have moved, and the tick is over.
    Walked,
}

#[derive(Clone)]
enum Flocks {
    Plan(Boids<2>),
    Space(Boids<3>),
}

/// The same expression for boids in the plan and in space.
macro_rules! either {
    ($flocks:expr, $boids:ident => $body:expr) => {
        match $flocks {
            Flocks::Plan($boids) => $body,
            Flocks::Space($boids) => $body,
        }
    };
}
use either;

/// Flocks and a crowd. They share the level and the pointer, and take no notice of each other.
#[derive(Clone)]
pub struct Simulation {
    setup: Arc<Setup>,
    flocks: Flocks,
    crowd: Crowd,
    pointer: Option<Pointer>,
    ticks: u64,
    /// Time that has passed but is less than a tick.
    owed: f64,
    records: Records,
    /// The latest change of a walker's state, with its tick.
    news: Option<(u64, u32, Change)>,
}

impl Flocks {
    fn new(Setup { airspace, wrap, flocks, seed, .. }: &Setup) -> Self {
        if airspace.is_flat() {
            Self::Plan(Boids::new(airspace, *wrap, flocks, *seed))
        } else {
            Self::Space(Boids::new(airspace, *wrap, flocks, *seed))
        }
    }
}

impl Simulation {
    /// Puts everyone at their start.
    pub fn new(setup: Arc<Setup>) -> Self {
        let (flocks, crowd) = (Flocks::new(&setup), Crowd::new(&setup.walkers, setup.seed));
        Self { setup, flocks, crowd, pointer: None, ticks: 0, owed: 0.0, records: Records::default(), news: None }
    }

    /// Carries on from the present state under another setup.
    pub fn change(&mut self, setup: &Arc<Setup>) {
        if setup.airspace.is_flat() == self.setup.airspace.is_flat() {
            either!(&mut self.flocks, boids => boids.change(&setup.airspace, setup.wrap, &setup.flocks));
        } else {
            (self.flocks, self.records) = (Flocks::new(setup), Records::default());
        }
        self.crowd.change(&setup.walkers);
        self.setup = Arc::clone(setup);
        self.point(self.pointer);
    }

    /// Puts the lure or scarecrow somewhere, or takes it away.
    pub fn point(&mut self, pointer: Option<Pointer>) {
        self.pointer = pointer;
        self.crowd.pointer = pointer.map(|pointer| pointer.at.xz());
        either!(&mut self.flocks, boids => boids.point(pointer));
    }

    /// Runs the ticks that fit in a frame of any length. After a long pause it does not try to catch up.
    pub fn elapse(&mut self, seconds: f64) {
        self.owed += if seconds > 0.0 { seconds.min(LONGEST_PAUSE) } else { 0.0 };
        let ticks = (self.owed / TICK + 1e-6).floor();
        self.owed -= ticks * TICK;
        self.advance(ticks as u64);
    }

    /// What it was last told.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// The simulated time.
    pub fn seconds(&self) -> f64 {
        self.ticks as f64 * TICK
    }

    /// The lure or scarecrow.
    pub fn pointer(&self) -> Option<Pointer> {
        self.pointer
    }

    /// The walkers.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// The number of boids in all flocks.
    pub fn boid_count(&self) -> usize {
        self.setup.flocks.iter().map(|flock| flock.rules.count).sum()
    }

    /// The flock that a boid belongs to.
    pub fn flock_of(&self, boid: u32) -> Option<usize> {
        either!(&self.flocks, boids => boids.locate(boid)).map(|(flock, _)| flock)
    }

    /// Where a boid or a walker is, and how it moves.
    pub fn body_of(&self, Subject { kind, id }: Subject) -> Option<Body<DVec3>> {
        if kind == WALKER {
            let Body { position, velocity, heading } = self.crowd.walkers().get(id as usize)?.body();
            return Some(Body {
                position: position.in_space(),
                velocity: velocity.in_space(),
                heading: heading.in_space(),
            });
        }
        let (flock, id) = either!(&self.flocks, boids => boids.locate(id))?;
        either!(&self.flocks, boids => boids.flock(flock).find(|boid| boid.id == id)).map(|boid| boid.body)
    }

    /// Whether a point of the plan is clear of obstacles, as far as the ground of its walkers or boids tells.
    pub fn is_free(&self, at: DVec2) -> bool {
        let airspace = &self.setup.airspace;
        match self.setup.walkers.last() {
            Some(walker) => walker.ground.mesh().locate(at).is_some(),
            None => !airspace.is_flat() || airspace.habitat().is_clear(at.in_space(), at.in_space()),
        }
    }

    /// How ordered a flock is.
    pub fn order(&self, flock: usize) -> Order {
        either!(&self.flocks, boids => boids.order(flock))
    }

    /// Shows each boid with its flock, in no lasting order. Ids count on from one flock to the next.
    #[inline]
    pub fn for_each_boid(&self, mut visit: impl FnMut(usize, Sighting)) {
        let mut first = 0;
        for (flock, orders) in self.setup.flocks.iter().enumerate() {
            let visit = |boid: Sighting| visit(flock, Sighting { id: first + boid.id, ..boid });
            either!(&self.flocks, boids => boids.flock(flock).for_each(visit));
            first += orders.rules.count as u32;
        }
    }
}

impl Machine for Simulation {
    type Event = Event;

    fn step(&mut self, observer: &mut impl Observer<Event>) -> Status {
        self.ticks += 1;
        either!(&mut self.flocks, boids => boids.tick());
        observer.on(Event::Flocked);
        if !self.setup.walkers.is_empty() {
            self.crowd.tick(&mut |event| {
                if let CrowdEvent::Changed(walker, change) = event {
                    self.news = Some((self.ticks, walker, change));
                }
                observer.on(Event::Crowd(event));
            });
            observer.on(Event::Walked);
        }
        self.record();
        Status::Running
    }
}
