//! Draws sketches with the GPU, in the plan and in space alike.
//!
//! A sketch is uploaded once and kept for as long as its `Arc` keeps coming back. Colours and widths are uniforms, so
//! neither the camera, the theme nor the legend causes an upload.

mod batch;
mod gl;
mod labels;
mod pipelines;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DMat4;
use macroquad::miniquad::{PassAction, RenderingBackend, UniformsSource};

pub use gl::screenshot;
pub use labels::draw_labels;

use super::lens::Lens;
use crate::machine::{Layer, Role, Sketch};
use crate::picture::{Color, Style, Theme};
use batch::{Batch, Kind, Part};
use pipelines::{Pipelines, Uniforms};

/// How much of the result shows through a solid that hides it.
const X_RAY: f32 = 0.3;
/// Lines and dots are moved this far toward the camera, in clip space, so that they win against the surface they lie
/// on.
const DEPTH_BIAS: f32 = 3e-5;

/// What to draw this frame.
#[derive(Default)]
pub struct Picture {
    /// Each sketch once, with those that they include, and the pane that it is kept to.
    sketches: Vec<(Arc<Sketch>, Option<usize>)>,
    /// The viewport's parts, if it is divided. They are all the size of the lens's own.
    pub panes: Vec<Pane>,
}

pub struct Pane {
    pub rect: egui::Rect,
    /// The names in its corner, each with its colour.
    pub names: Vec<(String, Role)>,
}

impl Picture {
    /// Adds a sketch to one pane, or to all.
    pub fn add(&mut self, sketch: &Arc<Sketch>, pane: Option<usize>) {
        if !self
            .sketches
            .iter()
            .any(|(added, kept_to)| Arc::ptr_eq(added, sketch) && (kept_to.is_none() || *kept_to == pane))
        {
            for part in sketch.included() {
                self.add(part, pane);
            }
            self.sketches.push((Arc::clone(sketch), pane));
        }
    }

    pub fn layers(&self) -> impl Iterator<Item = (Layer, &crate::machine::Marks)> {
        self.sketches.iter().flat_map(|(sketch, _)| sketch.layers())
    }

    /// Each pane's lens and sketches.
    fn views(&self, lens: &Lens) -> impl Iterator<Item = (Lens, Vec<&Arc<Sketch>>)> {
        (0..self.panes.len().max(1)).map(move |pane| {
            let own = self.sketches.iter().filter(|(_, kept_to)| kept_to.is_none_or(|kept_to| kept_to == pane));
            (
                Lens { viewport: self.panes.get(pane).map_or(lens.viewport, |pane| pane.rect), ..*lens },
                own.map(|(sketch, _)| sketch).collect(),
            )
        })
    }
}

/// How to draw it.
pub struct Look<'a> {
    pub lens: &'a Lens,
    pub theme: &'a Theme,
    /// The names of the layers that the legend has turned off.
    pub hidden: &'a BTreeSet<&'static str>,
    pub pixels_per_point: f32,
}

pub struct Renderer {
    pipelines: Pipelines,
    batches: Vec<Batch>,
}

impl Renderer {
    pub fn new() -> Result<Self, macroquad::miniquad::ShaderError> {
        Ok(Self { pipelines: Pipelines::new(gl::context())?, batches: Vec::new() })
    }

    /// Clears the window, and draws into the lens's viewport.
    pub fn draw(&mut self, picture: &Picture, look: &Look) {
        let gl = gl::context();
        let mut stale = std::mem::take(&mut self.batches);
        for (sketch, _) in &picture.sketches {
            if !self.batches.iter().any(|batch| batch.is_of(sketch)) {
                let kept = stale.iter().position(|batch| batch.is_of(sketch)).map(|index| stale.swap_remove(index));
                self.batches.push(kept.unwrap_or_else(|| Batch::upload(gl, sketch)));
            }
        }
        for batch in stale {
            batch.delete(gl);
        }

        let [r, g, b, _] = rgba(look.theme.canvas);
        gl.begin_default_pass(PassAction::clear_color(r, g, b, 1.0));
        for (lens, sketches) in picture.views(look.lens) {
            self.draw_pane(gl, &sketches, &Look { lens: &lens, ..*look });
        }
        // With writes off, the next frame's clear would leave the depth buffer as it is.
        gl::set_depth(gl::Depth::Write);
        gl.end_render_pass();
    }

    fn draw_pane(&mut self, gl: &mut dyn RenderingBackend, sketches: &[&Arc<Sketch>], look: &Look) {
        let batches = self.batches.iter().filter(|batch| sketches.iter().any(|sketch| batch.is_of(sketch)));
        let parts = batches.flat_map(|batch| batch.parts.iter().map(move |part| (batch, part)));
        let mut parts: Vec<_> = parts.filter(|(_, part)| !look.hidden.contains(part.layer.name)).collect();
        let is_opaque = |part: &Part| part.kind == Kind::Facets && look.theme.style(part.layer).fill.0[3] == u8::MAX;
        parts.sort_by_key(|(_, part)| (!is_opaque(part), part.kind.pass(), part.layer.role));
        for (batch, part) in parts {
            let (style, in_space) = (look.theme.style(part.layer), look.lens.has_depth);
            let mut draw = |depth: gl::Depth, opacity: f32| {
                self.pipelines.bind(gl, part, look.lens.pixel_viewport(look.pixels_per_point));
                gl::set_depth(depth);
                gl.apply_uniforms(UniformsSource::table(&uniforms(batch, part, style, opacity, look)));
                self.pipelines.draw(gl, part);
            };
            match part.layer.role {
                Role::Start | Role::Goal | Role::Hollow | Role::Handle => draw(gl::Depth::Ignore, 1.0),
                _ if !in_space => draw(gl::Depth::Ignore, 1.0),
                _ if is_opaque(part) => draw(gl::Depth::Write, 1.0),
                role if role >= Role::Current => {
                    draw(gl::Depth::Ignore, X_RAY);
                    draw(gl::Depth::Test, 1.0);
                }
                _ => draw(gl::Depth::Test, 1.0),
            }
        }
    }
}

fn rgba(color: Color) -> [f32; 4] {
    color.0.map(|channel| f32::from(channel) / 255.0)
}

fn uniforms(batch: &Batch, part: &Part, style: Style, opacity: f32, look: &Look) -> Uniforms {
    const DOT_RIM: f32 = 1.5;
    const DASH: f32 = 5.0;
    let (lens, scale) = (look.lens, look.pixels_per_point);
    // Under a great many lines the level would vanish, so they thin out as they crowd together.
    let crowding = if style.width > 1.2 || lens.has_depth {
        1.0
    } else {
        (part.grain * lens.scale / 14.0).sqrt().clamp(0.45, 1.0) as f32
    };
    let (fill, stroke, size) = match part.kind {
        Kind::Heat => (Color([255; 4]).faded(f32::from(part.layer.opacity) / 100.0), style.stroke, [0.0; 4]),
        Kind::Facets | Kind::Triangles => (style.fill, style.stroke, [0.0; 4]),
        Kind::Lines | Kind::Boxes => (
            style.fill,
            style.stroke,
            [style.width * crowding / 2.0 * scale, if style.dashed { DASH * scale } else { 0.0 }, 0.0, 0.0],
        ),
        Kind::Discs => (style.fill, style.stroke, [style.width * scale, 2.5 * scale, 0.0, 0.0]),
        Kind::Dots if part.layer.role == Role::Hollow => {
            (style.stroke, style.stroke, [0.0, style.dot * scale, 0.0, 0.0])
        }
        // Tiny dots come in crowds, which rims would turn black.
        Kind::Dots if style.dot < 2.0 => (style.stroke, style.stroke, [0.0, style.dot * scale, 0.0, 0.0]),
        Kind::Dots => (style.stroke, look.theme.canvas, [DOT_RIM * scale, (style.dot + DOT_RIM) * scale, 0.0, 0.0]),
        Kind::Darts => (style.stroke, style.stroke, [0.0, Style::LEAST_DART / 2.0 * scale, 1.0, 0.0]),
        Kind::Arrowheads => (style.stroke, style.stroke, [0.0, style.arrowhead() / 2.0 * scale, 1.0, 0.4]),
    };
    let [_, _, width, height] = lens.pixel_viewport(scale);
    let bias = match part.kind {
        Kind::Facets => 0.0,
        Kind::Heat | Kind::Triangles => DEPTH_BIAS / 2.0,
        _ => DEPTH_BIAS,
    };
    Uniforms {
        clip_from_local: (lens.clip_from_world * DMat4::from_translation(batch.origin)).as_mat4().to_cols_array(),
        view: [width as f32, height as f32, lens.scale as f32 * scale, bias],
        fill: rgba(fill.faded(opacity)),
        stroke: rgba(stroke.faded(opacity)),
        size,
    }
}
