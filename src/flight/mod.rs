//! Flight: a navigation [`Volume`] over a [`Space`](crate::space::Space), a [`Pathfinder`] through it, and a [`Flight`]
//! of agents that follow its paths.

mod airspace;
mod flyer;
pub mod layers;
mod path;
mod simulation;
mod trial;
mod volume;

pub use flyer::{Cause, Craft, Flyer, Plan};
pub use path::{Algorithm, Bend, Nodes, Options, PathEvent, Pathfinder, Smoothing};
pub use simulation::{Flight, FlightEvent};
pub use trial::{Score, Trial};
pub use volume::{
    Build, BuildEvent, Census, Cube, Cut, Fill, Frame, Leaf, Lens, NeighbourEvent, NeighbourSearch, Revision, Showing,
    Sight, Split, Structure, Volume, VolumeError, VolumeSettings, thinned,
};
