//! What the tests of every lab share.
#![cfg(test)]
#![allow(dead_code, reason = "each test program uses a part of this")]

use navlab::machine::{Cue, Timeline, View};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub fn seeded(seed: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(seed)
}

fn shown(timeline: &Timeline) -> (Option<Cue>, String, String) {
    let view: View = timeline.view();
    // As text, because a heat map's NaN equals nothing.
    (timeline.cue(), timeline.sentence(), format!("{view:?}"))
}

/// Holds a timeline to the contract: every step explains itself, and running, stepping and seeking back agree.
/// A simulation is checked as far as it has been run.
pub fn assert_rewinds(mut timeline: Timeline) {
    let steps = timeline.steps();
    let mut rng = seeded(*steps.end());
    timeline.seek(*steps.end());
    let mut samples = vec![(*steps.end(), shown(&timeline))];
    let edges: Vec<_> = timeline.spans().iter().flat_map(|span| [*span.steps.start(), *span.steps.end()]).collect();

    timeline.seek(*steps.start());
    for step in steps.clone() {
        timeline.go_to(step, Some(&Default::default()), None);
        assert_eq!(timeline.position(), step);
        let cue = timeline.cue().expect("every step has a cue");
        assert!(cue.line < cue.phase.code.len(), "{} has no line {}", cue.phase.title, cue.line);
        assert!(cue.phase.code.iter().all(|line| line.chars().count() <= 36), "{} is too wide", cue.phase.title);
        let sentence = timeline.sentence();
        assert!(sentence.ends_with('.') && !sentence.contains("NaN"), "step {step} says {sentence:?}");
        if edges.contains(&step) || rng.random_range(0..*steps.end()) < 16 {
            samples.push((step, shown(&timeline)));
        }
    }
    assert!(samples[0].1 == shown(&timeline), "stepping ends elsewhere than running");
    for (step, expected) in samples.iter().rev() {
        timeline.seek(*step);
        assert!(*expected == shown(&timeline), "step {step} differs after seeking back: {}", expected.1);
    }
}
