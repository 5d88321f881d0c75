//! A perspective camera that orbits, flies freely or chases.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use egui::{Pos2, Rect};
use glam::{DMat4, DVec2, DVec3};
use macroquad::input::KeyCode;

use crate::app::input::Input;
use crate::app::lens::{Camera, Lens, REACH};
use crate::geometry::Bounds3;
use crate::machine::{Position, Probe};
use crate::scene::{Point, Viewpoint};
use crate::space::corners;

/// The tangent of half the upright field of view.
const SPREAD: f64 = 0.36;
/// The yaw and pitch that it starts with, in radians.
const USUAL_ANGLES: (f64, f64) = (-0.5, 0.66);
/// Radians for each point that the mouse moves.
const TURN: f64 = 0.006;
/// What one notch of the wheel multiplies the distance by.
const ZOOM: f64 = 0.87;
/// Flying covers this share of the level in a second.
const PACE: f64 = 0.3;
/// A chasing camera stays this share of the level behind, and swings round at this rate a second.
const CHASE_DISTANCE: f64 = 0.34;
const CHASE_SWING: f64 = 1.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Orbit,
    Fly,
    Chase,
}

#[derive(Clone, Debug)]
pub struct SpaceCamera {
    mode: Mode,
    /// What it looks at, from which way and from how far.
    focus: DVec3,
    yaw: f64,
    pitch: f64,
    distance: f64,
    /// Whether it keeps the whole level in view. That lasts until the user moves it.
    framing: bool,
    /// Whether the keys have moved it since the right button went down.
    pub has_flown: bool,
    /// The level's length, and the height of the viewport in points.
    extent: f64,
    height: f64,
}

impl Default for SpaceCamera {
    fn default() -> Self {
        Self {
            mode: Mode::Orbit,
            focus: DVec3::ZERO,
            yaw: USUAL_ANGLES.0,
            pitch: USUAL_ANGLES.1,
            distance: 1.0,
            framing: true,
            has_flown: false,
            extent: 1.0,
            height: 1.0,
        }
    }
}

impl SpaceCamera {
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn set_mode(&mut self, mode: Mode) {
        (self.mode, self.framing) = (mode, self.mode == Mode::Chase && mode == Mode::Orbit);
        if self.framing {
            (self.yaw, self.pitch) = USUAL_ANGLES;
        }
        if mode == Mode::Chase {
            (self.distance, self.pitch) = (CHASE_DISTANCE * self.extent, 0.4);
        }
    }

    pub fn frame_all(&mut self) {
        self.set_mode(Mode::Orbit);
        self.framing = true;
    }

    pub fn viewpoint(&self) -> Viewpoint {
        let [yaw, pitch] = [self.yaw, self.pitch].map(|angle| Some(angle.to_degrees().round()));
        Viewpoint {
            center: Point::Space((self.focus * 1e3).round() / 1e3),
            span: (2e3 * SPREAD * self.distance).ceil() / 1e3,
            yaw,
            pitch,
        }
    }

    pub fn look_from(&mut self, viewpoint: Option<Viewpoint>) {
        (self.mode, self.framing) = (Mode::Orbit, viewpoint.is_none());
        if let Some(Viewpoint { center, span, yaw, pitch }) = viewpoint {
            (self.focus, self.distance) = (center.in_space(), span / (2.0 * SPREAD));
            (self.yaw, self.pitch) = (
                yaw.map_or(self.yaw, f64::to_radians),
                pitch.map_or(self.pitch, |pitch| pitch.clamp(-89.0, 89.0).to_radians()),
            );
        }
    }

    pub fn eye(&self) -> DVec3 {
        self.focus - self.axes()[2] * self.distance
    }

    /// Right, up and ahead.
    pub fn axes(&self) -> [DVec3; 3] {
        let (round, down) = (DVec2::from_angle(self.yaw), DVec2::from_angle(self.pitch));
        let (right, ahead) =
            (DVec3::new(round.x, 0.0, -round.y), -DVec3::new(round.y * down.x, down.y, round.x * down.x));
        [right, right.cross(ahead), ahead]
    }

    /// The length in the level that one point of the screen covers at some place.
    pub fn grain(&self, at: DVec3) -> f64 {
        2.0 * SPREAD * (at - self.eye()).dot(self.axes()[2]).max(self.distance / 100.0) / self.height
    }

    /// Turns by a movement of the mouse: round the focus, or when flying on the spot.
    pub fn turn(&mut self, by: egui::Vec2) {
        let eye = self.eye();
        self.yaw -= f64::from(by.x) * TURN;
        self.pitch = (self.pitch + f64::from(by.y) * TURN).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
        if self.mode == Mode::Fly {
            self.focus += eye - self.eye();
        }
    }

    /// Follows the mouse, the keys and whatever is chased. `pointed` is what the cursor is on. Returns whether it moves
    /// by itself.
    pub fn steer(
        &mut self,
        input: &Input,
        viewport: Rect,
        bounds: Bounds3,
        pointed: Option<DVec3>,
        chased: Option<[DVec3; 2]>,
    ) -> bool {
        (self.extent, self.height) = (bounds.extent(), f64::from(viewport.height()).max(1.0));
        let [right, up, ahead] = self.axes();
        let before = (self.focus, self.distance);
        if input.middle.held || (input.right.held && input.modifiers.shift && self.mode != Mode::Fly) {
            self.focus += (up * f64::from(input.motion.y) - right * f64::from(input.motion.x)) * self.grain(self.focus);
        } else if input.right.held {
            self.turn(input.motion);
        }
        let (seconds, zoom) = (input.seconds.min(0.1), ZOOM.powf(input.wheel.into()));
        self.has_flown &= !input.right.pressed;
        if input.right.held {
            let axis = |less, more| f64::from(input.is_down(more)) - f64::from(input.is_down(less));
            let wish = right * axis(KeyCode::A, KeyCode::D)
                + ahead * axis(KeyCode::S, KeyCode::W)
                + DVec3::Y * axis(KeyCode::Q, KeyCode::E);
            self.has_flown |= wish != DVec3::ZERO;
            self.focus += wish * PACE * self.extent * seconds * if input.modifiers.shift { 3.0 } else { 1.0 };
        }
        if self.mode == Mode::Fly {
            self.focus += ahead * f64::from(input.wheel) * self.extent / 25.0;
        } else if input.wheel != 0.0 {
            let distance = (self.distance * zoom).clamp(self.extent / 500.0, self.extent * 10.0);
            self.focus = pointed.unwrap_or(self.focus).lerp(self.focus, distance / self.distance);
            self.distance = distance;
        }
        self.framing &= before == (self.focus, self.distance) && self.mode == Mode::Orbit;
        if self.framing {
            self.frame(bounds, viewport.aspect_ratio().into());
        }
        let Some([at, heading]) = chased.filter(|_| self.mode == Mode::Chase) else { return false };
        let swing = (f64::atan2(-heading.x, -heading.z) - self.yaw + PI).rem_euclid(TAU) - PI;
        let swing = if input.is_any_held() { 0.0 } else { swing * heading.x.hypot(heading.z) };
        (self.focus, self.yaw) = (at, self.yaw + swing * (1.0 - (-CHASE_SWING * seconds).exp()));
        swing.abs() > 0.01
    }

    /// Backs away until every corner is in view.
    fn frame(&mut self, bounds: Bounds3, aspect: f64) {
        const MARGIN: f64 = 1.03;
        let [right, up, ahead] = self.axes();
        // Each side of the view is a plane, pushed in until it touches a corner. The eye is where opposite sides meet.
        let [(x, from_x), (y, from_y)] = [(right, aspect.max(0.1)), (up, 1.0)].map(|(side, width)| {
            let spread = SPREAD * width / MARGIN;
            let reach = |side: DVec3| {
                corners(bounds)
                    .map(|at| (at - bounds.center()).dot(side - ahead * spread))
                    .into_iter()
                    .fold(f64::MIN, f64::max)
            };
            ((reach(side) - reach(-side)) / 2.0, (reach(side) + reach(-side)) / 2.0 / spread)
        });
        (self.focus, self.distance) = (bounds.center() + right * x + up * y, from_x.max(from_y));
    }
}

impl Camera for SpaceCamera {
    fn lens(&self, viewport: Rect) -> Lens {
        let near = if self.mode == Mode::Fly { self.extent / 300.0 } else { self.distance / 40.0 };
        let aspect = f64::from(viewport.width().max(1.0)) / self.height;
        let clip_from_view =
            DMat4::perspective_rh_gl(2.0 * SPREAD.atan(), aspect, near, 2.0 * self.distance + 6.0 * self.extent);
        let view_from_world = DMat4::look_to_rh(self.eye(), self.axes()[2], DVec3::Y);
        Lens {
            viewport,
            clip_from_world: clip_from_view * view_from_world,
            scale: self.height / 2.0 / SPREAD,
            has_depth: true,
        }
    }

    fn probe(&self, viewport: Rect, at: Pos2) -> Probe {
        let ([right, up, ahead], offset) = (self.axes(), at - viewport.center());
        let across = (right * f64::from(offset.x) - up * f64::from(offset.y)) * 2.0 * SPREAD / self.height;
        Probe {
            origin: self.eye(),
            direction: (ahead + across).normalize(),
            reach: f64::from(REACH) * self.grain(self.focus),
        }
    }
}
