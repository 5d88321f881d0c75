use glam::DVec2;

use super::{Build, BuildEvent as Event, Stage};
use crate::machine::{At, Count, Cue, Explain, Layer, Num, Phase, Probe, Role, Subject, View};
use crate::terrain::Filter;
use crate::terrain::layers::{self, GRAPH, SCAN};
use crate::terrain::settings::TILE;
use crate::terrain::tile::Tile;

static SCANNING: Phase = Phase {
    name: "Scan",
    title: "Scan the columns",
    summary: "Finds every surface in every column, on every storey.",
    code: &[
        "cut the level into tiles",
        "for each tile:",
        "  cut triangles into its columns",
        "  merge the pieces that touch",
        "  each stretch's top is a surface",
    ],
};

static FILTERING: Phase = Phase {
    name: "Filter",
    title: "Filter the surfaces",
    summary: "Refuses the surfaces that cannot be stood on.",
    code: &[
        "for each tile, refuse a surface",
        "  that is too steep,",
        "  has too little headroom,",
        "  is under the terrain,",
        "  or touches a blocker",
    ],
};

static ERODING: Phase = Phase {
    name: "Edges",
    title: "Keep from the edges",
    summary: "Joins surfaces where the whole body can step, and keeps a radius from the rest.",
    code: &[
        "for each tile:",
        "  join surfaces side by side if",
        "    the step is low enough and",
        "    the body fits over both",
        "  refuse all within a radius of",
        "    a side that is not joined",
    ],
};

static EMPTYING: Phase = Phase {
    name: "Inside",
    title: "Look inside solids",
    summary: "Refuses the ground that runs on inside a rock or a wall.",
    code: &[
        "for each tile:",
        "  for each joined region:",
        "    test a few points of it",
        "    if inside a solid: refuse it",
    ],
};

static COVERING: Phase = Phase {
    name: "Nodes",
    title: "Place the nodes",
    summary: "Covers the ground with squares: large in the open, small where it is tight.",
    code: &[
        "for each tile:",
        "  for each surface not covered:",
        "    fit the largest square there",
        "    put a node in its middle",
    ],
};

static LINKING: Phase = Phase {
    name: "Links",
    title: "Link the nodes",
    summary: "Links nodes whose squares the agent can step between.",
    code: &["for each tile:", "  go round each node's square", "  link to each square stepped into"],
};

static FLOODING: Phase = Phase {
    name: "Islands",
    title: "Label the ground's islands",
    summary: "Finds what is joined to what. Roofs are kept, as islands of their own.",
    code: &["while a node has no label:", "  flood a new label from it", "the graph is ready"],
};

impl Build {
    fn current(&self) -> &Tile {
        &self.ground.tiles[self.tile]
    }

    fn refused(&self, filter: Option<Filter>) -> usize {
        self.current().own().filter(|(_, surface)| surface.refused == filter).count()
    }

    fn show_tile(&self, event: &Event, view: &mut View) {
        let (ground, tile) = (&self.ground, self.current());
        let middle = |surface| tile.column_of(surface).as_dvec2() + 0.5;
        view.drawn_variable(
            "tile",
            format!("{} of {}", self.done, if *event == Event::Linked { ground.tiles.len() } else { self.dirty.len() }),
            Role::Portal,
        );
        view.sketch.on(Layer::from(Role::Portal).weight(70)).boxes.push(ground.columns.region(self.tile, 0));
        if let Event::Scanned(triangles) = event {
            view.variable("triangles", triangles);
            // Every fourth column each way is enough to show what all are like.
            for (_, surface) in tile.own().filter(|(_, surface)| (tile.column_of(surface) % 4).to_array() == [0, 0]) {
                let [bottom, top] =
                    [surface.bottom.max(0.0), surface.top].map(|y| ground.columns.to_level(middle(surface), y));
                let ceiling = ground
                    .columns
                    .to_level(middle(surface), surface.ceiling.min(ground.columns.bounds.size().y as f32));
                view.sketch.on(SCAN.weight(60)).line(bottom, top).dot(top);
                view.sketch.on(SCAN.weight(30).opacity(25)).line(top, ceiling);
            }
        }
        view.drawn_variable("left", self.refused(None), layers::SURFACES.role);
        for filter in Filter::ALL {
            view.drawn_variable(
                filter.title().to_lowercase(),
                self.refused(Some(filter)),
                layers::refused(filter).role,
            );
        }
    }

    /// The nodes of the tiles covered so far, which have no numbers yet.
    fn show_patches(&self, view: &mut View) {
        for (index, tile) in self.ground.tiles.iter().enumerate() {
            for patch in &tile.patches {
                let corner = tile.column_of(&tile.surfaces[usize::from(patch.corner)]).as_dvec2();
                let y = tile.surfaces[usize::from(patch.middle)].y;
                let point = |share: DVec2| {
                    self.ground.lifted(self.ground.columns.to_level(corner + share * f64::from(patch.size), y))
                };
                view.sketch.on(GRAPH).dot(point(DVec2::splat(0.5)));
                if index == self.tile {
                    view.sketch.on(SCAN.weight(50)).outline(&[DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(point));
                }
            }
        }
    }
}

impl Explain for Build {
    fn cue(event: &Event) -> Cue {
        match event {
            Event::Began => SCANNING.line(0),
            Event::Scanned(_) => SCANNING.line(4),
            Event::Filtered => FILTERING.line(0),
            Event::Eroded => ERODING.line(4),
            Event::Emptied(_) => EMPTYING.line(2),
            Event::Covered => COVERING.line(3),
            Event::Linked => LINKING.line(2),
            Event::Flooded(island) => FLOODING.line(1).touching(Subject { kind: layers::NODE, id: island.seed }),
            Event::Finished => FLOODING.line(2),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let (ground, surfaces) = (&self.ground, |filter| Count(self.refused(filter), "surface"));
        match *event {
            Event::Began if self.dirty.len() < ground.tiles.len() => {
                format!(
                    "The edit touches {} of the {}. Only their columns are scanned again.",
                    self.dirty.len(),
                    Count(ground.tiles.len(), "tile")
                )
            }
            Event::Began => {
                let (count, cell, tiles) =
                    (ground.columns.count, Num(ground.settings.cell), Count(ground.tiles.len(), "tile"));
                format!("The level has {} × {} columns of {cell}, in {tiles} of {TILE} a side.", count.x, count.y)
            }
            Event::Scanned(triangles) => format!(
                "This tile's columns pass through {}, and hold {}.",
                Count(triangles, "triangle"),
                surfaces(None)
            ),
            Event::Filtered => {
                let [steep, low, buried, blocked] = [0, 1, 2, 3].map(|filter| self.refused(Some(Filter::ALL[filter])));
                format!(
                    "Refused here: {steep} too steep, {low} too low, {buried} under the terrain \
                     and {blocked} in a blocker. That leaves {}.",
                    surfaces(None)
                )
            }
            Event::Eroded => {
                format!(
                    "The agent's radius of {} takes {} from this tile, and leaves {}.",
                    Num(ground.settings.agent.radius),
                    surfaces(Some(Filter::Edge)),
                    self.refused(None)
                )
            }
            Event::Emptied(tests) => {
                format!("{} found {} inside a solid.", Count(tests, "test"), surfaces(Some(Filter::Inside)))
            }
            Event::Covered => format!(
                "This tile has {} left, and needs {} for them.",
                surfaces(None),
                Count(self.current().patches.len(), "node")
            ),
            Event::Linked => {
                let first = ground.starts[ground.first_node[self.tile] as usize] as usize;
                format!(
                    "This tile's {} have {} between them.",
                    Count(self.current().patches.len(), "node"),
                    Count(ground.targets.len() - first, "link end")
                )
            }
            Event::Flooded(island) => {
                let seed = At(ground.nodes[island.seed as usize].position);
                format!("Island {} spreads from {seed} over {}.", island.label, Count(island.size, "node"))
            }
            Event::Finished => {
                let (nodes, links) = (Count(ground.nodes.len(), "node"), Count(ground.link_count(), "link"));
                format!("The graph has {nodes} and {links}, on {}.", Count(ground.island_count(), "island"))
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        if self.stage == Stage::Done {
            view.sketch.include(self.ground.sketch());
        } else {
            self.ground.draw_surfaces(&mut view.sketch);
            self.ground.draw_graph(&mut view.sketch);
        }
        match event {
            Event::Began => {
                view.sketch
                    .on(Layer::from(Role::Portal).weight(50))
                    .boxes
                    .extend(self.dirty.iter().map(|tile| self.ground.columns.region(*tile, 0)));
            }
            Event::Flooded(_) | Event::Finished => view.variable("islands", self.ground.island_count()),
            _ => self.show_tile(event, view),
        }
        if self.stage == Stage::Cover {
            self.show_patches(view);
        }
        view.total("Nodes", self.ground.tiles.iter().map(|tile| tile.patches.len()).sum::<usize>());
        view.total("Links", self.ground.link_count());
    }

    fn bytes(&self) -> usize {
        // Each stage changes every tile, so a checkpoint shares most of its tiles with the next.
        let tiles: usize = self.dirty.iter().map(|tile| self.ground.tiles[*tile].bytes()).sum();
        tiles / 4 + size_of_val(&self.ground.targets[..]) + 2 * size_of_val(&self.ground.starts[..])
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.ground.pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.ground.describe(subject, view);
    }
}
