use glam::DVec2;

use super::CorridorSearch;
use crate::machine::{Cue, Layer, Phase, Role, Sketch, Subject, View};
use crate::navmesh::layers::{CORRIDOR, JAGGED, OPEN, PARENTS, SEARCHED, TRIANGLE};
use crate::search::{SEARCH_CODE, SearchEvent};

static A_STAR: Phase = Phase {
    name: "A*",
    title: "A* over triangles",
    summary: "Finds a corridor of triangles to the goal.",
    code: SEARCH_CODE,
};

impl CorridorSearch {
    pub(in crate::navmesh) fn corridor_cue(event: SearchEvent) -> Cue {
        event.cue(&A_STAR, TRIANGLE)
    }

    /// The points that the way to a triangle was measured through, from there back to the start.
    fn way_to(&self, triangle: u32) -> Vec<DVec2> {
        self.visits().chain(triangle).map(|visit| visit.place).collect()
    }

    /// The triangles searched, and once the goal is reached the corridor and the jagged path through it.
    pub(in crate::navmesh) fn draw_result(&self, sketch: &mut Sketch) {
        let mesh = &self.graph.mesh;
        mesh.fill(sketch, SEARCHED, self.visits().all().iter().filter(|visit| visit.closed).map(|visit| visit.node));
        if let Some(last) = self.arrival() {
            mesh.fill(sketch, CORRIDOR, self.visits().chain(last.node).map(|visit| visit.node));
            sketch.on(JAGGED).polyline(&self.way_to(last.node)).line(last.place, self.graph.goal.at);
        }
    }

    pub(in crate::navmesh) fn show_step(&self, event: SearchEvent, view: &mut View) {
        let (mesh, visits) = (&self.graph.mesh, self.visits());
        self.tabulate(event, TRIANGLE, view);
        self.draw_result(&mut view.sketch);
        let links = visits.all().iter().filter_map(|visit| Some([visits.get(visit.parent)?.place, visit.place]));
        view.sketch.on(PARENTS).segments(links);
        for visit in visits.all().iter().filter(|visit| !visit.closed) {
            view.sketch.on(OPEN.weight(70)).triangle(mesh.triangle(visit.node)).dot(visit.place);
        }
        let Some(current) = self.current() else { return };
        let way = self.way_to(current.node);
        view.sketch.on(JAGGED.weight(130)).polyline(&way).dots(&way);
        mesh.light(&mut view.sketch, Role::Current, current.node);
        if let Some(neighbour) = event.node().and_then(|node| visits.get(node)).filter(|visit| !visit.closed) {
            let role = if matches!(event, SearchEvent::Kept { .. }) { Role::Bad } else { Role::Good };
            mesh.light(&mut view.sketch, role, neighbour.node);
            view.sketch.on(role).arrow(current.place, neighbour.place);
            view.sketch.on(Role::Guide).line(neighbour.place, self.graph.goal.at);
        } else {
            view.sketch.on(Role::Guide).line(current.place, self.graph.goal.at);
        }
    }

    pub(in crate::navmesh) fn describe_triangle(&self, subject: Subject, view: &mut View) {
        if subject.kind == TRIANGLE {
            self.describe(subject.id, view);
            view.sketch.on(Layer::from(Role::Selected).opacity(70)).polyline(&self.way_to(subject.id));
        }
    }
}
