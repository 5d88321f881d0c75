//! Answers for any spot: why there is, or is not, a node or a link there.

use glam::DVec3;

use super::filters::Stride;
use super::layers::{self, NODE, SURFACE};
use super::tile::STEPS;
use super::{Filter, Ground, Spot};
use crate::machine::{At, Count, Layer, Num, Probe, Role, Row, Subject, Table, View};

const WAYS: [&str; 4] = ["+x", "+z", "-x", "-z"];

impl Spot {
    /// The surface as something to point at.
    pub fn subject(self) -> Subject {
        Subject { kind: SURFACE, id: u32::from(self.tile) << 16 | u32::from(self.index) }
    }
}

impl Ground {
    /// The surface that a subject stands for: itself, or the one under a node.
    pub fn spot(&self, subject: Subject) -> Option<Spot> {
        if subject.kind == NODE {
            return self.nodes.get(subject.id as usize).map(|node| node.footing.spot);
        }
        let spot = Spot { tile: (subject.id >> 16) as u16, index: subject.id as u16 };
        let tile = self.tiles.get(usize::from(spot.tile)).filter(|_| subject.kind == SURFACE)?;
        tile.owns(tile.surfaces.get(usize::from(spot.index))?).then_some(spot)
    }

    /// The surface nearest to a point, of those in its column.
    pub fn spot_near(&self, at: DVec3) -> Option<Spot> {
        let gap = |spot: &Spot| (self.position(self.middle(*spot)).y - at.y).abs();
        self.spots_at(at).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The surface under the cursor.
    pub fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.spot_near(self.space.pointed_at(probe.into())?).map(Spot::subject)
    }

    /// Why a surface has a node or has none, in a sentence.
    pub fn why(&self, spot: Spot) -> String {
        let (surface, agent) = (self.surface(spot), self.settings.agent);
        match (surface.refused, self.node_of(spot)) {
            (Some(Filter::Steep), _) => {
                format!("No node: the surface is steeper than {}°.", Num(agent.slope))
            }
            (Some(Filter::Headroom), _) => {
                format!(
                    "No node: there is {} of headroom, and the agent needs {}.",
                    Num((surface.ceiling - surface.y).into()),
                    Num(agent.height)
                )
            }
            (Some(Filter::UnderTerrain), _) => {
                "No node: the surface is under the terrain, and in no underground solid.".into()
            }
            (Some(Filter::Blocker), _) => {
                "No node: the surface is in, on or beside a solid that is flagged as a blocker.".into()
            }
            (Some(Filter::Inside), _) => "No node: the surface is inside a solid.".into(),
            (Some(Filter::Edge), _) => {
                let cause = self
                    .nearest_edge(spot)
                    .map(|(edge, way)| format!(" Going {}: {}.", WAYS[way], self.why_no_step(edge, way)));
                format!(
                    "No node: an edge is within the agent's radius of {}.{}",
                    Num(agent.radius),
                    cause.unwrap_or_default()
                )
            }
            (None, None) => "No filter has refused this surface so far.".into(),
            (None, Some(id)) => {
                let size = self.nodes[id as usize].size;
                let fit = if i32::from(size) == self.settings.widest() {
                    "as far apart as nodes get"
                } else {
                    "the largest that fits here"
                };
                let (side, links) = (Num(f64::from(size) * self.settings.cell), Count(self.linked(id).len(), "link"));
                format!("Walkable. Node {id} stands for a square of {side}, {fit}, and has {links}.")
            }
        }
    }

    /// Why the agent can or cannot walk straight from one surface to another, which is what a link needs.
    pub fn why_link(&self, from: Spot, to: Spot) -> String {
        if let Some(filter) = self.refusal(from).or(self.refusal(to)) {
            return format!("No link, since one end has no node: {}.", filter.title().to_lowercase());
        }
        let [start, goal] = [from, to].map(|spot| self.middle(spot));
        let is_linked = self.node_of(from).zip(self.node_of(to)).map(|(a, b)| (a == b, self.linked(a).contains(&b)));
        match (self.stride(start, goal.at, |_| ()), is_linked) {
            (_, Some((true, _))) => "One node stands for both spots.".into(),
            (_, Some((_, true))) => {
                "Their nodes are linked: the whole body fits, with ground under it and no high step.".into()
            }
            (Ok(end), _) if end.spot == to => {
                "The straight walk is free. Only nodes whose squares touch are linked.".into()
            }
            (Ok(end), _) => {
                format!("No link: the straight walk ends on another storey, at {}.", At(self.position(end)))
            }
            (Err(stop), _) => {
                let offset = stop.at - self.middle(stop.spot).at;
                let way = (0..4)
                    .max_by(|a, b| offset.dot(STEPS[*a].as_dvec2()).total_cmp(&offset.dot(STEPS[*b].as_dvec2())))
                    .unwrap_or(0);
                let edge =
                    self.beside(stop.spot, way).and_then(|next| self.nearest_edge(next)).unwrap_or((stop.spot, way));
                format!(
                    "No link: the walk stops at {}, a radius from this: {}.",
                    At(self.position(stop)),
                    self.why_no_step(edge.0, edge.1)
                )
            }
        }
    }

    /// The nearest surface from which a step cannot be taken, and that step.
    fn nearest_edge(&self, from: Spot) -> Option<(Spot, usize)> {
        let mut reached = vec![from];
        for index in 0..(2 * self.columns.border as usize + 1).pow(2) * 2 {
            let spot = *reached.get(index)?;
            for way in 0..4 {
                let Some(next) = self.beside(spot, way) else { return Some((spot, way)) };
                reached.extend(Some(next).filter(|next| !reached.contains(next)));
            }
        }
        None
    }

    /// What stops a step from a surface, in a few words.
    fn why_no_step(&self, from: Spot, way: usize) -> String {
        let (here, stride, column) =
            (self.surface(from), Stride::of(&self.settings), self.column_of(from) + STEPS[way]);
        // The surface that matters is the lowest whose open air reaches above the feet.
        let there = self
            .spots_in(column)
            .map(|spot| self.surface(spot))
            .find(|there| there.ceiling > here.y + stride.climb.min(stride.headroom));
        match there {
            None if self.columns.tile_at(column).is_none() => "the edge of the bounds".into(),
            None => "no ground".into(),
            Some(there) if there.bottom > here.y + stride.headroom => "no ground".into(),
            Some(there) if Stride::step(here, there) > stride.climb => {
                format!(
                    "a {} of {}",
                    if there.y > here.y { "step up" } else { "drop" },
                    Num((there.y - here.y).abs().into())
                )
            }
            Some(there) if Stride::room(here, there) < stride.headroom => {
                format!("only {} of headroom", Num(Stride::room(here, there).into()))
            }
            Some(there) => there.refused.map_or("not joined yet".into(), |filter| filter.title().to_lowercase()),
        }
    }

    /// Adds all that is known of a surface or a node, and of the other surfaces in its column.
    pub fn describe(&self, subject: Subject, view: &mut View) {
        let Some(spot) = self.spot(subject) else { return };
        let (surface, at) = (self.surface(spot), self.position(self.middle(spot)));
        let verdict = |spot| self.refusal(spot).map_or("Walkable", Filter::title);
        view.drawn_variable(
            "verdict",
            verdict(spot),
            surface.refused.map_or(Role::Good, |filter| layers::refused(filter).role),
        );
        view.variable("at", At(at));
        view.variable("headroom", Num((surface.ceiling - surface.y).into()));
        if let Some(id) = self.node_of(spot) {
            let node = self.nodes[id as usize];
            view.variable(NODE, id);
            view.variable("island", self.island(id).map_or("not labelled yet".into(), |island| island.to_string()));
            let (from, half) = (self.lifted(node.position), f64::from(node.size) * self.settings.cell / 2.0);
            let links = self.linked(id).iter().map(|other| [from, self.lifted(self.nodes[*other as usize].position)]);
            let square =
                [(-half, -half), (half, -half), (half, half), (-half, half)].map(|(x, z)| from + DVec3::new(x, 0.0, z));
            view.sketch.on(Layer::from(Role::Selected).weight(70)).dot(from).segments(links).outline(&square);
        }
        if matches!(surface.refused, None | Some(Filter::Edge)) {
            for (way, name) in WAYS.into_iter().enumerate() {
                view.variable(
                    format!("step {name}"),
                    self.beside(spot, way)
                        .map_or_else(|| self.why_no_step(spot, way), |next| verdict(next).to_lowercase()),
                );
            }
        }
        let column: Vec<_> = self.spots_at(at).collect();
        let rows = column.iter().rev().map(|other| Row {
            cells: vec![Num(self.position(self.middle(*other)).y).to_string(), verdict(*other).into()],
            subject: Some(other.subject()),
            current: *other == spot,
        });
        view.tables.push(Table::new(&["Column", "verdict"], column.len(), rows));
        view.sketch.on(Role::Selected).outline(&self.square(&self.tiles[usize::from(spot.tile)], surface));
        view.sketch.on(Role::Guide).line(at, at + DVec3::Y * self.settings.agent.height);
    }
}
