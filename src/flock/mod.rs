//! Boids in the plan and in space, and crowds that walk the navmesh.

mod boids;
mod crowd;
mod ground;
mod lanes;
pub mod orca;
mod rows;
mod simulation;

pub use boids::{
    Airspace, Boids, Course, Force, Habitat, Order, Orders, Pointer, Preset, Rules, Sighting, Thought, Urge,
};
pub use crowd::{Brief, Change, Crowd, CrowdEvent, State, Walker};
pub use fearless_simd::Level;
pub use ground::Ground;
pub use simulation::{BOID, Colour, Event, Setup, Simulation, WALKER, WALKER_LAYERS};

/// The seconds that one step of the simulation takes.
pub const TICK: f64 = 1.0 / 60.0;
