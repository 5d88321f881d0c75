//! Finds where an agent really stands. The nearest node will not do: it may be through the floor, or on top of the well
//! that the agent leans against.

use std::collections::VecDeque;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Filter, Footing, Ground, Node, Spot};

/// A footing keeps this far from the side of its column, so that rounding leaves it there.
const INSET: f64 = 1e-3;

impl Ground {
    /// The walkable place that stands for an agent whose feet are at a point.
    pub fn stand(&self, feet: DVec3) -> Option<Footing> {
        let at = Some(self.columns.to_columns(feet)).filter(|at| at.is_finite())?;
        let (agent, cell) = (self.settings.agent, self.settings.cell);
        // The floor is the one whose open air the knees are in.
        let knees = (at.y + agent.climb.min(agent.height / 2.0).max(cell / 2.0)) as f32;
        let floor =
            self.spots_at(feet).find(|spot| (self.surface(*spot).y..self.surface(*spot).ceiling).contains(&knees));
        let is_beside = |near: DVec3| {
            (near.y - feet.y).abs() <= agent.climb + cell && near.xz().distance(feet.xz()) <= agent.radius + 3.0 * cell
        };
        floor
            .and_then(|floor| self.walk_off_edge(floor, at.xz()))
            .or_else(|| self.nearest(feet, |_, near| is_beside(near)))
            .or_else(|| self.nearest(feet, |_, _| true))
    }

    /// The walkable place nearest to a point, among the nodes and their nearest points that `fits` accepts.
    pub fn nearest(&self, to: DVec3, fits: impl Fn(u32, DVec3) -> bool) -> Option<Footing> {
        let at = self.columns.to_columns(to).xz();
        let (mut best, mut least) = (None, f64::INFINITY);
        for (id, node) in (0..).zip(self.nodes()) {
            let half = f64::from(node.size) / 2.0 - INSET;
            let offset = (at - node.footing.at).max(DVec2::splat(-half)).min(DVec2::splat(half));
            let near = node.position + DVec3::new(offset.x, 0.0, offset.y) * self.settings.cell;
            if near.distance_squared(to) < least && fits(id, near) {
                (best, least) = (Some((node.footing, offset)), near.distance_squared(to));
            }
        }
        best.map(|(middle, offset)| self.stride(middle, middle.at + offset, |_| ()).unwrap_or(middle))
    }

    /// The node that is nearest by some measure, whatever lies between.
    pub(super) fn nearest_node(&self, gap: impl Fn(DVec3) -> f64) -> Option<Footing> {
        let nearer = |a: &&Node, b: &&Node| gap(a.position).total_cmp(&gap(b.position));
        self.nodes().iter().min_by(nearer).map(|node| node.footing)
    }

    /// The nearest walkable place that a few steps along the floor lead to, from a surface that may be too near an
    /// edge.
    fn walk_off_edge(&self, floor: Spot, at: DVec2) -> Option<Footing> {
        if self.refusal(floor).is_none() {
            return Some(Footing { spot: floor, at });
        }
        let most = 4 * self.columns.border + 2;
        let (mut waiting, mut reached, mut found) =
            (VecDeque::from([floor]), std::collections::BTreeSet::from([floor]), Vec::new());
        while let Some(spot) = waiting.pop_front() {
            let column = self.column_of(spot);
            match self.refusal(spot) {
                None => found
                    .push(Footing { spot, at: at.clamp(column.as_dvec2() + INSET, column.as_dvec2() + 1.0 - INSET) }),
                Some(Filter::Edge) if (column - self.column_of(floor)).abs().max_element() < most => {
                    waiting
                        .extend((0..4).filter_map(|way| self.beside(spot, way)).filter(|next| reached.insert(*next)));
                }
                Some(_) => {}
            }
        }
        found.into_iter().min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
    }
}
