//! Turns the obstacles into the outline of the space that is open to the agent's centre.
//!
//! A disc clears an obstacle exactly when its centre stays outside that obstacle grown by the disc's radius. So each
//! obstacle is padded, the padded shapes are united, and the union is taken from the bounds, which are shrunk likewise.
//! From then on the agent is a point.

mod explain;

use std::sync::{Arc, OnceLock};

use glam::DVec2;

use super::offset::grow;
use crate::geometry::{Bounds2, CellGrid, Lattice, LatticeRing, Shape, edges, nearest_on_segment};
use crate::machine::{Machine, Observer, Sketch, Status};

/// One step of padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadEvent {
    /// An obstacle was grown.
    Padded {
        /// Its place in the list.
        obstacle: usize,
        /// The number of rings that it gave.
        rings: usize,
    },
    /// The padded obstacles were united and taken from the bounds.
    United,
}

/// The border of free space.
#[derive(Debug)]
pub(super) struct Outlines {
    pub bounds: Bounds2,
    /// Rings that never cross, each with free space on its right.
    pub rings: Vec<Vec<DVec2>>,
    sketch: OnceLock<Arc<Sketch>>,
}

#[derive(Clone, Debug)]
pub(super) struct Pad {
    bounds: Bounds2,
    obstacles: Arc<[Shape]>,
    radius: f64,
    lattice: Lattice,
    next: usize,
    padded: Vec<LatticeRing>,
    outlines: Option<Arc<Outlines>>,
}

impl Pad {
    pub fn new(bounds: Bounds2, obstacles: Arc<[Shape]>, radius: f64) -> Self {
        let lattice = Lattice::over(bounds);
        // Padding thinner than the lattice would be rounded away in places.
        let radius = if radius > 0.0 { radius.max(4.0 * lattice.spacing()).min(bounds.extent()) } else { 0.0 };
        Self { bounds, obstacles, radius, lattice, next: 0, padded: Vec::new(), outlines: None }
    }

    pub fn outlines(&self) -> Option<&Arc<Outlines>> {
        self.outlines.as_ref()
    }

    fn unite(&mut self) -> Outlines {
        let inner = self.bounds.grown(-self.radius);
        if self.radius == 0.0 {
            self.weld();
        }
        let area = (!inner.is_empty()).then(|| self.lattice.snap(&inner.corners()));
        let pieces = Lattice::difference(area.as_slice(), &self.padded);
        let rings = pieces.iter().flatten().map(|ring| self.lattice.unsnap(ring)).collect();
        Outlines { bounds: self.bounds, rings, sketch: OnceLock::new() }
    }

    /// A corner that touched a slanted edge may have been rounded off it, leaving a crack that a point could pass.
    /// This bends such edges through those corners.
    fn weld(&mut self) {
        let rings: Vec<_> = self.padded.iter().map(|ring| self.lattice.unsnap(ring)).collect();
        let slanted = |[a, b]: [DVec2; 2]| a.x != b.x && a.y != b.y;
        if !rings.iter().flat_map(|ring| edges(ring)).any(slanted) {
            return;
        }
        let corners: Vec<_> = rings.iter().flatten().map(|corner| [*corner]).collect();
        let (grid, reach) = (CellGrid::new(&corners, 0.0), 2.5 * self.lattice.spacing());
        let bend = |edge: [DVec2; 2]| {
            let listed = grid.cells_under(&edge, reach).flat_map(|cell| grid.items(cell));
            let near = listed.map(|corner| corners[*corner as usize][0]).filter(|corner| {
                let foot = nearest_on_segment(edge, *corner);
                !edge.contains(&foot) && foot.distance(*corner) <= reach
            });
            let mut through: Vec<_> = near.chain([edge[0]]).collect();
            through.sort_by(|a, b| a.distance_squared(edge[0]).total_cmp(&b.distance_squared(edge[0])));
            through
        };
        self.padded =
            rings.iter().map(|ring| self.lattice.snap(&edges(ring).flat_map(bend).collect::<Vec<_>>())).collect();
    }
}

impl Machine for Pad {
    type Event = PadEvent;

    fn step(&mut self, observer: &mut impl Observer<PadEvent>) -> Status {
        if let Some(shape) = self.obstacles.get(self.next) {
            let grown = grow(shape, self.radius, &self.lattice);
            observer.on(PadEvent::Padded { obstacle: self.next, rings: grown.len() });
            self.padded.extend(grown);
            self.next += 1;
        } else if self.outlines.is_none() {
            self.outlines = Some(Arc::new(self.unite()));
            observer.on(PadEvent::United);
        }
        Status::done_if(self.outlines.is_some())
    }
}
