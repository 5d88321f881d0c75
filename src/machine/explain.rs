//! How a machine describes itself, without knowing what will show the description.

use std::fmt;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Machine, Position, Reached, Timeline, View};

/// A stretch of an algorithm with its own pseudo-code. The timeline is divided into phases.
#[derive(Debug, PartialEq, Eq)]
pub struct Phase {
    /// A word or two for the timeline.
    pub name: &'static str,
    /// The heading above the pseudo-code, which also tells phases apart.
    pub title: &'static str,
    /// What the phase is for, in one line.
    pub summary: &'static str,
    /// The pseudo-code, in lines of at most 36 characters.
    pub code: &'static [&'static str],
}

impl Phase {
    /// The cue for a line of this phase's pseudo-code, counted from 0.
    pub fn line(&'static self, line: usize) -> Cue {
        Cue { phase: self, line, subject: None }
    }
}

/// Where an event belongs in the pseudo-code, and what it touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cue {
    /// The phase that is running.
    pub phase: &'static Phase,
    /// The line to light.
    pub line: usize,
    /// What the event touched.
    pub subject: Option<Subject>,
}

impl Cue {
    /// The same cue, touching `subject`.
    pub fn touching(self, subject: Subject) -> Self {
        Self { subject: Some(subject), ..self }
    }
}

/// Something that the user can point at: a triangle, a node, an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    /// What it is called, in lower case.
    pub kind: &'static str,
    /// Its number among its kind.
    pub id: u32,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.id)
    }
}

/// The ray under the cursor. Over a plan it points straight down.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// Where the ray starts.
    pub origin: DVec3,
    /// Its unit direction.
    pub direction: DVec3,
    /// How far from the ray a point still counts as under the cursor.
    pub reach: f64,
}

impl Probe {
    /// The probe over a point of the plan.
    pub fn over(at: DVec2, reach: f64) -> Self {
        Self { origin: DVec3::new(at.x, 0.0, at.y), direction: DVec3::NEG_Y, reach }
    }

    /// The point of the plan that a downward probe is over.
    pub fn plan(&self) -> DVec2 {
        self.origin.xz()
    }

    /// How far a point is from the ray's line.
    pub fn miss(&self, at: impl Position) -> f64 {
        (at.in_space() - self.origin).reject_from_normalized(self.direction).length()
    }

    /// The nearest of these numbered points, if it is within reach.
    pub fn nearest(
        &self,
        kind: &'static str,
        points: impl IntoIterator<Item = (u32, impl Position)>,
    ) -> Option<Subject> {
        let misses = points.into_iter().map(|(id, at)| (id, self.miss(at))).filter(|(_, miss)| *miss <= self.reach);
        misses.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| Subject { kind, id })
    }
}

/// A machine that the debugger can show. Every `event` given to it is the last one that its latest step reported.
///
/// A clone is a checkpoint, so keep whatever does not change behind an `Arc`.
pub trait Explain: Machine<Event: Clone + Send + Sync> + Clone + Send + Sync + 'static {
    /// The event's place in the pseudo-code. This runs for every event, so it must be quick.
    fn cue(event: &Self::Event) -> Cue;

    /// What just happened, in one sentence with the real numbers.
    fn sentence(&self, event: &Self::Event) -> String;

    /// Adds the variables, tables and shapes of the present state.
    fn show(&self, event: &Self::Event, view: &mut View);

    /// Roughly how much memory a clone takes.
    fn bytes(&self) -> usize;

    /// What lies under the cursor.
    fn pick(&self, _probe: &Probe) -> Option<Subject> {
        None
    }

    /// Adds what is known of one subject, and the shapes that light it.
    fn describe(&self, _subject: Subject, _view: &mut View) {}

    /// If the latest step was one of a search, the nodes that it touched. These are the events of an exported trace.
    fn reached(&self, _event: &Self::Event) -> Vec<Reached> {
        Vec::new()
    }

    /// The latest step in finer steps, for one subject: a boid's tick, a unit's decision, a flyer's replan.
    fn step_into(&self, _subject: Subject) -> Option<Timeline> {
        None
    }
}
