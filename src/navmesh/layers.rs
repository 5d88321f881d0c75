//! The layers that the navmesh's machines draw on, and the picture of a finished mesh.

use std::sync::Arc;

use super::{Edge, NavMesh, Spot};
use crate::machine::{Layer, Num, Probe, Role, Sketch, Subject, View};

/// Space that the agent's radius closes.
pub const PADDING: Layer = Layer::new("Padding", Role::Padding);
/// The edges between triangles.
pub const TRIANGLES: Layer = Layer::new("Triangles", Role::Mesh);
/// What a search has been through.
pub const SEARCHED: Layer = Layer::new("Searched", Role::Closed);
/// What it has still to look at.
pub const OPEN: Layer = Layer::new("Open", Role::Open);
/// The links of the search tree.
pub const PARENTS: Layer = Layer::new("Parents", Role::Parent);
/// The triangles that A* chose.
pub const CORRIDOR: Layer = Layer::new("Corridor", Role::Corridor);
/// The edges between them.
pub const PORTALS: Layer = Layer::new("Portals", Role::Portal);
/// A*'s path before the funnel.
pub const JAGGED: Layer = Layer::new("Jagged path", Role::Rough);
/// The result.
pub const PATH: Layer = Layer::new("Path", Role::Path);

/// What a triangle is called as a [`Subject`].
pub const TRIANGLE: &str = "triangle";

/// What a vertex that paths can turn at is called.
pub const CORNER: &str = "corner";

/// The wash that tells an island from the others.
pub fn island(label: u32) -> Layer {
    Layer::new("Islands", Role::Tint((label % 8) as u8))
}

impl NavMesh {
    /// Its floor and its edges, over the padding.
    pub fn sketch(&self) -> &Arc<Sketch> {
        self.sketch.get_or_init(|| {
            let mut sketch = Sketch::default();
            sketch.on(PADDING).fan(&self.bounds.corners());
            self.fill(&mut sketch, Role::Free.into(), 0..self.triangle_count());
            let lines = sketch.on(TRIANGLES);
            for edge in (0..self.triangle_count()).flat_map(Edge::of) {
                if self.twin(edge).is_none_or(|twin| twin.triangle() > edge.triangle()) {
                    lines.polyline(&self.ends(edge));
                }
            }
            Arc::new(sketch)
        })
    }

    /// What to look for in a mesh from elsewhere: its islands, its seams, and its storeys by height.
    pub fn survey(&self) -> Sketch {
        const SEAM_WIDTH: f64 = 1.0 / 400.0;
        let (mut sketch, range) = (
            Sketch::default(),
            self.heights
                .iter()
                .fold([f64::INFINITY, -f64::INFINITY], |[low, high], height| [low.min(*height), high.max(*height)]),
        );
        for triangle in (0..self.triangle_count()).filter(|_| self.island_count() > 1) {
            sketch.on(island(self.island(triangle)).opacity(70)).triangle(self.triangle(triangle));
        }
        for wall in self.walls().filter(|_| range[1] > range[0]) {
            let share = (self.heights[self.start(wall) as usize] - range[0]) / (range[1] - range[0]);
            sketch
                .on(Layer::new("Heights", Role::Heat((share * 15.0) as u8 * 17)).weight(70))
                .polyline(&self.ends(wall));
        }
        sketch
            .on(Layer::new("Seams", Role::Bad))
            .segments(self.seams(SEAM_WIDTH * self.bounds.extent()).into_iter().map(|wall| self.ends(wall)));
        sketch
    }

    pub(super) fn fill(&self, sketch: &mut Sketch, layer: Layer, triangles: impl IntoIterator<Item = u32>) {
        let marks = sketch.on(layer);
        for triangle in triangles {
            marks.triangle(self.triangle(triangle));
        }
    }

    pub(super) fn light(&self, sketch: &mut Sketch, role: Role, triangle: u32) {
        sketch.on(role).triangle(self.triangle(triangle)).outline(&self.triangle(triangle));
    }

    pub(super) fn pick(&self, probe: &Probe) -> Option<Subject> {
        let height = |triangle: &u32| self.height(Spot { at: probe.plan(), triangle: *triangle });
        self.holders(probe.plan())
            .max_by(|a, b| height(a).total_cmp(&height(b)))
            .map(|id| Subject { kind: TRIANGLE, id })
    }

    pub(super) fn describe(&self, subject: Subject, view: &mut View) {
        if subject.kind == TRIANGLE && subject.id < self.triangle_count() {
            view.variable("area", Num(self.area(subject.id)));
            if self.has_heights() {
                view.variable("height", Num(self.height(Spot { at: self.centroid(subject.id), triangle: subject.id })));
            }
            if let Some(island) = self.islands.label(subject.id) {
                view.variable("island", island);
            }
            self.light(&mut view.sketch, Role::Selected, subject.id);
        }
    }
}
