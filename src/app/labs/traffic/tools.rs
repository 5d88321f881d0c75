//! What the mouse does in the Traffic lab: place, choose and drag nodes, places, zones, the threat and the ends.

use std::sync::Arc;

use egui_phosphor::regular as icons;
use glam::DVec2;
use macroquad::input::KeyCode;

use crate::app::commands::{Command, Tool};
use crate::app::labs::Bench;
use crate::app::stage::{Claim, Pointer};
use crate::geometry::{Bounds2, Shape};
use crate::machine::{Layer, Role, Sketch};
use crate::scene::Scene;
use crate::scene::traffic::{Mode, PlaceSettings, TrafficSettings};
use crate::traffic::{Kind, Waypoints, Zone, layers};

pub const NODE: Tool = Tool { name: "Place or edit nodes", icon: icons::GRAPH, key: KeyCode::N };
const SPAWN: Tool = Tool { name: "Place a spawn", icon: icons::USERS_THREE, key: KeyCode::S };
const DOOR: Tool = Tool { name: "Place a door", icon: icons::DOOR, key: KeyCode::D };
pub const MARK: Tool = Tool { name: "Mark cover, a choke point or a tag", icon: icons::MAP_PIN, key: KeyCode::M };
const ZONE: Tool = Tool { name: "Draw a zone", icon: icons::SELECTION, key: KeyCode::Z };
pub const ALL: [Tool; 5] = [NODE, SPAWN, DOOR, MARK, ZONE];

/// Something of the lab's that can be dragged. Nodes go by their place in [`listed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    End(usize),
    Threat,
    Place(usize),
    Zone(usize),
    Node(usize),
}

/// The state of the mouse between frames.
#[derive(Default)]
pub struct Hand {
    pub chosen: Option<Thing>,
    /// What the marking tool places: cover, unless this is set.
    pub mark: Option<Kind>,
    /// The start and the goal that the scene has, or gets by default, and the scene that they were worked out from.
    pub ends: [DVec2; 2],
    followed: Option<Arc<Scene>>,
    held: Option<Thing>,
    hovered: Option<DVec2>,
    /// The corners of the zone being drawn.
    draft: Option<[DVec2; 2]>,
}

/// The graph's nodes but for those that places bring.
fn generated(own: &TrafficSettings, graph: &Waypoints) -> Vec<DVec2> {
    let brought: Vec<_> = graph.sites().iter().take(own.places.len()).map(|site| site.node).collect();
    (0..).zip(graph.nodes()).filter(|(node, _)| !brought.contains(node)).map(|(_, node)| node.at).collect()
}

/// The scene's list of nodes. Generated ones are written out first, with the range that they had.
pub fn listed<'a>(own: &'a mut TrafficSettings, graph: &Waypoints) -> &'a mut Vec<DVec2> {
    if own.nodes.is_none() {
        (own.nodes, own.range) = (Some(generated(own, graph)), Some(graph.blueprint().rules.range));
    }
    own.nodes.get_or_insert_default()
}

impl Hand {
    pub fn follow(&mut self, scene: &Arc<Scene>, graph: &Waypoints) {
        if !self.followed.replace(Arc::clone(scene)).is_some_and(|followed| Arc::ptr_eq(&followed, scene)) {
            self.ends = scene.traffic.ends(&graph.floor().mesh);
        }
    }

    /// All that can be dragged, with where it is. Generated nodes are left alone unless the tool is for them.
    fn things(&self, own: &TrafficSettings, tool: Tool, graph: &Waypoints) -> Vec<(Thing, DVec2)> {
        let ends =
            (0..own.mode().ends()).map(|end| (Thing::End(end), [own.from, own.to][end].unwrap_or(self.ends[end])));
        let threat = own.threat.filter(|_| own.mode() == Mode::Traffic).map(|at| (Thing::Threat, at));
        let places = own.places.iter().enumerate().map(|(index, place)| (Thing::Place(index), place.at));
        let zones = own.zones.iter().enumerate().map(|(index, zone)| (Thing::Zone(index), layers::handle(zone)));
        let nodes = own.nodes.clone().or_else(|| (tool == NODE).then(|| generated(own, graph))).unwrap_or_default();
        let nodes = nodes.into_iter().enumerate().map(|(index, at)| (Thing::Node(index), at));
        ends.chain(threat).chain(places).chain(zones).chain(nodes).collect()
    }

    pub fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench, graph: &Waypoints) -> Claim {
        let (button, at, tool) = (pointer.input.left, bench.plan.grid.snap(pointer.probe.plan()), *bench.tool);
        if tool != Tool::SELECT && !ALL.contains(&tool) {
            self.chosen = None;
            return None;
        }
        let things = self.things(&bench.document.scene().traffic, tool, graph);
        let miss = |(_, place): &&(Thing, DVec2)| place.distance(pointer.probe.plan());
        let under =
            things.iter().filter(|it| miss(it) <= 1.4 * pointer.probe.reach).min_by(|a, b| miss(a).total_cmp(&miss(b)));
        // A place may be put on a node, and a zone may begin anywhere.
        let under = under.filter(|(thing, _)| {
            tool != ZONE && (matches!(tool, NODE | Tool::SELECT) || !matches!(thing, Thing::Node(_)))
        });
        if button.pressed {
            self.held = under.map(|(thing, _)| *thing);
            self.chosen = self.held.or_else(|| self.put(tool, at, pointer.probe.reach, bench, graph));
            if self.chosen.is_some() {
                bench.plan.deselect();
                // The click is also for whatever the simulation has there, such as a driver on a node.
                let running = bench.debugger.root().filter(|_| tool == Tool::SELECT && bench.debugger.is_simulating());
                bench.debugger.pin(running.and_then(|timeline| timeline.pick(&pointer.probe)));
            }
        }
        if tool == ZONE {
            self.draw_zone(at, pointer, bench);
            return Some("Drag: draw a zone  •  Esc: back to selecting");
        }
        self.held = self.held.filter(|_| button.held);
        let Some(thing) = (if button.held { self.held } else { under.map(|(thing, _)| *thing) }) else {
            return (tool != Tool::SELECT)
                .then_some("Click: place one  •  Drag one: move it  •  Esc: back to selecting");
        };
        self.hovered = things.iter().find(|(other, _)| *other == thing).map(|(_, place)| *place);
        if button.held && button.dragged {
            bench.document.edit("Move", |scene| shift(thing, at, &mut scene.traffic, graph));
        }
        let places = &bench.document.scene().traffic.places;
        match thing {
            Thing::Place(door) if places.get(door).is_some_and(|place| place.kind == Kind::Door) => {
                if button.pressed && button.double {
                    let closed = Some(places[door].closed != Some(true)).filter(|closed| *closed);
                    bench.document.edit("Work a door", |scene| scene.traffic.places[door].closed = closed);
                }
                Some("Double click: open or close it  •  Drag: move it  •  Click, then Delete: remove it")
            }
            Thing::End(_) => Some("Drag: move it"),
            _ => Some("Drag: move it  •  Click: choose it  •  Delete: remove it"),
        }
    }

    /// Adds what the tool places.
    fn put(&self, tool: Tool, at: DVec2, reach: f64, bench: &mut Bench, graph: &Waypoints) -> Option<Thing> {
        let (floor, mut added) = (graph.floor(), None);
        let kind = match tool {
            NODE => {
                bench.document.edit("Place a node", |scene| {
                    let nodes = listed(&mut scene.traffic, graph);
                    added = Some(Thing::Node(nodes.len()));
                    nodes.push(at);
                });
                return added;
            }
            SPAWN => Kind::Spawn,
            DOOR => Kind::Door,
            MARK => self.mark.clone().unwrap_or(Kind::Cover),
            _ => return None,
        };
        let node = graph.nearest_node(at).map(|node| graph.at(node)).filter(|node| node.distance(at) <= 1.4 * reach);
        let middle = || {
            let [a, b] = floor.span(floor.mesh.nearest(at)?.at, floor.widest());
            (kind == Kind::Door && a.distance(b) < floor.widest()).then(|| floor.tidy(a.midpoint(b)))
        };
        let at = node.or_else(middle).unwrap_or(at);
        bench.document.edit("Place", |scene| {
            let own = &mut scene.traffic;
            own.show = own.show.filter(|_| kind != Kind::Spawn);
            added = Some(Thing::Place(own.places.len()));
            own.places.push(PlaceSettings::new(kind, at));
        });
        added
    }

    fn draw_zone(&mut self, at: DVec2, pointer: &Pointer, bench: &mut Bench) {
        let button = pointer.input.left;
        self.draft = if button.pressed {
            Some([at; 2])
        } else {
            self.draft.filter(|_| button.held).map(|[first, _]| [first, at])
        };
        let Some(drawn) = self.draft.take_if(|_| button.released).map(Bounds2::around) else { return };
        if drawn.size().min_element() > pointer.probe.reach {
            let count = bench.document.scene().traffic.zones.len();
            let shape = Shape::Rect { center: drawn.center(), size: drawn.size(), angle: None };
            let zone = Zone { name: format!("Zone {}", count + 1), shape };
            self.chosen = bench
                .document
                .edit("Draw a zone", |scene| scene.traffic.zones.push(zone))
                .then_some(Thing::Zone(count));
        }
    }

    pub fn obey(&mut self, command: Command, bench: &mut Bench, graph: &Waypoints) -> bool {
        fn remove<T>(list: &mut Vec<T>, index: usize) {
            if index < list.len() {
                list.remove(index);
            }
        }
        match (command, self.chosen) {
            (Command::Delete, Some(thing)) => {
                self.chosen = None;
                bench.document.edit("Delete", |scene| match thing {
                    Thing::End(_) => {}
                    Thing::Threat => scene.traffic.threat = None,
                    Thing::Place(index) => remove(&mut scene.traffic.places, index),
                    Thing::Zone(index) => remove(&mut scene.traffic.zones, index),
                    Thing::Node(index) => remove(listed(&mut scene.traffic, graph), index),
                })
            }
            (Command::Duplicate, Some(Thing::Place(index))) => bench.document.edit("Duplicate", |scene| {
                let (places, step) = (&mut scene.traffic.places, 3.0 * graph.floor().stride);
                self.chosen = Some(Thing::Place(places.len()));
                places.extend(places.get(index).map(|it| PlaceSettings { at: it.at + step, name: None, ..it.clone() }));
            }),
            (Command::Cancel | Command::Undo | Command::Redo | Command::SelectAll, _) => {
                self.chosen = None;
                false
            }
            _ => false,
        }
    }

    pub fn draw(&mut self, bench: &Bench, graph: &Waypoints, sketch: &mut Sketch) {
        let own = &bench.document.scene().traffic;
        own.mark_ends([own.from.unwrap_or(self.ends[0]), own.to.unwrap_or(self.ends[1])], sketch);
        if let Some(at) = self.hovered.take() {
            sketch.on(Layer::from(Role::Portal).weight(340).opacity(50)).dot(at);
        }
        if let Some(corners) = self.draft.filter(|_| *bench.tool == ZONE) {
            sketch.on(Role::Handle).outline(&Bounds2::around(corners).corners());
        }
        match self.chosen {
            Some(Thing::Zone(index)) if let Some(zone) = own.zones.get(index) => {
                sketch.on(Role::Selected).outlines(&zone.shape.rings());
            }
            Some(chosen @ (Thing::Place(_) | Thing::Node(_) | Thing::Threat)) => {
                for (_, at) in self.things(own, *bench.tool, graph).into_iter().filter(|(thing, _)| *thing == chosen) {
                    sketch.on(Role::Selected).circle(at, 12.0 / bench.plan.grid.scale);
                }
            }
            _ => {}
        }
    }
}

fn shift(thing: Thing, to: DVec2, own: &mut TrafficSettings, graph: &Waypoints) {
    match thing {
        Thing::End(end) => *[&mut own.from, &mut own.to][end] = Some(to),
        Thing::Threat => own.threat = Some(to),
        Thing::Place(index) => own.places.get_mut(index).into_iter().for_each(|place| place.at = to),
        Thing::Node(index) => listed(own, graph).get_mut(index).into_iter().for_each(|node| *node = to),
        Thing::Zone(index) => {
            let Some(zone) = own.zones.get_mut(index) else { return };
            let by = to - layers::handle(zone);
            for at in zone.shape.points_mut() {
                *at = graph.floor().tidy(*at + by);
            }
        }
    }
}
