//! The pipeline from obstacles to a navmesh: pad, triangulate, label the islands.

mod explain;

use std::sync::Arc;

use super::assemble::Inherited;
use super::pad::{Extent, Pad};
use super::triangulate::Triangulate;
use super::{MeshError, NavMesh, PadEvent, Triangles, TriangulateEvent};
use crate::geometry::{Bounds2, Shape};
use crate::machine::{Machine, Observer, Status};
use crate::search::{Components, Labelled};

/// One step of a [`Build`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildEvent {
    /// A step of padding.
    Pad(PadEvent),
    /// A step of triangulating.
    Triangulate(TriangulateEvent),
    /// An island got its label.
    Flooded(Labelled),
    /// The mesh is ready.
    Finished,
}

#[derive(Clone, Debug)]
enum Stage {
    Pad(Pad),
    Triangulate(Box<Triangulate>),
    Label(Arc<NavMesh>, Components),
}

/// Builds a [`NavMesh`], a step at a time.
#[derive(Clone, Debug)]
pub struct Build {
    stage: Stage,
    /// The padding once it is done, and the triangles that it led to, for an edit to start from.
    padding: Option<Arc<Pad>>,
    source: Arc<Triangles>,
    /// Whether the stage has made its last step. It stays until the next one, so that its last can be explained.
    status: Status,
}

impl Build {
    /// Begins the mesh of where a disc of `radius` fits: inside `bounds`, and clear of the obstacles.
    pub fn new(bounds: Bounds2, obstacles: impl Into<Arc<[Shape]>>, radius: f64) -> Self {
        Self::at(Stage::Pad(Pad::new(bounds.sane(), obstacles.into(), radius)))
    }

    /// Begins the mesh of other obstacles in the same bounds, redoing only what differs. The result is the same as a
    /// new build's. `None` unless this build is finished, and was made from obstacles.
    pub fn edited(&self, obstacles: impl Into<Arc<[Shape]>>) -> Option<Self> {
        Some(Self::at(Stage::Pad(self.padding.as_ref()?.edited(obstacles.into(), self.mesh()?, &self.source))))
    }

    fn at(stage: Stage) -> Self {
        Self { stage, padding: None, source: Arc::default(), status: Status::Running }
    }

    /// Begins a mesh that keeps the given triangles, so only their islands remain to be found.
    pub fn from_triangles(triangles: &Triangles) -> Result<Self, MeshError> {
        triangles.validate()?;
        let bounds = Bounds2::around(triangles.vertices.iter().copied()).sane();
        Ok(Self::at(Stage::label(triangles, bounds, None)))
    }

    /// The mesh, once the last step is made.
    pub fn mesh(&self) -> Option<&Arc<NavMesh>> {
        match &self.stage {
            Stage::Label(mesh, _) if self.status == Status::Done => Some(mesh),
            _ => None,
        }
    }

    /// Makes the remaining steps, and returns the mesh.
    pub fn finish(mut self) -> NavMesh {
        loop {
            if let (Status::Done, Stage::Label(mesh, _)) = (self.step(&mut ()), &self.stage) {
                let mesh = Arc::clone(mesh);
                drop(self);
                return Arc::unwrap_or_clone(mesh);
            }
        }
    }

    fn next_stage(&mut self) -> Option<Stage> {
        match &self.stage {
            Stage::Pad(pad) => {
                self.padding = Some(Arc::new(pad.clone()));
                Some(Stage::Triangulate(Box::new(Triangulate::new(Arc::clone(pad.outlines()?)))))
            }
            Stage::Triangulate(done) => {
                let outlines = self.padding.as_ref()?.outlines()?;
                let (triangles, inherited) = match &outlines.extent {
                    Extent::Whole(_) => (done.triangles().in_order(outlines.bounds).0, None),
                    Extent::Patch(hole) => {
                        let (triangles, inherited) = hole.filled(&done.triangles());
                        (triangles, Some(inherited))
                    }
                };
                self.source = Arc::new(triangles);
                Some(Stage::label(&self.source, outlines.bounds, inherited))
            }
            Stage::Label(..) => None,
        }
    }
}

impl Stage {
    fn label(triangles: &Triangles, bounds: Bounds2, inherited: Option<Inherited>) -> Self {
        Self::Label(Arc::new(triangles.assemble(bounds, inherited)), Components::new(triangles.triangles.len()))
    }
}

impl Machine for Build {
    type Event = BuildEvent;

    fn step(&mut self, observer: &mut impl Observer<BuildEvent>) -> Status {
        if self.status == Status::Done {
            let Some(next) = self.next_stage() else { return Status::Done };
            self.stage = next;
        }
        self.status = match &mut self.stage {
            Stage::Pad(pad) => pad.step(&mut |event| observer.on(BuildEvent::Pad(event))),
            Stage::Triangulate(cdt) => cdt.step(&mut |event| observer.on(BuildEvent::Triangulate(event))),
            Stage::Label(mesh, islands) => {
                let flood = islands.flood(|triangle| mesh.neighbours(triangle));
                if flood.is_none() {
                    Arc::make_mut(mesh).islands = islands.clone();
                }
                observer.on(flood.map_or(BuildEvent::Finished, BuildEvent::Flooded));
                Status::done_if(flood.is_none())
            }
        };
        Status::done_if(self.mesh().is_some())
    }
}

impl NavMesh {
    /// The mesh of where a disc of `radius` fits: inside `bounds`, and clear of the obstacles.
    pub fn build(bounds: Bounds2, obstacles: impl Into<Arc<[Shape]>>, radius: f64) -> Self {
        Build::new(bounds, obstacles, radius).finish()
    }

    /// The mesh that has exactly these triangles.
    pub fn from_triangles(triangles: &Triangles) -> Result<Self, MeshError> {
        Build::from_triangles(triangles).map(Build::finish)
    }
}
