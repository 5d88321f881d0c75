use std::sync::Arc;

use super::{Flight, FlightEvent as Event};
use crate::flight::layers::{AIM, FLYER, PATH};
use crate::flight::{Cause, Flyer, Pathfinder};
use crate::machine::{
    At, Count, Cue, Explain, Layer, Num, Phase, Probe, Progress, Role, Row, Subject, Table, Timeline, View,
};
use crate::search::Outcome;
use crate::steering::Pull;

static FLY: Phase = Phase {
    name: "Fly",
    title: "Fly",
    summary: "Follows a path by steering at the furthest point of it in sight.",
    code: &[
        "rebuild what moving solids touch",
        "for each flyer:",
        "  if a solid is on it: get out",
        "  if its path is cut: plan",
        "  if it sees no more of it: plan",
        "  if the timer is up: plan",
        "  steer at the look-ahead point",
    ],
};

impl Flight {
    /// A lone flyer has the colour of any agent. Racers each have their own.
    fn role(&self, id: usize, alone: Role) -> Role {
        if self.flyers.len() == 1 { alone } else { Role::Series(id as u8) }
    }

    fn draw(&self, id: usize, flyer: &Flyer, view: &mut View) {
        let (at, settings) = (flyer.body.position, self.live.settings());
        let (body, path) = (self.role(id, Role::Agent), self.role(id, PATH.role));
        let length = (3.0 * settings.radius).max(self.level.bounds().extent() / 28.0);
        view.sketch.on(if flyer.is_struck { Role::Bad } else { body }).dart(at, flyer.body.heading, length);
        let trail: Vec<_> = flyer.trail.iter().copied().chain([at]).collect();
        view.sketch.on(Layer::new("Trail", body).weight(90).opacity(70)).polyline(&trail);
        let ahead: Vec<_> = std::iter::once(at).chain(flyer.follower.ahead().iter().copied()).collect();
        view.sketch.on(Layer { role: path, ..PATH }).polyline(&ahead);
        if let Some(aim) = flyer.follower.aim().filter(|_| !flyer.has_arrived()) {
            view.sketch.on(AIM.weight(70)).line(at, aim).dot(aim);
        }
        if self.flyers.len() > 1 {
            view.sketch.on(Layer::new("Names", body)).label(at, flyer.craft.options.algorithm.title());
        }
    }

    fn flyer(&self, subject: Subject) -> Option<&Flyer> {
        self.flyers.get(subject.id as usize).filter(|_| subject.kind == FLYER)
    }
}

fn show_steering(flyer: &Flyer, view: &mut View) {
    let aim = flyer.follower.aim().map_or("none".into(), |aim| At(aim).to_string());
    view.variable("speed", Num(flyer.body.speed()));
    view.drawn_variable("look-ahead", aim, AIM.role);
    view.drawn_variable("path left", Num(flyer.follower.remaining()), PATH.role);
}

fn doing(flyer: &Flyer) -> String {
    let is_there = flyer.follower.has_arrived(&flyer.body);
    match flyer.plan.as_ref().map(|plan| plan.path.outcome) {
        _ if flyer.is_struck => "is getting out of a solid that moved onto it".into(),
        Some(Outcome::Unreachable(reason)) if is_there => format!("waits as near as it can get: {reason}"),
        Some(Outcome::Found) if is_there => "has reached the target".into(),
        _ => format!("flies at {}, with {} of its path left", Num(flyer.body.speed()), Num(flyer.follower.remaining())),
    }
}

impl Explain for Flight {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Rebuilt => FLY.line(0),
            Event::Moved => FLY.line(6),
            Event::Planned(id, cause) => {
                let line = match cause {
                    Cause::Struck => 2,
                    Cause::Cut => 3,
                    Cause::Lost => 4,
                    Cause::Fresh | Cause::Timer => 5,
                };
                FLY.line(line).touching(Subject { kind: FLYER, id: id as u32 })
            }
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let (id, cause) = if let Event::Planned(id, cause) = *event { (id, Some(cause)) } else { (0, None) };
        let Some(flyer) = self.flyers.get(id) else { return "There is no flyer.".into() };
        let name = if self.flyers.len() == 1 {
            "The flyer".into()
        } else {
            format!("The {} flyer", flyer.craft.options.algorithm.name())
        };
        let Some((cause, plan)) = cause.zip(flyer.plan.as_ref()) else { return format!("{name} {}.", doing(flyer)) };
        let why = match cause {
            Cause::Fresh => "needs a path",
            Cause::Timer => "plans again on its timer",
            Cause::Cut => "has had its path cut by a solid",
            Cause::Lost => "has lost sight of its path",
            Cause::Struck if flyer.is_struck => "has been struck by a solid",
            Cause::Struck => "is clear of the solid",
        };
        let (search, length) = (plan.options.algorithm.title(), Num(plan.path.length()));
        match (plan.path.outcome, plan.path.expanded) {
            (Outcome::Unreachable(reason), _) => format!("{name} {why}, and goes as near as it can: {reason}."),
            (_, 0) => format!("{name} {why}, and sees a straight way of {length}."),
            (_, expanded) => {
                format!("{name} {why}: {search} finds a way of {length} in {}.", Count(expanded, "expansion"))
            }
        }
    }

    fn show(&self, _: &Event, view: &mut View) {
        for (id, flyer) in self.flyers.iter().enumerate() {
            self.draw(id, flyer, view);
        }
        if let Some(first) = self.flyers.first() {
            show_steering(first, view);
        }
        let rows = self.flyers.iter().zip(&self.arrivals).zip(0..).map(|((flyer, arrival), id)| Row {
            cells: vec![
                flyer.craft.options.algorithm.name().into(),
                Num(flyer.flown).to_string(),
                arrival.map_or("–".into(), |seconds| format!("{seconds:.2} s")),
            ],
            subject: Some(Subject { kind: FLYER, id }),
            current: false,
        });
        view.tables.push(Table::new(&["Flyers", "flown", "arrived"], self.flyers.len(), rows));
        view.total("Plans", self.flyers.iter().map(|flyer| flyer.plans).sum::<usize>());
    }

    fn bytes(&self) -> usize {
        let volumes = if self.level.has_motion() { 1 + self.flyers.len() } else { 0 };
        let trails: usize =
            self.flyers.iter().map(|flyer| size_of::<Flyer>() + flyer.trail.len() * size_of::<glam::DVec3>()).sum();
        size_of::<Self>() + trails + volumes * self.live.own_bytes()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let probe = Probe { reach: (2.0 * probe.reach).max(2.0 * self.live.settings().radius), ..*probe };
        probe.nearest(FLYER, (0..).zip(self.flyers.iter().map(|flyer| flyer.body.position)))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.live.describe(subject, view);
        if let Some(flyer) = self.flyer(subject) {
            view.variable("search", flyer.craft.options.algorithm.title());
            view.drawn_variable("position", At(flyer.body.position), Role::Agent);
            view.variable("plans", flyer.plans);
            view.variable("last expanded", flyer.plan.as_ref().map_or(0, |plan| plan.path.expanded));
            Pull::show(&flyer.pulls, flyer.body.position, view);
            view.sketch
                .on(Role::Selected)
                .circle(flyer.body.position, 2.0 * self.live.settings().radius.max(self.live.frame().cell()));
        }
    }

    /// A flyer's latest search that had a way to find, or a leaf's search for its neighbours.
    fn step_into(&self, subject: Subject) -> Option<Timeline> {
        let Some(flyer) = self.flyer(subject) else { return self.live.step_into(subject) };
        let plan = flyer.detour.as_ref().or(flyer.plan.as_ref())?;
        let mut finder = Pathfinder::new(Arc::clone(&plan.volume), plan.options);
        finder.restart(plan.ends[0], plan.ends[1]);
        Timeline::record(finder, &Progress::default())
    }
}
