//! Paths on published meshes beside the polyanya crate and Detour, and building a mesh beside the polyanya crate.

mod building;
mod tile;
mod watching;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, Vec3, Vec3Swizzles};
use navlab::formats::{self, QuerySet};
use navlab::navmesh::{Algorithm, HubLabels, NavMesh, Pathfinder};

pub use building::boxes;

use crate::report::{Report, duration, time};

/// Each map's name, and its mesh files. navlab reads the first; the polyanya crate gets whichever suits it best.
const MAPS: [(&str, &[&str]); 9] = [
    ("arena", &["arena", "arena-merged"]),
    ("den312d", &["den312d-merged"]),
    ("den520d", &["den520d-merged"]),
    ("AR0011SR", &["AR0011SR-merged"]),
    ("brc202d", &["brc202d-merged"]),
    ("ironharvest", &["ironharvest"]),
    ("orz900d", &["orz900d-merged"]),
    ("AcrosstheCape", &["AcrosstheCape-merged"]),
    ("aurora", &["aurora", "aurora-merged"]),
];
/// Queries are taken evenly from each list, up to this many.
const QUERIES: usize = 400;

struct Map {
    name: String,
    files: Vec<String>,
    mesh: Arc<NavMesh>,
    /// The ends, and the published length.
    queries: Vec<([DVec2; 2], f64)>,
}

impl Map {
    fn load(folder: &Path, name: &str, files: &[&str]) -> Result<Self> {
        let files: Vec<_> =
            files.iter().map(|file| folder.join(format!("{file}.mesh")).display().to_string()).collect();
        let plan = formats::open(files[0].as_ref())?.scene.plan();
        let mesh = Arc::new(NavMesh::from_triangles(plan.mesh.as_ref().context("no mesh")?)?);
        let all = QuerySet::read(&folder.join(format!("{name}.scen")))?.queries;
        let chosen = all.iter().step_by(all.len().div_ceil(QUERIES));
        let queries =
            chosen.map(|query| ([query.from.xz(), query.to.xz()], query.published.unwrap_or_default())).collect();
        Ok(Self { name: format!("{name}, {} triangles", mesh.triangle_count()), files, mesh, queries })
    }

    /// The mean time of a query, once `right` of the lengths are known to be within `slack` above the published ones.
    fn measure(&self, who: &str, slack: f64, right: f64, mut length: impl FnMut([DVec2; 2]) -> f64) -> Result<f64> {
        let (seconds, lengths) = time(|| self.queries.iter().map(|(ends, _)| length(*ends)).collect::<Vec<_>>());
        let is_right = |(found, (_, published)): &(&f64, &(_, f64))| {
            (published * 0.9999 - 0.01..=published * (1.0001 + slack) + 0.01).contains(*found)
        };
        let count = lengths.iter().zip(&self.queries).filter(is_right).count();
        ensure!(
            count as f64 >= right * lengths.len() as f64,
            "{who} is right on only {count} of {} queries of {}",
            lengths.len(),
            self.name
        );
        Ok(seconds / lengths.len() as f64)
    }

    fn ours(&self, mut finder: Pathfinder) -> Result<f64> {
        let slack = if finder.algorithm.is_exact() { 0.0 } else { INEXACT };
        self.measure("navlab", slack, 1.0, |[from, to]| finder.find(from, to).length())
    }

    /// The crate's best time over each file as it is, and with its polygons merged as far as they go.
    fn polyanya(&self) -> Result<f64> {
        let mut best = None::<f64>;
        for (file, merge) in self.files.iter().flat_map(|file| [(file, false), (file, true)]) {
            let mut mesh: polyanya::Mesh = polyanya::PolyanyaFile::from_file(file).try_into()?;
            while merge && mesh.merge_polygons() {}
            mesh.bake();
            let point = |at: DVec2| polyanya_glam::Vec2::from(at.as_vec2().to_array());
            let seconds = self.measure("polyanya", 0.0, PEER_RIGHT, |[from, to]| {
                mesh.path(point(from), point(to)).map_or(0.0, |path| path.length.into())
            });
            best = seconds.ok().into_iter().chain(best).reduce(f64::min);
        }
        best.with_context(|| format!("polyanya is wrong on every mesh of {}", self.name))
    }

    /// Detour's time with polygons of up to this many sides, unless one tile cannot hold them.
    fn detour(&self, sides: usize) -> Result<Option<f64>> {
        let Some(mut detour) = tile::detour(&self.mesh, sides)? else { return Ok(None) };
        let length = |ends: [DVec2; 2]| {
            let points = detour.path(ends.map(|at| [at.x as f32, 0.0, at.y as f32]), [0.05, 1.0, 0.05]);
            points.windows(2).map(|leg| f64::from(Vec3::from(leg[0]).distance(leg[1].into()))).sum()
        };
        self.measure("Detour", INEXACT, PEER_RIGHT, length).map(Some)
    }
}

/// How much too long a corridor's path may be.
const INEXACT: f64 = 2.0;
/// A peer may miss a few queries whose ends lie on a point where two walls touch.
const PEER_RIGHT: f64 = 0.97;

pub fn run(data: &Path, report: &mut Report) -> Result<()> {
    let maps =
        MAPS.iter().map(|(name, files)| Map::load(&data.join("navmesh"), name, files)).collect::<Result<Vec<_>>>()?;
    let finder = |map: &Map, algorithm| Pathfinder::new(Arc::clone(&map.mesh), algorithm);

    let job = "Exact path, no index, against polyanya";
    for map in &maps {
        report.versus(job, &map.name, map.ours(finder(map, Algorithm::Polyanya))?, map.polyanya()?);
    }
    report.summary(job, 4.0);

    let (job, mut indexes) = ("Exact path, indexed, against Detour on polygons of 6 sides", Vec::new());
    for map in &maps {
        let (seconds, index) = time(|| HubLabels::build(Arc::clone(&map.mesh)));
        let index = index.context("no index")?;
        indexes
            .push((&map.name, format!("{}, {:.1} MiB", duration(seconds), index.bytes() as f64 / f64::from(1 << 20))));
        report.versus(
            job,
            &map.name,
            map.ours(Pathfinder::indexed(index))?,
            map.detour(6)?.context("too many polygons")?,
        );
    }
    report.summary(job, 4.0);
    for (map, cost) in indexes.iter() {
        report.alone("Build the index", map, cost, "");
    }

    let job = "A* and funnel against Detour, same triangles";
    for map in &maps {
        if let Some(peer) = map.detour(3)? {
            report.versus(job, &map.name, map.ours(finder(map, Algorithm::AstarMidpoint))?, peer);
        }
    }
    report.summary(job, 2.0);
    building::run(report)?;
    watching::run(&maps[5], report)
}
