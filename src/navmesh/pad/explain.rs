use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::{Extent, Outlines, Pad, PadEvent};
use crate::geometry::{Filled, signed_area};
use crate::machine::{Count, Cue, Explain, Layer, Num, Phase, Role, Sketch, View};
use crate::navmesh::Edge;
use crate::navmesh::layers::{PADDING, TRIANGLES};

static PAD: Phase = Phase {
    name: "Pad",
    title: "Padding",
    summary: "Grows the walls, so that the agent is a point.",
    code: &[
        "for each obstacle:",
        "  grow it by the agent's radius",
        "shrink the bounds by the radius",
        "free = bounds - union of them all",
    ],
};

/// Filling the padding takes a union at every step, so beyond this many corners it is only outlined.
const MOST_FILLED: usize = 4000;

impl Outlines {
    /// Free space, over the padding.
    pub fn sketch(&self) -> &Arc<Sketch> {
        self.sketch.get_or_init(|| {
            let mut sketch = Sketch::default();
            sketch.on(PADDING).fan(&self.bounds.corners());
            match &self.extent {
                Extent::Whole(rings) => {
                    sketch.on(Role::Free).fill(&Filled::of_rings(rings));
                }
                Extent::Patch(hole) => {
                    let kept = (0..hole.mesh.triangle_count()).filter(|triangle| !hole.triangles.contains(triangle));
                    hole.mesh.fill(&mut sketch, Role::Free.into(), kept.clone());
                    sketch.on(TRIANGLES.opacity(50)).segments(kept.flat_map(Edge::of).map(|edge| hole.mesh.ends(edge)));
                    hole.mesh.fill(&mut sketch, Role::Closed.into(), hole.triangles.iter().copied());
                }
            }
            Arc::new(sketch)
        })
    }
}

impl Pad {
    fn rings(&self, obstacles: Range<usize>) -> impl Iterator<Item = Vec<DVec2>> {
        self.padded[obstacles]
            .iter()
            .flatten()
            .flat_map(|padded| padded.rings.iter())
            .map(|ring| self.lattice.unsnap(ring))
    }

    fn grown(&self, obstacle: usize) -> Filled {
        Filled::of_rings(&self.rings(obstacle..obstacle + 1).collect::<Vec<_>>())
    }
}

fn corners<T>(rings: &[Vec<T>]) -> usize {
    rings.iter().map(Vec::len).sum()
}

fn area(rings: &[Vec<DVec2>]) -> f64 {
    rings.iter().map(|ring| signed_area(ring)).sum()
}

impl Explain for Pad {
    fn cue(event: &PadEvent) -> Cue {
        PAD.line(if *event == PadEvent::United { 3 } else { 1 })
    }

    fn sentence(&self, event: &PadEvent) -> String {
        match *event {
            PadEvent::Padded(obstacle) => {
                let grown = self.grown(obstacle).rings;
                let how = if self.radius > 0.0 {
                    format!("grows by {}", Num(self.radius))
                } else {
                    "needs no padding".into()
                };
                let (corners, area) = (Count(corners(&grown), "corner"), Num(area(&grown)));
                format!("Obstacle {obstacle} {how}. Its outline has {corners} and covers an area of {area}.")
            }
            PadEvent::United => {
                let rings = match self.outlines().map(|outlines| &outlines.extent) {
                    Some(Extent::Whole(rings)) => &rings[..],
                    Some(Extent::Patch(hole)) => {
                        let (redone, all) = (Count(hole.triangles.len(), "triangle"), hole.mesh.triangle_count());
                        return format!(
                            "The edit lies in the circumcircles of {redone}, out of {all}. Only those are redone."
                        );
                    }
                    None => &[],
                };
                let share = 100.0 * area(rings).abs() / self.bounds.size().element_product().max(f64::MIN_POSITIVE);
                let (outlines, corners) = (Count(rings.len(), "outline"), Count(corners(rings), "corner"));
                format!(
                    "The padded obstacles are united and cut from the bounds. {share:.0}% is free, within {outlines} with {corners}."
                )
            }
        }
    }

    fn show(&self, event: &PadEvent, view: &mut View) {
        view.variable("radius", Num(self.radius));
        view.total("Padded", self.next);
        if let PadEvent::Padded(obstacle) = *event {
            view.drawn_variable("obstacle", format!("{obstacle} of {}", self.obstacles.len()), Role::Current);
            let padded = self.rings(0..self.padded.len()).collect::<Vec<_>>();
            if corners(&padded) <= MOST_FILLED {
                view.sketch.on(PADDING).fill(&Filled::of_rings(&padded));
            } else {
                view.sketch.on(Role::Mesh).outlines(&padded);
            }
            let latest = self.grown(obstacle);
            view.sketch.on(Layer::from(Role::Current).opacity(70)).fill(&latest).outlines(&latest.rings);
        } else if let Some(outlines) = self.outlines() {
            view.drawn_variable("walls", outlines.walls.len(), Role::Current);
            view.sketch.include(outlines.sketch());
            view.sketch.on(Layer::from(Role::Current).weight(70)).segments(outlines.walls.iter().copied());
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.padded[..])
    }
}
