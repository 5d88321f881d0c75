use glam::DVec2;

use super::{Funnel, FunnelEvent as Event};
use crate::geometry::{nearest_on_segment, polyline_length};
use crate::machine::{At, Count, Cue, Explain, Layer, Num, Phase, Probe, Role, Row, Subject, Table, View};
use crate::navmesh::Side;
use crate::navmesh::layers::{PATH, PORTALS};

static FUNNEL: Phase = Phase {
    name: "Funnel",
    title: "Funnel",
    summary: "Pulls a string tight through the corridor.",
    code: &[
        "apex = left = right = start",
        "for each portal, then the goal:",
        "  for each side:",
        "    if the corner is outside:",
        "      leave this side",
        "    else if it crosses over:",
        "      other side becomes apex",
        "      restart from there",
        "    else: narrow this side",
        "add the goal",
    ],
};

const PORTAL: &str = "portal";
const WEDGE: Layer = Layer::new("Funnel", Role::Current);
const SIDES: [Role; 2] = [Role::Left, Role::Right];

impl Event {
    fn corner(self) -> Option<(Side, usize)> {
        match self {
            Self::Outside(side, portal) | Self::Narrowed(side, portal) | Self::Crossed(side, portal) => {
                Some((side, portal))
            }
            _ => None,
        }
    }
}

impl Funnel {
    /// The portals, without the goal.
    fn gates(&self) -> &[[DVec2; 2]] {
        &self.portals[..self.portals.len().saturating_sub(1)]
    }

    fn opening(&self) -> Option<f64> {
        let [left, right] = self.arms.map(|arm| (arm.tip - self.apex).try_normalize());
        Some(left?.dot(right?).clamp(-1.0, 1.0).acos().to_degrees())
    }

    fn corner_name(&self, side: Side, portal: usize) -> String {
        if portal < self.gates().len() {
            format!("The {} corner of portal {portal}", side.name())
        } else {
            "The goal".into()
        }
    }

    fn show_funnel(&self, view: &mut View) {
        view.drawn_variable("apex", At(self.apex), Role::Path);
        view.sketch.on(WEDGE).triangle([self.apex, self.arms[0].tip, self.arms[1].tip]);
        view.sketch.on(PATH.weight(130)).dot(self.apex);
        if self.path.len() > 1 {
            view.sketch.on(PATH).label(self.apex, "apex");
        }
        for ((side, arm), role) in Side::BOTH.into_iter().zip(self.arms).zip(SIDES) {
            view.drawn_variable(side.name(), At(arm.tip), role);
            if arm.tip != self.apex {
                view.sketch.on(role).line(self.apex, arm.tip).dot(arm.tip).label(arm.tip, side.name());
            }
        }
    }
}

impl Explain for Funnel {
    fn cue(event: &Event) -> Cue {
        let line = match event {
            Event::Began => 0,
            Event::Outside(..) => 4,
            Event::Crossed(..) => 6,
            Event::Restarted(_) => 7,
            Event::Narrowed(..) => 8,
            Event::Finished => 9,
        };
        Cue {
            subject: event.corner().map(|(_, portal)| Subject { kind: PORTAL, id: portal as u32 }),
            ..FUNNEL.line(line)
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let tip = |side: Side| At(self.arms[side as usize].tip);
        match *event {
            Event::Began => format!(
                "The funnel opens at the start, {}, with {} ahead.",
                At(self.apex),
                Count(self.gates().len(), PORTAL)
            ),
            Event::Outside(side, portal) => {
                format!(
                    "{} would widen the funnel, so the {} side stays at {}.",
                    self.corner_name(side, portal),
                    side.name(),
                    tip(side)
                )
            }
            Event::Narrowed(side, portal) => {
                let opening = self.opening().map(|angle| format!(" The opening is {angle:.1}°.")).unwrap_or_default();
                let (corner, name) = (self.corner_name(side, portal), side.name());
                format!("{corner} lies inside the funnel, so the {name} side moves to {}.{opening}", tip(side))
            }
            Event::Crossed(side, portal) => {
                let (corner, other) = (self.corner_name(side, portal), side.other());
                format!("{corner} crosses over the {} side, so the path has to turn at {}.", other.name(), tip(other))
            }
            Event::Restarted(side) => {
                format!(
                    "The {} corner, {}, is the new apex. The funnel starts again from there.",
                    side.name(),
                    At(self.apex)
                )
            }
            Event::Finished => {
                let (length, turns) =
                    (Num(polyline_length(&self.path)), Count(self.path.len().saturating_sub(2), "turn"));
                format!("The goal is in sight of the apex. Pulled tight, the path is {length} long, with {turns}.")
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        let reached = match *event {
            Event::Finished => self.gates().len(),
            _ => event.corner().map_or(self.arms[0].portal, |(_, portal)| portal),
        };
        view.total("Portals", self.gates().len());
        view.sketch.on(PATH).polyline(&self.path).dots(&self.path);
        let (passed, ahead) = self.gates().split_at(reached.min(self.gates().len()));
        view.sketch.on(PORTALS.opacity(40)).segments(passed.iter().copied());
        view.sketch.on(PORTALS).segments(ahead.iter().copied());
        if *event == Event::Finished {
            view.drawn_variable("length", Num(polyline_length(&self.path)), Role::Path);
        } else {
            self.show_funnel(view);
        }
        if let Some((side, portal)) = event.corner() {
            let corners = self.portals[portal];
            let name = if portal < self.gates().len() {
                format!("{portal} of {}", self.gates().len())
            } else {
                "the goal".into()
            };
            view.drawn_variable(PORTAL, name, Role::Current);
            view.variable("opening", self.opening().map_or("–".into(), |angle| format!("{angle:.1}°")));
            view.sketch.on(WEDGE).polyline(&corners);
            if !matches!(event, Event::Narrowed(..)) {
                view.sketch.on(Role::Guide).line(self.apex, corners[side as usize]);
                view.sketch.on(Role::Bad).dot(corners[side as usize]);
            }
        }
        let first = if *event == Event::Finished { 0 } else { reached.saturating_sub(3) };
        let rows = self.gates().iter().enumerate().skip(first).map(|(id, [left, right])| Row {
            cells: vec![id.to_string(), At(left.lerp(*right, 0.5)).to_string(), Num(left.distance(*right)).to_string()],
            subject: Some(Subject { kind: PORTAL, id: id as u32 }),
            current: id == reached,
        });
        view.tables.push(Table::new(&["Portals", "middle", "width"], self.gates().len().saturating_sub(first), rows));
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.portals[..]) + size_of_val(&self.path[..])
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        probe.nearest(PORTAL, (0..).zip(self.gates().iter().map(|portal| nearest_on_segment(*portal, probe.plan()))))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Some(&[left, right]) = self.gates().get(subject.id as usize).filter(|_| subject.kind == PORTAL) {
            view.drawn_variable("left", At(left), Role::Left);
            view.drawn_variable("right", At(right), Role::Right);
            view.variable("width", Num(left.distance(right)));
            view.sketch.on(Layer::from(Role::Selected).weight(170)).line(left, right);
        }
    }
}
