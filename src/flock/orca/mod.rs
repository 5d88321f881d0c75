//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011), with agents as SIMD lanes.
//!
//! Each near neighbour rules out a half-plane of velocities, and each agent of a pair makes half of the change that
//! keeps them apart. An agent takes the velocity nearest to its wish that no half-plane rules out.

mod neighbours;
mod planes;
mod program;
mod reasoning;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use rayon::prelude::*;

pub use reasoning::{Constraint, Reasoning};

use super::lanes::{Lanes, WIDEST, gather};
use super::rows::{Placed, Rows};
use crate::machine::Observer;
use planes::Planes;

/// The most neighbours that an agent heeds.
pub const NEIGHBOURS: usize = 10;
/// The most walls that an agent heeds.
pub const WALLS: usize = 3;
/// The most agents. Those after this many stand still.
pub const MAX_AGENTS: usize = 1 << neighbours::INDEX_BITS;
/// The agents that one thread takes at a time.
const CHUNK: usize = 1024;

/// A disc that wants to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// Its centre, measured from somewhere near the crowd.
    pub position: Vec2,
    /// Its present velocity.
    pub velocity: Vec2,
    /// The velocity that it would take if it were alone.
    pub wish: Vec2,
    /// Its radius.
    pub radius: f32,
    /// Its top speed.
    pub speed: f32,
}

/// The velocities `v` with `normal · v ≥ offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfPlane {
    /// The unit vector that points to the allowed side.
    pub normal: Vec2,
    /// How far the border is from zero, along the normal.
    pub offset: f32,
}

impl HalfPlane {
    /// The half-plane that rules nothing out.
    pub const ALL: Self = Self { normal: Vec2::X, offset: -1e15 };
}

/// How far agents look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foresight {
    /// The distance between centres within which another agent is heeded.
    pub range: f32,
    /// The time for which a velocity must be free of collisions, in seconds.
    pub horizon: f32,
    /// The time in which overlapping agents should part, in seconds: at least one tick.
    pub parting: f32,
}

/// An agent, with its place in the grid and its number.
#[derive(Clone, Copy, Debug)]
struct Entry {
    agent: Agent,
    id: u32,
}

impl Placed<2> for Entry {
    #[inline(always)]
    fn place(&self) -> [f32; 2] {
        self.agent.position.to_array()
    }
}

/// What the solver reports, for each lane.
enum Step<S: Simd> {
    /// The velocity after heeding the half-plane in this slot, and whether any velocity is left that all allow.
    Heeded { slot: usize, planes: Planes<S>, velocity: Lanes<S, 2>, feasible: S::mask32s },
    /// The neighbours, as places in the grid's order.
    Found([S::u32s; NEIGHBOURS]),
}

/// Chooses velocities for a crowd. It keeps its memory, and its last problem, from one call to the next.
///
/// ```
/// use navlab::flock::orca::{Agent, Foresight, Orca};
/// use navlab::glam::vec2;
///
/// let walker = |x: f32, y| {
///     let wish = vec2(-x.signum(), 0.0);
///     Agent { position: vec2(x, y), velocity: wish, wish, radius: 0.5, speed: 1.0 }
/// };
/// let mut orca = Orca::new(Foresight { range: 5.0, horizon: 2.0, parting: 0.1 });
/// let velocities = orca.solve(&[walker(-1.5, 0.1), walker(1.5, -0.1)], &[]);
/// assert!(velocities[0].y > 0.0 && velocities[1].y < 0.0);
/// ```
#[derive(Clone, Debug)]
pub struct Orca {
    /// How far agents look.
    pub foresight: Foresight,
    level: Level,
    rows: Rows<Entry, 2>,
    /// Where the grid begins.
    corner: Vec2,
    walls: Vec<[HalfPlane; WALLS]>,
    entries: Vec<Entry>,
    /// The answers, in the grid's order and in the caller's.
    sorted: Vec<Vec2>,
    velocities: Vec<Vec2>,
}

impl Orca {
    /// A solver with no agents yet.
    pub fn new(foresight: Foresight) -> Self {
        let (level, rows, corner) = (Level::new(), Rows::default(), Vec2::ZERO);
        Self { foresight, level, rows, corner, walls: vec![], entries: vec![], sorted: vec![], velocities: vec![] }
    }

    /// Uses another instruction set than the best that the processor has. The results are the same.
    pub fn use_level(&mut self, level: Level) {
        self.level = level;
    }

    /// Each agent's new velocity. `walls` has each agent's firm limits, which must allow standing still, or is empty.
    pub fn solve(&mut self, agents: &[Agent], walls: &[[HalfPlane; WALLS]]) -> &[Vec2] {
        self.velocities.clear();
        self.velocities.resize(agents.len(), Vec2::ZERO);
        walls.clone_into(&mut self.walls);
        let sound = (0..).zip(agents).take(MAX_AGENTS).filter(|(_, agent)| agent.position.is_finite());
        let grow =
            |(low, high): (Vec2, Vec2), (_, agent): (u32, &Agent)| (low.min(agent.position), high.max(agent.position));
        let (low, high) = sound.clone().fold((Vec2::MAX, Vec2::MIN), grow);
        self.corner = low;
        self.entries.clear();
        self.entries
            .extend(sound.map(|(id, agent)| Entry { agent: Agent { position: agent.position - low, ..*agent }, id }));
        let size = (high - low).clamp(Vec2::ZERO, Vec2::MAX).to_array();
        dispatch!(self.level, _ => self.rows.sort(&self.entries, size, self.foresight.range));

        let mut sorted = std::mem::take(&mut self.sorted);
        sorted.resize(self.entries.len(), Vec2::ZERO);
        let chunks = sorted.par_chunks_mut(CHUNK).enumerate();
        chunks.for_each(|(chunk, answers)| dispatch!(self.level, simd => self.run(simd, chunk * CHUNK, answers)));
        for (entry, velocity) in self.rows.items().iter().zip(&sorted).filter(|(_, velocity)| velocity.is_finite()) {
            self.velocities[entry.id as usize] = *velocity;
        }
        self.sorted = sorted;
        &self.velocities
    }

    /// The agents of the last problem whose centres were within `range` of a point.
    pub fn near(&self, at: Vec2, range: f32) -> impl Iterator<Item = usize> {
        let at = at - self.corner;
        let entries =
            self.rows.runs(self.rows.cells_near([at.to_array(); 2], range)).flat_map(|run| &self.rows.items()[run]);
        entries.filter(move |entry| entry.agent.position.distance(at) <= range).map(|entry| entry.id as usize)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.rows.bytes() + size_of_val(&self.entries[..]) + size_of_val(&self.walls[..]) + 16 * self.sorted.len()
    }

    /// Solves for the agents that the sort put from `first` on.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, first: usize, answers: &mut [Vec2]) {
        for batch in self.rows.batches(first..first + answers.len(), S::f32s::LEN) {
            let velocity = self.choose(simd, batch.clone(), &mut ());
            for (lane, answer) in answers[batch.start - first..batch.end - first].iter_mut().enumerate() {
                *answer = velocity.lane(lane).into();
            }
        }
    }

    /// The velocities of one batch.
    #[inline(always)]
    fn choose<S: Simd>(
        &self,
        simd: S,
        batch: std::ops::Range<usize>,
        observer: &mut impl Observer<Step<S>>,
    ) -> Lanes<S, 2> {
        let entries = &self.rows.items()[batch.clone()];
        let own = planes::Discs::gather(simd, entries);
        let nearest = neighbours::nearest(simd, &self.rows, batch, own.position, self.foresight.range);
        observer.on(Step::Found(nearest));

        let mut planes = [Planes::splat(simd, HalfPlane::ALL); WALLS + NEIGHBOURS];
        let walls = if self.walls.is_empty() { 0 } else { WALLS };
        for (slot, plane) in planes[..walls].iter_mut().enumerate() {
            let wall = |entry: &Entry| self.walls.get(entry.id as usize).map_or(HalfPlane::ALL, |walls| walls[slot]);
            plane.normal = Lanes::gather(simd, entries, |entry| wall(entry).normal.to_array());
            plane.offset = gather(simd, entries, |entry| wall(entry).offset);
        }
        let mut count = walls;
        for places in nearest {
            let present = places.simd_ne(neighbours::NONE);
            if !present.any_true() {
                break;
            }
            let mut others = [&entries[0]; WIDEST];
            for (other, place) in others.iter_mut().zip(places.as_slice()) {
                *other = self.rows.items().get(*place as usize).unwrap_or(other);
            }
            let plane = own.avoiding(simd, &planes::Discs::gather(simd, &others), &self.foresight);
            planes[count] = plane.only_in(present, planes[count]);
            count += 1;
        }
        let wish = Lanes::gather(simd, entries, |entry| entry.agent.wish.to_array());
        program::solve(simd, &planes[..count], walls, wish, gather(simd, entries, |entry| entry.agent.speed), observer)
    }
}
