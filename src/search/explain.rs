//! The words that every best-first search shares. A lab adds the shapes, since only it knows what a node looks like.

use glam::DVec3;

use super::{BestFirst, Graph, SearchEvent, Visit};
use crate::machine::{Branch, Cue, Fate, Num, Phase, Reached, Role, Row, Subject, Table, Tree, View};

/// The pseudo-code that [`SearchEvent::cue`] points into.
pub const SEARCH_CODE: &[&str] = &[
    "while a node is open:",
    "  take the one with least f",
    "  if it is the goal: stop",
    "  for each neighbour not closed:",
    "    price the way through here",
    "    if it is new: open it",
    "    else if cheaper: reparent it",
    "    else: keep its old way",
    "no node is left",
];

impl SearchEvent {
    /// The node that the step concerns.
    pub fn node(self) -> Option<u32> {
        match self {
            Self::Took(node) | Self::Opened(node) | Self::Arrived(node) => Some(node),
            Self::Improved { node, .. } | Self::Kept { node, .. } => Some(node),
            Self::Exhausted => None,
        }
    }

    /// The cue in a phase whose code has the lines of [`SEARCH_CODE`]. `kind` is what a node is called.
    pub fn cue(self, phase: &'static Phase, kind: &'static str) -> Cue {
        let line = match self {
            Self::Took(_) => 1,
            Self::Arrived(_) => 2,
            Self::Opened(_) => 5,
            Self::Improved { .. } => 6,
            Self::Kept { .. } => 7,
            Self::Exhausted => 8,
        };
        Cue { phase, line, subject: self.node().map(|id| Subject { kind, id }) }
    }
}

impl<G: Graph> BestFirst<G> {
    /// What the step did. `kind` is what a node is called.
    pub fn sentence(&self, event: SearchEvent, kind: &str) -> String {
        let Some(visit) = event.node().and_then(|node| self.visits().get(node)) else {
            return format!("The open list is empty: every {kind} that can be reached is closed.");
        };
        let (node, parent, g, h, f) = (visit.node, visit.parent, Num(visit.g), Num(visit.h), Num(visit.f()));
        match event {
            SearchEvent::Opened(_) => {
                format!("Reached {kind} {node} from {parent} for {g}, with about {h} to go. It opens with f = {f}.")
            }
            SearchEvent::Improved { was, .. } => {
                format!(
                    "Reached {kind} {node} for {g}, was {}: f falls to {f}, and its parent is now {parent}.",
                    Num(was)
                )
            }
            SearchEvent::Kept { offered, .. } => {
                format!(
                    "This way reaches {kind} {node} for {}, no better than its {g} from {parent}. It stays as it is.",
                    Num(offered)
                )
            }
            SearchEvent::Arrived(_) => {
                format!("The cheapest open {kind}, {node}, holds the goal. The search ends at a cost of {f}.")
            }
            _ => format!("Took {kind} {node}, the cheapest that is open: f = {g} so far + {h} to go = {f}."),
        }
    }

    /// Adds the current node's costs, the open list and the count of expansions.
    pub fn tabulate(&self, event: SearchEvent, kind: &'static str, view: &mut View) {
        if let Some(current) = self.current() {
            view.drawn_variable(kind, current.node, Role::Current);
            self.describe(current.node, view);
        }
        let (first, total) = self.first_open(Table::MAX_ROWS);
        let rows = first.into_iter().map(|visit| Row {
            cells: vec![
                visit.node.to_string(),
                Num(visit.g).to_string(),
                Num(visit.h).to_string(),
                Num(visit.f()).to_string(),
            ],
            subject: Some(Subject { kind, id: visit.node }),
            current: event.node() == Some(visit.node),
        });
        view.tables.push(Table::new(&["Open", "g", "h", "f"], total, rows));
        view.total("Expanded", self.expanded());
        let place = |node: u32| self.visits().place(node).unwrap_or(0);
        let branch = |visit: &Visit<_>| Branch {
            subject: Subject { kind, id: visit.node },
            parent: place(visit.parent),
            cost: visit.g,
        };
        view.tree = self
            .current()
            .map(|tip| Tree { nodes: self.visits().all().iter().map(branch).collect(), tip: place(tip.node) });
    }

    /// The node that the step touched, for [`Explain::reached`](crate::machine::Explain::reached).
    pub fn reached(
        &self,
        event: SearchEvent,
        kind: &'static str,
        place: impl FnOnce(&Visit<G::Place>) -> DVec3,
    ) -> Option<Reached> {
        let visit = self.visits().get(event.node()?)?;
        let fate = match event {
            SearchEvent::Opened(_) => Fate::Opened,
            SearchEvent::Improved { .. } => Fate::Improved,
            SearchEvent::Kept { .. } => Fate::Kept,
            SearchEvent::Took(_) | SearchEvent::Exhausted => Fate::Taken,
            SearchEvent::Arrived(_) => Fate::Arrived,
        };
        let [subject, parent] = [visit.node, visit.parent].map(|id| Subject { kind, id });
        let parent = (parent != subject).then_some(parent);
        Some(Reached { subject, parent, fate, at: place(visit), area: Vec::new(), g: visit.g, h: visit.h })
    }

    /// Adds a node's g, h, f and parent, if it has been reached.
    pub fn describe(&self, node: u32, view: &mut View) {
        if let Some(visit) = self.visits().get(node) {
            view.variable("g, so far", Num(visit.g));
            view.variable("h, to go", Num(visit.h));
            view.variable("f", Num(visit.f()));
            view.variable("parent", if visit.parent == node { "none".into() } else { visit.parent.to_string() });
        }
    }
}
