//! The theme, and a level as shapes. The window and SVG both draw these.

mod color;
mod plan;
mod space;
mod theme;

pub use color::{Color, heat_pixels};
pub use plan::{OBSTACLES, PlanPicture};
pub use space::{SOLIDS, SpacePicture, outline};
pub use theme::{Style, Theme};
