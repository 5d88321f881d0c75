//! What the mouse does in the Influence lab: place and drag units, and paint.

use egui::Ui;
use egui_phosphor::regular as icons;
use glam::DVec2;
use macroquad::input::KeyCode;

use super::layers::{self, TEAMS};
use super::listed;
use crate::app::commands::Tool;
use crate::app::labs::Bench;
use crate::app::stage::{Claim, Pointer};
use crate::app::widgets::{self, Param};
use crate::influence::{Battle, Duty, Setup, Stroke, UNIT};
use crate::machine::{Layer, Role, Sketch, Subject};
use crate::scene::influence::{InfluenceSettings, UnitSettings};

const FLEE: Tool = Tool { name: "Place a unit that flees", icon: icons::PERSON_SIMPLE_RUN, key: KeyCode::E };
const DEFEND: Tool = Tool { name: "Place a defender", icon: icons::SHIELD, key: KeyCode::D };
const ATTACK: Tool = Tool { name: "Place an attacker", icon: icons::SWORD, key: KeyCode::A };
const BRUSH: Tool = Tool { name: "Brush", icon: icons::PAINT_BRUSH, key: KeyCode::B };
const ERASER: Tool = Tool { name: "Eraser", icon: icons::ERASER, key: KeyCode::X };
pub const ALL: [Tool; 5] = [FLEE, DEFEND, ATTACK, BRUSH, ERASER];

/// The brush's usual radius, in strides.
const SIZE: f64 = 5.0;
/// A stroke gains a point when the brush has moved this share of its radius.
const SPACING: f64 = 0.3;

/// The brush, and the state of the mouse between frames.
#[derive(Default)]
pub struct Hand {
    /// The next stroke, but for its size and its points.
    brush: Stroke,
    size: Option<f64>,
    held: Option<usize>,
    /// Where the cursor is in this frame, if it is to be marked.
    cursor: Option<DVec2>,
}

impl Hand {
    fn size(&self, setup: &Setup) -> f64 {
        self.size.unwrap_or(SIZE * setup.scale)
    }

    pub fn panel(&mut self, ui: &mut Ui, tool: Tool, own: &mut InfluenceSettings, setup: &Setup, kinds: &[String]) {
        if ![BRUSH, ERASER].contains(&tool) {
            return;
        }
        let brush = &mut self.brush;
        widgets::section(ui, tool.name);
        let size = Param::new("Size", "The brush's radius", setup.scale..=20.0 * setup.scale);
        size.unit("u").show(ui, &mut self.size, SIZE * setup.scale);
        if tool == BRUSH {
            Param::new("Strength", "Danger above 0, attraction below", -2.0..=2.0).show(ui, &mut brush.strength, 1.0);
        }
        Param::new("Softness", "The share of the radius over which it fades out", 0.0..=1.0).show(
            ui,
            &mut brush.softness,
            Stroke::SOFTNESS,
        );
        brush.softness = brush.softness.map(|softness| softness.min(1.0));
        let team = |team: &Option<u8>| team.map_or("neutral: all fear it".into(), |team| team.to_string());
        widgets::one_of(
            ui,
            "Team",
            "Whose layer is painted",
            &mut brush.team,
            [None].into_iter().chain(TEAMS.map(Some)),
            team,
        );
        let mut kind = brush.layer().kind;
        widgets::word(ui, "Kind", "The kind of layer. Type a new word for a new layer", &mut kind, kinds);
        brush.kind = Some(kind).filter(|kind| *kind != Stroke::default().layer().kind);
        if !own.paint.is_empty()
            && widgets::buttons(ui, &[("Clear all paint", "Remove every stroke from every layer")]).is_some()
        {
            own.paint.clear();
        }
    }

    pub fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench, setup: &Setup) -> Claim {
        let (button, at) = (pointer.input.left, bench.plan.grid.snap(pointer.probe.plan()));
        if let Some(duty) = ALL.iter().zip(Duty::ALL).find_map(|(tool, duty)| (tool == bench.tool).then_some(duty)) {
            if button.pressed {
                bench.document.edit("Place a unit", |scene| {
                    listed(&mut scene.influence, setup).push(UnitSettings::new(duty, at))
                });
            }
            return Some("Click: place a unit  •  Esc: back to selecting");
        }
        match *bench.tool {
            BRUSH | ERASER => {
                self.cursor = Some(at);
                if button.held {
                    self.paint(at, button.pressed, bench, setup);
                }
                Some(if *bench.tool == BRUSH { "Drag: paint" } else { "Drag: rub out this layer's paint" })
            }
            Tool::SELECT => self.drag(pointer, at, bench, setup),
            _ => None,
        }
    }

    fn paint(&self, at: DVec2, begins: bool, bench: &mut Bench, setup: &Setup) {
        let (size, erase) = (self.size(setup), (*bench.tool == ERASER).then_some(true));
        // Finer digits than these would only make the file long.
        let places = 10f64.powf(1.0 - size.log10().floor());
        let at = (at * places).round() / places;
        let battle = bench.debugger.machine::<Battle>();
        bench.document.edit("Paint", |scene| match scene.influence.paint.last_mut().filter(|_| !begins) {
            Some(stroke) => stroke.points.extend(
                Some(at).filter(|at| stroke.points.last().is_none_or(|last| last.distance(*at) >= SPACING * size)),
            ),
            None => {
                let strength = self.brush.strength.filter(|_| erase.is_none());
                scene.influence.paint.push(Stroke { size, strength, erase, points: vec![at], ..self.brush.clone() });
                layers::reveal(&mut scene.influence, setup, battle, self.brush.layer());
            }
        });
    }

    /// Drags a unit, which then starts from where it is dropped, or the lone stamp.
    fn drag(&mut self, pointer: &Pointer, at: DVec2, bench: &mut Bench, setup: &Setup) -> Claim {
        let (button, stamp) =
            (pointer.input.left, bench.document.scene().influence.stamp.as_ref().map(|stamp| stamp.at));
        let running = bench.debugger.machine::<Battle>().filter(|_| bench.debugger.is_simulating());
        let bodies = running.into_iter().flat_map(Battle::units).map(|unit| unit.body.position);
        let places: Vec<_> = stamp.into_iter().chain(bodies).collect();
        let gaps = places.iter().map(|place| place.distance(pointer.probe.plan())).enumerate();
        let near = gaps.filter(|(_, gap)| *gap <= setup.scale.max(1.6 * pointer.probe.reach));
        let under = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index);
        self.held = if button.pressed { under } else { self.held.filter(|_| button.held) };
        let index = if button.held { self.held } else { under }?;
        self.cursor = places.get(index).copied();
        if button.pressed && stamp.is_none() {
            bench.plan.deselect();
            bench.debugger.pin(Some(Subject { kind: UNIT, id: index as u32 }));
        }
        if button.held && button.dragged {
            bench.document.edit("Move", |scene| match &mut scene.influence.stamp {
                Some(stamp) => stamp.at = at,
                None => {
                    if let Some(unit) = listed(&mut scene.influence, setup).get_mut(index) {
                        unit.at = at;
                    }
                }
            });
        }
        Some(if stamp.is_some() {
            "Drag: move the stamp"
        } else {
            "Click: see why it goes where it does  •  Drag: move it"
        })
    }

    pub fn draw(&mut self, bench: &Bench, setup: &Setup, sketch: &mut Sketch) {
        for orders in setup.units.iter().filter(|orders| orders.duty == Duty::Attack && bench.debugger.is_simulating())
        {
            sketch.on(Layer { name: "Starts", ..orders.duty.layer() }.opacity(50).weight(60)).dot(orders.home);
        }
        match self.cursor.take() {
            Some(at) if *bench.tool == Tool::SELECT => {
                sketch.on(Layer::from(Role::Portal).weight(380).opacity(45)).dot(at);
            }
            Some(at) => {
                let hard = 1.0 - self.brush.softness.unwrap_or(Stroke::SOFTNESS);
                sketch.on(Role::Handle).circle(at, self.size(setup));
                sketch.on(Role::Guide).circle(at, hard * self.size(setup));
            }
            None => {}
        }
    }
}
