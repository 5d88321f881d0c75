//! Terrain: the walkable [`Ground`] of a [`Space`](crate::space::Space), a [`Pathfinder`] over it, and a [`Walk`] along
//! its paths.
//!
//! The level is scanned in upright columns for every surface, on every storey. Filters refuse those that the agent
//! cannot stand on, squares cover the rest, and each square is a node.

mod build;
mod filters;
mod ground;
pub mod layers;
mod locate;
mod path;
mod raster;
mod scan;
mod settings;
mod tile;
mod walk;
mod why;

pub use build::{Build, BuildEvent};
pub use ground::{Footing, Ground, Node, Spot};
pub use path::{PathEvent, Pathfinder};
pub use settings::{Agent, Columns, Filter, GroundError, GroundSettings, Naive};
pub use walk::{Walk, WalkEvent};
