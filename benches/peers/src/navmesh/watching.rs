//! What it costs that an algorithm can be watched, and what watching costs.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Context, Result};
use navlab::machine::{Machine, Progress, Status, Timeline};
use navlab::navmesh::{Algorithm, Build, Pathfinder};

use super::{Map, building};
use crate::report::{Report, duration, time};

pub fn run(map: &Map, report: &mut Report) -> Result<()> {
    let mut finder = Pathfinder::new(Arc::clone(&map.mesh), Algorithm::Polyanya);
    let bare = map.ours(finder.clone())?;
    let counted = map.measure("navlab", 0.0, 1.0, |[from, to]| {
        let mut events = 0u64;
        finder.begin(from, to);
        while finder.step(&mut |_| events += 1) == Status::Running {}
        black_box(events);
        finder.path().length()
    })?;
    report.alone(
        "Polyanya, unwatched and with events counted",
        &map.name,
        &format!("{}, {}", duration(bare), duration(counted)),
        "",
    );

    let (bounds, boxes) = building::level(30_000);
    let mut timeline = Timeline::record(Build::new(bounds, boxes, 0.5), &Progress::default()).context("cancelled")?;
    let steps = *timeline.steps().end();
    // Back and forth over the whole timeline, so that no seek starts near its target.
    let targets = (0..40).map(|seek| 1 + seek * 17 % 40 * steps / 40);
    let worst = targets.map(|step| time(|| [steps, step].map(|step| timeline.seek(step))).0).fold(0.0, f64::max);
    let input = format!("a build of {steps} steps, {} MiB of checkpoints", timeline.memory() >> 20);
    report.alone("The slowest of 40 seeks", &input, &duration(worst), "50 ms");
    Ok(())
}
