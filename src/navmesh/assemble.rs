//! From a list of triangles to a mesh that knows its adjacency and its corners.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::dead_ends::{self, Gate};
use super::mesh::{Link, tolerance};
use super::{Edge, NavMesh, Side};
use crate::geometry::{Bounds2, CellGrid, MAX_COORDINATE, orient};
use crate::search::Components;

/// A navmesh as plain lists, which is how a scene keeps one that was imported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Triangles {
    /// Where each vertex is.
    pub vertices: Vec<DVec2>,
    /// Vertex numbers, counted from 0, in either winding. Two triangles adjoin where they share two vertices.
    pub triangles: Vec<[u32; 3]>,
    /// Pairs of vertices whose edge cannot be crossed, though a triangle lies on each side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub barriers: Vec<[u32; 2]>,
}

/// Why triangles make no mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeshError {
    /// A vertex is not a usable point.
    #[error("vertex {0} is not a finite point within {MAX_COORDINATE:e} of the origin")]
    BadVertex(usize),
    /// A triangle names a vertex that is not listed.
    #[error("triangle {0} names a vertex that does not exist")]
    MissingVertex(usize),
    /// A triangle's corners lie on one line.
    #[error("triangle {0} has no area")]
    Flat(usize),
}

impl Triangles {
    /// Checks that the lists describe a mesh.
    pub fn validate(&self) -> Result<(), MeshError> {
        if let Some(vertex) = self.vertices.iter().position(|at| !at.abs().cmple(DVec2::splat(MAX_COORDINATE)).all()) {
            return Err(MeshError::BadVertex(vertex));
        }
        self.triangles.iter().enumerate().try_for_each(|(index, corners)| {
            match corners.map(|vertex| self.vertices.get(vertex as usize)) {
                [Some(a), Some(b), Some(c)] if orient(*a, *b, *c) == 0.0 => Err(MeshError::Flat(index)),
                [Some(_), Some(_), Some(_)] => Ok(()),
                _ => Err(MeshError::MissingVertex(index)),
            }
        })
    }

    /// Links valid triangles into a mesh whose islands are still to be labelled.
    pub(super) fn assemble(&self, bounds: Bounds2) -> NavMesh {
        let place = |corners: [u32; 3]| corners.map(|vertex| self.vertices[vertex as usize]);
        let positive = |&[a, b, c]: &[u32; 3]| {
            let [p, q, r] = place([a, b, c]);
            if orient(p, q, r) < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        let triangles: Vec<_> = self.triangles.iter().map(positive).collect();
        let shapes: Vec<_> = triangles.iter().copied().map(place).collect();
        let unlinked = |start| Link { start, twin: Edge::NONE, gate: Gate::SHUT };
        let mut mesh = NavMesh {
            bounds,
            vertices: self.vertices.clone(),
            links: triangles.iter().map(|corners| corners.map(unlinked)).collect(),
            corners: Vec::new(),
            ranks: Vec::new(),
            islands: Components::new(triangles.len()),
            grid: CellGrid::new(&shapes, tolerance(bounds)),
            sketch: Default::default(),
        };
        mesh.pair_edges(&self.barriers);
        mesh.find_corners();
        dead_ends::place_gates(&mut mesh);
        mesh
    }
}

impl NavMesh {
    /// The mesh as plain lists.
    pub fn to_triangles(&self) -> Triangles {
        let triangles = self.links.iter().map(|links| links.map(|link| link.start)).collect();
        let mut walls: Vec<_> = self.walls().map(|wall| self.vertex_pair(wall)).collect();
        walls.sort_unstable();
        let barriers = walls.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        Triangles { vertices: self.vertices.clone(), triangles, barriers }
    }

    fn vertex_pair(&self, edge: Edge) -> [u32; 2] {
        sorted([self.start(edge), self.start(edge.next())])
    }

    pub(super) fn link_mut(&mut self, edge: Edge) -> &mut Link {
        &mut self.links[edge.triangle() as usize][edge.slot()]
    }

    /// Makes twins of edges that join the same vertices in opposite directions. Any other edge is a wall.
    fn pair_edges(&mut self, barriers: &[[u32; 2]]) {
        let key = |[low, high]: [u32; 2]| u64::from(low) << 32 | u64::from(high);
        let all = (0..self.triangle_count()).flat_map(Edge::of).map(|edge| (key(self.vertex_pair(edge)), edge));
        let mut all: Vec<_> = all.chain(barriers.iter().map(|pair| (key(sorted(*pair)), Edge::NONE))).collect();
        all.sort_unstable_by_key(|(key, _)| *key);
        for same in all.chunk_by(|a, b| a.0 == b.0) {
            if let [(_, a), (_, b)] = *same
                && a != Edge::NONE
                && b != Edge::NONE
                && self.start(a) != self.start(b)
            {
                self.link_mut(a).twin = b;
                self.link_mut(b).twin = a;
            }
        }
    }

    /// Gives each fan of triangles between two walls a vertex of its own, and notes the fans wider than a half turn.
    fn find_corners(&mut self) {
        self.corners = vec![false; self.vertices.len()];
        let mut has_fan = vec![false; self.vertices.len()];
        let mut fan = Vec::new();
        for wall in self.walls().collect::<Vec<_>>() {
            fan.clear();
            fan.extend(self.fan(wall, Side::Right));
            let [at, along] = self.ends(wall);
            let juts = fan.iter().any(|edge| orient(at, along, self.ends(edge.previous())[0]) < 0.0);
            let vertex = self.start(wall) as usize;
            if std::mem::replace(&mut has_fan[vertex], true) {
                let copy = self.vertices.len() as u32;
                fan.iter().for_each(|edge| self.link_mut(*edge).start = copy);
                self.vertices.push(at);
                self.corners.push(juts);
            } else {
                self.corners[vertex] = juts;
            }
        }
    }
}

fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
