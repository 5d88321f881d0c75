//! The ground that a part of a 2D level covers, and the plan that several such areas make.

use std::sync::Arc;

use glam::DVec2;

use super::Use;
use crate::geometry::{Bounds2, Filled, Lattice, signed_area};
use crate::machine::Marks;
use crate::scene::{FileError, Obstacle, Plan};

#[derive(Clone, Debug, Default)]
pub(super) struct Area {
    /// Cells and tiles, which merge into one outline where they touch.
    boxes: Vec<Bounds2>,
    /// Rings that merge likewise: positive, with negative holes.
    rings: Vec<Vec<DVec2>>,
    /// The points of the boxes and rings.
    points: usize,
    /// Shapes that stay as they were drawn.
    pub objects: Vec<Arc<Obstacle>>,
}

impl Area {
    /// Adds a box. Those of one row, given from the left, become one.
    pub fn add_box(&mut self, next: Bounds2) {
        let continues =
            |last: &&mut Bounds2| (last.max.x, last.min.y, last.max.y) == (next.min.x, next.min.y, next.max.y);
        match self.boxes.last_mut().filter(continues) {
            Some(last) => last.max = next.max,
            None => {
                self.boxes.push(next);
                self.points += 4;
            }
        }
    }

    pub fn add_ring(&mut self, ring: Vec<DVec2>) {
        self.points += ring.len();
        self.rings.push(ring);
    }

    pub fn points(&self) -> usize {
        self.points
    }

    pub fn append(&mut self, other: Self) {
        self.points += other.points;
        self.boxes.extend(other.boxes);
        self.rings.extend(other.rings);
        self.objects.extend(other.objects);
    }

    pub fn bounds(&self) -> Bounds2 {
        let objects = self.objects.iter().map(|object| object.shape.bounds());
        objects.chain(self.boxes.iter().copied()).fold(Bounds2::around(self.rings.concat()), Bounds2::union)
    }

    pub fn draw(&self, marks: &mut Marks) {
        self.boxes.iter().fold(&mut *marks, |marks, cell| marks.fan(&cell.corners())).outlines(&self.rings);
        for filled in self.objects.iter().map(|object| Filled::of(&object.shape)) {
            marks.fill(&filled).outlines(&filled.rings);
        }
    }

    /// The boxes and rings, as an obstacle for each connected piece.
    pub fn merged(&self) -> Result<Vec<Arc<Obstacle>>, FileError> {
        allow(self.points)?;
        let boxes = self.boxes.iter().map(|cell| cell.corners().to_vec());
        Ok(Obstacle::united(&boxes.chain(self.rings.iter().cloned()).collect::<Vec<_>>()))
    }

    /// What the area leaves uncovered of some bounds.
    fn outside(mut self, bounds: Bounds2) -> Result<Vec<Arc<Obstacle>>, FileError> {
        let all = bounds.union(self.bounds());
        for ring in std::mem::take(&mut self.objects).iter().flat_map(|object| Filled::of(&object.shape).rings) {
            self.add_ring(ring);
        }
        let mut rings: Vec<_> = self.merged()?.iter().flat_map(|piece| piece.shape.rings()).collect();
        for ring in &mut rings {
            ring.reverse();
        }
        rings.push(all.corners().to_vec());
        Ok(Obstacle::united(&rings))
    }
}

/// Refuses outlines of too many points, before the memory for them is taken.
pub(super) fn allow(points: usize) -> Result<(), FileError> {
    const LIMIT: usize = Plan::MAX_POINTS;
    if points > LIMIT {
        return Err(FileError::new(format!("its outlines would have more than the limit of {LIMIT} points")));
    }
    Ok(())
}

/// The solid areas, and all that lies outside the walkable ones if there are any.
pub(super) fn plan(bounds: Bounds2, areas: &[Area], uses: &[Use]) -> Result<Plan, FileError> {
    let [solid, floor] = [Use::Solid, Use::Walkable].map(|wanted| {
        let mut all = Area::default();
        for (area, _) in areas.iter().zip(uses).filter(|(_, used)| **used == wanted) {
            all.append(area.clone());
        }
        all
    });
    let outside = if uses.contains(&Use::Walkable) { floor.outside(bounds)? } else { Vec::new() };
    Ok(Plan { obstacles: [outside, solid.merged()?, solid.objects].concat(), ..Plan::empty(bounds) })
}

/// The share of a plan that is not solid, from 0 to 1.
pub(super) fn free_share(plan: &Plan) -> f64 {
    let lattice = Lattice::over(plan.bounds);
    let solids: Vec<_> = plan.obstacles.iter().flat_map(|obstacle| lattice.pieces(&obstacle.shape)).flatten().collect();
    let whole = lattice.snap(&plan.bounds.corners());
    let area = signed_area(&lattice.unsnap(&whole));
    let free = Lattice::difference(&[whole], &solids);
    free.iter().flatten().map(|ring| signed_area(&lattice.unsnap(ring))).sum::<f64>() / area
}
