//! The Flight lab's controls.

use egui::{RichText, Ui};

use super::FlightLab;
use crate::app::labs::Bench;
use crate::app::labs::steering::Steered;
use crate::app::widgets::{self, Param};
use crate::flight::{Algorithm, Census, Nodes, Showing, Smoothing, Structure, Trial};
use crate::geometry::Bounds3;
use crate::machine::Num;
use crate::scene::flight::{FlightSettings, LensSettings, Plane};
use crate::steering::Target;

const ALGORITHMS: [(Algorithm, &str, &str); 4] = [
    (Algorithm::AStar, "A*", "From leaf to neighbouring leaf  (T: next)"),
    (Algorithm::Theta, "Theta*", "Skips a leaf wherever the one before can see past it"),
    (Algorithm::LazyTheta, "Lazy Theta*", "The same, but tests a line only when it takes the leaf"),
    (Algorithm::AStarPost, "A*, post-processed", "A*, and then the string is pulled tight by line of sight"),
];
const QUERIES: usize = 200;

impl FlightLab {
    pub(super) fn controls(&mut self, ui: &mut Ui, settings: &mut FlightSettings, bench: &mut Bench) {
        let bounds = bench.document.scene().space().bounds;
        widgets::section(ui, "Search");
        widgets::choice(ui, &mut settings.algorithm, Algorithm::default(), &ALGORITHMS);
        let actions = [
            ("Fly again", "Send the flyers back to the start"),
            ("Build again", "Build the whole volume, to step through it from Home"),
        ];
        if let Some(action) = widgets::buttons(ui, &actions) {
            self.staged.restart(action == 1);
        }
        widgets::folding(ui, "Search options", false, |ui| search(ui, settings));
        widgets::folding(ui, "Volume", false, |ui| {
            volume(ui, settings, bounds, self.staged.world().map(|air| air.census))
        });
        if let Some(solved) = self.staged.solved() {
            widgets::folding(ui, "Leaves shown", true, |ui| {
                lens(ui, &mut settings.lens, bounds, solved.ends[0], solved.built.world.volume.frame().depth())
            });
        }
        widgets::folding(ui, "Flyers and target", false, |ui| {
            let ends = self.staged.solved().into_iter().flat_map(|solved| solved.ends);
            for (mut at, (label, set)) in ends.zip([("Start", &mut settings.from), ("Target", &mut settings.to)]) {
                at = set.unwrap_or(at);
                if widgets::numbers(
                    ui,
                    label,
                    "x, y and z. Drag it in the view, or type it here",
                    at.as_mut(),
                    bounds.extent() / 1000.0,
                ) {
                    *set = Some(at);
                }
            }
            widgets::note(ui, "Fly the target with I J K L, and U O for down and up.");
            flyers(ui, settings, bounds);
        });
        widgets::folding(ui, "Steering", false, |ui| {
            let (speed, agents) = (settings.craft(bounds).limits.speed, 1 + settings.racers.len());
            Steered { speed, near: bounds.center(), agents, targets: &[(Target::Goal, "The target")] }
                .panel(ui, &mut settings.steering);
        });
        widgets::folding(ui, "Compare the searches", false, |ui| {
            if widgets::buttons(
                ui,
                &[("Try 200 random queries", "Time a full build, and all four searches on the same queries")],
            )
            .is_some()
            {
                let (space, seed) = (bench.document.level().space(), bench.document.scene().seed());
                let (volume, options) = (settings.volume(bounds), settings.options());
                self.trials.submit(move |progress| Ok(Trial::run(space, volume, options, QUERIES, seed, progress)?));
            }
            if let Some(trial) = &self.trial {
                table(ui, trial);
            }
        });
    }
}

fn search(ui: &mut Ui, settings: &mut FlightSettings) {
    let usual = FlightSettings::default().options();
    if settings.volume != Some(Structure::Grid) {
        let nodes = [
            (Nodes::Entries, "Entry points", "A way passes where the line to the goal enters a leaf"),
            (Nodes::Centers, "Leaf centres", "A way passes through the middle of each leaf"),
        ];
        widgets::segmented(ui, &mut settings.nodes, usual.nodes, &nodes);
    }
    let tooltip = "What the estimate is multiplied by. Above 1 the search is quicker, and the path a little longer";
    Param::new("Weight", tooltip, 0.0..=3.0).unit("×").show(ui, &mut settings.weight, usual.weight);
    widgets::toggle(
        ui,
        "From both ends",
        "Search from the goal too, until the two meet",
        &mut settings.both_ends,
        usual.both_ends,
    );
    let curves = [
        (Smoothing::Straight, "Straight", "No curve"),
        (
            Smoothing::CatmullRom,
            "Catmull-Rom",
            "A spline through the turns, tightened wherever it would leave free space",
        ),
        (Smoothing::Bezier, "Bézier", "Curves with even handles at the turns, tightened likewise"),
    ];
    widgets::segmented(ui, &mut settings.smoothing, usual.smoothing, &curves);
}

fn volume(ui: &mut Ui, settings: &mut FlightSettings, bounds: Bounds3, census: Option<Census>) {
    let (usual, extent) = (FlightSettings::default().volume(bounds), bounds.extent());
    let structures = [
        (Structure::Octree, "Octree", "Large leaves in the open, small ones near solids"),
        (Structure::Grid, "Uniform grid", "Every cell is a node, with 26 neighbours"),
    ];
    widgets::segmented(ui, &mut settings.volume, usual.structure, &structures);
    Param::new("Radius", "How far the flyer stays from every solid", 0.0..=extent / 25.0).unit("u").show(
        ui,
        &mut settings.radius,
        usual.radius,
    );
    Param::new("Cell", "The side of the smallest leaf", extent / 512.0..=extent / 16.0).unit("u").logarithmic().show(
        ui,
        &mut settings.cell,
        usual.cell,
    );
    widgets::toggle(
        ui,
        "Fill the insides",
        "Without this only a solid's skin is blocked, and its inside is a sealed pocket",
        &mut settings.fill,
        usual.fill,
    );
    let Some(census) = census else { return };
    let size = |bytes: usize| {
        if bytes < 1_000_000 { format!("{} kB", bytes.div_ceil(1000)) } else { format!("{:.1} MB", bytes as f64 / 1e6) }
    };
    let rows = [
        ["Octree".into(), (census.free_leaves + census.blocked_leaves).to_string(), size(census.octree_bytes)],
        ["Grid".into(), census.cells.to_string(), size(census.grid_bytes)],
    ];
    grid(ui, ["", "nodes", "memory"], rows);
    widgets::figure(ui, "Islands", &census.islands.to_string(), None);
}

fn lens(ui: &mut Ui, lens: &mut LensSettings, bounds: Bounds3, start: glam::DVec3, depth: u32) {
    let planes = [
        (Plane::Off, "Whole", "Draw every leaf as a box"),
        (Plane::X, "Cut x", "Draw the leaves on a plane across x"),
        (Plane::Y, "Cut y", "Draw the leaves on a level plane"),
        (Plane::Z, "Cut z", "Draw the leaves on a plane across z"),
    ];
    if widgets::segmented(ui, &mut lens.cut, Plane::default(), &planes) {
        lens.at = None;
    }
    if let Some(axis) = lens.cut.unwrap_or_default().axis() {
        Param::new("At", "Where the plane cuts", bounds.min[axis]..=bounds.max[axis]).unit("u").show(
            ui,
            &mut lens.at,
            start[axis],
        );
    }
    let kinds = [
        (Showing::All, "All", "Free and blocked leaves"),
        (Showing::Blocked, "Blocked", "Blocked leaves only"),
        (Showing::Free, "Free", "Free leaves only"),
    ];
    widgets::segmented(ui, &mut lens.showing, Showing::default(), &kinds);
    let depths = 0.0..=depth.into();
    Param::new("From depth", "Leave out larger leaves. A whole chunk has depth 0", depths.clone()).show_whole(
        ui,
        &mut lens.from_depth,
        0,
    );
    Param::new("To depth", "Leave out smaller leaves", depths).show_whole(ui, &mut lens.to_depth, depth);
}

fn flyers(ui: &mut Ui, settings: &mut FlightSettings, bounds: Bounds3) {
    widgets::toggle(
        ui,
        "Target wanders",
        "The target roams from one random place to the next",
        &mut settings.wander,
        false,
    );
    let tooltip = "One more flyer for each of the other searches";
    if widgets::toggle(ui, "Race the searches", tooltip, &mut Some(!settings.racers.is_empty()), false) {
        let others = Algorithm::ALL
            .into_iter()
            .filter(|other| settings.racers.is_empty() && *other != settings.options().algorithm);
        settings.racers = others.collect();
    }
    let (usual, extent) = (FlightSettings::default().craft(bounds), bounds.extent());
    Param::new("Speed", "The top speed", extent / 100.0..=extent / 2.0).unit("u/s").show(
        ui,
        &mut settings.speed,
        usual.limits.speed,
    );
    let usual = FlightSettings { speed: settings.speed, ..Default::default() }.craft(bounds);
    let thrust =
        Param::new("Thrust", "The greatest acceleration", extent / 100.0..=2.0 * extent).unit("u/s²").logarithmic();
    thrust.show(ui, &mut settings.acceleration, usual.limits.acceleration);
    Param::new("Turn rate", "The fastest turn", 20.0..=720.0).unit("°/s").show(
        ui,
        &mut settings.turn_rate,
        usual.limits.turn_rate,
    );
    let reach = settings.craft(bounds).limits.look_ahead();
    Param::new("Look ahead", "How far along its path it steers", extent / 200.0..=extent / 4.0).unit("u").show(
        ui,
        &mut settings.look_ahead,
        reach,
    );
    Param::new("Replan", "The time between plans", 0.1..=5.0).unit("s").show(ui, &mut settings.replan, usual.replan);
}

fn table(ui: &mut Ui, trial: &Trial) {
    let rows = trial.scores.iter().map(|score| {
        let name = ["A*", "Theta*", "Lazy", "Post"][score.algorithm as usize].into();
        [
            name,
            format!("{:.0}", score.seconds * 1e6),
            format!("{:.0}", score.expanded),
            format!("{:.0}", score.sight_tests),
            Num(score.length).to_string(),
        ]
    });
    grid(ui, ["", "µs", "nodes", "sights", "length"], rows);
    widgets::note(
        ui,
        format!("Means of {} queries. The build took {:.1} ms.", trial.queries, trial.build_seconds * 1e3),
    );
}

/// A small table whose first column names the rows.
fn grid<const N: usize>(ui: &mut Ui, headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
    ui.add_space(4.0);
    for (index, row) in std::iter::once(headings.map(String::from)).chain(rows).enumerate() {
        ui.columns_const(|columns: &mut [Ui; N]| {
            for (place, (ui, text)) in columns.iter_mut().zip(row).enumerate() {
                let (text, side) =
                    (RichText::new(text).size(12.0), if place == 0 { egui::Align::Min } else { egui::Align::Max });
                let label =
                    egui::Label::new(if index == 0 || place == 0 { text.weak() } else { text.monospace() }).extend();
                ui.with_layout(egui::Layout::top_down(side), |ui| ui.add(label));
            }
        });
    }
}
