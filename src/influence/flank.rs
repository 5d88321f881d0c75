//! A route over the cells that pays for threat as well as for distance, and so goes round a defended front.

use std::ops::Range;

use glam::{DVec2, IVec2};

use super::tiles::{ONE, Tiles, index_in};
use super::{Ground, Maps, Source, THREAT};
use crate::machine::Machine;
use crate::search::{BestFirst, Graph, Visit, Visits};

const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// The search stays within this many cells of the ends' bounding box.
const MARGIN: i32 = 40;
/// The most steps that it may take.
const BUDGET: u64 = 60_000;

/// The cells of a box, numbered row by row.
struct Threatened<'a> {
    ground: &'a Ground,
    threats: Vec<&'a Tiles>,
    first: IVec2,
    size: IVec2,
    goal: IVec2,
    caution: f64,
}

impl Threatened<'_> {
    fn node(&self, cell: IVec2) -> Option<u32> {
        index_in(self.size, cell - self.first).map(|node| node as u32)
    }

    fn cell(&self, node: u32) -> IVec2 {
        self.first + IVec2::new(node as i32 % self.size.x, node as i32 / self.size.x)
    }

    fn visit(&self, node: u32, parent: u32, g: f64) -> Visit<()> {
        let left = (self.goal - self.cell(node)).abs().as_dvec2();
        let h = left.max_element() + (std::f64::consts::SQRT_2 - 1.0) * left.min_element();
        Visit { node, parent, place: (), g, h, closed: false }
    }
}

impl Graph for Threatened<'_> {
    type Place = ();

    fn node_count(&self) -> usize {
        (self.size.x * self.size.y) as usize
    }

    fn links(&self, _: u32) -> Range<u32> {
        0..STEPS.len() as u32
    }

    fn target(&self, from: u32, link: u32) -> Option<u32> {
        let (cell, step) = (self.cell(from), IVec2::from(STEPS[link as usize]));
        self.node(cell + step).filter(|_| self.ground.is_joined(cell, step))
    }

    fn follow(&mut self, from: &Visit<()>, link: u32, to: u32, _: &Visits<()>) -> Visit<()> {
        let threat: f32 = self.threats.iter().map(|tiles| tiles.get(self.cell(to)) as f32 / ONE).sum();
        let length = IVec2::from(STEPS[link as usize]).as_dvec2().length();
        self.visit(to, from.node, from.g + length * (1.0 + self.caution * f64::from(threat.max(0.0))))
    }

    fn is_goal(&self, node: u32) -> bool {
        self.cell(node) == self.goal
    }
}

impl Maps {
    /// The way between two points on which a step costs its length times `1 + caution × enemy threat`, as the anchors
    /// of its cells. There is none if the points are too far apart for a quick search.
    pub fn route_by_threat(&self, team: Option<u8>, from: DVec2, to: DVec2, caution: f64) -> Option<Vec<DVec2>> {
        let ground = &**self.ground();
        let (start, goal) = (ground.cell_of(from)?, ground.cell_of(to)?);
        let (first, size) = (start.min(goal) - MARGIN, (start - goal).abs() + 2 * MARGIN + 1);
        if size.max_element() > 8 * MARGIN {
            return None;
        }
        let enemies = Source::Enemies(THREAT.into());
        let threats = self.grids().filter(|(name, _)| enemies.includes(name, team)).map(|(_, tiles)| tiles).collect();
        let mut search = BestFirst::new(Threatened { ground, threats, first, size, goal, caution: caution.max(0.0) });
        let node = search.graph.node(start)?;
        search.restart([search.graph.visit(node, node, 0.0)]);
        search.advance(BUDGET);
        let chain = search.visits().chain(search.arrival()?.node);
        let mut route: Vec<_> = chain.map(|visit| ground.anchor(search.graph.cell(visit.node))).collect();
        route.reverse();
        Some(route)
    }
}
