//! Typed values for what is selected, and for the level.

use std::sync::Arc;

use egui::Ui;
use glam::DVec2;

use super::grid::Grid;
use super::handles;
use super::select::Selector;
use crate::app::commands::Command;
use crate::app::widgets::{self, Param};
use crate::geometry::Shape;
use crate::machine::Count;
use crate::scene::{Document, Obstacle};

fn point(ui: &mut Ui, label: &str, tooltip: &str, at: &mut DVec2, grid: &Grid) -> bool {
    widgets::numbers(ui, label, tooltip, at.as_mut(), 1.0 / grid.scale)
}

pub fn selection(ui: &mut Ui, selector: &mut Selector, document: &mut Document, grid: &Grid) {
    let plan = document.scene().plan();
    let only = selector.only().and_then(|index| Some((index, plan.obstacles.get(index)?)));
    match only {
        Some((index, _)) => widgets::section(ui, &format!("Obstacle {index}")),
        None if selector.chosen.is_empty() => return,
        None => widgets::section(ui, &Count(selector.chosen.len(), "obstacle").to_string()),
    }
    let center = selector.bounds(&plan).center();
    let mut moved = handles::tidy(center, grid);
    if center.is_finite() && point(ui, "Centre", "The middle of the selection: x and y", &mut moved, grid) {
        document.edit("Move", |scene| selector.change(scene.plan_mut(), |shape| handles::shift(shape, moved - center)));
    }
    if let Some((index, obstacle)) = only {
        let mut edited = Obstacle::clone(obstacle);
        if fields(ui, &mut edited, selector.vertex, plan.unit(), grid) {
            document.edit("Change the obstacle", |scene| scene.plan_mut().obstacles[index] = Arc::new(edited));
        }
    }
    let commands = [Command::Duplicate, Command::Delete];
    let tooltips = commands.map(Command::tooltip);
    if let Some(index) =
        widgets::buttons(ui, &[(commands[0].label(), &tooltips[0]), (commands[1].label(), &tooltips[1])])
    {
        selector.obey(commands[index], document, grid);
    }
}

/// Returns whether any was changed.
fn fields(ui: &mut Ui, obstacle: &mut Obstacle, vertex: Option<handles::Vertex>, unit: f64, grid: &Grid) -> bool {
    let length = |ui: &mut Ui, label, tooltip, value: &mut f64| {
        widgets::numbers(ui, label, tooltip, std::slice::from_mut(value), 0.5 / grid.scale)
    };
    let mut changed = match &mut obstacle.shape {
        Shape::Rect { size, angle, .. } => {
            point(ui, "Size", "Its sides, before turning", size, grid)
                | Param::new("Angle", "From +x toward +y", 0.0..=360.0).unit("°").show(ui, angle, 0.0)
        }
        Shape::Circle { radius, .. } => length(ui, "Radius", "In the level's units", radius),
        Shape::Wall { thickness, .. } => {
            length(ui, "Thickness", "The wall's whole width, in the level's units", thickness)
        }
        Shape::Polygon(_) | Shape::Region { .. } => false,
    };
    if let Some(at) = vertex.and_then(|(ring, index)| handles::ring_mut(&mut obstacle.shape, ring)?.get_mut(index)) {
        changed |= point(ui, "Vertex", "The selected vertex: x and y", at, grid);
    }
    let height = Param::new("Height", "How tall it stands in the 3D labs", unit / 10.0..=50.0 * unit).unit("u");
    changed
        | height.show(ui, &mut obstacle.height, Obstacle::DEFAULT_HEIGHT * unit)
        | widgets::text(ui, "Name", &mut obstacle.name)
}

pub fn level(ui: &mut Ui, document: &mut Document, grid: &mut Grid) {
    let plan = document.scene().plan();
    if plan.mesh.is_some() {
        widgets::section(ui, "Imported mesh");
        widgets::note(ui, "It keeps its own triangles, so it takes no padding and no obstacles.");
        if widgets::buttons(
            ui,
            &[("Turn into outlines", "Replace the mesh by obstacles that can be edited and padded")],
        )
        .is_some()
        {
            document.edit("Turn into outlines", |scene| scene.plan_mut().outline_mesh());
        }
    }
    widgets::folding(ui, "Bounds and grid", false, |ui| {
        let mut bounds = plan.bounds;
        if point(ui, "Top left", "The least x and y", &mut bounds.min, grid)
            | point(ui, "Far corner", "The greatest x and y", &mut bounds.max, grid)
        {
            document.edit("Resize the bounds", |scene| scene.plan_mut().bounds = bounds);
        }
        grid.snaps ^= widgets::toggle(
            ui,
            Command::ToggleSnap.label(),
            &Command::ToggleSnap.tooltip(),
            &mut Some(grid.snaps),
            false,
        );
        let (fitting, range) = (grid.fitting_spacing(), plan.unit() / 100.0..=10.0 * plan.unit());
        Param::new("Spacing", "Between the grid's lines. Until it is set, it follows the zoom", range)
            .unit("u")
            .logarithmic()
            .show(ui, &mut grid.spacing, fitting);
    });
}
