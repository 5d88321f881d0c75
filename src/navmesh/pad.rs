//! Turns the obstacles into the outline of the space that is open to the agent's centre.
//!
//! A disc clears an obstacle exactly when its centre stays outside that obstacle grown by the disc's radius. So each
//! obstacle is padded, the padded shapes are united, and the union is taken from the bounds, which are shrunk likewise.
//! From then on the agent is a point.
//!
//! After an edit, only the obstacles that changed are padded, and united with those that they could overlap.

mod explain;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::DVec2;

use super::offset::{grow, weld};
use super::patch::Hole;
use super::{NavMesh, Triangles};
use crate::geometry::{Bounds2, Lattice, LatticeRing, Shape, edges};
use crate::machine::{Machine, Observer, Sketch, Status};

/// An edit that reaches more obstacles than this is no quicker than starting again.
const MOST_NEARBY: usize = 400;

/// One step of padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadEvent {
    /// The obstacle at this place in the list was grown.
    Padded(usize),
    /// The padded obstacles were united and taken from the bounds.
    United,
}

/// The border of what is to be triangulated.
#[derive(Debug)]
pub(super) struct Outlines {
    pub bounds: Bounds2,
    /// A point of the lattice that they lie on.
    pub origin: DVec2,
    /// Edges that never cross, each with free space on its right.
    pub walls: Vec<[DVec2; 2]>,
    pub extent: Extent,
    sketch: OnceLock<Arc<Sketch>>,
}

#[derive(Debug)]
pub(super) enum Extent {
    /// All of free space, which has these rings.
    Whole(Vec<Vec<DVec2>>),
    Patch(Hole),
}

/// One obstacle, grown.
#[derive(Clone, Debug)]
struct Padded {
    rings: Arc<[LatticeRing]>,
    bounds: Bounds2,
}

/// A finished mesh, and the obstacles that an edit replaces in it.
#[derive(Debug)]
struct Earlier {
    mesh: Arc<NavMesh>,
    source: Arc<Triangles>,
    gone: Vec<Padded>,
}

#[derive(Clone, Debug)]
pub(super) struct Pad {
    bounds: Bounds2,
    obstacles: Arc<[Shape]>,
    radius: f64,
    lattice: Lattice,
    /// The obstacles that are new, and the next of them.
    fresh: Range<usize>,
    next: usize,
    /// `None` for those that are still to come.
    padded: Vec<Option<Padded>>,
    earlier: Option<Arc<Earlier>>,
    outlines: Option<Arc<Outlines>>,
}

impl Pad {
    pub fn new(bounds: Bounds2, obstacles: Arc<[Shape]>, radius: f64) -> Self {
        let lattice = Lattice::over(bounds);
        // Padding thinner than the lattice would be rounded away in places.
        let radius = if radius > 0.0 { radius.max(4.0 * lattice.spacing()).min(bounds.extent()) } else { 0.0 };
        let (fresh, padded) = (0..obstacles.len(), vec![None; obstacles.len()]);
        Self { bounds, obstacles, radius, lattice, fresh, next: 0, padded, earlier: None, outlines: None }
    }

    /// Starts again from the mesh that this padding led to, with other obstacles.
    pub fn edited(&self, obstacles: Arc<[Shape]>, mesh: &Arc<NavMesh>, source: &Arc<Triangles>) -> Self {
        let first = self.obstacles.iter().zip(obstacles.iter()).take_while(|(old, new)| old == new).count();
        let (old, new) = (&self.obstacles[first..], &obstacles[first..]);
        let last = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        let (fresh, mut padded) = (first..obstacles.len() - last, self.padded.clone());
        let gone = padded.splice(first..self.obstacles.len() - last, fresh.clone().map(|_| None)).flatten().collect();
        let earlier = Some(Arc::new(Earlier { mesh: Arc::clone(mesh), source: Arc::clone(source), gone }));
        Self { obstacles, fresh, next: first, padded, earlier, outlines: None, ..*self }
    }

    pub fn outlines(&self) -> Option<&Arc<Outlines>> {
        self.outlines.as_ref()
    }

    fn pad(&self, shape: &Shape) -> Padded {
        let rings = grow(shape, self.radius, &self.lattice);
        let bounds = Bounds2::around(rings.iter().flat_map(|ring| self.lattice.unsnap(ring)));
        // Uniting may move a corner by a spacing or two.
        Padded { rings: rings.into(), bounds: bounds.grown(8.0 * self.lattice.spacing()) }
    }

    /// The rings of the space that these obstacles leave free.
    fn free<'a>(&self, solids: impl IntoIterator<Item = &'a Padded>) -> Vec<Vec<DVec2>> {
        let (inner, mut rings) = (
            self.bounds.grown(-self.radius),
            solids.into_iter().flat_map(|solid| solid.rings.iter().cloned()).collect(),
        );
        if self.radius == 0.0 {
            weld(&mut rings, &self.lattice);
        }
        let area = (!inner.is_empty()).then(|| self.lattice.snap(&inner.corners()));
        Lattice::difference(area.as_slice(), &rings).iter().flatten().map(|ring| self.lattice.unsnap(ring)).collect()
    }

    /// The unchanged obstacles that share an outline with the changed areas, or might. `None` if they are too many.
    fn nearby(&self, areas: &[Bounds2]) -> Option<Vec<&Padded>> {
        let inner = self.bounds.grown(-self.radius);
        let is_on_border = |area: Bounds2| !(inner.contains(area.min) && inner.contains(area.max));
        let mut rest: Vec<_> =
            self.padded[..self.fresh.start].iter().chain(&self.padded[self.fresh.end..]).flatten().collect();
        let (mut nearby, mut frontier) = (Vec::new(), areas.to_vec());
        while let Some(area) = frontier.pop() {
            // All that cut the border of the bounds share its outline.
            let is_outer = is_on_border(area);
            for solid in
                rest.extract_if(.., |solid| solid.bounds.overlaps(area) || (is_outer && is_on_border(solid.bounds)))
            {
                frontier.push(solid.bounds);
                nearby.push(solid);
            }
            if nearby.len() + areas.len() > MOST_NEARBY {
                return None;
            }
        }
        Some(nearby)
    }

    fn patch(&self, earlier: &Earlier) -> Option<(Vec<[DVec2; 2]>, Extent)> {
        let added = self.padded[self.fresh.clone()].iter().flatten();
        let areas: Vec<_> = earlier
            .gone
            .iter()
            .chain(added.clone())
            .map(|solid| solid.bounds)
            .filter(|area| !area.is_empty())
            .collect();
        let nearby = self.nearby(&areas)?;
        let (before, after) =
            (self.free(nearby.iter().copied().chain(&earlier.gone)), self.free(nearby.iter().copied().chain(added)));
        let hole = Hole::cut(&earlier.mesh, &earlier.source, &areas);
        Some((hole.border(&areas, &before, &after)?, Extent::Patch(hole)))
    }

    fn unite(&mut self) -> Outlines {
        let (walls, extent) = self.earlier.take().and_then(|earlier| self.patch(&earlier)).unwrap_or_else(|| {
            let rings = self.free(self.padded.iter().flatten());
            (rings.iter().flat_map(|ring| edges(ring)).collect(), Extent::Whole(rings))
        });
        Outlines { bounds: self.bounds, origin: self.lattice.origin(), walls, extent, sketch: OnceLock::new() }
    }
}

impl Machine for Pad {
    type Event = PadEvent;

    fn step(&mut self, observer: &mut impl Observer<PadEvent>) -> Status {
        if self.next < self.fresh.end {
            self.padded[self.next] = Some(self.pad(&self.obstacles[self.next]));
            observer.on(PadEvent::Padded(self.next));
            self.next += 1;
        } else if self.outlines.is_none() {
            self.outlines = Some(Arc::new(self.unite()));
            observer.on(PadEvent::United);
        }
        Status::done_if(self.outlines.is_some())
    }
}
