//! Where a solid stands, and how that changes with time.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// Takes a form's own coordinates into the level: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where the form's origin goes.
    pub position: DVec3,
    /// How it is turned.
    pub rotation: DQuat,
    /// How many times its own size it is. Positive.
    pub scale: f64,
}

impl Pose {
    /// Moved, and nothing else.
    pub const fn at(position: DVec3) -> Self {
        Self { position, rotation: DQuat::IDENTITY, scale: 1.0 }
    }

    /// The pose as a matrix.
    pub fn level_from_form(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(DVec3::splat(self.scale), self.rotation, self.position)
    }

    /// A point of the level in the form's own coordinates.
    #[inline]
    pub fn to_form(&self, at: DVec3) -> DVec3 {
        self.rotation.conjugate() * (at - self.position) / self.scale
    }
}

/// A movement that repeats. At time 0 the solid is where it was placed; a negative period runs backward.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Motion {
    /// There and back, slowing at both ends.
    Shuttle {
        /// From the near end to the far one.
        by: DVec3,
        /// The seconds that a round trip takes.
        period: f64,
    },
    /// Round an upright axis, without turning.
    Orbit {
        /// A point on the axis.
        center: DVec3,
        /// The seconds that a lap takes.
        period: f64,
    },
    /// Turning on the spot.
    Spin {
        /// The direction that it turns about.
        axis: DVec3,
        /// The seconds that a turn takes.
        period: f64,
    },
}

impl Motion {
    /// The seconds after which it repeats.
    pub fn period(self) -> f64 {
        let (Self::Shuttle { period, .. } | Self::Orbit { period, .. } | Self::Spin { period, .. }) = self;
        period
    }

    /// Where something placed at `rest` is after some seconds.
    pub fn pose(self, rest: Pose, seconds: f64) -> Pose {
        let angle = TAU * seconds / self.period();
        match self {
            _ if !angle.is_finite() => rest,
            Self::Shuttle { by, .. } => Pose { position: rest.position + by * (1.0 - angle.cos()) / 2.0, ..rest },
            Self::Orbit { center, .. } => {
                Pose { position: center + DQuat::from_rotation_y(-angle) * (rest.position - center), ..rest }
            }
            Self::Spin { axis, .. } => {
                Pose { rotation: DQuat::from_scaled_axis(axis.normalize_or_zero() * angle) * rest.rotation, ..rest }
            }
        }
    }
}
