//! Tiled's `.tmx`, with its tilesets and templates. The `tiled` crate parses it; this finds what could be solid.

mod shapes;
mod vet;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, IVec2, dvec2};
use tiled::{ChunkData, Layer, LayerTile, LayerType, Object, Orientation, Properties, PropertyValue, TileLayer};

use super::area::{self, Area};
use super::parts::{Clue, Gathered, Hint, NO_CLUE, Part, clue_in, hint_in};
use super::report;
use crate::geometry::Bounds2;
use crate::machine::Progress;
use crate::scene::{FileError, Obstacle};
use shapes::TileShape;

const HIDDEN: Clue = (Hint::Open, "hidden");
const SHAPED: Clue = (Hint::Solid, "with collision shapes");

pub(super) fn read(path: &Path, progress: &Progress) -> Result<(Bounds2, Gathered<Area>), FileError> {
    let map = vet::load(path, progress)?;
    if map.orientation != Orientation::Orthogonal {
        return Err(FileError::new(format!("{} maps are not supported, only orthogonal ones", map.orientation)));
    }
    let cell = dvec2(map.tile_width.into(), map.tile_height.into());
    let mut reader = Reader { cell, gathered: Gathered::default(), points: 0, progress };
    map.layers().try_for_each(|layer| reader.layer(layer, &Inherited::default()))?;
    // An infinite map's own width and height mean nothing.
    let drawn = || reader.gathered.contents.iter().map(Area::bounds).reduce(Bounds2::union);
    let stated = Bounds2 { min: DVec2::ZERO, max: dvec2(map.width.into(), map.height.into()) * cell };
    Ok((map.infinite().then(drawn).flatten().unwrap_or(stated), reader.gathered))
}

/// What a layer has from itself and its groups.
#[derive(Clone, Default)]
struct Inherited {
    name: String,
    offset: DVec2,
    is_hidden: bool,
    clue: Option<Clue>,
}

impl Inherited {
    fn by(&self, layer: &Layer) -> Self {
        let own = if layer.name.is_empty() { format!("layer {}", layer.id()) } else { layer.name.clone() };
        Self {
            name: if self.name.is_empty() { own } else { format!("{}/{own}", self.name) },
            offset: self.offset + dvec2(layer.offset_x.into(), layer.offset_y.into()),
            is_hidden: self.is_hidden || !layer.visible,
            clue: clue_of(&layer.properties).or(clue_in([&*layer.user_type, &layer.name])).or(self.clue),
        }
    }

    /// The clue for something in the layer that has one of its own. Collision layers are often hidden, so a hidden
    /// layer counts if it says that it is one.
    fn weigh(&self, own: Option<Clue>, otherwise: Clue) -> Clue {
        let is_dropped = self.is_hidden && !matches!(self.clue, Some((Hint::Solid | Hint::Navmesh, _)));
        if is_dropped { HIDDEN } else { own.or(self.clue).unwrap_or(otherwise) }
    }
}

/// What properties such as `collides = true` or `walkable = false` say.
fn clue_of(properties: &Properties) -> Option<Clue> {
    let says_solid = |(name, value): (&String, &PropertyValue)| {
        let is_true = match value {
            PropertyValue::BoolValue(value) => *value,
            PropertyValue::IntValue(value @ (0 | 1)) => *value == 1,
            PropertyValue::StringValue(text) if ["0", "1"].contains(&text.as_str()) => text == "1",
            PropertyValue::StringValue(text) => text.to_lowercase().parse().ok()?,
            _ => return None,
        };
        match hint_in(name)? {
            Hint::Solid => Some(is_true),
            Hint::Navmesh => Some(!is_true),
            _ => None,
        }
    };
    let is_solid = properties.iter().filter_map(says_solid).max()?;
    Some((if is_solid { Hint::Solid } else { Hint::Open }, "by a property"))
}

/// The tiles of a layer are divided by what the tileset says of them.
#[derive(Clone, Copy)]
enum Kind {
    Marked,
    Shaped,
    Passable,
    Plain,
}

impl Kind {
    const NAMES: [&str; 4] = ["solid tiles", "tile shapes", "passable tiles", "other tiles"];

    fn of(tile: &tiled::Tile, shape: &TileShape) -> (Self, Option<Clue>) {
        let marked = clue_of(&tile.properties).or(clue_of(&tile.tileset().properties));
        match (marked, clue_in([&*tile.user_type])) {
            (Some((Hint::Solid, _)), _) => (Self::Marked, marked),
            (Some(_), _) => (Self::Passable, marked),
            (_, Some((Hint::Open, _))) => (Self::Passable, Some((Hint::Open, "by their class"))),
            _ if !shape.is_empty() => (Self::Shaped, Some(SHAPED)),
            (_, Some((Hint::Solid, _))) => (Self::Marked, Some((Hint::Solid, "by their class"))),
            _ => (Self::Plain, None),
        }
    }
}

struct Reader<'a> {
    cell: DVec2,
    gathered: Gathered<Area>,
    /// The points of the tiles that have been placed. A small file can repeat a shape millions of times.
    points: usize,
    progress: &'a Progress,
}

impl Reader<'_> {
    fn layer(&mut self, layer: Layer, parent: &Inherited) -> Result<(), FileError> {
        let own = parent.by(&layer);
        report(self.progress, format!("Reading the layer {}", own.name))?;
        match layer.layer_type() {
            LayerType::Group(group) => group.layers().try_for_each(|layer| self.layer(layer, &own))?,
            LayerType::Tiles(tiles) => self.tiles(tiles, &own)?,
            LayerType::Objects(objects) => objects.objects().try_for_each(|object| self.object(object, &own))?,
            LayerType::Image(_) => {}
        }
        Ok(())
    }

    fn tiles(&mut self, tiles: TileLayer, layer: &Inherited) -> Result<(), FileError> {
        let mut kinds: [(Area, usize, Option<Clue>); 4] = Default::default();
        let mut known = HashMap::new();
        for (at, tile) in placed(&tiles) {
            let (shape, (kind, clue)) = known.entry((tile.tileset_index(), tile.id())).or_insert_with(|| {
                let shape = TileShape::of(tile.get_tileset(), tile.id());
                let kind = tile.get_tile().map_or((Kind::Plain, None), |tile| Kind::of(&tile, &shape));
                (shape, kind)
            });
            let [min, max] = [at, at + 1].map(|corner| layer.offset + corner.as_dvec2() * self.cell);
            let (area, count, kind_clue) = &mut kinds[*kind as usize];
            (*count, *kind_clue) = (*count + 1, *clue);
            let before = area.points();
            match kind {
                Kind::Shaped => shape.add_in_cell(Bounds2 { min, max }, [tile.flip_d, tile.flip_h, tile.flip_v], area),
                _ => area.add_box(Bounds2 { min, max }),
            }
            self.points += area.points() - before;
            area::allow(self.points)?;
        }
        let is_mixed = kinds.iter().filter(|(_, count, _)| *count > 0).count() > 1;
        for ((area, count, clue), kind) in kinds.into_iter().zip(Kind::NAMES).filter(|(it, _)| it.1 > 0) {
            let name = if is_mixed { format!("{}/{kind}", layer.name) } else { layer.name.clone() };
            self.gathered.add(Part::new(name, count, "tile", layer.weigh(clue, NO_CLUE))).append(area);
        }
        Ok(())
    }

    fn object(&mut self, object: Object, layer: &Inherited) -> Result<(), FileError> {
        let (mut area, mut tile_clue) = (Area::default(), None);
        if let Some(tile) = object.get_tile() {
            let shape = TileShape::of(tile.get_tileset(), tile.id());
            tile_clue = tile.get_tile().and_then(|tile| Kind::of(&tile, &shape).1);

            shape.add_as_object(&object, layer.offset, [tile.flip_d, tile.flip_h, tile.flip_v], &mut area);
            self.points += area.points();
            area::allow(self.points)?;
        } else if let Some(shape) = shapes::of_object(&object, layer.offset) {
            let name = Some(object.name.clone()).filter(|name| !name.is_empty());
            area.objects.push(Arc::new(Obstacle { shape, name, height: None }));
        } else {
            return Ok(());
        }
        let labels = [&*object.user_type, &object.name];
        let own = (!object.visible).then_some(HIDDEN).or(clue_of(&object.properties)).or(clue_in(labels)).or(tile_clue);
        let is_bare = labels == ["", ""] && object.properties.is_empty() && object.tile_data().is_none();
        let clue = layer.weigh(own, if is_bare { (Hint::Likely, "bare shapes") } else { NO_CLUE });
        // Without a name, an object that differs from its layer is known by how it differs.
        let differs = labels == ["", ""] && clue.0 != layer.weigh(None, NO_CLUE).0 && own.is_some();
        let kind = match clue.0 {
            _ if !differs => "",
            Hint::Solid => "solid objects",
            _ => "passable objects",
        };
        let name: Vec<_> = [&*layer.name, labels[0], labels[1], kind].into_iter().filter(|it| !it.is_empty()).collect();
        self.gathered.add(Part::new(name.join("/"), 1, "object", clue)).append(area);
        Ok(())
    }
}

/// The tiles of a layer with their cells, row by row within each chunk.
fn placed<'map>(tiles: &TileLayer<'map>) -> impl Iterator<Item = (IVec2, LayerTile<'map>)> {
    let blocks = match tiles {
        TileLayer::Finite(layer) => vec![(IVec2::ZERO, glam::uvec2(layer.width(), layer.height()).as_ivec2())],
        TileLayer::Infinite(layer) => {
            let size = glam::uvec2(ChunkData::WIDTH, ChunkData::HEIGHT).as_ivec2();
            let mut chunks: Vec<_> = layer.chunks().map(|(place, _)| (IVec2::from(place) * size, size)).collect();
            chunks.sort_by_key(|(corner, _)| (corner.y, corner.x));
            chunks
        }
    };
    let cells = blocks
        .into_iter()
        .flat_map(|(corner, size)| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| corner + IVec2::new(x, y))));
    cells.filter_map(|at| Some((at, tiles.get_tile(at.x, at.y)?)))
}
