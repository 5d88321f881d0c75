use std::collections::{BTreeMap, BTreeSet};

use navlab::glam::dvec2;
use navlab::machine::{Machine, Timeline};
use navlab::scene::Scene;
use navlab::scene::traffic::Network;
use navlab::traffic::{Decision, Duty, Setup, Traffic, TrafficEvent};

use crate::common::assert_rewinds;
use crate::{TWO_GAPS, cluttered, gallery, network, typed};

fn start(scene: &Scene) -> Traffic {
    Traffic::new(network(scene).setup)
}

/// Runs on, checking that nobody goes through a wall or a closed door. Returns the director's decisions.
fn play(traffic: &mut Traffic, seconds: u32) -> Vec<Decision> {
    let (graph, mut decisions) = (traffic.setup().graph.clone(), Vec::new());
    for _ in 0..60 * seconds {
        let before: BTreeMap<_, _> = traffic.drivers().map(|driver| (driver.id, driver.agent.body.position)).collect();
        traffic.step(&mut |event| {
            if let TrafficEvent::Decided(decision) = event {
                decisions.push(decision);
            }
        });
        for driver in traffic.drivers() {
            let Some(&from) = before.get(&driver.id) else { continue };
            let to = driver.agent.body.position;
            assert!(graph.floor().mesh.sees(from, to), "driver {} goes from {from} to {to}", driver.id);
            for door in traffic.closed().iter().map(|door| &graph.sites()[*door as usize]) {
                // One that is in the doorway as the door closes may step out of it.
                let is_leaving = driver.lane.is_some_and(|lane| door.lanes.contains(&lane) && driver.node != door.node);
                assert!(is_leaving || !graph.floor().touches([from, to], door.span), "driver {} at {to}", driver.id);
            }
        }
    }
    decisions
}

#[test]
fn the_director_shortens_the_mean_trip_at_rush_hour_without_flapping() {
    let mut scene = gallery("01-rush-hour");
    let [(off, idle), (on, decisions)] = [false, true].map(|director| {
        scene.traffic.director = Some(director);
        let mut traffic = start(&scene);
        let decisions = play(&mut traffic, 90);
        (traffic, decisions)
    });
    assert!(!off.director().jams().is_empty() && !idle.iter().any(|it| matches!(it, Decision::Diverted(..))));
    let (slow, quick) = (off.mean_trip().unwrap(), on.mean_trip().unwrap());
    assert!(quick < 0.75 * slow && on.arrived() > off.arrived(), "{quick} against {slow}");

    let (mut diverted, mut called) = (BTreeSet::new(), BTreeMap::new());
    for decision in decisions {
        match decision {
            Decision::Diverted(driver, jam, _) => assert!(diverted.insert((driver, jam))),
            Decision::Jammed(jam, _) => *called.entry(jam).or_insert(0) += 1,
            _ => {}
        }
    }
    assert!(diverted.len() > 20 && called.values().all(|times| *times <= 6), "{called:?}");
}

#[test]
fn the_director_splits_the_stream_steadily() {
    let mut traffic = start(&gallery("01-rush-hour"));
    play(&mut traffic, 30);
    let diverted = |_| play(&mut traffic, 6).iter().filter(|it| matches!(it, Decision::Diverted(..))).count();
    let counts: Vec<_> = (0..15).map(diverted).collect();
    // Of the 17 who come in six seconds, the main gate takes about 9.
    assert!(counts.iter().all(|count| (3..=14).contains(count)), "{counts:?}");
}

#[test]
fn everyone_arrives_on_any_plan() {
    for seed in 0..16 {
        let mut traffic = start(&cluttered(seed));
        play(&mut traffic, 10);
        let mut quiet = Setup::clone(traffic.setup());
        quiet.sources.clear();
        traffic.revise(quiet.into());
        play(&mut traffic, 100);
        assert_eq!(traffic.drivers().next(), None, "seed {seed}");
        assert!(traffic.arrived() >= 14, "seed {seed}");
    }
}

#[test]
fn a_steady_stream_is_measured_at_its_rate() {
    let road = r#"nodes: [(35, 30), (65, 30)],
        places: [(kind: Spawn, at: (5, 30), rate: 2, to: Tag("end")), (kind: Tag("end"), at: (95, 30))]"#;
    let mut traffic = start(&typed("", road).unwrap());
    play(&mut traffic, 40);
    let used: Vec<_> = traffic.flow().highways.iter().filter(|meter| meter.count > 0).collect();
    // Two a second, for the 15 seconds that 90 takes at a speed of 6.
    assert!(matches!(used[..], [meter] if (meter.rate - 2.0).abs() < 0.1 && meter.count.abs_diff(30) <= 1), "{used:?}");
    assert!((traffic.mean_trip().unwrap() - 15.0).abs() < 0.5);
    let graph = &traffic.setup().graph;
    assert!(traffic.drivers().all(|it| (it.distance_left(graph) - (95.0 - it.agent.body.position.x)).abs() < 1.0));
}

#[test]
fn drivers_go_round_a_door_that_closes_and_give_up_when_all_are_closed() {
    let places = "places: [(kind: Door, at: (50, 10)), (kind: Door, at: (50, 50)),
        (kind: Spawn, at: (20, 10)), (kind: Spawn, at: (80, 10))]";
    let mut scene = typed(TWO_GAPS, places).unwrap();
    let first = network(&scene);
    let mut traffic = Traffic::new(first.setup.clone());
    let mut close = |door: usize, traffic: &mut Traffic| {
        scene.traffic.places[door].closed = Some(true);
        traffic.revise(Network::new(&scene, Some(&first), &Default::default()).unwrap().setup);
    };
    play(&mut traffic, 12);
    close(0, &mut traffic);
    let decisions = play(&mut traffic, 40);
    assert!(decisions.iter().any(|it| matches!(it, Decision::Rerouted(..))));
    assert!(traffic.drivers().all(|driver| driver.began > 12.0) && traffic.arrived() > 40);
    close(1, &mut traffic);
    play(&mut traffic, 10);
    // Another graph keeps those who are shut in.
    let (waiting, arrived) = (traffic.drivers().count(), traffic.arrived());
    traffic.revise(network(&scene).setup);
    assert!(waiting > 5 && traffic.drivers().count() == waiting && traffic.arrived() == arrived);
    assert!(play(&mut traffic, 400).iter().any(|it| matches!(it, Decision::Stranded(_))));
    assert_eq!(traffic.drivers().count(), 0);
}

#[test]
fn no_two_are_sent_to_one_cover_and_all_end_up_hidden() {
    let mut scene = gallery("04-take-cover");
    let mut traffic = start(&scene);
    for threat in [dvec2(92.0, 32.0), dvec2(5.0, 5.0), dvec2(50.0, 42.0), dvec2(60.0, 2.0)] {
        scene.traffic.threat = Some(threat);
        traffic.revise(network(&scene).setup);
        for _ in 0..25 {
            play(&mut traffic, 1);
            assert_eq!(BTreeSet::from_iter(traffic.drivers().map(|it| it.goal)).len(), traffic.drivers().count());
        }
        assert_eq!(traffic.drivers().count(), 5);
        for driver in traffic.drivers() {
            let at = driver.agent.body.position;
            assert!(driver.duty == Duty::Cover && at.distance(traffic.setup().graph.at(driver.goal)) < 0.01);
            let is_solid = |at| scene.plan().obstacles.iter().any(|obstacle| obstacle.shape.distance(at) == 0.0);
            assert!((0..2000).any(|step| is_solid(threat.lerp(at, f64::from(step) / 2000.0))), "{at} from {threat}");
        }
    }
}

#[test]
fn the_simulation_rewinds_through_doors_and_edits() {
    for name in ["01-rush-hour", "02-old-town", "03-doors", "04-take-cover"] {
        let mut scene = gallery(name);
        let mut timeline = Timeline::simulate(start(&scene), Traffic::TICK);
        timeline.seek(700);
        scene.plan_mut().obstacles.remove(0);
        let (edited, about) = (network(&scene).setup, timeline.machine::<Traffic>().unwrap().drivers().count());
        timeline.act(move |traffic: &mut Traffic| traffic.revise(edited.clone()));
        assert_eq!(timeline.machine::<Traffic>().unwrap().drivers().count(), about, "{name}");
        timeline.seek(1300);
        assert_rewinds(timeline);
    }
}
