//! The shaders, and the little meshes that they repeat for every instance.

use macroquad::miniquad::*;

use super::batch::{Kind, Part};

/// Every shader gets the same block, and reads what it needs.
#[repr(C)]
pub struct Uniforms {
    pub clip_from_local: [f32; 16],
    pub view: [f32; 4],
    pub fill: [f32; 4],
    pub stroke: [f32; 4],
    pub size: [f32; 4],
}

macro_rules! shader {
    ($name:literal) => {
        ShaderSource::Glsl {
            vertex: include_str!(concat!("../../../assets/shaders/", $name, ".vert")),
            fragment: include_str!(concat!("../../../assets/shaders/", $name, ".frag")),
        }
    };
}

pub struct Pipelines {
    fill: Pipeline,
    /// The same for triangles that face the camera only, so that a room modelled from within can be looked into.
    facet: Pipeline,
    heat: Pipeline,
    line: Pipeline,
    sprite: Pipeline,
    /// A box's diagonal, which is a line, and then its twelve edges.
    segments: BufferId,
    square: BufferId,
    quad_indices: BufferId,
    /// 0, 1, 2 and so on, and how many: miniquad draws nothing without indices.
    counting: (BufferId, usize),
}

impl Pipelines {
    pub fn new(gl: &mut dyn RenderingBackend) -> Result<Self, ShaderError> {
        use VertexFormat::{Float1, Float2, Float3, Float4};
        let line = [("corner", Float2), ("from_mix", Float3), ("to_mix", Float3)];
        let quads: Vec<u32> = (0..13).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        Ok(Self {
            fill: pipeline(gl, shader!("fill"), CullFace::Nothing, &[("position", Float3), ("light", Float1)], &[])?,
            facet: pipeline(gl, shader!("fill"), CullFace::Back, &[("position", Float3), ("light", Float1)], &[])?,
            heat: pipeline(gl, shader!("heat"), CullFace::Nothing, &[("position", Float3), ("texel", Float2)], &[])?,
            line: pipeline(gl, shader!("line"), CullFace::Nothing, &line, &[("low", Float3), ("high", Float3)])?,
            sprite: pipeline(
                gl,
                shader!("sprite"),
                CullFace::Nothing,
                &[("corner", Float2)],
                &[("center", Float4), ("heading", Float3)],
            )?,
            segments: buffer(gl, BufferType::VertexBuffer, &segment_quads()),
            square: buffer(gl, BufferType::VertexBuffer, &[-1f32, -1.0, -1.0, 1.0, 1.0, -1.0, 1.0, 1.0]),
            quad_indices: buffer(gl, BufferType::IndexBuffer, &quads),
            counting: (buffer(gl, BufferType::IndexBuffer, &[0u32]), 1),
        })
    }

    pub fn bind(&mut self, gl: &mut dyn RenderingBackend, part: &Part, [x, y, width, height]: [i32; 4]) {
        let (pipeline, buffers, indices): (_, &[_], _) = match part.kind {
            Kind::Facets => (self.facet, &[part.buffer], self.counting_to(gl, 3 * part.count)),
            Kind::Triangles => (self.fill, &[part.buffer], self.counting_to(gl, 3 * part.count)),
            Kind::Heat => (self.heat, &[part.buffer], self.quad_indices),
            Kind::Lines | Kind::Boxes => (self.line, &[self.segments, part.buffer], self.quad_indices),
            Kind::Discs | Kind::Darts | Kind::Arrowheads | Kind::Dots => {
                (self.sprite, &[self.square, part.buffer], self.quad_indices)
            }
        };
        gl.apply_pipeline(&pipeline);
        gl.apply_viewport(x, y, width, height);
        gl.apply_scissor_rect(x, y, width, height);
        // Only the heat map's shader reads a texture, and miniquad wants one for any shader that names one.
        gl.apply_bindings_from_slice(buffers, indices, part.texture.as_slice());
    }

    pub fn draw(&self, gl: &mut dyn RenderingBackend, part: &Part) {
        match part.kind {
            Kind::Facets | Kind::Triangles => gl.draw(0, 3 * part.count as i32, 1),
            Kind::Boxes => gl.draw(6, 12 * 6, part.count as i32),
            _ => gl.draw(0, 6, part.count as i32),
        }
    }

    fn counting_to(&mut self, gl: &mut dyn RenderingBackend, count: usize) -> BufferId {
        if self.counting.1 < count {
            let indices: Vec<u32> = (0..count.next_power_of_two() as u32).collect();
            gl.delete_buffer(self.counting.0);
            self.counting = (buffer(gl, BufferType::IndexBuffer, &indices), indices.len());
        }
        self.counting.0
    }
}

pub fn buffer<T>(gl: &mut dyn RenderingBackend, kind: BufferType, data: &[T]) -> BufferId {
    gl.new_buffer(kind, BufferUsage::Immutable, BufferSource::slice(data))
}

fn pipeline(
    gl: &mut dyn RenderingBackend,
    source: ShaderSource,
    cull_face: CullFace,
    per_vertex: &[(&'static str, VertexFormat)],
    per_instance: &[(&'static str, VertexFormat)],
) -> Result<Pipeline, ShaderError> {
    let vectors = ["view", "fill", "stroke", "size"].map(|name| UniformDesc::new(name, UniformType::Float4));
    let uniforms = std::iter::once(UniformDesc::new("clip_from_local", UniformType::Mat4)).chain(vectors).collect();
    let images = per_vertex.iter().filter(|(name, _)| *name == "texel").map(|_| "colors".into()).collect();
    let shader = gl.new_shader(source, ShaderMeta { uniforms: UniformBlockLayout { uniforms }, images })?;

    let lists = [per_vertex, per_instance].into_iter().enumerate();
    let attributes = lists.flat_map(|(buffer, list)| {
        list.iter().map(move |(name, format)| VertexAttribute::with_buffer(name, *format, buffer))
    });
    let layouts = [BufferLayout::default(), BufferLayout { step_func: VertexStep::PerInstance, ..Default::default() }];
    let premultiplied =
        BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
    let params = PipelineParams {
        color_blend: Some(premultiplied),
        cull_face,
        depth_write: true,
        depth_test: Comparison::LessOrEqual,
        ..Default::default()
    };
    Ok(gl.new_pipeline(
        &layouts[..if per_instance.is_empty() { 1 } else { 2 }],
        &attributes.collect::<Vec<_>>(),
        shader,
        params,
    ))
}

/// A quad for the diagonal of the unit cube, then one for each of its edges.
fn segment_quads() -> Vec<f32> {
    let corner = |bits: u8| [0, 1, 2].map(|axis| f32::from(bits >> axis & 1));
    let edges = (0..8u8).flat_map(|from| {
        [1, 2, 4].into_iter().filter(move |axis| from & axis == 0).map(move |axis| (from, from | axis))
    });
    let quad = |(from, to)| {
        [[0.0, -1.0], [0.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
            .map(|place| [&place[..], &corner(from), &corner(to)].concat())
    };
    std::iter::once((0, 7)).chain(edges).flat_map(quad).flatten().collect()
}
