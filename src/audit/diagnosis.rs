//! Why a path is longer than it need be, or why there is none.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{
    Contender, Finding, Flaw, Referee, Reference, blockage, first_difference, three_digits, with, without_shortcuts,
};
use crate::flight;
use crate::geometry::polyline_length;
use crate::machine::{Layer, Num, Progress, Role, Sketch, Timeline};
use crate::navmesh::{self, Fork};
use crate::scene::{Check, Lab, LabError, Level, Overrides, Point};
use crate::search::{Outcome, Path};

pub(super) const REFERENCE: Layer = Layer::new("Reference", Role::Good).weight(130);
/// A check lets a path grow by about this factor.
const LEEWAY: f64 = 1.05;

/// The account of one query.
#[derive(Clone)]
pub struct Diagnosis {
    /// The answer, judged.
    pub finding: Finding,
    /// A check that holds the query to this answer, or to the reference if the answer is wrong.
    pub check: Check,
    /// What happened and why, in a few sentences.
    pub text: String,
    /// The lab's timeline, standing at the step that lost the better path.
    pub deciding: Option<Timeline>,
    /// The reference path, and the places that the text speaks of.
    pub sketch: Sketch,
}

/// The last point that two paths from one start have in common, if they part.
pub(super) fn parting(a: &[DVec3], b: &[DVec3]) -> Option<DVec3> {
    let slack = polyline_length(a) * 1e-9;
    let shared = a.iter().zip(b).take_while(|(a, b)| a.distance(**b) <= slack).count();
    a.get(shared.saturating_sub(1)).copied().filter(|_| shared < a.len().max(b.len()))
}

impl Diagnosis {
    /// Explains the answer to the level's own query.
    pub fn of(level: &Level, progress: &Progress) -> Result<Self, LabError> {
        let (mut router, mut reference) = (level.scene.lab().study().router(level)?, Reference::of(level)?);
        let query @ [from, to] = router.query();
        let (path, (best, finder)) = (router.route(from, to, u64::MAX), reference.best(from, to));
        let (finding, label) = (Finding::of(router.as_mut(), query, &best, &Referee::of(level)?), reference.label());
        let check = check_of(level, &finding, &best);
        let mut account = Self { finding, check, text: String::new(), deciding: None, sketch: Sketch::default() };
        let place = |at| Point::in_lab(at, &level.scene);
        if best.outcome == Outcome::Found {
            account.sketch.on(REFERENCE).polyline(&best.points);
        }
        let (length, least) = (Num(path.length()), Num(best.length()));
        let at = finding.place;
        account.text = match (path.outcome, finding.flaw) {
            (_, Some(Flaw::Clips)) => {
                account.sketch.on(Role::Bad).dot(at).label(at, "clips");
                format!("The path goes where the agent does not fit, at {}.", place(at))
            }
            (Outcome::GaveUp, _) => "The search ran out of its budget of steps.".into(),
            (Outcome::Unreachable(reason), Some(_)) => {
                format!("The search found no path, because {reason}. Yet the level has one, {least} long.")
            }
            (Outcome::Unreachable(reason), None) => {
                let blockage = blockage::explain(level, router.as_mut(), &mut account.sketch, progress)?;
                format!("There is no path: {reason}. {blockage}")
            }
            (_, Some(_)) => format!("The path does not begin and end where {label} does."),
            _ if finding.excess <= 0.0 => format!("This path, {length} long, is {label}."),
            _ => {
                account.sketch.on(Role::Current).dot(at).label(at, "they part");
                let cause = account.detour(level, &best, finder, progress)?;
                let share = format!("{:.*}%", if finding.excess < 1.0 { 2 } else { 1 }, finding.excess);
                let share = if finding.excess < 0.005 { "a hair" } else { &share };
                format!(
                    "This path is {length} long, {share} more than {label}, {least}. They part at {}. {cause}",
                    place(at)
                )
            }
        };
        for (end, name) in query.into_iter().zip(["start", "goal"]) {
            if let Some(moved) = super::checks::buried(level, router.as_mut(), end) {
                account.text += &format!(" The {name} is not in free space, and was moved by {}.", Num(moved));
            }
        }
        Ok(account)
    }

    /// Finds the step that lost the better path, and says why it did. `finder` is the algorithm that found that path.
    fn detour(
        &mut self,
        level: &Level,
        best: &Path<DVec3>,
        finder: Option<usize>,
        progress: &Progress,
    ) -> Result<String, LabError> {
        let study = level.scene.lab().study();
        let timeline = study.timeline(level, progress)?;
        let flat: Vec<_> = best.points.iter().map(|at| at.xz()).collect();
        if let Some(fork) = timeline.result::<navmesh::Pathfinder>().and_then(|finder| finder.fork_from(&flat)) {
            self.stand_at(last_touch(&timeline, &fork), timeline);
            self.sketch.on(Layer::new("Jagged path", Role::Rough).opacity(70)).polyline(&fork.priced_through);
            let (taken, other) = compass(fork.middles[0] - fork.middles[1]);
            let ([taken_price, other_price], [taken_tight, other_tight]) =
                (fork.prices.map(Num), fork.lengths.map(Num));
            let lost = if fork.prices[1] < fork.prices[0] {
                " It never saw the cheaper price, since it keeps only one way into each triangle."
            } else {
                ""
            };
            let above = if study.takes_xyz(&level.scene) { ", seen from above" } else { "" };
            return Ok(format!(
                "The {} priced the {taken} corridor at {taken_price} and the {other} at {other_price}; pulled tight \
                 they are {taken_tight} and {other_tight}{above}.{lost}",
                fork.rule
            ));
        }
        let (lab, contenders) = (level.scene.lab(), Contender::all_of(level.scene.lab()));
        let winner = &contenders[finder.unwrap_or(contenders.len() - 1)];
        let swapped = if finder.is_none() { " with the ends swapped" } else { "" };
        let name = if winner.algorithm == level.scene.algorithm() { "the same search" } else { &winner.name };
        let careful = without_shortcuts(level);
        let settings = if careful.scene == level.scene { "" } else { " at the usual settings" };
        let better = format!("The better one is what {name} finds{settings}{swapped}");
        let cause = match lab {
            Lab::Traffic => Some("A route keeps to the graph's links, and takes those that cost least.".into()),
            Lab::Flight if level.scene.flight.options().algorithm == flight::Algorithm::AStar => {
                Some(format!("Plain A* turns at every leaf, and nothing pulls its path tight. {better}."))
            }
            _ => finder.is_none().then(|| format!("{better}.")),
        };
        if let Some(cause) = cause {
            // No one step lost it, so stand where the search has its answer.
            let after = timeline.starts().last().filter(|_| timeline.is_endless()).map(|start| start - 1);
            self.stand_at(after.or(Some(*timeline.steps().end())), timeline);
            return Ok(cause);
        }
        let rival = with(&careful, Overrides { algorithm: winner.algorithm, ..Overrides::default() })?;
        let step = first_difference(vec![timeline.clone(), study.timeline(&rival, progress)?], progress);
        self.stand_at(step, timeline);
        Ok(format!("{better}, and the two searches part at step {}.", step.unwrap_or(1)))
    }

    fn stand_at(&mut self, step: Option<u64>, mut timeline: Timeline) {
        self.deciding = step.map(|step| {
            timeline.seek(step);
            timeline
        });
    }
}

/// Its ends are where the path's are, and its limits a little above what the path needs.
fn check_of(level: &Level, finding: &Finding, best: &Path<DVec3>) -> Check {
    let (scene, is_reachable) = (&level.scene, finding.length.is_some() || best.outcome == Outcome::Found);
    let settled =
        best.points.first().zip(best.points.last()).filter(|_| best.snapped && best.outcome == Outcome::Found);
    let [from, to] = settled.map_or(finding.query, |(from, to)| [*from, *to]).map(|end| Point::in_lab(end, scene));
    let (length, excess) = finding
        .length
        .filter(|_| finding.flaw.is_none())
        .map_or((best.length(), 0.0), |length| (length, finding.excess.max(0.0)));
    Check {
        lab: Some(scene.lab()),
        algorithm: scene.algorithm().map(|place| scene.lab().study().algorithms()[place].into()),
        reachable: (!is_reachable).then_some(false),
        max_length: is_reachable.then(|| three_digits(LEEWAY * length)),
        max_excess: is_reachable.then(|| excess.floor() + 1.0),
        ..Check::new(format!("{from} to {to}"), from, to)
    }
}

/// The step at which the search closed the triangle where the corridors meet again, and the other one was out.
fn last_touch(timeline: &Timeline, fork: &Fork) -> Option<u64> {
    let search = timeline.spans().into_iter().nth_back(1)?.steps;
    let touches = timeline.steps_touching(|subject| subject == fork.rejoin);
    touches.into_iter().rfind(|step| search.contains(step)).or(Some(*search.end()))
}

/// Names for two places, given the way from the second to the first.
fn compass(apart: DVec2) -> (&'static str, &'static str) {
    match (apart.x.abs() > apart.y.abs(), apart.x > 0.0, apart.y > 0.0) {
        (true, true, _) => ("east", "west"),
        (true, false, _) => ("west", "east"),
        (false, _, true) => ("south", "north"),
        (false, _, false) => ("north", "south"),
    }
}
