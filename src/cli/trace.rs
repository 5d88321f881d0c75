//! `navlab trace`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::{LevelOptions, watched};
use crate::formats::Product;
use crate::machine::Stops;

/// How far a simulation is traced unless `--steps` says otherwise.
const SIMULATED_STEPS: u64 = 600;

/// Print each step's sentence
#[derive(clap::Args)]
pub(super) struct Trace {
    /// A scene, or any level that can be imported
    file: PathBuf,
    /// Stop after this many steps [default: at the end, or 600 steps into a simulation]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Print a line of JSON for each step
    #[arg(long)]
    json: bool,
    /// Write the search for the Posthoc viewer instead
    #[arg(long, value_name = "X.trace.json", conflicts_with_all = ["json", "steps"])]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: LevelOptions,
}

impl Trace {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let level = self.options.open(&self.file)?;
        if let Some(file) = &self.out {
            super::spare_level(&self.file, &level, file)?;
            return Ok(watched(|progress| Product::Trace.write(&level, None, file, progress))?);
        }
        let timeline = watched(|progress| level.scene.lab().study().timeline(&level, progress));
        let mut timeline = timeline.with_context(|| self.file.display().to_string())?;
        let last =
            self.steps.unwrap_or(timeline.steps().end() + if timeline.is_endless() { SIMULATED_STEPS } else { 0 });
        for step in 1..=last {
            timeline.go_to(step, Some(&Stops::default()), None);
            let Some(cue) = timeline.cue().filter(|_| timeline.position() == step) else { break };
            let (phase, sentence) = (cue.phase.name, timeline.sentence());
            if self.json {
                writeln!(out, "{}", json!({ "step": step, "phase": phase, "line": cue.line, "sentence": sentence }))?;
            } else {
                writeln!(out, "{step:>6}  {phase:<13}  {sentence}")?;
            }
        }
        Ok(())
    }
}
