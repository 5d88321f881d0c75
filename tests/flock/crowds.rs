use std::f64::consts::TAU;
use std::sync::Arc;

use navlab::flock::{Brief, Crowd, CrowdEvent, Ground, State, TICK, Walker};
use navlab::geometry::{Bounds2, Shape};
use navlab::glam::{DVec2, dvec2};
use navlab::navmesh::{NavMesh, Spot};
use navlab::steering::{Behaviour, Blend, Controller, Target};
use rand::Rng;

use crate::{assert_same_everywhere, common, ground};

const RADIUS: f64 = 0.4;

fn briefs(ground: &Arc<Ground>, trips: impl IntoIterator<Item = [DVec2; 2]>) -> Vec<Brief> {
    trips.into_iter().map(|[at, to]| Brief { to: Some(to), ..Brief::new(ground, at, RADIUS, 1.4) }).collect()
}

fn places(crowd: &Crowd) -> Vec<DVec2> {
    crowd.walkers().iter().map(|walker| walker.body().position).collect()
}

fn closest(crowd: &Crowd) -> f64 {
    let places = places(crowd);
    let gaps = places.iter().enumerate().flat_map(|(index, a)| places[..index].iter().map(|b| a.distance(*b)));
    gaps.fold(f64::INFINITY, f64::min)
}

/// Runs until all have stood still for two seconds, and gives the time before that. Nobody may leave the mesh, and
/// after the first second nobody may overlap another by a quarter of their width.
fn settle(crowd: &mut Crowd, limit: f64) -> f64 {
    let (mut ticks, mut still) = (0, 0);
    while still < 120 {
        let before = places(crowd);
        crowd.tick(&mut ());
        ticks += 1;
        let calm = |(walker, before): (&Walker, &DVec2)| {
            walker.state() == State::Idle && walker.body().position.distance(*before) < 1e-4
        };
        still = if crowd.walkers().iter().zip(&before).all(calm) { still + 1 } else { 0 };
        let on_mesh = |walker: &Walker| walker.brief().ground.mesh().spots(walker.body().position).next().is_some();
        assert!(crowd.walkers().iter().all(on_mesh), "a walker is off the mesh at tick {ticks}");
        assert!(
            ticks < 60 || ticks % 10 != 0 || closest(crowd) > 1.5 * RADIUS,
            "{} apart at tick {ticks}",
            closest(crowd)
        );
        let busy = || crowd.walkers().iter().filter(|walker| walker.state() != State::Idle).count();
        assert!(f64::from(ticks - still) * TICK < limit, "{} still walk after {limit} s", busy());
    }
    f64::from(ticks - still) * TICK
}

/// Settles a crowd, and checks that each walker is on its goal.
fn arrive(briefs: &[Brief], limit: f64) -> f64 {
    let mut crowd = Crowd::new(briefs, 0);
    let seconds = settle(&mut crowd, limit);
    for (place, brief) in places(&crowd).into_iter().zip(briefs) {
        assert!(place.distance(brief.to.unwrap()) < RADIUS, "{place} is short of {:?}", brief.to);
    }
    seconds
}

fn circle(count: u32, radius: f64) -> Vec<Brief> {
    let middle = DVec2::splat(radius + 5.0);
    let arms = (0..count).map(|index| DVec2::from_angle(TAU * f64::from(index) / f64::from(count)) * radius);
    briefs(&ground((2.0 * middle).into(), &[], RADIUS), arms.map(|arm| [middle + arm, middle - arm]))
}

/// Two groups that change rooms through a door.
fn both_ways(width: f64, depth: f64, each: usize, seed: u64) -> Vec<Brief> {
    let [west, east, north, south] = [20.0 - depth / 2.0, 20.0 + depth / 2.0, 15.0 - width / 2.0, 15.0 + width / 2.0];
    let ground = ground((40.0, 30.0), &[[west, 0.0, east, north], [west, south, east, 30.0]], RADIUS);
    let mut rng = common::seeded(seed);
    let mut jitter = || if seed == 0 { 0.0 } else { rng.random_range(-0.5..0.5) };
    let spots: Vec<_> =
        (0..each).map(|n| dvec2(12.0 - 3.0 * (n / 7) as f64, 6.0 + 3.0 * (n % 7) as f64 + jitter())).collect();
    briefs(&ground, spots.into_iter().flat_map(|at| [[at, dvec2(40.0 - at.x, at.y)], [dvec2(40.0 - at.x, at.y), at]]))
}

#[test]
fn a_lone_walker_passes_rimea_test_1() {
    let corridor = ground((42.0, 2.0), &[], 0.2);
    let brief = Brief { to: Some(dvec2(41.0, 1.0)), ..Brief::new(&corridor, dvec2(1.0, 1.0), 0.2, 1.33) };
    assert!((26.0..34.0).contains(&arrive(&[brief], 34.0)));
}

#[test]
fn a_walker_never_overshoots_its_goal() {
    let mut crowd = Crowd::new(&briefs(&ground((20.0, 4.0), &[], RADIUS), [[dvec2(1.0, 2.0), dvec2(9.0, 2.0)]]), 0);
    let mut furthest = 0.0;
    for _ in 0..600 {
        crowd.tick(&mut ());
        assert!((furthest..9.001).contains(&places(&crowd)[0].x));
        furthest = places(&crowd)[0].x;
    }
    assert!(furthest > 8.99);
}

#[test]
fn walkers_that_meet_exactly_head_on_pass_without_pushing() {
    let (west, east) = (dvec2(5.0, 15.0), dvec2(35.0, 15.0));
    let mut crowd = Crowd::new(&briefs(&ground((40.0, 30.0), &[], RADIUS), [[west, east], [east, west]]), 0);
    for _ in 0..(23.0 / TICK) as u32 {
        crowd.tick(&mut ());
        assert!(closest(&crowd) > 1.99 * RADIUS && crowd.walkers()[0].body().velocity.x >= 0.0);
    }
    assert!(places(&crowd)[0].distance(east) < 0.01 && places(&crowd)[1].distance(west) < 0.01);
}

#[test]
fn walkers_that_coincide_part_and_arrive() {
    let trips = (0..6).map(|index| [dvec2(5.0, 15.0), dvec2(15.0, 10.0 + 2.0 * f64::from(index))]);
    arrive(&briefs(&ground((40.0, 30.0), &[], RADIUS), trips), 15.0);
}

#[test]
fn a_circle_of_250_all_reach_the_opposite_side() {
    arrive(&circle(250, 45.0), 160.0);
}

#[test]
fn a_perfectly_even_ring_does_not_lock() {
    for count in [3, 4, 8, 16, 32] {
        arrive(&circle(count, 12.0), 40.0);
    }
}

#[test]
fn a_door_used_both_ways_clears_even_if_only_one_fits() {
    for (width, depth, each) in [(3.0, 1.0, 28), (1.7, 1.0, 14), (1.0, 1.0, 28), (1.0, 8.0, 14)] {
        for seed in 0..2 {
            arrive(&both_ways(width, depth, each, seed), 150.0);
        }
    }
}

#[test]
fn walkers_with_one_goal_gather_round_it_and_stand_still() {
    let goal = dvec2(30.0, 15.0);
    let trips = (0..40).map(|index| [dvec2(3.0 + f64::from(index / 10), 10.0 + f64::from(index % 10)), goal]);
    let mut crowd = Crowd::new(&briefs(&ground((40.0, 30.0), &[], RADIUS), trips), 0);
    settle(&mut crowd, 50.0);
    assert!(places(&crowd).iter().all(|place| place.distance(goal) < 7.0));
}

#[test]
fn a_walker_gives_a_corner_a_berth() {
    let level = ground((20.0, 20.0), &[[0.0, 10.0, 10.0, 20.0]], RADIUS);
    let mut crowd = Crowd::new(&briefs(&level, [[dvec2(2.0, 9.0), dvec2(11.0, 18.0)]]), 0);
    for _ in 0..900 {
        crowd.tick(&mut ());
        assert!(places(&crowd)[0].distance(DVec2::splat(10.0)) > 1.4 * RADIUS);
    }
    assert_eq!(crowd.walkers()[0].state(), State::Idle);
}

#[test]
fn a_walker_plans_again_when_a_wall_appears_and_when_it_opens() {
    let trip = [[dvec2(2.0, 5.0), dvec2(18.0, 5.0)]];
    let level = |bottom| briefs(&ground((20.0, 10.0), &[[9.0, 0.0, 10.0, bottom]], RADIUS), trip);
    let mut crowd = Crowd::new(&level(1.0), 0);
    for _ in 0..60 {
        crowd.tick(&mut ());
    }
    crowd.change(&level(10.0));
    settle(&mut crowd, 10.0);
    assert_eq!(crowd.walkers()[0].last_change().0.why, "it can get no nearer");
    crowd.change(&level(8.0));
    settle(&mut crowd, 15.0);
    assert!(places(&crowd)[0].distance(trip[0][1]) < 0.01);
}

#[test]
fn a_chase_takes_both_walkers_through_their_states() {
    let level = ground((20.0, 20.0), &[[8.0, 8.0, 12.0, 12.0]], RADIUS);
    let quarry = Brief { wanders: true, ..Brief::new(&level, dvec2(3.0, 3.0), RADIUS, 1.2) };
    let chaser = Brief { chases: Some(0), wanders: true, ..Brief::new(&level, dvec2(17.0, 17.0), RADIUS, 1.8) };
    let (mut crowd, mut seen) = (Crowd::new(&[quarry, chaser], 1), Vec::new());
    for _ in 0..3600 {
        crowd.tick(&mut |event| {
            if let CrowdEvent::Changed(id, change) = event {
                seen.push((id, change.why));
            }
        });
    }
    for expected in
        [(0, "it has rested"), (1, "it sees its quarry"), (0, "a chaser is near"), (1, "it has caught its quarry")]
    {
        assert!(seen.contains(&expected), "no {expected:?} in {seen:?}");
    }
}

#[test]
fn a_walker_with_a_controller_follows_its_leader() {
    let level = ground((30.0, 10.0), &[], RADIUS);
    let mut both = briefs(&level, [[dvec2(5.0, 5.0), dvec2(25.0, 5.0)]]);
    let steering =
        Controller::new(Blend::Weight, [Behaviour::FollowLeader { leader: Target::Agent(0), range: Some(2.0) }]);
    both.push(Brief { steering, ..Brief::new(&level, dvec2(2.0, 8.0), RADIUS, 1.6) });
    let mut crowd = Crowd::new(&both, 0);
    settle(&mut crowd, 25.0);
    assert!(places(&crowd)[1].distance(dvec2(23.0, 5.0)) < 0.1);
}

#[test]
fn a_crowd_walks_the_same_on_any_threads_and_instruction_set() {
    let briefs = [both_ways(1.7, 1.0, 14, 1), circle(1100, 100.0)];
    assert_same_everywhere(|level| {
        let run = |(briefs, ticks): (&Vec<Brief>, u32)| {
            let mut crowd = Crowd::new(briefs, 0);
            crowd.use_level(level);
            for _ in 0..ticks {
                crowd.tick(&mut ());
            }
            places(&crowd)
        };
        briefs.iter().zip([900, 25]).map(run).collect::<Vec<_>>()
    });
}

#[test]
fn walkers_arrive_through_random_clutter_in_metres_in_pixels_and_far_from_the_origin() {
    // In the last three, a walker that has arrived stands in the only way of another.
    for seed in (0..90).chain([142, 210, 772]) {
        let (scale, origin) = [(1.0, DVec2::ZERO), (32.0, DVec2::ZERO), (1.0, DVec2::splat(4e5))][seed % 3];
        let mut rng = common::seeded(seed as u64);
        let mut point = |size: f64| dvec2(rng.random_range(0.0..size), rng.random_range(0.0..size)) * scale;
        let block = |_| Shape::Rect { center: origin + point(20.0), size: point(4.0), angle: Some(point(90.0).x) };
        let blocks: Vec<_> = (0..22).map(block).collect();
        let mesh =
            Arc::new(NavMesh::build(Bounds2 { min: origin, max: origin + 20.0 * scale }, blocks, RADIUS * scale));
        let (level, island) = (Ground::new(Arc::clone(&mesh)), |spot: &Spot| mesh.island(spot.triangle));
        let mut spots: Vec<Spot> = Vec::new();
        for spot in (0..80).filter_map(|_| mesh.locate(origin + point(20.0))) {
            if spots.iter().all(|other| other.at.distance(spot.at) > 1.5 * scale) {
                spots.push(spot);
            }
        }
        let trips = spots.chunks_exact(2).filter(|ends| island(&ends[0]) == island(&ends[1]));
        let brief = |ends: &[Spot]| Brief {
            to: Some(ends[1].at),
            ..Brief::new(&level, ends[0].at, RADIUS * scale, 1.4 * scale)
        };
        let mut crowd = Crowd::new(&trips.map(brief).collect::<Vec<_>>(), 0);
        let is_there = |walker: &Walker| walker.body().position.distance(walker.brief().to.unwrap()) < RADIUS * scale;
        let all_arrive = (0..(150.0 / TICK) as u32).any(|_| {
            crowd.tick(&mut ());
            crowd.walkers().iter().all(is_there)
        });
        assert!(all_arrive, "seed {seed}");
    }
}

#[test]
fn a_group_that_is_sent_to_a_corner_gets_a_place_each() {
    let mut briefs = both_ways(3.0, 1.0, 14, 0);
    let places = Crowd::new(&briefs, 0).formation(&(0..briefs.len()).collect::<Vec<_>>(), dvec2(21.0, 1.0));
    for (id, place) in &places {
        briefs[*id].to = Some(*place);
    }
    assert!(
        places
            .iter()
            .all(|(a, here)| here.x > 20.5 && places.iter().all(|(b, there)| a == b || here.distance(*there) > 0.9))
    );
    arrive(&briefs, 120.0);
}
