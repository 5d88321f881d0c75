use std::path::Path;
use std::sync::Arc;

use navlab::glam::{DVec3, dvec3};
use navlab::scene::flock::Stage;
use navlab::scene::{Lab, Level, Tracked};

fn level(flock: &str) -> Result<Level, String> {
    let plan = "(bounds: (min: (0, 0), max: (60, 40)), obstacles: [(shape: Circle(center: (30, 20), radius: 5))])";
    let text = format!("(version: 1, lab: Flock, plan: {plan}, flock: ({flock}))");
    Level::parse(&text, Path::new("test.ron")).map_err(|error| error.to_string())
}

fn after(level: &Level, ticks: u32) -> Vec<Tracked> {
    let mut simulation = Lab::Flock.study().simulation(level).unwrap();
    for _ in 0..ticks {
        simulation.tick();
    }
    simulation.agents()
}

#[test]
fn ids_follow_the_scene_with_boids_before_walkers() {
    let agents = after(&level("boids: [(count: 3), (count: 2)], walkers: [(at: (5, 6))]").unwrap(), 5);
    assert!(agents.iter().map(|agent| agent.id).eq(0..6));
    assert_eq!((agents[4].role, agents[5].role, agents[5].at), ("boid", "walker", [5.0, 6.0, 0.0]));
}

#[test]
fn only_a_scene_that_mentions_nobody_gets_a_flock() {
    let counts = ["", "boids: []", "walkers: [(at: (5, 6))]"].map(|flock| after(&level(flock).unwrap(), 1).len());
    assert_eq!(counts, [300, 0, 1]);
}

#[test]
fn faults_are_named_with_their_field() {
    let faults = [
        ("boids: [(view: 400)]", "flock.boids[0].view"),
        ("boids: [(), (cohesion: (radius: NaN))]", "flock.boids[1].cohesion.radius"),
        ("boids: [(count: 4000000000)]", "more than the limit"),
        ("boids: [(count: 1000000, cohesion: (radius: 50))]", "pairs of boids"),
        ("walkers: [(at: (1, 1), chases: 1)]", "there is no walker 1"),
        ("walkers: [(at: (1, 1), speed: 0)]", "flock.walkers[0].speed"),
        ("walkers: [(at: (1, 1), steering: (rules: [(behaviour: Seek(Agent(4)))]))]", "there is no agent 4"),
    ];
    for (flock, expected) in faults {
        let error = level(flock).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn extreme_numbers_leave_everyone_in_free_space() {
    let boids = ["size", "speed", "force", "turn_rate", "noise", "spread"]
        .map(|field| format!("boids: [(count: 40, {field}: #)]"));
    let urges =
        ["separation", "cohesion"].map(|urge| format!("boids: [(count: 40, {urge}: (weight: 1000, radius: #))]"));
    let walkers = ["speed", "sight"].map(|field| {
        format!(
            "walkers: [(at: (30, 20), to: (1e9, 0), {field}: #), (at: (9, 9), chases: 0, wanders: true, {field}: #)]"
        )
    });
    for flock in boids
        .iter()
        .chain(&urges)
        .chain(&walkers)
        .flat_map(|flock| ["1e-300", "1e-12", "1e9"].map(|number| flock.replace('#', number)))
    {
        let level = level(&format!("trails: 1, {flock}")).unwrap();
        for [x, y, _] in after(&level, 20).into_iter().map(|agent| agent.at) {
            assert!(
                (0.0..=60.0).contains(&x) && (0.0..=40.0).contains(&y) && (x - 30.0).hypot(y - 20.0) > 4.9,
                "{flock}: {x}, {y}"
            );
        }
        let mut timeline = Lab::Flock.study().timeline(&level, &Default::default()).unwrap();
        timeline.seek(12);
        assert!(!format!("{}{:?}", timeline.sentence(), timeline.view()).contains("NaN"), "{flock}");
    }
}

#[test]
fn a_slider_rebuilds_nothing_slow() {
    let stage = |weight: f64, earlier| {
        let flock = format!("boids: [(to: (50, 9), purpose: {weight})], walkers: [(at: (3, 3))]");
        Stage::new(&level(&flock).unwrap(), earlier).unwrap()
    };
    let before = stage(1.0, None);
    let (old, new) = (&before.setup, stage(2.0, Some(&before)).setup);
    assert!(Arc::ptr_eq(&old.airspace, &new.airspace) && Arc::ptr_eq(&old.walkers[0].ground, &new.walkers[0].ground));
    assert!(Arc::ptr_eq(old.flocks[0].course.as_ref().unwrap(), new.flocks[0].course.as_ref().unwrap()));
}

#[test]
fn boids_in_space_stay_out_of_solids_and_cross_a_wall_to_their_goal() {
    let text = "(version: 1, lab: Flock,
        space: (bounds: (min: (0, 0, 0), max: (80, 30, 40)), solids: [
            (shape: Box(center: (40, 9, 20), size: (0.05, 18, 60))),
            (shape: Sphere(center: (20, 15, 20), radius: 6)),
        ]),
        flock: (boids: [(count: 150, at: (8, 20), to: (66, 20), height: 9)]))";
    let level = Level::parse(text, Path::new("test.ron")).unwrap();
    let mut simulation = Lab::Flock.study().simulation(&level).unwrap();
    let places = |agents: Vec<Tracked>| agents.into_iter().map(|agent| DVec3::from(agent.at)).collect::<Vec<_>>();
    let mut before = places(simulation.agents());
    for _ in 0..1800 {
        simulation.tick();
        let now = places(simulation.agents());
        for (from, to) in before.iter().zip(&now) {
            assert!(
                to.distance(dvec3(20.0, 15.0, 20.0)) > 6.0 && ((from.x < 40.0) == (to.x < 40.0) || to.y > 18.0),
                "{to}"
            );
        }
        before = now;
    }
    assert!(before.iter().all(|at| at.distance(dvec3(66.0, 9.0, 20.0)) < 15.0));
}

#[test]
fn removing_agents_renumbers_what_refers_to_the_rest() {
    let seek = |id| format!("(behaviour: Seek(Agent({id})))");
    let text = |boids: &str, walkers: &str| {
        level(&format!("boids: [{boids}], walkers: [{walkers}]")).unwrap().scene.flock.clone()
    };
    let mut own = text(
        &format!("(count: 5), (count: 5, steering: (rules: [{}, {}]))", seek(4), seek(7)),
        "(at: (1, 1), chases: 2), (at: (2, 2)), (at: (3, 3), chases: 1)",
    );
    own.remove_flock(0);
    own.remove_walkers(&[1]);
    assert_eq!(
        own,
        text(&format!("(count: 5, steering: (rules: [{}]))", seek(2)), "(at: (1, 1), chases: 1), (at: (3, 3))")
    );
}
