use std::sync::Arc;

use navlab::flock::{Airspace, BOID, Brief, Colour, Pointer, Preset, Rules, Setup, Simulation, TICK, WALKER};
use navlab::glam::{DVec3, dvec2, dvec3};
use navlab::machine::{Subject, Timeline};

use crate::{common, ground};

fn setup() -> Setup {
    let level = ground((30.0, 20.0), &[[14.0, 0.0, 15.0, 9.0], [14.0, 11.0, 15.0, 20.0]], 0.4);
    let trip = |(x, y): (f64, f64)| Brief { to: Some(dvec2(29.0 - x, y)), ..Brief::new(&level, dvec2(x, y), 0.4, 1.4) };
    Setup {
        seed: 1,
        walkers: [(12.0, 9.0), (12.0, 11.0), (17.0, 9.0), (17.0, 11.0)].map(trip).into(),
        airspace: Airspace::new(level, 1 << 12),
        wrap: false,
        flocks: vec![Rules::new(Preset::Birds, 40, 0.5).into()],
        colour: Colour::Heading,
        trails: 1.0,
    }
}

fn places(simulation: &Simulation) -> Vec<DVec3> {
    let mut places: Vec<_> =
        simulation.crowd().walkers().iter().map(|walker| walker.body().position.extend(0.0)).collect();
    simulation.for_each_boid(|_, boid| places.push(boid.body.position));
    places
}

#[test]
fn a_simulation_rewinds_through_a_lure_and_a_change_of_rules() {
    let mut timeline = Timeline::simulate(Simulation::new(Arc::new(setup())), TICK);
    let changed =
        Arc::new(Setup { flocks: vec![Rules::new(Preset::Mill, 60, 0.5).into()], colour: Colour::Density, ..setup() });
    timeline.seek(40);
    timeline.act(|simulation: &mut Simulation| {
        simulation.point(Some(Pointer { at: dvec3(5.0, 0.0, 5.0), radius: 9.0, pull: 2.0 }))
    });
    timeline.seek(80);
    timeline.act(move |simulation: &mut Simulation| simulation.change(&changed));
    timeline.seek(150);
    for subject in [Subject { kind: BOID, id: 55 }, Subject { kind: WALKER, id: 2 }] {
        assert!(!timeline.describe(subject).variables.is_empty());
        let inner = timeline.step_into(subject).unwrap();
        assert!(*inner.steps().end() > 4);
        common::assert_rewinds(inner);
    }
    common::assert_rewinds(timeline);
}

#[test]
fn later_flocks_keep_their_boids_when_an_earlier_one_goes_and_comes_back() {
    let flock = |(preset, count)| Rules::new(preset, count, 0.5).into();
    let all = [(Preset::Birds, 40), (Preset::Mill, 40), (Preset::Swarm, 30)].map(flock);
    let three = Arc::new(Setup { flocks: all.to_vec(), ..setup() });
    let mut simulation = Simulation::new(Arc::clone(&three));
    simulation.elapse(0.2);
    let before = places(&simulation);
    simulation.change(&Arc::new(Setup { flocks: all[1..].to_vec(), ..Setup::clone(&three) }));
    assert_eq!(places(&simulation)[4..], before[44..]);
    simulation.change(&three);
    assert_eq!(places(&simulation)[44..], before[44..]);
}

#[test]
fn the_frame_rate_changes_nothing() {
    let after_three_seconds = |frames: u32| {
        let mut simulation = Simulation::new(Arc::new(setup()));
        for _ in 0..frames {
            simulation.elapse(3.0 / f64::from(frames));
        }
        places(&simulation)
    };
    assert!([20, 90, 433].into_iter().all(|frames| after_three_seconds(frames) == after_three_seconds(180)));
}

#[test]
fn a_long_pause_moves_nobody_far() {
    let mut simulation = Simulation::new(Arc::new(setup()));
    for seconds in [3600.0, f64::NAN, -5.0, f64::INFINITY] {
        simulation.elapse(seconds);
    }
    let mut steady = Simulation::new(Arc::new(setup()));
    for _ in 0..30 {
        steady.elapse(TICK);
    }
    assert_eq!(places(&simulation), places(&steady));
}
