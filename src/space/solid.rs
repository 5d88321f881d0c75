//! One body in a level.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::winding::INSIDE;
use super::{HeightField, Mesh, Motion, Pose, Primitive, Ray, Voxels, corners};
use crate::geometry::Bounds3;

/// A solid's geometry, in its own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A box, sphere or cylinder.
    Primitive(Primitive),
    /// Triangles.
    Mesh(Arc<Mesh>),
    /// Terrain.
    Heights(Arc<HeightField>),
    /// Blocked unit cubes.
    Voxels(Arc<Voxels>),
}

/// What a solid means beyond its shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// It is unseen, and stops flyers only.
    pub no_fly: bool,
    /// Walkers get no nodes in, on or near it.
    pub blocker: bool,
    /// The terrain is dug away within it. A primitive becomes a hollow; a mesh stays, and hollows out its bounds.
    pub underground: bool,
}

/// A form placed in a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// Its geometry.
    pub form: Form,
    /// Where it stands.
    pub pose: Pose,
    /// How it moves from there.
    pub motion: Option<Motion>,
    /// What it means.
    pub flags: Flags,
}

impl Solid {
    /// A still, plain solid with its origin at a point.
    pub fn new(form: Form, position: DVec3) -> Self {
        Self { form, pose: Pose::at(position), motion: None, flags: Flags::default() }
    }

    /// A box along the axes.
    pub fn cuboid(center: DVec3, size: DVec3) -> Self {
        Self::new(Form::Primitive(Primitive::Box(size)), center)
    }

    /// A ball.
    pub fn sphere(center: DVec3, radius: f64) -> Self {
        Self::new(Form::Primitive(Primitive::Sphere(radius)), center)
    }

    /// A mesh in the level's own coordinates.
    pub fn mesh(mesh: Mesh) -> Self {
        Self::new(Form::Mesh(Arc::new(mesh)), DVec3::ZERO)
    }

    /// Whether it is empty space dug out of the terrain, and no obstacle itself.
    pub fn is_hollow(&self) -> bool {
        self.flags.underground && matches!(self.form, Form::Primitive(_))
    }

    /// Whether it digs the terrain away at a point.
    pub fn digs(&self, at: DVec3) -> bool {
        self.flags.underground
            && if self.is_hollow() { self.contains(at) } else { self.form_bounds().contains(self.pose.to_form(at)) }
    }

    /// Its triangles, and the matrix that takes them into the level. Those of a round body lie just outside it.
    pub fn surface(&self) -> (&Arc<Mesh>, DAffine3) {
        let placed = self.pose.level_from_form();
        match &self.form {
            Form::Primitive(body) => {
                // A body of no thickness still needs a matrix that can be inverted.
                (body.unit_mesh(), placed * DAffine3::from_scale(body.half_size().max(DVec3::splat(1e-9))))
            }
            Form::Mesh(mesh) => (mesh, placed),
            Form::Heights(field) => (field.mesh(), placed),
            Form::Voxels(voxels) => (voxels.mesh(), placed),
        }
    }

    /// Its bounds in its own coordinates.
    pub fn form_bounds(&self) -> Bounds3 {
        match &self.form {
            Form::Primitive(body) => Bounds3 { min: -body.half_size(), max: body.half_size() },
            Form::Mesh(mesh) => mesh.bounds(),
            Form::Heights(field) => field.mesh().bounds(),
            Form::Voxels(voxels) => voxels.bounds(),
        }
    }

    /// Its bounds in the level.
    pub fn bounds(&self) -> Bounds3 {
        match self.form {
            Form::Primitive(Primitive::Sphere(radius)) => {
                Bounds3::around([self.pose.position]).grown(radius.abs() * self.pose.scale)
            }
            _ => transformed(self.form_bounds(), self.pose.level_from_form()),
        }
    }

    /// Hands over, in the level's coordinates, every triangle that overlaps a region and a few beside it.
    #[inline]
    pub fn triangles_near(&self, region: Bounds3, mut each: impl FnMut([DVec3; 3])) {
        let (mesh, placed) = self.surface();
        let within = transformed(region, placed.inverse());
        mesh.tree.near(within, |face| {
            let [a, b, c] = mesh.triangle(face);
            each([placed.transform_point3(a), placed.transform_point3(b), placed.transform_point3(c)]);
        });
    }

    /// The first t below `limit` at which a ray meets its surface.
    pub fn cast(&self, ray: Ray, limit: f64) -> Option<f64> {
        let (mesh, placed) = self.surface();
        mesh.cast(ray.transformed(placed.inverse()), limit).map(|(_, t)| t)
    }

    /// The distance to its surface, or `limit` if that is less. It is 0 inside a primitive; for other forms ask
    /// [`Solid::contains`] too.
    pub fn distance(&self, at: DVec3, limit: f64) -> f64 {
        let (at, scale) = (self.pose.to_form(at), self.pose.scale);
        match &self.form {
            Form::Primitive(body) => (body.distance(at).0 * scale).max(0.0).min(limit),
            _ => (self.surface().0.distance(at, f64::max(limit / scale, limit)) * scale).min(limit),
        }
    }

    /// 1 inside and 0 outside, exactly, except for a mesh: see [`Mesh::winding`].
    pub fn winding(&self, at: DVec3) -> f64 {
        let at = self.pose.to_form(at);
        match &self.form {
            Form::Primitive(body) => f64::from(body.distance(at).0 < 0.0),
            Form::Mesh(mesh) if mesh.bounds().contains(at) => mesh.winding(at),
            Form::Mesh(_) => 0.0,
            Form::Heights(field) => f64::from(field.contains(at)),
            Form::Voxels(voxels) => f64::from(voxels.contains(at)),
        }
    }

    /// Whether a point is inside.
    pub fn contains(&self, at: DVec3) -> bool {
        self.winding(at) > INSIDE
    }

    /// Whether it is a mesh with a hole that may pass through a region.
    pub fn leaks_in(&self, region: Bounds3) -> bool {
        let Form::Mesh(mesh) = &self.form else { return false };
        mesh.leaks_in(transformed(region, self.pose.level_from_form().inverse()))
    }
}

/// The bounds of a box after a transform.
pub fn transformed(bounds: Bounds3, by: DAffine3) -> Bounds3 {
    if bounds.is_empty() { Bounds3::EMPTY } else { Bounds3::around(corners(bounds).map(|at| by.transform_point3(at))) }
}
