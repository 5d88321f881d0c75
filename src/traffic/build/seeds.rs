//! Where nodes are worth having, the most important first. A seed becomes a node unless one near it is in sight.
//!
//! Shortest paths turn only at corners, so each corner sends rays into free space. One that soon meets a wall has
//! crossed an opening, whose middle is a seed; otherwise the seed stands off the corner. A lattice fills the open
//! ground.

use glam::{DVec2, dvec2};

use super::BuildEvent;
use super::draft::Draft;
use crate::navmesh::{Edge, NavMesh, Side};
use crate::traffic::{Blueprint, Floor, Kind, Placement, Site};

/// In strides: how wide a doorway is at most, and how far before and behind it its porches are.
const DOORWAY: f64 = 3.5;
const PORCH: f64 = 4.0;

/// Why a node was generated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// It is the middle of an opening of this width.
    Opening(f64),
    /// It lines up with the doorway at this point.
    Porch(DVec2),
    /// It stands off a corner.
    Corner,
    /// It is on open ground.
    Open,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Seed {
    at: DVec2,
    origin: Origin,
    /// How near a node must be to make this one needless.
    berth: f64,
    /// How far it must be from the padding.
    clearance: f64,
    /// The way that its corner points, if only a node off a like corner can stand in for it. Otherwise zero.
    facing: DVec2,
}

impl Seed {
    fn new(at: DVec2, origin: Origin, berth: f64, clearance: f64) -> Self {
        Self { at, origin, berth, clearance, facing: DVec2::ZERO }
    }

    /// A porch is wanted only if its doorway got a node.
    pub fn is_wanted(&self, draft: &Draft) -> bool {
        !matches!(self.origin, Origin::Porch(door) if draft.node_at(door).is_none())
            && draft.floor.mesh.locate(self.at).is_some()
            && draft.floor.clearance(self.at) >= self.clearance
    }

    /// `facings` has one for each node.
    pub fn sow(&self, draft: &mut Draft, facings: &mut Vec<DVec2>) -> BuildEvent {
        facings.resize(draft.points().len(), DVec2::ZERO);
        let stands_in = |&(node, distance): &(u32, f64)| {
            let is_alike = self.facing == DVec2::ZERO || self.facing.dot(facings[node as usize]) > 0.3;
            (is_alike || distance < self.berth / 4.0) && draft.floor.mesh.sees(self.at, draft.at(node))
        };
        if let Some((rival, _)) = draft.index().within(self.at, self.berth).find(stands_in) {
            return BuildEvent::Crowded(self.at, rival);
        }
        facings.push(self.facing);
        BuildEvent::Placed(draft.add(self.at), self.origin)
    }
}

/// Every seed, in the order that they are tried.
pub(super) fn all(plan: &Blueprint, draft: &Draft, sites: &[Site]) -> Vec<Seed> {
    let mut sower = Sower { floor: &plan.floor, spacing: plan.spacing, ranked: Vec::new() };
    for door in sites.iter().filter(|site| site.kind == Kind::Door) {
        sower.porches(draft.at(door.node), (door.span[1] - door.span[0]).normalize_or_zero(), 0.0);
    }
    let mesh = &plan.floor.mesh;
    for wall in mesh.walls() {
        let Some((next, outward)) = corner_after(mesh, wall) else { continue };
        let ([earlier, corner], [_, further]) = (mesh.ends(wall), mesh.ends(next));
        sower.corner(corner, outward, corner.distance(earlier).max(corner.distance(further)), plan.placement);
        if plan.placement == Placement::Openings {
            for across in [normal(mesh, wall), outward, normal(mesh, next)] {
                sower.opening(corner, across, 1.0);
            }
            if corner_after(mesh, next).is_some() {
                // The middle of a jamb is a better place than its edges.
                sower.opening(corner.midpoint(further), normal(mesh, next), 0.99);
            }
        }
    }
    sower.lattice();
    sower.ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    sower.ranked.into_iter().map(|(_, seed)| seed).collect()
}

/// The unit vector from a wall into free space.
fn normal(mesh: &NavMesh, wall: Edge) -> DVec2 {
    let [from, to] = mesh.ends(wall);
    (to - from).normalize_or_zero().perp()
}

/// If a wall ends in a corner that juts into free space, the next wall and the way that the corner points.
fn corner_after(mesh: &NavMesh, wall: Edge) -> Option<(Edge, DVec2)> {
    let next = mesh.fan(wall.next(), Side::Left).last()?;
    let (before, after) = (normal(mesh, wall), normal(mesh, next));
    let outward = (before + after + (after - before).perp()).try_normalize()?;
    (before.perp_dot(after) < -1e-9).then_some((next, outward))
}

struct Sower<'a> {
    floor: &'a Floor,
    spacing: f64,
    ranked: Vec<(f64, Seed)>,
}

impl Sower<'_> {
    /// How far it is from a point of a wall to the next wall, up to the spacing.
    fn ray(&self, from: DVec2, way: DVec2) -> f64 {
        self.floor.reach(from + way * (1e-3 * self.floor.stride), from + way * self.spacing).distance(from)
    }

    fn opening(&mut self, from: DVec2, across: DVec2, preference: f64) {
        let (gap, stride) = (self.ray(from, across), self.floor.stride);
        if gap < 0.99 * self.spacing {
            let (at, width) = (self.floor.tidy(from + across * gap / 2.0), gap + 2.0 * self.floor.radius);
            let berth = (0.9 * gap).max(2.5 * stride).min(0.6 * self.spacing);
            let seed = Seed::new(at, Origin::Opening(width), berth, 0.4 * gap);
            self.ranked.push((preference * width, seed));
            if width <= DOORWAY * stride {
                self.porches(at, across, DOORWAY * stride);
            }
        }
    }

    fn porches(&mut self, door: DVec2, across: DVec2, rank: f64) {
        let stride = self.floor.stride;
        for at in [1.0, -1.0].map(|side| self.floor.tidy(door + across.perp() * side * PORCH * stride)) {
            if self.floor.mesh.sees(door, at) {
                let seed = Seed::new(at, Origin::Porch(door), 3.0 * stride, 1.5 * stride);
                self.ranked.push((rank, seed));
            }
        }
    }

    /// Corners between short walls come first, which gives a rounded corner its node in the middle.
    fn corner(&mut self, corner: DVec2, outward: DVec2, longer_wall: f64, placement: Placement) {
        let (usual, berth, facing) = match placement {
            Placement::Openings => (2.5, 4.5, DVec2::ZERO),
            Placement::Corners => (0.4, 2.0, outward),
        };
        let off = (usual * self.floor.stride).min(self.ray(corner, outward) / 2.0);
        let berth = (berth * self.floor.stride).min(0.6 * self.spacing);
        let seed = Seed::new(self.floor.tidy(corner + outward * off), Origin::Corner, berth, 0.6 * off);
        let rank = self.spacing + self.floor.widest() + f64::from(u8::from(longer_wall > self.floor.radius));
        self.ranked.push((rank, Seed { facing, ..seed }));
    }

    fn lattice(&mut self) {
        let (bounds, pitch) = (self.floor.mesh.bounds(), self.spacing * dvec2(1.0, 0.75f64.sqrt()));
        let half = (bounds.size() / 2.0 / pitch).ceil().as_ivec2();
        let (berth, clearance) = (0.7 * self.spacing, (2.0 * self.floor.stride).min(self.spacing / 4.0));
        for row in -half.y..=half.y {
            for column in -half.x..=half.x {
                let cell = dvec2(f64::from(column) + f64::from(row & 1) / 2.0, f64::from(row));
                let at = self.floor.tidy(bounds.center() + cell * pitch);
                self.ranked.push((f64::INFINITY, Seed::new(at, Origin::Open, berth, clearance)));
            }
        }
    }
}
