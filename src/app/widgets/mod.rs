//! The controls that every panel is made of.
//!
//! A setting is an `Option`: `None` until the user sets it, and again after its reset.

mod lists;
mod param;

use std::ops::RangeInclusive;

use egui::{Align, Align2, Color32, FontId, Layout, Rect, Response, RichText, Sense, Stroke, Ui, Vec2, pos2, vec2};

pub use lists::{list, menu, one_of, required, word};
pub use param::{Param, labelled, numbers};

use super::look::{color, strong, theme};
use crate::machine::HeatMap;
use crate::picture::heat_pixels;

pub const ROW_HEIGHT: f32 = 22.0;

/// The heading of a group of controls.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(12.0);
    ui.label(heading(ui, title));
    ui.add_space(1.0);
}

/// A group that the user can fold away, for panels with many.
pub fn folding(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    use egui_phosphor::regular::{CARET_DOWN, CARET_RIGHT};
    let id = ui.id().with(title);
    let open = ui.data(|data| data.get_temp(id)).unwrap_or(open);
    ui.add_space(8.0);
    let (rect, response) = row(ui, Sense::click());
    let ink = color(if response.hovered() { theme(ui.ctx()).text } else { theme(ui.ctx()).muted });
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, title.to_uppercase(), strong(11.0), ink);
    ui.painter().text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        if open { CARET_DOWN } else { CARET_RIGHT },
        strong(12.0),
        ink,
    );
    let next = open != response.clicked();
    ui.data_mut(|data| data.insert_temp(id, next));
    if open {
        contents(ui);
    }
}

fn heading(ui: &Ui, title: &str) -> RichText {
    RichText::new(title.to_uppercase()).font(strong(11.0)).color(color(theme(ui.ctx()).muted))
}

/// A line or two of quiet advice.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(text).size(12.5).color(color(theme(ui.ctx()).muted))).wrap())
}

/// Takes a whole row of the panel.
pub fn row(ui: &mut Ui, sense: Sense) -> (Rect, Response) {
    ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), sense)
}

/// A name on the left and its value on the right.
pub fn figure(ui: &mut Ui, name: &str, value: &str, ink: Option<Color32>) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(name).color(ink.unwrap_or(color(theme(ui.ctx()).muted))));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(value).monospace()).truncate())
        });
    });
}

/// A row that can be clicked, with a mark that `paint` draws before its text.
pub fn marked_row(ui: &mut Ui, text: &str, is_on: bool, paint: impl FnOnce(&egui::Painter, egui::Pos2)) -> Response {
    let ((rect, response), theme) = (row(ui, Sense::click()), theme(ui.ctx()));
    if response.hovered() {
        ui.painter().rect_filled(rect.expand2(vec2(5.0, 1.0)), 5.0, color(theme.control));
    }
    paint(ui.painter(), rect.left_center() + vec2(7.5, 0.0));
    let ink = color(if is_on { theme.text } else { theme.muted });
    ui.painter().text(rect.left_center() + vec2(24.0, 0.0), Align2::LEFT_CENTER, text, FontId::proportional(13.5), ink);
    response
}

/// One of several, each with its label and tooltip. Returns whether the user chose.
pub fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    value: &mut Option<T>,
    default: T,
    options: &[(T, &str, &str)],
) -> bool {
    let (theme, mut changed) = (theme(ui.ctx()), false);
    for (option, label, tooltip) in options {
        let is_on = value.unwrap_or(default) == *option;
        let response = marked_row(ui, label, is_on, |painter, at| {
            let (fill, rim) =
                if is_on { (color(theme.accent), theme.accent) } else { (Color32::TRANSPARENT, theme.muted) };
            painter.circle(at, 5.5, fill, Stroke::new(1.4, color(rim)));
        });
        if response.on_hover_text(*tooltip).clicked() {
            (*value, changed) = (Some(*option), true);
        }
    }
    changed
}

/// The same as buttons side by side, for two to four short labels.
pub fn segmented<T: Copy + PartialEq>(
    ui: &mut Ui,
    value: &mut Option<T>,
    default: T,
    options: &[(T, &str, &str)],
) -> bool {
    let current = value.unwrap_or(default);
    let chosen = button_row(ui, options.iter().map(|(option, label, tooltip)| (*label, *tooltip, *option == current)));
    chosen.inspect(|index| *value = Some(options[*index].0)).is_some()
}

/// Buttons that share a row, each with its label and tooltip. Returns the one that was clicked.
pub fn buttons(ui: &mut Ui, labels: &[(&str, &str)]) -> Option<usize> {
    button_row(ui, labels.iter().map(|(label, tooltip)| (*label, *tooltip, false)))
}

/// The answers to a question, of which the first is the usual one.
pub fn answers(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    button_row(ui, labels.iter().enumerate().map(|(index, label)| (*label, "", index == 0)))
}

fn button_row<'a>(ui: &mut Ui, buttons: impl ExactSizeIterator<Item = (&'a str, &'a str, bool)>) -> Option<usize> {
    let size = vec2(shared_width(ui, buttons.len()), 27.0);
    ui.add_space(2.0);
    let shown = ui.horizontal(|ui| {
        let clicked = buttons.enumerate().filter(|(_, (label, tooltip, is_on))| {
            explained(tile(ui, label, FontId::proportional(13.0), size, *is_on), tooltip).clicked()
        });
        clicked.fold(None, |_, (index, _)| Some(index))
    });
    shown.inner
}

/// Adds a tooltip, unless it is empty.
fn explained(response: Response, tooltip: &str) -> Response {
    if tooltip.is_empty() { response } else { response.on_hover_text(tooltip) }
}

/// The width of each of `count` things that share a row.
pub fn shared_width(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    ((ui.available_width() + gap) / count.max(1) as f32 - gap).floor()
}

/// A button of an exact size, lit if it is on.
pub fn tile(ui: &mut Ui, text: &str, font: FontId, size: Vec2, is_on: bool) -> Response {
    let ((rect, response), theme) = (ui.allocate_exact_size(size, Sense::click()), theme(ui.ctx()));
    let (fill, ink) = match (is_on, response.hovered()) {
        (true, _) => (theme.accent.faded(0.2), theme.accent),
        (_, true) => (theme.border, theme.text),
        _ => (theme.control, theme.text),
    };
    ui.painter().rect_filled(rect, 7.0, color(fill));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, color(ink));
    response
}

/// A switch. Returns whether the user flipped it.
pub fn toggle(ui: &mut Ui, label: &str, tooltip: &str, value: &mut Option<bool>, default: bool) -> bool {
    let (is_on, theme) = (value.unwrap_or(default), theme(ui.ctx()));
    let response = marked_row(ui, label, is_on, |painter, at| {
        let square = Rect::from_center_size(at, Vec2::splat(13.0));
        if is_on {
            painter.rect_filled(square, 3.5, color(theme.accent));
            painter.line(
                vec![at + vec2(-3.4, 0.2), at + vec2(-1.0, 2.6), at + vec2(3.4, -2.6)],
                Stroke::new(1.8, color(theme.canvas)),
            );
        } else {
            painter.rect_stroke(square, 3.5, Stroke::new(1.4, color(theme.muted)), egui::StrokeKind::Inside);
        }
    });
    response.on_hover_text(tooltip).clicked().then(|| *value = Some(!is_on)).is_some()
}

/// A text that is `None` while it is empty.
pub fn text(ui: &mut Ui, label: &str, value: &mut Option<String>) -> bool {
    let mut text = value.clone().unwrap_or_default();
    let edited = labelled(ui, label, "", |ui| {
        ui.add(egui::TextEdit::singleline(&mut text).desired_width(f32::INFINITY)).changed()
    });
    edited.then(|| *value = Some(text).filter(|text| !text.is_empty())).is_some()
}

/// A bare slider over a share from 0 to 1. Returns the new share while it is dragged.
pub fn slider(ui: &mut Ui, width: f32, share: f64) -> Option<f64> {
    const KNOB: f32 = 6.5;
    let ((rect, response), theme) =
        (ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::click_and_drag()), theme(ui.ctx()));
    let rail: RangeInclusive<f32> = rect.left() + KNOB..=rect.right() - KNOB;
    let dragged = response.interact_pointer_pos().map(|at| f64::from(egui::remap_clamp(at.x, rail.clone(), 0.0..=1.0)));
    let knob = pos2(egui::lerp(rail, dragged.unwrap_or(share).clamp(0.0, 1.0) as f32), rect.center().y);
    let bar = |right: f32| Rect::from_x_y_ranges(rect.left()..=right, knob.y - 2.0..=knob.y + 2.0);
    ui.painter().rect_filled(bar(rect.right()), 2.0, color(theme.border));
    ui.painter().rect_filled(bar(knob.x), 2.0, color(theme.accent));
    ui.painter().circle_filled(knob, KNOB + f32::from(u8::from(response.hovered())), color(theme.text));
    dragged
}

/// A heat map as a small picture, with `side` as its longer side.
pub fn thumbnail(ui: &mut Ui, map: &HeatMap, side: f32) -> Response {
    const MOST_CELLS: usize = 40;
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    ui.painter().rect_filled(rect, 4.0, color(theme(ui.ctx()).canvas));
    let ([width, height], pixels) = heat_pixels(map);
    let stride = width.max(height).div_ceil(MOST_CELLS).max(1);
    let (columns, rows, pitch) =
        (width.div_ceil(stride), height.div_ceil(stride), side / width.max(height).max(2) as f32);
    // A grid of coloured vertices is smooth, and needs no texture to be kept.
    let (mut mesh, corner) =
        (egui::Mesh::default(), rect.center() - vec2(width as f32 - 1.0, height as f32 - 1.0) * pitch / 2.0);
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let ([r, g, b, a], index) = (pixels[(row * width + column) * stride], mesh.vertices.len() as u32);
        mesh.colored_vertex(
            corner + vec2(column as f32, row as f32) * pitch * stride as f32,
            Color32::from_rgba_premultiplied(r, g, b, a),
        );
        if row > 0 && column > 0 {
            let above = index - columns as u32;
            mesh.indices.extend([index, index - 1, above, above, index - 1, above - 1]);
        }
    }
    ui.painter().add(mesh);
    response
}

/// A row of tabs, each with its label and tooltip.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, value: &mut Option<T>, tabs: &[(T, &str, &str)]) {
    let ((bar, _), theme) = (ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::hover()), theme(ui.ctx()));
    let (letters, mut left) = (tabs.iter().map(|(_, label, _)| label.len() + 3).sum::<usize>(), bar.left());
    ui.painter().hline(bar.x_range(), bar.bottom(), Stroke::new(1.0, color(theme.border)));
    for (tab, label, tooltip) in tabs {
        let rect = Rect::from_min_size(
            pos2(left, bar.top()),
            vec2(bar.width() * (label.len() + 3) as f32 / letters as f32, bar.height()),
        );
        let (response, is_on) = (ui.interact(rect, ui.id().with(label), Sense::click()), *value == Some(*tab));
        let ink = if is_on {
            theme.accent
        } else if response.hovered() {
            theme.text
        } else {
            theme.muted
        };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, label, FontId::proportional(13.0), color(ink));
        if is_on {
            ui.painter().hline(rect.x_range(), bar.bottom(), Stroke::new(2.0, color(theme.accent)));
        }
        *value = response.on_hover_text(*tooltip).clicked().then_some(*tab).or(*value);
        left = rect.right();
    }
}
