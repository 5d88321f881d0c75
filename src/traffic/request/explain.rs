use super::{Request, RequestEvent as Event, Stage};
use crate::machine::{Count, Cue, Explain, Layer, Num, Phase, Position, Probe, Reached, Role, Subject, View};
use crate::search::{Outcome, Reason, SEARCH_CODE, SearchEvent};
use crate::traffic::Finder;
use crate::traffic::layers::{NODE, PATH, node};

static ENDS: Phase = Phase {
    name: "Ends",
    title: "Join the graph",
    summary: "Finds the nodes that each end can really reach.",
    code: &[
        "if the line is clear: take it",
        "else:",
        "  find the nodes the start sees",
        "  find the nodes the goal sees",
    ],
};

static SEARCH: Phase = Phase {
    name: "A*",
    title: "A* on the graph",
    summary: "Searches from the goal back to the start, where the table does not serve.",
    code: SEARCH_CODE,
};

static READ: Phase = Phase {
    name: "Route",
    title: "Read the route",
    summary: "Each node knows what the rest costs, so the route reads off lane by lane.",
    code: &[
        "enter where ramp + rest is least",
        "until the goal's ramp is best:",
        "  take the lane that lowers rest",
        "leave the graph for the goal",
    ],
};

impl Finder {
    /// Draws the graph with its closed doors.
    pub(in crate::traffic) fn show(&self, view: &mut View) {
        self.graph().show(view);
        self.graph().show_closed(self.closed(), view);
    }

    /// Draws what the latest search has reached.
    pub(in crate::traffic) fn show_search(&self, event: SearchEvent, view: &mut View) {
        let at = |node: u32| self.graph().nodes().get(node as usize).map(|node| node.at);
        for visit in self.search.visits().all() {
            let Some((here, parent)) = at(visit.node).zip(at(visit.parent)) else { continue };
            let layer =
                if visit.closed { Layer::new("Searched", Role::Portal) } else { Layer::new("Open", Role::Open) };
            view.sketch.on(layer).dot(here);
            view.sketch.on(Layer::new("Searched", Role::Portal).weight(130)).line(here, parent);
        }
        view.sketch.on(Role::Current).dots(event.node().and_then(at).as_slice());
        self.search.tabulate(event, NODE, view);
    }
}

impl Request {
    fn result(&self) -> String {
        let (length, nodes) = (Num(self.answer.length()), self.route.as_ref().map(|route| route.lanes.len() + 1));
        match (self.answer.outcome, nodes) {
            (Outcome::Unreachable(Reason::Exhausted), _) => {
                "No route joins the start's nodes to the goal's. The path leads as near as the graph does.".into()
            }
            (Outcome::Unreachable(reason), _) => format!("There is no route: {reason}."),
            (_, None) => format!("The straight line is clear, so it is the route: {length} long."),
            (_, Some(nodes)) => {
                let how = if self.answer.expanded == 0 { "It was read from the table" } else { "It was searched for" };
                format!("The route is {length} long, by {}. {how}.", Count(nodes, "node"))
            }
        }
    }

    fn show_ramps(&self, end: usize, is_current: bool, view: &mut View) {
        let (graph, from) = (self.finder.graph(), self.ends[end]);
        for ramp in &self.ramps[end] {
            let way = [&[from], &ramp.turns[..], &[graph.at(ramp.node)]].concat();
            let layer = Layer::new("Ramps", Role::Good).weight(60).opacity(if is_current { 90 } else { 30 });
            view.sketch.on(layer).polyline(&way);
        }
        for to in self.finder.around(from).into_iter().map(|node| graph.at(node)).filter(|_| is_current) {
            view.sketch.on(if self.finder.is_clear(from, to) { Role::Good } else { Role::Bad }).dot(to);
        }
        view.variable(["nodes at the start", "nodes at the goal"][end], self.ramps[end].len());
    }
}

impl Explain for Request {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Straight(is_clear) => ENDS.line(usize::from(!is_clear)),
            Event::Ramps(end) => ENDS.line(2 + end),
            Event::Search(event) => event.cue(&SEARCH, NODE),
            Event::Read(next) => READ.line(2).touching(node(next)),
            Event::Finished => READ.line(3),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let graph = self.finder.graph();
        match *event {
            Event::Straight(false) => "The straight line is blocked, so the route must use the graph.".into(),
            Event::Ramps(end) => {
                let (name, ramps) = (["start", "goal"][end], &self.ramps[end]);
                let count = Count(ramps.len(), "node");
                if ramps.iter().all(|ramp| ramp.turns.is_empty()) {
                    format!("The {name} sees {count} among the {} nearest.", self.finder.around(self.ends[end]).len())
                } else {
                    format!("The {name} sees no node, but can walk round the walls to {count}.")
                }
            }
            Event::Search(event) if event.node() == Some(graph.nodes().len() as u32) => {
                let best = Num(event
                    .node()
                    .and_then(|start| self.finder.search.visits().get(start))
                    .map_or(0.0, |visit| visit.g));
                let ending =
                    if let SearchEvent::Arrived(_) = event { "Nothing open is cheaper" } else { "The search goes on" };
                format!("The start can be reached for {best}. {ending}.")
            }
            Event::Search(event) => self.finder.search.sentence(event, NODE),
            Event::Read(next) => match (&self.route, self.stage) {
                (Some(route), Stage::Read(done)) => {
                    let how = if done == 1 { "The best way onto the graph is at" } else { "The next lane leads to" };
                    format!("{how} node {next}, with {} of lanes to go.", Num(graph.length(&route.lanes[done - 1..])))
                }
                _ => self.result(),
            },
            Event::Straight(true) | Event::Finished => self.result(),
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        self.finder.show(view);
        match (*event, &self.route, self.stage) {
            (Event::Straight(false), ..) => _ = view.sketch.on(Role::Bad).polyline(&self.ends),
            (Event::Ramps(last), ..) => (0..=last).for_each(|end| self.show_ramps(end, end == last, view)),
            (Event::Search(event), ..) => {
                self.finder.show_search(event, view);
                for end in 0..2 {
                    self.show_ramps(end, false, view);
                }
            }
            (Event::Read(next), Some(route), Stage::Read(done)) => {
                for end in 0..2 {
                    self.show_ramps(end, false, view);
                }
                let (points, at) = (self.points(&self.ramps, route), self.finder.graph().at(next));
                let reached = points.iter().position(|point| *point == at).unwrap_or(0);
                view.sketch.on(PATH).polyline(&points[..=reached]);
                view.sketch.on(Role::Current).dot(at);
                view.variable("nodes read", done);
            }
            _ => {
                view.sketch.on(PATH).polyline(&self.answer.points).dots(&self.answer.points);
                view.total("Length", Num(self.answer.length()));
            }
        }
    }

    fn reached(&self, event: &Event) -> Vec<Reached> {
        let Event::Search(event) = *event else { return Vec::new() };
        let at = |node: u32| self.finder.graph().nodes().get(node as usize).map_or(self.ends[0], |node| node.at);
        self.finder.search.reached(event, NODE, |visit| at(visit.node).in_space()).into_iter().collect()
    }

    fn bytes(&self) -> usize {
        self.finder.bytes()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.finder.graph().pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.finder.graph().describe(subject, view);
        if self.answer.expanded > 0 && subject.kind == NODE {
            self.finder.search.describe(subject.id, view);
        }
    }
}
