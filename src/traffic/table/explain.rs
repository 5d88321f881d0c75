use std::sync::Arc;

use glam::DVec2;

use super::{FAR, TableEvent as Event, Tabulate};
use crate::geometry::Bounds2;
use crate::machine::{Count, Cue, Explain, HeatMap, Layer, Num, Phase, Probe, Role, Row, Subject, Table, View};
use crate::traffic::layers::{self, node};

static TABLE: Phase = Phase {
    name: "Table",
    title: "Table of routes",
    summary: "Stores every route, so that a request is only a look-up.",
    code: &[
        "while a node is left:",
        "  take one with fewest links",
        "  join its neighbours; fold it",
        "put each back, the last first:",
        "  row = least of link + the row",
        "    of a neighbour that it had",
        "every route is known",
    ],
};

/// The most cells along a side of the table's picture.
const PICTURED: usize = 96;

impl Tabulate {
    /// The nodes that are back, in the order of their rows.
    fn back(&self) -> impl Iterator<Item = u32> + Clone {
        self.folded.iter().rev().take(self.filled).copied()
    }

    fn length(&self, cost: u32) -> f64 {
        f64::from(cost) * self.graph.quantum()
    }

    fn picture(&self) -> HeatMap {
        let (count, side) = (self.folded.len(), self.folded.len().clamp(1, PICTURED));
        let cell = |cell: usize| {
            let (row, column) = (cell / side * count / side, cell % side * count / side);
            let cost = self.table.costs.get(row * count + column).filter(|_| row.max(column) < self.filled);
            cost.filter(|cost| **cost < FAR).map_or(f32::NAN, |cost| self.length(*cost) as f32)
        };
        let values: Vec<_> = (0..side * side).map(cell).collect();
        let range = [0.0, values.iter().copied().fold(f32::MIN_POSITIVE, f32::max)];
        HeatMap { bounds: Bounds2 { min: DVec2::ZERO, max: DVec2::ONE }, width: side, values, range }
    }

    /// Colours the nodes that are back by their distance from one, and lists the routes.
    fn show_row(&self, from: u32, view: &mut View) {
        let row = self.back().filter_map(|to| Some((to, self.table.cost(from, to)?)));
        let most = row.clone().map(|(_, cost)| cost).max().unwrap_or(0).max(1);
        for (to, cost) in row.clone() {
            let shade = 255 - (u64::from(cost) * 12 / u64::from(most)) as u8 * 17;
            view.sketch.on(Layer::new("Distances", Role::Heat(shade)).weight(130)).dot(self.graph.at(to));
        }
        let line = |(to, cost): (u32, u32)| {
            let leads_there = |(via, first): &&(u32, u32)| self.table.cost(*via, to) == cost.checked_sub(*first);
            let via = self.neighbours[from as usize].iter().find(leads_there).map(|(via, _)| via.to_string());
            let cells = vec![to.to_string(), via.unwrap_or_default(), Num(self.length(cost)).to_string()];
            Row { cells, subject: Some(node(to)), current: false }
        };
        view.tables.push(Table::new(&["To", "via", "length"], row.clone().count(), row.map(line)));
    }
}

impl Explain for Tabulate {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Folded(folded, _) => TABLE.line(2).touching(node(folded)),
            Event::Filled(filled) => TABLE.line(4).touching(node(filled)),
            Event::Finished => TABLE.line(6),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let neighbours = |node: u32| Count(self.neighbours[node as usize].len(), "neighbour");
        match *event {
            Event::Folded(node, added) => format!(
                "Node {node} has {}, the fewest. It is folded away, and {} keep the routes that ran through it.",
                neighbours(node),
                Count(added, "new shortcut")
            ),
            Event::Filled(node) => format!(
                "Node {node} is back. Its routes to {} follow from the rows of its {}.",
                Count(self.filled - 1, "earlier node"),
                neighbours(node)
            ),
            Event::Finished => format!("The table holds all {}.", Count(self.table.costs.len(), "route")),
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        self.graph.show(view);
        view.total("Routes", self.filled * self.filled);
        if let Event::Folded(..) = event {
            let left = (0..).zip(&self.neighbours).filter(|(node, _)| self.table.ranks[*node as usize] == u32::MAX);
            for (from, neighbours) in left {
                let links = neighbours.iter().filter(|(to, _)| from < *to).map(|(to, _)| [from, *to]);
                let marks = view.sketch.on(Layer::new("Not folded", Role::Portal).opacity(70));
                marks.dot(self.graph.at(from)).segments(links.map(|link| link.map(|node| self.graph.at(node))));
            }
            view.variable("left", self.slots.len() - self.folded.len());
        } else {
            view.thumbnails.push(("All routes".into(), Arc::new(self.picture())));
        }
        if let Event::Folded(current, _) | Event::Filled(current) = *event {
            let (at, around) = (self.graph.at(current), &self.neighbours[current as usize]);
            view.drawn_variable(layers::NODE, current, Role::Current);
            view.sketch.on(Role::Current).dot(at).segments(around.iter().map(|(other, _)| [at, self.graph.at(*other)]));
        }
        if let Some(latest) = self.back().last() {
            self.show_row(latest, view);
        }
    }

    fn bytes(&self) -> usize {
        4 * self.table.costs.len() + self.neighbours.iter().map(|list| 8 * list.len() + 60).sum::<usize>()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.graph.pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.graph.describe(subject, view);
    }
}
