//! What one unit makes of its recipes' answers: a small state machine for each duty.

use std::sync::Arc;

use glam::DVec2;

use super::{Battle, BattleEvent, ticks_in};
use crate::influence::{Around, Asker, Choice, Decision, Duty, Ground, Orders, Question, SourceId, Spread};
use crate::machine::{Machine, Observer};
use crate::steering::{Body, Follower, Memory};

/// How long an attacker rests at its start before it tries again, in seconds.
const REST: f64 = 1.0;
/// How near an attacker has to get, in strides.
const GRASP: f64 = 1.2;
/// How far along a route by threat an attacker heads, in strides.
const FLANK_AHEAD: f64 = 6.0;

/// What a unit is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// A fleeing unit sees no danger, and strolls to the best place.
    Calm,
    /// It is in danger, and runs.
    Fleeing,
    /// It is in danger, and nowhere within reach is better.
    Cornered,
    /// A defender's ward is safe.
    Guarding,
    /// Its ward is threatened.
    Blocking,
    /// An attacker goes for its prey.
    Chasing,
    /// It met too much resistance, and walks back to its start.
    Retreating,
    /// It made a catch, and walks back to its start.
    Returning,
    /// It rests, has no prey, or is threatened where it stands.
    Waiting,
}

impl State {
    /// What it is called, in lower case.
    pub fn name(self) -> &'static str {
        ["calm", "fleeing", "cornered", "guarding", "blocking", "chasing", "retreating", "returning", "waiting"]
            [self as usize]
    }

    /// The share of its top speed that a unit uses.
    pub(super) fn pace(self) -> f64 {
        if self == Self::Calm { 0.6 } else { 1.0 }
    }
}

/// The three things that a unit asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ask {
    Alarm,
    Place,
    Weapon,
}

/// One unit of a [`Battle`].
#[derive(Clone, Debug)]
pub struct Unit {
    /// Where it is and how it moves.
    pub body: Body<DVec2>,
    /// What it is doing.
    pub state: State,
    /// The unit that it guards or chases.
    pub target: Option<usize>,
    /// How many enemies, and how many allies, its weapon has hit.
    pub hits: [u32; 2],
    pub(super) source: SourceId,
    pub(super) path: Follower<DVec2>,
    /// An attacker's route by threat.
    pub(super) flank: Arc<[DVec2]>,
    pub(super) memory: Memory<DVec2>,
    /// Its latest answer to each [`Ask`].
    pub(super) decisions: [Option<Arc<Decision>>; 3],
    /// The ticks until which it rests, and until which its weapon cools.
    rests_until: u64,
    cools_until: u64,
}

impl Unit {
    pub(super) fn new(orders: &Orders, source: SourceId, seed: u64) -> Self {
        let state = [State::Calm, State::Guarding, State::Waiting][orders.duty as usize];
        let (body, path, memory) = (Body::at(orders.home), Follower::new([], 1.0), Memory::new(seed));
        let (target, hits, flank, decisions, rests_until, cools_until) = Default::default();
        Self { body, state, target, hits, source, path, flank, memory, decisions, rests_until, cools_until }
    }

    /// Its latest decisions: whether it is in trouble, where to go, and whether to use its weapon.
    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = &Decision> {
        self.decisions.iter().flatten().map(|decision| &**decision)
    }

    /// Steps out of any wall that has been drawn over it, and forgets its way.
    pub(super) fn settle(&mut self, ground: &Ground) {
        self.body.position = ground.mesh().nearest(self.body.position).map_or(self.body.position, |spot| spot.at);
        self.path = Follower::new([], 1.0);
    }

    /// Whether it has yet to decide where to go.
    pub(super) fn is_fresh(&self) -> bool {
        self.path.goal().is_none()
    }
}

impl Battle {
    pub(super) fn decide(&mut self, index: usize, observer: &mut impl Observer<BattleEvent>) {
        let setup = Arc::clone(&self.setup);
        let orders = &setup.units[index];
        let given = orders.target.filter(|target| *target < self.units.len() && *target != index);
        self.units[index].target = match orders.duty {
            Duty::Flee => given,
            Duty::Defend => given.or_else(|| self.nearest(index, Duty::Flee, true)),
            Duty::Attack => given.or_else(|| self.nearest(index, Duty::Flee, false)),
        };
        let alarm = self.ask(index, Ask::Alarm, orders.alarm.as_ref());
        let place = self.ask(index, Ask::Place, orders.place.as_ref()).filter(|place| place.yes);
        observer.on(BattleEvent::Decided(index));

        let (here, alarmed) = (self.units[index].body.position, alarm.is_some_and(|alarm| alarm.yes));
        let place = place.map(|place| setup.ground.anchor(place.cell));
        let is_there = place.is_none_or(|place| place.distance(here) < setup.ground.side());
        let state = match orders.duty {
            Duty::Flee if !alarmed => State::Calm,
            Duty::Flee if is_there => State::Cornered,
            Duty::Flee => State::Fleeing,
            Duty::Defend if alarmed => State::Blocking,
            Duty::Defend => State::Guarding,
            Duty::Attack => self.attacker_state(index, alarmed),
        };
        if std::mem::replace(&mut self.units[index].state, state) != state {
            self.tell(
                BattleEvent::Changed { unit: index, state, alarm: alarm.map_or(0.0, |alarm| alarm.value) },
                observer,
            );
        }
        self.units[index].flank = Arc::default();
        let goal = match state {
            State::Chasing => self.approach(index, place),
            State::Retreating | State::Returning => orders.home,
            State::Waiting => here,
            _ => place.unwrap_or(here),
        };
        self.head_for(index, goal);
        self.try_weapon(index, observer);
    }

    fn attacker_state(&mut self, index: usize, alarmed: bool) -> State {
        let unit = &mut self.units[index];
        let is_home = unit.path.remaining() < self.setup.scale;
        match unit.state {
            State::Chasing if alarmed => State::Retreating,
            State::Retreating | State::Returning if is_home && !unit.is_fresh() => {
                unit.rests_until = self.ticks + ticks_in(REST);
                State::Waiting
            }
            State::Retreating | State::Returning => unit.state,
            _ if alarmed || unit.target.is_none() || self.ticks < unit.rests_until => State::Waiting,
            _ => State::Chasing,
        }
    }

    /// Where an attacker heads: for the place that it chose or for its prey, or some way along the safest route there.
    fn approach(&mut self, index: usize, place: Option<DVec2>) -> DVec2 {
        let (orders, here) = (&self.setup.units[index], self.units[index].body.position);
        let goal = place.or(self.units[index].target.map(|prey| self.units[prey].body.position)).unwrap_or(here);
        let route =
            (orders.caution > 0.0).then(|| self.maps.route_by_threat(Some(orders.team), here, goal, orders.caution));
        let Some(route) = route.flatten() else { return goal };
        let ahead = route.get((FLANK_AHEAD * self.setup.scale / self.setup.ground.side()) as usize + 1).copied();
        self.units[index].flank = route.into();
        ahead.unwrap_or(goal)
    }

    fn head_for(&mut self, index: usize, goal: DVec2) {
        let (unit, mesh) = (&mut self.units[index], self.setup.ground.mesh());
        if unit.path.goal() == Some(goal) && !unit.path.is_lost() {
            return;
        }
        let (here, look_ahead) = (unit.body.position, self.setup.units[index].limits.look_ahead());
        let points = if mesh.sees(here, goal) { vec![here, goal] } else { self.finder.find(here, goal).points };
        let points = if points.is_empty() { vec![here] } else { points };
        unit.path = Follower::new(points, look_ahead).widened(self.setup.scale / 2.0, &**mesh);
    }

    /// A recipe's answer as things stand, and the unit that it is for: the one given, or else one that uses the recipe.
    pub fn preview(&self, recipe: &str, unit: Option<usize>) -> Option<(usize, Decision)> {
        let user = || self.units.iter().position(|unit| unit.decisions().any(|made| made.recipe().name == recipe));
        let index = Some(unit.or_else(user).unwrap_or(0)).filter(|index| *index < self.units.len())?;
        let question = self.setup.question(recipe)?;
        let mut decision = Decision::ask(&self.maps, &question, self.asker(index, &question), &mut Spread::default());
        decision.run();
        Some((index, decision))
    }

    fn asker(&self, index: usize, question: &Question) -> Asker {
        let (orders, unit) = (&self.setup.units[index], &self.units[index]);
        let around = match question.recipe().around.unwrap_or_default() {
            Around::Unit => unit.body.position,
            Around::Target => unit.target.map_or(orders.home, |target| self.units[target].body.position),
        };
        Asker { team: Some(orders.team), source: Some(unit.source), at: unit.body.position, around, previous: None }
    }

    /// Answers one of a unit's questions, and keeps the working.
    fn ask(&mut self, index: usize, ask: Ask, question: Option<&Arc<Question>>) -> Option<Choice> {
        let mut slot = self.units[index].decisions[ask as usize].take();
        let previous =
            slot.as_ref().filter(|_| ask == Ask::Place).and_then(|last| last.choice()).map(|choice| choice.cell);
        let (question, asker) = (question?, Asker { previous, ..self.asker(index, question?) });
        // A checkpoint may still hold the last decision, which then has to be left as it is.
        match slot.as_mut().and_then(Arc::get_mut) {
            Some(decision) => decision.ask_again(&self.maps, question, asker, &mut self.spread),
            None => slot = Some(Arc::new(Decision::ask(&self.maps, question, asker, &mut self.spread))),
        }
        let decision = self.units[index].decisions[ask as usize].insert(slot?);
        Arc::make_mut(decision).run();
        decision.choice()
    }

    fn try_weapon(&mut self, index: usize, observer: &mut impl Observer<BattleEvent>) {
        let setup = Arc::clone(&self.setup);
        let (orders, weapon) = (&setup.units[index], setup.units[index].weapon.as_ref());
        if weapon.is_some() && self.ticks < self.units[index].cools_until {
            return;
        }
        let aim = self.ask(index, Ask::Weapon, weapon.map(|weapon| &weapon.question));
        let Some((weapon, aim)) = weapon.zip(aim.filter(|aim| aim.yes)) else { return };
        let (at, mut hits) = (setup.ground.anchor(aim.cell), [0, 0]);
        for (other, (unit, theirs)) in self.units.iter().zip(&setup.units).enumerate() {
            let there = unit.body.position;
            if other != index && there.distance(at) < weapon.blast && setup.ground.mesh().sees(at, there) {
                hits[usize::from(theirs.team == orders.team)] += 1;
            }
        }
        let unit = &mut self.units[index];
        unit.cools_until = self.ticks.saturating_add(ticks_in(weapon.cooldown));
        unit.hits = [unit.hits[0] + hits[0], unit.hits[1] + hits[1]];
        self.blasts.push((self.ticks, at, weapon.blast));
        self.tell(BattleEvent::Fired { unit: index, at, hits }, observer);
    }

    pub(super) fn try_catch(&mut self, index: usize, observer: &mut impl Observer<BattleEvent>) {
        let unit = &self.units[index];
        let Some(prey) = unit.target.filter(|_| unit.state == State::Chasing) else { return };
        let (here, there) = (unit.body.position, self.units[prey].body.position);
        if here.distance(there) < GRASP * self.setup.scale && self.setup.ground.mesh().sees(here, there) {
            self.catches += 1;
            self.units[index].state = State::Returning;
            self.head_for(index, self.setup.units[index].home);
            self.tell(BattleEvent::Caught { unit: index, prey }, observer);
        }
    }
}
