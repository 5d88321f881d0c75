use std::sync::Arc;

use glam::IVec2;

use super::{Decision, DecisionEvent as Event};
use crate::influence::picture::{CELL, heat_of};
use crate::influence::{Operation, Pick};
use crate::machine::{
    At, Count, Cue, Explain, HeatMap, Layer, Machine, Num, Phase, Probe, Role, Row, Subject, Table, View,
};

static DECIDE: Phase = Phase {
    name: "Decide",
    title: "Working map",
    summary: "Scores the cells within reach by a recipe.",
    code: &[
        "map = 0 on the cells within reach",
        "for each step of the recipe:",
        "  add a layer times a weight",
        "  or multiply by a layer",
        "  or invert: 1 - value",
        "  or normalise to 0..1",
        "  or clamp",
        "  or take out its own influence",
        "  or multiply by interest",
        "pick highest, lowest or the sum",
    ],
};

const WORKING_MAP: Layer = Layer::new("Working map", Role::Corridor);

impl Decision {
    /// The working map after each step of the recipe that has been made.
    pub fn thumbnails(&self) -> Vec<Arc<HeatMap>> {
        self.replay(Self::heat)
    }

    /// The answer in a few words, such as "yes: 0.62".
    pub fn verdict(&self) -> String {
        match self.choice {
            None => "no cell in reach".into(),
            Some(choice) if self.recipe().threshold.is_none() => Num(choice.value).to_string(),
            Some(choice) => format!("{}: {}", if choice.yes { "yes" } else { "no" }, Num(choice.value)),
        }
    }

    /// Adds the working map, the chosen cell, each term of that cell's score, and the thumbnails.
    pub(in crate::influence) fn present(&self, view: &mut View) {
        view.sketch.on(WORKING_MAP).heat_maps.push(self.heat());
        view.sketch.on(Role::Guide).circle(self.ground.center(self.center), self.recipe().radius);
        // The cell is known before the last step by finishing a copy, so that its score can be watched growing.
        let mut finished = self.clone();
        finished.run();
        if let Some(choice) = finished.choice {
            view.tables.push(self.terms(choice.cell));
            let marks = view.sketch.on(Role::Current);
            marks.outline(&self.ground.area(choice.cell, choice.cell).corners());
            if self.choice.is_some() {
                marks.label(self.ground.center(choice.cell), self.verdict());
            }
        }
        view.thumbnails.extend(self.recipe().steps.iter().map(Operation::to_string).zip(self.thumbnails()));
    }

    fn heat(&self) -> Arc<HeatMap> {
        heat_of(&self.ground, self.values(), None)
    }

    /// Something of the decision after each step of the recipe that has been made.
    fn replay<T>(&self, look: impl Fn(&Self) -> T) -> Vec<T> {
        let mut again = self.rewound();
        again.advance(1);
        let applied = self.made.saturating_sub(1).min(self.recipe().steps.len());
        let look_after_step = |_| {
            again.advance(1);
            look(&again)
        };
        (0..applied).map(look_after_step).collect()
    }

    /// What each step read in a cell, and the cell's score after it.
    fn terms(&self, cell: IVec2) -> Table {
        let index = self.cells.iter().position(|known| *known == cell);
        let text = |values: &[f32]| {
            index.and_then(|index| values.get(index)).map_or(String::new(), |value| Num((*value).into()).to_string())
        };
        let (steps, mut scores) = (&self.recipe().steps, self.replay(|then| text(&then.values)).into_iter());
        let rows = steps.iter().zip(&self.operands).enumerate().map(|(number, (step, operand))| Row {
            cells: vec![step.to_string(), text(operand), scores.next().unwrap_or_default()],
            subject: None,
            current: number + 2 == self.made,
        });
        Table::new(&["Terms", "read", "score"], steps.len(), rows)
    }

    fn picked_sentence(&self) -> String {
        let (recipe, Some(choice)) = (self.recipe(), self.choice) else {
            return "No cell is within reach, so there is no answer.".into();
        };
        let (at, value) = (At(self.ground.anchor(choice.cell)), Num(choice.value));
        let read = match recipe.pick {
            Pick::Sum => format!("The values times their cells' area sum to {value}."),
            _ if choice.kept => {
                format!("The last choice, {at}, scores {value}. No cell is clearly better, so it stays.")
            }
            Pick::Highest => format!("The highest score is {value}, at {at}."),
            Pick::Lowest => format!("The lowest score is {value}, at {at}."),
        };
        let answer = if choice.yes { "yes" } else { "no" };
        let judged =
            |threshold| format!(" Against a threshold of {}, \"{}\" is {answer}.", Num(threshold), recipe.name);
        read + &recipe.threshold.map(judged).unwrap_or_default()
    }
}

impl Explain for Decision {
    fn cue(event: &Event) -> Cue {
        DECIDE.line(match event {
            Event::Began => 0,
            Event::Applied { rank, .. } => 2 + rank,
            Event::Picked => 9,
        })
    }

    fn sentence(&self, event: &Event) -> String {
        match *event {
            Event::Began => format!(
                "\"{}\" starts from zero on the {} within {} of {} on foot.",
                self.recipe().name,
                Count(self.cells.len(), CELL),
                Num(self.recipe().radius),
                At(self.asker.around)
            ),
            Event::Applied { step, .. } if self.cells.is_empty() => {
                format!("Step {} has no cell to work on.", step + 1)
            }
            Event::Applied { step, .. } => {
                let ((least, most), operation) = (self.range(), &self.recipe().steps[step]);
                format!(
                    "After step {} ({operation}) the map now runs from {} to {}.",
                    step + 1,
                    Num(least.into()),
                    Num(most.into())
                )
            }
            Event::Picked => self.picked_sentence(),
        }
    }

    fn show(&self, event: &Event, view: &mut View) {
        view.variable("recipe", &self.recipe().name);
        if *event == Event::Picked {
            view.drawn_variable("answer", self.verdict(), Role::Current);
        }
        view.total("Cells", self.cells.len());
        view.sketch.on(Role::Start).dot(self.asker.at);
        self.present(view);
    }

    fn bytes(&self) -> usize {
        self.cells.len() * (16 + 4 * self.operands.len())
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.ground.pick(probe).filter(|_| self.cells.contains(&self.ground.cell_under(probe.plan())))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Some(cell) = self.ground.light(subject, view) {
            if let Some((_, score)) = self.values().find(|(known, _)| *known == cell) {
                view.variable("score", Num(score.into()));
            }
            view.tables.push(self.terms(cell));
        }
    }
}
