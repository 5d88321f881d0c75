//! Each agent's nearest neighbours, kept in order by a chain of minimums with no branch for any one lane.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{Entry, NEIGHBOURS};
use crate::flock::lanes::Lanes;
use crate::flock::rows::{Placed, Rows};

/// A candidate is one number: its squared distance, in steps of the range, above this many bits of its place.
pub(super) const INDEX_BITS: u32 = 17;
/// No neighbour.
pub(super) const NONE: u32 = u32::MAX;
const STEPS: f32 = (1 << (32 - INDEX_BITS)) as f32 - 2.0;

/// The places in `rows` of the nearest others within `range`, nearest first.
#[inline(always)]
pub(super) fn nearest<S: Simd>(
    simd: S,
    rows: &Rows<Entry, 2>,
    batch: Range<usize>,
    position: Lanes<S, 2>,
    range: f32,
) -> [S::u32s; NEIGHBOURS] {
    let none = S::u32s::splat(simd, NONE);
    let own = S::u32s::from_fn(simd, |lane| (batch.start + lane).min(batch.end - 1) as u32);
    let mut best = [none; NEIGHBOURS];
    for run in rows.runs(rows.cells_near(position.span(), range)) {
        for (place, other) in (run.start as u32..).zip(&rows.items()[run]) {
            let offset = Lanes::splat(simd, other.place()) - position;
            let steps = offset.dot(offset) * (STEPS / (range * range));
            let key = (steps.to_int::<S::i32s>().cast_unsigned() << INDEX_BITS) | place;
            let mut key = (steps.simd_lt(STEPS) & own.simd_ne(place)).select(key, none);
            for kept in &mut best {
                (*kept, key) = (key.min(*kept), key.max(*kept));
            }
        }
    }
    for kept in &mut best {
        *kept = kept.simd_eq(none).select(none, *kept & ((1 << INDEX_BITS) - 1));
    }
    best
}
