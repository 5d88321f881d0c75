//! The shapes that an obstacle of the plan can have.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Bounds2, edges, nearest_on_segment, signed_area, winding};

/// A solid area of the plan. Any values make a valid shape, though it may be empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    /// An outline of either winding. Where it crosses itself it is filled by the non-zero rule.
    Polygon(Vec<DVec2>),
    /// A rectangle.
    Rect {
        /// Its middle.
        center: DVec2,
        /// Its sides before turning.
        size: DVec2,
        /// Degrees from +x toward +y.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        angle: Option<f64>,
    },
    /// A disc.
    Circle {
        /// Its middle.
        center: DVec2,
        /// Its radius.
        radius: f64,
    },
    /// A thick line through points, cut square at its ends.
    Wall {
        /// Its centre line.
        points: Vec<DVec2>,
        /// Its whole width.
        thickness: f64,
    },
    /// An outline with holes in it, as a traced grid map has. Their windings do not matter.
    Region {
        /// The outer ring.
        outline: Vec<DVec2>,
        /// The rings that are cut out of it.
        holes: Vec<Vec<DVec2>>,
    },
}

impl Shape {
    /// Rings that cover the shape by the non-zero rule. A circle's ring lies just outside it.
    pub fn rings(&self) -> Vec<Vec<DVec2>> {
        match self {
            Self::Polygon(points) => vec![points.clone()],
            Self::Rect { center, size, angle } => {
                let corners = Bounds2 { min: -*size / 2.0, max: *size / 2.0 }.corners();
                let turn = Self::turn(angle.unwrap_or(0.0));
                vec![corners.map(|corner| *center + turn.rotate(corner)).to_vec()]
            }
            Self::Circle { center, radius } => vec![Self::ring_round(*center, *radius, 64)],
            Self::Wall { points, thickness } => wall_pieces(points, thickness / 2.0),
            Self::Region { outline, holes } => {
                let holes = holes.iter().map(|hole| wound(hole.clone(), -1.0));
                std::iter::once(wound(outline.clone(), 1.0)).chain(holes).collect()
            }
        }
    }

    /// The positive regular polygon whose sides touch a circle from outside.
    pub fn ring_round(center: DVec2, radius: f64, sides: u32) -> Vec<DVec2> {
        let sides_f = f64::from(sides);
        let reach = radius / (PI / sides_f).cos();
        (0..sides).map(|side| center + DVec2::from_angle(TAU * (f64::from(side) + 0.5) / sides_f) * reach).collect()
    }

    /// The unit vector at an angle in degrees. Right angles are exact, so that turned boxes still line up.
    pub fn turn(degrees: f64) -> DVec2 {
        let unit = DVec2::from_angle((degrees % 360.0).to_radians());
        if degrees % 90.0 == 0.0 { unit.round() } else { unit }
    }

    /// The bounds of its rings.
    pub fn bounds(&self) -> Bounds2 {
        Bounds2::around(self.rings().into_iter().flatten())
    }

    /// How far a point is from the shape: 0 inside it.
    pub fn distance(&self, at: DVec2) -> f64 {
        if let Self::Circle { center, radius } = self {
            return (center.distance(at) - radius).max(0.0);
        }
        let rings = self.rings();
        let turns: i32 = rings.iter().map(|ring| winding(ring, at)).sum();
        if turns > 0 || (turns < 0 && !matches!(self, Self::Region { .. })) {
            return 0.0;
        }
        let gaps = rings.iter().flat_map(|ring| edges(ring)).map(|edge| nearest_on_segment(edge, at).distance(at));
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// The points that place the shape: its vertices, or its centre.
    pub fn points(&self) -> impl Iterator<Item = &DVec2> {
        let (first, holes): (&[DVec2], &[Vec<DVec2>]) = match self {
            Self::Polygon(points) | Self::Wall { points, .. } => (points, &[]),
            Self::Rect { center, .. } | Self::Circle { center, .. } => (std::slice::from_ref(center), &[]),
            Self::Region { outline, holes } => (outline, holes),
        };
        first.iter().chain(holes.iter().flatten())
    }

    /// The same points, to move.
    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut DVec2> {
        let (first, holes): (&mut [DVec2], &mut [Vec<DVec2>]) = match self {
            Self::Polygon(points) | Self::Wall { points, .. } => (points, &mut []),
            Self::Rect { center, .. } | Self::Circle { center, .. } => (std::slice::from_mut(center), &mut []),
            Self::Region { outline, holes } => (outline, holes),
        };
        first.iter_mut().chain(holes.iter_mut().flatten())
    }
}

/// The ring, reversed if need be so that its area has the sign of `sign`.
fn wound(mut ring: Vec<DVec2>, sign: f64) -> Vec<DVec2> {
    if signed_area(&ring) * sign < 0.0 {
        ring.reverse();
    }
    ring
}

/// A positive rectangle for each stretch of a wall, and a wedge for the outside of each bend.
fn wall_pieces(points: &[DVec2], half: f64) -> Vec<Vec<DVec2>> {
    let mut points = points.to_vec();
    points.dedup();
    if let [first, second, _, .., last] = points[..]
        && first == last
    {
        // A wall that closes on itself bends there too.
        points.push(second);
    }
    let side = |from: DVec2, to: DVec2| (to - from).normalize_or_zero().perp() * half;
    let stretches = points.windows(2).map(|pair| {
        let (from, to, side) = (pair[0], pair[1], side(pair[0], pair[1]));
        // The centre line's points are corners too, so that rounding opens no crack between a stretch and a wedge.
        vec![from - side, to - side, to, to + side, from + side, from]
    });
    let bends = points.windows(3).map(|three| {
        let (at, before, after) = (three[1], side(three[0], three[1]), side(three[1], three[2]));
        let outward = -before.perp_dot(after).signum();
        let (before, after) = (before * outward, after * outward);
        let cosine = before.dot(after) / (half * half);
        // A mitre on a bend sharper than 120° would be a long spike, so that one is cut flat.
        let tip = if cosine > -0.5 { (before + after) / (1.0 + cosine) } else { (before + after) / 2.0 };
        wound(vec![at, at + before, at + tip, at + after], 1.0)
    });
    stretches.chain(bends).collect()
}
