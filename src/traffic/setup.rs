//! What a simulation is given.

use std::sync::Arc;

use glam::DVec2;

use super::{RouteTable, Waypoints};
use crate::navmesh::NavMesh;

/// What a source's agents are to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    /// Go to one of these nodes, picked at random, and leave.
    Go(Vec<u32>),
    /// Go round loops of about this length, a new one each time.
    Patrol(f64),
    /// Hold cover that the threat cannot see. An agent sets out only when such a place is free.
    Hide,
}

/// A node that emits agents.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The node.
    pub node: u32,
    /// Agents a second.
    pub rate: f64,
    /// The most of its agents that are about at once.
    pub count: u32,
    /// What they do.
    pub errand: Errand,
}

/// How a door behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    /// Its site.
    pub site: u32,
    /// Whether it is closed at time 0.
    pub closed: bool,
    /// The seconds after which it changes over, again and again.
    pub every: Option<f64>,
}

impl Door {
    /// Whether it is closed at a time.
    pub fn is_closed_at(&self, seconds: f64) -> bool {
        self.closed != self.every.is_some_and(|every| (seconds / every) as u64 % 2 == 1)
    }
}

/// All that decides a simulation.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The graph.
    pub graph: Arc<Waypoints>,
    /// Its table, if it has one.
    pub table: Option<Arc<RouteTable>>,
    /// The seed of every random choice.
    pub seed: u64,
    /// The agents' top speed.
    pub speed: f64,
    /// Where agents come from.
    pub sources: Vec<Source>,
    /// The doors that may be closed.
    pub doors: Vec<Door>,
    /// Whether the director diverts drivers round jams.
    pub diverts: bool,
    /// The load above which a highway or a choke point is jammed.
    pub limit: f64,
    /// Where the threat is, and the unpadded space that it looks through.
    pub threat: Option<(DVec2, Arc<NavMesh>)>,
}

impl Setup {
    /// The usual speed, in strides a second.
    pub const SPEED: f64 = 6.0;
    /// The usual limit.
    pub const LIMIT: f64 = 0.6;

    /// A setup with the usual settings, and no sources.
    pub fn new(graph: Arc<Waypoints>, table: Option<Arc<RouteTable>>) -> Self {
        let (speed, (sources, doors, threat)) = (Self::SPEED * graph.floor().stride, Default::default());
        Self { graph, table, seed: 1, speed, sources, doors, diverts: true, limit: Self::LIMIT, threat }
    }

    /// The sites that are closed doors at a time.
    pub fn closed_at(&self, seconds: f64) -> Vec<u32> {
        self.doors.iter().filter(|door| door.is_closed_at(seconds)).map(|door| door.site).collect()
    }
}
