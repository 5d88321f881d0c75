//! The Traffic lab's section of a scene, and the machines that it makes.

mod study;
mod validate;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use study::Network;
pub(super) use study::TrafficStudy;

use super::Scene;
use super::navmesh::NavmeshSettings;
use crate::geometry::{Bounds2, Shape};
use crate::navmesh::NavMesh;
use crate::traffic::{Blueprint, Door, Errand, Floor, Kind, Place, Placement, Rules, Source, Waypoints, Zone};

/// What the lab shows on its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// The route from the start to the goal, and its secondary routes.
    Route,
    /// A loop from the start.
    Loop,
    /// The places of one kind, by nearness to the start.
    Nearest,
    /// The simulation.
    Traffic,
}

impl Mode {
    /// How many of the start and the goal it uses.
    pub fn ends(self) -> usize {
        [2, 1, 1, 0][self as usize]
    }
}

/// The graph, what is asked of it, and its traffic.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrafficSettings {
    /// What is shown.
    pub show: Option<Mode>,
    /// The agent's radius.
    pub radius: Option<f64>,
    /// The start.
    pub from: Option<DVec2>,
    /// The goal.
    pub to: Option<DVec2>,
    /// How many secondary routes are looked for.
    pub secondary: Option<u32>,
    /// The length of the loop.
    pub loop_length: Option<f64>,
    /// The kind of place that is looked up.
    pub nearest: Option<Kind>,
    /// Where generated nodes go.
    pub placement: Option<Placement>,
    /// The distance between generated nodes in the open.
    pub spacing: Option<f64>,
    /// The greatest length of a link.
    pub range: Option<f64>,
    /// The least width of a link's way.
    pub width: Option<f64>,
    /// A link is left out if others make a route that is longer by less than this share.
    pub detour: Option<f64>,
    /// Whether choke points are detected.
    pub find_chokes: Option<bool>,
    /// The most nodes for which routes are stored. A larger graph is searched on demand.
    pub table_limit: Option<u32>,
    /// The agents' top speed.
    pub speed: Option<f64>,
    /// Whether the director diverts drivers round jams.
    pub director: Option<bool>,
    /// The load above which a highway or a choke point is jammed.
    pub limit: Option<f64>,
    /// What cover is to hide from.
    pub threat: Option<DVec2>,
    /// The points of interest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<PlaceSettings>,
    /// The named regions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<Zone>,
    /// The nodes, besides those of the places. Left out, they are generated.
    pub nodes: Option<Vec<DVec2>>,
}

/// A point of interest.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceSettings {
    /// What it is for.
    pub kind: Kind,
    /// Where it is.
    pub at: DVec2,
    /// What the director calls it.
    pub name: Option<String>,
    /// How many agents a spawn emits in a second.
    pub rate: Option<f64>,
    /// The most of a spawn's agents that are about at once.
    pub count: Option<u32>,
    /// The kind of place that they go to. Left out, another spawn.
    pub to: Option<Kind>,
    /// The length of the loops that they go round instead.
    pub patrol: Option<f64>,
    /// Whether a door is closed at time 0.
    pub closed: Option<bool>,
    /// The seconds after which a door changes over, again and again.
    pub every: Option<f64>,
}

impl PlaceSettings {
    /// The usual rate.
    pub const RATE: f64 = 0.8;

    /// A place with nothing else set.
    pub fn new(kind: Kind, at: DVec2) -> Self {
        Self { kind, at, name: None, rate: None, count: None, to: None, patrol: None, closed: None, every: None }
    }

    /// The count that a spawn has if none is set. Patrols never leave, so they are few.
    pub fn usual_count(&self) -> u32 {
        if self.patrol.is_some() { 3 } else { 1000 }
    }
}

impl TrafficSettings {
    /// The usual number of secondary routes.
    pub const SECONDARY: u32 = 2;
    /// The usual limit for the table.
    pub const TABLE_LIMIT: u32 = 2500;

    /// What is shown: by default the traffic if there is a spawn, and otherwise the route.
    pub fn mode(&self) -> Mode {
        self.show.unwrap_or(if self.has(&Kind::Spawn) { Mode::Traffic } else { Mode::Route })
    }

    /// Whether a place of this kind is listed.
    pub fn has(&self, kind: &Kind) -> bool {
        self.places.iter().any(|place| place.kind == *kind)
    }

    /// The start and the goal: by default in opposite corners of the largest island.
    pub fn ends(&self, mesh: &NavMesh) -> [DVec2; 2] {
        NavmeshSettings { from: self.from, to: self.to, ..NavmeshSettings::default() }.ends(mesh)
    }

    /// The length of the loop: by default one and a half times the level's.
    pub fn loop_length(&self, bounds: Bounds2) -> f64 {
        self.loop_length.unwrap_or(1.5 * bounds.extent())
    }

    /// The kind of place that is looked up: by default that of the first place, or else choke points.
    pub fn nearest(&self) -> Kind {
        self.nearest.clone().or_else(|| self.places.first().map(|place| place.kind.clone())).unwrap_or(Kind::Choke)
    }

    /// What the graph is made from. `placement` is the scene's: see [`Scene::traffic_placement`].
    pub fn blueprint(&self, floor: Arc<Floor>, placement: Placement) -> Blueprint {
        let usual = Blueprint::generated(Arc::clone(&floor));
        let spacing = self.spacing.unwrap_or(usual.spacing.min(self.range.unwrap_or(f64::INFINITY) / Rules::RANGE));
        // The fewer nodes are placed by hand, the further each must reach.
        let reach = |nodes: &Vec<_>| 4.0 * (floor.area / (nodes.len() + self.places.len()).max(1) as f64).sqrt();
        let range = self.nodes.as_ref().map_or(Rules::RANGE * spacing, reach);
        let place = |place: &PlaceSettings| Place { at: place.at, kind: place.kind.clone(), name: place.name.clone() };
        Blueprint {
            nodes: self.nodes.clone(),
            placement,
            spacing,
            rules: Rules {
                range: self.range.unwrap_or(range),
                width: self.width.unwrap_or(usual.rules.width),
                detour: self.detour.unwrap_or(usual.rules.detour),
            },
            places: self.places.iter().map(place).collect(),
            zones: self.zones.clone(),
            find_chokes: self.find_chokes.unwrap_or(usual.find_chokes),
            floor,
        }
    }

    fn doors(&self, graph: &Waypoints) -> Vec<Door> {
        let doors = (0..).zip(&self.places).take(graph.sites().len()).filter(|(_, place)| place.kind == Kind::Door);
        doors.map(|(site, place)| Door { site, closed: place.closed == Some(true), every: place.every }).collect()
    }

    /// The spawns, or if none is listed one in each corner of the graph.
    fn sources(&self, graph: &Waypoints) -> Vec<Source> {
        let (corners, usual) = (corners(graph), PlaceSettings::new(Kind::Spawn, DVec2::ZERO));
        let source = |node: u32, place: &PlaceSettings| {
            let island = |node: u32| graph.nodes()[node as usize].island;
            let is_goal = |goal: &u32| *goal != node && island(*goal) == island(node);
            let kind = place.to.as_ref().unwrap_or(&Kind::Spawn);
            let mut goals: Vec<_> = graph.sites_of(kind).map(|(_, site)| site.node).filter(is_goal).collect();
            if goals.is_empty() && place.to.is_none() {
                goals.extend(corners.iter().copied().filter(is_goal));
            }
            let errand = if *kind == Kind::Cover { Errand::Hide } else { Errand::Go(goals) };
            let (rate, count) = (place.rate.unwrap_or(PlaceSettings::RATE), place.count.unwrap_or(place.usual_count()));
            Source { node, rate, count, errand: place.patrol.map_or(errand, Errand::Patrol) }
        };
        if !self.has(&Kind::Spawn) {
            return corners.iter().map(|node| source(*node, &usual)).collect();
        }
        let spawns = self.places.iter().zip(graph.sites()).filter(|(place, _)| place.kind == Kind::Spawn);
        spawns.map(|(place, site)| source(site.node, place)).collect()
    }
}

/// The nodes of the graph's largest piece that are nearest to the level's corners.
fn corners(graph: &Waypoints) -> Vec<u32> {
    let mut sizes = BTreeMap::new();
    for node in graph.nodes() {
        *sizes.entry(node.island).or_insert(0) += 1;
    }
    let largest = sizes.into_iter().max_by_key(|(_, size)| *size).map(|(island, _)| island);
    let nearest = |corner: DVec2| {
        let nodes = (0..).zip(graph.nodes()).filter(|(_, node)| Some(node.island) == largest);
        nodes.min_by(|a, b| a.1.at.distance(corner).total_cmp(&b.1.at.distance(corner))).map(|(node, _)| node)
    };
    let mut nodes: Vec<_> = graph.floor().mesh.bounds().corners().into_iter().filter_map(nearest).collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

impl Scene {
    /// The radius of the Traffic lab's agents: by default that of the Navmesh lab's.
    pub fn traffic_radius(&self) -> f64 {
        self.traffic.radius.unwrap_or(self.navmesh.radius(&self.plan()))
    }

    /// The Traffic lab's doors that are closed at time 0, as thin walls.
    pub fn traffic_closed_doors(&self) -> Vec<Shape> {
        let (plan, radius) = (self.plan(), self.traffic_radius());
        let floor = LazyCell::new(|| Floor::new(Arc::new(NavMesh::build(plan.bounds, plan.shapes(), radius)), radius));
        let closed = self.traffic.places.iter().filter(|place| place.closed == Some(true));
        let spans = closed.filter_map(|door| Some(floor.span(floor.mesh.nearest(door.at)?.at, plan.bounds.extent())));
        // A little too long, so that rounding leaves no crack at the jambs.
        let wall = |[a, b]: [DVec2; 2]| Shape::Wall {
            points: vec![a.lerp(b, -0.01), b.lerp(a, -0.01)],
            thickness: floor.stride / 100.0,
        };
        spans.map(wall).collect()
    }

    /// Where the Traffic lab's generated nodes go. In an intricate level they go to the corners, since routes through
    /// the middle of every opening would average a fifth too long.
    pub fn traffic_placement(&self) -> Placement {
        const INTRICATE: usize = 300;
        let plan = self.plan();
        let corners = plan.mesh.as_ref().map_or_else(|| plan.drawn_points(), |mesh| mesh.vertices.len());
        let usual = if corners > INTRICATE { Placement::Corners } else { Placement::usual(self.traffic_radius()) };
        self.traffic.placement.unwrap_or(usual)
    }
}
