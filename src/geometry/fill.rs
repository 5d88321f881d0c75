//! Triangles that cover a shape, for drawing it and for raising it into a prism.

use glam::DVec2;
use i_triangle::int::triangulatable::IntTriangulatable;

use super::{Lattice, Shape};

/// A shape with its overlaps and crossings resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filled {
    /// Its border: positive rings round the outside, and negative ones round holes.
    pub rings: Vec<Vec<DVec2>>,
    /// Positive triangles that cover it.
    pub triangles: Vec<[DVec2; 3]>,
}

impl Filled {
    /// Resolves and triangulates a shape.
    pub fn of(shape: &Shape) -> Self {
        let bounds = shape.bounds();
        if bounds.is_empty() || !bounds.extent().is_finite() {
            return Self::default();
        }
        let lattice = Lattice::over(bounds);
        let pieces = lattice.pieces(shape);
        let mesh = pieces.triangulate().into_triangulation::<u32>();
        let points = lattice.unsnap(&mesh.points);
        Self {
            rings: pieces.iter().flatten().map(|ring| lattice.unsnap(ring)).collect(),
            triangles: mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|at| points[at as usize])).collect(),
        }
    }
}
