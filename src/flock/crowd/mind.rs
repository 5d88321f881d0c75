//! A walker's state machine. Fleeing comes before chasing, chasing before a goal, and a goal before wandering.

use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Walker;
use crate::flock::TICK;
use crate::steering::Vector;

/// How long a walker stands after a stroll, a catch or a shove, in seconds.
const REST: f64 = 1.5;
/// A walker that keeps being moved off its goal is in someone's way, and stays away longer each time, up to this often.
const MOST_RETURNS: u8 = 4;
/// A chase or a flight ends at this multiple of the distance at which it begins, so that it does not flicker.
const STICKINESS: f64 = 1.5;
/// How many places a walker weighs when it strolls or flees.
const CHOICES: usize = 12;
/// Why a new walker is idle. It needs no rest.
const NO_TASK: &str = "it has no task";

/// What a walker is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Standing.
    Idle,
    /// Strolling to a place of its own choice.
    Wander,
    /// Walking to its goal.
    GoTo,
    /// Running after another walker.
    Chase,
    /// Running from one.
    Flee,
}

impl State {
    /// All of them.
    pub const ALL: [Self; 5] = [Self::Idle, Self::Wander, Self::GoTo, Self::Chase, Self::Flee];

    /// What it is called.
    pub const fn name(self) -> &'static str {
        ["Idle", "Wander", "Go to", "Chase", "Flee"][self as usize]
    }
}

/// A transition of the state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The new state.
    pub to: State,
    /// The reason, as a clause: "it has arrived".
    pub why: &'static str,
}

#[derive(Clone, Debug)]
pub(super) struct Mind {
    pub state: State,
    why: &'static str,
    seconds: f64,
    /// Where its path should lead.
    pub destination: Option<DVec2>,
    /// Where it stopped for its goal, and how far it may be pushed from there before it walks back.
    post: Option<(DVec2, f64)>,
    /// How many times it has walked back there.
    returns: u8,
    rng: Pcg64Mcg,
}

impl Mind {
    pub fn new(seed: u64) -> Self {
        let (why, rng) = (NO_TASK, Pcg64Mcg::seed_from_u64(seed));
        Self { state: State::Idle, why, seconds: 0.0, destination: None, post: None, returns: 0, rng }
    }

    /// Whether it has been on its goal before.
    pub fn has_arrived(&self) -> bool {
        self.post.is_some()
    }

    pub fn forget_arrival(&mut self) {
        (self.post, self.returns) = (None, 0);
    }
}

impl Walker {
    /// Its latest transition, and the seconds since.
    pub fn last_change(&self) -> (Change, f64) {
        (Change { to: self.mind.state, why: self.mind.why }, self.mind.seconds)
    }

    /// Takes a transition if one is due, and says where to walk. The quarry is a centre and a radius.
    pub(super) fn decide(
        &mut self,
        threat: Option<DVec2>,
        quarry: Option<(DVec2, f64)>,
        crowded_out: bool,
    ) -> Option<Change> {
        self.mind.seconds += TICK;
        let change = self.transition(threat, quarry, crowded_out).filter(|change| change.to != self.mind.state);
        if let Some(Change { to, why }) = change {
            if (self.mind.state, to) == (State::GoTo, State::Idle) {
                self.mind.returns = (self.mind.returns + u8::from(self.mind.has_arrived())).min(MOST_RETURNS);
                self.mind.post = Some((self.body.position, self.brief.radius * if crowded_out { 6.0 } else { 0.5 }));
            }
            (self.mind.state, self.mind.why, self.mind.seconds) = (to, why, 0.0);
            (self.mind.destination, self.route) = (None, None);
        }
        let at = self.body.position;
        self.mind.destination = match (self.mind.state, self.mind.destination, threat) {
            (State::Idle, ..) => None,
            (State::GoTo, ..) => self.brief.to,
            (State::Chase, ..) => quarry.map(|(there, _)| there),
            (State::Wander, None, _) => Some(self.best_place(|place| place.distance(at))),
            (State::Flee, refuge, Some(threat)) if refuge.is_none_or(|refuge| self.is_spent(refuge, threat)) => {
                Some(self.best_place(|place| place.distance(threat) - 0.5 * place.distance(at)))
            }
            (_, destination, _) => destination,
        };
        change
    }

    fn transition(&self, threat: Option<DVec2>, quarry: Option<(DVec2, f64)>, crowded_out: bool) -> Option<Change> {
        let (brief, mind, at) = (&self.brief, &self.mind, self.body.position);
        let notices = |other: DVec2, range: f64, state: State| match other.distance(at) {
            gap if mind.state == state => gap < STICKINESS * range,
            gap => gap < range && brief.ground.mesh().sees(at, other),
        };
        let caught = quarry.is_some_and(|(there, radius)| there.distance(at) < 1.5 * (radius + brief.radius));
        let rested = mind.state != State::Idle || mind.seconds >= REST || mind.why == NO_TASK;
        let shoved = !brief.wanders && mind.post.is_some_and(|(post, slack)| post.distance(at) > slack);
        let (to, why) = match mind.state {
            _ if threat.is_some_and(|threat| notices(threat, brief.sight / 2.0, State::Flee)) => {
                (State::Flee, "a chaser is near")
            }
            State::Flee => (State::Idle, "it has got away"),
            State::Chase if caught => (State::Idle, "it has caught its quarry"),
            _ if rested && !caught && quarry.is_some_and(|(there, _)| notices(there, brief.sight, State::Chase)) => {
                (State::Chase, "it sees its quarry")
            }
            State::Chase => (State::Idle, "it has lost its quarry"),
            State::GoTo if brief.to.is_none() => (State::Idle, "it has no goal"),
            State::GoTo if crowded_out => (State::Idle, "others have filled its goal"),
            State::GoTo if self.is_at_end() && self.ends_short() => (State::Idle, "it can get no nearer"),
            State::GoTo if self.is_at_end() => (State::Idle, "it has arrived"),
            _ if brief.to.is_some() && mind.post.is_none() => (State::GoTo, "it has a goal"),
            State::Wander if !brief.wanders || self.is_at_end() || self.temper.is_out_of_patience() => {
                (State::Idle, "its stroll is over")
            }
            State::Idle if shoved && mind.seconds >= REST * f64::from(1 + mind.returns) => {
                (State::GoTo, "it has been moved off its goal")
            }
            State::Idle if rested && brief.wanders => (State::Wander, "it has rested"),
            _ => return None,
        };
        Some(Change { to, why })
    }

    /// Whether it is on the end of its path, or as near as others let it come.
    fn is_at_end(&self) -> bool {
        let near = self.distance_left().is_some_and(|left| left < 0.5 * self.brief.radius);
        self.follower().is_some_and(|follower| follower.has_arrived(&self.body))
            || (near && (self.is_hindered() || self.is_dawdling()))
    }

    fn ends_short(&self) -> bool {
        self.brief.to.is_some_and(|goal| goal.distance(self.body.position) > 2.0 * self.brief.radius)
    }

    /// Whether a refuge has nearly been reached, or the threat would get there first.
    fn is_spent(&self, refuge: DVec2, threat: DVec2) -> bool {
        refuge.distance(self.body.position) > refuge.distance(threat)
            || self.distance_left().is_some_and(|left| left < 3.0 * self.brief.radius)
    }

    /// The best of some random places on its own island, within its sight.
    fn best_place(&mut self, merit: impl Fn(DVec2) -> f64) -> DVec2 {
        let (mesh, at, rng) = (self.brief.ground.mesh(), self.body.position, &mut self.mind.rng);
        let island = mesh.spots(at).next().map(|spot| mesh.island(spot.triangle));
        let reach = self.brief.sight.min(mesh.bounds().extent());
        let places = (0..CHOICES).map(|_| at + DVec2::random_direction(rng) * reach * rng.random_range(0.1..1.0));
        let reachable =
            places.filter_map(|place| mesh.locate(place)).filter(|spot| Some(mesh.island(spot.triangle)) == island);
        reachable.map(|spot| spot.at).max_by(|a, b| merit(*a).total_cmp(&merit(*b))).unwrap_or(at)
    }
}
