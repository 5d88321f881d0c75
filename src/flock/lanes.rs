//! Vectors of many agents at once, one agent to a SIMD lane.
//!
//! Lanes never mix, and only exactly rounded operations are used: no fused multiply-add and no estimates. An agent's
//! result is therefore the same at any SIMD width. Everything is inlined, so that it is compiled for the level in use.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;

/// The most lanes that any level has.
pub const WIDEST: usize = 16;
/// Keeps a division finite without changing any quotient that matters.
pub const TINY: f32 = 1e-30;

/// One vector of `D` coordinates in each lane.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd, const D: usize>(pub [S::f32s; D]);

/// A number from each item. Spare lanes repeat the last item.
#[inline(always)]
pub fn gather<S: Simd, T>(simd: S, items: &[T], number: impl Fn(&T) -> f32) -> S::f32s {
    let mut numbers = [0.0; WIDEST];
    for (lane, slot) in numbers[..S::f32s::LEN].iter_mut().enumerate() {
        *slot = number(&items[lane.min(items.len() - 1)]);
    }
    S::f32s::from_slice(simd, &numbers[..S::f32s::LEN])
}

impl<S: Simd, const D: usize> Lanes<S, D> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([S::f32s::splat(simd, 0.0); D])
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, vector: [f32; D]) -> Self {
        let mut lanes = Self::zero(simd);
        for (axis, coordinate) in vector.into_iter().enumerate() {
            lanes.0[axis] = S::f32s::splat(simd, coordinate);
        }
        lanes
    }

    /// The first `D` coordinates of a vector from each item.
    #[inline(always)]
    pub fn gather<T, const N: usize>(simd: S, items: &[T], vector: impl Fn(&T) -> [f32; N]) -> Self {
        let mut lanes = Self::zero(simd);
        for axis in 0..D {
            lanes.0[axis] = gather(simd, items, |item| vector(item)[axis]);
        }
        lanes
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.0[axis].as_slice()[lane])
    }

    /// The least and the greatest coordinates in any lane.
    #[inline(always)]
    pub fn span(self) -> [[f32; D]; 2] {
        let mut span = [[0.0; D]; 2];
        for (axis, numbers) in self.0.into_iter().enumerate() {
            (span[0][axis], span[1][axis]) = (numbers.reduce_min(), numbers.reduce_max());
        }
        span
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> S::f32s {
        let mut sum = self.0[0] * other.0[0];
        for axis in 1..D {
            sum += self.0[axis] * other.0[axis];
        }
        sum
    }

    #[inline(always)]
    pub fn length(self) -> S::f32s {
        self.dot(self).sqrt()
    }

    /// The unit vector, or zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (self.dot(self) + TINY).sqrt().recip()
    }

    /// The vector, shortened to `length` if it is longer.
    #[inline(always)]
    pub fn at_most(self, length: S::f32s) -> Self {
        self * (length / self.length().max(length).max(TINY))
    }

    /// The part that is square to a unit vector.
    #[inline(always)]
    pub fn across(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }

    #[inline(always)]
    pub fn scaled(mut self, factor: f32) -> Self {
        for axis in 0..D {
            self.0[axis] *= factor;
        }
        self
    }

    /// This vector in the lanes of `mask`, and `other` in the rest.
    #[inline(always)]
    pub fn only_in(mut self, mask: S::mask32s, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] = mask.select(self.0[axis], other.0[axis]);
        }
        self
    }
}

impl<S: Simd> Lanes<S, 2> {
    /// The vector turned a quarter from +x toward +y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self([-self.0[1], self.0[0]])
    }
}

macro_rules! by_axis {
    ($trait:ident, $method:ident, $other:ident: $type:ty, $axis:ident => $operand:expr) => {
        impl<S: Simd, const D: usize> $trait<$type> for Lanes<S, D> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, $other: $type) -> Self {
                for $axis in 0..D {
                    self.0[$axis] = self.0[$axis].$method($operand);
                }
                self
            }
        }
    };
}

by_axis!(Add, add, other: Self, axis => other.0[axis]);
by_axis!(Sub, sub, other: Self, axis => other.0[axis]);
by_axis!(Mul, mul, factor: S::f32s, axis => factor);

impl<S: Simd, const D: usize> Neg for Lanes<S, D> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.scaled(-1.0)
    }
}
