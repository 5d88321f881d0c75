//! Reads the points of a path out of a game's log.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::geometry::MAX_COORDINATE;
use crate::machine::Count;
use crate::scene::FileError;

const AXES: [&str; 3] = ["x", "y", "z"];

/// The numbers of one point, and the line that they are on.
type Row = (usize, Vec<f64>);

/// The points that a game logged.
#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    /// In order. A point of the plan is (x, 0, y).
    pub points: Vec<DVec3>,
    /// The axis that was taken for the height and left out, if three coordinates were logged for a plan.
    pub height: Option<&'static str>,
}

impl Log {
    /// Reads the first of these forms that the text has: `X=1 Y=2`, points in brackets, a table with columns called
    /// x and y, or a point a line. Timestamps, stack traces and other lines between the points are passed over.
    pub fn read(text: &str, in_space: bool) -> Result<Self, FileError> {
        let text = text.replace('−', "-");
        let mut forms = [labelled, bracketed, tabled].into_iter().map(|form| form(&text));
        let marked = forms.find(|rows| !rows.as_ref().is_ok_and(Vec::is_empty)).transpose()?;
        // Three bare numbers might as well be a time and a point of the plan.
        let counts = if in_space { 3..=3 } else { 2..=2 + usize::from(marked.is_some()) };
        let rows = marked.unwrap_or_else(|| bare(&text));
        for (line, row) in &rows {
            let has = Count(row.len(), "number");
            let cause = if !row.iter().all(|value| value.abs() <= MAX_COORDINATE) {
                "a coordinate is too large, or is not a number".into()
            } else if !counts.contains(&row.len()) {
                let wanted = if in_space { "x, y, z" } else { "x, y" };
                format!("a point here is {wanted}, but this has {has}. In a table, a header can name the columns")
            } else if row.len() != rows[0].1.len() {
                format!("this point has {has}, and the first has {}", rows[0].1.len())
            } else {
                continue;
            };
            return Err(FileError::new(cause).on_line(*line));
        }
        if rows.len() < 2 {
            return Err(FileError::new("a path needs two points or more"));
        }
        let height = (!in_space && rows[0].1.len() == 3).then(|| height_axis(&rows));
        let point = |(_, row): &Row| match height {
            _ if in_space => DVec3::from_slice(row),
            Some(1) => DVec3::new(row[0], 0.0, row[2]),
            _ => DVec3::new(row[0], 0.0, row[1]),
        };
        Ok(Self { points: rows.iter().map(point).collect(), height: height.map(|axis| AXES[axis]) })
    }

    /// How far a coordinate may be from the true one, to judge by the decimals that were printed.
    pub(super) fn rounding(&self) -> f64 {
        let values = || self.points.iter().flat_map(DVec3::to_array);
        let is_whole = |scale: &f64| values().all(|value| (value * scale - (value * scale).round()).abs() < 1e-4);
        let printed = (0..6).map(|decimals| 10_f64.powi(decimals)).find(is_whole).map_or(0.0, |scale| 0.5 / scale);
        printed + f64::from(f32::EPSILON) * values().map(f64::abs).fold(0.0, f64::max)
    }
}

/// Some engines have y up and some z. The height is the one that varies less, or else is nearer to 0.
fn height_axis(rows: &[Row]) -> usize {
    let size = |axis: usize| {
        let values = rows.iter().map(|(_, row)| row[axis]);
        (values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min), rows[0].1[axis].abs())
    };
    if size(1) < size(2) { 1 } else { 2 }
}

/// A number, perhaps with C's `f` on the end.
fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| word.strip_suffix(['f', 'F'])?.parse().ok())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ",;|\"".contains(letter)).filter(|word| !word.is_empty())
}

/// `X=1 Y=2 Z=3` as Unreal prints it, or `"x": 1, "y": 2` on any number of lines.
fn labelled(text: &str) -> Result<Vec<Row>, FileError> {
    let mut rows: Vec<Row> = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        for (at, _) in text.match_indices(['=', ':']) {
            let name =
                text[..at].trim_end_matches([' ', '"', '\'']).rsplit(|letter: char| !letter.is_alphanumeric()).next();
            let axis = AXES.iter().position(|axis| name.is_some_and(|name| name.eq_ignore_ascii_case(axis)));
            let value = || number(words(&text[at + 1..]).next()?.trim_end_matches([')', ']', '}', '>']));
            match (axis.and_then(|axis| Some((axis, value()?))), rows.last_mut()) {
                (Some((0, x)), _) => rows.push((line, vec![x])),
                (Some((axis, value)), Some((_, row))) if row.len() == axis => row.push(value),
                _ => {}
            }
        }
    }
    Ok(rows)
}

/// Brackets that hold numbers and nothing else, as Unity and Godot print them.
fn bracketed(text: &str) -> Result<Vec<Row>, FileError> {
    let mut rows = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let mut first_name = None;
        for (before, inside) in text
            .split_inclusive([')', ']', '}', '>'])
            .filter_map(|part| part.strip_suffix([')', ']', '}', '>'])?.rsplit_once(['(', '[', '{', '<']))
        {
            let Some(row) = words(inside).map(number).collect::<Option<Vec<_>>>().filter(|row| row.len() > 1) else {
                continue;
            };
            let name = before.trim_end().strip_suffix(['=', ':']).and_then(|before| words(before).last());
            if let Some(name) = name.map(|name| name.trim_end_matches(|letter: char| letter.is_ascii_digit()))
                && let first = *first_name.get_or_insert(name)
                && first != name
            {
                let cause = format!("this has both `{first}` and `{name}`; keep only the points of the path");
                return Err(FileError::new(cause).on_line(line));
            }
            let packed = [("Vector2Array", 2), ("Vector3Array", 3)].into_iter().find(|it| before.ends_with(it.0));
            rows.extend(row.chunks(packed.map_or(row.len(), |it| it.1)).map(|point| (line, point.to_vec())));
        }
    }
    Ok(rows)
}

/// The columns that a header calls x, y and z, or `pos_x`, `Position.X` and the like.
fn tabled(text: &str) -> Result<Vec<Row>, FileError> {
    let cells = |text: &str, separator: Option<char>| -> Vec<String> {
        let clean = |cell: &str| cell.trim().trim_matches('"').to_lowercase();
        separator.map_or_else(|| words(text).map(clean).collect(), |it| text.split(it).map(clean).collect())
    };
    let mut lines = (1..).zip(text.lines());
    let header = lines.find_map(|(_, text)| {
        let separator = ['\t', ';', ','].into_iter().find(|separator| text.contains(*separator));
        let names = cells(text, separator);
        let find = |wanted: &str| names.iter().position(|name| *name == wanted);
        let prefixes = names.iter().filter_map(|name| name.strip_suffix('x'));
        let columns = prefixes
            .map(|prefix| AXES.iter().map_while(|axis| find(&format!("{prefix}{axis}"))).collect::<Vec<_>>())
            .find(|columns| columns.len() > 1);
        let columns = columns.or_else(|| Some(vec![find("x")?, find("z")?]))?;
        Some((separator, columns, find("id").or(find("query"))))
    });
    let Some((separator, columns, key)) = header else { return Ok(Vec::new()) };
    let (mut rows, mut keys) = (Vec::new(), BTreeSet::new());
    for (line, text) in lines.filter(|(_, text)| words(text).next().is_some()) {
        let cells = cells(text, separator.filter(|separator| text.contains(*separator)));
        // A table that does not part its cells with commas may have them for decimal points.
        let row = columns.iter().map(|column| number(&cells.get(*column)?.replace(',', "."))).collect::<Option<_>>();
        rows.push((line, row.ok_or_else(|| FileError::new("this row lacks a coordinate").on_line(line))?));
        keys.extend(key.and_then(|column| cells.get(column).cloned()));
    }
    // An id that never comes again only numbers the points.
    if (2..rows.len()).contains(&keys.len()) {
        return Err(FileError::new(format!("this table holds {} paths; keep the rows of one", keys.len())));
    }
    Ok(rows)
}

/// The numbers of each line that has any, less a frame's number in brackets or before a colon.
fn bare(text: &str) -> Vec<Row> {
    let numbers = |text: &str| words(text).filter_map(number).collect::<Vec<_>>();
    (1..).zip(text.lines().map(numbers)).filter(|(_, row)| !row.is_empty()).collect()
}
