//! Flyers chasing a target through a level whose solids may move.

mod explain;

use std::sync::Arc;

use glam::DVec3;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::flyer::Senses;
use super::{Cause, Craft, Flyer, Volume};
use crate::machine::{Machine, Observer, Status};
use crate::space::Space;
use crate::steering::{Body, Target};

/// The volume follows moving solids once in this many ticks.
const TICKS_PER_REBUILD: u64 = 4;
/// A wandering target's speed, as a share of the first flyer's.
const WANDER_PACE: f64 = 0.7;

/// Something that happened on one tick of a [`Flight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlightEvent {
    /// Moving solids were brought up to date in the volume.
    Rebuilt,
    /// The flyers steered and moved.
    Moved,
    /// This flyer planned.
    Planned(usize, Cause),
}

/// The simulation. One step is one tick of [`Flight::TICK`] seconds.
#[derive(Clone, Debug)]
pub struct Flight {
    /// The level at time 0.
    level: Arc<Space>,
    /// The volume of all solids as they stand, and that of the still ones.
    live: Arc<Volume>,
    fixed: Arc<Volume>,
    ticks: u64,
    /// The tick on which `live` last changed.
    stirred: u64,
    target: Body<DVec3>,
    /// A target that wanders is a flyer too, with the place that it is going to.
    wanderer: Option<(Flyer, DVec3)>,
    flyers: Vec<Flyer>,
    /// When each flyer first arrived, in seconds.
    arrivals: Vec<Option<f64>>,
    rng: Pcg64Mcg,
}

impl Flight {
    /// The seconds that a step takes.
    pub const TICK: f64 = 1.0 / 60.0;

    /// Puts each craft at the free point nearest to its start. `volume` is that of the level at time 0.
    pub fn new(
        volume: Arc<Volume>,
        crafts: impl IntoIterator<Item = (Craft, DVec3)>,
        target: DVec3,
        seed: u64,
    ) -> Self {
        let launch = |((craft, start), id)| {
            let start = volume.nearest_free(start, None).map_or(start, |(free, _)| free);
            Flyer::new(craft, Body::at(start).facing(target), seed.wrapping_add(id))
        };
        let flyers: Vec<_> = crafts.into_iter().zip(0..).map(launch).collect();
        Self {
            level: Arc::clone(volume.space()),
            fixed: still_part(&volume),
            live: volume,
            ticks: 0,
            stirred: 0,
            target: Body::at(target),
            wanderer: None,
            arrivals: vec![None; flyers.len()],
            flyers,
            rng: Pcg64Mcg::seed_from_u64(seed),
        }
    }

    /// The flyers, in the order given.
    pub fn flyers(&self) -> &[Flyer] {
        &self.flyers
    }

    /// Where the target is.
    pub fn target(&self) -> DVec3 {
        self.target.position
    }

    /// The volume as it stands, whose [`Volume::space`] has the solids where they were when it was last rebuilt.
    pub fn volume(&self) -> &Arc<Volume> {
        &self.live
    }

    /// The simulated time.
    pub fn seconds(&self) -> f64 {
        self.ticks as f64 * Self::TICK
    }

    /// Puts the target somewhere, in the volume or not.
    pub fn move_target(&mut self, to: DVec3) {
        if to.is_finite() {
            self.target = Body::at(to);
            self.arrivals.fill(None);
            self.set_wandering(self.wanderer.is_some());
        }
    }

    /// Lets the target roam from one random place to the next, or stops it where it is.
    pub fn set_wandering(&mut self, wanders: bool) {
        self.target.velocity = DVec3::ZERO;
        self.wanderer = self.flyers.first().filter(|_| wanders).and_then(|first| {
            let (at, _) = self.live.nearest_free(self.target.position, None)?;
            Some((Flyer::new(Craft::with_speed(first.craft.limits.speed * WANDER_PACE), Body::at(at), 0), at))
        });
    }

    /// Changes what a flyer is like, in mid-air.
    pub fn refit(&mut self, flyer: usize, craft: Craft) {
        if let Some(flyer) = self.flyers.get_mut(flyer).filter(|flyer| flyer.craft != craft) {
            (flyer.craft, flyer.plan) = (craft, None);
        }
    }

    /// Changes the level under the flyers. `volume` is that of the new level at time 0.
    pub fn change_level(&mut self, volume: Arc<Volume>) {
        (self.level, self.fixed) = (Arc::clone(volume.space()), still_part(&volume));
        (self.live, self.stirred) = (volume, self.ticks + 1);
        self.rebuild();
    }

    /// Makes every flyer plan now, and not on its timer, so that a change shows without a tick.
    pub fn replan(&mut self) {
        let (live, fixed, goal) = (&self.live, &self.fixed, self.target.position);
        for flyer in &mut self.flyers {
            flyer.plan = None;
            flyer.think(&Senses { live, fixed, is_stirred: false, goal, find: &|_| None, dt: 0.0 });
        }
    }

    fn rebuild(&mut self) -> bool {
        let moved = self.level.has_motion().then(|| self.live.edited(Arc::new(self.level.after(self.seconds()))).ok());
        moved.flatten().map(|volume| self.live = Arc::new(volume)).is_some()
    }

    fn wander(&mut self) {
        let Some((flyer, goal)) = &mut self.wanderer else { return };
        if flyer.follower.has_arrived(&flyer.body) && !flyer.is_struck {
            let island = self.live.leaf_at(flyer.body.position).and_then(|leaf| self.live.island(leaf));
            (*goal, flyer.plan) = (self.live.random_point(&mut self.rng, island).unwrap_or(*goal), None);
        }
        let is_stirred = self.stirred == self.ticks;
        flyer.tick(&Senses {
            live: &self.live,
            fixed: &self.fixed,
            is_stirred,
            goal: *goal,
            find: &|_| None,
            dt: Self::TICK,
        });
        self.target = flyer.body;
    }
}

/// The volume with the moving solids taken out.
fn still_part(volume: &Arc<Volume>) -> Arc<Volume> {
    let level = volume.space();
    let still =
        level.has_motion().then(|| volume.edited(Arc::new(level.filtered(|solid| solid.motion.is_none()))).ok());
    still.flatten().map_or_else(|| Arc::clone(volume), Arc::new)
}

impl Machine for Flight {
    type Event = FlightEvent;

    fn step(&mut self, observer: &mut impl Observer<FlightEvent>) -> Status {
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_REBUILD) && self.rebuild() {
            self.stirred = self.ticks;
            observer.on(FlightEvent::Rebuilt);
        }
        self.wander();
        observer.on(FlightEvent::Moved);
        let (bodies, seconds): (Vec<_>, _) = (self.flyers.iter().map(|flyer| flyer.body).collect(), self.seconds());
        let find = |target| match target {
            Target::Goal => Some(self.target),
            Target::Agent(id) => bodies.get(id as usize).copied(),
            _ => None,
        };
        let (is_stirred, goal) = (self.stirred == self.ticks, self.target.position);
        let senses = Senses { live: &self.live, fixed: &self.fixed, is_stirred, goal, find: &find, dt: Self::TICK };
        for (id, (flyer, arrival)) in self.flyers.iter_mut().zip(&mut self.arrivals).enumerate() {
            if let Some(cause) = flyer.tick(&senses) {
                observer.on(FlightEvent::Planned(id, cause));
            }
            let is_there = flyer.has_arrived() && flyer.plan.as_ref().is_some_and(|plan| plan.ends[1] == goal);
            *arrival = arrival.or(is_there.then_some(seconds));
        }
        Status::Running
    }
}
