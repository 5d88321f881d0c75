//! Several runs of the same query or the same seed, side by side.

use std::time::Instant;

use glam::DVec3;

use crate::flight;
use crate::machine::{Cue, Progress, Stops, Timeline};
use crate::scene::traffic::Mode;
use crate::scene::{Lab, LabError, Level};
use crate::search::Path;

/// How far into a simulation two runs are followed before they count as the same.
const SIMULATED_STEPS: u64 = 3600;

/// One algorithm or one set of settings, run on a level.
#[derive(Clone)]
pub struct Run {
    /// Its steps.
    pub timeline: Timeline,
    /// Its path and the microseconds that took, in a lab that answers path queries.
    pub answer: Option<(Path<DVec3>, f64)>,
    /// How many lines of sight it tested, if it tests any.
    pub sight_tests: Option<usize>,
}

impl Run {
    /// Runs the level's own query or simulation.
    pub fn of(level: &Level, progress: &Progress) -> Result<Self, LabError> {
        let study = level.scene.lab().study();
        let timeline = study.timeline(level, progress)?;
        // The Traffic lab answers queries also while it shows something else.
        let is_query = level.scene.lab() != Lab::Traffic || level.scene.traffic.mode() == Mode::Route;
        let answer = is_query.then(|| study.router(level).ok()).flatten().and_then(|mut router| {
            let [from, to] = router.query();
            let mut timed = || {
                let began = Instant::now();
                (router.route(from, to, u64::MAX), began.elapsed().as_secs_f64() * 1e6)
            };
            // The first run also pays for the search's memory.
            [timed(), timed(), timed()].into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
        });
        let sight_tests = timeline.result::<flight::Pathfinder>().map(flight::Pathfinder::sight_tests);
        Ok(Self { timeline, answer, sight_tests })
    }
}

/// The first step at which some of these timelines do something different: run another line, or touch another thing.
/// Simulations are compared by what they show. `None` if they never do.
pub fn first_difference(mut timelines: Vec<Timeline>, progress: &Progress) -> Option<u64> {
    let last = timelines
        .iter()
        .map(|timeline| timeline.steps().end() + if timeline.is_endless() { SIMULATED_STEPS } else { 0 })
        .max()?;
    for timeline in &mut timelines {
        timeline.seek(1);
    }
    (1..=last).take_while(|_| !progress.is_cancelled()).find(|step| {
        let mut doings = timelines.iter_mut().map(|timeline| {
            timeline.go_to(*step, Some(&Stops::default()), None);
            let shown = timeline.tick().map(|_| {
                timeline
                    .view()
                    .sketch
                    .all_layers()
                    .into_iter()
                    .map(|(_, marks)| (marks.darts.clone(), marks.discs.clone()))
                    .collect::<Vec<_>>()
            });
            (timeline.position(), timeline.cue(), shown)
        });
        doings.next().is_some_and(|(position, cue, shown)| {
            doings.any(|other| other.0 != position || !is_alike(cue, other.1) || other.2 != shown)
        })
    })
}

/// Two algorithms do the same while they touch the same thing, though each has its own pseudo-code.
fn is_alike(a: Option<Cue>, b: Option<Cue>) -> bool {
    a == b || a.zip(b).is_some_and(|(a, b)| a.phase != b.phase && a.subject.is_some() && a.subject == b.subject)
}
