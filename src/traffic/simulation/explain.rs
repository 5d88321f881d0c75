use glam::DVec2;

use super::words::{driver, percent};
use super::{Traffic, TrafficEvent as Event};
use crate::geometry::nearest_on_segment;
use crate::machine::{
    Count, Cue, Explain, Layer, Num, Phase, Plot, Probe, Progress, Role, Row, Subject, Table, Timeline, View,
};
use crate::traffic::driver::file_end;
use crate::traffic::layers::{DIVERTED, DRIVER, DRIVERS, FLOW, HIGHWAY, JAMS, NODE, node};
use crate::traffic::{Decision, Driver, Duty, Errand, Jam, Kind, Meter, Request};

static TRAFFIC: Phase = Phase {
    name: "Traffic",
    title: "Traffic",
    summary: "Drivers follow their routes, and the director watches the flow.",
    code: &[
        "work the doors; emit who is due",
        "call jams on and off",
        "send drivers round them",
        "share out the hidden cover",
        "all steer to their next node",
        "  and leave at their goal",
    ],
};

/// A decision stays in the sentence for this many seconds.
const NEWS: f64 = 3.0;
/// How many rows of highways and of decisions are listed, and how many highways are plotted.
const LISTED: usize = 6;
const PLOTTED: usize = 3;

fn row(cells: Vec<String>, subject: Option<Subject>) -> Row {
    Row { cells, subject, current: false }
}

impl Traffic {
    /// The line that a lane is drawn along: beside its link, on the side that it keeps to.
    fn line_of(&self, lane: u32) -> [DVec2; 2] {
        let (graph, [from, to]) = (&self.setup.graph, self.setup.graph.ends(lane));
        let aside = (file_end(graph, lane, 0) - to) * 0.8;
        [from + aside, to + aside]
    }

    fn find(&self, subject: Subject) -> Option<&Driver> {
        self.drivers().find(|driver| subject.kind == DRIVER && driver.id == subject.id)
    }

    fn draw(&self, view: &mut View) {
        let (graph, stride) = (&self.setup.graph, self.setup.graph.floor().stride);
        self.finder.show(view);
        for (lane, meter) in (0..).zip(&self.flow.lanes).filter(|(_, meter)| meter.rate.max(meter.load) > 0.02) {
            let heat = 95 + 20 * (12.0 * meter.load).round().min(8.0) as u8;
            let weight = 60 + 50 * (4.0 * meter.rate.sqrt()).round().min(8.0) as u16;
            view.sketch
                .on(Layer { role: Role::Heat(heat), ..FLOW }.weight(weight).opacity(55))
                .polyline(&self.line_of(lane));
        }
        for driver in self.drivers() {
            let layer = match driver.duty {
                Duty::Trip if driver.shunned.is_empty() => DRIVERS,
                Duty::Trip => DIVERTED,
                Duty::Patrol(_) => Layer::new("Patrols", Role::Right),
                Duty::Cover => DRIVERS,
            };
            view.sketch.on(layer).dart(driver.agent.body.position, driver.agent.body.heading, 1.7 * stride);
        }
        for jam in self.director.jams().keys() {
            if let Jam::Choke(site) = jam {
                let at = graph.at(graph.sites()[*site as usize].node);
                view.sketch.on(JAMS).disc(at, 2.6 * stride);
            }
        }
        if let Some((threat, _)) = self.setup.threat {
            let layer = Layer::new("Threat", Role::Bad);
            view.sketch.on(layer.weight(200)).dot(threat).label(threat, "threat");
            for (&cover, &is_hidden) in self.director.cover() {
                if is_hidden {
                    view.sketch.on(Kind::Cover.layer().opacity(45)).disc(graph.at(cover), 1.6 * stride);
                } else {
                    view.sketch.on(layer).dot(graph.at(cover));
                    view.sketch.on(layer.weight(50).opacity(45)).line(threat, graph.at(cover));
                }
            }
        }
    }

    fn plot(&self, title: &'static str, highways: &[u32]) -> Plot {
        let curve = |(highway, color): (&u32, u8)| {
            let points = self.samples.iter().map(|sample| {
                let found = sample.loads.binary_search_by_key(highway, |(highway, _)| *highway);
                [sample.seconds, found.map_or(0.0, |index| sample.loads[index].1.into())]
            });
            (highway.to_string(), Role::Series(color), points.collect())
        };
        let limit =
            self.samples.front().into_iter().chain(self.samples.back()).map(|it| [it.seconds, self.setup.limit]);
        let curves = highways.iter().zip([5, 0, 6]).map(curve).chain([("limit".into(), Role::Bad, limit.collect())]);
        Plot { title, top: Some(1.0), curves: curves.collect() }
    }

    fn tabulate(&self, view: &mut View) {
        let graph = &self.setup.graph;
        let mut busiest: Vec<_> = (0..).zip(&self.flow.highways).filter(|(_, meter)| meter.load > 0.0).collect();
        busiest.sort_by(|a, b| b.1.load.total_cmp(&a.1.load));
        if self.setup.sources.iter().any(|source| source.errand != Errand::Hide) {
            let mut plotted: Vec<_> = busiest.iter().take(PLOTTED).map(|(highway, _)| *highway).collect();
            plotted.sort_unstable();
            view.plots.push(self.plot("Load of the busiest highways", &plotted));
        }
        if let Some(mean) = self.mean_trip() {
            let trips = self.samples.iter().filter_map(|sample| Some([sample.seconds, sample.trip?])).collect();
            let curves = vec![(format!("mean so far: {mean:.1} s"), Role::Agent, trips)];
            view.plots.push(Plot { title: "Seconds a trip", top: None, curves });
        }
        let log = self.director.log().iter().take(LISTED).map(|(seconds, decision)| {
            let (words, subject) = self.headline(*decision);
            row(vec![words, format!("{seconds:.1} s")], Some(subject))
        });
        view.tables.push(Table::new(&["Director", "at"], log.len(), log));
        if !self.director.cover().is_empty() {
            let cover = self.director.cover().iter().map(|(&cover, &is_hidden)| {
                let holder = self.drivers().find(|driver| driver.duty == Duty::Cover && driver.goal == cover);
                let holder = holder.map_or("free".into(), |driver| driver.id.to_string());
                row(
                    vec![self.called(cover), ["seen", "hidden"][usize::from(is_hidden)].into(), holder],
                    Some(node(cover)),
                )
            });
            view.tables.push(Table::new(&["Cover", "state", "holder"], self.director.cover().len(), cover));
        }
        let highways = busiest.iter().take(LISTED).map(|&(id, meter)| {
            let cells =
                vec![id.to_string(), meter.count.to_string(), format!("{:.1}/s", meter.rate), percent(meter.load)];
            row(cells, Some(Subject { kind: HIGHWAY, id }))
        });
        view.tables.push(Table::new(&["Highway", "count", "rate", "load"], busiest.len(), highways));
        let zones = (0..).zip(&graph.blueprint().zones).map(|(number, zone)| {
            let is_in = |node: u32| graph.nodes()[node as usize].zone == Some(number);
            let nodes = (0..graph.nodes().len() as u32).filter(|node| is_in(*node)).count();
            let doors = graph.sites().iter().filter(|site| site.joins.contains(&Some(number))).count();
            let drivers = self.drivers().filter(|driver| is_in(driver.node)).count();
            row(vec![zone.name.clone(), nodes.to_string(), doors.to_string(), drivers.to_string()], None)
        });
        let count = graph.blueprint().zones.len();
        view.tables.extend((count > 0).then(|| Table::new(&["Zone", "nodes", "doors", "drivers"], count, zones)));
    }

    fn describe_driver(&self, driver: &Driver, view: &mut View) {
        let (graph, at) = (&self.setup.graph, driver.agent.body.position);
        view.variable(
            if let Duty::Patrol(_) = driver.duty { "loops back to" } else { "goal" },
            self.called(driver.goal),
        );
        view.drawn_variable("next node", driver.node, Role::Current);
        if let Some((lane, progress)) = driver.lane.map(|lane| graph.lane(lane)).zip(driver.progress(graph)) {
            view.variable("lane", format!("{} → {}, {}", lane.from, lane.to, percent(progress)));
            view.variable(HIGHWAY, lane.highway);
        }
        view.variable("distance left", Num(driver.distance_left(graph)));
        view.variable("speed", Num(driver.agent.body.speed()));
        view.variable("on its way for", format!("{:.1} s", self.seconds() - driver.began));
        for jam in &driver.shunned {
            view.drawn_variable("sent round", self.jam_name(*jam), DIVERTED.role);
        }
        let route =
            [at, graph.at(driver.node)].into_iter().chain(driver.ahead().iter().map(|lane| graph.ends(*lane)[1]));
        view.sketch.on(Role::Selected).polyline(&route.collect::<Vec<_>>()).disc(at, 1.3 * graph.floor().stride);
        view.sketch.on(Role::Current).dot(graph.at(driver.node));
    }

    fn describe_highway(&self, id: u32, view: &mut View) {
        let graph = &self.setup.graph;
        let Some((highway, meter)) = graph.highways().get(id as usize).zip(self.flow.highways.get(id as usize)) else {
            return;
        };
        view.variable("length", Num(highway.length));
        view.variable(
            "least width",
            Num(highway.lanes.iter().map(|lane| graph.width(*lane)).fold(f64::INFINITY, f64::min)),
        );
        view.variable("count", meter.count);
        view.variable("rate", format!("{:.2}/s", meter.rate));
        view.variable("load", percent(meter.load));
        view.plots.push(self.plot("Its load", &[id]));
        let lanes = highway.lanes.iter().map(|&lane| {
            let (Meter { count, rate, load, .. }, own) = (self.flow.lanes[lane as usize], graph.lane(lane));
            row(
                vec![format!("{} → {}", own.from, own.to), count.to_string(), format!("{rate:.1}/s"), percent(load)],
                None,
            )
        });
        view.tables.push(Table::new(&["Lane", "count", "rate", "load"], highway.lanes.len(), lanes));
        for [from, to] in highway.lanes.iter().map(|lane| self.line_of(*lane)) {
            view.sketch.on(Role::Selected).arrow(from, to);
        }
    }
}

impl Explain for Traffic {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Emitted(id) => TRAFFIC.line(0).touching(driver(id)),
            Event::Decided(Decision::Door(..)) => TRAFFIC.line(0),
            Event::Decided(Decision::Jammed(..) | Decision::Cleared(..)) => TRAFFIC.line(1),
            Event::Decided(Decision::Diverted(id, ..) | Decision::Rerouted(id, _) | Decision::Stranded(id)) => {
                TRAFFIC.line(2).touching(driver(id))
            }
            Event::Decided(Decision::Posted(id, ..) | Decision::Moved(id, ..)) => TRAFFIC.line(3).touching(driver(id)),
            Event::Moved => TRAFFIC.line(4),
            Event::Arrived(id, _) => TRAFFIC.line(5).touching(driver(id)),
        }
    }

    fn sentence(&self, _: &Event) -> String {
        match self.director.log().front().filter(|(seconds, _)| self.seconds() - seconds < NEWS) {
            Some((_, decision)) => self.tell(*decision),
            None if self.queues.is_empty() => {
                "Nobody is about. An agent sets out once its spawn has an open way to a goal.".into()
            }
            None => {
                let jams = Some(Count(self.director.jams().len(), "jam")).filter(|jams| jams.0 > 0);
                let jams = jams.map_or("no jam".into(), |jams| jams.to_string());
                let off = if self.setup.diverts { "" } else { " The director diverts nobody." };
                format!("{} about, and {jams}.{off}", Count(self.drivers().count(), "driver"))
            }
        }
    }

    fn show(&self, _: &Event, view: &mut View) {
        self.draw(view);
        self.tabulate(view);
        view.total("Drivers", self.drivers().count());
        view.total("Arrived", self.arrived());
        view.total("Mean trip", self.mean_trip().map_or("–".into(), |seconds| format!("{seconds:.1} s")));
    }

    fn bytes(&self) -> usize {
        let per_lane = 2 * size_of::<Meter>() + 16;
        self.drivers().count() * (size_of::<Driver>() + 64) + self.flow.lanes.len() * per_lane + 2 * self.finder.bytes()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let (graph, at) = (&self.setup.graph, probe.plan());
        let wide = Probe { reach: probe.reach.max(graph.floor().stride), ..*probe };
        let near = graph.index.within(at, graph.blueprint().rules.range).flat_map(|(node, _)| graph.leaving(node));
        let feet = near.map(|lane| (graph.lane(lane).highway, nearest_on_segment(self.line_of(lane), at)));
        wide.nearest(DRIVER, self.drivers().map(|driver| (driver.id, driver.agent.body.position)))
            .or_else(|| graph.pick(probe))
            .or_else(|| Probe { reach: probe.reach / 2.0, ..*probe }.nearest(HIGHWAY, feet))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        match (subject.kind, self.find(subject)) {
            (_, Some(driver)) => self.describe_driver(driver, view),
            (DRIVER, None) => {
                view.variable("state", if subject.id < self.emitted { "has left" } else { "not set out" })
            }
            (HIGHWAY, _) => self.describe_highway(subject.id, view),
            (NODE, _) if (subject.id as usize) < self.free_at.len() => {
                self.setup.graph.describe(subject, view);
                view.variable("load before it", percent(self.flow.load_before(subject.id, &self.setup.graph)));
            }
            _ => {}
        }
    }

    /// The request for the driver's best route from where it is.
    fn step_into(&self, subject: Subject) -> Option<Timeline> {
        let (driver, mut request) = (self.find(subject)?, Request::new(self.finder.clone()));
        request.begin(driver.agent.body.position, self.setup.graph.at(driver.goal));
        Timeline::record(request, &Progress::default())
    }
}
