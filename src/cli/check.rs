//! `navlab check`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::{LevelOptions, Verdict, complain, watch};
use crate::audit::{self, run_checks};
use crate::formats::QuerySet;
use crate::machine::{Count, Num};
use crate::scene::{Lab, Plan, Scene};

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
        let level = self.options.open(file)?;
        let verdicts = watch(|progress| run_checks(&level, progress)).with_context(|| file.display().to_string())?;
        Ok((describe(&level.scene), level.scene.checks.iter().map(|check| check.name.clone()).zip(verdicts).collect()))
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

fn describe(scene: &Scene) -> Vec<String> {
    let name = scene.name.iter().map(|name| format!("{name:?}"));
    let geometry =
        scene.plan.iter().map(|plan| describe_plan(plan)).chain(scene.space.iter().map(|space| space.summary()));
    let sections = Lab::ALL.into_iter().filter_map(|lab| lab.study().summary(scene));
    name.chain(geometry).chain(sections).chain([format!("opens in the {} lab", scene.lab())]).collect()
}

fn describe_plan(plan: &Plan) -> String {
    let points = plan.obstacles.iter().map(|obstacle| obstacle.shape.points().count()).sum();
    let holds = match &plan.mesh {
        Some(mesh) => format!("a navmesh of {}", Count(mesh.triangles.len(), "triangle")),
        None => format!("{} ({})", Count(plan.obstacles.len(), "obstacle"), Count(points, "point")),
    };
    format!("a plan of {} by {} with {holds}", Num(plan.bounds.size().x), Num(plan.bounds.size().y))
}
