//! A path that the user's own game logged.

use glam::DVec3;

use super::{Referee, Reference, excess};
use crate::geometry::{MAX_COORDINATE, polyline_length};
use crate::machine::{Count, Layer, Num, Role, Sketch};
use crate::scene::{FileError, LabError, Level, Point};
use crate::search::Outcome;

const LOGGED: Layer = Layer::new("Your path", Role::Left);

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
    /// Reads points as games print them: in brackets, anywhere in a line, or else a point a line.
    pub fn points(text: &str, in_space: bool) -> Result<Vec<DVec3>, FileError> {
        let mut points = Vec::new();
        for (line, text) in (1..).zip(text.lines()) {
            let closed = text
                .split_inclusive([')', ']', '}', '>'])
                .filter_map(|part| Some(part.rsplit_once(['(', '[', '{', '<'])?.1));
            let groups: Vec<_> = closed.map(numbers).filter(|group| group.len() > 1).collect();
            for group in if groups.is_empty() { vec![numbers(text)] } else { groups } {
                points.extend(match group[..] {
                    [] => None,
                    _ if !group.iter().all(|value| value.abs() <= MAX_COORDINATE) => {
                        return Err(FileError::new("a coordinate is too large").on_line(line));
                    }
                    [x, y] if !in_space => Some(DVec3::new(x, 0.0, y)),
                    [x, y, z] if in_space => Some(DVec3::new(x, y, z)),
                    _ => {
                        let wanted = if in_space { "x, y, z" } else { "x, y" };
                        return Err(FileError::new(format!(
                            "a point here is {wanted}, but this has {}",
                            Count(group.len(), "number")
                        ))
                        .on_line(line));
                    }
                });
            }
        }
        if points.len() < 2 { Err(FileError::new("a path needs two points or more")) } else { Ok(points) }
    }

    /// Judges a path by the level's geometry and its lab's agent.
    pub fn judge(level: &Level, points: &[DVec3]) -> Result<Self, LabError> {
        let (clips, mut reference): (Vec<_>, _) = (Referee::of(level)?.clips(points).collect(), Reference::of(level)?);
        let best = points
            .first()
            .zip(points.last())
            .map(|(from, to)| reference.route(*from, *to))
            .filter(|best| best.outcome == Outcome::Found);
        let (length, mut sketch) = (polyline_length(points), Sketch::default());
        sketch.on(LOGGED).polyline(points).dots(points);
        sketch.on(Layer::from(Role::Bad).weight(170)).dots(&clips);
        let excess = best.as_ref().map(|best| excess(length, best.length()));
        let against =
            best.zip(excess).map_or("though the level has no way between its ends".into(), |(best, excess)| {
                sketch.on(Layer::new("Reference", Role::Good)).polyline(&best.points);
                format!(
                    "{:.1}% {} than {}, {}",
                    excess.abs(),
                    if excess < 0.0 { "less" } else { "more" },
                    reference.label(),
                    Num(best.length())
                )
            });
        let clipped = clips.first().map_or("It clears every wall.".into(), |first| {
            sketch.on(Role::Bad).label(*first, "clips");
            format!(
                "It clips a wall on {}, first at {}.",
                Count(clips.len(), "leg"),
                Point::in_lab(*first, &level.scene)
            )
        });
        Ok(Self { text: format!("Your path is {} long, {against}. {clipped}", Num(length)), sketch, clips, excess })
    }
}

/// The words of a text that are numbers, also after a label such as `X=` and with C's `f` on the end.
fn numbers(text: &str) -> Vec<f64> {
    let words = text.split(|letter: char| letter.is_whitespace() || ",;=:\"|)]}>".contains(letter));
    words
        .filter(|word| word.contains(|letter: char| letter.is_ascii_digit()))
        .filter_map(|word| word.trim_end_matches(['f', 'F']).parse().ok())
        .collect()
}
