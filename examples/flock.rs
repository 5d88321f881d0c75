//! Five hundred boids in the plan, which start in every direction and come to fly as one.
#![expect(clippy::print_stdout)]

use navlab::flock::{Airspace, Boids, Preset, Rules, TICK};
use navlab::geometry::Bounds3;
use navlab::glam::{DVec3, dvec3};

fn main() {
    // Bounds with no height are a plan. `Boids::<3>` flies in bounds that have one.
    let sky = Airspace::new(Bounds3 { min: DVec3::ZERO, max: dvec3(100.0, 0.0, 100.0) }, 1 << 16);
    let (wrap, seed) = (true, 7);
    let mut boids = Boids::<2>::new(&sky, wrap, &[Rules::new(Preset::Parallel, 500, 1.0).into()], seed);

    for tick in 0..=1200 {
        if tick % 240 == 0 {
            println!("{:4.0} s: polarisation {:.2}", f64::from(tick) * TICK, boids.order(0).polarisation);
        }
        boids.tick();
    }
    // A game draws these in every frame.
    for boid in boids.flock(0).take(3) {
        println!("Boid {} is at {:.1}, heading {:.2}", boid.id, boid.body.position, boid.body.heading);
    }
}
