//! `navlab check`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::{LevelOptions, Verdict, complain, watched};
use crate::audit::{self, run_checks};
use crate::formats::{Imported, QuerySet};
use crate::machine::Count;
use crate::scene::Lab;

/// A check's name, and how it went.
type Checked = (String, audit::Verdict);

/// Validate files, say what each holds, and run its checks
#[derive(clap::Args)]
pub(super) struct Check {
    /// Scenes, levels or lists of queries
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print a line of JSON for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: LevelOptions,
}

impl Check {
    pub fn run(&self, out: &mut dyn Write) -> Result<Verdict> {
        let mut verdict = Verdict::Done;
        for file in &self.files {
            match self.check(file) {
                Ok((holds, checks)) => {
                    verdict = verdict.max(self.report(&file.display().to_string(), &holds, &checks, out)?)
                }
                Err(error) => verdict = complain(&error),
            }
            out.flush()?;
        }
        Ok(verdict)
    }

    /// What a file holds, and how each of its checks went.
    fn check(&self, file: &Path) -> Result<(Vec<String>, Vec<Checked>)> {
        if QuerySet::is_one(file) {
            return Ok((vec![Count(QuerySet::read(file)?.queries.len(), "query").to_string()], Vec::new()));
        }
        let imported = self.options.import(file)?;
        let verdicts =
            watched(|progress| run_checks(&imported.level, progress)).with_context(|| file.display().to_string())?;
        let checks = imported.level.scene.checks.iter().map(|check| check.name.clone()).zip(verdicts).collect();
        Ok((describe(imported), checks))
    }

    fn report(&self, name: &str, holds: &[String], checks: &[Checked], out: &mut dyn Write) -> Result<Verdict> {
        if self.json {
            let checks: Vec<_> = checks
                .iter()
                .map(|(name, verdict)| json!({ "name": name, "passed": verdict.passed, "detail": verdict.detail }))
                .collect();
            writeln!(out, "{}", json!({ "file": name, "holds": holds, "checks": checks }))?;
        } else {
            writeln!(out, "{name}: {}", holds.join("; "))?;
            for (name, verdict) in checks {
                writeln!(out, "  {}  {name:?}: {}", if verdict.passed { "ok  " } else { "FAIL" }, verdict.detail)?;
            }
        }
        Ok(if checks.iter().all(|(_, verdict)| verdict.passed) { Verdict::Done } else { Verdict::Failed })
    }
}

fn describe(imported: Imported) -> Vec<String> {
    let (geometry, scene) = (imported.holds(), &imported.level.scene);
    let name = scene.name.iter().map(|name| format!("{name:?}"));
    let sections = Lab::ALL.into_iter().filter_map(|lab| lab.study().summary(scene));
    let lab = format!("opens in the {} lab", scene.lab());
    name.chain(geometry).chain(sections).chain([lab]).chain(imported.remarks).collect()
}
