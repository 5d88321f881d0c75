//! A loop of about a given length, for a patrol, a stroll or a bombing run.
//!
//! Each try picks two turning points that make a triangle with home, and joins the three by routes that shun the nodes
//! already passed. The size of the next triangle is corrected by how far this loop's length was off.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::layers::{PATH, node};
use super::{Finder, Ramp, Route};
use crate::machine::{Cue, Explain, Machine, Num, Observer, Phase, Probe, Role, Status, Subject, View};

const TRIES: u32 = 16;
/// A loop whose faults add up to no more than this is taken at once.
const GOOD_ENOUGH: f64 = 0.06;
/// The toll on a lane to a node that the loop has passed.
const REUSE: f32 = 5.0;
/// The first turning point is one of at least this many that are most nearly at the right distance from home.
const CHOICES: usize = 12;

/// One try at a loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lap {
    /// Its two turning points.
    pub turns: [u32; 2],
    /// Its length.
    pub length: f64,
    /// The share of that which leads to a node for the second time.
    pub repeated: f64,
    /// Whether it is the best so far.
    pub is_best: bool,
}

/// Finds a loop from a node. Each step reports a try, and the last reports `None`.
#[derive(Clone, Debug)]
pub struct Circuit {
    finder: Finder,
    home: Option<u32>,
    wanted: f64,
    /// The nodes that a loop could reach, nearest first, with their distances from home.
    reach: Vec<(u32, f64)>,
    side: f64,
    rng: Pcg64Mcg,
    tries: u32,
    latest: Vec<u32>,
    /// The best loop, after its faults: twice the share by which its length is off, plus the share that is repeated.
    best: Option<(f64, Route)>,
    status: Status,
}

impl Circuit {
    /// Begins to look for a loop of about `length` from `home`. Each seed gives another.
    pub fn new(mut finder: Finder, home: Option<u32>, length: f64, seed: u64) -> Self {
        let ramps: Vec<_> = home.map(Ramp::on).into_iter().collect();
        let mut reach = finder.flood(&ramps, length / 2.0);
        if reach.len() == 1 {
            // Even the shortest loop is too long, and is then the answer.
            reach = finder.flood(&ramps, finder.graph().blueprint().rules.range);
        }
        let (rng, side, status) = (Pcg64Mcg::seed_from_u64(seed), length / 3.0, Status::Running);
        Self { finder, home, wanted: length, reach, side, rng, tries: 0, latest: Vec::new(), best: None, status }
    }

    /// The best loop so far. There is none if no open lane leaves home.
    pub fn route(&self) -> Option<&Route> {
        self.best.as_ref().map(|(_, route)| route)
    }

    fn pick_turns(&mut self) -> Option<[u32; 2]> {
        let (graph, others) = (self.finder.graph(), self.reach.get(1..).filter(|others| !others.is_empty())?);
        let middle = others.partition_point(|(_, distance)| *distance < self.side);
        let half = CHOICES.max(others.len() / 8) / 2;
        let ring = &others[middle.saturating_sub(half)..(middle + half).min(others.len())];
        let (first, out) = ring[self.rng.random_range(0..ring.len())];
        // The second makes the triangle as long as is wanted, with its other two sides about equal.
        let miss = |(node, back): &&(u32, f64)| {
            let across = graph.at(first).distance(graph.at(*node));
            (out + across + back - 3.0 * self.side).abs() + (across - back).abs() / 4.0
        };
        Some([first, others.iter().min_by(|a, b| miss(a).total_cmp(&miss(b)))?.0])
    }

    fn lap(&mut self) -> Option<Lap> {
        let is_good = self.best.as_ref().is_some_and(|(faults, _)| *faults <= GOOD_ENOUGH);
        let (home, graph) = (self.home.filter(|_| self.tries < TRIES && !is_good)?, self.finder.graph().clone());
        let (turns, mut lanes, mut passed, mut again) = (self.pick_turns()?, Vec::new(), BTreeSet::from([home]), 0.0);
        for leg in [home, turns[0], turns[1], home].windows(2) {
            self.finder.set_tolls(|lane| if passed.contains(&graph.lane(lane).to) { REUSE } else { 1.0 });
            for lane in self.finder.between(leg[0], leg[1])?.lanes {
                again += if passed.insert(graph.lane(lane).to) { 0.0 } else { graph.lane(lane).length };
                lanes.push(lane);
            }
        }
        // Coming home at the end is no repetition.
        let length = graph.length(&lanes);
        let repeated = (again - graph.lane(*lanes.last()?).length).max(0.0) / length;
        let faults = 2.0 * (length / self.wanted - 1.0).abs() + repeated;
        let is_best = self.best.as_ref().is_none_or(|(least, _)| faults < *least);
        if is_best {
            self.best = Some((faults, Route { start: home, lanes: lanes.clone() }));
        }
        self.side *= (self.wanted / length).sqrt();
        (self.latest, self.tries) = (lanes, self.tries + 1);
        Some(Lap { turns, length, repeated, is_best })
    }
}

impl Machine for Circuit {
    type Event = Option<Lap>;

    fn step(&mut self, observer: &mut impl Observer<Option<Lap>>) -> Status {
        if self.status == Status::Running {
            let lap = self.lap();
            self.status = Status::done_if(lap.is_none());
            observer.on(lap);
        }
        self.status
    }
}

static LOOP: Phase = Phase {
    name: "Loop",
    title: "Looping route",
    summary: "Tries triangles of routes until one is about the right length.",
    code: &[
        "until one is good, or 16 times:",
        "  pick two turning points",
        "  join them, shunning used nodes",
        "  if it is the best yet: keep it",
        "  resize the triangle",
        "take the best",
    ],
};

impl Explain for Circuit {
    fn cue(event: &Option<Lap>) -> Cue {
        event.map_or(LOOP.line(5), |lap| LOOP.line(if lap.is_best { 3 } else { 4 }).touching(node(lap.turns[0])))
    }

    fn sentence(&self, event: &Option<Lap>) -> String {
        match (event, self.route()) {
            (Some(Lap { turns: [a, b], length, repeated, is_best }), _) => format!(
                "By nodes {a} and {b} the loop is {} long, and {:.0}% of it is repeated: {}.",
                Num(*length),
                100.0 * repeated,
                if *is_best { "the best so far" } else { "no better" }
            ),
            (None, Some(route)) => format!(
                "The loop from node {} is {} long, where {} was asked for.",
                route.start,
                Num(self.finder.graph().length(&route.lanes)),
                Num(self.wanted)
            ),
            (None, None) => "There is no loop: no open lane leaves the start.".into(),
        }
    }

    fn show(&self, event: &Option<Lap>, view: &mut View) {
        let graph = self.finder.graph();
        self.finder.show(view);
        view.variable("wanted", Num(self.wanted));
        view.variable("tries", self.tries);
        if let Some(route) = self.route() {
            view.total("Length", Num(graph.length(&route.lanes)));
            for [from, to] in route.lanes.iter().map(|lane| graph.ends(*lane)) {
                view.sketch.on(PATH.weight(80)).arrow(from, to);
            }
        }
        if let Some(lap) = event {
            view.sketch.on(Role::Rough).segments(self.latest.iter().map(|lane| graph.ends(*lane)));
            view.sketch.on(Role::Current).dots(&lap.turns.map(|turn| graph.at(turn)));
        }
    }

    fn bytes(&self) -> usize {
        self.finder.bytes() + size_of_val(&self.reach[..])
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.finder.graph().pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.finder.graph().describe(subject, view);
    }
}
