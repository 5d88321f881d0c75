//! Exact unions and differences of areas, on an integer grid that the bounds alone fix.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;

use super::{Bounds2, Shape, edges};

/// A ring of lattice points.
pub type LatticeRing = Vec<IntPoint>;

/// A grid with a few hundred million points along the longer side of some bounds.
///
/// Its spacing is a power of two, so whole numbers and halves lie on it and its points are exact as `f64`. It does not
/// depend on the obstacles, so moving one of them never shifts another.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    origin: DVec2,
    spacing: f64,
    window: Bounds2,
}

impl Lattice {
    /// The lattice that covers `bounds`, with a margin.
    pub fn over(bounds: Bounds2) -> Self {
        let bounds = bounds.sane();
        let magnitude = bounds.min.abs().max(bounds.max.abs()).max_element();
        // Far from the origin, stay well above the precision of the coordinates themselves.
        let finest = (bounds.extent() / f64::from(1 << 29)).max(magnitude * 256.0 * f64::EPSILON).max(1e-15);
        let spacing = finest.log2().ceil().exp2();
        let origin = (bounds.center() / spacing).round() * spacing;
        Self { origin, spacing, window: bounds.grown(bounds.extent() / 4.0) }
    }

    /// A point of the lattice near the middle of its bounds.
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    /// The distance between neighbouring points.
    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// The ring on the lattice, cut off some way outside the bounds.
    pub fn snap(&self, ring: &[DVec2]) -> LatticeRing {
        let snap = |at: &DVec2| {
            let steps = ((self.window.nearest(*at) - self.origin) / self.spacing).round().as_ivec2();
            IntPoint::new(steps.x, steps.y)
        };
        if ring.iter().all(|at| self.window.contains(*at)) {
            ring.iter().map(snap).collect()
        } else {
            clip(ring, self.window).iter().map(snap).collect()
        }
    }

    /// The ring in the plan's own coordinates.
    pub fn unsnap(&self, ring: &[IntPoint]) -> Vec<DVec2> {
        ring.iter().map(|at| self.origin + DVec2::new(at.x.into(), at.y.into()) * self.spacing).collect()
    }

    /// The shape as separate pieces that do not cross themselves: each a positive ring, then its negative holes.
    pub fn pieces(&self, shape: &Shape) -> Vec<Vec<LatticeRing>> {
        let rings: Vec<_> = shape.rings().iter().map(|ring| self.snap(ring)).collect();
        // A hole that sticks out of its region winds negatively there, and must not become solid.
        let rule = if matches!(shape, Shape::Region { .. }) { FillRule::Positive } else { FillRule::NonZero };
        rings.simplify(rule, IntOverlayOptions::default())
    }

    /// The pieces of `area` that `solids` leave uncovered, both filled by the non-zero rule.
    pub fn difference(area: &[LatticeRing], solids: &[LatticeRing]) -> Vec<Vec<LatticeRing>> {
        Overlay::from_subj_and_clip(area, solids).overlay(OverlayRule::Difference, FillRule::NonZero)
    }
}

/// Cuts a ring to a window, one side at a time (Sutherland and Hodgman). Windings within the window do not change.
fn clip(ring: &[DVec2], window: Bounds2) -> Vec<DVec2> {
    let sides = [(0, window.min.x, 1.0), (0, window.max.x, -1.0), (1, window.min.y, 1.0), (1, window.max.y, -1.0)];
    sides.into_iter().fold(ring.to_vec(), |ring, (axis, limit, inward)| {
        let depth = |at: DVec2| (at[axis] - limit) * inward;
        let kept = edges(&ring).flat_map(|[a, b]| {
            let crossing = ((depth(a) < 0.0) != (depth(b) < 0.0)).then(|| a.lerp(b, depth(a) / (depth(a) - depth(b))));
            [(depth(a) >= 0.0).then_some(a), crossing]
        });
        kept.flatten().collect()
    })
}
