//! The questions that keep work from being lost.

use crate::app::recovery::Orphan;
use crate::app::widgets;

use super::Leave;

pub enum Question {
    /// There are unsaved edits.
    Unsaved(Leave),
    /// Another program changed the file. `saving` says whether that came to light on a save.
    Changed {
        saving: bool,
    },
    Recover(Box<Orphan>),
}

impl Question {
    /// Asks it of the document with this name. Returns the answer's place in the row.
    pub fn show(&self, ctx: &egui::Context, name: &str) -> Option<usize> {
        let (title, text, answers) = match self {
            Self::Unsaved(_) => {
                ("Save your changes?", format!("{name} has edits that are not saved."), ["Save", "Discard", "Cancel"])
            }
            Self::Changed { saving } => (
                "The file has changed",
                format!("Another program changed {name}, and you have edits of your own."),
                if *saving { ["Save as…", "Overwrite", "Cancel"] } else { ["Save as…", "Reload", "Keep mine"] },
            ),
            Self::Recover(orphan) => {
                let name = orphan.path().map_or("a new scene".into(), |path| path.display().to_string());
                let text = format!("navlab ended before your edits to {name} were saved.");
                ("Recover unsaved work?", text, ["Recover", "Discard", "Not now"])
            }
        };
        ask(ctx, title, &text, &answers)
    }
}

/// A sheet that blocks the window, with a row of answers under its contents. Enter gives the first, and Escape the
/// last.
pub fn sheet(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    answers: &[&str],
    contents: impl FnOnce(&mut egui::Ui),
) -> Option<usize> {
    // A key that leaves a field or closes a list belongs to that.
    let has_keys = !ctx.wants_keyboard_input() && !ctx.memory(|memory| memory.any_popup_open());
    let was_free =
        ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or(title.to_owned().into(), true), has_keys));
    let frame = egui::Frame::popup(&ctx.style()).inner_margin(20);
    let modal = egui::Modal::new(egui::Id::new(("sheet", title))).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.screen_rect().width() - 80.0));
        ui.heading(title);
        ui.add_space(4.0);
        contents(ui);
        ui.add_space(14.0);
        widgets::answers(ui, answers)
    });
    let pressed = |key| has_keys && was_free && ctx.input(|input| input.key_pressed(key));
    modal.inner.or(pressed(egui::Key::Enter).then_some(0)).or(pressed(egui::Key::Escape).then_some(answers.len() - 1))
}

pub fn ask(ctx: &egui::Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    sheet(ctx, title, 380.0, answers, |ui| _ = ui.label(text))
}

/// Shows what a worker is doing once that has taken a while. Returns whether the user cancelled it.
pub fn is_cancelled(ctx: &egui::Context, title: &str, doing: Option<String>) -> bool {
    let contents = |doing| {
        move |ui: &mut egui::Ui| _ = ui.horizontal(|ui| ui.spinner() | ui.add(egui::Label::new(doing).truncate()))
    };
    doing
        .filter(|doing| !doing.is_empty())
        .and_then(|doing| sheet(ctx, title, 380.0, &["Cancel"], contents(doing)))
        .is_some()
}
