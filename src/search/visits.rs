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

/// Nodes up to this number have a slot each from the outset.
const FLAT: usize = 1 << 21;
/// Later nodes get their slots on first use, this many at a time, so that a vast grid costs only what is searched.
const PAGE: usize = 256;

/// Visits by node, as a sparse set: a slot counts only if the visit that it points to points back, so clearing is free.
#[derive(Clone, Debug)]
pub struct Visits<P> {
    slots: Vec<u32>,
    /// For each run of [`PAGE`] nodes, its page counted from 1, or 0.
    directory: Vec<u32>,
    pages: Vec<[u32; PAGE]>,
    visits: Vec<Visit<P>>,
}

impl<P> Default for Visits<P> {
    fn default() -> Self {
        Self { slots: Vec::new(), directory: Vec::new(), pages: Vec::new(), visits: Vec::new() }
    }
}

impl<P: Copy> Visits<P> {
    /// Forgets every visit, and makes room for `nodes` nodes.
    pub fn reset(&mut self, nodes: usize) {
        self.visits.clear();
        if self.slots.len() < nodes.min(FLAT) {
            self.slots = vec![0; nodes.min(FLAT)];
        }
        self.pages.clear();
        self.directory.clear();
        if nodes > FLAT {
            self.directory.resize(nodes.div_ceil(PAGE), 0);
        }
    }

    /// The visit to a node, if it has been reached.
    #[inline]
    pub fn get(&self, node: u32) -> Option<&Visit<P>> {
        self.visits.get(self.slot(node)?).filter(|visit| visit.node == node)
    }

    /// Where a node's visit is in [`Visits::all`], if it has been reached.
    pub fn place(&self, node: u32) -> Option<usize> {
        self.get(node).and(self.slot(node))
    }

    /// The same as [`Visits::get`], to change.
    #[inline]
    pub fn get_mut(&mut self, node: u32) -> Option<&mut Visit<P>> {
        let slot = self.slot(node)?;
        self.visits.get_mut(slot).filter(|visit| visit.node == node)
    }

    /// Records a visit, in place of any earlier one to its node.
    #[inline]
    pub fn set(&mut self, visit: Visit<P>) {
        if let Some(known) = self.get_mut(visit.node) {
            *known = visit;
            return;
        }
        let next = self.visits.len() as u32;
        if let Some(slot) = self.slot_mut(visit.node) {
            *slot = next;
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
        size_of_val(&self.slots[..])
            + size_of_val(&self.visits[..])
            + size_of_val(&self.directory[..])
            + size_of_val(&self.pages[..])
    }

    #[inline]
    fn slot(&self, node: u32) -> Option<usize> {
        let node = node as usize;
        let paged = || Some(&self.pages[self.directory.get(node / PAGE)?.checked_sub(1)? as usize][node % PAGE]);
        self.slots.get(node).or_else(paged).map(|slot| *slot as usize)
    }

    #[inline]
    fn slot_mut(&mut self, node: u32) -> Option<&mut u32> {
        let node = node as usize;
        self.slots.get_mut(node).or_else(|| {
            let page = self.directory.get_mut(node / PAGE)?;
            if *page == 0 {
                self.pages.push([0; PAGE]);
                *page = self.pages.len() as u32;
            }
            Some(&mut self.pages[*page as usize - 1][node % PAGE])
        })
    }
}
