//! A PNG as a plan: its pixels are dark, light or transparent, and the solid ones are traced.
//!
//! Tracing gives staircases. Where the solid and the free side are both thick, each step of one pixel is replaced by
//! its middle, and the line through those is simplified (Douglas and Peucker, 1973). Corners and thin walls stay exact,
//! so no wall opens and no passage closes.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::{DynamicImage, ImageDecoder, codecs::png::PngDecoder};

use super::grid_map::{MAX_CELLS, trace_cells};
use super::parts::{Choices, Hint, NO_CLUE, Part};
use super::{Use, report};
use crate::geometry::{Bounds2, Shape, nearest_on_segment};
use crate::machine::Progress;
use crate::scene::{FileError, Obstacle, Plan};

/// The brightness and opacity that divide pixels, unless another is chosen.
pub const THRESHOLD: f64 = 0.5;
/// In an image no larger than this, a pixel is taken to be a cell of the level.
const PIXEL_ART: u32 = 128;
/// A kind of pixel with a smaller share of the image than this does not sway the guess.
const STRAY: f64 = 0.01;
/// How far a simplified line may stray from the middles of the steps, in pixels.
const TOLERANCE: f64 = 0.45;

pub(super) fn decode(bytes: &[u8]) -> Result<DynamicImage, FileError> {
    let damaged = |error| FileError::new(format!("this is not a valid PNG: {error}"));
    let decoder = PngDecoder::new(bytes).map_err(damaged)?;
    match decoder.dimensions() {
        (width, height) if u64::from(width) * u64::from(height) > MAX_CELLS => {
            Err(FileError::new(format!("{width} by {height} is more than the limit of {MAX_CELLS} pixels")))
        }
        _ => DynamicImage::from_decoder(decoder).map_err(damaged),
    }
}

#[derive(Debug)]
pub(super) struct Raster {
    size: UVec2,
    /// Each pixel's kind: dark, light or transparent.
    pixels: Vec<u8>,
    /// The kind of each part.
    kinds: Vec<u8>,
    pub keeps_pixels: bool,
}

impl Raster {
    pub fn read(bytes: &[u8], choices: &Choices) -> Result<(Self, Vec<Part>), FileError> {
        let threshold = choices.threshold.unwrap_or(THRESHOLD);
        if !(0.0..=1.0).contains(&threshold) {
            return Err(FileError::new(format!("the threshold must be from 0 to 1, not {threshold}")));
        }
        let (image, level) = (decode(bytes)?.into_luma_alpha8(), (255.0 * threshold).round().max(1.0) as u8);
        let kind = |&image::LumaA([grey, alpha]): &_| if alpha < level { 2 } else { u8::from(grey >= level) };
        let pixels: Vec<u8> = image.pixels().map(kind).collect();
        let counts = [0, 1, 2].map(|kind| pixels.iter().filter(|pixel| **pixel == kind).count());
        let (solid, open) = ((Hint::Solid, ""), (Hint::Open, ""));
        // With all three kinds it may be a map cut out of its page or an outlined drawing, which read oppositely.
        let [dark, light] = match counts.map(|count| count as f64 > STRAY * pixels.len() as f64) {
            [_, true, true] if counts[0] as f64 > STRAY * counts[1] as f64 => [NO_CLUE; 2],
            [_, _, true] => [solid; 2],
            _ => [solid, NO_CLUE],
        };
        let parts = [
            Part::new("dark", counts[0], "pixel", dark).also_called(["opaque"]),
            Part::new("light", counts[1], "pixel", light).also_called(["opaque"]),
            Part::new("transparent", counts[2], "pixel", open),
        ];
        let (kinds, parts) = (0..).zip(parts).filter(|(kind, _)| counts[usize::from(*kind)] > 0).unzip();
        let size = UVec2::from(image.dimensions());
        let keeps_pixels = choices.keep_pixels.unwrap_or(size.max_element() <= PIXEL_ART);
        Ok((Self { size, pixels, kinds, keeps_pixels }, parts))
    }

    pub fn plan(&self, uses: &[Use], progress: &Progress) -> Result<Plan, FileError> {
        let mut is_solid = [false; 3];
        for (kind, used) in self.kinds.iter().zip(uses) {
            is_solid[usize::from(*kind)] =
                *used == Use::Solid || *used == Use::Ignored && uses.contains(&Use::Walkable);
        }
        let mask =
            Mask { size: self.size, solid: self.pixels.iter().map(|kind| is_solid[usize::from(*kind)]).collect() };
        let mut obstacles = trace_cells(&mask.solid, self.size.x as usize, DVec2::ZERO, DVec2::ONE)?;
        report(progress, "Smoothing the outlines")?;
        for obstacle in obstacles.iter_mut().filter(|_| !self.keeps_pixels) {
            mask.smooth_all(Arc::make_mut(obstacle));
        }
        Ok(Plan { obstacles, ..Plan::empty(Bounds2 { min: DVec2::ZERO, max: self.size.as_dvec2() }) })
    }
}

struct Mask {
    size: UVec2,
    solid: Vec<bool>,
}

impl Mask {
    fn is_solid(&self, at: DVec2) -> bool {
        let pixel = at.as_uvec2().min(self.size - 1);
        self.solid[pixel.y as usize * self.size.x as usize + pixel.x as usize]
    }

    fn smooth_all(&self, obstacle: &mut Obstacle) {
        match &mut obstacle.shape {
            Shape::Polygon(outline) => self.smooth(outline),
            Shape::Region { outline, holes } => holes.iter_mut().chain([outline]).for_each(|ring| self.smooth(ring)),
            _ => {}
        }
    }

    /// Whether the edge from `b` to `c` is a step of one pixel, with two more pixels of the same on each side.
    fn is_step(&self, [a, b, c, d]: [DVec2; 4]) -> bool {
        let (run, rise) = ((b - a).normalize_or_zero(), c - b);
        if rise.length() != 1.0 || run != (d - c).normalize_or_zero() {
            return false;
        }
        let side = |sign: f64| {
            let (pixel, away) = (b.lerp(c, 0.5) + run * sign / 2.0, (run - rise) * sign);
            let kinds = [0.0, 1.0, 2.0].map(|depth| self.is_solid(pixel + away * depth));
            kinds == [kinds[0]; 3]
        };
        let is_inside = |at: DVec2| at.cmpgt(DVec2::ZERO).all() && at.cmplt(self.size.as_dvec2()).all();
        // A corner where two solid pixels touch diagonally must stay, or the seal would open.
        let is_pinch = |at: DVec2| {
            let [p, q, r, s] = Bounds2 { min: at - 0.5, max: at + 0.5 }.corners().map(|pixel| self.is_solid(pixel));
            p == r && q == s
        };
        side(1.0) && side(-1.0) && [b, c].into_iter().all(|at| is_inside(at) && !is_pinch(at))
    }

    fn smooth(&self, ring: &mut Vec<DVec2>) {
        let count = ring.len();
        let at = |index: usize| ring[index % count];
        let steps: Vec<_> = (0..count).map(|from| self.is_step([count - 1, 0, 1, 2].map(|by| at(from + by)))).collect();
        // Each point, and whether it must stay.
        let mut points: Vec<_> = (0..count)
            .filter(|from| steps[*from] || !steps[(from + count - 1) % count])
            .map(|from| if steps[from] { (at(from).lerp(at(from + 1), 0.5), false) } else { (at(from), true) })
            .collect();
        points.extend(points.first().copied());
        let last = points.len().saturating_sub(1);
        let fixed: Vec<_> = (0..points.len()).filter(|index| points[*index].1 || [0, last].contains(index)).collect();
        let mut spans: Vec<_> = fixed.windows(2).map(|pair| (pair[0], pair[1])).collect();
        for index in fixed {
            points[index].1 = true;
        }
        while let Some((from, to)) = spans.pop() {
            let stray = |index: &usize| {
                nearest_on_segment([points[from].0, points[to].0], points[*index].0).distance(points[*index].0)
            };
            let worst = (from + 1..to).max_by(|a, b| stray(a).total_cmp(&stray(b)));
            if let Some(worst) = worst.filter(|worst| stray(worst) > TOLERANCE) {
                points[worst].1 = true;
                spans.extend([(from, worst), (worst, to)]);
            }
        }
        *ring = points[..last].iter().filter(|(_, stays)| *stays).map(|(at, _)| *at).collect();
    }
}
