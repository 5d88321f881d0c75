//! The options that every subcommand shares, which override the scene.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec3;

use crate::formats;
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
    fn in_lab(&self, in_space: bool) -> Result<DVec3> {
        match (&self.0[..], in_space) {
            (&[x, y], false) => Ok(DVec3::new(x, 0.0, y)),
            (&[x, y, z], true) => Ok(DVec3::new(x, y, z)),
            _ => bail!("--from and --to take {} here", if in_space { "X,Y,Z" } else { "X,Y" }),
        }
    }
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Options that override the scene")]
pub(super) struct LevelOptions {
    /// The lab to use
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Lab::ALL.map(Lab::name)).try_map(lab_called))]
    lab: Option<Lab>,
    /// Navmesh: shortest, polyanya, astar-centroid, astar-midpoint, astar-edge. Flight: astar, theta, lazy-theta, astar-post
    #[arg(long, value_name = "NAME")]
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
    /// Flight: octree or grid
    #[arg(long, value_name = "KIND")]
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
}

fn lab_called(name: String) -> Result<Lab, &'static str> {
    Lab::ALL.into_iter().find(|lab| lab.name().eq_ignore_ascii_case(&name)).ok_or("there is no such lab")
}

impl LevelOptions {
    /// Opens a level, with these options set in its scene.
    pub fn open(&self, path: &Path) -> Result<Level> {
        let mut level = formats::open(path)?;
        let scene = Arc::make_mut(&mut level.scene);
        self.apply(scene).with_context(|| format!("{}, in the {} lab", path.display(), scene.lab()))?;
        Ok(level)
    }

    pub fn names_algorithm(&self) -> bool {
        self.algorithm.is_some()
    }

    pub fn apply(&self, scene: &mut Scene) -> Result<()> {
        (scene.lab, scene.seed) = (self.lab.or(scene.lab), self.seed.or(scene.seed));
        if self.outlines {
            scene.plan_mut().outline_mesh();
        }
        let (lab, in_space) = (scene.lab(), scene.lab().study().takes_xyz(scene));
        let point = |point: &Option<Point>| point.as_ref().map(|point| point.in_lab(in_space)).transpose();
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
