//! `navlab path`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;

use super::options::coordinates;
use super::{LevelOptions, progress_bar};
use crate::formats::{Answer, QuerySet, extension};
use crate::scene::{Level, Router, write_atomically};
use crate::search::Pool;

/// Queries are answered this many at a time, so that answers appear as they come and memory stays flat.
const BATCH: usize = 2048;

/// Answer the scene's own query, or the ones given
#[derive(clap::Args)]
pub(super) struct FindPaths {
    /// A scene, or any level that can be imported
    file: PathBuf,
    /// A Moving AI .scen or .3dscen, or a CSV with the header from_x,from_y[,from_z],to_x,to_y[,to_z]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,
    /// Give up on a query after this many steps
    #[arg(long, value_name = "STEPS")]
    budget: Option<u64>,
    /// Print a line of JSON for each query
    #[arg(long)]
    json: bool,
    /// Write the paths to a .json or .csv file instead
    #[arg(long, value_name = "OUT", conflicts_with = "json")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: LevelOptions,
}

impl FindPaths {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let level = self.options.open(&self.file)?;
        let Some(file) = &self.out else {
            return self.answer(&level, |answers| {
                for answer in answers {
                    let line = if self.json { serde_json::to_string(&answer)? } else { answer.to_string() };
                    writeln!(out, "{line}")?;
                }
                out.flush()
            });
        };
        let write = match extension(file).as_str() {
            "json" => Answer::write_json,
            "csv" => Answer::write_csv,
            _ => bail!("{}: paths are written as .json or .csv", file.display()),
        };
        super::spare_level(&self.file, &level, file)?;
        self.queries.iter().try_for_each(|input| super::spare(input, file))?;
        let mut all = Vec::new();
        self.answer(&level, |answers| {
            all.extend(answers);
            Ok(())
        })?;
        Ok(write_atomically(file, |out| write(&all, out))?)
    }

    /// Hands the answers over in order, a batch at a time.
    fn answer(&self, level: &Level, mut take: impl FnMut(Vec<Answer>) -> io::Result<()>) -> Result<()> {
        let (lab, counts) = (level.scene.lab(), coordinates(&level.scene));
        let listed = self.queries.as_ref().map(|file| -> Result<_> {
            let (set, axes) = (QuerySet::read(file)?, if counts == [3] { "x, y and z" } else { "x and y only" });
            ensure!(
                counts.contains(&(2 + usize::from(set.in_space))),
                "{}: points in the {lab} lab have {axes} here",
                file.display()
            );
            Ok(set)
        });
        let listed = listed.transpose()?;
        let in_space = listed.as_ref().map_or(counts == [3], |set| set.in_space);
        let mut router =
            lab.study().router(level).with_context(|| format!("{}, in the {lab} lab", self.file.display()))?;
        let queries: Vec<_> =
            listed.map_or(vec![router.query()], |set| set.queries.iter().map(|query| [query.from, query.to]).collect());
        router.prepare(&queries);

        let routers = Pool::new(|| router.fork());
        let answer = |own: &mut Box<dyn Router>, &[from, to]: &[DVec3; 2]| {
            let began = Instant::now();
            let path = own.route(from, to, self.budget.unwrap_or(u64::MAX));
            Answer::new(&path, in_space, Some(began.elapsed().as_nanos() as f64 / 1e3))
        };
        let bar = progress_bar(queries.len() as u64);
        for batch in queries.chunks(BATCH) {
            let answers = routers.answer(batch, answer);
            bar.suspend(|| take(answers))?;
            bar.inc(batch.len() as u64);
        }
        Ok(())
    }
}
