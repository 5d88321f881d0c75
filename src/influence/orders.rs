//! All that a battle is given: its ground, its paint, and each unit's orders.

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Curve, Ground, Imprint, LayerName, PROXIMITY, Painting, Question, Recipe, THREAT, TRAIL};
use crate::steering::{Controller, Limits};

/// What a unit is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Duty {
    /// Keeps to where there is least enemy influence.
    Flee,
    /// Stands between a fleeing unit and what threatens it.
    Defend,
    /// Goes for a fleeing unit, unless it is too well defended.
    Attack,
}

impl Duty {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Flee, Self::Defend, Self::Attack];

    /// Its name in tracks.
    pub fn name(self) -> &'static str {
        ["flee", "defend", "attack"][self as usize]
    }

    /// The team that it is usually on.
    pub fn team(self) -> u8 {
        (self == Self::Attack).into()
    }

    /// Its usual top speed. `scale` is about a stride, here and below.
    pub fn speed(self, scale: f64) -> f64 {
        [4.2, 6.5, 5.0][self as usize] * scale
    }

    /// Its usual imprints.
    pub fn imprints(self, scale: f64) -> Vec<Imprint> {
        let threat = [None, Some(8.0), Some(20.0)][self as usize]
            .map(|radius| Imprint::new(THREAT, radius * scale, Curve::Linear));
        let trail = Imprint { strength: Some(0.3), fade: Some(3.0), ..Imprint::new(TRAIL, 2.0 * scale, Curve::Linear) };
        threat.into_iter().chain([Imprint::new(PROXIMITY, 4.0 * scale, Curve::Polynomial(2.0)), trail]).collect()
    }

    /// The standard recipe that usually says whether it is in trouble.
    pub fn alarm(self) -> &'static str {
        ["too dangerous", "ally threatened", "break off"][self as usize]
    }

    /// The standard recipe that usually says where it goes. An attacker needs none: it goes for its prey.
    pub fn recipe(self) -> Option<&'static str> {
        [Some("safe place"), Some("stand guard"), None][self as usize]
    }
}

/// A spell or a grenade. It goes off on the chosen cell whenever its recipe says yes, and hits are only counted.
#[derive(Clone, Debug)]
pub struct Weapon {
    /// Where to aim, and whether it is worth it.
    pub question: Arc<Question>,
    /// The radius that it hits.
    pub blast: f64,
    /// The seconds between uses.
    pub cooldown: f64,
}

/// One unit, as it is sent in.
#[derive(Clone, Debug)]
pub struct Orders {
    /// What it is for.
    pub duty: Duty,
    /// Whose side it is on.
    pub team: u8,
    /// Where it starts.
    pub home: DVec2,
    /// How it can move.
    pub limits: Limits,
    /// What it spreads.
    pub imprints: Vec<Imprint>,
    /// The unit that it guards or chases. With none, the nearest that flees.
    pub target: Option<usize>,
    /// Whether it is in trouble.
    pub alarm: Option<Arc<Question>>,
    /// Where it should go.
    pub place: Option<Arc<Question>>,
    /// What it can throw or cast.
    pub weapon: Option<Weapon>,
    /// How many steps an attacker would go out of its way to avoid one in a threat of 1.
    pub caution: f64,
    /// How it follows its path.
    pub steering: Controller<DVec2>,
}

/// Everything that a [`Battle`](super::Battle) is given.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The grid.
    pub ground: Arc<Ground>,
    /// What the user has painted on it.
    pub painting: Arc<Painting>,
    /// The recipes that units can be given.
    pub questions: Vec<Arc<Question>>,
    /// The units.
    pub units: Vec<Orders>,
    /// About a stride. A catch is made from this near.
    pub scale: f64,
    /// The seconds between looks at which units have changed cell.
    pub period: f64,
    /// The most stamps that are painted in a tick.
    pub budget: usize,
    /// How many seconds ahead the second half of a stamp goes.
    pub lead: f64,
    /// The seconds between a unit's decisions.
    pub reaction: f64,
    /// The seed of the steering.
    pub seed: u64,
    /// The layers to draw, with their weights. With none, every threat is drawn, team 0's as negative.
    pub shown: Option<Vec<(LayerName, f64)>>,
    /// Whether to draw their contours.
    pub contours: bool,
}

impl Setup {
    /// A setup with no units, the standard recipes, and the usual timings.
    pub fn new(ground: Arc<Ground>, scale: f64) -> Self {
        let questions =
            Recipe::standard(scale).into_iter().map(|recipe| Arc::new(Question::new(recipe, &ground))).collect();
        let (painting, units, shown, contours) = Default::default();
        let (period, budget, lead, reaction) = (Self::PERIOD, Self::BUDGET, Self::LEAD, Self::REACTION);
        Self { ground, painting, questions, units, scale, period, budget, lead, reaction, seed: 1, shown, contours }
    }

    /// The usual `period`.
    pub const PERIOD: f64 = 0.1;
    /// The usual `budget`.
    pub const BUDGET: usize = 1000;
    /// The usual `lead`.
    pub const LEAD: f64 = 0.5;
    /// The usual `reaction`.
    pub const REACTION: f64 = 0.2;

    /// The recipe of this name.
    pub fn question(&self, name: &str) -> Option<Arc<Question>> {
        self.questions.iter().find(|question| question.recipe().name == name).cloned()
    }

    /// The usual orders for a duty.
    pub fn orders(&self, duty: Duty, home: DVec2) -> Orders {
        Orders {
            duty,
            team: duty.team(),
            home,
            limits: Limits::for_speed(duty.speed(self.scale)),
            imprints: duty.imprints(self.scale),
            target: None,
            alarm: self.question(duty.alarm()),
            place: duty.recipe().and_then(|name| self.question(name)),
            weapon: None,
            caution: 0.0,
            steering: Controller::default(),
        }
    }

    /// A layer's weight in the picture.
    pub fn weight(&self, layer: &LayerName) -> f64 {
        match &self.shown {
            Some(shown) => shown.iter().filter(|(name, _)| name == layer).map(|(_, weight)| weight).sum(),
            None if layer.kind != THREAT => 0.0,
            None if layer.team == Some(0) => -1.0,
            None => 1.0,
        }
    }
}
