//! One round of ORCA, with the search for neighbours, on a crowd in the middle of crossing a square.

use std::borrow::Cow;
use std::num::NonZero;

use anyhow::{Result, ensure};
use glam::{Vec2, vec2};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use navlab::flock::orca::{Agent, Foresight, NEIGHBOURS, Orca};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::report::{Report, duration, time};

const FORESIGHT: Foresight = Foresight { range: 4.0, horizon: 2.0, parting: 0.1 };
const SPACING: f32 = 1.8;
const ROUNDS: usize = 10;

/// Agents on a grid with random wishes, after three seconds of walking.
fn crowd(count: usize) -> Vec<Agent> {
    let (mut rng, side) = (Pcg64Mcg::seed_from_u64(1), count.isqrt());
    let agent = |index: usize| {
        let wish = Vec2::from_angle(rng.random_range(0.0..std::f32::consts::TAU)) * 1.4;
        let position = vec2((index % side) as f32, (index / side) as f32) * SPACING;
        Agent { position, velocity: Vec2::ZERO, wish, radius: 0.4, speed: 1.4 }
    };
    let (mut agents, mut orca) = ((0..count).map(agent).collect::<Vec<_>>(), Orca::new(FORESIGHT));
    for _ in 0..30 {
        let velocities = orca.solve(&agents, &[]);
        for (agent, velocity) in agents.iter_mut().zip(velocities) {
            (agent.position, agent.velocity) = (agent.position + *velocity * FORESIGHT.parting, *velocity);
        }
    }
    agents
}

fn peer(agents: &[Agent]) -> Vec<Vec2> {
    let theirs = |vector: Vec2| dodgy_2d::Vec2::new(vector.x, vector.y);
    let disc = |agent: &Agent| dodgy_2d::Agent {
        position: theirs(agent.position),
        velocity: theirs(agent.velocity),
        radius: agent.radius,
        avoidance_responsibility: 1.0,
    };
    let discs: Vec<_> = agents.iter().map(disc).collect();
    let places: Vec<_> = agents.iter().map(|agent| agent.position.to_array()).collect();
    let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&places);
    let options = dodgy_2d::AvoidanceOptions {
        obstacle_margin: 0.0,
        time_horizon: FORESIGHT.horizon,
        obstacle_time_horizon: 1.0,
    };
    let (most, mut near) = (NonZero::<usize>::MIN.saturating_add(NEIGHBOURS), Vec::new());
    let choose = |(index, agent): (usize, &Agent)| {
        let found = tree.nearest_n_within::<SquaredEuclidean>(&places[index], FORESIGHT.range.powi(2), most, true);
        near.clear();
        near.extend(
            found
                .iter()
                .filter(|other| other.item as usize != index)
                .map(|other| Cow::Borrowed(&discs[other.item as usize])),
        );
        let velocity = discs[index].compute_avoiding_velocity(
            &near,
            &[],
            theirs(agent.wish),
            agent.speed,
            FORESIGHT.parting,
            &options,
        );
        vec2(velocity.x, velocity.y)
    };
    agents.iter().enumerate().map(choose).collect()
}

/// The pairs that are not touching, but would overlap by a tenth of a radius within half a second.
fn collisions(agents: &[Agent], velocities: &[Vec2], orca: &Orca) -> usize {
    let later = |index: usize| agents[index].position + velocities[index] * 0.5;
    let hit = |a: usize| {
        orca.near(agents[a].position, FORESIGHT.range).filter(|b| a < *b && later(a).distance(later(*b)) < 0.76).count()
    };
    (0..agents.len()).map(hit).sum()
}

pub fn versus(report: &mut Report) -> Result<()> {
    for count in [1_000, 10_000] {
        let (agents, mut orca) = (crowd(count), Orca::new(FORESIGHT));
        let (ours, our_answer) = time(|| (0..ROUNDS).fold(Vec::new(), |_, _| orca.solve(&agents, &[]).to_vec()));
        let (theirs, their_answer) = time(|| (0..ROUNDS).fold(Vec::new(), |_, _| peer(&agents)));
        // The peer gives an agent all of the slack of a pair that is not on course to collide, where the paper gives
        // each half. The velocities therefore differ, and each side is held to what they are for.
        let heedless = collisions(&agents, &agents.iter().map(|agent| agent.wish).collect::<Vec<_>>(), &orca);
        for (side, answer) in [("navlab", &our_answer), ("dodgy_2d", &their_answer)] {
            let left = collisions(&agents, answer, &orca);
            ensure!(left * 5 < heedless, "{side} leaves {left} of {heedless} collisions");
        }
        let each = (count * ROUNDS) as f64;
        report.versus("Avoidance, an agent's choice", &format!("{count} agents"), ours / each, theirs / each);
        if let Some(level) = super::avx2() {
            orca.use_level(level);
            let narrower = time(|| (0..ROUNDS).for_each(|_| _ = orca.solve(&agents, &[]))).0;
            report.alone("Avoidance, with AVX2 only", &format!("{count} agents"), &duration(narrower / each), "");
        }
    }
    report.summary("Avoidance", 4.0);
    Ok(())
}
