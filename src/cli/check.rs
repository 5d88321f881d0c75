//! `navlab check`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::{LevelOptions, Verdict, complain};
use crate::formats::QuerySet;
use crate::machine::{Count, Num};
use crate::scene::{Lab, Plan, Scene};

/// Validate files, and say what each holds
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
            let name = file.display().to_string();
            match self.contents(file) {
                Ok(holds) if self.json => writeln!(out, "{}", json!({ "file": name, "holds": holds }))?,
                Ok(holds) => writeln!(out, "{name}: {}", holds.join("; "))?,
                Err(error) => verdict = complain(&error),
            }
            out.flush()?;
        }
        Ok(verdict)
    }

    fn contents(&self, file: &Path) -> Result<Vec<String>> {
        if QuerySet::is_one(file) {
            return Ok(vec![Count(QuerySet::read(file)?.queries.len(), "query").to_string()]);
        }
        Ok(describe(&self.options.open(file)?.scene))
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
