//! The director, who knows where everyone is going: it sends drivers round jams and closed doors, and shares out cover.
//!
//! A jam is a queue that passes so many a second. The director counts who will get there before a driver does, which
//! tells how long that driver will wait. Each diversion shortens the queue for those behind, so the stream splits
//! evenly instead of swinging from one way to the other. Besides, a jam is called off only at half the limit, a driver
//! is diverted only for a clear gain, and it is never sent back into a jam that it was sent round.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::{Driver, Duty, Finder, Flow, Kind, Ramp, Route, Setup, Waypoints};

/// A jam is over when the load is below this share of the limit.
const RELIEF: f64 = 0.5;
/// A secondary route must be expected to take less than this share of the time.
const GAIN: f64 = 0.9;
/// The seconds before a driver is considered again, and before one that was diverted is.
const REVIEW: f64 = 1.0;
const COMMITMENT: f64 = 8.0;
/// The most drivers that one review searches for.
const BUDGET: usize = 30;
/// The toll on the lanes of a jam.
const JAM_TOLL: f32 = 25.0;
/// Even a jam that stands still is expected to pass this many a second.
const LEAST_RATE: f32 = 0.2;
/// How many decisions are remembered.
const LOGGED: usize = 40;

/// What can be over its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jam {
    /// A highway.
    Highway(u32),
    /// The lanes that lead to this site, a choke point or a door.
    Choke(u32),
}

impl Jam {
    /// The lanes that it takes in.
    pub fn lanes(self, graph: &Waypoints) -> Vec<u32> {
        match self {
            Self::Highway(highway) => graph.highways()[highway as usize].lanes.clone(),
            Self::Choke(site) => graph.entering(graph.sites()[site as usize].node).collect(),
        }
    }

    fn rate(self, graph: &Waypoints, flow: &Flow) -> f32 {
        let mut rates = self.lanes(graph).into_iter().map(|lane| flow.lanes[lane as usize].rate);
        match self {
            Self::Highway(_) => rates.next_back().unwrap_or(0.0),
            Self::Choke(_) => rates.sum(),
        }
    }
}

/// For each jam, how far off each driver is that will pass it, nearest first.
type Queues = BTreeMap<Jam, Vec<f64>>;

/// Something that the director noticed or did. Drivers go by their ids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// This went over its limit, with this load.
    Jammed(Jam, f32),
    /// It is clear again, with this load.
    Cleared(Jam, f32),
    /// A driver was sent round a jam. These are the seconds that its old and its new route were expected to take.
    Diverted(u32, Jam, [f64; 2]),
    /// This door was closed, or opened.
    Door(u32, bool),
    /// A driver was sent round a closed door, by a route of this length.
    Rerouted(u32, f64),
    /// A driver found no way round a closed door, and has stopped waiting.
    Stranded(u32),
    /// A driver was given the cover on this node, which is this far away.
    Posted(u32, u32, f64),
    /// The threat saw a driver's cover, so it was given the one on this node, which is this far away.
    Moved(u32, u32, f64),
}

/// The director's knowledge.
#[derive(Clone, Debug)]
pub struct Director {
    /// The jams, each with how many it passes in a second.
    jams: BTreeMap<Jam, f32>,
    /// The jam that each lane is part of.
    blame: Vec<Option<Jam>>,
    /// The node of each cover, and whether it is hidden from the threat.
    cover: BTreeMap<u32, bool>,
    /// Finds routes that keep out of the jams.
    planner: Finder,
    /// The latest decisions with their times, the newest first.
    log: VecDeque<(f64, Decision)>,
    /// How many of them have not been reported.
    unreported: usize,
}

impl Director {
    pub(super) fn new(graph: &Arc<Waypoints>) -> Self {
        let (jams, cover, log, unreported) = Default::default();
        let (blame, planner) = (vec![None; graph.lanes().len()], Finder::new(Arc::clone(graph), None));
        Self { jams, blame, cover, planner, log, unreported }
    }

    /// What is over its limit, with how many each passes in a second.
    pub fn jams(&self) -> &BTreeMap<Jam, f32> {
        &self.jams
    }

    /// The node of each cover, and whether it is hidden from the threat.
    pub fn cover(&self) -> &BTreeMap<u32, bool> {
        &self.cover
    }

    /// The latest decisions with their times, the newest first.
    pub fn log(&self) -> &VecDeque<(f64, Decision)> {
        &self.log
    }

    pub(super) fn note(&mut self, now: f64, decision: Decision) {
        self.log.push_front((now, decision));
        self.unreported += 1;
    }

    /// Passes on the decisions since the last call, in order.
    pub(super) fn report(&mut self, tell: impl FnMut(Decision)) {
        self.log.range(..std::mem::take(&mut self.unreported)).rev().map(|(_, decision)| *decision).for_each(tell);
        self.log.truncate(LOGGED);
    }

    /// Reads the meters: calls jams on and off, and puts tolls on them.
    pub(super) fn watch(&mut self, now: f64, setup: &Setup, flow: &Flow, closed: &[u32]) {
        let graph = &setup.graph;
        let gates = (0..).zip(graph.sites()).filter(|(_, site)| matches!(site.kind, Kind::Choke | Kind::Door));
        let gates = gates.map(|(number, site)| (Jam::Choke(number), flow.load_before(site.node, graph)));
        for (jam, load) in
            (0..).zip(&flow.highways).map(|(number, meter)| (Jam::Highway(number), meter.load)).chain(gates)
        {
            let was_jammed = self.jams.remove(&jam).is_some();
            let is_jammed = f64::from(load) > setup.limit * if was_jammed { RELIEF } else { 1.0 };
            self.jams.extend(is_jammed.then(|| (jam, jam.rate(graph, flow).max(LEAST_RATE))));
            if is_jammed != was_jammed {
                self.note(now, if is_jammed { Decision::Jammed(jam, load) } else { Decision::Cleared(jam, load) });
            }
        }
        self.blame.fill(None);
        for &jam in self.jams.keys() {
            for lane in jam.lanes(graph) {
                self.blame[lane as usize] = Some(jam);
            }
        }
        self.planner.set_closed(closed.to_vec());
        self.planner.set_tolls(|lane| if self.blame[lane as usize].is_some() { JAM_TOLL } else { 1.0 });
    }

    /// The jams on a driver's way if it goes on by these lanes, each with the distance to its far end.
    fn jams_on(&self, driver: &Driver, lanes: &[u32], graph: &Waypoints) -> Vec<(Jam, f64)> {
        let (mut jams, mut distance) = (Vec::<(Jam, f64)>::new(), 0.0);
        let own = driver.lane.map(|lane| (lane, driver.agent.distance()));
        for (lane, length) in own.into_iter().chain(lanes.iter().map(|lane| (*lane, graph.lane(*lane).length))) {
            distance += length;
            if let Some(jam) = self.blame[lane as usize] {
                jams.pop_if(|(last, _)| *last == jam);
                jams.push((jam, distance));
            }
        }
        jams
    }

    /// The seconds that a driver would take by these lanes, and the jam that would hold it up longest.
    fn forecast(&self, driver: &Driver, lanes: &[u32], queues: &Queues, setup: &Setup) -> (f64, Option<Jam>) {
        let waits = self.jams_on(driver, lanes, &setup.graph).into_iter().filter_map(|(jam, distance)| {
            let before = queues.get(&jam)?.partition_point(|other| *other < distance);
            Some((before as f64 / f64::from(*self.jams.get(&jam)?) - distance / setup.speed, jam))
        });
        let (mut wait, mut worst) = (0.0, None);
        for (seconds, jam) in waits.filter(|(seconds, _)| *seconds > 0.0) {
            // A highway that jams at a choke point is only its symptom, so the choke point is blamed first.
            worst = worst.max(Some((matches!(jam, Jam::Choke(_)), seconds.to_bits(), jam)));
            wait = seconds.max(wait);
        }
        ((driver.agent.distance() + setup.graph.length(lanes)) / setup.speed + wait, worst.map(|(.., jam)| jam))
    }

    /// Looks for better routes for those whose way is barred or jammed, the barred and the longest unseen first.
    pub(super) fn review<'a>(
        &mut self,
        now: f64,
        setup: &Setup,
        finder: &mut Finder,
        drivers: impl Iterator<Item = &'a mut Driver>,
    ) {
        let diverts = setup.diverts && !self.jams.is_empty();
        if !diverts && finder.closed().is_empty() {
            return;
        }
        let (drivers, mut queues): (Vec<_>, _) = (drivers.collect(), Queues::new());
        for driver in drivers.iter().filter(|_| diverts) {
            for (jam, distance) in self.jams_on(driver, driver.ahead(), &setup.graph) {
                queues.entry(jam).or_default().push(distance);
            }
        }
        for queue in queues.values_mut() {
            queue.sort_by(f64::total_cmp);
        }

        let is_barred = |driver: &Driver| driver.ahead().iter().any(|lane| !finder.is_open(*lane));
        let mut due: Vec<_> = drivers.into_iter().filter(|it| it.review <= now).map(|it| (is_barred(it), it)).collect();
        due.retain(|(is_barred, driver)| *is_barred || (diverts && driver.duty == Duty::Trip));
        due.sort_by_key(|(is_barred, driver)| (!is_barred, driver.review.to_bits()));
        let mut searches = 0;
        for (is_barred, driver) in due {
            driver.review = now + REVIEW;
            if !is_barred {
                searches += usize::from(self.divert(now, setup, driver, &mut queues));
            } else {
                searches += 1;
                if let Some(route) = finder.between(driver.node, driver.goal) {
                    self.note(now, Decision::Rerouted(driver.id, setup.graph.length(&route.lanes)));
                    driver.follow(route.lanes, &setup.graph);
                }
            }
            if searches == BUDGET {
                break;
            }
        }
    }

    /// Sends a driver round the jam that holds it up most, if that pays. Returns whether it took a search.
    fn divert(&mut self, now: f64, setup: &Setup, driver: &mut Driver, queues: &mut Queues) -> bool {
        let (graph, (old, jam)) = (&setup.graph, self.forecast(driver, driver.ahead(), queues, setup));
        let Some(jam) = jam.filter(|_| driver.distance_left(graph) / setup.speed < GAIN * old) else { return false };
        let Some(route) = self.planner.between(driver.node, driver.goal) else { return true };
        let (new, _) = self.forecast(driver, &route.lanes, queues, setup);
        let enters = |jam: &Jam| jam.lanes(graph).iter().any(|lane| route.lanes.contains(lane));
        if new < GAIN * old && !driver.shunned.iter().chain([&jam]).any(enters) {
            for (left, distance) in self.jams_on(driver, driver.ahead(), graph) {
                queues.entry(left).or_default().retain(|other| *other != distance);
            }
            driver.shunned.push(jam);
            driver.review = now + COMMITMENT;
            driver.follow(route.lanes, graph);
            self.note(now, Decision::Diverted(driver.id, jam, [old, new]));
        }
        true
    }

    /// Works out which cover the threat sees, and moves those who hold it while there is better.
    pub(super) fn share_cover<'a>(
        &mut self,
        now: f64,
        setup: &Setup,
        finder: &mut Finder,
        drivers: impl Iterator<Item = &'a mut Driver>,
    ) {
        let threat = setup.threat.as_ref().and_then(|(at, space)| Some((space.nearest(*at)?.at, space)));
        let is_seen = |at| threat.is_some_and(|(eye, space)| space.sees(eye, at) && !finder.is_barred([eye, at]));
        let sites = setup.graph.sites_of(&Kind::Cover);
        self.cover = sites.map(|(_, site)| (site.node, !is_seen(setup.graph.at(site.node)))).collect();
        let holders: Vec<_> = drivers.filter(|driver| driver.duty == Duty::Cover).collect();
        let mut held: BTreeSet<_> = holders.iter().map(|driver| driver.goal).collect();
        for driver in holders {
            if self.cover.get(&driver.goal) != Some(&true)
                && let Some(route) = self.find_cover(driver.node, &held, finder)
            {
                held.remove(&driver.goal);
                driver.follow(route.lanes, &setup.graph);
                held.insert(driver.goal);
                self.note(now, Decision::Moved(driver.id, driver.goal, driver.distance_left(&setup.graph)));
            }
        }
    }

    /// The route to the nearest hidden cover that nobody holds or is on the way to.
    pub(super) fn find_cover(&self, from: u32, held: &BTreeSet<u32>, finder: &mut Finder) -> Option<Route> {
        let free = self.cover.iter().filter(|(node, is_hidden)| **is_hidden && !held.contains(node));
        let free: Vec<_> = free.map(|(node, _)| Ramp::on(*node)).collect();
        finder.route(finder.graph().at(from), [&[Ramp::on(from)], &free])
    }
}
