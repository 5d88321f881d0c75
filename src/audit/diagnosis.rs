//! Why a path is longer than it need be, or why there is none.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::gaps::{Gap, closed_gaps};
use super::{Contender, Referee, Reference, as_navmesh, excess, first_difference, with};
use crate::geometry::{nearest_on_segment, polyline_length};
use crate::machine::{Layer, Num, Position, Progress, Role, Sketch, Timeline};
use crate::navmesh::{self, Fork};
use crate::scene::{LabError, Level, Overrides, Point, Router};
use crate::search::{Outcome, Path};

const REFERENCE: Layer = Layer::new("Reference", Role::Good).weight(130);
/// Halving the radius this many times finds the largest that passes to a thousandth.
const HALVINGS: usize = 10;

/// The account of one query.
#[derive(Clone, Default)]
pub struct Diagnosis {
    /// The start and the goal.
    pub query: [DVec3; 2],
    /// How much longer the path is than the reference, in percent, if there is a path.
    pub excess: Option<f64>,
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
        let (path, best) = (router.route(from, to, u64::MAX), reference.route(from, to));
        let (mut account, label) = (Self { query, ..Self::default() }, reference.label());
        account.excess = (path.outcome == Outcome::Found).then(|| excess(path.length(), best.length()));
        let place = |at| Point::in_lab(at, &level.scene);
        if best.outcome == Outcome::Found {
            account.sketch.on(REFERENCE).polyline(&best.points);
        }
        let (length, least) = (Num(path.length()), Num(best.length()));
        account.text = match (path.outcome, Referee::of(level)?.clips(&path.points).next()) {
            (_, Some(clip)) => {
                account.sketch.on(Role::Bad).dot(clip).label(clip, "clips");
                format!("The path goes where the agent does not fit, at {}.", place(clip))
            }
            (Outcome::GaveUp, _) => "The search ran out of its budget of steps.".into(),
            (Outcome::Unreachable(reason), _) if best.outcome == Outcome::Found => {
                format!(
                    "The search found no path, because {reason}. Yet there is one, {least} long, so the graph lacks a link that the level has."
                )
            }
            (Outcome::Unreachable(reason), _) => {
                format!(
                    "There is no path: {reason}. {}",
                    account.blockage(level, query, &path, router.as_mut(), progress)?
                )
            }
            _ if excess(path.length(), best.length()) <= 0.0 => {
                format!("This path, {length} long, is {label} there is.")
            }
            _ => {
                let fork = parting(&path.points, &best.points).unwrap_or(from);
                account.sketch.on(Role::Current).dot(fork).label(fork, "they part");
                let cause = account.detour(level, &best, progress)?;
                format!(
                    "This path is {length} long, {:.1}% more than {label}, {least}. They part at {}. {cause}",
                    excess(path.length(), best.length()),
                    place(fork)
                )
            }
        };
        Ok(account)
    }

    /// Finds the step that lost the better path, and says why it did.
    fn detour(&mut self, level: &Level, best: &Path<DVec3>, progress: &Progress) -> Result<String, LabError> {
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
            return Ok(format!(
                "The {} priced the {taken} corridor at {taken_price} and the {other} at {other_price}; pulled tight they are {taken_tight} and {other_tight}.{lost}",
                fork.rule
            ));
        }
        let [from, to] = study.router(level)?.query();
        let is_best = |contender: &&Contender| {
            (contender.planner)(level).is_ok_and(|mut router| router.route(from, to, u64::MAX).points == best.points)
        };
        let contenders = Contender::all_of(level.scene.lab());
        let Some(winner) = contenders.iter().find(is_best) else {
            self.stand_at(timeline.starts().into_iter().nth_back(usize::from(timeline.is_endless())), timeline);
            return Ok("The search keeps to the points of its graph, and the better path does not.".into());
        };
        let rival = study
            .timeline(&with(level, Overrides { algorithm: winner.algorithm, ..Overrides::default() })?, progress)?;
        let step = first_difference(vec![timeline.clone(), rival], progress);
        self.stand_at(step, timeline);
        Ok(format!("{} finds that one, and first does something different at step {}.", winner.name, step.unwrap_or(1)))
    }

    fn stand_at(&mut self, step: Option<u64>, mut timeline: Timeline) {
        self.deciding = step.map(|step| {
            timeline.seek(step);
            timeline
        });
    }

    /// Finds the largest agent that gets through, and the gap that it squeezes through.
    fn blockage(
        &mut self,
        level: &Level,
        [from, to]: [DVec3; 2],
        path: &Path<DVec3>,
        router: &mut dyn Router,
        progress: &Progress,
    ) -> Result<String, LabError> {
        let scene = &level.scene;
        // From where the ends lie now, or a smaller agent might start on the other side of a wall.
        let [from, to] = [from, to].map(|end| router.route(end, end, u64::MAX).points.first().copied().unwrap_or(end));
        let (mut passing, mut range) = (None, 0.0..scene.radius().unwrap_or(0.0));
        for halving in 0..=if range.is_empty() { 0 } else { HALVINGS } {
            let radius = if halving == 0 { 0.0 } else { range.start.midpoint(range.end) };
            progress.count("Radii", halving, HALVINGS);
            let smaller = with(level, Overrides { radius: Some(radius), ..Overrides::default() })?;
            match scene.lab().study().router(&smaller)?.route(from, to, u64::MAX) {
                _ if progress.is_cancelled() => return Err(LabError::Cancelled),
                path if path.outcome == Outcome::Found => (passing, range.start) = (Some(path.points), radius),
                _ if halving == 0 => break,
                _ => range.end = radius,
            }
        }
        let Some(way) = passing else {
            let Some(&end) = path.points.last() else { return Ok(String::new()) };
            let across = router.route(to, end, u64::MAX).points.last().copied().unwrap_or(to);
            let near = router.route(from, across, u64::MAX).points.last().copied().unwrap_or(end);
            self.sketch.on(Role::Bad).line(near, across).dots(&[near, across]);
            return Ok(format!(
                "No agent is small enough to get through. The islands come within {} of each other at {}.",
                Num(near.distance(across)),
                Point::in_lab(near, scene)
            ));
        };
        self.sketch.on(REFERENCE).polyline(&way);
        let gap = if scene.lab().study().is_in_space(scene) { None } else { narrowest_on(&way, &as_navmesh(scene)?)? };
        let at = gap.map_or_else(|| tightest_on(&way, router), |gap| gap.center().in_space());
        self.sketch.on(Role::Bad).segments(gap.map(|gap| gap.0)).dot(at).label(at, "too narrow");
        let width = gap.map(|gap| format!(", {} wide,", Num(gap.width()))).unwrap_or_default();
        Ok(format!(
            "The narrowest gap on the best way{width} is at {}. The largest radius that passes is {}.",
            Point::in_lab(at, scene),
            Num(range.start)
        ))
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

/// The narrowest of the closed gaps that a path goes through.
fn narrowest_on(way: &[DVec3], exact: &crate::scene::Scene) -> Result<Option<Gap>, LabError> {
    let gaps = closed_gaps(exact, &exact.navmesh.build(&exact.plan())?.finish());
    let is_passed = |gap: &Gap| {
        way.windows(2).any(|leg| {
            nearest_on_segment([leg[0].xz(), leg[1].xz()], gap.center()).distance(gap.center()) < gap.opens_at()
        })
    };
    Ok(gaps.into_iter().rfind(is_passed))
}

/// The point of a smaller agent's path that is furthest from where this one can be.
fn tightest_on(way: &[DVec3], router: &mut dyn Router) -> DVec3 {
    let samples = way.windows(2).flat_map(|leg| (0..16).map(move |step| leg[0].lerp(leg[1], f64::from(step) / 16.0)));
    let shut_out =
        samples.map(|at| (at, router.route(at, at, u64::MAX).points.first().map_or(0.0, |free| free.distance(at))));
    shut_out.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(DVec3::ZERO, |(at, _)| at)
}
