//! A heat map as a picture with a pixel for each cell, or as a table of its values.

use std::io::{self, Write};

use image::{ColorType, ImageEncoder, codecs::png::PngEncoder};

use crate::machine::HeatMap;
use crate::picture::Color;

fn size(map: &HeatMap) -> glam::UVec2 {
    glam::uvec2(map.width as u32, (map.values.len() / map.width.max(1)) as u32)
}

pub(super) fn write_png(map: &HeatMap, out: &mut dyn Write) -> io::Result<()> {
    let (size, mut pixels) = (size(map), Vec::new());
    pixels.extend(map.values.iter().flat_map(|value| Color::of_heat(*value, map.range).0));
    pixels.truncate(4 * size.element_product() as usize);
    PngEncoder::new(out).write_image(&pixels, size.x, size.y, ColorType::Rgba8).map_err(io::Error::other)
}

/// A cell in a wall has no value.
pub(super) fn write_csv(map: &HeatMap, out: &mut dyn Write) -> io::Result<()> {
    let size = size(map);
    writeln!(out, "column,row,x,y,value")?;
    for (index, value) in (0..size.element_product()).zip(&map.values) {
        let cell = glam::uvec2(index % size.x, index / size.x);
        let at = map.bounds.min + (cell.as_dvec2() + 0.5) * (map.bounds.size() / size.as_dvec2());
        let value = if value.is_nan() { String::new() } else { (value + 0.0).to_string() };
        writeln!(out, "{},{},{},{},{value}", cell.x, cell.y, at.x, at.y)?;
    }
    Ok(())
}
