//! Where Tiled's objects and the collision shapes of its tiles lie in the map.

use glam::{DAffine2, DMat2, DVec2, Vec2Swizzles, dvec2};
use tiled::{FillMode, ObjectAlignment, ObjectData, ObjectShape, TileRenderSize, Tileset};

use crate::formats::area::Area;
use crate::geometry::{Bounds2, Filled, Shape, signed_area};

/// How thick a polyline is, in pixels.
const THIN: f64 = 1.0;
const ROUND_SIDES: u32 = 48;

/// To a thousandth of a pixel, which drops the noise of 32-bit numbers and keeps what the file said.
fn tidy(at: DVec2) -> DVec2 {
    (at * 1e3).round() / 1e3 + 0.0
}

fn point((x, y): (f32, f32)) -> DVec2 {
    dvec2(x.into(), y.into())
}

/// From an object's own coordinates to its layer's. It turns about its position.
fn frame(object: &ObjectData, offset: DVec2) -> DAffine2 {
    let turn = Shape::turn(object.rotation.into());
    DAffine2::from_cols(turn, turn.perp(), offset + point((object.x, object.y)))
}

/// What an object covers. Points and texts are markers, and cover nothing.
pub fn of_object(object: &ObjectData, offset: DVec2) -> Option<Shape> {
    let place = |at| tidy(frame(object, offset).transform_point2(at));
    let size = match &object.shape {
        ObjectShape::Polygon { points } => {
            return Some(Shape::Polygon(points.iter().map(|at| place(point(*at))).collect()));
        }
        ObjectShape::Polyline { points } => {
            return Some(Shape::Wall { points: points.iter().map(|at| place(point(*at))).collect(), thickness: THIN });
        }
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => tidy(point((*width, *height))),
        _ => return None,
    };
    let (middle, half) = (size / 2.0, size.abs() / 2.0);
    let round = |reach: &dyn Fn(DVec2) -> DVec2| {
        let rim = Shape::ring_round(DVec2::ZERO, 1.0, ROUND_SIDES);
        Shape::Polygon(rim.into_iter().map(|at| place(middle + reach(at))).collect())
    };
    Some(match object.shape {
        _ if size == DVec2::ZERO => return None,
        _ if half.min_element() == 0.0 => {
            Shape::Wall { points: vec![place(DVec2::ZERO), place(size)], thickness: THIN }
        }
        ObjectShape::Rect { .. } => {
            let angle = Some(tidy(point((object.rotation, 0.0))).x).filter(|angle| *angle != 0.0);
            let center = if angle.is_some() { place(middle) } else { place(DVec2::ZERO) + middle };
            Shape::Rect { center, size: size.abs(), angle }
        }
        _ if half.x == half.y => Shape::Circle { center: place(middle), radius: half.x },
        ObjectShape::Ellipse { .. } => round(&|at| at * half),
        _ => round(&|at| at * half.min_element() + at.signum() * (half - half.min_element())),
    })
}

/// A tile's picture, and its collision shapes within that.
pub struct TileShape<'map> {
    tileset: &'map Tileset,
    size: DVec2,
    rings: Vec<Vec<DVec2>>,
}

impl<'map> TileShape<'map> {
    pub fn of(tileset: &'map Tileset, id: u32) -> Self {
        let tile = tileset.get_tile(id);
        let own =
            tile.as_ref().and_then(|tile| tile.image_rect).map(|rect| dvec2(rect.width.into(), rect.height.into()));
        let usual = dvec2(tileset.tile_width.into(), tileset.tile_height.into()).max(DVec2::ONE);
        let objects = tile.iter().filter_map(|tile| tile.collision.as_ref()).flat_map(|layer| layer.object_data());
        let shapes = objects.filter_map(|object| of_object(object, DVec2::ZERO));
        Self {
            tileset,
            size: own.filter(|size| size.min_element() > 0.0).unwrap_or(usual),
            rings: shapes.flat_map(|shape| Filled::of(&shape).rings).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rings.is_empty()
    }

    /// Adds the tile of a layer. Its picture stands on the bottom left corner of its cell.
    pub fn add_in_cell(&self, cell: Bounds2, flips: [bool; 3], area: &mut Area) {
        let size = match self.tileset.tile_render_size {
            TileRenderSize::Grid => cell.size(),
            TileRenderSize::Tile if flips[0] => self.size.yx(),
            TileRenderSize::Tile => self.size,
        };
        self.add(DAffine2::from_translation(dvec2(cell.min.x, cell.max.y - size.y)) * self.fitted(size, flips), area);
    }

    /// Adds a tile object: its collision shapes, or all of its picture if it has none.
    pub fn add_as_object(mut self, object: &ObjectData, offset: DVec2, flips: [bool; 3], area: &mut Area) {
        let size = match object.shape {
            ObjectShape::Rect { width, height } if width > 0.0 && height > 0.0 => point((width, height)),
            _ => self.size,
        };
        let anchor = match self.tileset.object_alignment {
            ObjectAlignment::TopLeft => dvec2(0.0, 0.0),
            ObjectAlignment::Top => dvec2(0.5, 0.0),
            ObjectAlignment::TopRight => dvec2(1.0, 0.0),
            ObjectAlignment::Left => dvec2(0.0, 0.5),
            ObjectAlignment::Center => dvec2(0.5, 0.5),
            ObjectAlignment::Right => dvec2(1.0, 0.5),
            ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => dvec2(0.0, 1.0),
            ObjectAlignment::Bottom => dvec2(0.5, 1.0),
            ObjectAlignment::BottomRight => dvec2(1.0, 1.0),
        };
        if self.is_empty() {
            self.rings.push(Bounds2 { min: DVec2::ZERO, max: self.size }.corners().to_vec());
        }
        self.add(frame(object, offset) * DAffine2::from_translation(-anchor * size) * self.fitted(size, flips), area);
    }

    /// From the picture to a box of some size, flipped about the diagonal, then across, then down.
    fn fitted(&self, size: DVec2, [diagonal, across, down]: [bool; 3]) -> DAffine2 {
        let (swap, swapped) = if diagonal {
            (DMat2::from_cols(DVec2::Y, DVec2::X), self.size.yx())
        } else {
            (DMat2::IDENTITY, self.size)
        };
        let scale = match self.tileset.fill_mode {
            FillMode::Stretch => size / swapped,
            FillMode::PreserveAspectFit => DVec2::splat((size / swapped).min_element()),
        };
        let mirror = DVec2::from([across, down].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }));
        let offset = dvec2(self.tileset.offset_x.into(), self.tileset.offset_y.into()) * scale;
        DAffine2::from_mat2_translation(DMat2::from_diagonal(scale * mirror) * swap, size / 2.0 + offset)
            * DAffine2::from_translation(-self.size / 2.0)
    }

    fn add(&self, map_from_tile: DAffine2, area: &mut Area) {
        for ring in &self.rings {
            let mut ring: Vec<_> = ring.iter().map(|at| tidy(map_from_tile.transform_point2(*at))).collect();
            if map_from_tile.matrix2.determinant() < 0.0 {
                ring.reverse();
            }
            if is_box(&ring) { area.add_box(Bounds2::around(ring)) } else { area.add_ring(ring) }
        }
    }
}

fn is_box(ring: &[DVec2]) -> bool {
    let corners = Bounds2::around(ring.iter().copied()).corners();
    ring.len() == 4 && corners.iter().all(|corner| ring.contains(corner)) && signed_area(ring) > 0.0
}
