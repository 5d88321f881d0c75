//! One walker: its brief, its path, and how it turns them into a wish and a step.

use std::sync::Arc;

use glam::DVec2;

use super::State;
use super::give_way::Temper;
use super::mind::Mind;
use crate::flock::{Ground, TICK};
use crate::navmesh::Pathfinder;
use crate::steering::{Body, Controller, Follower, Limits, Memory, Pull, Situation, Surroundings, Target, Vector};

/// The berth that a walker gives a corner, and how far along its path it looks, in radii.
const BERTH: f64 = 2.0;
const LOOK_AHEAD: f64 = 3.0;
/// The least time between two plans for one destination, in seconds.
const REPLAN_GAP: f64 = 0.4;
/// How far to its right a walker bears when it is held up altogether, in radians.
const BEAR_RIGHT: f64 = 0.8;
/// The time over which hindrance is averaged, in seconds.
const NOTICE: f64 = 0.4;

/// Who a walker is and what it is to do.
#[derive(Clone, Debug)]
pub struct Brief {
    /// The level, padded by at least its radius.
    pub ground: Arc<Ground>,
    /// Where it begins.
    pub at: DVec2,
    /// Its radius.
    pub radius: f64,
    /// How it can move of its own will. Avoiding others may change its velocity faster.
    pub limits: Limits,
    /// Where it is to go.
    pub to: Option<DVec2>,
    /// Whether it strolls about when it has nothing else to do.
    pub wanders: bool,
    /// The walker that it is after. That one flees.
    pub chases: Option<u32>,
    /// How far away it notices its quarry. It notices a chaser at half of this.
    pub sight: f64,
    /// Its behaviours. With none it follows its path.
    pub steering: Controller<DVec2>,
}

impl Brief {
    /// How far a walker sees unless it is told otherwise, in radii.
    pub const SIGHT: f64 = 40.0;

    /// A walker with nothing to do.
    pub fn new(ground: &Arc<Ground>, at: DVec2, radius: f64, speed: f64) -> Self {
        let (ground, limits, steering) = (Arc::clone(ground), Limits::for_speed(speed), Controller::default());
        Self {
            ground,
            at,
            radius,
            limits,
            to: None,
            wanders: false,
            chases: None,
            sight: Self::SIGHT * radius,
            steering,
        }
    }
}

/// A walker as it is now.
#[derive(Clone, Debug)]
pub struct Walker {
    pub(super) brief: Arc<Brief>,
    pub(super) body: Body<DVec2>,
    pub(super) mind: Mind,
    /// Its path, with the destination that it was planned for.
    pub(super) route: Option<(Follower<DVec2>, DVec2)>,
    /// The body as it would move if nobody were in its way. Only the velocity and heading count.
    intent: Body<DVec2>,
    /// What it asks of ORCA.
    pub(super) wish: DVec2,
    /// The share of its intended speed that it has lately been denied.
    hindrance: f64,
    pub(super) temper: Temper,
    pub(super) gives_way_to: Option<u32>,
    since_plan: f64,
    pulls: Vec<Pull<DVec2>>,
    memory: Memory<DVec2>,
}

impl Walker {
    pub(super) fn new(brief: &Brief, seed: u64) -> Self {
        let body = Body::at(brief.at).facing(brief.to.unwrap_or(brief.at));
        Self {
            brief: Arc::new(brief.clone()),
            body,
            mind: Mind::new(seed),
            route: None,
            intent: body,
            wish: DVec2::ZERO,
            hindrance: 0.0,
            temper: Temper::default(),
            gives_way_to: None,
            since_plan: 0.0,
            pulls: Vec::new(),
            memory: Memory::new(!seed),
        }
    }

    pub(super) fn rebrief(&mut self, brief: &Brief) {
        let new_ground = !Arc::ptr_eq(&self.brief.ground, &brief.ground);
        if new_ground || self.brief.to != brief.to {
            self.route = None;
            self.mind.forget_arrival();
        }
        self.body.position = brief.ground.mesh().nearest(self.body.position).map_or(brief.at, |spot| spot.at);
        self.brief = Arc::new(brief.clone());
    }

    /// Who it is and what it is to do.
    pub fn brief(&self) -> &Brief {
        &self.brief
    }

    /// Where it is and how it moves.
    pub fn body(&self) -> &Body<DVec2> {
        &self.body
    }

    /// What it is doing.
    pub fn state(&self) -> State {
        self.mind.state
    }

    /// Whether it is idle and no behaviour moves it.
    pub fn is_resting(&self) -> bool {
        self.state() == State::Idle && self.is_dawdling()
    }

    /// Whether it hardly means to move.
    pub(super) fn is_dawdling(&self) -> bool {
        self.intent.speed() <= 0.08 * self.brief.limits.speed
    }

    /// The path that it follows.
    pub fn follower(&self) -> Option<&Follower<DVec2>> {
        self.route.as_ref().map(|(follower, _)| follower)
    }

    /// The velocity that it asked for on the last tick.
    pub fn wish(&self) -> DVec2 {
        self.wish
    }

    /// What each of its behaviours asked for on the last tick.
    pub fn pulls(&self) -> &[Pull<DVec2>] {
        &self.pulls
    }

    /// The walker that it made way for on the last tick.
    pub fn gives_way_to(&self) -> Option<u32> {
        self.gives_way_to
    }

    pub(super) fn disc(&self) -> (DVec2, f64) {
        (self.body.position, self.brief.radius)
    }

    pub(super) fn is_hindered(&self) -> bool {
        self.hindrance > 0.5
    }

    /// The distance to the end of its path.
    pub(super) fn distance_left(&self) -> Option<f64> {
        let follower = self.follower()?;
        Some(follower.remaining().max(follower.goal()?.distance(self.body.position)))
    }

    fn look_ahead(&self) -> f64 {
        self.brief.limits.look_ahead().max(LOOK_AHEAD * self.brief.radius)
    }

    /// Whether it has no path, or has been pushed off it, or its destination has moved.
    pub(super) fn needs_path(&self) -> bool {
        let (Some(destination), Some((follower, planned))) = (self.mind.destination, &self.route) else {
            return self.mind.destination.is_some();
        };
        let astray = follower.aim().is_some_and(|aim| aim.distance(self.body.position) > 2.0 * self.look_ahead());
        self.since_plan >= REPLAN_GAP && (follower.is_lost() || astray || *planned != destination)
    }

    pub(super) fn plan(&mut self, finder: &mut Pathfinder) {
        let Some(destination) = self.mind.destination else { return };
        let shortest = Follower::new(finder.find(self.body.position, destination).points, self.look_ahead());
        let follower = shortest.widened(BERTH * self.brief.radius, self.brief.ground.mesh().as_ref());
        (self.route, self.since_plan) = (Some((follower, destination)), 0.0);
    }

    /// Asks the controller. A walker that is held up bears right, so that streams form lanes and knots turn.
    pub(super) fn make_wish(&mut self, find: &dyn Fn(Target<DVec2>) -> Option<Body<DVec2>>) {
        let Brief { limits, ground, steering, radius, .. } = self.brief.as_ref();
        let (body, around) = (&self.body, ground.mesh().as_ref());
        let path = self.route.as_mut().map(|(follower, _)| follower.wish(body, limits, TICK, around));
        let now = Situation { body, limits, dt: TICK, around, path, find };
        self.pulls.clear();
        let wish = steering.wish(&now, &mut self.memory, &mut |pull| self.pulls.push(pull));
        self.intent = self.intent.steered(wish, limits, TICK);
        let room = self.distance_left().map_or(1.0, |left| (left / (LOOK_AHEAD * radius)).min(1.0));
        let bearing = DVec2::from_angle(BEAR_RIGHT * self.hindrance * room);
        // Bearing into a wall would hold it up further, and so for ever.
        let feeler = body.position + bearing.rotate(self.intent.heading) * *radius;
        let bears = self.hindrance > 0.01 && around.sees(body.position, feeler);
        self.wish = if bears { bearing.rotate(self.intent.velocity) } else { self.intent.velocity };
        self.gives_way_to = None;
    }

    /// Moves for one tick, along any wall in the way.
    pub(super) fn walk(&mut self, velocity: DVec2) {
        let (Brief { limits, ground, .. }, from) = (self.brief.as_ref(), self.body.position);
        let position = if velocity == DVec2::ZERO { from } else { ground.mesh().slide(from, from + velocity * TICK) };
        let velocity = (position - from) / TICK;
        // It faces between where it goes and where it means to, so that being jostled does not spin it round.
        let facing = (velocity + self.intent.heading * (0.5 * limits.speed)).direction().unwrap_or(self.body.heading);
        let heading = self.body.heading.turned_toward(facing, limits.turn_rate.to_radians() * TICK);
        self.body = Body { position, velocity, heading };

        let denied =
            if self.is_dawdling() { 0.0 } else { 1.0 - velocity.dot(self.intent.heading) / self.intent.speed() };
        self.hindrance += (denied.clamp(0.0, 1.0) - self.hindrance) * TICK / NOTICE;
        self.temper.tick(self.hindrance > 0.75);
        self.since_plan += TICK;
    }
}
