use glam::IVec3;

use super::{Build, BuildEvent as Event, Stage};
use crate::flight::layers::{FREE, INSIDE, OPEN, SKIN};
use crate::flight::volume::chunk::{Chunk, Node};
use crate::flight::{Cube, Split, Volume};
use crate::machine::{At, Count, Cue, Explain, Layer, Num, Phase, Role, Subject, Timeline, View};

static SPLIT: Phase = Phase {
    name: "Split",
    title: "Split the octree",
    summary: "Divides space finely only where a solid's surface passes.",
    code: &[
        "cut the bounds into chunks",
        "for each chunk near a solid:",
        "  while a node touches a solid:",
        "    if its children are cells:",
        "      block those that touch",
        "    else: split it in eight",
        "every other leaf is free",
    ],
};

static FILL: Phase = Phase {
    name: "Inside",
    title: "Fill the insides",
    summary: "Blocks the leaves that a solid's skin encloses.",
    code: &[
        "for each chunk:",
        "  group its free leaves in regions",
        "  test a few points of each",
        "  if all are outside: keep them",
        "  else: block those inside",
    ],
};

static FLOOD: Phase = Phase {
    name: "Flood",
    title: "Label the islands",
    summary: "Finds sealed pockets, so that an impossible query fails at once.",
    code: &[
        "join regions across chunk faces",
        "while a region has no label:",
        "  flood a new label from it",
        "the volume is ready",
    ],
};

impl Build {
    /// A cube of the chunk being split, in the whole frame's cells.
    fn placed(&self, cube: Cube) -> Cube {
        Cube {
            min: cube.min + self.current().map_or(IVec3::ZERO, |chunk| self.volume.frame.chunk_cube(chunk).min),
            ..cube
        }
    }

    fn show_chunk(&self, chunk: &Chunk, root: Cube, view: &mut View) {
        let waiting: Vec<_> = self.splitter.waiting().map(|cube| self.placed(cube)).collect();
        chunk.walk(chunk.root, root, &|_| true, &mut |node, cube| {
            let layer = match node {
                _ if waiting.contains(&cube) => OPEN,
                Node::SKIN => SKIN,
                Node::INSIDE => INSIDE,
                _ => FREE,
            };
            view.sketch.on(layer).boxes.push(self.volume.frame.bounds_of(cube));
        });
        view.sketch.on(Role::Portal).boxes.push(self.volume.frame.bounds_of(root));
    }

    fn finished(&self) -> Option<&Volume> {
        (self.stage == Stage::Done).then_some(&self.volume)
    }
}

impl Explain for Build {
    fn cue(event: &Event) -> Cue {
        match event {
            Event::Began(_) => SPLIT.line(0),
            Event::Gathered { .. } => SPLIT.line(1),
            Event::Split(split) => SPLIT.line(if split.cube.size == 2 { 4 } else { 5 }),
            Event::Grown => SPLIT.line(6),
            Event::Filled { tested: 0, .. } => FILL.line(1),
            Event::Filled { blocked, .. } => FILL.line(if *blocked == 0 { 3 } else { 4 }),
            Event::Joined => FLOOD.line(0),
            Event::Flooded(_) => FLOOD.line(2),
            Event::Finished => FLOOD.line(3),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let frame = &self.volume.frame;
        let middle = |cube| At(frame.bounds_of(cube).center());
        match *event {
            Event::Began(dirty) if dirty < frame.chunk_count() => {
                format!(
                    "The edit touches {dirty} of the {}. Only those are built again.",
                    Count(frame.chunk_count(), "chunk")
                )
            }
            Event::Began(chunks) => {
                let (IVec3 { x, y, z }, side) = (frame.cells(), 1 << frame.depth());
                let (cell, chunks) = (Num(frame.cell()), Count(chunks, "chunk"));
                format!(
                    "The bounds hold {x} × {y} × {z} cells of {cell}, in {chunks} of {side} cells a side. \
                     Each is the root of an octree."
                )
            }
            Event::Gathered { cube, pieces } => {
                format!(
                    "The chunk at {} comes within the agent's radius of {}, so it will split.",
                    middle(cube),
                    Count(pieces, "piece")
                )
            }
            Event::Split(Split { cube, pieces, touched }) => {
                let (side, touching) = (Num(f64::from(cube.size) * frame.cell()), touched.count_ones());
                let fate = if cube.size == 2 { "are single cells, so they are blocked" } else { "will split in turn" };
                format!(
                    "The node of side {side} at {} is near {}. {touching} of its 8 children touch and {fate}.",
                    middle(self.placed(cube)),
                    Count(pieces, "piece")
                )
            }
            Event::Grown => {
                "No node is left to split. The skins are blocked, but the leaves within them still count as free."
                    .into()
            }
            Event::Filled { cube, regions, tested, blocked } => {
                let (at, regions) = (middle(cube), Count(regions, "region"));
                match (tested, blocked) {
                    (0, _) if !self.volume.settings.fill => {
                        format!("The chunk at {at} has {regions}. Filling is off, so all stay free.")
                    }
                    (_, 0) => format!(
                        "The chunk at {at} has {regions}, and {} found none inside a solid.",
                        Count(tested, "test")
                    ),
                    _ => format!(
                        "The chunk at {at} has {regions}. {} put {} inside a solid.",
                        Count(tested, "test"),
                        Count(blocked, "leaf")
                    ),
                }
            }
            Event::Joined => {
                format!("{} of regions meet at the faces between chunks.", Count(self.volume.joins.len(), "pair"))
            }
            Event::Flooded(island) => {
                format!("Island {} spreads through {}.", island.label, Count(island.size, "region"))
            }
            Event::Finished => {
                let census = self.volume.census();
                let (free, islands) = (Count(census.free_leaves, "free leaf"), Count(census.islands, "island"));
                format!("The volume has {free} on {islands}, where a grid has {}.", Count(census.cells, "cell"))
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        let (frame, root) = (&self.volume.frame, self.current().map(|chunk| self.volume.frame.chunk_cube(chunk)));
        match (*event, root) {
            (Event::Began(_), _) => {
                view.sketch
                    .on(Role::Portal)
                    .boxes
                    .extend(self.dirty.iter().map(|chunk| frame.bounds_of(frame.chunk_cube(*chunk))));
            }
            (Event::Gathered { pieces, .. }, Some(root)) => {
                view.variable("pieces", pieces);
                self.show_chunk(&self.splitter.chunk, root, view);
            }
            (Event::Split(Split { cube, pieces, touched }), Some(root)) => {
                view.drawn_variable("node", At(frame.bounds_of(self.placed(cube)).center()), Role::Current);
                view.variable("side, in cells", cube.size);
                view.variable("pieces", pieces);
                view.variable("children touched", format!("{touched:08b}"));
                view.drawn_variable("waiting", self.splitter.waiting().count(), Role::Open);
                self.show_chunk(&self.splitter.chunk, root, view);
                view.sketch.on(Layer::from(Role::Current)).boxes.push(frame.bounds_of(self.placed(cube)));
            }
            (Event::Filled { cube, regions, tested, blocked }, _) => {
                view.variable("regions", regions);
                view.variable("points tested", tested);
                view.drawn_variable("leaves blocked", blocked, INSIDE.role);
                self.show_chunk(&self.volume.chunks[frame.chunk_at(cube.min)], cube, view);
            }
            (Event::Flooded(island), _) => {
                view.drawn_variable("island", island.label, Role::Current);
                let first = &self.volume.first_region;
                let holds = |chunk: &usize| {
                    (first[*chunk]..first[chunk + 1]).any(|at| self.volume.islands.label(at) == Some(island.label))
                };
                let chunks =
                    (0..frame.chunk_count()).filter(holds).map(|chunk| frame.bounds_of(frame.chunk_cube(chunk)));
                view.sketch.on(Layer::from(Role::Current).weight(50).opacity(50)).boxes.extend(chunks);
            }
            _ => {}
        }
        view.total("Chunks begun", format!("{} of {}", self.next, self.dirty.len()));
        view.total("Islands", self.volume.islands.count());
    }

    fn bytes(&self) -> usize {
        self.own_bytes() + self.volume.own_bytes()
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Some(volume) = self.finished() {
            volume.describe(subject, view);
        }
    }

    fn step_into(&self, subject: Subject) -> Option<Timeline> {
        std::sync::Arc::new(self.finished()?.clone()).step_into(subject)
    }
}
