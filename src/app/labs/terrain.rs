//! The Terrain lab: a ground graph that follows every edit and answers for any spot, one query on it, and a walker.

mod brush;
mod panel;

use std::sync::Arc;
use std::time::Instant;

use egui::Ui;
use glam::DVec3;
use macroquad::input::KeyCode;

use super::{Bench, LabView};
use crate::app::commands::Tool;
use crate::app::space::SpaceEnds;
use crate::app::stage::{Claim, Pointer};
use crate::app::worker::Worker;
use crate::machine::{Layer, Machine, Progress, Role, Sketch, Timeline, View};
use crate::picture::SOLIDS;
use crate::scene::terrain::TerrainSettings;
use crate::scene::{Document, LabError, Level};
use crate::space::Space;
use crate::terrain::{Build, Filter, Ground, Spot, Walk, layers};
use brush::Brush;

const WHY: Tool = Tool { name: "Ask why", icon: egui_phosphor::regular::QUESTION, key: KeyCode::Q };
const SCULPT: Tool = Tool { name: "Sculpt the terrain", icon: egui_phosphor::regular::MOUNTAINS, key: KeyCode::B };

/// A recorded generation with its ground. Queries on the same ground share it.
#[derive(Clone)]
struct Built {
    timeline: Timeline,
    ground: Arc<Ground>,
    /// How many surfaces each filter refused.
    refused: [usize; 6],
    millis: f64,
}

/// The generation and the query, for some settings.
struct Solved {
    built: Built,
    timeline: Timeline,
    settings: TerrainSettings,
    ends: [DVec3; 2],
    micros: f64,
}

#[derive(Default)]
pub struct TerrainLab {
    asked: Option<(Arc<Space>, TerrainSettings)>,
    worker: Worker<Result<Solved, LabError>>,
    solved: Option<Solved>,
    /// Whether the next generation starts from nothing, and whether the walker then goes back to the start.
    rebuilds: bool,
    restarts: bool,
    handles: SpaceEnds,
    brush: Brush,
    /// The places that were asked about, the latest last. They are kept as points, so that they outlast an edit.
    questions: Vec<DVec3>,
}

fn solve(level: &Level, known: Option<Built>, progress: &Progress) -> Result<Solved, LabError> {
    let (space, settings, began) = (level.space(), level.scene.terrain.clone(), Instant::now());
    let wanted = settings.ground(&level.scene.space());
    let built = match known {
        Some(known) if Arc::ptr_eq(known.ground.space(), &space) && *known.ground.settings() == wanted => known,
        _ => {
            let build = known.map_or_else(
                || Build::new(Arc::clone(&space), wanted),
                |known| Build::edit(&known.ground, Arc::clone(&space), wanted),
            )?;
            let timeline = Timeline::record(build, progress).ok_or(LabError::Cancelled)?;
            let (ground, millis) =
                (timeline.result::<Build>().ok_or(LabError::Cancelled)?.ground(), began.elapsed().as_secs_f64() * 1e3);
            // Its picture is made here, off the drawing thread, and the clone shares it.
            ground.sketch();
            Built { refused: ground.tally().0, ground: Arc::new(ground.clone()), timeline, millis }
        }
    };
    let mut finder = settings.pathfinder(&built.ground);
    let query = Timeline::record(finder.clone(), progress).ok_or(LabError::Cancelled)?;
    // Timed apart from the recording, to show what a game would pay.
    let began = Instant::now();
    finder.run();
    let micros = began.elapsed().as_secs_f64() * 1e6;
    Ok(Solved {
        timeline: built.timeline.clone().then(query),
        ends: settings.ends(&built.ground),
        built,
        settings,
        micros,
    })
}

impl TerrainLab {
    /// Puts a new generation and query in front of the walk, and tells the walker what changed.
    fn take_up(&mut self, new: Solved, bench: &mut Bench) {
        let fresh = new.settings.walk(&new.built.ground, bench.document.scene().seed());
        // A switch that changes the method is there to be watched from the start.
        let method =
            |settings: &TerrainSettings| (settings.from, settings.naive, settings.skip.clone(), settings.budget);
        let goes_on = !std::mem::take(&mut self.restarts)
            && self.solved.as_ref().is_some_and(|old| method(&old.settings) == method(&new.settings));
        let walk = match bench.debugger.root().and_then(Timeline::simulation).filter(|_| goes_on) {
            None => Timeline::simulate(fresh, Walk::TICK),
            Some(mut walk) => {
                walk.act(move |walk: &mut Walk| {
                    (walk.limits, walk.steering) = (fresh.limits, fresh.steering.clone());
                    walk.send(Arc::clone(fresh.ground()), fresh.goal());
                });
                walk
            }
        };
        bench.debugger.load(new.timeline.clone().then(walk));
        self.solved = Some(new);
    }

    fn ends(&self, document: &Document) -> Option<[DVec3; 2]> {
        let (settings, [from, to]) = (&document.scene().terrain, self.solved.as_ref()?.ends);
        Some([settings.from.unwrap_or(from), settings.to.unwrap_or(to)])
    }

    /// The ground, and the surface at each place that was asked about.
    fn asked_spots(&self) -> Option<(&Ground, Vec<Option<Spot>>)> {
        let ground = &*self.solved.as_ref()?.built.ground;
        Some((ground, self.questions.iter().map(|at| ground.spot_near(*at)).collect()))
    }
}

impl LabView for TerrainLab {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let level = bench.document.level();
        let (space, settings) = (level.space(), level.scene.terrain.clone());
        if !self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(&asked.0, &space) && asked.1 == settings) {
            let known =
                self.solved.as_ref().filter(|_| !std::mem::take(&mut self.rebuilds)).map(|solved| solved.built.clone());
            let level = level.clone();
            self.worker.submit(move |progress| solve(&level, known, progress));
            self.asked = Some((space, settings));
        }
        match self.worker.poll() {
            Some(Ok(solved)) => self.take_up(solved, bench),
            Some(Err(error)) => bench.notices.error(error),
            None => {}
        }
        if *bench.tool != WHY {
            self.questions.clear();
        }
        false
    }

    fn doing(&self) -> Option<String> {
        self.worker.doing()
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
            WHY if pointer.input.left.clicked() => {
                self.questions.drain(..self.questions.len().saturating_sub(1));
                self.questions.extend(pointed);
                Some("")
            }
            Tool::SELECT => {
                let (claim, moved) = self.handles.pointer(self.ends(bench.document)?, true, pointer, bench.space);
                let sent = pointed.filter(|_| pointer.input.right.clicked()).map(|at| (1, bench.space.snap(at)));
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

    fn draw(&mut self, bench: &mut Bench, sketch: &mut Sketch) {
        self.ends(bench.document).into_iter().for_each(|ends| self.handles.draw(ends, sketch));
        self.brush.draw(sketch);
        if let Some((ground, spots)) = self.asked_spots() {
            let mut view = View::default();
            spots.iter().flatten().for_each(|spot| ground.describe(spot.subject(), &mut view));
            view.sketch.on(Role::Guide).polyline(&self.questions);
            self.questions
                .iter()
                .zip(["A", "B"])
                .for_each(|(at, name)| _ = view.sketch.on(Role::Selected).dot(*at).label(*at, name));
            sketch.include(&Arc::new(view.sketch));
        }
        let walk = bench.debugger.root().filter(|root| root.tick().is_some()).and_then(Timeline::machine::<Walk>);
        bench.space.chased = walk.map(|walk| [walk.position(), walk.heading()]);
    }

    fn legend(&self, _: &Document) -> Vec<Layer> {
        [SOLIDS, layers::island(0)].into_iter().chain(Filter::ALL.map(layers::refused)).chain([layers::PATH]).collect()
    }

    fn how_to_begin(&self, document: &Document) -> Option<&'static str> {
        let advice = "Press R and drag on the floor to raise a box, or add hills under Level. Then press Q and click any spot to learn why it has a node or none.";
        document.level().space().solids().is_empty().then_some(advice)
    }

    fn timing(&self) -> String {
        self.solved
            .as_ref()
            .map(|solved| format!("graph {:.1} ms  path {:.0} µs", solved.built.millis, solved.micros))
            .unwrap_or_default()
    }
}
