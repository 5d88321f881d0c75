//! Routes on the graph, from the table or by A*, with the same answers either way.
//!
//! Both tell a node what the rest of the way to the goal costs, and the route is then read off by one rule: take the
//! first lane that lowers that by its own price. So A* runs from the goal, and its estimate is a little too low, which
//! makes it close every node of every best route before it ends.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::{RouteTable, Waypoints};
use crate::machine::Machine;
use crate::navmesh::{Algorithm, Pathfinder};
use crate::search::{BestFirst, Graph, SearchEvent, Visit, Visits};

/// How many of the nearest nodes a point looks at, and to how many it finds a way on foot if it sees none.
const LOOKED_AT: usize = 40;
const WALKED_TO: usize = 6;

/// A way between a point and a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    /// The node.
    pub node: u32,
    /// Its length, or whatever it is to be priced at.
    pub length: f64,
    /// Its turns, in order from the point. There are none if the point sees the node.
    pub turns: Vec<DVec2>,
}

impl Ramp {
    /// The way to a node from the node itself.
    pub fn on(node: u32) -> Self {
        Self { node, length: 0.0, turns: Vec::new() }
    }
}

/// A way along the graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// Its first node.
    pub start: u32,
    /// Its lanes, in order.
    pub lanes: Vec<u32>,
}

impl Route {
    /// Its nodes, in order.
    pub fn nodes(&self, graph: &Waypoints) -> impl Iterator<Item = u32> {
        std::iter::once(self.start).chain(self.lanes.iter().map(|lane| graph.lane(*lane).to))
    }

    /// Where they are.
    pub fn points(&self, graph: &Waypoints) -> Vec<DVec2> {
        self.nodes(graph).map(|node| graph.at(node)).collect()
    }
}

/// The graph as it is searched: against the lanes, toward one more node that stands for the start. Its lengths are
/// whole costs times a power of two, so that they read as lengths and still add up exactly.
#[derive(Clone, Debug)]
pub(super) struct Roads {
    graph: Arc<Waypoints>,
    /// What each lane's cost is multiplied by: at least 1, and infinite if it is closed.
    tolls: Vec<f32>,
    /// The nodes that the start reaches and that reach the goal, with the prices of doing so.
    ends: [Vec<(u32, f64)>; 2],
    /// Where the start is. A flood has none.
    start: Option<DVec2>,
}

impl Roads {
    #[inline]
    fn price(&self, lane: u32) -> f64 {
        let cost = f64::from(self.graph.lane(lane).cost) * f64::from(self.tolls[lane as usize]);
        cost.trunc() * self.graph.quantum()
    }

    #[inline]
    fn ramp(&self, end: usize, node: u32) -> Option<f64> {
        self.ends[end].iter().find(|(own, _)| *own == node).map(|(_, price)| *price)
    }

    #[inline]
    fn visit(&self, node: u32, parent: u32, g: f64) -> Visit<()> {
        let at = self.graph.nodes().get(node as usize).map(|node| node.at);
        let h = self.start.zip(at).map_or(0.0, |(start, at)| 0.9999 * start.distance(at));
        Visit { node, parent, place: (), g, h, closed: false }
    }

    /// The route down a field of what the rest of the way costs.
    fn descend(&self, rest: impl Fn(u32) -> Option<f64>, price: impl Fn(u32) -> f64) -> Option<Route> {
        let totals = self.ends[0].iter().filter_map(|(node, first)| Some((*node, first + rest(*node)?)));
        let (start, _) = totals.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (mut lanes, mut node, mut left) = (Vec::new(), start, rest(start)?);
        while self.ramp(1, node) != Some(left) {
            let is_best = |lane: &u32| rest(self.graph.lane(*lane).to) == Some(left - price(*lane));
            let lane = self.graph.leaving(node).find(is_best)?;
            (node, left) = (self.graph.lane(lane).to, left - price(lane));
            lanes.push(lane);
        }
        Some(Route { start, lanes })
    }
}

impl Graph for Roads {
    type Place = ();

    fn node_count(&self) -> usize {
        self.graph.nodes().len() + 1
    }

    /// The link after a node's last lane leads to the start.
    #[inline]
    fn links(&self, node: u32) -> Range<u32> {
        self.graph.leaving(node).start..self.graph.leaving(node).end + 1
    }

    #[inline]
    fn target(&self, from: u32, link: u32) -> Option<u32> {
        if link == self.graph.leaving(from).end {
            return self.ramp(0, from).map(|_| self.graph.nodes().len() as u32);
        }
        let lane = self.graph.lane(link);
        self.tolls[lane.back as usize].is_finite().then_some(lane.to)
    }

    #[inline]
    fn follow(&mut self, from: &Visit<()>, link: u32, to: u32, _: &Visits<()>) -> Visit<()> {
        let price =
            if self.is_goal(to) { self.ramp(0, from.node) } else { Some(self.price(self.graph.lane(link).back)) };
        self.visit(to, from.node, from.g + price.unwrap_or(0.0))
    }

    #[inline]
    fn is_goal(&self, node: u32) -> bool {
        node as usize == self.graph.nodes().len()
    }
}

/// Finds routes on one graph, and keeps its memory from one to the next. Use one for each thread.
#[derive(Clone, Debug)]
pub struct Finder {
    pub(super) search: BestFirst<Roads>,
    table: Option<Arc<RouteTable>>,
    closed: Vec<u32>,
}

impl Finder {
    /// A finder with every door open. Without a table it searches.
    pub fn new(graph: Arc<Waypoints>, table: Option<Arc<RouteTable>>) -> Self {
        let roads = Roads { tolls: vec![1.0; graph.lanes().len()], graph, ends: Default::default(), start: None };
        Self { search: BestFirst::new(roads), table, closed: Vec::new() }
    }

    /// The graph.
    pub fn graph(&self) -> &Arc<Waypoints> {
        &self.search.graph.graph
    }

    /// Whether it looks routes up.
    pub fn has_table(&self) -> bool {
        self.table.is_some()
    }

    /// The sites that are closed doors.
    pub fn closed(&self) -> &[u32] {
        &self.closed
    }

    /// Closes these doors, opens all others, and lifts the tolls.
    pub fn set_closed(&mut self, doors: Vec<u32>) {
        self.closed = doors;
        self.price_lanes(|_| 1.0);
    }

    /// Multiplies each lane's cost by a toll of at least 1. The table knows no tolls, so it is given up.
    pub fn set_tolls(&mut self, toll: impl Fn(u32) -> f32) {
        self.table = None;
        self.price_lanes(toll);
    }

    fn price_lanes(&mut self, toll: impl Fn(u32) -> f32) {
        let Roads { graph, tolls, .. } = &mut self.search.graph;
        for (lane, own) in (0..).zip(tolls.iter_mut()) {
            *own = toll(lane).clamp(1.0, 1e4);
        }
        for lane in self.closed.iter().flat_map(|door| &graph.sites()[*door as usize].lanes) {
            tolls[*lane as usize] = f32::INFINITY;
        }
    }

    /// Whether no closed door bars a lane.
    #[inline]
    pub fn is_open(&self, lane: u32) -> bool {
        self.search.graph.tolls[lane as usize].is_finite()
    }

    /// Whether a closed door is across a segment.
    pub fn is_barred(&self, way: [DVec2; 2]) -> bool {
        self.closed.iter().any(|door| self.graph().floor().touches(way, self.graph().sites()[*door as usize].span))
    }

    /// Whether an agent can go straight from one point to another.
    pub fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        self.graph().floor().mesh.sees(from, to) && !self.is_barred([from, to])
    }

    /// The nodes that a point looks at for a way onto the graph.
    pub(super) fn around(&self, at: DVec2) -> Vec<u32> {
        self.graph().index.nearest(at, LOOKED_AT, |_| true)
    }

    /// The ways onto the graph from a free point: to the near nodes that it sees, or failing that round the walls.
    pub fn ramps(&self, at: DVec2) -> Vec<Ramp> {
        let (graph, mesh) = (self.graph(), &self.graph().floor().mesh);
        let seen = self.around(at).into_iter().filter(|node| self.is_clear(at, graph.at(*node)));
        let ramps: Vec<_> = seen.map(|node| Ramp { length: at.distance(graph.at(node)), ..Ramp::on(node) }).collect();
        if !ramps.is_empty() {
            return ramps;
        }
        let island = |at| mesh.nearest(at).map(|spot| mesh.island(spot.triangle));
        let (home, mut walker) = (island(at), Pathfinder::new(Arc::clone(mesh), Algorithm::Shortest));
        let walk = |node| {
            let path = walker.find(at, graph.at(node));
            let is_barred = path.points.windows(2).any(|leg| self.is_barred([leg[0], leg[1]]));
            let turns = path.points.get(1..path.points.len().saturating_sub(1)).unwrap_or_default().to_vec();
            (!is_barred).then(|| Ramp { node, length: path.length(), turns })
        };
        graph.index.nearest(at, WALKED_TO, |node| island(graph.at(node)) == home).into_iter().filter_map(walk).collect()
    }

    /// The best route between two nodes.
    pub fn between(&mut self, from: u32, to: u32) -> Option<Route> {
        self.route(self.graph().at(from), [&[Ramp::on(from)], &[Ramp::on(to)]])
    }

    /// The best route from any ramp of the `start` to any ramp of a goal.
    pub fn route(&mut self, start: DVec2, ramps: [&[Ramp]; 2]) -> Option<Route> {
        self.set_ends(Some(start), ramps);
        self.look_up().unwrap_or_else(|| {
            self.begin_search();
            self.search.run();
            self.searched()
        })
    }

    /// Every node that is within `limit` of these ramps, nearest first, with its distance.
    pub fn flood(&mut self, ramps: &[Ramp], limit: f64) -> Vec<(u32, f64)> {
        self.set_ends(None, [&[], ramps]);
        self.begin_search();
        let mut reached = Vec::new();
        while let SearchEvent::Took(node) = self.search.take_cheapest()
            && let Some(visit) = self.search.current().filter(|visit| visit.g <= limit)
        {
            reached.push((node, visit.g));
            while self.search.offer_next().is_some() {}
        }
        reached
    }

    pub(super) fn set_ends(&mut self, start: Option<DVec2>, ramps: [&[Ramp]; 2]) {
        let Roads { graph, ends, .. } = &mut self.search.graph;
        // No ramp is free, so that even a node on the start is closed before the start is.
        let priced = |ramp: &Ramp| (ramp.node, ((ramp.length / graph.quantum()).ceil() + 1.0) * graph.quantum());
        *ends = ramps.map(|ramps| ramps.iter().map(priced).collect());
        self.search.graph.start = start;
    }

    /// The table's answer, unless there is no table or its route runs into a closed door.
    pub(super) fn look_up(&self) -> Option<Option<Route>> {
        let (table, roads) = (self.table.as_ref()?, &self.search.graph);
        let length = |cost: u32| f64::from(cost) * roads.graph.quantum();
        let rest = |node| {
            let ways = roads.ends[1].iter().filter_map(|(exit, last)| Some(length(table.cost(node, *exit)?) + last));
            ways.reduce(f64::min)
        };
        let route = roads.descend(rest, |lane| length(roads.graph.lane(lane).cost));
        route.iter().flat_map(|route| &route.lanes).all(|lane| self.is_open(*lane)).then_some(route)
    }

    pub(super) fn begin_search(&mut self) {
        let roads = &self.search.graph;
        let starts: Vec<_> = roads.ends[1].iter().map(|&(node, g)| roads.visit(node, node, g)).collect();
        self.search.restart(starts);
    }

    /// The answer of a search that has ended.
    pub(super) fn searched(&self) -> Option<Route> {
        self.search.arrival()?;
        let rest = |node| self.search.visits().get(node).filter(|visit| visit.closed).map(|visit| visit.g);
        self.search.graph.descend(rest, |lane| self.search.graph.price(lane))
    }

    /// Roughly how much memory a clone takes.
    pub(super) fn bytes(&self) -> usize {
        self.search.bytes() + size_of_val(&self.search.graph.tolls[..])
    }
}
