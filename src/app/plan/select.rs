//! The select tool: choosing obstacles, and dragging them, their handles and the bounds.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{BVec2, DVec2};

use super::grid::{Grid, round_to};
use super::handles::{self, Handle, Vertex};
use crate::app::commands::{Command, Tool};
use crate::app::stage::{Claim, Pointer};
use crate::geometry::{Bounds2, Shape};
use crate::machine::{Layer, Role, Sketch};
use crate::picture::PlanPicture;
use crate::scene::{Document, Plan};

/// In points: how far above the selection its knob for turning is, and the shortest edge with a handle in its middle.
const KNOB_GAP: f64 = 26.0;
const LEAST_EDGE: f64 = 36.0;
/// With more handles than this in view, none is drawn until the user zooms in.
const MOST_HANDLES: usize = 1500;

/// What the cursor is on, or has hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Grip {
    Obstacle(usize),
    Handle(usize, Handle),
    /// The knob that turns the selection about this point.
    Knob(DVec2),
    Bounds([BVec2; 2]),
    Floor,
}

/// Every frame of a drag starts again from the plan as it was, so that nothing drifts.
struct Drag {
    grip: Grip,
    from: DVec2,
    to: DVec2,
    before: Arc<Plan>,
}

#[derive(Default)]
pub struct Selector {
    pub chosen: BTreeSet<usize>,
    pub vertex: Option<Vertex>,
    /// How many obstacles there were when `chosen` was made. An undo that changes that leaves it meaningless.
    among: usize,
    hovered: Option<Grip>,
    drag: Option<Drag>,
    is_active: bool,
}

impl Selector {
    pub fn clear(&mut self) {
        (self.chosen, self.vertex) = (BTreeSet::new(), None);
    }

    pub fn select_last(&mut self, count: usize, document: &Document) {
        self.among = document.scene().plan().obstacles.len();
        (self.chosen, self.vertex) = ((self.among.saturating_sub(count)..self.among).collect(), None);
    }

    pub fn follow(&mut self, plan: &Plan, tool: Tool) {
        (self.hovered, self.is_active) = (None, tool == Tool::SELECT);
        if std::mem::replace(&mut self.among, plan.obstacles.len()) != plan.obstacles.len() {
            self.clear();
            self.drag = None;
        }
        self.drag.take_if(|_| !self.is_active);
    }

    /// The selected obstacle, if there is just one.
    pub fn only(&self) -> Option<usize> {
        self.chosen.first().copied().filter(|_| self.chosen.len() == 1)
    }

    pub fn bounds(&self, plan: &Plan) -> Bounds2 {
        self.shapes(plan).fold(Bounds2::EMPTY, |all, shape| all.union(shape.bounds()))
    }

    fn shapes<'a>(&self, plan: &'a Plan) -> impl Iterator<Item = &'a Shape> {
        self.chosen.iter().filter_map(|index| plan.obstacles.get(*index)).map(|obstacle| &obstacle.shape)
    }

    /// Changes each selected shape.
    pub fn change(&self, plan: &mut Plan, mut change: impl FnMut(&mut Shape)) {
        for index in &self.chosen {
            if let Some(obstacle) = plan.obstacles.get_mut(*index) {
                change(&mut Arc::make_mut(obstacle).shape);
            }
        }
    }

    fn handles(&self, plan: &Plan, grid: &Grid) -> Vec<(Handle, DVec2)> {
        self.shapes(plan)
            .take(usize::from(self.only().is_some()))
            .flat_map(|shape| handles::handles(shape, LEAST_EDGE / grid.scale))
            .collect()
    }

    /// The knob's place, and the point that it turns the selection about.
    fn knob(&self, plan: &Plan, grid: &Grid) -> Option<(DVec2, DVec2)> {
        let is_round = self.only().is_some() && self.shapes(plan).all(|shape| matches!(shape, Shape::Circle { .. }));
        let bounds = Some(self.bounds(plan)).filter(|bounds| !bounds.is_empty() && !is_round)?;
        Some((DVec2::new(bounds.center().x, bounds.min.y - KNOB_GAP / grid.scale), bounds.center()))
    }

    fn grip(&self, pointer: &Pointer, plan: &Plan, picture: &PlanPicture, grid: &Grid) -> Grip {
        let (at, reach) = (pointer.probe.plan(), pointer.probe.reach);
        let near = self.handles(plan, grid).into_iter().filter(|(_, place)| place.distance(at) <= reach);
        let handle = near.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))).zip(self.only());
        let obstacle = || {
            let is_near = |index: &usize| picture.bounds(&plan.obstacles[*index]).grown(reach).contains(at);
            let gaps = (0..plan.obstacles.len())
                .rev()
                .filter(is_near)
                .map(|index| (index, plan.obstacles[index].shape.distance(at)));
            gaps.filter(|(_, gap)| *gap <= reach / 2.0).min_by(|a, b| a.1.total_cmp(&b.1))
        };
        (handle.map(|((handle, _), index)| Grip::Handle(index, handle)))
            .or_else(|| {
                self.knob(plan, grid).filter(|(knob, _)| knob.distance(at) <= reach).map(|(_, pivot)| Grip::Knob(pivot))
            })
            .or_else(|| obstacle().map(|(index, _)| Grip::Obstacle(index)))
            .or_else(|| {
                handles::sides_near(plan.bounds, at, reach * 0.7).filter(|_| plan.mesh.is_none()).map(Grip::Bounds)
            })
            .unwrap_or(Grip::Floor)
    }

    pub fn pointer(&mut self, pointer: &Pointer, document: &mut Document, picture: &PlanPicture, grid: &Grid) -> Claim {
        let (plan, at, button, shift) =
            (document.scene().plan(), pointer.probe.plan(), pointer.input.left, pointer.input.modifiers.shift);
        self.drag.take_if(|_| !button.held);
        let grip = self.drag.as_ref().map_or_else(|| self.grip(pointer, &plan, picture, grid), |drag| drag.grip);
        self.hovered = Some(grip);
        if button.pressed {
            self.press(grip, shift);
            self.drag = Some(Drag { grip, from: at, to: at, before: Arc::clone(&plan) });
            if button.double && self.vertex.is_some() && self.remove_vertex(document) {
                self.drag = None;
            }
        }
        if let Some(mut drag) = self.drag.take() {
            if button.dragged {
                drag.to = at;
                self.apply(&drag, shift, document, grid);
            } else if button.released && grip == Grip::Floor && !self.chosen.is_empty() {
                self.clear();
                return Some("");
            }
            if grip == Grip::Floor && button.released && button.dragged {
                self.choose_within(&drag, shift, picture);
            }
            self.drag = Some(drag).filter(|_| !button.released);
        }
        match grip {
            Grip::Obstacle(_) => {
                Some("Drag: move  •  Shift+click: add to the selection  •  Ctrl+D: duplicate  •  Delete: remove")
            }
            Grip::Handle(_, Handle::Vertex(_)) => Some("Drag: move the vertex  •  Double-click: remove it"),
            Grip::Handle(_, Handle::Between(_)) => Some("Drag: add a vertex"),
            Grip::Handle(..) => Some("Drag: resize"),
            Grip::Knob(_) => Some("Drag: rotate  •  Shift: in steps of 15°"),
            Grip::Bounds(_) => Some("Drag: resize the bounds"),
            Grip::Floor => (button.held && button.dragged)
                .then_some("Release: select what is in the box  •  Shift: add it to the selection"),
        }
    }

    fn press(&mut self, grip: Grip, shift: bool) {
        self.vertex = if let Grip::Handle(_, Handle::Vertex(vertex)) = grip { Some(vertex) } else { None };
        match grip {
            Grip::Obstacle(index) if shift && self.chosen.contains(&index) => _ = self.chosen.remove(&index),
            Grip::Obstacle(index) if shift => _ = self.chosen.insert(index),
            Grip::Obstacle(index) if !self.chosen.contains(&index) => self.chosen = [index].into(),
            _ => {}
        }
    }

    fn choose_within(&mut self, drag: &Drag, adding: bool, picture: &PlanPicture) {
        let area = Bounds2::around([drag.from, drag.to]);
        let is_touched = |index: &usize| {
            picture
                .filled(&drag.before.obstacles[*index])
                .is_some_and(|filled| filled.rings.iter().flatten().any(|at| area.contains(*at)))
        };
        self.chosen.retain(|_| adding);
        self.chosen.extend((0..drag.before.obstacles.len()).filter(is_touched));
    }

    fn apply(&mut self, drag: &Drag, shift: bool, document: &mut Document, grid: &Grid) {
        let Drag { grip, from, to, ref before } = *drag;
        let mut plan = Plan::clone(before);
        let label = match grip {
            Grip::Floor => return,
            Grip::Obstacle(index) => {
                // The corner nearest to where it was taken hold of is the one that lands on the grid.
                let shape = &before.obstacles[index].shape;
                let corners = if matches!(shape, Shape::Rect { .. }) {
                    shape.rings().concat()
                } else {
                    shape.points().copied().collect()
                };
                let lead = corners
                    .into_iter()
                    .min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
                    .filter(|_| grid.snaps)
                    .unwrap_or_default();
                self.change(&mut plan, |shape| handles::shift(shape, grid.snap(lead + to - from) - lead));
                "Move"
            }
            Grip::Handle(_, handle) => {
                self.vertex =
                    if let Handle::Vertex(vertex) | Handle::Between(vertex) = handle { Some(vertex) } else { None };
                self.change(&mut plan, |shape| handles::drag(shape, handle, to, grid));
                "Reshape"
            }
            Grip::Knob(pivot) => {
                let degrees = round_to(
                    (from - pivot).angle_between(to - pivot).to_degrees(),
                    if shift || grid.snaps { 15.0 } else { 0.5 },
                );
                self.change(&mut plan, |shape| handles::rotate(shape, pivot, degrees, grid));
                "Rotate"
            }
            Grip::Bounds([low, high]) => {
                let (Bounds2 { min, max }, to, least) = (plan.bounds, grid.snap(to), grid.fitting_spacing());
                plan.bounds = Bounds2 {
                    min: DVec2::select(low, to.min(max - least), min),
                    max: DVec2::select(high, to.max(min + least), max),
                };
                "Resize the bounds"
            }
        };
        document.edit(label, |scene| scene.plan = Some(Arc::new(plan)));
    }

    fn remove_vertex(&mut self, document: &mut Document) -> bool {
        let vertex = self.vertex.take();
        vertex.is_some_and(|vertex| {
            document.edit("Remove a vertex", |scene| {
                self.change(scene.plan_mut(), |shape| _ = handles::remove_vertex(shape, vertex))
            })
        })
    }

    pub fn obey(&mut self, command: Command, document: &mut Document, grid: &Grid) -> bool {
        match command {
            Command::SelectAll => self.select_last(usize::MAX, document),
            Command::Cancel | Command::Undo if self.drag.take().is_some() => document.cancel(),
            _ if self.chosen.is_empty() => return false,
            Command::Cancel => self.clear(),
            Command::Delete if self.vertex.is_some() => _ = self.remove_vertex(document),
            Command::Delete => {
                let mut kept = (0..).map(|index| !self.chosen.contains(&index));
                document.edit("Delete", |scene| scene.plan_mut().obstacles.retain(|_| kept.next() == Some(true)));
                self.clear();
            }
            Command::Duplicate => {
                let offset = DVec2::splat(grid.spacing.filter(|_| grid.snaps).unwrap_or(grid.fitting_spacing()));
                let mut moved = Plan::clone(&document.scene().plan());
                self.change(&mut moved, |shape| handles::shift(shape, offset));
                let copies = self.chosen.iter().filter_map(|index| moved.obstacles.get(*index).cloned());
                if document.edit("Duplicate", |scene| scene.plan_mut().obstacles.extend(copies)) {
                    self.select_last(self.chosen.len(), document);
                }
            }
            _ => return false,
        }
        true
    }

    pub fn draw(&self, sketch: &mut Sketch, plan: &Plan, picture: &PlanPicture, grid: &Grid, visible: Bounds2) {
        let filled = |index: &usize| plan.obstacles.get(*index).and_then(|obstacle| picture.filled(obstacle));
        for filled in self.chosen.iter().filter_map(filled) {
            sketch.on(Role::Handle).fill(filled).outlines(&filled.rings);
        }
        match (self.hovered, &self.drag) {
            (Some(Grip::Obstacle(index)), None) => {
                if let Some(filled) = filled(&index) {
                    sketch.on(Role::Selected).outlines(&filled.rings);
                }
            }
            (Some(Grip::Bounds(_)), _) => {
                _ = sketch.on(Role::Handle).outline(&plan.bounds.corners()).dots(&plan.bounds.corners())
            }
            (_, Some(Drag { grip: Grip::Floor, from, to, .. })) if from != to => {
                let corners = Bounds2::around([*from, *to]).corners();
                sketch.on(Role::Handle).fan(&corners).outline(&corners);
            }
            _ => {}
        }
        if !self.is_active {
            return;
        }
        let handles: Vec<_> = self.handles(plan, grid).into_iter().filter(|(_, at)| visible.contains(*at)).collect();
        for (handle, at) in handles.iter().filter(|_| handles.len() <= MOST_HANDLES) {
            let layer = match handle {
                Handle::Vertex(vertex) if self.vertex == Some(*vertex) => Layer::from(Role::Selected).weight(130),
                Handle::Between(_) => Layer::from(Role::Handle).weight(60),
                _ => Role::Handle.into(),
            };
            sketch.on(layer).dot(*at);
        }
        if let Some((knob, _)) =
            self.knob(plan, grid).filter(|_| self.drag.as_ref().is_none_or(|drag| drag.from == drag.to))
        {
            sketch.on(Role::Handle).line(knob, knob + DVec2::Y * (KNOB_GAP - 8.0) / grid.scale).dot(knob);
        }
    }
}
