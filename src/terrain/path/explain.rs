use glam::DVec3;

use super::{PathEvent as Event, Pathfinder};
use crate::geometry::polyline_length;
use crate::machine::{At, Count, Cue, Explain, Layer, Num, Phase, Probe, Reached, Role, Subject, View};
use crate::search::{Outcome, SEARCH_CODE, Tug};
use crate::terrain::layers::{JAGGED, NODE, OPEN, PATH, SEARCHED};
use crate::terrain::{Footing, Naive};

static LOCATE: Phase = Phase {
    name: "Locate",
    title: "Stand the ends",
    summary: "Finds the floor that each end is really on.",
    code: &["stand each end on its own floor", "if their islands differ: refuse,", "  and aim as near as can be"],
};

static A_STAR: Phase =
    Phase { name: "A*", title: "A* over nodes", summary: "Finds the shortest way along the links.", code: SEARCH_CODE };

static RESULT: Phase = Phase {
    name: "Path",
    title: "The path on the ground",
    summary: "Straight from above, and draped over the ground.",
    code: &["return the path"],
};

impl Pathfinder {
    fn drawn(&self, turns: &[Footing]) -> Vec<DVec3> {
        self.ground().draped(turns).into_iter().map(|at| self.ground().lifted(at)).collect()
    }

    fn located(&self) -> String {
        let Some([start, goal]) = self.ends.map(|ends| ends.map(|end| At(self.ground().position(end)))) else {
            return "There is nowhere that this agent can stand.".into();
        };
        match (self.outcome, self.ground().settings().naive) {
            (_, Some(Naive::NearestNode | Naive::NearestFromAbove)) => {
                format!(
                    "The naive rule takes an agent at {} to be at the node at {start}, and asks nothing about islands.",
                    At(self.asked[0])
                )
            }
            (Outcome::Unreachable(reason), _) => {
                format!("Refused at once: {reason}. The path will lead to {goal}, the nearest that can be reached.")
            }
            _ => format!("The start stands at {start} and the goal at {goal}, on one island."),
        }
    }

    fn show_search(&self, view: &mut View, opacity: u16) {
        let place = |node: u32| self.ground().lifted(self.ground().nodes()[node as usize].position);
        for visit in self.search.visits().all() {
            view.sketch.on(SEARCHED.opacity(opacity)).line(place(visit.parent), place(visit.node));
            if !visit.closed {
                view.sketch.on(OPEN.opacity(opacity)).dot(place(visit.node));
            }
        }
    }
}

impl Explain for Pathfinder {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Located => LOCATE.line(0),
            Event::Searched(event) => event.cue(&A_STAR, NODE),
            Event::Tugged(tug) => tug.cue(),
            Event::Finished => RESULT.line(0),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let place =
            |footing: Option<Footing>| At(footing.map_or(DVec3::ZERO, |footing| self.ground().position(footing)));
        match *event {
            Event::Located => self.located(),
            Event::Searched(event) => self.search.sentence(event, NODE),
            Event::Tugged(Tug::Further) => {
                "The whole body can walk straight to that point, so a later one is tried.".into()
            }
            Event::Tugged(Tug::Nearer) => {
                format!(
                    "The straight walk fails at {}, so an earlier point is tried.",
                    place(self.tried.and_then(|(_, stop)| stop))
                )
            }
            Event::Tugged(Tug::Anchored) => format!(
                "The furthest point that can be walked to, {}, is the new anchor.",
                place(self.pull.taut().last().copied())
            ),
            Event::Tugged(Tug::Tight) => {
                format!(
                    "Pull {} has reached the end. The path is now {} long.",
                    self.pull.pulls(),
                    Num(polyline_length(&self.drawn(self.pull.slack())))
                )
            }
            Event::Finished => {
                let (length, expanded) = (Num(self.path().length()), Count(self.search.expanded(), "expansion"));
                match self.outcome {
                    Outcome::Found => format!(
                        "The path is {length} long, with {}, after {expanded}.",
                        Count(self.turns.len().saturating_sub(2), "turn")
                    ),
                    Outcome::Unreachable(reason) => {
                        format!("No path, after {expanded}: {reason}. This one leads as near as can be.")
                    }
                    Outcome::GaveUp => {
                        format!("The search gave up after its budget of {}.", Count(self.spent as usize, "step"))
                    }
                }
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        let ground = self.ground();
        view.sketch.include(ground.sketch());
        let ends = self.ends.iter().flatten().map(|end| ground.position(*end));
        view.sketch.on(Role::Guide).segments(self.asked.into_iter().zip(ends).map(<[_; 2]>::from));
        match *event {
            Event::Located => {
                for (end, (name, role)) in
                    self.ends.iter().flatten().zip([("start", Role::Start), ("goal", Role::Goal)])
                {
                    view.drawn_variable(name, At(ground.position(*end)), role);
                    view.sketch.on(Role::Current).dot(ground.lifted(ground.position(*end)));
                }
            }
            Event::Searched(step) => {
                self.show_search(view, 100);
                self.search.tabulate(step, NODE, view);
                let way = step.node().into_iter().flat_map(|node| self.search.visits().chain(node));
                let way: Vec<_> =
                    way.map(|visit| ground.lifted(ground.nodes()[visit.node as usize].position)).collect();
                view.sketch.on(Layer::from(Role::Current)).polyline(&way).dots(&way[..way.len().min(1)]);
            }
            Event::Tugged(_) => {
                view.variable("pulls done", self.pull.pulls());
                view.sketch.on(JAGGED).polyline(&self.drawn(self.pull.slack()));
                view.sketch.on(PATH).polyline(&self.drawn(self.pull.taut()));
                if let Some(([from, to], stop)) = self.tried {
                    let walked = self.drawn(&[from, stop.unwrap_or(to)]);
                    view.sketch
                        .on(if stop.is_some() { Role::Bad } else { Role::Good })
                        .polyline(&walked)
                        .dots(&walked[walked.len() - 1..]);
                    view.sketch.on(Role::Guide).line(walked[walked.len() - 1], ground.lifted(ground.position(to)));
                }
            }
            Event::Finished => {
                self.show_search(view, 40);
                view.drawn_variable("length", Num(self.path().length()), PATH.role);
                view.total("Expanded", self.search.expanded());
                view.sketch.on(PATH).polyline(&self.drawn(&self.turns));
            }
        }
    }

    fn reached(&self, event: &Event) -> Vec<Reached> {
        let Event::Searched(event) = *event else { return Vec::new() };
        let nodes = self.ground().nodes();
        self.search.reached(event, NODE, |visit| nodes[visit.node as usize].position).into_iter().collect()
    }

    fn bytes(&self) -> usize {
        self.search.bytes() + 3 * size_of_val(&self.turns[..])
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.ground().pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.ground().describe(subject, view);
        if let Some(node) = self.ground().spot(subject).and_then(|spot| self.ground().node_of(spot)) {
            self.search.describe(node, view);
        }
    }
}
