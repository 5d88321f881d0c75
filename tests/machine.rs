//! The timeline, on machines whose every state is known in advance.
#![cfg(test)]

use navlab::machine::{Cue, Explain, Halt, Machine, Observer, Phase, Progress, Status, Stops, Subject, Timeline, View};

static ODD_EVEN: Phase = Phase { name: "Count", title: "Counting", summary: "", code: &["even", "odd"] };

/// Adds its stride at each step, and pretends to be large.
#[derive(Clone)]
struct Counter {
    steps: u64,
    last: u64,
    stride: u64,
    sum: u64,
}

impl Counter {
    const BYTES: usize = 1 << 20;

    fn until(last: u64) -> Self {
        Self { steps: 0, last, stride: 1, sum: 0 }
    }
}

impl Machine for Counter {
    type Event = u64;

    fn step(&mut self, observer: &mut impl Observer<u64>) -> Status {
        if self.steps < self.last {
            (self.steps, self.sum) = (self.steps + 1, self.sum + self.stride);
            observer.on(self.steps);
        }
        Status::done_if(self.steps == self.last)
    }
}

impl Explain for Counter {
    fn cue(step: &u64) -> Cue {
        ODD_EVEN.line(*step as usize % 2).touching(Subject { kind: "number", id: *step as u32 })
    }

    fn sentence(&self, _: &u64) -> String {
        self.sum.to_string()
    }

    fn show(&self, _: &u64, _: &mut View) {}

    fn bytes(&self) -> usize {
        Self::BYTES
    }
}

fn recorded(steps: u64) -> Timeline {
    Timeline::record(Counter::until(steps), &Progress::default()).unwrap()
}

fn sum_at(timeline: &mut Timeline, step: u64) -> u64 {
    timeline.seek(step);
    timeline.sentence().parse().unwrap()
}

#[test]
fn machines_in_a_row_are_one_run_of_steps() {
    let mut timeline = recorded(3).then(recorded(1)).then(recorded(4));
    assert_eq!((timeline.steps(), timeline.position()), (1..=8, 8));
    assert_eq!(timeline.spans().into_iter().map(|span| span.steps).collect::<Vec<_>>(), [1..=3, 4..=4, 5..=8]);
    assert_eq!([7, 0, 4, 3, 99, 5].map(|step| sum_at(&mut timeline, step)), [3, 1, 1, 3, 4, 1]);
}

#[test]
fn a_run_stops_at_breakpoints_and_at_the_subject_it_was_sent_to() {
    let mut timeline = recorded(4).then(recorded(9));
    timeline.seek(1);
    let odd = Stops { lines: [("Counting", 1)].into(), subject: None };
    let stops =
        std::iter::from_fn(|| (timeline.go_to(99, Some(&odd), None) == Halt::Stopped).then(|| timeline.position()));
    assert_eq!(stops.collect::<Vec<_>>(), [3, 5, 7, 9, 11, 13]);

    timeline.seek(1);
    timeline.go_to(99, Some(&Stops { subject: Some(Subject { kind: "number", id: 6 }), ..Stops::default() }), None);
    assert_eq!(timeline.position(), 10);
}

#[test]
fn inputs_are_replayed_and_acting_in_the_past_drops_the_future() {
    let mut timeline = Timeline::simulate(Counter::until(u64::MAX), 0.1);
    for (step, stride) in [(10, 100), (20, 10_000)] {
        timeline.seek(step);
        // As many as a drag gives, so that they are folded together.
        for less in (0..=stride.min(50)).rev() {
            timeline.act(move |counter: &mut Counter| counter.stride = stride - less);
        }
    }
    assert_eq!([30, 5, 15, 21].map(|step| sum_at(&mut timeline, step)), [101_010, 5, 510, 11_010]);

    timeline.seek(15);
    timeline.act(|counter: &mut Counter| counter.stride = 0);
    assert_eq!(timeline.steps(), 1..=15);
    assert_eq!([30, 12].map(|step| sum_at(&mut timeline, step)), [510, 210]);
}

#[test]
fn a_long_simulation_forgets_its_beginning_and_stays_under_its_cap() {
    let mut timeline = Timeline::simulate(Counter::until(u64::MAX), 0.1);
    timeline.set_memory_cap(4 * Counter::BYTES);
    while *timeline.steps().start() == 1 {
        timeline.seek(timeline.position() + 100_000);
        assert!(timeline.memory() <= 4 * Counter::BYTES);
    }
    let oldest = *timeline.steps().start();
    assert_eq!((sum_at(&mut timeline, 1), timeline.position()), (oldest, oldest));
}

#[test]
fn a_cancelled_recording_ends() {
    let progress = Progress::default();
    progress.cancel();
    assert!(Timeline::record(Counter::until(u64::MAX), &progress).is_none());
}
