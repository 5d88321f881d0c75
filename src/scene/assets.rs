//! The contents of the files that a scene refers to.

/// Loaded meshes and images, by the path that the scene gives. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub struct Assets {}
