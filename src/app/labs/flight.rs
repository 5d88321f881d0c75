//! The Flight lab: a volume that follows every edit, one query through it, and flyers that keep flying meanwhile.

mod leaves;
mod panel;

use std::sync::Arc;

use egui::Ui;
use glam::DVec3;
use macroquad::input::KeyCode;

use super::{Bench, LabView};
use crate::app::commands::{Command, Tool};
use crate::app::space::{Solved, SpaceEnds, Staged, World};
use crate::app::stage::{Claim, Pointer};
use crate::app::worker::Worker;
use crate::flight::{Algorithm, Build, Census, Flight, Pathfinder, Trial, Volume, layers};
use crate::machine::{Layer, Sketch, Subject, Timeline};
use crate::picture::SOLIDS;
use crate::scene::flight::FlightSettings;
use crate::scene::{Document, LabError, Level, Scene};
use crate::space::Ray;
use leaves::Leaves;

const INSPECT: Tool =
    Tool { name: "Step through a leaf's neighbours", icon: egui_phosphor::regular::GRAPH, key: KeyCode::Q };

#[derive(Clone)]
struct Air {
    volume: Arc<Volume>,
    census: Census,
}

impl World for Air {
    type Settings = FlightSettings;
    type Build = Build;
    type Query = Pathfinder;

    fn settings(scene: &Scene) -> FlightSettings {
        FlightSettings { lens: Default::default(), ..scene.flight.clone() }
    }

    fn is_of(&self, level: &Level) -> bool {
        let space = level.space();
        Arc::ptr_eq(self.volume.space(), &space) && self.volume.settings() == level.scene.flight.volume(space.bounds())
    }

    fn build(level: &Level, earlier: Option<&Self>) -> Result<Build, LabError> {
        let wanted = level.scene.flight.volume(level.space().bounds());
        Ok(earlier
            .map_or_else(|| Build::new(level.space(), wanted), |air| Build::edit(&air.volume, level.space(), wanted))?)
    }

    fn of(build: &Build) -> Self {
        Self { volume: Arc::new(build.volume().clone()), census: build.volume().census() }
    }

    fn query(&self, settings: &FlightSettings) -> (Pathfinder, [DVec3; 2]) {
        (settings.pathfinder(&self.volume), settings.ends(&self.volume))
    }
}

#[derive(Default)]
pub struct FlightLab {
    staged: Staged<Air>,
    handles: SpaceEnds,
    /// Where the keys have flown the target. The scene hears of it when they are let go.
    piloted: Option<DVec3>,
    leaves: Leaves,
    trials: Worker<Result<Trial, LabError>>,
    trial: Option<Trial>,
}

/// The running flight, told what changed; or a new one, if the flyers or their start are others.
fn fly_on(new: &Solved<Air>, running: Option<(Solved<Air>, Timeline)>, seed: u64) -> Timeline {
    let (volume, field) = (&new.built.world.volume, |settings: &FlightSettings| (settings.from, settings.racers.len()));
    let Some((old, mut flight)) = running.filter(|(old, _)| field(&old.settings) == field(&new.settings)) else {
        return Timeline::simulate(new.settings.flight(volume, seed), Flight::TICK);
    };
    let crafts = new.settings.crafts(volume.space().bounds());
    let level = (!Arc::ptr_eq(volume, &old.built.world.volume)).then(|| Arc::clone(volume));
    let target = (new.ends[1] != old.ends[1]).then_some(new.ends[1]);
    let wander = (new.settings.wander != old.settings.wander).then_some(new.settings.wander.unwrap_or(false));
    flight.act(move |flight: &mut Flight| {
        if let Some(volume) = &level {
            flight.change_level(Arc::clone(volume));
        }
        for (id, craft) in crafts.iter().enumerate() {
            flight.refit(id, craft.clone());
        }
        if let Some(target) = target {
            flight.move_target(target);
        }
        if let Some(wanders) = wander {
            flight.set_wandering(wanders);
        }
        flight.replan();
    });
    flight
}

impl FlightLab {
    /// The start, and the target where it is shown.
    fn ends(&self, bench: &Bench) -> Option<[DVec3; 2]> {
        let (settings, [from, to]) = (&bench.document.scene().flight, self.staged.solved()?.ends);
        let roaming = flight(bench).map(Flight::target).filter(|_| self.staged.doing().is_none());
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
                if let Some(to) = self.piloted.take().map(|to| bench.space.snap(to)) {
                    bench.document.edit("Fly the target", |scene| scene.flight.to = Some(to));
                }
            }
        }
        self.piloted.is_some()
    }

    /// The volume as it is at the step that is shown.
    fn volume<'a>(&'a self, bench: &'a Bench) -> Option<&'a Volume> {
        let (built, root) = (&self.staged.solved()?.built, bench.debugger.root()?);
        let building = root.machine::<Build>().filter(|_| root.position() <= *built.timeline.steps().end());
        let flown = replanning(bench).map(Pathfinder::volume).or(flight(bench).map(Flight::volume));
        Some(building.map_or(&**flown.unwrap_or(&built.world.volume), Build::volume))
    }
}

/// The flight, if the lab's timeline stands in it.
fn flight<'a>(bench: &'a Bench) -> Option<&'a Flight> {
    bench.debugger.root().filter(|root| root.tick().is_some())?.machine()
}

/// The flyer's search that has been stepped into, if one has.
fn replanning<'a>(bench: &'a Bench) -> Option<&'a Pathfinder> {
    let root = bench.debugger.root()?;
    bench.debugger.timeline().filter(|shown| !std::ptr::eq(*shown, root))?.machine()
}

impl LabView for FlightLab {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let is_piloted = self.pilot(bench);
        let seed = bench.document.scene().seed();
        self.staged.update(bench, |new, running| fly_on(new, running, seed));
        match self.trials.poll() {
            Some(Ok(trial)) => self.trial = Some(trial),
            Some(Err(error)) => bench.notices.error(error),
            None => {}
        }
        is_piloted | self.leaves.fade(bench.input.seconds)
    }

    fn doing(&self) -> Option<String> {
        self.staged.doing().or(self.trials.doing())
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
            return Some("Click a free leaf: step through the search for its neighbours  •  Right drag: orbit");
        }
        if *bench.tool != Tool::SELECT {
            return None;
        }
        let (claim, moved) = self.handles.pointer(ends, false, pointer, bench.space);
        let sent = ray
            .on_plane(ends[1], DVec3::Y)
            .filter(|_| bench.space.is_right_click(input))
            .map(|t| (1, bench.space.snap(ray.at(t))));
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
            bench.debugger.pin(Some(Subject { kind: layers::FLYER, id: 0 }));
        }
        let next = |now: Algorithm| Algorithm::ALL[(now as usize + 1) % Algorithm::ALL.len()];
        command == Command::NextAlgorithm
            && bench.document.edit("Change the algorithm", |scene| {
                scene.flight.algorithm = Some(next(scene.flight.algorithm.unwrap_or_default()))
            })
    }

    fn draw(&mut self, bench: &mut Bench, sketch: &mut Sketch) {
        let Some((ends, solved)) = self.ends(bench).zip(self.staged.solved()) else { return };
        let lens = bench.document.scene().flight.lens.lens(solved.ends[0]);
        let mut leaves = std::mem::take(&mut self.leaves);
        if let Some(volume) = self.volume(bench) {
            leaves.draw(volume, lens, bench.debugger.timeline(), sketch);
        }
        self.leaves = leaves;
        let ends = replanning(bench).map_or(ends, Pathfinder::query);
        self.handles.draw(ends, sketch);

        let bodies: Vec<_> = flight(bench).iter().flat_map(|flight| flight.flyers()).map(|flyer| flyer.body).collect();
        for at in ends.into_iter().chain(bodies.iter().map(|body| body.position)) {
            bench.space.drop_line(at, sketch);
        }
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
        let advice = "Press R and drag on the floor to raise a box, then drag the goal behind it. \
                      T changes the search while the agent flies.";
        document.level().space().solids().is_empty().then_some(advice)
    }

    fn timing(&self) -> String {
        self.staged.timing("volume")
    }
}
