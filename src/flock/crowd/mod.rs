//! Walkers that follow navmesh paths and avoid each other.
//!
//! On each tick every walker decides, plans if it must, and makes a wish. Those in a jam settle who gives way. ORCA
//! then turns the wishes into velocities, and the mesh has the last word on where each walker ends up.

mod formation;
mod give_way;
mod mind;
mod walker;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::DVec2;

pub use mind::{Change, State};
pub use walker::{Brief, Walker};

use super::TICK;
use super::orca::{Agent, Foresight, Orca, Reasoning};
use crate::machine::Observer;
use crate::navmesh::{Algorithm, Pathfinder};
use crate::steering::{Body, Target};

/// The most paths that are searched for on one tick. Other walkers wait for the next.
const PLANS_PER_TICK: usize = 64;
/// The time for which a velocity must stay clear of walls, in seconds.
const WALL_HORIZON: f64 = 0.2;

/// What a walker did on a tick, beyond walking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrowdEvent {
    /// It changed its state.
    Changed(u32, Change),
    /// It planned a path.
    Planned(u32),
    /// It made way for another.
    GaveWay(u32),
}

/// Any number of walkers.
///
/// ```
/// use std::sync::Arc;
/// use navlab::flock::{Brief, Crowd, Ground};
/// use navlab::geometry::Bounds2;
/// use navlab::glam::dvec2;
/// use navlab::navmesh::NavMesh;
///
/// let hall = Bounds2 { min: dvec2(0.0, 0.0), max: dvec2(12.0, 4.0) };
/// let ground = Ground::new(Arc::new(NavMesh::build(hall, [], 0.4)));
/// let (west, east) = (dvec2(1.0, 2.0), dvec2(11.0, 2.0));
/// let trip = |at, to| Brief { to: Some(to), ..Brief::new(&ground, at, 0.4, 1.4) };
///
/// let mut crowd = Crowd::new(&[trip(west, east), trip(east, west)], 0);
/// (0..600).for_each(|_| crowd.tick(&mut ()));
/// assert!(crowd.walkers()[0].body().position.distance(east) < 0.01);
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    /// What [`Target::Pointer`] stands for.
    pub pointer: Option<DVec2>,
    walkers: Vec<Walker>,
    orca: Orca,
    /// ORCA works in `f32`, measured from here.
    origin: DVec2,
    seed: u64,
    /// The walker that is first in line for a path.
    next_to_plan: usize,
}

impl Crowd {
    /// Stands each walker on the free point nearest to its start.
    pub fn new(briefs: &[Brief], seed: u64) -> Self {
        let orca = Orca::new(Foresight { range: 1.0, horizon: 1.0, parting: 1.0 });
        let mut crowd = Self { pointer: None, walkers: Vec::new(), orca, origin: DVec2::ZERO, seed, next_to_plan: 0 };
        crowd.change(briefs);
        crowd
    }

    /// Carries on with other briefs. A walker is known by its start: one that still has a brief goes on from where it
    /// is, and plans again if its goal or its ground has changed.
    pub fn change(&mut self, briefs: &[Brief]) {
        let start_of = |brief: &Brief| brief.at.to_array().map(f64::to_bits);
        let mut known = BTreeMap::<_, VecDeque<_>>::new();
        for walker in self.walkers.drain(..) {
            known.entry(start_of(walker.brief())).or_default().push_back(walker);
        }
        for (id, brief) in (0..).zip(briefs) {
            let walker = known.get_mut(&start_of(brief)).and_then(VecDeque::pop_front);
            let mut walker = walker.unwrap_or_else(|| Walker::new(brief, self.seed ^ id << 32));
            walker.rebrief(brief);
            self.walkers.push(walker);
        }
        let most = |of: fn(&Brief) -> f64| briefs.iter().map(of).fold(f64::MIN_POSITIVE, f64::max);
        let (radius, speed) = (most(|brief| brief.radius), most(|brief| brief.limits.speed));
        // A person looks about a second ahead, in which time they walk four times their radius.
        let horizon = (4.0 * radius / speed).clamp(0.3, 2.0);
        let range = 2.0 * (radius + speed * horizon);
        self.orca.foresight = Foresight { range: range as f32, horizon: horizon as f32, parting: 4.0 * TICK as f32 };
        self.origin = briefs.first().map_or(DVec2::ZERO, |brief| brief.ground.mesh().bounds().center());
    }

    /// The walkers, in the order of their briefs.
    pub fn walkers(&self) -> &[Walker] {
        &self.walkers
    }

    /// How a walker chose its velocity on the last tick.
    pub fn reasoning(&self, walker: usize) -> Option<Reasoning> {
        self.orca.reasoning(walker)
    }

    /// Uses another instruction set than the best that the processor has. The results are the same.
    pub fn use_level(&mut self, level: super::Level) {
        self.orca.use_level(level);
    }

    /// Roughly how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.walkers[..]) + self.orca.bytes()
    }

    /// Moves every walker on by one [`TICK`].
    pub fn tick(&mut self, observer: &mut impl Observer<CrowdEvent>) {
        let bodies: Vec<_> = self.walkers.iter().map(|walker| *walker.body()).collect();
        let threats = self.threats();
        for (id, threat) in threats.iter().enumerate() {
            let crowded_out = self.is_crowded_out(id);
            let quarry = self.walkers[id].brief().chases.filter(|quarry| *quarry as usize != id);
            let quarry = quarry.and_then(|quarry| self.walkers.get(quarry as usize)).map(Walker::disc);
            let threat = threat.map(|threat| bodies[threat].position);
            if let Some(change) = self.walkers[id].decide(threat, quarry, crowded_out) {
                observer.on(CrowdEvent::Changed(id as u32, change));
            }
        }
        self.plan(observer);
        for (walker, threat) in self.walkers.iter_mut().zip(threats) {
            let goal = walker.brief().to;
            walker.make_wish(&|target| match target {
                Target::Goal => goal.map(Body::at),
                Target::Threat => threat.map(|threat| bodies[threat]),
                Target::Pointer => self.pointer.map(Body::at),
                Target::Agent(id) => bodies.get(id as usize).copied(),
                Target::Point(point) => Some(Body::at(point)),
            });
        }
        self.give_way(observer);
        self.avoid_and_move();
    }

    /// For each walker, the nearest of those that are told to chase it.
    fn threats(&self) -> Vec<Option<usize>> {
        let mut threats = vec![None; self.walkers.len()];
        for (id, chaser) in self.walkers.iter().enumerate() {
            let quarry = chaser.brief().chases.map(|quarry| quarry as usize);
            let Some(quarry) = quarry.filter(|quarry| *quarry != id && *quarry < threats.len()) else { continue };
            let gap = |other: usize| self.walkers[other].body().position.distance(self.walkers[quarry].body().position);
            if threats[quarry].is_none_or(|other| gap(id) < gap(other)) {
                threats[quarry] = Some(id);
            }
        }
        threats
    }

    /// Whether a walker has come up against one that has already stopped for the same goal.
    fn is_crowded_out(&self, id: usize) -> bool {
        let walker = &self.walkers[id];
        let Some(goal) = walker.brief().to.filter(|_| walker.state() == State::GoTo && walker.is_hindered()) else {
            return false;
        };
        self.touching(id).map(|other| &self.walkers[other]).any(|other| {
            let shares = |theirs: DVec2| theirs.distance(goal) < walker.brief().radius + other.brief().radius;
            other.state() == State::Idle && other.brief().to.is_some_and(shares)
        })
    }

    /// The walkers that are within a small step of touching one.
    fn touching(&self, id: usize) -> impl Iterator<Item = usize> {
        const CLOSE: f64 = 1.4;
        let (at, radius) = self.walkers[id].disc();
        self.orca.near((at - self.origin).as_vec2(), self.orca.foresight.range).filter(move |other| {
            let disc = self.walkers.get(*other).filter(|_| *other != id).map(Walker::disc);
            disc.is_some_and(|(there, size)| there.distance(at) < CLOSE * (radius + size))
        })
    }

    fn plan(&mut self, observer: &mut impl Observer<CrowdEvent>) {
        let (count, first) = (self.walkers.len(), self.next_to_plan);
        let in_turn = (first..first + count).map(|turn| turn % count);
        let waiting: Vec<_> = in_turn.filter(|id| self.walkers[*id].needs_path()).take(PLANS_PER_TICK).collect();
        let mut finder: Option<Pathfinder> = None;
        for id in waiting {
            let mesh = self.walkers[id].brief().ground.mesh();
            finder.take_if(|finder| !Arc::ptr_eq(finder.mesh(), mesh));
            let finder = finder.get_or_insert_with(|| Pathfinder::new(Arc::clone(mesh), Algorithm::Shortest));
            self.walkers[id].plan(finder);
            self.next_to_plan = id + 1;
            observer.on(CrowdEvent::Planned(id as u32));
        }
    }

    fn avoid_and_move(&mut self) {
        let problem = |walker: &Walker| {
            let (Body { position, velocity, .. }, brief) = (walker.body(), walker.brief());
            let agent = Agent {
                position: (*position - self.origin).as_vec2(),
                velocity: velocity.as_vec2(),
                wish: walker.wish().as_vec2(),
                radius: brief.radius as f32,
                speed: brief.limits.speed as f32,
            };
            (agent, brief.ground.half_planes(*position, brief.limits.speed, WALL_HORIZON))
        };
        let (agents, walls): (Vec<_>, Vec<_>) = self.walkers.iter().map(problem).unzip();
        for (walker, velocity) in self.walkers.iter_mut().zip(self.orca.solve(&agents, &walls)) {
            walker.walk(velocity.as_dvec2());
        }
    }
}
