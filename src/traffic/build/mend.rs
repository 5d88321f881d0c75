//! Makes sure that the graph joins whatever the floor joins.
//!
//! A flood from all nodes at once gives each triangle to its nearest node. Where the ground of two nodes adjoins there
//! is a way between them, through the middles of the triangles' edges. If the graph has no route that is nearly as
//! short, nodes are laid along that way. An island's triangles are all joined, so in the end its nodes are too.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::BuildEvent;
use super::draft::Draft;
use crate::geometry::polyline_length;
use crate::machine::Machine;
use crate::navmesh::{Edge, NavMesh};
use crate::search::{BestFirst, Graph, Visit, Visits};

/// A route is good enough if it is at most this much longer than the way, and the rules' detour on top.
const STRETCH: f64 = 1.25;

/// Where the flood entered a triangle, and the node that it came from.
type Claim = (DVec2, u32);

struct Flood(Arc<NavMesh>);

impl Graph for Flood {
    type Place = Claim;

    fn node_count(&self) -> usize {
        self.0.triangle_count() as usize
    }

    fn links(&self, _: u32) -> Range<u32> {
        0..3
    }

    fn target(&self, from: u32, link: u32) -> Option<u32> {
        self.0.twin(Edge::of(from)[link as usize]).map(Edge::triangle)
    }

    fn follow(&mut self, from: &Visit<Claim>, link: u32, node: u32, _: &Visits<Claim>) -> Visit<Claim> {
        let ((entry, owner), at) = (from.place, middle(&self.0, Edge::of(from.node)[link as usize]));
        Visit { node, parent: from.node, place: (at, owner), g: from.g + entry.distance(at), h: 0.0, closed: false }
    }

    fn is_goal(&self, _: u32) -> bool {
        false
    }
}

fn middle(mesh: &NavMesh, edge: Edge) -> DVec2 {
    let [a, b] = mesh.ends(edge);
    a.midpoint(b)
}

/// Pairs of nodes whose ground adjoins, each with a way between them, the shortest first.
#[derive(Debug)]
pub(super) struct Borders(pub Vec<([u32; 2], Vec<DVec2>)>);

impl Borders {
    pub fn of(draft: &Draft) -> Self {
        let mesh = &draft.floor.mesh;
        let spots = (0..).zip(draft.points()).filter_map(|(node, at)| Some((node, mesh.nearest(*at)?)));
        let starts: Vec<_> = spots
            .map(|(node, spot)| (spot.triangle, (spot.at, node)))
            .map(|(node, place)| Visit { node, parent: node, place, g: 0.0, h: 0.0, closed: false })
            .collect();
        let mut flood = BestFirst::new(Flood(Arc::clone(mesh)));
        flood.restart(starts.iter().copied());
        flood.run();
        let visits = flood.visits();

        // Each meeting has its length, a visit on each side, and the point between them.
        let mut meetings = Vec::new();
        let mut meet = |a: Visit<Claim>, at: DVec2, b: Visit<Claim>| {
            if a.place.1 != b.place.1 {
                meetings.push((a.g + a.place.0.distance(at) + at.distance(b.place.0) + b.g, a, at, b));
            }
        };
        // Of several nodes in one triangle only one gets it, and the others meet that one there.
        for (start, owner) in starts.iter().filter_map(|start| Some((start, visits.get(start.node)?))) {
            meet(*start, start.place.0, *owner);
        }
        for here in visits.all() {
            for twin in Edge::of(here.node).into_iter().filter_map(|edge| mesh.twin(edge)) {
                if let Some(there) = visits.get(twin.triangle()).filter(|there| there.node > here.node) {
                    meet(*here, middle(mesh, twin), *there);
                }
            }
        }
        meetings.sort_by(|a, b| a.0.total_cmp(&b.0));

        let back = |visit: Visit<Claim>| {
            let earlier = visits.chain(visit.node).skip(1).map(|visit| visit.place.0);
            std::iter::once(visit.place.0).chain(earlier).collect::<Vec<_>>()
        };
        let (mut seen, mut borders) = (BTreeSet::new(), Vec::new());
        for (_, a, at, b) in meetings {
            let pair @ [from, to] = [a.place.1, b.place.1];
            if seen.insert((from.min(to), from.max(to))) && !draft.neighbours(from).contains(&to) {
                borders.push((pair, back(a).into_iter().rev().chain([at]).chain(back(b)).collect()));
            }
        }
        Self(borders)
    }

    /// Sees to one border, if there are so many.
    pub fn mend(&self, border: usize, draft: &mut Draft) -> Option<BuildEvent> {
        let (pair, way) = self.0.get(border)?;
        let taut = pull(way, draft);
        let way = taut.as_ref().unwrap_or(way);
        if draft.stand_in(*pair, way, (STRETCH + draft.rules.detour) * polyline_length(way)).is_some() {
            return Some(BuildEvent::Joined(*pair));
        }
        let Some(taut) = taut else { return Some(BuildEvent::Impassable(*pair)) };
        let before = draft.points().len();
        let nodes: Vec<_> = taut.iter().map(|at| draft.add(*at)).collect();
        for link in nodes.windows(2) {
            draft.link([link[0], link[1]]);
        }
        for pair in draft.near_pairs(before as u32) {
            draft.offer(pair);
        }
        Some(BuildEvent::Mended(*pair, draft.points().len() - before))
    }
}

/// As few of a way's points as make a chain of legal links, if any do.
fn pull(way: &[DVec2], draft: &Draft) -> Option<Vec<DVec2>> {
    let parts = way.windows(2).flat_map(|leg| {
        let count = (2.0 * leg[0].distance(leg[1]) / draft.rules.range).ceil().min(4096.0) as u32;
        (0..count).map(move |part| leg[0].lerp(leg[1], f64::from(part) / f64::from(count)))
    });
    let points: Vec<_> = parts.chain(way.last().copied()).collect();
    let (mut taut, mut anchor) = (vec![*points.first()?], 0);
    while anchor + 1 < points.len() {
        anchor = (anchor + 1..points.len()).rfind(|next| draft.refusal([points[anchor], points[*next]]).is_none())?;
        taut.push(points[anchor]);
    }
    Some(taut)
}
