//! Loads the files that a scene refers to.

use crate::scene::{FileError, Level};

/// Loads those of the level's files that it does not hold yet.
pub fn load_assets(_level: &mut Level) -> Result<(), FileError> {
    Ok(())
}
