//! The cost of the best route between every two nodes, by Snowball (Planken, de Weerdt and van der Krogt, 2012).
//!
//! Nodes are folded away one at a time, the one with the fewest neighbours first. Shortcuts between its neighbours keep
//! every distance among the rest. Then they are put back in reverse. A route from a returning node to one that is
//! already back leaves by one of the neighbours that it had when it went, so its row is the least of a few rows that
//! are known. That is plain arithmetic on arrays, with no search at all.

mod explain;

use std::sync::Arc;

use super::Waypoints;
use crate::machine::{Machine, Observer, Status};
use crate::search::OpenList;

/// The cost of no route. Adding a real cost to it does not overflow.
const FAR: u32 = 1 << 30;

/// The costs of all routes with every door open. The next lane of a route is the first that lowers the cost by its own.
#[derive(Clone, Debug, Default)]
pub struct RouteTable {
    /// Each node's row and column.
    ranks: Vec<u32>,
    costs: Vec<u32>,
}

impl RouteTable {
    /// The most nodes that may have a table, which takes four bytes for each pair.
    pub const MAX_NODES: usize = 5000;

    /// The cost of the best route between two nodes, if there is one.
    #[inline]
    pub fn cost(&self, from: u32, to: u32) -> Option<u32> {
        let [row, column] = [to, from].map(|node| self.ranks[node as usize] as usize);
        Some(self.costs[row * self.ranks.len() + column]).filter(|cost| *cost < FAR)
    }
}

/// One step of [`Tabulate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableEvent {
    /// A node was folded away, which took this many new shortcuts.
    Folded(u32, usize),
    /// A node was put back, and got its row.
    Filled(u32),
    /// The table is ready.
    Finished,
}

/// Builds a [`RouteTable`], a node at a time.
#[derive(Clone, Debug)]
pub struct Tabulate {
    graph: Arc<Waypoints>,
    /// Each node's neighbours with their costs. Those of a folded node stay as they were when it went.
    neighbours: Vec<Vec<(u32, u32)>>,
    by_degree: OpenList,
    /// The nodes that are folded away, the latest last.
    folded: Vec<u32>,
    /// How many have been put back.
    filled: usize,
    /// Scratch: where each node is in the list being merged into.
    slots: Vec<usize>,
    table: Arc<RouteTable>,
    status: Status,
}

impl Tabulate {
    /// Begins a graph's table. See [`RouteTable::MAX_NODES`].
    pub fn new(graph: Arc<Waypoints>) -> Self {
        let (count, mut by_degree) = (graph.nodes().len(), OpenList::default());
        let linked = |node| graph.leaving(node).map(|lane| (graph.lane(lane).to, graph.lane(lane).cost)).collect();
        let neighbours = (0..count as u32).map(linked).collect();
        for node in 0..count as u32 {
            by_degree.push(graph.leaving(node).len() as f64, node);
        }
        let table = Arc::new(RouteTable { ranks: vec![u32::MAX; count], costs: Vec::new() });
        let slots = vec![0; count];
        Self { graph, neighbours, by_degree, folded: Vec::new(), filled: 0, slots, table, status: Status::Running }
    }

    /// The table, once the last step is made.
    pub fn table(&self) -> Option<Arc<RouteTable>> {
        (self.status == Status::Done).then(|| Arc::clone(&self.table))
    }

    /// Makes the remaining steps, and returns the table.
    pub fn finish(mut self) -> Arc<RouteTable> {
        self.run();
        self.table
    }

    fn fold(&mut self) -> Option<TableEvent> {
        let (_, node) = std::iter::from_fn(|| self.by_degree.pop()).find(|&(degree, node)| {
            self.table.ranks[node as usize] == u32::MAX && self.neighbours[node as usize].len() as f64 == degree
        })?;
        self.folded.push(node);
        Arc::make_mut(&mut self.table).ranks[node as usize] = (self.slots.len() - self.folded.len()) as u32;
        let (around, mut added) = (std::mem::take(&mut self.neighbours[node as usize]), 0);
        for &(from, first) in &around {
            let list = &mut self.neighbours[from as usize];
            list.retain(|(other, _)| *other != node);
            for (slot, (other, _)) in list.iter().enumerate() {
                self.slots[*other as usize] = slot;
            }
            for &(to, second) in around.iter().filter(|(to, _)| *to != from) {
                match list.get_mut(self.slots[to as usize]).filter(|(other, _)| *other == to) {
                    Some((_, cost)) => *cost = (first + second).min(*cost),
                    None => {
                        list.push((to, first + second));
                        added += 1;
                    }
                }
            }
            self.by_degree.push(list.len() as f64, from);
        }
        self.neighbours[node as usize] = around;
        Some(TableEvent::Folded(node, added / 2))
    }

    fn fill(&mut self) -> Option<TableEvent> {
        let (count, rank) = (self.folded.len(), self.filled);
        let node = *self.folded.iter().nth_back(rank)?;
        let RouteTable { ranks, costs } = Arc::make_mut(&mut self.table);
        if rank == 0 {
            *costs = vec![0; count * count];
        }
        let (known, rest) = costs.split_at_mut(rank * count);
        let row = &mut rest[..rank];
        row.fill(FAR);
        for &(via, first) in &self.neighbours[node as usize] {
            let onward = &known[ranks[via as usize] as usize * count..][..rank];
            for (best, rest) in row.iter_mut().zip(onward) {
                *best = (first + rest).min(*best);
            }
        }
        // Every route is as long as its reverse, so the row is a column too.
        for (other, cost) in known.chunks_exact_mut(count).zip(row) {
            other[rank] = *cost;
        }
        self.filled += 1;
        Some(TableEvent::Filled(node))
    }
}

impl Machine for Tabulate {
    type Event = TableEvent;

    fn step(&mut self, observer: &mut impl Observer<TableEvent>) -> Status {
        if self.status == Status::Running {
            let event = self.fold().or_else(|| self.fill());
            self.status = Status::done_if(event.is_none());
            observer.on(event.unwrap_or(TableEvent::Finished));
        }
        self.status
    }
}
