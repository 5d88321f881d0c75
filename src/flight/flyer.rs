//! One agent that plans through the volume and steers along its plan.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;

use super::airspace::Airspace;
use super::{Options, Pathfinder, Volume};
use crate::search::{Outcome, Path};
use crate::steering::{
    Body, Controller, Follower, Limits, Memory, Open, Pull, Situation, Surroundings, Target, Vector,
};

/// However pressing the reason, plans are at least this many seconds apart.
const LEAST_WAIT: f64 = 0.1;
/// A new way to the same goal must be this share of the old one, or a flyer could dither between two equal ways.
const WORTH_CHANGING: f64 = 0.97;
/// The room that a flyer leaves at a bend, in cells. Blocked cells make a slanted wall a staircase, which it must not
/// hug.
const BERTH: f64 = 2.0;
/// A feeler's length in stopping distances, its slope to the side, and the slope by which a touch bends the way.
const FEELER: f64 = 1.5;
const SPLAY: f64 = 0.35;
const SHYNESS: f64 = 0.3;
/// How many places a flyer remembers having been, one for each cell that it flies.
const TRAIL: usize = 400;

/// What a flyer is like.
#[derive(Clone, Debug, PartialEq)]
pub struct Craft {
    /// How it searches.
    pub options: Options,
    /// How it can move.
    pub limits: Limits,
    /// How far along its path it steers.
    pub look_ahead: f64,
    /// The seconds between plans.
    pub replan: f64,
    /// What it does besides following its path.
    pub steering: Controller<DVec3>,
}

impl Craft {
    /// A nimble craft with the default search.
    pub fn with_speed(speed: f64) -> Self {
        let limits = Limits::for_speed(speed);
        Self {
            options: Options::default(),
            limits,
            look_ahead: limits.look_ahead(),
            replan: 0.5,
            steering: Controller::default(),
        }
    }
}

/// Why a flyer planned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It had no plan, or its search or its level was changed.
    Fresh,
    /// The time between plans had passed.
    Timer,
    /// A solid moved across its path.
    Cut,
    /// It could see no more of its path.
    Lost,
    /// A solid moved onto it.
    Struck,
}

/// A search that a flyer made, with all that is needed to make it again.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Why it was made.
    pub cause: Cause,
    /// The volume as it was.
    pub volume: Arc<Volume>,
    /// The start and the goal.
    pub ends: [DVec3; 2],
    /// How it was searched.
    pub options: Options,
    /// What was found.
    pub path: Path<DVec3>,
}

/// What a flyer can sense on one tick.
pub(super) struct Senses<'a> {
    /// The volume of all solids, and that of the still ones.
    pub live: &'a Arc<Volume>,
    pub fixed: &'a Arc<Volume>,
    /// Whether `live` changed on this tick.
    pub is_stirred: bool,
    pub goal: DVec3,
    pub find: &'a dyn Fn(Target<DVec3>) -> Option<Body<DVec3>>,
    pub dt: f64,
}

/// A flying agent.
#[derive(Clone, Debug)]
pub struct Flyer {
    /// What it is like.
    pub craft: Craft,
    /// Where it is.
    pub body: Body<DVec3>,
    /// The path that it follows, with its look-ahead point.
    pub follower: Follower<DVec3>,
    /// Its latest search.
    pub plan: Option<Arc<Plan>>,
    /// Its latest search that could not simply fly straight.
    pub detour: Option<Arc<Plan>>,
    /// What each of its behaviours asked for on the latest tick.
    pub pulls: Vec<Pull<DVec3>>,
    /// How many searches it has made.
    pub plans: usize,
    /// How far it has flown.
    pub flown: f64,
    /// Where it has lately been, the oldest first.
    pub trail: VecDeque<DVec3>,
    /// Whether it is getting out of a solid that moved onto it.
    pub is_struck: bool,
    /// The way back into the volume: its last place there, then each turn that it has made outside.
    crumbs: Vec<DVec3>,
    waited: f64,
    is_cut: bool,
    memory: Memory<DVec3>,
}

impl Flyer {
    pub(super) fn new(craft: Craft, body: Body<DVec3>, seed: u64) -> Self {
        Self {
            follower: Follower::new([], craft.look_ahead),
            craft,
            body,
            plan: None,
            detour: None,
            pulls: Vec::new(),
            plans: 0,
            flown: 0.0,
            trail: VecDeque::from([body.position]),
            is_struck: false,
            crumbs: vec![body.position],
            waited: 0.0,
            is_cut: false,
            memory: Memory::new(seed),
        }
    }

    /// Whether it has come to the end of a path that reaches its goal.
    pub fn has_arrived(&self) -> bool {
        !self.is_struck
            && self.plan.as_ref().is_some_and(|plan| plan.path.outcome == Outcome::Found)
            && self.follower.has_arrived(&self.body)
    }

    /// Plans if there is a reason to, and moves. Returns that reason.
    pub(super) fn tick(&mut self, senses: &Senses) -> Option<Cause> {
        self.waited += senses.dt;
        let (before, cause) = (self.body.position, self.think(senses));
        let around = self.airspace(senses);
        if self.is_struck && around.volume.leaf_at(before).is_none() {
            // A still solid was put on it, so there is no free way out. It takes the shortest.
            let wish =
                (self.follower.goal().unwrap_or(before) - before).normalize_or_zero() * self.craft.limits.speed / 2.0;
            self.body.advance(wish, &self.craft.limits, senses.dt, &Open);
        } else {
            self.steer(&around, senses);
        }
        self.remember(before, &around);
        cause
    }

    /// Plans if there is a reason to. Returns that reason.
    pub(super) fn think(&mut self, senses: &Senses) -> Option<Cause> {
        let at = self.body.position;
        let is_struck = senses.live.frame().bounds().contains(at) && senses.live.leaf_at(at).is_none();
        let was_struck = std::mem::replace(&mut self.is_struck, is_struck);
        let around = self.airspace(senses);
        self.is_cut |= senses.is_stirred && !self.is_path_clear(&around);
        let cause = if is_struck != was_struck { Cause::Struck } else { self.cause(senses.goal)? };
        self.replan(cause, &around, senses);
        Some(cause)
    }

    fn airspace<'a>(&self, senses: &Senses<'a>) -> Airspace<'a> {
        let is_outside = !senses.live.frame().bounds().contains(self.body.position);
        Airspace {
            // While a moving solid is on it, only the still ones can stop it.
            volume: if self.is_struck { senses.fixed } else { senses.live },
            is_open: is_outside || !senses.live.space().bounds().contains(senses.goal),
        }
    }

    fn cause(&self, goal: DVec3) -> Option<Cause> {
        let Some(plan) = &self.plan else { return Some(Cause::Fresh) };
        match () {
            () if self.waited < LEAST_WAIT => None,
            () if self.is_struck => Some(Cause::Struck),
            () if self.is_cut => Some(Cause::Cut),
            () if self.follower.is_lost() => Some(Cause::Lost),
            () if self.has_arrived() && plan.ends[1] == goal && !plan.path.snapped => None,
            () => (self.waited >= self.craft.replan).then_some(Cause::Timer),
        }
    }

    /// Whether the legs that it has not begun can still be flown. The follower watches the present one.
    fn is_path_clear(&self, around: &Airspace) -> bool {
        let ahead = self.follower.ahead();
        let present = self
            .follower
            .aim()
            .zip(ahead.first())
            .filter(|(aim, next)| self.body.position.distance(*aim) < self.body.position.distance(**next));
        present.is_none_or(|(aim, next)| around.is_clear(aim, *next))
            && ahead.windows(2).all(|leg| around.is_clear(leg[0], leg[1]))
    }

    fn replan(&mut self, cause: Cause, around: &Airspace, senses: &Senses) {
        let (at, volume, frame) = (self.body.position, around.volume, around.volume.frame());
        let goal = if self.is_struck { refuge(senses.live, at).unwrap_or(at) } else { senses.goal };
        let is_outside = !frame.bounds().contains(at);
        let ends = [if is_outside { self.crumbs[0] } else { at }, goal];
        let mut path = Pathfinder::new(Arc::clone(volume), self.craft.options).find(ends[0], ends[1]);
        if around.is_open && around.is_clear(at, goal) {
            (path.outcome, path.points, path.snapped) = (Outcome::Found, vec![at, goal], false);
        } else if is_outside {
            path.points.splice(..0, std::iter::once(at).chain(self.crumbs.iter().rev().copied()));
        }
        let is_no_better = path.points.last().copied() == self.follower.goal()
            && path.length() > WORTH_CHANGING * self.follower.remaining();
        if !(cause == Cause::Timer && is_no_better && !self.follower.has_arrived(&self.body)) {
            let berth = (BERTH * frame.cell()).min(self.craft.look_ahead / 4.0);
            self.follower = Follower::new(path.points.iter().copied(), self.craft.look_ahead).widened(berth, around);
        }
        self.plan = Some(Arc::new(Plan { cause, volume: Arc::clone(volume), ends, options: self.craft.options, path }));
        self.detour = self.plan.clone().filter(|plan| plan.path.expanded > 0).or(self.detour.take());
        (self.plans, self.waited, self.is_cut) = (self.plans + 1, 0.0, false);
    }

    fn steer(&mut self, around: &Airspace, senses: &Senses) {
        let (limits, dt) = (&self.craft.limits, senses.dt);
        let path = self.follower.wish(&self.body, limits, dt, around);
        let path = self.fend_off(path, around);
        let situation = Situation { body: &self.body, limits, dt, around, path: Some(path), find: senses.find };
        self.pulls.clear();
        let wish = self.craft.steering.wish(&situation, &mut self.memory, &mut |pull| self.pulls.push(pull));
        let wish = if self.is_struck { path } else { wish };
        self.body.advance(wish, limits, dt, around);
    }

    /// Bends a wish away from the walls that four feelers touch. A shortest path grazes a rough wall, and a flyer that
    /// did so would have to halt at every ledge. The feelers shrink as it slows, so they never keep it out of a gap.
    fn fend_off(&self, wish: DVec3, around: &Airspace) -> DVec3 {
        let (Some(way), at) = (wish.try_normalize(), self.body.position) else { return wish };
        let stopping = self.body.speed().powi(2) / (2.0 * self.craft.limits.acceleration);
        let reach = (FEELER * stopping).min(self.follower.remaining() / 2.0);
        let walls = way.sides().filter(|side| !around.is_clear(at, at + (way + *side * SPLAY) * reach));
        (way - walls.sum::<DVec3>() * SHYNESS).normalize() * wish.length()
    }

    fn remember(&mut self, before: DVec3, around: &Airspace) {
        let (at, frame) = (self.body.position, around.volume.frame());
        self.flown += before.distance(at);
        if self.trail.back().is_none_or(|last| last.distance(at) >= frame.cell()) {
            self.trail.push_back(at);
            self.trail.drain(..self.trail.len().saturating_sub(TRAIL));
        }
        if frame.bounds().contains(at) {
            self.crumbs.clear();
            self.crumbs.push(at);
        } else if let Some(seen) = self.crumbs.iter().position(|crumb| around.is_clear(at, *crumb)) {
            self.crumbs.truncate(seen + 1);
        } else {
            self.crumbs.push(before);
        }
    }
}

/// The nearest place that is well within free space.
fn refuge(volume: &Volume, at: DVec3) -> Option<DVec3> {
    let (nearest, leaf) = volume.nearest_free(at, None)?;
    let room = volume.frame().bounds_of(leaf.cube);
    Some(nearest.lerp(room.center(), 1.0 / f64::from(leaf.cube.size)))
}
