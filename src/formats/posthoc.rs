//! A search as a trace for the Posthoc viewer, in its format 1.4.0.
//!
//! It is made from what any machine tells the debugger. A phase is a search if it shows a table called `Open`. Each of
//! its steps is an event for the step's subject, whose description gives its parent, its costs and its place.

use std::collections::HashMap;

use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};

use crate::geometry::{Bounds2, Filled};
use crate::machine::{Cue, Progress, Sketch, Span, Stops, Timeline, View};
use crate::scene::{LabError, Plan};
use crate::search::SEARCH_CODE;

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

pub(super) fn trace(plan: &Plan, mut timeline: Timeline, progress: &Progress) -> Result<Value, LabError> {
    let mut trace = Trace::default();
    // A simulation is the last span, and is no search.
    for Span { steps, .. } in timeline.spans() {
        timeline.seek(*steps.start());
        if timeline.tick().is_some()
            || !timeline.view().tables.iter().any(|table| table.columns.first() == Some(&"Open"))
        {
            continue;
        }
        for step in steps {
            if progress.is_cancelled() {
                return Err(LabError::Cancelled);
            }
            if trace.events.len() >= MAX_EVENTS {
                return Err(LabError::Refused(format!("the search has more than the limit of {MAX_EVENTS} events")));
            }
            progress.report(format!("Tracing step {step}"));
            timeline.go_to(step, Some(&Stops::default()), None);
            trace.add(&timeline);
        }
    }
    let Some(first) = trace.events.first_mut() else {
        return Err(LabError::Refused("this query needs no search, so there is nothing to trace".into()));
    };
    first["walls"] = walls(plan);
    Ok(json!({
        "version": "1.4.0",
        "views": { "main": components(plan.unit()) },
        "pivot": { "x": "${{ $.x }}", "y": "${{ $.y }}", "scale": 1 },
        "events": trace.events,
    }))
}

#[derive(Default)]
struct Trace {
    events: Vec<Value>,
    places: HashMap<String, DVec2>,
}

impl Trace {
    fn add(&mut self, timeline: &Timeline) -> Option<()> {
        let cue = timeline.cue()?;
        let subject = cue.subject?;
        let View { variables, sketch, .. } = timeline.describe(subject);
        let value =
            |name: &str| variables.iter().find(|it| it.name.split(',').next() == Some(name)).map(|it| &it.value);
        let parent = match value("parent")?.as_str() {
            "none" => None,
            number if number.parse::<u32>().is_ok() => Some(format!("{} {number}", subject.kind)),
            name => Some(name.to_owned()),
        };
        let (id, (at, area)) = (subject.to_string(), place(&sketch)?);
        let mut event = json!({ "id": id, "pId": parent, "x": at.x, "y": at.y, "step": timeline.position() });
        event["type"] = if parent.is_none() { "source" } else { kind_of(cue) }.into();
        event["message"] = timeline.sentence().into();
        for name in ["f", "g", "h"] {
            event[name] = value(name).and_then(|value| value.parse::<f64>().ok()).into();
        }
        if !area.is_empty() {
            event["area"] = points(&area);
        }
        if let Some(parent) = parent {
            // A start that no step touches is where the drawn way back ends.
            let way_back = sketch.layers().filter_map(|(_, marks)| marks.lines.last()).last();
            let from = *self.places.entry(parent).or_insert_with_key(|id| {
                let from = way_back.map_or(at, |[_, end]| end.xz());
                self.events.push(json!({ "type": "source", "id": id, "pId": null, "x": from.x, "y": from.y }));
                from
            });
            event["link"] = points(&[from, at]);
        }
        self.places.insert(id, at);
        self.events.push(event);
        Some(())
    }
}

fn kind_of(cue: Cue) -> &'static str {
    match cue.line {
        _ if cue.phase.code.len() != SEARCH_CODE.len() => "expanding",
        2 => "destination",
        5 => "generating",
        6 => "updating",
        7 => "dominated",
        _ => "expanding",
    }
}

/// Where the shapes that light a subject are from above, and the area that they cover if they have one.
fn place(sketch: &Sketch) -> Option<(DVec2, Vec<DVec2>)> {
    let marks = || sketch.layers().map(|(_, marks)| marks);
    let footprint =
        marks().find_map(|marks| marks.boxes.first()).map(|it| Bounds2 { min: it.min.xz(), max: it.max.xz() });
    let triangle = marks().filter_map(|marks| marks.triangles.last()).last().map(|corners| corners.map(|at| at.xz()));
    match footprint.map(|it| it.corners().to_vec()).or(triangle.map(Vec::from)) {
        Some(area) => Some((area.iter().sum::<DVec2>() / area.len() as f64, area)),
        None => {
            let point =
                marks().find_map(|marks| marks.dots.first().copied().or(marks.discs.first().map(|disc| disc.0)));
            Some((point.or_else(|| marks().find_map(|marks| Some(marks.lines.first()?[0])))?.xz(), Vec::new()))
        }
    }
}

fn points(points: &[DVec2]) -> Value {
    points.iter().map(|at| json!({ "x": at.x, "y": at.y })).collect()
}

/// The outlines of the level, which the first event carries.
fn walls(plan: &Plan) -> Value {
    let obstacles = plan.outlined();
    let rings = obstacles.iter().flat_map(|obstacle| Filled::of(&obstacle.shape).rings);
    let closed = |ring: Vec<DVec2>| points(&[&ring[..], &ring[..ring.len().min(1)]].concat());
    rings.chain([plan.bounds.corners().to_vec()]).map(closed).collect()
}

fn components(unit: f64) -> Vec<Value> {
    let each_wall = json!({ "$to": "${{ $.walls ? $.walls.length : 0 }}" });
    let lines = [
        json!({ "$": "path", "$for": each_wall, "points": "${{ $.walls[$.i] }}", "fill": "#707a90", "line-width": unit / 5.0 }),
        json!({ "$": "polygon", "$if": "${{ !!$.area }}", "points": "${{ $.area }}", "fill": "#f0e442", "alpha": 0.3, "clear": true }),
        json!({ "$": "path", "$if": "${{ !!$.link }}", "points": "${{ $.link }}", "fill": "#56b4e9", "line-width": unit / 10.0 }),
    ];
    let node = |(kind, fill)| {
        let when = format!("${{{{ $.type === '{kind}' }}}}");
        json!({ "$": "circle", "$if": when, "x": "${{ $.x }}", "y": "${{ $.y }}", "radius": unit / 3.0, "fill": fill })
    };
    lines.into_iter().chain(TYPES.map(node)).collect()
}
