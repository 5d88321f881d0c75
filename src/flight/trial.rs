//! The four searches side by side, on the same random queries.

use std::sync::Arc;
use std::time::Instant;

use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Algorithm, Options, Pathfinder, Volume, VolumeError, VolumeSettings};
use crate::machine::Progress;
use crate::space::Space;

/// One search's means over the queries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The search.
    pub algorithm: Algorithm,
    /// The time that a query takes.
    pub seconds: f64,
    /// The nodes that it expands.
    pub expanded: f64,
    /// The lines of sight that it tests.
    pub sight_tests: f64,
    /// The length of its path.
    pub length: f64,
}

/// What building a volume and searching it cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// The time that a full build takes.
    pub build_seconds: f64,
    /// How many queries each search answered.
    pub queries: usize,
    /// A row for each search.
    pub scores: Vec<Score>,
}

impl Trial {
    /// Builds the volume and tries up to `count` queries on its largest island. Cancelling keeps those already done.
    pub fn run(
        space: Arc<Space>,
        settings: VolumeSettings,
        options: Options,
        count: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self, VolumeError> {
        let began = Instant::now();
        let volume = Arc::new(Volume::new(space, settings)?);
        let build_seconds = began.elapsed().as_secs_f64();
        let (island, mut rng) = (volume.largest_island(), Pcg64Mcg::seed_from_u64(seed));
        let mut finders =
            Algorithm::ALL.map(|algorithm| Pathfinder::new(Arc::clone(&volume), Options { algorithm, ..options }));
        let (mut sums, mut queries) = ([[0.0; 4]; 4], 0);
        while queries < count && !progress.is_cancelled() {
            let [Some(from), Some(to)] = [(); 2].map(|()| volume.random_point(&mut rng, island)) else { break };
            queries += 1;
            progress.report(format!("Query {queries} of {count}"));
            for (finder, sum) in finders.iter_mut().zip(&mut sums) {
                let began = Instant::now();
                let path = finder.find(from, to);
                let costs =
                    [began.elapsed().as_secs_f64(), path.expanded as f64, finder.sight_tests() as f64, path.length()];
                *sum = std::array::from_fn(|column| sum[column] + costs[column]);
            }
        }
        let score = |(algorithm, sum): (Algorithm, [f64; 4])| {
            let [seconds, expanded, sight_tests, length] = sum.map(|total| total / queries.max(1) as f64);
            Score { algorithm, seconds, expanded, sight_tests, length }
        };
        Ok(Self { build_seconds, queries, scores: Algorithm::ALL.into_iter().zip(sums).map(score).collect() })
    }
}

impl Volume {
    /// The free point nearest to a random place in the bounds, on any island or on a given one.
    pub fn random_point(&self, rng: &mut impl Rng, island: Option<u32>) -> Option<DVec3> {
        let bounds = self.frame().bounds();
        let at = bounds.min + bounds.size() * DVec3::from(rng.random::<[f64; 3]>());
        self.nearest_free(at, island).map(|(free, _)| free)
    }
}
