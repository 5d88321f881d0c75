//! LDtk projects: one level at a time, with a part for each IntGrid value, kind of entity and layer of tiles.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec2, IVec2, dvec2};
use serde::Deserialize;

use super::area::Area;
use super::parts::{Clue, Gathered, Hint, NO_CLUE, Part, choose_level, clue_in};
use super::{extension, read_json};
use crate::geometry::{Bounds2, Shape};
use crate::scene::{FileError, Obstacle};

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    #[serde(default)]
    int_grid_values: Vec<Value>,
}

#[derive(Deserialize)]
struct Value {
    value: u32,
    identifier: Option<String>,
}

#[derive(Deserialize)]
struct World {
    identifier: String,
    levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_wid: u32,
    px_hei: u32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__cWid")]
    width: u32,
    #[serde(rename = "__cHei")]
    height: u32,
    #[serde(rename = "__gridSize")]
    cell: u32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    layer_def_uid: i64,
    int_grid_csv: Vec<u32>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: IVec2,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__pivot")]
    pivot: DVec2,
    px: DVec2,
    width: f64,
    height: f64,
}

/// One level, with the names of all and its place among them.
pub(super) struct Chosen {
    pub levels: Vec<String>,
    pub level: usize,
    pub bounds: Bounds2,
    pub gathered: Gathered<Area>,
}

pub(super) fn read(path: &Path, wanted: Option<&str>) -> Result<Chosen, FileError> {
    let Project { defs, mut levels, worlds } = project(path)?;
    let is_one_world = worlds.len() == 1;
    for World { identifier: world, levels: own } in worlds {
        let named = |level: Level| Level { identifier: format!("{world}/{}", level.identifier), ..level };
        levels.extend(own.into_iter().map(|level| if is_one_world { level } else { named(level) }));
    }
    let names: Vec<_> = levels.iter().map(|level| level.identifier.clone()).collect();
    let place = choose_level(&names, wanted)?;
    let mut level = levels.into_iter().nth(place).ok_or_else(|| FileError::new("this project has no levels"))?;
    if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
        level = read_json(&path.with_file_name(file), "an LDtk level")?;
    }
    let mut gathered = Gathered::default();
    for layer in level.layer_instances.iter().flatten() {
        let values = defs.layers.iter().find(|known| known.uid == layer.layer_def_uid);
        layer.gather_values(values.map_or(&[], |known| &known.int_grid_values), &mut gathered)?;
        layer.gather_the_rest(&mut gathered);
    }
    let bounds = Bounds2 { min: DVec2::ZERO, max: dvec2(level.px_wid.into(), level.px_hei.into()) };
    Ok(Chosen { levels: names, level: place, bounds, gathered })
}

/// A level file of its own is a project of one level. Its values are named by the project that its folder is named
/// after.
fn project(path: &Path) -> Result<Project, FileError> {
    if extension(path) != "ldtkl" {
        return read_json(path, "an LDtk project");
    }
    let owner = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.with_added_extension("ldtk")));
    let defs = owner.and_then(|owner| project(&owner).ok()).map(|project| project.defs);
    Ok(Project { defs: defs.unwrap_or_default(), levels: vec![read_json(path, "an LDtk level")?], worlds: Vec::new() })
}

impl Layer {
    fn cell_at(&self, corner: DVec2) -> Bounds2 {
        let min = corner + dvec2(self.offset_x, self.offset_y);
        Bounds2 { min, max: min + f64::from(self.cell) }
    }

    fn gather_values(&self, known: &[Value], gathered: &mut Gathered<Area>) -> Result<(), FileError> {
        let Self { name, width, height, int_grid_csv: cells, .. } = self;
        if !cells.is_empty() && cells.len() as u64 != u64::from(*width) * u64::from(*height) {
            let count = cells.len();
            return Err(FileError::new(format!("the layer {name} is {width} by {height}, but has {count} cells")));
        }
        let mut areas: BTreeMap<u32, (Area, usize)> = BTreeMap::new();
        for (index, value) in (0..).zip(cells).filter(|(_, value)| **value != 0) {
            let (area, count) = areas.entry(*value).or_default();
            area.add_box(self.cell_at(glam::uvec2(index % width, index / width).as_dvec2() * f64::from(self.cell)));
            *count += 1;
        }
        for (value, (area, count)) in areas {
            let label = known.iter().find(|known| known.value == value).and_then(|known| known.identifier.clone());
            let label = label.unwrap_or(value.to_string());
            let clue = clue_in([&*label, name]).unwrap_or((Hint::Likely, ""));
            let part = Part::new(format!("{name}/{label}"), count, "cell", clue);
            gathered.add(part.also_called([value.to_string(), format!("{name}/{value}")])).append(area);
        }
        Ok(())
    }

    /// Tiles are a picture, and an entity called `SecretWall` comes and goes in the game. So even a solid name makes
    /// them solid only where nothing else is, unless it is the name of the entities' layer.
    fn gather_the_rest(&self, gathered: &mut Gathered<Area>) {
        if !self.grid_tiles.is_empty() {
            let clue = clue_in([&*self.name]).map_or(NO_CLUE, doubted);
            let area = gathered.add(Part::new(&self.name, self.grid_tiles.len(), "tile", clue));
            for tile in &self.grid_tiles {
                area.add_box(self.cell_at(tile.px.as_dvec2()));
            }
        }
        for entity in &self.entity_instances {
            let own = clue_in([&*entity.name]).map(doubted);
            let clue = own.filter(|own| own.0 == Hint::Open).or(clue_in([&*self.name])).or(own);
            let clue = clue.unwrap_or((Hint::Open, ""));
            let size = dvec2(entity.width, entity.height);
            let center = self.cell_at(entity.px).min + (0.5 - entity.pivot) * size;
            let part = Part::new(format!("{}/{}", self.name, entity.name), 1, "object", clue);
            gathered.add(part).objects.push(Obstacle::new(Shape::Rect { center, size, angle: None }));
        }
    }
}

fn doubted((hint, evidence): Clue) -> Clue {
    if hint == Hint::Solid { (Hint::Likely, "") } else { (hint, evidence) }
}
