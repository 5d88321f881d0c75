//! The Compare tab: two to four runs that step together, overlaid or side by side.

use std::sync::Arc;

use egui::{Rect, Ui, vec2};

use super::{Desk, State, Tab, progress};
use crate::app::debugger::{Debugger, table};
use crate::app::look::{color, theme};
use crate::app::widgets;
use crate::app::worker::Worker;
use crate::audit::{Run, excess, first_difference, with};
use crate::machine::{Layer, Num, Role, Row, Sketch, Table, Timeline};
use crate::scene::{Lab, LabError, Level, Overrides, Scene};
use crate::search::Outcome;

const LETTERS: [&str; 4] = ["A", "B", "C", "D"];
const COLORS: [Role; 4] = [Role::Series(3), Role::Series(1), Role::Series(0), Role::Series(4)];
const GUTTER: f32 = 6.0;

/// What differs from the scene in one run. The first run is the scene itself.
#[derive(Clone)]
enum Rival {
    Algorithm(usize),
    /// The lab's settings as they were in this scene.
    Pinned(Arc<Scene>),
}

impl Rival {
    fn level(&self, level: &Level) -> Result<Level, LabError> {
        match self {
            Self::Algorithm(index) => with(level, Overrides { algorithm: Some(*index), ..Overrides::default() }),
            Self::Pinned(pinned) => {
                let study = level.scene.lab().study();
                let [from, to] = study.router(level).map_or([None; 2], |router| router.query().map(Some));
                let mut scene = level.scene.with_settings_of(pinned);
                Overrides { from, to, ..Overrides::default() }.apply(&mut scene)?;
                // A query turns the Traffic lab to its route, but both runs must show the same thing.
                scene.traffic.show = Some(level.scene.traffic.mode());
                Ok(Level { scene: Arc::new(scene), ..level.clone() })
            }
        }
    }
}

/// A run, and what it shows now.
struct Lane {
    name: String,
    run: Run,
    sketch: Arc<Sketch>,
    sentence: String,
}

#[derive(Default)]
pub struct Compare {
    lab: Option<Lab>,
    rivals: Vec<Rival>,
    is_overlaid: Option<bool>,
    asked: Option<State>,
    worker: Worker<Result<Vec<Lane>, LabError>>,
    finder: Worker<Option<u64>>,
    lanes: Vec<Lane>,
    /// It plays the longest run, and the others keep pace.
    debugger: Debugger,
    drawn_at: Option<(u64, Option<bool>)>,
}

impl Compare {
    /// The debugger that drives the comparison, while there is one.
    pub fn debugger(&mut self) -> Option<&mut Debugger> {
        Some(&mut self.debugger).filter(|_| !self.lanes.is_empty())
    }

    pub fn stop(&mut self) {
        if !self.rivals.is_empty() || !self.lanes.is_empty() {
            *self = Self { is_overlaid: self.is_overlaid, ..Self::default() };
        }
    }

    pub fn update(&mut self, desk: &mut Desk) -> bool {
        if self.rivals.is_empty() || self.lab != Some(*desk.lab) {
            self.stop();
            return false;
        }
        if self.asked.replace(desk.state()) != Some(desk.state()) {
            let (level, rivals) = (desk.level(), self.rivals.clone());
            self.worker.submit(move |progress| {
                let levels = std::iter::once(Ok(level.clone())).chain(rivals.iter().map(|rival| rival.level(&level)));
                let lane = |(index, level): (usize, Result<Level, LabError>)| {
                    let (level, is_pinned) = (level?, index > 0 && matches!(rivals[index - 1], Rival::Pinned(_)));
                    let algorithm = level
                        .scene
                        .algorithm()
                        .and_then(|index| level.scene.lab().study().algorithms().get(index).copied());
                    let name =
                        format!("{} {}", LETTERS[index], if is_pinned { "pinned" } else { algorithm.unwrap_or("now") });
                    Ok(Lane { name, run: Run::of(&level, progress)?, sketch: Arc::default(), sentence: String::new() })
                };
                levels.enumerate().map(lane).collect()
            });
        }
        match self.worker.poll() {
            Some(Ok(lanes)) => self.begin(lanes),
            Some(Err(error)) => desk.notices.error(error),
            None => {}
        }
        match self.finder.poll() {
            Some(Some(step)) => self.debugger.seek(step),
            Some(None) => desk.notices.say("The runs do the same at every step."),
            None => {}
        }
        self.keep_pace();
        self.worker.doing().or(self.finder.doing()).is_some()
    }

    fn begin(&mut self, lanes: Vec<Lane>) {
        let Some(longest) = lanes.iter().map(|lane| &lane.run).max_by_key(|run| *run.timeline.steps().end()) else {
            return;
        };
        self.debugger.load(longest.timeline.clone());
        if longest.answer.is_some() && longest.timeline.is_endless() {
            // The paths are what is compared, so stop at the end of the search.
            self.debugger.seek(longest.timeline.starts().last().map_or(1, |start| start - 1));
        }
        (self.lanes, self.drawn_at) = (lanes, None);
    }

    fn keep_pace(&mut self) {
        let Some(leader) =
            self.debugger.root().filter(|leader| self.drawn_at != Some((leader.position(), self.is_overlaid)))
        else {
            return;
        };
        self.drawn_at = Some((leader.position(), self.is_overlaid));
        for (index, Lane { run, sketch, sentence, .. }) in self.lanes.iter_mut().enumerate() {
            run.timeline.seek_alongside(leader);
            let shapes = run.timeline.view().sketch;
            *sketch = Arc::new(if self.is_overlaid == Some(true) { overlaid(&shapes, index, run) } else { shapes });
            *sentence = run.timeline.sentence();
        }
    }

    /// The part of the viewport that each run has. None while there is no comparison, and one for all when overlaid.
    pub fn panes(&self, viewport: Rect) -> Vec<Rect> {
        let count = if self.is_overlaid == Some(true) { self.lanes.len().min(1) } else { self.lanes.len() };
        let columns = if count > 2 || (count == 2 && viewport.width() > 1.9 * viewport.height()) { 2 } else { 1 };
        let pitch = (viewport.size() + vec2(GUTTER, GUTTER)) / vec2(columns as f32, count.div_ceil(columns) as f32);
        let pane = |index: usize| {
            Rect::from_min_size(
                viewport.min + pitch * vec2((index % columns) as f32, (index / columns) as f32),
                pitch - vec2(GUTTER, GUTTER),
            )
        };
        (0..count).map(pane).collect()
    }

    /// Each run's name, colour and shapes.
    pub fn lanes(&self) -> impl Iterator<Item = (&str, Role, &Arc<Sketch>)> {
        self.lanes.iter().zip(COLORS).map(|(lane, role)| (lane.name.as_str(), role, &lane.sketch))
    }

    pub fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Tab> {
        widgets::section(ui, "Beside the scene, run");
        self.choose_rivals(ui, desk);
        if self.worker.doing().is_some_and(|doing| !doing.is_empty()) {
            progress(ui, &mut self.worker);
        }
        if self.lanes.is_empty() {
            widgets::note(
                ui,
                "Tick another algorithm. Or pin the settings as they are, and then change one on the left: \
                 both run on the same query and seed.",
            );
            return None;
        }
        widgets::segmented(
            ui,
            &mut self.is_overlaid,
            false,
            &[(false, "Split", "A view each, with linked cameras"), (true, "Overlaid", "One view, with a colour each")],
        );
        if !progress(ui, &mut self.finder)
            && widgets::buttons(ui, &[("Jump to the first difference", "Go to the step at which the runs part")])
                .is_some()
        {
            let timelines: Vec<Timeline> = self.lanes.iter().map(|lane| lane.run.timeline.clone()).collect();
            self.finder.submit(move |progress| first_difference(timelines, progress));
        }
        self.figures(ui);
        for (lane, role) in self.lanes.iter().zip(COLORS) {
            ui.add_space(8.0);
            ui.colored_label(color(theme(ui.ctx()).style(role.into()).stroke), &lane.name);
            widgets::note(ui, &lane.sentence);
        }
        None
    }

    fn choose_rivals(&mut self, ui: &mut Ui, desk: &Desk) {
        let (before, own, has_room) =
            (self.rivals.len(), desk.level().scene.algorithm(), self.rivals.len() + 1 < LETTERS.len());
        for (index, name) in desk.lab.study().algorithms().into_iter().enumerate() {
            let place =
                self.rivals.iter().position(|rival| matches!(rival, Rival::Algorithm(chosen) if *chosen == index));
            let is_flipped =
                |ui: &mut Ui| widgets::toggle(ui, name, "Up to four runs in all", &mut Some(place.is_some()), false);
            if (own != Some(index) || place.is_some())
                && ui.add_enabled_ui(has_room || place.is_some(), is_flipped).inner
            {
                match place {
                    Some(place) => drop(self.rivals.remove(place)),
                    None => self.rivals.push(Rival::Algorithm(index)),
                }
            }
        }
        match widgets::buttons(
            ui,
            &[
                ("Pin these settings", "Keep a run with the lab's settings as they are now"),
                ("Stop", "End the comparison"),
            ],
        ) {
            Some(0) if has_room => self.rivals.push(Rival::Pinned(Arc::clone(desk.document.scene()))),
            Some(1) => self.rivals.clear(),
            _ => {}
        }
        if self.rivals.len() != before {
            (self.lab, self.asked) = (Some(*desk.lab), None);
        }
    }

    fn figures(&self, ui: &mut Ui) {
        let answers = self
            .lanes
            .iter()
            .zip(LETTERS)
            .filter_map(|(lane, letter)| Some((letter, lane.run.answer.as_ref()?, lane.run.sight_tests)));
        let found = answers.clone().filter(|(_, (path, _), _)| path.outcome == Outcome::Found);
        let best = found.map(|(_, (path, _), _)| path.length()).fold(f64::INFINITY, f64::min);
        let rows = answers.map(|(letter, (path, micros), sight_tests)| {
            let [length, over] = match path.outcome {
                Outcome::Found => [Num(path.length()).to_string(), format!("{:.1}%", excess(path.length(), best))],
                _ => ["none".into(), "–".into()],
            };
            let cells = vec![
                letter.into(),
                length,
                over,
                path.expanded.to_string(),
                sight_tests.unwrap_or(0).to_string(),
                format!("{micros:.0}"),
            ];
            Row { cells, subject: None, current: false }
        });
        let figures = Table::new(&["Run", "length", "over", "nodes", "sight", "µs"], 0, rows);
        if !figures.rows.is_empty() {
            table(ui, &figures);
        }
    }
}

/// A run's path, its bodies and its search so far in its own colour. The first run also brings the backdrop.
fn overlaid(shapes: &Sketch, index: usize, run: &Run) -> Sketch {
    let (mut sketch, own) = (Sketch::default(), Layer::new(LETTERS[index], COLORS[index]));
    for backdrop in shapes.included().iter().filter(|_| index == 0) {
        sketch.include(backdrop);
    }
    let is_searching = shapes.layers().all(|(layer, _)| layer.role != Role::Path);
    for (layer, marks) in shapes.layers() {
        // Later runs are thinner, so that each shows where they coincide.
        let is_result = layer.role == Role::Path && run.answer.is_some();
        let to = sketch.on(own.weight(if is_result { [380, 250, 150, 70][index] } else { 100 }));
        if is_result || layer.role == Role::Current || (layer.role == Role::Parent && is_searching) {
            to.lines.extend(&marks.lines);
        }
        to.darts.extend(&marks.darts);
        to.discs.extend(&marks.discs);
    }
    sketch
}
