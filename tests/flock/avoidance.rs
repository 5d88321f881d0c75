use navlab::flock::orca::{Agent, Foresight, HalfPlane, NEIGHBOURS, Orca, Reasoning};
use navlab::glam::{Vec2, vec2};
use rand::Rng;

use crate::common;

const FORESIGHT: Foresight = Foresight { range: 4.0, horizon: 1.5, parting: 0.1 };

fn scatter(count: usize, side: f32, seed: u64) -> Vec<Agent> {
    let mut rng = common::seeded(seed);
    let mut vector = |size: f32| vec2(rng.random_range(-size..size), rng.random_range(-size..size));
    let agent =
        |_| Agent { position: vector(side / 2.0), velocity: vector(1.0), wish: vector(1.2), radius: 0.3, speed: 1.5 };
    (0..count).map(agent).collect()
}

fn worst_breach(reasoning: &Reasoning, velocity: Vec2) -> f32 {
    reasoning.constraints.iter().map(|each| each.plane.offset - each.plane.normal.dot(velocity)).fold(0.0, f32::max)
}

#[test]
fn the_neighbours_are_the_nearest_by_brute_force() {
    let (agents, mut orca) = (scatter(600, 50.0, 1), Orca::new(FORESIGHT));
    orca.solve(&agents, &[]);
    for (id, agent) in agents.iter().enumerate() {
        let gap = |other: usize| agents[other].position.distance(agent.position);
        let mut expected: Vec<_> =
            (0..agents.len()).filter(|other| *other != id).map(gap).filter(|gap| *gap < 4.0).collect();
        expected.sort_by(f32::total_cmp);
        expected.truncate(NEIGHBOURS);
        let found = orca.reasoning(id).unwrap().constraints;
        assert_eq!(found.len(), expected.len());
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(each, least)| (gap(each.neighbour.unwrap() as usize) - least).abs() < 2e-3)
        );
    }
}

#[test]
fn no_velocity_on_a_fine_grid_beats_the_chosen_one() {
    let (agents, mut orca) = (scatter(150, 16.0, 2), Orca::new(FORESIGHT));
    let velocities = orca.solve(&agents, &[]).to_vec();
    let grid = (-30..=30).flat_map(|x| (-30..=30).map(move |y| vec2(x as f32, y as f32) * 0.05));
    let grid: Vec<_> = grid.filter(|velocity| velocity.length() <= 1.5).collect();
    let mut cornered = 0;
    for (id, (agent, chosen)) in agents.iter().zip(velocities).enumerate() {
        let reasoning = orca.reasoning(id).unwrap();
        let breach = worst_breach(&reasoning, chosen);
        cornered += usize::from(breach > 1e-3);
        assert!(reasoning.velocity == chosen && chosen.length() < 1.501);
        for other in &grid {
            let other_breach = worst_breach(&reasoning, *other);
            assert!(other_breach > breach - 1e-3, "agent {id} could breach less");
            assert!(other_breach > 0.0 || other.distance(agent.wish) > chosen.distance(agent.wish) - 1e-3);
        }
    }
    assert!((10..140).contains(&cornered), "{cornered} cornered agents do not try both programs");
}

#[test]
fn a_pair_that_takes_its_velocities_does_not_collide_within_the_horizon() {
    for seed in 0..2000 {
        let pair: Vec<_> = scatter(2, 2.8, seed).into_iter().map(|agent| Agent { speed: 9.0, ..agent }).collect();
        let velocities = Orca::new(FORESIGHT).solve(&pair, &[]).to_vec();
        let (offset, closing) = (pair[1].position - pair[0].position, velocities[0] - velocities[1]);
        let soonest = (offset.dot(closing) / closing.length_squared()).clamp(0.0, FORESIGHT.horizon);
        assert!(offset.length() < 0.6 || (offset - closing * soonest).length() > 0.599, "seed {seed}");
    }
}

#[test]
fn walls_hold_however_hard_the_crowd_presses() {
    let (agents, wall) = (scatter(200, 6.0, 3), HalfPlane { normal: Vec2::Y, offset: 0.0 });
    let walls = vec![[wall, HalfPlane::ALL, HalfPlane::ALL]; agents.len()];
    assert!(Orca::new(FORESIGHT).solve(&agents, &walls).iter().all(|velocity| velocity.y > -1e-3));
}

#[test]
fn nonsense_gives_finite_velocities() {
    let mut agents = scatter(40, 5.0, 4);
    (agents[0].position, agents[1].velocity, agents[2].wish) = (Vec2::NAN, Vec2::INFINITY, Vec2::NAN);
    (agents[3].position, agents[4].position, agents[5].radius) = (Vec2::MAX, Vec2::MIN, f32::NAN);
    assert!(Orca::new(FORESIGHT).solve(&agents, &[]).iter().all(|velocity| velocity.is_finite()));
    assert!(Orca::new(FORESIGHT).solve(&[], &[]).is_empty());
}
