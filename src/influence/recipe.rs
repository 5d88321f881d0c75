//! Recipes: tactical questions as data (Mark, "Modular Tactical Influence Maps", Game AI Pro 2, 2015).

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Curve, LayerName, PROXIMITY, THREAT};
use crate::machine::Num;

/// What an operation reads. A word is a kind of layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// The asker's own team, the asker included.
    Allies(String),
    /// Every other team, and the neutral layer.
    Enemies(String),
    /// All teams, and the neutral layer.
    Everyone(String),
    /// One team.
    Team(u8, String),
    /// How hemmed in a cell is: 0 in the open, about a half beside a wall, 1 in a corner.
    Walls,
    /// 1 everywhere.
    Constant,
}

impl Source {
    /// Whether it includes a layer, for an asker of some team.
    pub fn includes(&self, layer: &LayerName, team: Option<u8>) -> bool {
        let (is_whose, kind) = match self {
            Self::Allies(kind) => (layer.team == team, kind),
            Self::Enemies(kind) => (layer.team != team, kind),
            Self::Everyone(kind) => (true, kind),
            Self::Team(only, kind) => (layer.team == Some(*only), kind),
            Self::Walls | Self::Constant => return false,
        };
        is_whose && layer.kind == *kind
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Allies(kind) => write!(f, "allied {kind}"),
            Self::Enemies(kind) => write!(f, "enemy {kind}"),
            Self::Everyone(kind) => write!(f, "all {kind}"),
            Self::Team(team, kind) => write!(f, "team {team} {kind}"),
            Self::Walls => f.write_str("walls"),
            Self::Constant => f.write_str("constant"),
        }
    }
}

/// One change to every cell of a working map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    /// Adds a source times a weight.
    Add(Source, f64),
    /// Multiplies by a source.
    Multiply(Source),
    /// Takes each value from 1.
    Invert,
    /// Stretches the values to run from 0 to 1. A flat map becomes 0.
    Normalise,
    /// Cuts the values to a least and a greatest.
    Clamp(f64, f64),
    /// Takes out the asker's own influence of a kind. Give the weight that its layer was added with.
    RemoveOwn(String, f64),
    /// Multiplies by a curve of the walking distance from the map's centre.
    Interest(Curve),
}

impl Operation {
    /// Which kind of operation it is, counted from 0 in the order above.
    pub fn rank(&self) -> usize {
        match self {
            Self::Add(..) => 0,
            Self::Multiply(_) => 1,
            Self::Invert => 2,
            Self::Normalise => 3,
            Self::Clamp(..) => 4,
            Self::RemoveOwn(..) => 5,
            Self::Interest(_) => 6,
        }
    }
}

impl std::fmt::Display for Operation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let term = |weight: f64| format!("{} {}", if weight < 0.0 { "−" } else { "+" }, Num(weight.abs()));
        match self {
            Self::Add(Source::Constant, weight) => f.write_str(&term(*weight)),
            Self::Add(source, weight) => write!(f, "{} {source}", term(*weight)),
            Self::Multiply(source) => write!(f, "× {source}"),
            Self::Invert => f.write_str("invert"),
            Self::Normalise => f.write_str("normalise"),
            Self::Clamp(least, most) => write!(f, "clamp {} to {}", Num(*least), Num(*most)),
            Self::RemoveOwn(kind, weight) => write!(f, "{} own {kind}", term(-*weight)),
            Self::Interest(curve) => write!(f, "× {} interest", curve.name()),
        }
    }
}

/// What is read off a finished working map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pick {
    /// The best cell is the one with the highest value.
    Highest,
    /// The best cell is the one with the lowest value.
    Lowest,
    /// The total: each value times its cell's area, so that it does not depend on the size of the cells.
    Sum,
}

/// Where a unit centres a working map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Around {
    /// On itself.
    #[default]
    Unit,
    /// On the unit that it guards or chases, or on its start if there is none.
    Target,
}

/// How to build a working map, and what to read off it.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// What units call it.
    pub name: String,
    /// How far the map goes from its centre, on foot.
    pub radius: f64,
    /// Its centre. Left out, the unit.
    pub around: Option<Around>,
    /// What is done to a map of zeros, in order.
    pub steps: Vec<Operation>,
    /// What is read off.
    pub pick: Pick,
    /// The answer is yes if what is read off is at least this, or for `Lowest` at most. Left out, it is always yes.
    pub threshold: Option<f64>,
    /// The share of the map's range by which a cell must beat the last choice. Left out, [`Recipe::STICKINESS`].
    pub stickiness: Option<f64>,
}

impl Recipe {
    /// The stickiness of a recipe that gives none.
    pub const STICKINESS: f64 = 0.04;

    /// A recipe round the unit, with no threshold.
    pub fn new(name: &str, radius: f64, steps: impl Into<Vec<Operation>>, pick: Pick) -> Self {
        Self { name: name.into(), radius, around: None, steps: steps.into(), pick, threshold: None, stickiness: None }
    }

    /// The recipes that every scene has. `scale` is about a stride: 1 in metres.
    pub fn standard(scale: f64) -> Vec<Self> {
        use Operation::{Add, Interest, Normalise, RemoveOwn};
        use Pick::{Highest, Lowest, Sum};
        let danger = || Add(Source::Enemies(THREAT.into()), 1.0);
        let foes = || Add(Source::Enemies(PROXIMITY.into()), 1.0);
        let friends = |weight| Add(Source::Allies(PROXIMITY.into()), weight);
        let not_me = |weight| RemoveOwn(PROXIMITY.into(), weight);
        let recipe = |name, radius: f64, steps: &[Operation], pick| Self::new(name, radius * scale, steps, pick);
        let over = |threshold, recipe| Self { threshold: Some(threshold), ..recipe };
        let on_target = |recipe| Self { around: Some(Around::Target), ..recipe };
        let guard =
            [danger(), Normalise, Add(Source::Constant, 0.4), Interest(Curve::Ring(0.15)), friends(-0.9), not_me(-0.9)];
        vec![
            over(0.1, recipe("too dangerous", 2.0, &[danger()], Highest)),
            recipe("safe place", 12.0, &[danger(), Add(Source::Walls, 0.3)], Lowest),
            on_target(over(0.1, recipe("ally threatened", 4.0, &[danger()], Highest))),
            on_target(recipe("stand guard", 7.0, &guard, Highest)),
            over(0.55, recipe("break off", 1.5, &[danger()], Highest)),
            over(50.0 * scale * scale, recipe("area spell", 7.0, &[foes()], Sum)),
            over(1.4, recipe("dumb grenade", 16.0, &[foes()], Highest)),
            over(1.4, recipe("smart grenade", 16.0, &[foes(), friends(-20.0)], Highest)),
            recipe("spread out", 6.0, &[friends(1.0), not_me(1.0), Add(Source::Walls, 0.1)], Lowest),
        ]
    }
}
