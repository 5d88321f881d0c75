//! One boid's tick, a rule at a time. Every number is the kernel's own.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::flock::{Force, Sighting, TICK, Thought};
use crate::geometry::Bounds2;
use crate::machine::{
    At, Count, Cue, Explain, Layer, Machine, Num, Observer, Phase, Position, Role, Sketch, Status, View,
};
use crate::steering::Vector;

static RULES: Phase = Phase {
    name: "Boid",
    title: "A boid's tick",
    summary: "Adds up its urges, and moves within its limits.",
    code: &[
        "gather: search the cells near it",
        "separate: push from the nearest",
        "align: turn as the others fly",
        "cohere: pull to their middle",
        "react: goal, pointer, hunt",
        "avoid: turn from walls",
        "limit: force, turn and speed",
        "move",
    ],
};

/// The stages of a boid's tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Gather,
    Separate,
    Align,
    Cohere,
    React,
    Avoid,
    Limit,
    Move,
}

use Stage::{Align, Avoid, Cohere, Gather, Limit, Move, React, Separate};

const STAGES: [Stage; 8] = [Gather, Separate, Align, Cohere, React, Avoid, Limit, Move];
/// Each force, with the stage that finds it, its name and its colour.
const FORCES: [(Force, Stage, &str, Role); 8] = [
    (Force::Separation, Separate, "separation", Role::Bad),
    (Force::Alignment, Align, "alignment", Role::Left),
    (Force::Cohesion, Cohere, "cohesion", Role::Right),
    (Force::Hunt, React, "hunt", Role::Series(2)),
    (Force::Purpose, React, "goal", Role::Goal),
    (Force::Pointer, React, "pointer", Role::Portal),
    (Force::Avoidance, Avoid, "walls", Role::Current),
    (Force::Total, Limit, "total", Role::Path),
];
/// The length of the arrow of a boid's whole force, in lengths of the boid.
const ARROW: f64 = 6.0;

#[derive(Clone)]
pub(super) struct BoidSteps {
    id: u32,
    thought: Arc<Thought>,
    role: Role,
    flat: bool,
    done: usize,
}

impl BoidSteps {
    pub fn new(id: u32, thought: Thought, role: Role, flat: bool) -> Self {
        Self { id, thought: Arc::new(thought), role, flat, done: 0 }
    }

    /// The whole tick at once, drawn on the boid where it is now.
    pub fn show_all(&self, view: &mut View) {
        let Thought { rules, after, .. } = self.thought.as_ref();
        view.variable("speed", Num(after.body.speed()));
        self.show_search(after, view);
        for (other, _) in self.thought.candidates.iter().filter(|(_, counts)| *counts) {
            let moved = other.body.position + other.body.velocity * TICK;
            view.sketch.on(Layer::from(Role::Selected).weight(55).opacity(65)).disc(moved, 0.65 * rules.size);
        }
        self.show_forces(after.body.position, Move, view);
        view.sketch.on(Role::Selected).dart(after.body.position, after.body.heading, 1.3 * rules.size);
    }

    fn show_search(&self, boid: &Sighting, view: &mut View) {
        let Thought { rules, cells, candidates, after, .. } = self.thought.as_ref();
        view.variable("neighbours", format!("{} of {} tested", after.neighbours, candidates.len()));
        let grid = view.sketch.on(Layer::new("Cells searched", Role::Mesh).opacity(if self.flat { 100 } else { 40 }));
        for cell in cells {
            if self.flat {
                grid.outline(&Bounds2 { min: cell.min.xz(), max: cell.max.xz() }.corners());
            } else {
                grid.boxes.push(*cell);
            }
        }
        self.draw_cone(boid, rules.alignment.radius.max(rules.cohesion.radius), Role::Corridor, &mut view.sketch);
    }

    /// The part of a disc that is in view. In space there are two, at right angles.
    fn draw_cone(&self, boid: &Sighting, radius: f64, role: Role, sketch: &mut Sketch) {
        const SIDES: u32 = 48;
        let (at, heading, view) = (boid.body.position, boid.body.heading, self.thought.rules.view.min(360.0));
        for side in heading.sides().step_by(2).take(if self.flat { 1 } else { 2 }) {
            let rim = (0..=SIDES).map(|step| {
                let turn = DVec2::from_angle(view.to_radians() * (f64::from(step) / f64::from(SIDES) - 0.5));
                at + (heading * turn.x + side * turn.y) * radius
            });
            let fan: Vec<_> = std::iter::once(at).chain(rim).collect();
            sketch.on(Layer::new("View cone", role).opacity(45)).fan(&fan);
            sketch
                .on(Layer::new("View cone", Role::Portal).weight(60).opacity(60))
                .outline(&fan[usize::from(view == 360.0)..]);
        }
    }

    fn show_forces(&self, at: DVec3, reached: Stage, view: &mut View) {
        for (force, _, name, role) in FORCES.into_iter().filter(|(_, stage, ..)| *stage <= reached) {
            let vector = self.thought.force(force);
            if vector != DVec3::ZERO || !matches!(force, Force::Hunt | Force::Purpose | Force::Pointer) {
                view.drawn_variable(name, Num(vector.length()), role);
            }
            if vector.length() > 0.01 {
                view.sketch.on(role).arrow(at, at + vector.at_most(2.0) * (ARROW * self.thought.rules.size));
            }
        }
    }

    /// The radius of a stage's rule, and the flockmates that it heeds.
    fn heeded(&self, stage: Stage) -> Option<(f64, Vec<&Sighting>)> {
        let Thought { rules, before, candidates, .. } = self.thought.as_ref();
        let urges = [(Separate, rules.separation), (Align, rules.alignment), (Cohere, rules.cohesion)];
        let radius = urges.into_iter().find(|(of, _)| *of == stage)?.1.radius;
        let near = candidates.iter().filter(|(other, _)| other.body.position.distance(before.body.position) < radius);
        Some((radius, near.filter(|(_, in_view)| *in_view || stage == Separate).map(|(other, _)| other).collect()))
    }
}

impl Machine for BoidSteps {
    type Event = Stage;

    fn step(&mut self, observer: &mut impl Observer<Stage>) -> Status {
        if let Some(stage) = STAGES.get(self.done) {
            self.done += 1;
            observer.on(*stage);
        }
        Status::done_if(self.done == STAGES.len())
    }
}

impl Explain for BoidSteps {
    fn cue(stage: &Stage) -> Cue {
        RULES.line(*stage as usize)
    }

    fn sentence(&self, stage: &Stage) -> String {
        let Thought { before, after, cells, candidates, .. } = self.thought.as_ref();
        let size = |force| Num(self.thought.force(force).length());
        let (radius, heeded) = self.heeded(*stage).unwrap_or_default();
        let heeded = format!("{} within {}", Count(heeded.len(), "flockmate"), Num(radius));
        match stage {
            Gather => format!(
                "Boid {} searches {} and tests {}, of which it sees {} in range.",
                self.id,
                Count(cells.len(), "cell"),
                Count(candidates.len(), "flockmate"),
                after.neighbours
            ),
            Separate => format!("With {heeded}, it is pushed away with {} of its force.", size(Force::Separation)),
            Align => format!("It sees {heeded}, and turns to their heading with {}.", size(Force::Alignment)),
            Cohere => format!("It sees {heeded}, and is drawn to their middle with {}.", size(Force::Cohesion)),
            React => {
                let [goal, pointer, hunt] = [Force::Purpose, Force::Pointer, Force::Hunt].map(size);
                format!("Its goal pulls with {goal}, the pointer with {pointer} and the hunt with {hunt}.")
            }
            Avoid => format!("Walls take {} of its force, before any other urge.", size(Force::Avoidance)),
            Limit => format!(
                "It uses {} of its force: with noise, it turns {:.1}° and its speed goes from {} to {}.",
                size(Force::Total),
                2.0 * (before.body.heading.distance(after.body.heading) / 2.0).min(1.0).asin().to_degrees(),
                Num(before.body.speed()),
                Num(after.body.speed())
            ),
            Move if self.flat => format!("It moves to {}.", At(after.body.position.xz())),
            Move => format!("It moves to {}.", At(after.body.position.in_space())),
        }
    }

    fn show(&self, stage: &Stage, view: &mut View) {
        let Thought { rules, before, after, candidates, .. } = self.thought.as_ref();
        let at = before.body.position;
        self.show_search(before, view);
        for (Sighting { body, .. }, counts) in candidates {
            let layer = if *counts {
                Layer::new("Neighbours", self.role)
            } else {
                Layer::new("Others", Role::Mesh).opacity(180)
            };
            view.sketch.on(layer).dart(body.position, body.heading, rules.size);
        }
        if let Some((radius, heeded)) = self.heeded(*stage) {
            let lines = view.sketch.on(Layer::from(Role::Guide));
            lines.circle(at, radius).segments(heeded.iter().map(|other| [at, other.body.position]));
        }
        self.show_forces(at, *stage, view);
        let body = if *stage == Move { after.body } else { before.body };
        view.sketch.on(Role::Selected).dart(body.position, body.heading, 1.3 * rules.size);
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}
