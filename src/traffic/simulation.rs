//! Drivers on the graph. Each tick works the doors, emits agents, lets the director act, and moves everyone.
//!
//! A lane is one to three files, each a queue in which a driver keeps its distance from the one ahead. The first of a
//! queue turns into its next lane when that has room, and a narrow node lets only so many through in a second. Jams
//! come of those two rules alone.

mod explain;
mod junction;
mod words;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::driver::{Helm, Verge};
use super::{Circuit, Decision, Director, Driver, Duty, Errand, Finder, Flow, Ramp, Route, Setup, Source, Waypoints};
use crate::machine::{Machine, Observer, Status};

/// The ticks between readings of the meters, and between the director's reviews.
const READING: u64 = 30;
const REVIEW: u64 = 15;
/// How many readings the plots keep: two minutes.
const SAMPLES: usize = 240;
/// The distance that a moving driver keeps beyond the gap, in gaps at top speed.
const HEADWAY: f64 = 0.8;

/// Something that happened in a tick of [`Traffic`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrafficEvent {
    /// The driver with this id set out.
    Emitted(u32),
    /// The director noticed or did something.
    Decided(Decision),
    /// A driver ended its trip, after this many seconds.
    Arrived(u32, f64),
    /// Everyone moved. This ends a tick.
    Moved,
}

/// Where a queue of drivers is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Track {
    /// One file of a lane.
    File(u32, u32),
    /// A source, where one driver at a time waits for its first lane.
    Source(u32),
    /// No lane: the driver with this id is on its own, joining the graph or holding cover.
    Aside(u32),
}

#[derive(Debug)]
struct Sample {
    seconds: f64,
    /// The mean of the trips that ended since the last sample, if any did.
    trip: Option<f64>,
    /// The highways that have a load, in order.
    loads: Vec<(u32, f32)>,
}

/// The simulation.
#[derive(Clone, Debug)]
pub struct Traffic {
    setup: Arc<Setup>,
    finder: Finder,
    helm: Helm,
    director: Director,
    flow: Flow,
    /// The queues that are not empty, each from its front.
    queues: BTreeMap<Track, VecDeque<Driver>>,
    /// For each node, when it next lets a driver through.
    free_at: Vec<f64>,
    /// For each source, when its next agent is due, and how many of its agents are about.
    sources: Vec<(f64, u32)>,
    rng: Pcg64Mcg,
    ticks: u64,
    emitted: u32,
    /// How many trips have ended and the seconds that they took: in all, and at the last sample.
    trips: [(u32, f64); 2],
    samples: VecDeque<Arc<Sample>>,
}

impl Traffic {
    /// The seconds that a tick takes.
    pub const TICK: f64 = 1.0 / 60.0;

    /// An empty graph, at time 0.
    pub fn new(setup: Arc<Setup>) -> Self {
        let (queues, sources, ticks, emitted, trips, samples) = Default::default();
        let mut traffic = Self {
            finder: Finder::new(Arc::clone(&setup.graph), setup.table.clone()),
            helm: Helm::new(setup.speed),
            director: Director::new(&setup.graph),
            flow: Flow::new(&setup.graph),
            free_at: vec![0.0; setup.graph.nodes().len()],
            rng: Pcg64Mcg::seed_from_u64(setup.seed),
            setup: Arc::clone(&setup),
            queues,
            sources,
            ticks,
            emitted,
            trips,
            samples,
        };
        traffic.finder.set_closed(setup.closed_at(0.0));
        traffic.revise(setup);
        traffic
    }

    /// Carries on under another setup. On another graph, each driver makes for its old goal from where it stands.
    pub fn revise(&mut self, setup: Arc<Setup>) {
        let now = self.seconds();
        if !Arc::ptr_eq(&self.setup.graph, &setup.graph) {
            let mut old = std::mem::replace(self, Self::new(Arc::clone(&setup)));
            (self.sources, self.ticks, self.emitted, self.trips) = (old.sources, old.ticks, old.emitted, old.trips);
            self.samples =
                old.samples.iter().map(|sample| Arc::new(Sample { loads: Vec::new(), ..**sample })).collect();
            self.finder.set_closed(setup.closed_at(now));
            let mut open = Finder::new(Arc::clone(&setup.graph), setup.table.clone());
            for driver in std::mem::take(&mut old.queues).into_values().flatten() {
                self.reseat(driver, &old.setup.graph, &mut open);
            }
        }
        self.sources.resize(setup.sources.len(), (now, 0));
        for (state, source) in self.sources.iter_mut().zip(&setup.sources) {
            *state = (state.0.min(now + source.rate.recip()), 0);
        }
        for driver in self.queues.values().flatten() {
            if let Some((_, about)) = self.sources.get_mut(driver.source as usize) {
                *about += 1;
            }
        }
        (self.helm, self.setup) = (Helm::new(setup.speed), setup);
        // An edit shows at once, even while the simulation is paused.
        self.work_doors();
        self.director.share_cover(now, &self.setup, &mut self.finder, self.queues.values_mut().flatten());
    }

    /// Puts a driver from another graph onto this one, unless it has no way on or its cover is gone.
    fn reseat(&mut self, mut driver: Driver, old: &Waypoints, open: &mut Finder) -> Option<()> {
        let (graph, wanted) = (Arc::clone(&self.setup.graph), old.at(driver.goal));
        let (at, goal) = (graph.floor().mesh.nearest(driver.agent.body.position)?.at, graph.nearest_node(wanted)?);
        let is_kept = graph.at(goal) == wanted && self.director.cover().contains_key(&goal);
        (driver.duty != Duty::Cover || is_kept).then_some(())?;
        let seen: Vec<_> = self.finder.ramps(at).into_iter().filter(|ramp| ramp.turns.is_empty()).take(6).collect();
        // One that is shut in goes to wait at the door.
        let ramps = [&seen[..], &[Ramp::on(goal)]];
        let route = self.finder.route(at, ramps).or_else(|| open.route(at, ramps))?;
        (driver.agent.body.position, driver.agent.target) = (at, graph.at(route.start));
        (driver.lane, driver.node, driver.shunned) = (None, route.start, Vec::new());
        driver.follow(route.lanes, &graph);
        self.queues.entry(Track::Aside(driver.id)).or_default().push_back(driver);
        Some(())
    }

    /// What it was last given.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// The drivers that are about, lane by lane.
    pub fn drivers(&self) -> impl Iterator<Item = &Driver> {
        self.queues.values().flatten()
    }

    /// The meters.
    pub fn flow(&self) -> &Flow {
        &self.flow
    }

    /// The director.
    pub fn director(&self) -> &Director {
        &self.director
    }

    /// The sites that are closed doors.
    pub fn closed(&self) -> &[u32] {
        self.finder.closed()
    }

    /// How many trips have ended.
    pub fn arrived(&self) -> u32 {
        self.trips[0].0
    }

    /// The mean seconds of those trips.
    pub fn mean_trip(&self) -> Option<f64> {
        (self.arrived() > 0).then(|| self.trips[0].1 / f64::from(self.arrived()))
    }

    /// The time that has been simulated.
    pub fn seconds(&self) -> f64 {
        self.ticks as f64 * Self::TICK
    }

    fn emit(&mut self, observer: &mut impl Observer<TrafficEvent>) {
        let (now, setup) = (self.seconds(), Arc::clone(&self.setup));
        for (index, source) in (0..).zip(&setup.sources) {
            let (due, about) = self.sources[index as usize];
            if due > now || source.rate <= 0.0 || self.queues.contains_key(&Track::Source(index)) {
                continue;
            }
            let plan = (about < source.count).then(|| self.plan(source)).flatten();
            // An agent that has nowhere to go is not owed.
            let next = if plan.is_some() { due } else { now } + source.rate.recip();
            self.sources[index as usize] = (next, about + u32::from(plan.is_some()));
            let Some((duty, route)) = plan else { continue };
            let driver = Driver::new(self.emitted, index, duty, route, due, &setup.graph);
            if duty == Duty::Cover {
                self.director.note(now, Decision::Posted(driver.id, driver.goal, driver.distance_left(&setup.graph)));
            }
            observer.on(TrafficEvent::Emitted(driver.id));
            self.queues.entry(Track::Source(index)).or_default().push_back(driver);
            self.emitted += 1;
        }
    }

    fn plan(&mut self, source: &Source) -> Option<(Duty, Route)> {
        match &source.errand {
            Errand::Go(goals) => {
                let goal = *goals.get(self.rng.random_range(0..goals.len().max(1) as u32) as usize)?;
                Some((Duty::Trip, self.finder.between(source.node, goal)?))
            }
            Errand::Patrol(length) => Some((Duty::Patrol(*length), self.circuit(source.node, *length)?)),
            Errand::Hide => {
                let held =
                    self.drivers().filter(|driver| driver.duty == Duty::Cover).map(|driver| driver.goal).collect();
                Some((Duty::Cover, self.director.find_cover(source.node, &held, &mut self.finder)?))
            }
        }
    }

    fn circuit(&mut self, home: u32, length: f64) -> Option<Route> {
        let mut circuit = Circuit::new(self.finder.clone(), Some(home), length, self.rng.random());
        circuit.run();
        circuit.route().cloned()
    }

    fn take_reading(&mut self) {
        let (now, seconds) = (self.seconds(), READING as f64 * Self::TICK);
        self.flow.read(&self.setup.graph, self.queues.values().flatten(), seconds);
        self.director.watch(now, &self.setup, &self.flow, self.finder.closed());
        self.director.share_cover(now, &self.setup, &mut self.finder, self.queues.values_mut().flatten());

        let [(count, total), (earlier, spent)] = self.trips;
        let trip = (count > earlier).then(|| (total - spent) / f64::from(count - earlier));
        let loads = (0..).zip(&self.flow.highways).map(|(highway, meter)| (highway, meter.load));
        let sample = Sample { seconds: now, trip, loads: loads.filter(|(_, load)| *load > 0.0).collect() };
        self.trips[1] = self.trips[0];
        self.samples.push_back(Arc::new(sample));
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES));
    }

    /// Moves everyone. Returns the tracks whose first driver is at the end, the longest waiting first.
    fn drive(&mut self) -> Vec<Track> {
        let (graph, limits) = (&*self.setup.graph, self.helm.limits);
        let (gap, reach, mut ready) = (graph.floor().gap(), graph.floor().stride, Vec::new());
        for (track, queue) in &mut self.queues {
            let mut leader = None;
            for driver in queue {
                let distance = driver.agent.distance();
                let pace = match leader.replace(distance) {
                    Some(ahead) => limits.speed * ((distance - ahead - gap) / (HEADWAY * gap)).clamp(0.0, 1.0),
                    None if distance > reach => limits.speed,
                    None => {
                        ready.push((driver.waited, *track));
                        if driver.waited > 0.0 { 0.0 } else { limits.arrival_speed(distance, Self::TICK) }
                    }
                };
                self.helm.steer(&mut driver.agent, pace, Self::TICK, &Verge { graph, lane: driver.lane });
            }
        }
        ready.sort_by(|a, b| b.0.total_cmp(&a.0));
        ready.into_iter().map(|(_, track)| track).collect()
    }
}

impl Machine for Traffic {
    type Event = TrafficEvent;

    fn step(&mut self, observer: &mut impl Observer<TrafficEvent>) -> Status {
        self.ticks += 1;
        self.work_doors();
        self.emit(observer);
        if self.ticks.is_multiple_of(READING) {
            self.take_reading();
        }
        if self.ticks.is_multiple_of(REVIEW) {
            self.director.review(self.seconds(), &self.setup, &mut self.finder, self.queues.values_mut().flatten());
        }
        for track in self.drive() {
            self.hand_over(track, observer);
        }
        self.director.report(|decision| observer.on(TrafficEvent::Decided(decision)));
        observer.on(TrafficEvent::Moved);
        Status::Running
    }
}
