//! The panels for the grid, and for which layers are drawn.

use std::collections::BTreeSet;

use egui::Ui;

use crate::app::widgets::{self, Param};
use crate::influence::{Battle, LayerName, PROXIMITY, Setup, THREAT, TRAIL};
use crate::scene::Scene;
use crate::scene::influence::{InfluenceSettings, Shown};

/// The teams that the panels offer.
pub const TEAMS: std::ops::Range<u8> = 0..4;

/// Every kind of layer that the scene mentions.
pub fn kinds(own: &InfluenceSettings, setup: &Setup) -> Vec<String> {
    let imprinted = setup.units.iter().flat_map(|orders| &orders.imprints).map(|imprint| &imprint.kind[..]);
    let painted = own.paint.iter().filter_map(|stroke| stroke.kind.as_deref());
    let all: BTreeSet<_> = [PROXIMITY, THREAT, TRAIL].into_iter().chain(imprinted).chain(painted).collect();
    all.into_iter().map(String::from).collect()
}

/// The layers that are drawn, written out if they were left to the default.
fn listed(own: &InfluenceSettings, setup: &Setup, names: &[&LayerName]) -> Vec<Shown> {
    let usual = names.iter().filter(|name| setup.weight(name) != 0.0);
    let usual = usual.map(|name| Shown {
        team: name.team,
        kind: name.kind.clone(),
        weight: Some(setup.weight(name)).filter(|weight| *weight != 1.0),
    });
    own.show.clone().unwrap_or_else(|| usual.collect())
}

/// Makes sure that a layer is among those drawn.
pub fn reveal(own: &mut InfluenceSettings, setup: &Setup, battle: Option<&Battle>, layer: LayerName) {
    let mut shown = listed(own, setup, &battle.map(|battle| battle.maps().names()).unwrap_or_default());
    if setup.weight(&layer) == 0.0 && !shown.iter().any(|shown| (shown.team, &shown.kind) == (layer.team, &layer.kind))
    {
        shown.push(Shown { team: layer.team, kind: layer.kind, weight: None });
        own.show = Some(shown);
    }
}

pub fn shown(ui: &mut Ui, own: &mut InfluenceSettings, setup: &Setup, battle: Option<&Battle>) {
    let names = battle.map(|battle| battle.maps().names()).unwrap_or_default();
    let before = listed(own, setup, &names);
    let mut shown = before.clone();
    let name_of = |shown: &Shown| LayerName { team: shown.team, kind: shown.kind.clone() };
    widgets::list(
        ui,
        &mut shown,
        false,
        |_, shown| name_of(shown).to_string(),
        |ui, _, shown| {
            Param::new("Weight", "What the layer is multiplied by in the picture", -2.0..=2.0).show(
                ui,
                &mut shown.weight,
                1.0,
            );
        },
    );
    ui.add_space(4.0);
    let options = || {
        names.iter().map(|name| (Shown { team: name.team, kind: name.kind.clone(), weight: None }, name.to_string()))
    };
    ui.columns_const(|[add, only]| {
        let others = options().filter(|(option, _)| !before.iter().any(|shown| name_of(shown) == name_of(option)));
        shown.extend(widgets::menu(add, "Add a layer to the picture", "Add", others));
        if let Some(alone) = widgets::menu(only, "Show one layer alone", "Only", options()) {
            shown = vec![alone];
        }
    });
    if shown != before {
        own.show = Some(shown);
    }
    if own.show.is_some() && widgets::buttons(ui, &[("Show every threat", "Go back to the usual picture")]).is_some() {
        own.show = None;
    }
    widgets::toggle(ui, "Contours", "Draw lines of equal value", &mut own.contours, false);
}

pub fn grid(ui: &mut Ui, own: &mut InfluenceSettings, scene: &Scene) {
    let plan = scene.plan();
    let unit = plan.unit();
    Param::new("Cell", "The side of a cell", 0.25 * unit..=2.0 * unit).unit("u").show(ui, &mut own.cell, unit);
    if plan.mesh.is_none() {
        let radius = Param::new("Radius", "How far units stay from walls", 0.0..=3.0 * unit);
        radius.unit("u").show(ui, &mut own.radius, scene.navmesh.radius(&plan));
    }
    if own.stamp.is_some() {
        return;
    }
    let timings = [
        ("Repaint", "The time between looks at which units have changed cell", &mut own.period, Setup::PERIOD),
        ("Lead", "Half of each stamp goes where the unit's velocity takes it in this time", &mut own.lead, Setup::LEAD),
        ("Reaction", "The time between a unit's decisions", &mut own.reaction, Setup::REACTION),
    ];
    for (label, tooltip, value, usual) in timings {
        Param::new(label, tooltip, 0.0..=2.0).unit("s").show(ui, value, usual);
    }
    let budget =
        Param::new("Budget", "The most stamps that are painted in a tick. The rest wait their turn", 1.0..=2000.0);
    budget.logarithmic().show_whole(ui, &mut own.budget, Setup::BUDGET as u32);
}
