use super::{PathEvent, Pathfinder, Stage};
use crate::machine::{Cue, Explain, Num, Position, Probe, Reached, Subject, View};
use crate::navmesh::Funnel;
use crate::navmesh::corridor::CorridorSearch;
use crate::navmesh::layers::TRIANGLE;
use crate::navmesh::locate::Locate;
use crate::navmesh::lookup::Lookup;
use crate::navmesh::polyanya::Polyanya;
use crate::search::Outcome;

impl Explain for Pathfinder {
    fn cue(event: &PathEvent) -> Cue {
        match event {
            PathEvent::Locate(event) => Locate::cue(event),
            PathEvent::Search(event) => CorridorSearch::corridor_cue(*event),
            PathEvent::Funnel(event) => Funnel::cue(event),
            PathEvent::Lookup(event) => Lookup::cue(event),
            PathEvent::Polyanya(event) => Polyanya::cue(event),
        }
    }

    fn sentence(&self, event: &PathEvent) -> String {
        match (event, self.locate.outcome) {
            (PathEvent::Locate(event), _) => self.locate.sentence(event),
            (_, Outcome::Unreachable(reason)) if self.is_done() => {
                let (goal, length) = (&self.locate.ends[1], Num(self.path().length()));
                format!(
                    "The goal is out of reach: {reason}. This path of {length} ends {} short of it.",
                    Num(goal.at.distance(goal.asked))
                )
            }
            (PathEvent::Search(event), _) => self.search.sentence(*event, TRIANGLE),
            (PathEvent::Funnel(event), _) => self.funnel.sentence(event),
            (PathEvent::Lookup(event), _) => self.lookup.sentence(event),
            (PathEvent::Polyanya(event), _) => self.polyanya.sentence(event),
        }
    }

    fn show(&self, event: &PathEvent, view: &mut View) {
        view.total("Triangles", self.mesh.triangle_count());
        view.sketch.include(self.mesh.sketch());
        self.locate.draw_moves(&mut view.sketch);
        match event {
            PathEvent::Locate(event) => self.locate.show(event, view),
            PathEvent::Search(event) => self.search.show_step(*event, view),
            PathEvent::Funnel(event) => {
                view.total("Expanded", self.search.expanded());
                self.search.draw_result(&mut view.sketch);
                self.funnel.show(event, view);
            }
            PathEvent::Lookup(event) => self.lookup.show(event, view),
            PathEvent::Polyanya(event) => self.polyanya.show(event, view),
        }
        if self.is_done() {
            view.total("Length", Num(self.path().length()));
        }
    }

    fn reached(&self, event: &PathEvent) -> Vec<Reached> {
        match event {
            PathEvent::Search(event) => {
                let reached = self.search.reached(*event, TRIANGLE, |visit| visit.place.in_space());
                let area = |triangle| self.mesh.triangle(triangle).map(Position::in_space).into();
                reached.map(|node| Reached { area: area(node.subject.id), ..node }).into_iter().collect()
            }
            PathEvent::Polyanya(event) => self.polyanya.reached(event),
            _ => Vec::new(),
        }
    }

    fn bytes(&self) -> usize {
        self.locate.bytes() + self.search.bytes() + self.funnel.bytes() + self.polyanya.bytes() + self.lookup.bytes()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let own = match self.stage {
            Stage::Funnel => self.funnel.pick(probe),
            Stage::Polyanya => self.polyanya.pick(probe),
            Stage::Lookup => self.lookup.pick(probe),
            Stage::Locate | Stage::Search => None,
        };
        own.or_else(|| self.mesh.pick(probe))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        match self.stage {
            Stage::Locate => {}
            Stage::Search => self.search.describe_triangle(subject, view),
            Stage::Funnel => {
                self.search.describe_triangle(subject, view);
                self.funnel.describe(subject, view);
            }
            Stage::Lookup => self.lookup.describe(subject, view),
            Stage::Polyanya => self.polyanya.describe(subject, view),
        }
        self.mesh.describe(subject, view);
    }
}
