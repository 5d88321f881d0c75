//! A waypoint or ground graph as JSON.

use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::machine::Progress;
use crate::scene::traffic::Network;
use crate::scene::{LabError, Level, Scene};
use crate::terrain::Ground;
use crate::traffic::Site;

#[derive(Serialize)]
pub(super) struct GraphFile {
    format: &'static str,
    version: u32,
    nodes: Vec<Node>,
    /// One for each direction that can be travelled.
    links: Vec<Link>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<Place>,
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
struct Node {
    at: Vec<f64>,
    island: Option<u32>,
    zone: Option<String>,
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
struct Link {
    from: u32,
    to: u32,
    cost: f64,
    width: Option<f64>,
    highway: Option<u32>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Place {
    kind: String,
    name: Option<String>,
    node: u32,
    /// The links that a door bars.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bars: Vec<u32>,
}

impl GraphFile {
    pub fn of_ground(level: &Level) -> Result<Self, LabError> {
        let ground = Ground::new(level.space(), level.scene.terrain.ground(&level.scene.space()));
        let ground = &ground.map_err(|error| LabError::Refused(error.to_string()))?;
        let (all, place) = (0..ground.nodes().len() as u32, |node: u32| ground.nodes()[node as usize].position);
        let node = |node| Node { at: place(node).to_array().into(), island: ground.island(node), zone: None };
        let links = |from| {
            ground.linked(from).iter().map(move |&to| Link {
                from,
                to,
                cost: place(from).distance(place(to)),
                ..Link::default()
            })
        };
        Ok(Self {
            format: "navlab-ground",
            version: 1,
            nodes: all.clone().map(node).collect(),
            links: all.flat_map(links).collect(),
            places: Vec::new(),
        })
    }

    pub fn of_waypoints(scene: &Scene, progress: &Progress) -> Result<Self, LabError> {
        let network = Network::new(scene, None, progress)?;
        let graph = network.graph();
        let nodes = graph.nodes().iter().map(|node| Node {
            at: node.at.to_array().into(),
            island: Some(node.island),
            zone: node.zone.map(|zone| graph.blueprint().zones[zone as usize].name.clone()),
        });
        let links = (0..).zip(graph.lanes()).map(|(number, lane)| Link {
            from: lane.from,
            to: lane.to,
            cost: lane.length,
            width: Some(graph.width(number)),
            highway: Some(lane.highway),
        });
        let place = |site: &Site| Place {
            kind: site.kind.to_string(),
            name: site.name.clone(),
            node: site.node,
            bars: site.lanes.clone(),
        };
        let places = graph.sites().iter().map(place).collect();
        Ok(Self { format: "navlab-waypoints", version: 1, nodes: nodes.collect(), links: links.collect(), places })
    }
}
