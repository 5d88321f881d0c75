//! Random levels, and their shortest paths by brute force over a visibility graph.

use std::f64::consts::TAU;

use navlab::geometry::{Bounds2, Shape, edges, nearest_on_segment, orient, winding};
use navlab::glam::{DVec2, IVec2, dvec2, ivec2};
use rand::Rng;

pub const BOUNDS: Bounds2 = Bounds2 { min: DVec2::ZERO, max: dvec2(100.0, 60.0) };

pub fn any_point(rng: &mut impl Rng) -> DVec2 {
    dvec2(rng.random(), rng.random()) * BOUNDS.max
}

/// Outlines of either winding that overlap each other and the bounds.
pub fn random_outlines(rng: &mut impl Rng, count: usize) -> Vec<Vec<DVec2>> {
    let outline = |_| {
        let (center, sides, turn) = (any_point(rng), rng.random_range(3..8), if rng.random() { TAU } else { -TAU });
        let corner = |side| {
            let angle = turn * (f64::from(side) + rng.random_range(0.0..0.8)) / f64::from(sides);
            center + DVec2::from_angle(angle) * rng.random_range(2.0..12.0)
        };
        (0..sides).map(corner).collect()
    };
    (0..count).map(outline).collect()
}

/// Every kind of shape, some crossing themselves.
pub fn random_shapes(rng: &mut impl Rng, count: usize) -> Vec<Shape> {
    let shape = |kind| {
        let center = any_point(rng);
        let points: Vec<_> = (0..5).map(|_| center + any_point(rng) / 4.0).collect();
        match kind % 4 {
            0 => Shape::Polygon(points),
            1 => Shape::Rect { center, size: any_point(rng) / 6.0, angle: Some(rng.random_range(0.0..360.0)) },
            2 => Shape::Circle { center, radius: rng.random_range(0.1..6.0) },
            _ => Shape::Wall { points, thickness: rng.random_range(0.01..2.0) },
        }
    };
    (0..count).map(shape).collect()
}

/// Dijkstra's algorithm from the first point to the second, over every pair of points that see each other.
fn shortest<P: Copy>(points: &[P], sees: impl Fn(P, P) -> Option<f64>) -> Option<f64> {
    let mut waiting: Vec<_> =
        (0..points.len()).map(|index| (if index == 0 { 0.0 } else { f64::INFINITY }, index)).collect();
    loop {
        waiting.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (cost, from) = waiting.pop().filter(|(cost, _)| cost.is_finite())?;
        if from == 1 {
            return Some(cost);
        }
        for (known, to) in &mut waiting {
            *known = known.min(cost + sees(points[from], points[*to]).unwrap_or(f64::INFINITY));
        }
    }
}

pub fn is_solid(outlines: &[Vec<DVec2>], at: DVec2) -> bool {
    let on_border = |ring| edges(ring).any(|edge| nearest_on_segment(edge, at).distance(at) < 1e-5);
    outlines.iter().any(|ring| winding(ring, at) != 0 && !on_border(ring))
}

/// Line of sight among outlines in general position.
pub fn sees(outlines: &[Vec<DVec2>], a: DVec2, b: DVec2) -> bool {
    let apart = |p: DVec2, q: DVec2, r, s| orient(p, q, r) * orient(p, q, s) < 0.0;
    let crosses =
        |[p, q]: [DVec2; 2]| ![p, q].iter().any(|end| [a, b].contains(end)) && apart(a, b, p, q) && apart(p, q, a, b);
    !outlines.iter().flat_map(|ring| edges(ring)).any(crosses) && !is_solid(outlines, (a + b) / 2.0)
}

pub fn shortest_among(outlines: &[Vec<DVec2>], from: DVec2, to: DVec2) -> Option<f64> {
    let corners = outlines.iter().flatten().copied().filter(|at| BOUNDS.contains(*at) && !is_solid(outlines, *at));
    let points: Vec<_> = [from, to].into_iter().chain(corners).collect();
    shortest(&points, |a, b| sees(outlines, a, b).then(|| a.distance(b)))
}

/// Blocked cells, where everything is collinear and touches everything. Its oracle uses whole numbers only.
pub struct Tiles {
    pub size: i32,
    blocked: Vec<bool>,
}

impl Tiles {
    pub fn random(rng: &mut impl Rng, size: i32, share: f64) -> Self {
        Self { size, blocked: (0..size * size).map(|_| rng.random_bool(share)).collect() }
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> {
        (0..self.size * self.size).map(|index| ivec2(index % self.size, index / self.size))
    }

    fn is_blocked(&self, cell: IVec2) -> bool {
        cell.min_element() < 0
            || cell.max_element() >= self.size
            || self.blocked[(cell.y * self.size + cell.x) as usize]
    }

    pub fn shapes(&self) -> Vec<Shape> {
        let block = |cell: IVec2| Shape::Rect { center: cell.as_dvec2() + 0.5, size: DVec2::ONE, angle: None };
        self.cells().filter(|cell| self.is_blocked(*cell)).map(block).collect()
    }

    fn around(&self, corner: IVec2) -> [bool; 4] {
        [ivec2(-1, -1), ivec2(0, -1), ivec2(0, 0), ivec2(-1, 0)].map(|offset| self.is_blocked(corner + offset))
    }

    pub fn is_free(&self, corner: IVec2) -> bool {
        self.around(corner) != [true; 4]
    }

    pub fn sees(&self, a: IVec2, b: IVec2) -> bool {
        // In these units every crossing of a grid line is at an even share, so odd shares lie between crossings.
        let shares = 2 * (b - a).abs().max(IVec2::ONE).element_product();
        (1..shares).all(|share| {
            let at = a * shares + (b - a) * share;
            let (low, high) = ((at - 1).div_euclid(IVec2::splat(shares)), at.div_euclid(IVec2::splat(shares)));
            let touched = [low, ivec2(high.x, low.y), high, ivec2(low.x, high.y)].map(|cell| self.is_blocked(cell));
            a == b || !(touched[0] && touched[2] || touched[1] && touched[3])
        })
    }

    pub fn shortest(&self, from: IVec2, to: IVec2) -> Option<f64> {
        let corners =
            self.cells().filter(|corner| self.around(*corner).iter().filter(|blocked| **blocked).count() == 1);
        let points: Vec<_> = [from, to].into_iter().chain(corners).collect();
        shortest(&points, |a, b| self.sees(a, b).then(|| (b - a).as_dvec2().length()))
    }
}
