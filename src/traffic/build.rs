//! The pipeline from a blueprint to a graph: place the nodes, link them, mend the gaps, find the choke points.

mod draft;
mod explain;
mod mend;
mod seeds;

use std::sync::Arc;

use glam::DVec2;

pub use draft::Verdict;
pub use seeds::Origin;

use super::{Blueprint, Kind, Site, Waypoints};
use crate::machine::{Machine, Observer, Status};
use draft::Draft;
use mend::Borders;
use seeds::Seed;

/// The most pairs of nodes that may be tried.
const MAX_PAIRS: usize = 8_000_000;
/// A choke point is at most this many strides wide, and the way round it at least this many longer.
const CHOKE_WIDTH: f64 = 4.0;
const CHOKE_DETOUR: f64 = 30.0;

/// There are too many candidates for links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("more than {MAX_PAIRS} pairs of nodes are within range of each other: use a shorter range or fewer nodes")]
pub struct TooDense;

/// One step of a [`Build`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildEvent {
    /// This many nodes were given by hand or came with places.
    Given(usize),
    /// This node was generated.
    Placed(u32, Origin),
    /// A spot was passed over, since this node is near and in sight.
    Crowded(DVec2, u32),
    /// A pair of nodes was tried.
    Judged([u32; 2], Verdict),
    /// The graph already joins two nodes whose ground adjoins.
    Joined([u32; 2]),
    /// It did not, and now does by this many new nodes.
    Mended([u32; 2], usize),
    /// It does not, and the way between them is too narrow.
    Impassable([u32; 2]),
    /// A narrow node was tried as a choke point, with whether it is one.
    Choke(u32, bool),
    /// The graph is ready, or has been refused.
    Finished,
}

/// What is being done, with how many of its list are done.
#[derive(Clone, Debug)]
enum Stage {
    Begin,
    Place(Arc<[Seed]>, usize, Vec<DVec2>),
    Link(Arc<[[u32; 2]]>, usize),
    Mend(Arc<Borders>, usize),
    Chokes(Vec<u32>),
    Done(Result<Arc<Waypoints>, TooDense>),
}

/// Builds [`Waypoints`], a step at a time.
#[derive(Clone, Debug)]
pub struct Build {
    plan: Arc<Blueprint>,
    draft: Draft,
    sites: Vec<Site>,
    /// The narrowest way across each node, once all are placed.
    spans: Arc<[[DVec2; 2]]>,
    stage: Stage,
}

impl Build {
    /// Begins a graph.
    pub fn new(plan: Blueprint) -> Self {
        let draft = Draft::new(Arc::clone(&plan.floor), plan.rules);
        Self { plan: Arc::new(plan), draft, sites: Vec::new(), spans: Arc::default(), stage: Stage::Begin }
    }

    /// The graph, once the last step is made.
    pub fn graph(&self) -> Option<Result<Arc<Waypoints>, TooDense>> {
        if let Stage::Done(graph) = &self.stage { Some(graph.clone()) } else { None }
    }

    /// Makes the remaining steps, and returns the graph.
    pub fn finish(mut self) -> Result<Arc<Waypoints>, TooDense> {
        self.run();
        self.graph().unwrap_or(Err(TooDense))
    }

    fn take_given(&mut self) -> BuildEvent {
        let floor = &self.plan.floor;
        for spot in self.plan.nodes.iter().flatten().filter_map(|at| floor.mesh.nearest(*at)) {
            self.draft.add(spot.at);
        }
        for place in &self.plan.places {
            let Some(spot) = floor.mesh.nearest(place.at) else { break };
            let (node, span) = (self.draft.add(spot.at), floor.span(spot.at, floor.mesh.bounds().extent()));
            self.sites.push(Site::new(place.kind.clone(), place.name.clone(), node, span));
            self.draft.doors.extend((place.kind == Kind::Door).then_some(span));
        }
        BuildEvent::Given(self.draft.points().len())
    }

    /// Nodes that are narrow, and narrower than all their neighbours.
    fn narrow_nodes(&mut self) -> Vec<u32> {
        let floor = &self.plan.floor;
        self.spans = self.draft.points().iter().map(|at| floor.span(*at, floor.widest())).collect();
        let width = |node: u32| self.spans[node as usize][0].distance(self.spans[node as usize][1]);
        let is_narrowest = |node: &u32| {
            width(*node) <= CHOKE_WIDTH * floor.stride
                && self.draft.neighbours(*node).iter().all(|other| (width(*node), node) < (width(*other), other))
                && self.sites.iter().all(|site| site.node != *node)
        };
        (0..self.spans.len() as u32).rev().filter(|node| self.plan.find_chokes && is_narrowest(node)).collect()
    }

    /// A node is a choke point if, with the way across it barred, its two sides are far apart.
    fn try_choke(&mut self, node: u32) -> BuildEvent {
        let (span, at) = (self.spans[node as usize], self.draft.at(node));
        let ahead = |other: &u32| (span[1] - span[0]).perp_dot((self.draft.at(*other) - at).normalize_or_zero());
        let side = |sign: f64| {
            let beyond = self.draft.neighbours(node).iter().copied().filter(|other| sign * ahead(other) > 0.0);
            beyond.max_by(|a, b| (sign * ahead(a)).total_cmp(&(sign * ahead(b))))
        };
        let is_choke = side(1.0).zip(side(-1.0)).is_some_and(|(a, b)| {
            let through = at.distance(self.draft.at(a)) + at.distance(self.draft.at(b));
            self.draft.route([a, b], through + CHOKE_DETOUR * self.plan.floor.stride, vec![span]).is_none()
        });
        self.sites.extend(is_choke.then(|| Site::new(Kind::Choke, None, node, span)));
        BuildEvent::Choke(node, is_choke)
    }

    /// The stage's next decision, if it has one left.
    fn decide(&mut self) -> Option<BuildEvent> {
        match &mut self.stage {
            Stage::Place(seeds, done, facings) => {
                let skipped = seeds[*done..].iter().position(|seed| seed.is_wanted(&self.draft))?;
                *done += skipped + 1;
                Some(seeds[*done - 1].sow(&mut self.draft, facings))
            }
            Stage::Link(pairs, done) => {
                let pair = *pairs.get(*done)?;
                *done += 1;
                Some(BuildEvent::Judged(pair, self.draft.offer(pair)))
            }
            Stage::Mend(borders, done) => {
                let event = borders.mend(*done, &mut self.draft)?;
                *done += 1;
                Some(event)
            }
            Stage::Chokes(nodes) => nodes.pop().map(|node| self.try_choke(node)),
            Stage::Begin | Stage::Done(_) => None,
        }
    }

    fn next_stage(&mut self) -> Stage {
        let is_generated = self.plan.nodes.is_none();
        match self.stage {
            Stage::Begin if is_generated => {
                Stage::Place(seeds::all(&self.plan, &self.draft, &self.sites).into(), 0, Vec::new())
            }
            Stage::Place(..) => Stage::Link(self.draft.near_pairs(0).into(), 0),
            Stage::Begin => match self.draft.all_pairs() {
                Some(pairs) => Stage::Link(pairs.into(), 0),
                None => Stage::Done(Err(TooDense)),
            },
            Stage::Link(..) if is_generated => Stage::Mend(Arc::new(Borders::of(&self.draft)), 0),
            Stage::Link(..) | Stage::Mend(..) => Stage::Chokes(self.narrow_nodes()),
            Stage::Chokes(_) | Stage::Done(_) => {
                let (index, links) = self.draft.parts();
                let graph = Waypoints::new(Arc::clone(&self.plan), index, links, &self.spans, self.sites.clone());
                Stage::Done(Ok(Arc::new(graph)))
            }
        }
    }
}

impl Machine for Build {
    type Event = BuildEvent;

    fn step(&mut self, observer: &mut impl Observer<BuildEvent>) -> Status {
        if let Stage::Begin = self.stage {
            observer.on(self.take_given());
            self.stage = self.next_stage();
            return Status::done_if(matches!(self.stage, Stage::Done(_)));
        }
        while !matches!(self.stage, Stage::Done(_)) {
            if let Some(event) = self.decide() {
                observer.on(event);
                return Status::Running;
            }
            self.stage = self.next_stage();
            if let Stage::Done(_) = self.stage {
                observer.on(BuildEvent::Finished);
            }
        }
        Status::Done
    }
}
