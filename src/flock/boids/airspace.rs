//! A habitat sampled on a grid, so that a boid learns of walls and of the way to its goal by one look-up each.
//!
//! Both are distance fields, made by fast marching (Sethian, 1996). They only advise: a move that could reach a wall is
//! tested against the habitat itself. Local coordinates start at the corner of the bounds and run x, z, y, so that the
//! first two are the plan's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{DVec3, UVec3, Vec3, Vec3Swizzles};

use super::Habitat;
use crate::geometry::Bounds3;

/// The bounds are drawn in by this share of their size, so that a position rounded to `f32` is still within them.
const INSET: f64 = 1e-5;
/// The way to a goal keeps this many cells from walls where it can.
const BERTH: f32 = 10.0;

/// What a field says in one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// Away from the walls, or toward the goal.
    pub direction: [f32; 3],
    pub distance: f32,
}

/// A habitat, with the distance from each of its cells to the nearest obstacle.
pub struct Airspace {
    habitat: Box<dyn Habitat>,
    origin: DVec3,
    size: Vec3,
    cells: UVec3,
    side: f32,
    /// Empty if there are no obstacles.
    walls: Vec<Sample>,
}

/// The way to one goal, from everywhere.
pub struct Course {
    goal: DVec3,
    pub(super) samples: Vec<Sample>,
}

impl Course {
    /// Where it leads.
    pub fn goal(&self) -> DVec3 {
        self.goal
    }
}

impl Airspace {
    /// Samples a habitat in about `cells` cells.
    pub fn new(habitat: impl Habitat + 'static, cells: usize) -> Arc<Self> {
        let bounds = Some(habitat.bounds()).filter(|bounds| !bounds.is_empty() && bounds.size().is_finite());
        let bounds = bounds.unwrap_or(Bounds3::around([DVec3::ZERO]));
        let size = (bounds.size() * (1.0 - 2.0 * INSET)).xzy().as_vec3();
        let cells_of = |side: f32| (size / side).as_uvec3() + 1;
        let mut side = (size.max_element() / cells.max(2) as f32).max(1e-20);
        while cells_of(side).as_dvec3().to_array().iter().product::<f64>() > cells.max(8) as f64 {
            side *= 1.05;
        }
        let origin = bounds.min + bounds.size() * INSET;
        let mut space = Self { habitat: Box::new(habitat), origin, size, cells: cells_of(side), side, walls: vec![] };
        space.walls = space.wall_field();
        Arc::new(space)
    }

    /// The level itself.
    pub fn habitat(&self) -> &dyn Habitat {
        self.habitat.as_ref()
    }

    /// Whether it is a plan, with no height.
    pub fn is_flat(&self) -> bool {
        self.size.z == 0.0
    }

    /// Finds the way to the free point nearest to `goal`. Where there is none, the course points nowhere.
    pub fn course(&self, goal: DVec3) -> Arc<Course> {
        let goal = self.habitat.nearest_free(goal).unwrap_or(goal);
        let home = self.cell_at(self.local(goal));
        let around = std::iter::once(home).chain((0..3).flat_map(|axis| self.beside(home, axis)));
        let sources = around.filter(|cell| self.habitat.is_clear(goal, self.middle(*cell))).collect();
        let room = |cell: UVec3| self.walls.get(self.index(cell)).map_or(BERTH, |wall| wall.distance / self.side);
        let joined = |a, b| room(a).min(room(b)) > 0.0 || self.habitat.is_clear(self.middle(a), self.middle(b));
        let slowness = |cell| 1.0 + 3.0 * (1.0 - room(cell) / BERTH).max(0.0).powi(2);
        Arc::new(Course { goal, samples: self.march(sources, slowness, joined) })
    }

    /// The line that a course takes from a point, as far as it leads.
    pub fn trace(&self, course: &Course, from: DVec3) -> Vec<DVec3> {
        let step = |at: &DVec3| Some(*at + world_vector(self.way(course, *at)).try_normalize()? * f64::from(self.side));
        std::iter::successors(Some(from), step).take(16 * self.cells.max_element() as usize).collect()
    }

    /// The direction of a course at a point.
    pub(super) fn way(&self, course: &Course, at: DVec3) -> [f32; 3] {
        course.samples[self.index(self.cell_at(self.local(at)))].direction
    }

    pub(super) fn size<const D: usize>(&self) -> [f32; D] {
        std::array::from_fn(|axis| self.size[axis])
    }

    pub(super) fn local<const D: usize>(&self, at: DVec3) -> [f32; D] {
        local_vector(at - self.origin)
    }

    #[inline]
    pub(super) fn world<const D: usize>(&self, at: [f32; D]) -> DVec3 {
        self.origin + world_vector(at)
    }

    pub(super) fn walls(&self) -> &[Sample] {
        &self.walls
    }

    /// The side of a cell, and the number of cells along each axis.
    pub(super) fn grid(&self) -> (f32, [u32; 3]) {
        (self.side, self.cells.to_array())
    }

    fn cell_at(&self, at: [f32; 3]) -> UVec3 {
        (Vec3::from(at) / self.side).as_uvec3().min(self.cells - 1)
    }

    fn index(&self, cell: UVec3) -> usize {
        ((cell.z * self.cells.y + cell.y) * self.cells.x + cell.x) as usize
    }

    fn cell(&self, index: u32) -> UVec3 {
        UVec3::new(index % self.cells.x, index / self.cells.x % self.cells.y, index / self.cells.x / self.cells.y)
    }

    /// The part of the level from one cell up to another.
    fn region(&self, first: UVec3, end: UVec3) -> Bounds3 {
        Bounds3::around([first, end].map(|cell| self.world((cell.as_vec3() * self.side).min(self.size).to_array())))
    }

    fn middle(&self, cell: UVec3) -> DVec3 {
        self.region(cell, cell + 1).center()
    }

    fn beside(&self, cell: UVec3, axis: usize) -> impl Iterator<Item = UVec3> + use<> {
        let step = UVec3::AXES[axis];
        let (before, after) = (cell[axis] > 0, cell[axis] + 1 < self.cells[axis]);
        before.then(|| cell - step).into_iter().chain(after.then(|| cell + step))
    }

    /// Halves a block of cells until each part is open or is one cell that touches an obstacle.
    fn find_blocked(&self, first: UVec3, end: UVec3, blocked: &mut Vec<UVec3>) {
        if self.habitat.is_open(self.region(first, end)) {
            return;
        }
        let span = end - first;
        let Some(axis) = (0..3).find(|axis| span[*axis] == span.max_element().max(2)) else {
            return blocked.push(first);
        };
        let half = UVec3::AXES[axis] * (span[axis] / 2);
        self.find_blocked(first, end - half, blocked);
        self.find_blocked(first + UVec3::AXES[axis] * span[axis] - half, end, blocked);
    }

    fn wall_field(&self) -> Vec<Sample> {
        let mut blocked = Vec::new();
        self.find_blocked(UVec3::ZERO, self.cells, &mut blocked);
        if blocked.is_empty() {
            return Vec::new();
        }
        let field = self.march(blocked, |_| 1.0, |_, _| true);
        // The slope across the cell, unlike the direction of the march, fades out in the middle of a corridor.
        let slope = |cell: UVec3, axis: usize| {
            let rise = |other: UVec3| field[self.index(other)].distance - field[self.index(cell)].distance;
            let rises =
                self.beside(cell, axis).map(|other| if other[axis] > cell[axis] { rise(other) } else { -rise(other) });
            rises.sum::<f32>() / (2.0 * self.side)
        };
        let sample = |(index, sample): (u32, &Sample)| Sample {
            direction: [0, 1, 2].map(|axis| slope(self.cell(index), axis)),
            distance: sample.distance,
        };
        (0..).zip(&field).map(sample).collect()
    }

    /// Spreads a front from the sources. Each cell learns how far it came, and the direction that leads back.
    fn march(
        &self,
        sources: Vec<UVec3>,
        slowness: impl Fn(UVec3) -> f32,
        joined: impl Fn(UVec3, UVec3) -> bool,
    ) -> Vec<Sample> {
        let count = self.index(self.cells - 1) + 1;
        let mut field = vec![Sample { direction: [0.0; 3], distance: f32::INFINITY }; count];
        // For each cell and axis, the distance of the first settled neighbour, which is the nearer one.
        let mut upwind = vec![[(f32::INFINITY, 0.0); 3]; count];
        let mut front = BinaryHeap::new();
        for index in sources.into_iter().map(|cell| self.index(cell)) {
            field[index].distance = 0.0;
            front.push(Reverse((0, index as u32)));
        }
        while let Some(Reverse((bits, index))) = front.pop() {
            let (cell, distance) = (self.cell(index), field[index as usize].distance);
            if distance.to_bits() != bits {
                continue;
            }
            for (axis, next) in (0..3).flat_map(|axis| self.beside(cell, axis).map(move |next| (axis, next))) {
                let there = self.index(next);
                if field[there].distance <= distance || upwind[there][axis].0 <= distance || !joined(cell, next) {
                    continue;
                }
                upwind[there][axis] = (distance, cell[axis] as f32 - next[axis] as f32);
                let arrival = arrival(upwind[there].map(|(distance, _)| distance), self.side * slowness(next));
                if arrival < field[there].distance {
                    let back = Vec3::from(upwind[there].map(|(distance, sign)| sign * (arrival - distance).max(0.0)));
                    field[there] = Sample { direction: back.normalize_or_zero().to_array(), distance: arrival };
                    front.push(Reverse((arrival.to_bits(), there as u32)));
                }
            }
        }
        field
    }
}

/// When a flat front reaches a cell that takes `cost` to cross, given when it reached a neighbour on each axis.
fn arrival(mut upwind: [f32; 3], cost: f32) -> f32 {
    upwind.sort_by(f32::total_cmp);
    let (mut delay, mut sum, mut squares) = (1.0_f32, 0.0, 0.0);
    for (axes, lag) in [2.0, 3.0].into_iter().zip(upwind[1..].iter().map(|later| (later - upwind[0]) / cost)) {
        if lag < delay {
            (sum, squares) = (sum + lag, squares + lag * lag);
            delay = (sum + (sum * sum - axes * (squares - 1.0)).max(0.0).sqrt()) / axes;
        }
    }
    upwind[0] + delay * cost
}

/// A vector of space in local axes.
pub(super) fn local_vector<const D: usize>(vector: DVec3) -> [f32; D] {
    std::array::from_fn(|axis| vector.xzy()[axis] as f32)
}

/// A vector of local axes in space.
#[inline]
pub(super) fn world_vector<const D: usize>(vector: [f32; D]) -> DVec3 {
    DVec3::from_array([0, 2, 1].map(|axis| vector.get(axis).map_or(0.0, |value| f64::from(*value))))
}
