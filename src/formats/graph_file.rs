//! A waypoint or ground graph as JSON.

use serde::Serialize;

use crate::scene::{LabError, Level};
use crate::terrain::Ground;

#[derive(Serialize)]
pub(super) struct GraphFile {
    format: &'static str,
    version: u32,
    nodes: Vec<Node>,
    /// One for each direction that can be travelled.
    links: Vec<Link>,
}

#[derive(Serialize)]
struct Node {
    at: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    island: Option<u32>,
}

#[derive(Serialize)]
struct Link {
    from: u32,
    to: u32,
    cost: f64,
}

impl GraphFile {
    pub fn of_ground(level: &Level) -> Result<Self, LabError> {
        let ground = Ground::new(level.space(), level.scene.terrain.ground(&level.scene.space()));
        let ground = &ground.map_err(|error| LabError::Refused(error.to_string()))?;
        let (all, place) = (0..ground.nodes().len() as u32, |node: u32| ground.nodes()[node as usize].position);
        let node = |node| Node { at: place(node).to_array().into(), island: ground.island(node) };
        let links =
            |from| ground.linked(from).iter().map(move |&to| Link { from, to, cost: place(from).distance(place(to)) });
        Ok(Self {
            format: "navlab-ground",
            version: 1,
            nodes: all.clone().map(node).collect(),
            links: all.flat_map(links).collect(),
        })
    }
}
