//! A square of columns, with every surface found in them and what became of it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::Filter;
use super::settings::TILE;
use crate::machine::Sketch;

/// Stands for no surface and no patch.
pub(super) const NONE: u16 = u16::MAX;
/// The four ways to step. Each is opposite the one two places on.
pub(super) const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The top of something solid in one column. Heights are in column space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Surface {
    /// Where feet would be, in the middle of the column.
    pub y: f32,
    /// The lowest and highest that the solid stuff reaches, and where the next begins.
    pub bottom: f32,
    pub top: f32,
    pub ceiling: f32,
    /// For each of [`STEPS`], the surface that it leads to. It may have been refused since.
    pub next: [u16; 4],
    pub patch: u16,
    /// Its column, within the tile and its border.
    pub column: [u8; 2],
    pub is_gentle: bool,
    pub refused: Option<Filter>,
}

/// A square of walkable surfaces, all joined, with a node in the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Patch {
    /// Its surface of least x and z, and the one under its node.
    pub corner: u16,
    pub middle: u16,
    /// Its side, in columns.
    pub size: u8,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tile {
    /// The first column of its border, that border's width, and the side of the whole.
    pub origin: IVec2,
    pub border: i32,
    pub side: i32,
    /// Column `c`, counted row by row, has the surfaces `starts[c]..starts[c + 1]`, from the lowest up.
    pub starts: Vec<u16>,
    pub surfaces: Vec<Surface>,
    pub patches: Vec<Patch>,
    /// Its picture, until it changes.
    pub sketch: OnceLock<Arc<Sketch>>,
}

impl PartialEq for Tile {
    fn eq(&self, other: &Self) -> bool {
        (&self.surfaces, &self.patches) == (&other.surfaces, &other.patches)
    }
}

impl Tile {
    /// The surfaces in one of the level's columns, which must be in the tile or its border.
    #[inline]
    pub fn surfaces_in(&self, column: IVec2) -> Range<usize> {
        let at = column - self.origin;
        let index = (at.y * self.side + at.x) as usize;
        self.starts.get(index..index + 2).map_or(0..0, |ends| ends[0].into()..ends[1].into())
    }

    /// A surface's column in the level.
    #[inline]
    pub fn column_of(&self, surface: &Surface) -> IVec2 {
        self.origin + IVec2::from(surface.column.map(i32::from))
    }

    /// Whether a surface is the tile's own, and not in its border.
    #[inline]
    pub fn owns(&self, surface: &Surface) -> bool {
        surface.column.iter().all(|at| (self.border..self.border + TILE).contains(&i32::from(*at)))
    }

    /// Its own surfaces, numbered.
    pub fn own(&self) -> impl Iterator<Item = (u16, &Surface)> {
        (0..NONE).zip(&self.surfaces).filter(|(_, surface)| self.owns(surface))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.starts[..])
            + size_of_val(&self.surfaces[..])
            + size_of_val(&self.patches[..])
    }
}
