//! A level in space as shapes.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};

use crate::geometry::Bounds3;
use crate::machine::{Layer, Marks, Role, Sketch};
use crate::space::{Form, HeightField, Motion, Primitive, Ray, Solid, Space, corners, normal};

/// What is solid.
pub const SOLIDS: Layer = Layer::new("Solids", Role::Obstacle);
const TERRAIN: Layer = Layer::new("Terrain", Role::Land);
const RELIEF: Layer = Layer { role: Role::Obstacle, ..TERRAIN }.weight(80).opacity(35);
const NO_FLY: Layer = Layer::new("No-fly zones", Role::Bad).weight(60).opacity(50);
const BLOCKERS: Layer = Layer::new("Blockers", Role::Left).weight(60);
const TRACKS: Layer = Layer::new("Solids' tracks", Role::Guide).opacity(50);

/// A solid with more triangles than this gets a sketch of its own, which is kept while other solids change.
const HEAVY: usize = 2000;
/// How opaque solids are when they are seen through, in percent.
const GLASS: u16 = 30;
/// The lines each way that are laid over a terrain, to show its relief.
const TERRAIN_LINES: u32 = 24;

/// A triangle's corners, each with its normal.
type Facet = [(DVec3, glam::Vec3); 3];

/// Draws levels, and shades only the large solids that changed since the last one.
#[derive(Clone, Debug, Default)]
pub struct SpacePicture {
    drawn: Option<(Arc<Space>, bool)>,
    sketch: Arc<Sketch>,
    /// Each by what it depends on: its solid, and the underground ones, which cut holes in a terrain.
    heavy: Vec<(Vec<Solid>, Arc<Sketch>)>,
}

impl SpacePicture {
    /// Adds the bounds and the solids, with those that move where they are after some seconds.
    pub fn draw(&mut self, space: &Arc<Space>, seconds: f64, is_glass: bool, sketch: &mut Sketch) {
        if self.drawn.as_ref().is_some_and(|(_, was_glass)| *was_glass != is_glass) {
            *self = Self::default();
        }
        if !self.drawn.as_ref().is_some_and(|(drawn, _)| Arc::ptr_eq(drawn, space)) {
            self.draw_still(space, is_glass);
        }
        sketch.include(&self.sketch);
        for (solid, motion) in space.solids().iter().filter_map(|solid| Some((solid, solid.motion?))) {
            draw_solid(&Solid { pose: motion.pose(solid.pose, seconds), ..solid.clone() }, space, is_glass, sketch);
        }
    }

    fn draw_still(&mut self, space: &Arc<Space>, is_glass: bool) {
        let (mut sketch, known) = (Sketch::default(), std::mem::take(&mut self.heavy));
        draw_bounds(space.bounds(), &mut sketch);
        for solid in space.solids() {
            if let Some(motion) = solid.motion {
                draw_track(solid, motion, sketch.on(TRACKS));
            } else if solid.surface().0.faces().len() <= HEAVY {
                draw_solid(solid, space, is_glass, &mut sketch);
            } else {
                let diggers = space.solids().iter().filter(|solid| solid.flags.underground);
                let key: Vec<_> = std::iter::once(solid).chain(diggers).cloned().collect();
                let own = known.iter().find(|(known, _)| *known == key).map(|(_, own)| Arc::clone(own)).unwrap_or_else(
                    || {
                        let mut own = Sketch::default();
                        draw_solid(solid, space, is_glass, &mut own);
                        Arc::new(own)
                    },
                );
                sketch.include(&own);
                self.heavy.push((key, own));
            }
        }
        (self.drawn, self.sketch) = (Some((Arc::clone(space), is_glass)), Arc::new(sketch));
    }
}

/// The box of the bounds, and a grid on its floor with lines at round numbers.
fn draw_bounds(bounds: Bounds3, sketch: &mut Sketch) {
    let [a, b, c, d] = [0, 4, 5, 1].map(|corner| (corners(bounds)[corner], glam::Vec3::Y));
    sketch.on(Role::Ground).facets.extend([[a, b, c], [a, c, d]]);
    sketch.on(Layer::new("Bounds", Role::Mesh)).boxes.push(bounds);
    let power = 10_f64.powf((bounds.extent() / 8.0).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| bounds.extent() / step <= 24.0)
        .unwrap_or(power);
    for axis in [0, 2] {
        let lines = (bounds.min[axis] / step).ceil() as i64..=(bounds.max[axis] / step).floor() as i64;
        sketch.on(Layer::new("Ground grid", Role::Grid).opacity(140)).segments(lines.map(|line| {
            [bounds.min, DVec3 { y: bounds.min.y, ..bounds.max }].map(|mut end| {
                end[axis] = line as f64 * step;
                end
            })
        }));
    }
}

fn draw_track(solid: &Solid, motion: Motion, marks: &mut Marks) {
    let (at, reach) = (solid.pose.position, solid.bounds().extent() * 0.7);
    match motion {
        Motion::Shuttle { by, .. } => marks.line(at, at + by),
        Motion::Orbit { center, .. } => marks.circle(DVec3 { y: at.y, ..center }, at.xz().distance(center.xz())),
        Motion::Spin { axis, .. } => {
            marks.line(at - axis.normalize_or_zero() * reach, at + axis.normalize_or_zero() * reach)
        }
    };
}

fn draw_solid(solid: &Solid, space: &Space, is_glass: bool, sketch: &mut Sketch) {
    if solid.flags.no_fly {
        return outline(solid, sketch.on(NO_FLY));
    }
    if solid.flags.blocker {
        outline(solid, sketch.on(BLOCKERS));
    }
    let layer = if matches!(solid.form, Form::Heights(_)) { TERRAIN } else { SOLIDS };
    let [mut opaque, mut glass] = [Vec::new(), Vec::new()];
    let is_dug = layer == TERRAIN && space.solids().iter().any(|solid| solid.flags.underground);
    for facet in facets(solid) {
        let origin = middle(&facet);
        // The terrain over a cellar is a window into it.
        let is_window =
            || space.cast(Ray { origin, direction: DVec3::NEG_Y }, |solid| solid.flags.underground).is_some();
        match () {
            () if solid.is_hollow() => keep_buried(facet, solid, space, &mut opaque),
            () if is_dug && space.is_dug(origin) => {}
            () if is_dug && is_window() => glass.push(facet),
            () => opaque.push(facet),
        }
    }
    sketch.on(if is_glass { layer.opacity(GLASS) } else { layer }).facets.append(&mut opaque);
    sketch.on(layer.opacity(GLASS)).facets.append(&mut glass);
    match &solid.form {
        Form::Primitive(Primitive::Box(_)) => outline(solid, sketch.on(layer.opacity(60))),
        Form::Heights(field) => drape_lines(solid, field, space, sketch.on(RELIEF)),
        _ => {}
    }
}

/// A solid's triangles with their normals. Round bodies and hills are smooth, and a hollow is seen from within.
fn facets(solid: &Solid) -> impl Iterator<Item = Facet> {
    let (mesh, placed) = solid.surface();
    let points: Vec<_> = mesh.vertices().iter().map(|at| placed.transform_point3(*at)).collect();
    let wound =
        |&[a, b, c]: &[u32; 3]| if solid.is_hollow() { [a, c, b] } else { [a, b, c] }.map(|corner| corner as usize);
    let mut normals = Vec::new();
    if matches!(solid.form, Form::Heights(_) | Form::Primitive(_)) {
        normals.resize(points.len(), DVec3::ZERO);
        for face in mesh.faces().iter().map(wound) {
            let up = normal(face.map(|corner| points[corner]));
            for corner in face {
                normals[corner] += up;
            }
        }
    }
    mesh.faces().iter().map(wound).map(move |face| {
        let lit =
            |corner: usize| normals.get(corner).copied().unwrap_or_else(|| normal(face.map(|corner| points[corner])));
        face.map(|corner| (points[corner], lit(corner).normalize_or_zero().as_vec3()))
    })
}

fn middle(facet: &Facet) -> DVec3 {
    facet.iter().map(|(at, _)| *at).sum::<DVec3>() / 3.0
}

/// Keeps the parts of a hollow's facet that have earth behind them, by halving it until the parts are small.
fn keep_buried(mut facet: Facet, hollow: &Solid, space: &Space, kept: &mut Vec<Facet>) {
    let side = |facet: &Facet, first: usize| facet[first].0.distance(facet[(first + 1) % 3].0);
    let (longest, fine) = (
        (0..3).max_by(|a, b| side(&facet, *a).total_cmp(&side(&facet, *b))).unwrap_or(0),
        hollow.bounds().extent() / 32.0,
    );
    facet.rotate_left(longest);
    let [a, b, c] = facet;
    if side(&facet, 0) > fine {
        let half = (a.0.lerp(b.0, 0.5), a.1.lerp(b.1, 0.5));
        return [[a, half, c], [half, b, c]].into_iter().for_each(|part| keep_buried(part, hollow, space, kept));
    }
    let behind = middle(&facet) - a.1.as_dvec3() * fine / 100.0;
    if space.contains(behind) && !space.is_dug(behind) {
        kept.push(facet);
    }
}

fn drape_lines(solid: &Solid, field: &HeightField, space: &Space, marks: &mut Marks) {
    const PIECES: u32 = 128;
    let (size, placed) = (solid.form_bounds().size().xz(), solid.pose.level_from_form());
    let point = |share: DVec2| {
        let at = (share - 0.5) * size * (1.0 - 1e-9);
        placed.transform_point3(DVec3::new(at.x, field.height_at(at).unwrap_or(0.0), at.y))
    };
    for (line, piece) in (0..=TERRAIN_LINES).flat_map(|line| (0..PIECES).map(move |piece| (line, piece))) {
        let ends = [piece, piece + 1]
            .map(|end| DVec2::new(f64::from(line) / f64::from(TERRAIN_LINES), f64::from(end) / f64::from(PIECES)));
        marks.segments(
            [ends, ends.map(DVec2::yx)]
                .map(|ends| ends.map(point))
                .into_iter()
                .filter(|[from, _]| !space.is_dug(*from)),
        );
    }
}

/// Adds a few lines that show a solid's shape: a box's edges, a round body's circles, or anything else's own bounds.
pub fn outline(solid: &Solid, marks: &mut Marks) {
    const SIDES: u32 = 48;
    let bounds = solid.form_bounds();
    let placed = solid.pose.level_from_form()
        * DAffine3::from_translation(bounds.center())
        * DAffine3::from_scale(bounds.size() / 2.0);
    let mut ring = |center: DVec3, u: DVec3, v: DVec3| {
        let turns = (0..SIDES).map(|side| DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES)));
        marks.outline(&turns.map(|turn| placed.transform_point3(center + u * turn.x + v * turn.y)).collect::<Vec<_>>());
    };
    let lines: Vec<_> = match solid.form {
        _ if bounds.is_empty() => Vec::new(),
        Form::Primitive(Primitive::Sphere(_)) => {
            for axis in 0..3 {
                ring(DVec3::ZERO, DVec3::AXES[axis], DVec3::AXES[(axis + 1) % 3]);
            }
            Vec::new()
        }
        Form::Primitive(Primitive::Cylinder { .. }) => {
            for end in [DVec3::Y, DVec3::NEG_Y] {
                ring(end, DVec3::X, DVec3::Z);
            }
            [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|side| [side - DVec3::Y, side + DVec3::Y]).to_vec()
        }
        _ => {
            let corners = corners(Bounds3 { min: -DVec3::ONE, max: DVec3::ONE });
            let pairs =
                (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis))).filter(|(from, to)| from != to);
            pairs.map(|(from, to)| [corners[from], corners[to]]).collect()
        }
    };
    marks.segments(lines.into_iter().map(|ends| ends.map(|end| placed.transform_point3(end))));
}
