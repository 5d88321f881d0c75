//! What it costs to listen to a machine.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::Result;
use navlab::machine::{Machine, Status};
use navlab::navmesh::{Algorithm, Pathfinder};

use super::Map;
use crate::report::{Report, duration};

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

    Ok(())
}
