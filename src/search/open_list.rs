//! The priority queue of a best-first search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Numbered items by cost, cheapest first. Among equals the highest number, usually the newest, comes first.
///
/// An entry is one integer, the cost's bits above the item's, so that the heap compares it in one go. Costs must not be
/// negative. Nothing is ever updated: push the item again, and pass over its old entry when that comes up.
#[derive(Clone, Debug, Default)]
pub struct OpenList(BinaryHeap<Reverse<u128>>);

impl OpenList {
    /// Adds an item.
    #[inline]
    pub fn push(&mut self, cost: f64, item: u32) {
        self.0.push(Reverse(u128::from(cost.to_bits()) << 64 | u128::from(!item)));
    }

    /// Removes the cheapest item, and returns it with its cost.
    #[inline]
    pub fn pop(&mut self) -> Option<(f64, u32)> {
        self.0.pop().map(unpack)
    }

    /// The least cost, or infinity if the list is empty.
    #[inline]
    pub fn least(&self) -> f64 {
        self.0.peek().map_or(f64::INFINITY, |entry| unpack(*entry).0)
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The entries, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (f64, u32)> {
        self.0.iter().copied().map(unpack)
    }

    /// The first `count` entries that are `live`, in order, and how many are live in all.
    pub fn first(&self, count: usize, live: impl Fn(f64, u32) -> bool) -> (Vec<(f64, u32)>, usize) {
        let entries = self.0.iter().filter(|entry| {
            let (cost, item) = unpack(**entry);
            live(cost, item)
        });
        let mut entries: BinaryHeap<_> = entries.copied().collect();
        let total = entries.len();
        (std::iter::from_fn(|| entries.pop()).take(count).map(unpack).collect(), total)
    }

    /// Roughly how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        self.0.len() * size_of::<u128>()
    }
}

#[inline]
fn unpack(Reverse(entry): Reverse<u128>) -> (f64, u32) {
    (f64::from_bits((entry >> 64) as u64), !(entry as u32))
}
