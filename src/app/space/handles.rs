//! The handles on a selection: arrows that move it, arcs that turn it, and dots on its faces that resize it.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec2, DVec3};

use super::camera::SpaceCamera;
use crate::app::lens::REACH;
use crate::app::plan::Grid;
use crate::app::stage::Pointer;
use crate::machine::{Layer, Role, Sketch};
use crate::scene::space::{Body, Shape};
use crate::space::{Motion, Ray, Solid};

/// The length of an arrow and the radius of an arc, in points.
const ARROW: f64 = 104.0;
const ARC: f64 = 76.0;
const ARC_SIDES: u32 = 12;
/// Turning snaps to this many degrees when the grid is on.
const NOTCH: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// The selection itself, at the point where it was taken. It slides on the level, or with Shift up and down.
    Body(DVec3),
    Move(usize),
    Turn(usize),
    /// The face that looks along an axis of the solid, forward or backward.
    Face(usize, f64),
}

/// Where a selection's handles are.
#[derive(Clone, Debug)]
pub struct Gizmo {
    center: DVec3,
    /// The level's units in a point of the screen.
    grain: f64,
    /// A lone solid's turn and half size. Only that has faces.
    frame: Option<(DQuat, DVec3)>,
}

impl Handle {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Body(_) => "Drag: slide it  •  Shift+drag: raise or lower it",
            Self::Move(_) => "Drag: move along this axis",
            Self::Turn(_) => "Drag: turn about this axis",
            Self::Face(..) => "Drag: resize",
        }
    }
}

impl Gizmo {
    /// `chosen` holds each selected body with its solid.
    pub fn of(chosen: &[(&Body, &Solid)], camera: &SpaceCamera) -> Option<Self> {
        let middle = |(body, solid): &(&Body, &Solid)| match body.shape {
            Shape::Terrain { center, size, .. } => (center, size / 2.0),
            _ => (
                solid.pose.level_from_form().transform_point3(solid.form_bounds().center()),
                solid.form_bounds().size() / 2.0 * solid.pose.scale,
            ),
        };
        let center = chosen.iter().map(|each| middle(each).0).sum::<DVec3>() / chosen.len() as f64;
        let frame = if let [only] = chosen { Some((only.1.pose.rotation, middle(only).1)) } else { None };
        center.is_finite().then(|| Self { center, grain: camera.grain(center), frame })
    }

    pub fn center(&self) -> DVec3 {
        self.center
    }

    /// The points that a handle is drawn through.
    fn points(&self, handle: Handle) -> Vec<DVec3> {
        match handle {
            Handle::Body(_) => Vec::new(),
            Handle::Move(axis) => {
                [0.2, 1.0].map(|share| self.center + DVec3::AXES[axis] * share * ARROW * self.grain).to_vec()
            }
            Handle::Turn(axis) => {
                let (u, v) = (DVec3::AXES[(axis + 1) % 3], DVec3::AXES[(axis + 2) % 3]);
                let turns =
                    (0..=ARC_SIDES).map(|side| DVec2::from_angle(FRAC_PI_2 * f64::from(side) / f64::from(ARC_SIDES)));
                turns.map(|turn| self.center + (u * turn.x + v * turn.y) * ARC * self.grain).collect()
            }
            Handle::Face(axis, sign) => self
                .frame
                .iter()
                .map(|(turn, half)| self.center + *turn * DVec3::AXES[axis] * half[axis] * sign)
                .collect(),
        }
    }

    /// In the order in which they win the cursor.
    fn handles() -> impl Iterator<Item = Handle> {
        let faces = (0..3).flat_map(|axis| [Handle::Face(axis, 1.0), Handle::Face(axis, -1.0)]);
        faces.chain((0..3).map(Handle::Move)).chain((0..3).map(Handle::Turn))
    }

    pub fn under(&self, pointer: &Pointer) -> Option<Handle> {
        let flat = |at: egui::Pos2| DVec2::new(at.x.into(), at.y.into());
        let cursor = flat(pointer.input.at);
        Self::handles().find(|handle| {
            let points: Vec<_> =
                self.points(*handle).into_iter().filter_map(|at| pointer.lens.project(at)).map(flat).collect();
            let on_lines =
                points.windows(2).map(|pair| crate::geometry::nearest_on_segment([pair[0], pair[1]], cursor));
            on_lines.chain(points.first().copied()).any(|near| near.distance(cursor) <= REACH.into())
        })
    }

    pub fn draw(&self, lit: Option<Handle>, sketch: &mut Sketch) {
        for handle in Self::handles() {
            let layer = Layer::from(Role::Handle).weight(if lit == Some(handle) { 230 } else { 130 });
            match (handle, &self.points(handle)[..]) {
                (Handle::Move(axis), &[from, to]) => sketch.on(layer).arrow(from, to).label(to, ["x", "y", "z"][axis]),
                (Handle::Turn(_), arc) => {
                    sketch.on(if lit == Some(handle) { layer } else { layer.weight(110).opacity(70) }).polyline(arc)
                }
                (_, dots) => sketch.on(layer.weight(layer.weight - 20)).dots(dots),
            };
        }
    }

    /// Changes a body as it was when a drag began, by that drag from one ray to another.
    pub fn apply(&self, handle: Handle, rays: [Ray; 2], is_upright: bool, grid: &Grid, body: &mut Body) -> Option<()> {
        let along = |through, direction| {
            Some(grid.snap_length(on_line(rays[1], through, direction)? - on_line(rays[0], through, direction)?))
        };
        match handle {
            Handle::Body(taken) if is_upright => shift(body, DVec3::Y * along(taken, DVec3::Y)?),
            Handle::Body(taken) => shift(body, snap(grid, rays[1].at(rays[1].on_plane(taken, DVec3::Y)?) - taken)),
            Handle::Move(axis) => shift(body, DVec3::AXES[axis] * along(self.center, DVec3::AXES[axis])?),
            Handle::Turn(axis) => {
                let axis = DVec3::AXES[axis];
                let [from, to] = rays.map(|ray| Some(ray.at(ray.on_plane(self.center, axis)?) - self.center));
                let (degrees, notch) = (
                    from?.cross(to?).dot(axis).atan2(from?.dot(to?)).to_degrees(),
                    if grid.snaps { NOTCH } else { 1.0 },
                );
                let (turn, pose) =
                    (DQuat::from_axis_angle(axis, ((degrees / notch).round() * notch).to_radians()), body.pose());
                body.set_rotation(turn * pose.rotation);
                shift(body, self.center + turn * (pose.position - self.center) - pose.position);
            }
            Handle::Face(axis, sign) => {
                let (turn, half) = self.frame?;
                let outward = turn * DVec3::AXES[axis] * sign;
                self.resize(
                    body,
                    axis,
                    outward,
                    along(self.center, outward)?.max(-0.95 * half[axis] * 2.0),
                    half[axis],
                );
            }
        }
        Some(())
    }

    /// Moves one face outward. A box keeps its opposite face, and anything round its middle.
    fn resize(&self, body: &mut Body, axis: usize, outward: DVec3, by: f64, half: f64) {
        let grown = |length: f64| tidy((length + by).max(length / 20.0));
        let moved = match &mut body.shape {
            Shape::Box { size, .. } | Shape::Terrain { size, .. } => {
                size[axis] = grown(size[axis]);
                outward * by / 2.0
            }
            Shape::Cylinder { height, .. } if axis == 1 => {
                *height = grown(*height);
                outward * by / 2.0
            }
            Shape::Sphere { radius, .. } | Shape::Cylinder { radius, .. } => {
                *radius = grown(*radius);
                DVec3::ZERO
            }
            Shape::Mesh { at, scale, .. } | Shape::Voxels { at, scale, .. } => {
                let factor = if half > 0.0 { grown(half) / half } else { 1.0 };
                *scale = Some(tidy(scale.unwrap_or(1.0) * factor));
                (at.unwrap_or_default() - self.center) * (factor - 1.0)
            }
        };
        shift(body, moved);
    }
}

/// Moves a body, and the centre that it orbits with it.
pub fn shift(body: &mut Body, by: DVec3) {
    let orbit = if let Some(Motion::Orbit { center, .. }) = &mut body.motion { Some(center) } else { None };
    for at in orbit.into_iter().chain([body.shape.position_mut()]) {
        *at = (*at + by).to_array().map(tidy).into();
    }
}

/// Drops the noise of binary fractions, so that the saved numbers stay short.
pub fn tidy(value: f64) -> f64 {
    (value * 1e5).round() / 1e5 + 0.0
}

pub fn snap(grid: &Grid, at: DVec3) -> DVec3 {
    at.to_array().map(|value| grid.snap_length(value)).into()
}

/// How far along a line a ray comes nearest to it.
pub fn on_line(ray: Ray, through: DVec3, direction: DVec3) -> Option<f64> {
    let facing = ray.direction.reject_from_normalized(direction).try_normalize()?;
    Some((ray.at(ray.on_plane(through, facing)?) - through).dot(direction))
}
