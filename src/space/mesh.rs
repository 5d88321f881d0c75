//! Triangle meshes, as modellers really make them: open, overlapping or inside out.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};

use super::winding::Winding;
use super::{Bvh, Ray};
use crate::geometry::{Bounds3, Filled, MAX_COORDINATE, edges};

/// Triangles that turn counter-clockwise when seen from free space.
#[derive(Debug)]
pub struct Mesh {
    vertices: Vec<DVec3>,
    faces: Vec<[u32; 3]>,
    pub(super) tree: Bvh,
    winding: OnceLock<Winding>,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.faces == other.faces && self.vertices == other.vertices)
    }
}

impl Mesh {
    /// A mesh of the faces whose three corners exist and are within [`MAX_COORDINATE`].
    pub fn new(vertices: Vec<DVec3>, mut faces: Vec<[u32; 3]>) -> Self {
        let is_usable = |at: &DVec3| at.abs().cmple(DVec3::splat(MAX_COORDINATE)).all();
        faces.retain(|face| face.iter().all(|corner| vertices.get(*corner as usize).is_some_and(is_usable)));
        let bounds: Vec<_> = faces.iter().map(|face| Bounds3::around(face.map(|at| vertices[at as usize]))).collect();
        Self { vertices, faces, tree: Bvh::new(&bounds), winding: OnceLock::new() }
    }

    /// A mesh of triangles that share no vertices.
    pub fn of_triangles(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        let vertices: Vec<_> = triangles.into_iter().flatten().collect();
        let faces = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        Self::new(vertices, faces)
    }

    /// An area of the plan, raised from one height to another.
    pub fn prism(area: &Filled, bottom: f64, top: f64) -> Self {
        let lift = |at: DVec2, y: f64| DVec3::new(at.x, y, at.y);
        let caps = area
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [[a, b, c].map(|at| lift(at, bottom)), [a, c, b].map(|at| lift(at, top))]);
        let walls = area.rings.iter().flat_map(|ring| edges(ring));
        let walls = walls.flat_map(|[a, b]| halves([lift(a, bottom), lift(a, top), lift(b, top), lift(b, bottom)]));
        Self::of_triangles(caps.chain(walls))
    }

    /// The corner points.
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Each triangle's vertices.
    pub fn faces(&self) -> &[[u32; 3]] {
        &self.faces
    }

    /// One triangle's corners.
    #[inline]
    pub fn triangle(&self, face: u32) -> [DVec3; 3] {
        let [a, b, c] = self.faces[face as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// Every triangle's corners.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        (0..self.faces.len() as u32).map(|face| self.triangle(face))
    }

    /// The bounds of its triangles.
    pub fn bounds(&self) -> Bounds3 {
        self.tree.bounds()
    }

    /// The first t below `limit` at which a ray meets a triangle, and that triangle.
    pub fn cast(&self, ray: Ray, limit: f64) -> Option<(u32, f64)> {
        let meets = |face, _| ray.on_triangle(self.triangle(face)).unwrap_or(f64::INFINITY);
        self.tree.least(limit, |bounds| ray.entry(bounds), meets)
    }

    /// The distance to the nearest triangle, or `limit` if that is less.
    pub fn distance(&self, at: DVec3, limit: f64) -> f64 {
        let to_face = |face, _| distance_to_triangle(self.triangle(face), at);
        self.tree.least(limit, |bounds| bounds.nearest(at).distance(at), to_face).map_or(limit, |(_, least)| least)
    }

    /// How many times the mesh wraps round a point: 1 within a body, 0 outside, and -1 in a room modelled from within.
    /// A hole makes it vary smoothly between those.
    pub fn winding(&self, at: DVec3) -> f64 {
        self.wrapping().at(self, at)
    }

    /// Whether the rim of a hole may pass through a region.
    pub fn leaks_in(&self, region: Bounds3) -> bool {
        self.wrapping().leaks_in(region)
    }

    fn wrapping(&self) -> &Winding {
        self.winding.get_or_init(|| Winding::of(self))
    }
}

/// The two triangles of a quadrilateral.
pub(super) fn halves<T: Copy>([a, b, c, d]: [T; 4]) -> [[T; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// A triangle's normal, twice as long as its area.
#[inline]
pub fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

fn distance_to_triangle(corners: [DVec3; 3], at: DVec3) -> f64 {
    let up = normal(corners);
    if edges(&corners).all(|[a, b]| (b - a).cross(at - a).dot(up) > 0.0) {
        return (at - corners[0]).dot(up).abs() / up.length();
    }
    let to_edge = |[a, b]: [DVec3; 2]| {
        let along = (at - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
        a.lerp(b, along.clamp(0.0, 1.0)).distance(at)
    };
    edges(&corners).map(to_edge).fold(f64::INFINITY, f64::min)
}
