//! Small pictures of a level, for the gallery and for the preview of an import.
//!
//! They are painted in memory, so that a worker can make them while the window goes on drawing its own level.

use egui::{Color32, ColorImage, Rect, TextureHandle, Ui, pos2};
use glam::{DMat3, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::look::{color, theme};
use crate::geometry::{Bounds2, Bounds3, edges};
use crate::machine::{HeatMap, Marks, Position, Sketch};
use crate::picture::{Color, PlanPicture, SpacePicture, Style, Theme};
use crate::scene::Level;

/// Each pixel is the mean of this many by this many samples.
const SAMPLES: usize = 2;
/// How space is seen: degrees round it, and down on it.
const YAW: f64 = -32.0;
const PITCH: f64 = 38.0;
/// The share of the picture that the level fills.
const FILL: f64 = 0.94;
/// The width in pixels at which lines and dots have their full size.
const FULL_WIDTH: f32 = 700.0;

/// The level in its lab's view, with a sketch over it. `size` is in pixels.
pub fn draw(level: &Level, mut sketch: Sketch, size: egui::Vec2, theme: &Theme) -> ColorImage {
    let (scene, size) = (&level.scene, [size.x, size.y].map(|side| side.max(1.0) as usize));
    let in_space = scene.lab().study().is_in_space(scene);
    let (bounds, yaw, pitch) = if in_space {
        SpacePicture::default().draw(&level.space(), 0.0, false, &mut sketch);
        (scene.space().bounds, YAW, PITCH)
    } else {
        sketch.include(PlanPicture::default().of(&scene.plan()));
        (Bounds3::around(scene.plan().bounds.corners().map(Position::in_space)), 0.0, 90.0)
    };
    let turn = DMat3::from_rotation_x(pitch.to_radians()) * DMat3::from_rotation_y(yaw.to_radians());
    let mut canvas = Canvas::new(size.map(|side| side * SAMPLES), bounds, turn, theme.canvas);
    let mut layers = sketch.all_layers();
    layers.sort_by_key(|(layer, _)| layer.role);
    for pass in [Canvas::facets, Canvas::areas, Canvas::strokes, Canvas::bodies] {
        for (layer, marks) in &layers {
            pass(&mut canvas, theme.style(*layer), marks);
        }
    }
    ColorImage { size, pixels: canvas.resolve() }
}

/// Shows a picture as large as fits, on the canvas's colour.
pub fn show(ui: &Ui, room: Rect, picture: Option<&TextureHandle>) {
    ui.painter().rect_filled(room, 7.0, color(theme(ui.ctx()).canvas));
    if let Some(picture) = picture {
        let size = picture.size_vec2() * (room.shrink(3.0).size() / picture.size_vec2()).min_elem();
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(picture.id(), Rect::from_center_size(room.center(), size), whole, Color32::WHITE);
    }
}

struct Canvas {
    size: [usize; 2],
    colors: Vec<Vec3>,
    /// How near the nearest opaque facet is at each sample.
    nearness: Vec<f32>,
    center: DVec3,
    turn: DMat3,
    /// Samples for each unit of the level, and for each pixel of a style.
    scale: f64,
    weight: f32,
}

impl Canvas {
    fn new(size: [usize; 2], bounds: Bounds3, turn: DMat3, background: Color) -> Self {
        let seen = (0..3).map(|axis| (turn.col(axis) * bounds.size()[axis]).abs()).sum::<DVec3>();
        Self {
            size,
            colors: vec![rgb(background); size[0] * size[1]],
            nearness: vec![f32::NEG_INFINITY; size[0] * size[1]],
            center: bounds.center(),
            turn,
            scale: FILL * (size[0] as f64 / seen.x).min(size[1] as f64 / seen.y),
            weight: (size[0] as f32 / FULL_WIDTH).clamp(1.0, SAMPLES as f32),
        }
    }

    /// A point's column, row and nearness.
    fn place(&self, at: DVec3) -> Vec3 {
        let seen = (self.turn * (at - self.center) * self.scale).as_vec3();
        Vec3::new(self.size[0] as f32 / 2.0 + seen.x, self.size[1] as f32 / 2.0 - seen.y, seen.z)
    }

    /// Fills a convex polygon where no facet hides it. One that `hides` then hides what lies behind it.
    fn fill(&mut self, corners: &[Vec3], paint: Color, hides: bool) {
        let (ink, opacity, slack) =
            (rgb(paint), f32::from(paint.0[3]) / 255.0, if hides { 0.0 } else { 3.0 * self.weight });
        let (top, bottom) =
            corners.iter().fold((f32::MAX, f32::MIN), |(top, bottom), at| (top.min(at.y), bottom.max(at.y)));
        let within =
            |from: f32, to: f32, side: usize| (from - 0.5).ceil() as usize..((to - 0.5).ceil() as usize).min(side);
        for row in within(top, bottom, self.size[1]) {
            let y = row as f32 + 0.5;
            let crossed = edges(corners).filter(|[a, b]| (a.y <= y) != (b.y <= y));
            let mut crossings = crossed.map(|[a, b]| a.lerp(b, (y - a.y) / (b.y - a.y)));
            let (Some(a), Some(b)) = (crossings.next(), crossings.last()) else { continue };
            for column in within(a.x.min(b.x), a.x.max(b.x), self.size[0]) {
                let near = a.z + (b.z - a.z) * (column as f32 + 0.5 - a.x) / (b.x - a.x);
                let sample = row * self.size[0] + column;
                if near + slack >= self.nearness[sample] {
                    self.colors[sample] = self.colors[sample].lerp(ink, opacity);
                    self.nearness[sample] = if hides { near } else { self.nearness[sample] };
                }
            }
        }
    }

    fn facets(&mut self, style: Style, marks: &Marks) {
        let light = Vec3::new(0.35, 0.85, 0.4);
        for facet in &marks.facets {
            let normal = facet.iter().map(|(_, normal)| *normal).sum::<Vec3>().normalize_or_zero();
            let [r, g, b] =
                (rgb(style.fill) * (0.6 + 0.6 * normal.dot(light).abs())).to_array().map(|value| value as u8);
            let opacity = style.fill.0[3];
            self.fill(&facet.map(|(at, _)| self.place(at)), Color([r, g, b, opacity]), opacity == u8::MAX);
        }
    }

    fn areas(&mut self, style: Style, marks: &Marks) {
        for map in &marks.heat_maps {
            self.heat_map(map);
        }
        for corners in &marks.triangles {
            self.fill(&corners.map(|at| self.place(at)), style.fill, false);
        }
    }

    fn heat_map(&mut self, map: &HeatMap) {
        let cell = map.bounds.size() / glam::dvec2(map.width as f64, (map.values.len() / map.width.max(1)) as f64);
        for (index, value) in map.values.iter().enumerate() {
            let min = map.bounds.min + glam::dvec2((index % map.width) as f64, (index / map.width) as f64) * cell;
            let corners = Bounds2 { min, max: min + cell }.corners().map(|at| self.place(at.in_space()));
            self.fill(&corners, Color::of_heat(*value, map.range), false);
        }
    }

    fn strokes(&mut self, style: Style, marks: &Marks) {
        let wires = marks.boxes.iter().flat_map(|&Bounds3 { min, max }| {
            let corners = Bounds2 { min: min.xz(), max: max.xz() }.corners();
            (0..4).flat_map(move |side| {
                let [a, b] =
                    [side, (side + 1) % 4].map(|corner| [min.y, max.y].map(|y| corners[corner].extend(y).xzy()));
                [a, [a[0], b[0]], [a[1], b[1]]]
            })
        });
        for ends in marks.lines.iter().chain(&marks.arrows).copied().chain(wires) {
            let [a, b] = ends.map(|at| self.place(at));
            let side = ((b - a).xy().normalize_or_zero().perp() * style.width * self.weight / 2.0).extend(0.0);
            self.fill(&[a - side, b - side, b + side, a + side], style.stroke, false);
        }
    }

    fn bodies(&mut self, style: Style, marks: &Marks) {
        let dots = marks.dots.iter().map(|at| (*at, style.dot * self.weight));
        let discs = marks.discs.iter().map(|(at, radius)| (*at, ((radius * self.scale) as f32).max(2.0 * self.weight)));
        for (at, radius) in dots.chain(discs).collect::<Vec<_>>() {
            let rim =
                |side: usize| (Vec2::from_angle(side as f32 * std::f32::consts::TAU / 16.0) * radius).extend(radius);
            let (center, is_small) = (self.place(at), radius < 12.0 * self.weight);
            let ring: [_; 16] = std::array::from_fn(|side| center + rim(side));
            self.fill(&ring, if is_small { style.stroke } else { style.fill }, false);
        }
        for dart in &marks.darts {
            let center = self.place(dart.at);
            let heading = (self.turn * dart.heading.as_dvec3()).xy().as_vec2() * Vec2::new(1.0, -1.0);
            let ahead =
                heading.normalize_or(Vec2::X) * (dart.length * self.scale as f32).max(Style::LEAST_DART * self.weight);
            self.fill(
                &[0, 1, 3].map(|corner| center + ahead.rotate(Style::DART[corner]).extend(0.0)),
                style.stroke,
                false,
            );
        }
    }

    fn resolve(&self) -> Vec<Color32> {
        let pixels = self.colors.chunks(self.size[0] * SAMPLES).flat_map(|rows| {
            (0..self.size[0] / SAMPLES).map(move |column| {
                let samples = rows.chunks(self.size[0]).flat_map(|row| &row[column * SAMPLES..][..SAMPLES]);
                let mean = (samples.sum::<Vec3>() / (SAMPLES * SAMPLES) as f32).round();
                Color32::from_rgb(mean.x as u8, mean.y as u8, mean.z as u8)
            })
        });
        pixels.collect()
    }
}

fn rgb(Color([r, g, b, _]): Color) -> Vec3 {
    Vec3::new(r.into(), g.into(), b.into())
}
