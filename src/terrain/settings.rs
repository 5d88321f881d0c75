//! What a ground graph is made for, and the columns that it is made on.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::geometry::Bounds3;

/// The side of a tile, in columns. A tile is generated from the solids alone, so it is what an edit redoes.
pub(super) const TILE: i32 = 32;
/// The most columns in a level, and along one side.
const MAX_COLUMNS: f64 = 4096.0 * 4096.0;
const MAX_SIDE: f64 = 65536.0;
/// The most columns that the agent's radius may span.
const MAX_REACH: f64 = 16.0;

/// The body that is to walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// How far it keeps from walls and edges.
    pub radius: f64,
    /// The headroom that it needs.
    pub height: f64,
    /// The highest step that it takes, up or down.
    pub climb: f64,
    /// The steepest ground that it stands on, in degrees.
    pub slope: f64,
}

impl Agent {
    /// A person with room for their elbows, in metres.
    pub const HUMAN: Self = Self { radius: 0.6, height: 2.0, climb: 0.9, slope: 45.0 };
}

/// A reason why a surface gets no node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Filter {
    /// It is too steep.
    Steep,
    /// Something is too close above it.
    Headroom,
    /// It is under the terrain, and in no underground solid.
    UnderTerrain,
    /// It is in, on or beside a blocker.
    Blocker,
    /// It is within the agent's radius of a wall, a drop or a refused surface.
    Edge,
    /// It is inside a solid.
    Inside,
}

impl Filter {
    /// All of them, in the order in which they are applied.
    pub const ALL: [Self; 6] =
        [Self::Steep, Self::Headroom, Self::UnderTerrain, Self::Blocker, Self::Edge, Self::Inside];

    /// What is wrong with a surface that it refuses.
    pub const fn title(self) -> &'static str {
        ["Too steep", "Low headroom", "Under terrain", "In a blocker", "Near an edge", "Inside a solid"][self as usize]
    }
}

/// A tempting shortcut that fails on real levels, to be switched on and watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Naive {
    /// Find the ground with one ray cast down from head height.
    HeadRay,
    /// Find it with one ray from the sky.
    SkyRay,
    /// Link whatever can be seen at eye level.
    SightLinks,
    /// Start at the node nearest to the body's middle, and search without asking about islands.
    NearestNode,
    /// Start at the node that is nearest when seen from above, and search likewise.
    NearestFromAbove,
}

/// Everything that a ground graph depends on but the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundSettings {
    /// Who walks.
    pub agent: Agent,
    /// The side of a column.
    pub cell: f64,
    /// The furthest apart that nodes are in the open. It is rounded down to a power of two columns, at most 32.
    pub spacing: f64,
    /// Whether the bottom of the bounds is a floor.
    pub floor: bool,
    /// Whether each of [`Filter::ALL`] is applied.
    pub filters: [bool; 6],
    /// The shortcut that is taken, if any.
    pub naive: Option<Naive>,
}

impl GroundSettings {
    /// Every filter and no shortcut, with nodes up to eight columns apart.
    pub fn new(agent: Agent, cell: f64) -> Self {
        Self { agent, cell, spacing: 8.0 * cell, floor: false, filters: [true; 6], naive: None }
    }

    /// Whether a filter is applied.
    #[inline]
    pub fn applies(&self, filter: Filter) -> bool {
        self.filters[filter as usize] && !(filter == Filter::Inside && self.naive == Some(Naive::HeadRay))
    }

    /// The agent's radius in columns, less a hair so that a whole number does not round up.
    pub(super) fn reach(&self) -> f64 {
        if self.applies(Filter::Edge) { (self.agent.radius / self.cell - 1e-6).max(0.0) } else { 0.0 }
    }

    /// The side of the largest patch, in columns.
    pub(super) fn widest(&self) -> i32 {
        1 << ((self.spacing / self.cell + 1e-6) as i32).clamp(1, TILE).ilog2()
    }
}

/// Why no ground graph can be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum GroundError {
    /// Something is negative or not a number, or the cell is 0.
    #[error("the cell must be positive, the agent's sizes must not be negative, and the bounds must be finite")]
    Invalid,
    /// There would be too many columns, in all or across the agent.
    #[error("a cell of {cell} is too small for these bounds and this radius: use at least {least:.3e}")]
    TooFine {
        /// The cell that was asked for.
        cell: f64,
        /// About the smallest that would do.
        least: f64,
    },
}

/// The columns over a level. *Column space* measures x and z in columns from the low corner of the bounds, and y in the
/// level's units from their bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Columns {
    pub(super) bounds: Bounds3,
    pub(super) cell: f64,
    pub(super) count: IVec2,
    pub(super) tiles: IVec2,
    /// How many columns beyond its own a tile scans, to know its edges.
    pub(super) border: i32,
}

impl Columns {
    /// The whole columns that fit in the bounds.
    pub fn new(bounds: Bounds3, settings: &GroundSettings) -> Result<Self, GroundError> {
        let (Agent { radius, height, climb, slope }, cell, size) = (settings.agent, settings.cell, bounds.size());
        if cell == 0.0
            || [radius, height, climb, slope, cell, size.x, size.y, size.z]
                .iter()
                .any(|value| !(0.0..f64::INFINITY).contains(value))
        {
            return Err(GroundError::Invalid);
        }
        let least =
            (size.x * size.z / MAX_COLUMNS).sqrt().max(size.xz().max_element() / MAX_SIDE).max(radius / MAX_REACH);
        if cell < least {
            return Err(GroundError::TooFine { cell, least: least * 1.01 });
        }
        let count = (size.xz() / cell + 1e-6).as_ivec2();
        Ok(Self {
            bounds,
            cell,
            count,
            tiles: (count + TILE - 1) / TILE,
            border: (settings.reach().ceil() as i32).max(1),
        })
    }

    /// The number of columns along x and z.
    pub fn count(&self) -> IVec2 {
        self.count
    }

    #[inline]
    pub(super) fn to_columns(self, at: DVec3) -> DVec3 {
        (at - self.bounds.min) / DVec3::new(self.cell, 1.0, self.cell)
    }

    #[inline]
    pub(super) fn to_level(self, at: DVec2, y: f32) -> DVec3 {
        self.bounds.min + DVec3::new(at.x * self.cell, y.into(), at.y * self.cell)
    }

    pub(super) fn tile_count(&self) -> usize {
        self.tiles.element_product() as usize
    }

    /// The tile that owns a column.
    #[inline]
    pub(super) fn tile_at(&self, column: IVec2) -> Option<usize> {
        column
            .as_uvec2()
            .cmplt(self.count.as_uvec2())
            .all()
            .then(|| (column.y / TILE * self.tiles.x + column.x / TILE) as usize)
    }

    /// A tile's first column.
    pub(super) fn corner(&self, tile: usize) -> IVec2 {
        IVec2::new(tile as i32 % self.tiles.x, tile as i32 / self.tiles.x) * TILE
    }

    /// The space over a tile and a margin of columns round it.
    pub(super) fn region(&self, tile: usize, margin: i32) -> Bounds3 {
        let (low, high) = (self.corner(tile) - margin, (self.corner(tile) + TILE).min(self.count) + margin);
        Bounds3 {
            min: self.to_level(low.as_dvec2(), 0.0),
            max: DVec3 { y: self.bounds.max.y, ..self.to_level(high.as_dvec2(), 0.0) },
        }
    }
}
