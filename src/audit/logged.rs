//! A path that the user's own game logged.

use glam::DVec3;

use super::{Log, Referee, Reference, excess};
use crate::geometry::polyline_length;
use crate::machine::{Count, Layer, Num, Role, Sketch};
use crate::scene::{LabError, Level, Point};
use crate::search::Outcome;

const LOGGED: Layer = Layer::new("Your path", Role::Left);
/// Whole numbers may be exact, so rounding excuses no more than this share of the level's length.
const MOST_PLAY: f64 = 1.5e-3;

/// Points from elsewhere, judged against a level.
#[derive(Clone, Debug)]
pub struct LoggedPath {
    /// Its length, its excess and its clips, in words.
    pub text: String,
    /// The path, the reference, and the clips.
    pub sketch: Sketch,
    /// Where it goes where the agent does not fit.
    pub clips: Vec<DVec3>,
    /// How much longer it is than the reference, in percent, if there is a reference.
    pub excess: Option<f64>,
}

impl LoggedPath {
    /// Judges a path by the level's geometry and its lab's agent. What the log's rounding explains is forgiven.
    pub fn judge(level: &Level, log: &Log) -> Result<Self, LabError> {
        let (referee, mut reference, points) = (Referee::of(level)?, Reference::of(level)?, &log.points[..]);
        let scene = &level.scene;
        let in_space = scene.lab().study().is_in_space(scene);
        let extent = if in_space { scene.space().bounds.extent() } else { scene.plan().bounds.extent() };
        let play = (2.0 * log.rounding()).min(MOST_PLAY * extent);
        let clip = |leg: &[DVec3]| {
            let is_blocked = |leg: [DVec3; 2]| referee.clips(&leg).next().is_some();
            referee.clips(leg).next().filter(|_| nudged([leg[0], leg[1]], play).all(is_blocked))
        };
        let clips: Vec<_> = points.windows(2).filter_map(clip).collect();
        let ends = points.first().zip(points.last());
        let best = ends.map(|(from, to)| reference.route(*from, *to)).filter(|best| best.outcome == Outcome::Found);
        let (length, mut sketch) = (polyline_length(points), Sketch::default());
        sketch.on(LOGGED).polyline(points).dots(points);
        sketch.on(Layer::from(Role::Bad).weight(170)).dots(&clips);
        let excess = best.as_ref().map(|best| excess(length, best.length()));
        let against =
            best.zip(excess).map_or("though the level has no way between its ends".into(), |(best, excess)| {
                sketch.on(Layer::new("Reference", Role::Good)).polyline(&best.points);
                let (label, least) = (reference.label(), Num(best.length()));
                match excess {
                    0.05.. => format!("{excess:.1}% more than {label}, {least}"),
                    ..-0.05 => format!("{:.1}% less than {label}, {least}", -excess),
                    _ => format!("the same as {label}"),
                }
            });
        let radius = Num(scene.radius().unwrap_or(0.0));
        let clipped = clips.first().map_or(format!("At radius {radius} it clears every wall."), |first| {
            sketch.on(Role::Bad).label(*first, "clips");
            let (legs, first) = (Count(clips.len(), "leg"), Point::in_lab(*first, scene));
            format!("At radius {radius} it clips a wall on {legs}, first at {first}.")
        });
        let height = log.height.map(|axis| format!(" Its {axis} was taken for the height.")).unwrap_or_default();
        Ok(Self {
            text: format!("Your path is {} long, {against}. {clipped}{height}", Num(length)),
            sketch,
            clips,
            excess,
        })
    }
}

/// A leg with each of its ends drawn in by `play`, and moved that far to every side.
fn nudged([from, to]: [DVec3; 2], play: f64) -> impl Iterator<Item = [DVec3; 2]> {
    let ahead = (to - from).normalize_or(DVec3::X);
    let side = ahead.cross(DVec3::Y).normalize_or(DVec3::X);
    let moves = [DVec3::ZERO, side, -side, side.cross(ahead), ahead.cross(side)];
    moves
        .into_iter()
        .flat_map(move |first| moves.map(|last| [from + (first + ahead) * play, to + (last - ahead) * play]))
}
