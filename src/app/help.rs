//! The list of keys and gestures.

use egui::Ui;

use super::commands::{BINDINGS, Tool};
use super::widgets;

const MOUSE: [(&str, &str); 7] = [
    ("Zoom", "Wheel"),
    ("Pan", "Right, middle or Alt drag"),
    ("Send the agent", "Right click"),
    ("Run until it is touched", "Click a shape"),
    ("Follow an agent", "Click it"),
    ("Breakpoint", "Click a line of code"),
    ("Scrub", "Drag the timeline"),
];

/// Returns whether it stays open.
pub fn show(ctx: &egui::Context, tools: &[Tool]) -> bool {
    let frame = egui::Frame::popup(&ctx.style()).inner_margin(22);
    let modal = egui::Modal::new("help".into()).frame(frame).show(ctx, |ui| {
        ui.set_width((ctx.screen_rect().width() - 120.0).min(980.0));
        ui.heading(format!("navlab {}", env!("CARGO_PKG_VERSION")));
        ui.spacing_mut().item_spacing = egui::vec2(36.0, 0.0);
        ui.columns(3, |columns| {
            for (ui, (title, bindings)) in columns.iter_mut().zip(BINDINGS) {
                let commands = bindings.chunk_by(|a, b| a.command == b.command).map(|same| same[0].command);
                list(ui, title, commands.map(|command| (command.label().trim_end_matches('…'), command.key())));
            }
            list(&mut columns[0], "Mouse", MOUSE.map(|(what, how)| (what, how.into())));
            list(&mut columns[1], "This lab's tools", tools.iter().map(|tool| (tool.name, format!("{:?}", tool.key))));
            list(
                &mut columns[2],
                "Labs",
                crate::scene::Lab::ALL.map(|lab| (lab.title(), (lab as usize + 1).to_string())),
            );
        });
    });
    !modal.should_close()
}

fn list<'a>(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = (&'a str, String)>) {
    widgets::section(ui, title);
    ui.spacing_mut().item_spacing.x = 6.0;
    for (what, key) in rows {
        widgets::figure(ui, what, &key, None);
    }
}
