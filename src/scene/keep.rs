//! What a scene keeps for later: queries with expectations, and bookmarks.

use std::fmt;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::check::{self, Checked, Fault, Within};
use super::{Lab, LabError, Overrides, Scene};
use crate::machine::Position;

/// The most checks, and the most bookmarks, that a scene may have.
const MOST_KEPT: usize = 100_000;

/// `(x, y)` in the plan, or `(x, y, z)` in space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Point {
    /// In the plan.
    Plan(DVec2),
    /// In space.
    Space(DVec3),
}

impl Point {
    /// A point of space as the scene's lab takes it.
    pub fn in_lab(at: DVec3, scene: &Scene) -> Self {
        if scene.lab().study().takes_xyz(scene) { Self::Space(at) } else { Self::Plan(at.xz()) }
    }
}

impl Position for Point {
    fn in_space(self) -> DVec3 {
        match self {
            Self::Plan(at) => at.in_space(),
            Self::Space(at) => at,
        }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Plan(at) => crate::machine::At(at).fmt(f),
            Self::Space(at) => crate::machine::At(at).fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Coordinates;

        impl<'de> Visitor<'de> for Coordinates {
            type Value = Point;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("(x, y) or (x, y, z)")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Point, A::Error> {
                match std::iter::from_fn(|| numbers.next_element().transpose()).collect::<Result<Vec<f64>, _>>()?[..] {
                    [x, y] => Ok(Point::Plan(DVec2::new(x, y))),
                    [x, y, z] => Ok(Point::Space(DVec3::new(x, y, z))),
                    ref other => Err(de::Error::invalid_length(other.len(), &self)),
                }
            }
        }

        deserializer.deserialize_tuple(3, Coordinates)
    }
}

/// A named query, and what must be true of its answer.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// What to call it in a report.
    pub name: String,
    /// The start.
    pub from: Point,
    /// The goal.
    pub to: Point,
    /// The lab that answers it: the scene's if left out.
    pub lab: Option<Lab>,
    /// The algorithm, by its name on the command line: the lab's own setting if left out.
    pub algorithm: Option<String>,
    /// The agent's radius: the lab's own setting if left out.
    pub radius: Option<f64>,
    /// Whether there must be a path, as there must if this is left out, or must be none.
    pub reachable: Option<bool>,
    /// The longest that the path may be.
    pub max_length: Option<f64>,
    /// The most that it may exceed the reference, in percent.
    pub max_excess: Option<f64>,
}

impl Check {
    /// A check that there is a path, by the scene's own settings.
    pub fn new(name: String, from: Point, to: Point) -> Self {
        Self {
            name,
            from,
            to,
            lab: None,
            algorithm: None,
            radius: None,
            reachable: None,
            max_length: None,
            max_excess: None,
        }
    }

    /// The scene with this check's lab, settings and query.
    pub fn applied_to(&self, scene: &Scene) -> Result<Scene, LabError> {
        let mut scene = Scene { lab: self.lab.or(scene.lab), checks: Vec::new(), ..scene.clone() };
        let algorithm = self.algorithm.as_deref().map(|name| scene.lab().algorithm_called(name)).transpose()?;
        let (from, to) = (Some(self.from.in_space()), Some(self.to.in_space()));
        Overrides { algorithm, radius: self.radius, from, to, ..Overrides::default() }.apply(&mut scene)?;
        Ok(scene)
    }

    fn validate(&self, scene: &Scene) -> Checked {
        let lab = self.lab.unwrap_or(scene.lab());
        for (field, end) in [("from", self.from), ("to", self.to)] {
            let is_short = matches!(end, Point::Plan(_)) && lab.study().is_in_space(scene);
            check::points([end])
                .and(check::that(!is_short, || format!("a point of the {lab} lab is (x, y, z)")))
                .within(field)?;
        }
        self.algorithm
            .iter()
            .try_for_each(|name| lab.algorithm_called(name).map(drop).map_err(Fault::new))
            .within("algorithm")?;
        check::size(self.radius).within("radius")?;
        check::size(self.max_length).within("max_length")?;
        check::size(self.max_excess).within("max_excess")
    }
}

/// Where a camera looks from.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Viewpoint {
    /// What is in the middle of the view.
    pub center: Point,
    /// How much of the level fits from the top of the view to the bottom, there.
    pub span: f64,
    /// In space: degrees round the upright axis.
    pub yaw: Option<f64>,
    /// In space: degrees above the horizon.
    pub pitch: Option<f64>,
}

/// A step, a camera and a caption, to come back to.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bookmark {
    /// What to show in large letters.
    pub caption: String,
    /// The lab: the scene's if left out.
    pub lab: Option<Lab>,
    /// The algorithm, by its name on the command line: the lab's own setting if left out.
    pub algorithm: Option<String>,
    /// The step: the result if left out.
    pub step: Option<u64>,
    /// The camera: all of the level if left out.
    pub camera: Option<Viewpoint>,
}

impl Bookmark {
    fn validate(&self, scene: &Scene) -> Checked {
        let lab = self.lab.unwrap_or(scene.lab());
        self.algorithm
            .iter()
            .try_for_each(|name| lab.algorithm_called(name).map(drop).map_err(Fault::new))
            .within("algorithm")?;
        let sane = |camera: &Viewpoint| {
            check::points([camera.center])
                .and(check::positive(camera.span))
                .and(check::number(camera.yaw))
                .and(check::number(camera.pitch))
        };
        self.camera.iter().try_for_each(sane).within("camera")
    }
}

pub(super) fn validate(scene: &Scene) -> Checked {
    check::count(scene.checks.len(), MOST_KEPT, "checks")
        .and_then(|()| check::each(&scene.checks, |kept| kept.validate(scene)))
        .within("checks")?;
    check::count(scene.bookmarks.len(), MOST_KEPT, "bookmarks")
        .and_then(|()| check::each(&scene.bookmarks, |kept| kept.validate(scene)))
        .within("bookmarks")
}
