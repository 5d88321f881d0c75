//! A graph that is still growing, and the rules for its links.
//!
//! Pairs are offered shortest first, and a legal one is kept only if the links so far give no route that is nearly as
//! short. That is the greedy spanner of Althöfer, Das, Dobkin, Joseph and Soares (1993): it joins all that the legal
//! links join, with a few links a node, and stretches no route by more than the detour.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::MAX_PAIRS;
use crate::geometry::nearest_on_segment;
use crate::search::{BestFirst, Graph, SearchEvent, Visit, Visits};
use crate::traffic::node_index::NodeIndex;
use crate::traffic::{Floor, Rules};

/// Pairs are tried up to this many ranges apart, so that the near misses can be seen.
const TRIED: f64 = 1.15;

/// How many candidates a generated node has at most.
const NEAREST: usize = 48;

/// What became of a candidate link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// Its nodes are out of range.
    TooFar,
    /// They do not see each other.
    Blocked,
    /// The way is only this wide.
    TooNarrow(f64),
    /// It is legal, but there is already a route of this length.
    Needless(f64),
    /// It is a link.
    Linked,
}

/// The nodes and links, with one search's goal and the spans that it may not touch.
#[derive(Clone, Debug)]
struct Links {
    floor: Arc<Floor>,
    index: NodeIndex,
    neighbours: Vec<Vec<u32>>,
    goal: u32,
    barred: Vec<[DVec2; 2]>,
}

impl Graph for Links {
    type Place = ();

    fn node_count(&self) -> usize {
        // Room to grow, so that a new node seldom costs the search new memory.
        self.neighbours.len().next_power_of_two()
    }

    fn links(&self, node: u32) -> Range<u32> {
        0..self.neighbours[node as usize].len() as u32
    }

    fn target(&self, from: u32, link: u32) -> Option<u32> {
        let to = self.neighbours[from as usize][link as usize];
        let way = [from, to].map(|node| self.index.points[node as usize]);
        self.barred.iter().all(|span| !self.floor.touches(way, *span)).then_some(to)
    }

    fn follow(&mut self, from: &Visit<()>, _: u32, node: u32, _: &Visits<()>) -> Visit<()> {
        let [last, at, goal] = [from.node, node, self.goal].map(|node| self.index.points[node as usize]);
        Visit { node, parent: from.node, place: (), g: from.g + last.distance(at), h: at.distance(goal), closed: false }
    }

    fn is_goal(&self, node: u32) -> bool {
        node == self.goal
    }
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub floor: Arc<Floor>,
    pub rules: Rules,
    /// The span of each door.
    pub doors: Vec<[DVec2; 2]>,
    search: BestFirst<Links>,
}

impl Draft {
    pub fn new(floor: Arc<Floor>, rules: Rules) -> Self {
        let index = NodeIndex::new(floor.mesh.bounds(), rules.range.min(30.0 * floor.stride));
        let links = Links { floor: Arc::clone(&floor), index, neighbours: Vec::new(), goal: 0, barred: Vec::new() };
        Self { floor, rules, doors: Vec::new(), search: BestFirst::new(links) }
    }

    pub fn index(&self) -> &NodeIndex {
        &self.search.graph.index
    }

    pub fn points(&self) -> &[DVec2] {
        &self.index().points
    }

    pub fn at(&self, node: u32) -> DVec2 {
        self.points()[node as usize]
    }

    pub fn neighbours(&self, node: u32) -> &[u32] {
        &self.search.graph.neighbours[node as usize]
    }

    pub fn parts(&self) -> (NodeIndex, &[Vec<u32>]) {
        (self.index().clone(), &self.search.graph.neighbours)
    }

    /// The node on this very spot, if there is one.
    pub fn node_at(&self, at: DVec2) -> Option<u32> {
        self.index().within(at, self.floor.mesh.tolerance()).next().map(|(node, _)| node)
    }

    /// The node at a free point, which is added unless it is there.
    pub fn add(&mut self, at: DVec2) -> u32 {
        self.node_at(at).unwrap_or_else(|| {
            self.search.graph.neighbours.push(Vec::new());
            self.search.graph.index.push(at)
        })
    }

    pub fn link(&mut self, [a, b]: [u32; 2]) {
        if a != b && !self.neighbours(a).contains(&b) {
            self.search.graph.neighbours[a as usize].push(b);
            self.search.graph.neighbours[b as usize].push(a);
        }
    }

    /// Every pair of nodes that is about in range, shortest first. `None` if they are too many.
    pub fn all_pairs(&self) -> Option<Vec<[u32; 2]>> {
        let mut pairs = Vec::new();
        for node in 0..self.points().len() as u32 {
            pairs.extend(self.pairs_of(node).filter(|(_, [_, later])| *later == node));
            if pairs.len() > MAX_PAIRS {
                return None;
            }
        }
        Some(in_order(pairs))
    }

    /// The same for the nodes from `first` on, each with only its nearest. Mending makes up for those left out.
    pub fn near_pairs(&self, first: u32) -> Vec<[u32; 2]> {
        let nearest = |node| {
            let mut pairs: Vec<_> = self.pairs_of(node).collect();
            if pairs.len() > NEAREST {
                pairs.select_nth_unstable(NEAREST);
            }
            pairs.into_iter().take(NEAREST)
        };
        in_order((first..self.points().len() as u32).flat_map(nearest).collect())
    }

    /// A node's candidates, each after the bits of its length.
    fn pairs_of(&self, node: u32) -> impl Iterator<Item = (u64, [u32; 2])> {
        let near =
            self.index().within(self.at(node), TRIED * self.rules.range).filter(move |(other, _)| *other != node);
        near.map(move |(other, length)| (length.to_bits(), [node.min(other), node.max(other)]))
    }

    /// The rule that forbids a link between two free points, if one does.
    pub fn refusal(&self, way @ [from, to]: [DVec2; 2]) -> Option<Verdict> {
        let (floor, Rules { range, width, .. }) = (&self.floor, self.rules);
        if from.distance(to) > range {
            return Some(Verdict::TooFar);
        }
        if !floor.mesh.sees(from, to) {
            return Some(Verdict::Blocked);
        }
        let measured = || floor.room(way, width).iter().sum::<f64>() + 2.0 * floor.radius;
        (width > 2.0 * floor.radius).then(measured).filter(|found| *found < width).map(Verdict::TooNarrow)
    }

    /// Links a pair if that is legal and of use.
    pub fn offer(&mut self, pair: [u32; 2]) -> Verdict {
        let way = pair.map(|node| self.at(node));
        if let Some(refusal) = self.refusal(way) {
            return refusal;
        }
        let limit = (1.0 + self.rules.detour) * way[0].distance(way[1]);
        if let Some(length) = (self.rules.detour > 0.0).then(|| self.stand_in(pair, &way, limit)).flatten() {
            return Verdict::Needless(length);
        }
        self.link(pair);
        Verdict::Linked
    }

    /// The length of a route within `limit` that can stand in for a way: it has no door that the way has not.
    pub fn stand_in(&mut self, pair: [u32; 2], way: &[DVec2], limit: f64) -> Option<f64> {
        let start = self.at(pair[0]);
        let is_barred = |door: &[DVec2; 2]| {
            nearest_on_segment(*door, start).distance(start) <= limit
                && !way.windows(2).any(|leg| self.floor.touches([leg[0], leg[1]], *door))
        };
        self.route(pair, limit, self.doors.iter().copied().filter(is_barred).collect())
    }

    /// The length of the shortest route that touches none of the `barred` spans, if that is within `limit`.
    pub fn route(&mut self, [start, goal]: [u32; 2], limit: f64, barred: Vec<[DVec2; 2]>) -> Option<f64> {
        (self.search.graph.goal, self.search.graph.barred) = (goal, barred);
        self.search.restart([Visit { node: start, parent: start, place: (), g: 0.0, h: 0.0, closed: false }]);
        while let SearchEvent::Took(_) = self.search.take_cheapest()
            && self.search.current()?.f() <= limit
        {
            while self.search.offer_next().is_some() {}
        }
        self.search.arrival().map(|visit| visit.g).filter(|length| *length <= limit)
    }

    /// The nodes of the route that was found last.
    pub fn last_route(&self) -> Vec<DVec2> {
        self.search.visits().chain(self.search.graph.goal).map(|visit| self.at(visit.node)).collect()
    }
}

fn in_order(mut pairs: Vec<(u64, [u32; 2])>) -> Vec<[u32; 2]> {
    pairs.sort_unstable();
    pairs.dedup();
    pairs.into_iter().map(|(_, pair)| pair).collect()
}
