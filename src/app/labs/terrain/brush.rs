//! The brush that sculpts a terrain.

use std::sync::Arc;

use egui::Ui;
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::app::stage::{Claim, Pointer};
use crate::app::widgets::{self, Param};
use crate::machine::{Role, Sketch};
use crate::scene::Document;
use crate::scene::space::Shape;
use crate::space::{Dab, Form, Ray};

/// The brush's radius and the height of one dab, in hundredths of the level, until they are set.
const RADIUS: f64 = 6.0;
const STRENGTH: f64 = 0.5;
/// A stroke makes a dab whenever it has moved this share of the radius, or has stood for this many seconds.
const STRIDE: f64 = 0.25;
const PAUSE: f64 = 0.15;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Raise,
    Lower,
    Level,
}

#[derive(Default)]
pub struct Brush {
    mode: Option<Mode>,
    radius: Option<f64>,
    strength: Option<f64>,
    /// The height at which this stroke began, its latest dab, and the seconds since that.
    stroke: Option<(f64, DVec2, f64)>,
    ring: Vec<DVec3>,
}

impl Brush {
    pub fn panel(&mut self, ui: &mut Ui, document: &Document) {
        let space = document.scene().space();
        widgets::section(ui, "Brush");
        if !space.solids.iter().any(|body| matches!(body.shape, Shape::Terrain { .. })) {
            widgets::note(ui, "There is no terrain to sculpt. Add hills under Level.");
        }
        let modes = [
            (Mode::Raise, "Raise", "Heap the ground up"),
            (Mode::Lower, "Lower", "Dig it out"),
            (Mode::Level, "Level", "Bring it to the height where the stroke began"),
        ];
        widgets::segmented(ui, &mut self.mode, Mode::default(), &modes);
        let unit = space.unit();
        Param::new("Size", "The brush's radius", unit..=25.0 * unit).unit("u").show(
            ui,
            &mut self.radius,
            RADIUS * unit,
        );
        if self.mode != Some(Mode::Level) {
            Param::new("Strength", "The height of one touch", unit / 20.0..=3.0 * unit).unit("u").show(
                ui,
                &mut self.strength,
                STRENGTH * unit,
            );
        }
    }

    pub fn pointer(&mut self, pointer: &Pointer, document: &mut Document) -> Claim {
        let (space, ray, button) = (document.level().space(), Ray::from(&pointer.probe), pointer.input.left);
        self.stroke.take_if(|_| button.pressed || !button.held);
        let (index, t) = space.cast(ray, |solid| matches!(solid.form, Form::Heights(_)))?;
        let (solid, unit) = (&space.solids()[index], document.scene().space().unit());
        let (at, radius) = (solid.pose.to_form(ray.at(t)), self.radius.unwrap_or(RADIUS * unit));
        if let Form::Heights(field) = &solid.form {
            let rim = (0..64)
                .map(|side| at.xz() + DVec2::from_angle(f64::from(side) * std::f64::consts::TAU / 64.0) * radius);
            let lifted = rim.map(|on| DVec3::new(on.x, field.height_at(on).unwrap_or(at.y), on.y));
            self.ring = lifted.map(|on| solid.pose.level_from_form().transform_point3(on)).collect();
        }
        if button.held {
            let (height, last, waited) = self.stroke.get_or_insert((at.y, at.xz(), PAUSE));
            *waited += pointer.input.seconds;
            if *waited >= PAUSE || last.distance(at.xz()) >= STRIDE * radius {
                (*last, *waited) = (at.xz(), 0.0);
                // A thousandth of the level is finer than its samples, and keeps the saved numbers short.
                let scale = 10_f64.powf(-(unit / 10.0).log10().floor());
                let (short, strength) =
                    (|value: f64| (value * scale).round() / scale, self.strength.unwrap_or(STRENGTH * unit));
                let (raise, level) = match self.mode.unwrap_or_default() {
                    Mode::Level => (None, Some(short(*height))),
                    mode => (
                        Some(short(if (mode == Mode::Raise) != pointer.input.modifiers.shift {
                            strength
                        } else {
                            -strength
                        })),
                        None,
                    ),
                };
                let dab = Dab { at: at.xz().to_array().map(short).into(), radius: short(radius), raise, level };
                document.edit("Sculpt", |scene| {
                    if let Shape::Terrain { dabs, .. } = &mut Arc::make_mut(&mut scene.space_mut().solids[index]).shape
                    {
                        dabs.push(dab);
                    }
                });
            }
        }
        Some("Drag: sculpt  •  Shift+drag: the other way  •  Right drag: orbit")
    }

    pub fn draw(&mut self, sketch: &mut Sketch) {
        sketch.on(Role::Handle).outline(&std::mem::take(&mut self.ring));
    }
}
