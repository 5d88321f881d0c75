//! The limits of the Influence lab's section.

use super::{InfluenceSettings, UnitSettings};
use crate::influence::{Curve, Ground, Imprint, Operation, Recipe, Stroke, Template};
use crate::machine::Num;
use crate::scene::Plan;
use crate::scene::check::{self, Checked, Fault, Within};

/// The most imprints of a unit, steps of a recipe, and recipes of a scene.
const MAX_LISTED: usize = 64;
/// The most points of all strokes together.
const MAX_POINTS: usize = 1_000_000;
/// The greatest weight, so that no score overflows.
const MAX_WEIGHT: f64 = 1e6;
/// The longest time that anything may be set to, in seconds.
const HOUR: f64 = 3600.0;

impl InfluenceSettings {
    pub(super) fn validate(&self, plan: &Plan) -> Checked {
        let (cell, finest) = (self.cell(plan), plan.bounds.extent() / f64::from(Ground::MAX_CELLS));
        let too_fine = || format!("must be at least {}: a row has at most {} cells", Num(finest), Ground::MAX_CELLS);
        check::positive(self.cell).and(check::that(cell >= finest, too_fine)).within("cell")?;
        let unpadded = plan.mesh.is_none() || self.radius.is_none_or(|radius| radius == 0.0);
        check::size(self.radius)
            .and(check::that(unpadded, || "an imported mesh takes no padding".into()))
            .within("radius")?;
        check::range(self.period, 0.0..=HOUR).within("period")?;
        check::that(self.budget != Some(0), || "must be at least 1".into()).within("budget")?;
        check::range(self.lead, 0.0..=HOUR).within("lead")?;
        check::range(self.reaction, 0.0..=HOUR).within("reaction")?;
        check::each(self.show.iter().flatten(), |shown| weight(shown.weight).within("weight")).within("show")?;
        if let Some(stamp) = &self.stamp {
            let imprinted = stamp.imprint.iter().try_for_each(|own| imprint(own, cell)).within("imprint");
            check::points([stamp.at]).within("at").and(imprinted).within("stamp")?;
        }
        let is_first = |own: &Recipe| {
            self.recipes.iter().find(|other| other.name == own.name).is_some_and(|first| std::ptr::eq(first, own))
        };
        let named = |own| check::that(is_first(own), || "another recipe has this name".into()).within("name");
        check::count(self.recipes.len(), MAX_LISTED, "recipes").within("recipes")?;
        check::each(&self.recipes, |own| named(own).and(recipe(own, cell))).within("recipes")?;
        let (units, recipes) = (self.units.as_deref().unwrap_or_default(), self.all_recipes(plan));
        check::count(units.len(), Self::MAX_UNITS, "units").within("units")?;
        check::each(units, |own| unit(own, units.len(), &recipes, cell)).within("units")?;
        check::count(self.paint.iter().map(|stroke| stroke.points.len()).sum(), MAX_POINTS, "points")
            .within("paint")?;
        check::each(&self.paint, stroke).within("paint")
    }
}

fn unit(unit: &UnitSettings, count: usize, recipes: &[Recipe], cell: f64) -> Checked {
    let known = |name: Option<&String>| match name {
        Some(name) if !recipes.iter().any(|recipe| recipe.name == *name) => {
            let names: Vec<_> = recipes.iter().map(|recipe| format!("{:?}", recipe.name)).collect();
            Err(Fault::new(format!("there is no recipe {name:?}; there are {}", names.join(", "))))
        }
        _ => Ok(()),
    };
    check::points([unit.at]).within("at")?;
    check::size(unit.speed).within("speed")?;
    check::that(unit.target.is_none_or(|target| (target as usize) < count), || "there is no such unit".into())
        .within("target")?;
    known(unit.alarm.as_ref()).within("alarm")?;
    known(unit.recipe.as_ref()).within("recipe")?;
    check::range(unit.caution, 0.0..=MAX_WEIGHT).within("caution")?;
    if let Some(weapon) = &unit.weapon {
        let sizes =
            check::size(weapon.blast).within("blast").and(check::range(weapon.cooldown, 0.0..=HOUR).within("cooldown"));
        known(Some(&weapon.recipe)).within("recipe").and(sizes).within("weapon")?;
    }
    let imprints = unit.imprints.as_deref().unwrap_or_default();
    check::count(imprints.len(), MAX_LISTED, "imprints")
        .and(check::each(imprints, |own| imprint(own, cell)))
        .within("imprints")?;
    faultless(unit.steering.as_ref().and_then(|steering| steering.fault(count))).within("steering")
}

fn imprint(imprint: &Imprint, cell: f64) -> Checked {
    radius(imprint.radius, cell)?;
    check::range(imprint.strength, 0.0..=Template::MAX_STRENGTH).within("strength")?;
    faultless(imprint.curve.and_then(Curve::fault)).within("curve")?;
    check::positive(imprint.fade).within("fade")
}

fn recipe(recipe: &Recipe, cell: f64) -> Checked {
    let step = |step: &Operation| match *step {
        Operation::Add(_, by) | Operation::RemoveOwn(_, by) => weight(by),
        Operation::Clamp(least, most) => weight(least).and(check::range(most, least..=MAX_WEIGHT)),
        Operation::Interest(curve) => faultless(curve.fault()),
        Operation::Multiply(_) | Operation::Invert | Operation::Normalise => Ok(()),
    };
    radius(recipe.radius, cell)?;
    check::count(recipe.steps.len(), MAX_LISTED, "steps").and(check::each(&recipe.steps, step)).within("steps")?;
    check::that(recipe.threshold.is_none_or(f64::is_finite), || "must be a number".into()).within("threshold")?;
    check::range(recipe.stickiness, 0.0..=1.0).within("stickiness")
}

fn stroke(stroke: &Stroke) -> Checked {
    check::positive(stroke.size).within("size")?;
    check::range(stroke.strength, -Template::MAX_STRENGTH..=Template::MAX_STRENGTH).within("strength")?;
    check::range(stroke.softness, 0.0..=1.0).within("softness")?;
    check::points(stroke.points.iter().copied()).within("points")
}

fn radius(radius: f64, cell: f64) -> Checked {
    let too_wide =
        || format!("is {} cells, and the limit is {}: use larger cells", Num(radius / cell), Template::MAX_RADIUS);
    check::positive(radius).and(check::that(radius / cell <= Template::MAX_RADIUS, too_wide)).within("radius")
}

fn weight(weight: impl Into<Option<f64>>) -> Checked {
    check::range(weight, -MAX_WEIGHT..=MAX_WEIGHT)
}

fn faultless(fault: Option<String>) -> Checked {
    fault.map_or(Ok(()), |fault| Err(Fault::new(fault)))
}
