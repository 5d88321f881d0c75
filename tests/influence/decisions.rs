use std::sync::Arc;

use navlab::glam::{DVec2, IVec2, dvec2, ivec2};
use navlab::influence::Operation::{Add, Clamp, Interest, Invert, Multiply, Normalise, RemoveOwn};
use navlab::influence::{
    Asker, Curve, Decision, Imprint, Maps, Operation, Pick, Question, Recipe, Source, SourceId, Spread, THREAT,
};
use navlab::machine::{Machine, Progress, Timeline};

use crate::common::assert_rewinds;
use crate::{ground, wall};

const HERE: DVec2 = dvec2(20.5, 20.5);

/// An asker of team 0 at [`HERE`] with an enemy 5 to its left, each with a linear threat of radius 10, and a wall at x
/// = 26.
fn skirmish() -> (Maps, SourceId) {
    let mut maps = Maps::new(ground(dvec2(40.0, 40.0), vec![wall((26.0, -1.0), (26.0, 41.0), 0.05)], 0.0));
    let [me, _] = [(0, HERE), (1, HERE - 5.0 * DVec2::X)].map(|(team, at)| {
        let id = maps.add(Some(team), &[Imprint::new(THREAT, 10.0, Curve::Linear)]);
        maps.place(id, at, at);
        id
    });
    maps.repaint(usize::MAX);
    (maps, me)
}

fn decide(recipe: Recipe, previous: Option<IVec2>) -> Decision {
    let (maps, me) = skirmish();
    let asker = Asker { team: Some(0), source: Some(me), at: HERE, around: HERE, previous };
    let mut decision =
        Decision::ask(&maps, &Arc::new(Question::new(recipe, maps.ground())), asker, &mut Spread::default());
    decision.run();
    decision
}

fn enemies() -> Source {
    Source::Enemies(THREAT.into())
}

#[test]
fn each_operation_does_its_arithmetic() {
    let (foe, allies) = (Add(enemies(), 1.0), Source::Allies(THREAT.into()));
    // Two cells right of the asker, the enemy's threat is 0.3 and its own 0.8.
    let cases: [(&[Operation], f32); 10] = [
        (&[Add(enemies(), -2.0)], -0.6),
        (&[Add(Source::Everyone(THREAT.into()), 1.0)], 1.1),
        (&[Add(Source::Team(0, THREAT.into()), 1.0), Add(Source::Team(0, "other".into()), 1.0)], 0.8),
        (&[foe.clone(), Multiply(allies.clone())], 0.24),
        (&[foe.clone(), Invert], 0.7),
        (&[Add(enemies(), 7.0), Add(Source::Constant, 3.0), Normalise], 0.3),
        (&[Add(Source::Constant, 3.0), Normalise], 0.0),
        (&[foe.clone(), Clamp(0.4, 0.6)], 0.4),
        (&[Add(allies, 3.0), RemoveOwn(THREAT.into(), 3.0)], 0.0),
        (&[foe, Interest(Curve::Linear)], 0.3 * 0.75),
    ];
    for (steps, expected) in cases {
        let decision = decide(Recipe::new("test", 8.0, steps, Pick::Highest), None);
        let (_, value) = decision.values().find(|(cell, _)| *cell == ivec2(22, 20)).unwrap();
        assert!((value - expected).abs() < 0.002, "{steps:?} gives {value}");
    }
}

#[test]
fn a_working_map_holds_only_what_can_be_reached() {
    let decision = decide(Recipe::new("test", 12.0, [Add(enemies(), 1.0)], Pick::Highest), None);
    assert_eq!(decision.values().map(|(cell, _)| cell.x).max(), Some(25));
    assert_eq!(decision.choice().map(|choice| (choice.cell, choice.value)), Some((ivec2(15, 20), 1.0)));
}

#[test]
fn a_sum_is_the_integral_and_is_held_against_the_threshold() {
    let recipe = |threshold| Recipe {
        threshold: Some(threshold),
        ..Recipe::new("test", 16.0, [Add(enemies(), 1.0)], Pick::Sum)
    };
    let cone = std::f64::consts::PI * 100.0 / 3.0;
    assert_eq!(
        [cone - 1.0, cone + 1.0].map(|threshold| decide(recipe(threshold), None).choice().unwrap().yes),
        [true, false]
    );
}

#[test]
fn ties_go_to_the_nearest_cell_and_a_good_enough_choice_is_kept() {
    let chosen = |steps: &[Operation], previous| {
        decide(Recipe::new("test", 9.0, steps, Pick::Lowest), previous).choice().unwrap().cell
    };
    assert_eq!(chosen(&[], None), ivec2(20, 20));
    assert_eq!(chosen(&[Add(enemies(), 1.0)], None), ivec2(25, 20));
    assert_eq!(chosen(&[Add(enemies(), 1.0)], Some(ivec2(22, 13))), ivec2(22, 13));
    assert_eq!(chosen(&[Add(enemies(), 1.0)], Some(ivec2(22, 20))), ivec2(25, 20));
}

#[test]
fn every_standard_recipe_can_be_stepped_and_rewound() {
    for recipe in Recipe::standard(1.0) {
        let steps = recipe.steps.len();
        let timeline = Timeline::record(decide(recipe, None).rewound(), &Progress::default()).unwrap();
        assert_eq!(timeline.view().thumbnails.len(), steps);
        assert_rewinds(timeline);
    }
}
