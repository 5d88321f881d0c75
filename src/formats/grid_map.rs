//! Moving AI `.map`: a header, then a row of letters for each row of cells.

use std::sync::Arc;

use glam::{DVec2, UVec2};

use super::area::{self, Area};
use super::lines::Words;
use crate::geometry::Bounds2;
use crate::scene::{FileError, Obstacle, Plan};

/// The most cells that a grid of any format may have.
pub(super) const MAX_CELLS: u64 = 1 << 26;

pub(super) fn read(text: &str) -> Result<Plan, FileError> {
    let mut words = Words::new(text);
    words.keyword("type")?;
    words.read::<String>("the map's type")?;
    let mut size = UVec2::ZERO;
    loop {
        match words.read::<String>("`map`")?.to_lowercase().as_str() {
            "width" => size.x = words.read("the width")?,
            "height" => size.y = words.read("the height")?,
            "map" => break,
            other => return Err(words.error(format!("expected `height`, `width` or `map`, found `{other:.40}`"))),
        }
    }
    if !(1..=MAX_CELLS).contains(&size.as_u64vec2().element_product()) {
        return Err(words.error(format!("a map has from 1 to {MAX_CELLS} cells, not {} by {}", size.x, size.y)));
    }
    let mut blocked = Vec::new();
    for row in 0..size.y {
        let letters =
            words.next().ok_or_else(|| words.error(format!("the map ends after {row} of its {} rows", size.y)))?;
        for letter in letters.chars() {
            blocked.push(match letter.to_ascii_uppercase() {
                '.' | 'G' | 'S' => false,
                '@' | 'O' | 'T' | 'W' => true,
                _ => {
                    return Err(words
                        .error(format!("`{letter}` is no kind of ground: . G S are open, and @ O T W are blocked")));
                }
            });
        }
        if letters.len() != size.x as usize {
            return Err(words.error(format!("this row has {} cells, but the width is {}", letters.len(), size.x)));
        }
    }
    if words.next().is_some() {
        return Err(words.error(format!("the map has more rows than its height of {}", size.y)));
    }
    let obstacles = trace_cells(&blocked, size.x as usize, DVec2::ZERO, DVec2::ONE)?;
    Ok(Plan { obstacles, ..Plan::empty(Bounds2 { min: DVec2::ZERO, max: size.as_dvec2() }) })
}

/// Outlines the blocked cells of a grid, which is given row by row from `origin`.
pub fn trace_cells(
    blocked: &[bool],
    width: usize,
    origin: DVec2,
    cell: DVec2,
) -> Result<Vec<Arc<Obstacle>>, FileError> {
    let mut area = Area::default();
    for (y, row) in blocked.chunks(width.max(1)).enumerate() {
        let (mut x, corner) = (0, |x: usize, y: usize| origin + DVec2::new(x as f64, y as f64) * cell);
        for run in row.chunk_by(|a, b| a == b) {
            if run[0] {
                area.add_box(Bounds2 { min: corner(x, y), max: corner(x + run.len(), y + 1) });
            }
            x += run.len();
        }
        area::allow(area.points())?;
    }
    area.merged()
}
