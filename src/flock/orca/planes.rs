//! The half-plane of velocities that keeps one disc clear of another.
//!
//! The relative velocities that collide within the horizon form a cone with a round tip. The half-plane's border is
//! parallel to the nearest part of that shape, and half way from the present velocity to it.

use std::borrow::Borrow;

use fearless_simd::prelude::*;

use super::{Entry, Foresight, HalfPlane};
use crate::flock::lanes::{Lanes, TINY, gather};

/// A half-plane in each lane.
#[derive(Clone, Copy)]
pub(super) struct Planes<S: Simd> {
    pub normal: Lanes<S, 2>,
    pub offset: S::f32s,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    pub fn splat(simd: S, plane: HalfPlane) -> Self {
        Self { normal: Lanes::splat(simd, plane.normal.to_array()), offset: S::f32s::splat(simd, plane.offset) }
    }

    /// How far a velocity is on the wrong side.
    #[inline(always)]
    pub fn breach(self, velocity: Lanes<S, 2>) -> S::f32s {
        self.offset - self.normal.dot(velocity)
    }

    /// This half-plane in the lanes of `mask`, and `other` in the rest.
    #[inline(always)]
    pub fn only_in(self, mask: S::mask32s, other: Self) -> Self {
        Self { normal: self.normal.only_in(mask, other.normal), offset: mask.select(self.offset, other.offset) }
    }
}

/// A moving disc in each lane.
pub(super) struct Discs<S: Simd> {
    pub position: Lanes<S, 2>,
    velocity: Lanes<S, 2>,
    radius: S::f32s,
    id: S::u32s,
}

impl<S: Simd> Discs<S> {
    #[inline(always)]
    pub fn gather(simd: S, entries: &[impl Borrow<Entry>]) -> Self {
        Self {
            position: Lanes::gather(simd, entries, |entry| entry.borrow().agent.position.to_array()),
            velocity: Lanes::gather(simd, entries, |entry| entry.borrow().agent.velocity.to_array()),
            radius: gather(simd, entries, |entry| entry.borrow().agent.radius),
            id: gather(simd, entries, |entry| f32::from_bits(entry.borrow().id)).to_bits(),
        }
    }

    #[inline(always)]
    pub fn avoiding(&self, simd: S, other: &Self, foresight: &Foresight) -> Planes<S> {
        let (offset, closing) = (other.position - self.position, self.velocity - other.velocity);
        let (squared, reach) = (offset.dot(offset), self.radius + other.radius);
        let apart = squared.simd_gt(reach * reach);
        let rate = apart
            .select(S::f32s::splat(simd, foresight.horizon.recip()), S::f32s::splat(simd, foresight.parting.recip()));

        // The round tip. Discs in the same state have no direction to part in, so their numbers give them one.
        let from_tip = closing - offset * rate;
        let (from_tip_squared, toward) = (from_tip.dot(from_tip), from_tip.dot(offset));
        let by_number = Lanes::splat(simd, [0.6, 0.8]);
        let by_number = by_number.only_in(self.id.simd_lt(other.id), -by_number);
        let tip_normal = from_tip.unit().only_in(from_tip_squared.simd_gt(1e6 * TINY), by_number);
        let on_tip = !apart | (toward.simd_lt(0.0) & (toward * toward).simd_gt(reach * reach * from_tip_squared));

        // The nearer straight side. Exactly head-on, both discs take the same hand, and so pass.
        let leg = (squared - reach * reach).max(0.0).sqrt();
        let leg = offset.perp().dot(closing).simd_ge(0.0).select(leg, -leg);
        let side_normal = (offset.perp() * leg - offset * reach) * squared.max(TINY).recip();

        let normal = tip_normal.only_in(on_tip, side_normal);
        let change = on_tip.select(reach * rate - from_tip.dot(normal), -closing.dot(normal));
        Planes { normal, offset: self.velocity.dot(normal) + change * 0.5 }
    }
}
