use glam::{DVec2, IVec2};

use super::{Locate, LocateEvent as Event};
use crate::geometry::Bounds2;
use crate::machine::{At, Count, Cue, Explain, Layer, Num, Phase, Role, Row, Sketch, Subject, Table, View};
use crate::navmesh::layers::{TRIANGLE, island};
use crate::search::{Outcome, Reason};

static LOCATE: Phase = Phase {
    name: "Locate",
    title: "Locating the ends",
    summary: "A grid narrows the search to a few triangles.",
    code: &[
        "for the start and the goal:",
        "  look up its cell",
        "  for each triangle listed there:",
        "    if it misses: try the next",
        "    else: that is the one",
        "  if none: take the nearest point",
        "if on the same island: search",
        "else: aim as near as can be got",
    ],
};

const NAMES: [&str; 2] = ["start", "goal"];
const CELLS: Layer = Layer::new("Cells", Role::Portal).opacity(25).weight(70);

impl Locate {
    /// Shows where an end was moved to, and the islands that kept the goal out of reach.
    pub fn draw_moves(&self, sketch: &mut Sketch) {
        for end in self.ends.iter().filter(|end| end.at.distance(end.asked) > self.mesh.tolerance()) {
            sketch.on(Role::Guide).line(end.asked, end.at).dot(end.at);
        }
        if let Outcome::Unreachable(Reason::SeparateIslands { start, goal }) = self.outcome {
            for (label, tint) in [(start, 1), (goal, 2)] {
                let triangles = (0..self.mesh.triangle_count()).filter(|triangle| self.mesh.island(*triangle) == label);
                self.mesh.fill(sketch, island(tint), triangles);
            }
            sketch.on(Role::Bad).dot(self.ends[1].at).label(self.ends[1].at, "nearest reachable");
        }
    }

    fn show_cell(&self, end: usize, tested: Option<u32>, view: &mut View) {
        let (grid, asked) = (&self.mesh.grid, self.ends[end].asked);
        let cell = grid.cell_at(asked);
        view.variable(NAMES[end], At(asked));
        view.drawn_variable("cell", format!("{}, {}", cell.x, cell.y), Role::Portal);
        let Bounds2 { min, max } = grid.cell_bounds(IVec2::ZERO).union(grid.cell_bounds(grid.size() - 1));
        let line = |index| grid.cell_bounds(IVec2::splat(index)).min;
        let columns = (0..=grid.size().x).map(|column| [min.y, max.y].map(|y| DVec2::new(line(column).x, y)));
        let rows = (0..=grid.size().y).map(|row| [min.x, max.x].map(|x| DVec2::new(x, line(row).y)));
        view.sketch.on(CELLS).segments(columns.chain(rows));
        view.sketch.on(Layer::from(Role::Portal).weight(200)).outline(&grid.cell_bounds(cell).corners());
        self.mesh.fill(&mut view.sketch, Role::Corridor.into(), self.listed(end).iter().copied());
        let rows = self.listed(end).iter().map(|&id| Row {
            cells: vec![id.to_string(), Num(self.mesh.area(id)).to_string()],
            subject: Some(Subject { kind: TRIANGLE, id }),
            current: tested == Some(id),
        });
        view.tables.push(Table::new(&["Listed", "area"], self.listed(end).len(), rows));
    }
}

impl Explain for Locate {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Cell { .. } => LOCATE.line(1),
            Event::Tested { triangle, holds, .. } => {
                LOCATE.line(if holds { 4 } else { 3 }).touching(Subject { kind: TRIANGLE, id: triangle })
            }
            Event::Snapped { .. } => LOCATE.line(5),
            Event::Judged(outcome) => LOCATE.line(if outcome == Outcome::Found { 6 } else { 7 }),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let moved = |end: usize| (At(self.ends[end].at), Num(self.ends[end].at.distance(self.ends[end].asked)));
        match *event {
            Event::Cell { end } => {
                let (at, listed) = (At(self.ends[end].asked), self.listed(end).len());
                format!(
                    "The cell of the {} at {at} lists {listed} of the {}.",
                    NAMES[end],
                    Count(self.mesh.links.len(), "triangle")
                )
            }
            Event::Tested { end, triangle, holds: true } => format!("Triangle {triangle} holds the {}.", NAMES[end]),
            Event::Tested { end, triangle, .. } => format!("The {} is outside triangle {triangle}.", NAMES[end]),
            Event::Snapped { end } if self.mesh.has_heights() => {
                let (at, height) = (At(self.ends[end].at), Num(self.ends[end].height.unwrap_or_default()));
                format!(
                    "Storeys may overlap, so the {} takes the floor that is nearest to its height of {height}, at {at}.",
                    NAMES[end]
                )
            }
            Event::Snapped { end } => {
                let (at, gap) = moved(end);
                format!("No triangle holds the {}, so it moves {gap} to the nearest free point, {at}.", NAMES[end])
            }
            Event::Judged(Outcome::Unreachable(Reason::NoFreeSpace)) => {
                "There is no free space for an agent of this size.".into()
            }
            Event::Judged(Outcome::Unreachable(reason)) => {
                let (at, gap) = moved(1);
                format!("No path can exist: {reason}. The search will aim for {at}, which is {gap} short.")
            }
            Event::Judged(_) => {
                let island = self.ends[1].triangles.first().map_or(0, |triangle| self.mesh.island(*triangle));
                format!("Both ends are on island {island}, so there is a path.")
            }
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        match *event {
            Event::Cell { end } | Event::Snapped { end } => self.show_cell(end, None, view),
            Event::Tested { end, triangle, holds } => {
                self.show_cell(end, Some(triangle), view);
                self.mesh.light(&mut view.sketch, if holds { Role::Current } else { Role::Bad }, triangle);
            }
            Event::Judged(_) => NAMES.iter().zip(&self.ends).for_each(|(name, end)| view.variable(*name, At(end.at))),
        }
        for triangle in self.ends.iter().flat_map(|end| &end.triangles) {
            self.mesh.light(&mut view.sketch, Role::Good, *triangle);
        }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}
