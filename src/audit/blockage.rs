//! What keeps a goal out of reach.

use glam::{DVec3, Vec3Swizzles};

use super::diagnosis::REFERENCE;
use super::gaps::{Gap, closed_gaps};
use super::{as_navmesh, with};
use crate::geometry::nearest_on_segment;
use crate::machine::{Num, Position, Progress, Role, Sketch};
use crate::scene::{Lab, LabError, Level, Overrides, Point, Router, Scene};
use crate::search::Outcome;

/// The search for the largest radius that passes ends at three digits, or after this many halvings.
const HALVINGS: usize = 16;

/// Finds the largest agent that gets through, and the gap that it squeezes through. `router` is the level's own.
pub(super) fn explain(
    level: &Level,
    router: &mut dyn Router,
    sketch: &mut Sketch,
    progress: &Progress,
) -> Result<String, LabError> {
    let scene = &level.scene;
    // From where the ends lie now, or a smaller agent might start on the other side of a wall.
    let [from, to] = router.query().map(|end| router.route(end, end, u64::MAX).points.first().copied().unwrap_or(end));
    let Some((radius, way)) = largest_that_passes(level, [from, to], progress)? else {
        let mut nearest = |from, to| router.route(from, to, u64::MAX).points.last().copied();
        let Some(across) = nearest(from, to).and_then(|end| nearest(to, end)) else { return Ok(String::new()) };
        let near = nearest(from, across).unwrap_or(from);
        sketch.on(Role::Bad).line(near, across).dots(&[near, across]);
        let other = match scene.lab() {
            Lab::Terrain => " A walker that climbs higher, takes steeper slopes or is less tall might.",
            Lab::Traffic if !scene.traffic_closed_doors().is_empty() => " A door may have to open.",
            _ => "",
        };
        let (apart, at) = (Num(near.distance(across)), Point::in_lab(near, scene));
        return Ok(format!("No agent is thin enough to get through.{other} The two sides are {apart} apart at {at}."));
    };
    sketch.on(REFERENCE).polyline(&way);
    let gap = if scene.lab().study().is_in_space(scene) { None } else { narrowest_on(&way, &as_navmesh(scene)?)? };
    let at = gap.map_or_else(|| tightest_on(&way, router), |gap| gap.center().in_space());
    sketch.on(Role::Bad).segments(gap.map(|gap| gap.0)).dot(at).label(at, "too narrow");
    let width = gap.map(|gap| format!(", {} wide,", Num(gap.width()))).unwrap_or_default();
    let at = Point::in_lab(at, scene);
    Ok(format!("The narrowest gap on the best way{width} is at {at}. The largest radius that passes is {radius}."))
}

/// That radius and its path. Only radii of three digits are tried, so that the one that is printed is one that passed.
fn largest_that_passes(
    level: &Level,
    [from, to]: [DVec3; 2],
    progress: &Progress,
) -> Result<Option<(f64, Vec<DVec3>)>, LabError> {
    let (mut passing, mut range, mut radius) = (None, 0.0..level.scene.radius().unwrap_or(0.0), 0.0);
    for halving in 0..=HALVINGS {
        progress.count("Radii", halving, HALVINGS);
        let smaller = with(level, Overrides { radius: Some(radius), ..Overrides::default() })?;
        match level.scene.lab().study().router(&smaller)?.route(from, to, u64::MAX) {
            _ if progress.is_cancelled() => return Err(LabError::Cancelled),
            path if path.outcome == Outcome::Found => (passing, range.start) = (Some((radius, path.points)), radius),
            _ => range.end = radius,
        }
        radius = super::three_digits(range.start.midpoint(range.end));
        if radius <= range.start || radius >= range.end {
            break;
        }
    }
    Ok(passing)
}

/// The narrowest of the closed gaps that a path goes through.
fn narrowest_on(way: &[DVec3], exact: &Scene) -> Result<Option<Gap>, LabError> {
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
