//! The bottom panel: speed, buttons, the step's sentence, and the timeline divided into phases.

use egui::{Align, Align2, FontId, Layout, Rangef, Rect, RichText, Sense, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;

use super::Debugger;
use crate::app::commands::Command;
use crate::app::look::{color, theme};
use crate::app::widgets;
use crate::machine::{Role, Span, Timeline};

const CONTROLS_WIDTH: f32 = 268.0;
const COUNTER_WIDTH: f32 = 150.0;
const BUTTON_HEIGHT: f32 = 34.0;
const GAP: f32 = 3.0;
const STEP_SPEEDS: [f64; 18] =
    [1., 2., 4., 8., 12., 20., 30., 60., 120., 250., 500., 1e3, 2e3, 5e3, 1e4, 3e4, 1e5, 3e5];
const PACES: [f64; 10] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

impl Debugger {
    pub fn transport(&mut self, ui: &mut Ui) {
        let (controls, rest) = ui.max_rect().split_left_right_at_x(ui.max_rect().left() + CONTROLS_WIDTH);
        let (above, bar) = rest.with_min_x(rest.left() + 20.0).split_top_bottom_at_y(rest.bottom() - BUTTON_HEIGHT);
        let (bar, counter) = bar.split_left_right_at_x(bar.right() - COUNTER_WIDTH);
        let part = |rect: Rect| UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center));
        ui.scope_builder(part(controls.with_max_y(bar.top() - 4.0)), |ui| self.speed(ui));
        ui.scope_builder(part(controls.with_min_y(bar.top())), |ui| self.buttons(ui));
        let Some(timeline) = self.timeline() else { return };

        // A sentence that would not fit on a line gets two, in smaller letters.
        let ink = color(theme(ui.ctx()).text);
        let lay_out = |size| ui.painter().layout(self.sentence.clone(), FontId::proportional(size), ink, above.width());
        let sentence = Some(lay_out(15.0)).filter(|text| text.rows.len() == 1).unwrap_or_else(|| lay_out(13.0));
        ui.painter().galley(above.left_center() - vec2(0.0, sentence.size().y / 2.0 + 2.0), sentence, ink);
        let count = match timeline.seconds() {
            Some(seconds) => format!("{seconds:.2} s"),
            None if timeline.is_endless() => format!("step {}", timeline.position()),
            None => format!("step {} / {}", timeline.position(), timeline.steps().end()),
        };
        let size = (COUNTER_WIDTH - 10.0) / count.len() as f32 / 0.6;
        ui.painter().text(counter.right_center(), Align2::RIGHT_CENTER, count, FontId::monospace(size.min(13.0)), ink);
        if let Some(step) = phases(ui, bar.shrink2(vec2(0.0, 3.0)), timeline) {
            self.seek(step);
        }
    }

    fn speed(&mut self, ui: &mut Ui) {
        let (speeds, speed, unit) = if self.is_simulating() {
            (&PACES[..], &mut self.pace, "× real time")
        } else {
            (&STEP_SPEEDS[..], &mut self.steps_per_second, " steps/s")
        };
        let (muted, last) = (color(theme(ui.ctx()).muted), (speeds.len() - 1) as f64);
        ui.label(RichText::new("Speed").color(muted));
        if let Some(share) = widgets::slider(ui, 118.0, speeds.partition_point(|slower| slower < speed) as f64 / last) {
            *speed = speeds[(share * last).round() as usize];
        }
        let text = if *speed >= 1e3 { format!("{}k{unit}", *speed / 1e3) } else { format!("{speed}{unit}") };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(text).size(12.5).color(muted))
        });
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let buttons = [
            (icons::SKIP_BACK, Command::First),
            (icons::CARET_DOUBLE_LEFT, Command::PreviousPhase),
            (icons::CARET_LEFT, Command::StepBack),
            (if self.playing { icons::PAUSE } else { icons::PLAY }, Command::Play),
            (icons::CARET_RIGHT, Command::StepForward),
            (icons::CARET_DOUBLE_RIGHT, Command::NextPhase),
            (icons::SKIP_FORWARD, Command::Last),
        ];
        ui.spacing_mut().item_spacing.x = 4.0;
        let (size, theme) = (vec2(widgets::shared_width(ui, buttons.len()), BUTTON_HEIGHT), theme(ui.ctx()));
        for (icon, command) in buttons {
            let response = widgets::tile(ui, icon, FontId::proportional(17.0), size, false);
            if command == Command::Play {
                ui.painter().rect_filled(response.rect, 7.0, color(theme.accent));
                ui.painter().text(
                    response.rect.center(),
                    Align2::CENTER_CENTER,
                    icon,
                    FontId::proportional(18.0),
                    color(theme.canvas),
                );
            }
            if response.on_hover_text(command.tooltip()).clicked() {
                self.obey(command);
            }
        }
    }
}

fn length(span: &Span) -> f64 {
    (span.steps.end() - span.steps.start() + 1) as f64
}

/// Each phase's stretch of the bar: room for its name, and a share of the rest that grows slowly with its steps.
fn lay_out(ui: &Ui, bar: Rect, spans: &[Span], is_endless: bool) -> Vec<Rangef> {
    let name_width = |span: &Span| {
        ui.painter().layout_no_wrap(span.phase.name.into(), FontId::proportional(12.5), Default::default()).size().x
            + 20.0
    };
    let (names, room): (Vec<_>, _) = (spans.iter().map(name_width).collect(), bar.width() + GAP);
    let squeeze = (0.8 * room / names.iter().sum::<f32>()).min(1.0);
    let mut weights: Vec<_> = spans.iter().map(|span| length(span).powf(0.6) as f32).collect();
    if let Some((simulation, earlier)) = weights.split_last_mut().filter(|_| is_endless) {
        *simulation = 1.0 + 4.0 * earlier.iter().sum::<f32>();
    }
    let spare = (room - squeeze * names.iter().sum::<f32>()) / weights.iter().sum::<f32>();
    let stretches = names.iter().zip(weights).scan(bar.left(), |left, (name, weight)| {
        let from = std::mem::replace(left, *left + squeeze * name + spare * weight);
        Some(Rangef::new(from, *left - GAP))
    });
    stretches.collect()
}

/// Draws the timeline. Returns the step that the user is scrubbing to.
fn phases(ui: &mut Ui, bar: Rect, timeline: &Timeline) -> Option<u64> {
    let (theme, spans, now) = (theme(ui.ctx()), timeline.spans(), timeline.position());
    let stretches = lay_out(ui, bar, &spans, timeline.is_endless());
    for (span, stretch) in spans.iter().zip(&stretches) {
        let (rect, is_now) = (Rect::from_x_y_ranges(*stretch, bar.y_range()), span.steps.contains(&now));
        let ink = if is_now { theme.style(Role::Current.into()).stroke } else { theme.accent };
        ui.painter().rect_filled(rect, 5.0, color(ink.faded(if now < *span.steps.start() { 0.08 } else { 0.17 })));
        let text = ui.painter().with_clip_rect(rect.shrink(2.0));
        text.text(
            rect.left_center() + vec2(9.0, 0.0),
            Align2::LEFT_CENTER,
            span.phase.name,
            FontId::proportional(12.5),
            color(ink),
        );
        if is_now {
            let x = egui::lerp(stretch.shrink(1.5), ((now - span.steps.start() + 1) as f64 / length(span)) as f32);
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(x - 1.5..=x + 1.5, bar.y_range().expand(5.0)),
                1.5,
                color(theme.text),
            );
        }
    }
    let step_at = |x: f32| {
        let (span, stretch) =
            spans.iter().zip(&stretches).find(|(_, stretch)| x.min(bar.right() - 1.0) <= stretch.max + GAP)?;
        let share = f64::from(egui::remap_clamp(x, *stretch, 0.0..=1.0));
        Some((span, (span.steps.start() + (share * length(span)) as u64).min(*span.steps.end())))
    };
    let response = ui.interact(bar.expand2(vec2(0.0, 4.0)), ui.id().with("timeline"), Sense::click_and_drag());
    let scrubbed = response.interact_pointer_pos().and_then(|at| step_at(at.x));
    if let Some((span, step)) = response.hover_pos().and_then(|at| step_at(at.x)) {
        response.on_hover_text_at_pointer(format!("{}: step {step}", span.phase.title));
    }
    scrubbed.map(|(_, step)| step)
}
