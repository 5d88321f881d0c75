//! What a machine shows of its state: named values, tables, plots and shapes.

use std::sync::Arc;

use super::{HeatMap, Role, Sketch, Subject, Tree};

/// A machine's state, or one subject's, ready to be shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// The values that the pseudo-code names.
    pub variables: Vec<Variable>,
    /// Running totals, such as the number of nodes expanded.
    pub totals: Vec<Variable>,
    /// Lists in order, such as the open list.
    pub tables: Vec<Table>,
    /// Quantities over time.
    pub plots: Vec<Plot>,
    /// Small heat maps, each with its caption.
    pub thumbnails: Vec<(String, Arc<HeatMap>)>,
    /// The search so far, if it is one.
    pub tree: Option<Tree>,
    /// The shapes to draw over the level.
    pub sketch: Sketch,
}

impl View {
    /// Adds a variable.
    pub fn variable(&mut self, name: impl Into<String>, value: impl ToString) {
        self.variables.push(Variable { name: name.into(), value: value.to_string(), role: None });
    }

    /// Adds a variable in the colour of the shape that stands for it.
    pub fn drawn_variable(&mut self, name: impl Into<String>, value: impl ToString, role: Role) {
        self.variables.push(Variable { name: name.into(), value: value.to_string(), role: Some(role) });
    }

    /// Adds a running total.
    pub fn total(&mut self, name: impl Into<String>, value: impl ToString) {
        self.totals.push(Variable { name: name.into(), value: value.to_string(), role: None });
    }
}

/// A named value.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its value, as text.
    pub value: String,
    /// The meaning whose colour it takes.
    pub role: Option<Role>,
}

/// The rows of a list that are worth showing.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The headings. The first is also the table's title.
    pub columns: &'static [&'static str],
    /// At most [`Table::MAX_ROWS`] rows.
    pub rows: Vec<Row>,
    /// The length of the whole list.
    pub total: usize,
}

impl Table {
    /// Nobody reads further down, and a long list must not slow a step.
    pub const MAX_ROWS: usize = 40;

    /// A table of the first `rows` of a list that is `total` long.
    pub fn new(columns: &'static [&'static str], total: usize, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { columns, rows: rows.into_iter().take(Self::MAX_ROWS).collect(), total }
    }
}

/// One row of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// A text for each column.
    pub cells: Vec<String>,
    /// What to light when the row is hovered.
    pub subject: Option<Subject>,
    /// Whether the latest step concerned this row.
    pub current: bool,
}

/// Curves on shared axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// What is plotted.
    pub title: &'static str,
    /// A value that the y axis reaches even if no curve does, such as 1 for a share.
    pub top: Option<f64>,
    /// Each curve's legend entry, colour and points.
    pub curves: Vec<(String, Role, Vec<[f64; 2]>)>,
}
