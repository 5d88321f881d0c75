use std::sync::Arc;

use navlab::geometry::{Bounds2, Shape};
use navlab::glam::{DVec2, dvec2, ivec2};
use navlab::machine::{Machine, Progress, Status, Timeline};
use navlab::navmesh::{Algorithm, Build, Edge, HubLabels, Indexing, NavMesh, Pathfinder, Triangles};
use navlab::search::{Outcome, Path};
use rand::Rng;

use crate::common::{assert_rewinds, seeded};
use crate::oracle::{BOUNDS, Tiles, any_point, is_solid, random_outlines, random_shapes, shortest_among};

fn indexed(mesh: &Arc<NavMesh>) -> Arc<HubLabels> {
    HubLabels::build(Arc::clone(mesh)).unwrap()
}

/// Every algorithm's answer, with and without skipping dead ends. `Shortest` uses the index.
fn answers(index: &Arc<HubLabels>, from: DVec2, to: DVec2) -> Vec<(Algorithm, Path<DVec2>)> {
    let mut finder = Pathfinder::indexed(Arc::clone(index));
    let settings = Algorithm::ALL.into_iter().flat_map(|algorithm| [(algorithm, true), (algorithm, false)]);
    let answer = |setting: (Algorithm, bool)| {
        (finder.algorithm, finder.skip_dead_ends) = setting;
        (setting.0, finder.find(from, to))
    };
    settings.map(answer).collect()
}

fn assert_agrees(algorithm: Algorithm, path: &Path<DVec2>, shortest: Option<f64>, case: &str) {
    let Some(shortest) = shortest else {
        return assert!(matches!(path.outcome, Outcome::Unreachable(_)), "{case}: {algorithm:?} found {path:?}");
    };
    let excess = path.length() - shortest;
    assert_eq!((path.outcome, path.snapped), (Outcome::Found, false), "{case}: {algorithm:?}");
    assert!(
        excess > -1e-5 && (excess < 1e-5 || !algorithm.is_exact()),
        "{case}: {algorithm:?} is {excess} off: {path:?}"
    );
}

#[test]
fn paths_among_overlapping_outlines_match_a_visibility_graph() {
    for seed in 0..30 {
        let mut rng = seeded(seed);
        let outlines = random_outlines(&mut rng, 24);
        let mesh =
            Arc::new(NavMesh::build(BOUNDS, outlines.iter().cloned().map(Shape::Polygon).collect::<Vec<_>>(), 0.0));
        let index = indexed(&mesh);
        for _ in 0..12 {
            let [from, to] = [(); 2].map(|()| any_point(&mut rng));
            if !is_solid(&outlines, from) && !is_solid(&outlines, to) {
                let shortest = shortest_among(&outlines, from, to);
                for (algorithm, path) in answers(&index, from, to) {
                    assert_agrees(algorithm, &path, shortest, &format!("seed {seed}, {from} to {to}"));
                    assert!(
                        path.points
                            .windows(2)
                            .all(|leg| !(1..40).any(|k| is_solid(&outlines, leg[0].lerp(leg[1], f64::from(k) / 40.0))))
                    );
                }
            }
        }
    }
}

#[test]
fn paths_between_the_corners_of_touching_tiles_match_a_visibility_graph() {
    for seed in 0..60 {
        let mut rng = seeded(seed);
        let tiles = Tiles::random(&mut rng, 14, 0.1 + 0.005 * seed as f64);
        let mesh = Arc::new(NavMesh::build(Bounds2 { min: DVec2::ZERO, max: DVec2::splat(14.0) }, tiles.shapes(), 0.0));
        let index = indexed(&mesh);
        for _ in 0..25 {
            let [from, to] =
                [(); 2].map(|()| ivec2(rng.random_range(0..=tiles.size), rng.random_range(0..=tiles.size)));
            if tiles.is_free(from) && tiles.is_free(to) {
                let (case, shortest) = (format!("seed {seed}, {from} to {to}"), tiles.shortest(from, to));
                assert_eq!(mesh.sees(from.as_dvec2(), to.as_dvec2()), tiles.sees(from, to), "{case}");
                for (algorithm, path) in answers(&index, from.as_dvec2(), to.as_dvec2()) {
                    assert_agrees(algorithm, &path, shortest, &case);
                    let legal = |leg: &[DVec2]| tiles.sees(leg[0].as_ivec2(), leg[1].as_ivec2());
                    assert!(shortest.is_none() || path.points.windows(2).all(legal), "{case}: {algorithm:?} {path:?}");
                }
            }
        }
    }
}

#[test]
fn paths_keep_the_radius_and_are_the_same_length_both_ways_wherever_the_level_lies() {
    for seed in 0..24 {
        let mut rng = seeded(seed);
        let (radius, origin) =
            ([0.0, 0.3, 1.7][seed as usize % 3], DVec2::splat(if seed % 4 == 0 { 400_000.1 } else { 0.0 }));
        let mut shapes = random_shapes(&mut rng, 24);
        for point in shapes.iter_mut().flat_map(Shape::points_mut) {
            *point += origin;
        }
        let bounds = Bounds2 { min: origin, max: origin + BOUNDS.max };
        let mesh = Arc::new(NavMesh::build(bounds, shapes.clone(), radius));
        let index = indexed(&mesh);
        for _ in 0..30 {
            // Many of these ends are in walls, so their paths begin exactly on the mesh's border.
            let [from, to] = [(); 2].map(|()| origin + any_point(&mut rng));
            let paths = answers(&index, from, to);
            let shortest = &paths[0].1;
            for (algorithm, path) in &paths {
                let case = format!("seed {seed}, {from} to {to}, {algorithm:?}");
                assert!(path.outcome == shortest.outcome && path.outcome != Outcome::GaveUp, "{case}");
                let excess = path.length() - shortest.length();
                assert!(excess > -1e-6 && (excess < 1e-6 || !algorithm.is_exact()), "{case} is {excess} off");
                assert!(path.points.windows(2).all(|leg| mesh.sees(leg[0], leg[1])), "{case} leaves the mesh");
            }
            for at in
                shortest.points.windows(2).flat_map(|leg| (0..=8).map(|k| leg[0].lerp(leg[1], f64::from(k) / 8.0)))
            {
                assert!(bounds.grown(1e-5 - radius).contains(at));
                assert!(shapes.iter().all(|shape| shape.distance(at) > radius - 1e-5), "seed {seed}: {at} is too near");
            }
            let back = &answers(&index, shortest.points[shortest.points.len() - 1], shortest.points[0])[0].1;
            assert!((back.length() - shortest.length()).abs() < 1e-6, "seed {seed}: {shortest:?} but {back:?}");
        }
    }
}

#[test]
fn a_corner_that_touches_a_slanted_edge_seals_the_way() {
    for tenth in 1..60 {
        let touch = dvec2(40.0, 0.0).lerp(dvec2(70.0, 60.0), f64::from(tenth) / 100.0);
        let upper = Shape::Polygon(vec![dvec2(40.0, 0.0), dvec2(61.0, 42.0), dvec2(70.0, 0.0)]);
        let lower = Shape::Polygon(vec![touch, dvec2(20.0, 60.0), dvec2(30.0, 60.0)]);
        let mesh = Arc::new(NavMesh::build(BOUNDS, [upper, lower], 0.0));
        let path = Pathfinder::new(mesh, Algorithm::Shortest).find(dvec2(5.0, 5.0), dvec2(95.0, 55.0));
        assert!(matches!(path.outcome, Outcome::Unreachable(_)), "a crack at {touch}");
    }
}

#[test]
fn a_query_spread_over_frames_gives_up_until_it_has_the_same_answer() {
    let mesh = Arc::new(NavMesh::build(BOUNDS, random_shapes(&mut seeded(3), 20), 0.5));
    for algorithm in Algorithm::ALL {
        let mut finder = Pathfinder::new(Arc::clone(&mesh), algorithm);
        let whole = finder.find(dvec2(1.0, 1.0), dvec2(99.0, 59.0));
        finder.begin(dvec2(1.0, 1.0), dvec2(99.0, 59.0));
        while finder.advance(7) == Status::Running {
            assert_eq!(finder.path().outcome, Outcome::GaveUp);
        }
        assert_eq!(finder.path(), whole);
    }
}

#[test]
fn nonsense_gives_an_answer_rather_than_a_panic() {
    let odd = [f64::NAN, f64::INFINITY, -1e300, 0.0, 1e-300, 30.0];
    for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
        let at = dvec2(a, b);
        let shapes = [
            Shape::Polygon(vec![at, dvec2(10.0, 10.0), dvec2(20.0, 5.0)]),
            Shape::Polygon(Vec::new()),
            Shape::Circle { center: at, radius: b },
            Shape::Rect { center: dvec2(50.0, 30.0), size: at, angle: Some(a) },
            Shape::Wall { points: vec![at, at, DVec2::ONE], thickness: a },
        ];
        for bounds in [BOUNDS, Bounds2 { min: DVec2::ZERO, max: at }] {
            let mesh = Arc::new(NavMesh::build(bounds, shapes.clone(), b));
            let index = indexed(&mesh);
            for (_, path) in answers(&index, at, dvec2(b, a)) {
                assert!(path.points.iter().all(|point| point.is_finite()));
                assert_eq!(path.points.is_empty(), mesh.triangle_count() == 0);
            }
        }
    }
}

#[test]
fn stepping_seeking_back_and_running_agree() {
    for (seed, radius) in [(1, 0.8), (2, 0.0), (3, 80.0)] {
        let build =
            Timeline::record(Build::new(BOUNDS, random_shapes(&mut seeded(seed), 14), radius), &Progress::default())
                .unwrap();
        let mesh = build.result::<Build>().and_then(Build::mesh).unwrap();
        for algorithm in Algorithm::ALL {
            let mut finder = Pathfinder::new(Arc::clone(mesh), algorithm);
            let expected = finder.find(dvec2(-3.0, 1.0), dvec2(99.0, 59.0));
            finder.begin(dvec2(-3.0, 1.0), dvec2(99.0, 59.0));
            let query = Timeline::record(finder, &Progress::default()).unwrap();
            assert_eq!(query.result::<Pathfinder>().unwrap().path(), expected);
            assert_rewinds(if algorithm == Algorithm::Shortest { build.clone().then(query) } else { query });
        }
    }
}

#[test]
fn ends_within_rounding_of_an_edge_get_the_lengths_of_ends_beside_it() {
    for seed in 0..16 {
        let mut rng = seeded(seed);
        let mesh = Arc::new(NavMesh::build(BOUNDS, random_shapes(&mut rng, seed as usize), 0.4));
        let index = indexed(&mesh);
        for _ in 0..150 {
            let mut any_edge = || Edge::of(rng.random_range(0..mesh.triangle_count()))[seed as usize % 3];
            let (first, second) = (any_edge(), any_edge());
            let edges = [first, if rng.random() { first } else { second }];
            let [from, to] =
                edges.map(|edge| mesh.ends(edge)[0].lerp(mesh.ends(edge)[1], rng.random_range(-0.2..1.0f64).max(0.0)));
            let beside = answers(
                &index,
                from.lerp(mesh.centroid(edges[0].triangle()), 1e-8),
                to.lerp(mesh.centroid(edges[1].triangle()), 1e-8),
            );
            let shortest = (beside[1].1.outcome == Outcome::Found).then(|| beside[1].1.length());
            for (algorithm, path) in answers(&index, from, to) {
                assert_agrees(algorithm, &path, shortest, &format!("seed {seed}, {from} to {to}"));
            }
        }
    }
}

#[test]
fn an_edit_and_an_index_can_be_stepped_too() {
    let record = |build: Build| Timeline::record(build, &Progress::default()).unwrap();
    let shapes = random_shapes(&mut seeded(4), 12);
    let edit = record(
        record(Build::new(BOUNDS, shapes.clone(), 0.5)).result::<Build>().unwrap().edited(&shapes[1..]).unwrap(),
    );
    let mesh = edit.result::<Build>().and_then(Build::mesh).unwrap();
    let indexing = Timeline::record(Indexing::new(Arc::clone(mesh)), &Progress::default()).unwrap();
    let mut finder = Pathfinder::indexed(Arc::clone(indexing.result::<Indexing>().and_then(Indexing::index).unwrap()));
    finder.begin(dvec2(1.0, 1.0), dvec2(99.0, 59.0));
    assert_rewinds(edit.then(indexing).then(Timeline::record(finder, &Progress::default()).unwrap()));
}

#[test]
fn a_line_sees_past_a_corner_of_a_wall_that_it_all_but_follows() {
    for bend in (1..200).map(|step| f64::from(step) * 1e-7) {
        let corner = dvec2(52.8 + 3.0 * bend, 30.0);
        let (from, to) = (dvec2(52.8 + 7.0 * bend, 42.8), dvec2(52.8, 20.4));
        let wall = [corner + dvec2(0.0, 6.4), corner, corner - dvec2(2.0 * bend, 6.4)];
        let vertices = [&[from], &wall[..], &[to, dvec2(90.0, 31.0)]].concat();
        let triangles = (0..4).map(|vertex| [vertex, vertex + 1, 5]).collect();
        let mesh = NavMesh::from_triangles(&Triangles { vertices, triangles, ..Triangles::default() }).unwrap();
        assert!(mesh.sees(from, to) && mesh.sees(to, from), "{bend}");
        assert!(!mesh.sees(from, to - dvec2(0.01, 0.0)), "{bend}");
    }
}

#[test]
fn a_batch_gives_each_query_its_own_answer_in_order() {
    let mut rng = seeded(5);
    let mesh = Arc::new(NavMesh::build(BOUNDS, random_shapes(&mut rng, 12), 0.5));
    let queries: Vec<_> = (0..500).map(|_| [any_point(&mut rng), any_point(&mut rng)]).collect();
    let mut finder = Pathfinder::new(mesh, Algorithm::Shortest);
    let one_by_one: Vec<_> = queries.iter().map(|[from, to]| finder.find(*from, *to)).collect();
    assert_eq!(finder.find_all(&queries), one_by_one);
}
