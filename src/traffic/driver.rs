//! An agent, which knows only where to steer next, and the driver that carries it along a route.

use std::sync::Arc;

use glam::DVec2;

use super::{Jam, Route, Waypoints};
use crate::steering::{Behaviour, Blend, Body, Controller, Limits, Memory, Situation, Surroundings, Target, Vector};

/// What moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// Its body.
    pub body: Body<DVec2>,
    /// Its next node, or the point beside that node that its file leads to.
    pub target: DVec2,
}

impl Agent {
    /// How far it is from its target.
    #[inline]
    pub fn distance(&self) -> f64 {
        self.body.position.distance(self.target)
    }
}

/// What a driver does at the end of its route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duty {
    /// It leaves.
    Trip,
    /// It sets off on another loop of about this length.
    Patrol(f64),
    /// It stays, and holds the cover.
    Cover,
}

/// What knows the way.
#[derive(Clone, Debug, PartialEq)]
pub struct Driver {
    /// Its number, which is never used again.
    pub id: u32,
    /// The agent that it carries.
    pub agent: Agent,
    /// What it is for.
    pub duty: Duty,
    /// The source that it came from, by its place in the setup.
    pub source: u32,
    /// The lane that it is on, unless it is joining the graph or holding cover.
    pub lane: Option<u32>,
    /// The node that it is heading for.
    pub node: u32,
    /// The node where its route ends.
    pub goal: u32,
    /// When it was due to set out, in seconds. Waiting to get out of a crowded source is part of a trip.
    pub began: f64,
    /// The jams that the director has sent it round. It is never sent back to them.
    pub shunned: Vec<Jam>,
    /// When the director next considers it.
    pub(super) review: f64,
    /// How long it has been waiting at the end of its lane.
    pub(super) waited: f64,
    route: Arc<[u32]>,
    /// How many lanes of the route it has entered.
    entered: usize,
}

impl Driver {
    pub(super) fn new(id: u32, source: u32, duty: Duty, route: Route, began: f64, graph: &Waypoints) -> Self {
        let (node, at) = (route.start, graph.at(route.start));
        let body = route.lanes.first().map_or(Body::at(at), |lane| Body::at(at).facing(graph.ends(*lane)[1]));
        let (lane, shunned, review, waited, entered) = Default::default();
        let (agent, goal, empty) = (Agent { body, target: at }, node, Arc::default());
        let mut driver =
            Self { id, agent, duty, source, lane, node, goal, began, shunned, review, waited, route: empty, entered };
        driver.follow(route.lanes, graph);
        driver
    }

    /// The lanes of its route after the one that it is on.
    #[inline]
    pub fn ahead(&self) -> &[u32] {
        &self.route[self.entered..]
    }

    /// How far along its lane it is, from 0 to 1.
    pub fn progress(&self, graph: &Waypoints) -> Option<f64> {
        self.lane.map(|lane| (1.0 - self.agent.distance() / graph.lane(lane).length).max(0.0))
    }

    /// How far it has still to go.
    pub fn distance_left(&self, graph: &Waypoints) -> f64 {
        self.agent.distance() + graph.length(self.ahead())
    }

    /// Takes a new route from the node that it is heading for.
    pub(super) fn follow(&mut self, lanes: Vec<u32>, graph: &Waypoints) {
        self.goal = lanes.last().map_or(self.node, |lane| graph.lane(*lane).to);
        (self.route, self.entered) = (lanes.into(), 0);
    }

    /// Turns into the next lane of its route.
    pub(super) fn enter(&mut self, target: DVec2, graph: &Waypoints) {
        let Some(&lane) = self.ahead().first() else { return };
        (self.lane, self.node, self.agent.target) = (Some(lane), graph.lane(lane).to, target);
        (self.entered, self.waited) = (self.entered + 1, 0.0);
    }
}

/// Where one file of a lane ends: to the right of the lane's node, as far as there is room.
pub(super) fn file_end(graph: &Waypoints, lane: u32, file: u32) -> DVec2 {
    let lane = graph.lane(lane);
    let offset = ((f64::from(file) + 0.5) * graph.floor().gap()).min(0.9 * lane.room[1]);
    // A little short, where the room was measured.
    graph.at(lane.to) + lane.ahead.perp() * offset - lane.ahead * (0.01 * offset).min(lane.length / 2.0)
}

/// Free space round a lane. The strip along it and the discs round its nodes are known to be free, which spares most
/// moves a look at the mesh.
pub(super) struct Verge<'a> {
    pub graph: &'a Waypoints,
    pub lane: Option<u32>,
}

impl Verge<'_> {
    #[inline]
    fn is_surely_clear(&self, from: DVec2, to: DVec2) -> bool {
        let Some(lane) = self.lane.map(|lane| self.graph.lane(lane)) else { return false };
        let [first, last] = [lane.from, lane.to].map(|node| &self.graph.nodes()[node as usize]);
        let is_in_strip = |at: DVec2| {
            let (along, aside) = (lane.ahead.dot(at - first.at), lane.ahead.perp_dot(at - first.at));
            along > 0.0 && along < lane.length && aside > -lane.room[0] && aside < lane.room[1]
        };
        let disc_holds = |node: &super::Node| {
            from.distance_squared(node.at).max(to.distance_squared(node.at)) < node.clearance * node.clearance
        };
        (is_in_strip(from) && is_in_strip(to)) || disc_holds(last) || disc_holds(first)
    }
}

impl Surroundings<DVec2> for Verge<'_> {
    #[inline]
    fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        self.is_surely_clear(from, to) || self.graph.floor().mesh.sees(from, to)
    }

    fn slide(&self, from: DVec2, to: DVec2) -> DVec2 {
        self.graph.floor().mesh.slide(from, to)
    }
}

/// How every agent steers.
#[derive(Clone, Debug)]
pub(super) struct Helm {
    pub limits: Limits,
    controller: Controller<DVec2>,
    /// Seeking remembers nothing, so one will do for all.
    memory: Memory<DVec2>,
}

impl Helm {
    pub fn new(speed: f64) -> Self {
        let limits = Limits { speed, acceleration: 8.0 * speed, turn_rate: 900.0 };
        Self {
            limits,
            controller: Controller::new(Blend::Weight, [Behaviour::Seek(Target::Goal)]),
            memory: Memory::new(0),
        }
    }

    /// Moves an agent toward its target for one tick, no faster than `pace`.
    #[inline]
    pub fn steer(&mut self, agent: &mut Agent, pace: f64, dt: f64, around: &Verge) {
        let (before, target, limits) = (agent.body, agent.target, &self.limits);
        if pace == 0.0 && before.velocity == DVec2::ZERO {
            return;
        }
        let now = Situation { body: &before, limits, dt, around, path: None, find: &|_| Some(Body::at(target)) };
        agent.body.advance(self.controller.wish(&now, &mut self.memory, &mut ()).at_most(pace), limits, dt, around);
        // An agent that swung out of sight of its target could stick behind the corner, so it stops and turns instead.
        if !around.is_clear(agent.body.position, target) && around.is_clear(before.position, target) {
            agent.body = Body::at(before.position).facing(target);
        }
    }
}
