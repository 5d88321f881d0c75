use super::{Lookup, LookupEvent as Event};
use crate::geometry::polyline_length;
use crate::machine::{Count, Cue, Explain, Layer, Num, Phase, Probe, Role, Subject, View};
use crate::navmesh::layers::{CORNER, PATH};

static LOOKUP: Phase = Phase {
    name: "Look up",
    title: "Looking it up",
    summary: "Meets at a hub, with no search.",
    code: &[
        "find the corners the start sees",
        "for each: price its hubs",
        "find the corners the goal sees",
        "for each: match its hubs",
        "go through the cheapest hub",
    ],
};

const SEEN: Layer = Layer::new("In sight", Role::Open).weight(70);

impl Lookup {
    /// Draws the ways from a corner to each of its hubs, and returns how many those are.
    fn draw_label(&self, corner: u32, role: Role, view: &mut View) -> Option<usize> {
        let index = self.index.as_ref()?;
        view.sketch.on(role).dot(index.corners.all.get(corner as usize)?.at);
        for entry in index.label(corner) {
            let way: Vec<_> =
                index.way(corner, entry.hub).map(|corner| index.corners.all[corner as usize].at).collect();
            view.sketch.on(Layer::from(role).weight(60)).polyline(&way).dots(&way[way.len() - 1..]);
        }
        Some(index.label(corner).len())
    }
}

impl Explain for Lookup {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Swept(end) => LOOKUP.line(2 * end),
            Event::Priced(id) => LOOKUP.line(1).touching(Subject { kind: CORNER, id }),
            Event::Matched(id) => LOOKUP.line(3).touching(Subject { kind: CORNER, id }),
            Event::Finished => LOOKUP.line(4),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let hubs = |corner| Count(self.index.as_ref().map_or(0, |index| index.label(corner).len()), "hub");
        match *event {
            Event::Swept(_) if self.best.0.is_finite() => "The ends see each other, so the index is not needed.".into(),
            Event::Swept(end) => format!(
                "The {} sees {} that a path could turn at.",
                ["start", "goal"][end],
                Count(self.seen[end].len(), CORNER)
            ),
            Event::Priced(corner) => {
                format!("Corner {corner} lists {}. Each keeps its lowest price from the start.", hubs(corner))
            }
            Event::Matched(corner) => format!(
                "Corner {corner} lists {}. The best path through a priced hub is now {}.",
                hubs(corner),
                Num(self.best.0)
            ),
            Event::Finished => {
                format!(
                    "The shortest path is {} long. It took reading {}, and no search.",
                    Num(polyline_length(&self.path)),
                    Count(self.expanded(), "label")
                )
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        let Some(index) = &self.index else { return };
        for (end, seen) in self.ends.iter().zip(&self.seen) {
            view.sketch.on(SEEN).segments(seen.iter().map(|corner| [end.at, index.corners.all[*corner as usize].at]));
        }
        if let Event::Priced(corner) | Event::Matched(corner) = *event {
            view.drawn_variable(CORNER, corner, Role::Current);
            self.draw_label(corner, Role::Current, view);
        }
        view.drawn_variable("best path", Num(self.best.0), Role::Path);
        view.total("Labels", self.expanded());
        if self.best.0.is_finite() {
            let mut path = Vec::new();
            self.trace(index, &mut path);
            view.sketch.on(PATH).polyline(&path).dots(&path);
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.prices[..])
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let corners = &self.index.as_ref()?.corners.all;
        probe.nearest(CORNER, self.seen.iter().flatten().map(|corner| (*corner, corners[*corner as usize].at)))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Some(hubs) =
            (subject.kind == CORNER).then(|| self.draw_label(subject.id, Role::Selected, view)).flatten()
        {
            view.variable("hubs", hubs);
        }
    }
}
