//! Free space, as a steered body senses it.

use super::Vector;

/// The turns, in degrees, that are tried in order to get past something.
const DEFLECTIONS: [f64; 7] = [0.5, 4.0, 12.0, 25.0, 45.0, 65.0, 85.0];

/// Where a body's centre may go. Any closure `|from, to| -> bool` is one, as the line-of-sight test.
pub trait Surroundings<V: Vector> {
    /// Whether the whole segment is free.
    fn is_clear(&self, from: V, to: V) -> bool;

    /// Where a move ends that glances off whatever is in its way. The result is free if `from` is.
    fn slide(&self, from: V, to: V) -> V {
        let Some(ahead) = (to - from).direction() else { return from };
        // A move that grazes a corner may be blocked by rounding alone, and needs only the slightest turn.
        let slight = ahead.sides().map(|side| ahead + side * 1e-8);
        let glancing = slight.chain(deflections(ahead)).map(|turned| from + turned * turned.dot(to - from));
        std::iter::once(to).chain(glancing).find(|end| self.is_clear(from, *end)).unwrap_or(from)
    }
}

impl<V: Vector, F: Fn(V, V) -> bool> Surroundings<V> for F {
    #[inline]
    fn is_clear(&self, from: V, to: V) -> bool {
        self(from, to)
    }
}

/// Surroundings with nothing in them.
#[derive(Clone, Copy, Debug)]
pub struct Open;

impl<V: Vector> Surroundings<V> for Open {
    #[inline]
    fn is_clear(&self, _: V, _: V) -> bool {
        true
    }
}

/// Unit vectors that fan out from `ahead`, the least turned first.
pub(super) fn deflections<V: Vector>(ahead: V) -> impl Iterator<Item = V> {
    DEFLECTIONS.into_iter().flat_map(move |degrees| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        ahead.sides().map(move |side| ahead * cos + side * sin)
    })
}

/// The last number between `good` and `bad` that passes `test`, to one part in eight.
pub(super) fn last_passing(mut good: f64, mut bad: f64, test: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..3 {
        let middle = good.midpoint(bad);
        *(if test(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}
