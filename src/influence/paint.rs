//! The brush. A scene keeps the strokes, which are small and suit any cell size, and the cells are made from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::tiles::{ONE, Tiles, block};
use super::{Ground, LayerName, THREAT, Template};
use crate::geometry::{Bounds2, nearest_on_segment};

/// One drag of the brush. Where it crosses itself it counts once.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    /// The layer's team. Left out, the layer is neutral: every team's enemy.
    pub team: Option<u8>,
    /// The layer's kind. Left out, `threat`.
    pub kind: Option<String>,
    /// The brush's radius.
    pub size: f64,
    /// What it adds: danger if positive, attraction if negative. Left out, 1.
    pub strength: Option<f64>,
    /// The share of the radius over which it fades out. Left out, [`Stroke::SOFTNESS`].
    pub softness: Option<f64>,
    /// Whether it rubs the layer's paint out instead.
    pub erase: Option<bool>,
    /// The line that the brush followed.
    pub points: Vec<DVec2>,
}

impl Stroke {
    /// The softness of a stroke that gives none.
    pub const SOFTNESS: f64 = 0.7;

    /// The layer that it is painted into.
    pub fn layer(&self) -> LayerName {
        LayerName { team: self.team, kind: self.kind.clone().unwrap_or_else(|| THREAT.into()) }
    }

    /// How fully the brush covers a point this far from its line.
    fn cover(&self, gap: f64) -> f64 {
        let rim = (self.size * self.softness.unwrap_or(Self::SOFTNESS)).max(f64::MIN_POSITIVE);
        let depth = ((self.size - gap) / rim).clamp(0.0, 1.0);
        depth * depth * (3.0 - 2.0 * depth)
    }

    fn paint(&self, ground: &Ground, tiles: &mut Tiles) {
        let mut covered = Tiles::new(ground.size());
        let legs = self.points.windows(2).map(|leg| [leg[0], leg[1]]).chain(self.points.first().map(|at| [*at; 2]));
        for leg in legs {
            let near = Bounds2::around(leg).grown(self.size);
            for cell in
                block(ground.cell_under(near.min), ground.cell_under(near.max)).filter(|cell| ground.is_valid(*cell))
            {
                let center = ground.center(cell);
                let cover = (self.cover(nearest_on_segment(leg, center).distance(center)) * f64::from(ONE)) as i32;
                covered.change(cell, |known| known.max(cover));
            }
        }
        let strength = self.strength.unwrap_or(1.0).clamp(-Template::MAX_STRENGTH, Template::MAX_STRENGTH);
        for (cell, cover) in covered.cells() {
            tiles.change(cell, |value| match self.erase {
                Some(true) => (f64::from(value) * (1.0 - f64::from(cover) / f64::from(ONE))) as i32,
                _ => value.saturating_add((f64::from(cover) * strength) as i32),
            });
        }
    }
}

type Grids = BTreeMap<LayerName, Arc<Tiles>>;

/// Strokes as cells.
#[derive(Clone, Debug, Default)]
pub struct Painting {
    strokes: Vec<Stroke>,
    grids: Grids,
    /// The cells without the last stroke, which may still be growing.
    before_last: Grids,
}

impl Painting {
    /// Paints strokes in order on the valid cells of a ground.
    pub fn new(ground: &Ground, strokes: &[Stroke]) -> Self {
        Self::default().revised(ground, strokes)
    }

    /// The same for the ground that this was painted on, redoing only the last stroke if the others are as they were.
    pub fn revised(&self, ground: &Ground, strokes: &[Stroke]) -> Self {
        let same = self.strokes.iter().zip(strokes).take_while(|(old, new)| old == new).count();
        let (done, mut grids) = match self.strokes.len() - same {
            0 if same == strokes.len() => return self.clone(),
            0 => (same, self.grids.clone()),
            1 if same < strokes.len() => (same, self.before_last.clone()),
            _ => (0, Grids::new()),
        };
        let mut before_last = Grids::new();
        for (index, stroke) in strokes.iter().enumerate().skip(done) {
            if index + 1 == strokes.len() {
                before_last = grids.clone();
            }
            let tiles = grids.entry(stroke.layer()).or_insert_with(|| Arc::new(Tiles::new(ground.size())));
            stroke.paint(ground, Arc::make_mut(tiles));
        }
        Self { strokes: strokes.to_vec(), grids, before_last }
    }

    /// The paint in one cell of a layer.
    pub fn value(&self, layer: &LayerName, cell: IVec2) -> f32 {
        self.grids.get(layer).map_or(0.0, |tiles| tiles.get(cell) as f32 / ONE)
    }

    pub(super) fn grids(&self) -> impl Iterator<Item = (&LayerName, &Tiles)> {
        self.grids.iter().map(|(name, tiles)| (name, &**tiles))
    }
}
