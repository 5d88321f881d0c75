//! The layers, and the scheduler that keeps every unit's stamps in them.

use std::collections::VecDeque;
use std::sync::Arc;

use fearless_simd::dispatch;
use glam::{DVec2, IVec2};

use super::tiles::{ONE, Tiles};
use super::{Curve, Ground, Painting, Spread, Stamp, Template};
use crate::machine::Machine;

/// Which layer: whose it is, and what it measures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayerName {
    /// The team. A layer with none, such as a fire, is every team's enemy.
    pub team: Option<u8>,
    /// `proximity`, `threat`, or any other word.
    pub kind: String,
}

impl std::fmt::Display for LayerName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.team {
            Some(team) => write!(f, "team {team} {}", self.kind),
            None => write!(f, "neutral {}", self.kind),
        }
    }
}

/// What a unit spreads round itself.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Imprint {
    /// The kind of layer that it goes into.
    pub kind: String,
    /// How far it reaches, in the level's units.
    pub radius: f64,
    /// Its value where the curve is 1. Left out, 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strength: Option<f64>,
    /// How it falls off. Left out, linearly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curve: Option<Curve>,
    /// Makes it a breadcrumb, which stays where it was dropped and halves in this many seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fade: Option<f64>,
}

impl Imprint {
    /// An imprint of strength 1 that moves with its unit.
    pub fn new(kind: &str, radius: f64, curve: Curve) -> Self {
        Self { kind: kind.into(), radius, strength: None, curve: Some(curve), fade: None }
    }
}

#[derive(Clone, Debug)]
struct Layer {
    name: LayerName,
    /// The half-life of breadcrumbs, which get a layer of their own under the same name.
    fade: Option<f64>,
    tiles: Tiles,
}

/// One imprint, or one half of it, and what it last painted.
#[derive(Clone, Debug)]
struct Mark {
    layer: usize,
    template: Arc<Template>,
    /// 0 if it goes on the unit's position, and 1 if on where the unit is heading.
    follows: usize,
    painted: Option<(IVec2, Arc<Stamp>)>,
    /// Whether the walls have changed since.
    stale: bool,
}

#[derive(Clone, Debug, Default)]
struct Source {
    /// The cells of its position and of where it is heading.
    cells: [Option<IVec2>; 2],
    marks: Vec<Mark>,
    queued: bool,
}

/// A number that [`Maps::add`] gave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceId(usize);

/// Every layer of one level.
///
/// [`add`](Self::add) each unit once, [`place`](Self::place) it on a timer, and give [`repaint`](Self::repaint) a
/// budget every frame.
#[derive(Clone, Debug)]
pub struct Maps {
    ground: Arc<Ground>,
    layers: Vec<Layer>,
    painting: Arc<Painting>,
    templates: Vec<((Curve, f64, f64), Arc<Template>)>,
    sources: Vec<Source>,
    /// The sources that are due a repaint, longest waiting first.
    queue: VecDeque<usize>,
    spread: Spread,
}

impl Maps {
    /// Maps with nothing on them.
    pub fn new(ground: Arc<Ground>) -> Self {
        let (layers, templates, sources, queue) = Default::default();
        Self { ground, layers, painting: Arc::default(), templates, sources, queue, spread: Spread::default() }
    }

    /// The grid.
    pub fn ground(&self) -> &Arc<Ground> {
        &self.ground
    }

    /// Takes a ground whose walls have changed, and makes every stamp due. Its cells must be the same, or this says no.
    pub fn set_ground(&mut self, ground: Arc<Ground>) -> bool {
        let cells = |ground: &Ground| (ground.size(), ground.area(IVec2::ZERO, IVec2::ZERO));
        if cells(&ground) != cells(&self.ground) {
            return false;
        }
        self.ground = ground;
        for source in 0..self.sources.len() {
            for mark in &mut self.sources[source].marks {
                mark.stale = true;
            }
            self.enqueue(source);
        }
        true
    }

    /// Takes what the user has painted, in place of what was.
    pub fn set_painting(&mut self, painting: Arc<Painting>) {
        self.painting = painting;
    }

    /// The shared template of a curve whose radius is in the level's units.
    pub fn template(&mut self, curve: Curve, radius: f64, strength: f64) -> Arc<Template> {
        let key = (curve, radius, strength);
        if let Some((_, template)) = self.templates.iter().find(|(known, _)| *known == key) {
            return Arc::clone(template);
        }
        self.templates.retain(|(_, template)| Arc::strong_count(template) > 1);
        let template = Arc::new(Template::new(curve, radius / self.ground.side(), strength));
        self.templates.push((key, Arc::clone(&template)));
        template
    }

    /// Adds a unit, which is nowhere until it is placed.
    pub fn add(&mut self, team: Option<u8>, imprints: &[Imprint]) -> SourceId {
        self.sources.push(Source::default());
        let id = SourceId(self.sources.len() - 1);
        self.set_imprints(id, team, imprints);
        id
    }

    /// Unpaints a unit and gives it other imprints. With none, it is gone.
    pub fn set_imprints(&mut self, id: SourceId, team: Option<u8>, imprints: &[Imprint]) {
        let mut marks = Vec::new();
        for imprint in imprints {
            let layer = self.layer(LayerName { team, kind: imprint.kind.clone() }, imprint.fade);
            let parts: u8 = if imprint.fade.is_some() { 1 } else { 2 };
            let strength = imprint.strength.unwrap_or(1.0) / f64::from(parts);
            let template = self.template(imprint.curve.unwrap_or_default(), imprint.radius, strength);
            let mark = |follows| Mark { layer, template: Arc::clone(&template), follows, painted: None, stale: false };
            marks.extend((0..parts.into()).map(mark));
        }
        let Some(source) = self.sources.get_mut(id.0) else { return };
        for mut old in std::mem::replace(&mut source.marks, marks) {
            old.move_to(None, &mut self.layers, &self.ground, &mut self.spread);
        }
        self.enqueue(id.0);
    }

    /// Takes a unit's influence out at once. Its breadcrumbs stay.
    pub fn remove(&mut self, id: SourceId) {
        self.set_imprints(id, None, &[]);
    }

    /// Notes where a unit is, and where its velocity takes it, short of any wall. It is due a repaint only if either
    /// is in another cell than before.
    pub fn place(&mut self, id: SourceId, at: DVec2, heading_for: DVec2) {
        let (ground, mesh) = (&self.ground, self.ground.mesh());
        let here = ground.cell_of(at);
        let ahead = mesh.locate(at).filter(|_| heading_for != at).map(|from| mesh.cast(from, heading_for).reached.at);
        self.place_in(id, [here, ahead.and_then(|ahead| ground.cell_of(ahead)).or(here)]);
    }

    /// The same, by cells. A half that has no valid cell paints nothing.
    pub fn place_in(&mut self, id: SourceId, cells: [Option<IVec2>; 2]) {
        if let Some(source) = self.sources.get_mut(id.0).filter(|source| source.cells != cells) {
            source.cells = cells;
            self.enqueue(id.0);
        }
    }

    /// Repaints what has waited longest, and returns how many stamps that took: at most `budget`.
    pub fn repaint(&mut self, budget: usize) -> usize {
        let mut spent = 0;
        while let Some(&next) = self.queue.front() {
            let Source { cells, marks, queued } = &mut self.sources[next];
            for mark in marks.iter_mut().filter(|mark| mark.stale || mark.cell() != cells[mark.follows]) {
                if spent == budget {
                    return spent;
                }
                mark.move_to(cells[mark.follows], &mut self.layers, &self.ground, &mut self.spread);
                spent += 1;
            }
            *queued = false;
            self.queue.pop_front();
        }
        spent
    }

    /// How many units wait for a repaint.
    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    /// Lets the breadcrumbs fade for some seconds, and frees the memory of whatever has become empty.
    pub fn age(&mut self, seconds: f64) {
        for layer in &mut self.layers {
            if let Some(half_life) = layer.fade {
                layer.tiles.fade(0.5f64.powf(seconds / half_life).min(1.0) as f32);
            }
            layer.tiles.trim();
        }
    }

    /// The names of the layers, in order.
    pub fn names(&self) -> Vec<&LayerName> {
        let mut names: Vec<_> = self.grids().map(|(name, _)| name).collect();
        names.sort();
        names.dedup();
        names
    }

    /// A layer's value in a cell, paint included.
    pub fn value(&self, layer: &LayerName, cell: IVec2) -> f32 {
        self.grids().filter(|(name, _)| *name == layer).fold(0.0, |sum, (_, tiles)| sum + tiles.get(cell) as f32 / ONE)
    }

    /// The stamps that a unit has in its layer of some kind. Breadcrumbs are no longer its own.
    pub fn own(&self, id: SourceId, kind: &str) -> impl Iterator<Item = &Stamp> {
        let marks = self.sources.get(id.0).into_iter().flat_map(|source| &source.marks);
        let marks = marks
            .filter(move |mark| self.layers[mark.layer].name.kind == kind && self.layers[mark.layer].fade.is_none());
        marks.filter_map(|mark| Some(&*mark.painted.as_ref()?.1))
    }

    /// Roughly how much memory the layers and stamps take.
    pub fn bytes(&self) -> usize {
        let marks = self.sources.iter().flat_map(|source| &source.marks);
        let stamps = marks.map(|mark| size_of::<Mark>() + mark.painted.as_ref().map_or(0, |(_, stamp)| stamp.bytes()));
        self.layers.iter().map(|layer| layer.tiles.bytes()).chain(stamps).sum()
    }

    /// Every grid with its layer's name. A layer is the sum of those that bear its name.
    pub(super) fn grids(&self) -> impl Iterator<Item = (&LayerName, &Tiles)> {
        self.layers.iter().map(|layer| (&layer.name, &layer.tiles)).chain(self.painting.grids())
    }

    fn layer(&mut self, name: LayerName, fade: Option<f64>) -> usize {
        self.layers.iter().position(|layer| layer.name == name && layer.fade == fade).unwrap_or_else(|| {
            self.layers.push(Layer { name, fade, tiles: Tiles::new(self.ground.size()) });
            self.layers.len() - 1
        })
    }

    fn enqueue(&mut self, source: usize) {
        if !std::mem::replace(&mut self.sources[source].queued, true) {
            self.queue.push_back(source);
        }
    }
}

impl Mark {
    fn cell(&self) -> Option<IVec2> {
        self.painted.as_ref().map(|(cell, _)| *cell)
    }

    /// Takes the old stamp out, unless it is a breadcrumb, and paints a new one.
    fn move_to(&mut self, cell: Option<IVec2>, layers: &mut [Layer], ground: &Ground, spread: &mut Spread) {
        let (Layer { tiles, fade, .. }, old) = (&mut layers[self.layer], self.painted.take());
        self.stale = false;
        if let Some((_, stamp)) = old.as_ref().filter(|_| fade.is_none()) {
            dispatch!(spread.level, _ => stamp.add_to::<-1>(tiles));
        }
        let Some(cell) = cell else { return };
        // A crumb that is dropped again because a wall moved would count twice.
        if fade.is_some() && old.as_ref().is_some_and(|(was, _)| *was == cell) {
            self.painted = old;
            return;
        }
        let mut shared = old.map(|(_, stamp)| stamp).unwrap_or_default();
        if ground.is_valid(cell) {
            let stamp = Arc::make_mut(&mut shared);
            spread.restart(ground, cell, &self.template);
            spread.run();
            self.template.cut(spread, stamp);
            dispatch!(spread.level, _ => stamp.add_to::<1>(tiles));
        } else {
            shared = Arc::default();
        }
        self.painted = Some((cell, shared));
    }
}
