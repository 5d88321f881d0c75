//! Combines behaviours into one wish. A controller is plain data, saved in the scene.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Behaviour, Memory, Situation, Surroundings, Target, Vector};
use crate::geometry::MAX_COORDINATE;
use crate::machine::{Layer, Observer, Role, View};

/// How the behaviours share the say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blend {
    /// Each has a say in proportion to its weight times its urgency.
    #[default]
    Weight,
    /// Each in turn takes its weight times its urgency from a total of 1, until nothing is left.
    Priority,
}

/// A behaviour with its weight.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule<V> {
    /// What to do.
    pub behaviour: Behaviour<V>,
    /// How much it counts: 1 if left out.
    pub weight: Option<f64>,
}

impl<V> From<Behaviour<V>> for Rule<V> {
    fn from(behaviour: Behaviour<V>) -> Self {
        Self { behaviour, weight: None }
    }
}

/// What one behaviour asked for on a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull<V> {
    /// The behaviour's name.
    pub name: &'static str,
    /// The velocity that it wanted.
    pub velocity: V,
    /// The say that it had. The wish is the mean of the velocities, weighted by this.
    pub say: f64,
}

impl<V: Vector> Pull<V> {
    /// Lists a tick's pulls by their share of the say, and draws each as the way that it would go in a second.
    pub fn show(pulls: &[Self], at: V, view: &mut View) {
        let total: f64 = pulls.iter().map(|pull| pull.say).sum();
        for (index, pull) in (3..=u8::MAX).zip(pulls.iter().filter(|pull| pull.say > 0.0)) {
            view.drawn_variable(pull.name, format!("{:.0}%", 100.0 * pull.say / total), Role::Series(index));
            view.sketch.on(Layer::new("Behaviours", Role::Series(index))).arrow(at, at + pull.velocity);
        }
    }
}

/// An agent's behaviours. With none, it follows its path.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Controller<V> {
    /// How they are combined: by weight if left out.
    pub blend: Option<Blend>,
    /// The behaviours, the most important first.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule<V>>,
}

impl<V: Vector> Controller<V> {
    /// A controller whose behaviours all have weight 1.
    pub fn new(blend: Blend, behaviours: impl IntoIterator<Item = Behaviour<V>>) -> Self {
        Self { blend: Some(blend), rules: behaviours.into_iter().map(Rule::from).collect() }
    }

    /// The velocity that the behaviours want together: zero if none has an opinion. Each that has a say is reported.
    pub fn wish(
        &self,
        now: &Situation<V, impl Surroundings<V>>,
        memory: &mut Memory<V>,
        observer: &mut impl Observer<Pull<V>>,
    ) -> V {
        if self.rules.is_empty() {
            return now.path.unwrap_or(V::ZERO);
        }
        let budget = if self.blend == Some(Blend::Priority) { 1.0 } else { f64::INFINITY };
        let (mut sum, mut total) = (V::ZERO, 0.0);
        for Rule { behaviour, weight } in &self.rules {
            if total >= budget {
                break;
            }
            let Some((velocity, urgency)) = behaviour.wish(now, memory) else { continue };
            let say = (weight.unwrap_or(1.0) * urgency).min(budget - total);
            observer.on(Pull { name: behaviour.name(), velocity, say });
            sum += velocity * say;
            total += say;
        }
        if total > 0.0 { sum / total } else { V::ZERO }
    }

    /// The same controller with its fixed points moved, or lifted from the plan into space.
    pub fn map<W>(&self, place: impl Fn(V) -> W) -> Controller<W> {
        let rules = self.rules.iter().map(|rule| Rule { behaviour: rule.behaviour.map(&place), weight: rule.weight });
        Controller { blend: self.blend, rules: rules.collect() }
    }

    /// Follows the removal of agents: `renumber` gives an agent's new number. Rules about one that is gone go too.
    pub fn renumber(&mut self, renumber: impl Fn(u32) -> Option<u32>) {
        self.rules.retain_mut(|rule| {
            rule.behaviour.parts().0.into_iter().all(|target| match target {
                Target::Agent(id) => renumber(*id).map(|new| *id = new).is_some(),
                _ => true,
            })
        });
    }

    /// The agents that the behaviours name.
    pub fn agents(&self) -> impl Iterator<Item = u32> {
        let targets = self.rules.iter().flat_map(|rule| {
            let mut behaviour = rule.behaviour;
            behaviour.parts().0.into_iter().map(|target| *target).collect::<Vec<_>>()
        });
        targets.filter_map(|target| if let Target::Agent(id) = target { Some(id) } else { None })
    }

    /// What is wrong with a controller that was read from a file, in a lab of so many agents.
    pub fn fault(&self, agents: usize) -> Option<String> {
        let is_size = |number: f64| (0.0..=MAX_COORDINATE).contains(&number);
        self.rules.iter().enumerate().find_map(|(index, rule)| {
            let mut behaviour = rule.behaviour;
            let (targets, range) = behaviour.parts();
            let bad_target = targets.iter().find_map(|target| match **target {
                Target::Agent(id) if id as usize >= agents => Some(format!("there is no agent {id}")),
                Target::Point(point) if !is_size(point.length()) => Some("its point is out of range".to_owned()),
                _ => None,
            });
            let bad_size = [("weight", rule.weight), ("range", range.and_then(|range| *range))]
                .into_iter()
                .find(|(_, size)| size.is_some_and(|size| !is_size(size)))
                .map(|(name, _)| format!("its {name} must be from 0 to {MAX_COORDINATE:e}"));
            Some(format!("rules[{index}]: {}", bad_target.or(bad_size)?))
        })
    }
}
