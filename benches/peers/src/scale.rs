//! What the sandbox does besides finding paths, on inputs that grow tenfold, and on maps that nothing was tuned on.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::Vec3Swizzles;
use navlab::audit::{Audit, Contender};
use navlab::formats::{self, QuerySet};
use navlab::machine::{Progress, Timeline};
use navlab::navmesh::{Algorithm, HubLabels, Pathfinder};
use navlab::scene::{Document, Lab, Level, Obstacle, Plan, Scene};

use crate::navmesh::boxes;
use crate::report::{Report, duration, once, time};

const SIZES: [usize; 3] = [200, 2000, 20_000];
const UNTUNED: [&str; 5] = ["16room_000", "maze512-4-0", "random512-10-0", "Berlin_0_256", "Berlin_0_1024"];
const JOBS: [&str; 7] = [
    "Print a scene",
    "Read a scene",
    "Move an obstacle, and undo that",
    "Record the build and a query",
    "The slowest of 20 steps forward and back",
    "The slowest of 20 seeks",
    "Explain the last step of A*",
];

pub fn run(data: &Path, report: &mut Report) -> Result<()> {
    let columns = SIZES.into_iter().map(sandbox).collect::<Result<Vec<_>>>()?;
    let steps = columns.iter().map(|(steps, _)| steps.to_string()).collect::<Vec<_>>().join(", ");
    report.alone("Steps on the timeline", "200, 2,000 and 20,000 boxes", &steps, "");
    for (row, job) in JOBS.into_iter().enumerate() {
        let figures: Vec<_> = columns.iter().map(|(_, seconds)| duration(seconds[row])).collect();
        report.alone(job, "the same", &figures.join(", "), if job.contains("slowest") { "50 ms" } else { "" });
    }
    UNTUNED.into_iter().try_for_each(|name| untuned(&data.join("grid"), name, report))?;
    audit(data, report)?;
    long_run(report)
}

/// The length of a level's timeline, and the time of each of [`JOBS`].
fn sandbox(count: usize) -> Result<(u64, [f64; 7])> {
    let (bounds, shapes) = boxes(count);
    let mut scene =
        Scene::of_plan(Plan { obstacles: shapes.into_iter().map(Obstacle::new).collect(), ..Plan::empty(bounds) });
    (scene.navmesh.radius, scene.navmesh.algorithm) = (Some(0.5), Some(Algorithm::AstarCentroid));
    let (level, file) = (Level::from(scene), Path::new("boxes.ron"));
    let (print, text) = time(|| level.to_text(file));
    let text = text?;
    let (read, again) = time(|| Level::parse(&text, file));
    ensure!(again?.scene == level.scene, "the scene changed on its way through text");

    let mut document = Document::new(level.clone(), None);
    let (edit, ()) = time(|| {
        document.edit("Move", |scene| {
            for at in Arc::make_mut(&mut scene.plan_mut().obstacles[0]).shape.points_mut() {
                at.x += 1.0;
            }
        });
        document.undo();
    });

    let (record, timeline) = time(|| Lab::Navmesh.study().timeline(&level, &Progress::default()));
    let mut timeline = timeline?;
    let steps = *timeline.steps().end();
    // Each is timed once and on a copy, since a seek leaves checkpoints that would speed up the next.
    let seek = |from: u64, to: &[u64]| {
        let mut timeline = timeline.clone();
        timeline.seek(from);
        once(|| to.iter().for_each(|step| timeline.seek(*step))).0
    };
    let places = (0..20).map(|share| 2 + share * steps / 20);
    let step = places.clone().map(|place| seek(place, &[place + 1, place])).fold(0.0, f64::max);
    let slowest = places.map(|place| seek(steps, &[place])).fold(0.0, f64::max);
    timeline.seek(*timeline.spans().iter().nth_back(1).context("no search")?.steps.end());
    let (explain, _) = time(|| (timeline.sentence(), timeline.view()));
    Ok((steps, [print, read, edit, record, step, slowest, explain]))
}

fn untuned(folder: &Path, name: &str, report: &mut Report) -> Result<()> {
    let (build, mesh) = time(|| -> Result<_> {
        let scene = formats::open(&folder.join(format!("{name}.map")))?.scene;
        Ok(Arc::new(scene.navmesh.build(&scene.plan())?.finish()))
    });
    let (mesh, all) = (mesh?, QuerySet::read(&folder.join(format!("{name}.map.scen")))?.queries);
    let queries: Vec<_> = all.iter().step_by(all.len().div_ceil(200)).collect();
    let mean = |mut finder: Pathfinder| {
        let (seconds, lengths) = time(|| {
            queries.iter().map(|query| finder.find(query.from.xz(), query.to.xz()).length()).collect::<Vec<_>>()
        });
        (duration(seconds / queries.len() as f64), lengths)
    };
    let (exact, lengths) = mean(Pathfinder::new(Arc::clone(&mesh), Algorithm::Polyanya));
    let indexed = HubLabels::build(Arc::clone(&mesh)).map(|index| mean(Pathfinder::indexed(index)));
    let is_same = |own: &[f64]| own.iter().zip(&lengths).all(|(a, b)| (a - b).abs() < 1e-3);
    ensure!(indexed.iter().all(|(_, own)| is_same(own)), "the index and Polyanya differ on {name}");
    let figures = format!("{}, {exact}, {}", duration(build), indexed.map_or("no index".into(), |(time, _)| time));
    let input = format!("{name}, {} triangles", mesh.triangle_count());
    report.alone("Open and build; a path by Polyanya; by the index", &input, &figures, "");
    Ok(())
}

fn audit(data: &Path, report: &mut Report) -> Result<()> {
    let (level, began) = (formats::open(&data.join("navmesh/ironharvest.mesh"))?, Instant::now());
    let audit = Audit::run(&level, &Contender::all_of(Lab::Navmesh), 10_000, &Progress::default())?;
    let seconds = began.elapsed().as_secs_f64();
    ensure!(audit.scores.iter().all(|score| score.flaws() == 0), "the audit found a wrong path");
    let input = format!("ironharvest, {} threads, by the clock", rayon::current_num_threads());
    report.alone("Audit 10,000 queries with five algorithms", &input, &duration(seconds), "10 s");
    Ok(())
}

fn long_run(report: &mut Report) -> Result<()> {
    let text =
        "(version: 1, lab: Flock, plan: (bounds: (min: (0, 0), max: (100, 60))), flock: (boids: [(count: 5000)]))";
    let level = Level::parse(text, "hour.ron".as_ref())?;
    let mut timeline: Timeline = Lab::Flock.study().timeline(&level, &Progress::default())?;
    let tick = timeline.tick().context("no simulation")?;
    timeline.seek((3600.0 / tick) as u64);
    let (first, last) = timeline.steps().into_inner();
    let figure = format!("{} MiB, for the last {:.0} s", timeline.memory() >> 20, (last - first) as f64 * tick);
    report.alone("History after a simulated hour", "5,000 boids", &figure, "256 MiB");
    Ok(())
}
