//! One tick of boids that have 20 flockmates each within their radius.

use std::f64::consts::PI;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use flat_spatial::Grid;
use glam::{DVec3, Vec2, Vec3Swizzles, dvec3};
use navlab::flock::{Airspace, Boids, Event, Level, Preset, Rules, Simulation, TICK};
use navlab::geometry::Bounds3;
use navlab::machine::{Explain, Machine, View};
use navlab::scene::flock::Stage;

use crate::report::{Report, duration, time};

const GALLERY_SCENE: &str = include_str!("../../../../scenes/flock/04-hundred-thousand.ron");
const NEIGHBOURS: f64 = 20.0;
/// Both sides run this many ticks, too few for the flock to clump.
const TICKS: usize = 10;

#[derive(Clone, Copy)]
struct Boid {
    position: Vec2,
    heading: Vec2,
    speed: f32,
    id: u32,
}

/// Boids spread evenly over a square, already sorted by a first tick.
fn scatter(count: usize) -> (Boids<2>, Rules) {
    let rules = Rules { noise: 0.0, avoidance: 0.0, ..Rules::new(Preset::Birds, count, 1.0) };
    let side = (count as f64 * PI * rules.reach().powi(2) / NEIGHBOURS).sqrt();
    let airspace = Airspace::new(Bounds3 { min: DVec3::ZERO, max: dvec3(side, 0.0, side) }, 1 << 16);
    let mut boids = Boids::new(&airspace, false, &[rules.clone().into()], 1);
    boids.tick();
    (boids, rules)
}

fn listed(boids: &Boids<2>) -> Vec<Boid> {
    let flat = |vector: DVec3| vector.xz().as_vec2();
    let boid = |seen: navlab::flock::Sighting| Boid {
        position: flat(seen.body.position),
        heading: flat(seen.body.heading),
        speed: seen.body.speed() as f32,
        id: seen.id,
    };
    boids.flock(0).map(boid).collect()
}

/// The same rules, less noise and walls. The grid is kept from tick to tick, and holds each heading.
struct Peer {
    boids: Vec<Boid>,
    grid: Grid<Vec2, [f32; 2]>,
    handles: Vec<flat_spatial::grid::GridHandle>,
}

impl Peer {
    fn new(boids: Vec<Boid>, cell: i32) -> Self {
        let mut grid = Grid::new(cell);
        let handles = boids.iter().map(|boid| grid.insert(boid.position.to_array(), boid.heading)).collect();
        Self { boids, grid, handles }
    }

    fn tick(&mut self, rules: &Rules) {
        let cosine = (rules.view as f32 / 2.0).to_radians().cos();
        let most = ((rules.limits.turn_rate * TICK) as f32).to_radians().tan();
        let moved: Vec<_> = self.boids.iter().map(|boid| self.moved(boid, rules, cosine, most)).collect();
        for (boid, handle) in moved.iter().zip(&self.handles) {
            self.grid.set_position(*handle, boid.position.to_array());
            if let Some((_, heading)) = self.grid.get_mut(*handle) {
                *heading = boid.heading;
            }
        }
        self.grid.maintain();
        self.boids = moved;
    }

    fn moved(&self, boid: &Boid, rules: &Rules, cosine: f32, most: f32) -> Boid {
        let [personal, aligning, cohering] =
            [rules.separation, rules.alignment, rules.cohesion].map(|urge| urge.radius as f32);
        let [mut crowding, mut headings, mut offsets] = [Vec2::ZERO; 3];
        let [low, high] = [-cohering, cohering].map(|reach| (boid.position + reach).to_array());
        self.grid.query_visitor(low, high, |(handle, at)| {
            let offset = Vec2::from(at) - boid.position;
            let (squared, ahead) = (offset.length_squared(), offset.dot(boid.heading));
            if squared >= cohering * cohering || squared == 0.0 {
                return;
            }
            if squared < personal * personal {
                crowding += offset * (personal / squared - 1.0 / personal);
            }
            if ahead * ahead.abs() > squared * cosine * cosine.abs() {
                offsets += offset;
                if squared < aligning * aligning {
                    headings += self.grid.get(handle).map_or(Vec2::ZERO, |(_, heading)| *heading);
                }
            }
        });
        let across = |vector: Vec2| vector.reject_from_normalized(boid.heading);
        let force = across(headings.normalize_or_zero()) * rules.alignment.weight as f32
            + offsets.normalize_or_zero() * rules.cohesion.weight as f32
            - crowding * rules.separation.weight as f32;
        let force = force.clamp_length_max(1.0);
        let (top, gain) = (rules.limits.speed as f32, (rules.limits.acceleration * TICK) as f32);
        let speed = (boid.speed + (force.dot(boid.heading) + 0.4).min(1.0) * gain).clamp(top / 2.0, top);
        let heading = (boid.heading + (across(force) * gain / speed).clamp_length_max(most)).normalize();
        Boid { position: boid.position + heading * speed * TICK as f32, heading, speed, id: boid.id }
    }
}

pub fn versus(report: &mut Report) -> Result<()> {
    for count in [10_000, 100_000] {
        let (start, rules) = scatter(count);
        check(&start, &rules)?;
        let at_level = |level| {
            let mut copies = vec![start.clone(); 3];
            for boids in copies.iter_mut() {
                boids.use_level(level);
            }
            time(|| copies.pop().map(|mut boids| (0..TICKS).for_each(|_| boids.tick()))).0
        };
        let ours = at_level(Level::new());
        let with_cell = |cell| {
            let mut copies: Vec<_> = (0..3).map(|_| Peer::new(listed(&start), cell)).collect();
            let mut fresh = copies.iter_mut();
            time(|| fresh.next().map(|peer| (0..TICKS).for_each(|_| peer.tick(&rules)))).0
        };
        let peer = [5, 7, 10].map(with_cell).into_iter().fold(f64::MAX, f64::min);
        let each = (count * TICKS) as f64;
        report.versus("Boids, a boid's tick", &format!("{count} boids"), ours / each, peer / each);
        if let Some(level) = super::avx2() {
            report.alone("Boids, with AVX2 only", &format!("{count} boids"), &duration(at_level(level) / each), "");
        }
    }
    report.summary("Boids", 8.0);
    Ok(())
}

/// Both sides must turn each boid alike, but for the few that meet the bounds.
fn check(start: &Boids<2>, rules: &Rules) -> Result<()> {
    let (mut ours, mut peer) = (start.clone(), Peer::new(listed(start), 5));
    ours.tick();
    peer.tick(rules);
    let mut ours = listed(&ours);
    for boids in [&mut ours, &mut peer.boids] {
        boids.sort_by_key(|boid| boid.id);
    }
    let differing = ours.iter().zip(&peer.boids).filter(|(a, b)| a.heading.distance(b.heading) > 1e-3).count();
    ensure!(differing * 200 < ours.len(), "{differing} of {} boids turn differently", ours.len());
    Ok(())
}

/// The median wall time of a job, as text.
fn median(mut job: impl FnMut()) -> String {
    let once = |_| {
        let began = Instant::now();
        job();
        began.elapsed()
    };
    let mut times: Vec<_> = (0..61).map(once).collect();
    times.sort();
    duration(times[times.len() / 2].as_secs_f64())
}

pub fn alone(report: &mut Report) -> Result<()> {
    let level = navlab::scene::Level::parse(GALLERY_SCENE, Path::new("04-hundred-thousand.ron"))?;
    let mut simulation = Simulation::new(Stage::new(&level, None)?.setup);
    simulation.advance(600);
    let (input, tick) = ("100000 boids of the gallery, after 10 s", median(|| _ = simulation.advance(1)));
    report.alone("Boids, a tick on two threads (wall time)", input, &tick, "8 ms");
    let shapes = median(|| simulation.show(&Event::Flocked, &mut View::default()));
    report.alone("Boids, the shapes of a frame", input, &shapes, "");
    let megabytes = scatter(1_000_000).0.bytes() / 1_000_000;
    report.alone("Boids, memory", "1000000 boids", &format!("{megabytes} MB"), "200 MB");
    Ok(())
}
