//! From a list of triangles to a mesh that knows its adjacency and its corners.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::dead_ends::{self, Gate};
use super::mesh::{Link, tolerance};
use super::{Edge, NavMesh, Side};
use crate::geometry::{Bounds2, CellGrid, MAX_COORDINATE, orient, z_order};
use crate::search::Components;

/// A navmesh as plain lists, which is how a scene keeps one that was imported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Triangles {
    /// Where each vertex is.
    pub vertices: Vec<DVec2>,
    /// The height of each vertex, for a mesh that is not flat. Such a mesh may overlap itself from above.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub heights: Vec<f64>,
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
    /// There are heights, but not one usable number for each vertex.
    #[error("`heights` must have one finite number for each vertex")]
    BadHeights,
    /// A triangle names a vertex that is not listed.
    #[error("triangle {0} names a vertex that does not exist")]
    MissingVertex(usize),
    /// A triangle's corners lie on one line.
    #[error("triangle {0} has no area")]
    Flat(usize),
}

/// What a mesh takes over from the one that it was before an edit.
pub(super) struct Inherited {
    /// `None` if the edit leaves its cells.
    pub grid: Option<CellGrid>,
    /// For each triangle, the twins that are known.
    pub twins: Vec<[Edge; 3]>,
    /// The triangles that may have others.
    pub loose: Vec<u32>,
}

impl Triangles {
    /// Checks that the lists describe a mesh.
    pub fn validate(&self) -> Result<(), MeshError> {
        if let Some(vertex) = self.vertices.iter().position(|at| !at.abs().cmple(DVec2::splat(MAX_COORDINATE)).all()) {
            return Err(MeshError::BadVertex(vertex));
        }
        if ![0, self.vertices.len()].contains(&self.heights.len())
            || !self.heights.iter().all(|height| height.abs() <= MAX_COORDINATE)
        {
            return Err(MeshError::BadHeights);
        }
        self.triangles.iter().enumerate().try_for_each(|(index, corners)| {
            match corners.map(|vertex| self.vertices.get(vertex as usize)) {
                [Some(a), Some(b), Some(c)] if orient(*a, *b, *c) == 0.0 => Err(MeshError::Flat(index)),
                [Some(_), Some(_), Some(_)] => Ok(()),
                _ => Err(MeshError::MissingVertex(index)),
            }
        })
    }

    /// The same flat, positive triangles in an order and numbering that depend on their positions alone. Neighbours get
    /// nearby numbers, which keeps a search in the cache. Also returns each triangle's new number.
    pub(super) fn in_order(self, bounds: Bounds2) -> (Self, Vec<u32>) {
        let place = |vertex: u32| self.vertices[vertex as usize];
        let key = |corners: &[u32; 3]| z_order(corners.map(place).iter().sum::<DVec2>() / 3.0, bounds);
        let mut order: Vec<_> = self.triangles.iter().map(key).zip(0u32..).collect();
        // Stable, because that is quick when most of them are in order already.
        order.sort();
        let (mut numbers, mut vertices) = (vec![None; self.vertices.len()], Vec::with_capacity(self.vertices.len()));
        let mut places = vec![0; order.len()];
        let renumber = |(new, (_, old)): (u32, (u64, u32))| {
            let corners = self.triangles[old as usize];
            let is_before = |a: usize, b: usize| place(corners[a]).to_array() < place(corners[b]).to_array();
            let first = [1, 2].into_iter().fold(0, |first, slot| if is_before(slot, first) { slot } else { first });
            places[old as usize] = new;
            [0, 1, 2].map(|step| {
                let vertex = corners[(first + step) % 3];
                *numbers[vertex as usize].get_or_insert_with(|| {
                    vertices.push(place(vertex));
                    vertices.len() as u32 - 1
                })
            })
        };
        let triangles = (0..).zip(order).map(renumber).collect();
        (Self { vertices, triangles, ..Self::default() }, places)
    }

    /// A triangle's corners.
    pub(super) fn place(&self, corners: [u32; 3]) -> [DVec2; 3] {
        corners.map(|vertex| self.vertices[vertex as usize])
    }

    /// Links valid triangles into a mesh whose islands are still to be labelled.
    pub(super) fn assemble(&self, bounds: Bounds2, inherited: Option<Inherited>) -> NavMesh {
        let Inherited { grid, twins, loose } = inherited.unwrap_or_else(|| Inherited {
            grid: None,
            twins: vec![[Edge::NONE; 3]; self.triangles.len()],
            loose: (0..self.triangles.len() as u32).collect(),
        });
        let positive = |&[a, b, c]: &[u32; 3]| {
            let [p, q, r] = self.place([a, b, c]);
            if orient(p, q, r) < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        let shapes = || self.triangles.iter().map(|corners| self.place(*corners)).collect::<Vec<_>>();
        let links = |(corners, twins): (&[u32; 3], [Edge; 3])| {
            let corners = positive(corners);
            std::array::from_fn(|slot| Link { start: corners[slot], twin: twins[slot], gate: Gate::SHUT })
        };
        let mut mesh = NavMesh {
            bounds,
            vertices: self.vertices.clone(),
            heights: self.heights.clone(),
            links: self.triangles.iter().zip(twins).map(links).collect(),
            corners: Vec::new(),
            ranks: Vec::new(),
            islands: Components::new(self.triangles.len()),
            grid: grid.unwrap_or_else(|| CellGrid::new(&shapes(), tolerance(bounds))),
            sketch: Default::default(),
        };
        mesh.pair_edges(&loose, &self.barriers);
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
        Triangles { vertices: self.vertices.clone(), heights: self.heights.clone(), triangles, barriers }
    }

    fn vertex_pair(&self, edge: Edge) -> [u32; 2] {
        sorted([self.start(edge), self.start(edge.next())])
    }

    pub(super) fn link_mut(&mut self, edge: Edge) -> &mut Link {
        &mut self.links[edge.triangle() as usize][edge.slot()]
    }

    /// Makes twins of edges that join the same vertices in opposite directions. Any other edge is a wall.
    fn pair_edges(&mut self, triangles: &[u32], barriers: &[[u32; 2]]) {
        // The edges that leave each vertex, as a list threaded through `earlier`.
        let (mut latest, mut earlier) = (vec![Edge::NONE; self.vertices.len()], vec![Edge::NONE; 4 * self.links.len()]);
        let edges = triangles.iter().copied().flat_map(Edge::of);
        for edge in edges.clone() {
            earlier[edge.0 as usize] = std::mem::replace(&mut latest[self.start(edge) as usize], edge)
        }
        let only = |mesh: &Self, from: u32, to: u32| {
            let is_edge = |edge: &Edge| *edge != Edge::NONE;
            let leaving = std::iter::successors(latest.get(from as usize).copied().filter(is_edge), |edge| {
                Some(earlier[edge.0 as usize]).filter(is_edge)
            });
            let mut joining = leaving.filter(|edge| mesh.start(edge.next()) == to);
            joining.next().filter(|_| joining.next().is_none())
        };
        for edge in edges {
            let (from, to) = (self.start(edge), self.start(edge.next()));
            if from < to
                && let Some(twin) = only(self, to, from)
                && self.twin(twin).is_none()
            {
                (self.link_mut(edge).twin, self.link_mut(twin).twin) = (twin, edge);
            }
        }
        for edge in
            barriers.iter().flat_map(|&[a, b]| [only(self, a, b), only(self, b, a)]).flatten().collect::<Vec<_>>()
        {
            self.link_mut(edge).twin = Edge::NONE;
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
                for edge in &fan {
                    self.link_mut(*edge).start = copy;
                }
                self.vertices.push(at);
                self.heights.extend(self.heights.get(vertex).copied());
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
