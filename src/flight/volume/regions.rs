//! Which free leaves are connected: within a chunk first, then across chunks, so that an edit redoes only a few.

use glam::IVec3;

use super::chunk::{Chunk, Node};
use super::{Cube, Frame};
use crate::space::{Solid, Space, classify};

/// For each axis, the four children on the low side of a branch.
pub(super) const LOW_SIDE: [[usize; 4]; 3] = [[0, 2, 4, 6], [0, 1, 4, 5], [0, 1, 2, 3]];

/// Near a hole in a mesh, every leaf of at least this side is tested by itself.
const LARGE: i32 = 4;

/// Two regions that meet at the face between two chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Join {
    pub chunks: [u32; 2],
    pub regions: [u16; 2],
}

/// Hands over each pair of free leaves that meet across the face between a low node and a high one of the same size.
#[inline]
fn meetings(chunks: [&Chunk; 2], [low, high]: [Node; 2], axis: usize, each: &mut impl FnMut(usize, usize)) {
    match (low.as_free(), high.as_free()) {
        (Some(a), Some(b)) => each(a, b),
        _ if low.is_blocked() || high.is_blocked() => {}
        _ => meetings_below(chunks, [low, high], axis, each),
    }
}

fn meetings_below(chunks: [&Chunk; 2], [low, high]: [Node; 2], axis: usize, each: &mut impl FnMut(usize, usize)) {
    for octant in LOW_SIDE[axis] {
        meetings(chunks, [chunks[0].child(low, octant | 1 << axis), chunks[1].child(high, octant)], axis, each);
    }
}

/// Numbers a chunk's connected regions, by union and find.
pub(super) fn label(chunk: &mut Chunk) {
    // Every leaf points to a lower one of its region, or to itself.
    let mut parents: Vec<u16> = (0..chunk.leaf_count()).map(|leaf| leaf as u16).collect();
    let mut unite = |a: usize, b: usize| {
        let (mut a, mut b) = (a, b);
        while parents[a] != parents[b] {
            if parents[a] < parents[b] {
                std::mem::swap(&mut a, &mut b);
            }
            let lower = parents[b];
            a = std::mem::replace(&mut parents[a], lower).into();
        }
    };
    for children in &chunk.branches {
        for (axis, side) in LOW_SIDE.iter().enumerate() {
            for octant in side {
                meetings([chunk, chunk], [children[*octant], children[octant | 1 << axis]], axis, &mut unite);
            }
        }
    }
    chunk.region_count = 0;
    for leaf in 0..parents.len() {
        let parent = usize::from(parents[leaf]);
        parents[leaf] = if parent == leaf { chunk.region_count as u16 } else { parents[parent] };
        chunk.region_count += usize::from(parent == leaf);
    }
    chunk.regions = parents;
}

/// Adds the joins between a chunk and the next one along an axis.
pub(super) fn join(chunks: [&Chunk; 2], numbers: [usize; 2], axis: usize, joins: &mut Vec<Join>) {
    let first = joins.len();
    meetings(chunks, chunks.map(|chunk| chunk.root), axis, &mut |a, b| {
        let join =
            Join { chunks: numbers.map(|number| number as u32), regions: [chunks[0].regions[a], chunks[1].regions[b]] };
        if !joins[first..].iter().rev().any(|known| known.regions == join.regions) {
            joins.push(join);
        }
    });
}

/// Marks the free leaves of a chunk that lie within a solid, and counts the points tested. No surface passes through a
/// region, so a few points speak for all of it. Returns `None` if no solid is near.
pub(super) fn find_inside(chunk: &Chunk, root: Cube, frame: &Frame, space: &Space) -> Option<(Vec<bool>, usize)> {
    let bounds = frame.bounds_of(root);
    let mut solids: Vec<&Solid> = Vec::new();
    space.solids_in(bounds, |_, solid| solids.extend((!solid.is_hollow()).then_some(solid)));
    if solids.is_empty() {
        return None;
    }
    let leaky = solids.iter().any(|solid| solid.leaks_in(bounds));
    let winding = |leaf: u16| {
        let at = frame.bounds_of(chunk.leaf(leaf.into(), root.min)).center();
        solids.iter().map(|solid| solid.winding(at)).fold(0.0, f64::max)
    };
    let mut members = vec![Vec::new(); chunk.region_count];
    for (leaf, region) in (0_u16..).zip(&chunk.regions) {
        // A hole joins the inside to the outside, and a large leaf near one may be unlike all that are numbered near
        // it.
        if leaky && chunk.leaf(leaf.into(), root.min).size >= LARGE {
            members.push(vec![leaf]);
        } else {
            members[usize::from(*region)].push(leaf);
        }
    }
    let mut inside = vec![false; chunk.leaf_count()];
    let test = |leaves: &Vec<u16>| {
        classify(leaves.len(), leaky, |index| winding(leaves[index]), |index| inside[usize::from(leaves[index])] = true)
    };
    let tested = members.iter().map(test).sum();
    Some((inside, tested))
}

/// The chunks on either side of one, along an axis, where there are any.
pub(super) fn beside(frame: &Frame, chunk: usize, axis: usize) -> [Option<usize>; 2] {
    let Cube { min, size } = frame.chunk_cube(chunk);
    [-size, size]
        .map(|step| Some(min + IVec3::AXES[axis] * step).filter(|at| frame.has(*at)).map(|at| frame.chunk_at(at)))
}
