//! The Influence lab: one running battle, which every edit of the scene goes into, or one stamp to step through.

mod layers;
mod recipes;
mod tools;
mod units;

use std::sync::Arc;

use egui::Ui;

use super::{Bench, LabView};
use crate::app::commands::{Command, Tool};
use crate::app::stage::{Claim, Pointer};
use crate::app::widgets;
use crate::app::worker::Worker;
use crate::influence::{Battle, Duty, Painting, Setup, UNIT};
use crate::machine::{Layer, Progress, Role, Sketch, Timeline};
use crate::picture::OBSTACLES;
use crate::scene::influence::{InfluenceSettings, LoneStamp, UnitSettings};
use crate::scene::{Document, LabError, Scene};

const MODES: [(bool, &str, &str); 2] =
    [(false, "Squads", "Run the units  (T)"), (true, "One stamp", "Step through the spread of a single stamp  (T)")];

/// What a scene comes to.
#[derive(Clone)]
struct Prepared {
    scene: Arc<Scene>,
    setup: Arc<Setup>,
    stamping: Option<Timeline>,
}

impl Prepared {
    fn new(scene: Arc<Scene>, earlier: Option<Self>, progress: &Progress) -> Result<Self, LabError> {
        let grid = |scene: &Scene| (scene.plan(), scene.influence.cell, scene.influence_radius());
        let setup = match earlier.filter(|earlier| grid(&earlier.scene) == grid(&scene)) {
            Some(earlier) => scene.influence_setup(Arc::clone(&earlier.setup.ground), &earlier.setup.painting),
            None => scene.influence_setup(scene.influence_ground()?, &Painting::default()),
        };
        let stamping = scene
            .influence_stamping(&setup.ground)
            .map(|stamping| Timeline::record(stamping, progress).ok_or(LabError::Cancelled));
        Ok(Self { stamping: stamping.transpose()?, setup: Arc::new(setup), scene })
    }
}

#[derive(Default)]
pub struct InfluenceLab {
    asked: Option<Arc<Scene>>,
    worker: Worker<Result<Prepared, LabError>>,
    setup: Option<Prepared>,
    hand: tools::Hand,
    recipes: recipes::Editor,
    /// The lone stamp as it was when the user went back to the squads.
    shelved: Option<LoneStamp>,
}

/// The unit that the user clicked.
fn chosen(bench: &Bench) -> Option<usize> {
    bench.debugger.pinned().filter(|subject| subject.kind == UNIT).map(|subject| subject.id as usize)
}

/// The scene's list of units, which is written out first if it was left to the default.
fn listed<'a>(own: &'a mut InfluenceSettings, setup: &Setup) -> &'a mut Vec<UnitSettings> {
    let usual = own.units.is_none().then(|| own.units(setup.ground.mesh(), setup.scale));
    own.units.get_or_insert(usual.unwrap_or_default())
}

impl InfluenceLab {
    fn setup(&self) -> Option<Arc<Setup>> {
        self.setup.as_ref().map(|prepared| Arc::clone(&prepared.setup))
    }

    fn take(&mut self, prepared: Prepared, bench: &mut Bench) {
        let (setup, running) = (Arc::clone(&prepared.setup), bench.debugger.machine::<Battle>());
        match &prepared.stamping {
            Some(stamping) => bench.debugger.load(stamping.clone()),
            None if running.is_some_and(|battle| battle.setup().seed == setup.seed) => {
                bench.debugger.act(move |battle: &mut Battle| battle.revise(Arc::clone(&setup)));
            }
            None => restart(setup, bench),
        }
        self.setup = Some(prepared);
    }

    fn switch_mode(&mut self, own: &mut InfluenceSettings, setup: &Setup) {
        let usual = LoneStamp { at: setup.ground.mesh().bounds().center(), imprint: None };
        match own.stamp.take() {
            None => own.stamp = Some(self.shelved.take().unwrap_or(usual)),
            stamp => self.shelved = stamp,
        }
    }
}

fn restart(setup: Arc<Setup>, bench: &mut Bench) {
    bench.debugger.load(Timeline::simulate(Battle::new(setup), Battle::TICK));
}

impl LabView for InfluenceLab {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let scene = Arc::clone(bench.document.scene());
        let concerns = |old: &Arc<Scene>| {
            let parts = |scene: &Scene| (scene.plan(), scene.influence_radius(), scene.seed);
            !Arc::ptr_eq(old, &scene) && (old.influence != scene.influence || parts(old) != parts(&scene))
        };
        if self.asked.replace(Arc::clone(&scene)).as_ref().is_none_or(concerns) {
            let earlier = self.setup.clone();
            self.worker.submit(move |progress| Prepared::new(scene, earlier, progress));
        }
        match self.worker.poll() {
            Some(Ok(prepared)) => self.take(prepared, bench),
            Some(Err(error)) => bench.notices.error(error),
            None => {}
        }
        false
    }

    fn doing(&self) -> Option<String> {
        self.worker.doing()
    }

    fn panel(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (scene, Some(setup)) = (Arc::clone(bench.document.scene()), self.setup()) else { return };
        let mut own = scene.influence.clone();
        let kinds = layers::kinds(&own, &setup);
        self.hand.panel(ui, *bench.tool, &mut own, &setup, &kinds);
        widgets::section(ui, "Influence");
        let mut mode = Some(own.stamp.is_some());
        if widgets::segmented(ui, &mut mode, false, &MODES) && mode != Some(own.stamp.is_some()) {
            self.switch_mode(&mut own, &setup);
        }
        if let Some(stamp) = &mut own.stamp {
            let mut imprint = stamp.imprint(setup.scale);
            units::falloff(ui, &mut imprint, &Duty::Attack.imprints(setup.scale)[0], &setup);
            stamp.imprint = (imprint != stamp.imprint(setup.scale)).then_some(imprint).or(stamp.imprint.take());
        } else {
            if widgets::buttons(ui, &[("Restart", "Put every unit back on its start")]).is_some() {
                restart(Arc::clone(&setup), bench);
            }
            units::panel(ui, chosen(bench), &mut own, &setup, &kinds);
            let battle = bench.debugger.machine::<Battle>();
            widgets::folding(ui, "Recipes", false, |ui| {
                self.recipes.panel(ui, &mut own, &scene.plan(), battle, chosen(bench), &kinds)
            });
            widgets::folding(ui, "Show", false, |ui| layers::shown(ui, &mut own, &setup, battle));
        }
        widgets::folding(ui, "Grid and timing", false, |ui| layers::grid(ui, &mut own, &scene));
        if own != scene.influence {
            bench.document.edit("Change the settings", |scene| scene.influence = own);
        }
    }

    fn tools(&self, document: &Document) -> &'static [Tool] {
        if document.scene().influence.stamp.is_some() { &[] } else { &tools::ALL }
    }

    fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench) -> Claim {
        let setup = self.setup()?;
        self.hand.pointer(pointer, bench, &setup)
    }

    fn obey(&mut self, command: Command, bench: &mut Bench) -> bool {
        let Some(setup) = self.setup() else { return false };
        match (command, chosen(bench)) {
            (Command::NextAlgorithm, _) => {
                bench.document.edit("Change the mode", |scene| self.switch_mode(&mut scene.influence, &setup))
            }
            (Command::Delete, Some(unit)) => {
                bench.debugger.pin(None);
                bench.document.edit("Delete a unit", |scene| units::remove(listed(&mut scene.influence, &setup), unit))
            }
            (Command::Duplicate, Some(unit)) => bench.document.edit("Duplicate a unit", |scene| {
                let units = listed(&mut scene.influence, &setup);
                units.extend(
                    units.get(unit).map(|unit| UnitSettings { at: unit.at + 2.0 * setup.scale, ..unit.clone() }),
                );
            }),
            _ => false,
        }
    }

    fn draw(&mut self, bench: &mut Bench, sketch: &mut Sketch) {
        if let Some(setup) = self.setup() {
            self.hand.draw(bench, &setup, sketch);
        }
    }

    fn legend(&self, document: &Document) -> Vec<Layer> {
        let duties = Duty::ALL.map(Duty::layer).into_iter().filter(|_| document.scene().influence.stamp.is_none());
        [OBSTACLES, Layer::new("Heat map", Role::Field)].into_iter().chain(duties).collect()
    }

    fn how_to_begin(&self, document: &Document) -> Option<&'static str> {
        let own = &document.scene().influence;
        (own.units.as_ref().is_none_or(Vec::is_empty) && own.paint.is_empty() && own.stamp.is_none()).then_some(
            "Press E, D or A and click to place a unit that flees, defends or attacks, or B to paint danger. \
             Click a unit to see why it goes where it does.",
        )
    }

    fn timing(&self) -> String {
        self.setup
            .as_ref()
            .map(|prepared| prepared.setup.ground.size())
            .map_or(String::new(), |size| format!("{} × {} cells", size.x, size.y))
    }
}
