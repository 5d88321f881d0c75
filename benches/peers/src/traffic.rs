//! The table of routes beside the pathfinding crate, and a tick of many drivers.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, dvec2};
use navlab::geometry::{Bounds2, Shape};
use navlab::machine::Machine;
use navlab::navmesh::NavMesh;
use navlab::traffic::{Blueprint, Build, Errand, Floor, Setup, Source, Tabulate, Traffic, Waypoints};
use pathfinding::prelude::dijkstra_all;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::report::{Report, duration, time};

const NODES: usize = 2000;
const DRIVERS: u32 = 10_000;

pub fn run(_data: &Path, report: &mut Report) -> Result<()> {
    let (sparse, dense) = (town(0.25)?, town(0.0)?);
    for graph in [&sparse, &dense] {
        all_routes(graph, report)?;
    }
    report.summary("All routes", 4.0);
    drivers(sparse, report)
}

/// Nodes at random among boxes, linked with this detour.
fn town(detour: f64) -> Result<Arc<Waypoints>> {
    let mut rng = Pcg64Mcg::seed_from_u64(6);
    let mut point = || dvec2(rng.random(), rng.random());
    let bounds = Bounds2 { min: DVec2::ZERO, max: DVec2::splat(500.0) };
    let boxes: Vec<_> =
        (0..500).map(|_| Shape::Rect { center: point() * 500.0, size: point() * 12.0 + 2.0, angle: None }).collect();
    let mesh = Arc::new(NavMesh::build(bounds, boxes, 0.5));
    let nodes =
        std::iter::repeat_with(|| point() * 500.0).filter(|at| mesh.locate(*at).is_some()).take(NODES).collect();
    let mut plan = Blueprint { nodes: Some(nodes), ..Blueprint::generated(Arc::new(Floor::new(mesh, 0.5))) };
    (plan.rules.range, plan.rules.detour) = (28.0, detour);
    Ok(Build::new(plan).finish()?)
}

fn all_routes(graph: &Arc<Waypoints>, report: &mut Report) -> Result<()> {
    let all = 0..graph.nodes().len() as u32;
    let linked = |node| graph.leaving(node).map(|lane| (graph.lane(lane).to, graph.lane(lane).cost)).collect();
    let links: Vec<Vec<_>> = all.clone().map(linked).collect();
    let (ours, table) = time(|| Tabulate::new(Arc::clone(graph)).finish());
    let from = |start: u32| dijkstra_all(&start, |node| links[*node as usize].iter().copied());
    let (peer, trees) = time(|| all.clone().map(from).collect::<Vec<_>>());
    for (start, tree) in all.clone().zip(&trees) {
        let agrees = |goal| table.cost(start, goal) == tree.get(&goal).map(|(_, cost)| *cost);
        ensure!(all.clone().filter(|goal| *goal != start).all(agrees), "the routes from node {start} differ");
    }
    report.versus("All routes", &format!("{} nodes, {} links", all.len(), graph.lanes().len() / 2), ours, peer);
    Ok(())
}

fn drivers(graph: Arc<Waypoints>, report: &mut Report) -> Result<()> {
    const TICKS: u64 = 600;
    let home = graph.nodes()[graph.nearest_node(DVec2::splat(250.0)).context("no nodes")? as usize].island;
    let nodes: Vec<_> =
        (0..).zip(graph.nodes()).filter(|(_, node)| node.island == home).map(|(node, _)| node).collect();
    let source =
        |node: &u32| Source { node: *node, rate: 5.0, count: DRIVERS / 1000 + 1, errand: Errand::Go(nodes.clone()) };
    let table = Tabulate::new(Arc::clone(&graph)).finish();
    let setup = Setup { sources: nodes.iter().take(1000).map(source).collect(), ..Setup::new(graph, Some(table)) };
    let mut traffic = Traffic::new(Arc::new(setup));
    traffic.advance(3 * TICKS);
    let before = traffic.drivers().count();
    let (seconds, _) = time(|| traffic.advance(TICKS));
    let (count, jams) = (before.min(traffic.drivers().count()), traffic.director().jams().len());
    ensure!(
        count >= DRIVERS as usize && traffic.arrived() > DRIVERS / 2,
        "{count} about, {} arrived",
        traffic.arrived()
    );
    let input = format!("{count} drivers, {jams} jams, director on");
    report.alone("Traffic tick", &input, &duration(seconds / TICKS as f64), "4 ms");
    Ok(())
}
