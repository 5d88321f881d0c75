//! The Flight lab: a volume that follows every edit, one query through it, and flyers that keep flying meanwhile.

mod leaves;
mod panel;

use std::sync::Arc;
use std::time::Instant;

use egui::Ui;
use glam::DVec3;
use macroquad::input::KeyCode;

use super::{Bench, LabView};
use crate::app::commands::{Command, Tool};
use crate::app::space::SpaceEnds;
use crate::app::stage::{Claim, Pointer};
use crate::app::worker::Worker;
use crate::flight::{Algorithm, Build, Census, Flight, Pathfinder, Trial, Volume, layers};
use crate::machine::{Layer, Machine, Progress, Sketch, Timeline};
use crate::picture::SOLIDS;
use crate::scene::flight::FlightSettings;
use crate::scene::{Document, LabError, Level};
use crate::space::{Ray, Space};
use leaves::Leaves;

const INSPECT: Tool =
    Tool { name: "Step through a leaf's neighbours", icon: egui_phosphor::regular::GRAPH, key: KeyCode::Q };

/// A recorded build with its volume. Queries on the same volume share it.
#[derive(Clone)]
struct Built {
    timeline: Timeline,
    volume: Arc<Volume>,
    census: Census,
    millis: f64,
}

/// The build and the query, for some settings.
struct Solved {
    built: Built,
    timeline: Timeline,
    settings: FlightSettings,
    ends: [DVec3; 2],
    micros: f64,
}

#[derive(Default)]
pub struct FlightLab {
    asked: Option<(Arc<Space>, FlightSettings)>,
    worker: Worker<Result<Solved, LabError>>,
    solved: Option<Solved>,
    /// Whether the next build starts from nothing, and whether the flyers then go back to the start.
    rebuilds: bool,
    restarts: bool,
    handles: SpaceEnds,
    /// Where the keys have flown the target. The scene hears of it when they are let go.
    piloted: Option<DVec3>,
    leaves: Leaves,
    trials: Worker<Result<Trial, LabError>>,
    trial: Option<Trial>,
}

fn solve(level: &Level, known: Option<Built>, progress: &Progress) -> Result<Solved, LabError> {
    let (space, settings, began) = (level.space(), level.scene.flight.clone(), Instant::now());
    let wanted = settings.volume(space.bounds());
    let built = match known {
        Some(known) if Arc::ptr_eq(known.volume.space(), &space) && known.volume.settings() == wanted => known,
        _ => {
            let build = known.map_or_else(
                || Build::new(Arc::clone(&space), wanted),
                |known| Build::edit(&known.volume, Arc::clone(&space), wanted),
            )?;
            let timeline = Timeline::record(build, progress).ok_or(LabError::Cancelled)?;
            let volume = Arc::new(timeline.result::<Build>().ok_or(LabError::Cancelled)?.volume().clone());
            Built { timeline, millis: began.elapsed().as_secs_f64() * 1e3, census: volume.census(), volume }
        }
    };
    let mut finder = settings.pathfinder(&built.volume);
    let query = Timeline::record(finder.clone(), progress).ok_or(LabError::Cancelled)?;
    // Timed apart from the recording, to show what a game would pay.
    let began = Instant::now();
    finder.run();
    let micros = began.elapsed().as_secs_f64() * 1e6;
    Ok(Solved {
        timeline: built.timeline.clone().then(query),
        ends: settings.ends(&built.volume),
        built,
        settings,
        micros,
    })
}

impl FlightLab {
    /// Puts a new build and query in front of the flight, and tells the flight what changed.
    fn take_up(&mut self, new: Solved, bench: &mut Bench) {
        let (volume, old) = (Arc::clone(&new.built.volume), self.solved.take());
        let goes_on = |old: &Solved| {
            (old.settings.from, old.settings.racers.len()) == (new.settings.from, new.settings.racers.len())
        };
        let restarts = std::mem::take(&mut self.restarts);
        let flight =
            match old.filter(|old| goes_on(old) && !restarts).zip(bench.debugger.root().and_then(Timeline::simulation))
            {
                None => Timeline::simulate(new.settings.flight(&volume, bench.document.scene().seed()), Flight::TICK),
                Some((old, mut flight)) => {
                    let crafts = new.settings.crafts(volume.space().bounds());
                    let level = Some(volume).filter(|volume| !Arc::ptr_eq(volume, &old.built.volume));
                    let target = Some(new.ends[1]).filter(|target| *target != old.ends[1]);
                    let wander = Some(new.settings.wander.unwrap_or(false))
                        .filter(|_| new.settings.wander != old.settings.wander);
                    flight.act(move |flight: &mut Flight| {
                        level.iter().for_each(|volume| flight.change_level(Arc::clone(volume)));
                        crafts.iter().enumerate().for_each(|(id, craft)| flight.refit(id, craft.clone()));
                        target.into_iter().for_each(|target| flight.move_target(target));
                        wander.into_iter().for_each(|wanders| flight.set_wandering(wanders));
                    });
                    flight
                }
            };
        bench.debugger.load(new.timeline.clone().then(flight));
        self.solved = Some(new);
    }

    /// The start, and the target where it is shown.
    fn ends(&self, bench: &Bench) -> Option<[DVec3; 2]> {
        let (settings, [from, to]) = (&bench.document.scene().flight, self.solved.as_ref()?.ends);
        let roaming = flight(bench).map(Flight::target).filter(|_| self.worker.doing().is_none());
        Some([settings.from.unwrap_or(from), roaming.or(settings.to).unwrap_or(to)])
    }

    /// Flies the target with I, J, K and L, and U and O for down and up.
    fn pilot(&mut self, bench: &mut Bench) -> bool {
        let axis = |less, more| f64::from(bench.input.is_down(more)) - f64::from(bench.input.is_down(less));
        let [right, ahead] = bench.space.bearings();
        let wish = right * axis(KeyCode::J, KeyCode::L)
            + ahead * axis(KeyCode::K, KeyCode::I)
            + DVec3::Y * axis(KeyCode::U, KeyCode::O);
        match flight(bench).filter(|_| wish != DVec3::ZERO && !bench.input.modifiers.command) {
            Some(flight) => {
                let speed = flight.flyers().first().map_or(0.0, |flyer| flyer.craft.limits.speed);
                let to =
                    *self.piloted.insert(flight.target() + wish.normalize() * speed * bench.input.seconds.min(0.1));
                bench.debugger.act(move |flight: &mut Flight| flight.move_target(to));
            }
            None => {
                let to = self.piloted.take().map(|to| bench.space.snap(to));
                to.into_iter()
                    .for_each(|to| _ = bench.document.edit("Fly the target", |scene| scene.flight.to = Some(to)));
            }
        }
        self.piloted.is_some()
    }

    /// The volume as it is at the step that is shown.
    fn volume<'a>(&'a self, bench: &'a Bench) -> Option<&'a Volume> {
        let (built, root) = (&self.solved.as_ref()?.built, bench.debugger.root()?);
        let building = root.machine::<Build>().filter(|_| root.position() <= *built.timeline.steps().end());
        let replanning = bench
            .debugger
            .timeline()
            .filter(|shown| !std::ptr::eq(*shown, root))
            .and_then(Timeline::machine::<Pathfinder>);
        let flown = replanning.map(Pathfinder::volume).or(flight(bench).map(Flight::volume));
        Some(building.map_or(&**flown.unwrap_or(&built.volume), Build::volume))
    }
}

/// The flight, if the lab's timeline stands in it.
fn flight<'a>(bench: &'a Bench) -> Option<&'a Flight> {
    bench.debugger.root().filter(|root| root.tick().is_some())?.machine()
}

impl LabView for FlightLab {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let is_piloted = self.pilot(bench);
        let level = bench.document.level();
        let (space, settings) =
            (level.space(), FlightSettings { lens: Default::default(), ..level.scene.flight.clone() });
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
        match self.trials.poll() {
            Some(Ok(trial)) => self.trial = Some(trial),
            Some(Err(error)) => bench.notices.error(error),
            None => {}
        }
        is_piloted | self.leaves.fade(bench.input.seconds)
    }

    fn doing(&self) -> Option<String> {
        self.worker.doing().or(self.trials.doing())
    }

    fn panel(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let mut settings = bench.document.scene().flight.clone();
        self.controls(ui, &mut settings, bench);
        if settings != bench.document.scene().flight {
            bench.document.edit("Change the settings", |scene| scene.flight = settings);
        }
    }

    fn tools(&self, _: &Document) -> &'static [Tool] {
        &[INSPECT]
    }

    fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench) -> Claim {
        let (ends, ray, input) = (self.ends(bench)?, Ray::from(&pointer.probe), pointer.input);
        let leaf = self
            .volume(bench)
            .filter(|_| !input.middle.held && !input.right.held)
            .and_then(|volume| self.leaves.pick(volume, ray));
        if *bench.tool == INSPECT {
            self.leaves.hovered = leaf;
            if leaf.is_some() && input.left.clicked() {
                while bench.debugger.obey(Command::StepOut) {}
                bench.debugger.pin(leaf);
                bench.debugger.obey(Command::StepInto);
            }
            return (!input.left.held || !input.left.dragged)
                .then_some("Click a free leaf: step through the search for its neighbours");
        }
        if *bench.tool != Tool::SELECT {
            return None;
        }
        let (claim, moved) = self.handles.pointer(ends, false, pointer, bench.space);
        let sent =
            ray.on_plane(ends[1], DVec3::Y).filter(|_| input.right.clicked()).map(|t| (1, bench.space.snap(ray.at(t))));
        if let Some((end, at)) = moved.or(sent) {
            bench.document.edit("Move an end", |scene| *[&mut scene.flight.from, &mut scene.flight.to][end] = Some(at));
        }
        let is_on_nothing = claim.is_none()
            && !input.left.held
            && bench.debugger.timeline().is_some_and(|shown| shown.pick(&pointer.probe).is_none());
        self.leaves.hovered = leaf.filter(|_| is_on_nothing && self.leaves.is_cut());
        claim
    }

    fn obey(&mut self, command: Command, bench: &mut Bench) -> bool {
        // With nothing else chosen, stepping in means the first flyer's latest search.
        if command == Command::StepInto
            && bench.debugger.pinned().is_none_or(|pinned| pinned.kind != layers::FLYER)
            && *bench.tool != INSPECT
        {
            bench.debugger.pin(Some(crate::machine::Subject { kind: layers::FLYER, id: 0 }));
        }
        let next = |now: Algorithm| Algorithm::ALL[(now as usize + 1) % Algorithm::ALL.len()];
        command == Command::NextAlgorithm
            && bench.document.edit("Change the algorithm", |scene| {
                scene.flight.algorithm = Some(next(scene.flight.algorithm.unwrap_or_default()))
            })
    }

    fn draw(&mut self, bench: &mut Bench, sketch: &mut Sketch) {
        let Some((ends, solved)) = self.ends(bench).zip(self.solved.as_ref()) else { return };
        let lens = bench.document.scene().flight.lens.lens(solved.ends[0]);
        let mut leaves = std::mem::take(&mut self.leaves);
        self.volume(bench)
            .into_iter()
            .for_each(|volume| leaves.draw(volume, lens.clone(), bench.debugger.timeline(), sketch));
        self.leaves = leaves;
        self.handles.draw(ends, sketch);

        let bodies: Vec<_> = flight(bench).iter().flat_map(|flight| flight.flyers()).map(|flyer| flyer.body).collect();
        ends.into_iter()
            .chain(bodies.iter().map(|body| body.position))
            .for_each(|at| bench.space.drop_line(at, sketch));
        let followed = bench
            .debugger
            .pinned()
            .filter(|pinned| pinned.kind == layers::FLYER)
            .map_or(0, |pinned| pinned.id as usize);
        bench.space.chased = bodies.get(followed).map(|body| [body.position, body.heading]);
        bench.space.seconds = flight(bench).map_or(0.0, Flight::seconds);
    }

    fn legend(&self, _: &Document) -> Vec<Layer> {
        use layers::*;
        vec![SOLIDS, FREE, SKIN, INSIDE, POCKETS, REBUILT, SEARCHED, OPEN, PARENTS, CLEAR, BLOCKED, PATH, AIM]
    }

    fn how_to_begin(&self, document: &Document) -> Option<&'static str> {
        let advice = "Press R and drag on the floor to raise a box, then drag the goal behind it. T changes the search while the agent flies.";
        document.level().space().solids().is_empty().then_some(advice)
    }

    fn timing(&self) -> String {
        self.solved
            .as_ref()
            .map(|solved| format!("volume {:.1} ms  path {:.0} µs", solved.built.millis, solved.micros))
            .unwrap_or_default()
    }
}
