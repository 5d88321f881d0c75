//! The Traffic lab without a window.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Mode, TrafficSettings};
use crate::machine::{Count, Explain, Machine, Position, Progress, Role, Sketch, Timeline};
use crate::navmesh::NavMesh;
use crate::scene::check::Checked;
use crate::scene::{LabError, Level, Overrides, Plan, Router, Scene, Simulation, Study, Tracked};
use crate::search::Path;
use crate::traffic::{
    Build, Circuit, Finder, Floor, Nearest, Placement, Request, Secondary, Setup, Tabulate, Traffic, Waypoints,
};

/// A scene's graph with its table, and the recording of how they were made.
#[derive(Clone)]
pub struct Network {
    /// All that the simulation needs, the graph included.
    pub setup: Arc<Setup>,
    /// The build of the graph, then of the table if there is one.
    pub timeline: Timeline,
    /// The build of the graph alone.
    linked: Timeline,
    plan: Arc<Plan>,
}

fn record(machine: impl Explain, progress: &Progress) -> Result<Timeline, LabError> {
    Timeline::record(machine, progress).ok_or(LabError::Cancelled)
}

impl Network {
    /// Builds what a scene asks for, keeping whatever of an `earlier` network still holds.
    pub fn new(scene: &Scene, earlier: Option<&Self>, progress: &Progress) -> Result<Self, LabError> {
        let (own, plan, radius) = (&scene.traffic, scene.plan(), scene.traffic_radius());
        let mesh = |radius| Arc::new(NavMesh::build(plan.bounds, plan.shapes(), radius));
        progress.report("Making the floor");
        let earlier = earlier.filter(|earlier| Arc::ptr_eq(&earlier.plan, &plan) || earlier.plan == plan);
        let floor = earlier.map(|earlier| &earlier.graph().blueprint().floor).filter(|floor| floor.radius == radius);
        let floor = floor.cloned().unwrap_or_else(|| Arc::new(Floor::new(mesh(radius), radius)));
        let blueprint = own.blueprint(floor, scene.traffic_placement());

        let same = earlier.filter(|earlier| *earlier.graph().blueprint() == blueprint);
        let linked = same.map_or_else(|| record(Build::new(blueprint), progress), |same| Ok(same.linked.clone()))?;
        let graph = linked.result::<Build>().and_then(Build::graph).ok_or(LabError::Cancelled)?;
        let graph = graph.map_err(|error| LabError::Refused(error.to_string()))?;
        let timeline = match same.filter(|same| same.setup.table.is_some()) {
            _ if graph.nodes().len() > own.table_limit.unwrap_or(TrafficSettings::TABLE_LIMIT) as usize => {
                linked.clone()
            }
            Some(same) => same.timeline.clone(),
            None => linked.clone().then(record(Tabulate::new(Arc::clone(&graph)), progress)?),
        };

        let usual = Setup::new(graph, timeline.result::<Tabulate>().and_then(Tabulate::table));
        let space = earlier.and_then(|earlier| earlier.setup.threat.clone()).map(|(_, space)| space);
        let setup = Setup {
            seed: scene.seed(),
            speed: own.speed.unwrap_or(usual.speed),
            sources: own.sources(&usual.graph),
            doors: own.doors(&usual.graph),
            diverts: own.director.unwrap_or(usual.diverts),
            limit: own.limit.unwrap_or(usual.limit),
            threat: own.threat.map(|at| (at, space.unwrap_or_else(|| mesh(0.0)))),
            ..usual
        };
        Ok(Self { setup: Arc::new(setup), timeline, linked, plan })
    }

    /// The graph.
    pub fn graph(&self) -> &Arc<Waypoints> {
        &self.setup.graph
    }

    /// A finder with the doors as they are at time 0.
    pub fn finder(&self) -> Finder {
        let mut finder = Finder::new(Arc::clone(self.graph()), self.setup.table.clone());
        finder.set_closed(self.setup.closed_at(0.0));
        finder
    }

    /// The builds, followed by what the settings show.
    pub fn shown(&self, own: &TrafficSettings, progress: &Progress) -> Result<Timeline, LabError> {
        let (finder, mesh) = (self.finder(), &self.graph().floor().mesh);
        let [from, to] = own.ends(mesh);
        Ok(self.timeline.clone().then(match own.mode() {
            Mode::Traffic => Timeline::simulate(Traffic::new(Arc::clone(&self.setup)), Traffic::TICK),
            Mode::Nearest => record(Nearest::new(finder, from, own.nearest()), progress)?,
            Mode::Loop => {
                let ramps = mesh.nearest(from).map(|spot| finder.ramps(spot.at)).unwrap_or_default();
                let home = ramps.iter().min_by(|a, b| a.length.total_cmp(&b.length)).map(|ramp| ramp.node);
                record(Circuit::new(finder, home, own.loop_length(mesh.bounds()), self.setup.seed), progress)?
            }
            Mode::Route => {
                let mut request = Request::new(finder);
                request.begin(from, to);
                let (best, wanted) = (record(request, progress)?, own.secondary.unwrap_or(TrafficSettings::SECONDARY));
                match best.result::<Request>().filter(|_| wanted > 0).cloned() {
                    Some(answered) => best.then(record(Secondary::new(answered, wanted as usize), progress)?),
                    None => best,
                }
            }
        }))
    }
}

impl TrafficSettings {
    /// Marks those of the ends that the mode uses.
    pub fn mark_ends(&self, ends @ [start, _]: [DVec2; 2], sketch: &mut Sketch) {
        match self.mode() {
            Mode::Route => sketch.ends(ends),
            Mode::Loop | Mode::Nearest => _ = sketch.on(Role::Start).dot(start).label(start, "start"),
            Mode::Traffic => {}
        }
    }
}

pub(in crate::scene) struct TrafficStudy;

impl Study for TrafficStudy {
    fn validate(&self, scene: &Scene) -> Checked {
        scene.traffic.validate(&scene.plan())
    }

    fn configure(&self, scene: &mut Scene, overrides: &mut Overrides) -> Result<(), LabError> {
        let own = &mut scene.traffic;
        if overrides.to.is_some() && own.mode() != Mode::Route {
            own.show = Some(Mode::Route);
        }
        own.placement =
            overrides.algorithm.take().and_then(|index| Placement::ALL.get(index).copied()).or(own.placement);
        own.radius = overrides.radius.take().or(own.radius);
        own.from = overrides.from.take().map(DVec3::xz).or(own.from);
        own.to = overrides.to.take().map(DVec3::xz).or(own.to);
        Ok(())
    }

    fn summary(&self, scene: &Scene) -> Option<String> {
        let own = &scene.traffic;
        let counts =
            [(own.nodes.as_ref().map_or(0, Vec::len), "node"), (own.places.len(), "place"), (own.zones.len(), "zone")];
        let listed =
            counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| Count(count, noun).to_string());
        listed.reduce(|all, next| format!("{all}, {next}"))
    }

    fn algorithms(&self) -> Vec<&'static str> {
        Placement::ALL.map(Placement::name).to_vec()
    }

    fn timeline(&self, level: &Level, progress: &Progress) -> Result<Timeline, LabError> {
        Network::new(&level.scene, None, progress)?.shown(&level.scene.traffic, progress)
    }

    fn markers(&self, level: &Level, timeline: &Timeline) -> Sketch {
        let (mut sketch, own) = (Sketch::default(), &level.scene.traffic);
        if let Some(Ok(graph)) = timeline.result::<Build>().and_then(Build::graph) {
            own.mark_ends(own.ends(&graph.floor().mesh), &mut sketch);
        }
        sketch
    }

    fn router(&self, level: &Level) -> Result<Box<dyn Router>, LabError> {
        let network = Network::new(&level.scene, None, &Progress::default())?;
        let ends = level.scene.traffic.ends(&network.graph().floor().mesh);
        Ok(Box::new(GraphRouter { request: Request::new(network.finder()), ends }))
    }

    fn simulation(&self, level: &Level) -> Result<Box<dyn Simulation>, LabError> {
        Ok(Box::new(Traffic::new(Network::new(&level.scene, None, &Progress::default())?.setup)))
    }
}

#[derive(Clone)]
struct GraphRouter {
    request: Request,
    ends: [DVec2; 2],
}

impl Router for GraphRouter {
    fn query(&self) -> [DVec3; 2] {
        self.ends.map(Position::in_space)
    }

    fn route(&mut self, from: DVec3, to: DVec3, budget: u64) -> Path<DVec3> {
        self.request.begin(from.xz(), to.xz());
        self.request.advance(budget);
        let Path { outcome, points, snapped, expanded } = self.request.path();
        Path { outcome, points: points.into_iter().map(Position::in_space).collect(), snapped, expanded }
    }

    fn fork(&self) -> Box<dyn Router> {
        Box::new(self.clone())
    }
}

impl Simulation for Traffic {
    fn tick_seconds(&self) -> f64 {
        Self::TICK
    }

    fn tick(&mut self) {
        self.step(&mut ());
    }

    fn agents(&self) -> Vec<Tracked> {
        let tracked = self.drivers().map(|driver| Tracked {
            id: driver.id,
            role: "driver",
            at: driver.agent.body.position.extend(0.0).into(),
        });
        let mut agents: Vec<_> = tracked.collect();
        agents.sort_unstable_by_key(|agent| agent.id);
        agents
    }

    fn summary(&self) -> String {
        let trip = self.mean_trip().map(|seconds| format!(", mean trip {seconds:.1} s")).unwrap_or_default();
        let (drivers, jams) = (Count(self.drivers().count(), "driver"), Count(self.director().jams().len(), "jam"));
        format!("{drivers}, {jams}, {} arrived{trip}", self.arrived())
    }
}
