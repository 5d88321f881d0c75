//! The recent past of a simulation: trails, and the curves of its plots.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;

use super::{Colour, Flocks, Simulation, either};
use crate::flock::{Orders, TICK};
use crate::machine::{Layer, Plot, Position, Role, Sketch};

/// The ticks between two records.
const EVERY: u64 = 5;
/// The seconds that a plot covers.
const PLOTTED: f64 = 40.0;
/// The most boids of a flock, and the most walkers, that leave a trail.
const TRAILED: usize = 500;
/// The opacities of a trail from its head to its tail, in percent.
const FADE: [u16; 4] = [55, 38, 22, 10];

#[derive(Clone, Debug)]
struct Reading {
    seconds: f64,
    /// Each flock's polarisation and angular momentum.
    orders: Vec<[f64; 2]>,
    /// The share of walkers that are on the move, and their mean share of top speed.
    walkers: [f64; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Records {
    readings: VecDeque<Arc<Reading>>,
    /// From the newest on, the places of each flock's first boids and then of the walkers.
    trails: VecDeque<Arc<[Vec<DVec3>]>>,
}

impl Records {
    pub fn bytes(&self) -> usize {
        let places = self.trails.front().map_or(0, |groups| groups.iter().map(Vec::len).sum());
        self.trails.len() * places * size_of::<DVec3>() + self.readings.len() * size_of::<Reading>()
    }
}

impl Simulation {
    pub(super) fn record(&mut self) {
        if self.ticks % EVERY != 1 {
            return;
        }
        let records_in = |seconds: f64| (seconds / (EVERY as f64 * TICK)).ceil() as usize;
        let reading = Arc::new(self.read());
        self.records.readings.push_front(reading);
        self.records.readings.truncate(records_in(PLOTTED));
        if self.setup.trails > 0.0 {
            let places = self.trailed_places();
            self.records.trails.push_front(places.into());
        }
        self.records.trails.truncate(records_in(self.setup.trails));
    }

    fn read(&self) -> Reading {
        let orders = (0..self.setup.flocks.len()).map(|flock| self.order(flock));
        let walking = self.crowd.walkers().iter().filter(|walker| !walker.is_resting());
        let paces: f64 = walking.clone().map(|walker| walker.body().speed() / walker.brief().limits.speed).sum();
        let walking = walking.count() as f64;
        Reading {
            seconds: self.seconds(),
            orders: orders.map(|order| [order.polarisation, order.momentum]).collect(),
            walkers: [walking / self.setup.walkers.len().max(1) as f64, paces / walking.max(1.0)],
        }
    }

    fn trailed_places(&self) -> Vec<Vec<DVec3>> {
        let of_flock = |(flock, orders): (usize, &Orders)| {
            let mut places = vec![DVec3::ZERO; orders.rules.count.min(TRAILED)];
            either!(&self.flocks, boids => for boid in boids.flock(flock).filter(|boid| (boid.id as usize) < TRAILED) {
                places[boid.id as usize] = boid.body.position;
            });
            places
        };
        let walkers = self.crowd.walkers().iter().take(TRAILED).map(|walker| walker.body().position.in_space());
        self.setup.flocks.iter().enumerate().map(of_flock).chain([walkers.collect()]).collect()
    }

    pub(super) fn draw_trails(&self, sketch: &mut Sketch) {
        if self.setup.trails <= 0.0 {
            return;
        }
        let (now, past) = (self.trailed_places(), &self.records.trails);
        let newer = std::iter::once(&now[..]).chain(past.iter().map(Arc::as_ref));
        let flock_speeds = self.setup.flocks.iter().map(|flock| flock.rules.limits.speed);
        let walker_speed = self.setup.walkers.iter().map(|walker| walker.limits.speed).fold(0.0, f64::max);
        let speeds: Vec<_> = flock_speeds.chain([walker_speed]).collect();
        for (age, (newer, older)) in newer.zip(past).enumerate().filter(|(_, (_, older))| older.len() == now.len()) {
            for (group, (newer, older)) in newer.iter().zip(older.iter()).enumerate().take(now.len()) {
                let by_flock = self.setup.colour == Colour::Flock && group < self.setup.flocks.len();
                let role = if by_flock { self.flock_role(group) } else { Role::Rough };
                // A longer step is a jump across the seam, or out of a new wall.
                let longest = 1.5 * speeds[group] * EVERY as f64 * TICK;
                let steps = newer.iter().zip(older).filter(|(a, b)| (1e-9..longest).contains(&a.distance(**b)));
                let mut steps = steps.map(|(a, b)| [*a, *b]).peekable();
                if steps.peek().is_some() {
                    let layer = Layer::new("Trails", role).weight(55).opacity(FADE[age * FADE.len() / past.len()]);
                    sketch.on(layer).segments(steps);
                }
            }
        }
    }

    /// The latest polarisation and angular momentum of a flock.
    pub(super) fn latest_order(&self, flock: usize) -> Option<[f64; 2]> {
        self.records.readings.front()?.orders.get(flock).copied()
    }

    pub(super) fn plots(&self) -> Vec<Plot> {
        let curve = |value: &dyn Fn(&Reading) -> Option<f64>| -> Vec<_> {
            self.records.readings.iter().rev().filter_map(|reading| Some([reading.seconds, value(reading)?])).collect()
        };
        let flocks = || self.setup.flocks.iter().enumerate().filter(|(_, orders)| !orders.rules.predator);
        let of_flocks = |title, which: usize| {
            let curves = flocks().map(|(flock, _)| {
                let points = curve(&|reading| Some(reading.orders.get(flock)?[which]));
                (format!("flock {flock}"), self.flock_role(flock), points)
            });
            Plot { title, top: Some(1.0), curves: curves.collect() }
        };
        let of_walkers =
            [("share on the move", Role::Path), ("share of top speed", Role::Good)].into_iter().enumerate();
        let of_walkers = of_walkers.filter(|_| !self.setup.walkers.is_empty());
        let curves =
            of_walkers.map(|(which, (name, role))| (name.into(), role, curve(&|read| Some(read.walkers[which]))));
        let plots = [
            of_flocks("Polarisation", 0),
            of_flocks("Angular momentum", 1),
            Plot { title: "Walkers", top: None, curves: curves.collect() },
        ];
        plots.into_iter().filter(|plot| !plot.curves.is_empty()).collect()
    }
}
