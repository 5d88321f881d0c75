//! The options that every subcommand shares, which override the scene.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec3;

use super::{remark, watched};
use crate::formats::{Choices, Import, Imported};
use crate::scene::{Lab, Level, Overrides, Scene};

/// A point as typed: `3,4` or `3,4,5`.
#[derive(Clone, Debug)]
pub(super) struct Point(Vec<f64>);

impl FromStr for Point {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.trim_matches(['(', ')', '[', ']', ' ']).split(',').map(|number| number.trim().parse());
        numbers.collect::<Result<_, _>>().map(Self).map_err(|_| "a point is X,Y or X,Y,Z")
    }
}

impl Point {
    fn in_scene(&self, scene: &Scene) -> Result<DVec3> {
        match (&self.0[..], coordinates(scene)) {
            (&[x, y], [2, ..]) => Ok(DVec3::new(x, 0.0, y)),
            (&[x, y, z], [.., 3]) => Ok(DVec3::new(x, y, z)),
            (_, counts) => bail!("--from and --to take {} here", if counts == [3] { "X,Y,Z" } else { "X,Y" }),
        }
    }
}

/// How many coordinates a point may have. A flat imported navmesh takes them as its file gave them, too.
pub(super) fn coordinates(scene: &Scene) -> &'static [usize] {
    match (scene.lab().study().takes_xyz(scene), scene.plan().mesh.is_some()) {
        (true, _) => &[3],
        (false, true) => &[2, 3],
        (false, false) => &[2],
    }
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Options that override the scene")]
pub(super) struct LevelOptions {
    /// The lab to use
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Lab::ALL.map(Lab::name)).try_map(lab_called))]
    lab: Option<Lab>,
    /// One of the lab's algorithms
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = algorithms())]
    algorithm: Option<String>,
    /// The start
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    from: Option<Point>,
    /// The goal
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    to: Option<Point>,
    /// The agent's radius
    #[arg(long, allow_negative_numbers = true)]
    radius: Option<f64>,
    /// The side of a cell or voxel
    #[arg(long, allow_negative_numbers = true)]
    cell: Option<f64>,
    /// Flight: how space is divided
    #[arg(long, value_name = "KIND", ignore_case = true, value_parser = ["octree", "grid"])]
    volume: Option<String>,
    /// Flight: the weight of the heuristic
    #[arg(long, allow_negative_numbers = true)]
    weight: Option<f64>,
    /// The seed of everything random
    #[arg(long)]
    seed: Option<u64>,
    /// Turn an imported navmesh into outlines, which can be padded and edited
    #[arg(long)]
    outlines: bool,
    #[command(flatten)]
    import: ImportOptions,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Options for imports")]
struct ImportOptions {
    /// A layer, object or value that is solid, in place of the guess, or `none`. May be repeated
    #[arg(long, value_name = "NAME")]
    solid: Vec<String>,
    /// A layer or object that is the floor, or a model's navmesh. May be repeated
    #[arg(long, value_name = "NAME")]
    walkable: Vec<String>,
    /// A layer, object or value to leave out. May be repeated
    #[arg(long, value_name = "NAME")]
    ignore: Vec<String>,
    /// LDtk: the level, by name or by number from 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// PNG: the brightness and opacity, from 0 to 1, that divide its pixels [default: 0.5]
    #[arg(long, allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// PNG: outline each pixel exactly [default: up to 128 pixels a side]
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    keep_pixels: Option<bool>,
}

/// Those of every lab, for the help and for completions.
fn algorithms() -> PossibleValuesParser {
    let mut names = Vec::new();
    for name in Lab::ALL.into_iter().flat_map(|lab| lab.study().algorithms()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    PossibleValuesParser::new(names)
}

fn lab_called(name: String) -> Result<Lab, &'static str> {
    Lab::ALL.into_iter().find(|lab| lab.name().eq_ignore_ascii_case(&name)).ok_or("there is no such lab")
}

impl LevelOptions {
    /// Opens a level with these options set in its scene, and says what an import chose.
    pub fn open(&self, path: &Path) -> Result<Level> {
        let Imported { level, remarks, .. } = self.import(path)?;
        for line in &remarks {
            remark(format_args!("{}: {line}", path.display()));
        }
        Ok(level)
    }

    pub fn names_algorithm(&self) -> bool {
        self.algorithm.is_some()
    }

    pub fn names_query(&self) -> bool {
        self.from.is_some() || self.to.is_some()
    }

    pub fn import(&self, path: &Path) -> Result<Imported> {
        let choices = self.choices();
        let mut imported = watched(|progress| Import::read(path, &choices, progress)?.finish(&choices, progress))?;
        let scene = Arc::make_mut(&mut imported.level.scene);
        self.apply(scene).with_context(|| format!("{}, in the {} lab", path.display(), scene.lab()))?;
        Ok(imported)
    }

    pub fn choices(&self) -> Choices {
        let ImportOptions { solid, walkable, ignore, level, threshold, keep_pixels } = self.import.clone();
        Choices { solid, walkable, ignore, level, threshold, keep_pixels, lab: self.lab }
    }

    pub fn apply(&self, scene: &mut Scene) -> Result<()> {
        (scene.lab, scene.seed) = (self.lab.or(scene.lab), self.seed.or(scene.seed));
        if self.outlines {
            scene.plan_mut().outline_mesh();
        }
        let lab = scene.lab();
        let point = |point: &Option<Point>| point.as_ref().map(|point| point.in_scene(scene)).transpose();
        let overrides = Overrides {
            algorithm: self.algorithm.as_ref().map(|name| lab.algorithm_called(name)).transpose()?,
            radius: self.radius,
            cell: self.cell,
            weight: self.weight,
            volume: self.volume.clone(),
            from: point(&self.from)?,
            to: point(&self.to)?,
        };
        Ok(overrides.apply(scene)?)
    }
}
