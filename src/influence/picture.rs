//! Layers as heat maps, and their contours.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::tiles::{ONE, block, index_in};
use super::{Ground, LayerName, Maps};
use crate::machine::{HeatMap, Layer, Probe, Role, Subject, View};

/// What a cell is called as a [`Subject`].
pub const CELL: &str = "cell";
pub(super) const HEAT: Layer = Layer::new("Heat map", Role::Field);
/// A picture of a whole level takes every so many cells, so that it has no more than this in a row.
const WIDEST: u32 = 512;
/// The least number of contours between zero and the end of a scale.
const CONTOURS: i32 = 5;

/// Some cells as a heat map that just holds them. With no `range`, the scale runs from zero to their extremes.
pub(super) fn heat_of(
    ground: &Ground,
    cells: impl Iterator<Item = (IVec2, f32)>,
    range: Option<[f32; 2]>,
) -> Arc<HeatMap> {
    let cells: Vec<_> = cells.collect();
    let first = cells.iter().map(|(cell, _)| *cell).reduce(IVec2::min).unwrap_or_default();
    let last = cells.iter().map(|(cell, _)| *cell).fold(first, IVec2::max);
    let size = last - first + 1;
    let mut values = vec![f32::NAN; (size.x * size.y) as usize];
    for (at, value) in cells.iter().filter_map(|(cell, value)| index_in(size, *cell - first).zip(Some(*value))) {
        values[at] = value;
    }
    let range = range.unwrap_or_else(|| match extremes(&values) {
        [0.0, 0.0] => [0.0, 1.0],
        range => range,
    });
    Arc::new(HeatMap { bounds: ground.area(first, last), width: size.x as usize, values, range })
}

/// The least and greatest of some values and zero.
fn extremes(values: &[f32]) -> [f32; 2] {
    values.iter().fold([0.0, 0.0], |[least, most], value| [least.min(*value), most.max(*value)])
}

/// Gives each undrawn cell beside drawn ones the weakest of their values, so that a picture meets a slanted wall
/// smoothly.
fn hem(values: &mut [f32], width: usize) {
    let weakest = |index: usize| {
        let sides = [
            (!index.is_multiple_of(width), index.wrapping_sub(1)),
            (!(index + 1).is_multiple_of(width), index + 1),
            (true, index.wrapping_sub(width)),
            (true, index + width),
        ];
        let drawn =
            sides.into_iter().filter_map(|(exists, side)| values.get(side).filter(|value| exists && !value.is_nan()));
        drawn.min_by(|a, b| a.abs().total_cmp(&b.abs())).map(|value| (index, *value))
    };
    let hemmed: Vec<_> = (0..values.len()).filter(|index| values[*index].is_nan()).filter_map(weakest).collect();
    for (index, value) in hemmed {
        values[index] = value;
    }
}

impl Maps {
    /// The weighted sum of some layers over the whole level.
    pub fn heat_map(&self, weight_of: impl Fn(&LayerName) -> f64) -> HeatMap {
        let ground = self.ground();
        let stride = (ground.size().max_element() as u32).div_ceil(WIDEST).next_power_of_two() as i32;
        let (size, middle) = ((ground.size() + stride - 1) / stride, IVec2::splat(stride / 2));
        let blank = |at: IVec2| if ground.is_valid(at * stride + middle) { 0.0 } else { f32::NAN };
        let mut values: Vec<_> = block(IVec2::ZERO, size - 1).map(blank).collect();
        let mut signed = false;
        for (weight, tiles) in
            self.grids().map(|(name, tiles)| (weight_of(name) as f32, tiles)).filter(|(weight, _)| *weight != 0.0)
        {
            signed |= weight < 0.0;
            for (cell, value) in tiles.cells().filter(|(cell, _)| *cell & (stride - 1) == middle) {
                if let Some(at) = index_in(size, cell >> stride.ilog2()) {
                    values[at] += weight * value as f32 / ONE;
                }
            }
        }
        hem(&mut values, size.x as usize);
        let [least, most] = extremes(&values);
        let top = (10.0 * most.max(-least)).ceil().max(10.0) / 10.0;
        let range = [if signed || least < 0.0 { -top } else { 0.0 }, top];
        HeatMap { bounds: ground.area(IVec2::ZERO, size * stride - 1), width: size.x as usize, values, range }
    }
}

/// Lines of equal value at even steps of a heat map's scale, zero aside, by marching squares.
pub fn contours(heat: &HeatMap) -> Vec<[DVec2; 2]> {
    let (width, spacing) = (heat.width, heat.range[1].log2().floor().exp2() / CONTOURS as f32);
    let side = heat.bounds.size().x / width as f64;
    let mut lines = Vec::new();
    for index in (0..heat.values.len().saturating_sub(width + 1)).filter(|index| (index + 1) % width != 0) {
        let values = [index, index + 1, index + width + 1, index + width].map(|corner| heat.values[corner] / spacing);
        if values.iter().any(|value| value.is_nan()) || values == [values[0]; 4] {
            continue;
        }
        let first = heat.bounds.min + (DVec2::new((index % width) as f64, (index / width) as f64) + 0.5) * side;
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| first + corner * side);
        let [least, most] = [f32::min, f32::max].map(|extreme| values.into_iter().fold(values[0], extreme));
        for level in ((least.ceil() as i32).max(-2 * CONTOURS)..=(most.floor() as i32).min(2 * CONTOURS))
            .filter(|level| *level != 0)
        {
            let level = level as f32;
            let sides = (0..4).map(|from| (from, (from + 1) % 4));
            let mut crossings =
                sides.filter(|(from, to)| (values[*from] < level) != (values[*to] < level)).map(|(from, to)| {
                    corners[from].lerp(corners[to], ((level - values[from]) / (values[to] - values[from])).into())
                });
            while let Some(ends) = crossings.next().zip(crossings.next()) {
                lines.push(ends.into());
            }
        }
    }
    lines
}

impl Ground {
    /// The valid cell under the cursor.
    pub(super) fn pick(&self, probe: &Probe) -> Option<Subject> {
        let cell = self.cell_under(probe.plan());
        let is_over = self.is_valid(cell) && self.area(cell, cell).contains(probe.plan());
        index_in(self.size(), cell).filter(|_| is_over).map(|id| Subject { kind: CELL, id: id as u32 })
    }

    /// The cell that a subject stands for, if it does.
    pub(super) fn cell_called(&self, subject: Subject) -> Option<IVec2> {
        let (id, width) = (subject.id as i32, self.size().x);
        Some(IVec2::new(id % width, id / width)).filter(|cell| subject.kind == CELL && self.is_valid(*cell))
    }

    /// The same, and outlines it.
    pub(super) fn light(&self, subject: Subject, view: &mut View) -> Option<IVec2> {
        let cell = self.cell_called(subject)?;
        view.sketch.on(Role::Selected).outline(&self.area(cell, cell).corners());
        Some(cell)
    }
}
