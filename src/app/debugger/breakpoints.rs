//! Setting a breakpoint where it can be met.

use std::time::Instant;

use super::{BUDGET, Debugger};
use crate::machine::{Halt, Phase, Stops, Timeline};

impl Debugger {
    /// Sets or clears a breakpoint in the phase that is shown. The head of a loop has no step of its own, so a
    /// breakpoint on one moves down to the first line that has.
    pub(super) fn toggle_breakpoint(&mut self, phase: &'static Phase, line: usize) {
        if self.stops.lines.remove(&(phase.title, line)) {
            return;
        }
        let is_met = |line: &usize| self.timeline().is_some_and(|timeline| may_meet(timeline, phase, *line));
        let is_loop = ["while ", "for "].iter().any(|word| phase.code[line].trim_start().starts_with(word));
        let met = (line..if is_loop { phase.code.len() } else { line + 1 }).find(is_met);
        if met.is_none() {
            self.remark = Some("No step of this run is on that line.".into());
        }
        self.stops.lines.insert((phase.title, met.unwrap_or(line)));
    }
}

/// Whether a step is on a line of the present phase. It is, for all that is known, if finding out takes too long.
fn may_meet(timeline: &Timeline, phase: &'static Phase, line: usize) -> bool {
    let span = timeline.spans().into_iter().find(|span| span.steps.contains(&timeline.position()));
    let Some(span) = span.filter(|_| timeline.tick().is_none()) else { return true };
    let (mut timeline, deadline) = (timeline.clone(), Some(Instant::now() + 3 * BUDGET));
    let stops = Stops { lines: [(phase.title, line)].into(), subject: None };
    timeline.go_to(*span.steps.start(), None, deadline) == Halt::OutOfTime
        || timeline.cue().is_some_and(|cue| cue.line == line)
        || timeline.go_to(*span.steps.end(), Some(&stops), deadline) != Halt::Arrived
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Progress;
    use crate::scene::{Lab, Level};

    #[test]
    fn a_breakpoint_on_the_head_of_a_loop_stops_in_its_body() {
        let level = Level::read("scenes/navmesh/03-cones-of-sight.ron".as_ref()).unwrap();
        let mut timeline = Lab::Navmesh.study().timeline(&level, &Progress::default()).unwrap();
        timeline.seek(*timeline.steps().end());
        let phase = timeline.cue().unwrap().phase;
        let head = phase.code.iter().position(|line| line.starts_with("while")).unwrap();
        let mut debugger = Debugger::default();
        debugger.load(timeline.clone());
        debugger.toggle_breakpoint(phase, head);
        timeline.seek(1);
        assert_eq!(timeline.go_to(*timeline.steps().end(), Some(&debugger.stops), None), Halt::Stopped);
        assert!(timeline.cue().unwrap().line > head);
    }
}
