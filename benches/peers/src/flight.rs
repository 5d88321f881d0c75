//! The flight rows: paths on Warframe's maps, voxelising a mesh, and an edit beside a rebuild.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DVec3, IVec3};
use navlab::flight::{Build, BuildEvent, Options, Pathfinder, Volume, VolumeSettings};
use navlab::formats::{self, QuerySet};
use navlab::machine::Machine;
use navlab::search::Outcome;
use navlab::space::{Form, Mesh, Solid, Space};
use parry3d::transformation::voxelization::{FillMode, VoxelSet};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::report::{Report, duration, time};

/// Each map, and how many of its queries both sides get: about as many as the peer can answer in a few seconds.
const MAPS: [(&str, usize); 4] = [("Complex", 1000), ("A1", 20), ("DA1", 300), ("BC1", 50)];
const RESOLUTION: u32 = 256;

pub fn run(data: &Path, report: &mut Report) -> Result<()> {
    let mut least = (f64::INFINITY, "");
    for (name, count) in MAPS {
        let ratio = warframe(data, name, count, report).with_context(|| name)?;
        if ratio < least.0 {
            least = (ratio, name);
        }
    }
    report.summary("3D path", 300.0);
    report.alone("3D path, the least ratio", least.1, &format!("{:.1}x", least.0), "25x");
    let dungeon = read_mesh(&data.join("levels/dungeon.obj"))?;
    voxelise(&dungeon, report)?;
    edit(&dungeon, report)?;
    enclosed(&dungeon, report)
}

/// Returns how many times faster than the peer the paths are.
fn warframe(data: &Path, name: &str, count: usize, report: &mut Report) -> Result<f64> {
    let space = formats::open(&data.join(format!("voxel/{name}.3dmap")))?.space();
    let queries = QuerySet::read(&data.join(format!("voxel/{name}.3dmap.3dscen")))?.queries;
    let queries = &queries
        .iter()
        .take(count)
        .map(|query| (query.from, query.to, query.published.unwrap_or(0.0)))
        .collect::<Vec<_>>();
    let (building, volume) = time(|| Volume::new(Arc::clone(&space), VolumeSettings::new(0.0, 1.0)));
    let volume = Arc::new(volume?);
    let mut finder = Pathfinder::new(Arc::clone(&volume), Options::default());
    let (ours, paths) = time(|| queries.iter().map(|(from, to, _)| finder.find(*from, *to)).collect::<Vec<_>>());

    let grid = VoxelGrid::of(&space)?;
    let (peer, lengths) = time(|| queries.iter().map(|(from, to, _)| grid.shortest(*from, *to)).collect::<Vec<_>>());
    let mut share = 0.0;
    for ((path, length), (from, to, published)) in paths.iter().zip(lengths).zip(queries) {
        ensure!(length.is_some_and(|length| (length / published - 1.0).abs() < 1e-4), "the peer misses the optimum");
        ensure!(path.outcome == Outcome::Found && path.points.first() == Some(from) && path.points.last() == Some(to));
        ensure!(!path.points.windows(2).any(|leg| grid.is_pierced(leg[0], leg[1])), "a path goes through a voxel");
        share += path.length() / published / count as f64;
    }
    let input = format!("{name}, {share:.3} of the peer's length");
    report.versus("3D path, beside pathfinding's grid A*", &input, ours / count as f64, peer / count as f64);
    let figure = format!("{}, {:.1} MB", duration(building), volume.census().octree_bytes as f64 / 1e6);
    report.alone("Octree", name, &figure, "200 MB");
    Ok(peer / ours)
}

/// The peer's graph: a bit for each voxel, with a blocked border so that no move needs a range check.
struct VoxelGrid {
    strides: IVec3,
    blocked: Vec<u64>,
    /// Each move's change of index, its cost, and the moves that it needs to be allowed as well.
    moves: Vec<(i32, u32, u32)>,
}

impl VoxelGrid {
    /// Costs are whole numbers, which the peer needs: a straight move, and what a second and a third axis add.
    const COSTS: [u32; 3] = [100_000, 41_421, 31_784];

    fn of(space: &Space) -> Result<Self> {
        let size = space.bounds().max.as_ivec3() + 2;
        let strides = IVec3::new(1, size.x, size.x * size.y);
        let mut steps: Vec<_> =
            (0..27).map(|n| IVec3::new(n % 3, n / 3 % 3, n / 9) - 1).filter(|step| *step != IVec3::ZERO).collect();
        steps.sort_by_key(|step| step.length_squared());
        let describe = |step: &IVec3| {
            let is_part = |other: &IVec3| other != step && (other.cmpeq(*step) | other.cmpeq(IVec3::ZERO)).all();
            let needs = (0..).zip(&steps).filter(|(_, other)| is_part(other)).map(|(bit, _)| 1_u32 << bit).sum();
            (step.dot(strides), Self::COSTS[..step.length_squared() as usize].iter().sum(), needs)
        };
        let blocked = vec![u64::MAX; (size.element_product() as usize).div_ceil(64)];
        let mut grid = Self { strides, blocked, moves: steps.iter().map(describe).collect() };
        grid.paint(IVec3::ZERO, size - 2, false);
        let Form::Voxels(voxels) = &space.solids().first().context("no solid")?.form else {
            anyhow::bail!("no voxels")
        };
        voxels.boxes_in(space.bounds(), |each| grid.paint(each.min.as_ivec3(), each.max.as_ivec3(), true));
        Ok(grid)
    }

    fn paint(&mut self, min: IVec3, max: IVec3, blocked: bool) {
        for (y, z) in (min.z..max.z).flat_map(|z| (min.y..max.y).map(move |y| (y, z))) {
            for x in min.x..max.x {
                let index = self.index(IVec3::new(x, y, z)) as usize;
                self.blocked[index / 64] =
                    self.blocked[index / 64] & !(1 << (index % 64)) | u64::from(blocked) << (index % 64);
            }
        }
    }

    fn index(&self, voxel: IVec3) -> i32 {
        (voxel + 1).dot(self.strides)
    }

    fn is_blocked(&self, index: i32) -> bool {
        self.blocked[index as usize / 64] >> (index % 64) & 1 == 1
    }

    fn shortest(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let goal = self.index(to.as_ivec3());
        let successors = |&at: &i32| {
            let mut allowed = 0;
            (0..).zip(&self.moves).filter_map(move |(bit, &(step, cost, needs)): (u32, _)| {
                (allowed & needs == needs && !self.is_blocked(at + step)).then(|| {
                    allowed |= 1 << bit;
                    (at + step, cost)
                })
            })
        };
        let estimate = |&at: &i32| {
            let voxel = IVec3::new(at % self.strides.y, at % self.strides.z / self.strides.y, at / self.strides.z) - 1;
            let gap = (voxel - to.as_ivec3()).abs().as_uvec3();
            let (most, least) = (gap.max_element(), gap.min_element());
            Self::COSTS[0] * most + Self::COSTS[1] * (gap.element_sum() - most - least) + Self::COSTS[2] * least
        };
        let (_, cost) =
            pathfinding::prelude::astar(&self.index(from.as_ivec3()), successors, estimate, |at| *at == goal)?;
        Some(f64::from(cost) / f64::from(Self::COSTS[0]))
    }

    /// Whether a segment runs through the inside of a voxel, judged at fifty points to the voxel.
    fn is_pierced(&self, from: DVec3, to: DVec3) -> bool {
        let samples = (from.distance(to) * 50.0) as u32 + 1;
        (0..=samples).map(|sample| from.lerp(to, f64::from(sample) / f64::from(samples))).any(|at| {
            let nudged = navlab::space::corners(navlab::geometry::Bounds3::around([at]).grown(1e-6));
            nudged.iter().all(|at| self.is_blocked(self.index(at.floor().as_ivec3())))
        })
    }
}

fn settings(mesh: &Mesh, radius: f64) -> VolumeSettings {
    VolumeSettings::new(radius, mesh.bounds().extent() / f64::from(RESOLUTION))
}

/// A level made afresh from the mesh's triangles, so that indexing them is timed too.
fn level(mesh: &Mesh) -> Arc<Space> {
    Arc::new(Space::new(mesh.bounds(), vec![Solid::mesh(Mesh::new(mesh.vertices().to_vec(), mesh.faces().to_vec()))]))
}

fn voxelise(mesh: &Mesh, report: &mut Report) -> Result<()> {
    let points: Vec<_> =
        mesh.vertices().iter().map(|at| parry3d::math::Vector::from(at.as_vec3().to_array())).collect();
    let (peer, voxels) = time(|| VoxelSet::voxelize(&points, mesh.faces(), RESOLUTION, FillMode::SurfaceOnly, false));
    // The peer marks the surface and no more, which is the build up to its last split.
    let (ours, build) = time(|| {
        let (mut build, mut is_grown) = (Build::new(level(mesh), settings(mesh, 0.0))?, false);
        while !is_grown {
            build.step(&mut |event| is_grown = event == BuildEvent::Grown);
        }
        anyhow::Ok(build)
    });
    let mut skin = 0;
    build?
        .volume()
        .leaves(|_| true, |cube, fill| skin += i32::from(fill == navlab::flight::Fill::Skin) * cube.size.pow(3));
    let share = f64::from(skin) / voxels.voxels().len() as f64;
    ensure!((0.85..1.15).contains(&share), "{skin} cells are blocked, and the peer has {}", voxels.voxels().len());
    report.versus("Voxelise into an octree, beside parry3d's surface", "dungeon.obj at 256", ours, peer);
    report.summary("Voxelise", 10.0);
    let (whole, _) = time(|| Volume::new(level(mesh), settings(mesh, 0.0)));
    report.alone("The same, with insides filled and islands labelled", "dungeon.obj at 256", &duration(whole), "");
    Ok(())
}

/// Drags a crate along the dungeon's walls and floors, from one random vertex to the next.
fn edit(mesh: &Mesh, report: &mut Report) -> Result<()> {
    const MOVES: usize = 30;
    let (dungeon, mut rng) = (level(mesh).solids()[0].clone(), Pcg64Mcg::seed_from_u64(1));
    let with_crate = |at| Arc::new(Space::new(mesh.bounds(), vec![dungeon.clone(), Solid::cuboid(at, DVec3::ONE)]));
    let (mut edits, mut rebuilds) = (0.0, 0.0);
    for _ in 0..MOVES {
        let at = mesh.vertices()[rng.random_range(0..mesh.vertices().len())];
        let before = Volume::new(with_crate(at), settings(mesh, 0.0))?;
        let (editing, edited) = time(|| before.edited(with_crate(at + DVec3::X * 0.5)));
        let (rebuilding, rebuilt) = time(|| Volume::new(with_crate(at + DVec3::X * 0.5), settings(mesh, 0.0)));
        ensure!(edited? == rebuilt?, "an edit differs from a rebuild");
        (edits, rebuilds) = (edits + editing, rebuilds + rebuilding);
    }
    report.versus(
        "Move one small solid, beside our own rebuild",
        "dungeon.obj at 256",
        edits / MOVES as f64,
        rebuilds / MOVES as f64,
    );
    report.summary("Move one small solid", 50.0);
    Ok(())
}

/// Paths from room to room. Walls mislead the estimate, so these are slower than paths in the open.
fn enclosed(mesh: &Mesh, report: &mut Report) -> Result<()> {
    let volume = Arc::new(Volume::new(level(mesh), settings(mesh, 0.3))?);
    let (bounds, mut rng) = (mesh.bounds(), Pcg64Mcg::seed_from_u64(2));
    let anywhere = std::iter::repeat_with(|| bounds.min + bounds.size() * DVec3::from(rng.random::<[f64; 3]>()));
    let rooms: Vec<_> =
        anywhere.filter(|at| mesh.winding(*at) < -0.5 && volume.leaf_at(*at).is_some()).take(200).collect();
    let mut finder = Pathfinder::new(volume, Options::default());
    let (ours, _) = time(|| rooms.chunks(2).map(|ends| finder.find(ends[0], ends[1]).length()).sum::<f64>());
    report.alone("3D path, enclosed", "dungeon.obj at 256", &duration(ours / 100.0), "");
    Ok(())
}

/// The one mesh of an OBJ file.
pub fn read_mesh(path: &Path) -> Result<Arc<Mesh>> {
    let space = formats::open(path)?.space();
    Ok(Arc::clone(space.solids().first().context("no solid")?.surface().0))
}
