//! The panel of the unit that was clicked: its orders, its weapon and its imprints.

use egui::{Sense, Stroke, Ui, pos2, vec2};

use super::layers::TEAMS;
use super::listed;
use crate::app::labs::steering::Steered;
use crate::app::look::{color, theme};
use crate::app::widgets::{self, Param, one_of, required};
use crate::influence::{Curve, Duty, Imprint, Setup, THREAT};
use crate::scene::influence::{InfluenceSettings, UnitSettings, WeaponSettings};
use crate::steering::Target;

const DUTIES: [(Duty, &str, &str); 3] = [
    (Duty::Flee, "Flee", "Keeps to where there is least enemy influence"),
    (Duty::Defend, "Defend", "Stands between a fleeing unit and what threatens it"),
    (Duty::Attack, "Attack", "Goes for a fleeing unit, unless it is too well defended"),
];
const TARGETS: [(Target<glam::DVec2>, &str); 2] =
    [(Target::Goal, "The place that it chose"), (Target::Threat, "The nearest enemy attacker")];

/// Deletes a unit. Those that named a later one still do.
pub fn remove(units: &mut Vec<UnitSettings>, gone: usize) {
    let renumber = |id: u32| (id as usize != gone).then(|| id - u32::from(id as usize > gone));
    if gone < units.len() {
        units.remove(gone);
    }
    for unit in units {
        unit.target = unit.target.and_then(renumber);
        if let Some(steering) = &mut unit.steering {
            steering.renumber(renumber);
        }
    }
}

pub fn panel(ui: &mut Ui, chosen: Option<usize>, own: &mut InfluenceSettings, setup: &Setup, kinds: &[String]) {
    let all = own.units(setup.ground.mesh(), setup.scale);
    let Some((index, before)) = chosen.and_then(|index| Some((index, all.get(index)?))) else {
        widgets::note(ui, "Click a unit to see its working map and change its orders.");
        return;
    };
    let mut unit = before.clone();
    widgets::section(ui, &format!("Unit {index}"));
    orders(ui, index, &mut unit, &all, setup);
    widgets::folding(ui, "Imprints", false, |ui| imprints(ui, &mut unit, setup, kinds));
    widgets::folding(ui, "Steering", false, |ui| {
        let speed = unit.speed.unwrap_or(unit.role.speed(setup.scale));
        Steered { speed, near: unit.at, agents: all.len(), targets: &TARGETS }.panel(ui, &mut unit.steering);
    });
    if unit != *before {
        listed(own, setup)[index] = unit;
    }
}

fn orders(ui: &mut Ui, index: usize, unit: &mut UnitSettings, all: &[UnitSettings], setup: &Setup) {
    let mut role = Some(unit.role);
    widgets::segmented(ui, &mut role, unit.role, &DUTIES);
    unit.role = role.unwrap_or(unit.role);
    let (role, scale) = (unit.role, setup.scale);
    widgets::numbers(
        ui,
        "Start",
        "x and y. Drag the unit in the view, or type them here",
        unit.at.as_mut(),
        scale / 10.0,
    );
    Param::new("Speed", "Its top speed", 0.0..=12.0 * scale).unit("u/s").show(ui, &mut unit.speed, role.speed(scale));
    let team = |team: &Option<u8>| team.map_or(format!("{} (usual)", role.team()), |team| team.to_string());
    one_of(ui, "Team", "Other teams are its enemies", &mut unit.team, [None].into_iter().chain(TEAMS.map(Some)), team);
    if role != Duty::Flee {
        let others =
            (0..all.len() as u32).filter(|id| *id as usize != index && all[*id as usize].role == Duty::Flee).map(Some);
        let name = |id: &Option<u32>| id.map_or("nearest runner".into(), |id| format!("unit {id}"));
        let label = if role == Duty::Attack { "Prey" } else { "Ward" };
        one_of(
            ui,
            label,
            "The unit that it chases or guards",
            &mut unit.target,
            [None].into_iter().chain(others),
            name,
        );
    }
    if role == Duty::Attack {
        let tooltip = "Routes by threat: how many steps it goes out of its way to avoid one in a threat of 1";
        Param::new("Caution", tooltip, 0.0..=30.0).show(ui, &mut unit.caution, 0.0);
    }
    let mut recipe = |label, tooltip, value: &mut Option<String>, usual: &str| {
        let names = setup
            .questions
            .iter()
            .map(|question| Some(question.recipe().name.clone()))
            .filter(|name| name.as_deref() != Some(usual));
        one_of(ui, label, tooltip, value, [None].into_iter().chain(names), |name| {
            name.as_deref().unwrap_or(usual).into()
        });
    };
    recipe("Alarm", "The recipe that says whether it is in trouble", &mut unit.alarm, role.alarm());
    recipe("Goes by", "The recipe that says where it goes", &mut unit.recipe, role.recipe().unwrap_or("its prey"));
    let mut aim = unit.weapon.as_ref().map(|weapon| weapon.recipe.clone());
    recipe("Weapon", "The recipe that says where to strike, and whether it is worth it", &mut aim, "none");
    let (blast, cooldown) = unit.weapon.as_ref().map_or((None, None), |weapon| (weapon.blast, weapon.cooldown));
    unit.weapon = aim.map(|recipe| WeaponSettings { recipe, blast, cooldown });
    if let Some(weapon) = &mut unit.weapon
        && let Some(question) = setup.question(&weapon.recipe)
    {
        let blast = Param::new("Blast", "The radius that the weapon hits", 0.0..=15.0 * scale).unit("u");
        blast.show(ui, &mut weapon.blast, WeaponSettings::usual_blast(question.recipe(), scale));
        Param::new("Cooldown", "The time between uses", 0.0..=10.0).unit("s").show(
            ui,
            &mut weapon.cooldown,
            WeaponSettings::COOLDOWN,
        );
    }
}

fn imprints(ui: &mut Ui, unit: &mut UnitSettings, setup: &Setup, kinds: &[String]) {
    let (usual, new) = (unit.role.imprints(setup.scale), Imprint::new(THREAT, 10.0 * setup.scale, Curve::Linear));
    let before = unit.imprints.clone().unwrap_or(usual.clone());
    let mut all = before.clone();
    widgets::list(
        ui,
        &mut all,
        false,
        |_, imprint| imprint.kind.clone(),
        |ui, _, imprint| {
            widgets::word(
                ui,
                "Kind",
                "The layer that it goes into. Type a new word for a new layer",
                &mut imprint.kind,
                kinds,
            );
            falloff(ui, imprint, usual.iter().find(|usual| usual.kind == imprint.kind).unwrap_or(&new), setup);
            let tooltip = "Makes it a breadcrumb, which stays behind and halves in this time. 0 moves with the unit";
            Param::new("Fade", tooltip, 0.0..=20.0).unit("s").show(ui, &mut imprint.fade, 0.0);
            imprint.fade.take_if(|fade| *fade == 0.0);
        },
    );
    match widgets::buttons(ui, &[("Add", "Add an imprint"), ("Reset", "Go back to the role's own imprints")]) {
        Some(0) => all.push(new),
        Some(_) => unit.imprints = None,
        None => {}
    }
    if all != before {
        unit.imprints = Some(all);
    }
}

/// An imprint's radius, strength and curve.
pub fn falloff(ui: &mut Ui, imprint: &mut Imprint, usual: &Imprint, setup: &Setup) {
    let radius = Param::new("Radius", "How far it reaches, on foot", 0.5 * setup.scale..=40.0 * setup.scale);
    required(ui, radius.unit("u"), &mut imprint.radius, usual.radius);
    Param::new("Strength", "Its value where the curve is at its top", 0.0..=4.0).show(ui, &mut imprint.strength, 1.0);
    let mut shape = imprint.curve.unwrap_or_default();
    curve(ui, &mut shape);
    if shape != imprint.curve.unwrap_or_default() {
        imprint.curve = Some(shape);
    }
}

/// A curve's kind, its parameter and its plot.
pub fn curve(ui: &mut Ui, curve: &mut Curve) {
    one_of(ui, "Curve", "How it falls off from the centre to the radius", curve, Curve::ALL, |curve| {
        curve.name().into()
    });
    let usual = Curve::ALL.into_iter().find(|usual| usual.name() == curve.name());
    match (&mut *curve, usual) {
        (Curve::Polynomial(power), Some(Curve::Polynomial(usual))) => {
            required(ui, Param::new("Power", "The higher, the longer it stays strong", 0.2..=8.0), power, usual);
        }
        (Curve::Logistic(steepness), Some(Curve::Logistic(usual))) => {
            required(ui, Param::new("Steepness", "How suddenly it drops, half way out", 1.0..=40.0), steepness, usual);
        }
        (Curve::Ring(harmless), Some(Curve::Ring(usual))) => {
            required(
                ui,
                Param::new("Harmless", "The share of the radius within which it is 0", 0.0..=0.9),
                harmless,
                usual,
            );
        }
        _ => {}
    }
    let ((rect, response), theme) =
        (ui.allocate_exact_size(vec2(ui.available_width(), 44.0), Sense::hover()), theme(ui.ctx()));
    ui.painter().rect_filled(rect, 5.0, color(theme.canvas));
    let frame = rect.shrink(6.0);
    let place = |[t, value]: [f64; 2]| {
        pos2(egui::lerp(frame.x_range(), t as f32), frame.bottom() - frame.height() * value as f32)
    };
    ui.painter().line(curve.plot(1.0, 1.0).into_iter().map(place).collect(), Stroke::new(1.6, color(theme.accent)));
    response.on_hover_text("The curve, from the centre on the left to the radius on the right");
}
