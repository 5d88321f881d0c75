//! Triangles that cover a shape, for drawing it and for raising it into a prism.

use glam::DVec2;
use i_triangle::int::triangulatable::IntTriangulatable;

use super::{Bounds2, Lattice, LatticeRing, Shape};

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
        let lattice = Lattice::over(shape.bounds());
        Self::of_pieces(&lattice, &lattice.pieces(shape))
    }

    /// Resolves and triangulates what rings cover by the non-zero rule.
    pub fn of_rings(rings: &[Vec<DVec2>]) -> Self {
        let lattice = Lattice::over(Bounds2::around(rings.iter().flatten().copied()));
        let rings: Vec<_> = rings.iter().map(|ring| lattice.snap(ring)).collect();
        Self::of_pieces(&lattice, &Lattice::difference(&rings, &[]))
    }

    fn of_pieces(lattice: &Lattice, pieces: &Vec<Vec<LatticeRing>>) -> Self {
        let mesh = pieces.triangulate().into_triangulation::<u32>();
        let points = lattice.unsnap(&mesh.points);
        Self {
            rings: pieces.iter().flatten().map(|ring| lattice.unsnap(ring)).collect(),
            triangles: mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|at| points[at as usize])).collect(),
        }
    }
}
