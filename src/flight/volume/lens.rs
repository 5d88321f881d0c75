//! Chooses which leaves to draw, so that a volume of any size can be read.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Chunk, Cube, Fill, Leaf, Structure, Volume};
use crate::flight::layers::{FREE, INSIDE, POCKETS, SKIN};
use crate::geometry::Bounds3;
use crate::machine::{Layer, Sketch};
use crate::space::{Ray, corners};

/// More leaves than this are a fog, and are left out from the smallest up.
const MOST_DRAWN: usize = 250_000;

/// So many wire boxes can be read at their full opacity.
const FEW: f64 = 150.0;

/// A layer made faint enough that so many wire boxes, seen through one another, do not add up to a blot.
pub fn thinned(layer: Layer, boxes: usize) -> Layer {
    layer.opacity((f64::from(layer.opacity) * (FEW / boxes as f64).sqrt().min(1.0)).ceil() as u16)
}

/// A plane across one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// 0, 1 or 2 for x, y or z.
    pub axis: usize,
    /// The coordinate at which it cuts.
    pub at: f64,
}

/// Which kinds of leaf are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Showing {
    /// Both.
    #[default]
    All,
    /// Blocked ones only.
    Blocked,
    /// Free ones only.
    Free,
}

/// A way of looking at a volume.
#[derive(Clone, Debug, PartialEq)]
pub struct Lens {
    /// With a cut, only the leaves that it passes through are drawn, as squares on it.
    pub cut: Option<Cut>,
    /// The depths that are drawn. A whole chunk has depth 0.
    pub depths: RangeInclusive<u32>,
    /// The kinds that are drawn.
    pub showing: Showing,
}

impl Lens {
    /// The leaves that it lets through.
    pub fn sketch(&self, volume: &Volume) -> Sketch {
        let mainland = volume.largest_island();
        let mut leaves = Vec::new();
        volume.leaves(
            |cube| self.is_cut(volume, cube),
            |cube, fill| leaves.extend(self.shows(volume, cube, fill).then_some((cube, fill))),
        );
        if leaves.len() > MOST_DRAWN {
            leaves.select_nth_unstable_by_key(MOST_DRAWN, |(cube, _)| -cube.size);
            leaves.truncate(MOST_DRAWN);
        }
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (cube, fill) in leaves {
            let layer = match fill {
                Fill::Free(island) if island.is_none() || island == mainland => FREE,
                Fill::Free(_) => POCKETS,
                Fill::Skin => SKIN,
                Fill::Inside => INSIDE,
            };
            groups.entry((layer, cube.size)).or_default().push(volume.frame.bounds_of(cube));
        }
        let mut sketch = Sketch::default();
        for ((layer, size), boxes) in groups {
            match self.cut {
                Some(cut) => draw_cut(volume, cut, layer, size, &boxes, &mut sketch),
                None => sketch.on(thinned(layer, boxes.len())).boxes.extend(boxes),
            }
        }
        sketch
    }

    /// The leaves that the latest edit made, wherever the cut is.
    pub fn fresh(&self, volume: &Volume) -> Vec<Bounds3> {
        let fresh = volume.fresh_leaves().into_iter().filter(|(cube, fill)| self.shows(volume, *cube, *fill));
        fresh.take(MOST_DRAWN).map(|(cube, _)| volume.frame.bounds_of(cube)).collect()
    }

    /// The free node under a ray: on the cut, or with no cut the one in front of the first solid.
    pub fn pick(&self, volume: &Volume, ray: Ray) -> Option<Leaf> {
        let solid = volume.space.cast(ray, |solid| !solid.flags.no_fly).map(|(_, t)| t);
        let at = match self.cut {
            Some(Cut { axis, at }) => {
                let t = ray
                    .on_plane(DVec3::splat(at), DVec3::AXES[axis])
                    .filter(|t| solid.is_none_or(|solid| *t < solid))?;
                ray.at(t)
            }
            None => volume.nearest_free(ray.at(solid?), None)?.0,
        };
        volume.leaf_at(at).filter(|leaf| self.shows(volume, leaf.cube, Fill::Free(None)))
    }

    fn is_cut(&self, volume: &Volume, cube: Cube) -> bool {
        self.cut.is_none_or(|Cut { axis, at }| {
            let cell = volume.frame.cell_at(volume.frame.to_cells(DVec3::splat(at)))[axis];
            (cube.min[axis]..cube.min[axis] + cube.size).contains(&cell)
        })
    }

    fn shows(&self, volume: &Volume, cube: Cube, fill: Fill) -> bool {
        let hidden = if matches!(fill, Fill::Free(_)) { Showing::Blocked } else { Showing::Free };
        let is_grid = volume.settings.structure == Structure::Grid;
        self.showing != hidden
            && (is_grid || self.depths.contains(&(volume.frame.depth() - cube.size.trailing_zeros())))
    }
}

/// Draws leaves of one kind and size as squares on the cut.
fn draw_cut(volume: &Volume, Cut { axis, at }: Cut, layer: Layer, size: i32, boxes: &[Bounds3], sketch: &mut Sketch) {
    let (u, v, is_grid) = ((axis + 1) % 3, (axis + 2) % 3, volume.settings.structure == Structure::Grid);
    // Smaller free leaves are brighter, so that the octree's depth can be read even where its lines run together.
    let depth = if is_grid { 0 } else { volume.frame.depth() - size.trailing_zeros() };
    let wash = layer.opacity(if layer == FREE { 25 + 10 * depth.pow(2) as u16 } else { 3 * layer.opacity });
    for mut square in boxes.iter().copied() {
        (square.min[axis], square.max[axis]) = (at, at);
        let ring = [0, 1 << u, 1 << u | 1 << v, 1 << v].map(|corner| corners(square)[corner]);
        sketch.on(wash).fan(&ring);
        let marks = sketch.on(layer).outline(&ring);
        if is_grid {
            marks.segments([u, v].into_iter().flat_map(|across| rulings(square, across, volume.frame.cell())));
        }
    }
}

/// The lines that divide a flat box into cells along one axis.
fn rulings(square: Bounds3, axis: usize, cell: f64) -> impl Iterator<Item = [DVec3; 2]> {
    (1..(square.size()[axis] / cell - 1e-6).ceil() as u32).map(move |line| {
        [square.min, square.max].map(|mut end| {
            end[axis] = square.min[axis] + f64::from(line) * cell;
            end
        })
    })
}

/// Tells cheaply whether a volume still has the leaves and islands that it had, so that its picture can be kept.
#[derive(Clone, Debug)]
pub struct Revision {
    chunks: Vec<Arc<Chunk>>,
    islands: usize,
}

impl Revision {
    /// Whether the volume is as it was.
    pub fn is_of(&self, volume: &Volume) -> bool {
        self.islands == volume.islands.count()
            && self.chunks.iter().map(Arc::as_ptr).eq(volume.chunks.iter().map(Arc::as_ptr))
    }
}

impl Volume {
    /// Its present state, to compare with later.
    pub fn revision(&self) -> Revision {
        Revision { chunks: self.chunks.clone(), islands: self.islands.count() }
    }

    /// The island with the most room, once islands are labelled.
    pub fn largest_island(&self) -> Option<u32> {
        if self.islands.count() <= 1 || !self.islands.is_complete() {
            return self.islands.label(0);
        }
        let mut rooms = vec![0.0; self.islands.count()];
        for (index, chunk) in self.chunks.iter().enumerate() {
            let origin = self.frame.chunk_cube(index).min;
            for leaf in 0..chunk.leaf_count() {
                rooms[self.island_of(index, leaf)? as usize] +=
                    self.frame.clipped(chunk.leaf(leaf, origin)).size().element_product();
            }
        }
        (0..).zip(rooms).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(island, _)| island)
    }
}
