//! Moving AI's `.3dmap`: `voxel X Y Z`, and then one blocked voxel a line.

use glam::{DVec3, UVec3};

use crate::flight::Frame;
use crate::formats::lines::{Words, filled_lines};
use crate::geometry::Bounds3;
use crate::scene::FileError;
use crate::space::Voxels;

pub fn read(text: &str) -> Result<(Bounds3, Voxels), FileError> {
    let mut lines = filled_lines(text);
    let (line, header) = lines.next().unwrap_or((1, ""));
    let bounds = read_header(header).map_err(|error| error.on_line(line))?;
    let voxel = |(line, words)| {
        let at = triple(&mut Words::new(words), "a voxel's coordinate").map_err(|error| error.on_line(line))?;
        let outside =
            || FileError::new(format!("voxel {at} is outside the map, whose size is {}", bounds.max)).on_line(line);
        at.as_dvec3().cmplt(bounds.max).all().then_some(at).ok_or_else(outside)
    };
    Ok((bounds, Voxels::new(lines.map(voxel).collect::<Result<Vec<_>, _>>()?)))
}

fn read_header(header: &str) -> Result<Bounds3, FileError> {
    let mut words = Words::new(header);
    words.keyword("voxel")?;
    let size = triple(&mut words, "the map's size")?;
    let bounds = Bounds3 { min: DVec3::ZERO, max: size.as_dvec3() };
    if size.min_element() == 0 || Frame::new(bounds, 0.0, 1.0).is_err() {
        return Err(FileError::new(format!("a map of {size} voxels is empty, or past the limit of a volume's cells")));
    }
    Ok(bounds)
}

fn triple(words: &mut Words, what: &str) -> Result<UVec3, FileError> {
    let triple = UVec3::new(words.read(what)?, words.read(what)?, words.read(what)?);
    words.next().map_or(Ok(triple), |word| Err(words.error(format!("`{word:.40}` comes after the three numbers"))))
}
