use super::{Build, BuildEvent as Event, Origin, Stage, TooDense, Verdict};
use crate::machine::{At, Count, Cue, Explain, Num, Phase, Probe, Role, Subject, View};
use crate::traffic::layers::{self, LINKS, NODE, NODES, node};

static PLACE: Phase = Phase {
    name: "Nodes",
    title: "Place the nodes",
    summary: "Puts nodes where routes turn or squeeze through.",
    code: &[
        "take the nodes that are given",
        "for each seed, narrowest first:",
        "  if it sees a node nearby: skip",
        "  the middle of an opening",
        "  before and behind a doorway",
        "  off a corner",
        "  on open ground",
    ],
};

static LINK: Phase = Phase {
    name: "Links",
    title: "Link the nodes",
    summary: "Tries each pair against the rules, and keeps the links that are of use.",
    code: &[
        "for each pair, nearest first:",
        "  if out of range: refuse",
        "  if out of sight: refuse",
        "  if the way is narrow: refuse",
        "  if a route is as good: skip",
        "  else: link them",
    ],
};

static MEND: Phase = Phase {
    name: "Mend",
    title: "Mend the gaps",
    summary: "Makes the graph join whatever the floor joins.",
    code: &[
        "give each triangle to a node",
        "for each two whose ground meets:",
        "  if a route is short: go on",
        "  if the way is narrow: go on",
        "  else: lay nodes along it",
    ],
};

static SURVEY: Phase = Phase {
    name: "Survey",
    title: "Survey the graph",
    summary: "Finds the choke points, and chains lanes into highways.",
    code: &[
        "for each narrowest node:",
        "  bar the way across it",
        "  if there is a way round: go on",
        "  else: it is a choke point",
        "split each link into two lanes",
        "chain lanes between junctions",
    ],
};

impl Build {
    fn judgement(&self, [a, b]: [u32; 2], verdict: Verdict) -> String {
        let (length, rules) = (self.draft.at(a).distance(self.draft.at(b)), self.plan.rules);
        let outcome = match verdict {
            Verdict::TooFar => format!("beyond the range of {}: refused", Num(rules.range)),
            Verdict::Blocked => "but they do not see each other: refused".into(),
            Verdict::TooNarrow(width) => {
                format!("but the way is {} wide where {} is needed: refused", Num(width), Num(rules.width))
            }
            Verdict::Needless(route) => format!(
                "and a link is legal, but a route of {} is only {:.0}% longer: left out",
                Num(route),
                100.0 * (route / length - 1.0).max(0.0)
            ),
            Verdict::Linked => "in range and in sight, and the way is wide enough: linked".into(),
        };
        format!("Nodes {a} and {b} are {} apart, {outcome}.", Num(length))
    }

    fn show_pair(&self, pair: [u32; 2], verdict: Verdict, view: &mut View) {
        let (way @ [from, to], floor) = (pair.map(|node| self.draft.at(node)), &self.plan.floor);
        view.drawn_variable("pair", format!("{} – {}", pair[0], pair[1]), Role::Current);
        view.variable("length", Num(from.distance(to)));
        view.variable("range", Num(self.plan.rules.range));
        view.variable("least width", Num(self.plan.rules.width));
        let (role, word) = match verdict {
            Verdict::TooFar => {
                view.sketch.on(Role::Guide).circle(from, self.plan.rules.range);
                (Role::Bad, "too far")
            }
            Verdict::Blocked => {
                view.sketch.on(Role::Bad).dot(floor.reach(from, to));
                (Role::Bad, "out of sight")
            }
            Verdict::TooNarrow(_) => {
                let ([left, right], side) = (floor.room(way, self.plan.rules.width), (to - from).normalize().perp());
                let (left, right) = (-side * (left + floor.radius), side * (right + floor.radius));
                view.sketch.on(Role::Bad).fan(&[from + left, to + left, to + right, from + right]);
                (Role::Bad, "too narrow")
            }
            Verdict::Needless(_) => {
                view.sketch.on(Role::Good).polyline(&self.draft.last_route());
                (Role::Guide, "needless")
            }
            Verdict::Linked => (Role::Good, "linked"),
        };
        view.sketch.on(role).line(from, to).label(from.midpoint(to), word);
        view.sketch.on(Role::Current).dots(&way);
    }
}

impl Explain for Build {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Given(_) => PLACE.line(0),
            Event::Crowded(_, rival) => PLACE.line(2).touching(node(rival)),
            Event::Placed(new, origin) => PLACE
                .line(match origin {
                    Origin::Opening(_) => 3,
                    Origin::Porch(_) => 4,
                    Origin::Corner => 5,
                    Origin::Open => 6,
                })
                .touching(node(new)),
            Event::Judged([_, second], verdict) => LINK
                .line(match verdict {
                    Verdict::TooFar => 1,
                    Verdict::Blocked => 2,
                    Verdict::TooNarrow(_) => 3,
                    Verdict::Needless(_) => 4,
                    Verdict::Linked => 5,
                })
                .touching(node(second)),
            Event::Joined([first, _]) => MEND.line(2).touching(node(first)),
            Event::Impassable([first, _]) => MEND.line(3).touching(node(first)),
            Event::Mended([first, _], _) => MEND.line(4).touching(node(first)),
            Event::Choke(narrow, is_choke) => SURVEY.line(2 + usize::from(is_choke)).touching(node(narrow)),
            Event::Finished => SURVEY.line(5),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        match *event {
            Event::Given(0) => "No node is given, by hand or by a place.".into(),
            Event::Given(count) => format!("Took the {} given by hand or by places.", Count(count, "node")),
            Event::Crowded(at, rival) => format!("The seed at {} sees node {rival} nearby, so it is skipped.", At(at)),
            Event::Placed(new, origin) => {
                let place = match origin {
                    Origin::Opening(width) => format!("in the middle of an opening {} wide", Num(width)),
                    Origin::Porch(door) => format!("in line with the doorway at {}", At(door)),
                    Origin::Corner => "off a corner".into(),
                    Origin::Open => "on open ground".into(),
                };
                format!("Node {new} goes at {}, {place}.", At(self.draft.at(new)))
            }
            Event::Judged(pair, verdict) => self.judgement(pair, verdict),
            Event::Joined([a, b]) => format!("The ground of nodes {a} and {b} meets, and a short route joins them."),
            Event::Impassable([a, b]) => format!("The ground of nodes {a} and {b} meets, but the way is too narrow."),
            Event::Mended([a, b], count) => format!(
                "The ground of nodes {a} and {b} meets, yet no short route joined them. Now one does, by {}.",
                Count(count, "new node")
            ),
            Event::Choke(narrow, is_choke) => {
                let [a, b] = self.spans[narrow as usize];
                let finding = if is_choke { "no way round is near: a choke point" } else { "a way round is near" };
                format!("The way is {} wide at node {narrow}, and {finding}.", Num(a.distance(b)))
            }
            Event::Finished => match &self.stage {
                Stage::Done(Ok(graph)) => format!(
                    "The graph has {} and {}, which chain into {}.",
                    Count(graph.nodes().len(), "node"),
                    Count(graph.lanes().len(), "lane"),
                    Count(graph.highways().len(), "highway")
                ),
                _ => format!("There is no graph: {TooDense}."),
            },
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        if let Stage::Done(Ok(graph)) = &self.stage {
            return graph.show(view);
        }
        let (draft, all) = (&self.draft, 0..self.draft.points().len() as u32);
        let links = all.flat_map(|a| draft.neighbours(a).iter().filter(move |b| a < **b).map(move |b| [a, *b]));
        let drawn = view.sketch.on(LINKS).segments(links.map(|pair| pair.map(|node| draft.at(node)))).lines.len();
        view.sketch.on(NODES).dots(draft.points());
        for site in &self.sites {
            layers::mark(site, draft.at(site.node), &mut view.sketch);
        }
        view.total("Nodes", draft.points().len());
        view.total("Links", drawn);
        match *event {
            Event::Placed(new, _) => _ = view.sketch.on(Role::Current).dot(draft.at(new)),
            Event::Crowded(at, rival) => _ = view.sketch.on(Role::Bad).dot(at).line(at, draft.at(rival)),
            Event::Judged(pair, verdict) => self.show_pair(pair, verdict, view),
            Event::Joined(pair) | Event::Impassable(pair) | Event::Mended(pair, _) => {
                if let Stage::Mend(borders, done) = &self.stage {
                    view.sketch.on(Role::Rough).polyline(&borders.0[done - 1].1);
                }
                match *event {
                    Event::Joined(_) => view.sketch.on(Role::Good).polyline(&draft.last_route()),
                    Event::Mended(_, count) => {
                        view.sketch.on(Role::Good).dots(&draft.points()[draft.points().len() - count..])
                    }
                    _ => view.sketch.on(Role::Bad),
                };
                view.sketch.on(Role::Current).dots(&pair.map(|node| draft.at(node)));
            }
            Event::Choke(narrow, is_choke) => {
                view.sketch.on(Role::Current).dot(draft.at(narrow)).polyline(&self.spans[narrow as usize]);
                view.sketch.on(Role::Good).polyline(&if is_choke { Vec::new() } else { draft.last_route() });
            }
            Event::Given(_) | Event::Finished => {}
        }
    }

    fn bytes(&self) -> usize {
        160 * self.draft.points().len() + size_of_val(&self.sites[..])
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        probe.nearest(NODE, (0..).zip(self.draft.points().iter().copied()))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Stage::Done(Ok(graph)) = &self.stage {
            graph.describe(subject, view);
        } else if let Some(at) = self.draft.points().get(subject.id as usize).filter(|_| subject.kind == NODE) {
            view.variable("at", At(*at));
            view.variable("links", self.draft.neighbours(subject.id).len());
            view.sketch.on(Role::Selected).dot(*at);
        }
    }
}
