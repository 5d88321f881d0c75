//! `navlab render`

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::LevelOptions;
use crate::formats::{extension, svg};
use crate::machine::Progress;
use crate::picture::{PlanPicture, Theme};
use crate::scene::write_atomically;

/// Draw a picture of one step
#[derive(clap::Args)]
pub(super) struct Render {
    /// A scene, or any level that can be imported
    file: PathBuf,
    /// The picture to write: .svg, or .png (which needs a display)
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// The step to show, counted from 1 [default: the last]
    #[arg(long, value_name = "N")]
    step: Option<u64>,
    #[command(flatten)]
    options: LevelOptions,
}

impl Render {
    pub fn run(&self) -> Result<()> {
        let level = self.options.open(&self.file)?;
        let study = level.scene.lab().study();
        let mut timeline =
            study.timeline(&level, &Progress::default()).with_context(|| self.file.display().to_string())?;
        if let Some(step) = self.step {
            timeline.seek(step);
            ensure!(timeline.position() == step, "--step must be from 1 to {}", timeline.steps().end());
        }
        if extension(&self.out) != "svg" {
            bail!("{}: a picture's name ends in .svg", self.out.display());
        }
        let (plan, mut sketch) = (level.scene.plan(), timeline.view().sketch);
        sketch.include(PlanPicture::default().of(&plan));
        sketch.include(&study.markers(&level, &timeline).into());
        let picture = svg::draw(&sketch, plan.bounds, 1200.0, &timeline.sentence(), &Theme::LIGHT);
        Ok(write_atomically(&self.out, |out| out.write_all(picture.as_bytes()))?)
    }
}
