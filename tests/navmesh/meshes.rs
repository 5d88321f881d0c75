use navlab::geometry::{Shape, nearest_on_segment};
use navlab::glam::{DVec2, dvec2, dvec3};
use navlab::machine::{Machine, Status};
use navlab::navmesh::{Algorithm, Build, BuildEvent, Edge, MeshError, NavMesh, Pathfinder, Triangles};
use rand::Rng;

use crate::common::seeded;
use crate::oracle::{BOUNDS, any_point, random_outlines, random_shapes, sees};

#[test]
fn free_space_is_what_lies_between_the_radius_and_four_percent_more() {
    for seed in 0..12 {
        let mut rng = seeded(seed);
        let (shapes, radius) = (random_shapes(&mut rng, 20), 0.2 + 0.25 * seed as f64);
        let mesh = NavMesh::build(BOUNDS, shapes.clone(), radius);
        let clearance = |at: DVec2| {
            let to_bounds = at.min(BOUNDS.max - at).min_element();
            shapes.iter().map(|shape| shape.distance(at)).fold(to_bounds, f64::min)
        };
        for at in mesh
            .walls()
            .flat_map(|wall| [0.0, 0.3, 0.5].map(|share| mesh.ends(wall)[0].lerp(mesh.ends(wall)[1], share)))
        {
            assert!((radius - 1e-5..radius * 1.04).contains(&clearance(at)), "seed {seed}: {at} has {}", clearance(at));
        }
        for at in (0..300).map(|_| any_point(&mut rng)).filter(|at| !(radius..radius * 1.04).contains(&clearance(*at)))
        {
            assert_eq!(mesh.locate(at).is_some(), clearance(at) > radius, "seed {seed}: {at}");
        }
    }
}

#[test]
fn every_edge_that_is_no_wall_is_delaunay() {
    for seed in 0..12 {
        let mesh = NavMesh::build(BOUNDS, random_shapes(&mut seeded(seed), 20), 0.5);
        let facing = |edge: Edge| {
            let ([a, b], [apex, _]) = (mesh.ends(edge), mesh.ends(edge.previous()));
            (a - apex).perp_dot(b - apex).atan2((a - apex).dot(b - apex))
        };
        for edge in (0..mesh.triangle_count()).flat_map(Edge::of) {
            assert!(mesh.area(edge.triangle()) > 0.0);
            if let Some(twin) = mesh.twin(edge) {
                assert_eq!((mesh.twin(twin), mesh.start(twin)), (Some(edge), mesh.start(edge.next())));
                assert!(facing(edge) + facing(twin) < std::f64::consts::PI + 1e-5);
            }
        }
    }
}

#[test]
fn sight_sliding_and_the_nearest_point_match_brute_force() {
    for seed in 0..12 {
        let mut rng = seeded(seed);
        let outlines = random_outlines(&mut rng, 16);
        let mesh = NavMesh::build(BOUNDS, outlines.iter().cloned().map(Shape::Polygon).collect::<Vec<_>>(), 0.0);
        for _ in 0..200 {
            let (from, to) = (any_point(&mut rng) * 1.6 - 20.0, any_point(&mut rng));
            let spot = mesh.nearest(from).unwrap();
            assert!(mesh.holds(spot.triangle, spot.at));
            if spot.at == from {
                assert_eq!(mesh.sees(from, to), sees(&outlines, from, to), "seed {seed}: {from} to {to}");
            } else {
                let gaps = mesh.walls().map(|wall| nearest_on_segment(mesh.ends(wall), from).distance(from));
                assert!((gaps.fold(f64::INFINITY, f64::min) - spot.at.distance(from)).abs() < 1e-7);
            }
            let slid = mesh.slide_from(spot, to);
            assert!(mesh.spots(slid.at).any(|near| mesh.island(near.triangle) == mesh.island(spot.triangle)));
            assert!(slid.at.distance(to) <= spot.at.distance(to) + 1e-6);
        }
    }
}

#[test]
fn the_mesh_does_not_depend_on_the_order_of_the_obstacles() {
    let mut shapes = random_shapes(&mut seeded(5), 30);
    let first = NavMesh::build(BOUNDS, shapes.clone(), 0.5).to_triangles();
    shapes.reverse();
    assert_eq!(NavMesh::build(BOUNDS, shapes, 0.5).to_triangles(), first);
}

#[test]
fn given_triangles_are_kept_and_faulty_ones_are_named() {
    let vertices = vec![dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(4.0, 4.0), dvec2(0.0, 4.0)];
    let square = Triangles { vertices, triangles: vec![[0, 1, 2], [3, 2, 0]], ..Triangles::default() };
    let islands = |triangles: Triangles| NavMesh::from_triangles(&triangles).map(|mesh| mesh.island_count());
    assert_eq!(islands(square.clone()), Ok(1));
    assert_eq!(islands(Triangles { barriers: vec![[2, 0]], ..square.clone() }), Ok(2));
    assert_eq!(
        islands(Triangles { triangles: vec![[0, 1, 2], [0, 1, 9]], ..square.clone() }),
        Err(MeshError::MissingVertex(1))
    );
    assert_eq!(islands(Triangles { triangles: vec![[0, 1, 1]], ..square }), Err(MeshError::Flat(0)));
}

#[test]
fn an_edited_mesh_is_the_mesh_that_a_new_build_gives() {
    let (mut patched_steps, mut whole_steps) = (0, 0);
    let finish = |mut build: Build, steps: &mut usize| {
        while build.step(&mut |event| *steps += usize::from(matches!(event, BuildEvent::Triangulate(_))))
            == Status::Running
        {}
        build
    };
    for seed in 0..24 {
        let (mut rng, radius) = (seeded(seed), [0.0, 0.5, 0.13][seed as usize % 3]);
        // Boxes on a grid touch each other and the bounds, and share circles everywhere.
        let shape = |rng: &mut rand_pcg::Pcg64Mcg| match (seed % 2, any_point(rng)) {
            (0, at) => Shape::Rect {
                center: (at / 2.0).round() * 2.0,
                size: dvec2(4.0, if rng.random() { 4.0 } else { 8.0 }),
                angle: None,
            },
            _ => random_shapes(rng, 4).swap_remove(rng.random_range(0..4)),
        };
        let mut shapes: Vec<_> = (0..30).map(|_| shape(&mut rng)).collect();
        let mut build = finish(Build::new(BOUNDS, shapes.clone(), radius), &mut 0);
        for edit in 0..25 {
            let place = rng.random_range(0..shapes.len());
            match edit % 4 {
                0 => shapes.insert(place, shape(&mut rng)),
                1 => drop(shapes.remove(place)),
                2 => shapes[place].points_mut().for_each(|at| at.x += 2.0),
                _ => shapes[place] = shape(&mut rng),
            }
            build = finish(build.edited(shapes.clone()).unwrap(), &mut patched_steps);
            let whole = finish(Build::new(BOUNDS, shapes.clone(), radius), &mut whole_steps);
            let meshes = [&build, &whole].map(|build| build.mesh().unwrap());
            assert!(meshes[0].to_triangles() == meshes[1].to_triangles(), "seed {seed}, edit {edit}");
            let mut edges = (0..meshes[0].triangle_count()).flat_map(Edge::of);
            assert!(edges.all(|edge| meshes[0].twin(edge) == meshes[1].twin(edge)), "seed {seed}, edit {edit}");
            for at in (0..20).map(|_| any_point(&mut rng).round()) {
                assert_eq!(meshes[0].nearest(at), meshes[1].nearest(at), "seed {seed}, edit {edit}");
            }
        }
    }
    assert!(2 * patched_steps < whole_steps, "edits took {patched_steps} steps, and new builds {whole_steps}");
}

#[test]
fn a_path_between_storeys_goes_by_the_ramp() {
    // A floor, a ramp at its far end that climbs 3 in 4, and a deck that comes back over the floor.
    let corners = [
        (0., 0., 0.),
        (8., 0., 0.),
        (8., 2., 0.),
        (0., 2., 0.),
        (12., 0., 3.),
        (12., 2., 3.),
        (12., 4., 3.),
        (0., 4., 3.),
        (0., 2., 3.),
        (0., 0., 3.),
        (6., 0., 3.),
        (6., 2., 3.),
        (14., 2., 3.),
        (14., 0., 3.),
    ];
    let triangles = vec![
        [0, 1, 2],
        [0, 2, 3],
        [1, 4, 5],
        [1, 5, 2],
        [4, 13, 12],
        [4, 12, 5],
        [5, 12, 6],
        [5, 6, 11],
        [11, 6, 7],
        [11, 7, 8],
        [8, 9, 10],
        [8, 10, 11],
    ];
    let (vertices, heights) = corners.iter().map(|&(x, y, height)| (dvec2(x, y), height)).unzip();
    let mesh = std::sync::Arc::new(
        NavMesh::from_triangles(&Triangles { vertices, heights, triangles, barriers: Vec::new() }).unwrap(),
    );
    for algorithm in Algorithm::ALL {
        let mut finder = Pathfinder::new(mesh.clone(), algorithm);
        finder.begin_in_space(dvec3(4.0, 0.2, 2.0), dvec3(4.0, 2.9, 2.0));
        finder.run();
        let path = finder.path_in_space();
        assert_eq!(
            path.points,
            [dvec3(4., 0., 2.), dvec3(8., 0., 2.), dvec3(12., 3., 2.), dvec3(4., 3., 2.)],
            "{algorithm:?}"
        );
    }
}

#[test]
fn only_walls_that_nearly_meet_are_seams() {
    let slab = |x: f64, width: f64| Shape::Rect { center: dvec2(x, 30.0), size: dvec2(width, 60.0), angle: None };
    let post = Shape::Rect { center: dvec2(10.0, 10.0), size: dvec2(0.05, 0.05), angle: None };
    let mesh = NavMesh::build(BOUNDS, [post, slab(20.0, 0.05), slab(50.0, 10.0), slab(60.02, 10.0)], 0.0);
    let places: Vec<_> = mesh.seams(0.1).into_iter().map(|wall| mesh.ends(wall)[0].x.round()).collect();
    assert_eq!(places, [20.0, 20.0]);
}
