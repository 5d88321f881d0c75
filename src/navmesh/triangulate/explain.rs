use glam::DVec2;
use spade::handles::{FaceHandle, FixedDirectedEdgeHandle, FixedFaceHandle, FixedVertexHandle, InnerTag};
use spade::{CdtEdge, Point2, PositionInTriangulation, Triangulation};

use super::{Triangulate, TriangulateEvent as Event};
use crate::geometry::circumcircle;
use crate::machine::{At, Count, Cue, Explain, Layer, Num, Phase, Probe, Role, Row, Subject, Table, View};
use crate::navmesh::layers::TRIANGLES;

static POINTS: Phase = Phase {
    name: "Insert points",
    title: "Delaunay insertion",
    summary: "Keeps every circumcircle empty.",
    code: &["for each corner of free space:", "  find the circles that hold it", "  swap those triangles for a fan"],
};

static WALLS: Phase = Phase {
    name: "Insert walls",
    title: "Constraints",
    summary: "Makes every wall an edge.",
    code: &[
        "for each wall:",
        "  if it is an edge: mark it",
        "  else:",
        "    find the edges that cross it",
        "    swap them for it, and refill",
    ],
};

static DROP: Phase = Phase {
    name: "Drop",
    title: "Dropping the solid",
    summary: "Keeps only the triangles that can be walked.",
    code: &["for each region behind a wall:", "  flood it, and drop it", "keep the rest"],
};

const POINT: &str = "point";
const WALL: &str = "wall";
const WAITING: Layer = Layer::new("Corners", Role::Wall).weight(80);
const ENFORCED: Layer = Layer::new("Walls", Role::Wall);
const CIRCLES: Layer = Layer::new("Circumcircles", Role::Portal);
const GOING: Layer = Layer::new("Edges that go", Role::Bad);
const COMING: Layer = Layer::new("Edges that come", Role::Good);

type Face<'a> = FaceHandle<'a, InnerTag, Point2<f64>, (), CdtEdge<()>, ()>;

/// Whether a face's circumcircle holds a point, both as spade has them.
fn encircles(face: Face, at: Point2<f64>) -> bool {
    let (center, squared) = face.circumcircle();
    center.distance_2(at) < squared
}

impl Triangulate {
    fn segment(&self, edge: FixedDirectedEdgeHandle) -> [DVec2; 2] {
        self.cdt.directed_edge(edge).vertices().map(|vertex| self.points[vertex.index()])
    }

    fn wall(&self, wall: usize) -> [DVec2; 2] {
        self.walls[wall].map(|point| self.points[point])
    }

    /// The triangles whose circumcircles hold a point that is not in yet, and the edges between them.
    fn cavity(&self, at: DVec2) -> (Vec<Face<'_>>, Vec<[DVec2; 2]>) {
        let holds = |face: &Face| encircles(*face, self.sheared(at));
        let seeds: Vec<_> = match self.cdt.locate_with_hint(self.sheared(at), self.hint()) {
            PositionInTriangulation::OnFace(face) => vec![self.cdt.face(face)],
            PositionInTriangulation::OnEdge(edge) => {
                [edge, edge.rev()].iter().filter_map(|edge| self.cdt.directed_edge(*edge).face().as_inner()).collect()
            }
            _ => self.cdt.convex_hull().filter_map(|edge| edge.rev().face().as_inner()).filter(holds).collect(),
        };
        let (mut faces, mut inner, mut stack): (Vec<Face>, _, _) = (Vec::new(), Vec::new(), seeds);
        while let Some(face) = stack.pop() {
            if faces.contains(&face) {
                continue;
            }
            for edge in face.adjacent_edges() {
                match edge.rev().face().as_inner() {
                    Some(beyond) if faces.contains(&beyond) => inner.push(self.segment(edge.fix())),
                    beyond => stack.extend(beyond.filter(holds)),
                }
            }
            faces.push(face);
        }
        (faces, inner)
    }

    fn spokes(&self, point: usize) -> Vec<[DVec2; 2]> {
        let vertex = self.cdt.get_vertex(FixedVertexHandle::from_index(point));
        vertex.into_iter().flat_map(|vertex| vertex.out_edges()).map(|edge| self.segment(edge.fix())).collect()
    }

    fn corners(&self, face: FixedFaceHandle<InnerTag>) -> [DVec2; 3] {
        self.cdt.face(face).vertices().map(|vertex| self.points[vertex.index()])
    }

    fn free_count(&self) -> usize {
        self.cdt.num_inner_faces() - self.dropped.len()
    }

    fn show_point(&self, point: usize, view: &mut View) {
        let at = self.points[point];
        view.drawn_variable("point", format!("{point} of {}", self.points.len()), Role::Current);
        view.variable("at", At(at));
        view.sketch.on(Role::Current).dot(at);
        view.sketch.on(WAITING).dots(&self.points[point + 1..]);
        let rows = (point..self.points.len()).map(|id| Row {
            cells: vec![id.to_string(), Num(self.points[id].x).to_string(), Num(self.points[id].y).to_string()],
            subject: Some(Subject { kind: POINT, id: id as u32 }),
            current: id == point,
        });
        view.tables.push(Table::new(&["Points", "x", "y"], self.points.len() - point, rows));
    }

    fn show_wall(&self, wall: usize, view: &mut View) {
        let [from, to] = self.wall(wall);
        view.drawn_variable("wall", format!("{wall} of {}", self.walls.len()), Role::Current);
        view.variable("from", At(from));
        view.variable("to", At(to));
        view.sketch.on(Role::Current).line(from, to).dots(&[from, to]);
    }
}

impl Explain for Triangulate {
    fn cue(event: &Event) -> Cue {
        let subject = |kind, id: usize| Subject { kind, id: id as u32 };
        match *event {
            Event::Chose(point) => POINTS.line(1).touching(subject(POINT, point)),
            Event::Inserted(point) => POINTS.line(2).touching(subject(POINT, point)),
            Event::Marked(wall) => WALLS.line(1).touching(subject(WALL, wall)),
            Event::Crossed(wall) => WALLS.line(3).touching(subject(WALL, wall)),
            Event::Enforced(wall) => WALLS.line(4).touching(subject(WALL, wall)),
            Event::Dropped(_) => DROP.line(1),
            Event::Finished => DROP.line(2),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let crossing = Count(self.crossing.len(), "edge");
        let named = |wall| format!("Wall {wall}, from {} to {},", At(self.wall(wall)[0]), At(self.wall(wall)[1]));
        match *event {
            Event::Chose(point) => match (At(self.points[point]), self.cavity(self.points[point])) {
                (at, (faces, _)) if faces.is_empty() => {
                    format!("Point {point} at {at} lies in no circumcircle, so no edge has to go.")
                }
                (at, (faces, inner)) => {
                    format!(
                        "Point {point} at {at} breaks {}, so {} must go.",
                        Count(faces.len(), "circumcircle"),
                        Count(inner.len(), "edge")
                    )
                }
            },
            Event::Inserted(point) => {
                let (spokes, triangles) =
                    (Count(self.spokes(point).len(), "new edge"), Count(self.free_count(), "triangle"));
                format!("Point {point} goes in with {spokes}, making {triangles}. Every circumcircle is empty again.")
            }
            Event::Marked(wall) => {
                format!("{} is an edge already. It is marked, so that nothing flips it.", named(wall))
            }
            Event::Crossed(wall) => format!("{} is crossed by {crossing}, which must go.", named(wall)),
            Event::Enforced(wall) => {
                format!("Wall {wall} replaces the {crossing} in its way, and the gap on each side is refilled.")
            }
            Event::Dropped(count) => {
                format!("A solid region of {} is dropped, leaving {}.", Count(count, "triangle"), self.free_count())
            }
            Event::Finished => {
                format!("Nothing solid is left. Free space is {}.", Count(self.free_count(), "triangle"))
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        view.total("Triangles", self.free_count());
        view.sketch.include(self.outlines.sketch());
        let is_free = |face: Option<Face>| face.is_some_and(|face| !self.is_solid(face.fix()));
        let edges = self.cdt.undirected_edges().map(|edge| edge.as_directed());
        let kept = edges.filter(|edge| {
            self.dropped.is_empty() || [*edge, edge.rev()].iter().any(|side| is_free(side.face().as_inner()))
        });
        view.sketch.on(TRIANGLES.opacity(170)).segments(kept.map(|edge| self.segment(edge.fix())));
        view.sketch.on(ENFORCED).segments(self.constraints.iter().map(|edge| self.segment(*edge)));
        let crossing = self.crossing.iter().map(|edge| self.segment(*edge));
        match *event {
            Event::Chose(point) => {
                self.show_point(point, view);
                let (faces, inner) = self.cavity(self.points[point]);
                view.drawn_variable("circles broken", faces.len(), Role::Portal);
                view.drawn_variable("edges that go", inner.len(), Role::Bad);
                view.sketch.on(GOING).segments(inner);
                for face in faces {
                    let (center, radius) = circumcircle(self.corners(face.fix()));
                    view.sketch.on(CIRCLES).circle(center, radius);
                    view.sketch.on(GOING).triangle(self.corners(face.fix()));
                }
            }
            Event::Inserted(point) => {
                self.show_point(point, view);
                view.drawn_variable("edges that came", self.spokes(point).len(), Role::Good);
                view.sketch.on(COMING).segments(self.spokes(point));
            }
            Event::Marked(wall) => self.show_wall(wall, view),
            Event::Crossed(wall) => {
                self.show_wall(wall, view);
                view.sketch.on(GOING).segments(crossing);
            }
            Event::Enforced(wall) => {
                self.show_wall(wall, view);
                view.sketch.on(COMING).segments(crossing);
            }
            Event::Dropped(count) => {
                view.drawn_variable("dropped", count, Role::Bad);
                for face in &self.dropped[self.dropped.len() - count..] {
                    view.sketch.on(GOING.weight(60)).triangle(self.corners(*face)).outline(&self.corners(*face));
                }
            }
            Event::Finished => view.variable("dropped in all", self.dropped.len()),
        }
    }

    fn bytes(&self) -> usize {
        140 * self.cdt.num_vertices()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        probe.nearest(POINT, (0..).zip(self.points.iter().copied()))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Some(at) = self.points.get(subject.id as usize).filter(|_| subject.kind == POINT) {
            let spokes = self.spokes(subject.id as usize);
            view.variable("at", At(*at));
            view.variable("edges", spokes.len());
            view.sketch.on(Role::Selected).dot(*at).segments(spokes);
        }
    }
}
