//! One walker as the scene gives it.

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::flock::{Brief, Ground};
use crate::scene::Plan;
use crate::scene::check::{self, Checked, Fault, Within};
use crate::steering::Controller;

/// One walker.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WalkerSettings {
    /// Where it begins.
    pub at: DVec2,
    /// Where it is sent.
    pub to: Option<DVec2>,
    /// Its radius.
    pub radius: Option<f64>,
    /// Its top speed.
    pub speed: Option<f64>,
    /// Whether it strolls about when it has nothing else to do.
    pub wanders: Option<bool>,
    /// The walker that it is after, counted from 0.
    pub chases: Option<u32>,
    /// How far it sees.
    pub sight: Option<f64>,
    /// Its behaviours.
    pub steering: Option<Controller<DVec2>>,
}

impl WalkerSettings {
    /// The radius where none is set.
    pub fn usual_radius(plan: &Plan) -> f64 {
        0.8 * plan.unit()
    }

    /// Its radius.
    pub fn radius(&self, plan: &Plan) -> f64 {
        self.radius.unwrap_or_else(|| Self::usual_radius(plan))
    }

    /// Its top speed where none is set: that of a person of its radius.
    pub fn usual_speed(&self, plan: &Plan) -> f64 {
        3.5 * self.radius(plan)
    }

    /// How far it sees where that is not set.
    pub fn usual_sight(&self, plan: &Plan) -> f64 {
        Brief::SIGHT * self.radius(plan)
    }

    pub(super) fn brief(&self, plan: &Plan, ground: &Arc<Ground>) -> Brief {
        let usual = Brief::new(ground, self.at, self.radius(plan), self.speed.unwrap_or(self.usual_speed(plan)));
        Brief {
            to: self.to,
            wanders: self.wanders.unwrap_or(usual.wanders),
            chases: self.chases,
            sight: self.sight.unwrap_or(usual.sight),
            steering: self.steering.clone().unwrap_or_default(),
            ..usual
        }
    }

    pub(super) fn validate(&self, id: usize, walkers: usize) -> Checked {
        check::points([self.at]).within("at")?;
        check::points(self.to).within("to")?;
        check::positive(self.radius).within("radius")?;
        check::positive(self.speed).within("speed")?;
        check::size(self.sight).within("sight")?;
        if let Some(quarry) = self.chases.map(|quarry| quarry as usize) {
            let exists =
                check::that(quarry < walkers, || format!("there is no walker {quarry}; they are counted from 0"));
            exists.and(check::that(quarry != id, || "a walker cannot chase itself".into())).within("chases")?;
        }
        let fault = self.steering.as_ref().and_then(|steering| steering.fault(walkers));
        fault.map_or(Ok(()), |fault| Err(Fault::new(fault))).within("steering")
    }
}
