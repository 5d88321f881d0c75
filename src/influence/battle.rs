//! Squads on influence maps. Each tick repaints what is due, lets some units decide, and moves them all.

mod explain;
mod unit;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec2;

pub use explain::UNIT;
pub use unit::{State, Unit};

use super::{Duty, Maps, Setup, Spread};
use crate::machine::{Machine, Observer, Status};
use crate::navmesh::{Algorithm, Pathfinder};
use crate::steering::{Body, Situation, Target};

/// The ticks between samples for the plots, and how many are kept: five minutes.
const SAMPLE_TICKS: u64 = 15;
const SAMPLES: usize = 1200;
/// How many ticks a blast is drawn for.
const BLAST_TICKS: u64 = 40;

/// Something that happened in a tick of a [`Battle`]. Units are counted from 0 in the order of their orders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BattleEvent {
    /// The timer found this many units due a repaint.
    Queued(usize),
    /// This many stamps were painted.
    Repainted(usize),
    /// A unit asked its recipes.
    Decided(usize),
    /// A unit changed its state.
    Changed {
        /// The unit.
        unit: usize,
        /// Its new state.
        state: State,
        /// What its alarm read.
        alarm: f64,
    },
    /// A unit used its weapon.
    Fired {
        /// The unit.
        unit: usize,
        /// Where it went off.
        at: DVec2,
        /// How many enemies, and how many allies, it hit.
        hits: [u32; 2],
    },
    /// An attacker reached its prey.
    Caught {
        /// The attacker.
        unit: usize,
        /// The prey.
        prey: usize,
    },
    /// Every unit moved. This ends a tick.
    Moved,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    seconds: f64,
    catches: u32,
    /// The least distance between an attacker and the unit that it is after.
    gap: Option<f64>,
    hits: [u32; 2],
}

/// The simulation.
#[derive(Clone, Debug)]
pub struct Battle {
    setup: Arc<Setup>,
    maps: Maps,
    units: Vec<Unit>,
    ticks: u64,
    catches: u32,
    /// The stamps painted in the latest tick.
    stamps: usize,
    /// The latest thing worth telling, and the blasts that are still drawn, each with its tick.
    news: Option<(u64, BattleEvent)>,
    blasts: Vec<(u64, DVec2, f64)>,
    samples: VecDeque<Sample>,
    spread: Spread,
    finder: Pathfinder,
}

impl Battle {
    /// The seconds that a tick takes.
    pub const TICK: f64 = 1.0 / 60.0;

    /// Puts the units on their starts, and paints them.
    pub fn new(setup: Arc<Setup>) -> Self {
        let (units, news, blasts, samples, spread) = Default::default();
        let (maps, finder) = (Maps::new(Arc::clone(&setup.ground)), Self::finder(&setup));
        let mut battle = Self {
            setup: Arc::clone(&setup),
            maps,
            units,
            ticks: 0,
            catches: 0,
            stamps: 0,
            news,
            blasts,
            samples,
            spread,
            finder,
        };
        battle.revise(setup);
        battle
    }

    /// Carries on under another setup. A unit whose duty and start are as they were stays where it has got to.
    pub fn revise(&mut self, setup: Arc<Setup>) {
        let old = std::mem::replace(&mut self.setup, Arc::clone(&setup));
        let is_new_ground = !Arc::ptr_eq(&old.ground, &setup.ground);
        let is_new_grid = is_new_ground && !self.maps.set_ground(Arc::clone(&setup.ground));
        if is_new_ground {
            self.finder = Self::finder(&setup);
        }
        if is_new_grid {
            self.maps = Maps::new(Arc::clone(&setup.ground));
            for unit in &mut self.units {
                unit.source = self.maps.add(None, &[]);
            }
        }
        self.maps.set_painting(Arc::clone(&setup.painting));

        let mut before: VecDeque<_> = std::mem::take(&mut self.units).into_iter().zip(&old.units).collect();
        let mut stays = |duty, home| {
            let index = before.iter().position(|(_, was)| (was.duty, was.home) == (duty, home))?;
            before.remove(index)
        };
        let staying: Vec<_> = setup.units.iter().map(|orders| stays(orders.duty, orders.home)).collect();
        for (gone, _) in &before {
            self.maps.remove(gone.source);
        }
        for (index, (orders, stayed)) in setup.units.iter().zip(staying).enumerate() {
            let is_painted = !is_new_grid
                && stayed.as_ref().is_some_and(|(_, was)| (was.team, &was.imprints) == (orders.team, &orders.imprints));
            let mut unit = stayed.map(|(unit, _)| unit).unwrap_or_else(|| {
                let source = before.pop_back().map_or_else(|| self.maps.add(None, &[]), |(gone, _)| gone.source);
                Unit::new(orders, source, setup.seed.wrapping_add(index as u64))
            });
            if !is_painted {
                self.maps.set_imprints(unit.source, Some(orders.team), &orders.imprints);
            }
            if is_new_ground || unit.path.goal().is_none() {
                unit.settle(&setup.ground);
            }
            unit.target = unit.target.filter(|_| old.units.len() == setup.units.len());
            self.units.push(unit);
        }
        self.news = self.news.filter(|_| old.units.len() == setup.units.len());
        // An edit shows at once, even while the simulation is paused.
        self.place_all();
        self.maps.repaint(usize::MAX);
    }

    /// What it was last given.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// The layers.
    pub fn maps(&self) -> &Maps {
        &self.maps
    }

    /// The units, in the order of their orders.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// How many times an attacker has reached its prey.
    pub fn catches(&self) -> u32 {
        self.catches
    }

    /// How many enemies, and how many allies, weapons have hit.
    pub fn hits(&self) -> [u32; 2] {
        [0, 1].map(|side| self.units.iter().map(|unit| unit.hits[side]).sum())
    }

    /// The time that has been simulated.
    pub fn seconds(&self) -> f64 {
        self.ticks as f64 * Self::TICK
    }

    fn finder(setup: &Setup) -> Pathfinder {
        Pathfinder::new(Arc::clone(setup.ground.mesh()), Algorithm::Shortest)
    }

    fn place_all(&mut self) {
        for Unit { source, body, .. } in &self.units {
            self.maps.place(*source, body.position, body.position + body.velocity * self.setup.lead);
        }
    }

    fn tell(&mut self, event: BattleEvent, observer: &mut impl Observer<BattleEvent>) {
        self.news = Some((self.ticks, event));
        observer.on(event);
    }

    /// The nearest unit of a duty that is on a unit's side, or is not.
    fn nearest(&self, index: usize, duty: Duty, allied: bool) -> Option<usize> {
        let (orders, at) = (&self.setup.units, self.units[index].body.position);
        let is_wanted =
            |other: &usize| orders[*other].duty == duty && (orders[*other].team == orders[index].team) == allied;
        let gaps = (0..orders.len())
            .filter(is_wanted)
            .map(|other| (other, self.units[other].body.position.distance_squared(at)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| other)
    }

    fn walk(&mut self, index: usize) {
        let (orders, mesh) = (&self.setup.units[index], &**self.setup.ground.mesh());
        let unit = &mut self.units[index];
        let (body, goal) = (unit.body, unit.path.goal());
        let mut wish = unit.path.wish(&body, &orders.limits, Self::TICK, mesh) * unit.state.pace();
        if !orders.steering.rules.is_empty() {
            let mut memory = unit.memory.clone();
            let still = |at: Option<DVec2>| at.map(Body::at);
            let find = |target| match target {
                Target::Goal => still(goal),
                Target::Pointer => None,
                Target::Point(at) => still(Some(at)),
                Target::Threat => self.nearest(index, Duty::Attack, false).map(|foe| self.units[foe].body),
                Target::Agent(id) => self.units.get(id as usize).map(|other| other.body),
            };
            let now = Situation {
                body: &body,
                limits: &orders.limits,
                dt: Self::TICK,
                around: mesh,
                path: Some(wish),
                find: &find,
            };
            wish = orders.steering.wish(&now, &mut memory, &mut ());
            self.units[index].memory = memory;
        }
        if orders.limits.speed > 0.0 {
            self.units[index].body.advance(wish, &orders.limits, Self::TICK, mesh);
        }
    }

    fn sample(&mut self) {
        let hunters = self.units.iter().zip(&self.setup.units).filter(|(_, orders)| orders.duty == Duty::Attack);
        let gaps = hunters
            .filter_map(|(unit, _)| Some(self.units.get(unit.target?)?.body.position.distance(unit.body.position)));
        let sample =
            Sample { seconds: self.seconds(), catches: self.catches, gap: gaps.reduce(f64::min), hits: self.hits() };
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
    }
}

/// A span of time in whole ticks, and at least one.
fn ticks_in(seconds: f64) -> u64 {
    ((seconds / Battle::TICK).round() as u64).max(1)
}

impl Machine for Battle {
    type Event = BattleEvent;

    fn step(&mut self, observer: &mut impl Observer<BattleEvent>) -> Status {
        let (period, reaction) = (ticks_in(self.setup.period), ticks_in(self.setup.reaction));
        if self.ticks.is_multiple_of(period) {
            self.maps.age(period as f64 * Self::TICK);
            self.place_all();
            observer.on(BattleEvent::Queued(self.maps.waiting()));
        }
        self.stamps = self.maps.repaint(self.setup.budget);
        if self.stamps > 0 {
            observer.on(BattleEvent::Repainted(self.stamps));
        }
        // Units take turns, which spreads the work and lets each see what the others have decided.
        for index in 0..self.units.len() {
            if index as u64 % reaction == self.ticks % reaction || self.units[index].is_fresh() {
                self.decide(index, observer);
            }
        }
        for index in 0..self.units.len() {
            self.walk(index);
            self.try_catch(index, observer);
        }
        self.blasts.retain(|(tick, ..)| tick + BLAST_TICKS > self.ticks);
        if self.ticks.is_multiple_of(SAMPLE_TICKS) {
            self.sample();
        }
        self.ticks += 1;
        observer.on(BattleEvent::Moved);
        Status::Running
    }
}
