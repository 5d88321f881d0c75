//! The answer to a path query, in any lab.

use std::fmt;

use crate::geometry::polyline_length;
use crate::machine::Position;

/// A way from a start toward a goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Path<V> {
    /// Whether it gets there.
    pub outcome: Outcome,
    /// Its ends and turns, in order. Empty only where there is no free space at all.
    pub points: Vec<V>,
    /// Whether an end lay outside free space and was moved to the nearest free point.
    pub snapped: bool,
    /// How many nodes the search expanded.
    pub expanded: usize,
}

impl<V: Position> Path<V> {
    /// The distance along it.
    pub fn length(&self) -> f64 {
        polyline_length(&self.points)
    }

    /// The answer where there is nowhere to stand.
    pub fn nowhere() -> Self {
        Self { outcome: Outcome::Unreachable(Reason::NoFreeSpace), points: Vec::new(), snapped: false, expanded: 0 }
    }
}

/// How a query ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The path reaches the goal.
    Found,
    /// No path does. This one leads to the nearest place that can be reached.
    Unreachable(Reason),
    /// The budget of steps ran out first.
    GaveUp,
}

/// Why a goal cannot be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The agent fits nowhere.
    NoFreeSpace,
    /// The search took every node that it could reach.
    Exhausted,
    /// Nothing joins the start's island to the goal's.
    SeparateIslands {
        /// The start's island.
        start: u32,
        /// The goal's island.
        goal: u32,
    },
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoFreeSpace => f.write_str("there is no free space for an agent of this size"),
            Self::Exhausted => f.write_str("the search ran out of nodes"),
            Self::SeparateIslands { start, goal } => {
                write!(f, "the start is on island {start} and the goal on island {goal}")
            }
        }
    }
}
