//! `navlab convert`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;

use super::{LevelOptions, watched};
use crate::formats::{self, Product};
use crate::scene::Moment;

/// Import a level to a scene, or export what a lab makes of it
#[derive(clap::Args)]
pub(super) struct Convert {
    /// A scene, or any level that can be imported
    input: PathBuf,
    /// The file to write: .ron, .obj, .json, .csv, .png or .trace.json
    output: PathBuf,
    /// What to export [default: the lab's mesh, graph or heat map if the format suits it, or else its path]
    #[arg(long, value_parser = PossibleValuesParser::new(Product::ALL.map(Product::name)))]
    what: Option<String>,
    /// A heat map's time in the simulation [default: 5]
    #[arg(long, value_name = "S", value_parser = super::seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Print a line of JSON about the file that was written
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: LevelOptions,
}

impl Convert {
    pub fn report(&self, out: &mut dyn Write) -> Result<()> {
        if self.json { super::report_written(&self.output, out) } else { Ok(()) }
    }

    pub fn run(&self) -> Result<()> {
        let level = self.options.open(&self.input)?;
        let (lab, named) =
            (level.scene.lab(), Product::ALL.into_iter().find(|it| self.what.as_deref() == Some(it.name())));
        let product = match named {
            None if formats::is_scene(&self.output) => None,
            None => Some(Product::of_file(&self.output, lab)?),
            named => named,
        };
        ensure!(self.seconds.is_none() || product == Some(Product::HeatMap), "--seconds is for a heat map");
        let Some(product) = product else { return Ok(level.write(&self.output)?) };
        super::spare_level(&self.input, &level, &self.output)?;
        watched(|progress| {
            let shown = self.seconds.map(|seconds| {
                let mut timeline = lab.study().timeline(&level, progress)?;
                Moment::Seconds(seconds).find(&mut timeline).map(|()| timeline)
            });
            let shown = shown.transpose().with_context(|| self.input.display().to_string())?;
            Ok(product.write(&level, shown, &self.output, progress)?)
        })
    }
}
