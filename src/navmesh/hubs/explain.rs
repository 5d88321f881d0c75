use super::{HubEvent as Event, Indexing};
use crate::machine::{At, Count, Cue, Explain, Layer, Num, Phase, Probe, Role, Subject, View};
use crate::navmesh::layers::CORNER;

static LINKS: Phase = Phase {
    name: "Sight lines",
    title: "Visibility graph",
    summary: "Links the corners that a path could run between.",
    code: &["for each corner:", "  link it to those that it sees,", "  if the line grazes both"],
};

static HUBS: Phase = Phase {
    name: "Hubs",
    title: "Hub labels",
    summary: "Gives any two corners a shared hub on their way.",
    code: &[
        "while a path has no hub on it:",
        "  take a corner that many pass",
        "  add it to their ends' labels",
        "the index is ready",
    ],
};

const LINES: Layer = Layer::new("Sight lines", Role::Parent);

impl Indexing {
    fn place(&self, corner: u32) -> glam::DVec2 {
        self.corners.all[corner as usize].at
    }

    fn newest_links(&self, corner: u32) -> impl Iterator<Item = [u32; 2]> {
        self.pairs.iter().rev().step_by(2).copied().take_while(move |pair| pair[0] == corner)
    }

    fn mean_label(&self) -> Num {
        Num(self.entries as f64 / self.corners.all.len().max(1) as f64)
    }
}

impl Explain for Indexing {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Linked(id) => LINKS.line(1).touching(Subject { kind: CORNER, id }),
            Event::Chose(id) => HUBS.line(2).touching(Subject { kind: CORNER, id }),
            Event::Finished => HUBS.line(3),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        match (*event, self.index()) {
            (Event::Linked(corner), _) => {
                let (at, links) = (At(self.place(corner)), Count(self.newest_links(corner).count(), "other corner"));
                format!("Corner {corner} at {at} sees {links} along a line that grazes both.")
            }
            (Event::Chose(corner), _) => {
                let labels = Count(self.tree().count(), "label");
                format!(
                    "Corner {corner} is the next hub, and joins {labels}. The other corners reach it through earlier hubs."
                )
            }
            (Event::Finished, Some(index)) => {
                format!(
                    "The index is ready. A label has {} hubs on average, and all take {} MiB.",
                    self.mean_label(),
                    Num(index.bytes() as f64 / f64::from(1 << 20))
                )
            }
            (Event::Finished, None) => {
                "This level is so open that an index would be too large. Polyanya will do.".into()
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        view.sketch.include(self.mesh.sketch());
        view.total("Corners", self.corners.all.len());
        view.total("Hubs a label", self.mean_label());
        let line = |pair: [u32; 2]| pair.map(|corner| self.place(corner));
        let corner = match *event {
            Event::Linked(corner) => {
                view.sketch.on(LINES).segments(self.pairs.iter().rev().step_by(2).take(20_000).copied().map(line));
                view.sketch.on(Role::Good).segments(self.newest_links(corner).map(line));
                corner
            }
            Event::Chose(corner) => {
                view.sketch
                    .on(Layer::from(Role::Good).weight(70))
                    .segments(self.tree().map(|visit| line([visit.parent, visit.node])));
                corner
            }
            Event::Finished => return,
        };
        view.drawn_variable(CORNER, corner, Role::Current);
        view.sketch.on(Role::Current).dot(self.place(corner));
    }

    fn bytes(&self) -> usize {
        let labels = if self.index.is_some() { 0 } else { self.entries * size_of::<super::Entry>() };
        labels + size_of_val(&self.pairs[..]) + 48 * self.counts.len() + self.search.bytes()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        probe.nearest(CORNER, (0..).zip(self.corners.all.iter().map(|corner| corner.at)))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Some(corner) = self.corners.all.get(subject.id as usize).filter(|_| subject.kind == CORNER) {
            let finished = self.index().map(|index| index.label(subject.id).len());
            view.variable(
                "hubs",
                finished.or(self.search.graph.labels.get(subject.id as usize).map(Vec::len)).unwrap_or(0),
            );
            view.sketch.on(Role::Selected).dot(corner.at);
        }
    }
}
