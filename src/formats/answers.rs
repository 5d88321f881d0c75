//! The answers to path queries, as JSON, CSV or words.

use std::fmt;
use std::io::{self, Write};

use glam::DVec3;
use serde::Serialize;

use crate::search::{Outcome, Path};

/// One path, as it is printed and exported.
#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    length: f64,
    points: Vec<Vec<f64>>,
    snapped: bool,
    expanded: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    micros: Option<f64>,
}

impl Answer {
    /// `micros` is how long the query took, if that was measured.
    pub fn new(path: &Path<DVec3>, in_space: bool, micros: Option<f64>) -> Self {
        let (status, reason) = match path.outcome {
            Outcome::Found => ("found", None),
            Outcome::Unreachable(reason) => ("unreachable", Some(reason.to_string())),
            Outcome::GaveUp => ("gave_up", Some("the budget of steps ran out".into())),
        };
        let points =
            path.points.iter().map(|at| if in_space { at.to_array().to_vec() } else { vec![at.x, at.z] }).collect();
        Self { status, reason, length: path.length(), points, snapped: path.snapped, expanded: path.expanded, micros }
    }

    /// Writes a JSON array, with one answer on each line.
    pub fn write_json(answers: &[Self], out: &mut dyn Write) -> io::Result<()> {
        write!(out, "[")?;
        for (index, answer) in answers.iter().enumerate() {
            writeln!(out, "{}", if index == 0 { "" } else { "," })?;
            serde_json::to_writer(&mut *out, answer)?;
        }
        writeln!(out, "\n]")
    }

    /// Writes a row for each point, with the distance along its path.
    pub fn write_csv(answers: &[Self], out: &mut dyn Write) -> io::Result<()> {
        let in_space = answers.iter().flat_map(|answer| &answer.points).any(|at| at.len() == 3);
        writeln!(out, "query,status,point,x,y,{}distance", if in_space { "z," } else { "" })?;
        for (query, Self { status, points, .. }) in answers.iter().enumerate() {
            let mut distance = 0.0;
            for (point, at) in points.iter().enumerate() {
                let squares = at.iter().zip(&points[point.saturating_sub(1)]).map(|(now, was)| (now - was).powi(2));
                distance += squares.sum::<f64>().sqrt();
                let at: Vec<_> = at.iter().map(f64::to_string).collect();
                writeln!(out, "{query},{status},{point},{},{distance}", at.join(","))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |value: &f64| ((value * 1e4).round() / 1e4 + 0.0).to_string();
        write!(f, "{}", self.status.replace('_', " "))?;
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))?;
        write!(f, "{}, length {}:", if self.snapped { ", an end snapped" } else { "" }, short(&self.length))?;
        self.points.iter().try_for_each(|at| write!(f, " ({})", at.iter().map(short).collect::<Vec<_>>().join(", ")))
    }
}
