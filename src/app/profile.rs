//! Where a frame's time goes.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Align2, Rect, Sense, Ui, vec2};

use super::look::{color, theme};
use super::widgets;
use crate::machine::Role;

/// The figures are medians over this many frames.
pub const FRAMES: usize = 120;
/// The overlay's bar is full at one frame of a 60 Hz screen.
const FULL_BAR: Duration = Duration::from_micros(16_667);

#[derive(Clone, Copy)]
pub enum Part {
    Panels,
    Lab,
    Shapes,
    Drawing,
}

const NAMES: [&str; 4] = ["Panels", "Stepping and explaining", "Editor shapes and labels", "Upload and GL"];

/// The time of each [`Part`] in the latest frames.
pub struct Profile {
    pub is_shown: bool,
    frames: VecDeque<[Duration; 4]>,
    since: Instant,
}

impl Default for Profile {
    fn default() -> Self {
        Self { is_shown: false, frames: VecDeque::new(), since: Instant::now() }
    }
}

impl Profile {
    pub fn begin_frame(&mut self) {
        self.frames.truncate(FRAMES - 1);
        self.frames.push_front(Default::default());
        self.since = Instant::now();
    }

    /// Charges a part with the time since the last call.
    pub fn charge(&mut self, part: Part) {
        let began = std::mem::replace(&mut self.since, Instant::now());
        if let Some(frame) = self.frames.front_mut() {
            frame[part as usize] += self.since - began;
        }
    }

    /// The median time of a frame's parts before GL.
    pub fn own_time(&self) -> Duration {
        self.median(|frame| frame[..Part::Drawing as usize].iter().sum())
    }

    fn median(&self, of: impl Fn(&[Duration; 4]) -> Duration) -> Duration {
        let mut times: Vec<_> = self.frames.iter().map(of).collect();
        times.sort();
        times.get(times.len() / 2).copied().unwrap_or_default()
    }

    pub fn show(&self, ctx: &egui::Context, viewport: Rect) {
        if self.is_shown {
            let area = egui::Area::new("profile".into()).order(egui::Order::Background).interactable(false);
            area.pivot(Align2::RIGHT_TOP)
                .fixed_pos(viewport.right_top() + vec2(-12.0, 12.0))
                .show(ctx, |ui| egui::Frame::popup(ui.style()).inner_margin(12).show(ui, |ui| self.figures(ui)));
        }
    }

    fn figures(&self, ui: &mut Ui) {
        let (theme, millis) = (theme(ui.ctx()), |time: Duration| format!("{:.2} ms", time.as_secs_f64() * 1e3));
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let (mut bar, _) = ui.allocate_exact_size(vec2(250.0, 6.0), Sense::hover());
        let full = bar.width();
        ui.painter().rect_filled(bar, 0.0, color(theme.control));
        ui.add_space(6.0);
        for (part, name) in NAMES.into_iter().enumerate() {
            let (time, ink) = (self.median(|frame| frame[part]), theme.style(Role::Series(part as u8).into()).stroke);
            let (taken, left) =
                bar.split_left_right_at_x(bar.right().min(bar.left() + full * time.div_duration_f32(FULL_BAR)));
            ui.painter().rect_filled(taken, 0.0, color(ink));
            bar = left;
            widgets::figure(ui, name, &millis(time), Some(color(ink)));
        }
        widgets::figure(ui, "Before GL", &millis(self.own_time()), None);
    }
}
