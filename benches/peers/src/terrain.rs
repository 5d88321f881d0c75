//! The terrain rows: generating the ground of Recast's three levels, and walking queries on it.

mod recast;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use navlab::geometry::polyline_length;
use navlab::search::Outcome;
use navlab::space::{Mesh, Solid, Space};
use navlab::terrain::{Agent, Ground, GroundSettings, Pathfinder};

use crate::flight::read_mesh;
use crate::report::{Report, time};

const CELL: f64 = 0.3;
/// The queries are answered this many times over, so that the clock can tell.
const ROUNDS: usize = 20;

pub fn run(data: &Path, report: &mut Report) -> Result<()> {
    let mut built = Vec::new();
    for name in ["nav_test", "dungeon", "undulating"] {
        let mesh = read_mesh(&data.join(format!("levels/{name}.obj")))?;
        let (ours, ground) = time(|| {
            let solid = Solid::mesh(Mesh::new(mesh.vertices().to_vec(), mesh.faces().to_vec()));
            Ground::new(Arc::new(Space::new(mesh.bounds(), vec![solid])), GroundSettings::new(Agent::HUMAN, CELL))
        });
        let (peer, detour) = time(|| recast::build(&mesh, Agent::HUMAN, CELL as f32));
        report.versus("Ground graph, beside Recast's solo build", name, ours, peer);
        built.push((name, Pathfinder::new(Arc::new(ground?)), detour?));
    }
    report.summary("Ground graph", 2.0);

    for (name, mut finder, mut detour) in built {
        let queries = read_queries(&data.join(format!("ground/{name}.tsv"))).with_context(|| name)?;
        let rounds = || queries.iter().cycle().take(ROUNDS * queries.len());
        let (ours, paths) = time(|| rounds().map(|(ends, _)| finder.find(ends[0], ends[1])).collect::<Vec<_>>());
        let mut ask = |ends: &[DVec3; 2]| -> Vec<DVec3> {
            let points = detour.path(ends.map(|end| end.as_vec3().into()), [1.0, 2.0, 1.0]);
            points.iter().map(|at| glam::Vec3::from(*at).as_dvec3()).collect()
        };
        let (peer, peer_paths) = time(|| rounds().map(|(ends, _)| ask(ends)).collect::<Vec<_>>());
        let mut shares = Vec::new();
        for (((ends, reachable), path), points) in queries.iter().zip(paths).zip(peer_paths) {
            ensure!((path.outcome == Outcome::Found) == *reachable, "{name}: the wrong verdict from {}", ends[0]);
            let gap = points.last().map_or(f64::INFINITY, |end| end.distance(ends[1]));
            // Detour's way toward a goal on another storey ends on that goal too, so only its successes can be checked.
            ensure!(gap < 1.0 || !reachable, "{name}: Detour ends {gap} from {}", ends[1]);
            shares.extend(reachable.then(|| path.length() / polyline_length(&points)));
        }
        let input = format!("{name}, {:.3} of the peer's length", shares.iter().sum::<f64>() / shares.len() as f64);
        let count = (ROUNDS * queries.len()) as f64;
        report.versus("Walking path, beside Detour", &input, ours / count, peer / count);
    }
    Ok(())
}

/// Each query's ends, and whether the goal can be reached.
fn read_queries(path: &Path) -> Result<Vec<([DVec3; 2], bool)>> {
    let query = |line: &str| {
        let row = line.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        ensure!(row.len() >= 7, "a row is too short");
        Ok(([DVec3::from_slice(&row), DVec3::from_slice(&row[3..])], row[6] != 0.0))
    };
    std::fs::read_to_string(path)?.lines().skip(1).map(query).collect()
}
