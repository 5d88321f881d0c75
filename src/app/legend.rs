//! The list of layers, which also turns them on and off, and the scale of any heat map.

use std::collections::BTreeSet;

use egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::look::{color, theme};
use super::render::Picture;
use super::widgets;
use crate::machine::{Layer, Num};
use crate::picture::Color;

#[derive(Default)]
pub struct Legend {
    pub hidden: BTreeSet<&'static str>,
    /// The named layers of the latest picture, and the range of each of its heat maps.
    drawn: Vec<Layer>,
    scales: Vec<[f32; 2]>,
}

impl Legend {
    pub fn read(&mut self, picture: &Picture) {
        self.drawn = picture.layers().map(|(layer, _)| layer).filter(|layer| !layer.name.is_empty()).collect();
        let shown = picture.layers().filter(|(layer, _)| !self.hidden.contains(layer.name));
        self.scales = shown.flat_map(|(_, marks)| &marks.heat_maps).map(|map| map.range).collect();
        self.scales.dedup();
    }

    /// Lists the lab's usual layers, then any others that are drawn.
    pub fn show(&mut self, ui: &mut Ui, usual: &[Layer]) {
        widgets::section(ui, "Layers");
        for range in self.scales.iter().take(2) {
            scale(ui, *range);
        }
        let (theme, mut listed) = (theme(ui.ctx()), BTreeSet::new());
        let layers: Vec<_> = usual.iter().chain(&self.drawn).filter(|layer| listed.insert(layer.name)).collect();
        let columns = if layers.iter().all(|layer| layer.name.len() <= 15) { 2 } else { 1 };
        ui.columns(columns, |columns| {
            for (index, layer) in layers.iter().enumerate() {
                let (is_on, style) =
                    (!self.hidden.contains(layer.name), theme.style(Layer { opacity: 100, ..**layer }));
                let response =
                    widgets::marked_row(&mut columns[index % columns.len()], layer.name, is_on, |painter, at| {
                        let square = Rect::from_center_size(at, Vec2::splat(13.0));
                        let (fill, rim) = if is_on {
                            (style.stroke, theme.muted.faded(0.25))
                        } else {
                            (Color([0; 4]), theme.muted.faded(0.6))
                        };
                        painter.rect(square, 3.5, color(fill), Stroke::new(1.0, color(rim)), StrokeKind::Inside);
                    });
                if response.on_hover_text(if is_on { "Click to hide" } else { "Click to show" }).clicked()
                    && !self.hidden.remove(layer.name)
                {
                    self.hidden.insert(layer.name);
                }
            }
        });
    }
}

fn scale(ui: &mut Ui, range @ [low, high]: [f32; 2]) {
    const BANDS: u16 = 64;
    let ((rect, _), theme) =
        (ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::hover()), theme(ui.ctx()));
    let (bar, mut mesh) = (rect.with_max_y(rect.top() + 10.0), egui::Mesh::default());
    ui.painter().rect_filled(bar, 0.0, color(theme.canvas));
    for band in 0..BANDS {
        let [from, to] = [band, band + 1].map(|edge| f32::from(edge) / f32::from(BANDS));
        let part =
            Rect::from_x_y_ranges(egui::lerp(bar.x_range(), from)..=egui::lerp(bar.x_range(), to), bar.y_range());
        mesh.add_colored_rect(part, color(Color::of_heat(egui::lerp(low..=high, to), range)));
    }
    ui.painter().add(mesh);
    for (at, align, value) in
        [(rect.left_bottom(), Align2::LEFT_BOTTOM, low), (rect.right_bottom(), Align2::RIGHT_BOTTOM, high)]
    {
        ui.painter().text(at, align, Num(value.into()), FontId::monospace(11.0), color(theme.muted));
    }
}
