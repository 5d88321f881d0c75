//! The navmesh and its paths, against answers that owe nothing to it.
#![cfg(test)]

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod meshes;
mod oracle;
mod paths;
