//! The layers that the flight machines draw on, and what they call things.

use crate::machine::{Layer, Role};

/// Leaves that the agent may be in.
pub const FREE: Layer = Layer::new("Free leaves", Role::Tint(1)).opacity(35);
/// Leaves that touch a solid's grown surface.
pub const SKIN: Layer = Layer::new("Blocked: skin", Role::Bad).weight(50).opacity(45);
/// Leaves within a solid.
pub const INSIDE: Layer = Layer::new("Blocked: inside", Role::Left).weight(50).opacity(45);
/// Free leaves that are cut off from the largest free space.
pub const POCKETS: Layer = Layer::new("Sealed pockets", Role::Right).weight(60).opacity(70);
/// Leaves that an edit has just made.
pub const REBUILT: Layer = Layer::new("Rebuilt", Role::Current).weight(40).opacity(50);
/// What a search has been through.
pub const SEARCHED: Layer = Layer::new("Searched", Role::Closed);
/// What it has still to look at.
pub const OPEN: Layer = Layer::new("Open", Role::Open);
/// The links of the search tree.
pub const PARENTS: Layer = Layer::new("Parents", Role::Parent);
/// Lines of sight that are clear.
pub const CLEAR: Layer = Layer::new("Sight: clear", Role::Good);
/// Lines of sight that are blocked.
pub const BLOCKED: Layer = Layer::new("Sight: blocked", Role::Bad);
/// A path before it is pulled or bent.
pub const JAGGED: Layer = Layer::new("Jagged path", Role::Rough);
/// The result.
pub const PATH: Layer = Layer::new("Path", Role::Path);
/// The points that flyers steer at.
pub const AIM: Layer = Layer::new("Look-ahead", Role::Current);

/// What a free node is called as a [`Subject`](crate::machine::Subject).
pub const LEAF: &str = "leaf";
/// What a flyer is called.
pub const FLYER: &str = "flyer";
