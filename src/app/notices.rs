//! Messages at the foot of the viewport.

use std::time::{Duration, Instant};

use egui::{Align2, Rect, RichText, Stroke, vec2};

use super::look::{color, theme};
use crate::machine::Role;

const LIFETIME: Duration = Duration::from_secs(4);
/// An error is there for long enough to be read twice, and stays while the cursor is on it.
const ERROR_LIFETIME: Duration = Duration::from_secs(15);
const MOST: usize = 3;

struct Notice {
    text: String,
    is_error: bool,
    since: Instant,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn say(&mut self, text: impl ToString) {
        self.add(text.to_string(), false);
    }

    pub fn error(&mut self, text: impl ToString) {
        self.add(text.to_string(), true);
    }

    fn add(&mut self, text: String, is_error: bool) {
        // A drag that is refused says so in every frame, each time with another number.
        self.0.retain(|notice| {
            notice.text != text && (notice.is_error != is_error || notice.since.elapsed() > Duration::from_millis(500))
        });
        self.0.drain(..self.0.len().saturating_sub(MOST - 1));
        self.0.push(Notice { text, is_error, since: Instant::now() });
    }

    pub fn show(&mut self, ctx: &egui::Context, viewport: Rect) {
        self.0.retain(|notice| notice.since.elapsed() < if notice.is_error { ERROR_LIFETIME } else { LIFETIME });
        if self.0.is_empty() {
            return;
        }
        let theme = theme(ctx);
        let area = egui::Area::new("notices".into())
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(viewport.center_bottom() - vec2(0.0, 12.0));
        area.show(ctx, |ui| {
            ui.set_max_width((viewport.width() - 80.0).clamp(100.0, 720.0));
            self.0.retain_mut(|notice| {
                let rim = if notice.is_error { theme.style(Role::Bad.into()).stroke } else { theme.border };
                let frame =
                    egui::Frame::popup(ui.style()).stroke(Stroke::new(1.0, color(rim))).inner_margin(vec2(14.0, 9.0));
                let response =
                    frame.show(ui, |ui| ui.label(RichText::new(&notice.text))).response.interact(egui::Sense::click());
                if response.hovered() && notice.is_error {
                    notice.since = Instant::now();
                }
                !response.clicked()
            });
        });
    }
}
