//! The theme, and a level as shapes. The window and SVG both draw these.

mod color;
mod plan;
mod theme;

pub use color::Color;
pub use plan::{OBSTACLES, PlanPicture};
pub use theme::{Style, Theme};
