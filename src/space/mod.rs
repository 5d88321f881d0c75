//! Levels in three dimensions: solids, how they move, and what a ray, a point or a ball meets among them. Y is up.

mod bvh;
mod heights;
mod level;
mod mesh;
mod motion;
mod primitive;
mod ray;
mod solid;
mod voxels;
mod winding;

use bvh::Bvh;
pub use heights::{Dab, HeightField, hills};
pub use level::Space;
pub use mesh::{Mesh, normal};
pub use motion::{Motion, Pose};
pub use primitive::{Primitive, corners};
pub use ray::Ray;
pub use solid::{Flags, Form, Solid, transformed};
pub use voxels::Voxels;
pub use winding::classify;
