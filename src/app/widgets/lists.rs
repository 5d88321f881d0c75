//! Controls for lists of things, and for settings that are always set.

use egui::{Align, ComboBox, Label, Layout, Sense, TextEdit, Ui, vec2};
use egui_phosphor::regular::{ARROW_UP, X};

use super::{Param, ROW_HEIGHT, labelled};

/// A drop-down list that fills the row. Returns what was chosen.
pub fn menu<T>(ui: &mut Ui, tooltip: &str, current: &str, options: impl IntoIterator<Item = (T, String)>) -> Option<T> {
    let menu = ComboBox::from_id_salt(tooltip).selected_text(current).width(ui.available_width()).truncate();
    let shown = menu.height(400.0).show_ui(ui, |ui| {
        let clicked = options.into_iter().filter(|(_, text)| ui.selectable_label(text == current, text).clicked());
        clicked.fold(None, |_, (option, _)| Some(option))
    });
    shown.response.on_hover_text(tooltip);
    shown.inner.flatten()
}

/// One of some values, in a labelled drop-down list.
pub fn one_of<T>(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    value: &mut T,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> String,
) {
    let named = options.into_iter().map(|option| (name(&option), option)).map(|(name, option)| (option, name));
    if let Some(chosen) = labelled(ui, label, tooltip, |ui| menu(ui, tooltip, &name(value), named)) {
        *value = chosen;
    }
}

/// A word that is one of those `known`, or a new one that the user types.
pub fn word(ui: &mut Ui, label: &str, tooltip: &str, value: &mut String, known: &[String]) {
    labelled(ui, label, tooltip, |ui| {
        const ARROW: f32 = 26.0;
        let width = ui.available_width() - ARROW - ui.spacing().item_spacing.x;
        ui.add_sized(vec2(width, ROW_HEIGHT), TextEdit::singleline(value)).on_hover_text(tooltip);
        ui.spacing_mut().button_padding.x = 3.0;
        if let Some(word) = menu(ui, tooltip, "", known.iter().map(|word| (word, word.clone()))) {
            value.clone_from(word);
        }
    });
}

/// A number that always has a value. Its reset puts back the `usual` one.
pub fn required(ui: &mut Ui, param: Param, value: &mut f64, usual: f64) {
    let mut set = Some(*value).filter(|value| *value != usual);
    param.show(ui, &mut set, usual);
    *value = set.unwrap_or(usual);
}

/// Each item under a heading with which it can be removed, and if the list is `ordered` moved up.
pub fn list<T>(
    ui: &mut Ui,
    items: &mut Vec<T>,
    ordered: bool,
    title: impl Fn(usize, &T) -> String,
    mut contents: impl FnMut(&mut Ui, usize, &mut T),
) {
    let (mut raised, mut removed) = (None, None);
    for (index, item) in items.iter_mut().enumerate() {
        ui.push_id(index, |ui| {
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let mut icon =
                        |icon, tip| ui.add(Label::new(icon).sense(Sense::click())).on_hover_text(tip).clicked();
                    removed = icon(X, "Remove").then_some(index).or(removed);
                    raised = (ordered && index > 0 && icon(ARROW_UP, "Move up")).then_some(index).or(raised);
                    let title = Label::new(egui::RichText::new(title(index, item)).strong()).truncate();
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
                });
            });
            contents(ui, index, item);
        });
    }
    raised.inspect(|index| items.swap(*index - 1, *index));
    removed.map(|index| items.remove(index));
}
