//! A path over the ground: find where the ends stand, run A* on the graph, and pull the string along the surfaces.

mod explain;

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::{Footing, Ground, Naive};
use crate::machine::{Machine, Observer, Status};
use crate::search::{BestFirst, Graph, Outcome, Path, Pull, Reason, SearchEvent, Tug, Visit, Visits};

/// A path's points leave the ground by at most this share of a cell.
const DRAPE: f64 = 0.5;

/// One step of a [`Pathfinder`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathEvent {
    /// Both ends were placed on the ground, and their islands compared.
    Located,
    /// The search made a step.
    Searched(SearchEvent),
    /// The string was tugged.
    Tugged(Tug),
    /// The path is ready.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Locate,
    Search,
    Pull,
    Finish,
    Done,
}

#[derive(Clone, Debug)]
struct Links {
    ground: Arc<Ground>,
    goal: u32,
}

impl Links {
    #[inline]
    fn gap(&self, a: u32, b: u32) -> f64 {
        self.ground.nodes[a as usize].position.distance(self.ground.nodes[b as usize].position)
    }
}

impl Graph for Links {
    type Place = ();

    fn node_count(&self) -> usize {
        self.ground.nodes.len()
    }

    #[inline]
    fn links(&self, node: u32) -> Range<u32> {
        self.ground.links(node)
    }

    #[inline]
    fn target(&self, _: u32, link: u32) -> Option<u32> {
        Some(self.ground.targets[link as usize])
    }

    #[inline]
    fn follow(&mut self, from: &Visit<()>, _: u32, to: u32, _: &Visits<()>) -> Visit<()> {
        let (g, h) = (from.g + self.gap(from.node, to), self.gap(to, self.goal));
        Visit { node: to, parent: from.node, place: (), g, h, closed: false }
    }

    #[inline]
    fn is_goal(&self, node: u32) -> bool {
        node == self.goal
    }
}

/// Finds paths over the ground. It keeps its memory from one query to the next.
///
/// ```
/// use std::sync::Arc;
///
/// use navlab::geometry::Bounds3;
/// use navlab::glam::DVec3;
/// use navlab::space::{Solid, Space};
/// use navlab::terrain::{Agent, Ground, GroundSettings, Pathfinder};
///
/// let bridge = Solid::cuboid(DVec3::new(20.0, 3.0, 10.0), DVec3::new(6.0, 0.5, 20.0));
/// let space = Space::new(Bounds3 { min: DVec3::ZERO, max: DVec3::new(40.0, 10.0, 20.0) }, vec![bridge]);
/// let settings = GroundSettings { floor: true, ..GroundSettings::new(Agent::HUMAN, 0.3) };
/// let ground = Ground::new(Arc::new(space), settings)?;
/// let path = Pathfinder::new(Arc::new(ground)).find(DVec3::new(5.0, 0.0, 10.0), DVec3::new(35.0, 0.0, 10.0));
/// assert!((path.length() - 30.0).abs() < 1e-6);
/// # Ok::<(), navlab::terrain::GroundError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pathfinder {
    /// The most steps that the search may take before it gives up.
    pub budget: u64,
    stage: Stage,
    asked: [DVec3; 2],
    /// Where the path begins and ends.
    ends: Option<[Footing; 2]>,
    outcome: Outcome,
    snapped: bool,
    search: BestFirst<Links>,
    spent: u64,
    turns: Vec<Footing>,
    pull: Pull<Footing>,
    /// The straight walk that was tried last, and where it failed.
    tried: Option<([Footing; 2], Option<Footing>)>,
}

impl Pathfinder {
    /// A pathfinder that is done until it is given a query.
    pub fn new(ground: Arc<Ground>) -> Self {
        Self {
            budget: u64::MAX,
            stage: Stage::Done,
            asked: [DVec3::ZERO; 2],
            ends: None,
            outcome: Outcome::Unreachable(Reason::NoFreeSpace),
            snapped: false,
            search: BestFirst::new(Links { ground, goal: 0 }),
            spent: 0,
            turns: Vec::new(),
            pull: Pull::default(),
            tried: None,
        }
    }

    /// Answers a query between two places for the agent's feet.
    pub fn find(&mut self, from: DVec3, to: DVec3) -> Path<DVec3> {
        self.restart(from, to);
        self.run();
        self.path()
    }

    /// Begins a query, to be stepped.
    pub fn restart(&mut self, from: DVec3, to: DVec3) {
        (self.stage, self.asked, self.ends, self.snapped, self.spent, self.tried) =
            (Stage::Locate, [from, to], None, false, 0, None);
        self.turns.clear();
        self.search.restart([]);
    }

    /// The ground that it searches.
    pub fn ground(&self) -> &Arc<Ground> {
        &self.search.graph.ground
    }

    /// The path's ends and turns as seen from above, once the machine is done.
    pub fn turns(&self) -> &[Footing] {
        &self.turns
    }

    /// The answer, once the machine is done. Its points follow the ground.
    pub fn path(&self) -> Path<DVec3> {
        Path {
            outcome: self.outcome,
            points: self.ground().draped(&self.turns),
            snapped: self.snapped,
            expanded: self.search.expanded(),
        }
    }

    fn locate(&mut self) -> Option<()> {
        let (ground, [from, to]) = (Arc::clone(self.ground()), self.asked);
        let settings = ground.settings();
        let picked = match settings.naive {
            Some(Naive::NearestNode) => {
                ground.nearest_node(|node| node.distance(from + DVec3::Y * settings.agent.height / 2.0))
            }
            Some(Naive::NearestFromAbove) => ground.nearest_node(|node| node.xz().distance(from.xz())),
            _ => None,
        };
        let mut ends = [picked.or_else(|| ground.stand(from))?, ground.stand(to)?];
        let is_moved = |(footing, asked): (&Footing, &DVec3)| {
            let offset = ground.position(*footing) - *asked;
            offset.xz().length() > 1e-6 * settings.cell || offset.y.abs() > settings.agent.climb.max(settings.cell)
        };
        (self.snapped, self.outcome) = (ends.iter().zip(&self.asked).any(is_moved), Outcome::Found);
        let [start, goal] = ends.map(|end| ground.island(ground.node_of(end.spot)?));
        if start != goal && picked.is_none() {
            self.outcome = Outcome::Unreachable(Reason::SeparateIslands { start: start?, goal: goal? });
            ends[1] = ground.nearest(to, |node, _| ground.island(node) == start)?;
        }
        let (node, goal) = (ground.node_of(ends[0].spot)?, ground.node_of(ends[1].spot)?);
        self.search.graph.goal = goal;
        self.search.restart([Visit {
            node,
            parent: node,
            place: (),
            g: 0.0,
            h: self.search.graph.gap(node, goal),
            closed: false,
        }]);
        (self.ends, self.stage) = (Some(ends), Stage::Search);
        Some(())
    }

    #[inline]
    fn search(&mut self) -> SearchEvent {
        let event = self.search.offer_next().unwrap_or_else(|| self.search.take_cheapest());
        self.spent += 1;
        match event {
            SearchEvent::Arrived(_) => self.trace(),
            SearchEvent::Exhausted => self.fail(Outcome::Unreachable(Reason::Exhausted)),
            // A goal that is known to be out of reach stays so, however far the search toward it came.
            _ if self.spent >= self.budget => {
                self.fail(if self.outcome == Outcome::Found { Outcome::GaveUp } else { self.outcome })
            }
            _ => {}
        }
        event
    }

    fn fail(&mut self, outcome: Outcome) {
        self.outcome = outcome;
        self.trace();
    }

    /// Reads off the way to the goal, or to the node that came nearest to it.
    fn trace(&mut self) {
        let (Links { ground, .. }, visits, arrival) = (&self.search.graph, self.search.visits(), self.search.arrival());
        let last = arrival.or_else(|| visits.all().iter().min_by(|a, b| a.h.total_cmp(&b.h)));
        self.turns.extend(arrival.and(self.ends).map(|[_, goal]| goal));
        self.turns.extend(
            last.iter().flat_map(|last| visits.chain(last.node)).map(|visit| ground.nodes[visit.node as usize].footing),
        );
        self.turns.extend(self.ends.map(|[start, _]| start));
        self.turns.reverse();
        self.pull.restart(&self.turns);
        self.stage = if self.pull.is_done() { Stage::Finish } else { Stage::Pull };
    }

    fn tug(&mut self) -> Tug {
        let ground = &self.search.graph.ground;
        let between =
            |from: Footing, to: Footing, share| ground.stride(from, from.at.lerp(to.at, share), |_| ()).unwrap_or(from);
        let tug = self
            .pull
            .tug(between, |from, to| self.tried.insert(([from, to], ground.obstruction(from, to))).1.is_none());
        if self.pull.is_done() {
            self.pull.result(&mut self.turns);
            self.stage = Stage::Finish;
        }
        tug
    }
}

impl Ground {
    /// Straight walks between footings, with enough points added that they follow the rise and fall of the ground.
    pub fn draped(&self, turns: &[Footing]) -> Vec<DVec3> {
        let (mut points, mut profile): (Vec<_>, _) =
            (turns.first().map(|start| self.position(*start)).into_iter().collect(), Vec::new());
        for leg in turns.windows(2) {
            profile.clear();
            profile.push(self.position(leg[0]));
            // An end on the side of a column may lie in a refused one by rounding, which stops the walk a hair short.
            _ = self.stride(leg[0], leg[1].at, |footing| profile.push(self.position(footing)));
            profile.push(self.position(leg[1]));
            simplify(&profile, DRAPE * self.settings.cell, &mut points);
        }
        points
    }
}

/// Adds the points after the first that are needed to keep within a tolerance of a profile (Douglas and Peucker, 1973).
fn simplify(profile: &[DVec3], tolerance: f64, points: &mut Vec<DVec3>) {
    let [first, inner @ .., last] = profile else { return };
    let along = (*last - *first).normalize_or_zero();
    let misses = inner.iter().map(|at| (*at - *first).cross(along).length_squared());
    match (1..).zip(misses).max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((worst, miss)) if miss > tolerance * tolerance => {
            simplify(&profile[..=worst], tolerance, points);
            simplify(&profile[worst..], tolerance, points);
        }
        _ => points.push(*last),
    }
}

impl Machine for Pathfinder {
    type Event = PathEvent;

    #[inline]
    fn step(&mut self, observer: &mut impl Observer<PathEvent>) -> Status {
        observer.on(match self.stage {
            Stage::Locate => {
                if self.locate().is_none() {
                    (self.stage, self.outcome) = (Stage::Done, Outcome::Unreachable(Reason::NoFreeSpace));
                }
                PathEvent::Located
            }
            Stage::Search => PathEvent::Searched(self.search()),
            Stage::Pull => PathEvent::Tugged(self.tug()),
            Stage::Finish => {
                self.stage = Stage::Done;
                PathEvent::Finished
            }
            Stage::Done => return Status::Done,
        });
        Status::done_if(self.stage == Stage::Done)
    }
}
