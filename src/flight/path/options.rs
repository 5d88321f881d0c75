//! The choices that a flight search offers.

use serde::{Deserialize, Serialize};

/// How a path is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Algorithm {
    /// From node to neighbouring node.
    AStar,
    /// A node may take its parent's parent, if it can see it (Nash, Daniel, Koenig and Felner, 2007).
    Theta,
    /// The same, but sight is assumed until the node is taken (Nash, Koenig and Tovey, 2010).
    LazyTheta,
    /// A*, and then the string is pulled tight.
    #[default]
    AStarPost,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: [Self; 4] = [Self::AStar, Self::Theta, Self::LazyTheta, Self::AStarPost];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["astar", "theta", "lazy-theta", "astar-post"][self as usize]
    }

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        ["A*", "Theta*", "Lazy Theta*", "A*, post-processed"][self as usize]
    }

    /// Whether the search itself tests lines of sight.
    pub(super) fn is_any_angle(self) -> bool {
        matches!(self, Self::Theta | Self::LazyTheta)
    }
}

/// Where a way passes through a leaf of the octree. On a grid it is always the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nodes {
    /// Where the line to the goal enters the leaf, or the nearest point of that face.
    #[default]
    Entries,
    /// The leaf's centre.
    Centers,
}

/// The curve that is drawn through a path's turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Smoothing {
    /// None.
    #[default]
    Straight,
    /// Each turn is passed parallel to the line between the turns beside it.
    CatmullRom,
    /// Each turn is passed half way between its two legs, with handles of equal length.
    Bezier,
}

/// Everything about a search but its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The algorithm.
    pub algorithm: Algorithm,
    /// Its nodes.
    pub nodes: Nodes,
    /// What the estimate is multiplied by. Above 1 the search is quicker and the path a little longer.
    pub weight: f64,
    /// Whether a second search runs from the goal to meet the first.
    pub both_ends: bool,
    /// The curve.
    pub smoothing: Smoothing,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::default(),
            nodes: Nodes::default(),
            weight: 1.3,
            both_ends: true,
            smoothing: Smoothing::default(),
        }
    }
}
