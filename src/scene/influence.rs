//! The Influence lab's section of a scene, and the machines that it makes.

mod study;
mod validate;

use std::sync::Arc;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub(super) use study::InfluenceStudy;

use super::navmesh::NavmeshSettings;
use super::{LabError, Plan, Scene};
use crate::influence::{
    Duty, Ground, Imprint, LayerName, Orders, Painting, Pick, Question, Recipe, Setup, Stamping, Stroke, Template,
    Weapon,
};
use crate::navmesh::NavMesh;
use crate::steering::{Controller, Limits};

/// The grid, the units, their recipes, and the paint.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InfluenceSettings {
    /// The side of a cell.
    pub cell: Option<f64>,
    /// The units' radius.
    pub radius: Option<f64>,
    /// The seconds between looks at which units have changed cell.
    pub period: Option<f64>,
    /// The most stamps that are painted in a tick.
    pub budget: Option<u32>,
    /// How many seconds ahead of a unit the second half of its stamps goes.
    pub lead: Option<f64>,
    /// The seconds between a unit's decisions.
    pub reaction: Option<f64>,
    /// The layers that are drawn.
    pub show: Option<Vec<Shown>>,
    /// Whether their contours are drawn.
    pub contours: Option<bool>,
    /// One stamp to step through, in place of the simulation.
    pub stamp: Option<LoneStamp>,
    /// The units. Left out, a small squad and its attackers.
    pub units: Option<Vec<UnitSettings>>,
    /// Recipes besides the standard ones, or in place of those of the same name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recipes: Vec<Recipe>,
    /// The strokes of the brush.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paint: Vec<Stroke>,
}

/// One layer of the picture.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shown {
    /// Its team. Left out, the neutral layer.
    pub team: Option<u8>,
    /// Its kind.
    pub kind: String,
    /// Its weight. Left out, 1.
    pub weight: Option<f64>,
}

/// A stamp that belongs to no unit.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoneStamp {
    /// Where it spreads from.
    pub at: DVec2,
    /// What spreads. Left out, an attacker's threat.
    pub imprint: Option<Imprint>,
}

impl LoneStamp {
    /// What spreads.
    pub fn imprint(&self, scale: f64) -> Imprint {
        self.imprint.clone().unwrap_or_else(|| Duty::Attack.imprints(scale).swap_remove(0))
    }
}

/// One unit. What is left out follows from its role.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitSettings {
    /// What it is for.
    pub role: Duty,
    /// Where it starts.
    pub at: DVec2,
    /// Whose side it is on.
    pub team: Option<u8>,
    /// Its top speed.
    pub speed: Option<f64>,
    /// The unit that it guards or chases, counted from 0.
    pub target: Option<u32>,
    /// The recipe that says whether it is in trouble.
    pub alarm: Option<String>,
    /// The recipe that says where it goes.
    pub recipe: Option<String>,
    /// How far an attacker goes out of its way to avoid threat.
    pub caution: Option<f64>,
    /// A spell or a grenade.
    pub weapon: Option<WeaponSettings>,
    /// What it spreads.
    pub imprints: Option<Vec<Imprint>>,
    /// How it follows its path.
    pub steering: Option<Controller<DVec2>>,
}

/// A spell or a grenade.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeaponSettings {
    /// The recipe that says where, and whether it is worth it.
    pub recipe: String,
    /// The radius that it hits.
    pub blast: Option<f64>,
    /// The seconds between uses.
    pub cooldown: Option<f64>,
}

impl WeaponSettings {
    /// The cooldown of a weapon that gives none.
    pub const COOLDOWN: f64 = 2.0;

    /// The blast of one that gives none: all that a sum covers, or else a little less than a unit's proximity.
    pub fn usual_blast(recipe: &Recipe, scale: f64) -> f64 {
        if recipe.pick == Pick::Sum { recipe.radius } else { 3.5 * scale }
    }
}

impl UnitSettings {
    /// A unit with nothing else set.
    pub fn new(role: Duty, at: DVec2) -> Self {
        let (team, speed, target, alarm, recipe, caution, weapon, imprints, steering) = Default::default();
        Self { role, at, team, speed, target, alarm, recipe, caution, weapon, imprints, steering }
    }

    fn orders(&self, setup: &Setup) -> Orders {
        let usual = setup.orders(self.role, self.at);
        let named = |name: &Option<String>| name.as_ref().and_then(|name| setup.question(name));
        let weapon = self.weapon.as_ref().and_then(|weapon| {
            let question = setup.question(&weapon.recipe)?;
            let blast = weapon.blast.unwrap_or(WeaponSettings::usual_blast(question.recipe(), setup.scale));
            Some(Weapon { question, blast, cooldown: weapon.cooldown.unwrap_or(WeaponSettings::COOLDOWN) })
        });
        Orders {
            team: self.team.unwrap_or(usual.team),
            limits: self.speed.map_or(usual.limits, Limits::for_speed),
            imprints: self.imprints.clone().unwrap_or(usual.imprints),
            target: self.target.map(|target| target as usize),
            alarm: named(&self.alarm).or(usual.alarm),
            place: named(&self.recipe).or(usual.place),
            weapon,
            caution: self.caution.unwrap_or(usual.caution),
            steering: self.steering.clone().unwrap_or_default(),
            ..usual
        }
    }
}

impl InfluenceSettings {
    /// The most units that a scene may have.
    pub const MAX_UNITS: usize = 20_000;

    /// The side of a cell: by default a hundredth of the level.
    pub fn cell(&self, plan: &Plan) -> f64 {
        self.cell.unwrap_or(plan.unit())
    }

    /// About a stride, which the default speeds and radii are multiples of. It is a hundredth of the level, unless the
    /// cells are so fine or so coarse that it has to follow them.
    pub fn scale(&self, plan: &Plan) -> f64 {
        plan.unit().min(4.0 * self.cell(plan)).max(self.cell(plan) / 2.0)
    }

    /// The recipes that units can name: the standard ones, as the scene has changed them, and then its own.
    pub fn all_recipes(&self, plan: &Plan) -> Vec<Recipe> {
        let mut all = Recipe::standard(self.scale(plan));
        for own in &self.recipes {
            match all.iter_mut().find(|known| known.name == own.name) {
                Some(known) => known.clone_from(own),
                None => all.push(own.clone()),
            }
        }
        all
    }

    /// Makes the units that name one recipe name another, or go back to their usual one.
    pub fn rename_recipe(&mut self, old: &str, new: Option<String>) {
        for unit in self.units.iter_mut().flatten() {
            let names = [&mut unit.alarm, &mut unit.recipe].into_iter();
            for name in names.filter(|name| name.as_deref() == Some(old)) {
                name.clone_from(&new);
            }
            if let Some(weapon) = unit.weapon.take_if(|weapon| weapon.recipe == old) {
                unit.weapon = new.clone().map(|recipe| WeaponSettings { recipe, ..weapon });
            }
        }
    }

    /// The units. Where none are listed, a squad stands in the middle of the level and attackers at its ends.
    pub fn units(&self, mesh: &NavMesh, scale: f64) -> Vec<UnitSettings> {
        self.units.clone().unwrap_or_else(|| {
            let ends = NavmeshSettings::default().ends(mesh);
            let island = mesh.nearest(ends[0]).map(|spot| mesh.island(spot.triangle));
            let free = |at| {
                mesh.nearest_among(at, |triangle| Some(mesh.island(triangle)) == island).map_or(at, |spot| spot.at)
            };
            let middle = free(mesh.bounds().center());
            let guards =
                [dvec2(-3.0, -2.0), dvec2(3.0, 2.0)].map(|offset| (Duty::Defend, free(middle + offset * scale)));
            let all = [(Duty::Flee, middle)].into_iter().chain(guards).chain(ends.map(|at| (Duty::Attack, at)));
            all.map(|(role, at)| UnitSettings::new(role, at)).collect()
        })
    }
}

impl Scene {
    /// The Influence lab's units' radius: by default the Navmesh lab's.
    pub fn influence_radius(&self) -> f64 {
        self.influence.radius.unwrap_or(self.navmesh.radius(&self.plan()))
    }

    /// The Influence lab's grid.
    pub fn influence_ground(&self) -> Result<Arc<Ground>, LabError> {
        let (plan, body) =
            (self.plan(), NavmeshSettings { radius: Some(self.influence_radius()), ..Default::default() });
        Ok(Arc::new(Ground::new(Arc::new(body.build(&plan)?.finish()), self.influence.cell(&plan))))
    }

    /// All that a battle needs, on that grid. `painted` is any earlier painting of it, whose work is reused.
    pub fn influence_setup(&self, ground: Arc<Ground>, painted: &Painting) -> Setup {
        let (own, plan) = (&self.influence, self.plan());
        let shown =
            |shown: &Shown| (LayerName { team: shown.team, kind: shown.kind.clone() }, shown.weight.unwrap_or(1.0));
        let mut setup = Setup {
            painting: Arc::new(painted.revised(&ground, &own.paint)),
            questions: own
                .all_recipes(&plan)
                .into_iter()
                .map(|recipe| Arc::new(Question::new(recipe, &ground)))
                .collect(),
            units: Vec::new(),
            scale: own.scale(&plan),
            period: own.period.unwrap_or(Setup::PERIOD),
            budget: own.budget.map_or(Setup::BUDGET, |budget| budget as usize),
            lead: own.lead.unwrap_or(Setup::LEAD),
            reaction: own.reaction.unwrap_or(Setup::REACTION),
            seed: self.seed(),
            shown: own.show.as_ref().map(|layers| layers.iter().map(shown).collect()),
            contours: own.contours.unwrap_or(false),
            ground,
        };
        setup.units = own.units(setup.ground.mesh(), setup.scale).iter().map(|unit| unit.orders(&setup)).collect();
        setup
    }

    /// The lone stamp on that grid, if the scene has one.
    pub fn influence_stamping(&self, ground: &Arc<Ground>) -> Option<Stamping> {
        let stamp = self.influence.stamp.as_ref()?;
        let template = Template::of(&stamp.imprint(self.influence.scale(&self.plan())), ground);
        let cell = ground.mesh().nearest(stamp.at).and_then(|spot| ground.cell_of(spot.at));
        Some(Stamping::new(Arc::clone(ground), cell.unwrap_or(ground.cell_under(stamp.at)), Arc::new(template)))
    }
}
