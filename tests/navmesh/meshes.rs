use navlab::geometry::{Shape, nearest_on_segment};
use navlab::glam::{DVec2, dvec2};
use navlab::navmesh::{Edge, MeshError, NavMesh, Triangles};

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
                assert!(facing(edge) + facing(twin) < std::f64::consts::PI + 1e-6);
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
