use glam::DVec2;

use super::{Cone, Node, Polyanya, PolyanyaEvent as Event, Root};
use crate::geometry::nearest_on_segment;
use crate::machine::{
    At, Branch, Count, Cue, Explain, Fate, Layer, Num, Phase, Position, Probe, Reached, Role, Row, Sketch, Subject,
    Table, Tree, View,
};
use crate::navmesh::layers::{CORNER, OPEN, PARENTS, PATH, SEARCHED, TRIANGLE};

static POLYANYA: Phase = Phase {
    name: "Polyanya",
    title: "Polyanya",
    summary: "Follows cones of sight to the shortest path.",
    code: &[
        "cast cones all round the start",
        "while least f < best path:",
        "  if it is a corner:",
        "    cast cones into its shadow",
        "  else take the cone, and cross:",
        "    sees the goal: note the path",
        "    one way on: keep crossing",
        "    two ways on: open both",
        "    no way on: drop it",
        "the best path is the shortest",
    ],
};

const CONE: &str = "cone";
const CURRENT: Layer = Layer::new("Cone", Role::Current);
const ROOTS: Layer = Layer::new("Roots", Role::Portal).weight(80);

impl Polyanya {
    fn root(&self, root: u32) -> Root {
        self.roots[root as usize]
    }

    fn interval_ends(&self, cone: Cone) -> [DVec2; 2] {
        self.interval(cone).ends.map(|end| end + self.root(cone.root).at)
    }

    /// The cost to a node's root, and the least that remains from there.
    fn costs(&self, node: Node) -> (f64, f64) {
        let root = node.root();
        let (g, to_goal) = (self.root(root).g, self.ends[1].at - self.root(root).at);
        (g, if let Node::Cone(cone) = node { self.interval(cone).way_to(to_goal) } else { to_goal.length() })
    }

    fn subject(&self, id: u32) -> Subject {
        match self.nodes[id as usize] {
            Node::Corner { root, .. } => Subject { kind: CORNER, id: self.root(root).vertex.unwrap_or_default() },
            Node::Cone(_) => Subject { kind: CONE, id },
        }
    }

    fn is_live(&self, id: u32) -> bool {
        !self.is_superseded(self.nodes[id as usize])
    }

    fn open_cones(&self) -> impl Iterator<Item = (u32, Cone)> {
        self.open.iter().filter_map(|(_, id)| match self.nodes[id as usize] {
            Node::Cone(cone) if self.is_live(id) => Some((id, cone)),
            _ => None,
        })
    }

    /// The cones that were opened last from the current root, with a filter on where they leave from.
    fn newest_cones(&self, left_from: impl Fn(u32) -> bool) -> Vec<Cone> {
        let newest =
            self.nodes.iter().rev().filter_map(|node| if let Node::Cone(cone) = node { Some(*cone) } else { None });
        let is_new = |cone: &Cone| {
            cone.root == self.cone.root && self.mesh.twin(cone.entry).is_some_and(|exit| left_from(exit.triangle()))
        };
        newest.take_while(is_new).collect()
    }

    /// The cones that the step opened.
    fn opened(&self, event: Event) -> Vec<Cone> {
        match event {
            Event::Began | Event::Turned(_) => self.newest_cones(|_| true),
            Event::Split(triangle) => self.newest_cones(|from| from == triangle).into_iter().take(2).collect(),
            _ => Vec::new(),
        }
    }

    fn draw_cone(&self, sketch: &mut Sketch, layer: Layer, cone: Cone) {
        let (root, [left, right]) = (self.root(cone.root).at, self.interval_ends(cone));
        sketch.on(layer.weight(45)).triangle([root, left, right]).polyline(&[left, root, right]);
        sketch.on(layer.weight(130)).line(left, right);
    }

    fn add_costs(&self, node: Node, view: &mut View) {
        let (g, h) = self.costs(node);
        view.variable("g, to the root", Num(g));
        view.variable("h, at least", Num(h));
        view.variable("f", Num(g + h));
    }

    fn root_subject(&self, root: u32) -> Subject {
        self.root(root).vertex.map_or(Subject { kind: "start", id: 0 }, |id| Subject { kind: CORNER, id })
    }

    fn taken_root(&self, root: u32) -> Reached {
        let Root { at, g, vertex, parent } = self.root(root);
        let (subject, parent) = (self.root_subject(root), vertex.map(|_| self.root_subject(parent)));
        let h = at.distance(self.ends[1].at);
        Reached { subject, parent, fate: Fate::Taken, at: at.in_space(), area: Vec::new(), g, h }
    }

    fn reached_cone(&self, id: u32, fate: Fate) -> Option<Reached> {
        let Node::Cone(cone) = self.nodes[id as usize] else { return None };
        let ([left, right], (g, h)) = (self.interval_ends(cone), self.costs(Node::Cone(cone)));
        let area = [self.root(cone.root).at, left, right].map(Position::in_space).into();
        let (subject, parent) = (self.subject(id), Some(self.root_subject(cone.root)));
        Some(Reached { subject, parent, fate, at: left.lerp(right, 0.5).in_space(), area, g, h })
    }

    fn show_open(&self, view: &mut View) {
        view.sketch.on(OPEN).segments(self.open_cones().map(|(_, cone)| self.interval_ends(cone)));
        let (first, total) = self.open.first(Table::MAX_ROWS, |_, id| self.is_live(id));
        let rows = first.into_iter().map(|(f, id)| {
            let (g, h) = self.costs(self.nodes[id as usize]);
            let cells = vec![self.subject(id).to_string(), Num(g).to_string(), Num(h).to_string(), Num(f).to_string()];
            Row { cells, subject: Some(self.subject(id)), current: false }
        });
        view.tables.push(Table::new(&["Open", "g", "h", "f"], total, rows));
    }
}

impl Explain for Polyanya {
    fn cue(event: &Event) -> Cue {
        let (line, kind, id) = match *event {
            Event::Began => return POLYANYA.line(0),
            Event::Turned(vertex) => (3, CORNER, vertex),
            Event::Took(node) => (4, CONE, node),
            Event::Arrived(triangle) => (5, TRIANGLE, triangle),
            Event::Passed(triangle) => (6, TRIANGLE, triangle),
            Event::Split(triangle) => (7, TRIANGLE, triangle),
            Event::Blocked(triangle) => (8, TRIANGLE, triangle),
            Event::Finished => return POLYANYA.line(9),
        };
        POLYANYA.line(line).touching(Subject { kind, id })
    }

    fn sentence(&self, event: &Event) -> String {
        let (root, opened) = (self.root(self.cone.root), self.opened(*event).len());
        let (at, cones) = (At(root.at), Count(opened, CONE));
        match *event {
            Event::Began => format!("The start, {at}, is the first root. It casts {cones} through the edges round it."),
            Event::Turned(vertex) => {
                format!(
                    "Corner {vertex} at {at} is cheapest, reached for {}. As a root it casts {cones} into its shadow.",
                    Num(root.g)
                )
            }
            Event::Took(id) => {
                let (g, h) = self.costs(Node::Cone(self.cone));
                format!(
                    "Cone {id}, from {at}, is cheapest: {} to its root + at least {} to go = {}.",
                    Num(g),
                    Num(h),
                    Num(g + h)
                )
            }
            Event::Passed(triangle) => {
                let [left, right] = self.interval_ends(self.cone);
                format!(
                    "The cone crosses triangle {triangle}, and has one way on: an interval {} wide.",
                    Num(left.distance(right))
                )
            }
            Event::Split(triangle) => {
                let fate = [
                    "Shorter ways are known to both halves",
                    "One half opens; a shorter way is known to the other",
                    "Both halves open",
                ];
                format!(
                    "The cone splits at {} in triangle {triangle}. {}.",
                    At(self.mesh.ends(self.cone.entry.previous())[0]),
                    fate[opened.min(2)]
                )
            }
            Event::Blocked(triangle) => {
                format!("The cone ends in triangle {triangle}: beyond it are only walls or dead ends.")
            }
            Event::Arrived(triangle) => {
                let length = Num(root.g + root.at.distance(self.ends[1].at));
                format!("The cone holds the goal, in triangle {triangle}. That is a path of {length}.")
            }
            Event::Finished => {
                let turns = Count(self.path_backward().count().saturating_sub(2), "turn");
                format!(
                    "Nothing that is open can beat {}, so this path, with {turns}, is the shortest.",
                    Num(self.best.0)
                )
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        view.total("Expanded", self.expanded);
        let mut crossed = vec![false; self.mesh.links.len()];
        let distinct =
            self.crossed.iter().copied().filter(|triangle| !std::mem::replace(&mut crossed[*triangle as usize], true));
        self.mesh.fill(&mut view.sketch, SEARCHED, distinct);
        let roots =
            self.roots.iter().filter(|root| root.vertex.is_some_and(|vertex| self.shortest[vertex as usize] == root.g));
        view.sketch.on(PARENTS).segments(roots.clone().map(|root| [self.root(root.parent).at, root.at]));
        let path = self.path();
        view.sketch.on(PATH).polyline(&path).dots(&path);
        view.drawn_variable(
            "best path",
            if path.is_empty() { "none yet".into() } else { Num(self.best.0).to_string() },
            Role::Path,
        );
        self.show_open(view);
        let branch = |root: &Root| Branch {
            subject: Subject { kind: root.vertex.map_or("start", |_| CORNER), id: root.vertex.unwrap_or(0) },
            parent: root.parent as usize,
            cost: root.g,
        };
        let tip = if *event == Event::Finished { self.best.1 } else { self.cone.root };
        view.tree = Some(Tree { nodes: self.roots.iter().map(branch).collect(), tip: tip as usize });
        if *event == Event::Finished {
            return;
        }
        view.sketch.on(ROOTS).dots(&roots.map(|root| root.at).collect::<Vec<_>>());
        let root = self.root(self.cone.root);
        view.drawn_variable("root", At(root.at), Role::Current);
        view.sketch.on(Role::Rough).polyline(&self.way_to(self.cone.root).collect::<Vec<_>>());
        view.sketch.on(CURRENT).dot(root.at);
        if root.vertex.is_some() {
            view.sketch.on(CURRENT).label(root.at, "root");
        }
        for cone in self.opened(*event) {
            self.draw_cone(&mut view.sketch, Role::Good.into(), cone);
        }
        if let Event::Began | Event::Turned(_) = event {
            return view.variable("g, to the root", Num(root.g));
        }
        self.add_costs(Node::Cone(self.cone), view);
        self.draw_cone(&mut view.sketch, CURRENT, self.cone);
        if let Event::Blocked(triangle) = *event {
            self.mesh.light(&mut view.sketch, Role::Bad, triangle);
        }
    }

    fn reached(&self, event: &Event) -> Vec<Reached> {
        let taken = match *event {
            Event::Began | Event::Turned(_) => Some(self.taken_root(self.cone.root)),
            Event::Took(id) => self.reached_cone(id, Fate::Taken),
            Event::Finished if self.best.0.is_finite() => Some(Reached {
                subject: Subject { kind: "goal", id: 0 },
                parent: Some(self.root_subject(self.best.1)),
                fate: Fate::Arrived,
                at: self.ends[1].at.in_space(),
                area: Vec::new(),
                g: self.best.0,
                h: 0.0,
            }),
            _ => None,
        };
        let newest = (0..self.nodes.len() as u32).rev().filter_map(|id| self.reached_cone(id, Fate::Opened));
        taken.into_iter().chain(newest.take(self.opened(*event).len())).collect()
    }

    fn bytes(&self) -> usize {
        let lists = size_of_val(&self.roots[..]) + size_of_val(&self.nodes[..]) + size_of_val(&self.shortest[..]);
        lists + size_of_val(&self.crossed[..]) + self.open.bytes()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let corners = self.roots.iter().filter_map(|root| Some((root.vertex?, root.at)));
        let cones =
            self.open_cones().map(|(id, cone)| (id, nearest_on_segment(self.interval_ends(cone), probe.plan())));
        probe.nearest(CORNER, corners).or_else(|| probe.nearest(CONE, cones))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        let node = match subject.kind {
            CORNER => {
                (0..self.nodes.len() as u32).rfind(|id| self.subject(*id) == subject).map(|id| self.nodes[id as usize])
            }
            CONE => self.nodes.get(subject.id as usize).copied(),
            _ => {
                let mut entered = self
                    .nodes
                    .iter()
                    .filter(|node| matches!(node, Node::Cone(cone) if cone.entry.triangle() == subject.id));
                view.variable(
                    "crossed",
                    Count(self.crossed.iter().filter(|triangle| **triangle == subject.id).count(), "time"),
                );
                entered.next().copied()
            }
        };
        let Some(node) = node else { return };
        let root = node.root();
        self.add_costs(node, view);
        let parent = if let Node::Cone(cone) = node {
            self.draw_cone(&mut view.sketch, Role::Selected.into(), cone);
            self.root(root)
        } else {
            self.root(self.root(root).parent)
        };
        view.variable("parent", parent.vertex.map_or("the start".into(), |vertex| format!("corner {vertex}")));
        view.sketch.on(Role::Selected).dot(self.root(root).at).polyline(&self.way_to(root).collect::<Vec<_>>());
    }
}
