//! A sketch in the GPU's memory.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};
use macroquad::miniquad::{BufferId, BufferType, RenderingBackend, TextureId};

use super::pipelines::buffer;
use crate::machine::{HeatMap, Layer, Marks, Position, Sketch};
use crate::picture::heat_pixels;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Facets,
    Heat,
    Triangles,
    Lines,
    Boxes,
    Arrowheads,
    Discs,
    Darts,
    Dots,
}

impl Kind {
    /// Areas go under lines, and lines under bodies and points, whatever their roles.
    pub fn pass(self) -> u8 {
        match self {
            Self::Facets | Self::Heat | Self::Triangles => 0,
            Self::Lines | Self::Boxes | Self::Arrowheads => 1,
            Self::Discs | Self::Darts | Self::Dots => 2,
        }
    }
}

/// The shapes of one kind on one layer: one draw call.
pub struct Part {
    pub layer: Layer,
    pub kind: Kind,
    pub buffer: BufferId,
    pub texture: Option<TextureId>,
    pub count: usize,
    /// The typical length of the layer's lines, where there are enough of them to crowd.
    pub grain: f64,
}

pub struct Batch {
    /// Held so that its address cannot be reused while this stands for it.
    sketch: Arc<Sketch>,
    /// Points are uploaded as `f32` from here, so that a level far from the origin keeps its precision.
    pub origin: DVec3,
    pub parts: Vec<Part>,
}

impl Batch {
    pub fn upload(gl: &mut dyn RenderingBackend, sketch: &Arc<Sketch>) -> Self {
        let origin =
            sketch.layers().find_map(|(_, marks)| any_point(marks)).filter(|at| at.is_finite()).unwrap_or_default();
        let mut batch = Self { sketch: Arc::clone(sketch), origin, parts: Vec::new() };
        for (layer, marks) in sketch.layers() {
            batch.add_layer(gl, layer, marks);
        }
        batch
    }

    pub fn is_of(&self, sketch: &Arc<Sketch>) -> bool {
        Arc::ptr_eq(&self.sketch, sketch)
    }

    pub fn delete(self, gl: &mut dyn RenderingBackend) {
        for part in self.parts {
            gl.delete_buffer(part.buffer);
            if let Some(texture) = part.texture {
                gl.delete_texture(texture);
            }
        }
    }

    fn add_layer(&mut self, gl: &mut dyn RenderingBackend, layer: Layer, marks: &Marks) {
        let origin = self.origin;
        let local = |at: DVec3| (at - origin).as_vec3();
        let vertex = |at: DVec3, light: f32| local(at).extend(light).to_array();
        let sprite = |at: DVec3, radius: f32, heading: Vec3| {
            let ([x, y, z], [dx, dy, dz]) = (local(at).to_array(), heading.normalize_or_zero().to_array());
            [x, y, z, radius, dx, dy, dz]
        };
        let mut to = Upload { gl, parts: &mut self.parts, layer, grain: grain(&marks.lines) };
        to.add(Kind::Facets, marks.facets.iter().map(|facet| facet.map(|(at, normal)| vertex(at, shade(normal)))));
        to.add(Kind::Triangles, marks.triangles.iter().map(|corners| corners.map(|at| vertex(at, 1.0))));
        to.add(Kind::Lines, marks.lines.iter().chain(&marks.arrows).map(|ends| ends.map(|at| local(at).to_array())));
        to.add(Kind::Boxes, marks.boxes.iter().map(|bounds| [bounds.min, bounds.max].map(|at| local(at).to_array())));
        let arrows = marks.arrows.iter().filter(|[from, tip]| from != tip);
        to.add(Kind::Arrowheads, arrows.map(|[from, tip]| sprite(*tip, 0.0, (*tip - *from).as_vec3())));
        to.add(Kind::Discs, marks.discs.iter().map(|(at, radius)| sprite(*at, *radius as f32, Vec3::ZERO)));
        to.add(Kind::Darts, marks.darts.iter().map(|dart| sprite(dart.at, dart.length / 2.0, dart.heading)));
        to.add(Kind::Dots, marks.dots.iter().map(|at| sprite(*at, 0.0, Vec3::ZERO)));
        for map in &marks.heat_maps {
            to.add_heat(map, local);
        }
    }
}

struct Upload<'a> {
    gl: &'a mut dyn RenderingBackend,
    parts: &'a mut Vec<Part>,
    layer: Layer,
    grain: f64,
}

impl Upload<'_> {
    /// Uploads items that are arrays of `f32`, unless there are none.
    fn add<T>(&mut self, kind: Kind, items: impl Iterator<Item = T>) {
        let items: Vec<_> = items.collect();
        if !items.is_empty() {
            let buffer = buffer(self.gl, BufferType::VertexBuffer, &items);
            self.parts.push(Part {
                layer: self.layer,
                kind,
                buffer,
                texture: None,
                count: items.len(),
                grain: self.grain,
            });
        }
    }

    fn add_heat(&mut self, map: &HeatMap, local: impl Fn(DVec3) -> Vec3) {
        let ([width, height], pixels) = heat_pixels(map);
        let (Ok(width @ 1..), Ok(height @ 1..)) = (u16::try_from(width), u16::try_from(height)) else { return };
        let quad = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(|[u, v]: [f32; 2]| {
            let at = local((map.bounds.min + map.bounds.size() * DVec2::new(u.into(), v.into())).in_space());
            [at.x, at.y, at.z, u, v]
        });
        self.add(Kind::Heat, [quad].into_iter());
        if let Some(part) = self.parts.last_mut() {
            part.texture = Some(self.gl.new_texture_from_rgba8(width, height, pixels.as_flattened()));
        }
    }
}

fn any_point(marks: &Marks) -> Option<DVec3> {
    let lines = marks.lines.iter().chain(&marks.arrows).map(|ends| ends[0]);
    let areas = marks.triangles.iter().map(|corners| corners[0]).chain(marks.facets.iter().map(|facet| facet[0].0));
    let boxes =
        marks.boxes.iter().map(|bounds| bounds.min).chain(marks.heat_maps.iter().map(|map| map.bounds.min.in_space()));
    let bodies = marks.discs.iter().map(|(at, _)| *at).chain(marks.darts.iter().map(|dart| dart.at));
    lines.chain(areas).chain(boxes).chain(bodies).chain(marks.dots.iter().copied()).next()
}

fn grain(lines: &[[DVec3; 2]]) -> f64 {
    const SAMPLE: usize = 2000;
    let sample = lines.iter().step_by((lines.len() / SAMPLE).max(1)).take(SAMPLE);
    if lines.len() < SAMPLE { f64::INFINITY } else { sample.map(|[a, b]| a.distance(*b)).sum::<f64>() / SAMPLE as f64 }
}

/// The brightness of a surface: light from the sky, and from a sun that no axis-aligned face meets squarely.
fn shade(normal: Vec3) -> f32 {
    let normal = normal.normalize_or_zero();
    0.68 + 0.1 * normal.y + 0.33 * normal.dot(Vec3::new(0.42, 0.6, 0.68))
}
