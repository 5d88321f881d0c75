use glam::DVec3;

use super::sights::Sights;
use super::{Algorithm, Bend, PathEvent as Event, Pathfinder};
use crate::flight::Sight;
use crate::flight::layers::{BLOCKED, CLEAR, JAGGED, LEAF, OPEN, PARENTS, PATH, SEARCHED};
use crate::geometry::polyline_length;
use crate::machine::{At, Count, Cue, Explain, Fate, Num, Phase, Probe, Reached, Role, Subject, Timeline, View};
use crate::search::{Outcome, PULLS, SEARCH_CODE, SearchEvent, Tug};

static LOCATE: Phase = Phase {
    name: "Locate",
    title: "Place the ends",
    summary: "Puts the start and the goal in free space, on one island.",
    code: &[
        "move each end to free space",
        "if their islands differ:",
        "  aim as near as can be reached",
        "if the start sees the goal: done",
    ],
};

static A_STAR: Phase = Phase {
    name: "A*",
    title: "A* over leaves",
    summary: "Finds a way from leaf to neighbouring leaf.",
    code: SEARCH_CODE,
};

static THETA: Phase = Phase {
    name: "Theta*",
    title: "Theta*",
    summary: "A* in which a leaf takes its parent's parent, if that can see it.",
    code: &[
        "while a node is open:",
        "  take the one with least f",
        "  if it is the goal: stop",
        "  for each neighbour not closed:",
        "    skip here if the parent sees it",
        "    if it is new: open it",
        "    else if cheaper: reparent it",
        "    else: keep its old way",
        "no node is left",
    ],
};

static LAZY_THETA: Phase = Phase {
    name: "Lazy Theta*",
    title: "Lazy Theta*",
    summary: "Theta* that tests a line of sight only when it takes the leaf.",
    code: &[
        "while a node is open:",
        "  take least f; mend it if unseen",
        "  if it is the goal: stop",
        "  for each neighbour not closed:",
        "    assume that the parent sees it",
        "    if it is new: open it",
        "    else if cheaper: reparent it",
        "    else: keep its old way",
        "no node is left",
    ],
};

static TRACE: Phase = Phase {
    name: "Trace",
    title: "Read off the way",
    summary: "Follows the parent links out from where the searches met.",
    code: &["follow parents to each end"],
};

static SMOOTH: Phase = Phase {
    name: "Smooth",
    title: "Fit curves",
    summary: "Bends each leg as far as the volume allows.",
    code: &[
        "for each leg:",
        "  lay a cubic curve along it",
        "  if it is clear: keep it",
        "  else: halve its handles, retry",
        "  if they are tiny: stay straight",
    ],
};

static RESULT: Phase = Phase {
    name: "Path",
    title: "The path",
    summary: "From the true start to the true goal.",
    code: &["return the path"],
};

/// The debugger stays quick by drawing only this many of the newest visits on each side.
const MOST_DRAWN: usize = 50_000;

impl Pathfinder {
    fn placed(&self, points: &[DVec3]) -> Vec<DVec3> {
        points.iter().map(|at| self.volume().frame().to_level(*at)).collect()
    }

    fn length_of(&self, points: &[DVec3]) -> Num {
        Num(polyline_length(points) * self.volume().frame().cell())
    }

    fn sights_of(&self, event: &Event) -> &Sights {
        if let Event::Searched { side, .. } = event { &self.searches[*side].graph.sights } else { &self.sights }
    }

    fn latest_sight(&self, event: &Event) -> String {
        let frame = self.volume().frame();
        match self.sights_of(event).recent().next() {
            Some(Sight { hit: Some(hit), .. }) => format!("is blocked at {}", At(frame.to_level(hit))),
            _ => "is clear".into(),
        }
    }

    fn located(&self) -> String {
        let [start, goal] = self.ends.map(At);
        match self.outcome {
            Outcome::Unreachable(reason) if self.searches[0].visits().all().is_empty() => format!("No path: {reason}."),
            Outcome::Unreachable(reason) => {
                format!("No search is needed to know that {reason}. The path will lead to {goal} instead.")
            }
            _ if self.snapped => {
                format!("An end lay outside free space and was moved. The path runs from {start} to {goal}.")
            }
            _ => format!("The start, {start}, and the goal, {goal}, are free and on one island."),
        }
    }

    fn show_searches(&self, view: &mut View, opacity: u16) {
        let frame = self.volume().frame();
        for visits in self.searches.iter().map(|search| search.visits()) {
            let newest = &visits.all()[visits.all().len().saturating_sub(MOST_DRAWN)..];
            for (layer, closed) in [(SEARCHED, true), (OPEN, false)] {
                let boxes =
                    newest.iter().filter(|visit| visit.closed == closed).map(|visit| frame.bounds_of(visit.place.cube));
                view.sketch.on(layer.weight(70).opacity(opacity)).boxes.extend(boxes);
            }
            let links =
                newest.iter().filter_map(|visit| Some([visits.get(visit.parent)?.place.point, visit.place.point]));
            view.sketch.on(PARENTS.opacity(opacity)).segments(links.map(|ends| ends.map(|at| frame.to_level(at))));
        }
    }

    fn show_sights(&self, event: &Event, is_new: bool, view: &mut View) {
        let frame = self.volume().frame();
        for (age, Sight { from, to, hit }) in self.sights_of(event).recent().enumerate() {
            let opacity = if age == 0 && is_new { 100 } else { 25 };
            let [from, to] = [from, to].map(|at| frame.to_level(at));
            match hit.map(|at| frame.to_level(at)) {
                None => _ = view.sketch.on(CLEAR.opacity(opacity)).line(from, to),
                Some(hit) => {
                    view.sketch.on(BLOCKED.opacity(opacity)).line(from, hit).dot(hit);
                    view.sketch.on(BLOCKED.weight(50).opacity(opacity / 2)).line(hit, to);
                }
            }
        }
    }
}

impl Explain for Pathfinder {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Located => LOCATE.line(0),
            Event::Looked(_) => LOCATE.line(3),
            Event::Searched { algorithm: Algorithm::Theta, event, .. } => event.cue(&THETA, LEAF),
            Event::Searched { algorithm: Algorithm::LazyTheta, event, .. } => event.cue(&LAZY_THETA, LEAF),
            Event::Searched { event, .. } => event.cue(&A_STAR, LEAF),
            Event::Traced => TRACE.line(0),
            Event::Tugged(tug) => tug.cue(),
            Event::Bent(bend) => SMOOTH.line(2 + bend as usize),
            Event::Finished => RESULT.line(0),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let sight = self.latest_sight(event);
        match *event {
            Event::Located => self.located(),
            Event::Looked(true) => "The straight line to the goal is clear, so there is nothing to search for.".into(),
            Event::Looked(false) => format!("The straight line to the goal {sight}."),
            Event::Searched { side, event, tested, .. } => {
                let whose = if self.options().both_ends { ["(From the start) ", "(From the goal) "][side] } else { "" };
                let test = if tested { format!(" The shortcut {sight}.") } else { String::new() };
                format!("{whose}{}{test}", self.searches[side].sentence(event, LEAF))
            }
            Event::Traced => {
                let how = match self.meeting {
                    Some((leaf, _)) if self.options().both_ends => format!("The searches met in leaf {leaf}"),
                    Some(_) => "The search reached the goal".into(),
                    None => "The budget ran out".into(),
                };
                format!(
                    "{how}. The parent links give {}, {} long.",
                    Count(self.points.len(), "point"),
                    self.length_of(&self.points)
                )
            }
            Event::Tugged(Tug::Further) => "The anchor sees that point, so a later one is tried.".into(),
            Event::Tugged(Tug::Nearer) => format!("The line from the anchor {sight}, so an earlier point is tried."),
            Event::Tugged(Tug::Anchored) => {
                let anchor = self.pull.taut().last().map_or(DVec3::ZERO, |at| self.volume().frame().to_level(*at));
                format!("The furthest point seen, {}, is the new anchor.", At(anchor))
            }
            Event::Tugged(Tug::Tight) => {
                format!(
                    "Pull {} of at most {PULLS} has reached the end. The path is now {} long.",
                    self.pull.pulls(),
                    self.length_of(self.pull.slack())
                )
            }
            Event::Bent(Bend::Fits) => format!("The curve along leg {} is clear, and is kept.", self.spline.leg),
            Event::Bent(Bend::Tightened) => {
                format!("The curve along leg {} {sight}, so its handles are halved.", self.spline.leg + 1)
            }
            Event::Bent(Bend::Straight) => {
                format!("Even a tight curve {sight}, so leg {} stays straight.", self.spline.leg)
            }
            Event::Finished => format!(
                "The path is {} long, with {}, after {} and {}.",
                self.length_of(&self.points),
                Count(self.points.len().saturating_sub(2), "turn"),
                Count(self.expanded(), "expansion"),
                Count(self.sight_tests(), "sight test")
            ),
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        let (frame, points) = (self.volume().frame(), self.placed(&self.points));
        self.show_searches(view, if matches!(event, Event::Searched { .. }) { 100 } else { 35 });
        match *event {
            Event::Located | Event::Looked(_) => {
                view.drawn_variable("start", At(self.ends[0]), Role::Start);
                view.drawn_variable("goal", At(self.ends[1]), Role::Goal);
                view.sketch.on(Role::Guide).segments(self.asked.into_iter().zip(self.ends).map(<[_; 2]>::from));
                self.show_sights(event, true, view);
            }
            Event::Searched { side, event: step, tested, .. } => {
                let search = &self.searches[side];
                search.tabulate(step, LEAF, view);
                let current = search.current().map(|visit| frame.bounds_of(visit.place.cube));
                view.sketch.on(Role::Current).boxes.extend(current);
                if let Some(visit) = step.node().and_then(|node| search.visits().get(node)) {
                    let way: Vec<_> =
                        search.visits().chain(visit.node).map(|visit| frame.to_level(visit.place.point)).collect();
                    view.sketch.on(JAGGED).polyline(&way);
                    let role = if matches!(step, SearchEvent::Kept { .. }) { Role::Bad } else { Role::Current };
                    view.sketch.on(role).dots(&way[..1]);
                }
                self.show_sights(event, tested, view);
                view.totals.clear();
            }
            Event::Traced => _ = view.sketch.on(JAGGED).polyline(&points).dots(&points),
            Event::Tugged(_) => {
                let [slack, taut] = [self.pull.slack(), self.pull.taut()].map(|points| self.placed(points));
                view.variable("pulls done", self.pull.pulls());
                view.drawn_variable("length", self.length_of(self.pull.slack()), JAGGED.role);
                view.sketch.on(JAGGED).polyline(&slack).dots(&slack);
                view.sketch.on(PATH).polyline(&taut).dots(&taut);
                self.show_sights(event, true, view);
            }
            Event::Bent(_) => {
                let controls = self.placed(&self.spline.controls);
                view.variable("handles", format!("{:.0}%", 100.0 * self.spline.tension));
                view.sketch.on(JAGGED).polyline(&points);
                view.sketch.on(PATH).polyline(&self.placed(&self.spline.points));
                view.sketch.on(Role::Guide).polyline(&controls).dots(&controls);
                view.sketch.on(Role::Current).polyline(&self.placed(&self.spline.curve()));
                self.show_sights(event, true, view);
            }
            Event::Finished => {
                view.drawn_variable("length", self.length_of(&self.points), PATH.role);
                view.sketch.on(PATH).polyline(&points);
            }
        }
        view.total("Expanded", self.expanded());
        view.total("Sight tests", self.sight_tests());
    }

    fn reached(&self, event: &Event) -> Vec<Reached> {
        let reached = |side: usize, event| {
            let (kind, frame) = ([LEAF, "backward leaf"][side], self.volume().frame());
            self.searches[side].reached(event, kind, |visit| frame.to_level(visit.place.point))
        };
        let node = match (*event, self.meeting) {
            // It is not a step of either search that ends them, but their meeting.
            (Event::Searched { side, event, .. }, _) => reached(side, event)
                .map(|node| if node.fate == Fate::Arrived { Reached { fate: Fate::Taken, ..node } } else { node }),
            (Event::Traced, Some((leaf, _))) => reached(0, SearchEvent::Arrived(leaf)),
            _ => None,
        };
        node.into_iter().collect()
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.searches.iter().map(|search| search.bytes()).sum::<usize>()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let frame = self.volume().frame();
        let visits = self.searches.iter().flat_map(|search| search.visits().all());
        probe.nearest(LEAF, visits.map(|visit| (visit.node, frame.to_level(visit.place.point))))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.volume().describe(subject, view);
        let search = self.searches.iter().find(|search| search.visits().get(subject.id).is_some());
        if let Some(search) = search.filter(|_| subject.kind == LEAF) {
            search.describe(subject.id, view);
        }
    }

    fn step_into(&self, subject: Subject) -> Option<Timeline> {
        self.volume().step_into(subject)
    }
}
