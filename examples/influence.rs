//! A wolf spreads threat round a wall, and a sheep asks where it is safest within its reach.
#![expect(clippy::print_stdout)]

use std::sync::Arc;

use navlab::geometry::{Bounds2, Shape};
use navlab::glam::dvec2;
use navlab::influence::{
    Asker, Curve, Decision, Ground, Imprint, Maps, Operation, Pick, Question, Recipe, Source, Spread, THREAT,
};
use navlab::machine::Machine;
use navlab::navmesh::NavMesh;

const SHEEP: u8 = 0;
const WOLVES: u8 = 1;
/// The most stamps that are repainted in one frame.
const REPAINTS: usize = 16;

fn main() {
    let wall = Shape::Wall { points: vec![dvec2(22.0, 12.0), dvec2(22.0, 19.0)], thickness: 1.0 };
    let mesh = NavMesh::build(Bounds2 { min: dvec2(0.0, 0.0), max: dvec2(40.0, 40.0) }, [wall], 0.0);
    let ground = Arc::new(Ground::new(Arc::new(mesh), 1.0));
    let mut maps = Maps::new(Arc::clone(&ground));
    let wolf = maps.add(Some(WOLVES), &[Imprint::new(THREAT, 25.0, Curve::Linear)]);

    let danger = Operation::Add(Source::Enemies(THREAT.into()), 1.0);
    let question = Arc::new(Question::new(Recipe::new("safe", 6.0, [danger], Pick::Lowest), &ground));
    let (mut sheep, mut scratch) = (dvec2(20.5, 20.5), Spread::default());

    for wolf_at in [dvec2(12.5, 20.5), dvec2(18.5, 24.5), dvec2(28.5, 24.5)] {
        maps.place(wolf, wolf_at, wolf_at);
        maps.repaint(REPAINTS);
        let asker = Asker { team: Some(SHEEP), at: sheep, around: sheep, ..Asker::default() };
        let mut decision = Decision::ask(&maps, &question, asker, &mut scratch);
        decision.run();
        if let Some(choice) = decision.choice() {
            sheep = ground.anchor(choice.cell);
            println!("With the wolf at {wolf_at}, the sheep goes to {sheep}, where the threat is {:.2}", choice.value);
        }
    }
}
