//! The Navmesh lab: a mesh that follows every edit, one query on it, and an agent that walks the result.

mod walker;

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use egui::Ui;
use glam::DVec2;

use super::{Bench, LabView};
use crate::app::commands::Command;
use crate::app::ends::EndHandles;
use crate::app::stage::{Claim, Pointer};
use crate::app::widgets::{self, Param};
use crate::app::worker::Worker;
use crate::machine::{Layer, Machine, Progress, Role, Sketch, Timeline};
use crate::navmesh::{Algorithm, Build, NavMesh, Pathfinder, layers};
use crate::picture::OBSTACLES;
use crate::scene::navmesh::{NavmeshSettings, indexed};
use crate::scene::{Document, LabError, Plan};
use walker::Walker;

const ALGORITHMS: [(Algorithm, &str, &str); 5] = [
    (Algorithm::Shortest, "Shortest (exact)", "The true shortest path, by the fastest means at hand  (T: next)"),
    (Algorithm::Polyanya, "Polyanya", "The true shortest path, by cones of sight from corner to corner"),
    (Algorithm::AstarCentroid, "A*, triangle centres", "Prices a corridor from centre to centre, then pulls it tight"),
    (
        Algorithm::AstarMidpoint,
        "A*, edge midpoints",
        "Prices a corridor through the middle of each edge, then pulls it tight",
    ),
    (
        Algorithm::AstarEdge,
        "A*, nearest edge point",
        "Prices a corridor through the nearest point of each edge, then pulls it tight",
    ),
];
/// From this many triangles on, an edit redoes only its part of the mesh.
const PATCHED_FROM: u32 = 3000;
/// Unless the user asks for one, only meshes of so many triangles get an index, and only a few seconds' work goes into
/// it.
const INDEXED: Range<u32> = 1000..60_000;
const UNASKED_WORK: usize = 200_000_000;
const AGENT: Layer = Layer::new("Agent", Role::Agent);

/// A recorded build, with what it was made from. Queries on the same mesh share it.
#[derive(Clone)]
struct Built {
    plan: Arc<Plan>,
    radius: f64,
    timeline: Timeline,
    millis: f64,
    /// Whether the timeline goes on to index the mesh.
    is_indexed: bool,
}

impl Built {
    fn is_of(&self, plan: &Arc<Plan>, radius: f64) -> bool {
        self.radius == radius && self.plan == *plan
    }
}

struct Solved {
    built: Built,
    timeline: Timeline,
    micros: f64,
}

#[derive(Default)]
pub struct NavmeshLab {
    asked: Option<(Arc<Plan>, NavmeshSettings)>,
    worker: Worker<Result<Solved, LabError>>,
    built: Option<Built>,
    indexer: Worker<Result<Built, LabError>>,
    /// What only an imported mesh shows.
    survey: Arc<Sketch>,
    timing: String,
    /// The start and goal that the scene has, or gets by default.
    ends: Option<[DVec2; 2]>,
    handles: EndHandles,
    walker: Option<Walker>,
    /// Whether the agent sets off when the next path arrives.
    sent: bool,
}

fn solve(
    plan: Arc<Plan>,
    settings: &NavmeshSettings,
    known: Option<Built>,
    progress: &Progress,
) -> Result<Solved, LabError> {
    let (radius, began) = (settings.radius(&plan), Instant::now());
    let is_alike = |known: &Built| known.radius == radius && known.plan.bounds == plan.bounds && plan.mesh.is_none();
    let built = match known {
        Some(known) if known.is_of(&plan, radius) && (!known.is_indexed || settings.allows_index()) => known,
        known => {
            // A small level is built whole, so that all of its build can be stepped.
            let earlier =
                known.as_ref().filter(|known| is_alike(known)).and_then(|known| known.timeline.result::<Build>());
            let large = earlier.filter(|build| build.mesh().is_some_and(|mesh| mesh.triangle_count() >= PATCHED_FROM));
            let build =
                large.and_then(|build| build.edited(plan.shapes())).map_or_else(|| settings.build(&plan), Ok)?;
            let timeline = Timeline::record(build, progress).ok_or(LabError::Cancelled)?;
            Built { plan, radius, timeline, millis: began.elapsed().as_secs_f64() * 1e3, is_indexed: false }
        }
    };
    let timeline = settings.query_after(built.timeline.clone(), progress)?;
    // Timed apart from the recording, to show what a game would pay.
    let micros = timeline.result::<Pathfinder>().map_or(0.0, |finder| {
        let (mut finder, [from, to]) = (finder.clone(), settings.ends_in_space(finder.mesh()));
        let began = Instant::now();
        finder.begin_in_space(from, to);
        finder.run();
        began.elapsed().as_secs_f64() * 1e6
    });
    Ok(Solved { built, timeline, micros })
}

impl NavmeshLab {
    fn mesh(&self) -> Option<&Arc<NavMesh>> {
        self.built.as_ref()?.timeline.result::<Build>()?.mesh()
    }

    fn index_pays(&self) -> bool {
        self.mesh().is_some_and(|mesh| INDEXED.contains(&mesh.triangle_count()))
    }

    /// Indexes the mesh in the background, and has the query solved again with the index once that disturbs nothing.
    fn index(&mut self, settings: &NavmeshSettings, bench: &Bench) {
        let is_wanted = settings.allows_index() && settings.index.unwrap_or(self.index_pays());
        match self.built.clone().filter(|built| is_wanted && !built.is_indexed) {
            None => self.indexer.cancel(),
            Some(_)
                if self.worker.doing().is_some()
                    || bench.input.is_any_held()
                    || !bench.debugger.is_at_end()
                    || self.walker.is_some() => {}
            Some(built) if self.indexer.doing().is_none() => {
                let most_work = if settings.index.is_some() { usize::MAX } else { UNASKED_WORK };
                self.indexer.submit(move |progress| {
                    Ok(Built {
                        timeline: indexed(built.timeline.clone(), most_work, progress)?,
                        is_indexed: true,
                        ..built
                    })
                });
            }
            Some(_) => {
                if let Some(Ok(built)) = self.indexer.poll() {
                    (self.built, self.asked) = (Some(built), None);
                }
            }
        }
    }

    fn set_ends(&mut self, ends: [DVec2; 2], document: &mut Document) {
        document.edit("Move an end", |scene| [scene.navmesh.from, scene.navmesh.to] = ends.map(Some));
    }

    fn set_off(&mut self, bench: &Bench) {
        let finder = bench.debugger.root().and_then(Timeline::result::<Pathfinder>);
        self.walker = finder.and_then(|finder| Walker::along(finder, self.walker.as_ref()));
    }
}

impl LabView for NavmeshLab {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let (plan, settings) = (bench.document.scene().plan(), bench.document.scene().navmesh.clone());
        if !self
            .asked
            .as_ref()
            .is_some_and(|asked| (Arc::ptr_eq(&asked.0, &plan) || asked.0 == plan) && asked.1 == settings)
        {
            let (plan, settings, known) = (Arc::clone(&plan), settings.clone(), self.built.clone());
            self.ends = self.mesh().map(|mesh| settings.ends(mesh));
            self.worker.submit(move |progress| solve(plan, &settings, known, progress));
        }
        match self.worker.poll() {
            Some(Ok(Solved { built, timeline, micros })) => {
                self.timing = format!("mesh {:.1} ms  path {micros:.0} µs", built.millis);
                let is_new = !self.built.as_ref().is_some_and(|known| known.is_of(&built.plan, built.radius));
                self.built = Some(built);
                if is_new {
                    self.indexer.cancel();
                    self.survey = self
                        .mesh()
                        .filter(|_| plan.mesh.is_some())
                        .map(|mesh| Arc::new(mesh.survey()))
                        .unwrap_or_default();
                }
                self.ends = self.mesh().map(|mesh| settings.ends(mesh));
                bench.debugger.load(timeline);
                if std::mem::take(&mut self.sent) { self.set_off(bench) } else { self.walker = None }
            }
            Some(Err(error)) => bench.notices.error(error),
            None => {}
        }
        self.asked = Some((plan, settings.clone()));
        self.index(&settings, bench);
        self.walker.as_mut().is_some_and(|walker| walker.walk(bench.input.seconds))
    }

    fn doing(&self) -> Option<String> {
        self.worker.doing()
    }

    fn panel(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (plan, mut settings) = (bench.document.scene().plan(), bench.document.scene().navmesh.clone());
        widgets::section(ui, "Agent");
        if plan.mesh.is_none() {
            let radius = Param::new(
                "Radius",
                "How far the path stays from every wall, in the level's units",
                0.0..=4.0 * plan.unit(),
            );
            radius.unit("u").show(ui, &mut settings.radius, NavmeshSettings::default().radius(&plan));
        }
        for (mut at, (label, set)) in
            self.ends.into_iter().flatten().zip([("Start", &mut settings.from), ("Goal", &mut settings.to)])
        {
            if widgets::numbers(
                ui,
                label,
                "x and y. Drag it in the view, or type it here",
                at.as_mut(),
                plan.unit() / 10.0,
            ) {
                *set = Some(at);
            }
        }
        if let Some(mesh) = self.mesh().filter(|mesh| mesh.has_heights()) {
            let mut heights = settings.ends_in_space(mesh).map(|end| end.y);
            if widgets::numbers(
                ui,
                "Heights",
                "Of the start and the goal. Each takes the storey nearest to it",
                &mut heights,
                plan.unit() / 10.0,
            ) {
                [settings.from_height, settings.to_height] = heights.map(Some);
            }
        }
        if widgets::buttons(ui, &[("Walk the path", "Send the agent along the path. A right click sends it anywhere")])
            .is_some()
        {
            self.walker = None;
            self.set_off(bench);
        }
        widgets::section(ui, "Search");
        widgets::choice(ui, &mut settings.algorithm, Algorithm::default(), &ALGORITHMS);
        let tooltip = "Leave out every part of the mesh that has one way in and no goal inside";
        widgets::toggle(ui, "Skip dead ends", tooltip, &mut settings.skip_dead_ends, true);
        if settings.algorithm.unwrap_or_default() == Algorithm::Shortest {
            widgets::toggle(
                ui,
                "Use an index",
                "Look paths up in hub labels, which are built in the background",
                &mut settings.index,
                self.index_pays(),
            );
            if let Some(doing) = self.indexer.doing().filter(|doing| !doing.is_empty()) {
                widgets::note(ui, doing);
            }
        }
        if settings != bench.document.scene().navmesh {
            bench.document.edit("Change the settings", |scene| scene.navmesh = settings);
        }
    }

    fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench) -> Claim {
        let [from, to] = self.ends?;
        if pointer.input.right.clicked() && *bench.tool == crate::app::commands::Tool::SELECT {
            let from = self.walker.as_ref().map_or(from, |walker| walker.position());
            self.set_ends([from, bench.plan.grid.snap(pointer.probe.plan())], bench.document);
            self.sent = true;
        }
        let (claim, moved) = self.handles.pointer([from, to], pointer, bench);
        moved.inspect(|ends| self.set_ends(*ends, bench.document));
        claim
    }

    fn obey(&mut self, command: Command, bench: &mut Bench) -> bool {
        let next = |now: Algorithm| Algorithm::ALL[(now as usize + 1) % Algorithm::ALL.len()];
        command == Command::NextAlgorithm
            && bench.document.edit("Change the algorithm", |scene| {
                scene.navmesh.algorithm = Some(next(scene.navmesh.algorithm.unwrap_or_default()))
            })
    }

    fn draw(&mut self, bench: &mut Bench, sketch: &mut Sketch) {
        sketch.include(&self.survey);
        if let Some(ends) = self.ends {
            self.handles.draw(ends, sketch);
        }
        if let Some((walker, built)) =
            self.walker.as_ref().zip(self.built.as_ref()).filter(|_| bench.debugger.is_at_end())
        {
            walker.draw(sketch.on(AGENT), built.radius.max(7.0 / bench.plan.grid.scale));
        }
    }

    fn legend(&self, document: &Document) -> Vec<Layer> {
        let level = [OBSTACLES, layers::PADDING, layers::TRIANGLES, layers::SEARCHED, layers::OPEN, layers::PARENTS];
        let corridor = [layers::CORRIDOR, layers::JAGGED, layers::PORTALS];
        let is_exact = document.scene().navmesh.algorithm.unwrap_or_default().is_exact();
        level.into_iter().chain(corridor.into_iter().filter(|_| !is_exact)).chain([layers::PATH]).collect()
    }

    fn how_to_begin(&self, document: &Document) -> Option<&'static str> {
        let plan = document.scene().plan();
        match plan.obstacles.len() {
            0 if plan.mesh.is_none() => Some("Press R and drag to draw an obstacle across the path."),
            1 if document.path().is_none() => Some("Now press Home, and step with → to see how the path was found."),
            _ => None,
        }
    }

    fn timing(&self) -> String {
        self.timing.clone()
    }
}
