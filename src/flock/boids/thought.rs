//! One boid's last tick, read out of the kernel by running it again on that boid alone.

use fearless_simd::{Simd, dispatch};
use glam::DVec3;

use super::airspace::world_vector;
use super::kernel::{Kernel, Seen};
use super::{Boid, Boids, Rules, Sighting};
use crate::flock::lanes::Lanes;
use crate::geometry::Bounds3;

/// The forces on a boid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Force {
    /// Away from those that are too near.
    Separation,
    /// Toward the neighbours' heading.
    Alignment,
    /// Toward the neighbours' middle.
    Cohesion,
    /// Toward prey, or away from predators.
    Hunt,
    /// Toward the goal, or as the controller wishes.
    Purpose,
    /// Toward the lure, or away from the scarecrow.
    Pointer,
    /// Away from walls.
    Avoidance,
    /// All of them, within the limit.
    Total,
}

/// Why a boid moved as it did.
#[derive(Clone, Debug)]
pub struct Thought {
    /// The rules that it followed.
    pub rules: Rules,
    /// The boid before the tick.
    pub before: Sighting,
    /// The boid after it.
    pub after: Sighting,
    /// The cells of the grid that it searched.
    pub cells: Vec<Bounds3>,
    /// The other flockmates in those cells, each with whether it was in range and in view.
    pub candidates: Vec<(Sighting, bool)>,
    forces: [DVec3; 8],
}

impl Thought {
    /// One of the forces, as a share of the boid's greatest.
    pub fn force(&self, force: Force) -> DVec3 {
        self.forces[force as usize]
    }
}

impl<const D: usize> Boids<D> {
    /// What a boid of a flock did on the last tick. There is nothing to tell before its first.
    pub fn thought(&self, flock: usize, id: u32) -> Option<Thought> {
        let boid = self.flocks.get(flock)?.before.items().iter().find(|boid| boid.id == id)?;
        Some(dispatch!(self.level, simd => self.rethink(simd, flock, boid)))
    }

    fn rethink<S: Simd>(&self, simd: S, flock: usize, boid: &Boid<D>) -> Thought {
        let kernel = Kernel::new(&self.flocks, flock, &self.setting, self.ticks);
        let (mut cells, mut candidates) = (Vec::new(), Vec::new());
        let outcome = kernel.think(simd, &[*boid], &mut |seen| match seen {
            Seen::Cells(block) => cells.extend(self.cells_of(flock, block)),
            Seen::Candidate(other, _) if other.id == boid.id => {}
            Seen::Candidate(other, counts) => candidates.push((self.setting.sight(&other), counts)),
        });
        let mut after = [*boid];
        kernel.settle(&outcome, &[*boid], &mut after);
        let o = outcome;
        let forces = [o.separation, o.alignment, o.cohesion, o.hunt, o.purpose, o.pointer, o.avoidance, o.total];
        Thought {
            rules: self.flocks[flock].orders.rules.clone(),
            before: self.setting.sight(boid),
            after: self.setting.sight(&after[0]),
            cells,
            candidates,
            forces: forces.map(|force: Lanes<S, D>| world_vector(force.lane(0))),
        }
    }

    fn cells_of(&self, flock: usize, [first, last]: [[u32; D]; 2]) -> impl Iterator<Item = Bounds3> {
        let (rows, airspace) = (&self.flocks[flock].before, &self.setting.airspace);
        let spans: [u32; D] = std::array::from_fn(|axis| last[axis] - first[axis] + 1);
        (0..spans.iter().product()).map(move |index: u32| {
            let cell =
                std::array::from_fn(|axis| first[axis] + index / spans[..axis].iter().product::<u32>() % spans[axis]);
            let corners = [cell, cell.map(|along| along + 1)].map(|cell| airspace.world(rows.corner(cell)));
            Bounds3::around(corners).intersection(airspace.habitat().bounds())
        })
    }
}
