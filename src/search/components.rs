//! Connected components by flood fill, so that an impossible query fails without a search.

/// The label of a node that no flood has reached yet.
const UNLABELLED: u32 = u32::MAX;

/// One finished flood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Labelled {
    /// The component's number.
    pub label: u32,
    /// The node that the flood began at.
    pub seed: u32,
    /// How many nodes it reached.
    pub size: usize,
}

/// The component of each node of an undirected graph, found one flood at a time. Its owner's `step` drives it.
#[derive(Clone, Debug, Default)]
pub struct Components {
    labels: Vec<u32>,
    count: u32,
    /// Every node before this one has its label.
    next: usize,
}

impl Components {
    /// `nodes` nodes, none of them labelled yet.
    pub fn new(nodes: usize) -> Self {
        Self { labels: vec![UNLABELLED; nodes], count: 0, next: 0 }
    }

    /// Labels all that is joined to the first unlabelled node. Returns `None` when none is left.
    pub fn flood<I: IntoIterator<Item = u32>>(&mut self, mut neighbours: impl FnMut(u32) -> I) -> Option<Labelled> {
        *self.labels.get_mut(self.next)? = self.count;
        let mut flood = Labelled { label: self.count, seed: self.next as u32, size: 0 };
        let mut stack = vec![flood.seed];
        while let Some(node) = stack.pop() {
            flood.size += 1;
            for neighbour in neighbours(node) {
                if let Some(label @ &mut UNLABELLED) = self.labels.get_mut(neighbour as usize) {
                    *label = flood.label;
                    stack.push(neighbour);
                }
            }
        }
        self.count += 1;
        self.next += self.labels[self.next..].iter().take_while(|label| **label != UNLABELLED).count();
        Some(flood)
    }

    /// Whether every node has its label.
    pub fn is_complete(&self) -> bool {
        self.next == self.labels.len()
    }

    /// A node's component, once it is known.
    #[inline]
    pub fn label(&self, node: u32) -> Option<u32> {
        self.labels.get(node as usize).copied().filter(|label| *label != UNLABELLED)
    }

    /// How many components have been found.
    pub fn count(&self) -> usize {
        self.count as usize
    }
}
