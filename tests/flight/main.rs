//! The volume, the searches and the flyer, against brute force and exact geometry.
#![cfg(test)]

#[path = "../common/mod.rs"]
mod common;
mod flying;
mod paths;
mod volume;

use std::sync::Arc;

use navlab::flight::{Volume, VolumeSettings};
use navlab::geometry::Bounds3;
use navlab::glam::{DQuat, DVec3};
use navlab::space::{Form, Mesh, Primitive, Solid, Space};
use rand::Rng;

const SIZE: DVec3 = DVec3::new(30.0, 13.3, 21.0);

fn level(solids: Vec<Solid>) -> Arc<Space> {
    Arc::new(Space::new(Bounds3 { min: DVec3::ZERO, max: SIZE }, solids))
}

fn volume(solids: Vec<Solid>) -> Arc<Volume> {
    Arc::new(Volume::new(level(solids), VolumeSettings::new(0.4, 0.5)).unwrap())
}

fn anywhere(rng: &mut impl Rng) -> DVec3 {
    DVec3::from(rng.random::<[f64; 3]>()) * SIZE
}

/// A turned primitive, a closed mesh or a lone triangle.
fn random_solid(rng: &mut impl Rng) -> Solid {
    let size = anywhere(rng) / 3.0 + 0.01;
    let form = match rng.random_range(0..5) {
        0 => Form::Primitive(Primitive::Box(size)),
        1 => Form::Primitive(Primitive::Sphere(size.y)),
        2 => Form::Primitive(Primitive::Cylinder { radius: size.y, height: size.x }),
        3 => Form::Mesh(Arc::new(mesh_of(&Solid::cuboid(DVec3::ZERO, size), |_| true))),
        _ => Form::Mesh(Arc::new(Mesh::of_triangles([[DVec3::ZERO, size, anywhere(rng) / 2.0]]))),
    };
    let mut solid = Solid::new(form, anywhere(rng));
    solid.pose.rotation = DQuat::from_scaled_axis(anywhere(rng) * f64::from(rng.random::<bool>()));
    solid
}

fn random_solids(rng: &mut impl Rng) -> Vec<Solid> {
    (0..14).map(|_| random_solid(rng)).collect()
}

fn mesh_of(solid: &Solid, keep: impl Fn(&[DVec3; 3]) -> bool) -> Mesh {
    let (mesh, placed) = solid.surface();
    Mesh::of_triangles(mesh.triangles().map(|corners| corners.map(|at| placed.transform_point3(at))).filter(keep))
}

/// A wall across the whole level.
fn wall(x: f64, thickness: f64) -> Solid {
    Solid::cuboid(DVec3 { x, ..SIZE / 2.0 }, DVec3 { x: thickness, ..SIZE * 2.0 })
}

/// Checks a place against the solids themselves, not against the volume.
fn assert_roomy(space: &Space, at: DVec3, radius: f64) {
    assert!(space.distance(at, radius) >= radius - 1e-6 && !space.contains(at), "{at} is within {radius} of a solid");
}
