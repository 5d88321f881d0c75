//! The parts of solids that pass through one chunk, each able to say which children of a node it touches.
//!
//! Every test looks for a plane that parts the cube from the piece by more than the agent's radius. Finding none counts
//! as touching, so a mistake can only block a leaf, never free one.

use glam::{DVec3, IVec3};

use super::{Cube, Frame};
use crate::geometry::{Bounds3, edges};
use crate::space::{Form, Pose, Primitive, Space, normal, transformed};

/// Solids are grown by at least this much, in cells, so that a sheet lying between two cells blocks them.
const LEAST_GROWTH: f64 = 1e-6;
/// A cell exactly one radius away is free, give or take this much rounding, in cells.
const TIE: f64 = 1e-9;
/// Covers the rounding of single-precision planes, in cells.
const SLACK: f64 = 1e-4;

#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// The first and last cell of the chunk that its grown bounds reach.
    low: IVec3,
    high: IVec3,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    /// It fills its bounds.
    Filled,
    Triangle(Planes),
    /// A body, posed in the chunk's cells, and how far it is grown.
    Convex(Primitive, Pose, f64),
}

/// Both sides of a triangle's plane, and a plane along each edge for each axis (Schwarz and Seidel, 2010), side by side
/// so that they are evaluated together.
#[derive(Clone, Debug, Default)]
struct Planes {
    normal: [[f32; 12]; 3],
    offset: [f32; 12],
    /// How much further along its normal a unit cube reaches than its low corner does.
    reach: [f32; 12],
}

/// Lists the pieces that come within `radius` of a chunk.
pub(super) fn gather(space: &Space, frame: &Frame, chunk: Cube, radius: f64, pieces: &mut Vec<Piece>) {
    let region = frame.bounds_of(chunk).grown(radius + SLACK * frame.cell());
    let local = |at: DVec3| frame.to_cells(at) - chunk.min.as_dvec3();
    let last = (frame.cells() - chunk.min).min(IVec3::splat(chunk.size)) - 1;
    let growth = (radius / frame.cell()).max(LEAST_GROWTH);
    let mut add = |bounds: Bounds3, growth: f64, test: &dyn Fn() -> Test| {
        let Bounds3 { min, max } = bounds.grown(growth - TIE);
        // Casting rounds toward zero, so shift the one case that it would get wrong.
        let (low, high) = (min.as_ivec3().max(IVec3::ZERO), ((max + 1.0).as_ivec3().min(last + 1) - 1));
        if low.cmple(high).all() {
            pieces.push(Piece { low, high, test: test() });
        }
    };
    space.solids_in(region, |_, solid| {
        let in_cells = |bounds: Bounds3| Bounds3 { min: local(bounds.min), max: local(bounds.max) };
        match &solid.form {
            _ if solid.is_hollow() => {}
            Form::Primitive(body) => {
                let pose =
                    Pose { position: local(solid.pose.position), scale: solid.pose.scale / frame.cell(), ..solid.pose };
                add(in_cells(solid.bounds()), growth, &|| Test::Convex(*body, pose, growth));
            }
            Form::Voxels(voxels) => {
                let placed = solid.pose.level_from_form();
                voxels.boxes_in(transformed(region, placed.inverse()), |each| {
                    add(in_cells(transformed(each, placed)), radius / frame.cell(), &|| Test::Filled);
                });
            }
            Form::Mesh(_) | Form::Heights(_) => solid.triangles_near(region, |corners| {
                let corners = corners.map(local);
                add(Bounds3::around(corners), growth, &|| Test::Triangle(Planes::of(corners, growth)));
            }),
        }
    });
}

impl Piece {
    /// A bit for each child of `cube` that the piece touches, given that it touches `cube`.
    #[inline]
    pub fn touched_children(&self, cube: Cube) -> u8 {
        const LOW_HALVES: [u8; 3] = [0b0101_0101, 0b0011_0011, 0b0000_1111];
        let middle = cube.min + cube.size / 2;
        let reached = (0..3).fold(u8::MAX, |mask, axis| {
            let (low, high) = (self.low[axis] < middle[axis], self.high[axis] >= middle[axis]);
            mask & ((u8::from(low) * LOW_HALVES[axis]) | (u8::from(high) * !LOW_HALVES[axis]))
        });
        match &self.test {
            Test::Filled => reached,
            Test::Triangle(planes) => reached & planes.touched_children(cube),
            Test::Convex(body, pose, growth) => (0..8)
                .filter(|child| reached >> child & 1 == 1 && touches_skin(*body, pose, *growth, cube.child(*child)))
                .fold(0, |mask, child| mask | 1 << child),
        }
    }
}

/// Whether a cube comes within `growth` of a convex body without lying wholly inside it.
#[inline]
fn touches_skin(body: Primitive, pose: &Pose, growth: f64, cube: Cube) -> bool {
    let half = f64::from(cube.size) / 2.0;
    let (distance, away) = body.distance(pose.to_form(cube.min.as_dvec3() + half));
    // The body lies wholly behind the plane through its nearest point.
    let reach = half * (pose.rotation * away).abs().element_sum();
    (-half * 3_f64.sqrt()..reach + growth).contains(&(distance * pose.scale))
}

impl Planes {
    fn of(corners: [DVec3; 3], growth: f64) -> Self {
        let (mut planes, mut lane) = (Self::default(), 0);
        let mut add = |inward: DVec3, least: f64| {
            // Scaling to about unit length keeps single precision enough for a triangle of any size.
            let scale = 1.0 / inward.abs().element_sum().max(1e-300);
            let unit = inward * scale;
            for axis in 0..3 {
                planes.normal[axis][lane] = unit[axis] as f32;
            }
            planes.offset[lane] = (growth * unit.length() + SLACK - least * scale) as f32;
            planes.reach[lane] = (0.5 * (unit + unit.abs()).element_sum()) as f32;
            lane += 1;
        };
        let up = normal(corners);
        let heights = corners.map(|corner| up.dot(corner));
        add(up, heights[0].min(heights[1]).min(heights[2]));
        add(-up, -heights[0].max(heights[1]).max(heights[2]));
        for ([from, to], opposite) in edges(&corners).zip([corners[2], corners[0], corners[1]]) {
            for axis in 0..3 {
                let inward = DVec3::AXES[axis].cross(to - from) * up[axis].signum();
                add(inward, inward.dot(from).min(inward.dot(opposite)));
            }
        }
        planes
    }

    #[inline]
    fn touched_children(&self, cube: Cube) -> u8 {
        use std::array::from_fn;
        let (min, half, [x, y, z]) = (cube.min.as_vec3(), (cube.size / 2) as f32, &self.normal);
        let first: [f32; 12] =
            from_fn(|k| self.offset[k] + x[k] * min.x + y[k] * min.y + z[k] * min.z + self.reach[k] * half);
        let shifted = |values: &[f32; 12], along: &[f32; 12]| from_fn::<f32, 12, _>(|k| values[k] + along[k] * half);
        // A child is parted from the triangle if any plane gives it a negative value, which sets a sign bit.
        let touched =
            |values: &[f32; 12]| (values.iter().fold(0, |signs, value| signs | value.to_bits()) >> 31 ^ 1) as u8;
        let row = |values: &[f32; 12]| touched(values) | touched(&shifted(values, x)) << 1;
        let layer = |values: &[f32; 12]| row(values) | row(&shifted(values, y)) << 2;
        layer(&first) | layer(&shifted(&first, z)) << 4
    }
}
