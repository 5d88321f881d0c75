//! Machines in a row, played as one numbered run of steps. This is all that the debugger knows of an algorithm.

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Instant;

use super::history::{History, Track};
use super::{Cue, Explain, Phase, Probe, Progress, Reached, Subject, View};

/// The steps that one phase takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// The phase.
    pub phase: &'static Phase,
    /// Its first and last step.
    pub steps: RangeInclusive<u64>,
}

/// What interrupts a run.
#[derive(Clone, Debug, Default)]
pub struct Stops {
    /// Breakpoints, each a phase's title and a line of its pseudo-code.
    pub lines: BTreeSet<(&'static str, usize)>,
    /// Something to stop at when it is touched.
    pub subject: Option<Subject>,
}

impl Stops {
    fn catch(&self, cue: Cue) -> bool {
        self.lines.contains(&(cue.phase.title, cue.line)) || (self.subject.is_some() && self.subject == cue.subject)
    }
}

/// Why [`Timeline::go_to`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It reached the step, or the end before it.
    Arrived,
    /// It met one of the [`Stops`].
    Stopped,
    /// The deadline passed. Call again to go on.
    OutOfTime,
}

/// One or more machines with their pasts. Steps are counted from 1.
///
/// A clone shares its checkpoints, so a slow build can be recorded once and followed by many queries.
///
/// ```
/// use navlab::machine::Progress;
/// use navlab::scene::{Lab, Level};
///
/// let mut timeline = Lab::Navmesh.study().timeline(&Level::default(), &Progress::default())?;
/// timeline.seek(3);
/// let third = timeline.sentence();
/// timeline.seek(*timeline.steps().end());
/// timeline.seek(3);
/// assert_eq!(timeline.sentence(), third);
/// # Ok::<(), navlab::scene::LabError>(())
/// ```
pub struct Timeline {
    /// Each machine, with the number of steps before it. Never empty.
    tracks: Vec<(u64, Box<dyn Track>)>,
    active: usize,
    /// The phases of the machines that end.
    spans: Vec<Span>,
    tick: Option<f64>,
}

impl Clone for Timeline {
    fn clone(&self) -> Self {
        let tracks = self.tracks.iter().map(|(before, track)| (*before, track.fork())).collect();
        Self { tracks, spans: self.spans.clone(), ..*self }
    }
}

impl Timeline {
    /// Runs a machine to its end, counting its steps and phases. Returns `None` if cancelled.
    pub fn record<M: Explain>(machine: M, progress: &Progress) -> Option<Self> {
        let mut history = History::new(machine, false);
        let mut spans: Vec<_> = history.cue().map(|cue| Span { phase: cue.phase, steps: 1..=1 }).into_iter().collect();
        while !history.is_finished() {
            if progress.is_cancelled() {
                return None;
            }
            if let Some(span) = spans.last() {
                progress.report(format!("{}, step {}", span.phase.title, span.steps.end()));
            }
            history.run(u64::MAX, &mut |step, cue| {
                match spans.last_mut() {
                    Some(span) if *span.steps.end() == step || span.phase.title == cue.phase.title => {
                        span.steps = *span.steps.start()..=step;
                    }
                    _ => spans.push(Span { phase: cue.phase, steps: step..=step }),
                }
                false
            });
        }
        Some(Self { tracks: vec![(0, Box::new(history))], active: 0, spans, tick: None })
    }

    /// Starts a simulation: a machine with no end, whose every step takes `tick` seconds.
    pub fn simulate<M: Explain>(machine: M, tick: f64) -> Self {
        Self {
            tracks: vec![(0, Box::new(History::new(machine, true)))],
            active: 0,
            spans: Vec::new(),
            tick: Some(tick),
        }
    }

    /// This recording followed by `next`, standing where `next` stands.
    pub fn then(mut self, next: Self) -> Self {
        let length = *self.steps().end();
        self.active = self.tracks.len() + next.active;
        self.tracks.extend(next.tracks.into_iter().map(|(before, track)| (before + length, track)));
        let shifted = |span: Span| Span { steps: span.steps.start() + length..=span.steps.end() + length, ..span };
        self.spans.extend(next.spans.into_iter().map(shifted));
        Self { tick: next.tick, ..self }
    }

    /// Its simulation alone, with its past, so that it can follow another recording.
    pub fn simulation(&self) -> Option<Self> {
        Some(Self { tracks: vec![(0, self.last().1.fork())], active: 0, spans: Vec::new(), tick: Some(self.tick?) })
    }

    /// The step that is shown.
    pub fn position(&self) -> u64 {
        self.tracks[self.active].0 + self.track().position()
    }

    /// The steps that have been reached. A simulation adds to the end as it runs, and may forget its beginning.
    pub fn steps(&self) -> RangeInclusive<u64> {
        let (before, last) = self.last();
        *self.tracks[0].1.steps().start()..=before + last.steps().end()
    }

    /// The phases in order. A simulation is one phase, over the steps that it remembers.
    pub fn spans(&self) -> Vec<Span> {
        let (before, last) = self.last();
        let steps = before + last.steps().start()..=before + last.steps().end();
        let simulated = self.tick.and(last.cue()).map(|cue| Span { phase: cue.phase, steps });
        self.spans.iter().cloned().chain(simulated).collect()
    }

    /// Whether the timeline ends in a simulation.
    pub fn is_endless(&self) -> bool {
        self.tick.is_some()
    }

    /// The seconds that a step takes, if the step shown is a simulation's.
    pub fn tick(&self) -> Option<f64> {
        self.tick.filter(|_| self.active + 1 == self.tracks.len())
    }

    /// The simulated time, if the step shown is a simulation's.
    pub fn seconds(&self) -> Option<f64> {
        self.tick().map(|tick| tick * self.track().position() as f64)
    }

    /// Goes to a step, or to the nearest one that exists.
    pub fn seek(&mut self, step: u64) {
        self.go_to(step, None, None);
    }

    /// The first step of each machine.
    pub fn starts(&self) -> Vec<u64> {
        self.tracks.iter().map(|(before, _)| before + 1).collect()
    }

    /// Goes as far into the same machine, counted from the last, as another timeline is into its own. When that one has
    /// ended, so has this.
    pub fn seek_alongside(&mut self, other: &Self) {
        let (before, track) = &self.tracks[self.tracks.len().saturating_sub(other.tracks.len() - other.active)];
        let has_ended = other.track().is_finished() && other.track().position() == *other.track().steps().end();
        let most = if track.is_finished() { *track.steps().end() } else { u64::MAX };
        self.seek(before + if has_ended { *track.steps().end() } else { other.track().position().min(most) });
    }

    /// The steps, of the machines that end, that touch a subject which is `wanted`.
    pub fn steps_touching(&self, wanted: impl Fn(Subject) -> bool) -> Vec<u64> {
        let mut steps = Vec::new();
        for (before, track) in self.tracks.iter().filter(|(_, track)| track.is_finished()) {
            let mut note = |step: u64, cue: Cue| {
                steps.extend(cue.subject.is_some_and(&wanted).then_some(before + step));
                false
            };
            let mut track = track.fork();
            track.restore(1);
            if let Some(cue) = track.cue() {
                note(1, cue);
            }
            while track.position() < *track.steps().end() {
                track.run(u64::MAX, &mut note);
            }
        }
        steps.dedup();
        steps
    }

    /// Goes toward a step until the deadline. With `stops` every step on the way forward is run and watched;
    /// without, checkpoints shorten the way.
    pub fn go_to(&mut self, step: u64, stops: Option<&Stops>, deadline: Option<Instant>) -> Halt {
        let stops = stops.filter(|_| step >= self.position());
        if stops.is_none() {
            self.active = self.tracks.iter().rposition(|(before, _)| *before < step).unwrap_or(0);
        }
        loop {
            let is_last = self.active + 1 == self.tracks.len();
            let (before, track) = &mut self.tracks[self.active];
            let target = step.saturating_sub(*before).max(*track.steps().start());
            if stops.is_none() {
                track.restore(target);
            }
            if track.run(target, &mut |_, cue| stops.is_some_and(|stops| stops.catch(cue))) {
                return Halt::Stopped;
            }
            let ended = track.is_finished() && track.position() == *track.steps().end();
            if track.position() >= target || (ended && is_last) {
                return Halt::Arrived;
            }
            if ended {
                self.active += 1;
                let (_, next) = &mut self.tracks[self.active];
                next.restore(*next.steps().start());
                if stops.zip(next.cue()).is_some_and(|(stops, cue)| stops.catch(cue)) {
                    return Halt::Stopped;
                }
            } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Halt::OutOfTime;
            }
        }
    }

    /// Changes the simulation where it stands, and again whenever that step is replayed. The old future is dropped.
    /// Does nothing unless the timeline ends in a simulation of type `M`.
    pub fn act<M: Explain>(&mut self, input: impl Fn(&mut M) + Send + Sync + 'static) {
        let last = self.tracks.last_mut().filter(|_| self.tick.is_some());
        if let Some(history) = last.and_then(|(_, track)| (track.as_mut() as &mut dyn Any).downcast_mut::<History<M>>())
        {
            history.act(Arc::new(input));
        }
    }

    /// The last machine of type `M`, as it stands now.
    pub fn machine<M: Explain>(&self) -> Option<&M> {
        self.history().map(History::machine)
    }

    /// The last machine of type `M`, as it was when it ended.
    pub fn result<M: Explain>(&self) -> Option<&M> {
        self.history()?.result()
    }

    /// Roughly how much memory the checkpoints take.
    pub fn memory(&self) -> usize {
        self.tracks.iter().map(|(_, track)| track.memory()).sum()
    }

    /// Limits each machine's checkpoints from now on. The default is 256 MiB.
    pub fn set_memory_cap(&mut self, bytes: usize) {
        for (_, track) in &mut self.tracks {
            track.set_memory_cap(bytes);
        }
    }

    /// The shown step's place in the pseudo-code.
    pub fn cue(&self) -> Option<Cue> {
        self.track().cue()
    }

    /// What the shown step did.
    pub fn sentence(&self) -> String {
        self.track().sentence()
    }

    /// The state after the shown step.
    pub fn view(&self) -> View {
        let mut view = View::default();
        self.track().show(&mut view);
        view
    }

    /// What lies under the cursor.
    pub fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.track().pick(probe)
    }

    /// The nodes of a search that the shown step touched.
    pub fn reached(&self) -> Vec<Reached> {
        self.track().reached()
    }

    /// What is known of one subject after the shown step.
    pub fn describe(&self, subject: Subject) -> View {
        let mut view = View::default();
        self.track().describe(subject, &mut view);
        view
    }

    /// The shown step in finer steps, for one subject.
    pub fn step_into(&self, subject: Subject) -> Option<Self> {
        self.track().step_into(subject)
    }

    fn track(&self) -> &dyn Track {
        self.tracks[self.active].1.as_ref()
    }

    fn last(&self) -> (u64, &dyn Track) {
        let (before, track) = &self.tracks[self.tracks.len() - 1];
        (*before, track.as_ref())
    }

    fn history<M: Explain>(&self) -> Option<&History<M>> {
        self.tracks.iter().rev().find_map(|(_, track)| (track.as_ref() as &dyn Any).downcast_ref())
    }
}
