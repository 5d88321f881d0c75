//! Tries many queries with every contender, and ranks what went worst.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use glam::DVec3;

use super::diagnosis::parting;
use super::{Contender, Referee, Reference, Survey, cases, excess};
use crate::machine::Progress;
use crate::scene::{LabError, Level, Router};
use crate::search::{Outcome, Path, Pool};

/// Something that is wrong with an answer, rather than merely long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The path goes where the agent does not fit.
    Clips,
    /// It found no path, and there is one.
    Missed,
    /// It claims a path that does not join the ends.
    WrongEnds,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["clips a wall", "missed a path", "wrong ends"][*self as usize])
    }
}

/// One contender's answer to one query, judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// The start and the goal.
    pub query: [DVec3; 2],
    /// The length of its path, if it found one.
    pub length: Option<f64>,
    /// How much longer that is than the reference, in percent.
    pub excess: f64,
    /// What is wrong with it.
    pub flaw: Option<Flaw>,
    /// Where it goes wrong: where it clips, or parts from the reference.
    pub place: DVec3,
    /// How long it took.
    pub micros: f64,
}

impl Finding {
    /// Asks a router, and judges its answer.
    pub fn of(router: &mut dyn Router, query @ [from, to]: [DVec3; 2], best: &Path<DVec3>, referee: &Referee) -> Self {
        let began = Instant::now();
        let path = router.route(from, to, u64::MAX);
        let micros = began.elapsed().as_secs_f64() * 1e6;
        let [length, least] = [&path, best].map(|path| (path.outcome == Outcome::Found).then(|| path.length()));
        let excess = length.zip(least).map_or(0.0, |(length, least)| excess(length, least));
        let strays = |end: fn(&[DVec3]) -> Option<&DVec3>| {
            end(&path.points).zip(end(&best.points)).is_none_or(|(own, right)| {
                own.distance(*right) > 1e-3 * from.distance(to).max(least.unwrap_or(0.0)) + 1e-6
            })
        };
        let (flaw, place) = match referee.clips(&path.points).next() {
            Some(clip) => (Some(Flaw::Clips), clip),
            None if least.is_some() && length.is_none() => {
                (Some(Flaw::Missed), path.points.last().copied().unwrap_or(from))
            }
            None if least.is_some() && (strays(<[_]>::first) || strays(<[_]>::last)) => (Some(Flaw::WrongEnds), to),
            None => (None, parting(&path.points, &best.points).unwrap_or(from)),
        };
        Self { query, length, excess, flaw, place, micros }
    }

    /// Flaws are worse than any excess.
    pub fn badness(&self) -> f64 {
        if self.flaw.is_some() { f64::INFINITY } else { self.excess }
    }
}

/// How one contender did.
#[derive(Clone)]
pub struct Score {
    /// Who it was.
    pub contender: Contender,
    /// One for each query, in the order tried.
    pub findings: Vec<Finding>,
}

impl Score {
    /// How many of its answers have a flaw.
    pub fn flaws(&self) -> usize {
        self.findings.iter().filter(|finding| finding.flaw.is_some()).count()
    }

    /// The mean excess of the paths that it found, in percent.
    pub fn mean_excess(&self) -> f64 {
        let found = self.findings.iter().filter(|finding| finding.length.is_some());
        found.clone().fold(0.0, |sum, finding| sum + finding.excess) / found.count().max(1) as f64
    }

    /// The greatest excess, in percent.
    pub fn worst_excess(&self) -> f64 {
        self.findings.iter().map(|finding| finding.excess).fold(0.0, f64::max)
    }

    /// The mean time of a query.
    pub fn mean_micros(&self) -> f64 {
        self.findings.iter().fold(0.0, |sum, finding| sum + finding.micros) / self.findings.len().max(1) as f64
    }

    /// Its bad answers, worst first.
    pub fn worst(&self) -> Vec<&Finding> {
        let mut bad: Vec<_> = self.findings.iter().filter(|finding| finding.badness() > 0.0).collect();
        bad.sort_by(|a, b| b.badness().total_cmp(&a.badness()));
        bad
    }
}

/// What an audit found.
#[derive(Clone)]
pub struct Audit {
    /// What excess is measured over: "the shortest", or "the best known".
    pub reference: &'static str,
    /// How many of the queries have no path.
    pub unreachable: usize,
    /// Best first: by flaws, and then by mean excess.
    pub scores: Vec<Score>,
    /// What is odd about the plan itself. A level in space has none.
    pub survey: Option<Survey>,
}

impl Audit {
    /// The most queries of one audit.
    pub const MAX_QUERIES: usize = 1_000_000;

    /// Tries `count` queries, seeded by the scene, on every core.
    pub fn run(level: &Level, contenders: &[Contender], count: usize, progress: &Progress) -> Result<Self, LabError> {
        progress.report("Building");
        let (referee, mut reference) = (Referee::of(level)?, Reference::of(level)?);
        let queries = cases::queries(level, &mut reference, count.min(Self::MAX_QUERIES))?;
        let mut routers =
            contenders.iter().map(|contender| (contender.planner)(level)).collect::<Result<Vec<_>, _>>()?;
        for router in &mut routers {
            router.prepare(&queries);
        }

        let done = AtomicUsize::new(0);
        let pool = Pool::new(|| (reference.fork(), routers.iter().map(|router| router.fork()).collect::<Vec<_>>()));
        let rows = pool.answer(&queries, |(reference, routers), query| {
            let best = (!progress.is_cancelled()).then(|| reference.route(query[0], query[1]))?;
            progress.count("Queries", done.fetch_add(1, Relaxed) + 1, queries.len());
            Some(routers.iter_mut().map(|router| Finding::of(router.as_mut(), *query, &best, &referee)).collect())
        });
        let rows: Vec<Vec<Finding>> = rows.into_iter().collect::<Option<_>>().ok_or(LabError::Cancelled)?;

        let score = |(index, contender): (usize, &Contender)| Score {
            contender: contender.clone(),
            findings: rows.iter().map(|row| row[index]).collect(),
        };
        let mut scores: Vec<_> = contenders.iter().enumerate().map(score).collect();
        scores.sort_by(|a, b| a.flaws().cmp(&b.flaws()).then(a.mean_excess().total_cmp(&b.mean_excess())));
        let is_unreachable = |row: &&Vec<Finding>| row.iter().all(|it| it.length.is_none() && it.flaw.is_none());
        let unreachable = rows.iter().filter(is_unreachable).count();
        Ok(Self { reference: reference.label(), unreachable, scores, survey: Survey::of(&level.scene)? })
    }
}
