//! A level's solids together, and queries on their exact geometry.

use glam::DVec3;

use super::{Bvh, Form, Ray, Solid, transformed};
use crate::geometry::Bounds3;

/// Bounds and the solids in them. Solids may reach beyond the bounds.
///
/// ```
/// use navlab::geometry::Bounds3;
/// use navlab::glam::DVec3;
/// use navlab::space::{Solid, Space};
///
/// let bounds = Bounds3 { min: DVec3::ZERO, max: DVec3::splat(10.0) };
/// let space = Space::new(bounds, vec![Solid::sphere(DVec3::splat(5.0), 2.0)]);
/// assert_eq!(space.distance(DVec3::new(5.0, 9.0, 5.0), f64::INFINITY), 2.0);
/// assert!(!space.is_clear(DVec3::ZERO, DVec3::splat(10.0), 0.5));
/// ```
#[derive(Clone, Debug)]
pub struct Space {
    bounds: Bounds3,
    solids: Vec<Solid>,
    extents: Vec<Bounds3>,
    tree: Bvh,
}

impl Space {
    /// Indexes the solids.
    pub fn new(bounds: Bounds3, solids: Vec<Solid>) -> Self {
        let extents: Vec<_> = solids.iter().map(Solid::bounds).collect();
        Self { bounds, solids, tree: Bvh::new(&extents), extents }
    }

    /// The box that agents keep within.
    pub fn bounds(&self) -> Bounds3 {
        self.bounds
    }

    /// The solids, in the order given.
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// Whether any solid moves.
    pub fn has_motion(&self) -> bool {
        self.solids.iter().any(|solid| solid.motion.is_some())
    }

    /// The level as it stands after some seconds.
    pub fn after(&self, seconds: f64) -> Self {
        let moved = |solid: &Solid| {
            let pose = solid.motion.map_or(solid.pose, |motion| motion.pose(solid.pose, seconds));
            Solid { pose, ..solid.clone() }
        };
        Self::new(self.bounds, self.solids.iter().map(moved).collect())
    }

    /// The level with only some of its solids.
    pub fn filtered(&self, keep: impl Fn(&Solid) -> bool) -> Self {
        Self::new(self.bounds, self.solids.iter().filter(|solid| keep(solid)).cloned().collect())
    }

    /// Hands over each solid whose bounds overlap a region, with its number.
    #[inline]
    pub fn solids_in<'a>(&'a self, region: Bounds3, mut each: impl FnMut(usize, &'a Solid)) {
        self.tree.near(region, |item| {
            if self.extents[item as usize].overlaps(region) {
                each(item as usize, &self.solids[item as usize]);
            }
        });
    }

    /// The first solid that a ray meets among those that `count`, and the t at which it does.
    pub fn cast(&self, ray: Ray, counts: impl Fn(&Solid) -> bool) -> Option<(usize, f64)> {
        let meets = |item: u32, limit| {
            let solid = Some(&self.solids[item as usize]).filter(|solid| counts(solid));
            solid.and_then(|solid| solid.cast(ray, limit)).unwrap_or(f64::INFINITY)
        };
        self.tree.least(f64::INFINITY, |bounds| ray.entry(bounds), meets).map(|(item, t)| (item as usize, t))
    }

    /// The first solid that can be seen along a ray, and the t at which it is. The ray passes through no-fly zones and
    /// through terrain that has been dug away, and meets a hollow on its far side.
    pub fn first_seen(&self, ray: Ray) -> Option<(usize, f64)> {
        let (hair, mut passed) = (1e-7 * self.bounds.extent() / ray.direction.length(), 0.0);
        // A ray crosses the surface of one hollow or another only so many times.
        for _ in 0..32 {
            let (index, t) = self.cast(Ray { origin: ray.at(passed), ..ray }, |solid| !solid.flags.no_fly)?;
            let (solid, beyond) = (&self.solids[index], ray.at(passed + t + hair));
            let is_open = match solid.form {
                Form::Heights(_) => self.is_dug(beyond),
                _ => solid.is_hollow() && (self.is_dug(beyond) || !self.contains(beyond)),
            };
            if !is_open {
                return Some((index, passed + t));
            }
            passed += t + hair;
        }
        None
    }

    /// Where a ray meets the first solid that can be seen, or else the plane of the floor.
    pub fn pointed_at(&self, ray: Ray) -> Option<DVec3> {
        self.first_seen(ray).map(|(_, t)| t).or_else(|| ray.on_plane(self.bounds.min, DVec3::Y)).map(|t| ray.at(t))
    }

    /// Whether an underground solid has dug the terrain away at a point.
    pub fn is_dug(&self, at: DVec3) -> bool {
        let mut is_dug = false;
        self.solids_in(Bounds3::around([at]), |_, solid| is_dug |= solid.digs(at));
        is_dug
    }

    /// The distance to the nearest obstacle's surface, or `limit` if that is less. The bounds do not count.
    pub fn distance(&self, at: DVec3, limit: f64) -> f64 {
        let to_solid = |item: u32, limit| match &self.solids[item as usize] {
            solid if solid.is_hollow() => limit,
            solid => solid.distance(at, limit),
        };
        self.tree.least(limit, |bounds| bounds.nearest(at).distance(at), to_solid).map_or(limit, |(_, least)| least)
    }

    /// Whether a point is inside an obstacle.
    pub fn contains(&self, at: DVec3) -> bool {
        let mut inside = false;
        self.solids_in(Bounds3::around([at]), |_, solid| inside = inside || (!solid.is_hollow() && solid.contains(at)));
        inside
    }

    /// Whether a ball can move in a straight line without touching a surface. A way that only grazes one is refused.
    pub fn is_clear(&self, from: DVec3, to: DVec3, radius: f64) -> bool {
        let (length, mut gone) = (from.distance(to), 0.0);
        let graze = (radius * 0.01).max(length * 1e-4);
        // Nothing is nearer than the nearest surface, so the ball can safely leap that far.
        loop {
            let at = from + (to - from).normalize_or_zero() * gone;
            let room = self.distance(at, radius + length + graze) - radius;
            gone += room;
            if gone >= length || room < graze || gone.is_nan() {
                return gone >= length;
            }
        }
    }

    /// Regions that cover everything that differs from an earlier state of the level, its bounds aside.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Bounds3> {
        // Matching from the end too keeps one insertion or deletion from shifting every later solid.
        let tail = self.solids.iter().rev().zip(earlier.solids.iter().rev()).take_while(|(a, b)| a == b).count();
        let (now, before) = (&self.solids[..self.solids.len() - tail], &earlier.solids[..earlier.solids.len() - tail]);
        let mut changes = Vec::new();
        for index in 0..now.len().max(before.len()) {
            let (new, old) = (now.get(index), before.get(index));
            if new != old {
                match new.zip(old).and_then(|(new, old)| sculpted(new, old)) {
                    Some(region) => changes.push(region),
                    None => changes.extend(new.into_iter().chain(old).map(Solid::bounds)),
                }
            }
        }
        changes.retain(|region| !region.is_empty());
        changes
    }
}

/// Where two states of one terrain differ, if only their heights do.
fn sculpted(new: &Solid, old: &Solid) -> Option<Bounds3> {
    match (&new.form, &old.form) {
        (Form::Heights(a), Form::Heights(b)) if (new.pose, new.flags) == (old.pose, old.flags) => {
            Some(transformed(a.difference(b)?, new.pose.level_from_form()))
        }
        _ => None,
    }
}
