//! The saved document: its types, their validation, edits with undo, and the machines that each lab makes of it.
//!
//! A field that the user left out is `None`, so that saving writes what they set and nothing else. Its default is
//! worked out from the level when it is needed.

mod assets;
pub mod check;
mod comments;
mod document;
mod file;
pub mod flight;
pub mod flock;
pub mod influence;
mod keep;
mod lab;
mod level;
pub mod navmesh;
mod plan;
mod print;
pub mod space;
mod syntax;
pub mod terrain;
mod text;
pub mod traffic;

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use assets::Assets;
pub use comments::Comments;
pub use document::{DiskChange, Document, Stamp};
pub use file::{FileError, read_bytes, read_text, with_plain_line_ends, write_atomically};
pub use keep::{Bookmark, Check, Point, Viewpoint};
pub use lab::{Lab, LabError, Moment, Overrides, Router, Simulation, Study, Tracked};
pub use level::Level;
pub use plan::{Obstacle, Plan};

use crate::geometry::Bounds2;
use check::{Checked, Within};

/// The version of the format that this program writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// A level, and every lab's settings for it. A clone shares the geometry.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// The version of the format.
    pub version: u32,
    /// A title.
    pub name: Option<String>,
    /// What to look for.
    pub note: Option<String>,
    /// The lab that opens.
    pub lab: Option<Lab>,
    /// The seed of everything random.
    pub seed: Option<u64>,
    /// The level in 2D.
    pub plan: Option<Arc<Plan>>,
    /// The level in 3D.
    pub space: Option<Arc<space::Space>>,
    /// The Navmesh lab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub navmesh: navmesh::NavmeshSettings,
    /// The Flight lab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flight: flight::FlightSettings,
    /// The Influence lab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub influence: influence::InfluenceSettings,
    /// The Flock lab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flock: flock::FlockSettings,
    /// The Traffic lab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub traffic: traffic::TrafficSettings,
    /// The Terrain lab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: terrain::TerrainSettings,
    /// Queries with expectations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    /// Steps to come back to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bookmarks: Vec<Bookmark>,
}

/// For `skip_serializing_if`: whether nothing in a section is set.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Scene {
    /// An empty plan of 100 by 60.
    fn default() -> Self {
        Self::of_plan(Plan::empty(Bounds2 { min: DVec2::ZERO, max: DVec2::new(100.0, 60.0) }))
    }
}

impl Scene {
    /// A scene with this plan, and nothing else set.
    pub fn of_plan(plan: Plan) -> Self {
        Self {
            version: VERSION,
            name: None,
            note: None,
            lab: None,
            seed: None,
            plan: Some(Arc::new(plan)),
            space: None,
            navmesh: Default::default(),
            flight: Default::default(),
            influence: Default::default(),
            flock: Default::default(),
            traffic: Default::default(),
            terrain: Default::default(),
            checks: Vec::new(),
            bookmarks: Vec::new(),
        }
    }

    /// The lab that opens.
    pub fn lab(&self) -> Lab {
        self.lab.unwrap_or(if self.plan.is_some() { Lab::Navmesh } else { Lab::Flight })
    }

    /// The seed of everything random.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// The plan. A scene that has only a space gets an empty one under it.
    pub fn plan(&self) -> Arc<Plan> {
        self.plan.clone().unwrap_or_else(|| {
            let floor =
                self.space.as_ref().map(|space| Bounds2 { min: space.bounds.min.xz(), max: space.bounds.max.xz() });
            Arc::new(Plan::empty(floor.unwrap_or(Bounds2::EMPTY).sane()))
        })
    }

    /// The plan, to change.
    pub fn plan_mut(&mut self) -> &mut Plan {
        let plan = self.plan.take().unwrap_or_else(|| self.plan());
        Arc::make_mut(self.plan.insert(plan))
    }

    /// How many obstacles and solids it has.
    pub fn solid_count(&self) -> usize {
        self.plan().obstacles.len() + self.space.as_ref().map_or(0, |space| space.solids.len())
    }

    /// The radius of the agent that its lab finds paths for. `None` in a lab that has no path queries.
    pub fn radius(&self) -> Option<f64> {
        match self.lab() {
            Lab::Navmesh => Some(self.navmesh.radius(&self.plan())),
            Lab::Flight => Some(self.flight.volume(self.space().bounds).radius),
            Lab::Terrain => Some(self.terrain.ground(&self.space()).agent.radius),
            Lab::Traffic => Some(self.traffic_radius()),
            Lab::Influence | Lab::Flock => None,
        }
    }

    /// Its lab's algorithm, as a place in [`Study::algorithms`]. `None` in a lab that has no choice of them.
    pub fn algorithm(&self) -> Option<usize> {
        let name = match self.lab() {
            Lab::Navmesh => self.navmesh.algorithm.unwrap_or_default().name(),
            Lab::Flight => self.flight.options().algorithm.name(),
            Lab::Traffic => self.traffic_placement().name(),
            _ => return None,
        };
        self.lab().algorithm_called(name).ok()
    }

    /// This level and seed, with another scene's settings for every lab.
    pub fn with_settings_of(&self, other: &Self) -> Self {
        let Self { lab, seed, plan, space, .. } = self.clone();
        Self { lab, seed, plan, space, ..other.clone() }
    }

    /// The files that it refers to.
    pub fn files_mut(&mut self) -> Vec<&mut PathBuf> {
        self.space.as_mut().map(|space| Arc::make_mut(space).files_mut()).unwrap_or_default()
    }

    /// Checks every value against its limits.
    pub fn validate(&self) -> Checked {
        check::that(self.version == VERSION, || format!("must be {VERSION}")).within("version")?;
        check::that(self.plan.is_some() || self.space.is_some(), || "a scene needs a `plan` or a `space`".into())?;
        self.plan.iter().try_for_each(|plan| plan.validate()).within("plan")?;
        self.space.iter().try_for_each(|space| space.validate()).within("space")?;
        Lab::ALL.into_iter().try_for_each(|lab| lab.study().validate(self).within(lab.name()))?;
        keep::validate(self)
    }
}
