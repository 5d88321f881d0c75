//! `navlab simulate`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::{LevelOptions, progress_bar};
use crate::scene::{Simulation, Tracked, write_atomically};

const SAMPLES_PER_SECOND: f64 = 10.0;

/// Run the lab's simulation
#[derive(clap::Args)]
pub(super) struct Simulate {
    /// A scene, or any level that can be imported
    file: PathBuf,
    /// How long to simulate
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = super::seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// Write time,id,role,x,y,z for every agent, ten times a second
    #[arg(long, value_name = "OUT.csv")]
    tracks: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: LevelOptions,
}

impl Simulate {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let level = self.options.open(&self.file)?;
        self.tracks.iter().try_for_each(|tracks| super::spare_level(&self.file, &level, tracks))?;
        let lab = level.scene.lab();
        let mut simulation =
            lab.study().simulation(&level).with_context(|| format!("{}, in the {lab} lab", self.file.display()))?;
        match &self.tracks {
            Some(file) => write_atomically(file, |tracks| self.play(simulation.as_mut(), Some(tracks)))?,
            None => self.play(simulation.as_mut(), None)?,
        }
        let (seconds, agents, summary) = (self.seconds, simulation.agents().len(), simulation.summary());
        if self.json {
            writeln!(out, "{}", json!({ "seconds": seconds, "agents": agents, "summary": summary }))?;
        } else {
            writeln!(out, "After {seconds} s: {summary}")?;
        }
        Ok(())
    }

    fn play(&self, simulation: &mut dyn Simulation, mut tracks: Option<&mut dyn Write>) -> io::Result<()> {
        let ticks = (self.seconds / simulation.tick_seconds()).round() as u64;
        let ticks_per_sample = (1.0 / SAMPLES_PER_SECOND / simulation.tick_seconds()).round().max(1.0) as u64;
        let bar = progress_bar(ticks);
        tracks.iter_mut().try_for_each(|tracks| writeln!(tracks, "time,id,role,x,y,z"))?;
        for tick in 0..=ticks {
            if let Some(tracks) = tracks.as_mut().filter(|_| tick % ticks_per_sample == 0) {
                let time = (tick / ticks_per_sample) as f64 / SAMPLES_PER_SECOND;
                for Tracked { id, role, at: [x, y, z] } in simulation.agents() {
                    writeln!(tracks, "{time:.1},{id},{role},{x},{y},{z}")?;
                }
            }
            if tick < ticks {
                simulation.tick();
                bar.inc(1);
            }
        }
        Ok(())
    }
}
