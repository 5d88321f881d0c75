//! Your own algorithm in navlab's debugger: a breadth-first flood over the triangles of the navmesh.
//!
//! [`Machine`] makes it run a step at a time, and [`Explain`] says what each step did. Stepping back, the timeline,
//! breakpoints, hovering, the editor and the exports all come from the sandbox.

use std::collections::VecDeque;
use std::sync::Arc;

use navlab::machine::{
    Count, Cue, Explain, Layer, Machine, Observer, Phase, Probe, Role, Status, Subject, Timeline, View,
};
use navlab::navmesh::NavMesh;
use navlab::scene::Level;

static FLOOD: Phase = Phase {
    name: "Flood",
    title: "Breadth-first flood",
    summary: "Counts the edges to cross from the start to each triangle.",
    code: &["while a triangle is waiting:", "  take the oldest", "  queue its new neighbours"],
};
const TRIANGLE: &str = "triangle";

#[derive(Clone)]
struct Flood {
    /// A clone is a checkpoint, so what never changes is shared.
    mesh: Arc<NavMesh>,
    hops: Vec<Option<u32>>,
    waiting: VecDeque<u32>,
}

#[derive(Clone)]
struct Took {
    triangle: u32,
    queued: usize,
}

impl Flood {
    fn new(mesh: NavMesh, start: u32) -> Self {
        let mut hops = vec![None; mesh.triangle_count() as usize];
        hops[start as usize] = Some(0);
        Self { mesh: Arc::new(mesh), hops, waiting: [start].into() }
    }
}

impl Machine for Flood {
    type Event = Took;

    fn step(&mut self, observer: &mut impl Observer<Took>) -> Status {
        let Some(triangle) = self.waiting.pop_front() else { return Status::Done };
        let (before, further) = (self.waiting.len(), self.hops[triangle as usize].map(|hops| hops + 1));
        for neighbour in self.mesh.neighbours(triangle) {
            if self.hops[neighbour as usize].is_none() {
                self.hops[neighbour as usize] = further;
                self.waiting.push_back(neighbour);
            }
        }
        observer.on(Took { triangle, queued: self.waiting.len() - before });
        Status::done_if(self.waiting.is_empty())
    }
}

impl Explain for Flood {
    fn cue(took: &Took) -> Cue {
        FLOOD.line(if took.queued == 0 { 1 } else { 2 }).touching(Subject { kind: TRIANGLE, id: took.triangle })
    }

    fn sentence(&self, took: &Took) -> String {
        format!("Took triangle {}, and queued {}.", took.triangle, Count(took.queued, "neighbour"))
    }

    fn show(&self, took: &Took, view: &mut View) {
        view.sketch.include(self.mesh.sketch());
        for triangle in (0..self.mesh.triangle_count()).filter(|triangle| self.hops[*triangle as usize].is_some()) {
            let is_waiting = self.waiting.contains(&triangle);
            let layer =
                if is_waiting { Layer::new("Waiting", Role::Open) } else { Layer::new("Flooded", Role::Closed) };
            view.sketch.on(layer).triangle(self.mesh.triangle(triangle));
        }
        view.sketch.on(Role::Current).outline(&self.mesh.triangle(took.triangle));
        view.drawn_variable(TRIANGLE, took.triangle, Role::Current);
        view.drawn_variable("waiting", self.waiting.len(), Role::Open);
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.hops[..]) + self.waiting.len() * size_of::<u32>()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.mesh.locate(probe.plan()).map(|spot| Subject { kind: TRIANGLE, id: spot.triangle })
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Some(Some(hops)) = self.hops.get(subject.id as usize) {
            view.variable("hops", hops);
            view.sketch.on(Role::Selected).outline(&self.mesh.triangle(subject.id));
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut level = Level::parse(include_str!("../scenes/navmesh/01-courtyard.ron"), "courtyard.ron".as_ref())?;
    Arc::make_mut(&mut level.scene).note = Some("Press Home, then step with → or play with Space.".into());
    navlab::app::debug("Flood", level, |level, progress| {
        let settings = &level.scene.navmesh;
        let mesh = settings.build(&level.scene.plan()).ok()?.finish();
        let start = mesh.nearest(settings.ends(&mesh)[0])?;
        Timeline::record(Flood::new(mesh, start.triangle), progress)
    })?;
    Ok(())
}
