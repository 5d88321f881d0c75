//! Solids and their exact queries, against brute force and closed forms.
#![cfg(test)]

mod common;

use std::sync::Arc;

use navlab::geometry::{Bounds3, Filled, Shape};
use navlab::glam::{DQuat, DVec2, DVec3, UVec2, UVec3};
use navlab::space::*;
use rand::Rng;

fn point(rng: &mut impl Rng, reach: f64) -> DVec3 {
    (DVec3::from(rng.random::<[f64; 3]>()) * 2.0 - 1.0) * reach
}

fn field() -> HeightField {
    let noise = hills(3);
    HeightField::new(DVec2::new(8.0, 6.0), UVec2::new(17, 9), -2.0, |at| 2.0 * noise(at * 3.0))
}

fn every_form() -> Vec<Form> {
    let arch = Shape::Polygon(
        [(-3, -3), (3, -3), (3, 3), (1, 3), (1, 0), (-3, 2)].map(|(x, y)| DVec2::new(x.into(), y.into())).to_vec(),
    );
    vec![
        Form::Primitive(Primitive::Box(DVec3::new(5.0, 2.0, 3.0))),
        Form::Primitive(Primitive::Sphere(2.5)),
        Form::Primitive(Primitive::Cylinder { radius: 2.0, height: 5.0 }),
        Form::Mesh(Arc::new(Mesh::prism(&Filled::of(&arch), -1.0, 2.0))),
        Form::Heights(Arc::new(field())),
        Form::Voxels(Arc::new(Voxels::new(
            (0..27).filter(|n| n % 4 != 1).map(|n| UVec3::new(n % 3, n / 3 % 3, n / 9)),
        ))),
    ]
}

#[test]
fn every_form_has_a_closed_surface_that_faces_out_and_agrees_with_its_exact_inside() {
    let mut rng = common::seeded(1);
    for form in every_form() {
        let pose = Pose { position: DVec3::ONE, rotation: DQuat::from_scaled_axis(point(&mut rng, 1.0)), scale: 1.3 };
        let solid = Solid { pose, ..Solid::new(form, DVec3::ZERO) };
        let (mesh, placed) = solid.surface();
        let surface = Mesh::of_triangles(mesh.triangles().map(|corners| corners.map(|at| placed.transform_point3(at))));
        let points: Vec<_> =
            (0..600).map(|_| point(&mut rng, 5.0)).filter(|at| surface.distance(*at, 1.0) > 0.05).collect();
        assert!(points.iter().any(|at| solid.contains(*at)));
        for at in points {
            assert!(
                (surface.winding(at) - f64::from(solid.contains(at))).abs() < 0.1,
                "{:?} at {at}",
                solid.form_bounds()
            );
            if !solid.contains(at) {
                assert!((solid.distance(at, 99.0) - surface.distance(at, 99.0)).abs() < 0.04);
            }
        }
    }
}

#[test]
fn rays_and_distances_through_the_tree_equal_brute_force() {
    let mut rng = common::seeded(2);
    let triangle = |_| {
        let middle = point(&mut rng, 10.0);
        [(); 3].map(|()| middle + point(&mut rng, 2.0))
    };
    let triangles: Vec<_> = (0..300).map(triangle).collect();
    let (mesh, each): (_, Vec<_>) =
        (Mesh::of_triangles(triangles.clone()), triangles.iter().map(|one| Mesh::of_triangles([*one])).collect());
    for _ in 0..200 {
        let ray = Ray::between(point(&mut rng, 12.0), point(&mut rng, 12.0));
        let first = triangles.iter().filter_map(|corners| ray.on_triangle(*corners)).min_by(f64::total_cmp);
        assert_eq!(mesh.cast(ray, f64::INFINITY).map(|(_, t)| t), first);
        assert_eq!(
            mesh.distance(ray.origin, 99.0),
            each.iter().map(|one| one.distance(ray.origin, 99.0)).fold(99.0, f64::min)
        );
    }
}

#[test]
fn a_body_with_a_hole_is_still_solid_and_a_room_is_not() {
    let ball = Solid::sphere(DVec3::ZERO, 1.0);
    let holed = Solid::mesh(Mesh::of_triangles(ball.surface().0.triangles().filter(|corners| corners[0].y < 0.8)));
    assert!(holed.contains(DVec3::ZERO) && holed.leaks_in(holed.bounds()) && !holed.contains(DVec3::splat(0.7)));
    let room = Solid::mesh(Mesh::of_triangles(ball.surface().0.triangles().map(|[a, b, c]| [a, c, b])));
    assert!((room.winding(DVec3::ZERO) + 1.0).abs() < 0.1 && !room.contains(DVec3::ZERO));
}

#[test]
fn faces_with_missing_or_wild_corners_are_dropped() {
    let vertices = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::NAN, DVec3::splat(1e300)];
    assert_eq!(Mesh::new(vertices, vec![[0, 1, 2], [0, 1, 3], [0, 1, 4], [0, 1, 9]]).faces(), [[0, 1, 2]]);
    let nothing = Space::new(Bounds3::EMPTY, vec![Solid::mesh(Mesh::new(Vec::new(), Vec::new()))]);
    assert!(nothing.is_clear(DVec3::ZERO, DVec3::ONE, 0.5) && !nothing.is_clear(DVec3::NAN, DVec3::ONE, 0.5));
}

#[test]
fn motions_start_at_rest_and_repeat() {
    let rest = Pose::at(DVec3::new(3.0, 1.0, 0.0));
    let halfway = [
        (Motion::Shuttle { by: DVec3::Y, period: 4.0 }, DVec3::new(4.0, 2.0, 0.0)),
        (Motion::Orbit { center: DVec3::ZERO, period: 4.0 }, DVec3::new(-2.0, 1.0, 0.0)),
        (Motion::Spin { axis: DVec3::Z, period: 4.0 }, DVec3::new(2.0, 1.0, 0.0)),
    ];
    for (motion, tip) in halfway {
        let tip_at = |seconds| motion.pose(rest, seconds).level_from_form().transform_point3(DVec3::X);
        assert!(tip_at(2.0).distance(tip) < 1e-9 && tip_at(4.0).distance(tip_at(0.0)) < 1e-9);
        assert_eq!(motion.pose(rest, 0.0), rest);
    }
}

#[test]
fn only_what_was_sculpted_inserted_or_moved_counts_as_changed() {
    let level = |solids: &[Solid]| Space::new(Bounds3::around([DVec3::ZERO]), solids.to_vec());
    let ground = |field| Solid::new(Form::Heights(Arc::new(field)), DVec3::ZERO);
    let [a, b, c] = [1.0, 5.0, 9.0].map(|x| Solid::sphere(DVec3::X * x, 1.0));
    assert_eq!(level(&[a.clone(), b.clone(), c.clone()]).changes_since(&level(&[a, c])), [b.bounds()]);

    let mut dug = field();
    dug.sculpt(Dab { at: DVec2::ZERO, radius: 1.0, raise: Some(-0.5), level: None });
    assert_eq!(dug.height_at(DVec2::ZERO), field().height_at(DVec2::ZERO).map(|height| height - 0.5));
    let changes = level(&[ground(dug)]).changes_since(&level(&[ground(field())]));
    assert!(changes.len() == 1 && changes[0].size().x <= 2.0 && changes[0].size().z <= 3.0, "{changes:?}");
}

#[test]
fn a_plan_stands_in_space_and_an_edit_remakes_only_what_it_changed() {
    let text = "(version: 1, plan: (bounds: (min: (0, 0), max: (100, 60)), obstacles: [
        (shape: Rect(center: (20, 20), size: (10, 10))), (shape: Circle(center: (70, 20), radius: 5), height: 40)]))";
    let mut level = navlab::scene::Level::parse(text, "plan.ron".as_ref()).unwrap();
    let before = level.space();
    assert_eq!(before.bounds().max, DVec3::new(100.0, 50.0, 60.0));
    let solid_at = |x, y| before.contains(DVec3::new(x, y, 20.0));
    assert_eq!(
        [solid_at(20.0, 9.0), solid_at(20.0, 11.0), solid_at(70.0, 39.0), solid_at(50.0, 1.0)],
        [true, false, true, false]
    );
    assert!(Arc::ptr_eq(&before, &level.space()));

    let ball = navlab::scene::space::Shape::Sphere { center: DVec3::splat(9.0), radius: 1.0 };
    Arc::make_mut(&mut level.scene).space_mut().solids.push(Arc::new(ball.into()));
    assert_eq!(level.space().changes_since(&before), [Bounds3 { min: DVec3::splat(8.0), max: DVec3::splat(10.0) }]);
}

#[test]
#[cfg(feature = "formats")]
fn voxel_maps_and_height_images_are_solid_where_their_files_say() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        navlab::formats::open(&folder.path().join(name)).map(|level| level.space())
    };
    let voxels = open("a.3dmap", "\u{feff}Voxel 4 5 6\r\n\r\n1 2 3\r\n").unwrap();
    assert!(
        voxels.bounds().max == DVec3::new(4.0, 5.0, 6.0)
            && voxels.contains(DVec3::new(1.5, 2.5, 3.5))
            && !voxels.contains(DVec3::ONE)
    );
    assert!(open("b.3dmap", "voxel 4 5 6\n1 2 3\n1 5 3\n").unwrap_err().to_string().contains("b.3dmap:3"));
    assert!(open("c.3dmap", "voxel 90000 90000 90000\n").is_err());

    image::GrayImage::from_fn(2, 2, |x, _| [255 * x as u8].into()).save(folder.path().join("slope.png")).unwrap();
    let terrain = "(shape: Terrain(center: (5, 2, 5), size: (10, 4, 10), image: \"slope.png\"))";
    let slope = open(
        "d.ron",
        &format!("(version: 1, space: (bounds: (min: (0, 0, 0), max: (10, 9, 10)), solids: [{terrain}]))"),
    )
    .unwrap();
    let top = slope.pointed_at(Ray { origin: DVec3::new(7.5, 9.0, 3.0), direction: DVec3::NEG_Y }).unwrap();
    assert!((top.y - 3.0).abs() < 1e-6, "{top}");
}
