//! The command line: one file for each subcommand.

mod audit;
mod check;
mod completions;
mod convert;
mod examples;
mod options;
mod path;
mod render;
mod simulate;
mod trace;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::scene::Level;
use crate::terminal::{progress_bar, watched};
use options::LevelOptions;

/// Watch, step and rewind game-navigation algorithms on your own level.
#[derive(Parser)]
#[command(version, after_help = examples::NAVLAB, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The scene or level to open in the window
    file: Option<PathBuf>,
    #[command(flatten)]
    options: LevelOptions,
}

#[derive(Subcommand)]
enum Command {
    #[command(after_help = examples::CHECK)]
    Check(check::Check),
    #[command(after_help = examples::PATH)]
    Path(path::FindPaths),
    #[command(after_help = examples::SIMULATE)]
    Simulate(simulate::Simulate),
    #[command(after_help = examples::AUDIT)]
    Audit(audit::RunAudit),
    #[command(after_help = examples::CONVERT)]
    Convert(convert::Convert),
    #[command(after_help = examples::RENDER)]
    Render(render::Render),
    #[command(after_help = examples::TRACE)]
    Trace(trace::Trace),
    #[command(after_help = examples::COMPLETIONS)]
    Completions(completions::Completions),
}

/// How a command that ran to its end turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Done = 0,
    Failed = 1,
    BadInput = 2,
}

/// Runs the program with its own arguments.
pub fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = run(Cli::parse(), &mut out).and_then(|verdict| Ok(out.flush().map(|()| verdict)?));
    let verdict = result.unwrap_or_else(|error| match error.downcast_ref::<io::Error>() {
        // Whoever was reading, such as `head`, has seen enough.
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Verdict::Done,
        _ => complain(&error),
    });
    ExitCode::from(verdict as u8)
}

fn run(cli: Cli, out: &mut dyn Write) -> Result<Verdict> {
    match cli.command {
        Some(Command::Check(check)) => return check.run(out),
        Some(Command::Audit(audit)) => return audit.run(out),
        Some(Command::Path(path)) => path.run(out)?,
        Some(Command::Simulate(simulate)) => simulate.run(out)?,
        Some(Command::Convert(convert)) => convert.run().and_then(|()| convert.report(out))?,
        Some(Command::Render(render)) => render.run().and_then(|()| render.report(out))?,
        Some(Command::Trace(trace)) => trace.run(out)?,
        Some(Command::Completions(completions)) => completions.run(out)?,
        None => crate::app::open(cli.file.as_deref(), &cli.options.choices(), move |scene| cli.options.apply(scene))?,
    }
    Ok(Verdict::Done)
}

fn complain(error: &anyhow::Error) -> Verdict {
    remark(format_args!("navlab: {error:#}"));
    Verdict::BadInput
}

/// Writes a line to standard error. If even that fails, there is nobody left to tell.
fn remark(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Refuses to write a result over the level that it was made from.
fn spare(input: &Path, output: &Path) -> Result<()> {
    let is_same = output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output));
    anyhow::ensure!(!is_same, "{}: this would overwrite the level itself", output.display());
    Ok(())
}

/// The same, for the level's own file and for those that it refers to.
fn spare_level(input: &Path, level: &Level, output: &Path) -> Result<()> {
    for file in level.scene.space().solids.iter().filter_map(|body| body.shape.file()) {
        spare(&level.folder.join(file), output)?;
    }
    spare(input, output)
}

/// Says in JSON that a file was written.
fn report_written(file: &Path, out: &mut dyn Write) -> Result<()> {
    let report = serde_json::json!({ "wrote": file.to_string_lossy(), "bytes": file.metadata()?.len() });
    Ok(writeln!(out, "{report}")?)
}

/// A time in a simulation.
fn seconds(text: &str) -> Result<f64, String> {
    const WEEK: f64 = 7.0 * 24.0 * 3600.0;
    text.parse().ok().filter(|seconds| (0.0..=WEEK).contains(seconds)).ok_or(format!("a time is from 0 to {WEEK}"))
}
