//! The flock rows: boids beside the same rules on flat_spatial, and ORCA beside dodgy_2d on kiddo.

mod avoidance;
mod boids;

use std::path::Path;

use anyhow::Result;
use navlab::flock::Level;
use rayon::ThreadPoolBuilder;

use crate::report::Report;

pub fn run(_data: &Path, report: &mut Report) -> Result<()> {
    ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        boids::versus(report)?;
        avoidance::versus(report)
    })?;
    ThreadPoolBuilder::new().num_threads(2).build()?.install(|| boids::alone(report))
}

/// AVX2, if the processor has something wider, since many do not.
fn avx2() -> Option<Level> {
    #[cfg(target_arch = "x86_64")]
    return Level::new().as_avx512().and(Level::new().as_avx2()).map(Level::Avx2);
    #[cfg(not(target_arch = "x86_64"))]
    None
}
