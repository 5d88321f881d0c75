//! The Flight lab's section of a scene, and the machines that it makes.

use std::sync::Arc;

use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::check::{self, Checked, Fault, Within};
use super::{LabError, Level, Overrides, Router, Scene, Simulation, Study, Tracked};
use crate::flight::{
    Algorithm, Build, Craft, Cut, Flight, Frame, Lens, Nodes, Options, Pathfinder, Showing, Smoothing, Structure,
    Volume, VolumeError, VolumeSettings,
};
use crate::geometry::Bounds3;
use crate::machine::{Count, Machine, Num, Progress, Sketch, Timeline};
use crate::search::Path;
use crate::space::{Form, Solid};
use crate::steering::{Controller, Limits};

/// The most flyers that race the first.
const MAX_RACERS: usize = 15;

/// The volume, the search and the flyers.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlightSettings {
    /// The flyer's radius.
    pub radius: Option<f64>,
    /// The side of the smallest leaf.
    pub cell: Option<f64>,
    /// What is searched.
    pub volume: Option<Structure>,
    /// Whether the insides of solids are blocked.
    pub fill: Option<bool>,
    /// The start.
    pub from: Option<DVec3>,
    /// The target.
    pub to: Option<DVec3>,
    /// Whether the target roams.
    pub wander: Option<bool>,
    /// How the first flyer finds its path.
    pub algorithm: Option<Algorithm>,
    /// Where a way passes through a leaf.
    pub nodes: Option<Nodes>,
    /// The weight of the heuristic.
    pub weight: Option<f64>,
    /// Whether the search runs from both ends.
    pub both_ends: Option<bool>,
    /// The curve through the path's turns.
    pub smoothing: Option<Smoothing>,
    /// The top speed.
    pub speed: Option<f64>,
    /// The greatest acceleration.
    pub acceleration: Option<f64>,
    /// The fastest turn, in degrees a second.
    pub turn_rate: Option<f64>,
    /// How far along its path a flyer steers.
    pub look_ahead: Option<f64>,
    /// The seconds between plans.
    pub replan: Option<f64>,
    /// What the flyers do besides following their paths.
    pub steering: Option<Controller<DVec3>>,
    /// One more flyer for each of these searches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub racers: Vec<Algorithm>,
    /// Which leaves the window draws.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub lens: LensSettings,
}

/// A cutting plane, by the axis that it lies across.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Plane {
    /// Upright.
    X,
    /// Level.
    #[default]
    Y,
    /// Upright.
    Z,
    /// No cut: every leaf is drawn.
    Off,
}

impl Plane {
    /// 0, 1 or 2 for x, y or z.
    pub fn axis(self) -> Option<usize> {
        (self != Self::Off).then_some(self as usize)
    }
}

/// Which leaves are drawn.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LensSettings {
    /// The cutting plane.
    pub cut: Option<Plane>,
    /// Where it cuts.
    pub at: Option<f64>,
    /// The kinds of leaf.
    pub showing: Option<Showing>,
    /// The least depth.
    pub from_depth: Option<u32>,
    /// The greatest.
    pub to_depth: Option<u32>,
}

impl LensSettings {
    /// The lens. By default it cuts level, through the start.
    pub fn lens(&self, start: DVec3) -> Lens {
        Lens {
            cut: self.cut.unwrap_or_default().axis().map(|axis| Cut { axis, at: self.at.unwrap_or(start[axis]) }),
            depths: self.from_depth.unwrap_or(0)..=self.to_depth.unwrap_or(u32::MAX),
            showing: self.showing.unwrap_or_default(),
        }
    }
}

impl From<VolumeError> for LabError {
    fn from(error: VolumeError) -> Self {
        Self::Refused(error.to_string())
    }
}

impl FlightSettings {
    /// What the volume is built for. By default the level is 200 radii and 128 cells long.
    pub fn volume(&self, bounds: Bounds3) -> VolumeSettings {
        VolumeSettings {
            // A long, low level must still leave room to fly.
            radius: self.radius.unwrap_or((bounds.extent() / 200.0).min(bounds.size().min_element() / 10.0)),
            cell: self.cell.unwrap_or(bounds.extent() / 128.0),
            fill: self.fill.unwrap_or(true),
            structure: self.volume.unwrap_or_default(),
        }
    }

    /// How the first flyer searches.
    pub fn options(&self) -> Options {
        let usual = Options::default();
        Options {
            algorithm: self.algorithm.unwrap_or(usual.algorithm),
            nodes: self.nodes.unwrap_or(usual.nodes),
            weight: self.weight.unwrap_or(usual.weight),
            both_ends: self.both_ends.unwrap_or(usual.both_ends),
            smoothing: self.smoothing.unwrap_or(usual.smoothing),
        }
    }

    /// The first flyer. By default it crosses the level in eight seconds.
    pub fn craft(&self, bounds: Bounds3) -> Craft {
        let usual = Craft::with_speed(self.speed.unwrap_or(bounds.extent() / 8.0));
        let limits = Limits {
            acceleration: self.acceleration.unwrap_or(usual.limits.acceleration),
            turn_rate: self.turn_rate.unwrap_or(usual.limits.turn_rate),
            ..usual.limits
        };
        Craft {
            options: self.options(),
            limits,
            look_ahead: self.look_ahead.unwrap_or(limits.look_ahead()),
            replan: self.replan.unwrap_or(usual.replan),
            steering: self.steering.clone().unwrap_or_default(),
        }
    }

    /// The first flyer, and then the racers.
    pub fn crafts(&self, bounds: Bounds3) -> Vec<Craft> {
        let first = self.craft(bounds);
        let racer = |algorithm: &Algorithm| Craft {
            options: Options { algorithm: *algorithm, ..first.options },
            ..first.clone()
        };
        std::iter::once(first.clone()).chain(self.racers.iter().map(racer)).collect()
    }

    /// The start and the target. By default they are far apart within a level that is modelled from the inside, and
    /// otherwise near opposite corners and half way up the solids, in the largest free space.
    pub fn ends(&self, volume: &Volume) -> [DVec3; 2] {
        if let (Some(from), Some(to)) = (self.from, self.to) {
            return [from, to];
        }
        if let Some([from, to]) = ends_indoors(volume) {
            return [self.from.unwrap_or(from), self.to.unwrap_or(to)];
        }
        let (bounds, island) = (volume.space().bounds(), volume.largest_island());
        let solids = volume.space().solids().iter().map(Solid::bounds).fold(Bounds3::EMPTY, Bounds3::union);
        let y = Some(solids.intersection(bounds)).filter(|within| !within.is_empty()).unwrap_or(bounds).center().y;
        let near = |share: f64| {
            let corner = DVec3 { y, ..bounds.min.lerp(bounds.max, share) };
            volume.nearest_free(corner, island).map_or(corner, |(free, _)| free)
        };
        [self.from.unwrap_or_else(|| near(0.06)), self.to.unwrap_or_else(|| near(0.94))]
    }

    /// The simulation at time 0.
    pub fn flight(&self, volume: &Arc<Volume>, seed: u64) -> Flight {
        let [from, to] = self.ends(volume);
        let crafts = self.crafts(volume.space().bounds()).into_iter().map(|craft| (craft, from));
        let mut flight = Flight::new(Arc::clone(volume), crafts, to, seed);
        flight.set_wandering(self.wander.unwrap_or(false));
        flight
    }

    /// A pathfinder that has begun the query.
    pub fn pathfinder(&self, volume: &Arc<Volume>) -> Pathfinder {
        let (mut finder, [from, to]) = (Pathfinder::new(Arc::clone(volume), self.options()), self.ends(volume));
        finder.restart(from, to);
        finder
    }
}

/// Two free points that are far apart in the rooms of a mesh that makes up most of the level, if there is one.
fn ends_indoors(volume: &Volume) -> Option<[DVec3; 2]> {
    const TRIES: usize = 400;
    let (space, mut rng) = (volume.space(), Pcg64Mcg::seed_from_u64(0));
    let is_level =
        |solid: &&Solid| matches!(solid.form, Form::Mesh(_)) && solid.bounds().extent() > space.bounds().extent() / 2.0;
    let level = space.solids().iter().find(is_level)?;
    let bounds = level.bounds();
    let anywhere = (0..TRIES).map(|_| bounds.min + bounds.size() * DVec3::from(rng.random::<[f64; 3]>()));
    // Seen from within, a room's faces wind the other way from a body's.
    let rooms: Vec<_> = anywhere.filter(|at| volume.leaf_at(*at).is_some() && level.winding(*at) < -0.8).collect();
    let furthest = |from: DVec3| rooms.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
    let from = furthest(bounds.max)?;
    Some([from, furthest(from)?]).filter(|[from, to]| from.distance(*to) > bounds.extent() / 3.0)
}

fn build(level: &Level) -> Result<Build, LabError> {
    let space = level.space();
    let settings = level.scene.flight.volume(space.bounds());
    Ok(Build::new(space, settings)?)
}

pub(super) struct FlightStudy;

impl Study for FlightStudy {
    fn validate(&self, scene: &Scene) -> Checked {
        let own = &scene.flight;
        check::size(own.radius).within("radius")?;
        check::positive(own.cell).within("cell")?;
        check::points(own.from).within("from")?;
        check::points(own.to).within("to")?;
        check::range(own.weight, 0.0..=10.0).within("weight")?;
        check::positive(own.speed).within("speed")?;
        check::positive(own.acceleration).within("acceleration")?;
        check::positive(own.turn_rate).within("turn_rate")?;
        check::positive(own.look_ahead).within("look_ahead")?;
        check::positive(own.replan).within("replan")?;
        check::number(own.lens.at).within("at").within("lens")?;
        check::count(own.racers.len(), MAX_RACERS, "racers").within("racers")?;
        let fault = own.steering.as_ref().and_then(|steering| steering.fault(1 + own.racers.len()));
        fault.map_or(Ok(()), |fault| Err(Fault::new(fault))).within("steering")?;
        let Some(cell) = own.cell else { return Ok(()) };
        let bounds = scene.space().bounds;
        Frame::new(bounds, own.volume(bounds).radius, cell).map(drop).map_err(Fault::new).within("cell")
    }

    fn configure(&self, scene: &mut Scene, overrides: &mut Overrides) -> Result<(), LabError> {
        let own = &mut scene.flight;
        own.volume = match overrides.volume.take().map(|name| name.to_lowercase()).as_deref() {
            None => own.volume,
            Some("octree") => Some(Structure::Octree),
            Some("grid") => Some(Structure::Grid),
            Some(other) => return Err(LabError::Refused(format!("--volume is octree or grid, not `{other}`"))),
        };
        own.algorithm =
            overrides.algorithm.take().and_then(|index| Algorithm::ALL.get(index).copied()).or(own.algorithm);
        own.radius = overrides.radius.take().or(own.radius);
        own.cell = overrides.cell.take().or(own.cell);
        own.weight = overrides.weight.take().or(own.weight);
        own.from = overrides.from.take().or(own.from);
        own.to = overrides.to.take().or(own.to);
        Ok(())
    }

    fn summary(&self, scene: &Scene) -> Option<String> {
        (!scene.flight.racers.is_empty()).then(|| Count(1 + scene.flight.racers.len(), "flyer").to_string())
    }

    fn is_in_space(&self, _: &Scene) -> bool {
        true
    }

    fn algorithms(&self) -> Vec<&'static str> {
        Algorithm::ALL.map(Algorithm::name).to_vec()
    }

    fn timeline(&self, level: &Level, progress: &Progress) -> Result<Timeline, LabError> {
        let build = Timeline::record(build(level)?, progress).ok_or(LabError::Cancelled)?;
        let (settings, volume) =
            (&level.scene.flight, Arc::new(build.result::<Build>().ok_or(LabError::Cancelled)?.volume().clone()));
        let query = Timeline::record(settings.pathfinder(&volume), progress).ok_or(LabError::Cancelled)?;
        Ok(build.then(query).then(Timeline::simulate(settings.flight(&volume, level.scene.seed()), Flight::TICK)))
    }

    fn markers(&self, level: &Level, timeline: &Timeline) -> Sketch {
        let mut sketch = Sketch::default();
        if let Some(finder) = timeline.result::<Pathfinder>() {
            let [from, to] = level.scene.flight.ends(finder.volume());
            sketch.ends([from, timeline.tick().and(timeline.machine()).map_or(to, Flight::target)]);
        }
        sketch
    }

    fn router(&self, level: &Level) -> Result<Box<dyn Router>, LabError> {
        let (settings, volume) = (&level.scene.flight, Arc::new(build(level)?.finish()));
        Ok(Box::new(VolumeRouter {
            query: settings.ends(&volume),
            finder: Pathfinder::new(volume, settings.options()),
        }))
    }

    fn simulation(&self, level: &Level) -> Result<Box<dyn Simulation>, LabError> {
        Ok(Box::new(level.scene.flight.flight(&Arc::new(build(level)?.finish()), level.scene.seed())))
    }
}

#[derive(Clone)]
struct VolumeRouter {
    finder: Pathfinder,
    query: [DVec3; 2],
}

impl Router for VolumeRouter {
    fn query(&self) -> [DVec3; 2] {
        self.query
    }

    fn route(&mut self, from: DVec3, to: DVec3, budget: u64) -> Path<DVec3> {
        self.finder.find_within(from, to, budget)
    }

    fn fork(&self) -> Box<dyn Router> {
        Box::new(self.clone())
    }
}

impl Simulation for Flight {
    fn tick_seconds(&self) -> f64 {
        Self::TICK
    }

    fn tick(&mut self) {
        self.advance(1);
    }

    fn agents(&self) -> Vec<Tracked> {
        (0..)
            .zip(self.flyers())
            .map(|(id, flyer)| Tracked { id, role: "flyer", at: flyer.body.position.into() })
            .collect()
    }

    fn summary(&self) -> String {
        let each = self.flyers().iter().map(|flyer| {
            let (search, plans) = (flyer.craft.options.algorithm.name(), Count(flyer.plans, "plan"));
            let gap = Num(flyer.body.position.distance(self.target()));
            format!("{search} flew {} on {plans} and is {gap} from the target", Num(flyer.flown))
        });
        each.collect::<Vec<_>>().join("; ")
    }
}
