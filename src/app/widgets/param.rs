//! Numbers that the user sets.

use std::ops::RangeInclusive;

use egui::{DragValue, Label, RichText, Sense, Ui, vec2};

use super::{ROW_HEIGHT, explained, shared_width, slider};
use crate::app::look::{color, theme};
use crate::geometry::MAX_COORDINATE;

const LABEL_WIDTH: f32 = 76.0;
const FIELD_WIDTH: f32 = 68.0;
const RESET_WIDTH: f32 = 14.0;

/// A label, a slider, a field for typing, and a reset once it is set.
pub struct Param<'a> {
    label: &'a str,
    tooltip: &'a str,
    range: RangeInclusive<f64>,
    unit: &'a str,
    /// The slider's share is raised to this power, to give small values more room.
    curve: f64,
    whole: bool,
}

impl<'a> Param<'a> {
    /// `range` is the slider's. A value above it can be typed, and the scene's own limits then decide.
    pub fn new(label: &'a str, tooltip: &'a str, range: RangeInclusive<f64>) -> Self {
        Self { label, tooltip, range, unit: "", curve: 1.0, whole: false }
    }

    /// A short unit, such as "°", "s" or "u/s". Lengths are in "u", the level's own units.
    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    /// For a range that spans orders of magnitude.
    pub fn logarithmic(self) -> Self {
        Self { curve: 3.0, ..self }
    }

    /// Returns whether the user changed it.
    pub fn show(self, ui: &mut Ui, value: &mut Option<f64>, default: f64) -> bool {
        let (before, low, span) = (*value, *self.range.start(), self.range.end() - self.range.start());
        let mut number = value.unwrap_or(default);
        labelled(ui, self.label, self.tooltip, |ui| {
            let width = ui.available_width() - FIELD_WIDTH - RESET_WIDTH - 2.0 * ui.spacing().item_spacing.x;
            if let Some(share) = slider(ui, width, ((number - low) / span).max(0.0).powf(1.0 / self.curve)) {
                let [below, above] =
                    [-0.005, 0.005].map(|slack: f64| low + span * (share + slack).clamp(0.0, 1.0).powf(self.curve));
                *value = Some(egui::emath::smart_aim::best_in_range_f64(below, above));
            }
            let speed = span / 400.0 * if self.curve > 1.0 { 0.1 } else { 1.0 };
            let field = field(&mut number).speed(speed).range(low..=MAX_COORDINATE).clamp_existing_to_range(false);
            ui.spacing_mut().button_padding = vec2(2.0, 0.0);
            let unit = if ["", "°", "%"].contains(&self.unit) { self.unit.into() } else { format!(" {}", self.unit) };
            if ui.add_sized([FIELD_WIDTH, ROW_HEIGHT], field.suffix(unit)).on_hover_text(self.tooltip).changed() {
                *value = Some(number);
            }
            if value.is_some() && reset_button(ui, default) {
                *value = None;
            }
        });
        *value = value.map(|value| if self.whole { value.round() } else { value });
        *value != before
    }

    /// The same for a whole number.
    pub fn show_whole(self, ui: &mut Ui, value: &mut Option<u32>, default: u32) -> bool {
        let mut number = value.map(f64::from);
        let changed = Self { whole: true, ..self }.show(ui, &mut number, default.into());
        *value = number.map(|number| number as u32);
        changed
    }
}

/// Coordinates or sizes that are typed or dragged, by `step` for each point of the mouse. Returns whether they changed.
pub fn numbers(ui: &mut Ui, label: &str, tooltip: &str, values: &mut [f64], step: f64) -> bool {
    labelled(ui, label, tooltip, |ui| {
        ui.spacing_mut().button_padding = vec2(2.0, 0.0);
        let size = [shared_width(ui, values.len()), ROW_HEIGHT];
        let changed = values
            .iter_mut()
            .map(|value| ui.add_sized(size, field(value).speed(step)).on_hover_text(tooltip).changed());
        changed.fold(0, |count, changed| count + u32::from(changed)) > 0
    })
}

/// A row with a label in the column that all labels share.
pub fn labelled<R>(ui: &mut Ui, label: &str, tooltip: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW_HEIGHT), *ui.layout(), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            explained(ui.add(Label::new(label).truncate()), tooltip);
        });
        contents(ui)
    });
    row.inner
}

/// Shows few digits, but leaves the value alone unless the user changes what is shown.
fn field(value: &mut f64) -> DragValue<'_> {
    let (exact, shown) = (*value, brief(*value));
    let parse =
        move |text: &str| if text.trim() == shown { Some(exact) } else { text.trim().replace(',', ".").parse().ok() };
    DragValue::new(value).update_while_editing(false).custom_formatter(|value, _| brief(value)).custom_parser(parse)
}

/// Four significant digits, or all that come before the point.
fn brief(value: f64) -> String {
    if value.is_infinite() {
        return "∞".into();
    }
    // A long number would push the reset button out of the panel.
    if value.abs() >= 1e7 && format!("{value:e}").len() < 7 {
        return format!("{value:e}");
    }
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 5.0) as i32;
    ((value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0).to_string()
}

fn reset_button(ui: &mut Ui, default: f64) -> bool {
    let icon =
        RichText::new(egui_phosphor::regular::ARROW_COUNTER_CLOCKWISE).size(13.0).color(color(theme(ui.ctx()).muted));
    let button = ui.add_sized([RESET_WIDTH, ROW_HEIGHT], Label::new(icon).sense(Sense::click()));
    button.on_hover_text(format!("Reset to {}", brief(default))).clicked()
}
