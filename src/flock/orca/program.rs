//! The linear programs: the velocity nearest to a wish within half-planes and a top speed.
//!
//! Half-planes are added one at a time. If the best velocity so far breaks the new one, the next best lies on its
//! border, which is a problem in one dimension. If nothing is allowed, a second program finds the velocity whose worst
//! breach is least; walls are never breached. A lane that needs no work is masked out.

use fearless_simd::prelude::*;

use super::planes::Planes;
use super::{HalfPlane, NEIGHBOURS, Step, WALLS};
use crate::flock::lanes::Lanes;
use crate::machine::Observer;

/// Borders at less than this angle, in radians, are parallel.
const PARALLEL: f32 = 1e-5;

/// What is sought on a border.
#[derive(Clone, Copy)]
enum Aim<S: Simd> {
    Nearest(Lanes<S, 2>),
    Furthest(Lanes<S, 2>),
}

/// The best velocity. The first `walls` half-planes are firm.
#[inline(always)]
pub(super) fn solve<S: Simd>(
    simd: S,
    planes: &[Planes<S>],
    walls: usize,
    wish: Lanes<S, 2>,
    speed: S::f32s,
    observer: &mut impl Observer<Step<S>>,
) -> Lanes<S, 2> {
    let mut velocity = wish.at_most(speed);
    let mut feasible = S::mask32s::splat(simd, true);
    for slot in 0..planes.len() {
        feasible &= heed(&planes[..=slot], Aim::Nearest(wish), speed, feasible, &mut velocity);
        observer.on(Step::Heeded { slot, planes: planes[slot], velocity, feasible });
    }
    if feasible.all_true() { velocity } else { least_breach(simd, planes, walls, speed, !feasible, velocity) }
}

/// Moves `velocity` onto the last half-plane in the `active` lanes that break it. Returns the lanes that did not fail.
#[inline(always)]
fn heed<S: Simd>(
    planes: &[Planes<S>],
    aim: Aim<S>,
    speed: S::f32s,
    active: S::mask32s,
    velocity: &mut Lanes<S, 2>,
) -> S::mask32s {
    let Some((plane, earlier)) = planes.split_last() else { return active };
    let broken = active & plane.breach(*velocity).simd_gt(0.0);
    if !broken.any_true() {
        return !broken;
    }
    // The border is `foot + along * t`. The top speed and each earlier half-plane cut the range of `t`.
    let (foot, along) = (plane.normal * plane.offset, plane.normal.perp());
    let room = speed * speed - plane.offset * plane.offset;
    let mut high = room.max(0.0).sqrt();
    let (mut low, mut possible) = (-high, room.simd_ge(0.0));
    for other in earlier {
        let (slope, breach) = (other.normal.dot(along), other.breach(foot));
        let crossing = breach / slope;
        low = slope.simd_gt(PARALLEL).select(low.max(crossing), low);
        high = slope.simd_lt(-PARALLEL).select(high.min(crossing), high);
        possible &= slope.abs().simd_gt(PARALLEL) | breach.simd_le(0.0);
    }
    possible &= low.simd_le(high);
    let best = match aim {
        Aim::Nearest(wish) => wish.dot(along).max(low).min(high),
        Aim::Furthest(direction) => direction.dot(along).simd_gt(0.0).select(high, low),
    };
    *velocity = (foot + along * best).only_in(broken & possible, *velocity);
    !broken | possible
}

/// For the `failed` lanes, the velocity that breaks the neighbours' half-planes least.
#[inline(always)]
fn least_breach<S: Simd>(
    simd: S,
    planes: &[Planes<S>],
    walls: usize,
    speed: S::f32s,
    failed: S::mask32s,
    mut velocity: Lanes<S, 2>,
) -> Lanes<S, 2> {
    let all = Planes::splat(simd, HalfPlane::ALL);
    let mut fair = [all; WALLS + NEIGHBOURS];
    fair[..walls].copy_from_slice(&planes[..walls]);
    let mut worst = S::f32s::splat(simd, 0.0);
    for (slot, plane) in planes.iter().enumerate().skip(walls) {
        let worse = failed & plane.breach(velocity).simd_gt(worst + speed * PARALLEL);
        if !worse.any_true() {
            continue;
        }
        // Go as far into this half-plane as can be, while no earlier one is broken by more than it is.
        let (mut candidate, mut active) = (plane.normal * speed, worse);
        for (index, other) in planes[..slot].iter().enumerate() {
            if index >= walls {
                let normal = other.normal - plane.normal;
                let length = normal.length();
                let scale = length.max(PARALLEL).recip();
                let between = Planes { normal: normal * scale, offset: (other.offset - plane.offset) * scale };
                fair[index] = between.only_in(length.simd_gt(PARALLEL), all);
            }
            active &= heed(&fair[..=index], Aim::Furthest(plane.normal), speed, active, &mut candidate);
        }
        velocity = candidate.only_in(active, velocity);
        worst = worse.select(plane.breach(velocity), worst);
    }
    velocity
}
