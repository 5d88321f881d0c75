//! How A* weighed the corridor that it took against the corridor of another path.

use glam::DVec2;

use super::{Pathfinder, Stage};
use crate::geometry::polyline_length;
use crate::machine::Subject;
use crate::navmesh::layers::TRIANGLE;
use crate::navmesh::{Edge, Spot};

/// Two corridors between the same ends. In each pair, the one that A* took comes first.
#[derive(Clone, Debug, PartialEq)]
pub struct Fork {
    /// What the cost rule is called.
    pub rule: &'static str,
    /// What that rule charges for each.
    pub prices: [f64; 2],
    /// Their lengths when pulled tight.
    pub lengths: [f64; 2],
    /// A point of each, where they run apart.
    pub middles: [DVec2; 2],
    /// The points that the other corridor is priced through.
    pub priced_through: Vec<DVec2>,
    /// The first triangle in which they meet again.
    pub rejoin: Subject,
}

impl Pathfinder {
    /// Compares the corridor of a finished A* with that of another path. `None` for an exact search.
    pub fn fork_from(&self, other: &[DVec2]) -> Option<Fork> {
        let (mesh, [start, goal], rule) =
            (&self.mesh, &self.locate.ends, self.algorithm.cost_rule().filter(|_| self.stage == Stage::Funnel)?);
        let mut taken: Vec<_> =
            self.search.visits().chain(self.search.arrival()?.node).map(|visit| visit.node).collect();
        taken.reverse();
        let passed = self.corridor_of(other, &taken)?;

        let mut priced_through = vec![start.at];
        for pair in passed.windows(2) {
            let exit = Edge::of(pair[0])
                .into_iter()
                .find(|edge| mesh.twin(*edge).is_some_and(|twin| twin.triangle() == pair[1]))?;
            priced_through.push(rule.place(mesh, *priced_through.last()?, exit, pair[1], goal));
        }
        priced_through.push(goal.at);

        let left = passed.iter().position(|triangle| !taken.contains(triangle)).unwrap_or(1).max(1);
        let back = passed
            .iter()
            .skip(left)
            .position(|triangle| taken.contains(triangle))
            .map_or(passed.len() - 1, |count| left + count);
        let on_taken = |index: usize| taken.iter().position(|triangle| *triangle == passed[index]);
        let stretches = [
            taken.get(on_taken(left - 1)?..=on_taken(back).unwrap_or(taken.len() - 1)).unwrap_or(&taken),
            &passed[left - 1..=back],
        ];
        Some(Fork {
            rule: rule.name(),
            prices: [self.search.arrival()?.f(), polyline_length(&priced_through)],
            lengths: [self.path().length(), polyline_length(other)],
            middles: stretches.map(|stretch| {
                stretch.iter().map(|triangle| mesh.centroid(*triangle)).sum::<DVec2>() / stretch.len() as f64
            }),
            priced_through,
            rejoin: Subject { kind: TRIANGLE, id: passed[back] },
        })
    }

    /// The triangles that a path runs through, from the first of `taken`, each adjoining the one before.
    fn corridor_of(&self, path: &[DVec2], taken: &[u32]) -> Option<Vec<u32>> {
        let mesh = &self.mesh;
        let mut corridor: Vec<u32> = Vec::new();
        for spot in mesh.follow(Spot { at: *path.first()?, triangle: *taken.first()? }, path) {
            // Round a corner the path skips from one triangle of the fan to another.
            let spokes = corridor.last().into_iter().flat_map(|last| Edge::of(*last));
            let fans = spokes.flat_map(|spoke| {
                crate::navmesh::Side::BOTH.map(|side| mesh.fan(spoke, side).map(Edge::triangle).collect::<Vec<_>>())
            });
            let ways = fans
                .filter_map(|fan| Some(fan[1..=fan.iter().position(|triangle| *triangle == spot.triangle)?].to_vec()));
            for triangle in ways.min_by_key(Vec::len).unwrap_or_else(|| vec![spot.triangle]) {
                corridor.truncate(corridor.iter().position(|earlier| *earlier == triangle).unwrap_or(corridor.len()));
                corridor.push(triangle);
            }
        }
        Some(corridor)
    }
}
