//! A search as a trace for the Posthoc viewer, in its format 1.4.0, seen from above.
//!
//! Each node that a step [reaches](crate::machine::Explain::reached) is an event. The viewer takes `pId` to mean the
//! latest event with that `id`.

use glam::{DVec2, Vec3Swizzles};
use serde::Serialize;
use serde_json::{Value, json};

use crate::geometry::Filled;
use crate::machine::{Fate, Progress, Reached, Span, Stops, Timeline};
use crate::scene::{LabError, Plan};

/// The viewer holds every event in a browser's memory.
const MAX_EVENTS: usize = 1_000_000;
/// The types of event, in the viewer's own words, each with the colour of its node.
const TYPES: [(&str, &str); 6] = [
    ("source", "#e69f00"),
    ("expanding", "#3d8fe0"),
    ("generating", "#2bc79a"),
    ("updating", "#a08cf0"),
    ("dominated", "#2bc79a"),
    ("destination", "#f0642d"),
];

#[derive(Serialize)]
pub(super) struct Trace {
    version: &'static str,
    views: Value,
    pivot: Value,
    events: Vec<Event>,
}

#[derive(Serialize)]
struct Event {
    r#type: &'static str,
    id: String,
    #[serde(rename = "pId")]
    parent: Option<String>,
    x: f64,
    y: f64,
    f: f64,
    g: f64,
    h: f64,
    /// The step's number in navlab.
    step: u64,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    area: Vec<Point>,
    /// The outlines of the level, which the first event carries.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    walls: Vec<Vec<Point>>,
}

#[derive(Serialize)]
struct Point {
    x: f64,
    y: f64,
}

impl From<DVec2> for Point {
    fn from(DVec2 { x, y }: DVec2) -> Self {
        Self { x, y }
    }
}

pub(super) fn trace(plan: &Plan, mut timeline: Timeline, progress: &Progress) -> Result<Trace, LabError> {
    let mut events = Vec::new();
    for Span { steps, .. } in timeline.spans() {
        timeline.seek(*steps.start());
        if timeline.reached().is_empty() {
            continue;
        }
        for (done, step) in steps.clone().enumerate() {
            if progress.is_cancelled() {
                return Err(LabError::Cancelled);
            }
            progress.count("Steps traced", done, (steps.end() - steps.start()) as usize + 1);
            timeline.go_to(step, Some(&Stops::default()), None);
            events.extend(timeline.reached().into_iter().map(|node| Event::new(node, &timeline)));
            if events.len() > MAX_EVENTS {
                return Err(LabError::Refused(format!("the search has more than the limit of {MAX_EVENTS} events")));
            }
        }
    }
    let Some(first) = events.first_mut() else {
        return Err(LabError::Refused("this query needs no search, so there is nothing to trace".into()));
    };
    first.walls = walls(plan);
    let pivot = json!({ "x": "${{ $.x }}", "y": "${{ $.y }}", "scale": 1 });
    Ok(Trace { version: "1.4.0", views: json!({ "main": components(plan.unit()) }), pivot, events })
}

impl Event {
    fn new(Reached { subject, parent, fate, at, area, g, h }: Reached, timeline: &Timeline) -> Self {
        Self {
            r#type: match fate {
                Fate::Taken if parent.is_none() => "source",
                Fate::Taken => "expanding",
                Fate::Opened => "generating",
                Fate::Improved => "updating",
                Fate::Kept => "dominated",
                Fate::Arrived => "destination",
            },
            id: subject.to_string(),
            parent: parent.map(|parent| parent.to_string()),
            x: at.x,
            y: at.z,
            f: g + h,
            g,
            h,
            step: timeline.position(),
            message: timeline.sentence(),
            area: area.into_iter().map(|at| at.xz().into()).collect(),
            walls: Vec::new(),
        }
    }
}

fn walls(plan: &Plan) -> Vec<Vec<Point>> {
    let obstacles = plan.outlined();
    let rings = obstacles.iter().flat_map(|obstacle| Filled::of(&obstacle.shape).rings);
    let closed = |ring: Vec<DVec2>| ring.iter().chain(ring.first()).map(|at| Point::from(*at)).collect();
    rings.chain([plan.bounds.corners().to_vec()]).map(closed).collect()
}

/// What the viewer draws for each event. It evaluates what stands in `${{ }}`, with the event as `$`.
fn components(unit: f64) -> Vec<Value> {
    let wall = json!({
        "$": "path",
        "$for": { "$to": "${{ $.walls ? $.walls.length : 0 }}" },
        "points": "${{ $.walls[$.i] }}",
        "fill": "#707a90",
        "line-width": unit / 5.0,
    });
    let area = json!({
        "$": "polygon",
        "$if": "${{ !!$.area }}",
        "points": "${{ $.area }}",
        "fill": "#f0e442",
        "alpha": 0.3,
        "clear": true,
    });
    let link = json!({
        "$": "path",
        "$if": "${{ !!parent }}",
        "points": [{ "x": "${{ parent.x }}", "y": "${{ parent.y }}" }, { "x": "${{ $.x }}", "y": "${{ $.y }}" }],
        "fill": "#56b4e9",
        "line-width": unit / 10.0,
    });
    let node = |(kind, fill)| {
        let when = format!("${{{{ $.type === '{kind}' }}}}");
        json!({ "$": "circle", "$if": when, "x": "${{ $.x }}", "y": "${{ $.y }}", "radius": unit / 3.0, "fill": fill })
    };
    [wall, area, link].into_iter().chain(TYPES.map(node)).collect()
}
