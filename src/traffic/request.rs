//! A route between any two points: the straight line if that is clear, or else onto the graph, along it, and off it.
//!
//! Every node that an end can reach is a candidate, so the nodes that are used are the best for the whole route, and
//! not merely the nearest.

mod explain;

use glam::DVec2;

use super::{Finder, Ramp, Route};
use crate::geometry::MAX_COORDINATE;
use crate::machine::{Machine, Observer, Status};
use crate::navmesh::Spot;
use crate::search::{Outcome, Path, Reason, SearchEvent};

/// One step of a [`Request`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RequestEvent {
    /// The straight line was tried, with whether it is clear.
    Straight(bool),
    /// The start (0) or the goal (1) found its ways onto the graph.
    Ramps(usize),
    /// A step of A*, where the table does not serve.
    Search(SearchEvent),
    /// The route was read as far as this node.
    Read(u32),
    /// The answer is ready.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Straight,
    Ramps(usize),
    Search,
    /// So many nodes have been read.
    Read(usize),
    Done,
}

/// Answers requests on one graph. [`find`](Self::find) answers at once; [`begin`](Self::begin) only starts.
#[derive(Clone, Debug)]
pub struct Request {
    pub(super) finder: Finder,
    /// The start and the goal, in free space.
    pub(super) ends: [DVec2; 2],
    ramps: [Vec<Ramp>; 2],
    route: Option<Route>,
    answer: Path<DVec2>,
    stage: Stage,
}

impl Request {
    /// A machine with no request yet.
    pub fn new(finder: Finder) -> Self {
        let (ends, ramps, route) = Default::default();
        Self { finder, ends, ramps, route, answer: Path::nowhere(), stage: Stage::Done }
    }

    /// The path between two points. An end outside free space moves to the nearest free point.
    pub fn find(&mut self, from: DVec2, to: DVec2) -> Path<DVec2> {
        self.begin(from, to);
        self.run();
        self.path()
    }

    /// Starts a request, and drops any that is under way.
    pub fn begin(&mut self, from: DVec2, to: DVec2) {
        (self.ramps, self.route, self.answer, self.stage) =
            (Default::default(), None, Path::nowhere(), Stage::Straight);
        let mesh = &self.finder.graph().floor().mesh;
        let [from, to] = [from, to].map(|at| at.max(DVec2::splat(-MAX_COORDINATE)).min(DVec2::splat(MAX_COORDINATE)));
        let Some((start, goal)) = mesh.nearest(from).zip(mesh.nearest(to)) else { return };
        let [home, away] = [start, goal].map(|spot| mesh.island(spot.triangle));
        // A point where two walls touch is on two islands.
        let islands = |spot: Spot| mesh.holders(spot.at).chain([spot.triangle]).map(|triangle| mesh.island(triangle));
        let (outcome, reached) = if islands(start).any(|home| islands(goal).any(|away| home == away)) {
            (Outcome::Found, goal)
        } else {
            let reached = mesh.nearest_among(to, |triangle| mesh.island(triangle) == home).unwrap_or(start);
            (Outcome::Unreachable(Reason::SeparateIslands { start: home, goal: away }), reached)
        };
        self.ends = [start.at, reached.at];
        self.answer = Path { outcome, points: vec![start.at], snapped: [start.at, goal.at] != [from, to], expanded: 0 };
    }

    /// The answer. Before the last step it has [`Outcome::GaveUp`], and holds the start alone.
    pub fn path(&self) -> Path<DVec2> {
        let outcome = if self.stage == Stage::Done { self.answer.outcome } else { Outcome::GaveUp };
        Path { outcome, ..self.answer.clone() }
    }

    /// The part of the answer that runs along the graph, if any does.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    /// The points from the start by a route to the goal, or as far as the route leads.
    pub(super) fn points(&self, ramps: &[Vec<Ramp>; 2], route: &Route) -> Vec<DVec2> {
        let graph = self.finder.graph();
        let ramp = |end: usize, node| ramps[end].iter().find(|ramp| Some(ramp.node) == node);
        let mut points = vec![self.ends[0]];
        points.extend(ramp(0, Some(route.start)).iter().flat_map(|ramp| &ramp.turns));
        points.extend(route.points(graph));
        if let Some(exit) = ramp(1, route.nodes(graph).last()) {
            points.extend(exit.turns.iter().rev().chain([&self.ends[1]]));
        }
        points.dedup();
        points
    }

    /// Takes the best route, or if there is none the one to the node that is nearest to the goal.
    fn settle(&mut self, route: Option<Route>) {
        self.stage = Stage::Read(0);
        self.route = route.or_else(|| {
            if self.answer.outcome == Outcome::Found {
                self.answer.outcome = Outcome::Unreachable(Reason::Exhausted);
            }
            let mut finder = self.finder.clone();
            let miss = |node: &u32| self.finder.graph().at(*node).distance(self.ends[1]);
            let reached = finder.flood(&self.ramps[0], f64::INFINITY).into_iter().map(|(node, _)| node);
            let nearest = reached.min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
            finder.route(self.ends[0], [&self.ramps[0], &[Ramp::on(nearest)]])
        });
    }

    fn read(&mut self, done: usize) -> RequestEvent {
        let (graph, route) = (self.finder.graph(), self.route.as_ref());
        let next = route.and_then(|route| match done.checked_sub(1) {
            None => Some(route.start),
            Some(lane) => route.lanes.get(lane).map(|lane| graph.lane(*lane).to),
        });
        self.stage = if next.is_some() { Stage::Read(done + 1) } else { Stage::Done };
        if let Some(route) = route.filter(|_| next.is_none()) {
            self.answer.points = self.points(&self.ramps, route);
        }
        next.map_or(RequestEvent::Finished, RequestEvent::Read)
    }
}

impl Machine for Request {
    type Event = RequestEvent;

    fn step(&mut self, observer: &mut impl Observer<RequestEvent>) -> Status {
        match self.stage {
            Stage::Straight if self.answer.points.is_empty() => observer.on(self.read(0)),
            Stage::Straight => {
                let is_clear = self.finder.is_clear(self.ends[0], self.ends[1]);
                self.answer.points.extend(is_clear.then_some(self.ends[1]));
                self.stage = if is_clear { Stage::Done } else { Stage::Ramps(0) };
                observer.on(RequestEvent::Straight(is_clear));
            }
            Stage::Ramps(end) => {
                (self.ramps[end], self.stage) = (self.finder.ramps(self.ends[end]), Stage::Ramps(1));
                if end == 1 {
                    self.finder.set_ends(Some(self.ends[0]), [&self.ramps[0], &self.ramps[1]]);
                    match self.finder.look_up() {
                        Some(route) => self.settle(route),
                        None => {
                            self.finder.begin_search();
                            self.stage = Stage::Search;
                        }
                    }
                }
                observer.on(RequestEvent::Ramps(end));
            }
            Stage::Search => {
                let status = self.finder.search.step(&mut |event| observer.on(RequestEvent::Search(event)));
                self.answer.expanded = self.finder.search.expanded();
                if status == Status::Done {
                    self.settle(self.finder.searched());
                }
            }
            Stage::Read(done) => observer.on(self.read(done)),
            Stage::Done => {}
        }
        Status::done_if(self.stage == Stage::Done)
    }
}
