//! The controls of one flock.

use egui::Ui;

use crate::app::labs::steering::Steered;
use crate::app::widgets::{self, Param};
use crate::flock::{Preset, Urge};
use crate::scene::Scene;
use crate::scene::flock::{BoidSettings, FlockSettings, UrgeSettings};
use crate::steering::Target;

const PRESETS: [(Preset, &str, &str); 4] = [
    (Preset::Birds, "Birds", "Loose flocks that split and join"),
    (Preset::Swarm, "Swarm", "A cloud with no common heading: no alignment, and much noise"),
    (Preset::Mill, "Mill", "A ring: short alignment, long cohesion, and a blind spot behind"),
    (Preset::Parallel, "Parallel", "One heading for all: long, strong alignment"),
];
const TARGETS: [(Target<glam::DVec2>, &str); 3] = [
    (Target::Goal, "The flock's goal"),
    (Target::Threat, "The nearest predator, or for a predator the nearest prey"),
    (Target::Pointer, "The lure or the scarecrow, while it is held"),
];
const TABS_IN_A_ROW: usize = 6;

/// A weight, and under it its radius.
pub fn urge(ui: &mut Ui, label: &str, tooltip: &str, setting: &mut UrgeSettings, usual: Urge, widest: f64) {
    Param::new(label, tooltip, 0.0..=4.0).show(ui, &mut setting.weight, usual.weight);
    let radius = Param::new("    radius", "How far it reaches", 0.0..=widest);
    radius.unit("u").logarithmic().show(ui, &mut setting.radius, usual.radius);
}

pub fn panel(ui: &mut Ui, scene: &Scene, own: &mut FlockSettings, shown: &mut usize) {
    let flocks = scene.flock.flocks();
    let Some(before) = flocks.get(*shown) else { return };
    let (index, mut flock) = (*shown, before.clone());
    widgets::section(ui, &format!("Flock {index}"));
    let names: Vec<_> = (0..flocks.len()).map(|index| index.to_string()).collect();
    let tabs: Vec<_> =
        names.iter().enumerate().map(|(index, name)| (index, name.as_str(), "Show this flock")).collect();
    for row in tabs.chunks(TABS_IN_A_ROW).filter(|_| flocks.len() > 1) {
        let mut chosen = None;
        widgets::segmented(ui, &mut chosen, index, row);
        *shown = chosen.unwrap_or(*shown);
    }
    let count = Param::new("Boids", "How many there are. Type a number for more", 0.0..=20_000.0).logarithmic();
    count.show_whole(ui, &mut flock.count, BoidSettings { count: None, ..before.clone() }.count() as u32);
    if widgets::segmented(ui, &mut flock.preset, Preset::default(), &PRESETS) {
        flock.forget_tuning();
    }
    widgets::folding(ui, "Rules", true, |ui| rules(ui, scene, &mut flock));
    widgets::folding(ui, "Body", false, |ui| body(ui, scene, &mut flock));
    widgets::folding(ui, "Start and goal", false, |ui| places(ui, scene, &mut flock));
    widgets::folding(ui, "Boid steering", false, |ui| {
        let (speed, near) = (flock.rules(scene).limits.speed, scene.plan().bounds.center());
        Steered { speed, near, agents: scene.flock.boid_count(), targets: &TARGETS }.panel(ui, &mut flock.steering);
    });
    if widgets::buttons(ui, &[("Remove this flock", "Take its boids out of the scene")]).is_some() {
        own.remove_flock(index);
    } else if flock != *before {
        own.flocks_mut()[index] = flock;
    }
}

fn rules(ui: &mut Ui, scene: &Scene, flock: &mut BoidSettings) {
    let usual = flock.usual_rules(scene);
    let widest = 40.0 * usual.size;
    urge(ui, "Separation", "Steer away from boids that are too near", &mut flock.separation, usual.separation, widest);
    urge(
        ui,
        "Alignment",
        "Steer the way that the flockmates in view fly",
        &mut flock.alignment,
        usual.alignment,
        widest,
    );
    urge(ui, "Cohesion", "Steer to the middle of the flockmates in view", &mut flock.cohesion, usual.cohesion, widest);
    if scene.flock.flocks().iter().any(|flock| flock.predator == Some(true)) {
        let (label, tooltip) =
            if usual.predator { ("Hunger", "Steer at prey") } else { ("Fear", "Steer away from predators") };
        urge(ui, label, tooltip, &mut flock.hunt, usual.hunt, widest);
    }
    Param::new("View", "The whole angle of the view cone", 0.0..=360.0).unit("°").show(ui, &mut flock.view, usual.view);
    let noise = Param::new("Noise", "How far a heading drifts at random in a second", 0.0..=360.0);
    noise.unit("°").show(ui, &mut flock.noise, usual.noise);
    let avoidance = Param::new("Walls", "How hard boids turn from walls. At 0 they glance off them", 0.0..=4.0);
    avoidance.show(ui, &mut flock.avoidance, usual.avoidance);
}

fn body(ui: &mut Ui, scene: &Scene, flock: &mut BoidSettings) {
    let (usual, size) = (flock.usual_rules(scene), flock.usual_size(scene));
    widgets::toggle(ui, "Predator", "Hunt the flocks that are not predators", &mut flock.predator, false);
    let length =
        Param::new("Size", "A boid's length. Radii and speed that are not set follow it", size / 10.0..=4.0 * size);
    length.unit("u").show(ui, &mut flock.size, size);
    let (top, force) = (usual.limits.speed, flock.usual_force(&usual));
    let speed =
        Param::new("Speed", "The top speed. A boid never flies at less than half of it", top / 20.0..=5.0 * top);
    speed.unit("u/s").show(ui, &mut flock.speed, top);
    Param::new("Force", "The greatest acceleration", force / 20.0..=5.0 * force).unit("u/s²").show(
        ui,
        &mut flock.force,
        force,
    );
    let turn = Param::new("Turn rate", "The fastest turn", 10.0..=1080.0);
    turn.unit("°/s").show(ui, &mut flock.turn_rate, usual.limits.turn_rate);
}

fn places(ui: &mut Ui, scene: &Scene, flock: &mut BoidSettings) {
    let plan = scene.plan();
    let rows = [
        ("Start in one place", "Begin round a point", "Start", &mut flock.at),
        ("Fly to a goal", "Find the way to a point  (B: place it)", "Goal", &mut flock.to),
    ];
    for (switch, tooltip, label, place) in rows {
        if widgets::toggle(ui, switch, tooltip, &mut Some(place.is_some()), false) {
            *place = place.xor(Some(plan.bounds.center()));
        }
        if let Some(place) = place {
            widgets::numbers(
                ui,
                label,
                "x and y. Drag it in the view, or type it here",
                place.as_mut(),
                plan.unit() / 10.0,
            );
        }
    }
    if flock.at.is_some() {
        let spread = Param::new("Spread", "The radius that the boids begin within", 0.0..=50.0 * plan.unit());
        let usual = flock.usual_spread(scene);
        spread.unit("u").show(ui, &mut flock.spread, usual);
    }
    if FlockSettings::is_in_space(scene) && flock.at.or(flock.to).is_some() {
        let bounds = scene.space().bounds;
        let height = Param::new("Height", "The y of the start and the goal", bounds.min.y..=bounds.max.y);
        height.unit("u").show(ui, &mut flock.height, BoidSettings::usual_height(scene));
    }
    if flock.to.is_some() || flock.steering.is_some() {
        let usual = flock.usual_rules(scene).purpose;
        Param::new("Purpose", "The weight of the way to the goal, or of the steering", 0.0..=4.0).show(
            ui,
            &mut flock.purpose,
            usual,
        );
    }
}
