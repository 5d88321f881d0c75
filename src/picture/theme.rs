//! What each meaning looks like. The level is grey, so that only the algorithm has colour; the hues are Okabe and
//! Ito's, which stay apart for colour-blind eyes.

use glam::{Vec2, vec2};

use super::Color;
use crate::machine::{Layer, Role};

/// How one layer is drawn. Sizes are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Areas, and the inside of discs.
    pub fill: Color,
    /// Lines, dots, darts and labels.
    pub stroke: Color,
    /// The width of lines.
    pub width: f32,
    /// The radius of dots.
    pub dot: f32,
    /// Whether lines are dashed.
    pub dashed: bool,
}

impl Style {
    /// The outline of a dart of length 1 that heads along +x: nose, wing, notch, wing.
    pub const DART: [Vec2; 4] = [vec2(0.5, 0.0), vec2(-0.5, 0.34), vec2(-0.28, 0.0), vec2(-0.5, -0.34)];
    /// No dart is drawn shorter than this.
    pub const LEAST_DART: f32 = 3.5;

    /// The length of an arrow's head.
    pub fn arrowhead(&self) -> f32 {
        6.0 + 2.5 * self.width
    }
}

/// Every colour of the window and of exported pictures.
#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    /// Whether it is light on dark.
    pub is_dark: bool,
    /// Behind the level.
    pub canvas: Color,
    /// Behind the controls.
    pub panel: Color,
    /// Buttons and fields.
    pub control: Color,
    /// Borders, and controls under the cursor.
    pub border: Color,
    /// Text.
    pub text: Color,
    /// Text that matters less.
    pub muted: Color,
    /// Whatever is chosen.
    pub accent: Color,
    ground: Color,
    padding: Color,
    land: Color,
    obstacle: Color,
    obstacle_edge: Color,
    mesh: Color,
    orange: Color,
    green: Color,
    yellow: Color,
    blue: Color,
    red: Color,
    pink: Color,
    violet: Color,
}

impl Theme {
    /// For the screen.
    pub const DARK: Self = Self {
        is_dark: true,
        canvas: Color::hex(0x12151B),
        panel: Color::hex(0x1A1E26),
        control: Color::hex(0x262B36),
        border: Color::hex(0x323846),
        text: Color::hex(0xE3E7EE),
        muted: Color::hex(0x8C95A6),
        accent: Color::hex(0x56B4E9),
        ground: Color::hex(0x181C23),
        padding: Color::hex(0x272C36),
        land: Color::hex(0x303643),
        obstacle: Color::hex(0x464D5D),
        obstacle_edge: Color::hex(0x707A90),
        mesh: Color::hex(0x6B7895),
        orange: Color::hex(0xE69F00),
        green: Color::hex(0x2BC79A),
        yellow: Color::hex(0xF0E442),
        blue: Color::hex(0x3D8FE0),
        red: Color::hex(0xF0642D),
        pink: Color::hex(0xCC79A7),
        violet: Color::hex(0xA08CF0),
    };

    /// For bright rooms and for print.
    pub const LIGHT: Self = Self {
        is_dark: false,
        canvas: Color::hex(0xFFFFFF),
        panel: Color::hex(0xF2F4F7),
        control: Color::hex(0xE2E6EC),
        border: Color::hex(0xCDD3DD),
        text: Color::hex(0x1B202A),
        muted: Color::hex(0x5C6678),
        accent: Color::hex(0x0B7BC0),
        ground: Color::hex(0xFAFBFC),
        padding: Color::hex(0xE2E5EA),
        land: Color::hex(0xE4E8EE),
        obstacle: Color::hex(0xB0B7C4),
        obstacle_edge: Color::hex(0x707A8C),
        mesh: Color::hex(0x76829A),
        orange: Color::hex(0xDB7F00),
        green: Color::hex(0x008F68),
        yellow: Color::hex(0xA38B00),
        blue: Color::hex(0x1458B8),
        red: Color::hex(0xCF4410),
        pink: Color::hex(0xB8528C),
        violet: Color::hex(0x6F55D6),
    };

    /// How a layer is drawn.
    pub fn style(&self, layer: Layer) -> Style {
        let series = |index: u8| {
            let colors =
                [self.green, self.accent, self.red, self.orange, self.pink, self.yellow, self.violet, self.blue];
            colors[usize::from(index) % colors.len()]
        };
        // The colour, its opacity in areas and in lines, the width of lines, and the radius of dots.
        let (color, fill, stroke, width, dot) = match layer.role {
            Role::Ground | Role::Free => (self.ground, 1.0, 1.0, 1.0, 3.0),
            Role::Padding => (self.padding, 1.0, 1.0, 1.0, 3.0),
            Role::Field => (Color::of_share(0.55), 0.8, 1.0, 1.0, 3.0),
            Role::Veil => (self.ground, 0.9, 1.0, 1.0, 3.0),
            Role::Tint(index) => (series(index), 0.13, 0.6, 1.0, 3.0),
            Role::Closed => (self.blue, 0.1, 0.4, 1.0, 2.5),
            Role::Corridor => (self.accent, 0.17, 0.6, 1.0, 3.0),
            Role::Open => (self.green, 0.16, 0.85, 1.6, 3.5),
            Role::Land => (self.land, 1.0, 1.0, 1.0, 3.0),
            Role::Obstacle => (self.obstacle_edge, 1.0, 1.0, 1.1, 3.0),
            Role::Grid => (self.mesh, 0.08, 0.16, 1.0, 1.5),
            Role::Mesh => (self.mesh, 0.15, 0.36, 1.0, 2.5),
            Role::Wall => (self.text, 0.2, 0.75, 1.5, 2.5),
            Role::Parent => (self.accent, 0.2, 0.42, 1.0, 2.5),
            Role::Portal => (self.accent, 0.2, 0.8, 1.2, 3.5),
            Role::Guide => (self.text, 0.06, 0.55, 1.2, 3.0),
            Role::Rough => (self.violet, 0.2, 0.9, 1.5, 2.5),
            Role::Heat(level) => (Color::of_share(f32::from(level) / 255.0), 0.55, 1.0, 2.0, 3.5),
            Role::Hue(turn) => (Color::of_turn(f32::from(turn) / 256.0), 0.55, 1.0, 2.0, 3.5),
            Role::Series(index) => (series(index), 0.4, 1.0, 1.6, 4.0),
            Role::Bad => (self.red, 0.17, 1.0, 2.0, 4.0),
            Role::Good => (self.green, 0.2, 1.0, 2.0, 4.0),
            Role::Current => (self.yellow, 0.18, 1.0, 2.2, 5.0),
            Role::Left => (self.pink, 0.2, 1.0, 2.6, 4.5),
            Role::Right => (self.green, 0.2, 1.0, 2.6, 4.5),
            Role::Path => (self.orange, 0.25, 1.0, 3.0, 3.5),
            Role::Agent => (self.orange, 0.45, 1.0, 1.8, 5.0),
            Role::Start | Role::Goal => (self.text, 0.1, 1.0, 1.6, 7.0),
            Role::Hollow => (self.canvas, 1.0, 1.0, 1.0, 2.2),
            Role::Selected => (self.text, 0.12, 0.95, 1.7, 4.5),
            Role::Handle => (self.accent, 0.14, 1.0, 1.4, 4.5),
        };
        let (weight, opacity) = (f32::from(layer.weight) / 100.0, f32::from(layer.opacity) / 100.0);
        Style {
            fill: if layer.role == Role::Obstacle { self.obstacle } else { color }.faded(fill * opacity),
            stroke: color.faded(stroke * opacity),
            width: width * weight,
            dot: dot * weight,
            dashed: layer.role == Role::Guide,
        }
    }

    /// The colour of text that stands for shapes of this style.
    pub fn ink(&self, style: Style) -> Color {
        let [r, g, b, _] = style.stroke.0;
        Some(Color([r, g, b, 255])).filter(|ink| ![self.ground, self.padding].contains(ink)).unwrap_or(self.muted)
    }
}
