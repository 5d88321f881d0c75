//! Game-navigation algorithms that can be watched, stepped and rewound, and the sandbox that shows them.
//!
//! Every algorithm is a [`machine::Machine`]. With `default-features = false` the crate has no window, command line or
//! importer.

#[cfg(feature = "app")]
pub mod app;
pub mod audit;
#[cfg(feature = "app")]
pub mod cli;
pub mod flight;
pub mod flock;
#[cfg(feature = "formats")]
pub mod formats;
pub mod geometry;
pub mod influence;
pub mod machine;
pub mod navmesh;
pub mod picture;
pub mod scene;
pub mod search;
pub mod space;
pub mod steering;
#[cfg(feature = "app")]
mod terminal;
pub mod terrain;
pub mod traffic;

pub use glam;
