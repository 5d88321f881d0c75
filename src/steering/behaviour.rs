//! The behaviours of Reynolds, "Steering Behaviors For Autonomous Characters" (1999), with hide and interpose.
//!
//! Each gives a velocity and an urgency from 0 to 1, or nothing when it has no opinion.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::surroundings::{deflections, last_passing};
use super::{Body, Limits, Surroundings, Vector};

/// No prediction of where another body will be looks further ahead than this, in seconds.
const LONGEST_GUESS: f64 = 2.0;
/// How fast a wanderer's whim drifts, in radians per square root of a second.
const WHIMSY: f64 = 1.5;
/// The number of distances at which a hiding place is looked for.
const HIDING_RINGS: u32 = 6;

/// Whom or what a behaviour is about. The lab that runs the agent says what each stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target<V> {
    /// Where the agent has been sent.
    Goal,
    /// The nearest agent that is after this one.
    Threat,
    /// The mouse.
    Pointer,
    /// An agent of the same lab, counted from 0 in the scene's order.
    Agent(u32),
    /// A fixed place.
    Point(V),
}

/// One reason to move. A distance that is left out follows from the body's top speed.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Behaviour<V> {
    /// Go straight at the target at top speed.
    Seek(Target<V>),
    /// Go straight at the target, and stop on it.
    Arrive(Target<V>),
    /// Head for where the target will be.
    Pursue(Target<V>),
    /// Go straight away from the target while it is near.
    Flee {
        /// What to get away from.
        from: Target<V>,
        /// How near it has to be.
        range: Option<f64>,
    },
    /// Go away from where the target will be, while it is near.
    Evade {
        /// What to get away from.
        from: Target<V>,
        /// How near it has to be.
        range: Option<f64>,
    },
    /// Stroll in smooth random curves.
    Wander,
    /// Follow the path that the lab has planned.
    FollowPath,
    /// Keep behind a leader, and out of its way.
    FollowLeader {
        /// Whom to follow.
        leader: Target<V>,
        /// How far behind.
        range: Option<f64>,
    },
    /// Turn aside from what lies ahead.
    AvoidObstacles {
        /// How far ahead to feel.
        range: Option<f64>,
    },
    /// Go to the nearest place that the target cannot see.
    Hide {
        /// Whom to hide from.
        from: Target<V>,
        /// How far to look for a place.
        range: Option<f64>,
    },
    /// Stand half way between two targets.
    Interpose(Target<V>, Target<V>),
}

/// All that a behaviour may know on one tick.
pub struct Situation<'a, V, S> {
    /// The steered body.
    pub body: &'a Body<V>,
    /// What it can do.
    pub limits: &'a Limits,
    /// The tick, in seconds.
    pub dt: f64,
    /// Free space.
    pub around: &'a S,
    /// The wish of the agent's [`Follower`](super::Follower), if it has a path.
    pub path: Option<V>,
    /// Finds any target but a `Point`. A behaviour whose target is missing has no opinion.
    pub find: &'a dyn Fn(Target<V>) -> Option<Body<V>>,
}

/// What one agent's behaviours keep from tick to tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Memory<V> {
    rng: Pcg64Mcg,
    whim: V,
    cover: Option<V>,
}

impl<V: Vector> Memory<V> {
    /// Give each agent its own seed.
    pub fn new(seed: u64) -> Self {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        Self { whim: V::random_direction(&mut rng), rng, cover: None }
    }
}

impl<V: Vector> Behaviour<V> {
    /// What it is called, in lower case.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Seek(_) => "seek",
            Self::Arrive(_) => "arrive",
            Self::Pursue(_) => "pursue",
            Self::Flee { .. } => "flee",
            Self::Evade { .. } => "evade",
            Self::Wander => "wander",
            Self::FollowPath => "follow path",
            Self::FollowLeader { .. } => "follow leader",
            Self::AvoidObstacles { .. } => "avoid obstacles",
            Self::Hide { .. } => "hide",
            Self::Interpose(..) => "interpose",
        }
    }

    /// Its targets, and its range if it has one, to read or to change.
    pub fn parts(&mut self) -> (Vec<&mut Target<V>>, Option<&mut Option<f64>>) {
        match self {
            Self::Seek(target) | Self::Arrive(target) | Self::Pursue(target) => (vec![target], None),
            Self::Flee { from, range } | Self::Evade { from, range } | Self::Hide { from, range } => {
                (vec![from], Some(range))
            }
            Self::FollowLeader { leader, range } => (vec![leader], Some(range)),
            Self::AvoidObstacles { range } => (Vec::new(), Some(range)),
            Self::Interpose(one, other) => (vec![one, other], None),
            Self::Wander | Self::FollowPath => (Vec::new(), None),
        }
    }

    /// The same behaviour with its fixed points moved, or lifted from the plan into space.
    pub fn map<W>(self, place: impl Fn(V) -> W) -> Behaviour<W> {
        let map = |target| match target {
            Target::Goal => Target::Goal,
            Target::Threat => Target::Threat,
            Target::Pointer => Target::Pointer,
            Target::Agent(id) => Target::Agent(id),
            Target::Point(point) => Target::Point(place(point)),
        };
        match self {
            Self::Seek(target) => Behaviour::Seek(map(target)),
            Self::Arrive(target) => Behaviour::Arrive(map(target)),
            Self::Pursue(target) => Behaviour::Pursue(map(target)),
            Self::Flee { from, range } => Behaviour::Flee { from: map(from), range },
            Self::Evade { from, range } => Behaviour::Evade { from: map(from), range },
            Self::Wander => Behaviour::Wander,
            Self::FollowPath => Behaviour::FollowPath,
            Self::FollowLeader { leader, range } => Behaviour::FollowLeader { leader: map(leader), range },
            Self::AvoidObstacles { range } => Behaviour::AvoidObstacles { range },
            Self::Hide { from, range } => Behaviour::Hide { from: map(from), range },
            Self::Interpose(one, other) => Behaviour::Interpose(map(one), map(other)),
        }
    }

    /// The range that it has when none is set, for a body of the given top speed.
    pub fn usual_range(&self, speed: f64) -> f64 {
        let seconds = match self {
            Self::Hide { .. } => 10.0,
            Self::Flee { .. } | Self::Evade { .. } => 5.0,
            _ => 1.5,
        };
        seconds * speed
    }

    /// The velocity that it wants, and how urgently.
    pub fn wish(&self, now: &Situation<V, impl Surroundings<V>>, memory: &mut Memory<V>) -> Option<(V, f64)> {
        let or_usual = |range: Option<f64>| range.unwrap_or(self.usual_range(now.limits.speed));
        let velocity = match *self {
            Self::Seek(target) => now.seek(now.locate(target)?.position),
            Self::Arrive(target) => now.arrive(now.locate(target)?.position),
            Self::Pursue(target) => now.seek(now.guess(&now.locate(target)?)),
            Self::Flee { from, range } => return now.evade(&Body::at(now.locate(from)?.position), or_usual(range)),
            Self::Evade { from, range } => return now.evade(&now.locate(from)?, or_usual(range)),
            Self::Wander => now.wander(memory),
            Self::FollowPath => now.path?,
            Self::FollowLeader { leader, range } => now.follow(&now.locate(leader)?, or_usual(range)),
            Self::AvoidObstacles { range } => return now.avoid(or_usual(range)),
            Self::Hide { from, range } => return now.hide(&now.locate(from)?, or_usual(range), memory),
            Self::Interpose(one, other) => {
                let (one, other) = (now.locate(one)?, now.locate(other)?);
                now.arrive((one.position + other.position) / 2.0) + (one.velocity + other.velocity) / 2.0
            }
        };
        Some((velocity.at_most(now.limits.speed), 1.0))
    }
}

impl<V: Vector, S: Surroundings<V>> Situation<'_, V, S> {
    fn locate(&self, target: Target<V>) -> Option<Body<V>> {
        if let Target::Point(point) = target { Some(Body::at(point)) } else { (self.find)(target) }
    }

    fn seek(&self, point: V) -> V {
        (point - self.body.position).direction().unwrap_or(self.body.heading) * self.limits.speed
    }

    fn arrive(&self, point: V) -> V {
        let speed = self.limits.arrival_speed(point.distance(self.body.position), self.dt);
        (point - self.body.position).direction().map_or(V::ZERO, |direction| direction * speed)
    }

    /// Where `other` will be by the time that the two could meet.
    fn guess(&self, other: &Body<V>) -> V {
        let seconds = other.position.distance(self.body.position) / (self.limits.speed + other.speed());
        other.position + other.velocity * seconds.min(LONGEST_GUESS)
    }

    /// Urgency fades over the outer half of the range, so that nothing flickers at its edge.
    fn evade(&self, threat: &Body<V>, range: f64) -> Option<(V, f64)> {
        let urgency = 2.0 * (1.0 - threat.position.distance(self.body.position) / range);
        (urgency > 0.0).then(|| (-self.seek(self.guess(threat)), urgency.min(1.0)))
    }

    fn wander(&self, memory: &mut Memory<V>) -> V {
        let drift = V::random_direction(&mut memory.rng) * (WHIMSY * self.dt.sqrt());
        memory.whim = (memory.whim + drift).direction().unwrap_or(self.body.heading);
        self.seek(self.body.position + self.body.heading * 2.0 + memory.whim) * 0.6
    }

    fn follow(&self, leader: &Body<V>, gap: f64) -> V {
        let offset = self.body.position - leader.position;
        let ahead = offset.dot(leader.heading);
        let across = offset - leader.heading * ahead;
        if ahead > 0.0 && ahead < 2.0 * gap && across.length() < gap / 2.0 {
            let side = across.direction().or_else(|| leader.heading.sides().next());
            return side.unwrap_or(V::X) * self.limits.speed;
        }
        self.arrive(leader.position - leader.heading * gap) + leader.velocity
    }

    fn avoid(&self, range: f64) -> Option<(V, f64)> {
        let Body { position, heading, .. } = *self.body;
        let is_clear =
            |direction: V, share: f64| self.around.is_clear(position, position + direction * (range * share));
        if is_clear(heading, 1.0) {
            return None;
        }
        let room = last_passing(0.0, 1.0, |share| is_clear(heading, share));
        let way_out = deflections(heading).find(|turned| is_clear(*turned, 1.0)).unwrap_or(-heading);
        // As far again past the first clear way, so as to leave the wall and not just graze it.
        let wide = way_out * 2.0 - heading;
        Some((self.seek(position + wide), (2.0 * (1.0 - room)).min(1.0)))
    }

    fn hide(&self, threat: &Body<V>, range: f64, memory: &mut Memory<V>) -> Option<(V, f64)> {
        let position = self.body.position;
        let is_hidden = |spot: V| !self.around.is_clear(threat.position, spot);
        let is_cover = |spot: &V| is_hidden(*spot) && self.around.is_clear(position, *spot);
        memory.cover = memory.cover.filter(is_cover).or_else(|| {
            let away = (position - threat.position).direction()?;
            let fan = || deflections(away).chain(deflections(-away));
            let rings = (1..=HIDING_RINGS).map(|ring| range * f64::from(ring) / f64::from(HIDING_RINGS));
            let spots = rings.flat_map(|radius| fan().map(move |direction| position + direction * radius));
            std::iter::once(position).chain(spots).find(is_cover)
        });
        memory.cover.map(|spot| (self.arrive(spot), 1.0)).or_else(|| self.evade(threat, 2.0 * range))
    }
}
