//! Redoes only the part of a mesh that an edit can change.
//!
//! A triangle stays Delaunay unless the change lies in its circumcircle. So the triangles whose circles meet the
//! changed area are cut out, and the hole, with the walls that went taken away and those that came put in, is
//! triangulated alone. The triangulation of a set of walls is unique, so the result is the mesh that a full build would
//! give.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;

use super::assemble::Inherited;
use super::{Edge, NavMesh, Triangles};
use crate::geometry::{Bounds2, circumcircle, edges};

/// A point's bits, to look it up by.
type Key = [u64; 2];

fn key(at: DVec2) -> Key {
    (at + 0.0).to_array().map(f64::to_bits)
}

fn walls_of(rings: &[Vec<DVec2>]) -> BTreeSet<[Key; 2]> {
    rings.iter().flat_map(|ring| edges(ring)).map(|wall| wall.map(key)).collect()
}

/// The part of an earlier mesh that is redone.
#[derive(Debug)]
pub(super) struct Hole {
    pub mesh: Arc<NavMesh>,
    /// What the mesh was made from, triangle for triangle.
    source: Arc<Triangles>,
    pub triangles: BTreeSet<u32>,
}

impl Hole {
    /// The triangles whose circumcircles meet these areas, as far as they can be reached from there.
    pub fn cut(mesh: &Arc<NavMesh>, source: &Arc<Triangles>, areas: &[Bounds2]) -> Self {
        let mut triangles = BTreeSet::new();
        for area in areas {
            let is_touched = |triangle: &u32| {
                let (center, radius) = circumcircle(mesh.triangle(*triangle));
                // The margin covers rounding, and the shear that the triangulation works under.
                area.nearest(center).distance(center) <= radius * 1.0001
            };
            let corners = area.corners();
            let mut stack: Vec<_> =
                mesh.grid.cells_under(&corners, 0.0).flat_map(|cell| mesh.grid.items(cell)).copied().collect();
            let mut found = BTreeSet::new();
            while let Some(triangle) = stack.pop() {
                if is_touched(&triangle) && found.insert(triangle) {
                    stack.extend(mesh.neighbours(triangle));
                }
            }
            triangles.append(&mut found);
        }
        Self { mesh: Arc::clone(mesh), source: Arc::clone(source), triangles }
    }

    /// The border of what has to be triangulated, given the outlines near the change before and after it.
    ///
    /// `None` if the mesh's walls in the changed areas are not simply those outlines, as where a corner touches an
    /// edge.
    pub fn border(&self, areas: &[Bounds2], before: &[Vec<DVec2>], after: &[Vec<DVec2>]) -> Option<Vec<[DVec2; 2]>> {
        let (mesh, before, after) = (&self.mesh, walls_of(before), walls_of(after));
        let is_rim = |edge: &Edge| mesh.twin(*edge).is_none_or(|twin| !self.triangles.contains(&twin.triangle()));
        let rim = self.triangles.iter().copied().flat_map(Edge::of).filter(is_rim);
        let mut walls = rim.clone().filter(|edge| mesh.twin(*edge).is_none()).map(|wall| mesh.ends(wall));
        let is_changed = |at: &DVec2| areas.iter().any(|area| area.contains(*at));
        let mut border: BTreeSet<_> = rim.map(|edge| mesh.ends(edge).map(key)).collect();
        let is_plain = walls.all(|wall| !wall.iter().any(is_changed) || before.contains(&wall.map(key)));
        (is_plain && before.difference(&after).all(|gone| border.remove(gone))).then(|| {
            border
                .iter()
                .chain(after.difference(&before))
                .map(|wall| wall.map(|at| at.map(f64::from_bits).into()))
                .collect()
        })
    }

    /// The earlier triangles with these in place of the hole, and what the new mesh can take over.
    pub fn filled(&self, patch: &Triangles) -> (Triangles, Inherited) {
        let mut vertices = self.source.vertices.clone();
        let corners = self.triangles.iter().flat_map(|triangle| self.source.triangles[*triangle as usize]);
        let known: BTreeMap<_, _> = corners.map(|vertex| (key(vertices[vertex as usize]), vertex)).collect();
        let number = |at: &DVec2| {
            known.get(&key(*at)).copied().unwrap_or_else(|| {
                vertices.push(*at);
                vertices.len() as u32 - 1
            })
        };
        let numbers: Vec<_> = patch.vertices.iter().map(number).collect();
        let mut is_kept = vec![true; self.source.triangles.len()];
        for triangle in &self.triangles {
            is_kept[*triangle as usize] = false;
        }
        let kept =
            self.source.triangles.iter().zip(&is_kept).filter_map(|(corners, is_kept)| is_kept.then_some(*corners));
        let triangles =
            kept.chain(patch.triangles.iter().map(|corners| corners.map(|vertex| numbers[vertex as usize]))).collect();

        let (whole, places) = Triangles { vertices, triangles, ..Triangles::default() }.in_order(self.mesh.bounds);
        let mut places = places.into_iter();
        let moved: Vec<_> = is_kept.into_iter().map(|is_kept| if is_kept { places.next() } else { None }).collect();
        let added: Vec<_> = places.zip(patch.triangles.iter().map(|corners| patch.place(*corners))).collect();
        (whole, self.inherited(&moved, &added))
    }

    /// Given each earlier triangle's new number, and the new triangles.
    fn inherited(&self, moved: &[Option<u32>], added: &[(u32, [DVec2; 3])]) -> Inherited {
        let mesh = &self.mesh;
        let mut twins = vec![[Edge::NONE; 3]; moved.len() - self.triangles.len() + added.len()];
        let renumbered = |twin: Edge| Some(Edge::of(moved[twin.triangle() as usize]?)[twin.slot()]);
        for (old, new) in (0..).zip(moved).filter_map(|(old, new)| Some((old, (*new)?))) {
            twins[new as usize] = Edge::of(old).map(|edge| mesh.twin(edge).and_then(renumbered).unwrap_or(Edge::NONE));
        }
        let rim = self.triangles.iter().flat_map(|gone| mesh.neighbours(*gone)).filter_map(|old| moved[old as usize]);
        let loose: BTreeSet<_> = rim.chain(added.iter().map(|(new, _)| *new)).collect();
        Inherited { grid: mesh.grid.edited(moved, added, mesh.tolerance()), twins, loose: loose.into_iter().collect() }
    }
}
