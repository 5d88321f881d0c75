//! Checks a path against the scene's own geometry, not against the mesh, volume or graph that produced it.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::geometry::{
    Bounds2, Bounds3, CellGrid, Filled, Shape, edges, nearest_in_triangle, nearest_on_segment, orient,
};
use crate::machine::Position;
use crate::navmesh::NavMesh;
use crate::scene::{Lab, LabError, Level, Plan};
use crate::space::{Ray, Space};
use crate::terrain::GroundSettings;

/// How deep a path may cut into something before that counts, as a share of the level's length.
const FORGIVEN: f64 = 1e-6;
/// A mesh with a hole in it has no sharp inside, so a path is blamed only where the winding number is above this.
const SURELY_INSIDE: f64 = 0.9;

/// Knows where an agent may be.
pub struct Referee(Rules);

enum Rules {
    Plan(Obstacles),
    /// An imported mesh is all the geometry that there is.
    Mesh(NavMesh),
    /// With the radius, and whether the insides of solids are out of bounds.
    Air(Arc<Space>, f64, bool),
    Ground(Arc<Space>, GroundSettings),
}

impl Referee {
    /// The referee for the level's lab and agent.
    pub fn of(level: &Level) -> Result<Self, LabError> {
        let (scene, plan) = (&level.scene, level.scene.plan());
        let radius = scene.radius().ok_or(LabError::Lacks("path queries"))?;
        Ok(Self(match scene.lab() {
            Lab::Flight => Rules::Air(level.space(), radius, scene.flight.volume(scene.space().bounds).fill),
            Lab::Terrain => Rules::Ground(level.space(), scene.terrain.ground(&scene.space())),
            Lab::Navmesh if plan.mesh.is_some() => Rules::Mesh(scene.navmesh.build(&plan)?.finish()),
            _ => Rules::Plan(Obstacles::new(&plan, radius)),
        }))
    }

    /// For each leg of the path that goes where the agent may not, a place at which it does.
    pub fn clips(&self, path: &[DVec3]) -> impl Iterator<Item = DVec3> {
        path.windows(2).filter_map(|leg| match &self.0 {
            Rules::Plan(obstacles) => obstacles.clip([leg[0].xz(), leg[1].xz()]).map(Position::in_space),
            Rules::Mesh(mesh) => clip_on_mesh(mesh, leg[0], leg[1]),
            Rules::Air(space, radius, is_filled) => clip_in_air(space, *radius, *is_filled, leg[0], leg[1]),
            Rules::Ground(space, settings) => clip_on_ground(space, settings, leg[0], leg[1]),
        })
    }
}

/// The plan's obstacles as they were drawn.
struct Obstacles {
    inner: Bounds2,
    radius: f64,
    slack: f64,
    edges: (Vec<[DVec2; 2]>, CellGrid),
    triangles: (Vec<[DVec2; 3]>, CellGrid),
}

impl Obstacles {
    fn new(plan: &Plan, radius: f64) -> Self {
        let filled = |shape: &Shape| match *shape {
            // A circle's own ring lies outside it, and would blame a path that keeps its distance.
            Shape::Circle { center, radius } => Filled::of_rings(&[Shape::ring_round(center, 0.9999 * radius, 256)]),
            _ => Filled::of(shape),
        };
        let (all, slack): (Vec<_>, _) = (plan.shapes().iter().map(filled).collect(), plan.bounds.extent() * FORGIVEN);
        let outlines: Vec<_> = all.iter().flat_map(|filled| &filled.rings).flat_map(|ring| edges(ring)).collect();
        let triangles: Vec<_> = all.into_iter().flat_map(|filled| filled.triangles).collect();
        let (edge_grid, triangle_grid) = (CellGrid::new(&outlines, 0.0), CellGrid::new(&triangles, slack));
        Self {
            inner: plan.bounds.grown(slack - radius),
            radius,
            slack,
            edges: (outlines, edge_grid),
            triangles: (triangles, triangle_grid),
        }
    }

    fn is_solid(&self, at: DVec2) -> bool {
        let (triangles, grid) = &self.triangles;
        let mut listed = grid.items(grid.cell_at(at)).iter().map(|index| triangles[*index as usize]);
        listed.any(|triangle| nearest_in_triangle(triangle, at).distance(at) < self.slack / 100.0)
    }

    fn clip(&self, leg @ [from, to]: [DVec2; 2]) -> Option<DVec2> {
        if let Some(outside) = leg.into_iter().find(|end| !self.inner.contains(*end)) {
            return Some(outside);
        }
        let (edges, grid) = &self.edges;
        let near = grid.cells_under(&leg, self.radius + self.slack).flat_map(|cell| grid.items(cell));
        let approaches = near.map(|index| nearest_approach(leg, edges[*index as usize]));
        if self.radius > 2.0 * self.slack {
            let nearest =
                approaches.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, gap)| *gap < self.radius - self.slack);
            return nearest.map(|(at, _)| at).or(Some(from).filter(|from| self.is_solid(*from)));
        }
        // An agent with no size may touch. It has gone through if there is solid on both sides of it at once.
        let ahead = (to - from).try_normalize()? * self.slack;
        let mut touches: Vec<_> =
            approaches.filter(|(_, gap)| *gap < self.slack).map(|(at, _)| at).chain(leg).collect();
        touches.sort_by(|a, b| (*a - from).dot(ahead).total_cmp(&(*b - from).dot(ahead)));
        let is_shut = |at: DVec2| !self.inner.grown(-self.slack).contains(at) || self.is_solid(at);
        let is_squeezed = |at: &DVec2| {
            [ahead.perp(), -ahead.perp()]
                .iter()
                .all(|side| [-1.0, 0.0, 1.0].iter().any(|along| is_shut(*at + *side + ahead * *along)))
        };
        let places = touches.windows(2).flat_map(|pair| [pair[0], (pair[0] + pair[1]) / 2.0]);
        places.filter(|at| leg.iter().all(|end| end.distance(*at) > 100.0 * self.slack)).find(is_squeezed)
    }
}

/// The point of a leg that is nearest to an edge, and how near.
fn nearest_approach(leg @ [from, to]: [DVec2; 2], edge @ [a, b]: [DVec2; 2]) -> (DVec2, f64) {
    let (before, after) = (orient(a, b, from), orient(a, b, to));
    if before * after < 0.0 && orient(from, to, a) * orient(from, to, b) < 0.0 {
        return (from.lerp(to, before / (before - after)), 0.0);
    }
    let candidates = [from, to, nearest_on_segment(leg, a), nearest_on_segment(leg, b)];
    candidates
        .map(|at| (at, nearest_on_segment(edge, at).distance(at)))
        .into_iter()
        .fold((from, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

fn clip_on_mesh(mesh: &NavMesh, from: DVec3, to: DVec3) -> Option<DVec3> {
    let stopped = || mesh.spots(from.xz()).next().map_or(from, |spot| mesh.lift(mesh.cast(spot, to.xz()).reached));
    (!mesh.sees(from.xz(), to.xz())).then(stopped)
}

/// Leaps along the leg by the room that there is, since nothing is nearer than the nearest surface.
fn clip_in_air(space: &Space, radius: f64, is_filled: bool, from: DVec3, to: DVec3) -> Option<DVec3> {
    let (length, slack) = (from.distance(to), space.bounds().extent() * FORGIVEN * 10.0);
    let is_inside = |at: DVec3| {
        let mut inside = false;
        space.solids_in(Bounds3::around([at]), |_, solid| {
            inside |= !solid.is_hollow() && solid.winding(at) > SURELY_INSIDE
        });
        inside
    };
    let is_deep =
        |at: DVec3| DVec3::AXES.iter().all(|axis| is_inside(at + *axis * slack) && is_inside(at - *axis * slack));
    let mut gone = 0.0;
    loop {
        let at = from + (to - from).normalize_or_zero() * length.min(gone);
        let room = space.distance(at, radius + length) - radius;
        let may_be_inside = (is_filled && gone == 0.0) || room + radius < 100.0 * slack;
        if room < -slack || !space.bounds().grown(slack - radius).contains(at) || (may_be_inside && is_deep(at)) {
            return Some(at);
        } else if gone >= length || gone.is_nan() {
            return None;
        }
        gone += room.max(30.0 * slack);
    }
}

/// The walker's chest must pass through nothing, and there must be ground within a step of its feet.
fn clip_on_ground(space: &Space, settings: &GroundSettings, from: DVec3, to: DVec3) -> Option<DVec3> {
    let (agent, meets) =
        (settings.agent, |ray: Ray| space.first_seen(ray).map(|(_, share)| share).filter(|share| *share <= 1.0));
    let (chest, step) = (DVec3::Y * (agent.climb + agent.height) / 2.0, DVec3::Y * (agent.climb + settings.cell));
    let is_held = |at: DVec3| {
        let on_floor = settings.floor && at.y - step.y <= space.bounds().min.y;
        // The graph is made of columns, and bridges cracks that are narrower than one.
        let mut feet = [DVec3::ZERO, DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z]
            .into_iter()
            .map(|side| at + side * settings.cell / 2.0);
        on_floor || feet.any(|foot| meets(Ray { origin: foot + chest, direction: -chest - step }).is_some())
    };
    let samples = (from.distance(to) / (2.0 * settings.cell)).ceil().clamp(1.0, 1e4) as u32;
    let bumped = meets(Ray { origin: from + chest, direction: to - from })
        .filter(|_| from != to)
        .map(|share| from.lerp(to, share));
    bumped.or_else(|| {
        (0..=samples).map(|sample| from.lerp(to, f64::from(sample) / f64::from(samples))).find(|at| !is_held(*at))
    })
}
