use glam::{DVec2, Vec3Swizzles};

use super::boid_steps::BoidSteps;
use super::walker_steps::WalkerSteps;
use super::{Colour, Event, Flocks, Simulation, either};
use crate::flock::{CrowdEvent, Sighting, State, Walker};
use crate::machine::{
    Count, Cue, Explain, Layer, Marks, Num, Phase, Position, Probe, Progress, Role, Row, Sketch, Subject, Table,
    Timeline, View,
};
use crate::steering::Pull;

static TICK: Phase = Phase {
    name: "Simulate",
    title: "Flocks and crowds",
    summary: "Click a boid or a walker to see why it moves.",
    code: &[
        "for each boid, in batches:",
        "  steer by its neighbours; move",
        "for each walker:",
        "  change state if one is due",
        "  plan a path if it needs one",
        "  make way if it is in a jam",
        "  avoid the others; move",
    ],
};

/// What a boid is called as a [`Subject`]. Boids are counted through all flocks.
pub const BOID: &str = "boid";
/// What a walker is called as a [`Subject`].
pub const WALKER: &str = "walker";

/// The number of colours for headings and for densities.
const SHADES: usize = 24;
/// More walkers than this would be lost among their paths.
const MOST_PATHS: usize = 16;
const RED: u8 = 2;

/// The colours of walkers: one for each state, and then one for those that only their behaviours move.
pub const WALKER_LAYERS: [Layer; 6] = [
    Layer::new(State::Idle.name(), Role::Series(6)),
    Layer::new(State::Wander.name(), Role::Series(5)),
    Layer::new(State::GoTo.name(), Role::Series(1)),
    Layer::new(State::Chase.name(), Role::Series(RED)),
    Layer::new(State::Flee.name(), Role::Series(0)),
    Layer::new("Steered", Role::Series(4)),
];

pub(super) fn state_layer(walker: &Walker) -> Layer {
    let steered = walker.state() == State::Idle && !walker.pulls().is_empty();
    WALKER_LAYERS[if steered { State::ALL.len() } else { walker.state() as usize }]
}

pub(super) fn draw_walker(marks: &mut Marks, walker: &Walker) {
    let (body, radius) = (walker.body(), walker.brief().radius);
    marks.disc(body.position, radius).dart(body.position, body.heading, 1.2 * radius);
}

pub(super) fn draw_path(marks: &mut Marks, walker: &Walker) {
    if let Some(follower) = walker.follower() {
        let points: Vec<_> = std::iter::once(walker.body().position).chain(follower.ahead().iter().copied()).collect();
        marks.polyline(&points);
    }
}

impl Simulation {
    /// The colour of a flock. Predators are red, and no other flock is.
    pub fn flock_role(&self, flock: usize) -> Role {
        let prey = self.setup.flocks.iter().take(flock).filter(|orders| !orders.rules.predator).count();
        let predator = self.setup.flocks.get(flock).is_some_and(|orders| orders.rules.predator);
        Role::Series(if predator { RED } else { [1, 0, 3, 4, 5, 6, 7][prey % 7] })
    }

    fn draw_boids(&self, sketch: &mut Sketch) {
        let flocks = &self.setup.flocks;
        let mut most = 1;
        if self.setup.colour == Colour::Density {
            self.for_each_boid(|_, boid| most = most.max(boid.neighbours));
        }
        // In steps, so that the scale holds still while the densest spot comes and goes.
        let most = most.next_multiple_of(16) as f32;
        let mut shades = vec![Marks::default(); SHADES + flocks.len()];
        if self.setup.colour == Colour::Heading {
            // Growing two dozen long lists in every frame would cost more than filling them.
            for marks in &mut shades[..SHADES] {
                marks.darts.reserve(self.boid_count() / SHADES * 3 / 2);
            }
        }
        self.for_each_boid(|flock, Sighting { body, neighbours, .. }| {
            let shade = match self.setup.colour {
                _ if flocks[flock].rules.predator => SHADES + flock,
                Colour::Flock => SHADES + flock,
                Colour::Heading => sector(body.heading.xz()),
                Colour::Density => ((neighbours as f32 / most).sqrt() * (SHADES - 1) as f32) as usize,
            };
            shades[shade].dart(body.position, body.heading, flocks[flock].rules.size);
        });
        for (shade, marks) in shades.iter_mut().enumerate().filter(|(_, marks)| !marks.darts.is_empty()) {
            let layer = match shade.checked_sub(SHADES) {
                Some(flock) if flocks[flock].rules.predator => Layer::new("Predators", self.flock_role(flock)),
                Some(flock) => Layer::new("Boids", self.flock_role(flock)),
                None if self.setup.colour == Colour::Heading => Layer::new("Boids", hue(shade)),
                // The darkest end of the scale would not show.
                None => Layer::new("Boids", Role::Heat((64 + shade * 191 / (SHADES - 1)) as u8)),
            };
            let darts = &mut sketch.on(layer).darts;
            if darts.is_empty() { *darts = std::mem::take(&mut marks.darts) } else { darts.append(&mut marks.darts) }
        }
    }

    fn draw_courses(&self, sketch: &mut Sketch) {
        for (flock, orders) in self.setup.flocks.iter().enumerate() {
            let Some(course) = &orders.course else { continue };
            sketch
                .on(Layer::from(Role::Goal).weight(70))
                .dot(course.goal())
                .label(course.goal(), format!("goal of flock {flock}"));
            let middle = self.order(flock).middle;
            if let Some(start) = self.setup.airspace.habitat().nearest_free(middle) {
                sketch
                    .on(Layer::new("Paths", Role::Path).opacity(60))
                    .polyline(&self.setup.airspace.trace(course, start));
            }
        }
    }

    fn show_walkers(&self, view: &mut View) {
        let walkers = self.crowd.walkers();
        for walker in walkers {
            // The way of the whole trip tells streams apart better than a heading that the crowd jostles.
            let way = walker.brief().to.map_or(walker.body().heading, |goal| goal - walker.brief().at);
            let by_way = self.setup.colour == Colour::Heading;
            let layer = if by_way { Layer::new("Walkers", hue(sector(way))) } else { state_layer(walker) };
            draw_walker(view.sketch.on(layer), walker);
            if walkers.len() <= MOST_PATHS {
                draw_path(view.sketch.on(Layer::new("Paths", Role::Path).weight(50).opacity(50)), walker);
            }
            if let Some(goal) = walker.brief().to.filter(|_| walker.state() == State::GoTo) {
                view.sketch.on(Layer::new("Goals", Role::Goal).weight(40).opacity(40)).dot(goal);
            }
        }
        for layer in WALKER_LAYERS.into_iter().filter(|_| !walkers.is_empty()) {
            let count = walkers.iter().filter(|walker| state_layer(walker) == layer).count();
            view.drawn_variable(layer.name, count, layer.role);
        }
    }

    fn describe_walker(&self, id: u32, view: &mut View) {
        let Some(walker) = self.crowd.walkers().get(id as usize) else { return };
        let (change, seconds) = walker.last_change();
        view.variable("because", change.why);
        view.variable("speed", Num(walker.body().speed()));
        if let Some(other) = walker.gives_way_to() {
            view.variable("makes way for", Subject { kind: WALKER, id: other });
        }
        let row = |state: State| {
            let (current, seconds) = (state == change.to, format!("{seconds:.1} s"));
            Row {
                cells: vec![state.name().into(), if current { seconds } else { String::new() }],
                subject: None,
                current,
            }
        };
        view.tables.push(Table::new(&["State", "for"], State::ALL.len(), State::ALL.map(row)));
        draw_path(view.sketch.on(Layer::from(Role::Path).weight(70)), walker);
        view.sketch.on(Role::Selected).circle(walker.body().position, 1.25 * walker.brief().radius);
        Pull::show(walker.pulls(), walker.body().position, view);
        if let Some(steps) = WalkerSteps::new(&self.crowd, id) {
            steps.show_all(view);
        }
    }

    fn boid_steps(&self, id: u32) -> Option<BoidSteps> {
        let (flock, number) = either!(&self.flocks, boids => boids.locate(id))?;
        let thought = either!(&self.flocks, boids => boids.thought(flock, number))?;
        Some(BoidSteps::new(id, thought, self.flock_role(flock), self.setup.airspace.is_flat()))
    }
}

/// Which of [`SHADES`] nearly equal sectors a direction is in. It is measured round a diamond, which needs no
/// arctangent.
fn sector(direction: DVec2) -> usize {
    let half_turns = (1.0 - direction.x / (direction.x.abs() + direction.y.abs())).copysign(direction.y) / 2.0;
    ((half_turns + 1.0) * (SHADES / 2) as f64 + 0.5) as usize % SHADES
}

fn hue(sector: usize) -> Role {
    Role::Hue((sector * 256 / SHADES) as u8)
}

impl Explain for Simulation {
    fn cue(event: &Event) -> Cue {
        let walker = |line, id| TICK.line(line).touching(Subject { kind: WALKER, id });
        match *event {
            Event::Flocked => TICK.line(1),
            Event::Crowd(CrowdEvent::Changed(id, _)) => walker(3, id),
            Event::Crowd(CrowdEvent::Planned(id)) => walker(4, id),
            Event::Crowd(CrowdEvent::GaveWay(id)) => walker(5, id),
            Event::Walked => TICK.line(6),
        }
    }

    fn sentence(&self, _: &Event) -> String {
        let mut parts = Vec::new();
        if let Some([polarisation, momentum]) = self.latest_order(0) {
            let motion = match (polarisation, momentum) {
                (0.8.., _) => "flies in parallel",
                (..0.35, 0.8..) => "mills",
                (..0.25, ..0.25) => "has no common heading",
                _ => "is partly ordered",
            };
            parts.push(format!("Flock 0 {motion}: polarisation {polarisation:.2}, angular momentum {momentum:.2}."));
        }
        let walkers = self.crowd.walkers();
        if !walkers.is_empty() {
            let walking = walkers.iter().filter(|walker| !walker.is_resting()).count();
            parts.push(format!("On the move: {walking} of {}.", Count(walkers.len(), WALKER)));
        }
        if let Some((tick, id, change)) = self.news.filter(|(tick, id, _)| *tick > 1 && (*id as usize) < walkers.len())
        {
            let seconds = tick as f64 * crate::flock::TICK;
            parts.push(format!("At {seconds:.1} s walker {id} changed to {}, since {}.", change.to.name(), change.why));
        }
        if parts.is_empty() { "There are no boids or walkers yet.".into() } else { parts.join(" ") }
    }

    fn show(&self, _: &Event, view: &mut View) {
        view.total("Boids", self.boid_count());
        view.total("Walkers", self.crowd.walkers().len());
        self.draw_boids(&mut view.sketch);
        self.draw_courses(&mut view.sketch);
        self.draw_trails(&mut view.sketch);
        self.show_walkers(view);
        view.plots = self.plots();
        if let Some(pointer) = self.pointer.filter(|pointer| pointer.pull != 0.0) {
            let role = if pointer.pull > 0.0 { Role::Good } else { Role::Bad };
            view.sketch.on(Layer::from(role).opacity(60)).circle(pointer.at, pointer.radius).dot(pointer.at);
        }
    }

    fn bytes(&self) -> usize {
        either!(&self.flocks, boids => boids.bytes()) + self.crowd.bytes() + self.records.bytes()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let mut nearest = (probe.reach, None);
        let mut consider = |kind, id, miss: f64| {
            if miss <= nearest.0 {
                nearest = (miss, Some(Subject { kind, id }));
            }
        };
        self.for_each_boid(|flock, boid| {
            consider(BOID, boid.id, probe.miss(boid.body.position) - self.setup.flocks[flock].rules.size / 2.0);
        });
        for (id, walker) in (0..).zip(self.crowd.walkers()) {
            consider(WALKER, id, probe.miss(walker.body().position.in_space()) - walker.brief().radius);
        }
        nearest.1
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        match subject.kind {
            BOID => {
                if let Some(steps) = self.boid_steps(subject.id) {
                    steps.show_all(view);
                }
            }
            WALKER => self.describe_walker(subject.id, view),
            _ => {}
        }
    }

    fn step_into(&self, subject: Subject) -> Option<Timeline> {
        match subject.kind {
            BOID => Timeline::record(self.boid_steps(subject.id)?, &Progress::default()),
            WALKER => Timeline::record(WalkerSteps::new(&self.crowd, subject.id)?, &Progress::default()),
            _ => None,
        }
    }
}
