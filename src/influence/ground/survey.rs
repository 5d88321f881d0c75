//! Works out the ground from the navmesh.
//!
//! A block that no wall touches is all free or all solid, so the grid is quartered only along walls. Each cell that a
//! wall does touch is *rough*. It is valid if it holds the free point nearest to its middle, and it is joined to a
//! neighbour if one can walk between them without leaving the pair. So a thin wall parts cells, and a narrow door
//! joins them.

use glam::{DVec2, IVec2};

use super::{Bit, Ground, OPEN, PATCH};
use crate::geometry::{Bounds2, orient};
use crate::influence::tiles::{ONE, block, index_in};
use crate::navmesh::Edge;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// How many cells away a wall is still felt.
const WALL_RANGE: i32 = 6;
/// The share of a cell that is put down to rounding.
const HAIR: f64 = 1e-4;

impl Ground {
    pub(super) fn survey(&mut self) {
        let walls: Vec<_> = self.mesh.walls().map(|wall| self.mesh.ends(wall)).collect();
        let mut rough = Vec::new();
        let span = (self.size.max_element().max(PATCH) as u32).next_power_of_two() as i32;
        self.quarter(IVec2::ZERO, span, &walls, &mut rough);
        for cell in &rough {
            self.settle(*cell);
        }
        let mut crossed = Vec::new();
        // Blocks were filled as if they had no neighbours, so the links into every rough cell are still to be found.
        for &cell in &rough {
            for step in SIDES {
                let joined = self.can_cross(cell, cell + step, &mut crossed);
                self.set(if step.y == 0 { Bit::East } else { Bit::South }, cell.min(cell + step), joined);
            }
        }
        for corner in rough.iter().flat_map(|cell| block(*cell - 1, *cell)) {
            let sides =
                [(corner, IVec2::X), (corner, IVec2::Y), (corner + 1, IVec2::NEG_X), (corner + 1, IVec2::NEG_Y)];
            self.set(Bit::Square, corner, sides.iter().all(|(cell, step)| self.is_joined(*cell, *step)));
        }
        self.feel_walls(&rough);
    }

    /// Fills the parts of a square block that no wall touches, and lists the cells that are left.
    fn quarter(&mut self, first: IVec2, span: i32, walls: &[[DVec2; 2]], rough: &mut Vec<IVec2>) {
        if index_in(self.size, first).is_none() {
            return;
        }
        let last = first + span - 1;
        let area = self.area(first, last).grown(HAIR * self.side);
        let walls: Vec<_> = walls.iter().copied().filter(|wall| touches(*wall, area)).collect();
        match span {
            _ if walls.is_empty() && self.mesh.locate(self.center(first)).is_none() => {}
            PATCH if walls.is_empty() => {
                self.directory[(first.y / PATCH * self.places.x + first.x / PATCH) as usize] = OPEN
            }
            ..PATCH if walls.is_empty() => block(first, last).for_each(|cell| {
                for bit in [Bit::Valid, Bit::East, Bit::South, Bit::Square] {
                    self.set(bit, cell, true);
                }
            }),
            1 => rough.push(first),
            _ => block(IVec2::ZERO, IVec2::ONE)
                .for_each(|part| self.quarter(first + part * span / 2, span / 2, &walls, rough)),
        }
    }

    /// Decides whether a rough cell is valid, and where to stand in it.
    fn settle(&mut self, cell: IVec2) {
        let center = self.center(cell);
        let inside = |at: &DVec2| (*at - center).abs().max_element() < (0.5 - 2.0 * HAIR) * self.side;
        if let Some(at) = self.mesh.nearest(center).map(|spot| spot.at).filter(inside) {
            self.set(Bit::Valid, cell, true);
            if at != center {
                self.anchors.insert(cell, at);
            }
        }
    }

    /// Whether two cells are valid, and triangles lead from one's anchor to the other's within the pair.
    fn can_cross(&self, from: IVec2, to: IVec2, crossed: &mut Vec<u32>) -> bool {
        if !self.is_valid(from) || !self.is_valid(to) {
            return false;
        }
        let (pair, goal) = (self.area(from.min(to), from.max(to)).grown(-HAIR * self.side), self.anchor(to));
        crossed.clear();
        crossed.extend(self.mesh.holders(self.anchor(from)).take(1));
        let mut next = 0;
        while let Some(&triangle) = crossed.get(next) {
            if self.mesh.holds(triangle, goal) {
                return true;
            }
            let exits = Edge::of(triangle).into_iter().filter(|edge| touches(self.mesh.ends(*edge), pair));
            for onward in exits.filter_map(|edge| self.mesh.twin(edge)).map(Edge::triangle) {
                if !crossed.contains(&onward) {
                    crossed.push(onward);
                }
            }
            next += 1;
        }
        false
    }

    /// Lets each missing link be felt by the cells in line behind it.
    fn feel_walls(&mut self, rough: &[IVec2]) {
        let near = rough.iter().flat_map(|cell| SIDES.map(|step| [(*cell, step), (*cell + step, -step)])).flatten();
        let mut blocked: Vec<_> =
            near.filter(|(cell, step)| self.is_valid(*cell) && !self.is_joined(*cell, *step)).collect();
        blocked.sort_unstable_by_key(|(cell, step)| (cell.to_array(), step.to_array()));
        blocked.dedup();
        for (mut cell, step) in blocked {
            for left in (1..=WALL_RANGE).rev() {
                self.walls.change(cell, |value| value + ONE as i32 / 2 * left / WALL_RANGE);
                if !self.is_joined(cell, -step) {
                    break;
                }
                cell -= step;
            }
        }
    }
}

/// Whether a segment meets a rectangle.
fn touches([a, b]: [DVec2; 2], area: Bounds2) -> bool {
    let half = area.size() / 2.0;
    Bounds2::around([a, b]).overlaps(area) && orient(a, b, area.center()).abs() <= (b - a).perp().abs().dot(half)
}
