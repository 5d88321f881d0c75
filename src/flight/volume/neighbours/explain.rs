use std::sync::Arc;

use super::{NeighbourEvent as Event, NeighbourSearch};
use crate::flight::layers::{LEAF, OPEN};
use crate::flight::{Cube, Leaf, Structure, Volume};
use crate::machine::{
    At, Count, Cue, Explain, Layer, Machine, Num, Phase, Progress, Role, Status, Subject, Timeline, View,
};

static NEIGHBOURS: Phase = Phase {
    name: "Neighbours",
    title: "Find the neighbours",
    summary: "Finds the leaves across each face through the tree, whatever their size.",
    code: &[
        "for each of the six faces:",
        "  if it is on the edge: skip it",
        "  go down toward the cell across,",
        "    no deeper than this leaf",
        "  while a node waits:",
        "    if branch: its near side waits",
        "    else if blocked: skip it",
        "    else: it is a neighbour",
    ],
};

const FACES: [&str; 6] = ["-x", "+x", "-y", "+y", "-z", "+z"];
const LINKS: Layer = Layer::new("", Role::Good);

impl Volume {
    fn subject(&self, subject: Subject) -> Option<Leaf> {
        self.leaf(subject.id).filter(|_| subject.kind == LEAF)
    }

    /// Adds a leaf's size and island, and draws its links.
    pub(crate) fn describe(&self, subject: Subject, view: &mut View) {
        let Some(leaf) = self.subject(subject) else { return };
        let mut neighbours = Vec::new();
        self.neighbours(leaf.cube, &mut neighbours);
        let bounds = self.frame.bounds_of(leaf.cube);
        view.variable("centre", At(bounds.center()));
        view.variable("side", Num(f64::from(leaf.cube.size) * self.frame.cell()));
        view.variable("island", self.island(leaf).map_or("none".into(), |island| island.to_string()));
        view.drawn_variable("neighbours", neighbours.len(), LINKS.role);
        self.link(leaf.cube, &neighbours, view);
        view.sketch.on(Role::Selected).boxes.push(bounds);
    }

    /// The search for a leaf's neighbours, step by step.
    pub(crate) fn step_into(self: &Arc<Self>, subject: Subject) -> Option<Timeline> {
        let leaf = self.subject(subject).filter(|_| self.settings.structure == Structure::Octree)?;
        Timeline::record(NeighbourSearch::new(Arc::clone(self), leaf.cube), &Progress::default())
    }

    fn link(&self, from: Cube, neighbours: &[Leaf], view: &mut View) {
        for bounds in neighbours.iter().map(|leaf| self.frame.bounds_of(leaf.cube)) {
            view.sketch
                .on(LINKS.weight(60))
                .line(self.frame.bounds_of(from).center(), bounds.center())
                .dot(bounds.center());
            view.sketch.on(LINKS.weight(40).opacity(40)).boxes.push(bounds);
        }
    }
}

impl NeighbourSearch<Arc<Volume>> {
    /// The neighbours so far, by running the search again up to where it stands.
    fn found(&self) -> Vec<Leaf> {
        let (mut again, mut found) = (NeighbourSearch::new(&*self.volume, self.cube), Vec::new());
        let mut keep = |event| found.extend(if let Event::Found(leaf) = event { Some(leaf) } else { None });
        while again.step(&mut keep) == Status::Running
            && !(again.faces == self.faces && again.waiting().eq(self.waiting()))
        {}
        found
    }

    fn compared(&self, cube: Cube) -> String {
        match cube.size {
            size if size > self.cube.size => format!("{} times as wide", size / self.cube.size),
            size if size < self.cube.size => format!("1/{} as wide", self.cube.size / size),
            _ => "of the same size".into(),
        }
    }
}

impl Explain for NeighbourSearch<Arc<Volume>> {
    fn cue(event: &Event) -> Cue {
        match event {
            Event::Edge => NEIGHBOURS.line(1),
            Event::Opened(_) => NEIGHBOURS.line(5),
            Event::Blocked(_) => NEIGHBOURS.line(6),
            Event::Found(leaf) => NEIGHBOURS.line(7).touching(Subject { kind: LEAF, id: leaf.id }),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let face = FACES[self.faces - 1];
        match *event {
            Event::Edge => format!("The {face} face is on the edge of the volume, so nothing lies across it."),
            Event::Opened(cube) => format!(
                "Across the {face} face is a branch {}. With its unblocked children on this side, {} now waiting.",
                self.compared(cube),
                format_args!("{} {}", Count(self.count, "node"), if self.count == 1 { "is" } else { "are" })
            ),
            Event::Blocked(cube) => format!("Across the {face} face is a blocked leaf {}.", self.compared(cube)),
            Event::Found(leaf) => {
                format!("Across the {face} face is free leaf {}, {}: a neighbour.", leaf.id, self.compared(leaf.cube))
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        let (frame, found) = (&self.volume.frame, self.found());
        view.variable("face", FACES[self.faces - 1]);
        view.drawn_variable("waiting", self.count, OPEN.role);
        view.drawn_variable("neighbours", found.len(), LINKS.role);
        self.volume.link(self.cube, &found, view);
        view.sketch.on(OPEN).boxes.extend(self.waiting().map(|cube| frame.bounds_of(cube)));
        view.sketch.on(Role::Selected).boxes.push(frame.bounds_of(self.cube));
        if let Event::Opened(cube) | Event::Blocked(cube) | Event::Found(Leaf { cube, .. }) = *event {
            let above =
                (cube.size.trailing_zeros() + 1..=frame.depth()).map(|level| Cube::holding(cube.min, 1 << level));
            view.sketch.on(Layer::new("Way down", Role::Guide)).boxes.extend(above.map(|cube| frame.bounds_of(cube)));
            let role = if matches!(event, Event::Blocked(_)) { Role::Bad } else { Role::Current };
            view.sketch.on(role).boxes.push(frame.bounds_of(cube));
        }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.volume.describe(subject, view);
    }
}
