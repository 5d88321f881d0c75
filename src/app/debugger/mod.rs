//! The one debugger. It knows a [`Timeline`], and nothing of any algorithm.

mod breakpoints;
mod panel;
mod transport;
mod tree;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use panel::{table, tooltip, variables};

use super::commands::Command;
use crate::machine::{Explain, Halt, Probe, Sketch, Stops, Subject, Timeline, View};

/// The most of a frame that stepping may take.
const BUDGET: Duration = Duration::from_millis(12);
/// After a longer pause than this, playing does not try to catch up.
const LONGEST_FRAME: f64 = 0.25;

/// A view, with its shapes in the form that the renderer keeps.
#[derive(Default)]
pub struct Shown {
    pub view: View,
    pub sketch: Arc<Sketch>,
}

impl From<View> for Shown {
    fn from(mut view: View) -> Self {
        Self { sketch: Arc::new(std::mem::take(&mut view.sketch)), view }
    }
}

/// Where the debugger is heading, over as many frames as it takes.
#[derive(Clone, Copy)]
enum Errand {
    Seek(u64),
    /// Until `stops.subject` is touched. Failing that it tries once from the first step, and then goes back.
    Touch {
        home: u64,
        wrapped: bool,
    },
}

pub struct Debugger {
    /// The lab's timeline, then each one that was stepped into.
    timelines: Vec<Timeline>,
    playing: bool,
    steps_per_second: f64,
    /// Simulated seconds for each real one.
    pace: f64,
    /// The part of a step that playing has earned but not made.
    owed: f64,
    errand: Option<Errand>,
    stops: Stops,
    pinned: Option<Subject>,
    hovered: Option<Subject>,
    hovered_row: Option<Subject>,
    stale: bool,
    sentence: String,
    shown: Shown,
    pinned_view: Shown,
    hovered_view: Shown,
    remark: Option<String>,
    /// While the user follows the winning branch only: the steps that touch it.
    branch: Option<Vec<u64>>,
}

impl Default for Debugger {
    fn default() -> Self {
        Self {
            timelines: Vec::new(),
            playing: false,
            steps_per_second: 12.0,
            pace: 1.0,
            owed: 0.0,
            errand: None,
            stops: Stops::default(),
            pinned: None,
            hovered: None,
            hovered_row: None,
            stale: true,
            sentence: String::new(),
            shown: Shown::default(),
            pinned_view: Shown::default(),
            hovered_view: Shown::default(),
            remark: None,
            branch: None,
        }
    }
}

/// What labs use.
impl Debugger {
    /// Shows a new timeline where it stands. A simulation plays, unless it replaces one that was paused.
    pub fn load(&mut self, timeline: Timeline) {
        self.playing = timeline.is_endless() && (self.playing || !self.root().is_some_and(Timeline::is_endless));
        (self.timelines, self.errand, self.stops.subject, self.stale) = (vec![timeline], None, None, true);
        self.branch = None;
    }

    /// Shows nothing.
    pub fn clear(&mut self) {
        (self.timelines, self.errand, self.playing, self.stale) = (Vec::new(), None, false, true);
    }

    /// The lab's own timeline, also while a step of it is being stepped into.
    pub fn root(&self) -> Option<&Timeline> {
        self.timelines.first()
    }

    /// The lab's machine of this type, as it stands.
    pub fn machine<M: Explain>(&self) -> Option<&M> {
        self.root()?.machine()
    }

    /// Gives the simulation an input, which is replayed after a rewind. See [`Timeline::act`].
    pub fn act<M: Explain>(&mut self, input: impl Fn(&mut M) + Send + Sync + 'static) {
        self.timelines.truncate(1);
        self.stale = true;
        if let Some(timeline) = self.timelines.first_mut() {
            timeline.act(input);
        }
    }

    /// The subject that the user clicked in a simulation.
    pub fn pinned(&self) -> Option<Subject> {
        self.pinned
    }

    pub fn pin(&mut self, subject: Option<Subject>) {
        self.stale |= std::mem::replace(&mut self.pinned, subject) != subject;
    }

    /// Whether it stands on the last step that there is.
    pub fn is_at_end(&self) -> bool {
        self.timelines.len() == 1
            && self.timeline().is_some_and(|timeline| timeline.position() == *timeline.steps().end())
    }

    /// Heads for a step.
    pub fn seek(&mut self, step: u64) {
        (self.errand, self.playing, self.stops.subject) = (Some(Errand::Seek(step)), false, None);
    }

    pub fn pause(&mut self) {
        (self.playing, self.errand, self.stops.subject) = (false, None, None);
    }

    /// Plays the end of a timeline, where its result takes shape. Returns whether there is one yet.
    pub fn play_last_phases(&mut self) -> bool {
        let Some(timeline) = self.timeline() else { return false };
        if let Some(span) = timeline.spans().iter().nth_back(1).filter(|_| !timeline.is_endless()) {
            self.seek(*span.steps.start());
            self.play();
        }
        true
    }

    /// Plays, from the first step if it is at the end.
    pub fn play(&mut self) {
        if let Some(timeline) =
            self.timeline().filter(|timeline| !timeline.is_endless() && self.heading() >= *timeline.steps().end())
        {
            self.seek(*timeline.steps().start());
        }
        (self.playing, self.owed) = (true, 0.0);
    }
}

/// What the window uses.
impl Debugger {
    /// The timeline that is shown.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.timelines.last()
    }

    pub fn shown(&self) -> &Shown {
        &self.shown
    }

    pub fn sketches(&self) -> [&Arc<Sketch>; 3] {
        [&self.shown.sketch, &self.pinned_view.sketch, &self.hovered_view.sketch]
    }

    pub fn is_busy(&self) -> bool {
        self.playing || self.errand.is_some()
    }

    /// Something to tell the user, once.
    pub fn take_remark(&mut self) -> Option<String> {
        self.remark.take()
    }

    /// The step that it is on, or on its way to.
    fn heading(&self) -> u64 {
        match self.errand {
            Some(Errand::Seek(step)) => step,
            _ => self.timeline().map_or(1, Timeline::position),
        }
    }

    /// Returns whether the command was the debugger's.
    pub fn obey(&mut self, command: Command) -> bool {
        let Some(timeline) = self.timeline() else { return false };
        let (now, (first, last), spans) = (self.heading(), timeline.steps().into_inner(), timeline.spans());
        let mut starts = spans.iter().map(|span| *span.steps.start());
        let mut on_branch = self.branch.iter().flatten().copied();
        match command {
            Command::StepForward if let Some(step) = on_branch.clone().find(|step| *step > now) => self.seek(step),
            Command::StepBack if let Some(step) = on_branch.rfind(|step| *step < now) => self.seek(step),
            Command::Play if self.is_busy() => self.pause(),
            Command::Play => self.play(),
            Command::StepForward => self.seek(if timeline.is_endless() { now + 1 } else { last.min(now + 1) }),
            Command::StepBack => self.seek(first.max(now - 1)),
            Command::NextPhase => self.seek(starts.find(|start| *start > now).unwrap_or(last)),
            Command::PreviousPhase => self.seek(starts.rfind(|start| *start < now).unwrap_or(first)),
            Command::First => self.seek(first),
            Command::Last => self.seek(last),
            Command::StepInto => self.step_into(),
            Command::StepOut | Command::Cancel if self.timelines.len() > 1 => {
                self.timelines.pop();
                (self.playing, self.errand, self.stale) = (false, None, true);
            }
            Command::Cancel if self.pinned.is_some() => self.pin(None),
            _ => return false,
        }
        true
    }

    /// The steps of the present phase that touch the branch that is the search's trunk when the phase ends.
    fn winning_steps(&self) -> Option<Vec<u64>> {
        let mut timeline = self.timeline()?.clone();
        let phase = timeline.spans().into_iter().find(|span| span.steps.contains(&timeline.position()))?.steps;
        timeline.seek(*phase.end());
        let tree = timeline.view().tree?;
        let trunk: BTreeSet<_> = tree.trunk().map(|node| tree.nodes[node].subject).collect();
        Some(
            timeline
                .steps_touching(|subject| trunk.contains(&subject))
                .into_iter()
                .filter(|step| phase.contains(step))
                .collect(),
        )
    }

    fn step_into(&mut self) {
        match self.pinned.zip(self.timeline()).and_then(|(subject, timeline)| timeline.step_into(subject)) {
            Some(inner) => {
                self.timelines.push(inner);
                self.seek(1);
            }
            None if self.pinned.is_some() => {
                self.remark = Some("It did nothing in this step that has steps of its own.".into())
            }
            None => self.remark = Some("Click an agent of a simulation first, then step into its tick.".into()),
        }
    }

    /// Looks under the cursor, or at the row of a table that it is on. Returns what is there, and what is known of it.
    pub fn hover(&mut self, probe: Option<&Probe>) -> Option<(Subject, &View)> {
        let under = probe.and_then(|probe| self.timeline()?.pick(probe));
        let hovered = under.or(self.hovered_row.take());
        if std::mem::replace(&mut self.hovered, hovered) != hovered {
            self.hovered_view = self.describe(hovered.filter(|_| hovered != self.pinned));
        }
        under.map(|subject| {
            (subject, if under == self.pinned { &self.pinned_view.view } else { &self.hovered_view.view })
        })
    }

    /// Whether a click chooses an agent, rather than running to a node.
    pub fn is_simulating(&self) -> bool {
        self.timeline().is_some_and(|timeline| timeline.tick().is_some())
    }

    /// A click on what is hovered.
    pub fn click(&mut self) {
        if self.is_simulating() {
            self.pin(self.hovered);
        } else if self.hovered.is_some() {
            let home = self.heading();
            (self.errand, self.playing, self.stops.subject) =
                (Some(Errand::Touch { home, wrapped: false }), false, self.hovered);
        }
    }

    /// Moves on by one frame's worth.
    pub fn update(&mut self, seconds: f64) {
        let before = self.timeline().map(Timeline::position);
        match self.errand {
            Some(errand) => self.errand = self.pursue(errand),
            None if self.playing => self.play_for(seconds.min(LONGEST_FRAME)),
            None => {}
        }
        self.stale |= before != self.timeline().map(Timeline::position);
        if self.errand.is_none() && std::mem::take(&mut self.stale) {
            self.sentence = self.timeline().map(Timeline::sentence).unwrap_or_default();
            self.shown = self.timeline().map(Timeline::view).unwrap_or_default().into();
            self.pinned_view = self.describe(self.pinned.filter(|_| self.is_simulating()));
            self.hovered_view = self.describe(self.hovered.filter(|_| self.hovered != self.pinned));
        }
    }

    fn describe(&self, subject: Option<Subject>) -> Shown {
        self.timeline().zip(subject).map(|(timeline, subject)| timeline.describe(subject)).unwrap_or_default().into()
    }

    /// Works at an errand, and returns what is left of it.
    fn pursue(&mut self, errand: Errand) -> Option<Errand> {
        let (timeline, deadline) = (self.timelines.last_mut()?, Some(Instant::now() + 3 * BUDGET));
        self.stale = true;
        let (home, wrapped) = match errand {
            Errand::Seek(step) => return (timeline.go_to(step, None, deadline) == Halt::OutOfTime).then_some(errand),
            Errand::Touch { home, wrapped } => (home, wrapped),
        };
        let stops = Stops { subject: self.stops.subject, ..Stops::default() };
        let left = match timeline.go_to(if wrapped { home } else { *timeline.steps().end() }, Some(&stops), deadline) {
            Halt::OutOfTime => return Some(errand),
            Halt::Stopped => None,
            Halt::Arrived if !wrapped => {
                timeline.seek(1);
                return Some(Errand::Touch { home, wrapped: true });
            }
            Halt::Arrived => {
                self.remark = stops.subject.map(|subject| format!("No step touches {subject}."));
                Some(Errand::Seek(home))
            }
        };
        self.stops.subject = None;
        left
    }

    fn play_for(&mut self, seconds: f64) {
        let Some(timeline) = self.timelines.last_mut() else { return };
        self.owed += seconds * timeline.tick().map_or(self.steps_per_second, |tick| self.pace / tick);
        let (now, steps) = (timeline.position(), self.owed as usize);
        let on_branch = self.branch.iter().flatten().filter(|step| **step > now).take(steps).last();
        let mut target = on_branch.copied().unwrap_or(now + steps as u64);
        self.owed = self.owed.fract();
        if let Some(simulation) = timeline.spans().last().filter(|_| timeline.is_endless() && timeline.tick().is_none())
        {
            // Ticks have a speed of their own.
            target = target.min(*simulation.steps.start());
        }
        let halt = timeline.go_to(target, Some(&self.stops), Some(Instant::now() + BUDGET));
        self.playing =
            halt != Halt::Stopped && (timeline.is_endless() || timeline.position() < *timeline.steps().end());
    }
}
