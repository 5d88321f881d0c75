//! The layers that the traffic machines draw on, and the picture of a finished graph.

use std::sync::Arc;

use glam::DVec2;

use super::{Kind, Site, Waypoints, Zone};
use crate::geometry::Filled;
use crate::machine::{At, Layer, Num, Probe, Role, Sketch, Subject, View};

/// The waypoints.
pub const NODES: Layer = Layer::new("Nodes", Role::Wall).opacity(85);
/// The links between them.
pub const LINKS: Layer = Layer::new("Links", Role::Mesh).opacity(150);
/// Lanes in use: colour for load, thickness for rate.
pub const FLOW: Layer = Layer::new("Flow", Role::Heat(200));
/// Agents on their first route.
pub const DRIVERS: Layer = Layer::new("Drivers", Role::Agent);
/// Agents that the director has sent another way.
pub const DIVERTED: Layer = Layer::new("Diverted", Role::Series(1));
/// Choke points and doors that are over the limit.
pub const JAMS: Layer = Layer::new("Jams", Role::Bad);
/// Open doors.
pub const DOORS: Layer = Layer::new("Doors", Role::Series(1));
/// The result.
pub const PATH: Layer = Layer::new("Path", Role::Path);

/// What a waypoint is called as a [`Subject`].
pub const NODE: &str = "node";
/// What a highway is called.
pub const HIGHWAY: &str = "highway";
/// What a driver is called.
pub const DRIVER: &str = "driver";

pub(super) fn node(id: u32) -> Subject {
    Subject { kind: NODE, id }
}

impl Kind {
    /// The layer that its sites are drawn on.
    pub fn layer(&self) -> Layer {
        match self {
            Self::Spawn => Layer::new("Spawns", Role::Series(3)).weight(170),
            Self::Door => DOORS,
            Self::Choke => Layer::new("Choke points", Role::Series(4)),
            Self::Cover => Layer::new("Cover", Role::Series(0)).weight(80),
            Self::Tag(_) => Layer::new("Tags", Role::Series(6)).weight(150),
        }
    }
}

/// Where a zone's name is written, and where it is dragged by.
pub fn handle(zone: &Zone) -> DVec2 {
    let bounds = zone.shape.bounds();
    bounds.min + bounds.size().min_element() * DVec2::new(0.2, 0.15)
}

pub(super) fn mark(site: &Site, at: DVec2, sketch: &mut Sketch) {
    let marks = sketch.on(site.kind.layer()).dot(at);
    match (&site.kind, &site.name) {
        (_, Some(name)) | (Kind::Tag(name), None) => marks.label(at, name),
        _ => marks,
    };
    if matches!(site.kind, Kind::Door | Kind::Choke) {
        sketch.on(site.kind.layer().opacity(60)).polyline(&site.span);
    }
}

impl Waypoints {
    /// Its zones, links, nodes and sites.
    pub fn sketch(&self) -> &Arc<Sketch> {
        self.sketch.get_or_init(|| {
            let mut sketch = Sketch::default();
            for (index, zone) in self.blueprint().zones.iter().enumerate() {
                let layer = Layer::new("Zones", Role::Tint((index % 8) as u8));
                sketch.on(layer.opacity(45)).fill(&Filled::of(&zone.shape));
                sketch.on(layer).dot(handle(zone)).label(handle(zone), &zone.name);
            }
            let links = (0..).zip(self.lanes()).filter(|(_, lane)| lane.from < lane.to);
            sketch.on(LINKS).segments(links.map(|(lane, _)| self.ends(lane)));
            sketch.on(if self.nodes().len() > 1500 { NODES.weight(50) } else { NODES }).dots(&self.index.points);
            for site in self.sites() {
                mark(site, self.at(site.node), &mut sketch);
            }
            Arc::new(sketch)
        })
    }

    pub(super) fn show(&self, view: &mut View) {
        view.sketch.include(self.sketch());
        view.total("Nodes", self.nodes().len());
        view.total("Links", self.lanes().len() / 2);
    }

    /// Draws these doors as closed.
    pub(super) fn show_closed(&self, doors: &[u32], view: &mut View) {
        for door in doors {
            view.sketch.on(Layer { role: Role::Bad, ..DOORS }.weight(260)).polyline(&self.sites()[*door as usize].span);
        }
    }

    pub(super) fn pick(&self, probe: &Probe) -> Option<Subject> {
        probe.nearest(NODE, self.index.within(probe.plan(), probe.reach).map(|(node, _)| (node, self.at(node))))
    }

    pub(super) fn describe(&self, subject: Subject, view: &mut View) {
        let Some(node) = self.nodes().get(subject.id as usize).filter(|_| subject.kind == NODE) else { return };
        let zone = |zone: Option<u32>| zone.map_or("outside", |zone| &self.blueprint().zones[zone as usize].name);
        view.variable("at", At(node.at));
        view.variable("links", self.leaving(subject.id).len());
        view.variable(
            "width",
            if node.width < self.floor().widest() { Num(node.width).to_string() } else { "open".into() },
        );
        if node.zone.is_some() {
            view.variable("zone", zone(node.zone));
        }
        for site in self.sites().iter().filter(|site| site.node == subject.id) {
            view.drawn_variable(site.kind.to_string(), site.title(), site.kind.layer().role);
            if site.joins != [None; 2] {
                view.variable("joins", site.joins.map(zone).join(" – "));
            }
        }
        view.sketch.on(Role::Selected).dot(node.at);
    }
}
