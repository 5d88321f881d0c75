//! The top bar: menus, the labs' tabs and the file's name.

use egui::{Align, Align2, FontId, Layout, RichText, Sense, Ui, vec2};

use super::commands::Command;
use super::files::Leave;
use super::look::{color, strong, theme};
use super::prefs::Prefs;
use super::workspace::Workspace;
use crate::scene::Lab;

const TAB: egui::Vec2 = vec2(88.0, 30.0);

/// What the user chose.
pub enum Choice {
    Command(Command),
    Leave(Leave),
}

pub fn top_bar(ui: &mut Ui, workspace: &mut Workspace, prefs: &mut Prefs) -> Option<Choice> {
    let (bar, mut choice) = (ui.max_rect(), None);
    ui.horizontal_centered(|ui| {
        ui.label(RichText::new("navlab").font(strong(17.0)));
        ui.add_space(8.0);
        ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
        let mut menu = |ui: &mut Ui, title: &str, contents: &mut dyn FnMut(&mut Ui) -> Option<Choice>| {
            ui.menu_button(RichText::new(title).color(color(theme(ui.ctx()).muted)), |ui| {
                ui.set_min_width(230.0);
                if let Some(chosen) = contents(ui) {
                    choice = Some(chosen);
                    ui.close_menu();
                }
            });
        };
        menu(ui, "File", &mut |ui| file_menu(ui, prefs));
        menu(ui, "Edit", &mut |ui| edit_menu(ui, workspace));
        menu(ui, "View", &mut |ui| view_menu(ui, prefs));
        let gallery = ui.button(RichText::new("Gallery").color(color(theme(ui.ctx()).muted)));
        menu(ui, "Help", &mut |ui| items(ui, &[Command::Help]));
        if gallery.on_hover_text(Command::Gallery.tooltip()).clicked() {
            choice = Some(Choice::Command(Command::Gallery));
        }
        ui.add_space((bar.center().x - 3.0 * (TAB.x + 4.0) - ui.cursor().left()).max(0.0));
        tabs(ui, &mut workspace.lab);
        let name = format!("{}{}", workspace.name(), if workspace.document.is_edited() { "  •  edited" } else { "" });
        let name = egui::Label::new(RichText::new(name).color(color(theme(ui.ctx()).muted))).truncate();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(name));
    });
    choice
}

fn tabs(ui: &mut Ui, current: &mut Lab) {
    let theme = theme(ui.ctx());
    ui.spacing_mut().item_spacing.x = 4.0;
    for (lab, key) in Lab::ALL.into_iter().zip(1..) {
        let (rect, response) = ui.allocate_exact_size(TAB, Sense::click());
        let (fill, ink, font) = match (lab == *current, response.hovered()) {
            (true, _) => (theme.accent.faded(0.18), theme.accent, strong(14.0)),
            (_, true) => (theme.control, theme.text, FontId::proportional(14.0)),
            _ => (theme.panel, theme.muted, FontId::proportional(14.0)),
        };
        ui.painter().rect_filled(rect, 7.0, color(fill));
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, lab, font, color(ink));
        if response.on_hover_text(format!("The {lab} lab  ({key})")).clicked() {
            *current = lab;
        }
    }
}

fn item(ui: &mut Ui, command: Command, label: &str, enabled: bool) -> Option<Choice> {
    let button =
        egui::Button::new(label).shortcut_text(RichText::new(command.key()).color(color(theme(ui.ctx()).muted)));
    ui.add_enabled(enabled, button).clicked().then_some(Choice::Command(command))
}

fn items(ui: &mut Ui, commands: &[Command]) -> Option<Choice> {
    commands.iter().fold(None, |choice, command| item(ui, *command, command.label(), true).or(choice))
}

fn file_menu(ui: &mut Ui, prefs: &Prefs) -> Option<Choice> {
    let mut choice = items(ui, &[Command::New, Command::Open, Command::Gallery]);
    ui.add_enabled_ui(!prefs.recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| {
            for path in &prefs.recent {
                let name = egui::Button::new(path.file_name().unwrap_or_default().to_string_lossy())
                    .wrap_mode(egui::TextWrapMode::Extend);
                if ui.add(name).on_hover_text(path.display().to_string()).clicked() {
                    choice = Some(Choice::Leave(Leave::Open(path.clone())));
                }
            }
        });
    });
    for group in [&[Command::Save, Command::SaveAs][..], &[Command::Export, Command::Screenshot], &[Command::Quit]] {
        ui.separator();
        choice = items(ui, group).or(choice);
    }
    choice
}

fn edit_menu(ui: &mut Ui, workspace: &Workspace) -> Option<Choice> {
    let history = [(Command::Undo, workspace.document.undo_label()), (Command::Redo, workspace.document.redo_label())];
    let choice = history.into_iter().fold(None, |choice, (command, edit)| {
        let label = edit.map_or(command.label().into(), |edit| format!("{}: {}", command.label(), edit.to_lowercase()));
        item(ui, command, &label, edit.is_some()).or(choice)
    });
    ui.separator();
    items(ui, &[Command::SelectAll, Command::Duplicate, Command::Delete, Command::ToggleSnap]).or(choice)
}

fn view_menu(ui: &mut Ui, prefs: &mut Prefs) -> Option<Choice> {
    let choice = items(ui, &[Command::FrameAll, Command::FrameTimes]);
    ui.separator();
    ui.selectable_value(&mut prefs.dark, true, "Dark theme");
    ui.selectable_value(&mut prefs.dark, false, "Light theme");
    ui.separator();
    for scale in Prefs::UI_SCALES {
        ui.selectable_value(&mut prefs.ui_scale, scale, format!("Interface at {:.0}%", 100.0 * scale));
    }
    choice
}
