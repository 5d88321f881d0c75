//! Reduces a bad case to the fewest obstacles that still show it, by delta debugging (Zeller and Hildebrandt, 2002):
//! take away half, then quarters, and so on down to single ones, keeping every removal that the case survives.

use std::sync::Arc;

use glam::DVec3;

use super::{Contender, Finding, Referee, Reference, with, with_query};
use crate::machine::{Count, Progress};
use crate::scene::{Check, Lab, LabError, Level, Overrides, Point};

/// A path still counts as long while it keeps this share of its excess.
const STILL_LONG: f64 = 0.5;

fn judge(level: &Level, contender: &Contender, query: [DVec3; 2]) -> Result<Finding, LabError> {
    let best = Reference::of(level)?.route(query[0], query[1]);
    Ok(Finding::of((contender.planner)(level)?.as_mut(), query, &best, &Referee::of(level)?))
}

/// The level without some of its obstacles, counting on from the plan's into the space's.
fn without(level: &Level, gone: std::ops::Range<usize>) -> Level {
    let (mut level, mut places) = (level.clone(), 0..);
    let (scene, mut stays) =
        (Arc::make_mut(&mut level.scene), || places.next().is_some_and(|place| !gone.contains(&place)));
    if let Some(plan) = &mut scene.plan {
        Arc::make_mut(plan).obstacles.retain(|_| stays());
    }
    if let Some(space) = &mut scene.space {
        Arc::make_mut(space).solids.retain(|_| stays());
    }
    level
}

/// A small scene in which the contender's answer to the query is as bad as it is in this level, with a check that
/// fails on it. No single obstacle can be taken from it.
pub fn shrink(level: &Level, contender: &Contender, query: [DVec3; 2], progress: &Progress) -> Result<Level, LabError> {
    let mut level =
        with(&with_query(level, query)?, Overrides { algorithm: contender.algorithm, ..Overrides::default() })?;
    let first = judge(&level, contender, query)?;
    if first.badness() <= 0.0 && first.length.is_some() {
        return Err(LabError::Refused("this path is as good as the reference, so there is nothing to shrink".into()));
    }
    let is_as_bad = |now: Finding| {
        now.flaw == first.flaw
            && now.length.is_some() == first.length.is_some()
            && (now.flaw.is_some() || now.excess >= STILL_LONG * first.excess)
    };
    if level.scene.plan().mesh.is_some() {
        let scene = Arc::make_mut(&mut level.scene);
        let has_storeys = Lab::Navmesh.study().takes_xyz(scene);
        (scene.navmesh.radius, scene.navmesh.from_height, scene.navmesh.to_height) = (Some(0.0), None, None);
        scene.plan_mut().outline_mesh();
        if !judge(&level, contender, query).is_ok_and(is_as_bad) {
            let own = if has_storeys { "triangles and heights" } else { "triangles" };
            return Err(LabError::Refused(format!(
                "this case cannot be shrunk: it needs the imported mesh's own {own}"
            )));
        }
    }
    let mut size = level.scene.solid_count().div_ceil(2).max(1);
    loop {
        let (before, mut start) = (level.scene.solid_count(), 0);
        while start < level.scene.solid_count() {
            progress.report(format!("Shrinking: {} left", Count(level.scene.solid_count(), "obstacle")));
            match without(&level, start..start + size) {
                _ if progress.is_cancelled() => return Err(LabError::Cancelled),
                smaller if judge(&smaller, contender, query).is_ok_and(is_as_bad) => level = smaller,
                _ => start += size,
            }
        }
        if size == 1 && level.scene.solid_count() == before {
            break;
        }
        size = size.div_ceil(2);
    }
    let scene = Arc::make_mut(&mut level.scene);
    let [from, to] = query.map(|end| Point::in_lab(end, scene));
    let max_excess =
        (first.flaw.is_none() && first.length.is_some()).then_some((first.excess * STILL_LONG * 50.0).floor() / 100.0);
    scene.checks = vec![Check {
        max_excess,
        ..Check::new(format!("shrunk from {}", scene.name.as_deref().unwrap_or("a larger level")), from, to)
    }];
    (scene.note, scene.bookmarks, level.comments) = (None, Vec::new(), Arc::default());
    Ok(level)
}
