use super::{Build, BuildEvent, Stage};
use crate::machine::{Count, Cue, Explain, Phase, Probe, Role, Subject, View};
use crate::navmesh::layers::{TRIANGLE, island};
use crate::navmesh::pad::Pad;
use crate::navmesh::triangulate::Triangulate;

static ISLANDS: Phase = Phase {
    name: "Islands",
    title: "Islands",
    summary: "Finds what is joined, before anyone asks.",
    code: &["while a triangle has no label:", "  flood a new label from it", "the mesh is ready"],
};

impl Explain for Build {
    fn cue(event: &BuildEvent) -> Cue {
        match event {
            BuildEvent::Pad(event) => Pad::cue(event),
            BuildEvent::Triangulate(event) => Triangulate::cue(event),
            BuildEvent::Flooded(flood) => ISLANDS.line(1).touching(Subject { kind: TRIANGLE, id: flood.seed }),
            BuildEvent::Finished => ISLANDS.line(2),
        }
    }

    fn sentence(&self, event: &BuildEvent) -> String {
        match (&self.stage, event) {
            (Stage::Pad(pad), BuildEvent::Pad(event)) => pad.sentence(event),
            (Stage::Triangulate(cdt), BuildEvent::Triangulate(event)) => cdt.sentence(event),
            (_, BuildEvent::Flooded(flood)) => {
                format!(
                    "A flood from triangle {} reaches {}. That is island {}.",
                    flood.seed,
                    Count(flood.size, "triangle"),
                    flood.label
                )
            }
            _ => {
                let (triangles, islands) =
                    self.mesh().map_or((0, 0), |mesh| (mesh.triangle_count(), mesh.island_count()));
                format!("The mesh is ready: {} on {}.", Count(triangles as usize, "triangle"), Count(islands, "island"))
            }
        }
    }

    fn show(&self, event: &BuildEvent, view: &mut View) {
        match (&self.stage, event) {
            (Stage::Pad(pad), BuildEvent::Pad(event)) => pad.show(event, view),
            (Stage::Triangulate(cdt), BuildEvent::Triangulate(event)) => cdt.show(event, view),
            (Stage::Label(mesh, islands), _) => {
                view.total("Triangles", mesh.triangle_count());
                view.total("Islands", islands.count());
                view.sketch.include(mesh.sketch());
                for triangle in 0..mesh.triangle_count() {
                    if let Some(label) = islands.label(triangle) {
                        view.sketch.on(island(label)).triangle(mesh.triangle(triangle));
                    }
                }
                if let BuildEvent::Flooded(flood) = event {
                    view.drawn_variable("seed", flood.seed, Role::Current);
                    view.variable("island", flood.label);
                    view.variable("triangles", flood.size);
                    mesh.light(&mut view.sketch, Role::Current, flood.seed);
                }
            }
            _ => {}
        }
    }

    fn bytes(&self) -> usize {
        match &self.stage {
            Stage::Pad(pad) => pad.bytes(),
            Stage::Triangulate(cdt) => cdt.bytes(),
            Stage::Label(mesh, _) => 4 * mesh.triangle_count() as usize,
        }
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        match &self.stage {
            Stage::Pad(_) => None,
            Stage::Triangulate(cdt) => cdt.pick(probe),
            Stage::Label(mesh, _) => mesh.pick(probe),
        }
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        match &self.stage {
            Stage::Pad(_) => {}
            Stage::Triangulate(cdt) => cdt.describe(subject, view),
            Stage::Label(mesh, _) => mesh.describe(subject, view),
        }
    }
}
