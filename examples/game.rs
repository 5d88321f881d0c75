//! A game that loads a scene which was drawn in navlab, and walks a hero through it.
//!
//! `cargo run --example game -- level.ron`
#![expect(clippy::print_stdout)]

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use navlab::navmesh::{Algorithm, Pathfinder};
use navlab::scene::Level;
use navlab::search::Outcome;
use navlab::steering::{Body, Follower, Limits, Open};

const FRAME: f64 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn Error>> {
    let level = match std::env::args_os().nth(1) {
        Some(file) => Level::read(&PathBuf::from(file))?,
        None => Level::parse(include_str!("../scenes/navmesh/01-courtyard.ron"), "courtyard.ron".as_ref())?,
    };
    // The scene's settings give the same mesh as in the sandbox, triangle for triangle.
    let (plan, settings) = (level.scene.plan(), &level.scene.navmesh);
    let mesh = Arc::new(settings.build(&plan)?.finish());
    let [start, goal] = settings.ends(&mesh);

    let path = Pathfinder::new(mesh, Algorithm::Shortest).find(start, goal);
    if let Outcome::Unreachable(reason) = path.outcome {
        println!("The hero can only get near, because {reason}");
    }
    let Some(&first) = path.points.first() else { return Ok(()) };

    let limits = Limits::for_speed(8.0 * plan.unit());
    let (mut hero, mut follower) = (Body::at(first), Follower::new(path.points, limits.look_ahead()));
    let mut frame = 0;
    while !follower.has_arrived(&hero) {
        follower.drive(&mut hero, &limits, FRAME, &Open);
        frame += 1;
        if frame % 180 == 0 {
            println!("Frame {frame}: the hero is at {:.1}", hero.position);
        }
    }
    println!("Frame {frame}: the hero has arrived at {:.1}", hero.position);
    Ok(())
}
