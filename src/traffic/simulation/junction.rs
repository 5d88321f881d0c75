//! What happens at the end of a lane, and when a door closes on one.

use std::sync::Arc;

use super::{HEADWAY, Track, Traffic, TrafficEvent};
use crate::machine::Observer;
use crate::steering::Surroundings;
use crate::traffic::driver::{Verge, file_end};
use crate::traffic::{Decision, Driver, Duty};

/// A way that is one gap wide lets an agent through in the time that it takes to run this many gaps.
const SQUEEZE: f64 = 5.0;
/// After so many seconds a driver pushes into a full lane, so that a ring of full lanes cannot lock for good.
const PATIENCE: f64 = 4.0;
/// After so many seconds at a closed door with no way round, it gives up and leaves.
const DESPAIR: f64 = 30.0;

impl Traffic {
    fn first(&mut self, track: Track) -> Option<&mut Driver> {
        self.queues.get_mut(&track)?.front_mut()
    }

    fn take_first(&mut self, track: Track) -> Option<Driver> {
        let queue = self.queues.get_mut(&track)?;
        let driver = queue.pop_front()?;
        if queue.is_empty() {
            self.queues.remove(&track);
        }
        driver.lane.inspect(|lane| self.flow.pass(*lane));
        Some(driver)
    }

    fn retire(&mut self, track: Track) -> Option<Driver> {
        let driver = self.take_first(track)?;
        if let Some((_, about)) = self.sources.get_mut(driver.source as usize) {
            *about -= 1;
        }
        Some(driver)
    }

    /// Lets the first driver of a queue, which is at its node, go on if it can.
    pub(super) fn hand_over(&mut self, track: Track, observer: &mut impl Observer<TrafficEvent>) -> Option<()> {
        let (now, graph) = (self.seconds(), &*self.setup.graph);
        let driver = self.queues.get(&track)?.front()?;
        let Some(&lane) = driver.ahead().first() else { return self.end_route(track, observer) };
        let (at, node, waited) = (driver.agent.body.position, driver.node as usize, driver.waited);
        let (floor, files) = (graph.floor(), graph.lane(lane).files);

        let room = |file: &u32| match self.queues.get(&Track::File(lane, *file)).and_then(|queue| queue.back()) {
            Some(last) => (at.distance(file_end(graph, lane, *file)) - last.agent.distance()) / floor.gap(),
            None => f64::INFINITY,
        };
        // The innermost file in which it need not slow down, or else the one with the most room.
        let roomiest = || (0..files).max_by(|a, b| room(a).total_cmp(&room(b)));
        let file = (0..files).find(|file| room(file) >= 1.0 + HEADWAY).or_else(roomiest);
        let may_go = self.finder.is_open(lane) && now >= self.free_at[node];
        let Some(file) = file.filter(|file| may_go && (room(file) >= 1.0 || waited > PATIENCE)) else {
            if waited > DESPAIR && !self.finder.is_open(lane) {
                let id = self.retire(track)?.id;
                self.director.note(now, Decision::Stranded(id));
                return None;
            }
            self.first(track)?.waited += Self::TICK;
            return None;
        };

        let (target, center) = (file_end(graph, lane, file), graph.at(driver.node));
        if !(Verge { graph, lane: Some(lane) }).is_clear(at, target) && at.distance(center) > floor.mesh.tolerance() {
            // The turn cannot be cut, so the agent goes right up to the node.
            let driver = self.first(track)?;
            (driver.agent.target, driver.waited) = (center, 0.0);
            return None;
        }
        let (width, gap) = (graph.nodes()[node].width, floor.gap());
        if width < floor.widest() {
            self.free_at[node] = now + SQUEEZE * gap / self.setup.speed * gap / width.max(gap);
        }
        let mut driver = self.take_first(track)?;
        driver.enter(target, &self.setup.graph);
        self.queues.entry(Track::File(lane, file)).or_default().push_back(driver);
        Some(())
    }

    fn end_route(&mut self, track: Track, observer: &mut impl Observer<TrafficEvent>) -> Option<()> {
        let setup = Arc::clone(&self.setup);
        let &mut Driver { id, duty, node, began, .. } = self.first(track)?;
        match duty {
            Duty::Trip => {
                let seconds = self.seconds() - began;
                self.retire(track);
                self.trips[0] = (self.trips[0].0 + 1, self.trips[0].1 + seconds);
                observer.on(TrafficEvent::Arrived(id, seconds));
            }
            Duty::Patrol(length) => match self.circuit(node, length) {
                Some(route) => self.first(track)?.follow(route.lanes, &setup.graph),
                None => _ = self.retire(track),
            },
            Duty::Cover if track == Track::Aside(id) => {}
            Duty::Cover => {
                let mut driver = self.take_first(track)?;
                (driver.lane, driver.agent.target, driver.waited) = (None, setup.graph.at(node), 0.0);
                self.queues.entry(Track::Aside(id)).or_default().push_back(driver);
            }
        }
        Some(())
    }

    /// Opens and closes the doors that are due. Whoever is on the way into one that closes turns back.
    pub(super) fn work_doors(&mut self) {
        let (now, setup) = (self.seconds(), Arc::clone(&self.setup));
        let (closed, graph) = (setup.closed_at(now), &setup.graph);
        if closed == self.finder.closed() {
            return;
        }
        let before = self.finder.closed().to_vec();
        self.finder.set_closed(closed.clone());
        for door in before.iter().filter(|door| !closed.contains(door)) {
            self.director.note(now, Decision::Door(*door, false));
        }
        for &door in closed.iter().filter(|door| !before.contains(door)) {
            self.director.note(now, Decision::Door(door, true));
            let site = &graph.sites()[door as usize];
            for &lane in site.lanes.iter().filter(|lane| graph.lane(**lane).from != site.node) {
                let is_short_of_it = |driver: &Driver| {
                    driver.node == site.node
                        || graph.floor().touches([driver.agent.body.position, driver.agent.target], site.span)
                };
                for track in (0..graph.lane(lane).files).map(|file| Track::File(lane, file)) {
                    let queue = self.queues.remove(&track).into_iter().flatten();
                    let (caught, through): (Vec<_>, Vec<_>) = queue.partition(is_short_of_it);
                    self.queues.extend((!through.is_empty()).then(|| (track, through.into())));
                    for driver in caught {
                        self.turn_back(driver, lane);
                    }
                }
            }
        }
        for driver in self.queues.values_mut().flatten() {
            driver.review = now;
        }
        self.director.watch(now, &setup, &self.flow, &closed);
    }

    fn turn_back(&mut self, mut driver: Driver, lane: u32) {
        let (graph, back) = (&self.setup.graph, self.setup.graph.lane(lane).back);
        driver.follow([&[back, lane], driver.ahead()].concat(), graph);
        driver.enter(graph.ends(back)[1], graph);
        let queue = self.queues.entry(Track::File(back, 0)).or_default();
        queue.insert(queue.partition_point(|other| other.agent.distance() < driver.agent.distance()), driver);
    }
}
