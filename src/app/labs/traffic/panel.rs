//! The Traffic lab's parameters.

use std::sync::Arc;

use egui::Ui;
use glam::DVec2;

use super::tools::{self, Hand, Thing};
use crate::app::commands::Tool;
use crate::app::widgets::{self, Param};
use crate::geometry::Shape;
use crate::scene::Scene;
use crate::scene::traffic::{Mode, PlaceSettings, TrafficSettings};
use crate::traffic::{Blueprint, Kind, Placement, RouteTable, Setup, Waypoints};

pub const MODES: [(Mode, &str, &str); 4] = [
    (Mode::Route, "Route", "The route from the start to the goal, and its secondary routes  (T: next)"),
    (Mode::Loop, "Loop", "A loop of about a given length  (T: next)"),
    (Mode::Nearest, "Nearest", "The places of one kind, by distance along the graph  (T: next)"),
    (Mode::Traffic, "Traffic", "Drivers and their director  (T: next)"),
];
const PLACEMENTS: [(Placement, &str, &str); 2] = [
    (Placement::Openings, "Openings", "Nodes in the middle of openings, so that agents do not rub along corners"),
    (Placement::Corners, "Corners", "Nodes close to corners, for the shortest routes"),
];

/// The standard kinds, then the tags that the scene has.
fn kinds(own: &TrafficSettings) -> Vec<Kind> {
    let mut kinds = vec![Kind::Spawn, Kind::Door, Kind::Choke, Kind::Cover];
    for place in &own.places {
        kinds.extend((!kinds.contains(&place.kind)).then(|| place.kind.clone()));
    }
    kinds
}

/// A kind, and if it is a tag its word.
fn kind(ui: &mut Ui, kind: &mut Kind, known: &[Kind]) {
    let name = |kind: &Kind| if let Kind::Tag(_) = kind { "tag".into() } else { kind.to_string() };
    let words: Vec<_> = known.iter().filter(|kind| matches!(kind, Kind::Tag(_))).map(Kind::to_string).collect();
    let tag = if let Kind::Tag(_) = kind {
        kind.clone()
    } else {
        Kind::Tag(words.first().map_or("exit", |word| word).into())
    };
    widgets::one_of(
        ui,
        "Kind",
        "What the place is for",
        kind,
        [Kind::Spawn, Kind::Door, Kind::Choke, Kind::Cover, tag],
        name,
    );
    if let Kind::Tag(word) = kind {
        widgets::word(ui, "Tag", "Any word of your own", word, &words);
    }
}

/// The controls of the marking tool, or of what is chosen.
pub fn chosen(ui: &mut Ui, own: &mut TrafficSettings, hand: &mut Hand, tool: Tool, graph: &Waypoints) {
    let (kinds, step) = (kinds(own), graph.floor().stride / 10.0);
    match hand.chosen {
        _ if tool == tools::MARK => {
            widgets::section(ui, "Next mark");
            kind(ui, hand.mark.get_or_insert(Kind::Cover), &kinds);
        }
        Some(Thing::Place(index)) if let Some(chosen) = own.places.get_mut(index) => place(ui, chosen, &kinds, graph),
        Some(Thing::Zone(index)) if let Some(zone) = own.zones.get_mut(index) => {
            widgets::section(ui, "Zone");
            let mut name = Some(zone.name.clone());
            widgets::text(ui, "Name", &mut name);
            zone.name = name.unwrap_or_default();
            if let Shape::Rect { center, size, .. } = &mut zone.shape {
                widgets::numbers(ui, "Centre", "x and y", center.as_mut(), step);
                widgets::numbers(ui, "Size", "Its width and its height", size.as_mut(), step);
            }
        }
        Some(Thing::Node(index)) if let Some(at) = own.nodes.as_mut().and_then(|nodes| nodes.get_mut(index)) => {
            widgets::section(ui, "Node");
            widgets::numbers(ui, "At", "x and y", at.as_mut(), step);
        }
        _ => {}
    }
}

fn place(ui: &mut Ui, place: &mut PlaceSettings, kinds: &[Kind], graph: &Waypoints) {
    widgets::section(ui, "Place");
    let (mut wanted, extent) = (place.kind.clone(), graph.floor().mesh.bounds().extent());
    kind(ui, &mut wanted, kinds);
    if wanted != place.kind {
        *place = PlaceSettings { name: place.name.take(), ..PlaceSettings::new(wanted, place.at) };
    }
    widgets::text(ui, "Name", &mut place.name);
    widgets::numbers(ui, "At", "x and y", place.at.as_mut(), graph.floor().stride / 10.0);
    if place.kind == Kind::Door {
        widgets::toggle(ui, "Closed", "A double click on the door does the same", &mut place.closed, false);
        let every = Param::new("Every", "The seconds after which it changes over. 0 is never", 0.0..=40.0);
        every.unit("s").show(ui, &mut place.every, 0.0);
        place.every = place.every.filter(|every| *every > 0.0).map(|every| every.max(0.5));
    }
    if place.kind == Kind::Spawn {
        // No kind stands for a patrol.
        let now = place.patrol.is_none().then(|| place.to.clone().unwrap_or(Kind::Spawn));
        let (mut errand, errands) = (now.clone(), kinds.iter().cloned().map(Some).chain([None]));
        widgets::one_of(ui, "Errand", "Where its agents go", &mut errand, errands, |errand| match errand {
            None => "patrol".into(),
            Some(Kind::Cover) => "take cover".into(),
            Some(Kind::Spawn) => "to another spawn".into(),
            Some(kind) => format!("to any {kind}"),
        });
        if errand != now {
            (place.patrol, place.to) = (errand.is_none().then_some(extent), errand.filter(|kind| *kind != Kind::Spawn));
        }
        if let Some(length) = &mut place.patrol {
            let param = Param::new("Loop", "About how long each round is", extent / 10.0..=4.0 * extent);
            widgets::required(ui, param.unit("u"), length, extent);
        }
        let usual = place.usual_count();
        let rate = Param::new("Rate", "How many agents it emits in a second", 0.0..=6.0);
        rate.unit("/s").show(ui, &mut place.rate, PlaceSettings::RATE);
        let count = Param::new("At most", "How many of its agents are about at once", 0.0..=1000.0);
        count.logarithmic().show_whole(ui, &mut place.count, usual);
    }
}

/// What is shown, and its settings. Returns whether the user asked for a restart.
pub fn mode(ui: &mut Ui, own: &mut TrafficSettings, ends: [DVec2; 2], graph: &Waypoints) -> bool {
    let (mode, stride, bounds) = (own.mode(), graph.floor().stride, graph.floor().mesh.bounds());
    widgets::section(ui, "Show");
    widgets::segmented(ui, &mut own.show, mode, &MODES);
    ui.add_space(4.0);
    let fields = [("Start", &mut own.from), ("Goal", &mut own.to)].into_iter().zip(ends).take(mode.ends());
    for ((label, set), usual) in fields {
        let mut at = set.unwrap_or(usual);
        if widgets::numbers(ui, label, "x and y. Drag it in the view, or type it here", at.as_mut(), stride / 10.0) {
            *set = Some(at);
        }
    }
    match mode {
        Mode::Route => {
            let others = Param::new("Secondary", "How many other ways to look for", 0.0..=8.0);
            others.show_whole(ui, &mut own.secondary, TrafficSettings::SECONDARY);
        }
        Mode::Loop => {
            let length =
                Param::new("Length", "About how long the loop is", bounds.extent() / 10.0..=4.0 * bounds.extent());
            length.unit("u").show(ui, &mut own.loop_length, TrafficSettings::default().loop_length(bounds));
        }
        Mode::Nearest => {
            let mut kind = own.nearest();
            widgets::one_of(ui, "Kind", "The kind of place to look for", &mut kind, kinds(own), Kind::to_string);
            own.nearest = if kind == own.nearest() { own.nearest.take() } else { Some(kind) };
        }
        Mode::Traffic => {
            let tooltip = "Divert drivers to secondary routes round whatever is over the limit";
            widgets::toggle(ui, "Director", tooltip, &mut own.director, true);
            let limit =
                Param::new("Limit", "The load at which a highway or a choke point is jammed: 1 is full", 0.05..=1.0);
            limit.show(ui, &mut own.limit, Setup::LIMIT);
            let speed = Param::new("Speed", "The agents' top speed", stride..=20.0 * stride);
            speed.unit("u/s").show(ui, &mut own.speed, Setup::SPEED * stride);
            if widgets::toggle(
                ui,
                "Threat",
                "Something to drag about, which cover hides from",
                &mut Some(own.threat.is_some()),
                false,
            ) {
                own.threat = own.threat.is_none().then(|| bounds.center());
            }
            return widgets::buttons(ui, &[("Restart", "Empty the graph, and begin at time 0")]).is_some();
        }
    }
    false
}

/// Where the nodes are, and what links them.
pub fn graph(ui: &mut Ui, own: &mut TrafficSettings, scene: &Scene, graph: &Waypoints) {
    let (plan, floor) = (scene.plan(), &graph.blueprint().floor);
    let (finest, stride) = (plan.unit() / 2.0, floor.stride);
    widgets::section(ui, "Nodes");
    if own.nodes.is_none() {
        widgets::segmented(ui, &mut own.placement, scene.traffic_placement(), &PLACEMENTS);
        let spacing =
            Param::new("Spacing", "The distance between nodes in the open", finest.max(4.0 * stride)..=40.0 * stride);
        spacing.unit("u").show(ui, &mut own.spacing, graph.blueprint().spacing);
    }
    let first = if own.nodes.is_none() {
        ("Edit by hand", "Write the generated nodes into the scene, to move, add and delete them  (N)")
    } else {
        ("Generate", "Replace the nodes by generated ones, which follow the level")
    };
    match widgets::buttons(ui, &[first, ("Clear", "Remove every node but those of places, to place your own  (N)")]) {
        Some(0) if own.nodes.is_none() => _ = tools::listed(own, graph),
        Some(index) => (own.nodes, own.range) = ((index == 1).then(Vec::new), None),
        None => {}
    }
    widgets::folding(ui, "Links and routes", false, |ui| {
        let Blueprint { rules, .. } = TrafficSettings { range: None, width: None, detour: None, ..own.clone() }
            .blueprint(Arc::clone(floor), graph.blueprint().placement);
        let radius = Param::new("Radius", "How far agents stay from every wall", 0.0..=4.0 * plan.unit());
        radius.unit("u").show(ui, &mut own.radius, scene.navmesh.radius(&plan));
        let range = Param::new("Range", "The greatest length of a link", finest.max(6.0 * stride)..=100.0 * stride);
        range.unit("u").show(ui, &mut own.range, rules.range);
        let width = Param::new("Width", "The least width of the way along a link", 0.0..=10.0 * stride);
        width.unit("u").show(ui, &mut own.width, rules.width);
        let tooltip = "Leave a link out if others make a route that is longer by less than this share. 0 keeps all";
        Param::new("Detour", tooltip, 0.0..=1.0).show(ui, &mut own.detour, rules.detour);
        let tooltip = "The most nodes for which all routes are stored. A larger graph is searched on demand";
        let table = Param::new("Table to", tooltip, 0.0..=RouteTable::MAX_NODES as f64);
        table.show_whole(ui, &mut own.table_limit, TrafficSettings::TABLE_LIMIT);
        widgets::toggle(
            ui,
            "Find choke points",
            "Mark narrow ways that have no near way round",
            &mut own.find_chokes,
            true,
        );
    });
}
