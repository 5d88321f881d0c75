//! The controls of the chosen walkers, or of all. They show the first one, and a change goes to each.

use egui::Ui;

use crate::app::labs::steering::Steered;
use crate::app::widgets::{self, Param};
use crate::machine::Count;
use crate::scene::Scene;
use crate::scene::flock::{FlockSettings, WalkerSettings};
use crate::steering::Target;

const TARGETS: [(Target<glam::DVec2>, &str); 3] = [
    (Target::Goal, "Where the walker has been sent"),
    (Target::Threat, "The nearest walker that chases it"),
    (Target::Pointer, "The lure or the scarecrow, while it is held"),
];

pub fn panel(ui: &mut Ui, scene: &Scene, own: &mut FlockSettings, group: &[usize]) {
    let first = group.first().copied().unwrap_or(0);
    let Some(before) = scene.flock.walkers.get(first) else { return };
    let title = match group {
        [] => "All walkers".into(),
        [only] => format!("Walker {only}"),
        _ => Count(group.len(), "chosen walker").to_string(),
    };
    widgets::section(ui, &title);
    let mut after = before.clone();
    ui.push_id(("walkers", group.first()), |ui| controls(ui, scene, &mut after, group));
    for (id, walker) in own.walkers.iter_mut().enumerate().filter(|_| after != *before) {
        if group.is_empty() || group.binary_search(&id).is_ok() {
            copy_changes(before, &after, walker);
            walker.chases = walker.chases.filter(|quarry| *quarry as usize != id);
        }
    }
    if group.is_empty() {
        widgets::note(ui, "Click a walker, or press M and drag a box round several, to edit or send only those.");
    }
}

fn controls(ui: &mut Ui, scene: &Scene, walker: &mut WalkerSettings, group: &[usize]) {
    let (plan, count) = (scene.plan(), scene.flock.walkers.len());
    let (radius, speed, sight) =
        (WalkerSettings::usual_radius(&plan), walker.usual_speed(&plan), walker.usual_sight(&plan));
    Param::new("Radius", "Half of a walker's width", radius / 10.0..=4.0 * radius).unit("u").show(
        ui,
        &mut walker.radius,
        radius,
    );
    Param::new("Speed", "Its top speed", speed / 10.0..=4.0 * speed).unit("u/s").show(ui, &mut walker.speed, speed);
    widgets::toggle(ui, "Wanders", "Stroll about when there is nothing else to do", &mut walker.wanders, false);
    if !group.is_empty() && count > 1 {
        let other = (0..count).find(|id| group.binary_search(id).is_err()).unwrap_or(0) as u32;
        if widgets::toggle(
            ui,
            "Chases",
            "Run after another walker, which flees",
            &mut Some(walker.chases.is_some()),
            false,
        ) {
            walker.chases = walker.chases.xor(Some(other));
        }
        if let Some(quarry) = walker.chases {
            let mut chosen = Some(quarry).filter(|quarry| *quarry != other);
            Param::new("Quarry", "The number of the walker to chase", 0.0..=(count - 1) as f64).show_whole(
                ui,
                &mut chosen,
                other,
            );
            walker.chases = Some(chosen.unwrap_or(other)).filter(|id| group != [*id as usize]).or(Some(quarry));
        }
    }
    let tooltip = "How far it sees its quarry, and strolls. It notices a chaser at half of this";
    Param::new("Sight", tooltip, 0.0..=4.0 * sight).unit("u").show(ui, &mut walker.sight, sight);
    if walker.to.is_some() && widgets::buttons(ui, &[("Forget the goal", "Stop going anywhere")]).is_some() {
        walker.to = None;
    }
    widgets::folding(ui, "Walker steering", walker.steering.is_some(), |ui| {
        let steered = Steered {
            speed: walker.speed.unwrap_or(speed),
            near: plan.bounds.center(),
            agents: count,
            targets: &TARGETS,
        };
        steered.panel(ui, &mut walker.steering);
    });
}

/// Gives `walker` each field that differs between `before` and `after`.
fn copy_changes(before: &WalkerSettings, after: &WalkerSettings, walker: &mut WalkerSettings) {
    macro_rules! copy {
        ($($field:ident),*) => {$(
            if before.$field != after.$field {
                walker.$field.clone_from(&after.$field);
            }
        )*};
    }
    copy!(to, radius, speed, wanders, chases, sight, steering);
}
