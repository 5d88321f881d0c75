//! Influence maps: grids in which units spread values round themselves, and the decisions that are read off them.
//!
//! A [`Ground`] lays cells over a navmesh. [`Maps`] keeps each unit's stamps in layers, a [`Decision`] combines layers
//! by a [`Recipe`], and a [`Battle`] runs squads on all three.
//!
//! ```
//! use std::sync::Arc;
//! use navlab::geometry::Bounds2;
//! use navlab::glam::dvec2;
//! use navlab::influence::*;
//! use navlab::machine::Machine;
//! use navlab::navmesh::NavMesh;
//!
//! let mesh = NavMesh::build(Bounds2 { min: dvec2(0.0, 0.0), max: dvec2(40.0, 40.0) }, [], 0.0);
//! let ground = Arc::new(Ground::new(Arc::new(mesh), 1.0));
//! let mut maps = Maps::new(Arc::clone(&ground));
//!
//! let wolf = maps.add(Some(1), &[Imprint::new(THREAT, 20.0, Curve::Linear)]);
//! maps.place(wolf, dvec2(15.5, 20.5), dvec2(15.5, 20.5));
//! maps.repaint(100);
//!
//! let recipe = Recipe::new("safe", 6.0, [Operation::Add(Source::Enemies(THREAT.into()), 1.0)], Pick::Lowest);
//! let sheep = Asker { team: Some(0), at: dvec2(20.5, 20.5), around: dvec2(20.5, 20.5), ..Asker::default() };
//! let mut decision = Decision::ask(&maps, &Arc::new(Question::new(recipe, &ground)), sheep, &mut Spread::default());
//! decision.run();
//! assert!(decision.choice().is_some_and(|safe| ground.anchor(safe.cell).x > 25.0));
//! ```

mod battle;
mod curve;
mod decision;
mod flank;
mod ground;
mod maps;
mod orders;
mod paint;
mod picture;
mod recipe;
mod spread;
mod template;
mod tiles;

pub use battle::{Battle, BattleEvent, State, UNIT, Unit};
pub use curve::Curve;
pub use decision::{Asker, Choice, Decision, DecisionEvent, Question};
pub use ground::Ground;
pub use maps::{Imprint, LayerName, Maps, SourceId};
pub use orders::{Duty, Orders, Setup, Weapon};
pub use paint::{Painting, Stroke};
pub use picture::{CELL, contours};
pub use recipe::{Around, Operation, Pick, Recipe, Source};
pub use spread::{DIAGONAL, STRAIGHT, Spread, SpreadEvent, Stamping, StampingEvent};
pub use template::{Stamp, Template};

/// The kind of layer that says where units are.
pub const PROXIMITY: &str = "proximity";
/// The kind that says where they can do harm.
pub const THREAT: &str = "threat";
/// The kind that says where they have been.
pub const TRAIL: &str = "trail";
