//! The sites of one kind by nearness along the graph: Dijkstra's algorithm, until it has met them all.

use std::collections::BTreeSet;

use glam::DVec2;

use super::layers::{NODE, PATH, node};
use super::{Finder, Kind};
use crate::machine::{Cue, Explain, Machine, Num, Observer, Phase, Probe, Row, Status, Subject, Table, View};
use crate::search::{SEARCH_CODE, SearchEvent};

/// Lists sites, nearest first. Stop stepping once [`found`](Self::found) has enough.
#[derive(Clone, Debug)]
pub struct Nearest {
    finder: Finder,
    from: DVec2,
    kind: Kind,
    /// The node and the number of each site that has not been met.
    sought: BTreeSet<(u32, u32)>,
    found: Vec<(u32, f64)>,
    status: Status,
}

impl Nearest {
    /// Begins to look from a point, or from the nearest free one.
    pub fn new(mut finder: Finder, from: DVec2, kind: Kind) -> Self {
        let from = finder.graph().floor().mesh.nearest(from).map_or(from, |spot| spot.at);
        finder.set_ends(None, [&[], &finder.ramps(from)]);
        finder.begin_search();
        let sought = finder.graph().sites_of(&kind).map(|(number, site)| (site.node, number)).collect();
        Self { finder, from, kind, sought, found: Vec::new(), status: Status::Running }
    }

    /// The sites met so far, each with its distance.
    pub fn found(&self) -> &[(u32, f64)] {
        &self.found
    }
}

impl Machine for Nearest {
    type Event = SearchEvent;

    fn step(&mut self, observer: &mut impl Observer<SearchEvent>) -> Status {
        if self.status == Status::Running {
            let status = self.finder.search.step(&mut |event| observer.on(event));
            if let Some(visit) = self.finder.search.current() {
                let met = self.sought.extract_if((visit.node, 0)..=(visit.node, u32::MAX), |_| true);
                self.found.extend(met.map(|(_, site)| (site, visit.g)));
            }
            self.status = Status::done_if(status == Status::Done || self.sought.is_empty());
        }
        self.status
    }
}

static NEAREST: Phase = Phase {
    name: "Nearest",
    title: "Nearest places",
    summary: "Spreads along the graph, and meets the places in order of distance.",
    code: SEARCH_CODE,
};

impl Explain for Nearest {
    fn cue(event: &SearchEvent) -> Cue {
        event.cue(&NEAREST, NODE)
    }

    fn sentence(&self, event: &SearchEvent) -> String {
        match (self.status, self.found.first()) {
            (Status::Running, _) => self.finder.search.sentence(*event, NODE),
            (Status::Done, None) => format!("No {} can be reached from here.", self.kind),
            (Status::Done, Some((site, distance))) => {
                let title = self.finder.graph().sites()[*site as usize].title();
                format!("The nearest {} along the graph is {title}, {} away.", self.kind, Num(*distance))
            }
        }
    }

    fn show(&self, event: &SearchEvent, view: &mut View) {
        let (graph, mut rows) = (self.finder.graph(), Vec::new());
        self.finder.show(view);
        let ramps = self.finder.ramps(self.from);
        for (rank, (site, distance)) in self.found.iter().enumerate().take(Table::MAX_ROWS) {
            let site = &graph.sites()[*site as usize];
            let nodes: Vec<_> = self.finder.search.visits().chain(site.node).map(|visit| visit.node).collect();
            let ramp = ramps.iter().find(|ramp| Some(&ramp.node) == nodes.last());
            let turns = ramp.into_iter().flat_map(|ramp| ramp.turns.iter().rev().copied());
            let way: Vec<_> = nodes.iter().map(|node| graph.at(*node)).chain(turns).chain([self.from]).collect();
            let layer = if rank == 0 { PATH } else { PATH.weight(50).opacity(60) };
            view.sketch.on(layer).polyline(&way).label(way[0], Num(*distance).to_string());
            let cells = vec![site.title(), Num(*distance).to_string()];
            rows.push(Row { cells, subject: Some(node(site.node)), current: rank == 0 });
        }
        view.tables.push(Table::new(&["Place", "distance"], self.found.len(), rows));
        if self.status == Status::Running {
            self.finder.show_search(*event, view);
        }
    }

    fn bytes(&self) -> usize {
        self.finder.bytes()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.finder.graph().pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.finder.graph().describe(subject, view);
        self.finder.search.describe(subject.id, view);
    }
}
