//! Axis-aligned boxes, in the plan and in space.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// Everything between two corners, the border included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds<V> {
    /// The corner with the least coordinates.
    pub min: V,
    /// The corner with the greatest.
    pub max: V,
}

/// A rectangle of the plan.
pub type Bounds2 = Bounds<DVec2>;
/// A box of space.
pub type Bounds3 = Bounds<DVec3>;

macro_rules! bounds_of {
    ($vector:ty) => {
        impl Bounds<$vector> {
            /// The bounds of nothing, which any union replaces.
            pub const EMPTY: Self = Self { min: <$vector>::INFINITY, max: <$vector>::NEG_INFINITY };

            /// The least bounds that hold the points.
            pub fn around(points: impl IntoIterator<Item = $vector>) -> Self {
                points.into_iter().fold(Self::EMPTY, |all, at| all.union(Self { min: at, max: at }))
            }

            /// These bounds, cut to the coordinates that are allowed. Empty ones become the origin.
            pub fn sane(self) -> Self {
                let world = Self::around([<$vector>::ZERO]).grown(super::MAX_COORDINATE);
                let corners = if self.is_empty() { [<$vector>::ZERO; 2] } else { [self.min, self.max] };
                Self::around(corners.map(|corner| world.nearest(corner)))
            }

            /// The least bounds that hold both.
            #[inline]
            pub fn union(self, other: Self) -> Self {
                Self { min: self.min.min(other.min), max: self.max.max(other.max) }
            }

            /// The part that is in both, which may be empty.
            #[inline]
            pub fn intersection(self, other: Self) -> Self {
                Self { min: self.min.max(other.min), max: self.max.min(other.max) }
            }

            /// These bounds with a margin on every side.
            #[inline]
            pub fn grown(self, margin: f64) -> Self {
                Self { min: self.min - margin, max: self.max + margin }
            }

            /// The length of each side.
            #[inline]
            pub fn size(self) -> $vector {
                self.max - self.min
            }

            /// The length of the longest side.
            #[inline]
            pub fn extent(self) -> f64 {
                self.size().max_element()
            }

            /// The middle.
            #[inline]
            pub fn center(self) -> $vector {
                (self.min + self.max) / 2.0
            }

            /// Whether they hold no point at all.
            #[inline]
            pub fn is_empty(self) -> bool {
                !self.min.cmple(self.max).all()
            }

            /// Whether the point is inside or on the border.
            #[inline]
            pub fn contains(self, at: $vector) -> bool {
                self.min.cmple(at).all() && at.cmple(self.max).all()
            }

            /// Whether they share a point.
            #[inline]
            pub fn overlaps(self, other: Self) -> bool {
                !self.intersection(other).is_empty()
            }

            /// The point within that is nearest to `at`.
            #[inline]
            pub fn nearest(self, at: $vector) -> $vector {
                at.max(self.min).min(self.max)
            }
        }
    };
}

bounds_of!(DVec2);
bounds_of!(DVec3);

impl Bounds2 {
    /// The corners, as a positive ring from `min`.
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, DVec2::new(self.max.x, self.min.y), self.max, DVec2::new(self.min.x, self.max.y)]
    }
}
