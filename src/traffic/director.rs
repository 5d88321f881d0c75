//! The director, who knows where everyone is going: it sends drivers round jams and closed doors, and shares out cover.
//!
//! Three things keep it from flapping. A jam is called off only when the load has fallen to half the limit. A driver is
//! diverted only for a clear gain. And it is never sent back into a jam that it was sent round.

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
const BUDGET: usize = 12;
/// No lane is expected to take more than this many times as long as when it is empty.
const SLOWEST: f32 = 25.0;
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
}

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
    /// The jams, each with its load.
    jams: BTreeMap<Jam, f32>,
    /// The jam that each lane is part of.
    blame: Vec<Option<Jam>>,
    /// The node of each cover, and whether it is hidden from the threat.
    cover: BTreeMap<u32, bool>,
    /// Prices lanes by the time that they take now.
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

    /// What is over its limit, with the loads.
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

    /// Reads the meters: calls jams on and off, and prices the lanes.
    pub(super) fn watch(&mut self, now: f64, setup: &Setup, flow: &Flow, closed: &[u32]) {
        let graph = &setup.graph;
        let gates = (0..).zip(graph.sites()).filter(|(_, site)| matches!(site.kind, Kind::Choke | Kind::Door));
        let gates = gates.map(|(number, site)| (Jam::Choke(number), flow.load_before(site.node, graph)));
        for (jam, load) in
            (0..).zip(&flow.highways).map(|(number, meter)| (Jam::Highway(number), meter.load)).chain(gates)
        {
            let was_jammed = self.jams.remove(&jam).is_some();
            let is_jammed = f64::from(load) > setup.limit * if was_jammed { RELIEF } else { 1.0 };
            self.jams.extend(is_jammed.then_some((jam, load)));
            if is_jammed != was_jammed {
                self.note(now, if is_jammed { Decision::Jammed(jam, load) } else { Decision::Cleared(jam, load) });
            }
        }
        let mut tolls: Vec<_> = flow.lanes.iter().map(|meter| (1.0 - meter.delay).recip().min(SLOWEST)).collect();
        self.blame.fill(None);
        for &jam in self.jams.keys() {
            // All who come to a choke point wait their turn, so an empty lane to it is no quicker than the full one.
            let (lanes, length) = (jam.lanes(graph), |lane: u32| graph.lane(lane).length as f32);
            let wait = lanes.iter().map(|lane| (tolls[*lane as usize] - 1.0) * length(*lane)).fold(0.0, f32::max);
            for lane in lanes {
                self.blame[lane as usize] = Some(jam);
                if let Jam::Choke(_) = jam {
                    tolls[lane as usize] = 1.0 + wait / length(lane);
                }
            }
        }
        self.planner.set_closed(closed.to_vec());
        self.planner.set_tolls(|lane| tolls[lane as usize]);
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
        let trouble = |driver: &'a mut Driver| {
            let is_barred = driver.ahead().iter().any(|lane| !finder.is_open(*lane));
            let jam = driver.ahead().iter().filter_map(|lane| self.blame[*lane as usize]).max();
            let jam = jam.filter(|_| diverts && !is_barred && driver.duty == Duty::Trip);
            (is_barred || jam.is_some()).then_some((jam, driver))
        };
        let mut due: Vec<_> = drivers.filter(|driver| driver.review <= now).filter_map(trouble).collect();
        due.sort_by_key(|(jam, driver)| (jam.is_some(), driver.review.to_bits()));
        for (jam, driver) in due.into_iter().take(BUDGET) {
            driver.review = now + REVIEW;
            match jam {
                Some(jam) => self.divert(now, setup, driver, jam),
                None => {
                    let Some(route) = finder.between(driver.node, driver.goal) else { continue };
                    self.note(now, Decision::Rerouted(driver.id, setup.graph.length(&route.lanes)));
                    driver.follow(route.lanes, &setup.graph);
                }
            }
        }
    }

    fn divert(&mut self, now: f64, setup: &Setup, driver: &mut Driver, jam: Jam) {
        let Some(route) = self.planner.between(driver.node, driver.goal) else { return };
        let seconds = [driver.ahead(), &route.lanes].map(|lanes| self.planner.price(lanes) / setup.speed);
        let enters = |jam: &Jam| jam.lanes(&setup.graph).iter().any(|lane| route.lanes.contains(lane));
        if seconds[1] < GAIN * seconds[0] && !driver.shunned.iter().chain([&jam]).any(enters) {
            driver.shunned.push(jam);
            driver.review = now + COMMITMENT;
            driver.follow(route.lanes, &setup.graph);
            self.note(now, Decision::Diverted(driver.id, jam, seconds));
        }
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
