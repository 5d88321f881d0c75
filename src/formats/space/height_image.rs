//! A PNG as heights: black is low and white is high, in 8 or 16 bits. Its top row is at the least z.

use glam::{DVec2, UVec2};

use crate::scene::FileError;
use crate::space::HeightField;

pub fn read(bytes: &[u8]) -> Result<(UVec2, HeightField), FileError> {
    let image = crate::formats::raster::decode(bytes)?.into_luma16();
    let pixels = UVec2::from(image.dimensions());
    let height = |at: DVec2| {
        let pixel = (at * (pixels.as_dvec2() - 1.0)).round().as_uvec2();
        image.get_pixel_checked(pixel.x, pixel.y).map_or(0.0, |grey| f64::from(grey.0[0]) / f64::from(u16::MAX))
    };
    Ok((pixels, HeightField::new(DVec2::ONE, pixels, 0.0, height)))
}
