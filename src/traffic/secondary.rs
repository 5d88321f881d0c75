//! Routes that differ from the best one, by the penalty method: make the ground near the known routes dearer, and
//! search again. Nearness is measured on the floor, so the lane beside a known one does not count as another way.

use glam::DVec2;

use super::layers::PATH;
use super::{Ramp, Request, Waypoints};
use crate::geometry::{nearest_on_segment, polyline_length};
use crate::machine::{
    Cue, Explain, Layer, Machine, Num, Observer, Phase, Probe, Role, Row, Status, Subject, Table, View,
};
use crate::search::Outcome;

/// Points are near each other within this share of the best route's length, if they see each other.
const BERTH: f64 = 0.08;
/// What the toll near a route is multiplied by each time that it is found.
const PENALTY: f32 = 1.5;
const TRIES_EACH: usize = 4;
/// How many points of a route are looked at.
const SAMPLES: usize = 64;

/// One search for a secondary route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attempt {
    /// It is kept. At most this share of it is near any one known route.
    Kept(f64),
    /// This share of it is near a known route.
    TooAlike(f64),
    /// It is this many times as long as the best.
    TooLong(f64),
    /// The search is over.
    Finished,
}

/// Finds secondary routes for a request that has been answered.
#[derive(Clone, Debug)]
pub struct Secondary {
    request: Request,
    ramps: [Vec<Ramp>; 2],
    /// The best route, then the others.
    routes: Vec<Vec<DVec2>>,
    latest: Vec<DVec2>,
    /// One for each node.
    tolls: Vec<f32>,
    wanted: usize,
    tries: usize,
    status: Status,
}

impl Secondary {
    /// The greatest share of a secondary route that may be near any one better route.
    pub const MOST_ALIKE: f64 = 0.6;
    /// The most that it may be longer than the best, as a factor.
    pub const MOST_STRETCH: f64 = 1.8;

    /// Begins to look for up to `wanted` routes besides the request's own.
    pub fn new(request: Request, wanted: usize) -> Self {
        let best = request.path();
        let tries = if best.outcome == Outcome::Found && best.length() > 0.0 { TRIES_EACH * wanted } else { 0 };
        Self {
            ramps: request.ends.map(|end| request.finder.ramps(end)),
            tolls: vec![1.0; request.finder.graph().nodes().len()],
            latest: best.points.clone(),
            routes: vec![best.points],
            request,
            wanted,
            tries,
            status: Status::Running,
        }
    }

    /// The best route, then the secondary ones in the order that they were found.
    pub fn routes(&self) -> &[Vec<DVec2>] {
        &self.routes
    }

    fn graph(&self) -> &Waypoints {
        self.request.finder.graph()
    }

    fn is_near(&self, at: DVec2, route: &[DVec2], berth: f64) -> bool {
        let mut feet = route.windows(2).map(|leg| nearest_on_segment([leg[0], leg[1]], at));
        feet.any(|foot| foot.distance(at) <= berth && self.graph().floor().mesh.sees(at, foot))
    }

    fn attempt(&mut self) -> Option<Attempt> {
        self.tries = self.tries.checked_sub(1).filter(|_| self.routes.len() <= self.wanted)?;
        let (graph, best) = (self.request.finder.graph().clone(), polyline_length(&self.routes[0]));
        let berth = (BERTH * best).max(2.0 * graph.floor().stride);
        for (index, node) in graph.nodes().iter().enumerate() {
            self.tolls[index] *= if self.is_near(node.at, &self.latest, berth) { PENALTY } else { 1.0 };
        }
        let toll = |node: u32| self.tolls[node as usize];
        self.request.finder.set_tolls(|lane| toll(graph.lane(lane).from).midpoint(toll(graph.lane(lane).to)));
        // A ramp begins on every route, so half of it is as dear as anything is.
        let dearest = self.tolls.iter().copied().fold(1.0, f32::max);
        let tolled =
            |ramp: &Ramp| Ramp { length: ramp.length * f64::from(toll(ramp.node).midpoint(dearest)), ..ramp.clone() };
        let [onto, off]: [Vec<_>; 2] = self.ramps.each_ref().map(|ramps| ramps.iter().map(tolled).collect());
        let route = self.request.finder.route(self.request.ends[0], [&onto, &off])?;
        self.latest = self.request.points(&self.ramps, &route);

        let (stretch, samples) = (polyline_length(&self.latest) / best, spread_along(&self.latest));
        let near = |known: &Vec<DVec2>| samples.iter().filter(|at| self.is_near(**at, known, berth)).count();
        let alike = self.routes.iter().map(near).max()? as f64 / samples.len() as f64;
        Some(if stretch > Self::MOST_STRETCH {
            Attempt::TooLong(stretch)
        } else if alike > Self::MOST_ALIKE {
            Attempt::TooAlike(alike)
        } else {
            self.routes.push(self.latest.clone());
            Attempt::Kept(alike)
        })
    }
}

/// Points at even distances along a route.
fn spread_along(route: &[DVec2]) -> Vec<DVec2> {
    let pitch = polyline_length(route) / SAMPLES as f64;
    let (mut samples, mut ahead) = (Vec::new(), pitch / 2.0);
    for leg in route.windows(2) {
        let length = leg[0].distance(leg[1]);
        while ahead < length && samples.len() < SAMPLES {
            samples.push(leg[0].lerp(leg[1], ahead / length));
            ahead += pitch;
        }
        ahead -= length;
    }
    samples
}

impl Machine for Secondary {
    type Event = Attempt;

    fn step(&mut self, observer: &mut impl Observer<Attempt>) -> Status {
        if self.status == Status::Running {
            let attempt = self.attempt();
            self.status = Status::done_if(attempt.is_none());
            observer.on(attempt.unwrap_or(Attempt::Finished));
        }
        self.status
    }
}

static SECONDARY: Phase = Phase {
    name: "Secondary",
    title: "Secondary routes",
    summary: "Makes the known routes dearer until another way wins.",
    code: &[
        "until there are enough:",
        "  raise tolls near the last route",
        "  search again",
        "  if it is too long: drop it",
        "  if it is too alike: drop it",
        "  else: keep it",
        "done",
    ],
};

impl Explain for Secondary {
    fn cue(event: &Attempt) -> Cue {
        SECONDARY.line(match event {
            Attempt::TooLong(_) => 3,
            Attempt::TooAlike(_) => 4,
            Attempt::Kept(_) => 5,
            Attempt::Finished => 6,
        })
    }

    fn sentence(&self, event: &Attempt) -> String {
        let found = format!("With the tolls, the cheapest route is {} long", Num(polyline_length(&self.latest)));
        match *event {
            Attempt::TooLong(stretch) => format!("{found}, {stretch:.2} times the best: dropped."),
            Attempt::TooAlike(alike) => {
                format!("{found}, but {:.0}% of it is near a known one: dropped.", 100.0 * alike)
            }
            Attempt::Kept(alike) => format!("{found}, and only {:.0}% of it is near a known one: kept.", 100.0 * alike),
            Attempt::Finished => {
                let others = match self.routes.len() - 1 {
                    _ if self.request.path().outcome != Outcome::Found => String::new(),
                    0 => " No other way differs enough.".into(),
                    1 => " One other way differs from it.".into(),
                    count => format!(" {count} other ways differ from it."),
                };
                self.request.sentence(&super::RequestEvent::Finished) + &others
            }
        }
    }

    fn show(&self, event: &Attempt, view: &mut View) {
        self.request.show(&super::RequestEvent::Finished, view);
        let best = polyline_length(&self.routes[0]);
        let mut rows = Vec::new();
        for (index, route) in self.routes.iter().enumerate() {
            let layer = Layer::new("Secondary", Role::Series([1, 0, 6, 4][(index + 3) % 4])).weight(140);
            view.sketch.on(if index == 0 { PATH } else { layer }).polyline(route);
            let (length, name) = (polyline_length(route), if index == 0 { "best".into() } else { index.to_string() });
            let longer = format!("{:+.0}%", if best > 0.0 { 100.0 * (length / best - 1.0) } else { 0.0 });
            rows.push(Row { cells: vec![name, Num(length).to_string(), longer], subject: None, current: false });
        }
        view.tables.push(Table::new(&["Route", "length", "longer"], rows.len(), rows));
        if *event != Attempt::Finished {
            let role = if let Attempt::Kept(_) = event { Role::Current } else { Role::Bad };
            view.sketch.on(role).polyline(&self.latest);
            for (node, toll) in self.graph().nodes().iter().zip(&self.tolls).filter(|(_, toll)| **toll > 1.0) {
                view.sketch.on(Layer::new("Tolls", Role::Heat((90.0 + 60.0 * toll.log2()) as u8))).dot(node.at);
            }
        }
    }

    fn bytes(&self) -> usize {
        self.request.bytes() + size_of_val(&self.tolls[..])
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.graph().pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.graph().describe(subject, view);
    }
}
