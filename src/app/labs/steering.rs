//! The panel that edits a steering controller, for an agent of any lab.

use egui::{ComboBox, Label, Sense, Ui};
use egui_phosphor::regular::{ARROW_UP, X};
use glam::{DVec3, Vec3Swizzles};

use crate::app::widgets::{self, Param};
use crate::steering::{Behaviour, Blend, Controller, Rule, Target, Vector};

const BLENDS: [(Blend, &str, &str); 2] = [
    (Blend::Weight, "By weight", "Every behaviour has a say in proportion to its weight"),
    (Blend::Priority, "By priority", "From the top down, each takes its weight from a total of 1"),
];

/// What the panel needs to know of the agent.
pub struct Steered<'a, V> {
    /// Its top speed, which scales the ranges.
    pub speed: f64,
    /// Where a new fixed point goes.
    pub near: V,
    /// How many agents [`Target::Agent`] can name.
    pub agents: usize,
    /// Those of `Goal`, `Threat` and `Pointer` that its lab can find, each with what it stands for there.
    pub targets: &'a [(Target<V>, &'a str)],
}

/// One of each behaviour, about `target`, with what it does.
fn behaviours<V: Vector>(target: Target<V>, other: Target<V>) -> [(Behaviour<V>, &'static str); 11] {
    let (from, range) = (target, None);
    [
        (Behaviour::FollowPath, "Follow the path that the lab planned"),
        (Behaviour::Seek(target), "Go straight at the target at top speed"),
        (Behaviour::Arrive(target), "Go straight at the target, and stop on it"),
        (Behaviour::Pursue(target), "Head for where the target will be"),
        (Behaviour::Flee { from, range }, "Go straight away from the target while it is near"),
        (Behaviour::Evade { from, range }, "Go away from where the target will be, while it is near"),
        (Behaviour::Wander, "Stroll in smooth random curves"),
        (Behaviour::FollowLeader { leader: target, range }, "Keep behind a leader, and out of its way"),
        (Behaviour::AvoidObstacles { range }, "Turn aside from what lies ahead"),
        (Behaviour::Hide { from, range }, "Go to a near place that the target cannot see"),
        (Behaviour::Interpose(target, other), "Stand half way between two targets"),
    ]
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn target_name<V>(target: &Target<V>) -> &'static str {
    match target {
        Target::Goal => "Its goal",
        Target::Threat => "Its threat",
        Target::Pointer => "The pointer",
        Target::Agent(_) => "An agent",
        Target::Point(_) => "A point",
    }
}

impl<V: Vector> Steered<'_, V> {
    /// Shows the controls. A controller with no rules becomes `None`.
    pub fn panel(&self, ui: &mut Ui, setting: &mut Option<Controller<V>>) {
        let mut controller = setting.clone().unwrap_or_default();
        if controller.rules.len() > 1 {
            widgets::segmented(ui, &mut controller.blend, Blend::default(), &BLENDS);
        }
        let (mut raised, mut removed) = (None, None);
        for (index, rule) in controller.rules.iter_mut().enumerate() {
            ui.push_id(index, |ui| {
                ui.add_space(4.0);
                ui.horizontal(|ui| {
                    ui.strong(capitalised(rule.behaviour.name()));
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                        let mut icon =
                            |icon, tip| ui.add(Label::new(icon).sense(Sense::click())).on_hover_text(tip).clicked();
                        removed = icon(X, "Remove this behaviour").then_some(index).or(removed);
                        raised = (index > 0 && icon(ARROW_UP, "Give it higher priority")).then_some(index).or(raised);
                    });
                });
                self.rule(ui, rule);
            });
        }
        raised.inspect(|index| controller.rules.swap(*index - 1, *index));
        removed.map(|index| controller.rules.remove(index));
        ui.add_space(4.0);
        if let Some(behaviour) = self.new_behaviour(ui) {
            // An agent with no rules follows its path, and should not stop doing so unasked.
            if controller.rules.is_empty() && behaviour != Behaviour::FollowPath {
                controller.rules.push(Behaviour::FollowPath.into());
            }
            controller.rules.push(behaviour.into());
        }
        if controller != setting.clone().unwrap_or_default() {
            *setting = Some(controller).filter(|controller| !controller.rules.is_empty());
        }
    }

    fn new_behaviour(&self, ui: &mut Ui) -> Option<Behaviour<V>> {
        let point = Target::Point(self.near);
        let all = behaviours(point, self.targets.first().map_or(point, |(target, _)| *target));
        let menu = ComboBox::from_id_salt("add").selected_text("Add a behaviour").width(ui.available_width());
        let chosen = menu.height(400.0).show_ui(ui, |ui| {
            let clicked = all.into_iter().filter(|(behaviour, tip)| {
                ui.selectable_label(false, capitalised(behaviour.name())).on_hover_text(*tip).clicked()
            });
            clicked.fold(None, |_, (behaviour, _)| Some(behaviour))
        });
        chosen.inner.flatten()
    }

    fn rule(&self, ui: &mut Ui, rule: &mut Rule<V>) {
        let usual_range = rule.behaviour.usual_range(self.speed);
        let (targets, range) = rule.behaviour.parts();
        for (index, target) in targets.into_iter().enumerate() {
            ui.push_id(index, |ui| self.target(ui, target));
        }
        if let Some(range) = range {
            Param::new("Range", "The distance that it works over", 0.0..=4.0 * usual_range).unit("u").show(
                ui,
                range,
                usual_range,
            );
        }
        Param::new("Weight", "How much it counts beside the others", 0.0..=4.0).show(ui, &mut rule.weight, 1.0);
    }

    fn target(&self, ui: &mut Ui, target: &mut Target<V>) {
        let agent = (self.agents > 1).then_some((Target::Agent(0), "Another agent, by its number"));
        let options = self.targets.iter().copied().chain(agent).chain([(Target::Point(self.near), "A fixed place")]);
        widgets::labelled(ui, "Target", "Whom or what the behaviour is about", |ui| {
            let menu = ComboBox::from_id_salt("target").selected_text(target_name(target));
            menu.width(ui.available_width()).show_ui(ui, |ui| {
                for (option, tip) in options {
                    let is_on = target_name(&option) == target_name(target);
                    if ui.selectable_label(is_on, target_name(&option)).on_hover_text(tip).clicked() && !is_on {
                        *target = option;
                    }
                }
            });
        });
        match target {
            Target::Agent(id) => {
                let (last, mut number) = (self.agents.saturating_sub(1) as u32, Some(*id).filter(|id| *id != 0));
                Param::new("Number", "Agents are counted from 0", 0.0..=f64::from(last.max(1))).show_whole(
                    ui,
                    &mut number,
                    0,
                );
                *id = number.unwrap_or(0).min(last);
            }
            Target::Point(point) => {
                // In the plan, the first two of x, z and y.
                let flat = V::from_space(DVec3::Y) == V::ZERO;
                let ordered = |at: DVec3| if flat { at.xzy() } else { at };
                let mut numbers = ordered(point.in_space()).to_array();
                if widgets::numbers(
                    ui,
                    "At",
                    "Where the point is",
                    &mut numbers[..3 - usize::from(flat)],
                    self.speed / 20.0,
                ) {
                    *point = V::from_space(ordered(numbers.into()));
                }
            }
            Target::Goal | Target::Threat | Target::Pointer => {}
        }
    }
}
