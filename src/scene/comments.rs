//! The comments typed in a scene, kept by the field or item that they were on.

use std::collections::{BTreeMap, VecDeque};

use super::syntax::{Key, Node};

/// The comments on one value and on everything in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    /// On the lines before it.
    pub(super) above: Vec<String>,
    /// After its opening bracket, on the same line.
    pub(super) opening: Vec<String>,
    /// On the lines before its closing bracket.
    pub(super) closing: Vec<String>,
    /// After it, on the same line.
    pub(super) after: Vec<String>,
    /// On the lines after it. Only the whole scene has these.
    pub(super) below: Vec<String>,
    /// Those of its entries, for the entries that have any.
    pub(super) inner: BTreeMap<Key, Comments>,
}

impl Comments {
    /// Whether any of them is on an item of a list, and so may have to move when the list changes.
    pub(super) fn are_in_lists(&self) -> bool {
        self.inner.iter().any(|(key, inner)| matches!(key, Key::Index(_)) || inner.are_in_lists())
    }

    /// All of them, in order.
    pub(super) fn all(&self) -> Vec<&String> {
        self.above.iter().chain(self.inside()).chain(&self.after).collect()
    }

    /// Those between its brackets, in order.
    pub(super) fn inside(&self) -> impl Iterator<Item = &String> {
        self.opening.iter().chain(self.inner.values().flat_map(Self::all)).chain(&self.closing)
    }

    /// Moves them with their items across one edit. Those of a deleted item go with it.
    pub(super) fn follow(&mut self, before: &Node, after: &Node) {
        if before.text == after.text {
            return;
        }
        let places = (before.is_list() && after.is_list()).then(|| new_places(&before.entries, &after.entries));
        for (key, mut inner) in std::mem::take(&mut self.inner) {
            let moved = match (&key, &places) {
                (Key::Index(index), Some(places)) => places.get(*index).copied().flatten().map(Key::Index),
                (Key::Field(_), _) if before.get(&key).is_some_and(Node::is_list) && after.get(&key).is_none() => {
                    // An emptied list is not written, but its items were deleted all the same.
                    inner.inner.clear();
                    Some(key.clone())
                }
                _ => Some(key.clone()),
            };
            let Some(moved) = moved else { continue };
            if let (Some(before), Some(after)) = (before.get(&key), after.get(&moved)) {
                inner.follow(before, after);
            }
            self.inner.insert(moved, inner);
        }
    }
}

/// Where each item of a list went. One edit either changes items or adds and removes them, so unchanged items are
/// matched by their text and the rest, if there are enough, in order.
fn new_places(before: &[Node], after: &[Node]) -> Vec<Option<usize>> {
    let mut places: Vec<_> = (0..before.len()).map(|_| None).collect();
    let stays = |index: usize| before.len() == after.len() && before[index].text == after[index].text;
    let mut unclaimed: BTreeMap<&str, VecDeque<usize>> = BTreeMap::new();
    for index in (0..after.len()).filter(|index| !stays(*index)) {
        unclaimed.entry(after[index].text).or_default().push_back(index);
    }
    for (index, place) in places.iter_mut().enumerate() {
        *place = if stays(index) {
            Some(index)
        } else {
            unclaimed.get_mut(before[index].text).and_then(VecDeque::pop_front)
        };
    }
    let mut changed: Vec<_> = unclaimed.into_values().flatten().collect();
    changed.sort_unstable();
    let unplaced: Vec<_> = places.iter_mut().filter(|place| place.is_none()).collect();
    if unplaced.len() <= changed.len() {
        for (place, index) in unplaced.into_iter().zip(changed) {
            *place = Some(index);
        }
    }
    places
}
