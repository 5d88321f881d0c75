//! Validation that can say where a fault is: `check::size(self.radius).within("radius")?`.

use std::fmt;
use std::ops::RangeInclusive;

use super::syntax::Key;
use crate::geometry::{Bounds, MAX_COORDINATE};
use crate::machine::Position;

/// The least that a side of the bounds may measure, as a share of their distance from the origin or of 1.
const LEAST_SIDE: f64 = 1e-9;

/// A value that is not allowed, and where it is in the scene.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    /// From the outside in.
    pub(super) path: Vec<Key>,
    message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, key) in self.path.iter().enumerate() {
            match key {
                Key::Field(name) => write!(f, "{}{name}", if depth == 0 { "" } else { "." })?,
                Key::Index(index) => write!(f, "[{index}]")?,
            }
        }
        write!(f, "{}{}", if self.path.is_empty() { "" } else { ": " }, self.message)
    }
}

/// The result of a check.
pub type Checked = Result<(), Fault>;

/// Names the field that a check was about.
pub trait Within {
    /// Puts the fault, if there is one, inside this field.
    fn within(self, field: &str) -> Checked;
}

impl Within for Checked {
    fn within(self, field: &str) -> Checked {
        self.map_err(|fault| fault.inside(Key::Field(field.into())))
    }
}

impl Fault {
    /// A fault of the value being checked.
    pub fn new(message: impl ToString) -> Self {
        Self { path: Vec::new(), message: message.to_string() }
    }

    fn inside(mut self, key: Key) -> Self {
        self.path.insert(0, key);
        self
    }
}

/// Fails with the message unless the condition holds.
pub fn that(holds: bool, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Fault::new(message())) }
}

/// Checks each item of a list.
pub fn each<T>(items: impl IntoIterator<Item = T>, mut check: impl FnMut(T) -> Checked) -> Checked {
    items
        .into_iter()
        .enumerate()
        .try_for_each(|(index, item)| check(item).map_err(|fault| fault.inside(Key::Index(index))))
}

/// A number within a range, if it is set.
pub fn range(value: impl Into<Option<f64>>, allowed: RangeInclusive<f64>) -> Checked {
    value.into().map_or(Ok(()), |value| {
        that(allowed.contains(&value), || {
            format!("must be from {} to {}, not {value:?}", allowed.start(), allowed.end())
        })
    })
}

/// A length that may be zero, if it is set.
pub fn size(value: impl Into<Option<f64>>) -> Checked {
    range(value, 0.0..=MAX_COORDINATE)
}

/// A length above zero, if it is set.
pub fn positive(value: impl Into<Option<f64>>) -> Checked {
    let value = value.into();
    that(value != Some(0.0), || "must be more than 0".into()).and_then(|()| size(value))
}

/// A number of either sign, such as an angle or a coordinate, if it is set.
pub fn number(value: impl Into<Option<f64>>) -> Checked {
    range(value, -MAX_COORDINATE..=MAX_COORDINATE)
}

/// Points of the plan or of space: a list, an `Option` or `[point]`.
pub fn points(points: impl IntoIterator<Item = impl Position>) -> Checked {
    points.into_iter().flat_map(|at| at.in_space().to_array()).try_for_each(number)
}

/// Bounds that enclose something, in `AXES` dimensions.
pub fn bounds<const AXES: usize>(bounds: Bounds<impl Into<[f64; AXES]>>) -> Checked {
    bounds.min.into().into_iter().zip(bounds.max.into()).try_for_each(|(min, max)| {
        number(min).and(number(max))?;
        that(max - min >= LEAST_SIDE * min.abs().max(1.0), || {
            format!("`max` must be above `min`, but {max} is not above {min}")
        })
    })
}

/// A count of things, which `what` names in the plural.
pub fn count(count: usize, limit: usize, what: &str) -> Checked {
    that(count <= limit, || format!("{count} {what} are more than the limit of {limit}"))
}
