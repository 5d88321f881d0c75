//! The queries that an audit tries: most of them anywhere, and some awkward on purpose.

use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Reference, as_navmesh};
use crate::navmesh::{Edge, NavMesh, Spot};
use crate::scene::{LabError, Level};
use crate::space::{Ray, Space};

/// How many of the mesh's shortest inner edges are taken for its narrowest gaps.
const NARROWEST: usize = 64;

/// The same queries for the same level and seed. Every end is in free space.
pub(super) fn queries(level: &Level, reference: &mut Reference, count: usize) -> Result<Vec<[DVec3; 2]>, LabError> {
    let mut rng = Pcg64Mcg::seed_from_u64(level.scene.seed());
    if level.scene.lab().study().is_in_space(&level.scene) {
        let space = level.space();
        let mut end = |index: usize| reference.settle(in_space(&space, index % 4 == 3, &mut rng));
        return Ok((0..count).filter_map(|index| Some([end(index)?, end(index)?])).collect());
    }
    let exact = as_navmesh(&level.scene)?;
    let mesh = exact.navmesh.build(&exact.plan())?.finish();
    Ok(Floor::new(&mesh)
        .map(|floor| (0..count).map(|index| floor.query(index, &mut rng)).collect())
        .unwrap_or_default())
}

/// Any point of the bounds, or one on the surface of a solid.
fn in_space(space: &Space, on_surface: bool, rng: &mut impl Rng) -> DVec3 {
    let [origin, toward] =
        [(); 2].map(|()| space.bounds().min + space.bounds().size() * DVec3::from(rng.random::<[f64; 3]>()));
    space.pointed_at(Ray { origin, direction: toward - origin }).filter(|_| on_surface).unwrap_or(origin)
}

struct Floor<'a> {
    mesh: &'a NavMesh,
    /// The area up to and including each triangle.
    areas: Vec<f64>,
    gaps: Vec<[Edge; 2]>,
}

impl<'a> Floor<'a> {
    fn new(mesh: &'a NavMesh) -> Option<Self> {
        let areas = (0..mesh.triangle_count()).scan(0.0, |sum, triangle| {
            *sum += mesh.area(triangle);
            Some(*sum)
        });
        let mut gaps: Vec<_> =
            (0..mesh.triangle_count()).flat_map(Edge::of).filter_map(|edge| Some([edge, mesh.twin(edge)?])).collect();
        let width = |[edge, _]: &[Edge; 2]| mesh.ends(*edge)[0].distance(mesh.ends(*edge)[1]);
        gaps.sort_by(|a, b| width(a).total_cmp(&width(b)));
        gaps.truncate(NARROWEST);
        (mesh.triangle_count() > 0).then(|| Self { mesh, areas: areas.collect(), gaps })
    }

    fn query(&self, index: usize, rng: &mut impl Rng) -> [DVec3; 2] {
        let any_edge =
            |rng: &mut _| Edge::of(Rng::random_range(rng, 0..self.mesh.triangle_count()))[Rng::random_range(rng, 0..3)];
        let on = |edge: Edge, share: f64| Spot {
            at: self.mesh.ends(edge)[0].lerp(self.mesh.ends(edge)[1], share),
            triangle: edge.triangle(),
        };
        let spots = match index % 10 {
            7 => [(); 2].map(|()| on(any_edge(rng), rng.random())),
            8 => [(); 2].map(|()| on(any_edge(rng), 0.0)),
            9 if !self.gaps.is_empty() => {
                self.gaps[rng.random_range(0..self.gaps.len())].map(|side| self.beyond(side, rng))
            }
            _ => [(); 2].map(|()| {
                let share = rng.random::<f64>() * self.areas[self.areas.len() - 1];
                self.within(self.areas.partition_point(|area| *area < share) as u32, rng)
            }),
        };
        spots.map(|spot| self.mesh.lift(spot))
    }

    fn within(&self, triangle: u32, rng: &mut impl Rng) -> Spot {
        let ([a, b, c], outward) = (self.mesh.triangle(triangle), rng.random::<f64>().sqrt());
        Spot { at: a.lerp(b.lerp(c, rng.random()), outward), triangle }
    }

    /// A point a few triangles in from an edge.
    fn beyond(&self, mut entry: Edge, rng: &mut impl Rng) -> Spot {
        for _ in 0..rng.random_range(0..12) {
            let exits = if rng.random() { [entry.next(), entry.previous()] } else { [entry.previous(), entry.next()] };
            entry = exits.into_iter().find_map(|exit| self.mesh.twin(exit)).unwrap_or(entry);
        }
        self.within(entry.triangle(), rng)
    }
}
