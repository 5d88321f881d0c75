//! One agent's last choice, read out of the solver by running it again on that agent alone.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::{Agent, HalfPlane, NEIGHBOURS, Orca, Step, WALLS};

/// One half-plane, and what it did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constraint {
    /// The neighbour that it comes from. A wall's has none.
    pub neighbour: Option<u32>,
    /// The velocities that it allows.
    pub plane: HalfPlane,
    /// The best velocity that this and all earlier half-planes allow, if there is any.
    pub best: Option<Vec2>,
}

/// Why an agent took its velocity.
#[derive(Clone, Debug, PartialEq)]
pub struct Reasoning {
    /// The agent as the solver saw it.
    pub agent: Agent,
    /// Walls first, and then neighbours from the nearest on.
    pub constraints: Vec<Constraint>,
    /// What it took.
    pub velocity: Vec2,
}

impl Orca {
    /// Retraces the last choice of an agent.
    pub fn reasoning(&self, id: usize) -> Option<Reasoning> {
        let place = self.rows.items().iter().position(|entry| entry.id as usize == id)?;
        Some(dispatch!(self.level, simd => self.retrace(simd, place)))
    }

    fn retrace<S: Simd>(&self, simd: S, place: usize) -> Reasoning {
        let walls = if self.walls.is_empty() { 0 } else { WALLS };
        let (mut found, mut constraints) = ([None; NEIGHBOURS], Vec::new());
        let velocity = self.choose(simd, place..place + 1, &mut |step: Step<S>| match step {
            Step::Found(places) => {
                found = places.map(|place| self.rows.items().get(place.as_slice()[0] as usize).map(|entry| entry.id));
            }
            Step::Heeded { slot, planes, velocity, feasible } => constraints.push(Constraint {
                neighbour: slot.checked_sub(walls).and_then(|rank| found[rank]),
                plane: HalfPlane { normal: planes.normal.lane(0).into(), offset: planes.offset.as_slice()[0] },
                best: feasible.test(0).then(|| velocity.lane(0).into()),
            }),
        });
        constraints.retain(|constraint| constraint.plane != HalfPlane::ALL);
        let agent = self.rows.items()[place].agent;
        let agent = Agent { position: agent.position + self.corner, ..agent };
        Reasoning { agent, constraints, velocity: velocity.lane(0).into() }
    }
}
