//! Free space in the plan as triangles, and paths through it.
//!
//! ```
//! use std::sync::Arc;
//! use navlab::geometry::{Bounds2, Shape};
//! use navlab::glam::dvec2;
//! use navlab::navmesh::{Algorithm, NavMesh, Pathfinder};
//!
//! let bounds = Bounds2 { min: dvec2(0.0, 0.0), max: dvec2(20.0, 20.0) };
//! let pillar = Shape::Rect { center: dvec2(10.0, 10.0), size: dvec2(4.0, 6.0), angle: None };
//! let mesh = Arc::new(NavMesh::build(bounds, [pillar], 0.0));
//!
//! let path = Pathfinder::new(mesh, Algorithm::Shortest).find(dvec2(4.0, 10.0), dvec2(16.0, 10.0));
//! assert_eq!(path.length(), 5.0 + 4.0 + 5.0);
//! ```
//!
//! Left and right are as seen on screen, where y points down: `b` is right of `a` if `a.perp_dot(b)` is positive.

mod assemble;
mod build;
mod cone;
mod corridor;
mod dead_ends;
mod funnel;
mod heights;
mod hubs;
pub mod layers;
mod locate;
mod lookup;
mod mesh;
mod offset;
mod pad;
mod patch;
mod pathfinder;
mod polyanya;
mod sight;
mod sweep;
mod triangulate;
mod visibility;

pub use assemble::{MeshError, Triangles};
pub use build::{Build, BuildEvent};
pub use funnel::{Funnel, FunnelEvent};
pub use hubs::{HubEvent, HubLabels, Indexing};
pub use locate::LocateEvent;
pub use lookup::LookupEvent;
pub use mesh::{Edge, NavMesh, Side, Spot};
pub use pad::PadEvent;
pub use pathfinder::{Algorithm, Fork, PathEvent, Pathfinder};
pub use polyanya::PolyanyaEvent;
pub use sight::Sight;
pub use triangulate::TriangulateEvent;
