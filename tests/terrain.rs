//! The ground graph: the classic anomalies, each filter, and paths held to the solids themselves.
#![cfg(test)]

mod common;

use std::path::Path as FilePath;
use std::sync::Arc;

use navlab::geometry::Bounds3;
use navlab::glam::{DQuat, DVec2, DVec3, UVec2, Vec3Swizzles};
use navlab::machine::{Machine, Progress, Subject, Timeline};
use navlab::scene::Level;
use navlab::search::{Outcome, Path, Reason};
use navlab::space::{Dab, Flags, Form, HeightField, Mesh, Ray, Solid, Space, hills};
use navlab::steering::Limits;
use navlab::terrain::*;
use rand::Rng;

const SIZE: DVec3 = DVec3::new(40.0, 12.0, 20.0);
const WEST: DVec3 = DVec3::new(5.0, 0.0, 10.0);
const EAST: DVec3 = DVec3::new(35.0, 0.0, 10.0);

fn settings() -> GroundSettings {
    GroundSettings { floor: true, ..GroundSettings::new(Agent::HUMAN, 0.3) }
}

fn level(solids: Vec<Solid>) -> Arc<Space> {
    Arc::new(Space::new(Bounds3 { min: DVec3::ZERO, max: SIZE }, solids))
}

fn ground(solids: Vec<Solid>) -> Arc<Ground> {
    Arc::new(Ground::new(level(solids), settings()).unwrap())
}

/// A box across the whole level at x = 20, between two heights.
fn band(bottom: f64, top: f64) -> Solid {
    Solid::cuboid(DVec3::new(20.0, bottom.midpoint(top), 10.0), DVec3::new(6.0, top - bottom, 30.0))
}

fn terrain(raise: f64) -> Solid {
    let noise = hills(1);
    let mut field = HeightField::new(SIZE.xz(), UVec2::new(41, 21), 0.0, |at| 2.0 + 2.0 * noise(at * 3.0));
    field.sculpt(Dab { at: DVec2::new(-9.0, 2.0), radius: 2.5, raise: Some(raise), level: None });
    Solid::new(Form::Heights(Arc::new(field)), DVec3 { y: 0.0, ..SIZE / 2.0 })
}

fn anywhere(rng: &mut impl Rng) -> DVec3 {
    DVec3::from(rng.random::<[f64; 3]>()) * SIZE * DVec3::new(1.0, 0.4, 1.0)
}

/// Tilted slabs, rails and boulders at any height.
fn clutter(rng: &mut impl Rng) -> Solid {
    let (at, size) = (anywhere(rng), anywhere(rng) / 4.0 + 0.02);
    let mut solid = if rng.random_bool(0.2) { Solid::sphere(at, size.z / 2.0) } else { Solid::cuboid(at, size) };
    solid.pose.rotation =
        DQuat::from_rotation_y(rng.random_range(0.0..3.0)) * DQuat::from_rotation_z(rng.random_range(-0.5..0.5));
    solid
}

fn refusal_at(ground: &Ground, at: DVec3) -> Option<Filter> {
    ground.refusal(ground.spot_near(at).unwrap())
}

/// A gallery scene's own query, by the right method or by a naive one.
fn anomaly(name: &str, naive: Option<Naive>) -> (Path<DVec3>, Arc<Ground>) {
    let level =
        Level::read(&FilePath::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenes/terrain/{name}.ron"))).unwrap();
    let settings = &level.scene.terrain;
    let ground = Arc::new(
        Ground::new(level.space(), GroundSettings { naive, ..settings.ground(&level.scene.space()) }).unwrap(),
    );
    let mut finder = settings.pathfinder(&ground);
    finder.run();
    (finder.path(), ground)
}

/// Whether the body, from above its knees to under its crown, keeps most of its radius from every solid on the way.
fn fits(space: &Space, path: &Path<DVec3>) -> bool {
    let legs = path.points.windows(2);
    let mut feet = legs.flat_map(|leg| (0..=40).map(|part| leg[0].lerp(leg[1], f64::from(part) / 40.0)));
    feet.all(|feet| !space.contains(feet + DVec3::Y * 1.45) && space.distance(feet + DVec3::Y * 1.45, 1.0) > 0.25)
}

fn highest(path: &Path<DVec3>) -> f64 {
    path.points.iter().map(|at| at.y).fold(f64::NEG_INFINITY, f64::max)
}

#[test]
fn a_half_sunk_rock_is_walked_round_though_a_ray_from_head_height_misses_it() {
    let ((right, ground), (naive, _)) = (anomaly("02-rock", None), anomaly("02-rock", Some(Naive::HeadRay)));
    assert!(right.outcome == Outcome::Found && fits(ground.space(), &right) && (34.0..36.0).contains(&right.length()));
    assert_eq!(refusal_at(&ground, DVec3::new(20.0, 0.0, 12.0)), Some(Filter::Inside));
    assert!(naive.length() < 32.5 && !fits(ground.space(), &naive));
}

#[test]
fn a_bridge_is_walked_under_and_over_though_a_ray_from_the_sky_finds_only_the_deck() {
    let ((right, ground), (naive, _)) = (anomaly("03-bridge", None), anomaly("03-bridge", Some(Naive::SkyRay)));
    assert!((right.length() - 22.0).abs() < 1e-6 && naive.length() > 35.0);
    let up = Pathfinder::new(ground).find(DVec3::new(22.0, 0.0, 14.0), DVec3::new(22.0, 4.0, 14.0));
    assert!(up.outcome == Outcome::Found && !up.snapped && up.length() > 25.0 && (highest(&up) - 4.0).abs() < 0.1);
}

#[test]
fn a_fence_is_passed_at_its_gate_though_its_rails_can_be_seen_past() {
    let ((right, ground), (naive, _)) = (anomaly("04-fence", None), anomaly("04-fence", Some(Naive::SightLinks)));
    assert!(right.outcome == Outcome::Found && fits(ground.space(), &right) && (22.0..24.0).contains(&right.length()));
    assert!(naive.length() < 18.1 && !fits(ground.space(), &naive));
    let [west, east] = [17.0, 19.0].map(|x| ground.spot_near(DVec3::new(x, 0.0, 22.0)).unwrap());
    assert!(ground.why_link(west, east).starts_with("No link"));
}

#[test]
fn an_agent_beside_a_well_starts_on_the_ground_though_the_nearest_node_is_on_top() {
    let ((right, ground), (naive, _)) = (anomaly("05-well", None), anomaly("05-well", Some(Naive::NearestNode)));
    assert!(right.outcome == Outcome::Found && highest(&right) < 0.01);
    assert!(naive.outcome == Outcome::Unreachable(Reason::Exhausted) && naive.points[0].y > 1.0);
    let onto = Pathfinder::new(Arc::clone(&ground)).find(DVec3::new(14.0, 0.0, 10.0), DVec3::new(10.0, 1.2, 10.0));
    assert!(
        matches!(onto.outcome, Outcome::Unreachable(Reason::SeparateIslands { .. }))
            && onto.expanded < ground.nodes().len() / 10
    );
}

#[test]
fn an_agent_at_the_door_walks_down_to_the_cellar_though_a_node_in_it_looks_nearer() {
    let ((right, ground), (naive, _)) =
        (anomaly("06-cellar", None), anomaly("06-cellar", Some(Naive::NearestFromAbove)));
    assert!(right.outcome == Outcome::Found && right.points[0].y > -0.1 && right.length() > 35.0, "{right:?}");
    assert!((right.points[right.points.len() - 1].y + 5.0).abs() < 0.01 && naive.points[0].y < -4.9, "{naive:?}");
    let plain = |solid: &Solid| Solid { flags: Flags::default(), ..solid.clone() };
    let filled = Space::new(ground.space().bounds(), ground.space().solids().iter().map(plain).collect());
    let filled = Ground::new(Arc::new(filled), *ground.settings()).unwrap();
    assert_eq!(refusal_at(&filled, DVec3::new(11.0, -1.5, 18.0)), Some(Filter::Headroom));
    assert!(filled.nodes().iter().all(|node| node.position.y > -2.0));
}

#[test]
fn an_underground_mesh_keeps_the_nodes_within_its_bounds() {
    let [a, b, c, d] = [(10, 5), (10, 15), (30, 15), (30, 5)].map(|(x, z)| DVec3::new(x.into(), 0.5, z.into()));
    let floor = Mesh::of_triangles([[a, b, c], [a, c, d], [a, a + DVec3::Y * 5.0, b]]);
    let mut building = Solid::mesh(floor);
    let verdict = |building: &Solid| {
        let ground =
            Ground::new(level(vec![terrain(0.0), building.clone()]), GroundSettings { floor: false, ..settings() });
        refusal_at(&ground.unwrap(), DVec3::new(20.0, 0.5, 10.0))
    };
    assert!(verdict(&building).is_some());
    building.flags.underground = true;
    assert_eq!(verdict(&building), None);
}

#[test]
fn each_filter_refuses_its_own_case_and_can_be_switched_off() {
    let middle = DVec3::new(20.0, 0.0, 10.0);
    let mut cliff = Solid::cuboid(middle + DVec3::Y * 7.0, DVec3::new(8.0, 0.1, 8.0));
    cliff.pose.rotation = DQuat::from_rotation_z(50_f64.to_radians());
    let cases = [
        (Filter::Steep, cliff, middle + DVec3::Y * 7.0),
        (Filter::Headroom, band(1.5, 3.0), middle),
        (Filter::UnderTerrain, terrain(0.0), middle),
        (
            Filter::Blocker,
            Solid { flags: Flags { blocker: true, ..Flags::default() }, ..band(0.0, 0.2) },
            middle + DVec3::Y / 5.0,
        ),
        (Filter::Edge, band(0.0, 3.0), DVec3::new(16.6, 0.0, 10.0)),
        (Filter::Inside, band(-1.0, 3.0), middle),
    ];
    for (filter, solid, at) in cases {
        let with = ground(vec![solid]);
        assert_eq!(refusal_at(&with, at), Some(filter));
        assert!(with.why(with.spot_near(at).unwrap()).starts_with("No node"));
        let without = GroundSettings { filters: Filter::ALL.map(|other| other != filter), ..settings() };
        assert_eq!(refusal_at(&Ground::new(Arc::clone(with.space()), without).unwrap(), at), None, "{filter:?}");
    }
}

#[test]
fn steps_and_beams_are_judged_by_the_agents_own_sizes() {
    for (obstacle, passes) in
        [(band(0.0, 0.9), true), (band(0.0, 0.95), false), (band(2.0, 2.5), true), (band(1.95, 2.5), false)]
    {
        assert_eq!(Pathfinder::new(ground(vec![obstacle])).find(WEST, EAST).outcome == Outcome::Found, passes);
    }
    let zone = Solid { flags: Flags { no_fly: true, ..Flags::default() }, ..band(0.0, 5.0) };
    assert!((Pathfinder::new(ground(vec![zone])).find(WEST, EAST).length() - 30.0).abs() < 1e-9);
}

#[test]
fn the_scan_finds_every_surface_that_a_ray_does() {
    let mut rng = common::seeded(1);
    let ground = ground((0..25).map(|_| clutter(&mut rng)).collect());
    for _ in 0..3000 {
        let origin = DVec3 { y: 11.9, ..anywhere(&mut rng) * 0.98 };
        let hit = ground.space().pointed_at(Ray { origin, direction: DVec3::NEG_Y }).unwrap();
        let top = ground.position(ground.middle(ground.spots_at(hit).last().unwrap())).y;
        assert!(top >= hit.y - 0.31, "the scan's top at {hit} is {top}");
    }
}

#[test]
fn every_link_can_be_walked_both_ways_and_nodes_crowd_where_it_is_tight() {
    let mut rng = common::seeded(2);
    for _ in 0..4 {
        let ground = ground((0..25).map(|_| clutter(&mut rng)).collect());
        for (id, node) in (0..).zip(ground.nodes()) {
            for other in ground.linked(id) {
                assert!(ground.linked(*other).contains(&id));
                assert_eq!(
                    ground.obstruction(node.footing, ground.nodes()[*other as usize].footing),
                    None,
                    "from {}",
                    node.position
                );
            }
        }
    }
    let ground = ground(vec![Solid::sphere(DVec3::new(10.0, 0.0, 10.0), 2.5)]);
    let near =
        |x: f64| ground.nodes().iter().filter(|node| node.position.xz().distance(DVec2::new(x, 10.0)) < 5.0).count();
    assert!(near(10.0) > 5 * near(30.0));
}

#[test]
fn random_paths_leave_room_for_the_body_and_the_walker_gets_to_their_ends() {
    let mut rng = common::seeded(3);
    for round in 0..6 {
        let ground = ground((0..14).map(|_| clutter(&mut rng)).chain((round % 2 == 0).then(|| terrain(3.0))).collect());
        for _ in 0..10 {
            let (from, to) = (anywhere(&mut rng), anywhere(&mut rng));
            let path = Pathfinder::new(Arc::clone(&ground)).find(from, to);
            assert!(fits(ground.space(), &path), "{path:?}");
            let mut walk = Walk::new(Arc::clone(&ground), Limits::for_speed(4.0), from, to, 1);
            walk.advance(60 * (path.length() / 2.0 + 3.0) as u64);
            assert!(
                walk.position().distance(path.points[path.points.len() - 1]) < 0.5,
                "stuck at {} on {path:?}",
                walk.position()
            );
        }
    }
}

#[test]
fn an_edit_scans_only_nearby_tiles_and_equals_a_full_generation() {
    let mut rng = common::seeded(4);
    let mut solids: Vec<_> = [terrain(0.0)].into_iter().chain((0..10).map(|_| clutter(&mut rng))).collect();
    let mut ground = Ground::new(level(solids.clone()), settings()).unwrap();
    for round in 0..12 {
        match round % 3 {
            0 => solids[0] = terrain(f64::from(round) / 4.0 + 0.5),
            1 => solids[rng.random_range(1..10)].pose.position += DVec3::ONE / 2.0,
            _ => solids.push(Solid {
                flags: Flags { blocker: round < 6, underground: round > 6, no_fly: false },
                ..clutter(&mut rng)
            }),
        }
        let build = Build::edit(&ground, level(solids.clone()), settings()).unwrap();
        assert!(round % 3 != 0 || build.dirty_tiles() <= 4);
        ground = build.finish();
        assert!(ground == Ground::new(level(solids.clone()), settings()).unwrap(), "round {round}");
    }
}

#[test]
fn a_budget_gives_up_and_odd_input_gets_plain_answers() {
    let mut finder = Pathfinder::new(ground(vec![Solid::sphere(DVec3::new(20.0, 0.0, 10.0), 5.0)]));
    assert_eq!(finder.find(DVec3::NAN, EAST), Path::nowhere());
    assert!(finder.find(DVec3::splat(1e9), EAST).snapped && finder.find(WEST, WEST).length() == 0.0);
    finder.budget = 30;
    assert_eq!(finder.find(WEST, EAST).outcome, Outcome::GaveUp);
    let with_cell = |cell| Ground::new(level(Vec::new()), GroundSettings { cell, ..settings() });
    assert!(
        matches!(with_cell(1e-6), Err(GroundError::TooFine { .. })) && with_cell(f64::NAN) == Err(GroundError::Invalid)
    );
    assert_eq!(Pathfinder::new(Arc::new(with_cell(100.0).unwrap())).find(WEST, EAST), Path::nowhere());
}

#[test]
fn the_generation_the_search_and_the_walk_rewind() {
    let solids = vec![band(2.5, 3.0), Solid::sphere(DVec3::new(12.0, 0.0, 10.0), 3.0)];
    let build = Timeline::record(
        Build::new(level(solids), GroundSettings { cell: 0.6, spacing: 5.0, ..settings() }).unwrap(),
        &Progress::default(),
    )
    .unwrap();
    let ground = Arc::new(build.result::<Build>().unwrap().ground().clone());
    let mut walk = Timeline::simulate(Walk::new(ground, Limits::for_speed(4.0), WEST, EAST, 1), Walk::TICK);
    walk.seek(90);
    let search = walk.step_into(Subject { kind: layers::WALKER, id: 0 }).unwrap();
    [build, search, walk].into_iter().for_each(common::assert_rewinds);
}

#[test]
fn a_walk_through_the_corner_of_a_column_fares_the_same_in_both_directions() {
    let mut rng = common::seeded(9);
    let post = |_| Solid::cuboid(SIZE * DVec3::new(rng.random(), 0.0, rng.random()), DVec3::new(0.7, 8.0, 0.7));
    let ground = ground((0..40).map(post).collect());
    let spots = ground.nodes().iter().flat_map(|node| ground.spots_at(node.position));
    let middles: Vec<_> =
        spots.filter(|spot| ground.node_of(*spot).is_some()).map(|spot| ground.middle(spot)).collect();
    let mut clear = 0;
    for (from, to) in middles.iter().step_by(7).flat_map(|from| middles.iter().map(move |to| (*from, *to))) {
        let is_clear = ground.obstruction(from, to).is_none();
        assert_eq!(is_clear, ground.obstruction(to, from).is_none(), "{from:?} {to:?}");
        clear += usize::from(is_clear);
    }
    assert!(clear > 1000);
}
