//! The Flock lab: one running simulation, which every edit of the scene goes into.

mod boids;
mod tools;
mod walkers;

use std::sync::Arc;

use egui::Ui;

use super::{Bench, LabView};
use crate::app::commands::{Command, Tool};
use crate::app::stage::{Claim, Pointer};
use crate::app::widgets::{self, Param};
use crate::app::worker::Worker;
use crate::flock::{BOID, Colour, Simulation, TICK, WALKER, WALKER_LAYERS};
use crate::machine::{Layer, Sketch, Subject, Timeline};
use crate::scene::flock::{FlockSettings, Stage};
use crate::scene::{Document, LabError, Scene};

const COLOURS: [(Colour, &str, &str); 3] = [
    (Colour::Flock, "Flock", "Colour boids by flock, and walkers by state"),
    (Colour::Heading, "Heading", "Colour boids by the way that they fly, and walkers by the way to their goal"),
    (Colour::Density, "Density", "Colour boids by how many neighbours they see"),
];
const WALKER_COLOURS: [(Colour, &str, &str); 2] = [
    (Colour::Flock, "State", "Colour walkers by what they are doing"),
    (Colour::Heading, "Heading", "Colour walkers by the way to their goal"),
];

#[derive(Default)]
pub struct FlockLab {
    asked: Option<Arc<Scene>>,
    worker: Worker<Result<Stage, LabError>>,
    stage: Option<Stage>,
    /// The flock that the panel shows.
    flock: usize,
    /// The walkers that the panel edits and a click sends, in order.
    group: Vec<usize>,
    /// The debugger's subject when it was last looked at.
    pinned: Option<Subject>,
    hand: tools::Hand,
}

impl FlockLab {
    fn restart(&self, bench: &mut Bench) {
        if let Some(stage) = &self.stage {
            bench.debugger.load(Timeline::simulate(Simulation::new(Arc::clone(&stage.setup)), TICK));
        }
    }

    fn take(&mut self, stage: Stage, bench: &mut Bench) {
        let setup = Arc::clone(&stage.setup);
        if self.stage.replace(stage).is_some_and(|old| old.setup.seed == setup.seed) {
            bench.debugger.act(move |simulation: &mut Simulation| simulation.change(&setup));
        } else {
            self.restart(bench);
        }
    }

    /// Makes the panel show whichever agent was clicked.
    fn follow_click(&mut self, bench: &Bench) {
        let (own, pinned) = (&bench.document.scene().flock, bench.debugger.pinned());
        match pinned.filter(|_| pinned != self.pinned) {
            Some(Subject { kind: WALKER, id }) => self.group = vec![id as usize],
            Some(Subject { kind: BOID, id }) => {
                self.flock = bench.debugger.machine::<Simulation>().and_then(|now| now.flock_of(id)).unwrap_or(0);
            }
            _ if pinned.is_none() && self.pinned.is_some() && *bench.tool == Tool::SELECT => self.group.clear(),
            _ => {}
        }
        self.pinned = pinned;
        self.group.retain(|id| *id < own.walkers.len());
        self.flock = self.flock.min(own.flocks().len().saturating_sub(1));
    }

    fn world_panel(ui: &mut Ui, scene: &Scene, own: &mut FlockSettings) {
        let has_boids = own.boid_count() > 0;
        widgets::segmented(ui, &mut own.colour, Colour::default(), if has_boids { &COLOURS } else { &WALKER_COLOURS });
        let trails = Param::new("Trails", "How far back a trail reaches", 0.0..=FlockSettings::MAX_TRAILS);
        trails.unit("s").logarithmic().show(ui, &mut own.trails, 0.0);
        if !has_boids && !FlockSettings::is_in_space(scene) {
            return;
        }
        let tooltip = "Fly the boids in 3D, round the solids of the Flight lab's volume";
        widgets::toggle(ui, "In space", tooltip, &mut own.in_space, scene.plan.is_none());
        let tooltip = "A boid that leaves by one side comes back by the other";
        widgets::toggle(ui, "Wrap at the bounds", tooltip, &mut own.wrap, false);
    }
}

impl LabView for FlockLab {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let scene = bench.document.scene();
        let concerns = |old: &Arc<Scene>| {
            !Arc::ptr_eq(old, scene)
                && (&old.flock, &old.plan, &old.space, &old.flight, old.seed)
                    != (&scene.flock, &scene.plan, &scene.space, &scene.flight, scene.seed)
        };
        if self.asked.replace(Arc::clone(scene)).as_ref().is_none_or(concerns) {
            let (level, earlier) = (bench.document.level().clone(), self.stage.clone());
            self.worker.submit(move |_| Stage::new(&level, earlier.as_ref()));
        }
        match self.worker.poll() {
            Some(Ok(stage)) => self.take(stage, bench),
            Some(Err(error)) => bench.notices.error(error),
            None => {}
        }
        self.follow_click(bench);
        self.hand.update(bench);
        false
    }

    fn doing(&self) -> Option<String> {
        self.worker.doing()
    }

    fn panel(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let scene = Arc::clone(bench.document.scene());
        let mut own = scene.flock.clone();
        if [tools::LURE, tools::SCARECROW].contains(bench.tool) {
            widgets::section(ui, bench.tool.name);
            let usual = FlockSettings::usual_pointer(&scene);
            boids::urge(ui, "Weight", "How strongly boids take notice", &mut own.pointer, usual, 3.0 * usual.radius);
        }
        widgets::section(ui, "Simulation");
        Self::world_panel(ui, &scene, &mut own);
        match widgets::buttons(
            ui,
            &[
                ("Restart", "Put everyone back at their start"),
                ("Add a flock", "Add 300 boids with rules of their own"),
            ],
        ) {
            Some(0) => self.restart(bench),
            Some(_) => {
                self.flock = own.flocks().len();
                own.flocks_mut().push(Default::default());
            }
            None => {}
        }
        // The walkers come first while some are chosen, so that their controls are not below the fold.
        let walkers_first = !self.group.is_empty();
        if walkers_first {
            walkers::panel(ui, &scene, &mut own, &self.group);
        }
        boids::panel(ui, &scene, &mut own, &mut self.flock);
        if !walkers_first {
            walkers::panel(ui, &scene, &mut own, &self.group);
        }
        if own != scene.flock {
            bench.document.edit("Change the settings", |scene| scene.flock = own);
        }
    }

    fn tools(&self, document: &Document) -> &'static [Tool] {
        if document.scene().flock.boid_count() == 0 { &tools::ALL[..3] } else { &tools::ALL }
    }

    fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench) -> Claim {
        let claim = self.hand.pointer(pointer, bench, self.flock, &mut self.group);
        // Walkers and obstacles are never chosen at once, so that Delete means one thing.
        if pointer.input.left.pressed && claim.is_some() {
            bench.plan.deselect();
        } else if pointer.input.left.pressed && !std::mem::take(&mut self.group).is_empty() {
            bench.debugger.pin(None);
        }
        claim
    }

    fn obey(&mut self, command: Command, bench: &mut Bench) -> bool {
        match command {
            Command::SelectAll if *bench.tool == tools::GROUP => {
                self.group = (0..bench.document.scene().flock.walkers.len()).collect();
            }
            Command::Delete if !self.group.is_empty() => {
                bench.document.edit("Delete walkers", |scene| scene.flock.remove_walkers(&self.group));
                bench.debugger.pin(None);
                self.group.clear();
            }
            Command::Cancel if !self.group.is_empty() && bench.debugger.pinned().is_none() => self.group.clear(),
            _ => return false,
        }
        true
    }

    fn draw(&mut self, bench: &mut Bench, sketch: &mut Sketch) {
        self.hand.draw(bench, &self.group, sketch);
        if FlockSettings::is_in_space(bench.document.scene()) {
            let followed = self.pinned.unwrap_or(Subject { kind: BOID, id: 0 });
            let body = bench.debugger.machine::<Simulation>().and_then(|now| now.body_of(followed));
            bench.space.chased = body.map(|body| [body.position, body.heading]);
            body.filter(|_| self.pinned.is_some()).inspect(|body| bench.space.drop_line(body.position, sketch));
        }
    }

    fn legend(&self, document: &Document) -> Vec<Layer> {
        let own = &document.scene().flock;
        let by_state = !own.walkers.is_empty() && own.colour != Some(Colour::Heading);
        WALKER_LAYERS.into_iter().filter(|_| by_state).collect()
    }

    fn how_to_begin(&self, document: &Document) -> Option<&'static str> {
        let own = &document.scene().flock;
        if own.boid_count() + own.walkers.len() == 0 {
            Some("Add a flock on the left, or press H and drag a box to fill it with walkers.")
        } else {
            (*own == FlockSettings::default()).then_some(
                "Click a boid to see why it turns. Press L and hold the mouse to lure the flock, or H to add walkers.",
            )
        }
    }
}
