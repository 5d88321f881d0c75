//! A waypoint graph on the plan, its stored routes, and the traffic that a director keeps moving on it.
//!
//! ```
//! use std::sync::Arc;
//! use navlab::geometry::{Bounds2, Shape};
//! use navlab::glam::dvec2;
//! use navlab::navmesh::NavMesh;
//! use navlab::search::Outcome;
//! use navlab::traffic::{Blueprint, Build, Finder, Floor, Request, Tabulate};
//!
//! let bounds = Bounds2 { min: dvec2(0.0, 0.0), max: dvec2(100.0, 60.0) };
//! let pond = Shape::Circle { center: dvec2(50.0, 30.0), radius: 12.0 };
//! let floor = Arc::new(Floor::new(Arc::new(NavMesh::build(bounds, [pond], 0.5)), 0.5));
//! let graph = Build::new(Blueprint::generated(floor)).finish()?;
//! let table = Tabulate::new(Arc::clone(&graph)).finish();
//!
//! let path = Request::new(Finder::new(graph, Some(table))).find(dvec2(10.0, 30.0), dvec2(90.0, 30.0));
//! assert!(path.outcome == Outcome::Found && path.length() < 95.0);
//! # Ok::<(), navlab::traffic::TooDense>(())
//! ```

mod blueprint;
mod build;
mod circuit;
mod director;
mod driver;
mod finder;
mod floor;
mod flow;
mod graph;
pub mod layers;
mod nearest;
mod node_index;
mod request;
mod secondary;
mod setup;
mod simulation;
mod table;

pub use blueprint::{Blueprint, Kind, Place, Placement, Rules, Zone};
pub use build::{Build, BuildEvent, Origin, TooDense, Verdict};
pub use circuit::{Circuit, Lap};
pub use director::{Decision, Director, Jam};
pub use driver::{Agent, Driver, Duty};
pub use finder::{Finder, Ramp, Route};
pub use floor::Floor;
pub use flow::{Flow, Meter};
pub use graph::{Highway, Lane, Node, Site, Waypoints};
pub use nearest::Nearest;
pub use request::{Request, RequestEvent};
pub use secondary::{Attempt, Secondary};
pub use setup::{Door, Errand, Setup, Source};
pub use simulation::{Traffic, TrafficEvent};
pub use table::{RouteTable, TableEvent, Tabulate};
