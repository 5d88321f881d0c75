//! The recipe editor, with a live thumbnail after each operation.

use egui::Ui;

use super::layers::TEAMS;
use super::units;
use crate::app::widgets::{self, Param, one_of, required};
use crate::influence::{Around, Battle, Curve, Operation, PROXIMITY, Pick, Recipe, Source, THREAT};
use crate::scene::Plan;
use crate::scene::influence::InfluenceSettings;

const PICKS: [(Pick, &str, &str); 3] = [
    (Pick::Highest, "Highest", "Choose the cell with the highest value"),
    (Pick::Lowest, "Lowest", "Choose the cell with the lowest value"),
    (Pick::Sum, "Sum", "Add up each value times its cell's area"),
];
const CENTRES: [(Around, &str, &str); 2] = [
    (Around::Unit, "Round itself", "Centre the map on the unit that asks"),
    (Around::Target, "Round its target", "Centre the map on its ward or prey"),
];
/// The names of the operations, by their rank.
const OPERATIONS: [&str; 7] = ["Add", "Multiply", "Invert", "Normalise", "Clamp", "Take out own", "Interest"];
const THUMBNAIL: f32 = 72.0;

#[derive(Default)]
pub struct Editor {
    /// The recipe that is shown, by its place among them all.
    open: usize,
    /// The unit whose recipe was last opened for it.
    followed: Option<usize>,
}

impl Editor {
    pub fn panel(
        &mut self,
        ui: &mut Ui,
        own: &mut InfluenceSettings,
        plan: &Plan,
        battle: Option<&Battle>,
        chosen: Option<usize>,
        kinds: &[String],
    ) {
        let (all, scale) = (own.all_recipes(plan), own.scale(plan));
        if std::mem::replace(&mut self.followed, chosen) != chosen {
            let main = chosen.and_then(|unit| battle?.units().get(unit)?.decisions().next_back());
            self.open = main
                .and_then(|main| all.iter().position(|recipe| recipe.name == main.recipe().name))
                .unwrap_or(self.open);
        }
        self.open = self.open.min(all.len() - 1);
        one_of(ui, "Recipe", "The recipe to edit", &mut self.open, 0..all.len(), |index| all[*index].name.clone());
        let (before, standard) = (&all[self.open], Recipe::standard(scale).into_iter().nth(self.open));
        let mut recipe = before.clone();
        if standard.is_none() {
            let mut name = Some(recipe.name.clone());
            widgets::text(ui, "Name", &mut name);
            recipe.name = name.filter(|name| !all.iter().any(|other| other.name == *name)).unwrap_or(recipe.name);
        }
        edit(ui, &mut recipe, standard.as_ref().unwrap_or(before).radius, scale, battle, chosen, kinds);

        let undo = if standard.is_some() {
            ("Reset", "Go back to the standard recipe")
        } else {
            ("Delete", "Delete this recipe")
        };
        let is_own = own.recipes.iter().any(|own| own.name == before.name);
        match widgets::buttons(ui, &[("Copy", "Start a new recipe from this one"), undo][..1 + usize::from(is_own)]) {
            Some(0) => {
                let mut names = (2..).map(|number| format!("{} {number}", recipe.name));
                let name = names.find(|name| !all.iter().any(|other| other.name == *name)).unwrap_or_default();
                own.recipes.push(Recipe { name, ..recipe });
                self.open = all.len();
            }
            Some(_) => {
                own.recipes.retain(|own| own.name != before.name);
                own.rename_recipe(&before.name, standard.map(|standard| standard.name));
            }
            None if recipe != *before => {
                own.rename_recipe(&before.name, Some(recipe.name.clone()));
                match own.recipes.iter_mut().find(|own| own.name == before.name) {
                    Some(own) => *own = recipe,
                    None => own.recipes.push(recipe),
                }
            }
            None => {}
        }
    }
}

fn edit(
    ui: &mut Ui,
    recipe: &mut Recipe,
    usual_radius: f64,
    scale: f64,
    battle: Option<&Battle>,
    chosen: Option<usize>,
    kinds: &[String],
) {
    let preview = battle.and_then(|battle| battle.preview(&recipe.name, chosen));
    let thumbnails = preview.as_ref().map(|(_, decision)| decision.thumbnails()).unwrap_or_default();
    let radius = Param::new("Radius", "How far the working map goes from its centre, on foot", scale..=30.0 * scale);
    required(ui, radius.unit("u"), &mut recipe.radius, usual_radius);
    widgets::segmented(ui, &mut recipe.around, Around::default(), &CENTRES);
    let title = |index: usize, step: &Operation| format!("{}. {}", index + 1, OPERATIONS[step.rank()]);
    widgets::list(ui, &mut recipe.steps, true, title, |ui, index, step| {
        operation(ui, step, kinds);
        if let Some(map) = thumbnails.get(index) {
            widgets::labelled(ui, "", "", |ui| {
                widgets::thumbnail(ui, map, THUMBNAIL).on_hover_text("The working map after this step")
            });
        }
    });
    ui.add_space(4.0);
    let new = [
        Operation::Add(Source::Enemies(THREAT.into()), 1.0),
        Operation::Multiply(Source::Enemies(PROXIMITY.into())),
        Operation::Invert,
        Operation::Normalise,
        Operation::Clamp(0.0, 1.0),
        Operation::RemoveOwn(PROXIMITY.into(), 1.0),
        Operation::Interest(Curve::Linear),
    ];
    recipe.steps.extend(widgets::menu(
        ui,
        "Add an operation at the end",
        "Add a step",
        new.into_iter().zip(OPERATIONS.map(String::from)),
    ));
    let mut pick = Some(recipe.pick);
    widgets::segmented(ui, &mut pick, recipe.pick, &PICKS);
    recipe.pick = pick.unwrap_or(recipe.pick);
    let mut has_threshold = Some(recipe.threshold.is_some());
    if widgets::toggle(
        ui,
        "Answer yes or no",
        "Hold the result against a threshold. Otherwise it is always yes",
        &mut has_threshold,
        false,
    ) {
        recipe.threshold = recipe.threshold.xor(Some(0.5));
    }
    if let Some(threshold) = &mut recipe.threshold {
        let top = if recipe.pick == Pick::Sum { 200.0 * scale * scale } else { 4.0 };
        let tooltip = "The least result that is a yes, or for the lowest cell the greatest";
        required(ui, Param::new("Threshold", tooltip, -top / 4.0..=top), threshold, 0.5);
    }
    if recipe.pick != Pick::Sum {
        let tooltip = "The share of the map's range by which a cell must beat the last choice";
        Param::new("Stickiness", tooltip, 0.0..=0.5).show(ui, &mut recipe.stickiness, Recipe::STICKINESS);
    }
    match preview {
        Some((unit, decision)) => widgets::figure(ui, &format!("Unit {unit} gets"), &decision.verdict(), None),
        None => _ = widgets::note(ui, "Place a unit to see the recipe at work."),
    }
}

fn operation(ui: &mut Ui, step: &mut Operation, kinds: &[String]) {
    let weight = |ui: &mut Ui, tooltip, weight| required(ui, Param::new("Weight", tooltip, -3.0..=3.0), weight, 1.0);
    match step {
        Operation::Add(read, by) => {
            source(ui, read, kinds);
            weight(ui, "What the layer is multiplied by", by);
        }
        Operation::Multiply(read) => source(ui, read, kinds),
        Operation::RemoveOwn(kind, by) => {
            one_of(ui, "Kind", "Which of its own imprints to take out", kind, kinds.iter().cloned(), String::clone);
            weight(ui, "The weight that this layer was added with", by);
        }
        Operation::Clamp(least, most) => {
            required(ui, Param::new("Least", "Lower values become this", -2.0..=2.0), least, 0.0);
            required(ui, Param::new("Most", "Higher values become this", -2.0..=2.0), most, 1.0);
            *most = most.max(*least);
        }
        Operation::Interest(curve) => units::curve(ui, curve),
        Operation::Invert | Operation::Normalise => {}
    }
}

fn source(ui: &mut Ui, source: &mut Source, kinds: &[String]) {
    let whose = [Source::Enemies, Source::Allies, Source::Everyone]
        .into_iter()
        .flat_map(|whose| kinds.iter().cloned().map(whose));
    let teams = TEAMS.flat_map(|team| kinds.iter().map(move |kind| Source::Team(team, kind.clone())));
    let all = whose.chain([Source::Walls, Source::Constant]).chain(teams);
    one_of(ui, "Layer", "What the step reads", source, all, Source::to_string);
}
