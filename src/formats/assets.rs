//! Loads the files that a scene refers to.

use std::path::Path;
use std::sync::Arc;

use super::space::{height_image, obj, voxel_map};
use crate::scene::space::{Asset, Shape};
use crate::scene::{FileError, Level, read_bytes, read_text};

/// Loads those of the level's files that it does not hold yet.
pub fn load_assets(level: &mut Level) -> Result<(), FileError> {
    for body in &level.scene.space().solids {
        if let Some(path) = body.shape.file().filter(|path| level.assets.get(path).is_none()) {
            let whole = level.folder.join(path);
            level.assets.insert(path.clone(), load(&body.shape, &whole).map_err(|error| error.in_file(&whole))?);
        }
    }
    Ok(())
}

fn load(shape: &Shape, path: &Path) -> Result<Asset, FileError> {
    Ok(match shape {
        Shape::Voxels { .. } => Asset::Voxels(Arc::new(voxel_map::read(&read_text(path)?)?.1)),
        Shape::Terrain { .. } => {
            let (pixels, image) = height_image::read(&read_bytes(path)?)?;
            Asset::Image(pixels, Arc::new(image))
        }
        _ => Asset::Mesh(Arc::new(obj::read(&read_text(path)?)?)),
    })
}
