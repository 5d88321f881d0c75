//! Loads the files that a scene refers to.

use std::path::Path;
use std::sync::Arc;

use super::space::{height_image, mesh_without, read_model, voxel_map};
use crate::scene::space::{Asset, Shape};
use crate::scene::{FileError, Level, read_bytes, read_text};

/// Loads those of the level's files that it does not hold yet.
pub fn load_assets(level: &mut Level) -> Result<(), FileError> {
    for body in &level.scene.space().solids {
        if let Some((path, key)) =
            body.shape.file().zip(body.shape.asset_key().filter(|key| level.assets.get(key).is_none()))
        {
            let whole = level.folder.join(path);
            level.assets.insert(key, load(&body.shape, &whole).map_err(|error| error.in_file(&whole))?);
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
        _ => {
            let model = read_model(path, &Default::default())?;
            let without = if let Shape::Mesh { without, .. } = shape { &without[..] } else { &[] };
            Asset::Mesh(mesh_without(&model.parts, &model.contents, without))
        }
    })
}
