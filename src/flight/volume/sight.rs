//! Line of sight, walked leaf by leaf; on a grid that is voxel by voxel (Amanatides and Woo, 1987).
//!
//! The walk always leaves a leaf through one face. A line through an edge or a corner therefore takes two or three
//! steps there, each of which must be free, so it cannot slip between blocked cells that only touch.

use glam::{DVec3, IVec3};

use super::{Cube, Volume};
use crate::space::Ray;
use crate::steering::Surroundings;

/// The share of a line after which it has arrived. A line that ends on a face must not go on by rounding.
const ARRIVED: f64 = 1.0 - 4.0 * f64::EPSILON;

/// One line-of-sight test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// Where it began.
    pub from: DVec3,
    /// What it looked at.
    pub to: DVec3,
    /// Where it left free space, if it did.
    pub hit: Option<DVec3>,
}

impl Volume {
    /// Whether the agent can fly straight from one point to another.
    #[inline]
    pub fn sees(&self, from: DVec3, to: DVec3) -> bool {
        self.look(from, to).hit.is_none()
    }

    /// Tests a line, and says where it is blocked.
    pub fn look(&self, from: DVec3, to: DVec3) -> Sight {
        let (start, end) = (self.frame.to_cells(from), self.frame.to_cells(to));
        let hit = if !self.frame.covers(start) {
            Some(from)
        } else if self.frame.covers(end) {
            self.trace(start, end).map(|hit| self.frame.to_level(hit))
        } else {
            let ray = Ray::between(from, to);
            let edge = ray.through(self.frame.bounds()).map_or(from, |within| ray.at(within.end));
            Some(self.trace(start, self.frame.to_cells(edge)).map_or(edge, |hit| self.frame.to_level(hit)))
        };
        Sight { from, to, hit }
    }

    /// Where a line between two points of cell space, both within the frame, first leaves free space.
    #[inline]
    pub(crate) fn trace(&self, from: DVec3, to: DVec3) -> Option<DVec3> {
        let ray = Ray::between(from, to);
        let (forward, still) = (ray.direction.cmpge(DVec3::ZERO), ray.direction.cmpeq(DVec3::ZERO));
        // Along an axis that it does not move on, the line never leaves.
        let (start, pace) =
            (DVec3::select(still, DVec3::NEG_INFINITY, from), DVec3::select(still, DVec3::ONE, ray.direction.recip()));
        let (mut cell, mut at) = (self.frame.cell_at(from), from);
        loop {
            let Some(Cube { min, size }) = self.free_cube(cell) else { return Some(at) };
            let exits = (IVec3::select(forward, min + size, min).as_dvec3() - start) * pace;
            let (axis, t) = if exits.x <= exits.y { (0, exits.x) } else { (1, exits.y) };
            let (axis, t) = if t <= exits.z { (axis, t) } else { (2, exits.z) };
            if t >= ARRIVED || t.is_nan() {
                return None;
            }
            at = ray.at(t);
            let within = self.frame.cell_at(at).clamp(min, min + size - 1);
            let across = IVec3::select(forward, min + size, min - 1);
            cell = IVec3::select(glam::BVec3::new(axis == 0, axis == 1, axis == 2), across, within);
        }
    }
}

impl Surroundings<DVec3> for Volume {
    #[inline]
    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.sees(from, to)
    }
}
