//! The Terrain lab's controls, and its answers.

use egui::Ui;
use glam::Vec3Swizzles;

use super::TerrainLab;
use crate::app::labs::steering::Steered;
use crate::app::widgets::{self, Param};
use crate::scene::Document;
use crate::scene::space::Space;
use crate::scene::terrain::TerrainSettings;
use crate::steering::Target;
use crate::terrain::{Filter, Naive};

const METHODS: [(Option<Naive>, &str, &str); 6] = [
    (None, "The right way", "Scan every surface, fit the whole body, and start from the floor underfoot  (T: next)"),
    (Some(Naive::HeadRay), "Ray from head height", "It starts inside a tall rock, and sees nothing but the ground"),
    (Some(Naive::SkyRay), "Ray from the sky", "It finds a bridge's deck, and not the road beneath"),
    (Some(Naive::SightLinks), "Link by line of sight", "It sees over a fence's rails, and walks through them"),
    (
        Some(Naive::NearestNode),
        "Start at the nearest node",
        "That may be on top of a well. Islands are not asked about",
    ),
    (
        Some(Naive::NearestFromAbove),
        "Nearest node from above",
        "That may be in the cellar. Islands are not asked about",
    ),
];

const FILTER_TIPS: [&str; 6] = [
    "Refuse surfaces that are steeper than the agent's slope",
    "Refuse surfaces with less room above them than the agent's height",
    "Refuse surfaces under the terrain, unless they are in an underground solid",
    "Refuse surfaces in, on or beside a solid that is flagged as a blocker",
    "Refuse surfaces within the agent's radius of a wall or a drop",
    "Refuse surfaces inside a solid",
];

pub fn method_after(now: Option<Naive>) -> Option<Naive> {
    METHODS.iter().map(|(method, ..)| *method).skip_while(|method| *method != now).nth(1).flatten()
}

impl TerrainLab {
    pub(super) fn answers(&self, ui: &mut Ui) {
        widgets::section(ui, "Why");
        let Some((ground, spots)) = self.asked_spots() else { return };
        for (spot, name) in spots.iter().zip(["A", "B"]) {
            ui.label(format!(
                "{name}: {}",
                spot.map_or("No node: the scan found nothing in this column that faces up.".into(), |spot| ground
                    .why(spot))
            ));
        }
        match spots[..] {
            [] => widgets::note(ui, "Click any spot, to learn why it has a node or none."),
            [Some(from), Some(to)] => ui.label(format!("A to B: {}", ground.why_link(from, to))),
            _ => widgets::note(ui, "Click another, to learn why they are linked or not."),
        };
    }

    pub(super) fn controls(&mut self, ui: &mut Ui, settings: &mut TerrainSettings, document: &Document) {
        let space = document.scene().space();
        widgets::section(ui, "Agent");
        agent(ui, settings, &space);
        let actions = [
            ("Walk again", "Send the walker back to the start"),
            ("Generate again", "Generate the whole graph, to step through it from Home"),
        ];
        if let Some(action) = widgets::buttons(ui, &actions) {
            self.staged.restart(action == 1);
        }
        widgets::folding(ui, "Method", true, |ui| {
            let mut method = Some(settings.naive);
            widgets::choice(ui, &mut method, None, &METHODS);
            settings.naive = method.flatten();
        });
        widgets::folding(ui, "Filters", false, |ui| {
            for (filter, tooltip) in Filter::ALL.into_iter().zip(FILTER_TIPS) {
                let count = self.staged.world().map_or(0, |land| land.refused[filter as usize]);
                let is_on = !settings.skip.contains(&filter);
                if widgets::toggle(ui, &format!("{}  ({count})", filter.title()), tooltip, &mut Some(is_on), true) {
                    settings.skip.retain(|skipped| *skipped != filter);
                    settings.skip.extend(is_on.then_some(filter));
                }
            }
        });
        widgets::folding(ui, "Graph and query", false, |ui| {
            graph(ui, settings, &space);
            for (mut at, (label, set)) in self
                .ends(document)
                .into_iter()
                .flatten()
                .zip([("Start", &mut settings.from), ("Goal", &mut settings.to)])
            {
                if widgets::numbers(
                    ui,
                    label,
                    "x, y and z of the feet. Drag it in the view, or type it here",
                    at.as_mut(),
                    space.unit() / 10.0,
                ) {
                    *set = Some(at);
                }
            }
            let mut budget = settings.budget.map(|budget| budget.min(u32::MAX.into()) as u32);
            let param = Param::new(
                "Budget",
                "The most steps that a search may take before it gives up. 0 is no limit",
                0.0..=50_000.0,
            );
            if param.logarithmic().show_whole(ui, &mut budget, 0) {
                settings.budget = budget.filter(|budget| *budget > 0).map(u64::from);
            }
            let agent = settings.ground(&space).agent;
            let usual = TerrainSettings::default().limits(agent).speed;
            Param::new("Speed", "The walker's top speed", usual / 10.0..=4.0 * usual).unit("u/s").show(
                ui,
                &mut settings.speed,
                usual,
            );
        });
        widgets::folding(ui, "Steering", false, |ui| {
            let (speed, near) = (settings.limits(settings.ground(&space).agent).speed, space.bounds.center().xz());
            Steered { speed, near, agents: 0, targets: &[(Target::Goal, "Where the walker is sent")] }
                .panel(ui, &mut settings.steering);
        });
    }
}

fn agent(ui: &mut Ui, settings: &mut TerrainSettings, space: &Space) {
    let usual = TerrainSettings { height: settings.height, ..Default::default() }.ground(space).agent;
    // A small level in metres still has to reach a person's size.
    let unit = space.unit().max((10.0 * space.unit()).min(1.0));
    Param::new("Radius", "How far it keeps from walls and edges", 0.0..=2.0 * unit).unit("u").show(
        ui,
        &mut settings.radius,
        usual.radius,
    );
    let height =
        Param::new("Height", "The headroom that it needs. Sizes that are not set follow it", unit / 5.0..=6.0 * unit);
    height.unit("u").show(ui, &mut settings.height, TerrainSettings::default().ground(space).agent.height);
    Param::new("Climb", "The highest step that it takes", 0.0..=2.0 * unit).unit("u").show(
        ui,
        &mut settings.climb,
        usual.climb,
    );
    Param::new("Slope", "The steepest ground that it stands on", 0.0..=89.0).unit("°").show(
        ui,
        &mut settings.slope,
        usual.slope,
    );
}

fn graph(ui: &mut Ui, settings: &mut TerrainSettings, space: &Space) {
    let usual = TerrainSettings { cell: None, floor: None, ..settings.clone() }.ground(space);
    Param::new("Cell", "The side of a column", usual.cell / 4.0..=4.0 * usual.cell).unit("u").show(
        ui,
        &mut settings.cell,
        usual.cell,
    );
    let usual = TerrainSettings { spacing: None, floor: None, ..settings.clone() }.ground(space);
    let spacing =
        Param::new("Spacing", "The furthest apart that nodes are in the open", usual.cell..=32.0 * usual.cell)
            .unit("u");
    spacing.show(ui, &mut settings.spacing, usual.spacing);
    widgets::toggle(ui, "Floor", "Whether the bottom of the bounds is ground", &mut settings.floor, usual.floor);
}
