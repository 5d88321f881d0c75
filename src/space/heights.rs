//! Height fields: hills from noise or from an image, and the brush that sculpts them.

use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::Mesh;
use super::mesh::halves;
use crate::geometry::{Bounds3, edges};

/// Ground over a rectangle centred on the origin, solid from its surface down to its floor.
#[derive(Clone, Debug)]
pub struct HeightField {
    size: DVec2,
    samples: UVec2,
    /// Row by row, from the least z.
    heights: Vec<f64>,
    floor: f64,
    mesh: OnceLock<Arc<Mesh>>,
}

impl PartialEq for HeightField {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.has_layout_of(other) && self.heights == other.heights)
    }
}

/// One touch of the sculpting brush, placed relative to the middle of the field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dab {
    /// Its centre, as x and z.
    pub at: DVec2,
    /// How far it reaches. Its effect fades to nothing there.
    pub radius: f64,
    /// How far it lifts the ground at its centre; negative to dig.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raise: Option<f64>,
    /// The height to which it levels the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
}

impl HeightField {
    /// The most samples along one side.
    pub const MAX_SAMPLES: u32 = 1025;

    /// Samples `height`, which takes a place from (0, 0) to (1, 1), on a grid.
    pub fn new(size: DVec2, samples: UVec2, floor: f64, height: impl Fn(DVec2) -> f64) -> Self {
        let samples = samples.clamp(UVec2::splat(2), UVec2::splat(Self::MAX_SAMPLES));
        let place = |index: u32| UVec2::new(index % samples.x, index / samples.x).as_dvec2() / (samples - 1).as_dvec2();
        let heights = (0..samples.x * samples.y).map(|index| height(place(index)).max(floor)).collect();
        Self { size: size.abs(), samples, heights, floor, mesh: OnceLock::new() }
    }

    /// Applies one touch of the brush.
    pub fn sculpt(&mut self, dab: Dab) {
        let last = self.samples - 1;
        let [low, high] =
            [-dab.radius, dab.radius].map(|reach| self.in_samples(dab.at + reach).ceil().as_uvec2().min(last));
        for index in (low.y..=high.y).flat_map(|row| (low.x..=high.x).map(move |column| row * (last.x + 1) + column)) {
            let at = self.vertex(index);
            let nearness = 1.0 - at.xz().distance(dab.at) / dab.radius;
            if nearness > 0.0 {
                // A levelling dab has a flat top, so that something can be built on it.
                let levelled = dab.level.map_or(at.y, |level| at.y + (level - at.y) * ease((2.0 * nearness).min(1.0)));
                self.heights[index as usize] = (levelled + dab.raise.unwrap_or(0.0) * ease(nearness)).max(self.floor);
            }
        }
        self.mesh = OnceLock::new();
    }

    /// The height of the surface over a point, if the field reaches there.
    #[inline]
    pub fn height_at(&self, at: DVec2) -> Option<f64> {
        at.abs().cmple(self.size / 2.0).all().then(|| {
            let place = self.in_samples(at);
            let cell = place.as_uvec2().min(self.samples - 2);
            let [a, b, c, d] = self.quad(cell).map(|index| self.heights[index as usize]);
            let DVec2 { x, y } = place - cell.as_dvec2();
            if y > x { a + (b - a) * y + (c - b) * x } else { a + (d - a) * x + (c - d) * y }
        })
    }

    /// Whether a point is in the ground.
    pub fn contains(&self, at: DVec3) -> bool {
        at.y >= self.floor && self.height_at(at.xz()).is_some_and(|height| at.y < height)
    }

    /// The bounds of what differs from another field, or `None` if the two are not laid out alike.
    pub fn difference(&self, other: &Self) -> Option<Bounds3> {
        self.has_layout_of(other).then(|| {
            let cells =
                (0..self.samples.y - 1).flat_map(|row| (0..self.samples.x - 1).map(move |x| UVec2::new(x, row)));
            let differs = |index: &u32| self.heights[*index as usize] != other.heights[*index as usize];
            let changed = cells.map(|cell| self.quad(cell)).filter(|quad| quad.iter().any(differs));
            Bounds3::around(changed.flatten().flat_map(|index| [self.vertex(index), other.vertex(index)]))
        })
    }

    /// Its surface, sides and floor.
    pub fn mesh(&self) -> &Arc<Mesh> {
        self.mesh.get_or_init(|| {
            let (UVec2 { x: columns, y: rows }, count) = (self.samples, self.heights.len() as u32);
            let mut vertices: Vec<_> = (0..count).map(|index| self.vertex(index)).collect();
            let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| UVec2::new(column, row)));
            let mut faces: Vec<_> = cells.flat_map(|cell| halves(self.quad(cell))).collect();
            let mut add = |quad: [DVec3; 4]| {
                faces.extend(halves([0, 1, 2, 3].map(|corner| vertices.len() as u32 + corner)));
                vertices.extend(quad);
            };
            let sunk = |index| DVec3 { y: self.floor, ..self.vertex(index) };
            let ends = [0, columns - 1, count - 1, count - columns];
            for ([first, last], stride) in edges(&ends).zip([1, columns, 1, columns]) {
                for low in (first.min(last)..first.max(last)).step_by(stride as usize) {
                    let (a, b) = if first < last { (low, low + stride) } else { (low + stride, low) };
                    add([sunk(a), self.vertex(a), self.vertex(b), sunk(b)]);
                }
            }
            add(ends.map(sunk));
            Arc::new(Mesh::new(vertices, faces))
        })
    }

    fn has_layout_of(&self, other: &Self) -> bool {
        (self.size, self.samples, self.floor) == (other.size, other.samples, other.floor)
    }

    #[inline]
    fn in_samples(&self, at: DVec2) -> DVec2 {
        (at / self.size + 0.5) * (self.samples - 1).as_dvec2()
    }

    /// The samples round a cell, counter-clockwise from above.
    #[inline]
    fn quad(&self, cell: UVec2) -> [u32; 4] {
        let first = cell.y * self.samples.x + cell.x;
        [first, first + self.samples.x, first + self.samples.x + 1, first + 1]
    }

    fn vertex(&self, index: u32) -> DVec3 {
        let place =
            UVec2::new(index % self.samples.x, index / self.samples.x).as_dvec2() / (self.samples - 1).as_dvec2();
        let at = (place - 0.5) * self.size;
        DVec3::new(at.x, self.heights[index as usize], at.y)
    }
}

/// Rolling hills between 0 and 1, about one to a unit: three octaves of value noise.
pub fn hills(seed: u64) -> impl Fn(DVec2) -> f64 {
    const PERIOD: i64 = 64;
    const OCTAVES: [(f64, f64); 3] = [(1.0, 0.72), (2.1, 0.21), (4.3, 0.07)];
    let mut rng = Pcg64Mcg::seed_from_u64(seed);
    let knots: Vec<f64> = (0..PERIOD * PERIOD).map(|_| rng.random()).collect();
    move |at| {
        let knot =
            |at: DVec2| knots[((at.y as i64).rem_euclid(PERIOD) * PERIOD + (at.x as i64).rem_euclid(PERIOD)) as usize];
        let octave = |(frequency, share): (f64, f64)| {
            let at = (at + frequency) * frequency;
            let (corner, within) = (at.floor(), at - at.floor());
            let row = |first: DVec2| knot(first) + (knot(first + DVec2::X) - knot(first)) * ease(within.x);
            share * (row(corner) + (row(corner + DVec2::Y) - row(corner)) * ease(within.y))
        };
        // A sum of octaves crowds round a half, and easing spreads it out again.
        ease(OCTAVES.map(octave).iter().sum())
    }
}

/// Rises from 0 to 1 with no slope at either end.
fn ease(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}
