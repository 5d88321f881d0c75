//! Shapes, predicates and spatial indexes.
//!
//! The plan has x to the right and y down; space has Y up. A ring is *positive* when it turns from +x toward +y, which
//! is clockwise on screen.

mod bounds;
mod cell_grid;
mod fill;
mod lattice;
mod plane;
mod position;
mod shape;

pub use bounds::{Bounds, Bounds2, Bounds3};
pub use cell_grid::CellGrid;
pub use fill::Filled;
pub use lattice::{Lattice, LatticeRing};
pub use plane::{
    circumcircle, edges, nearest_in_triangle, nearest_on_segment, orient, polyline_length, signed_area, straighten,
    winding, z_order,
};
pub use position::Position;
pub use shape::Shape;

/// No coordinate or size may be larger than this.
pub const MAX_COORDINATE: f64 = 1e9;
