//! The finished graph: nodes, one-way lanes, the highways that they chain into, and what is of interest on it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::DVec2;

use super::node_index::NodeIndex;
use super::{Blueprint, Floor, Kind};
use crate::machine::Sketch;
use crate::search::Components;

/// The most files of agents that a lane has side by side.
pub(super) const MAX_FILES: u32 = 3;
/// The most that all links cost together, so that no route's cost overflows.
const TOTAL_COST: f64 = (1u32 << 29) as f64;

/// A waypoint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// Where it is.
    pub at: DVec2,
    /// The width of the way across it.
    pub width: f64,
    /// How far an agent may stray from it in any direction.
    pub clearance: f64,
    /// Its zone, as a place in the blueprint's list.
    pub zone: Option<u32>,
    /// The connected piece of the graph that it is in, with every door open.
    pub island: u32,
}

/// One direction of a link. Agents keep to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    /// The node that it leaves.
    pub from: u32,
    /// The node that it leads to.
    pub to: u32,
    /// The opposite lane.
    pub back: u32,
    /// The highway that it is part of.
    pub highway: u32,
    /// Its length.
    pub length: f64,
    /// Its length in whole [`Waypoints::quantum`]s. Sums of these are exact, so equal routes tie however they are
    /// found.
    pub cost: u32,
    /// How many agents can go side by side.
    pub files: u32,
    /// Its unit direction.
    pub ahead: DVec2,
    /// How far an agent may stray to the left and to the right.
    pub room: [f64; 2],
}

/// Lanes in a row, from one junction to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Highway {
    /// Its lanes, in order.
    pub lanes: Vec<u32>,
    /// Its length.
    pub length: f64,
}

/// A point of interest, on its node.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// What it is for.
    pub kind: Kind,
    /// The user's name for it.
    pub name: Option<String>,
    /// Its node.
    pub node: u32,
    /// The narrowest way across it, which a door bars.
    pub span: [DVec2; 2],
    /// The lanes that a door bars.
    pub lanes: Vec<u32>,
    /// The zones on the two sides of a door.
    pub joins: [Option<u32>; 2],
}

impl Site {
    pub(super) fn new(kind: Kind, name: Option<String>, node: u32, span: [DVec2; 2]) -> Self {
        Self { kind, name, node, span, lanes: Vec::new(), joins: [None; 2] }
    }

    /// Its name, or its kind and its node.
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("{} {}", self.kind, self.node))
    }
}

/// A waypoint graph. Methods that take the number of a node, lane or site expect one that this graph gave out.
#[derive(Debug)]
pub struct Waypoints {
    plan: Arc<Blueprint>,
    nodes: Vec<Node>,
    /// Node `i` is left by `lanes[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    lanes: Vec<Lane>,
    highways: Vec<Highway>,
    sites: Vec<Site>,
    quantum: f64,
    pub(super) index: NodeIndex,
    pub(super) sketch: OnceLock<Arc<Sketch>>,
}

impl Waypoints {
    pub(super) fn new(
        plan: Arc<Blueprint>,
        index: NodeIndex,
        links: &[Vec<u32>],
        spans: &[[DVec2; 2]],
        sites: Vec<Site>,
    ) -> Self {
        let mut islands = Components::new(links.len());
        while islands.flood(|node| links[node as usize].iter().copied()).is_some() {}
        let zones: Vec<_> = plan.zones.iter().map(|zone| (zone.shape.bounds(), &zone.shape)).collect();
        let zone_at = |at: DVec2| {
            let zone = zones.iter().position(|(bounds, shape)| bounds.contains(at) && shape.distance(at) == 0.0);
            zone.map(|zone| zone as u32)
        };
        let node = |((number, at), [a, b]): ((u32, &DVec2), &[DVec2; 2])| Node {
            at: *at,
            width: a.distance(*b),
            clearance: plan.floor.clearance(*at),
            zone: zone_at(*at),
            island: islands.label(number).unwrap_or(0),
        };
        let nodes = (0..).zip(&index.points).zip(spans).map(node).collect();
        let (starts, lanes, highways, sketch) = Default::default();
        let mut graph = Self {
            plan: Arc::clone(&plan),
            nodes,
            starts,
            lanes,
            highways,
            sites: Vec::new(),
            quantum: 1.0,
            index,
            sketch,
        };
        graph.lay_lanes(links);
        graph.chain_highways();
        for mut site in sites {
            if site.kind == Kind::Door {
                let all = 0..graph.lanes.len() as u32;
                site.lanes = all.filter(|lane| plan.floor.touches(graph.ends(*lane), site.span)).collect();
                let through = (site.span[1] - site.span[0]).normalize_or_zero().perp() * 2.0 * plan.floor.stride;
                site.joins = [through, -through].map(|way| zone_at(graph.at(site.node) + way));
            }
            graph.sites.push(site);
        }
        graph
    }

    fn lay_lanes(&mut self, links: &[Vec<u32>]) {
        let floor = &self.plan.floor;
        self.starts = vec![0];
        for neighbours in links {
            self.starts.push(self.starts[self.starts.len() - 1] + neighbours.len() as u32);
        }
        for (from, neighbours) in (0..).zip(links) {
            for &to in neighbours {
                let place = links[to as usize].iter().position(|node| *node == from).unwrap_or(0);
                let (back, way @ [a, b]) = (self.starts[to as usize] + place as u32, [self.at(from), self.at(to)]);
                let known = self.lanes.get(back as usize).map(|lane| [lane.room[1], lane.room[0]]);
                let room = known.unwrap_or_else(|| floor.room(way, floor.widest() / 2.0));
                let files = ((room[1] / floor.gap() + 0.5) as u32).clamp(1, MAX_FILES);
                let (length, ahead) = (a.distance(b), (b - a).normalize_or_zero());
                self.lanes.push(Lane { from, to, back, highway: u32::MAX, length, cost: 0, files, ahead, room });
            }
        }
        let total = self.lanes.iter().map(|lane| lane.length).sum::<f64>() / 2.0;
        self.quantum = (total.max(floor.stride) / TOTAL_COST).log2().ceil().exp2();
        for lane in &mut self.lanes {
            lane.cost = (lane.length / self.quantum).ceil().max(1.0) as u32;
        }
    }

    fn chain_highways(&mut self) {
        let all = 0..self.lanes.len() as u32;
        let from_junctions: Vec<_> =
            all.clone().filter(|lane| self.leaving(self.lane(*lane).from).len() != 2).collect();
        // What is left after those is rings, which may begin anywhere.
        for first in from_junctions.into_iter().chain(all) {
            let (mut highway, mut next) = (Highway { lanes: Vec::new(), length: 0.0 }, Some(first));
            while let Some(number) = next.filter(|lane| self.lane(*lane).highway == u32::MAX) {
                self.lanes[number as usize].highway = self.highways.len() as u32;
                let lane = self.lane(number);
                highway.lanes.push(number);
                highway.length += lane.length;
                let mut onward = self.leaving(lane.to);
                next = (onward.len() == 2).then(|| onward.find(|other| *other != lane.back)).flatten();
            }
            self.highways.extend((!highway.lanes.is_empty()).then_some(highway));
        }
    }

    /// What it was made from.
    pub fn blueprint(&self) -> &Blueprint {
        &self.plan
    }

    /// Free space.
    #[inline]
    pub fn floor(&self) -> &Floor {
        &self.plan.floor
    }

    /// The nodes: those given, then those of places, then those generated.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Where a node is.
    #[inline]
    pub fn at(&self, node: u32) -> DVec2 {
        self.nodes[node as usize].at
    }

    /// The lanes, in the order of the nodes that they leave.
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// One lane.
    #[inline]
    pub fn lane(&self, lane: u32) -> &Lane {
        &self.lanes[lane as usize]
    }

    /// Where a lane begins and ends.
    pub fn ends(&self, lane: u32) -> [DVec2; 2] {
        [self.at(self.lane(lane).from), self.at(self.lane(lane).to)]
    }

    /// The lanes that leave a node.
    #[inline]
    pub fn leaving(&self, node: u32) -> Range<u32> {
        self.starts[node as usize]..self.starts[node as usize + 1]
    }

    /// The lanes that lead to a node.
    pub fn entering(&self, node: u32) -> impl Iterator<Item = u32> {
        self.leaving(node).map(|lane| self.lane(lane).back)
    }

    /// The width of the widest straight strip along a lane's link that is clear of obstacles.
    pub fn width(&self, lane: u32) -> f64 {
        self.lane(lane).room.iter().sum::<f64>() + 2.0 * self.floor().radius
    }

    /// The length of these lanes together.
    pub fn length(&self, lanes: &[u32]) -> f64 {
        lanes.iter().fold(0.0, |sum, lane| sum + self.lane(*lane).length)
    }

    /// The highways. Each lane is in exactly one.
    pub fn highways(&self) -> &[Highway] {
        &self.highways
    }

    /// The points of interest: the blueprint's places in order, then the choke points that were detected.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// The sites of one kind, each with its number.
    pub fn sites_of(&self, kind: &Kind) -> impl Iterator<Item = (u32, &Site)> {
        (0..).zip(&self.sites).filter(move |(_, site)| site.kind == *kind)
    }

    /// The node that is nearest to a point as the crow flies.
    pub fn nearest_node(&self, at: DVec2) -> Option<u32> {
        self.index.nearest(at, 1, |_| true).pop()
    }

    /// The length that a cost of 1 stands for: a power of two.
    pub fn quantum(&self) -> f64 {
        self.quantum
    }
}
