//! One name for a point of either world.

use glam::{DVec2, DVec3};

/// A point of the plan or of space. Plan (x, y) is space (x, 0, y).
pub trait Position: Copy {
    /// The point in space.
    fn in_space(self) -> DVec3;
}

impl Position for DVec3 {
    #[inline]
    fn in_space(self) -> DVec3 {
        self
    }
}

impl Position for DVec2 {
    #[inline]
    fn in_space(self) -> DVec3 {
        DVec3::new(self.x, 0.0, self.y)
    }
}
