//! What the labs of space have in common: a build that follows every edit and a query on it, made off the drawing
//! thread and put in front of a simulation that keeps running.

use std::sync::Arc;
use std::time::Instant;

use glam::DVec3;

use crate::app::labs::Bench;
use crate::app::worker::Worker;
use crate::machine::{Explain, Machine, Progress, Timeline};
use crate::scene::{LabError, Level, Scene};
use crate::space::Space;

/// What a build makes, and how a lab gets there. A clone is cheap.
pub trait World: Clone + Send + 'static {
    type Settings: Clone + PartialEq + Send;
    type Build: Explain;
    type Query: Explain;

    /// All of a scene's settings that the machines depend on.
    fn settings(scene: &Scene) -> Self::Settings;

    /// Whether it is what a build of this level would give.
    fn is_of(&self, level: &Level) -> bool;

    /// The machine that makes it, from an earlier one if there is any.
    fn build(level: &Level, earlier: Option<&Self>) -> Result<Self::Build, LabError>;

    fn of(build: &Self::Build) -> Self;

    /// A query that has begun, and its ends.
    fn query(&self, settings: &Self::Settings) -> (Self::Query, [DVec3; 2]);
}

/// A recorded build. Queries on the same world share it.
#[derive(Clone)]
pub struct Built<W> {
    pub world: W,
    pub timeline: Timeline,
    millis: f64,
}

/// The build and the query, for some settings.
pub struct Solved<W: World> {
    pub built: Built<W>,
    pub settings: W::Settings,
    pub ends: [DVec3; 2],
    timeline: Timeline,
    micros: f64,
}

pub struct Staged<W: World> {
    asked: Option<(Arc<Space>, W::Settings)>,
    worker: Worker<Result<Solved<W>, LabError>>,
    solved: Option<Solved<W>>,
    /// Whether the next build starts from nothing, and whether the simulation then starts again.
    rebuilds: bool,
    restarts: bool,
}

impl<W: World> Default for Staged<W> {
    fn default() -> Self {
        Self { asked: None, worker: Worker::default(), solved: None, rebuilds: false, restarts: false }
    }
}

impl<W: World> Staged<W> {
    pub fn solved(&self) -> Option<&Solved<W>> {
        self.solved.as_ref()
    }

    pub fn world(&self) -> Option<&W> {
        Some(&self.solved()?.built.world)
    }

    pub fn doing(&self) -> Option<String> {
        self.worker.doing()
    }

    /// How long the latest build and query took. `what` names the world.
    pub fn timing(&self, what: &str) -> String {
        self.solved()
            .map(|solved| format!("{what} {:.1} ms  path {:.0} µs", solved.built.millis, solved.micros))
            .unwrap_or_default()
    }

    /// Starts the simulation again, after a whole new build if `rebuilds`.
    pub fn restart(&mut self, rebuilds: bool) {
        (self.restarts, self.rebuilds, self.asked) = (true, rebuilds, None);
    }

    /// Follows the scene. For each new result, `simulate` gives the simulation that comes after it. It is offered the
    /// running one, with the result that it ran on, to carry on with.
    pub fn update(
        &mut self,
        bench: &mut Bench,
        simulate: impl FnOnce(&Solved<W>, Option<(Solved<W>, Timeline)>) -> Timeline,
    ) {
        let level = bench.document.level();
        let (space, settings) = (level.space(), W::settings(&level.scene));
        if !self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(&asked.0, &space) && asked.1 == settings) {
            let known =
                self.solved.as_ref().filter(|_| !std::mem::take(&mut self.rebuilds)).map(|solved| solved.built.clone());
            let level = level.clone();
            self.worker.submit(move |progress| solve(&level, known, progress));
            self.asked = Some((space, settings));
        }
        match self.worker.poll() {
            Some(Ok(new)) => {
                let old = self.solved.take().filter(|_| !std::mem::take(&mut self.restarts));
                let simulation = simulate(&new, old.zip(bench.debugger.root().and_then(Timeline::simulation)));
                bench.debugger.load(new.timeline.clone().then(simulation));
                self.solved = Some(new);
            }
            Some(Err(error)) => bench.notices.error(error),
            None => {}
        }
    }
}

fn solve<W: World>(level: &Level, known: Option<Built<W>>, progress: &Progress) -> Result<Solved<W>, LabError> {
    let built = match known {
        Some(known) if known.world.is_of(level) => known,
        _ => {
            let began = Instant::now();
            let timeline = Timeline::record(W::build(level, known.as_ref().map(|known| &known.world))?, progress);
            let (timeline, millis) = (timeline.ok_or(LabError::Cancelled)?, began.elapsed().as_secs_f64() * 1e3);
            Built { world: W::of(timeline.result().ok_or(LabError::Cancelled)?), timeline, millis }
        }
    };
    let settings = W::settings(&level.scene);
    let (mut query, ends) = built.world.query(&settings);
    let timeline = built.timeline.clone().then(Timeline::record(query.clone(), progress).ok_or(LabError::Cancelled)?);
    // Timed apart from the recording, to show what a game would pay.
    let began = Instant::now();
    query.run();
    Ok(Solved { built, settings, ends, timeline, micros: began.elapsed().as_secs_f64() * 1e6 })
}
