//! Times navlab beside its peers in one run, checks both sides' answers, and prints a Markdown table.

mod detour;
mod flight;
mod flock;
mod influence;
mod navmesh;
mod report;
mod scale;
mod terrain;
mod traffic;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use report::Report;

type Group = fn(&Path, &mut Report) -> Result<()>;

const GROUPS: [(&str, Group); 7] = [
    ("navmesh", navmesh::run),
    ("flight", flight::run),
    ("influence", influence::run),
    ("flock", flock::run),
    ("traffic", traffic::run),
    ("terrain", terrain::run),
    ("scale", scale::run),
];

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let data = PathBuf::from(args.next().context("usage: peers DATA_FOLDER [GROUP...]")?);
    let chosen: Vec<_> = args.collect();
    for name in &chosen {
        ensure!(GROUPS.iter().any(|(group, _)| group == name), "there is no group called {name}");
    }
    let mut report = Report::begin();
    for (name, run) in GROUPS {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            run(&data, &mut report).with_context(|| format!("in the {name} group"))?;
        }
    }
    Ok(())
}
