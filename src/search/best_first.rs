//! A* (Hart, Nilsson and Raphael, 1968), and with no estimate Dijkstra's algorithm.
//!
//! The search keeps a list of open nodes ordered by f = g + h: the cost of the best way found to the node, plus an
//! estimate of the rest. It takes the cheapest, closes it, and offers each neighbour the way through it. If costs are
//! fixed and the estimate is consistent, a node's way is the best there is by the time that the node is taken.

use std::ops::Range;

use super::{OpenList, Visit, Visits};
use crate::machine::{Machine, Observer, Status};

/// A graph together with one query's goal and its rule for costs.
pub trait Graph {
    /// Where a way arrives in a node, such as a point on a triangle's edge. `()` if nodes are points.
    type Place: Copy;

    /// Nodes are numbered from 0 up to this.
    fn node_count(&self) -> usize;

    /// The numbers of the links that leave a node.
    fn links(&self, node: u32) -> Range<u32>;

    /// Where a link leads, unless it cannot be used.
    fn target(&self, from: u32, link: u32) -> Option<u32>;

    /// The open visit to `to` that comes of following a link. Its parent need not be `from`, as in Theta*.
    fn follow(
        &mut self,
        from: &Visit<Self::Place>,
        link: u32,
        to: u32,
        visits: &Visits<Self::Place>,
    ) -> Visit<Self::Place>;

    /// Whether the search ends on taking this node.
    fn is_goal(&self, node: u32) -> bool;

    /// Called on a node just taken, before its links are asked for. A graph that finds links on demand finds them here,
    /// and one that priced the way on trust, as Lazy Theta* does, returns the corrected visit.
    #[inline]
    fn settle(&mut self, _taken: &Visit<Self::Place>, _visits: &Visits<Self::Place>) -> Option<Visit<Self::Place>> {
        None
    }
}

/// One step of a [`BestFirst`] search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchEvent {
    /// The cheapest open node was taken and closed.
    Took(u32),
    /// A neighbour was reached for the first time.
    Opened(u32),
    /// A cheaper way to an open neighbour was found.
    Improved {
        /// The neighbour.
        node: u32,
        /// Its g before.
        was: f64,
    },
    /// The way to an open neighbour was no cheaper than the one known.
    Kept {
        /// The neighbour.
        node: u32,
        /// The g that was refused.
        offered: f64,
    },
    /// The node taken is a goal.
    Arrived(u32),
    /// The open list ran out.
    Exhausted,
}

/// The search. It keeps its memory from one query to the next.
#[derive(Clone, Debug)]
pub struct BestFirst<G: Graph> {
    /// What is searched. Change its goal, then call [`BestFirst::restart`].
    pub graph: G,
    visits: Visits<G::Place>,
    open: OpenList,
    /// The node being expanded, and its links that are still to be tried.
    current: Option<Visit<G::Place>>,
    links: Range<u32>,
    expanded: usize,
    status: Status,
}

impl<G: Graph> BestFirst<G> {
    /// A search that is done until it is restarted.
    pub fn new(graph: G) -> Self {
        let (visits, open) = (Visits::default(), OpenList::default());
        Self { graph, visits, open, current: None, links: 0..0, expanded: 0, status: Status::Done }
    }

    /// Begins again from these starts, each its own parent.
    pub fn restart(&mut self, starts: impl IntoIterator<Item = Visit<G::Place>>) {
        self.visits.reset(self.graph.node_count());
        self.open.clear();
        (self.current, self.links, self.expanded, self.status) = (None, 0..0, 0, Status::Running);
        for start in starts {
            self.open(start);
        }
    }

    /// The nodes reached so far.
    pub fn visits(&self) -> &Visits<G::Place> {
        &self.visits
    }

    /// The node taken last.
    pub fn current(&self) -> Option<&Visit<G::Place>> {
        self.current.as_ref()
    }

    /// The goal, once it has been taken.
    pub fn arrival(&self) -> Option<&Visit<G::Place>> {
        self.current().filter(|visit| self.graph.is_goal(visit.node))
    }

    /// How many nodes have been taken.
    pub fn expanded(&self) -> usize {
        self.expanded
    }

    /// The first `count` open nodes in order, and how many are open in all.
    pub fn first_open(&self, count: usize) -> (Vec<&Visit<G::Place>>, usize) {
        let (first, total) =
            self.open.first(count, |f, node| self.visits.get(node).is_some_and(|visit| is_entry(visit, f)));
        (first.into_iter().filter_map(|(_, node)| self.visits.get(node)).collect(), total)
    }

    /// The open list, entries that have been superseded included.
    pub fn open_list(&self) -> &OpenList {
        &self.open
    }

    /// Roughly how much memory a clone takes, the graph aside.
    pub fn bytes(&self) -> usize {
        self.visits.bytes() + self.open.bytes()
    }

    #[inline]
    fn open(&mut self, visit: Visit<G::Place>) {
        self.open.push(visit.f(), visit.node);
        self.visits.set(visit);
    }

    /// Offers the way through the current node to its next neighbour that is not closed, if one is left.
    #[inline]
    pub fn offer_next(&mut self) -> Option<SearchEvent> {
        let from = self.current.as_ref()?;
        let (link, node, known) = self.links.find_map(|link| {
            let node = self.graph.target(from.node, link)?;
            match self.visits.get(node) {
                Some(known) if known.closed => None,
                known => Some((link, node, known.map(|known| (known.g, known.f())))),
            }
        })?;
        let offer = self.graph.follow(from, link, node, &self.visits);
        let event = match known {
            // Two ways may arrive at different places in the node, so only their whole estimates can be compared.
            Some((_, f)) if offer.f() >= f => return Some(SearchEvent::Kept { node, offered: offer.g }),
            Some((was, _)) => SearchEvent::Improved { node, was },
            None => SearchEvent::Opened(node),
        };
        self.open(offer);
        Some(event)
    }

    /// Takes and closes the cheapest open node. A step does this once [`BestFirst::offer_next`] has nothing left.
    #[inline]
    pub fn take_cheapest(&mut self) -> SearchEvent {
        while let Some((f, node)) = self.open.pop() {
            let Some(visit) = self.visits.get_mut(node).filter(|visit| is_entry(visit, f)) else { continue };
            visit.closed = true;
            let mut taken = *visit;
            if let Some(settled) = self.graph.settle(&taken, &self.visits) {
                taken = Visit { closed: true, ..settled };
                self.visits.set(taken);
            }
            self.current = Some(taken);
            self.expanded += 1;
            if self.graph.is_goal(node) {
                self.status = Status::Done;
                return SearchEvent::Arrived(node);
            }
            self.links = self.graph.links(node);
            return SearchEvent::Took(node);
        }
        self.status = Status::Done;
        SearchEvent::Exhausted
    }
}

/// Whether an entry of the open list with cost `f` still stands for this visit.
#[inline]
fn is_entry<P>(visit: &Visit<P>, f: f64) -> bool {
    !visit.closed && visit.f() == f
}

impl<G: Graph> Machine for BestFirst<G> {
    type Event = SearchEvent;

    #[inline]
    fn step(&mut self, observer: &mut impl Observer<SearchEvent>) -> Status {
        if self.status == Status::Running {
            observer.on(self.offer_next().unwrap_or_else(|| self.take_cheapest()));
        }
        self.status
    }
}
