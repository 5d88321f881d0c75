//! A path through a volume: place the ends, search, pull the string, and bend it.

mod explain;
mod graph;
mod options;
mod sights;
mod spline;

use std::sync::Arc;

use glam::DVec3;

use graph::Leaves;
pub use options::{Algorithm, Nodes, Options, Smoothing};
use sights::Sights;
pub use spline::Bend;
use spline::Spline;

use super::Volume;
use crate::machine::{Machine, Observer, Status};
use crate::search::{BestFirst, Outcome, Path, Pull, Reason, SearchEvent, Tug};

/// One step of a [`Pathfinder`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathEvent {
    /// Both ends were placed in free space, on one island.
    Located,
    /// The start looked at the goal, and saw it or not.
    Looked(bool),
    /// The search from the start (side 0) or from the goal (side 1) made a step.
    Searched {
        /// The rule that it follows.
        algorithm: Algorithm,
        /// Which search.
        side: usize,
        /// What it did.
        event: SearchEvent,
        /// Whether that took a line-of-sight test.
        tested: bool,
    },
    /// The search ended, and the way was read off its parent links.
    Traced,
    /// The string was tugged.
    Tugged(Tug),
    /// A curve was tried.
    Bent(Bend),
    /// The path is ready.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Locate,
    Look,
    Search,
    Trace,
    Pull,
    Smooth,
    Finish,
    Done,
}

/// Finds paths through a volume. It keeps its memory from one query to the next.
///
/// ```
/// use std::sync::Arc;
///
/// use navlab::flight::{Options, Pathfinder, Volume, VolumeSettings};
/// use navlab::geometry::Bounds3;
/// use navlab::glam::DVec3;
/// use navlab::space::{Solid, Space};
///
/// let bounds = Bounds3 { min: DVec3::ZERO, max: DVec3::splat(40.0) };
/// let space = Space::new(bounds, vec![Solid::sphere(DVec3::splat(20.0), 8.0)]);
/// let volume = Volume::new(Arc::new(space), VolumeSettings::new(0.5, 0.5))?;
/// let path = Pathfinder::new(Arc::new(volume), Options::default()).find(DVec3::splat(2.0), DVec3::splat(38.0));
/// assert!((64.0..67.0).contains(&path.length()));
/// # Ok::<(), navlab::flight::VolumeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pathfinder {
    stage: Stage,
    /// The start and the goal as asked for, and where the path really begins and ends.
    asked: [DVec3; 2],
    ends: [DVec3; 2],
    outcome: Outcome,
    snapped: bool,
    searches: [BestFirst<Leaves>; 2],
    side: usize,
    /// The node at which the two searches meet most cheaply so far, and that cost.
    meeting: Option<(u32, f64)>,
    /// The path so far, in cell space.
    points: Vec<DVec3>,
    pull: Pull<DVec3>,
    spline: Spline,
    sights: Sights,
}

impl Pathfinder {
    /// A pathfinder that is done until it is given a query.
    pub fn new(volume: Arc<Volume>, options: Options) -> Self {
        Self {
            stage: Stage::Done,
            asked: [DVec3::ZERO; 2],
            ends: [DVec3::ZERO; 2],
            outcome: Outcome::Unreachable(Reason::NoFreeSpace),
            snapped: false,
            searches: [(); 2].map(|()| BestFirst::new(Leaves::new(Arc::clone(&volume), options))),
            side: 0,
            meeting: None,
            points: Vec::new(),
            pull: Pull::default(),
            spline: Spline::default(),
            sights: Sights::default(),
        }
    }

    /// Answers a query.
    pub fn find(&mut self, from: DVec3, to: DVec3) -> Path<DVec3> {
        self.restart(from, to);
        self.run();
        self.path()
    }

    /// Answers a query, but searches for at most `budget` steps. If that is too few, the path leads as near to the goal
    /// as the search from the start has come.
    pub fn find_within(&mut self, from: DVec3, to: DVec3, budget: u64) -> Path<DVec3> {
        self.restart(from, to);
        self.advance(budget.max(1));
        if matches!(self.stage, Stage::Look | Stage::Search) {
            self.stage = Stage::Trace;
        }
        self.run();
        self.path()
    }

    /// Begins a query, to be stepped.
    pub fn restart(&mut self, from: DVec3, to: DVec3) {
        (self.stage, self.asked, self.ends) = (Stage::Locate, [from, to], [from, to]);
        (self.side, self.meeting, self.snapped) = (0, None, false);
        self.points.clear();
        self.sights.clear();
        for search in &mut self.searches {
            search.graph.sights.clear();
            search.restart([]);
        }
    }

    /// The volume that it searches.
    pub fn volume(&self) -> &Arc<Volume> {
        &self.searches[0].graph.volume
    }

    /// The start and the goal that it was given.
    pub fn query(&self) -> [DVec3; 2] {
        self.asked
    }

    /// How it searches.
    pub fn options(&self) -> Options {
        self.searches[0].graph.options
    }

    /// The answer, once the machine is done.
    pub fn path(&self) -> Path<DVec3> {
        let mut points: Vec<_> = self.points.iter().map(|at| self.volume().frame().to_level(*at)).collect();
        // Going into cell space and back would move the ends by rounding.
        if let [first, .., last] = &mut points[..] {
            *first = self.ends[0];
            *last = if self.outcome == Outcome::GaveUp { *last } else { self.ends[1] };
        }
        Path { outcome: self.outcome, points, snapped: self.snapped, expanded: self.expanded() }
    }

    /// How many nodes have been expanded.
    pub fn expanded(&self) -> usize {
        self.searches[0].expanded() + self.searches[1].expanded()
    }

    /// How many lines of sight have been tested.
    pub fn sight_tests(&self) -> usize {
        self.sights.count() + self.searches.iter().map(|search| search.graph.sights.count()).sum::<usize>()
    }

    fn locate(&mut self) -> Option<()> {
        let volume = Arc::clone(self.volume());
        let (start, mut goal) = (volume.nearest_free(self.asked[0], None)?, volume.nearest_free(self.asked[1], None)?);
        self.snapped = [start.0, goal.0] != self.asked;
        self.outcome = Outcome::Found;
        let islands = [volume.island(start.1)?, volume.island(goal.1)?];
        if islands[0] != islands[1] {
            self.outcome = Outcome::Unreachable(Reason::SeparateIslands { start: islands[0], goal: islands[1] });
            goal = volume.nearest_free(self.asked[1], Some(islands[0]))?;
        }
        self.ends = [start.0, goal.0];
        let [start, goal] = [start, goal].map(|(at, leaf)| (volume.frame().to_cells(at), leaf));
        for (search, (from, to)) in self.searches.iter_mut().zip([(start, goal), (goal, start)]) {
            (search.graph.goal, search.graph.goal_leaf) = (to.0, to.1.id);
            search.restart([search.graph.start(from.0, from.1)]);
        }
        self.stage = if self.options().algorithm == Algorithm::AStar { Stage::Search } else { Stage::Look };
        Some(())
    }

    fn look(&mut self) -> PathEvent {
        let (volume, ends) = (&self.searches[0].graph.volume, [1, 0].map(|side| self.searches[side].graph.goal));
        let is_seen = self.sights.test(volume, ends[0], ends[1]);
        self.stage = if is_seen { Stage::Finish } else { Stage::Search };
        if is_seen {
            self.points.extend(ends);
        }
        PathEvent::Looked(is_seen)
    }

    #[inline]
    fn search(&mut self) -> PathEvent {
        let tests = self.sight_tests();
        let event = match self.searches[self.side].offer_next() {
            Some(event) => event,
            None => self.take(),
        };
        PathEvent::Searched {
            algorithm: self.options().algorithm,
            side: self.side,
            event,
            tested: self.sight_tests() > tests,
        }
    }

    /// Takes a node on the side with fewer open. That is the more enclosed end, from which the search has less to fill.
    #[inline]
    fn take(&mut self) -> SearchEvent {
        let options = self.options();
        let [forward, backward] = self.searches.each_ref().map(|search| search.open_list().len());
        self.side = usize::from(options.both_ends && backward < forward);
        let event = self.searches[self.side].take_cheapest();
        let Some(taken) = self.searches[self.side].current() else { return event };
        // Lazy Theta* has not checked the way to a node until it closes it.
        let is_sure = |closed: bool| {
            closed || options.algorithm != Algorithm::LazyTheta || self.searches[1 - self.side].expanded() == 0
        };
        if let Some(other) = self.searches[1 - self.side].visits().get(taken.node).filter(|other| is_sure(other.closed))
        {
            let cost = taken.g + self.searches[0].graph.cost(taken.place.point, other.place.point) + other.g;
            self.meeting = self.meeting.filter(|(_, known)| *known <= cost).or(Some((taken.node, cost)));
        }
        let is_settled = self.meeting.is_some_and(|(_, cost)| cost <= taken.f());
        if is_settled || !matches!(event, SearchEvent::Took(_)) {
            self.stage = Stage::Trace;
        }
        event
    }

    fn trace(&mut self) {
        let [forward, backward] = &self.searches;
        let nearest = || forward.visits().all().iter().filter(|visit| visit.closed).min_by(|a, b| a.h.total_cmp(&b.h));
        let end = self
            .meeting
            .map(|(node, _)| node)
            .or_else(|| nearest().or(forward.visits().all().first()).map(|visit| visit.node));
        if let Some(node) = end {
            forward.graph.chain(forward.visits(), node, &mut self.points);
        }
        self.points.reverse();
        let seam = self.points.len();
        match self.meeting {
            Some((node, _)) => backward.graph.chain(backward.visits(), node, &mut self.points),
            None => self.outcome = Outcome::GaveUp,
        }
        let algorithm = self.options().algorithm;
        // The two points in the meeting leaf are turns that neither search had the chance to skip.
        for turn in [seam, seam.saturating_sub(1)].into_iter().filter(|turn| algorithm.is_any_angle() && *turn > 0) {
            if let Some(&[before, _, after]) = self.points.get(turn - 1..turn + 2)
                && self.sights.test(&forward.graph.volume, before, after)
            {
                self.points.remove(turn);
            }
        }
        self.points.dedup();
        if let [only] = self.points[..] {
            self.points.push(only);
        }
        if algorithm == Algorithm::AStarPost && self.points.len() > 2 {
            self.pull.restart(&self.points);
            self.stage = Stage::Pull;
        } else {
            self.begin_smoothing();
        }
    }

    fn tug(&mut self) -> Tug {
        let tug = self.pull.tug(DVec3::lerp, |from, to| self.sights.test(&self.searches[0].graph.volume, from, to));
        if self.pull.is_done() {
            self.pull.result(&mut self.points);
            self.begin_smoothing();
        }
        tug
    }

    fn begin_smoothing(&mut self) {
        self.stage = Stage::Finish;
        if self.options().smoothing != Smoothing::Straight && self.points.len() > 2 {
            self.spline.restart(self.points[0]);
            self.stage = Stage::Smooth;
        }
    }

    fn bend(&mut self) -> Bend {
        let Leaves { volume, options, .. } = &self.searches[0].graph;
        let bend = self.spline.bend(&self.points, options.smoothing, volume, &mut self.sights);
        if self.spline.leg + 1 == self.points.len() {
            self.points.clone_from(&self.spline.points);
            self.stage = Stage::Finish;
        }
        bend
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
            Stage::Look => self.look(),
            Stage::Search => self.search(),
            Stage::Trace => {
                self.trace();
                PathEvent::Traced
            }
            Stage::Pull => PathEvent::Tugged(self.tug()),
            Stage::Smooth => PathEvent::Bent(self.bend()),
            Stage::Finish => {
                self.stage = Stage::Done;
                PathEvent::Finished
            }
            Stage::Done => return Status::Done,
        });
        Status::done_if(self.stage == Stage::Done)
    }
}
