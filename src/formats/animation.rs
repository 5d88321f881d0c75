//! Which steps an animation shows, and its frames as a GIF.

use std::collections::HashMap;
use std::io::{self, Write};

use color_quant::NeuQuant;
use image::RgbImage;

use crate::machine::Timeline;
use crate::scene::LabError;

/// A longer range of steps is thinned out to this many frames.
const STEP_FRAMES: u64 = 240;
const MAX_FRAMES: usize = 6000;
/// How long the last frame of a range of steps stays, in hundredths of a second.
const HOLD: u16 = 150;
/// The entry of each palette that leaves a pixel as it was.
const UNCHANGED: u8 = 255;

/// A stretch of a timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stretch {
    /// From one step to another, both counted from 1.
    Steps(u64, u64),
    /// From one time to another in a simulation, played at its own pace.
    Seconds(f64, f64),
}

impl Stretch {
    /// The first five seconds of a simulation, or else every step.
    pub fn usual(timeline: &Timeline) -> Self {
        let (first, last) = timeline.steps().into_inner();
        if timeline.is_endless() { Self::Seconds(0.0, 5.0) } else { Self::Steps(first, last) }
    }

    /// Its frames, at about `rate` a second: by default 10 for steps, and 25 for a simulation.
    pub fn reel(self, timeline: &Timeline, rate: Option<f64>) -> Result<Reel, LabError> {
        let rate = rate.unwrap_or(if let Self::Steps(..) = self { 10.0 } else { 25.0 });
        let (delay, known) = ((100.0 / rate).round().clamp(2.0, 1000.0) as u16, timeline.steps());
        let refuse = |cause: String| Err(LabError::Refused(cause));
        match self {
            Self::Steps(from, to) => {
                if from > to || from < *known.start() || (to > *known.end() && !timeline.is_endless()) {
                    return refuse(format!("steps run from {} to {}, not {from} to {to}", known.start(), known.end()));
                }
                let gaps = (to - from).min(STEP_FRAMES - 1);
                let step = |frame| from + (u128::from(to - from) * u128::from(frame) / u128::from(gaps.max(1))) as u64;
                Ok(Reel { steps: (0..=gaps).map(step).collect(), delay, last_delay: delay.max(HOLD) })
            }
            Self::Seconds(from, to) => {
                let mut end = timeline.clone();
                end.seek(*known.end());
                let (tick, now) = end.tick().zip(end.seconds()).ok_or(LabError::Lacks("simulation"))?;
                let (apart, zero) = (f64::from(delay) / 100.0, *known.end() as f64 - now / tick);
                let frames = ((to - from) / apart).round();
                if !(from >= 0.0 && (1.0..=MAX_FRAMES as f64).contains(&frames)) {
                    return refuse(format!("an animation starts at 0 s or later, and has 1 to {MAX_FRAMES} frames"));
                }
                let step = |frame| (zero + ((from + f64::from(frame) * apart) / tick).max(1.0)).round() as u64;
                let steps: Vec<_> = (0..frames as u32).map(step).collect();
                if steps[0] < *known.start() {
                    return refuse(format!("the simulation no longer remembers {from} s"));
                }
                Ok(Reel { steps, delay, last_delay: delay })
            }
        }
    }
}

/// The frames of an animation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reel {
    /// The step that each one shows.
    pub steps: Vec<u64>,
    delay: u16,
    last_delay: u16,
}

impl Reel {
    /// Writes a GIF that loops, from a picture of each step. Each frame holds only the pixels that changed.
    pub fn write_gif(&self, pictures: impl IntoIterator<Item = RgbImage>, out: &mut dyn Write) -> io::Result<()> {
        let mut pictures = pictures.into_iter().peekable();
        let (width, height) = pictures.peek().map_or((1, 1), RgbImage::dimensions);
        let side = |side| u16::try_from(side).map_err(io::Error::other);
        let mut gif = gif::Encoder::new(out, side(width)?, side(height)?, &[]).map_err(io::Error::other)?;
        gif.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let mut before = None;
        for left in (0..self.steps.len()).rev() {
            let picture = pictures.next().filter(|picture| picture.dimensions() == (width, height));
            let picture = picture.ok_or_else(|| io::Error::other("the recording stopped, or changed its size"))?;
            let mut frame = changes(before.as_ref(), &picture);
            frame.delay = if left == 0 { self.last_delay } else { self.delay };
            gif.write_frame(&frame).map_err(io::Error::other)?;
            before = Some(picture);
        }
        gif.into_inner().map(drop).map_err(io::Error::other)
    }
}

fn changes(before: Option<&RgbImage>, now: &RgbImage) -> gif::Frame<'static> {
    /// The palette is learnt from about this many pixels.
    const SAMPLES: usize = 30_000;
    let changed = || {
        let all = now.enumerate_pixels();
        all.map(|(x, y, pixel)| before.is_none_or(|before| before.get_pixel(x, y) != pixel).then_some(pixel.0))
    };
    let mut entries: HashMap<[u8; 3], u8> = HashMap::new();
    let mut colors = Vec::new();
    for color in changed().flatten() {
        entries.entry(color).or_insert_with(|| {
            colors.push(color);
            (colors.len() - 1) as u8
        });
    }
    let mut palette = colors.concat();
    if colors.len() > usize::from(UNCHANGED) {
        // Learnt from the pixels, so that large areas are true, and from the distinct colours, so that small ones show.
        let pixels = changed().flatten().step_by(changed().flatten().count().div_ceil(SAMPLES));
        let samples =
            pixels.chain(colors.iter().copied().cycle().step_by(colors.len().div_ceil(SAMPLES)).take(SAMPLES));
        let samples: Vec<_> = samples.flat_map(|[r, g, b]| [r, g, b, 255]).collect();
        let learnt = NeuQuant::new(1, UNCHANGED.into(), &samples);
        entries.extend(colors.into_iter().map(|[r, g, b]| ([r, g, b], learnt.index_of(&[r, g, b, 255]) as u8)));
        palette = learnt.color_map_rgb();
    }
    palette.resize(3 * 256, 0);
    let pixels: Vec<_> = changed().map(|color| color.map_or(UNCHANGED, |color| entries[&color])).collect();
    gif::Frame::from_palette_pixels(now.width() as u16, now.height() as u16, pixels, palette, Some(UNCHANGED))
}
