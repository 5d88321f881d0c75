use std::collections::BTreeSet;
use std::sync::Arc;

use navlab::flock::{Airspace, Boids, Order, Orders, Pointer, Preset, Rules, Sighting, Urge};
use navlab::geometry::Bounds3;
use navlab::glam::{DVec3, dvec3};
use navlab::steering::{Behaviour, Blend, Controller, Limits, Target};

use crate::{assert_same_everywhere, ground};

fn empty(size: DVec3) -> Arc<Airspace> {
    Airspace::new(Bounds3 { min: DVec3::ZERO, max: size }, 1 << 16)
}

fn walled(blocks: &[[f64; 4]]) -> Arc<Airspace> {
    Airspace::new(ground((100.0, 60.0), blocks, 0.0), 1 << 15)
}

fn fly<const D: usize>(boids: &mut Boids<D>, seconds: u32) {
    for _ in 0..60 * seconds {
        boids.tick();
    }
}

fn by_id<const D: usize>(boids: &Boids<D>, flock: usize) -> Vec<Sighting> {
    let mut all: Vec<_> = boids.flock(flock).collect();
    all.sort_by_key(|boid| boid.id);
    all
}

/// The means of polarisation and angular momentum over ten seconds, after the flock has had time to form.
fn mean_order<const D: usize>(mut boids: Boids<D>, settling: u32) -> (f64, f64) {
    fly(&mut boids, settling);
    (0..10).fold((0.0, 0.0), |sums, _| {
        fly(&mut boids, 1);
        let Order { polarisation, momentum, .. } = boids.order(0);
        (sums.0 + polarisation / 10.0, sums.1 + momentum / 10.0)
    })
}

fn assert_neighbours_match<const D: usize>(size: DVec3, wrap: bool) {
    let rules = Rules { view: 200.0, ..Rules::new(Preset::Birds, 400, 1.0) };
    let mut boids = Boids::<D>::new(&empty(size), wrap, &[rules.clone().into()], 1);
    fly(&mut boids, 1);
    let before = by_id(&boids, 0);
    boids.tick();
    for (boid, after) in before.iter().zip(by_id(&boids, 0)) {
        let within = |slack: f64| -> BTreeSet<u32> {
            let seen = before.iter().filter(|other| {
                let offset = other.body.position - boid.body.position;
                let offset = if wrap { offset - (offset / size.max(DVec3::ONE)).round() * size } else { offset };
                let in_view = offset.angle_between(boid.body.heading).to_degrees() < 100.0 * slack;
                other.id != boid.id && offset.length() < rules.cohesion.radius * slack && in_view
            });
            seen.map(|other| other.id).collect()
        };
        let thought = boids.thought(0, boid.id).unwrap();
        let found: BTreeSet<_> =
            thought.candidates.iter().filter(|(_, counts)| *counts).map(|(other, _)| other.id).collect();
        assert!(within(0.999).is_subset(&found) && found.is_subset(&within(1.001)), "boid {}", boid.id);
        assert_eq!((thought.after, after.neighbours as usize), (after, found.len()));
    }
}

#[test]
fn neighbours_are_those_that_brute_force_finds() {
    for wrap in [false, true] {
        assert_neighbours_match::<2>(dvec3(50.0, 0.0, 30.0), wrap);
        assert_neighbours_match::<3>(dvec3(25.0, 15.0, 20.0), wrap);
    }
}

#[test]
fn order_falls_as_noise_rises() {
    let orders = [10.0, 70.0, 120.0, 400.0].map(|noise| {
        let rules = Rules { noise, cohesion: Urge { weight: 0.0, radius: 1.0 }, ..Rules::new(Preset::Birds, 300, 1.0) };
        mean_order(Boids::<2>::new(&empty(dvec3(35.0, 0.0, 35.0)), true, &[rules.into()], 2), 15).0
    });
    assert!(orders.is_sorted_by(|a, b| a > b) && orders[0] > 0.9 && orders[3] < 0.2, "{orders:?}");
}

fn preset_order<const D: usize>(rules: Rules, seed: u64) -> (f64, f64) {
    let size = if D == 2 { dvec3(160.0, 0.0, 100.0) } else { dvec3(160.0, 60.0, 100.0) };
    let rules = Rules { start: Some((size / 2.0, 20.0)), ..rules };
    mean_order(Boids::<D>::new(&empty(size), false, &[rules.into()], seed), 20)
}

#[test]
fn the_presets_give_a_swarm_a_mill_and_a_parallel_flock() {
    let (low, high) = (0.0..0.3, 0.8..1.01);
    for (preset, aligned, turning) in
        [(Preset::Swarm, &low, &low), (Preset::Mill, &low, &high), (Preset::Parallel, &high, &low)]
    {
        for (seed, count) in [(1, 100), (2, 250)] {
            let rules = Rules::new(preset, count, 1.0);
            for (polarisation, momentum) in [preset_order::<2>(rules.clone(), seed), preset_order::<3>(rules, seed)] {
                assert!(
                    aligned.contains(&polarisation) && turning.contains(&momentum),
                    "{preset:?}: {polarisation}, {momentum}"
                );
            }
        }
    }
}

#[test]
fn no_boid_passes_a_thin_wall_at_any_speed() {
    let airspace = walled(&[[50.0, 0.0, 50.001, 60.0], [20.0, 20.0, 30.0, 30.0]]);
    for speed in [8.0, 300.0, 1e5] {
        let rules = Rules { limits: Limits::for_speed(speed), avoidance: 0.0, ..Rules::new(Preset::Birds, 100, 1.0) };
        let mut boids = Boids::<2>::new(&airspace, false, &[rules.into()], 3);
        for _ in 0..400 {
            let before = by_id(&boids, 0);
            boids.tick();
            for (from, to) in before.iter().zip(by_id(&boids, 0)).map(|(a, b)| (a.body.position, b.body.position)) {
                assert!(
                    (from.x < 50.0005) == (to.x < 50.0005) && airspace.habitat().is_clear(from, to),
                    "{from} to {to}"
                );
            }
        }
    }
}

#[test]
fn boids_turn_from_walls_and_seldom_touch_them() {
    let airspace = walled(&[[30.0, 10.0, 31.0, 40.0], [60.0, 30.0, 72.0, 42.0]]);
    let mut boids = Boids::<2>::new(&airspace, false, &[Rules::new(Preset::Birds, 300, 1.0).into()], 4);
    fly(&mut boids, 3);
    let is_close = |boid: &Sighting| {
        !airspace.habitat().is_clear(boid.body.position, boid.body.position + boid.body.heading * 0.5)
    };
    let close: usize = (0..600).map(|_| (boids.tick(), boids.flock(0).filter(is_close).count()).1).sum();
    assert!(close < 600 * 300 / 1000, "{close} near misses");
}

#[test]
fn a_flock_finds_its_goal_round_two_walls() {
    let airspace = walled(&[[30.0, 0.0, 31.0, 48.0], [60.0, 12.0, 61.0, 60.0]]);
    let rules = Rules { start: Some((dvec3(12.0, 0.0, 12.0), 8.0)), ..Rules::new(Preset::Birds, 120, 0.8) };
    let goal = dvec3(82.0, 0.0, 42.0);
    let mut boids = Boids::<2>::new(&airspace, false, &[Orders { rules, course: Some(airspace.course(goal)) }], 5);
    fly(&mut boids, 40);
    assert!(boids.flock(0).all(|boid| boid.body.position.distance(goal) < 18.0));
}

#[test]
fn a_lure_draws_boids_as_a_controller_can_and_a_scarecrow_or_a_predator_clears_them() {
    let (airspace, middle) = (empty(dvec3(60.0, 0.0, 60.0)), dvec3(30.0, 0.0, 30.0));
    let prey = Rules::new(Preset::Birds, 200, 1.0);
    let near = |flocks: &[Rules], pull: f64| {
        let mut boids =
            Boids::<2>::new(&airspace, true, &flocks.iter().cloned().map(Orders::from).collect::<Vec<_>>(), 6);
        boids.point(Some(Pointer { at: middle, radius: 25.0, pull }));
        let count = |_| {
            fly(&mut boids, 1);
            let center = boids.flock(1).next().map_or(middle, |hunter| hunter.body.position);
            boids.flock(0).filter(|boid| boid.body.position.distance(center) < 6.0).count()
        };
        (0..20).map(count).skip(4).sum::<usize>()
    };
    let alone = [prey.clone()];
    let usual = near(&alone, 0.0);
    assert!(near(&alone, 2.0) > 3 * usual && 3 * near(&alone, -2.0) < usual);
    let steering = Controller::new(Blend::Weight, [Behaviour::Seek(Target::Pointer)]);
    assert!(near(&[Rules { steering, purpose: 2.0, ..prey.clone() }], 0.0) > 3 * usual);
    let hunter = Rules { predator: true, ..Rules::new(Preset::Birds, 1, 1.0) };
    let fearless = Rules { hunt: Urge { weight: 0.0, ..prey.hunt }, ..prey.clone() };
    assert!(3 * near(&[prey, hunter.clone()], 0.0) < near(&[fearless, hunter], 0.0));
}

#[test]
fn boids_that_coincide_part() {
    let rules = Rules { noise: 0.0, start: Some((dvec3(20.0, 0.0, 20.0), 0.0)), ..Rules::new(Preset::Birds, 30, 1.0) };
    let mut boids = Boids::<2>::new(&empty(dvec3(40.0, 0.0, 40.0)), true, &[rules.into()], 7);
    fly(&mut boids, 5);
    let all = by_id(&boids, 0);
    assert!(all.iter().all(|a| all.iter().all(|b| a.id == b.id || a.body.position.distance(b.body.position) > 0.2)));
}

#[test]
fn an_edit_moves_boids_out_of_a_new_wall_and_keeps_the_rest() {
    let flock = |count| [Orders::from(Rules::new(Preset::Birds, count, 1.0))];
    let mut boids = Boids::<2>::new(&walled(&[]), false, &flock(300), 8);
    fly(&mut boids, 1);
    let (before, edited) = (by_id(&boids, 0), walled(&[[20.1, 10.3, 70.7, 50.9]]));
    boids.change(&edited, false, &flock(350));
    let is_free = |boid: &Sighting| edited.habitat().is_clear(boid.body.position, boid.body.position);
    assert!(boids.flock(0).len() == 350 && boids.flock(0).all(|boid| is_free(&boid)));
    assert!(before.iter().zip(by_id(&boids, 0)).all(|(old, new)| !is_free(old) || *old == new));
}

#[test]
fn boids_fly_the_same_on_any_threads_and_instruction_set() {
    let (plan, space) = (walled(&[[40.0, 20.0, 50.0, 40.0]]), empty(DVec3::splat(20.0)));
    let hunters = Rules { predator: true, ..Rules::new(Preset::Birds, 20, 0.5) };
    let flocks = [Rules::new(Preset::Birds, 4500, 0.3).into(), hunters.into()];
    assert_same_everywhere(|level| {
        let (mut flat, mut solid) =
            (Boids::<2>::new(&plan, true, &flocks, 9), Boids::<3>::new(&space, true, &flocks, 9));
        flat.use_level(level);
        solid.use_level(level);
        for _ in 0..12 {
            flat.tick();
            solid.tick();
        }
        [by_id(&flat, 0), by_id(&flat, 1), by_id(&solid, 0), by_id(&solid, 1)]
    });
}
