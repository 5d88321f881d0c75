//! A walker that follows its path over the ground. It steers in the plan, and the surface under it gives its height.

mod explain;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Footing, Ground, Pathfinder};
use crate::machine::{Machine, Observer, Status};
use crate::search::Path;
use crate::steering::{Body, Controller, Follower, Limits, Memory, Pull, Situation, Surroundings, Target};

/// A walker that has lost its way plans again after this many ticks.
const PATIENCE: u32 = 15;

/// What happened on one tick of a [`Walk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkEvent {
    /// The walker steered and moved.
    Moved,
    /// It planned first.
    Planned,
}

/// The simulation. One step is one tick of [`Walk::TICK`] seconds.
#[derive(Clone, Debug)]
pub struct Walk {
    /// What the walker can do.
    pub limits: Limits,
    /// What it does besides following its path.
    pub steering: Controller<DVec2>,
    /// The most steps that one search may take.
    pub budget: u64,
    ground: Arc<Ground>,
    goal: DVec3,
    body: Body<DVec2>,
    /// Its height, and the surface under it once it has planned.
    y: f64,
    footing: Option<Footing>,
    follower: Follower<DVec2>,
    /// Where its latest search began, and what that found.
    plan: Option<Arc<(DVec3, Path<DVec3>)>>,
    lost_for: u32,
    walked: f64,
    memory: Memory<DVec2>,
    /// What each behaviour asked for on the latest tick.
    pulls: Vec<Pull<DVec2>>,
}

/// The ground as it is from where the walker stands, which settles the storey.
struct Underfoot<'a>(&'a Ground, Footing);

impl Underfoot<'_> {
    fn reach(&self, from: Footing, to: DVec2) -> Option<Footing> {
        let to = self.0.columns.to_columns(DVec3::new(to.x, 0.0, to.y)).xz();
        self.0.stride(from, Some(to).filter(|to| to.is_finite())?, |_| ()).ok()
    }
}

impl Surroundings<DVec2> for Underfoot<'_> {
    fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        self.reach(self.1, from).and_then(|from| self.reach(from, to)).is_some()
    }
}

impl Walk {
    /// The seconds that a step takes.
    pub const TICK: f64 = 1.0 / 60.0;

    /// A walker with its feet at `from`, sent to `to`.
    pub fn new(ground: Arc<Ground>, limits: Limits, from: DVec3, to: DVec3, seed: u64) -> Self {
        Self {
            limits,
            steering: Controller::default(),
            budget: u64::MAX,
            ground,
            goal: to,
            body: Body::at(from.xz()).facing(to.xz()),
            y: from.y,
            footing: None,
            follower: Follower::new([], limits.look_ahead()),
            plan: None,
            lost_for: 0,
            walked: 0.0,
            memory: Memory::new(seed),
            pulls: Vec::new(),
        }
    }

    /// Where its feet are.
    pub fn position(&self) -> DVec3 {
        DVec3::new(self.body.position.x, self.y, self.body.position.y)
    }

    /// The way that it faces.
    pub fn heading(&self) -> DVec3 {
        DVec3::new(self.body.heading.x, 0.0, self.body.heading.y)
    }

    /// The ground that it is on.
    pub fn ground(&self) -> &Arc<Ground> {
        &self.ground
    }

    /// How far it has walked, as seen from above.
    pub fn walked(&self) -> f64 {
        self.walked
    }

    /// Where it has been sent.
    pub fn goal(&self) -> DVec3 {
        self.goal
    }

    /// Sends it to a goal on this ground or on an edited one. It plans at once.
    pub fn send(&mut self, ground: Arc<Ground>, goal: DVec3) {
        (self.ground, self.goal) = (ground, goal);
        self.replan();
    }

    fn finder(&self, from: DVec3) -> Pathfinder {
        let mut finder = Pathfinder::new(Arc::clone(&self.ground));
        finder.budget = self.budget;
        finder.restart(from, self.goal);
        finder
    }

    fn replan(&mut self) {
        let mut finder = self.finder(self.position());
        finder.run();
        self.plan = Some(Arc::new((self.position(), finder.path())));
        let turns = finder.turns().iter().map(|turn| self.ground.position(*turn).xz());
        (self.follower, self.footing, self.lost_for) =
            (Follower::new(turns, self.limits.look_ahead()), finder.turns().first().copied(), 0);
        if let Some(start) = self.footing {
            self.body.position = self.ground.position(start).xz();
        }
    }

    fn steer(&mut self, footing: Footing) {
        let (around, limits, before) = (Underfoot(&self.ground, footing), &self.limits, self.body.position);
        let path = Some(self.follower.wish(&self.body, limits, Self::TICK, &around));
        let find = |target| (target == Target::Goal).then(|| Body::at(self.goal.xz()));
        let situation = Situation { body: &self.body, limits, dt: Self::TICK, around: &around, path, find: &find };
        self.pulls.clear();
        let wish = self.steering.wish(&situation, &mut self.memory, &mut |pull| self.pulls.push(pull));
        self.body.advance(wish, limits, Self::TICK, &around);
        let footing = around.reach(footing, self.body.position).unwrap_or(footing);
        (self.footing, self.y) = (Some(footing), self.ground.position(footing).y);
        self.walked += before.distance(self.body.position);

        let end = self.plan.as_ref().and_then(|plan| plan.1.points.last());
        let is_on_wrong_storey = self.follower.has_arrived(&self.body)
            && end.is_some_and(|end| (end.y - self.y).abs() > self.ground.settings.agent.height);
        self.lost_for = if self.follower.is_lost() || is_on_wrong_storey { self.lost_for + 1 } else { 0 };
    }
}

impl Machine for Walk {
    type Event = WalkEvent;

    fn step(&mut self, observer: &mut impl Observer<WalkEvent>) -> Status {
        let needs_plan = self.plan.is_none() || self.lost_for >= PATIENCE;
        if needs_plan {
            self.replan();
        }
        if let Some(footing) = self.footing {
            self.steer(footing);
        }
        observer.on(if needs_plan { WalkEvent::Planned } else { WalkEvent::Moved });
        Status::Running
    }
}
