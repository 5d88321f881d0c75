//! Points that can be added one at a time, and found by nearness.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};

use crate::geometry::Bounds2;

#[derive(Clone, Debug)]
pub(super) struct NodeIndex {
    pub points: Vec<DVec2>,
    bounds: Bounds2,
    side: f64,
    /// Each point's row, column and number.
    cells: BTreeSet<(i32, i32, u32)>,
}

impl NodeIndex {
    /// An empty index that suits searches of about this radius.
    pub fn new(bounds: Bounds2, radius: f64) -> Self {
        let side = (radius / 2.0).max(bounds.extent() / 1024.0);
        Self { points: Vec::new(), bounds, side, cells: BTreeSet::new() }
    }

    pub fn push(&mut self, at: DVec2) -> u32 {
        let (cell, number) = (self.cell(at), self.points.len() as u32);
        self.cells.insert((cell.y, cell.x, number));
        self.points.push(at);
        number
    }

    /// The points within `radius`, each with its distance.
    pub fn within(&self, at: DVec2, radius: f64) -> impl Iterator<Item = (u32, f64)> {
        let (low, high) = (self.cell(at - radius), self.cell(at + radius));
        let rows = (low.y..=high.y).flat_map(move |row| self.cells.range((row, low.x, 0)..=(row, high.x, u32::MAX)));
        let measured = rows.map(move |(_, _, point)| (*point, self.points[*point as usize].distance(at)));
        measured.filter(move |(_, distance)| *distance <= radius)
    }

    /// The `count` nearest points that are `wanted`, nearest first.
    pub fn nearest(&self, at: DVec2, count: usize, wanted: impl Fn(u32) -> bool) -> Vec<u32> {
        let furthest = self.bounds.nearest(at).distance(at) + self.bounds.size().length();
        let mut radius = self.side;
        loop {
            let mut found: Vec<_> = self.within(at, radius).filter(|(point, _)| wanted(*point)).collect();
            if found.len() >= count || radius >= furthest || furthest.is_nan() {
                found.sort_by(|a, b| a.1.total_cmp(&b.1));
                return found.into_iter().take(count).map(|(point, _)| point).collect();
            }
            radius *= 2.0;
        }
    }

    fn cell(&self, at: DVec2) -> IVec2 {
        ((self.bounds.nearest(at) - self.bounds.min) / self.side).as_ivec2()
    }
}
