//! A working map: the cells that can be walked to within a radius, scored by a recipe.
//!
//! Asking copies what the recipe reads out of the layers. So a decision stands alone, and can be stepped again exactly
//! as it was made, however the layers have changed since.

mod explain;

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::tiles::{ONE, Tiles};
use super::{Curve, Ground, Maps, Operation, Pick, Recipe, Source, SourceId, Spread, Template};
use crate::machine::{Machine, Observer, Status};

/// An interest curve is tabulated at this many points a cell.
const SAMPLES: f32 = 20.0;
/// Values that differ by less than this are equal. It is a tenth of the finest difference that a layer can hold.
const ROUNDING: f32 = 0.1 / ONE;

/// A recipe, prepared for cells of one size. Units share it.
#[derive(Clone, Debug)]
pub struct Question {
    recipe: Recipe,
    disc: Template,
    /// For each step that is an interest curve, its values by reach.
    curves: Vec<Vec<f32>>,
}

impl Question {
    /// Prepares a recipe.
    pub fn new(recipe: Recipe, ground: &Ground) -> Self {
        let disc = Template::new(Curve::Constant, recipe.radius / ground.side(), 1.0);
        let samples = disc.radius * f64::from(SAMPLES);
        let tabulate = |step: &Operation| match step {
            Operation::Interest(curve) => {
                (0..=samples as u32).map(|at| curve.at(f64::from(at) / samples) as f32).collect()
            }
            _ => Vec::new(),
        };
        Self { curves: recipe.steps.iter().map(tabulate).collect(), recipe, disc }
    }

    /// The recipe.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }
}

/// Who asks, and where.
#[derive(Clone, Copy, Debug, Default)]
pub struct Asker {
    /// Its team.
    pub team: Option<u8>,
    /// Its own influence.
    pub source: Option<SourceId>,
    /// Where it is. Of equally good cells it takes the nearest.
    pub at: DVec2,
    /// The centre of the map.
    pub around: DVec2,
    /// The cell that it chose last time, which it keeps unless another is clearly better.
    pub previous: Option<IVec2>,
}

/// What a [`Decision`] came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// The chosen cell. For a sum, the map's centre.
    pub cell: IVec2,
    /// Its value, or the sum.
    pub value: f64,
    /// Whether that meets the recipe's threshold.
    pub yes: bool,
    /// Whether it is the previous choice, kept.
    pub kept: bool,
}

/// One step of a [`Decision`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecisionEvent {
    /// The cells within reach were set to zero.
    Began,
    /// A step of the recipe was applied.
    Applied {
        /// Its number, from 0.
        step: usize,
        /// Its operation's [`Operation::rank`].
        rank: usize,
    },
    /// The result was read off.
    Picked,
}

/// One question, being answered. It keeps its memory from one to the next.
#[derive(Clone, Debug)]
pub struct Decision {
    ground: Arc<Ground>,
    question: Arc<Question>,
    asker: Asker,
    center: IVec2,
    cells: Vec<IVec2>,
    /// Each cell's walking distance from the centre, in cells.
    reaches: Vec<f32>,
    /// For each step of the recipe, what it reads in each cell.
    operands: Vec<Vec<f32>>,
    values: Vec<f32>,
    /// How many steps of the machine have been made.
    made: usize,
    choice: Option<Choice>,
}

impl Decision {
    /// Finds the cells within reach and reads the layers. `spread` is scratch memory.
    pub fn ask(maps: &Maps, question: &Arc<Question>, asker: Asker, spread: &mut Spread) -> Self {
        let (ground, question) = (Arc::clone(maps.ground()), Arc::clone(question));
        let (center, cells, reaches, operands, values) = Default::default();
        let mut decision =
            Self { ground, question, asker, center, cells, reaches, operands, values, made: 0, choice: None };
        decision.read(maps, spread);
        decision
    }

    /// The same, in the memory of an earlier decision.
    pub fn ask_again(&mut self, maps: &Maps, question: &Arc<Question>, asker: Asker, spread: &mut Spread) {
        self.ground.clone_from(maps.ground());
        self.question.clone_from(question);
        (self.asker, self.made, self.choice) = (asker, 0, None);
        self.read(maps, spread);
    }

    /// The recipe that it follows.
    pub fn recipe(&self) -> &Recipe {
        &self.question.recipe
    }

    /// The answer, after the last step. There is none if no cell is within reach.
    pub fn choice(&self) -> Option<Choice> {
        self.choice
    }

    /// The working map as it stands.
    pub fn values(&self) -> impl Iterator<Item = (IVec2, f32)> + Clone {
        self.cells.iter().copied().zip(self.values.iter().copied())
    }

    /// The same decision before its first step.
    pub fn rewound(&self) -> Self {
        Self { made: 0, choice: None, ..self.clone() }
    }

    fn read(&mut self, maps: &Maps, spread: &mut Spread) {
        let Self { ground, question, asker, cells, reaches, operands, .. } = self;
        let center = ground.cell_of(asker.around);
        self.center = center.unwrap_or_else(|| ground.cell_under(asker.around));
        cells.clear();
        reaches.clear();
        if let Some(center) = center {
            spread.restart(ground, center, &question.disc);
            spread.run();
            for (cell, reach) in question.disc.reached(spread) {
                cells.push(cell);
                reaches.push(reach);
            }
        }
        operands.resize(question.recipe.steps.len(), Vec::new());
        for ((step, curve), operand) in question.recipe.steps.iter().zip(&question.curves).zip(operands) {
            operand.clear();
            let add = |operand: &mut Vec<f32>, tiles: &Tiles| {
                for (sum, cell) in operand.iter_mut().zip(&*cells) {
                    *sum += tiles.get(*cell) as f32 / ONE;
                }
            };
            match step {
                Operation::Add(source, _) | Operation::Multiply(source) => {
                    operand.resize(cells.len(), if *source == Source::Constant { 1.0 } else { 0.0 });
                    let layers =
                        maps.grids().filter(|(name, _)| source.includes(name, asker.team)).map(|(_, tiles)| tiles);
                    let walls = Some(&ground.walls).filter(|_| *source == Source::Walls);
                    for tiles in layers.chain(walls).filter(|tiles| !tiles.is_empty()) {
                        add(operand, tiles);
                    }
                }
                Operation::RemoveOwn(kind, _) => {
                    operand.resize(cells.len(), 0.0);
                    for stamp in asker.source.into_iter().flat_map(|id| maps.own(id, kind)) {
                        for (sum, cell) in operand.iter_mut().zip(&*cells) {
                            *sum += stamp.at(*cell);
                        }
                    }
                }
                Operation::Interest(_) => {
                    operand.extend(
                        reaches.iter().map(|reach| curve.get((reach * SAMPLES + 0.5) as usize).unwrap_or(&0.0)),
                    );
                }
                Operation::Invert | Operation::Normalise | Operation::Clamp(..) => {}
            }
        }
    }

    fn apply(&mut self, step: usize) {
        let operation = &self.question.recipe.steps[step];
        let (least, most) = if *operation == Operation::Normalise { self.range() } else { (0.0, 0.0) };
        let (values, operand) = (self.values.iter_mut(), &self.operands[step]);
        match *operation {
            Operation::Add(_, weight) => values.zip(operand).for_each(|(value, read)| *value += weight as f32 * read),
            Operation::RemoveOwn(_, weight) => {
                for (value, own) in values.zip(operand) {
                    *value -= weight as f32 * own;
                }
            }
            Operation::Multiply(_) | Operation::Interest(_) => {
                for (value, read) in values.zip(operand) {
                    *value *= read;
                }
            }
            Operation::Invert => values.for_each(|value| *value = 1.0 - *value),
            // Rounding in a flat map must not be blown up into a landscape.
            Operation::Normalise if most - least < ROUNDING => values.for_each(|value| *value = 0.0),
            Operation::Normalise => values.for_each(|value| *value = (*value - least) / (most - least)),
            Operation::Clamp(least, most) => values.for_each(|value| *value = value.max(least as f32).min(most as f32)),
        }
    }

    /// The least and the greatest value.
    fn range(&self) -> (f32, f32) {
        self.values.iter().fold((f32::MAX, f32::MIN), |(least, most), value| (least.min(*value), most.max(*value)))
    }

    fn choose(&self) -> Option<Choice> {
        let (recipe, (least, most)) = (self.recipe(), self.range());
        let choice = |(cell, value): (IVec2, f64), kept| {
            let meets = |threshold| if recipe.pick == Pick::Lowest { value <= threshold } else { value >= threshold };
            Choice { cell, value, yes: recipe.threshold.is_none_or(meets), kept }
        };
        let best = match recipe.pick {
            Pick::Highest => most,
            Pick::Lowest => least,
            Pick::Sum => {
                let sum: f64 = self.values.iter().copied().map(f64::from).sum();
                return self.cells.first().map(|_| choice((self.center, sum * self.ground.side().powi(2)), false));
            }
        };
        let within = |margin: f32| self.values().filter(move |(_, value)| (value - best).abs() <= margin);
        let widen = |(cell, value): (IVec2, f32)| (cell, f64::from(value));
        let margin = ROUNDING + recipe.stickiness.unwrap_or(Recipe::STICKINESS) as f32 * (most - least);
        let previous = self.asker.previous.and_then(|previous| within(margin).find(|(cell, _)| *cell == previous));
        let own = self.ground.cell_under(self.asker.at);
        let nearest = || within(ROUNDING).min_by_key(|(cell, _)| cell.distance_squared(own));
        // Loyalty to a cell must not turn a yes into a no.
        let kept = previous.map(|previous| choice(widen(previous), true)).filter(|kept| kept.yes);
        kept.or_else(|| nearest().map(|best| choice(widen(best), false)))
    }
}

impl Machine for Decision {
    type Event = DecisionEvent;

    fn step(&mut self, observer: &mut impl Observer<DecisionEvent>) -> Status {
        let steps = self.recipe().steps.len();
        match self.made {
            0 => {
                self.values.clear();
                self.values.resize(self.cells.len(), 0.0);
                observer.on(DecisionEvent::Began);
            }
            made if made <= steps => {
                self.apply(made - 1);
                observer.on(DecisionEvent::Applied { step: made - 1, rank: self.recipe().steps[made - 1].rank() });
            }
            made if made == steps + 1 => {
                self.choice = self.choose();
                observer.on(DecisionEvent::Picked);
            }
            _ => return Status::Done,
        }
        self.made += 1;
        Status::done_if(self.made == steps + 2)
    }
}
