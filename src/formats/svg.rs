//! A picture of the plan as SVG.

use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::heat_map;
use crate::geometry::Bounds2;
use crate::machine::{HeatMap, Layer, Marks, Position};
use crate::picture::{Color, Style, Theme};

/// The usual width of a picture, in pixels.
pub const WIDTH: f64 = 1200.0;
const MARGIN: f64 = 32.0;
const CAPTION_SIZE: f64 = 16.0;

/// Draws layers of the plan so that `bounds` is `width` pixels wide, with a caption under it.
pub fn draw(mut layers: Vec<(Layer, &Marks)>, bounds: Bounds2, width: f64, caption: &str, theme: &Theme) -> String {
    layers.sort_by_key(|(layer, _)| layer.role);
    let mut page = Page { svg: String::new(), bounds, scale: (width - 2.0 * MARGIN).max(1.0) / bounds.size().x, theme };
    // Writing to a string cannot fail.
    let _ = page.draw(&layers, width, caption);
    page.svg
}

struct Page<'a> {
    svg: String,
    bounds: Bounds2,
    scale: f64,
    theme: &'a Theme,
}

/// A colour as the attribute with this name, and its opacity.
struct Paint(&'static str, Color);

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(name, Color([r, g, b, a])) = *self;
        write!(f, r##"{name}="#{r:02x}{g:02x}{b:02x}" {name}-opacity="{:.2}""##, f32::from(a) / 255.0)
    }
}

/// Text that stays text, whatever is in it.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}

/// Breaks a text into lines of about `letters` letters.
fn wrapped(text: &str, letters: usize) -> Vec<String> {
    text.split_whitespace().fold(Vec::new(), |mut lines: Vec<String>, word| {
        match lines.last_mut().filter(|line| line.len() + word.len() < letters) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
        lines
    })
}

impl Page<'_> {
    fn draw(&mut self, layers: &[(Layer, &Marks)], width: f64, caption: &str) -> fmt::Result {
        let caption = wrapped(caption, ((width - 2.0 * MARGIN) / (0.55 * CAPTION_SIZE)) as usize);
        let bottom = (self.bounds.size().y * self.scale + 2.0 * MARGIN).round();
        let height = bottom + 1.5 * CAPTION_SIZE * caption.len() as f64;
        let size = format!(r#"width="{width}" height="{height}""#);
        writeln!(
            self.svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" font-family="Inter, sans-serif">"#
        )?;
        writeln!(self.svg, "<rect {size} {}/>", Paint("fill", self.theme.canvas))?;
        writeln!(
            self.svg,
            r#"<svg width="{width}" height="{}" stroke-linecap="round" stroke-linejoin="round">"#,
            bottom - 4.0
        )?;
        for pass in [Self::areas, Self::strokes, Self::bodies, Self::labels] {
            layers.iter().try_for_each(|(layer, marks)| pass(self, self.theme.style(*layer), *layer, marks))?;
        }
        writeln!(self.svg, "</svg>")?;
        for (row, line) in caption.iter().enumerate() {
            let (y, paint) = (bottom + CAPTION_SIZE * (0.7 + 1.5 * row as f64), Paint("fill", self.theme.text));
            writeln!(
                self.svg,
                r#"<text x="{MARGIN}" y="{y:.1}" font-size="{CAPTION_SIZE}" {paint}>{}</text>"#,
                escaped(line)
            )?;
        }
        writeln!(self.svg, "</svg>")
    }

    fn place(&self, at: DVec3) -> DVec2 {
        (at.xz() - self.bounds.min) * self.scale + MARGIN
    }

    /// One path element through each of these runs of points.
    fn path<const N: usize>(
        &mut self,
        runs: impl IntoIterator<Item = [DVec2; N]>,
        attributes: impl fmt::Display,
    ) -> fmt::Result {
        let mut data = String::new();
        for (index, at) in runs.into_iter().flat_map(|run| run.into_iter().enumerate()) {
            write!(data, "{}{:.2} {:.2}", if index == 0 { 'M' } else { 'L' }, at.x, at.y)?;
        }
        if data.is_empty() { Ok(()) } else { writeln!(self.svg, r#"<path d="{data}" {attributes}/>"#) }
    }

    fn heat_map(&mut self, map: &HeatMap, opacity: f32) -> fmt::Result {
        let mut png = Vec::new();
        heat_map::write_png(map, &mut png).map_err(|_| fmt::Error)?;
        let (at, size) = (self.place(map.bounds.min.in_space()), map.bounds.size() * self.scale);
        let place = format!(r#"x="{:.2}" y="{:.2}" width="{:.2}" height="{:.2}""#, at.x, at.y, size.x, size.y);
        let look = format!(r#"opacity="{opacity:.2}" preserveAspectRatio="none" image-rendering="optimizeSpeed""#);
        writeln!(self.svg, r#"<image {place} {look} href="data:image/png;base64,{}"/>"#, BASE64_STANDARD.encode(png))
    }

    fn areas(&mut self, style: Style, layer: Layer, marks: &Marks) -> fmt::Result {
        marks.heat_maps.iter().try_for_each(|map| self.heat_map(map, f32::from(layer.opacity) / 100.0))?;
        // All wound alike, so that the non-zero rule leaves no hole where two overlap.
        let wound = |[a, b, c]: [DVec2; 3]| if (b - a).perp_dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] };
        let triangles: Vec<_> = marks.triangles.iter().map(|corners| wound(corners.map(|at| self.place(at)))).collect();
        self.path(triangles, Paint("fill", style.fill))
    }

    fn strokes(&mut self, style: Style, _: Layer, marks: &Marks) -> fmt::Result {
        let lines: Vec<_> = marks.lines.iter().chain(&marks.arrows).map(|ends| ends.map(|at| self.place(at))).collect();
        let dashes = if style.dashed { r#" stroke-dasharray="4 6""# } else { "" };
        self.path(
            lines,
            format_args!(r#"fill="none" {} stroke-width="{}"{dashes}"#, Paint("stroke", style.stroke), style.width),
        )
    }

    fn bodies(&mut self, style: Style, _: Layer, marks: &Marks) -> fmt::Result {
        let discs = marks.discs.iter().map(|(at, radius)| (*at, radius * self.scale, style.fill, style.stroke));
        let dots = marks.dots.iter().map(|at| (*at, f64::from(style.dot) + 0.75, style.stroke, self.theme.canvas));
        for (at, radius, fill, stroke) in discs.chain(dots).collect::<Vec<_>>() {
            let (at, fill, stroke) = (self.place(at), Paint("fill", fill), Paint("stroke", stroke));
            writeln!(
                self.svg,
                r#"<circle cx="{:.2}" cy="{:.2}" r="{radius:.2}" {fill} {stroke} stroke-width="1.5"/>"#,
                at.x, at.y
            )?;
        }
        let dart = |center: DVec2, heading: DVec2, length: f64| {
            let ahead = heading.try_normalize().unwrap_or(DVec2::X) * length;
            Style::DART.map(|corner| center + ahead.rotate(corner.as_dvec2()))
        };
        let heads =
            marks.arrows.iter().map(|[from, to]| dart(self.place(*to), (*to - *from).xz(), style.arrowhead().into()));
        let darts = marks.darts.iter().map(|body| {
            dart(
                self.place(body.at),
                body.heading.xz().as_dvec2(),
                (f64::from(body.length) * self.scale).max(Style::LEAST_DART.into()),
            )
        });
        self.path(heads.chain(darts).collect::<Vec<_>>(), Paint("fill", style.stroke))
    }

    fn labels(&mut self, style: Style, _: Layer, marks: &Marks) -> fmt::Result {
        for (at, text) in &marks.labels {
            let (at, fill, halo) =
                (self.place(*at), Paint("fill", self.theme.ink(style)), Paint("stroke", self.theme.canvas));
            let look = r#"font-size="13" font-weight="600" text-anchor="middle" paint-order="stroke" stroke-width="4""#;
            writeln!(
                self.svg,
                r#"<text x="{:.1}" y="{:.1}" {look} {fill} {halo}>{}</text>"#,
                at.x,
                at.y - 14.0,
                escaped(text)
            )?;
        }
        Ok(())
    }
}
