//! The waypoint graph, its routes and its traffic.
#![cfg(test)]

#[path = "../common/mod.rs"]
mod common;
mod flow;
mod graph;
mod routes;

use std::path::Path;

use navlab::geometry::{Bounds2, Shape};
use navlab::glam::{DVec2, dvec2};
use navlab::machine::Progress;
use navlab::scene::traffic::Network;
use navlab::scene::{Lab, Level, Obstacle, Plan, Scene};
use rand::Rng;

fn gallery(name: &str) -> Scene {
    Scene::clone(&Level::read(Path::new(&format!("scenes/traffic/{name}.ron"))).unwrap().scene)
}

/// A scene of 100 by 60 with these obstacles and this section.
fn typed(obstacles: &str, traffic: &str) -> Result<Scene, String> {
    let text = format!(
        "(version: 1, lab: Traffic, plan: (bounds: (min: (0, 0), max: (100, 60)), obstacles: [{obstacles}]),
        traffic: ({traffic}))"
    );
    Level::parse(&text, Path::new("typed.ron"))
        .map(|level| Scene::clone(&level.scene))
        .map_err(|error| error.to_string())
}

/// A wall down the middle, with a gap 3 wide round y = 10 and one 8 wide round y = 50.
const TWO_GAPS: &str = "(shape: Wall(points: [(50, 0), (50, 8.5)], thickness: 1)),
    (shape: Wall(points: [(50, 11.5), (50, 46)], thickness: 1)),
    (shape: Wall(points: [(50, 54), (50, 60)], thickness: 1))";

/// Overlapping boxes and discs. The seed also varies the units, the origin and the agent.
fn cluttered(seed: u64) -> Scene {
    let (mut rng, (unit, origin)) = (common::seeded(seed), [(1.0, 0.0), (16.0, 0.0), (1.0, 4e5)][seed as usize % 3]);
    let mut plan = Plan::empty(Bounds2 { min: DVec2::splat(origin), max: dvec2(100.0, 60.0) * unit + origin });
    for _ in 0..45 {
        let center = somewhere(plan.bounds, &mut rng);
        let size = dvec2(rng.random_range(0.2..5.0), rng.random_range(4.0..22.0)) * unit;
        plan.obstacles.push(Obstacle::new(match rng.random_range(0..4) {
            0 => Shape::Circle { center, radius: size.x },
            1 => Shape::Rect { center, size, angle: None },
            _ => Shape::Rect { center, size, angle: Some(rng.random_range(0.0..180.0)) },
        }));
    }
    let mut scene = Scene { lab: Some(Lab::Traffic), ..Scene::of_plan(plan) };
    scene.traffic.radius = seed.is_multiple_of(4).then_some(0.0);
    scene
}

fn somewhere(bounds: Bounds2, rng: &mut impl Rng) -> DVec2 {
    bounds.min + bounds.size() * dvec2(rng.random(), rng.random())
}

fn network(scene: &Scene) -> Network {
    Network::new(scene, None, &Progress::default()).unwrap()
}
