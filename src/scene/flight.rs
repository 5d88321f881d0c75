//! The Flight lab's section of a scene, and the machines that it makes.

use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::{LabError, Level, Overrides, Scene, Study};
use crate::machine::{Progress, Timeline};

/// The Flight lab's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlightSettings {}

pub(super) struct FlightStudy;

impl Study for FlightStudy {
    fn validate(&self, _: &Scene) -> Checked {
        Ok(())
    }

    fn configure(&self, _: &mut Scene, _: &mut Overrides) -> Result<(), LabError> {
        Ok(())
    }

    fn timeline(&self, _: &Level, _: &Progress) -> Result<Timeline, LabError> {
        Err(LabError::Refused("this lab is not built yet".into()))
    }
}
