//! Lets a search skip every part of the mesh that has one way in and no goal inside.
//!
//! An edge is a *bridge* if it is the only link between its two sides. A shortest path never crosses one twice, so it
//! crosses it only toward the goal. A depth-first walk finds the bridges (Tarjan, 1974), and ranks the triangles so
//! that those behind a bridge have consecutive ranks. "Is the goal behind this edge?" is then one comparison.

use super::mesh::Link;
use super::{Edge, NavMesh};

/// The ranks of the goals that an edge is worth crossing for: `count` of them from `first`, wrapping round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    first: u32,
    count: u32,
}

impl Gate {
    pub const SHUT: Self = Self { first: 0, count: 0 };
    const OPEN: Self = Self { first: 0, count: u32::MAX };

    fn opposite(self) -> Self {
        Self { first: self.first + self.count, count: self.count.wrapping_neg() }
    }
}

/// What gates let through. The default lets a search into dead ends too.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heading {
    /// The goal's rank.
    rank: u32,
    /// All ones to tell ranks apart. With none, every gate that is not shut is open.
    mask: u32,
}

impl NavMesh {
    /// The heading toward a goal that all of these triangles hold.
    pub(super) fn heading(&self, goal: &[u32]) -> Heading {
        // A goal where two walls touch can be reached from either side, which one rank cannot express.
        let joins =
            goal.iter().flat_map(|triangle| self.neighbours(*triangle)).filter(|next| goal.contains(next)).count() / 2;
        let toward = |triangle: &u32| Heading { rank: self.ranks[*triangle as usize], mask: u32::MAX };
        goal.first().filter(|_| joins + 1 >= goal.len()).map(toward).unwrap_or_default()
    }

    /// The twin of an edge, if crossing it can lead to the goal.
    #[inline]
    pub(super) fn passage(&self, edge: Edge, heading: Heading) -> Option<Edge> {
        let Link { twin, gate, .. } = *self.link(edge);
        (heading.rank.wrapping_sub(gate.first) & heading.mask < gate.count).then_some(twin)
    }
}

/// A triangle on the walk's stack.
struct Frame {
    /// The edge that it was entered by, unless the walk began here.
    entry: Option<Edge>,
    untried: std::array::IntoIter<Edge, 3>,
    rank: u32,
    /// The lowest rank that it, or anything entered from it, adjoins by another edge than the entry.
    lowest: u32,
}

/// Ranks the triangles and sets every edge's gate.
pub(super) fn place_gates(mesh: &mut NavMesh) {
    const UNRANKED: u32 = u32::MAX;
    let mut ranks = vec![UNRANKED; mesh.links.len()];
    let (mut ranked, mut stack) = (0, Vec::new());
    for first in 0..mesh.triangle_count() {
        let mut entering = (ranks[first as usize] == UNRANKED).then_some((first, None));
        loop {
            if let Some((triangle, entry)) = entering.take() {
                ranks[triangle as usize] = ranked;
                stack.push(Frame { entry, untried: Edge::of(triangle).into_iter(), rank: ranked, lowest: ranked });
                ranked += 1;
            }
            let Some(top) = stack.last_mut() else { break };
            if let Some(edge) = top.untried.next() {
                let Some(twin) = mesh.twin(edge) else { continue };
                mesh.link_mut(edge).gate = Gate::OPEN;
                match ranks[twin.triangle() as usize] {
                    UNRANKED => entering = Some((twin.triangle(), Some(twin))),
                    rank if top.entry != Some(edge) => top.lowest = top.lowest.min(rank),
                    _ => {}
                }
            } else if let (Some(Frame { entry: Some(entry), rank, lowest, .. }), Some(parent)) =
                (stack.pop(), stack.last_mut())
            {
                parent.lowest = parent.lowest.min(lowest);
                if lowest == rank {
                    let inward = Gate { first: rank, count: ranked - rank };
                    mesh.link_mut(mesh.link(entry).twin).gate = inward;
                    mesh.link_mut(entry).gate = inward.opposite();
                }
            }
        }
    }
    mesh.ranks = ranks;
}
