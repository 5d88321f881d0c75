//! Choosing solids, and dragging them by their handles.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;

use super::handles::{Gizmo, Handle, shift};
use super::{View, drop_line};
use crate::app::commands::Command;
use crate::app::stage::{Claim, Pointer};
use crate::machine::{Layer, Role, Sketch};
use crate::picture::outline;
use crate::scene::Document;
use crate::scene::space::Body;
use crate::space::{Ray, Solid, Space};

#[derive(Default)]
pub struct Selector {
    /// Solids by their place in [`Level::space`](crate::scene::Level::space): the space's own, then the plan's.
    pub chosen: BTreeSet<usize>,
    /// How many solids there were when those were chosen.
    count: usize,
    hovered: Option<Handle>,
    drag: Option<Drag>,
}

struct Drag {
    handle: Handle,
    /// All as they were when it began.
    gizmo: Gizmo,
    ray: Ray,
    bodies: Vec<(usize, Arc<Body>)>,
}

impl Selector {
    /// Lets go when solids have come or gone by other means, such as an undo, since their places then mean others.
    pub fn follow(&mut self, space: &Space, is_dragging: bool) {
        if std::mem::replace(&mut self.count, space.solids().len()) != self.count {
            self.chosen.clear();
        }
        self.drag.take_if(|_| !is_dragging || self.chosen.is_empty());
        self.hovered = None;
    }

    /// Adds bodies to the scene, and selects them.
    pub fn add(&mut self, label: &str, bodies: Vec<Arc<Body>>, document: &mut Document) {
        let (first, count) = (document.scene().space().solids.len(), bodies.len());
        if document.edit(label, |scene| scene.space_mut().solids.extend(bodies)) {
            (self.chosen, self.count) = ((first..first + count).collect(), document.level().space().solids().len());
        }
    }

    /// The chosen solids that are the space's own.
    pub fn bodies(&self, document: &Document) -> Vec<(usize, Arc<Body>)> {
        let space = document.scene().space();
        self.chosen.iter().filter_map(|index| Some((*index, Arc::clone(space.solids.get(*index)?)))).collect()
    }

    fn gizmo(&self, document: &Document, view: &View) -> Option<Gizmo> {
        let (bodies, space) = (self.bodies(document), document.level().space());
        Gizmo::of(
            &bodies.iter().map(|(index, body)| (&**body, &space.solids()[*index])).collect::<Vec<_>>(),
            &view.camera,
        )
    }

    pub fn pointer(&mut self, pointer: &Pointer, document: &mut Document, view: &View) -> Claim {
        let (button, ray, gizmo) = (pointer.input.left, Ray::from(&pointer.probe), self.gizmo(document, view));
        let hit = view.pick(ray);
        // A terrain is all round the cursor, so dragging it would leave no way to turn the view.
        let is_loose = |index: usize| {
            document.scene().space().solids.get(index).is_some_and(|body| body.shape.kind() != "terrain")
        };
        let body = hit
            .filter(|(index, _)| self.chosen.contains(index) && is_loose(*index))
            .map(|(_, t)| Handle::Body(ray.at(t)));
        let under = gizmo.as_ref().and_then(|gizmo| gizmo.under(pointer)).or(body);
        if button.pressed {
            self.drag =
                under.zip(gizmo).map(|(handle, gizmo)| Drag { handle, gizmo, ray, bodies: self.bodies(document) });
        }
        self.hovered = if button.held { self.drag.as_ref().map(|drag| drag.handle) } else { under };
        if let Some(drag) = self.drag.as_ref().filter(|_| button.dragged) {
            drag.apply(ray, pointer.input.modifiers.shift, document, view);
        }
        if button.clicked() && matches!(self.hovered, None | Some(Handle::Body(_))) {
            let clicked = hit.map(|(index, _)| index);
            if pointer.input.modifiers.shift {
                self.chosen = &self.chosen ^ &clicked.into_iter().collect();
            } else {
                self.chosen = clicked.into_iter().collect();
            }
        }
        self.hovered.map(Handle::hint)
    }

    pub fn obey(&mut self, command: Command, document: &mut Document) -> bool {
        let (own, unit) = (document.scene().space().solids.len(), document.scene().space().unit());
        match command {
            Command::SelectAll => self.chosen = (0..own).collect(),
            _ if self.chosen.is_empty() => return false,
            Command::Cancel if self.drag.take().is_some() => document.cancel(),
            Command::Cancel => self.chosen.clear(),
            Command::Duplicate => {
                let mut copies: Vec<_> = self.bodies(document).into_iter().map(|(_, body)| body).collect();
                for copy in &mut copies {
                    shift(Arc::make_mut(copy), DVec3::new(3.0, 0.0, 3.0) * unit);
                }
                self.add("Duplicate", copies, document);
            }
            Command::Delete => {
                document.edit("Delete", |scene| {
                    for index in std::mem::take(&mut self.chosen).into_iter().rev() {
                        match index.checked_sub(own) {
                            None => _ = scene.space_mut().solids.remove(index),
                            Some(obstacle) if obstacle < scene.plan().obstacles.len() => {
                                _ = scene.plan_mut().obstacles.remove(obstacle)
                            }
                            Some(_) => {}
                        }
                    }
                });
            }
            _ => return false,
        }
        true
    }

    pub fn draw(&self, document: &Document, view: &View, sketch: &mut Sketch) {
        let space = document.level().space();
        let chosen: Vec<&Solid> = self.chosen.iter().filter_map(|index| space.solids().get(*index)).collect();
        for solid in &chosen {
            outline(solid, sketch.on(Layer::from(Role::Selected).weight(80)));
        }
        if let Some(gizmo) = self.gizmo(document, view) {
            gizmo.draw(self.hovered, sketch);
            let bottom = chosen.iter().map(|solid| solid.bounds().min.y).fold(f64::INFINITY, f64::min);
            drop_line(&space, DVec3 { y: bottom, ..gizmo.center() }, sketch);
        }
    }
}

impl Drag {
    fn apply(&self, ray: Ray, is_upright: bool, document: &mut Document, view: &View) {
        let label = match self.handle {
            Handle::Body(_) | Handle::Move(_) => "Move",
            Handle::Turn(_) => "Turn",
            Handle::Face(..) => "Resize",
        };
        let grid = view.grid_at(self.gizmo.center());
        document.edit(label, |scene| {
            for (index, before) in &self.bodies {
                let mut body = Body::clone(before);
                if self.gizmo.apply(self.handle, [self.ray, ray], is_upright, &grid, &mut body).is_some()
                    && let Some(place) = scene.space_mut().solids.get_mut(*index)
                {
                    *place = Arc::new(body);
                }
            }
        });
    }
}
