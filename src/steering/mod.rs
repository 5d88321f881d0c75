//! Steering behaviours and path following, once for the plan and for space.
//!
//! Whatever steers makes a *wish*: the velocity that it would like. A [`Follower`] wishes along a path, and a
//! [`Controller`] combines the wishes of several behaviours. A [`Body`] grants a wish as far as its [`Limits`] and its
//! [`Surroundings`] allow.
//!
//! ```
//! use navlab::glam::dvec2;
//! use navlab::steering::{Body, Follower, Limits, Open};
//!
//! let limits = Limits::for_speed(1.4);
//! let mut body = Body::at(dvec2(0.0, 0.0));
//! let mut follower = Follower::new([dvec2(0.0, 0.0), dvec2(5.0, 0.0), dvec2(5.0, 5.0)], limits.look_ahead());
//! while !follower.has_arrived(&body) {
//!     follower.drive(&mut body, &limits, 1.0 / 60.0, &Open);
//! }
//! assert!(body.position.distance(dvec2(5.0, 5.0)) < 0.01);
//! ```

mod behaviour;
mod body;
mod controller;
mod follower;
mod surroundings;
mod vector;

pub use behaviour::{Behaviour, Memory, Situation, Target};
pub use body::{Body, Limits};
pub use controller::{Blend, Controller, Pull, Rule};
pub use follower::Follower;
pub use surroundings::{Open, Surroundings};
pub use vector::Vector;
