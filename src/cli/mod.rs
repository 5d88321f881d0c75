//! The command line: one file for each subcommand.

mod audit;
mod check;
mod completions;
mod convert;
mod options;
mod path;
mod render;
mod simulate;
mod trace;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::machine::Progress;
use options::LevelOptions;

const EXAMPLES: &str = "\
Examples:
  navlab                                        open the gallery
  navlab level.ron                              open a scene, or any level that can be imported
  navlab path level.ron --from -3,4 --to 80,20  find a path
  navlab path city.map --queries city.map.scen --json
  navlab audit level.ron --max-excess 5         find the worst paths, and fail if one is 5% too long
  navlab trace level.ron --algorithm astar-edge
  navlab render level.ron --step 120 --out figure.svg
  navlab convert town.tmx town.ron --solid Walls
  navlab convert level.ron navmesh.obj

Exit codes: 0 done (unreachable is an answer), 1 an expectation failed, 2 bad input or usage.";

/// Watch, step and rewind game-navigation algorithms on your own level.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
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
    Check(check::Check),
    Path(path::FindPaths),
    Simulate(simulate::Simulate),
    Audit(audit::RunAudit),
    Convert(convert::Convert),
    Render(render::Render),
    Trace(trace::Trace),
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
        Some(Command::Convert(convert)) => convert.run()?,
        Some(Command::Render(render)) => render.run()?,
        Some(Command::Trace(trace)) => trace.run(out)?,
        Some(Command::Completions(completions)) => completions.run(out)?,
        None => crate::app::open(cli.file.as_deref(), &cli.options.choices(), |scene| cli.options.apply(scene))?,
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

/// A bar on standard error, which shows only on a terminal and only if the work takes a while.
pub(crate) fn progress_bar(length: u64) -> indicatif::ProgressBar {
    indicatif::ProgressBar::new(length).with_finish(indicatif::ProgressFinish::AndClear)
}

/// Does work of unknown length, and once it has taken a while shows on a terminal what it is doing.
pub(crate) fn watched<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (working, done)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = indicatif::ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
            while done.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                spinner.set_message(progress.doing());
                spinner.tick();
            }
        });
        let _working = working;
        work(progress)
    })
}

/// Refuses to write a result over the level that it was made from.
fn spare(input: &Path, output: &Path) -> Result<()> {
    let is_same = output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output));
    anyhow::ensure!(!is_same, "{}: this would overwrite the level itself", output.display());
    Ok(())
}
