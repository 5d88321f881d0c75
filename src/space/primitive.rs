//! Boxes, spheres and cylinders, whose distances are known exactly.

use std::f64::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Mesh;
use super::mesh::halves;
use crate::geometry::Bounds3;

/// The number of sides that stand for a circle.
const SIDES: u32 = 32;

/// A convex body centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    /// A box, by the length of each side.
    Box(DVec3),
    /// A ball, by its radius.
    Sphere(f64),
    /// An upright cylinder.
    Cylinder {
        /// Its radius.
        radius: f64,
        /// Its whole height.
        height: f64,
    },
}

impl Primitive {
    /// How far it reaches along each axis.
    pub fn half_size(self) -> DVec3 {
        match self {
            Self::Box(size) => size / 2.0,
            Self::Sphere(radius) => DVec3::splat(radius),
            Self::Cylinder { radius, height } => DVec3::new(radius, height / 2.0, radius),
        }
        .abs()
    }

    /// The distance to its surface, negative inside, and the direction away from it, which is zero inside.
    #[inline]
    pub fn distance(self, at: DVec3) -> (f64, DVec3) {
        let half = self.half_size();
        let (nearest, depth) = match self {
            Self::Box(_) => (at.max(-half).min(half), (half - at.abs()).min_element()),
            Self::Sphere(_) => (at.clamp_length_max(half.x), half.x - at.length()),
            Self::Cylinder { .. } => {
                let across = at.xz().clamp_length_max(half.x);
                let depth = (half.x - at.xz().length()).min(half.y - at.y.abs());
                (DVec3::new(across.x, at.y.max(-half.y).min(half.y), across.y), depth)
            }
        };
        let gap = at.distance(nearest);
        if gap > 0.0 { (gap, (at - nearest) / gap) } else { (-depth, DVec3::ZERO) }
    }

    /// A mesh just round the body of this kind whose half size is 1.
    pub(super) fn unit_mesh(self) -> &'static Arc<Mesh> {
        static CUBE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
            Arc::new(Mesh::of_triangles(box_triangles(Bounds3 { min: -DVec3::ONE, max: DVec3::ONE })))
        });
        static BALL: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
            let step = TAU / f64::from(SIDES);
            let arc = (0..=SIDES / 2).map(|ring| DVec2::from_angle(step * f64::from(ring) - PI / 2.0));
            let arc: Vec<_> = arc.map(|at| at / (step / 2.0).cos()).collect();
            lathe(&[&arc])
        });
        static DRUM: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
            let outline = [DVec2::NEG_Y, DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::Y];
            lathe(&[&outline[..2], &outline[1..3], &outline[2..]])
        });
        match self {
            Self::Box(_) => &CUBE,
            Self::Sphere(_) => &BALL,
            Self::Cylinder { .. } => &DRUM,
        }
    }
}

/// The twelve triangles of a box.
pub(super) fn box_triangles(bounds: Bounds3) -> impl Iterator<Item = [DVec3; 3]> {
    const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners = corners(bounds);
    FACES.into_iter().flat_map(move |face| halves(face.map(|corner| corners[corner])))
}

/// The corners of a box. Bits 0, 1 and 2 of a corner's place say whether it is high in x, y and z.
pub fn corners(bounds: Bounds3) -> [DVec3; 8] {
    let is_high = |corner: usize| glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
    std::array::from_fn(|corner| DVec3::select(is_high(corner), bounds.max, bounds.min))
}

/// Turns outlines of (radius, height) about the Y axis. Each outline becomes one smooth sheet.
fn lathe(outlines: &[&[DVec2]]) -> Arc<Mesh> {
    let step = TAU / f64::from(SIDES);
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for outline in outlines {
        for (ring, at) in outline.iter().enumerate() {
            let first = vertices.len() as u32;
            for side in 0..SIDES {
                let across = DVec2::from_angle(step * (f64::from(side) + 0.5)) * at.x / (step / 2.0).cos();
                vertices.push(DVec3::new(across.x, at.y, across.y));
                if ring > 0 {
                    let (here, next) = (first + side, first + (side + 1) % SIDES);
                    faces.extend(halves([here - SIDES, here, next, next - SIDES]));
                }
            }
        }
    }
    Arc::new(Mesh::new(vertices, faces))
}
