//! A model's triangles as a navmesh. They stay the model's own, so that its faults can be found.
//!
//! Corners at exactly the same place become one vertex, which joins neighbours and keeps storeys apart. A triangle with
//! no area from above cannot be stood on. If it is a sliver along an edge, the neighbour across that edge is split at
//! its middle corner, so that what it joined stays joined.

use std::collections::HashMap;

use glam::{DVec3, Vec3Swizzles};

use super::mesh_file::plan_of;
use crate::geometry::{Bounds2, edges, orient};
use crate::scene::{FileError, Plan};

/// A triangle narrower than this share of its length, that faces the wrong way, was flipped by rounding.
const ROUNDING: f64 = 1e-4;
/// A sliver whose middle corner is higher off its long edge than this share of that edge is a wall.
const UPRIGHT: f64 = 0.05;

/// The plan of a navmesh, and how many triangles had no area from above.
pub(super) fn weld(faces: &[[DVec3; 3]], barriers: &[[DVec3; 2]]) -> Result<(Plan, usize), FileError> {
    let (places, all) = number_corners(faces);
    let place = |corners: &[u32; 3]| corners.map(|vertex| places[vertex as usize]);
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = place(corners).map(DVec3::xz);
        orient(a, b, c)
    };
    let usual = all.iter().map(area).sum::<f64>().signum();
    let is_flat = |corners: &[u32; 3]| {
        let length = Bounds2::around(place(corners).map(DVec3::xz)).extent();
        (-ROUNDING * length * length..=0.0).contains(&(usual * area(corners)))
    };
    let (flat, mut triangles): (Vec<_>, Vec<_>) = all.into_iter().partition(is_flat);
    mend(flat.iter().filter_map(|corners| sliver(*corners, &places)).collect(), &mut triangles);
    triangles.retain(|corners| area(corners) != 0.0);
    if triangles.is_empty() {
        return Err(FileError::new("none of its triangles has any area from above; a navmesh needs Y to be up"));
    }
    let numbers: HashMap<_, _> = places.iter().filter(|_| !barriers.is_empty()).map(|at| key(*at)).zip(0..).collect();
    let barrier = |[a, b]: &[DVec3; 2]| Some([*numbers.get(&key(*a))?, *numbers.get(&key(*b))?]);
    Ok((plan_of(&places, barriers.iter().filter_map(barrier).collect(), triangles), flat.len()))
}

fn key(at: DVec3) -> [u64; 3] {
    (at + 0.0).to_array().map(f64::to_bits)
}

/// The distinct corners of some triangles, and each triangle by the numbers of its own.
pub(super) fn number_corners<'a>(faces: impl IntoIterator<Item = &'a [DVec3; 3]>) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let (mut numbers, mut places) = (HashMap::new(), Vec::new());
    let mut number = |at: DVec3| {
        *numbers.entry(key(at)).or_insert_with(|| {
            places.push(at);
            places.len() as u32 - 1
        })
    };
    let numbered = faces.into_iter().map(|corners| corners.map(&mut number)).collect();
    (places, numbered)
}

/// A flat triangle's long edge and middle corner, unless it stands upright.
fn sliver(mut corners: [u32; 3], places: &[DVec3]) -> Option<([u32; 2], u32)> {
    let place = |vertex: u32| places[vertex as usize];
    (0..3).find_map(|_| {
        corners.rotate_left(1);
        let [a, b, middle] = corners.map(place);
        let share = (middle - a).xz().dot((b - a).xz()) / (b - a).xz().length_squared();
        let is_between = share > 0.0 && share < 1.0 && a.lerp(b, share).distance(middle) <= UPRIGHT * a.distance(b);
        is_between.then_some((sorted([corners[0], corners[1]]), corners[2]))
    })
}

/// Splits each triangle that lies along a sliver's long edge. Its halves may lie along further slivers.
fn mend(mut slivers: HashMap<[u32; 2], u32>, triangles: &mut Vec<[u32; 3]>) {
    let mut index = 0;
    while let Some(mut corners) = triangles.get(index).copied().filter(|_| !slivers.is_empty()) {
        let found = edges(&corners).enumerate().find_map(|(slot, edge)| Some((slot, slivers.remove(&sorted(edge))?)));
        if let Some((slot, middle)) = found {
            corners.rotate_left(slot);
            triangles[index] = [corners[0], middle, corners[2]];
            triangles.push([middle, corners[1], corners[2]]);
        } else {
            index += 1;
        }
    }
}

fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
