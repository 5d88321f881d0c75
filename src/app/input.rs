//! The mouse and the keyboard, in the order that things happened.
//!
//! A frame can be long, and macroquad then merges a whole click or drag into it. Here events queue up instead, and a
//! frame takes them up to the first press or release, so that every gesture is seen where it began.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use egui::{Modifiers, Pos2, Rect, Vec2, pos2};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{KeyCode, MouseButton, get_keys_down, is_key_down};
use macroquad::miniquad::{EventHandler, KeyMods};

/// A press that moves less than this many points is a click.
const SLOP: f32 = 4.0;
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
/// What miniquad reports for one notch of a wheel.
const NOTCH: f32 = if cfg!(windows) {
    120.0
} else if cfg!(target_os = "macos") {
    10.0
} else {
    1.0
};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Move(Pos2),
    Wheel(Vec2),
    Button(MouseButton, bool),
    Key(KeyCode, Modifiers, bool),
}

/// One mouse button, counting only presses that began in the viewport.
#[derive(Clone, Copy, Debug, Default)]
pub struct Button {
    /// It went down in this frame.
    pub pressed: bool,
    /// It is down, or was until this frame.
    pub held: bool,
    /// It came up in this frame.
    pub released: bool,
    /// The cursor has moved since it went down.
    pub dragged: bool,
    /// This press followed another at once.
    pub double: bool,
    press: Option<(Pos2, Instant)>,
}

impl Button {
    pub fn clicked(&self) -> bool {
        self.released && !self.dragged
    }
}

/// This frame's input to the viewport.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The cursor, in points.
    pub at: Pos2,
    pub motion: Vec2,
    /// Whether the cursor is on the viewport, and not on a panel or a menu.
    pub over: bool,
    /// Notches of the wheel, away from the user.
    pub wheel: f32,
    pub left: Button,
    pub middle: Button,
    pub right: Button,
    pub modifiers: Modifiers,
    /// The keys that went down, each with its modifiers and whether it is a repeat.
    pub keys: Vec<(KeyCode, Modifiers, bool)>,
    /// Whether a text field or a dialog has the keyboard.
    pub typing: bool,
    /// Seconds since the last frame.
    pub seconds: f64,
    keys_down: HashSet<KeyCode>,
}

impl Input {
    /// Whether a key is down, and not for typing.
    pub fn is_down(&self, key: KeyCode) -> bool {
        !self.typing && self.keys_down.contains(&key)
    }

    pub fn is_any_held(&self) -> bool {
        self.left.held || self.middle.held || self.right.held
    }
}

/// Turns events into each frame's [`Input`].
#[derive(Default)]
pub struct Gestures {
    events: VecDeque<Event>,
    /// The wheel's turn in this frame, for the panels.
    scroll: Vec2,
    /// macroquad's number for this reader of its events.
    subscriber: Option<usize>,
    last_frame: Option<Instant>,
    pub input: Input,
}

impl Gestures {
    pub fn push(&mut self, event: Event) {
        self.events.push_back(event);
    }

    /// Collects what has happened, and mends egui's view of it. Returns whether there is anything to handle.
    pub fn listen(&mut self, ctx: &egui::Context) -> bool {
        const POINTS_PER_NOTCH: f32 = 48.0;
        let subscriber = *self.subscriber.get_or_insert_with(register_input_subscriber);
        repeat_all_miniquad_input(self, subscriber);
        let (held, scroll) = (held_modifiers(), std::mem::take(&mut self.scroll));
        (self.input.modifiers, self.input.keys_down) = (held, get_keys_down());
        let shortcut = self
            .events
            .iter()
            .any(|event| matches!(event, Event::Key(key, with, _) if with.command && *key != KeyCode::V));
        ctx.input_mut(|input| {
            // The bridge misses a modifier that is pressed alone, barely scrolls, and types the letter of a shortcut.
            (input.modifiers, input.smooth_scroll_delta) = (held, scroll * POINTS_PER_NOTCH);
            let is_letter = |text: &str| text.len() == 1 && text.as_bytes()[0].is_ascii_alphabetic();
            if held.command && !held.alt || shortcut {
                input.events.retain(|event| !matches!(event, egui::Event::Text(text) if is_letter(text)));
            }
        });
        !self.events.is_empty()
    }

    /// Makes this frame's [`Input`], once the panels are laid out. `covered` says whether a menu or dialog is open.
    pub fn advance(&mut self, ctx: &egui::Context, viewport: Rect, covered: bool, typing: bool) {
        let input = &mut self.input;
        let is_over = |at: Pos2| {
            !covered
                && viewport.contains(at)
                && ctx.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background)
        };
        for button in [&mut input.left, &mut input.middle, &mut input.right] {
            button.held &= !button.released;
            (button.pressed, button.released) = (false, false);
        }
        let (before, now) = (input.at, Instant::now());
        (input.wheel, input.typing) = (0.0, typing);
        input.seconds = (now - self.last_frame.replace(now).unwrap_or(now)).as_secs_f64();
        input.keys.clear();
        while let Some(event) = self.events.pop_front() {
            match event {
                Event::Move(at) => input.at = at / ctx.pixels_per_point(),
                Event::Wheel(turn) => input.wheel += if is_over(input.at) { turn.y } else { 0.0 },
                Event::Key(key, modifiers, repeat) => input.keys.push((key, modifiers, repeat)),
                Event::Button(which, down) => {
                    let (at, button) = match which {
                        MouseButton::Right => (input.at, &mut input.right),
                        MouseButton::Middle => (input.at, &mut input.middle),
                        // A trackpad has no middle button.
                        _ if (down && input.modifiers.alt) || (!down && !input.left.held) => {
                            (input.at, &mut input.middle)
                        }
                        _ => (input.at, &mut input.left),
                    };
                    if down && is_over(at) {
                        let double = !button.double
                            && button
                                .press
                                .is_some_and(|(place, time)| place.distance(at) < SLOP && now - time < DOUBLE_CLICK);
                        *button =
                            Button { pressed: true, held: true, double, press: Some((at, now)), ..Button::default() };
                    }
                    button.released = !down && button.held;
                    break;
                }
            }
        }
        for button in [&mut input.left, &mut input.middle, &mut input.right] {
            button.dragged |= button.held && button.press.is_some_and(|(place, _)| place.distance(input.at) >= SLOP);
        }
        let pressed = input.left.pressed || input.middle.pressed || input.right.pressed;
        input.motion = if pressed { Vec2::ZERO } else { input.at - before };
        input.over = input.is_any_held() || (is_over(input.at) && !ctx.is_using_pointer());
    }
}

fn modifiers(shift: bool, ctrl: bool, alt: bool, logo: bool) -> Modifiers {
    let mac_cmd = logo && cfg!(target_os = "macos");
    Modifiers { alt, ctrl, shift, mac_cmd, command: ctrl || mac_cmd }
}

fn held_modifiers() -> Modifiers {
    use KeyCode::*;
    let pairs = [(LeftShift, RightShift), (LeftControl, RightControl), (LeftAlt, RightAlt), (LeftSuper, RightSuper)];
    let [shift, ctrl, alt, logo] = pairs.map(|(left, right)| is_key_down(left) || is_key_down(right));
    modifiers(shift, ctrl, alt, logo)
}

impl EventHandler for Gestures {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.push(Event::Move(pos2(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.scroll += Vec2::new(x, y) / NOTCH;
        self.push(Event::Wheel(Vec2::new(x, y) / NOTCH));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.extend([Event::Move(pos2(x, y)), Event::Button(button, true)]);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.extend([Event::Move(pos2(x, y)), Event::Button(button, false)]);
    }

    fn key_down_event(&mut self, key: KeyCode, with: KeyMods, repeat: bool) {
        self.push(Event::Key(key, modifiers(with.shift, with.ctrl, with.alt, with.logo), repeat));
    }
}
