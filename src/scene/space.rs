//! The level in 3D, as it is saved.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DQuat, DVec3, EulerRot};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use super::assets::{Asset, TERRAIN_SAMPLES};
use super::check::{self, Checked, Within};
use super::{Plan, Scene};
use crate::geometry::Bounds3;
use crate::machine::Count;
use crate::space::{Dab, Flags, HeightField, Motion, Pose};

/// How high the space over a plan is, in [`Plan::unit`]s.
const CEILING: f64 = 30.0;

/// Bounds, and what is solid in them besides the plan's obstacles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Space {
    /// The edge of the world.
    pub bounds: Bounds3,
    /// What is solid. They may overlap and leave the bounds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub solids: Vec<Arc<Body>>,
}

/// One solid thing.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// What it is and where.
    pub shape: Shape,
    /// The user's name for it.
    pub name: Option<String>,
    /// Degrees about x, y and z, turned in the order z, x, y by the right-hand rule.
    pub rotation: Option<DVec3>,
    /// How it moves.
    pub motion: Option<Motion>,
    /// Whether it is unseen and stops flyers only.
    pub no_fly: Option<bool>,
    /// Whether walkers get no nodes in, on or near it.
    pub blocker: Option<bool>,
    /// Whether the terrain is dug away within it.
    pub underground: Option<bool>,
}

/// A solid's geometry. Paths are relative to the scene file.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    /// A box.
    Box {
        /// Its middle.
        center: DVec3,
        /// Its sides before turning.
        size: DVec3,
    },
    /// A ball.
    Sphere {
        /// Its middle.
        center: DVec3,
        /// Its radius.
        radius: f64,
    },
    /// A cylinder, upright before turning.
    Cylinder {
        /// Its middle.
        center: DVec3,
        /// Its radius.
        radius: f64,
        /// Its whole height.
        height: f64,
    },
    /// Hills whose surface lies within a box, solid down to the bottom of the bounds.
    Terrain {
        /// The middle of that box.
        center: DVec3,
        /// Its sides.
        size: DVec3,
        /// The seed of the noise: the scene's if left out.
        seed: Option<u64>,
        /// The width of a hill: a quarter of the longer side if left out.
        hill: Option<f64>,
        /// A PNG to take in place of noise, black low and white high.
        image: Option<PathBuf>,
        /// The samples along the longer side.
        samples: Option<u32>,
        /// What has been sculpted, in order.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        dabs: Vec<Dab>,
    },
    /// An OBJ, glTF or GLB file.
    Mesh {
        /// The file.
        path: PathBuf,
        /// Where its origin goes.
        at: Option<DVec3>,
        /// How many times its own size it is.
        scale: Option<f64>,
        /// The names of the file's objects that are left out.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        without: Vec<String>,
    },
    /// A `.3dmap` file.
    Voxels {
        /// The file.
        path: PathBuf,
        /// Where its origin goes.
        at: Option<DVec3>,
        /// The side of a voxel.
        scale: Option<f64>,
    },
}

impl Shape {
    /// What it is called, in lower case.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Box { .. } => "box",
            Self::Sphere { .. } => "sphere",
            Self::Cylinder { .. } => "cylinder",
            Self::Terrain { .. } => "terrain",
            Self::Mesh { .. } => "mesh",
            Self::Voxels { .. } => "voxel map",
        }
    }

    /// Where its origin is.
    pub fn position(&self) -> DVec3 {
        match self {
            Self::Box { center, .. } | Self::Sphere { center, .. } => *center,
            Self::Cylinder { center, .. } | Self::Terrain { center, .. } => *center,
            Self::Mesh { at, .. } | Self::Voxels { at, .. } => at.unwrap_or_default(),
        }
    }

    /// The same, to move.
    pub fn position_mut(&mut self) -> &mut DVec3 {
        match self {
            Self::Box { center, .. } | Self::Sphere { center, .. } => center,
            Self::Cylinder { center, .. } | Self::Terrain { center, .. } => center,
            Self::Mesh { at, .. } | Self::Voxels { at, .. } => at.get_or_insert_default(),
        }
    }

    /// The file that it refers to.
    pub fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::Mesh { path, .. } | Self::Voxels { path, .. } => Some(path),
            Self::Terrain { image, .. } => image.as_ref(),
            _ => None,
        }
    }

    /// What its file's contents are kept under once loaded, which differs with the objects that are left out.
    pub fn asset_key(&self) -> Option<PathBuf> {
        let file = self.file()?;
        Some(match self {
            Self::Mesh { without, .. } if !without.is_empty() => file.join(format!("{without:?}")),
            _ => file.clone(),
        })
    }

    fn validate(&self) -> Checked {
        let sides = |size: &DVec3| size.to_array().into_iter().try_for_each(check::size).within("size");
        check::points([self.position()])?;
        match self {
            Self::Box { size, .. } => sides(size),
            Self::Sphere { radius, .. } => check::size(*radius).within("radius"),
            Self::Cylinder { radius, height, .. } => {
                check::size(*radius).within("radius").and(check::size(*height).within("height"))
            }
            Self::Mesh { scale, .. } | Self::Voxels { scale, .. } => check::positive(*scale).within("scale"),
            Self::Terrain { size, hill, samples, dabs, .. } => {
                sides(size).and(check::positive(size.x.min(size.z)).within("size"))?;
                check::positive(*hill).within("hill")?;
                check::range(samples.map(f64::from), 2.0..=HeightField::MAX_SAMPLES.into()).within("samples")?;
                let dab = |dab: &Dab| {
                    check::points([dab.at])
                        .and(check::positive(dab.radius))
                        .and(check::number(dab.raise))
                        .and(check::number(dab.level))
                };
                check::each(dabs, dab).within("dabs")
            }
        }
    }
}

impl From<Shape> for Body {
    fn from(shape: Shape) -> Self {
        Self { shape, name: None, rotation: None, motion: None, no_fly: None, blocker: None, underground: None }
    }
}

impl Body {
    /// Where it stands at time 0.
    pub fn pose(&self) -> Pose {
        let [x, y, z] = self.rotation.unwrap_or_default().to_array().map(f64::to_radians);
        let scale = if let Shape::Mesh { scale, .. } | Shape::Voxels { scale, .. } = self.shape { scale } else { None };
        Pose {
            position: self.shape.position(),
            rotation: DQuat::from_euler(EulerRot::YXZ, y, x, z),
            scale: scale.unwrap_or(1.0),
        }
    }

    /// Sets its rotation, to a hundredth of a degree.
    pub fn set_rotation(&mut self, rotation: DQuat) {
        let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
        let degrees = DVec3::from([x, y, z].map(|angle| (angle.to_degrees() * 100.0).round() / 100.0 + 0.0));
        self.rotation = (degrees != DVec3::ZERO).then_some(degrees);
    }

    /// What it means.
    pub fn flags(&self) -> Flags {
        let [no_fly, blocker, underground] =
            [self.no_fly, self.blocker, self.underground].map(Option::unwrap_or_default);
        Flags { no_fly, blocker, underground }
    }

    fn validate(&self) -> Checked {
        self.shape.validate().within("shape")?;
        check::points(self.rotation).within("rotation")?;
        let Some(motion) = self.motion else { return Ok(()) };
        let (Motion::Shuttle { by: vector, .. }
        | Motion::Orbit { center: vector, .. }
        | Motion::Spin { axis: vector, .. }) = motion;
        check::points([vector]).and(check::positive(motion.period().abs()).within("period")).within("motion")
    }
}

impl Space {
    /// The most solids in one space.
    pub const MAX_SOLIDS: usize = 200_000;

    /// The space over a plan, with its floor at 0.
    pub fn over(plan: &Plan) -> Self {
        let tallest = plan.obstacles.iter().filter_map(|obstacle| obstacle.height).fold(0.0, f64::max);
        let (min, max, top) = (plan.bounds.min, plan.bounds.max, (CEILING * plan.unit()).max(1.25 * tallest));
        Self {
            bounds: Bounds3 { min: DVec3::new(min.x, 0.0, min.y), max: DVec3::new(max.x, top, max.y) },
            solids: Vec::new(),
        }
    }

    /// A length to scale defaults by: 1 in a level that is 100 long.
    pub fn unit(&self) -> f64 {
        self.bounds.extent() / 100.0
    }

    /// What it holds, in a few words.
    pub fn summary(&self) -> String {
        if self.solids.is_empty() {
            "an empty space".into()
        } else {
            format!("a space with {}", Count(self.solids.len(), "solid"))
        }
    }

    pub(super) fn files_mut(&mut self) -> Vec<&mut PathBuf> {
        let referring = self.solids.iter_mut().filter(|body| body.shape.file().is_some());
        let files = referring.filter_map(|body| match &mut Arc::make_mut(body).shape {
            Shape::Mesh { path, .. } | Shape::Voxels { path, .. } => Some(path),
            Shape::Terrain { image, .. } => image.as_mut(),
            _ => None,
        });
        files.collect()
    }

    pub(super) fn validate(&self) -> Checked {
        check::bounds(self.bounds).within("bounds")?;
        check::count(self.solids.len(), Self::MAX_SOLIDS, "solids")
            .and_then(|()| check::each(&self.solids, |body| body.validate()))
            .within("solids")
    }
}

impl Scene {
    /// A scene with this space, and nothing else set.
    pub fn of_space(space: Space) -> Self {
        Self { plan: None, space: Some(Arc::new(space)), ..Self::default() }
    }

    /// The space. A scene that has only a plan gets an empty one over it.
    pub fn space(&self) -> Arc<Space> {
        self.space.clone().unwrap_or_else(|| Arc::new(Space::over(&self.plan())))
    }

    /// The space, to change.
    pub fn space_mut(&mut self) -> &mut Space {
        let space = self.space.take().unwrap_or_else(|| self.space());
        Arc::make_mut(self.space.insert(space))
    }
}
