//! `navlab audit`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use serde_json::{Value, json};

use super::{LevelOptions, Verdict, remark, watched};
use crate::audit::{Audit, Contender, Diagnosis, Finding, Log, LoggedPath, Score, Survey, shrink, with, with_query};
use crate::machine::{At, Count, Num, Progress};
use crate::scene::{Level, Overrides, Point, read_text, write_atomically};

const MOST_LISTED: usize = 5;

/// Try many queries, and rank the algorithms and their worst cases. With --from or --to, explain that one query
#[derive(clap::Args)]
pub(super) struct RunAudit {
    /// A scene, or any level that can be imported
    file: PathBuf,
    /// How many queries to try
    #[arg(long, value_name = "N", default_value_t = 2000, conflicts_with_all = ["from", "to"])]
    count: usize,
    /// Exit with 1 if a path is wrong, or more than this much longer than the reference
    #[arg(long, value_name = "PERCENT")]
    max_excess: Option<f64>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for every answer
    #[arg(long, value_name = "OUT.csv", conflicts_with_all = ["from", "to"])]
    csv: Option<PathBuf>,
    /// Write the worst case, with the fewest obstacles that still show it
    #[arg(long, value_name = "OUT.ron")]
    shrink: Option<PathBuf>,
    /// Judge the points that your own game logged, in place of trying queries
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "csv", "shrink", "from", "to"])]
    path: Option<PathBuf>,
    #[command(flatten)]
    options: LevelOptions,
}

impl RunAudit {
    pub fn run(&self, out: &mut dyn Write) -> Result<Verdict> {
        ensure!((1..=Audit::MAX_QUERIES).contains(&self.count), "--count must be from 1 to {}", Audit::MAX_QUERIES);
        ensure!(self.max_excess.is_none_or(|most| most >= 0.0), "--max-excess must be 0 or more");
        ensure!(
            self.shrink.as_deref().is_none_or(crate::formats::is_scene),
            "--shrink writes a scene, whose name ends in .ron"
        );
        let level = self.options.open(&self.file)?;
        for file in self.csv.iter().chain(&self.shrink) {
            super::spare_level(&self.file, &level, file)?;
        }
        let worst = match &self.path {
            Some(log) => self.judge_log(&level, log, out),
            None if self.options.names_query() => self.explain(&level, out),
            None => self.audit(&level, out),
        };
        let worst = worst.with_context(|| format!("{}, in the {} lab", self.file.display(), level.scene.lab()))?;
        Ok(if self.max_excess.is_some_and(|most| worst > most) { Verdict::Failed } else { Verdict::Done })
    }

    /// Returns the path's excess, or infinity if it clips.
    fn judge_log(&self, level: &Level, log: &Path, out: &mut dyn Write) -> Result<f64> {
        let points = Log::read(&read_text(log)?, level.scene.lab().study().takes_xyz(&level.scene))
            .map_err(|error| error.in_file(log))?;
        let judged = LoggedPath::judge(level, &points)?;
        let clips: Vec<_> = judged.clips.iter().map(|at| Point::in_lab(*at, &level.scene)).collect();
        writeln!(
            out,
            "{}",
            if self.json { json!({ "excess": judged.excess, "clips": clips }).to_string() } else { judged.text }
        )?;
        Ok(if clips.is_empty() { judged.excess.unwrap_or(0.0) } else { f64::INFINITY })
    }

    /// Returns the badness of the answer to the level's own query.
    fn explain(&self, level: &Level, out: &mut dyn Write) -> Result<f64> {
        let Diagnosis { finding, text, .. } = watched(|progress| Diagnosis::of(level, progress))?;
        let mut case = case_as_json(&finding, |at| Point::in_lab(at, &level.scene));
        case["why"] = text.clone().into();
        writeln!(out, "{}", if self.json { case.to_string() } else { text })?;
        self.write_shrunk(level, Some((&Contender::chosen_in(&level.scene), &finding)))?;
        Ok(finding.badness())
    }

    fn write_shrunk(&self, level: &Level, case: Option<(&Contender, &Finding)>) -> Result<()> {
        let Some(file) = &self.shrink else { return Ok(()) };
        // A clean audit is good news, and must not stop a build.
        let Some((contender, finding)) = case.filter(|(_, it)| it.badness() > 0.0 || it.length.is_none()) else {
            remark(format_args!("{} was not written: there is no bad path to shrink", file.display()));
            return Ok(());
        };
        let small = watched(|progress| shrink(level, contender, finding.query, progress))?;
        small.write(file)?;
        remark(format_args!("Wrote {}, with {}", file.display(), Count(small.scene.solid_count(), "obstacle")));
        Ok(())
    }

    /// Returns the badness of the worst answer.
    fn audit(&self, level: &Level, out: &mut dyn Write) -> Result<f64> {
        let contenders = if self.options.names_algorithm() {
            vec![Contender::chosen_in(&level.scene)]
        } else {
            Contender::all_of(level.scene.lab())
        };
        let audit = watched(|progress| Audit::run(level, &contenders, self.count, progress))?;
        ensure!(audit.scores.iter().any(|score| !score.findings.is_empty()), "there is no free space to try");
        let cases = audit.scores.iter().filter_map(|score| Some((&score.contender, *score.worst().first()?)));
        let worst = cases.max_by(|a, b| a.1.badness().total_cmp(&b.1.badness()));
        let place = |at| Point::in_lab(at, &level.scene);
        if self.json {
            writeln!(out, "{}", as_json(&audit, place))?;
        } else {
            write_report(&audit, place, out)?;
            if let Some((contender, finding)) = worst {
                let case = with(
                    &with_query(level, finding.query)?,
                    Overrides { algorithm: contender.algorithm, ..Overrides::default() },
                )?;
                writeln!(
                    out,
                    "\nThe worst, by {}: {}",
                    contender.name,
                    Diagnosis::of(&case, &Progress::default())?.text
                )?;
            }
        }
        self.csv.iter().try_for_each(|file| write_atomically(file, |out| write_rows(&audit, level, out)))?;
        self.write_shrunk(level, worst)?;
        Ok(worst.map_or(0.0, |(_, finding)| finding.badness()))
    }
}

fn write_report(audit: &Audit, place: impl Fn(DVec3) -> Point, out: &mut dyn Write) -> io::Result<()> {
    let count = audit.scores.first().map_or(0, |score| score.findings.len());
    let (count, unreachable) = (Count(count, "query"), audit.unreachable);
    writeln!(out, "{count}, {unreachable} of them with no path, measured against {} path\n", audit.reference)?;
    writeln!(out, "{:<16}{:>8}{:>14}{:>14}{:>12}", "algorithm", "wrong", "mean excess", "worst excess", "mean time")?;
    for score in &audit.scores {
        let (name, flaws, mean, worst) =
            (&score.contender.name, score.flaws(), score.mean_excess(), score.worst_excess());
        writeln!(out, "{name:<16}{flaws:>8}{mean:>13.2}%{worst:>13.2}%{:>9.1} µs", score.mean_micros())?;
    }
    for score in audit.scores.iter().filter(|score| !score.worst().is_empty()) {
        writeln!(out, "\nWorst cases of {}", score.contender.name)?;
        for finding in score.worst().into_iter().take(MOST_LISTED) {
            let what = finding
                .flaw
                .map_or(format!("+{:.2}%", finding.excess), |flaw| format!("{flaw} at {}", place(finding.place)));
            let [from, to] = finding.query.map(|end| coordinates(place(end)));
            writeln!(out, "  {what}  --from {from} --to {to}")?;
        }
    }
    audit.survey.iter().try_for_each(|Survey { islands, gaps, slivers }| {
        writeln!(
            out,
            "\nThe level has {}, {} and {}",
            Count(islands.len(), "island"),
            Count(slivers.len(), "sliver"),
            Count(gaps.len(), "closed gap")
        )?;
        gaps.iter().take(MOST_LISTED).try_for_each(|gap| {
            writeln!(out, "  the gap at {} opens below radius {}", At(gap.center()), Num(gap.opens_at()))
        })
    })
}

/// In full, so that a case can be typed in again.
fn coordinates(point: Point) -> String {
    match point {
        Point::Plan(at) => format!("{},{}", at.x, at.y),
        Point::Space(at) => format!("{},{},{}", at.x, at.y, at.z),
    }
}

fn case_as_json(finding: &Finding, place: impl Fn(DVec3) -> Point) -> Value {
    let ([from, to], flaw) = (finding.query.map(&place), finding.flaw.map(|flaw| flaw.to_string()));
    let Finding { length, excess, .. } = finding;
    json!({ "from": from, "to": to, "length": length, "excess": excess, "flaw": flaw, "at": place(finding.place) })
}

fn as_json(audit: &Audit, place: impl Fn(DVec3) -> Point) -> Value {
    let case = |finding: &&Finding| case_as_json(finding, &place);
    let score = |score: &Score| {
        json!({
            "algorithm": score.contender.name, "queries": score.findings.len(), "wrong": score.flaws(),
            "mean_excess": score.mean_excess(), "worst_excess": score.worst_excess(),
            "mean_micros": score.mean_micros(),
            "worst": score.worst().iter().take(MOST_LISTED).map(case).collect::<Vec<_>>(),
        })
    };
    let survey = audit.survey.as_ref().map(|survey| {
        let gaps: Vec<_> = survey
            .gaps
            .iter()
            .map(|gap| json!({ "at": gap.center(), "width": gap.width(), "opens_at": gap.opens_at() }))
            .collect();
        let islands: Vec<_> = survey.islands.iter().map(|(at, area)| json!({ "at": at, "area": area })).collect();
        json!({ "islands": islands, "closed_gaps": gaps, "slivers": survey.slivers })
    });
    let scores: Vec<_> = audit.scores.iter().map(score).collect();
    json!({ "reference": audit.reference, "unreachable": audit.unreachable, "algorithms": scores, "level": survey })
}

/// The ends have the headings that `--queries` reads, so rows can be fed back.
fn write_rows(audit: &Audit, level: &Level, out: &mut dyn Write) -> io::Result<()> {
    let ends = if level.scene.lab().study().takes_xyz(&level.scene) {
        "from_x,from_y,from_z,to_x,to_y,to_z"
    } else {
        "from_x,from_y,to_x,to_y"
    };
    writeln!(out, "algorithm,{ends},length,excess,flaw,micros")?;
    for (name, finding) in
        audit.scores.iter().flat_map(|score| score.findings.iter().map(|finding| (&score.contender.name, finding)))
    {
        let [from, to] = finding.query.map(|end| coordinates(Point::in_lab(end, &level.scene)));
        let [length, flaw] =
            [finding.length.map(|length| length.to_string()), finding.flaw.map(|flaw| flaw.to_string())]
                .map(Option::unwrap_or_default);
        writeln!(out, "{name},{from},{to},{length},{},{flaw},{:.2}", finding.excess, finding.micros)?;
    }
    Ok(())
}
