//! Boids in the plan and in space, and crowds that walk the navmesh.

mod boids;
mod lanes;
pub mod orca;
mod rows;

pub use boids::{
    Airspace, Boids, Course, Force, Habitat, Order, Orders, Pointer, Preset, Rules, Sighting, Thought, Urge,
};
pub use fearless_simd::Level;

/// The seconds that one step of the simulation takes.
pub const TICK: f64 = 1.0 / 60.0;
