//! The level in 3D.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::check::{self, Checked, Within};
use crate::geometry::Bounds3;

/// Bounds, and what is solid in them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Space {
    /// The edge of the world.
    pub bounds: Bounds3,
}

impl Space {
    /// What it holds, in a few words.
    pub fn summary(&self) -> String {
        "an empty space".into()
    }

    pub(super) fn files_mut(&mut self) -> Vec<&mut PathBuf> {
        Vec::new()
    }

    pub(super) fn validate(&self) -> Checked {
        check::bounds(self.bounds).within("bounds")
    }
}
