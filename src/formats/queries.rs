//! Lists of path queries: Moving AI `.scen` and `.3dscen`, and CSV.

use std::path::{Path, PathBuf};

use glam::DVec3;

use super::extension;
use super::lines::filled_lines;
use crate::geometry::MAX_COORDINATE;
use crate::scene::{FileError, read_text};

/// One start and goal. A point of the plan is (x, 0, y).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// The start.
    pub from: DVec3,
    /// The goal.
    pub to: DVec3,
    /// The length that the file gives.
    pub published: Option<f64>,
}

/// The queries of one file.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("queries.csv");
/// std::fs::write(&file, "From X;From Y;To X;To Y\r\n1,5;2;30;40\r\n")?;
/// assert_eq!(navlab::formats::QuerySet::read(&file)?.queries[0].from.x, 1.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct QuerySet {
    /// In the file's order.
    pub queries: Vec<Query>,
    /// Whether their points have three coordinates.
    pub in_space: bool,
}

impl QuerySet {
    /// Whether a file's name says that it holds queries.
    pub fn is_one(path: &Path) -> bool {
        ["scen", "3dscen", "csv", "tsv"].contains(&extension(path).as_str())
    }

    /// Reads a file of queries. One of an unknown kind is tried as CSV.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = read_text(path)?;
        let set = match extension(path).as_str() {
            "scen" => scenario(&text, false),
            "3dscen" => scenario(&text, true),
            _ => table(&text),
        };
        let set =
            set.and_then(|set| if set.queries.is_empty() { Err(FileError::new("it has no queries")) } else { Ok(set) });
        set.map_err(|error| error.in_file(path))
    }

    /// The level that a benchmark's queries belong to, if it lies beside them.
    pub fn level_beside(path: &Path) -> Option<PathBuf> {
        let stem = path.with_extension("");
        let named = ["map", "mesh", "3dmap"].map(|ending| path.with_extension(ending));
        std::iter::once(stem).chain(named).find(|level| level.is_file())
    }
}

impl Query {
    /// From the start's coordinates followed by the goal's.
    fn new(coordinates: &[f64], published: Option<f64>) -> Self {
        let point = |own: &[f64]| if let [x, y] = *own { DVec3::new(x, 0.0, y) } else { DVec3::from_slice(own) };
        let (from, to) = coordinates.split_at(coordinates.len() / 2);
        Self { from: point(from), to: point(to), published }
    }
}

fn number(word: &str, what: &str, line: usize) -> Result<f64, FileError> {
    let value = word.parse().ok().filter(|value: &f64| value.abs() <= MAX_COORDINATE);
    let cause = || match word {
        "" => format!("{what} is empty"),
        _ => format!("{what} must be a number within {MAX_COORDINATE:e} of 0, not `{word:.40}`"),
    };
    value.ok_or_else(|| FileError::new(cause()).on_line(line))
}

/// A version line, and in 3D the map's name, then a query a line.
fn scenario(text: &str, in_space: bool) -> Result<QuerySet, FileError> {
    let mut lines = filled_lines(text).peekable();
    lines.next_if(|(_, line)| line.to_lowercase().starts_with("version"));
    lines.next_if(|(_, line)| {
        in_space
            && line.split_whitespace().any(|word| word.parse::<f64>().is_err())
            && line.split_whitespace().count() < 7
    });
    let query = |(line, text): (usize, &str)| {
        let words: Vec<_> = text.split_whitespace().collect();
        let (coordinates, length) = match words[..] {
            [_, _, _, _, _, _, length, ..] if in_space => (&words[..6], length),
            // Counted from the end, since a map's name may have spaces in it.
            [_, _, _, _, _, _, _, _, .., length] if !in_space => (&words[words.len() - 5..words.len() - 1], length),
            _ => {
                let form = if in_space { "x y z x y z length ratio" } else { "bucket map width height x y x y length" };
                return Err(FileError::new(format!("expected `{form}`")).on_line(line));
            }
        };
        // A voxel's point is its centre; a cell's is its top-left corner.
        let place = |word: &&str| Ok(number(word, "a coordinate", line)? + if in_space { 0.5 } else { 0.0 });
        let coordinates = coordinates.iter().map(place).collect::<Result<Vec<_>, FileError>>()?;
        Ok(Query::new(&coordinates, Some(number(length, "the length", line)?)))
    };
    Ok(QuerySet { queries: lines.map(query).collect::<Result<_, _>>()?, in_space })
}

/// A heading as the format spells it: `From X` and `from-x` are both `fromx`.
fn plain(heading: &str) -> String {
    heading.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
    // Text in memory, with rows of any length, cannot fail to be read.
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

/// Rows under a header that names the columns, with whichever separator makes that header appear.
fn table(text: &str) -> Result<QuerySet, FileError> {
    let is_header = |row: &csv::StringRecord| row.iter().any(|cell| plain(cell) == "fromx");
    let found = b",;\t|".iter().find_map(|separator| {
        let mut rows = records(text, *separator);
        Some((*separator, rows.by_ref().take(100).find(is_header)?, rows))
    });
    let (separator, header, rows) = found.ok_or_else(|| {
        FileError::new("no header was found; it is from_x,from_y,to_x,to_y, with from_z and to_z in space")
    })?;
    let line = |row: &csv::StringRecord| row.position().map_or(1, |at| at.line() as usize);
    let in_space = header.iter().any(|cell| ["fromz", "toz"].contains(&plain(cell).as_str()));
    let names = ["from_x", "from_y", "from_z", "to_x", "to_y", "to_z"]
        .into_iter()
        .filter(|name| in_space || !name.ends_with('z'));
    let column = |name| {
        let places: Vec<_> = (0..header.len()).filter(|column| plain(&header[*column]) == plain(name)).collect();
        match places[..] {
            [column] => Ok((name, column)),
            _ => Err(FileError::new(format!("the header needs one column called {name}, and has {}", places.len()))
                .on_line(line(&header))),
        }
    };
    let columns = names.map(column).collect::<Result<Vec<_>, _>>()?;
    let query = |row: csv::StringRecord| {
        if row.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            let cause = format!(
                "this row has {} cells, and the header {}; is a decimal comma splitting numbers?",
                row.len(),
                header.len()
            );
            return Err(FileError::new(cause).on_line(line(&row)));
        }
        let cell = |&(name, column): &(&str, usize)| {
            let cell = row.get(column).unwrap_or_default().replace('−', "-");
            // Spreadsheets separate with semicolons where the comma is the decimal mark.
            number(
                &if separator == b';' && !cell.contains('.') { cell.replace(',', ".") } else { cell },
                name,
                line(&row),
            )
        };
        Ok(Query::new(&columns.iter().map(cell).collect::<Result<Vec<_>, _>>()?, None))
    };
    let filled = rows.filter(|row| row.iter().any(|cell| !cell.is_empty()) && !is_header(row));
    Ok(QuerySet { queries: filled.map(query).collect::<Result<_, _>>()?, in_space })
}
