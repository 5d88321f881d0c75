//! The volume as a graph, with the pricing rules of A*, Theta* and Lazy Theta*. Points are in cell space,
//! and costs in the level's own units.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, IVec3};

use super::sights::Sights;
use super::{Algorithm, Nodes, Options};
use crate::flight::volume::{INSET, greater, lesser};
use crate::flight::{Cube, Leaf, Structure, Volume};
use crate::geometry::Bounds3;
use crate::search::{Graph, Visit, Visits};

/// A point in a leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub point: DVec3,
    pub cube: Cube,
}

#[derive(Clone, Debug)]
pub(super) struct Leaves {
    pub volume: Arc<Volume>,
    pub options: Options,
    pub goal: DVec3,
    pub goal_leaf: u32,
    /// The neighbours of the node taken last.
    pub neighbours: Vec<Leaf>,
    pub sights: Sights,
}

impl Leaves {
    pub fn new(volume: Arc<Volume>, options: Options) -> Self {
        // The open list needs costs that are numbers, and not negative.
        let options =
            Options { weight: if options.weight.is_finite() { options.weight.abs() } else { 1.0 }, ..options };
        Self { volume, options, goal: DVec3::ZERO, goal_leaf: 0, neighbours: Vec::new(), sights: Sights::default() }
    }

    /// The visit that a search begins with.
    pub fn start(&self, point: DVec3, leaf: Leaf) -> Visit<Place> {
        let place = Place { point, cube: leaf.cube };
        Visit { node: leaf.id, parent: leaf.id, place, g: 0.0, h: self.estimate(place), closed: false }
    }

    /// The points from a node back to the start.
    pub fn chain(&self, visits: &Visits<Place>, node: u32, points: &mut Vec<DVec3>) {
        let mut later: Option<Place> = None;
        for Visit { place, .. } in visits.chain(node) {
            // A leg between neighbours may miss their shared face, or run along the wall of its leaf. It then bends.
            if let Some(later) = later.filter(|later| self.volume.trace(place.point, later.point).is_some()) {
                let door = self.door(place.point, later.point, place.cube, later.cube);
                let room = self.volume.frame().clipped(place.cube).grown(-INSET);
                points.push(if self.uses_centers() { door } else { room.nearest((place.point + door) / 2.0) });
            }
            points.push(place.point);
            later = Some(*place);
        }
    }

    /// The cost of flying straight.
    #[inline]
    pub fn cost(&self, from: DVec3, to: DVec3) -> f64 {
        from.distance(to) * self.volume.frame().cell()
    }

    #[inline]
    fn is_grid(&self) -> bool {
        self.volume.settings().structure == Structure::Grid
    }

    #[inline]
    fn uses_centers(&self) -> bool {
        self.options.nodes == Nodes::Centers || self.is_grid()
    }

    /// The distance to the goal, times the weight. What the weight adds only hurries the search, and is measured from
    /// the leaf's nearest point: a large leaf that reaches toward the goal then comes before the small ones beside it.
    #[inline(always)]
    fn estimate(&self, Place { point, cube }: Place) -> f64 {
        let (gap, frame, weight) = ((self.goal - point).abs(), self.volume.frame(), self.options.weight);
        let distance = if self.is_grid() && !self.options.algorithm.is_any_angle() {
            // The shortest run of 26-neighbour moves, where nothing is in the way.
            let (most, least) = (gap.max_element(), gap.min_element());
            most + (2_f64.sqrt() - 1.0) * (gap.element_sum() - most - least) + (3_f64.sqrt() - 2_f64.sqrt()) * least
        } else {
            gap.length()
        };
        if self.is_grid() || weight <= 1.0 {
            return weight * distance * frame.cell();
        }
        let Bounds3 { min, max } = frame.clipped(cube);
        (distance + (weight - 1.0) * lesser(greater(self.goal, min), max).distance(self.goal)) * frame.cell()
    }

    /// The point of the face between two leaves that a way from `from` to `to` would best pass.
    #[inline(always)]
    fn door(&self, from: DVec3, to: DVec3, a: Cube, b: Cube) -> DVec3 {
        // The face is what both cubes have: a box with no room on one axis.
        let (low, high) = (a.min.max(b.min), (a.min + a.size).min(b.min + b.size));
        let (min, max) = (low.as_dvec3(), self.volume.frame().within(high.as_dvec3()));
        let along = (high - low).min(IVec3::ONE).as_dvec3();
        // Taking both depths as positive mirrors a goal that is on the near side of the face.
        let [before, beyond] = [from, to].map(|end| (end - min).dot(1.0 - along).abs());
        let crossing = from + (to - from) * (before / (before + beyond + f64::MIN_POSITIVE));
        lesser(greater(crossing, min + along * INSET), max - along * INSET)
    }

    /// The way straight from `parent` into `leaf`, through its face with `beside`.
    #[inline(always)]
    fn arrive(&self, parent: &Visit<Place>, beside: Cube, leaf: Leaf) -> Visit<Place> {
        let point = match self.uses_centers() {
            false => self.door(parent.place.point, self.goal, beside, leaf.cube),
            true if leaf.id == self.goal_leaf => self.goal,
            true => self.volume.frame().clipped(leaf.cube).center(),
        };
        let (place, g) = (Place { point, cube: leaf.cube }, parent.g + self.cost(parent.place.point, point));
        Visit { node: leaf.id, parent: parent.node, place, g, h: self.estimate(place), closed: false }
    }

    /// Tests the line that Lazy Theta* took on trust. If it is blocked, gives the best way from a closed neighbour.
    fn verify(&mut self, taken: &Visit<Place>, visits: &Visits<Place>) -> Option<Visit<Place>> {
        let parent = visits.get(taken.parent).filter(|parent| parent.node != taken.node)?;
        if self.sights.test(&self.volume, parent.place.point, taken.place.point) {
            return None;
        }
        let leaf = Leaf { id: taken.node, cube: taken.place.cube };
        let closed = self.neighbours.iter().filter_map(|beside| visits.get(beside.id)).filter(|visit| visit.closed);
        closed.map(|parent| self.arrive(parent, parent.place.cube, leaf)).min_by(|a, b| a.f().total_cmp(&b.f()))
    }
}

impl Graph for Leaves {
    type Place = Place;

    fn node_count(&self) -> usize {
        self.volume.node_count()
    }

    #[inline]
    fn links(&self, _: u32) -> Range<u32> {
        0..self.neighbours.len() as u32
    }

    #[inline]
    fn target(&self, _: u32, link: u32) -> Option<u32> {
        Some(self.neighbours[link as usize].id)
    }

    #[inline]
    fn follow(&mut self, from: &Visit<Place>, link: u32, to: u32, visits: &Visits<Place>) -> Visit<Place> {
        let leaf = self.neighbours[link as usize];
        if self.options.algorithm.is_any_angle()
            && from.parent != from.node
            && let Some(grandparent) = visits.get(from.parent)
        {
            let shortcut = self.arrive(grandparent, from.place.cube, leaf);
            // An offer that would be refused anyway needs no test.
            if self.options.algorithm == Algorithm::LazyTheta
                || visits.get(to).is_some_and(|known| known.f() <= shortcut.f())
                || self.sights.test(&self.volume, grandparent.place.point, shortcut.place.point)
            {
                return shortcut;
            }
        }
        self.arrive(from, from.place.cube, leaf)
    }

    #[inline]
    fn is_goal(&self, node: u32) -> bool {
        node == self.goal_leaf
    }

    #[inline]
    fn settle(&mut self, taken: &Visit<Place>, visits: &Visits<Place>) -> Option<Visit<Place>> {
        self.volume.neighbours(taken.place.cube, &mut self.neighbours);
        (self.options.algorithm == Algorithm::LazyTheta).then(|| self.verify(taken, visits))?
    }
}
