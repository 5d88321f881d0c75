//! The Terrain lab: a ground graph that follows every edit and answers for any spot, one query on it, and a walker.

mod brush;
mod panel;

use std::sync::Arc;

use egui::Ui;
use glam::DVec3;
use macroquad::input::KeyCode;

use super::{Bench, LabView};
use crate::app::commands::{Command, Tool};
use crate::app::space::{Solved, SpaceEnds, Staged, World};
use crate::app::stage::{Claim, Pointer};
use crate::machine::{Layer, Role, Sketch, Timeline, View};
use crate::picture::SOLIDS;
use crate::scene::terrain::TerrainSettings;
use crate::scene::{Document, LabError, Level, Scene};
use crate::terrain::{Build, Filter, Ground, Pathfinder, Spot, Walk, layers};
use brush::Brush;

const WHY: Tool = Tool { name: "Ask why", icon: egui_phosphor::regular::QUESTION, key: KeyCode::Q };
const SCULPT: Tool = Tool { name: "Sculpt the terrain", icon: egui_phosphor::regular::MOUNTAINS, key: KeyCode::B };

#[derive(Clone)]
struct Land {
    ground: Arc<Ground>,
    /// How many surfaces each filter refused.
    refused: [usize; 6],
}

impl World for Land {
    type Settings = TerrainSettings;
    type Build = Build;
    type Query = Pathfinder;

    fn settings(scene: &Scene) -> TerrainSettings {
        scene.terrain.clone()
    }

    fn is_of(&self, level: &Level) -> bool {
        Arc::ptr_eq(self.ground.space(), &level.space())
            && *self.ground.settings() == level.scene.terrain.ground(&level.scene.space())
    }

    fn build(level: &Level, earlier: Option<&Self>) -> Result<Build, LabError> {
        let wanted = level.scene.terrain.ground(&level.scene.space());
        Ok(earlier.map_or_else(
            || Build::new(level.space(), wanted),
            |land| Build::edit(&land.ground, level.space(), wanted),
        )?)
    }

    fn of(build: &Build) -> Self {
        // Its picture is made here, off the drawing thread, and the clone shares it.
        build.ground().sketch();
        Self { ground: Arc::new(build.ground().clone()), refused: build.ground().tally().0 }
    }

    fn query(&self, settings: &TerrainSettings) -> (Pathfinder, [DVec3; 2]) {
        (settings.pathfinder(&self.ground), settings.ends(&self.ground))
    }
}

#[derive(Default)]
pub struct TerrainLab {
    staged: Staged<Land>,
    handles: SpaceEnds,
    brush: Brush,
    /// The places that were asked about, the latest last. They are kept as points, so that they outlast an edit.
    questions: Vec<DVec3>,
}

/// The running walk, told what changed; or a new one, since a change of method is there to be watched from the start.
fn walk_on(new: &Solved<Land>, running: Option<(Solved<Land>, Timeline)>, seed: u64) -> Timeline {
    let fresh = new.settings.walk(&new.built.world.ground, seed);
    let method = |settings: &TerrainSettings| (settings.from, settings.naive, settings.skip.clone(), settings.budget);
    let Some((_, mut walk)) = running.filter(|(old, _)| method(&old.settings) == method(&new.settings)) else {
        return Timeline::simulate(fresh, Walk::TICK);
    };
    walk.act(move |walk: &mut Walk| {
        (walk.limits, walk.steering) = (fresh.limits, fresh.steering.clone());
        walk.send(Arc::clone(fresh.ground()), fresh.goal());
    });
    walk
}

impl TerrainLab {
    fn ends(&self, document: &Document) -> Option<[DVec3; 2]> {
        let (settings, [from, to]) = (&document.scene().terrain, self.staged.solved()?.ends);
        Some([settings.from.unwrap_or(from), settings.to.unwrap_or(to)])
    }

    /// The ground, and the surface at each place that was asked about.
    fn asked_spots(&self) -> Option<(&Ground, Vec<Option<Spot>>)> {
        let ground = &*self.staged.world()?.ground;
        Some((ground, self.questions.iter().map(|at| ground.spot_near(*at)).collect()))
    }
}

impl LabView for TerrainLab {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let seed = bench.document.scene().seed();
        self.staged.update(bench, |new, running| walk_on(new, running, seed));
        if *bench.tool != WHY {
            self.questions.clear();
        }
        false
    }

    fn doing(&self) -> Option<String> {
        self.staged.doing()
    }

    fn panel(&mut self, ui: &mut Ui, bench: &mut Bench) {
        match *bench.tool {
            WHY => self.answers(ui),
            SCULPT => self.brush.panel(ui, bench.document),
            _ => {}
        }
        let mut settings = bench.document.scene().terrain.clone();
        self.controls(ui, &mut settings, bench.document);
        if settings != bench.document.scene().terrain {
            bench.document.edit("Change the settings", |scene| scene.terrain = settings);
        }
    }

    fn tools(&self, _: &Document) -> &'static [Tool] {
        &[WHY, SCULPT]
    }

    fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench) -> Claim {
        let pointed = bench.space.ground((&pointer.probe).into());
        match *bench.tool {
            SCULPT => self.brush.pointer(pointer, bench.document),
            WHY => {
                if pointer.input.left.clicked() {
                    self.questions.drain(..self.questions.len().saturating_sub(1));
                    self.questions.extend(pointed);
                }
                Some("Click: ask about this spot  •  Right drag: orbit")
            }
            Tool::SELECT => {
                let (claim, moved) = self.handles.pointer(self.ends(bench.document)?, true, pointer, bench.space);
                let sent =
                    pointed.filter(|_| bench.space.is_right_click(pointer.input)).map(|at| (1, bench.space.snap(at)));
                if let Some((end, at)) = moved.or(sent) {
                    bench
                        .document
                        .edit("Move an end", |scene| *[&mut scene.terrain.from, &mut scene.terrain.to][end] = Some(at));
                }
                claim
            }
            _ => None,
        }
    }

    fn obey(&mut self, command: Command, bench: &mut Bench) -> bool {
        command == Command::NextAlgorithm
            && bench
                .document
                .edit("Change the method", |scene| scene.terrain.naive = panel::method_after(scene.terrain.naive))
    }

    fn draw(&mut self, bench: &mut Bench, sketch: &mut Sketch) {
        if let Some(ends) = self.ends(bench.document) {
            self.handles.draw(ends, sketch);
        }
        self.brush.draw(sketch);
        if let Some((ground, spots)) = self.asked_spots() {
            let mut view = View::default();
            for spot in spots.iter().flatten() {
                ground.describe(spot.subject(), &mut view);
            }
            view.sketch.on(Role::Guide).polyline(&self.questions);
            for (at, name) in self.questions.iter().zip(["A", "B"]) {
                view.sketch.on(Role::Selected).dot(*at).label(*at, name);
            }
            sketch.include(&Arc::new(view.sketch));
        }
        let walk = bench.debugger.root().filter(|root| root.tick().is_some()).and_then(Timeline::machine::<Walk>);
        bench.space.chased = walk.map(|walk| [walk.position(), walk.heading()]);
    }

    fn legend(&self, _: &Document) -> Vec<Layer> {
        [SOLIDS, layers::island(0)].into_iter().chain(Filter::ALL.map(layers::refused)).chain([layers::PATH]).collect()
    }

    fn how_to_begin(&self, document: &Document) -> Option<&'static str> {
        let advice = "Press R and drag on the floor to raise a box, or add hills under Level. \
                      Then press Q and click any spot to learn why it has a node or none.";
        document.level().space().solids().is_empty().then_some(advice)
    }

    fn timing(&self) -> String {
        self.staged.timing("graph")
    }
}
