//! Texts beside points, kept clear of each other.

use std::sync::Arc;

use egui::{Painter, Rect, Vec2, vec2};

use super::{Look, Picture};
use crate::app::look::{color, strong};
use crate::machine::Sketch;

/// More than this could not be read anyway.
const MOST: usize = 150;
const PADDING: Vec2 = vec2(7.0, 3.0);
const GAP: f32 = 12.0;

pub fn draw_labels(painter: &Painter, picture: &Picture, look: &Look) {
    for (lens, sketches) in picture.views(look.lens) {
        label_pane(painter, &sketches, &Look { lens: &lens, ..*look });
    }
    for pane in &picture.panes {
        painter.rect_stroke(pane.rect, 6.0, (1.0, color(look.theme.border)), egui::StrokeKind::Inside);
        pane.names.iter().fold(pane.rect.min + vec2(12.0, 8.0), |at, (name, role)| {
            let ink = color(look.theme.style((*role).into()).stroke);
            painter.text(at, egui::Align2::LEFT_TOP, name, strong(14.0), ink).right_top() + vec2(18.0, 0.0)
        });
    }
}

fn label_pane(painter: &Painter, sketches: &[&Arc<Sketch>], look: &Look) {
    let mut layers: Vec<_> = sketches
        .iter()
        .flat_map(|sketch| sketch.layers())
        .filter(|(layer, _)| !look.hidden.contains(layer.name))
        .collect();
    layers.sort_by_key(|(layer, _)| std::cmp::Reverse(layer.role));
    let labels =
        layers.iter().flat_map(|(layer, marks)| marks.labels.iter().map(move |(at, text)| (*layer, *at, text)));
    let placed = labels.filter_map(|(layer, at, text)| Some((layer, look.lens.project(at)?, text)));
    let shown: Vec<_> = placed.filter(|(_, at, _)| look.lens.viewport.contains(*at)).take(MOST).collect();

    let mut taken: Vec<_> = shown.iter().map(|(_, at, _)| Rect::from_center_size(*at, Vec2::splat(GAP))).collect();
    for (layer, at, text) in shown {
        let ink = color(look.theme.ink(look.theme.style(layer)));
        let text = painter.layout_no_wrap(text.clone(), strong(12.0), ink);
        let size = text.size() + 2.0 * PADDING;
        let places = [Vec2::UP, Vec2::DOWN, Vec2::RIGHT, Vec2::LEFT]
            .map(|side| Rect::from_center_size(at + side * (size / 2.0 + Vec2::splat(GAP)), size));
        let is_free = |place: &Rect| {
            look.lens.viewport.contains_rect(*place) && !taken.iter().any(|other| other.intersects(*place))
        };
        if let Some(place) = places.into_iter().find(is_free) {
            painter.rect_filled(place, 5.0, color(look.theme.canvas.faded(0.88)));
            painter.galley(place.min + PADDING, text, ink);
            taken.push(place);
        }
    }
}
