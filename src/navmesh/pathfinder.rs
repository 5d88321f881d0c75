//! The pipeline of a query: locate the ends, then Polyanya, the index, or A* followed by the funnel.

mod explain;
mod fork;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub use fork::Fork;

use super::corridor::{CorridorSearch, CostRule, TriangleGraph};
use super::dead_ends::Heading;
use super::locate::Locate;
use super::lookup::Lookup;
use super::polyanya::Polyanya;
use super::{Funnel, FunnelEvent, HubLabels, LocateEvent, LookupEvent, NavMesh, PolyanyaEvent};
use crate::geometry::straighten;
use crate::machine::{Machine, Observer, Status};
use crate::search::{Outcome, Path, Pool, SearchEvent};

/// A way of finding a path on a navmesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Algorithm {
    /// The exact shortest path, by the fastest means at hand.
    #[default]
    Shortest,
    /// The exact shortest path, by Polyanya.
    Polyanya,
    /// A* between triangle centres, then the funnel.
    AstarCentroid,
    /// A* between the midpoints of edges, then the funnel.
    AstarMidpoint,
    /// A* to the nearest point of each edge, then the funnel.
    AstarEdge,
}

impl Algorithm {
    /// All of them, exact ones first.
    pub const ALL: [Self; 5] =
        [Self::Shortest, Self::Polyanya, Self::AstarCentroid, Self::AstarMidpoint, Self::AstarEdge];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["shortest", "polyanya", "astar-centroid", "astar-midpoint", "astar-edge"][self as usize]
    }

    /// Whether its paths are always the shortest.
    pub fn is_exact(self) -> bool {
        self.cost_rule().is_none()
    }

    fn cost_rule(self) -> Option<CostRule> {
        match self {
            Self::Shortest | Self::Polyanya => None,
            Self::AstarCentroid => Some(CostRule::Centroid),
            Self::AstarMidpoint => Some(CostRule::Midpoint),
            Self::AstarEdge => Some(CostRule::NearestOnEdge),
        }
    }
}

/// One step of a [`Pathfinder`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathEvent {
    /// A step of locating the ends.
    Locate(LocateEvent),
    /// A step of A*.
    Search(SearchEvent),
    /// A step of the funnel.
    Funnel(FunnelEvent),
    /// A step of looking the path up in the index.
    Lookup(LookupEvent),
    /// A step of Polyanya.
    Polyanya(PolyanyaEvent),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Locate,
    Search,
    Funnel,
    Polyanya,
    Lookup,
}

/// Answers path queries on one mesh, and keeps its memory from one to the next. Use one for each thread.
///
/// [`find`](Self::find) answers at once. To spread a query over frames, [`begin`](Self::begin) it, give it steps with
/// [`Machine::advance`] until it is done, and read its [`path`](Self::path).
///
/// ```
/// use navlab::geometry::Bounds2;
/// use navlab::glam::dvec2;
/// use navlab::machine::{Machine, Status};
/// use navlab::navmesh::{Algorithm, NavMesh, Pathfinder};
///
/// let mesh = NavMesh::build(Bounds2 { min: dvec2(0.0, 0.0), max: dvec2(20.0, 20.0) }, [], 0.5);
/// let mut finder = Pathfinder::new(mesh.into(), Algorithm::AstarEdge);
/// finder.begin(dvec2(2.0, 2.0), dvec2(14.0, 18.0));
/// while finder.advance(2) == Status::Running {}
/// assert_eq!(finder.path().length(), 20.0);
/// ```
#[derive(Clone, Debug)]
pub struct Pathfinder {
    /// The algorithm for queries that have not begun.
    pub algorithm: Algorithm,
    /// Whether to leave out the parts of the mesh that have one way in and no goal inside. On by default.
    pub skip_dead_ends: bool,
    mesh: Arc<NavMesh>,
    locate: Locate,
    search: CorridorSearch,
    funnel: Funnel,
    polyanya: Polyanya,
    lookup: Lookup,
    stage: Stage,
    /// Whether the stage has made its last step. It stays until the next one, so that its last can be explained.
    status: Status,
}

impl Pathfinder {
    /// A pathfinder with no query yet.
    pub fn new(mesh: Arc<NavMesh>, algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            skip_dead_ends: true,
            locate: Locate::new(Arc::clone(&mesh)),
            search: CorridorSearch::new(TriangleGraph::new(Arc::clone(&mesh))),
            funnel: Funnel::default(),
            polyanya: Polyanya::new(Arc::clone(&mesh)),
            lookup: Lookup::default(),
            mesh,
            stage: Stage::Locate,
            status: Status::Done,
        }
    }

    /// A pathfinder on the index's mesh, with [`Algorithm::Shortest`] answered from the index.
    pub fn indexed(index: Arc<HubLabels>) -> Self {
        Self { lookup: Lookup::new(Arc::clone(&index)), ..Self::new(Arc::clone(index.mesh()), Algorithm::Shortest) }
    }

    /// The mesh that it searches.
    pub fn mesh(&self) -> &Arc<NavMesh> {
        &self.mesh
    }

    /// The path between two points. An end outside free space moves to the nearest free point.
    pub fn find(&mut self, from: DVec2, to: DVec2) -> Path<DVec2> {
        self.begin(from, to);
        self.run();
        self.path()
    }

    /// The paths for many queries, found on every core and given in order.
    pub fn find_all(&self, queries: &[[DVec2; 2]]) -> Vec<Path<DVec2>> {
        Pool::new(|| self.clone()).answer(queries, |finder, &[from, to]| finder.find(from, to))
    }

    /// Starts a query, and drops any that is under way.
    pub fn begin(&mut self, from: DVec2, to: DVec2) {
        self.locate.restart([(from, None), (to, None)]);
        (self.stage, self.status) = (Stage::Locate, Status::Running);
    }

    /// The same between points of space. On a mesh with heights, each end takes the storey that is nearest to it.
    pub fn begin_in_space(&mut self, from: DVec3, to: DVec3) {
        self.locate.restart([from, to].map(|end| (end.xz(), Some(end.y))));
        (self.stage, self.status) = (Stage::Locate, Status::Running);
    }

    /// The answer as it lies on the mesh's floor, with a point wherever the slope changes.
    pub fn path_in_space(&self) -> Path<DVec3> {
        let Path { outcome, points, snapped, expanded } = self.path();
        let first = self.locate.ends[0].triangles.iter();
        Path { outcome, points: self.mesh.drape(first.copied(), &points), snapped, expanded }
    }

    /// The answer. Before the last step it has [`Outcome::GaveUp`], and holds the start alone.
    pub fn path(&self) -> Path<DVec2> {
        let start = &self.locate.ends[0];
        let (mut points, expanded) = match self.stage {
            Stage::Locate => (Vec::new(), 0),
            Stage::Search | Stage::Funnel => (self.funnel.path().to_vec(), self.search.expanded()),
            Stage::Lookup => (self.lookup.path().to_vec(), self.lookup.expanded()),
            Stage::Polyanya => (self.polyanya.path(), self.polyanya.expanded()),
        };
        straighten(&mut points, self.mesh.tolerance() * 1e-3);
        let mut outcome = self.locate.outcome;
        if !self.is_done() || (points.is_empty() && !start.triangles.is_empty()) {
            (outcome, points) = (Outcome::GaveUp, start.triangles.iter().take(1).map(|_| start.at).collect());
        }
        Path { outcome, points, snapped: self.locate.snapped, expanded }
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.status == Status::Done
            && match self.stage {
                Stage::Locate => self.locate.ends[0].triangles.is_empty(),
                Stage::Search => self.search.arrival().is_none(),
                Stage::Funnel | Stage::Polyanya | Stage::Lookup => true,
            }
    }

    fn next_stage(&mut self) -> Stage {
        let ends @ [start, goal] = &self.locate.ends;
        if self.stage == Stage::Search {
            self.funnel.restart(start.at, self.search.exits(start).map(|exit| self.mesh.ends(exit)), goal.at);
            return Stage::Funnel;
        }
        let heading = if self.skip_dead_ends { self.mesh.heading(&goal.triangles) } else { Heading::default() };
        if let Some(rule) = self.algorithm.cost_rule() {
            self.search.begin(ends, heading, rule);
            Stage::Search
        } else if self.algorithm == Algorithm::Shortest && self.lookup.restart(ends, self.skip_dead_ends) {
            Stage::Lookup
        } else {
            self.polyanya.restart(ends, heading);
            Stage::Polyanya
        }
    }
}

impl Machine for Pathfinder {
    type Event = PathEvent;

    #[inline]
    fn step(&mut self, observer: &mut impl Observer<PathEvent>) -> Status {
        if self.status == Status::Done {
            if self.is_done() {
                return Status::Done;
            }
            self.stage = self.next_stage();
        }
        self.status = match self.stage {
            Stage::Locate => self.locate.step(&mut |event| observer.on(PathEvent::Locate(event))),
            Stage::Search => self.search.step(&mut |event| observer.on(PathEvent::Search(event))),
            Stage::Funnel => self.funnel.step(&mut |event| observer.on(PathEvent::Funnel(event))),
            Stage::Lookup => self.lookup.step(&mut |event| observer.on(PathEvent::Lookup(event))),
            Stage::Polyanya => self.polyanya.step(&mut |event| observer.on(PathEvent::Polyanya(event))),
        };
        Status::done_if(self.is_done())
    }
}
