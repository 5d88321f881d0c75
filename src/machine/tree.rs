//! A search as a tree.

use glam::DVec3;

use super::Subject;

/// One node of a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branch {
    /// What it stands for.
    pub subject: Subject,
    /// Its parent's place in the tree. A root is its own parent.
    pub parent: usize,
    /// The cost from the root.
    pub cost: f64,
}

/// What a search has reached, and from where.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    /// The nodes.
    pub nodes: Vec<Branch>,
    /// The node that the search is at, which in the end is the goal's.
    pub tip: usize,
}

impl Tree {
    /// The places of the nodes from the tip back to its root.
    pub fn trunk(&self) -> impl Iterator<Item = usize> {
        let parent = |node: &usize| self.nodes.get(*node).map(|branch| branch.parent).filter(|parent| parent != node);
        std::iter::successors(Some(self.tip).filter(|tip| *tip < self.nodes.len()), parent).take(self.nodes.len())
    }
}

/// A node of a search, as one step left it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reached {
    /// What it stands for.
    pub subject: Subject,
    /// The node that it was reached from. A start has none.
    pub parent: Option<Subject>,
    /// What the step did to it.
    pub fate: Fate,
    /// Where it is.
    pub at: DVec3,
    /// The corners of the area that it covers, if it is more than a point.
    pub area: Vec<DVec3>,
    /// The cost from the start.
    pub g: f64,
    /// The estimate of the cost that remains.
    pub h: f64,
}

/// What a step of a search can do to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It went on the open list.
    Opened,
    /// It got a cheaper way.
    Improved,
    /// It was offered a way that is no cheaper.
    Kept,
    /// It was taken off the open list.
    Taken,
    /// It is where the search ends.
    Arrived,
}
