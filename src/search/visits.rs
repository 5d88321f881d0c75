//! What a search knows of the nodes that it has reached.

/// The best way found so far to one node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit<P> {
    /// The node.
    pub node: u32,
    /// The node that it was reached from. A start is its own parent.
    pub parent: u32,
    /// Where in the node the way arrives.
    pub place: P,
    /// The cost from the start.
    pub g: f64,
    /// The estimate of the cost that remains.
    pub h: f64,
    /// Whether it has been expanded.
    pub closed: bool,
}

impl<P> Visit<P> {
    /// The estimate of the whole way through this node.
    #[inline]
    pub fn f(&self) -> f64 {
        self.g + self.h
    }
}

/// Visits by node, as a sparse set: a slot counts only if the visit that it points to points back, so clearing is free.
#[derive(Clone, Debug)]
pub struct Visits<P> {
    slots: Vec<u32>,
    visits: Vec<Visit<P>>,
}

impl<P> Default for Visits<P> {
    fn default() -> Self {
        Self { slots: Vec::new(), visits: Vec::new() }
    }
}

impl<P: Copy> Visits<P> {
    /// Forgets every visit, and makes room for `nodes` nodes.
    pub fn reset(&mut self, nodes: usize) {
        self.visits.clear();
        if self.slots.len() < nodes {
            self.slots = vec![0; nodes];
        }
    }

    /// The visit to a node, if it has been reached.
    #[inline]
    pub fn get(&self, node: u32) -> Option<&Visit<P>> {
        self.visits.get(*self.slots.get(node as usize)? as usize).filter(|visit| visit.node == node)
    }

    /// The same, to change.
    #[inline]
    pub fn get_mut(&mut self, node: u32) -> Option<&mut Visit<P>> {
        self.visits.get_mut(*self.slots.get(node as usize)? as usize).filter(|visit| visit.node == node)
    }

    /// Records a visit, in place of any earlier one to its node.
    #[inline]
    pub fn set(&mut self, visit: Visit<P>) {
        if let Some(known) = self.get_mut(visit.node) {
            *known = visit;
        } else if let Some(slot) = self.slots.get_mut(visit.node as usize) {
            *slot = self.visits.len() as u32;
            self.visits.push(visit);
        }
    }

    /// Every visit, in the order that the nodes were first reached.
    pub fn all(&self) -> &[Visit<P>] {
        &self.visits
    }

    /// The visits from a node back to its start.
    pub fn chain(&self, node: u32) -> impl Iterator<Item = &Visit<P>> {
        std::iter::successors(self.get(node), |visit| self.get(visit.parent).filter(|_| visit.parent != visit.node))
    }

    /// Roughly how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.visits[..])
    }
}
