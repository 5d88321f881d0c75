//! One machine's past: checkpoints, and the inputs to replay between them.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Cue, Explain, Probe, Reached, Status, Subject, Timeline, View};

/// The most that one machine's checkpoints may take.
const MEMORY_CAP: usize = 256 << 20;
/// The work between checkpoints, which is also the most that a seek has to redo while memory lasts.
const SPACING: Duration = Duration::from_millis(12);
/// The further work that each MiB of a checkpoint waits for, so that copying stays a share of the time. A simulation
/// waits longer, because it copies while it is being watched.
const COPYING: Duration = Duration::from_micros(400);
const COPYING_LIVE: Duration = Duration::from_millis(2);
/// Rather than space a simulation's checkpoints more steps apart than this, forget its oldest past.
const WIDEST_GAP: u64 = 240;
/// More inputs than this on one step, as from a drag while paused, are folded into one.
const INPUTS_PER_STEP: usize = 16;

type Input<M> = Arc<dyn Fn(&mut M) + Send + Sync>;

#[derive(Clone)]
struct State<M: Explain> {
    machine: M,
    steps: u64,
    event: Option<M::Event>,
}

/// A machine that can go to any step that it remembers.
#[derive(Clone)]
pub(super) struct History<M: Explain> {
    now: Arc<State<M>>,
    /// In step order, and never empty. Each includes the inputs given at its step.
    checkpoints: Vec<Arc<State<M>>>,
    /// In step order. Each is applied after its step.
    inputs: Vec<(u64, Input<M>)>,
    furthest: u64,
    finished: bool,
    endless: bool,
    unsaved_work: Duration,
    memory_cap: usize,
}

impl<M: Explain> History<M> {
    /// Makes the machine's first step, since there is nothing to explain before it.
    pub fn new(mut machine: M, endless: bool) -> Self {
        let mut event = None;
        let finished = machine.step(&mut |reported| event = Some(reported)) == Status::Done;
        let now = Arc::new(State { machine, steps: 1, event });
        let checkpoints = vec![Arc::clone(&now)];
        let (unsaved_work, memory_cap) = (Duration::ZERO, MEMORY_CAP);
        Self { now, checkpoints, inputs: Vec::new(), furthest: 1, finished, endless, unsaved_work, memory_cap }
    }

    pub fn machine(&self) -> &M {
        &self.now.machine
    }

    /// The machine after its last step, once that has been reached.
    pub fn result(&self) -> Option<&M> {
        self.checkpoints.last().filter(|_| self.finished).map(|state| &state.machine)
    }

    /// Changes the machine now and whenever this step is replayed. The old future is dropped.
    pub fn act(&mut self, input: Input<M>) {
        let step = self.now.steps;
        input(&mut Arc::make_mut(&mut self.now).machine);
        (self.furthest, self.finished) = (step, false);
        self.inputs.retain(|(at, _)| *at <= step);
        self.inputs.push((step, input));
        let earlier = self.inputs.partition_point(|(at, _)| *at < step);
        if self.inputs.len() - earlier > INPUTS_PER_STEP {
            let outcome = Arc::clone(&self.now);
            self.inputs.truncate(earlier);
            self.inputs.push((step, Arc::new(move |machine: &mut M| machine.clone_from(&outcome.machine))));
        }
        self.checkpoints.retain(|state| state.steps < step);
        if self.checkpoints.is_empty() {
            self.checkpoints.push(Arc::clone(&self.now));
        }
    }

    fn save(&mut self) {
        self.unsaved_work = Duration::ZERO;
        if let Err(place) = self.checkpoints.binary_search_by_key(&self.now.steps, |state| state.steps) {
            self.checkpoints.insert(place, Arc::clone(&self.now));
        }
        let mut bytes = self.memory();
        while bytes > self.memory_cap && self.checkpoints.len() > 2 {
            bytes -= self.checkpoints.remove(self.least_needed()).machine.bytes();
        }
        let oldest = *self.steps().start();
        self.inputs.retain(|(at, _)| *at > oldest);
    }

    /// The checkpoint that leaves the smallest gap. A simulation keeps them denser near the present.
    fn least_needed(&self) -> usize {
        let costs = self.checkpoints.windows(3).enumerate().filter_map(|(index, three)| {
            let gap = three[2].steps - three[0].steps;
            let age = if self.endless { three[1].steps.abs_diff(self.now.steps) + 1 } else { 1 };
            (!self.endless || gap <= WIDEST_GAP).then_some((index + 1, gap as f64 / age as f64))
        });
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }
}

/// A [`History`] with its machine's type erased, so that a timeline can hold several.
pub(super) trait Track: Any + Send + Sync {
    fn position(&self) -> u64;
    /// The steps that are remembered.
    fn steps(&self) -> RangeInclusive<u64>;
    fn is_finished(&self) -> bool;
    fn memory(&self) -> usize;
    fn set_memory_cap(&mut self, bytes: usize);
    /// Jumps to the latest checkpoint at or before `target`, unless the present is a better start.
    fn restore(&mut self, target: u64);
    /// Steps toward `target` for at most a few milliseconds. Returns whether `stop_at` asked to stop.
    fn run(&mut self, target: u64, stop_at: &mut dyn FnMut(u64, Cue) -> bool) -> bool;
    fn cue(&self) -> Option<Cue>;
    fn sentence(&self) -> String;
    fn show(&self, view: &mut View);
    fn reached(&self) -> Vec<Reached>;
    fn pick(&self, probe: &Probe) -> Option<Subject>;
    fn describe(&self, subject: Subject, view: &mut View);
    fn step_into(&self, subject: Subject) -> Option<Timeline>;
    fn fork(&self) -> Box<dyn Track>;
}

impl<M: Explain> Track for History<M> {
    fn position(&self) -> u64 {
        self.now.steps
    }

    fn steps(&self) -> RangeInclusive<u64> {
        self.checkpoints.first().map_or(1, |state| state.steps)..=self.furthest
    }

    fn is_finished(&self) -> bool {
        self.finished
    }

    fn memory(&self) -> usize {
        self.checkpoints.iter().map(|state| state.machine.bytes()).sum()
    }

    fn set_memory_cap(&mut self, bytes: usize) {
        self.memory_cap = bytes;
    }

    fn restore(&mut self, target: u64) {
        if let Some(state) = self.checkpoints.iter().rfind(|state| state.steps <= target)
            && !(state.steps..=target).contains(&self.now.steps)
        {
            self.now = Arc::clone(state);
            self.unsaved_work = Duration::ZERO;
        }
    }

    fn run(&mut self, target: u64, stop_at: &mut dyn FnMut(u64, Cue) -> bool) -> bool {
        const SLICE: Duration = Duration::from_millis(2);
        let target = if self.finished { target.min(self.furthest) } else { target };
        if self.now.steps >= target {
            return false;
        }
        let State { machine, steps, event } = Arc::make_mut(&mut self.now);
        let mut inputs = self.inputs[self.inputs.partition_point(|(at, _)| at <= steps)..].iter().peekable();
        let (began, mut stopped, mut status) = (Instant::now(), false, Status::Running);
        while status == Status::Running && !stopped && *steps < target && began.elapsed() < SLICE {
            *steps += 1;
            status = machine.step(&mut |reported| {
                stopped |= stop_at(*steps, M::cue(&reported));
                *event = Some(reported);
            });
            while let Some((_, input)) = inputs.next_if(|(at, _)| at == steps) {
                input(machine);
            }
        }
        self.furthest = self.furthest.max(*steps);
        self.finished |= status == Status::Done;
        self.unsaved_work += began.elapsed();
        let copying = if self.endless { COPYING_LIVE } else { COPYING };
        if status == Status::Done || self.unsaved_work >= SPACING + copying * (self.machine().bytes() >> 20) as u32 {
            self.save();
        }
        stopped
    }

    fn cue(&self) -> Option<Cue> {
        self.now.event.as_ref().map(M::cue)
    }

    fn sentence(&self) -> String {
        self.now.event.as_ref().map(|event| self.machine().sentence(event)).unwrap_or_default()
    }

    fn show(&self, view: &mut View) {
        if let Some(event) = &self.now.event {
            self.machine().show(event, view);
        }
    }

    fn reached(&self) -> Vec<Reached> {
        self.now.event.as_ref().map(|event| self.machine().reached(event)).unwrap_or_default()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.machine().pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.machine().describe(subject, view);
    }

    fn step_into(&self, subject: Subject) -> Option<Timeline> {
        self.machine().step_into(subject)
    }

    fn fork(&self) -> Box<dyn Track> {
        Box::new(self.clone())
    }
}
