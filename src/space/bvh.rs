//! A bounding volume hierarchy: boxes within boxes, to find the few items near a place among many.
//!
//! Items are sorted along a Morton curve and halved where the curve's code changes (Lauterbach and others, 2009).

use std::ops::Range;

use glam::DVec3;

use crate::geometry::Bounds3;

const ITEMS_PER_LEAF: usize = 4;

/// Numbered items by their bounds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    /// Each node is followed by its descendants.
    nodes: Vec<Node>,
    items: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds3,
    items: Range<u32>,
    /// The first node that is not a descendant.
    after: u32,
}

impl Bvh {
    pub fn new(bounds: &[Bounds3]) -> Self {
        let all = Bounds3::around(bounds.iter().map(|each| each.center()));
        let scale = 1023.0 / all.extent().max(f64::MIN_POSITIVE);
        let key = |(item, each): (u64, &Bounds3)| morton((each.center() - all.min) * scale) << 32 | item;
        let mut keys: Vec<u64> = (0..).zip(bounds).map(key).collect();
        keys.sort_unstable();
        let mut tree =
            Self { nodes: Vec::with_capacity(bounds.len()), items: keys.iter().map(|key| *key as u32).collect() };
        if !keys.is_empty() {
            tree.grow(&keys, 0, bounds);
        }
        tree
    }

    /// Adds the subtree of `keys`, which are the items from `first` on.
    fn grow(&mut self, keys: &[u64], first: usize, bounds: &[Bounds3]) -> Bounds3 {
        let index = self.nodes.len();
        self.nodes.push(Node { bounds: Bounds3::EMPTY, items: first as u32..(first + keys.len()) as u32, after: 0 });
        let around = if keys.len() <= ITEMS_PER_LEAF {
            keys.iter().fold(Bounds3::EMPTY, |all, key| all.union(bounds[*key as u32 as usize]))
        } else {
            let bit = 1 << (keys[0] ^ keys[keys.len() - 1]).ilog2();
            let (low, high) = keys.split_at(keys.partition_point(|key| key & bit == 0));
            self.grow(low, first, bounds).union(self.grow(high, first + low.len(), bounds))
        };
        (self.nodes[index].bounds, self.nodes[index].after) = (around, self.nodes.len() as u32);
        around
    }

    /// The bounds of everything.
    pub fn bounds(&self) -> Bounds3 {
        self.nodes.first().map_or(Bounds3::EMPTY, |root| root.bounds)
    }

    /// Each node's bounds and all the items under it, in the order that [`Bvh::walk`] numbers them.
    pub fn nodes(&self) -> impl Iterator<Item = (Bounds3, &[u32])> {
        self.nodes.iter().map(|node| (node.bounds, self.items_of(node)))
    }

    /// Goes into every node that `enter` accepts, and hands over the items of the leaves that it reaches.
    #[inline]
    pub fn walk(&self, mut enter: impl FnMut(usize, &Bounds3) -> bool, mut each: impl FnMut(u32)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !enter(index, &node.bounds) {
                index = node.after as usize;
                continue;
            }
            index += 1;
            if node.after as usize == index {
                self.items_of(node).iter().copied().for_each(&mut each);
            }
        }
    }

    /// Hands over every item that overlaps `region`, and a few that lie beside it.
    #[inline]
    pub fn near(&self, region: Bounds3, each: impl FnMut(u32)) {
        self.walk(|_, bounds| (bounds.min.cmple(region.max) & region.min.cmple(bounds.max)).all(), each);
    }

    /// The item of least `value` below `limit`. `bound` must not exceed the value of anything within its bounds, and
    /// `value` is told the least so far.
    pub fn least(
        &self,
        limit: f64,
        bound: impl Fn(Bounds3) -> f64,
        mut value: impl FnMut(u32, f64) -> f64,
    ) -> Option<(u32, f64)> {
        let mut best = (None, limit);
        if !self.nodes.is_empty() && bound(self.bounds()) < limit {
            self.lower(0, &bound, &mut value, &mut best);
        }
        Some((best.0?, best.1))
    }

    fn lower(
        &self,
        index: usize,
        bound: &impl Fn(Bounds3) -> f64,
        value: &mut impl FnMut(u32, f64) -> f64,
        best: &mut (Option<u32>, f64),
    ) {
        let node = &self.nodes[index];
        if node.after as usize == index + 1 {
            for &item in self.items_of(node) {
                let found = value(item, best.1);
                if found < best.1 {
                    *best = (Some(item), found);
                }
            }
            return;
        }
        let [a, b] = [index + 1, self.nodes[index + 1].after as usize].map(|at| (at, bound(self.nodes[at].bounds)));
        for (child, least) in if a.1 <= b.1 { [a, b] } else { [b, a] } {
            if least < best.1 {
                self.lower(child, bound, value, best);
            }
        }
    }

    fn items_of(&self, node: &Node) -> &[u32] {
        &self.items[node.items.start as usize..node.items.end as usize]
    }
}

/// Interleaves the bits of three coordinates below 1024.
fn morton(at: DVec3) -> u64 {
    const SPREAD: [(u32, u32); 4] = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
    let [x, y, z] = at
        .to_array()
        .map(|value| SPREAD.iter().fold((value as u32).min(1023), |bits, (shift, mask)| (bits | bits << shift) & mask));
    u64::from(x | y << 1 | z << 2)
}
