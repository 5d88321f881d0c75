//! A path through the air, over a wall and past a balloon, and a drone that flies it.
#![expect(clippy::print_stdout)]

use std::sync::Arc;

use navlab::flight::{Options, Pathfinder, Volume, VolumeError, VolumeSettings};
use navlab::geometry::Bounds3;
use navlab::glam::{DVec3, dvec3};
use navlab::space::{Solid, Space};
use navlab::steering::{Body, Follower, Limits, Open};

const FRAME: f64 = 1.0 / 60.0;

fn main() -> Result<(), VolumeError> {
    let wall = Solid::cuboid(dvec3(20.0, 7.0, 20.0), dvec3(1.0, 14.0, 40.0));
    let balloon = Solid::sphere(dvec3(38.0, 10.0, 20.0), 5.0);
    let space = Space::new(Bounds3 { min: DVec3::ZERO, max: dvec3(60.0, 25.0, 40.0) }, vec![wall, balloon]);

    let (radius, cell) = (0.6, 0.5);
    let volume = Volume::new(Arc::new(space), VolumeSettings::new(radius, cell))?;
    let (start, goal) = (dvec3(4.0, 2.0, 20.0), dvec3(56.0, 2.0, 20.0));
    let path = Pathfinder::new(Arc::new(volume), Options::default()).find(start, goal);
    println!("{:?}, {:.1} long, through {} points", path.outcome, path.length(), path.points.len());

    let limits = Limits::for_speed(8.0);
    let (mut drone, mut follower) = (Body::at(start), Follower::new(path.points, limits.look_ahead()));
    let mut seconds = 0.0;
    while !follower.has_arrived(&drone) {
        follower.drive(&mut drone, &limits, FRAME, &Open);
        seconds += FRAME;
    }
    println!("The drone is at {:.1} after {seconds:.1} s", drone.position);
    Ok(())
}
