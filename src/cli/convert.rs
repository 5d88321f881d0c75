//! `navlab convert`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::LevelOptions;
use crate::formats;

/// Import a level to a scene
#[derive(clap::Args)]
pub(super) struct Convert {
    /// A scene, or any level that can be imported
    input: PathBuf,
    /// The file to write: .ron
    output: PathBuf,
    #[command(flatten)]
    options: LevelOptions,
}

impl Convert {
    pub fn run(&self) -> Result<()> {
        ensure!(formats::is_scene(&self.output), "{}: a scene's name ends in .ron", self.output.display());
        Ok(self.options.open(&self.input)?.write(&self.output)?)
    }
}
