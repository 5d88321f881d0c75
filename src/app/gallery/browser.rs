//! The gallery's window: a card for every scene, with a picture that is drawn from the scene when it comes into view.

use std::time::{Duration, Instant};

use egui::{ColorImage, FontId, Rect, Sense, TextureHandle, Ui, vec2};

use super::{GALLERY, description};
use crate::app::look::{color, strong, theme};
use crate::app::worker::Worker;
use crate::app::{miniature, widgets};
use crate::machine::{Progress, Sketch};
use crate::picture::Theme;
use crate::scene::{Lab, Level};

const PICTURE: egui::Vec2 = vec2(264.0, 160.0);
const CAPTION_HEIGHT: f32 = 78.0;
const PADDING: f32 = 7.0;
/// A simulation is pictured at this time, or wherever it has got to when its budget is spent.
const SECONDS: f64 = 6.0;
const BUDGET: Duration = Duration::from_millis(350);

#[derive(Default)]
pub struct Browser {
    pub is_open: bool,
    /// The lab whose scenes are listed, or all.
    lab: Option<Lab>,
    /// By the scene's place in the gallery, for the theme that `is_dark` or not.
    pictures: Vec<Option<TextureHandle>>,
    is_dark: bool,
    painter: Worker<(usize, ColorImage)>,
}

impl Browser {
    pub fn is_busy(&self) -> bool {
        self.is_open && self.painter.doing().is_some()
    }

    /// Returns the scene that was chosen.
    pub fn show(&mut self, ctx: &egui::Context) -> Option<usize> {
        if !self.is_open {
            return None;
        }
        if std::mem::replace(&mut self.is_dark, theme(ctx).is_dark) != self.is_dark || self.pictures.is_empty() {
            self.painter.cancel();
            self.pictures = vec![None; GALLERY.len()];
        }
        if let Some((index, picture)) = self.painter.poll() {
            self.pictures[index] = Some(ctx.load_texture("gallery", picture, Default::default()));
        }
        let (room, card) = (ctx.screen_rect().size() - vec2(120.0, 190.0), PICTURE.x + 2.0 * PADDING);
        let columns = ((room.x / card) as usize).clamp(1, 5);
        let frame = egui::Frame::popup(&ctx.style()).inner_margin(20);
        let modal = egui::Modal::new("gallery".into()).frame(frame).show(ctx, |ui| {
            ui.set_width(columns as f32 * card + 12.0);
            ui.horizontal(|ui| {
                ui.heading("Gallery");
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    let close = egui::Button::new(egui_phosphor::regular::X).frame(false);
                    self.is_open = !ui.add(close).on_hover_text("Close  (Esc)").clicked();
                });
            });
            let labs = Lab::ALL.map(|lab| (Some(lab), lab.title(), ""));
            let mut lab = Some(self.lab);
            widgets::segmented(ui, &mut lab, None, &[&[(None, "All", "")], &labs[..]].concat());
            self.lab = lab.flatten();
            let area = egui::ScrollArea::vertical().id_salt(self.lab.map(Lab::name)).auto_shrink(false);
            area.min_scrolled_height(room.y).max_height(room.y).show(ui, |ui| self.cards(ui, columns)).inner
        });
        self.is_open &= modal.inner.is_none() && !modal.should_close();
        modal.inner
    }

    fn cards(&mut self, ui: &mut Ui, columns: usize) -> Option<usize> {
        let (mut chosen, only) = (None, self.lab);
        for lab in Lab::ALL.into_iter().filter(|lab| only.is_none_or(|only| only == *lab)) {
            widgets::section(ui, lab.title());
            let own: Vec<_> = (0..GALLERY.len()).filter(|index| GALLERY[*index].scene.lab() == lab).collect();
            for row in own.chunks(columns) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    for index in row {
                        chosen = self.card(ui, *index).then_some(*index).or(chosen);
                    }
                });
            }
        }
        chosen
    }

    /// Returns whether it was clicked.
    fn card(&mut self, ui: &mut Ui, index: usize) -> bool {
        let (level, theme) = (&GALLERY[index], theme(ui.ctx()));
        let (rect, response) = ui.allocate_exact_size(PICTURE + vec2(2.0 * PADDING, CAPTION_HEIGHT), Sense::click());
        if !ui.is_rect_visible(rect) {
            return false;
        }
        if self.pictures[index].is_none() && self.painter.doing().is_none() {
            let size = PICTURE * ui.pixels_per_point();
            self.painter.submit(move |progress| (index, picture(level, size, theme, progress)));
        }
        if response.hovered() {
            ui.painter().rect_filled(rect, 9.0, color(theme.control));
        }
        let frame = Rect::from_min_size(rect.min + egui::Vec2::splat(PADDING), PICTURE);
        miniature::show(ui, frame, self.pictures[index].as_ref());
        let name = level.scene.name.as_deref().unwrap_or_default();
        let mut at = frame.left_bottom() + vec2(2.0, 6.0);
        for (text, font, ink, rows) in
            [(name, strong(13.5), theme.text, 1), (description(level), FontId::proportional(12.0), theme.muted, 3)]
        {
            let mut job = egui::text::LayoutJob::simple(text.into(), font, color(ink), PICTURE.x - 4.0);
            job.wrap.max_rows = rows;
            let text = ui.fonts(|fonts| fonts.layout_job(job));
            ui.painter().galley(at, text.clone(), color(ink));
            at.y += text.size().y + 1.0;
        }
        response.clicked()
    }
}

fn picture(level: &Level, size: egui::Vec2, theme: &Theme, progress: &Progress) -> ColorImage {
    let study = level.scene.lab().study();
    let sketch = study.timeline(level, progress).map_or(Sketch::default(), |mut timeline| {
        timeline.seek(*timeline.steps().end());
        let (ticks, deadline) = (timeline.tick().map_or(0.0, |tick| SECONDS / tick) as u64, Instant::now() + BUDGET);
        timeline.go_to(timeline.position() + ticks, None, Some(deadline));
        let mut sketch = timeline.view().sketch;
        sketch.include(&study.markers(level, &timeline).into());
        sketch
    });
    miniature::draw(level, sketch, size, theme)
}
