//! Inside or outside, by generalised winding numbers (Jacobson, Kavan and Sorkine-Hornung, 2013).
//!
//! Counting the crossings of one ray goes wrong when the ray meets a shared edge or escapes through a hole. Adding up
//! the solid angle of every triangle asks all rays at once, so a hole costs only the share of the view that it takes.
//! A distant group of triangles is summed as a single patch (Barill and others, 2018).

use std::f64::consts::PI;

use glam::DVec3;

use super::{Bvh, Mesh, normal};
use crate::geometry::{Bounds3, edges};

/// A point is inside above this winding number.
pub(super) const INSIDE: f64 = 0.5;
/// A group counts as distant beyond this many times its radius.
const FAR: f64 = 2.0;
/// Near a hole, at most this many points go by the verdict of the two around them.
const LONGEST_LEAKY_RUN: usize = 16;
/// They do so only where the winding number is this close to a whole one, which shows that the hole looks small.
const CALM: f64 = 0.15;

#[derive(Debug)]
pub(super) struct Winding {
    /// One for each node of the mesh's tree.
    patches: Vec<Patch>,
    /// The edges that no other triangle matches.
    rims: Bvh,
}

#[derive(Debug)]
struct Patch {
    center: DVec3,
    /// The sum of its triangles' normals, each as long as its area.
    area: DVec3,
    far_squared: f64,
}

impl Winding {
    pub fn of(mesh: &Mesh) -> Self {
        let faces: Vec<_> = mesh.triangles().map(|t| (normal(t) / 2.0, (t[0] + t[1] + t[2]) / 3.0)).collect();
        let sizes: Vec<_> = faces.iter().map(|(area, _)| area.length()).collect();
        let patch = |(bounds, items): (Bounds3, &[u32])| {
            let (mut area, mut moment, mut size) = (DVec3::ZERO, DVec3::ZERO, 0.0);
            for item in items.iter().map(|item| *item as usize) {
                (area, moment, size) = (area + faces[item].0, moment + faces[item].1 * sizes[item], size + sizes[item]);
            }
            let center = if size > 0.0 { moment / size } else { bounds.center() };
            let radius = (center - bounds.min).max(bounds.max - center);
            Patch { center, area, far_squared: FAR * FAR * radius.length_squared() }
        };
        Self { patches: mesh.tree.nodes().map(patch).collect(), rims: Bvh::new(&rims(mesh)) }
    }

    pub fn at(&self, mesh: &Mesh, at: DVec3) -> f64 {
        let (mut far, mut near) = (0.0, 0.0);
        let is_near = |node: usize, _: &Bounds3| {
            let patch = &self.patches[node];
            let (offset, squared) = (patch.center - at, patch.center.distance_squared(at));
            if squared > patch.far_squared {
                far += offset.dot(patch.area) / (squared * squared.sqrt());
            }
            squared <= patch.far_squared
        };
        mesh.tree.walk(is_near, |face| near += solid_angle(mesh.triangle(face).map(|corner| corner - at)));
        (far + near) / (4.0 * PI)
    }

    pub fn leaks_in(&self, region: Bounds3) -> bool {
        let mut leaks = false;
        self.rims.near(region, |_| leaks = true);
        leaks
    }
}

/// The signed solid angle of a triangle seen from the origin (Van Oosterom and Strackee, 1983).
fn solid_angle([a, b, c]: [DVec3; 3]) -> f64 {
    let [la, lb, lc] = [a, b, c].map(DVec3::length);
    2.0 * a.dot(b.cross(c)).atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb)
}

/// The bounds of each edge that is not run along equally often in both directions. Equal positions count as one vertex.
fn rims(mesh: &Mesh) -> Vec<Bounds3> {
    let vertices = mesh.vertices();
    let mut sorted: Vec<_> =
        (0..).zip(vertices).map(|(index, at)| ((*at + 0.0).to_array().map(f64::to_bits), index)).collect();
    sorted.sort_unstable();
    let mut welded = vec![0_u32; vertices.len()];
    for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
        for (_, index) in equal {
            welded[*index as usize] = equal[0].1;
        }
    }
    // An edge is its lesser end, then its greater, then one bit for its direction.
    let pack = |[a, b]: [u32; 2]| u64::from(a.min(b)) << 33 | u64::from(a.max(b)) << 1 | u64::from(a < b);
    let all = mesh.faces().iter().flat_map(|face| edges(face)).map(|edge| edge.map(|end| welded[end as usize]));
    let mut all: Vec<_> = all.filter(|[a, b]| a != b).map(pack).collect();
    all.sort_unstable();
    let open = all
        .chunk_by(|a, b| a >> 1 == b >> 1)
        .filter(|uses| 2 * uses.partition_point(|edge| edge & 1 == 0) != uses.len());
    open.map(|uses| Bounds3::around([uses[0] >> 33, uses[0] >> 1].map(|end| vertices[end as u32 as usize]))).collect()
}

/// Says which of `count` points are inside, given that no surface parts them and that they are numbered so that near
/// numbers are near places.
///
/// The winding number jumps only at a surface, so two points that agree by a wide margin speak for those between them.
/// Where they do not, or a hole is near (`leaky`), the run is halved. Returns how many points were asked.
pub fn classify(count: usize, leaky: bool, winding: impl Fn(usize) -> f64, mut inside: impl FnMut(usize)) -> usize {
    let mut asked = 0;
    let mut ask = |index| {
        asked += 1;
        (index, winding(index) - INSIDE)
    };
    let Some(last) = count.checked_sub(1) else { return 0 };
    let (mut low, mut pending) = (ask(0), Vec::new());
    if last > 0 {
        pending.push(ask(last));
    }
    while let Some(&high) = pending.last() {
        let agree = (low.1 - high.1).abs() < low.1.abs().min(high.1.abs());
        let is_calm = [low.1, high.1].iter().all(|margin| (margin + INSIDE - (margin + INSIDE).round()).abs() < CALM);
        let longest = if is_calm { LONGEST_LEAKY_RUN } else { 1 };
        if high.0 - low.0 == 1 || (agree && (!leaky || high.0 - low.0 <= longest)) {
            if low.1 > 0.0 {
                (low.0..high.0).for_each(&mut inside);
            }
            low = high;
            pending.pop();
        } else {
            pending.push(ask(low.0.midpoint(high.0)));
        }
    }
    if low.1 > 0.0 {
        inside(last);
    }
    asked
}
