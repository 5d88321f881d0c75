//! A search as a tree.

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
