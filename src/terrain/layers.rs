//! The layers that the terrain machines draw on, and the picture of a ground.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::tile::{Surface, Tile};
use super::{Filter, Ground};
use crate::machine::{Layer, Role, Sketch};

/// The solid stretches that the scan finds in each column.
pub const SCAN: Layer = Layer::new("Scan", Role::Current);
/// Surfaces that no filter has refused so far.
pub const SURFACES: Layer = Layer::new("Surfaces", Role::Open);
/// The graph, before its islands are known.
pub const GRAPH: Layer = Layer::new("Graph", Role::Portal).weight(50).opacity(70);
/// Links below the terrain. Their role is one that shows through it.
pub const UNDERGROUND: Layer = Layer::new("Underground", Role::Right).weight(55);
/// What a search has been through.
pub const SEARCHED: Layer = Layer::new("Searched", Role::Parent);
/// What it has still to look at.
pub const OPEN: Layer = Layer::new("Open", Role::Good).weight(70);
/// A*'s path before it is pulled.
pub const JAGGED: Layer = Layer::new("Jagged path", Role::Rough);
/// The result.
pub const PATH: Layer = Layer::new("Path", Role::Path);

/// What a node is called as a [`Subject`](crate::machine::Subject).
pub const NODE: &str = "node";
/// What a surface is called.
pub const SURFACE: &str = "surface";
/// What the walker is called.
pub const WALKER: &str = "walker";

/// The surfaces that a filter has refused.
pub const fn refused(filter: Filter) -> Layer {
    const ROLES: [Role; 6] = [Role::Bad, Role::Current, Role::Right, Role::Left, Role::Rough, Role::Selected];
    Layer::new(filter.title(), ROLES[filter as usize]).opacity(190)
}

/// One island's nodes and links.
pub fn island(label: u32) -> Layer {
    const COLOURS: [u8; 7] = [1, 0, 4, 5, 2, 6, 3];
    Layer::new("Islands", Role::Series(COLOURS[label as usize % COLOURS.len()])).weight(45).opacity(80)
}

impl Ground {
    /// Lifts what is drawn on the ground clear of it.
    pub(super) fn lifted(&self, at: DVec3) -> DVec3 {
        at + DVec3::Y * self.settings.cell / 2.0
    }

    /// The corners of a surface's square.
    pub(super) fn square(&self, tile: &Tile, surface: &Surface) -> [DVec3; 4] {
        let (corner, y) = (tile.column_of(surface).as_dvec2(), surface.top + self.settings.cell as f32 / 8.0);
        [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|offset| self.columns.to_level(corner + offset, y))
    }

    /// Adds every surface that is refused, or that has no node yet.
    pub(super) fn draw_surfaces(&self, sketch: &mut Sketch) {
        let picture = |tile: &Tile| {
            let mut sketch = Sketch::default();
            for (_, surface) in tile.own().filter(|(_, surface)| surface.refused.is_some() || tile.patches.is_empty()) {
                sketch.on(surface.refused.map_or(SURFACES, refused)).fan(&self.square(tile, surface));
            }
            Arc::new(sketch)
        };
        for tile in &self.tiles {
            sketch.include(tile.sketch.get_or_init(|| picture(tile)));
        }
    }

    /// Adds the nodes and the links that there are so far.
    pub(super) fn draw_graph(&self, sketch: &mut Sketch) {
        // The largest island keeps the first colour, however an edit renumbers them.
        let mainland = self.largest_island();
        let has_cellars = self.space.solids().iter().any(|solid| solid.flags.underground);
        for (id, node) in (0..).zip(self.nodes()) {
            let colour = |label: u32| island(if Some(label) == mainland { 0 } else { 1 + label % 6 });
            let (layer, from) = (self.island(id).map_or(GRAPH, colour), self.lifted(node.position));
            // The smallest nodes line every edge, where dots of one size would run together.
            sketch.on(layer.weight([20, 30, 40, 49][node.size.ilog2().min(3) as usize])).dot(from);
            let later = self.linked(id).iter().filter(|other| **other > id);
            let links = later.map(|other| [from, self.lifted(self.nodes[*other as usize].position)]);
            let is_underground = has_cellars && self.space.is_dug(from) && self.space.contains(from);
            sketch.on(if is_underground { UNDERGROUND } else { layer.opacity(65) }).segments(links);
        }
    }

    /// Its refused surfaces, nodes and links.
    pub fn sketch(&self) -> &Arc<Sketch> {
        self.sketch.get_or_init(|| {
            let mut sketch = Sketch::default();
            self.draw_surfaces(&mut sketch);
            self.draw_graph(&mut sketch);
            Arc::new(sketch)
        })
    }
}
