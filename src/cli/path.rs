//! `navlab path`

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::{LevelOptions, progress_bar};
use crate::formats::{Query, QuerySet};
use crate::scene::Router;
use crate::search::{Outcome, Path};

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
    #[command(flatten)]
    options: LevelOptions,
}

/// One line of output.
#[derive(Serialize)]
struct Answer {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    length: f64,
    points: Vec<Vec<f64>>,
    snapped: bool,
    expanded: usize,
    micros: f64,
}

impl FindPaths {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let level = self.options.open(&self.file)?;
        let lab = level.scene.lab();
        let in_space = lab.study().takes_xyz(&level.scene);
        let listed = self.queries.as_ref().map(|file| -> Result<_> {
            let (set, axes) = (QuerySet::read(file)?, if in_space { "x, y and z" } else { "x and y only" });
            ensure!(set.in_space == in_space, "{}: points in the {lab} lab have {axes}", file.display());
            Ok(set.queries)
        });
        let listed = listed.transpose()?;
        let mut router =
            lab.study().router(&level).with_context(|| format!("{}, in the {lab} lab", self.file.display()))?;
        let queries =
            listed.unwrap_or_else(|| vec![Query { from: router.query()[0], to: router.query()[1], published: None }]);

        router.prepare(&queries.iter().map(|query| [query.from, query.to]).collect::<Vec<_>>());

        // A router keeps its scratch memory, so each thread has its own for the whole run.
        let routers: Vec<Mutex<Option<Box<dyn Router>>>> =
            (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        let answer = |query: &Query| {
            let mut own =
                routers[rayon::current_thread_index().unwrap_or(0)].lock().unwrap_or_else(PoisonError::into_inner);
            let own = own.get_or_insert_with(|| router.fork());
            let began = Instant::now();
            let path = own.route(query.from, query.to, self.budget.unwrap_or(u64::MAX));
            let answer = Answer::new(&path, in_space, began.elapsed().as_nanos() as f64 / 1e3);
            if self.json { serde_json::to_string(&answer) } else { Ok(answer.in_words()) }
        };
        let bar = progress_bar(queries.len() as u64);
        for batch in queries.chunks(BATCH) {
            let lines = batch.par_iter().map(answer).collect::<Result<Vec<_>, _>>()?;
            bar.suspend(|| lines.iter().try_for_each(|line| writeln!(out, "{line}")).and_then(|()| out.flush()))?;
            bar.inc(batch.len() as u64);
        }
        Ok(())
    }
}

impl Answer {
    fn new(path: &Path<DVec3>, in_space: bool, micros: f64) -> Self {
        let (status, reason) = match path.outcome {
            Outcome::Found => ("found", None),
            Outcome::Unreachable(reason) => ("unreachable", Some(reason.to_string())),
            Outcome::GaveUp => ("gave_up", Some("the budget of steps ran out".into())),
        };
        let points =
            path.points.iter().map(|at| if in_space { at.to_array().to_vec() } else { vec![at.x, at.z] }).collect();
        Self { status, reason, length: path.length(), points, snapped: path.snapped, expanded: path.expanded, micros }
    }

    fn in_words(&self) -> String {
        let short = |value: &f64| ((value * 1e4).round() / 1e4 + 0.0).to_string();
        let points = self.points.iter().map(|at| format!(" ({})", at.iter().map(short).collect::<Vec<_>>().join(", ")));
        let reason = self.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        let snapped = if self.snapped { ", an end snapped" } else { "" };
        format!(
            "{}{reason}{snapped}, length {}:{}",
            self.status.replace('_', " "),
            short(&self.length),
            points.collect::<String>()
        )
    }
}
