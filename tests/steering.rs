//! Bodies keep their limits, followers arrive, and each behaviour does what its name says.

#[cfg(test)]
mod common;

use navlab::glam::{DVec2, DVec3, dvec2, dvec3};
use navlab::steering::{
    Behaviour, Blend, Body, Controller, Follower, Limits, Memory, Open, Rule, Situation, Surroundings, Target, Vector,
};
use rand::Rng;

const DT: f64 = 1.0 / 60.0;

/// Free space outside the interiors of boxes, with no tolerance at all.
fn outside<V: Vector>(boxes: &[[V; 2]]) -> impl Fn(V, V) -> bool {
    move |from, to| {
        let (from, step) = (from.in_space(), (to - from).in_space());
        !boxes.iter().any(|[low, high]| {
            let (low, high) = (low.in_space(), high.in_space());
            let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
            for axis in (0..3).filter(|axis| low[*axis] < high[*axis]) {
                if step[axis] == 0.0 && (from[axis] <= low[axis] || from[axis] >= high[axis]) {
                    return false;
                }
                let [a, b] = [low, high].map(|side| (side[axis] - from[axis]) / step[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            }
            enter < leave
        })
    }
}

/// Follows a path to its end, checking the limits and free space on every tick. Returns the seconds taken.
fn follow<V: Vector>(path: &[V], limits: Limits, dt: f64, around: &impl Surroundings<V>) -> f64 {
    let mut body = Body::at(path[0]);
    let mut follower = Follower::new(path.iter().copied(), limits.look_ahead());
    let mut seconds = 0.0;
    while !follower.has_arrived(&body) {
        let before = body;
        follower.drive(&mut body, &limits, dt, around);
        assert!(around.is_clear(before.position, body.position), "{before:?} went into a wall");
        assert!(body.speed() <= limits.speed * 1.000_001);
        let slack = if before.speed() <= limits.acceleration * dt { 2.0 } else { 1.000_1 };
        assert!(before.velocity.distance(body.velocity) <= limits.acceleration * dt * slack, "{before:?} to {body:?}");
        assert!(before.heading.dot(body.heading) >= (limits.turn_rate * dt).to_radians().cos() - 1e-9);
        seconds += dt;
        assert!(seconds < 300.0, "stalled at {body:?} with {limits:?}");
    }
    for _ in 0..10 {
        follower.drive(&mut body, &limits, dt, around);
    }
    let rested = body;
    for _ in 0..60 {
        follower.drive(&mut body, &limits, dt, around);
    }
    assert_eq!((body, body.speed()), (rested, 0.0), "it jitters at the goal");
    assert!(follower.has_arrived(&body));
    seconds
}

fn random_limits(rng: &mut impl Rng) -> Limits {
    let speed = rng.random_range(1.0..12.0);
    Limits { speed, acceleration: speed * rng.random_range(0.5..6.0), turn_rate: rng.random_range(45.0..720.0) }
}

#[test]
fn a_follower_gets_through_a_tight_slalom_whatever_its_limits() {
    let boxes = [
        [dvec2(4.0, -9.0), dvec2(4.1, 5.0)],
        [dvec2(4.4, 0.0), dvec2(8.0, 9.0)],
        [dvec2(-9.0, 5.3), dvec2(9.0, 9.0)],
        [dvec2(4.0, -9.0), dvec2(20.0, -0.2)],
    ];
    let path = [(0.0, 0.0), (4.0, 5.0), (4.1, 5.0), (4.4, 0.0), (8.0, 0.0), (8.0, 4.0)].map(DVec2::from);
    let mut rng = common::seeded(1);
    for _ in 0..500 {
        follow(&path, random_limits(&mut rng), DT, &outside(&boxes));
    }
}

#[test]
fn a_follower_in_space_rounds_the_edges_of_a_slab() {
    let boxes = [[dvec3(2.0, -50.0, -50.0), dvec3(3.0, 4.0, 50.0)], [dvec3(-50.0, 4.3, -50.0), DVec3::splat(50.0)]];
    let path = [DVec3::ZERO, dvec3(2.0, 4.0, 1.0), dvec3(3.0, 4.0, 1.5), dvec3(3.0, -3.0, 3.0)];
    let mut rng = common::seeded(2);
    for _ in 0..500 {
        follow(&path, random_limits(&mut rng), DT, &outside(&boxes));
    }
}

#[test]
fn paths_that_loop_or_double_back_are_followed_all_the_way() {
    let limits = Limits::for_speed(1.0);
    let there_and_back = [DVec2::ZERO, dvec2(10.0, 0.0), DVec2::ZERO];
    let square = [(0.0, 0.0), (5.0, 0.0), (5.0, 5.0), (0.0, 5.0), (0.0, 0.0)].map(DVec2::from);
    for path in [&there_and_back[..], &square] {
        let seconds = follow(path, limits, DT, &Open);
        assert!((18.0..23.0).contains(&seconds), "{seconds} s");
    }
}

#[test]
fn the_time_of_a_trip_hardly_depends_on_the_tick() {
    let path = [DVec2::ZERO, dvec2(10.0, 0.0), dvec2(10.0, 10.0)];
    let [slow, fast] = [15.0, 240.0].map(|rate| follow(&path, Limits::for_speed(2.0), 1.0 / rate, &Open));
    assert!((slow - fast).abs() < 0.3, "{slow} s against {fast} s");
}

#[test]
fn nonsense_leaves_a_body_where_it_is() {
    let (limits, mut body) = (Limits::for_speed(1.0), Body::at(DVec2::ONE));
    for path in [vec![], vec![DVec2::NAN], vec![DVec2::ONE; 3]] {
        let mut follower = Follower::new(path, f64::NAN);
        follower.drive(&mut body, &limits, DT, &Open);
        assert!(follower.has_arrived(&body));
    }
    body.advance(DVec2::NAN, &limits, DT, &Open);
    body.advance(DVec2::X, &limits, f64::NAN, &Open);
    assert_eq!(body, Body::at(DVec2::ONE));
}

#[test]
fn a_follower_whose_path_is_cut_stops_and_says_that_it_is_lost() {
    let boxes = [[dvec2(5.0, -99.0), dvec2(6.0, 99.0)]];
    let (limits, mut body) = (Limits::for_speed(2.0), Body::at(DVec2::ZERO));
    let mut follower = Follower::new([DVec2::ZERO, dvec2(10.0, 0.0)], limits.look_ahead());
    let lost = (0..600).any(|_| {
        follower.drive(&mut body, &limits, DT, &outside(&boxes));
        follower.is_lost()
    });
    assert!(lost && body.position.x <= 5.0, "{body:?}");
}

const PILLAR: [[DVec2; 2]; 1] = [[dvec2(4.0, 2.0), dvec2(6.0, 4.0)]];

/// Runs a controller from the origin beside a pillar. Every target is `other`, which keeps its velocity.
fn steer(controller: &Controller<DVec2>, mut other: Body<DVec2>, seconds: f64) -> (Body<DVec2>, Body<DVec2>) {
    let (limits, around) = (Limits::for_speed(2.0), outside(&PILLAR));
    let (mut body, mut memory) = (Body::at(DVec2::ZERO), Memory::new(3));
    for _ in 0..(seconds / DT) as usize {
        let now =
            Situation { body: &body, limits: &limits, dt: DT, around: &around, path: None, find: &|_| Some(other) };
        let wish = controller.wish(&now, &mut memory, &mut ());
        body.advance(wish, &limits, DT, &around);
        other.position += other.velocity * DT;
    }
    (body, other)
}

fn alone(behaviour: Behaviour<DVec2>, other: Body<DVec2>, seconds: f64) -> (Body<DVec2>, Body<DVec2>) {
    steer(&Controller::new(Blend::Weight, [behaviour]), other, seconds)
}

#[test]
fn each_behaviour_does_what_its_name_says() {
    let (it, still) = (Target::Agent(0), Body::at(dvec2(-3.0, 0.0)));
    let walking = Body { velocity: DVec2::NEG_Y, heading: DVec2::NEG_Y, ..Body::at(dvec2(-8.0, 0.0)) };
    let gap = |(body, other): (Body<DVec2>, Body<DVec2>)| body.position.distance(other.position);

    assert!(gap(alone(Behaviour::Arrive(it), still, 5.0)) < 1e-6);
    assert!(gap(alone(Behaviour::Pursue(it), walking, 5.0)) < gap(alone(Behaviour::Seek(it), walking, 5.0)));
    assert!((6.0..7.0).contains(&gap(alone(Behaviour::Flee { from: it, range: Some(6.0) }, still, 9.0))));
    assert!(alone(Behaviour::Evade { from: it, range: None }, walking, 1.0).0.position.y > 0.1);
    assert!(alone(Behaviour::Wander, still, 10.0).0.position.length() > 1.0);

    let (body, leader) = alone(Behaviour::FollowLeader { leader: it, range: Some(2.0) }, walking, 15.0);
    assert!(body.position.distance(leader.position + dvec2(0.0, 2.0)) < 0.1);
    let (body, _) = alone(Behaviour::Interpose(it, Target::Point(dvec2(-3.0, 8.0))), still, 8.0);
    assert!(body.position.distance(dvec2(-3.0, 4.0)) < 1e-6);
    let (body, seeker) = alone(Behaviour::Hide { from: it, range: None }, Body::at(dvec2(5.0, -4.0)), 15.0);
    assert!(!outside(&PILLAR)(seeker.position, body.position) && body.speed() == 0.0, "{body:?}");
}

#[test]
fn avoidance_with_priority_takes_a_seeker_round_a_pillar() {
    let behaviours = [Behaviour::AvoidObstacles { range: None }, Behaviour::Arrive(Target::Goal)];
    let (body, goal) = steer(&Controller::new(Blend::Priority, behaviours), Body::at(dvec2(10.0, 6.0)), 12.0);
    assert!(body.position.distance(goal.position) < 0.01, "{body:?}");
}

#[test]
fn weights_mix_wishes_and_priority_takes_the_first() {
    let seek = |x, y, weight| Rule { behaviour: Behaviour::Seek(Target::Point(dvec2(x, y))), weight: Some(weight) };
    let rules = vec![seek(-1e6, 0.0, 1.0), seek(0.0, -1e6, 3.0)];
    let velocity = |blend| steer(&Controller { blend, rules: rules.clone() }, Body::at(DVec2::ZERO), 3.0).0.velocity;
    assert!(velocity(None).distance(dvec2(-0.5, -1.5)) < 1e-3);
    assert!(velocity(Some(Blend::Priority)).distance(dvec2(-2.0, 0.0)) < 1e-3);
}

#[test]
fn a_controller_reads_from_text_and_names_its_faults() {
    let read = |text: &str| ron::from_str::<Controller<DVec2>>(text).unwrap().fault(2);
    assert_eq!(read("(rules: [(behaviour: Flee(from: Agent(1))), (behaviour: Seek(Point((1, 2))))])"), None);
    assert_eq!(read("(rules: [(behaviour: Pursue(Agent(2)))])").unwrap(), "rules[0]: there is no agent 2");
    assert!(read("(rules: [(behaviour: Wander, weight: Some(NaN))])").unwrap().contains("weight"));
}
