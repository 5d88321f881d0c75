//! Colours, and the perceptual scales of heat maps.

use crate::machine::HeatMap;

/// The two halves of the diverging scale, each from zero outward. They are bright, since they fade into either theme.
const COOL: [Color; 2] = [Color::hex(0x2F62F0), Color::hex(0x35B6F2)];
const WARM: [Color; 2] = [Color::hex(0xF0284F), Color::hex(0xFF8A33)];

/// Red, green, blue and opacity in sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xFF).to_be_bytes())
    }

    /// The same colour with its opacity multiplied.
    pub fn faded(self, opacity: f32) -> Self {
        let [r, g, b, a] = self.0;
        Self([r, g, b, (f32::from(a) * opacity).round() as u8])
    }

    /// The colour at a share, from 0 to 1, of the perceptual scale.
    pub fn of_share(share: f32) -> Self {
        // The scale's darkest part would vanish into a dark floor.
        Self::on(colorous::PLASMA, 0.08 + 0.92 * share.clamp(0.0, 1.0))
    }

    /// The colour at a share of a full turn, on a scale that ends where it begins.
    pub fn of_turn(share: f32) -> Self {
        Self::on(colorous::RAINBOW, share)
    }

    /// The colour of a heat map's value. A range that spans zero is blue below it and red above. Values near zero fade
    /// out, so that the level shows through where there is nothing to say.
    pub fn of_heat(value: f32, [low, high]: [f32; 2]) -> Self {
        let strength = |share: f32| 0.85 * (4.0 * share.abs()).min(1.0).sqrt();
        if value.is_nan() {
            Self([0; 4])
        } else if low < 0.0 && high > 0.0 {
            let share = (value / high.max(-low)).clamp(-1.0, 1.0);
            let [weak, strong] = if share < 0.0 { COOL } else { WARM };
            let mix =
                |at: usize| f32::from(weak.0[at]) + (f32::from(strong.0[at]) - f32::from(weak.0[at])) * share * share;
            Self([0, 1, 2, 3].map(|at| mix(at) as u8)).faded(0.9 * share.abs().powf(0.7))
        } else {
            let share = ((value - low) / (high - low).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            Self::of_share(share).faded(strength(if high <= 0.0 { 1.0 - share } else { share }))
        }
    }

    fn on(scale: colorous::Gradient, share: f32) -> Self {
        let colorous::Color { r, g, b } = scale.eval_continuous(share.into());
        Self([r, g, b, 255])
    }
}

/// A heat map's width and height, and its cells as premultiplied pixels.
pub fn heat_pixels(map: &HeatMap) -> ([usize; 2], Vec<[u8; 4]>) {
    const LEVELS: usize = 1024;
    let [low, high] = map.range;
    let step = (high - low).max(f32::MIN_POSITIVE) / LEVELS as f32;
    // Counted from zero, so that zero itself stays clear.
    let first = (low / step).floor();
    let pixel = |level: usize| {
        let Color([r, g, b, a]) = Color::of_heat((first + level as f32) * step, map.range);
        let [r, g, b] = [r, g, b].map(|channel| (u16::from(channel) * u16::from(a) / 255) as u8);
        [r, g, b, a]
    };
    let scale: Vec<_> = (0..=LEVELS).map(pixel).collect();
    let height = map.values.len().checked_div(map.width).unwrap_or(0);
    let color =
        |value: &f32| if value.is_nan() { [0; 4] } else { scale[((value / step - first + 0.5) as usize).min(LEVELS)] };
    ([map.width, height], map.values[..map.width * height].iter().map(color).collect())
}
