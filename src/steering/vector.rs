//! What steering needs of a vector, so that it is written once for two dimensions and three.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use glam::{DVec2, DVec3, Vec3Swizzles};
use rand::Rng;

use crate::machine::Position;

/// A vector of the plan or of space.
pub trait Vector:
    Position
    + Debug
    + Default
    + PartialEq
    + Add<Output = Self>
    + AddAssign
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + Send
    + Sync
    + 'static
{
    /// No length at all.
    const ZERO: Self;
    /// The unit vector along x.
    const X: Self;

    /// A vector of space as one of this kind. The plan drops its height.
    fn from_space(vector: DVec3) -> Self;

    /// The dot product.
    fn dot(self, other: Self) -> f64;

    /// The unit vectors square to this unit vector: right and left, and in space also up and down.
    fn sides(self) -> impl Iterator<Item = Self>;

    /// The length.
    #[inline]
    fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The distance between two points.
    #[inline]
    fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The unit vector, unless the length is zero or not finite.
    #[inline]
    fn direction(self) -> Option<Self> {
        let scale = self.length().recip();
        (scale.is_finite() && scale > 0.0).then(|| self * scale)
    }

    /// This vector, shortened to `length` if it is longer. What is not finite becomes zero.
    #[inline]
    fn at_most(self, length: f64) -> Self {
        if self.dot(self) <= length * length { self } else { self.direction().map_or(Self::ZERO, |unit| unit * length) }
    }

    /// This unit vector turned toward another by at most `radians`. A half turn goes to the right.
    #[inline]
    fn turned_toward(self, other: Self, radians: f64) -> Self {
        let along = self.dot(other);
        // The first test is the cheap one: 1 - x²/2 is never above cos x, and close to it for small x.
        if along >= 1.0 - 0.4 * radians.min(1.0).powi(2) || along.clamp(-1.0, 1.0).acos() <= radians {
            return other;
        }
        let across = Some(other - self * along).filter(|across| across.dot(*across) > 1e-18);
        let side = across.and_then(Self::direction).or_else(|| self.sides().next()).unwrap_or(other);
        let (sin, cos) = radians.sin_cos();
        (self * cos + side * sin).direction().unwrap_or(other)
    }

    /// A unit vector, each as likely as any other.
    fn random_direction(rng: &mut impl Rng) -> Self {
        loop {
            let point = Self::from_space(DVec3::from_array([(); 3].map(|()| rng.random_range(-1.0..1.0))));
            if let Some(direction) = point.direction().filter(|_| point.dot(point) <= 1.0) {
                return direction;
            }
        }
    }
}

impl Vector for DVec2 {
    const ZERO: Self = Self::ZERO;
    const X: Self = Self::X;

    #[inline]
    fn from_space(vector: DVec3) -> Self {
        vector.xz()
    }

    #[inline]
    fn dot(self, other: Self) -> f64 {
        Self::dot(self, other)
    }

    #[inline]
    fn sides(self) -> impl Iterator<Item = Self> {
        [self.perp(), -self.perp()].into_iter()
    }
}

impl Vector for DVec3 {
    const ZERO: Self = Self::ZERO;
    const X: Self = Self::X;

    #[inline]
    fn from_space(vector: DVec3) -> Self {
        vector
    }

    #[inline]
    fn dot(self, other: Self) -> f64 {
        Self::dot(self, other)
    }

    #[inline]
    fn sides(self) -> impl Iterator<Item = Self> {
        let right = self.cross(Self::Y).try_normalize().unwrap_or(Self::X);
        let up = right.cross(self);
        [right, -right, up, -up].into_iter()
    }
}
