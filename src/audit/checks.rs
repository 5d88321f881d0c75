//! Runs the checks that a scene keeps.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::{Finding, Referee, Reference};
use crate::machine::{Num, Position, Progress};
use crate::scene::{Check, Lab, LabError, Level, Router};

/// How one check went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Whether all that it expects is true.
    pub passed: bool,
    /// What was found, or what is wrong.
    pub detail: String,
}

/// What it takes to answer checks with the same lab and settings.
struct Bench {
    level: Level,
    router: Box<dyn Router>,
    reference: Reference,
    referee: Referee,
}

/// A verdict for each of the scene's checks, in order.
pub fn run_checks(level: &Level, progress: &Progress) -> Result<Vec<Verdict>, LabError> {
    let (checks, mut benches) = (&level.scene.checks, Vec::new());
    let run = |(index, check): (usize, &Check)| {
        progress.count("Checks", index, checks.len());
        let settings = (check.lab, check.algorithm.clone(), check.radius);
        let place = benches.iter().position(|(known, _)| *known == settings).unwrap_or(benches.len());
        if place == benches.len() {
            let level = Level { scene: Arc::new(check.applied_to(&level.scene)?), ..level.clone() };
            benches.push((
                settings,
                Bench {
                    router: level.scene.lab().study().router(&level)?,
                    reference: Reference::of(&level)?,
                    referee: Referee::of(&level)?,
                    level,
                },
            ));
        }
        if progress.is_cancelled() { Err(LabError::Cancelled) } else { Ok(benches[place].1.judge(check)) }
    };
    checks.iter().enumerate().map(run).collect()
}

/// How far an end is from free space, if that is more than padding and cells explain. A walker drops to the ground.
pub(super) fn buried(level: &Level, router: &mut dyn Router, end: DVec3) -> Option<f64> {
    let (scene, offset) = (&level.scene, *router.route(end, end, u64::MAX).points.first()? - end);
    let (moved, cell) = match scene.lab() {
        Lab::Flight => (offset.length(), scene.flight.volume(scene.space().bounds).cell),
        Lab::Terrain => (offset.xz().length(), scene.terrain.ground(&scene.space()).cell),
        _ => (offset.xz().length(), scene.plan().bounds.extent() / 1000.0),
    };
    Some(moved).filter(|moved| *moved > 2.0 * (scene.radius().unwrap_or(0.0) + cell))
}

impl Bench {
    fn judge(&mut self, check: &Check) -> Verdict {
        let query = [check.from, check.to].map(Position::in_space);
        let found = Finding::of(self.router.as_mut(), query, &self.reference.route(query[0], query[1]), &self.referee);
        for (end, name) in query.into_iter().zip(["start", "goal"]).filter(|_| check.reachable != Some(false)) {
            if let Some(moved) = buried(&self.level, self.router.as_mut(), end) {
                return Verdict { passed: false, detail: format!("the {name} is {} from free space", Num(moved)) };
            }
        }
        let over = |value: f64, most: Option<f64>| most.filter(|most| value > most * (1.0 + 1e-9));
        let (excess, label) = (found.excess.max(0.0), self.reference.label());
        let (passed, detail) = match (found.length, check.reachable.unwrap_or(true), found.flaw) {
            (None, false, _) => (true, "unreachable".into()),
            (None, true, _) => (false, "there is no path".into()),
            (Some(length), false, _) => (false, format!("there is a path, {} long, and should be none", Num(length))),
            (Some(_), _, Some(flaw)) => (false, format!("the path is wrong: {flaw}")),
            (Some(length), ..) => match (over(length, check.max_length), over(excess, check.max_excess)) {
                (Some(most), _) => (false, format!("the path is {length:.4} long, and may be {most}")),
                (_, Some(most)) => (false, format!("the path is {excess:.2}% longer than {label}, and may be {most}%")),
                _ => (true, format!("{} long, {excess:.2}% over {label}", Num(length))),
            },
        };
        Verdict { passed, detail }
    }
}
