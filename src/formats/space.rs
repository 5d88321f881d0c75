//! Makes a level of a file of 3D geometry.

use std::path::Path;

use crate::scene::{FileError, Level};

pub(super) fn open(_path: &Path) -> Result<Level, FileError> {
    Err(FileError::new("3D levels cannot be read yet"))
}
