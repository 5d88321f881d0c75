//! One walker's choice of velocity, a half-plane at a time, drawn in velocity space with the walker at its origin.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::WALKER;
use super::explain::{draw_path, draw_walker, state_layer};
use crate::flock::Crowd;
use crate::flock::orca::{HalfPlane, Reasoning};
use crate::machine::{
    At, Count, Cue, Explain, Layer, Machine, Num, Observer, Phase, Role, Row, Sketch, Status, Subject, Table, View,
};

static ORCA: Phase = Phase {
    name: "ORCA",
    title: "Reciprocal avoidance",
    summary: "Finds the safe velocity nearest to the wish.",
    code: &[
        "v = wish",
        "for each wall, then neighbour:",
        "  cut away its half-plane",
        "  if v is still allowed: keep it",
        "  else: move v onto the border",
        "  if nothing is left: go on",
        "if nothing was left:",
        "  v = the least bad velocity",
        "walk at v",
    ],
};

/// The top speed is drawn this many of the walker's radii long.
const SCALE: f64 = 8.0;
const FORBIDDEN: Layer = Layer::new("Half-planes", Role::Bad);

/// A step. Those that heed a half-plane have its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Wished,
    Kept(usize),
    Moved(usize),
    Cornered(usize),
    Compromised,
    Walked,
}

#[derive(Clone)]
pub(super) struct WalkerSteps {
    id: u32,
    at: DVec2,
    reasoning: Arc<Reasoning>,
    /// The crowd, and this walker's path.
    backdrop: Arc<Sketch>,
    places: Arc<[DVec2]>,
    steps: Arc<[Step]>,
    done: usize,
}

impl WalkerSteps {
    pub fn new(crowd: &Crowd, id: u32) -> Option<Self> {
        let (walker, reasoning) = (crowd.walkers().get(id as usize)?, crowd.reasoning(id as usize)?);
        let mut backdrop = Sketch::default();
        for walker in crowd.walkers() {
            draw_walker(backdrop.on(state_layer(walker).opacity(35)), walker);
        }
        draw_path(backdrop.on(Layer::from(Role::Path).weight(50).opacity(50)), walker);
        let mut steps = vec![Step::Wished];
        for (index, constraint) in reasoning.constraints.iter().enumerate() {
            steps.push(match constraint.best {
                None => Step::Cornered(index),
                Some(best) if best.distance(best_after(&reasoning, index)) < 1e-5 * reasoning.agent.speed => {
                    Step::Kept(index)
                }
                Some(_) => Step::Moved(index),
            });
        }
        steps.extend(matches!(steps.last(), Some(Step::Cornered(_))).then_some(Step::Compromised));
        steps.push(Step::Walked);
        let places = crowd.walkers().iter().map(|walker| walker.body().position).collect();
        let (at, reasoning, backdrop) = (walker.body().position, Arc::new(reasoning), Arc::new(backdrop));
        Some(Self { id, at, reasoning, backdrop, places, steps: steps.into(), done: 0 })
    }

    /// The whole choice at once.
    pub fn show_all(&self, view: &mut View) {
        self.show_space(self.reasoning.constraints.len(), self.reasoning.velocity, view);
    }

    /// Where a velocity is drawn.
    fn point(&self, velocity: Vec2) -> DVec2 {
        let agent = &self.reasoning.agent;
        self.at + (velocity * agent.radius / agent.speed.max(f32::MIN_POSITIVE)).as_dvec2() * SCALE
    }

    /// The rim of the part of the disc of velocities that a half-plane forbids.
    fn forbidden(&self, plane: HalfPlane) -> Vec<DVec2> {
        const SIDES: u16 = 32;
        let speed = self.reasoning.agent.speed;
        let half_angle = (-plane.offset / speed).clamp(-1.0, 1.0).acos();
        let turns =
            (0..=SIDES).map(|side| Vec2::from_angle(half_angle * (2.0 * f32::from(side) / f32::from(SIDES) - 1.0)));
        turns.filter(|_| half_angle > 0.0).map(|turn| self.point(turn.rotate(-plane.normal) * speed)).collect()
    }

    fn show_space(&self, heeded: usize, velocity: Vec2, view: &mut View) {
        let Reasoning { agent, constraints, .. } = self.reasoning.as_ref();
        view.sketch.on(Role::Guide).circle(self.at, SCALE * f64::from(agent.radius));
        for rim in constraints[..heeded].iter().map(|constraint| self.forbidden(constraint.plane)) {
            if let [first, .., last] = rim[..] {
                view.sketch.on(FORBIDDEN.opacity(45)).fan(&rim);
                view.sketch.on(FORBIDDEN.weight(60)).line(first, last);
            }
        }
        for (name, velocity, role) in [("wish", agent.wish, Role::Goal), ("v", velocity, Role::Path)] {
            view.drawn_variable(name, At(velocity.as_dvec2()), role);
            if velocity.length() > 0.02 * agent.speed {
                view.sketch.on(role).arrow(self.at, self.point(velocity));
            }
        }
    }

    fn source(&self, index: usize) -> Option<Subject> {
        self.reasoning.constraints[index].neighbour.map(|id| Subject { kind: WALKER, id })
    }

    fn source_name(&self, index: usize) -> String {
        self.source(index).map_or("a wall".into(), |walker| walker.to_string())
    }
}

/// The best velocity that the first `heeded` half-planes allow, or the last that there was.
fn best_after(Reasoning { agent, constraints, .. }: &Reasoning, heeded: usize) -> Vec2 {
    let found = constraints[..heeded].iter().rev().find_map(|constraint| constraint.best);
    found.unwrap_or(agent.wish.clamp_length_max(agent.speed))
}

impl Machine for WalkerSteps {
    type Event = Step;

    fn step(&mut self, observer: &mut impl Observer<Step>) -> Status {
        if let Some(step) = self.steps.get(self.done) {
            self.done += 1;
            observer.on(*step);
        }
        Status::done_if(self.done == self.steps.len())
    }
}

impl Explain for WalkerSteps {
    fn cue(step: &Step) -> Cue {
        ORCA.line(match step {
            Step::Wished => 0,
            Step::Kept(_) => 3,
            Step::Moved(_) => 4,
            Step::Cornered(_) => 5,
            Step::Compromised => 7,
            Step::Walked => 8,
        })
    }

    fn sentence(&self, step: &Step) -> String {
        let Reasoning { agent, constraints, velocity } = self.reasoning.as_ref();
        let (wish, chosen) = (At(agent.wish.as_dvec2()), At(velocity.as_dvec2()));
        match *step {
            Step::Wished => {
                format!(
                    "Walker {} wishes for {wish}, and has {} to heed.",
                    self.id,
                    Count(constraints.len(), "half-plane")
                )
            }
            Step::Kept(index) => format!("The half-plane of {} still allows v.", self.source_name(index)),
            Step::Moved(index) => {
                let best = At(best_after(&self.reasoning, index + 1).as_dvec2());
                format!("The half-plane of {} forbids v, which moves to {best} on its border.", self.source_name(index))
            }
            Step::Cornered(index) => {
                format!("With the half-plane of {}, no velocity is left.", self.source_name(index))
            }
            Step::Compromised => format!("Of those that the walls allow, {chosen} breaks the half-planes least."),
            Step::Walked => {
                format!("It walks at {chosen}, {} from its wish.", Num(velocity.distance(agent.wish).into()))
            }
        }
    }

    fn show(&self, step: &Step, view: &mut View) {
        let Reasoning { constraints, velocity, .. } = self.reasoning.as_ref();
        view.sketch.include(&self.backdrop);
        let current = match *step {
            Step::Kept(index) | Step::Moved(index) | Step::Cornered(index) => Some(index),
            _ => None,
        };
        match current {
            Some(index) => {
                self.show_space(index + 1, best_after(&self.reasoning, index + 1), view);
                let (rim, marks) = (self.forbidden(constraints[index].plane), view.sketch.on(Role::Current));
                marks.segments(rim.first().zip(rim.last()).map(|(first, last)| [*first, *last]));
                if let Some(place) = self.source(index).and_then(|other| self.places.get(other.id as usize)) {
                    marks.circle(*place, 1.25 * f64::from(self.reasoning.agent.radius));
                }
            }
            None if *step == Step::Wished => self.show_space(0, best_after(&self.reasoning, 0), view),
            None => self.show_space(constraints.len(), *velocity, view),
        }
        let rows = constraints.iter().enumerate().map(|(index, constraint)| Row {
            cells: vec![
                self.source_name(index),
                Num((constraint.plane.normal.dot(*velocity) - constraint.plane.offset).into()).to_string(),
            ],
            subject: None,
            current: current == Some(index),
        });
        view.tables.push(Table::new(&["Half-planes", "slack at the end"], constraints.len(), rows));
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}
