//! The Traffic lab: a graph that follows every edit, and on it a query or one running simulation.

mod panel;
mod tools;

use std::sync::Arc;

use egui::Ui;

use super::{Bench, LabView};
use crate::app::commands::{Command, Tool};
use crate::app::stage::{Claim, Pointer};
use crate::app::worker::Worker;
use crate::machine::{Layer, Progress, Sketch, Timeline};
use crate::picture::OBSTACLES;
use crate::scene::traffic::{Mode, Network};
use crate::scene::{Document, LabError, Scene};
use crate::traffic::{Setup, Traffic, Waypoints, layers};

/// The table of so many nodes takes about as much memory as their graph.
const SMALL_TABLE: usize = 300;

/// What a scene comes to.
struct Prepared {
    scene: Arc<Scene>,
    network: Network,
    timeline: Timeline,
}

impl Prepared {
    fn new(scene: Arc<Scene>, earlier: Option<Network>, progress: &Progress) -> Result<Self, LabError> {
        let network = Network::new(&scene, earlier.as_ref(), progress)?;
        Ok(Self { timeline: network.shown(&scene.traffic, progress)?, network, scene })
    }
}

#[derive(Default)]
pub struct TrafficLab {
    asked: Option<Arc<Scene>>,
    worker: Worker<Result<Prepared, LabError>>,
    prepared: Option<Prepared>,
    hand: tools::Hand,
}

impl TrafficLab {
    fn graph(&self) -> Option<Arc<Waypoints>> {
        self.prepared.as_ref().map(|prepared| Arc::clone(prepared.network.graph()))
    }

    /// An edit goes into the simulation that is on screen. Anything else starts afresh.
    fn take(&mut self, prepared: Prepared, bench: &mut Bench) {
        let (mut setup, is_traffic) = (Setup::clone(&prepared.network.setup), prepared.timeline.is_endless());
        // Every edit is kept for rewinding, and a drag would keep hundreds of large tables. A search does as well.
        let old = bench.debugger.machine::<Traffic>().and_then(|old| old.setup().table.as_ref());
        let is_small = setup.graph.nodes().len() <= SMALL_TABLE;
        setup.table = setup.table.filter(|table| is_small || old.is_some_and(|old| Arc::ptr_eq(old, table)));
        let setup = Arc::new(setup);
        let running = bench.debugger.root().filter(|timeline| is_traffic && timeline.tick().is_some());
        let running = running.filter(|it| it.machine::<Traffic>().is_some_and(|old| old.setup().seed == setup.seed));
        match running.and_then(Timeline::simulation) {
            Some(simulation) => {
                bench.debugger.load(prepared.network.timeline.clone().then(simulation));
                bench.debugger.act(move |traffic: &mut Traffic| traffic.revise(Arc::clone(&setup)));
            }
            None => bench.debugger.load(prepared.timeline.clone()),
        }
        self.prepared = Some(prepared);
    }
}

impl LabView for TrafficLab {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let scene = Arc::clone(bench.document.scene());
        let concerns = |old: &Arc<Scene>| {
            let parts = |scene: &Scene| (scene.plan(), scene.traffic_radius(), scene.seed);
            !Arc::ptr_eq(old, &scene) && (old.traffic != scene.traffic || parts(old) != parts(&scene))
        };
        if self.asked.replace(Arc::clone(&scene)).as_ref().is_none_or(concerns) {
            let earlier = self.prepared.as_ref().map(|prepared| prepared.network.clone());
            self.worker.submit(move |progress| Prepared::new(scene, earlier, progress));
        }
        match self.worker.poll() {
            Some(Ok(prepared)) => self.take(prepared, bench),
            Some(Err(error)) => bench.notices.error(error),
            None => {}
        }
        if let Some(prepared) = &self.prepared {
            self.hand.follow(&prepared.scene, prepared.network.graph());
        }
        false
    }

    fn doing(&self) -> Option<String> {
        self.worker.doing()
    }

    fn panel(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let scene = Arc::clone(bench.document.scene());
        let mut own = scene.traffic.clone();
        let Some(prepared) = &self.prepared else { return };
        let graph = prepared.network.graph();
        panel::chosen(ui, &mut own, &mut self.hand, *bench.tool, graph);
        if panel::mode(ui, &mut own, self.hand.ends, graph) {
            bench.debugger.load(prepared.timeline.clone());
        }
        panel::graph(ui, &mut own, &scene, graph);
        if own != scene.traffic {
            bench.document.edit("Change the settings", |scene| scene.traffic = own);
        }
    }

    fn tools(&self, _: &Document) -> &'static [Tool] {
        &tools::ALL
    }

    fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench) -> Claim {
        let graph = self.graph()?;
        self.hand.pointer(pointer, bench, &graph)
    }

    fn obey(&mut self, command: Command, bench: &mut Bench) -> bool {
        if command == Command::NextAlgorithm {
            let next = panel::MODES[(bench.document.scene().traffic.mode() as usize + 1) % panel::MODES.len()].0;
            return bench.document.edit("Change the mode", |scene| scene.traffic.show = Some(next));
        }
        self.graph().is_some_and(|graph| self.hand.obey(command, bench, &graph))
    }

    fn draw(&mut self, bench: &mut Bench, sketch: &mut Sketch) {
        if let Some(graph) = self.graph() {
            self.hand.draw(bench, &graph, sketch);
        }
    }

    fn legend(&self, document: &Document) -> Vec<Layer> {
        let own = match document.scene().traffic.mode() {
            Mode::Traffic => &[layers::FLOW, layers::DRIVERS, layers::DIVERTED, layers::JAMS][..],
            _ => &[layers::PATH],
        };
        [&[OBSTACLES, layers::NODES, layers::LINKS], own].concat()
    }

    fn how_to_begin(&self, document: &Document) -> Option<&'static str> {
        let (own, plan) = (&document.scene().traffic, document.scene().plan());
        (plan.obstacles.is_empty() && plan.mesh.is_none() && own.places.is_empty() && own.nodes.is_none()).then_some(
            "Press R and drag to draw an obstacle, and the graph follows. Press S and click to place spawns.",
        )
    }

    fn timing(&self) -> String {
        self.prepared.as_ref().map_or(String::new(), |prepared| {
            let routes = if prepared.network.setup.table.is_some() { "routes stored" } else { "routes on demand" };
            format!("{routes}  {:.1} ms", self.worker.took.as_secs_f64() * 1e3)
        })
    }
}
