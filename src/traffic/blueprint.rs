//! What a graph is made from.

use std::fmt;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Floor;
use crate::geometry::Shape;

/// What a point of interest is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Agents come from here.
    Spawn,
    /// A way that can be closed.
    Door,
    /// A narrow way whose load the director watches.
    Choke,
    /// A place for one agent to hide.
    Cover,
    /// Anything else, under the user's own word.
    Tag(String),
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Spawn => "spawn",
            Self::Door => "door",
            Self::Choke => "choke point",
            Self::Cover => "cover",
            Self::Tag(word) => word,
        })
    }
}

/// A point of interest. It brings its own node, unless there is one on the same spot.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Where it is.
    pub at: DVec2,
    /// What it is for.
    pub kind: Kind,
    /// What the director calls it.
    pub name: Option<String>,
}

/// A named region, such as a room. A node belongs to the first zone that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    /// What it is called.
    pub name: String,
    /// What it covers.
    pub shape: Shape,
}

/// Where generated nodes go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Placement {
    /// In the middle of openings, and well clear of corners.
    Openings,
    /// Close to corners, for the shortest routes.
    Corners,
}

impl Placement {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Openings, Self::Corners];

    /// The usual one for an agent of this radius. A point rubs along nothing, so it may as well cut corners.
    pub fn usual(radius: f64) -> Self {
        if radius > 0.0 { Self::Openings } else { Self::Corners }
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["openings", "corners"][self as usize]
    }
}

/// Which pairs of nodes are linked, besides that they must see each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// The greatest length of a link.
    pub range: f64,
    /// The least width of the way.
    pub width: f64,
    /// A legal link is left out if shorter ones make a route that is longer by less than this share. 0 keeps them all.
    pub detour: f64,
}

impl Rules {
    /// The usual range, in spacings.
    pub const RANGE: f64 = 2.0;
    /// The usual detour.
    pub const DETOUR: f64 = 0.25;
}

/// All that decides a graph.
#[derive(Clone, Debug)]
pub struct Blueprint {
    /// Free space.
    pub floor: Arc<Floor>,
    /// The nodes, or `None` to generate them. One outside free space moves to the nearest free point.
    pub nodes: Option<Vec<DVec2>>,
    /// Where generated nodes go.
    pub placement: Placement,
    /// The distance between generated nodes in the open.
    pub spacing: f64,
    /// What may be linked.
    pub rules: Rules,
    /// The points of interest.
    pub places: Vec<Place>,
    /// The named regions.
    pub zones: Vec<Zone>,
    /// Whether choke points are detected, besides those among the places.
    pub find_chokes: bool,
}

impl Blueprint {
    /// The usual spacing, in strides.
    pub const SPACING: f64 = 11.0;

    /// A generated graph with the usual settings.
    pub fn generated(floor: Arc<Floor>) -> Self {
        let spacing = Self::SPACING * floor.stride;
        Self {
            nodes: None,
            placement: Placement::usual(floor.radius),
            spacing,
            rules: Rules { range: Rules::RANGE * spacing, width: 2.0 * floor.radius, detour: Rules::DETOUR },
            places: Vec::new(),
            zones: Vec::new(),
            find_chokes: true,
            floor,
        }
    }
}

/// Floors are compared by identity.
impl PartialEq for Blueprint {
    fn eq(&self, other: &Self) -> bool {
        let Self { floor, nodes, placement, spacing, rules, places, zones, find_chokes } = self;
        Arc::ptr_eq(floor, &other.floor)
            && (nodes, places, zones) == (&other.nodes, &other.places, &other.zones)
            && (*placement, *spacing, *rules, *find_chokes)
                == (other.placement, other.spacing, other.rules, other.find_chokes)
    }
}
