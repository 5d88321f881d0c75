//! Typed values for what is selected, and for the level.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use egui_file_dialog::{DialogState, FileDialog};
use glam::DVec3;

use super::select::Selector;
use crate::app::commands::Command;
use crate::app::files;
use crate::app::widgets::{self, Param};
use crate::formats;
use crate::geometry::Bounds3;
use crate::machine::Count;
use crate::scene::space::{Asset, Body, Shape, TERRAIN_SAMPLES};
use crate::scene::{Document, FileError, Obstacle, Scene};
use crate::space::Motion;

fn triple(ui: &mut Ui, label: &str, tooltip: &str, values: &mut DVec3, unit: f64) -> bool {
    widgets::numbers(ui, label, tooltip, values.as_mut(), unit / 10.0)
}

fn length(ui: &mut Ui, label: &str, value: &mut f64, unit: f64) -> bool {
    widgets::numbers(ui, label, "In the level's units", std::slice::from_mut(value), unit / 20.0)
}

pub fn selection(ui: &mut Ui, selector: &mut Selector, document: &mut Document) {
    let (space, Some(&first)) = (document.scene().space(), selector.chosen.first()) else { return };
    match space.solids.get(first) {
        _ if selector.chosen.len() > 1 => widgets::section(ui, &Count(selector.chosen.len(), "solid").to_string()),
        Some(body) => {
            widgets::section(ui, &format!("{} {first}", body.shape.kind()));
            let mut edited = Body::clone(body);
            shape_fields(ui, &mut edited.shape, document.scene().seed(), space.unit());
            body_fields(ui, &mut edited, space.bounds, space.unit());
            if edited != **body {
                document.edit("Change the solid", |scene| scene.space_mut().solids[first] = Arc::new(edited));
            }
        }
        None => obstacle(ui, first - space.solids.len(), document),
    }
    let commands =
        if first < space.solids.len() { &[Command::Duplicate, Command::Delete][..] } else { &[Command::Delete] };
    let tooltips: Vec<_> = commands.iter().map(|command| command.tooltip()).collect();
    let labels: Vec<_> =
        commands.iter().zip(&tooltips).map(|(command, tooltip)| (command.label(), tooltip.as_str())).collect();
    if let Some(index) = widgets::buttons(ui, &labels) {
        selector.obey(commands[index], document);
    }
}

fn obstacle(ui: &mut Ui, index: usize, document: &mut Document) {
    let plan = document.scene().plan();
    widgets::section(ui, &format!("Obstacle {index}"));
    widgets::note(ui, "It stands on the plan. Its outline is edited in the Navmesh lab.");
    let Some(mut height) = plan.obstacles.get(index).map(|obstacle| obstacle.height) else { return };
    let param = Param::new("Height", "How tall it stands", plan.unit() / 10.0..=50.0 * plan.unit()).unit("u");
    if param.show(ui, &mut height, Obstacle::DEFAULT_HEIGHT * plan.unit()) {
        document
            .edit("Change the obstacle", |scene| Arc::make_mut(&mut scene.plan_mut().obstacles[index]).height = height);
    }
}

fn shape_fields(ui: &mut Ui, shape: &mut Shape, scene_seed: u64, unit: f64) {
    let mut at = shape.position();
    if triple(ui, "Position", "x, y and z. Y is up", &mut at, unit) {
        *shape.position_mut() = at;
    }
    match shape {
        Shape::Box { size, .. } => _ = triple(ui, "Size", "Its sides, before turning", size, unit),
        Shape::Sphere { radius, .. } => _ = length(ui, "Radius", radius, unit),
        Shape::Cylinder { radius, height, .. } => {
            _ = length(ui, "Radius", radius, unit) | length(ui, "Height", height, unit)
        }
        Shape::Mesh { scale, .. } | Shape::Voxels { scale, .. } => {
            Param::new("Scale", "How many times its own size it is", 0.001..=100.0)
                .unit("×")
                .logarithmic()
                .show(ui, scale, 1.0);
        }
        Shape::Terrain { size, seed, hill, image, samples, dabs, .. } => {
            triple(ui, "Size", "Its width, the height from valley to peak, and its depth", size, unit);
            if image.is_none() {
                let mut short = seed.map(|seed| seed as u32);
                if Param::new("Seed", "Which hills it has", 0.0..=100.0).show_whole(ui, &mut short, scene_seed as u32) {
                    *seed = short.map(u64::from);
                }
                Param::new("Hills", "The width of a hill", 2.0 * unit..=100.0 * unit).unit("u").show(
                    ui,
                    hill,
                    size.x.max(size.z) / 4.0,
                );
            }
            Param::new("Samples", "The heights along its longer side", 9.0..=513.0).show_whole(
                ui,
                samples,
                TERRAIN_SAMPLES,
            );
            if !dabs.is_empty()
                && widgets::buttons(ui, &[("Clear sculpting", "Take back every touch of the brush")]).is_some()
            {
                dabs.clear();
            }
        }
    }
}

fn body_fields(ui: &mut Ui, body: &mut Body, bounds: Bounds3, unit: f64) {
    let mut rotation = body.rotation.unwrap_or_default();
    if widgets::numbers(ui, "Rotation", "Degrees about x, y and z", rotation.as_mut(), 0.5) {
        body.rotation = (rotation != DVec3::ZERO).then_some(rotation);
    }
    widgets::text(ui, "Name", &mut body.name);
    widgets::folding(ui, "Motion", body.motion.is_some(), |ui| motion_fields(ui, &mut body.motion, bounds, unit));
    widgets::folding(ui, "Flags", body.flags() != Default::default(), |ui| {
        widgets::toggle(ui, "No-fly zone", "Unseen, and blocked for flyers only", &mut body.no_fly, false);
        widgets::toggle(ui, "Blocker", "Walkers get no nodes in, on or near it", &mut body.blocker, false);
        let tooltip = "Its interior keeps its nodes below the terrain. A box, sphere or cylinder becomes a hollow";
        widgets::toggle(ui, "Underground", tooltip, &mut body.underground, false);
    });
}

fn motion_fields(ui: &mut Ui, motion: &mut Option<Motion>, bounds: Bounds3, unit: f64) {
    const PERIOD: f64 = 10.0;
    let kinds = [
        None,
        Some(Motion::Shuttle { by: DVec3::Z * super::handles::tidy(20.0 * unit), period: PERIOD }),
        Some(Motion::Orbit { center: bounds.center(), period: PERIOD }),
        Some(Motion::Spin { axis: DVec3::Y, period: PERIOD }),
    ];
    let options = [
        (0, "Still", "It does not move"),
        (1, "Shuttle", "There and back"),
        (2, "Orbit", "Round an upright axis"),
        (3, "Spin", "On the spot"),
    ];
    let now = kinds
        .iter()
        .position(|kind| kind.as_ref().map(std::mem::discriminant) == motion.as_ref().map(std::mem::discriminant));
    let mut kind = now;
    if widgets::segmented(ui, &mut kind, 0, &options) && kind != now {
        *motion = kinds[kind.unwrap_or(0)];
    }
    let (label, tooltip, vector, period) = match motion {
        None => return,
        Some(Motion::Shuttle { by, period }) => ("By", "From the near end to the far one", by, period),
        Some(Motion::Orbit { center, period }) => ("Centre", "A point on the axis that it goes round", center, period),
        Some(Motion::Spin { axis, period }) => ("Axis", "The direction that it turns about", axis, period),
    };
    triple(ui, label, tooltip, vector, unit);
    let mut seconds = Some(period.abs()).filter(|seconds| *seconds != PERIOD);
    if Param::new("Period", "The time until it repeats", 1.0..=60.0).unit("s").show(ui, &mut seconds, PERIOD) {
        *period = seconds.unwrap_or(PERIOD).copysign(*period);
    }
}

/// Adds a terrain, or a solid from a file.
#[derive(Default)]
pub struct Adder {
    dialog: Option<FileDialog>,
    error: Option<String>,
}

impl Adder {
    pub fn buttons(&mut self, ui: &mut Ui, selector: &mut Selector, document: &mut Document) {
        let labels = [
            ("Add hills", "A terrain of seeded noise over the floor"),
            ("Add a file…", "An OBJ or glTF mesh, a .3dmap, or a PNG as a terrain"),
        ];
        match widgets::buttons(ui, &labels) {
            Some(0) => {
                selector.add("Add hills", vec![Arc::new(hills(document.scene().space().bounds, None).into())], document)
            }
            Some(_) => self
                .dialog
                .insert(files::dialog("Add a mesh, a .3dmap or a height image", &document.level().folder))
                .pick_file(),
            None => {}
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
    }

    pub fn dialog(&mut self, ui: &Ui, selector: &mut Selector, document: &mut Document) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match dialog.update(ui.ctx()).state() {
            DialogState::Open => self.dialog = Some(dialog),
            DialogState::Picked(path) => {
                self.error = add_file(path, selector, document).err().map(|error| error.to_string())
            }
            _ => {}
        }
    }
}

/// A terrain over the floor, a quarter as high as the bounds.
fn hills(bounds: Bounds3, image: Option<PathBuf>) -> Shape {
    let size = DVec3 { y: super::handles::tidy(bounds.size().y / 4.0), ..bounds.size() };
    let center = DVec3 { y: bounds.min.y + size.y / 2.0, ..bounds.center() };
    Shape::Terrain { center, size, seed: None, hill: None, image, samples: None, dabs: Vec::new() }
}

fn add_file(whole: PathBuf, selector: &mut Selector, document: &mut Document) -> Result<(), FileError> {
    let (mut level, bounds) = (document.level().clone(), document.scene().space().bounds);
    let path = whole.strip_prefix(&level.folder).unwrap_or(&whole).to_owned();
    let mut shape = match formats::extension(&path).as_str() {
        "png" => hills(bounds, Some(path.clone())),
        "3dmap" => Shape::Voxels { path: path.clone(), at: None, scale: None },
        _ => Shape::Mesh { path: path.clone(), at: None, scale: None, without: Vec::new() },
    };
    let mut scene = Scene::clone(&level.scene);
    scene.space_mut().solids.push(Arc::new(shape.clone().into()));
    level.scene = Arc::new(scene);
    formats::load_assets(&mut level)?;
    // A model keeps its own coordinates, unless it would then be lost from sight.
    if let (Shape::Mesh { at, scale, .. }, Some(Asset::Mesh(mesh))) = (&mut shape, level.assets.get(&path))
        && (!mesh.bounds().overlaps(bounds) || mesh.bounds().extent() < bounds.extent() / 20.0)
    {
        let factor =
            *scale.insert(super::handles::tidy(bounds.size().min_element() / 2.0 / mesh.bounds().extent()).max(1e-5));
        *at = Some((bounds.center() - mesh.bounds().center() * factor).to_array().map(super::handles::tidy).into());
    }
    *document.assets_mut() = level.assets;
    selector.add("Add a file", vec![Arc::new(shape.into())], document);
    Ok(())
}

pub fn bounds(ui: &mut Ui, document: &mut Document) {
    let (mut bounds, unit) = (document.scene().space().bounds, document.scene().space().unit());
    if triple(ui, "Low corner", "The least x, y and z", &mut bounds.min, unit)
        | triple(ui, "Far corner", "The greatest x, y and z", &mut bounds.max, unit)
    {
        document.edit("Resize the bounds", |scene| scene.space_mut().bounds = bounds);
    }
}
