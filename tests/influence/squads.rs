use std::path::Path;
use std::sync::Arc;

use navlab::glam::{DVec2, dvec2};
use navlab::influence::{Battle, BattleEvent, Duty, Painting, State, Stroke, UNIT};
use navlab::machine::{Machine, Subject, Timeline};
use navlab::scene::influence::UnitSettings;
use navlab::scene::{Level, Obstacle, Scene};

use crate::common::assert_rewinds;
use crate::wall;

fn parse(text: &str) -> Result<Scene, String> {
    Level::parse(text, Path::new("test.ron"))
        .map(|level| Arc::unwrap_or_clone(level.scene))
        .map_err(|error| error.to_string())
}

fn gallery(name: &str) -> Scene {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenes/influence/{name}.ron"));
    Arc::unwrap_or_clone(Level::read(&file).unwrap().scene)
}

fn with_units(units: &[(Duty, (f64, f64))]) -> Scene {
    let mut scene = Scene::default();
    scene.influence.units = Some(units.iter().map(|(duty, at)| UnitSettings::new(*duty, (*at).into())).collect());
    scene
}

fn setup(scene: &Scene) -> Arc<navlab::influence::Setup> {
    Arc::new(scene.influence_setup(scene.influence_ground().unwrap(), &Painting::default()))
}

/// Runs a battle, and checks on the way that nobody jumps or leaves free space.
fn play(battle: &mut Battle, seconds: f64) -> Vec<BattleEvent> {
    let mut events = Vec::new();
    for _ in 0..(seconds / Battle::TICK) as u32 {
        let before = places(battle);
        battle.step(&mut |event| events.push(event));
        for ((from, to), orders) in before.into_iter().zip(places(battle)).zip(&battle.setup().units) {
            assert!(from.distance(to) <= orders.limits.speed * Battle::TICK * 1.001);
            assert!(
                battle.setup().ground.mesh().locate(to).is_some()
                    || battle.setup().ground.mesh().spots(to).next().is_some()
            );
        }
    }
    events
}

fn played(scene: &Scene, seconds: f64) -> Battle {
    let mut battle = Battle::new(setup(scene));
    play(&mut battle, seconds);
    battle
}

fn places(battle: &Battle) -> Vec<DVec2> {
    battle.units().iter().map(|unit| unit.body.position).collect()
}

fn states_of(events: &[BattleEvent], wanted: usize) -> Vec<State> {
    let state = |event: &BattleEvent| match *event {
        BattleEvent::Changed { unit, state, .. } if unit == wanted => Some(state),
        _ => None,
    };
    events.iter().filter_map(state).collect()
}

#[test]
fn a_fleeing_unit_goes_round_the_first_wall_and_then_rests() {
    let mut scene = with_units(&[(Duty::Flee, (48.0, 30.0)), (Duty::Attack, (43.0, 30.0))]);
    scene.plan_mut().obstacles.push(Obstacle::new(wall((51.0, 23.0), (51.0, 37.0), 0.5)));
    scene.influence.units.as_mut().unwrap()[1].speed = Some(0.0);
    let mut battle = played(&scene, 10.0);
    let rest = places(&battle)[0];
    assert!(rest.distance(dvec2(43.0, 30.0)) > 14.0 && battle.units()[0].state == State::Calm);
    play(&mut battle, 5.0);
    assert!(places(&battle)[0].distance(rest) < 0.01, "it dithers");
}

#[test]
fn an_undefended_unit_is_caught_and_the_attacker_walks_home_to_try_again() {
    let mut scene = with_units(&[(Duty::Flee, (50.0, 30.0)), (Duty::Attack, (30.0, 30.0))]);
    scene.influence.units.as_mut().unwrap()[0].speed = Some(0.0);
    let mut battle = Battle::new(setup(&scene));
    let events = play(&mut battle, 15.0);
    assert_eq!(states_of(&events, 1), [State::Chasing, State::Waiting, State::Chasing]);
    assert_eq!(battle.catches(), 2);
}

#[test]
fn an_attacker_breaks_off_before_defenders_who_face_it_and_keep_apart() {
    let guards = [(Duty::Defend, (52.0, 30.0)), (Duty::Defend, (52.0, 30.0)), (Duty::Defend, (52.0, 30.0))];
    let mut scene = with_units(&[&[(Duty::Flee, (50.0, 30.0)), (Duty::Attack, (20.0, 30.0))], &guards[..]].concat());
    scene.influence.units.as_mut().unwrap()[0].speed = Some(0.0);
    let mut battle = Battle::new(setup(&scene));
    let mut events = play(&mut battle, 4.5);
    let guards = places(&battle).split_off(2);
    assert!(guards.iter().filter(|at| at.x < 49.0).count() >= 2, "{guards:?}");
    assert!((0..3).all(|guard| guards[guard].distance(guards[(guard + 1) % 3]) > 1.5), "{guards:?}");
    events.extend(play(&mut battle, 9.0));
    assert_eq!(states_of(&events, 1), [State::Chasing, State::Retreating, State::Waiting, State::Chasing]);
    assert_eq!(battle.catches(), 0);
}

#[test]
fn routing_by_threat_gets_round_a_front_that_stops_a_straight_attack() {
    let mut scene = gallery("04-flanking");
    assert!(played(&scene, 25.0).catches() > 0);
    for unit in scene.influence.units.iter_mut().flatten() {
        unit.caution = None;
    }
    assert_eq!(played(&scene, 25.0).catches(), 0);
}

#[test]
fn units_run_from_painted_danger_and_to_painted_attraction() {
    let mut scene = with_units(&[(Duty::Flee, (50.0, 30.0))]);
    let mut battle = played(&scene, 1.0);
    let dab =
        |strength, x| Stroke { strength: Some(strength), size: 4.0, points: vec![dvec2(x, 30.0)], ..Stroke::default() };
    scene.influence.paint = vec![dab(1.0, 51.0), dab(-1.0, 41.0)];
    battle.revise(setup(&scene));
    play(&mut battle, 5.0);
    assert!(places(&battle)[0].distance(dvec2(41.0, 30.0)) < 2.5);
}

#[test]
fn the_smart_thrower_spares_its_allies_and_the_dumb_one_does_not() {
    let battle = played(&gallery("06-grenades"), 20.0);
    let [dumb, smart] = [0, 1].map(|unit| battle.units()[unit].hits);
    assert!(dumb[0] > 0 && dumb[1] > 0 && smart[0] > 0 && smart[1] == 0, "{dumb:?} {smart:?}");
}

#[test]
fn a_spell_waits_for_a_crowd() {
    let mut scene = gallery("05-area-spell");
    assert!(played(&scene, 12.0).hits()[0] >= 6);
    scene.influence.units.as_mut().unwrap().truncate(2);
    let alone = played(&scene, 12.0);
    assert!(alone.catches() > 0 && alone.hits() == [0, 0]);
}

#[test]
fn a_huddle_spreads_out_and_comes_to_rest() {
    let mut battle = played(&gallery("07-spread-out"), 20.0);
    let rest = places(&battle);
    assert!((0..rest.len()).all(|a| (0..a).all(|b| rest[a].distance(rest[b]) > 3.0)));
    play(&mut battle, 3.0);
    assert!(rest.iter().zip(places(&battle)).all(|(was, is)| was.distance(is) < 0.01));
}

#[test]
fn a_bare_level_gets_a_fight_in_metres_or_pixels_and_far_from_the_origin() {
    for (min, max) in [("(0, 0)", "(10, 6)"), ("(0, 0)", "(3200, 2000)"), ("(400000, 0)", "(400100, 60)")] {
        let scene = parse(&format!("(version: 1, plan: (bounds: (min: {min}, max: {max})))")).unwrap();
        let events = play(&mut Battle::new(setup(&scene)), 20.0);
        assert!(states_of(&events, 0).contains(&State::Fleeing) && states_of(&events, 3).len() > 1, "{max}");
    }
}

#[test]
fn a_level_with_no_free_space_runs() {
    let mut scene = Scene::default();
    scene.influence.radius = Some(500.0);
    let mut timeline = Timeline::simulate(Battle::new(setup(&scene)), Battle::TICK);
    timeline.seek(30);
    assert_rewinds(timeline.step_into(Subject { kind: UNIT, id: 1 }).unwrap());
    assert_rewinds(timeline);
}

#[test]
fn a_battle_can_be_rewound_changed_and_continued() {
    let mut scene = gallery("01-bodyguards");
    let mut timeline = Timeline::simulate(Battle::new(setup(&scene)), Battle::TICK);
    timeline.seek(300);
    timeline.seek(200);
    let before = places(timeline.machine().unwrap());
    scene.influence.units.as_mut().unwrap().remove(1);
    scene.plan_mut().obstacles.push(Obstacle::new(wall((2.0, 2.0), (8.0, 2.0), 1.0)));
    let changed = setup(&scene);
    timeline.act(move |battle: &mut Battle| battle.revise(Arc::clone(&changed)));
    assert_eq!(places(timeline.machine().unwrap())[1..], before[2..]);
    timeline.seek(260);
    let defender = Subject { kind: UNIT, id: 1 };
    assert_eq!(timeline.describe(defender).tables[0].rows.len(), 6);
    assert_rewinds(timeline.step_into(defender).unwrap());
    assert_rewinds(timeline);
}

#[test]
fn faults_are_named_with_their_place() {
    let cases = [
        ("cell: 0.0001", "influence.cell"),
        ("units: [(role: Flee, at: (1, 1), recipe: \"run\")]", "influence.units[0].recipe: there is no recipe \"run\""),
        ("units: [(role: Flee, at: (1, 1), imprints: [(kind: \"a\", radius: 900)])]", "imprints[0].radius"),
        ("recipes: [(name: \"a\", radius: 3, steps: [Interest(Ring(NaN))], pick: Sum)]", "steps[0]"),
        ("paint: [(size: 0, points: [])]", "paint[0].size"),
    ];
    for (section, expected) in cases {
        let error =
            parse(&format!("(version: 1, plan: (bounds: (min: (0, 0), max: (100, 60))), influence: ({section}))"))
                .unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
