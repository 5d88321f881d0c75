//! One tick of Reynolds's boids ("Flocks, Herds, and Schools", 1987), for a batch of boids at once.
//!
//! The lanes are boids that lie side by side in a row of the grid. Each candidate neighbour is shown to all of them, so
//! every lane adds up its own neighbours in the order of the grid, whatever the width of the batch.

use fearless_simd::prelude::*;

use super::airspace::Sample;
use super::{Boid, Flock, Setting};
use crate::flock::lanes::{Lanes, TINY, WIDEST, gather};
use crate::flock::rows::Rows;
use crate::machine::Observer;

/// The share of its force with which a boid regains its speed.
const THRUST: f32 = 0.4;
/// The least speed, as a share of the top speed.
const SLOWEST: f32 = 0.5;
/// The least noise, in degrees. It parts boids that are in exactly the same state.
const LEAST_NOISE: f64 = 0.1;

/// What the search for neighbours reports of the batch's first boid.
pub(super) enum Seen<const D: usize> {
    /// It searched this block of its own flock's cells.
    Cells([[u32; D]; 2]),
    /// It tested a flockmate, and found it in range and in view, or not.
    Candidate(Boid<D>, bool),
}

/// A batch's forces, each as a share of the greatest, and what came of them.
pub(super) struct Outcome<S: Simd, const D: usize> {
    pub separation: Lanes<S, D>,
    pub alignment: Lanes<S, D>,
    pub cohesion: Lanes<S, D>,
    pub hunt: Lanes<S, D>,
    pub purpose: Lanes<S, D>,
    pub pointer: Lanes<S, D>,
    pub avoidance: Lanes<S, D>,
    pub total: Lanes<S, D>,
    pub neighbours: S::f32s,
    pub position: Lanes<S, D>,
    pub heading: Lanes<S, D>,
    pub speed: S::f32s,
    /// The boids whose move may have met an obstacle or the bounds.
    pub unsure: S::mask32s,
}

/// One flock's tick.
pub(super) struct Kernel<'a, const D: usize> {
    flock: &'a Flock<D>,
    flocks: &'a [Flock<D>],
    setting: &'a Setting,
    dt: f32,
    salt: u32,
    /// The cosine of half of the view cone, times its own size.
    cone: f32,
    /// The tangent of the greatest turn in one tick.
    turn: f32,
    /// The greatest random turn in one tick.
    kick: f32,
    /// How far from a wall a boid begins to turn.
    caution: f32,
}

impl<'a, const D: usize> Kernel<'a, D> {
    pub fn new(flocks: &'a [Flock<D>], index: usize, setting: &'a Setting, tick: u64) -> Self {
        let (flock, dt) = (&flocks[index], crate::flock::TICK);
        let rules = &flock.orders.rules;
        let cosine = if rules.view >= 360.0 { -2.0 } else { (rules.view / 2.0).to_radians().cos() };
        let salt = (setting.seed ^ (index as u64) << 48).wrapping_add(tick).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self {
            flock,
            flocks,
            setting,
            dt: dt as f32,
            salt: (salt >> 32) as u32,
            cone: (cosine * cosine.abs()) as f32,
            turn: (rules.limits.turn_rate * dt).min(80.0).to_radians().tan() as f32,
            kick: (rules.noise.max(LEAST_NOISE).to_radians() * (3.0 * dt).sqrt()) as f32,
            caution: (rules.limits.look_ahead() as f32).max(2.0 * setting.airspace.grid().0),
        }
    }

    /// Moves the boids that the sort put from `first` on.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, first: usize, moved: &mut [Boid<D>]) {
        let before = &self.flock.before;
        for batch in before.batches(first..first + moved.len(), S::f32s::LEN) {
            let (boids, moved) = (&before.items()[batch.clone()], &mut moved[batch.start - first..batch.end - first]);
            self.settle(&self.think(simd, boids, &mut ()), boids, moved);
        }
    }

    /// Stores a batch's moves, and tests the unsure ones exactly.
    #[inline(always)]
    pub fn settle<S: Simd>(&self, outcome: &Outcome<S, D>, boids: &[Boid<D>], moved: &mut [Boid<D>]) {
        let Outcome { position, heading, speed, neighbours, unsure, .. } = outcome;
        for (lane, (boid, next)) in boids.iter().zip(&mut *moved).take(S::f32s::LEN).enumerate() {
            let (speed, neighbours) = (speed.as_slice()[lane], neighbours.as_slice()[lane]);
            *next = Boid { position: position.lane(lane), heading: heading.lane(lane), speed, neighbours, ..*boid };
        }
        let unsure = unsure.to_bitmask();
        if unsure != 0 {
            let doubted = boids.iter().zip(moved).enumerate().filter(|(lane, _)| unsure >> lane & 1 == 1);
            for (_, (boid, next)) in doubted {
                self.setting.land(boid.position, next);
            }
        }
    }

    /// Gathers, separates, aligns, coheres, avoids, limits and moves.
    #[inline(always)]
    pub fn think<S: Simd>(&self, simd: S, boids: &[Boid<D>], observer: &mut impl Observer<Seen<D>>) -> Outcome<S, D> {
        let rules = &self.flock.orders.rules;
        let position = Lanes::gather(simd, boids, |boid| boid.position);
        let heading = Lanes::gather(simd, boids, |boid| boid.heading);
        let one = S::f32s::splat(simd, 1.0);

        let ([crowding, headings, offsets], neighbours) = self.gather_flockmates(simd, position, heading, observer);
        let [strangers, hunt] = self.gather_strangers(simd, position);
        let separation = (crowding + strangers).scaled(-rules.separation.weight as f32);
        let alignment = headings.unit().across(heading).scaled(rules.alignment.weight as f32);
        let cohesion = offsets.unit().scaled(rules.cohesion.weight as f32);
        let hunt = if rules.predator { hunt.unit() } else { -hunt.at_most(one) }.scaled(rules.hunt.weight as f32);
        let (purpose, pointer) = (self.purpose(simd, boids, position), self.pointer(simd, position));
        let (avoidance, clearance) = self.avoid(simd, position, heading);

        // Walls come first, and the other urges share the force that is left.
        let urges = separation + alignment + cohesion + hunt + purpose + pointer;
        let total = avoidance + urges.at_most((one - avoidance.length()).max(0.0));
        let (heading, speed) = self.limit(simd, boids, heading, total);
        let position = position + heading * (speed * self.dt);
        let mut unsure = (speed * self.dt).simd_ge(clearance);
        for (along, size) in position.0.into_iter().zip(self.setting.airspace.size::<D>()) {
            unsure = unsure | along.simd_lt(0.0) | along.simd_gt(size);
        }
        Outcome {
            separation,
            alignment,
            cohesion,
            hunt,
            purpose,
            pointer,
            avoidance,
            total,
            neighbours,
            position,
            heading,
            speed,
            unsure,
        }
    }

    /// The sums for separation, alignment and cohesion, and the number of neighbours in view.
    #[inline(always)]
    fn gather_flockmates<S: Simd>(
        &self,
        simd: S,
        position: Lanes<S, D>,
        heading: Lanes<S, D>,
        observer: &mut impl Observer<Seen<D>>,
    ) -> ([Lanes<S, D>; 3], S::f32s) {
        let (rules, rows) = (&self.flock.orders.rules, &self.flock.before);
        let [personal, aligning, cohering] =
            [rules.separation, rules.alignment, rules.cohesion].map(|urge| urge.radius as f32);
        let [mut crowding, mut headings, mut offsets] = [Lanes::zero(simd); 3];
        let mut neighbours = S::f32s::splat(simd, 0.0);
        for (shift, cells) in self.searches(rows, position.span(), rules.reach() as f32) {
            observer.on(Seen::Cells(cells));
            let position = position + Lanes::splat(simd, shift);
            for run in rows.runs(cells) {
                for other in &rows.items()[run] {
                    let offset = Lanes::splat(simd, other.position) - position;
                    let (squared, ahead) = (offset.dot(offset), offset.dot(heading));
                    // The cosine test without a root. It fails for the boid itself, whose offset is zero.
                    let in_view = (ahead * ahead.abs()).simd_gt(squared * self.cone);
                    let aligns = in_view & squared.simd_lt(aligning * aligning);
                    let coheres = in_view & squared.simd_lt(cohering * cohering);
                    crowding = crowding + offset * nearness(simd, squared, personal);
                    headings = (headings + Lanes::splat(simd, other.heading)).only_in(aligns, headings);
                    offsets = (offsets + offset).only_in(coheres, offsets);
                    neighbours = (aligns | coheres).select(neighbours + 1.0, neighbours);
                    observer.on(Seen::Candidate(*other, (aligns | coheres).test(0)));
                }
            }
        }
        ([crowding, headings, offsets], neighbours)
    }

    /// The sums toward boids of other flocks: those that are merely in the way, and prey or predators.
    #[inline(always)]
    fn gather_strangers<S: Simd>(&self, simd: S, position: Lanes<S, D>) -> [Lanes<S, D>; 2] {
        let rules = &self.flock.orders.rules;
        let mut sums = [Lanes::zero(simd); 2];
        for flock in self.flocks.iter().filter(|flock| !std::ptr::eq(*flock, self.flock)) {
            let hunting = flock.orders.rules.predator != rules.predator;
            let radius = if hunting { rules.hunt.radius } else { rules.separation.radius } as f32;
            let mut sum = sums[usize::from(hunting)];
            for (shift, cells) in self.searches(&flock.before, position.span(), radius) {
                let position = position + Lanes::splat(simd, shift);
                for run in flock.before.runs(cells) {
                    for other in &flock.before.items()[run] {
                        let offset = Lanes::splat(simd, other.position) - position;
                        sum = sum + offset * nearness(simd, offset.dot(offset), radius);
                    }
                }
            }
            sums[usize::from(hunting)] = sum;
        }
        sums
    }

    /// The blocks of cells to search round a box. Where the world wraps, the box is also shifted across each seam.
    #[inline(always)]
    fn searches(
        &self,
        rows: &Rows<Boid<D>, D>,
        [low, high]: [[f32; D]; 2],
        radius: f32,
    ) -> impl Iterator<Item = ([f32; D], [[u32; D]; 2])> {
        let (size, reach) = (self.setting.airspace.size::<D>(), 1.01 * radius);
        let at_seam = self.setting.wrap && (0..D).any(|axis| low[axis] < reach || high[axis] > size[axis] - reach);
        (0..if at_seam { 3_usize.pow(D as u32) } else { 1 }).filter_map(move |image| {
            let shift = std::array::from_fn(|axis| [0.0, 1.0, -1.0][image / [1, 3, 9][axis] % 3] * size[axis]);
            let [low, high] = [low, high].map(|corner| std::array::from_fn(|axis| corner[axis] + shift[axis]));
            let overlaps = (0..D).all(|axis| high[axis] >= -reach && low[axis] <= size[axis] + reach);
            overlaps.then(|| (shift, rows.cells_near([low, high], radius)))
        })
    }

    /// The pull of the flock's controller, or else of the way to its goal.
    #[inline(always)]
    fn purpose<S: Simd>(&self, simd: S, boids: &[Boid<D>], position: Lanes<S, D>) -> Lanes<S, D> {
        let Flock { orders, wishes, .. } = self.flock;
        let pull = match &orders.course {
            _ if !wishes.is_empty() => Lanes::gather(simd, boids, |boid| wishes[boid.id as usize]),
            Some(course) => self.sample(simd, &course.samples, position).0,
            None => Lanes::zero(simd),
        };
        pull.scaled(orders.rules.purpose as f32)
    }

    #[inline(always)]
    fn pointer<S: Simd>(&self, simd: S, position: Lanes<S, D>) -> Lanes<S, D> {
        let Some(pointer) = self.setting.pointer else { return Lanes::zero(simd) };
        let offset = Lanes::splat(simd, self.setting.airspace.local(pointer.at)) - position;
        let within = (offset.length() * (-2.0 / pointer.radius.max(1e-9) as f32) + 2.0).max(0.0).min(1.0);
        offset.unit() * (within * pointer.pull as f32)
    }

    /// The push from obstacles and bounds, and a distance that each boid can surely move without meeting an obstacle.
    #[inline(always)]
    fn avoid<S: Simd>(&self, simd: S, position: Lanes<S, D>, heading: Lanes<S, D>) -> (Lanes<S, D>, S::f32s) {
        let (airspace, fade) = (&self.setting.airspace, -1.0 / self.caution);
        let (mut push, mut clearance) = (Lanes::zero(simd), S::f32s::splat(simd, f32::MAX));
        if !airspace.walls().is_empty() {
            let (away, distance) = self.sample(simd, airspace.walls(), position);
            push = away * (distance * fade + 1.0).max(0.0);
            // A marched distance is at most √D times the true one, and is measured between the middles of cells.
            clearance = distance / (D as f32).sqrt() - 2.0 * airspace.grid().0;
        }
        for (axis, size) in airspace.size::<D>().into_iter().enumerate().filter(|_| !self.setting.wrap) {
            let along = position.0[axis];
            push.0[axis] += (along * fade + 1.0).max(0.0) - ((-along + size) * fade + 1.0).max(0.0);
        }
        // A push from straight ahead would only brake, so it is turned into a swerve.
        let swerve = push.across(heading).unit() * (-push.dot(heading)).max(0.0);
        let force = (push * push.length() + swerve.scaled(2.5)).scaled(self.flock.orders.rules.avoidance as f32);
        (force.at_most(S::f32s::splat(simd, 1.0)), clearance)
    }

    /// The heading and speed after a force, within the limits and with noise.
    #[inline(always)]
    fn limit<S: Simd>(
        &self,
        simd: S,
        boids: &[Boid<D>],
        heading: Lanes<S, D>,
        force: Lanes<S, D>,
    ) -> (Lanes<S, D>, S::f32s) {
        let limits = &self.flock.orders.rules.limits;
        let (top, gain) = (limits.speed as f32, limits.acceleration as f32 * self.dt);
        let speed = gather(simd, boids, |boid| boid.speed) + (force.dot(heading) + THRUST).min(1.0) * gain;
        let speed = speed.max(SLOWEST * top).min(top);
        let turn = (force.across(heading) * (speed.max(TINY).recip() * gain)).at_most(S::f32s::splat(simd, self.turn));
        ((heading + turn + self.noise(simd, boids).across(heading)).unit(), speed)
    }

    /// A random vector from a hash of the boid and the tick, which no order of work can change.
    #[inline(always)]
    fn noise<S: Simd>(&self, simd: S, boids: &[Boid<D>]) -> Lanes<S, D> {
        let mut hash = gather(simd, boids, |boid| f32::from_bits(boid.id)).to_bits() * 0x9E37_79B1 + self.salt;
        for multiplier in [0x85EB_CA6B, 0xC2B2_AE35] {
            hash = (hash ^ (hash >> 15)) * multiplier;
        }
        let mut noise = Lanes::zero(simd);
        for axis in 0..D {
            let ten_bits: S::f32s = ((hash >> (22 - 10 * axis as u32)) & 1023).cast_signed().to_float();
            noise.0[axis] = (ten_bits - 511.5) * (self.kick / 511.5);
        }
        noise
    }

    /// A field's direction and distance in each boid's cell.
    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, field: &[Sample], position: Lanes<S, D>) -> (Lanes<S, D>, S::f32s) {
        let (side, cells) = self.setting.airspace.grid();
        let mut index = S::i32s::splat(simd, 0);
        for axis in (0..D).rev() {
            let cell: S::i32s = (position.0[axis] / side).max(0.0).min((cells[axis] - 1) as f32).to_int();
            index = index * cells[axis] as i32 + cell;
        }
        let mut samples = [field[0]; WIDEST];
        for (sample, index) in samples.iter_mut().zip(index.as_slice()) {
            *sample = field[*index as usize];
        }
        (Lanes::gather(simd, &samples, |sample| sample.direction), gather(simd, &samples, |sample| sample.distance))
    }
}

/// Times an offset, a push that grows as one over the distance and fades to nothing at `radius`.
#[inline(always)]
fn nearness<S: Simd>(simd: S, squared: S::f32s, radius: f32) -> S::f32s {
    let radius = radius.max(1e-12);
    (S::f32s::splat(simd, radius) / (squared + 1e-8 * radius * radius) - radius.recip()).max(0.0)
}
