//! The Audit tab: one button, then the ranking, two histograms, the worst cases and the report on the level.

use std::sync::Arc;

use egui::{Align2, FontId, Rect, Sense, Ui, pos2, vec2};
use glam::DVec2;

use super::{Desk, Tab, progress};
use crate::app::debugger::table;
use crate::app::look::{color, theme};
use crate::app::widgets::{self, Param};
use crate::app::worker::Worker;
use crate::audit::{Audit, Contender, Finding, Score, Survey};
use crate::machine::{At, Count, Layer, Num, Role, Row, Sketch, Subject, Table};
use crate::scene::{Lab, LabError, Overrides, Scene};

const USUAL_QUERIES: u32 = 2000;
const MOST_LISTED: usize = 10;
const MOST_MAPPED: usize = 200;
const BARS: usize = 24;

#[derive(Default)]
pub struct AuditTab {
    queries: Option<u32>,
    worker: Worker<Result<(Lab, Audit), LabError>>,
    audit: Option<(Lab, Audit)>,
    /// The scene of the latest audit that was begun, and of the one that is shown.
    begun: Option<Arc<Scene>>,
    audited: Option<Arc<Scene>>,
    /// The contender whose details are shown, with its worst cases, its histograms and its map.
    chosen: usize,
    worst: Vec<Finding>,
    histograms: [Histogram; 2],
    map: Arc<Sketch>,
    hovered: Sketch,
}

/// How many values fall in each of [`BARS`] equal ranges up to `top`.
#[derive(Default)]
struct Histogram {
    counts: Vec<usize>,
    top: f64,
}

impl Histogram {
    /// The range takes in this share of the values, and the rest count in the last bar.
    fn of(values: impl Iterator<Item = f64>, share: f64) -> Self {
        let (mut values, mut counts): (Vec<_>, _) = (values.collect(), vec![0; BARS]);
        values.sort_by(f64::total_cmp);
        let top = values.get((values.len().saturating_sub(1) as f64 * share) as usize).copied().unwrap_or(0.0);
        for value in values {
            counts[((value / top * BARS as f64) as usize).min(BARS - 1)] += 1;
        }
        Self { counts, top }
    }

    /// The bars' heights are logarithmic, since the few bad cases are the point.
    fn show(&self, ui: &mut Ui, unit: &str) {
        let ((rect, response), theme) =
            (ui.allocate_exact_size(vec2(ui.available_width(), 56.0), Sense::hover()), theme(ui.ctx()));
        let (floor, width, tallest) =
            (rect.bottom() - 15.0, rect.width() / BARS as f32, self.counts.iter().copied().max().unwrap_or(0));
        for (bar, count) in self.counts.iter().enumerate() {
            let (left, share) =
                (rect.left() + bar as f32 * width, (*count as f32).ln_1p() / (tallest as f32).ln_1p().max(1.0));
            let shape = Rect::from_min_max(
                pos2(left, floor - 1.0 - share * (floor - rect.top() - 1.0)),
                pos2(left + width - 2.0, floor),
            );
            ui.painter().rect_filled(shape, 1.5, color(if *count > 0 { theme.accent } else { theme.border }));
        }
        for (at, align, value) in
            [(rect.left_bottom(), Align2::LEFT_BOTTOM, 0.0), (rect.right_bottom(), Align2::RIGHT_BOTTOM, self.top)]
        {
            ui.painter().text(at, align, format!("{}{unit}", Num(value)), FontId::monospace(11.0), color(theme.muted));
        }
        let bar = response.hover_pos().map(|at| ((at.x - rect.left()) / width) as usize);
        if let Some((bar, count)) = bar.and_then(|bar| Some((bar, *self.counts.get(bar)?))) {
            let [from, to] = [bar, bar + 1].map(|edge| Num(self.top * edge as f64 / BARS as f64));
            let range = if bar + 1 == BARS { format!("{from}{unit} up") } else { format!("{from} to {to}{unit}") };
            response.on_hover_text_at_pointer(format!("{} from {range}", Count(count, "query")));
        }
    }
}

fn rows(cells: impl IntoIterator<Item = Vec<String>>, current: Option<usize>) -> impl Iterator<Item = Row> {
    (0..).zip(cells).map(move |(id, cells)| Row {
        cells,
        subject: Some(Subject { kind: "row", id }),
        current: current == Some(id as usize),
    })
}

impl AuditTab {
    pub fn update(&mut self, desk: &mut Desk) -> bool {
        match self.worker.poll() {
            Some(Ok((lab, audit))) => {
                // The one that did worst is what the user came to see.
                let last = audit.scores.len().saturating_sub(1);
                (self.audit, self.audited) = (Some((lab, audit)), self.begun.take());
                self.choose(last);
            }
            Some(Err(error)) => desk.notices.error(error),
            None => {}
        }
        self.audit.take_if(|(lab, _)| lab != desk.lab);
        self.worker.doing().is_some()
    }

    fn choose(&mut self, index: usize) {
        let Some((score, survey)) =
            self.audit.as_ref().and_then(|(_, audit)| Some((audit.scores.get(index)?, &audit.survey)))
        else {
            return;
        };
        let found = score.findings.iter().filter(|finding| finding.length.is_some());
        self.histograms = [
            Histogram::of(found.map(|finding| finding.excess), 1.0),
            // The slowest few only show when the system took the thread away.
            Histogram::of(score.findings.iter().map(|finding| finding.micros), 0.99),
        ];
        self.worst = score.worst().into_iter().take(MOST_MAPPED).copied().collect();
        (self.chosen, self.map) = (index, Arc::new(map(&self.worst, score.worst_excess(), survey.as_ref())));
    }

    pub fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Tab> {
        self.hovered = Sketch::default();
        if desk.lacks_paths(ui) {
            return None;
        }
        ui.add_space(8.0);
        let count = Param::new("Queries", "How many to try. Three in ten are awkward on purpose", 100.0..=50_000.0)
            .logarithmic();
        count.show_whole(ui, &mut self.queries, USUAL_QUERIES);
        if !progress(ui, &mut self.worker)
            && widgets::answers(ui, &[if self.audit.is_some() { "Audit again" } else { "Audit the level" }]).is_some()
        {
            let (level, count) = (desk.level(), self.queries.unwrap_or(USUAL_QUERIES) as usize);
            self.begun = Some(Arc::clone(&level.scene));
            self.worker.submit(move |progress| {
                Ok((level.scene.lab(), Audit::run(&level, &Contender::all_of(level.scene.lab()), count, progress)?))
            });
        }
        let Some((_, audit)) = &self.audit else {
            widgets::note(
                ui,
                "Tries seeded queries with every algorithm, checks each path against the level's own geometry, \
                 and lists the worst.",
            );
            return None;
        };
        let now = desk.level().scene;
        if self
            .audited
            .as_ref()
            .is_some_and(|then| (&then.plan, &then.space, then.radius()) != (&now.plan, &now.space, now.radius()))
        {
            widgets::note(ui, "The level or the agent has changed since this audit.");
        }
        if audit.unreachable > 0 {
            let count = Count(audit.scores.first().map_or(0, |score| score.findings.len()), "query");
            widgets::note(ui, format!("{} of {count} had no path.", audit.unreachable));
        }
        let cells = |score: &Score| {
            vec![
                score.contender.name.clone(),
                format!("{:.2}", score.mean_excess()),
                format!("{:.1}", score.worst_excess()),
                score.flaws().to_string(),
            ]
        };
        let ranking = Table::new(
            &["Ranking", "mean %", "worst %", "wrong"],
            audit.scores.len(),
            rows(audit.scores.iter().map(cells), Some(self.chosen)),
        );
        let picked = table(ui, &ranking).filter(|_| ui.input(|input| input.pointer.primary_clicked()));
        let algorithm = audit.scores.get(self.chosen).and_then(|score| score.contender.algorithm);
        let (reference, survey) = (audit.reference, audit.survey.clone());
        let next = self.cases(ui, desk, algorithm);
        for (histogram, (title, unit)) in
            self.histograms.iter().zip([(&format!("Excess over {reference}")[..], "%"), ("Time of a query", " µs")])
        {
            widgets::section(ui, title);
            histogram.show(ui, unit);
        }
        if let Some(survey) = &survey {
            self.survey(ui, survey);
        }
        if let Some(row) = picked {
            self.choose(row.id as usize);
        }
        next
    }

    fn cases(&mut self, ui: &mut Ui, desk: &mut Desk, algorithm: Option<usize>) -> Option<Tab> {
        let cells = |finding: &Finding| {
            let badness = finding.flaw.map_or(format!("+{:.1}%", finding.excess), |flaw| flaw.to_string());
            vec![badness, finding.length.map_or("none".into(), |length| Num(length).to_string())]
        };
        let listed = &self.worst[..self.worst.len().min(MOST_LISTED)];
        let finding = listed.get(
            table(
                ui,
                &Table::new(&["Worst cases: click one", "length"], listed.len(), rows(listed.iter().map(cells), None)),
            )?
            .id as usize,
        )?;
        let [from, to] = finding.query;
        self.hovered.on(Role::Selected).arrow(from, to).dot(from).dot(finding.place);
        ui.input(|input| input.pointer.primary_clicked()).then(|| {
            desk.configure(
                "Load a case",
                Overrides { algorithm, from: Some(from), to: Some(to), ..Overrides::default() },
            );
            Tab::Why
        })
    }

    fn survey(&mut self, ui: &mut Ui, survey: &Survey) {
        widgets::section(ui, "The level");
        widgets::figure(ui, "Slivers", &survey.slivers.len().to_string(), None);
        let mut list = |columns, places: Vec<(DVec2, Vec<String>)>| {
            let shown = rows(places.iter().take(MOST_LISTED).map(|(_, cells)| cells.clone()), None);
            if let Some(row) = table(ui, &Table::new(columns, places.len(), shown)) {
                self.hovered
                    .on(Layer::from(Role::Selected).weight(200))
                    .dot(places[row.id as usize].0)
                    .label(places[row.id as usize].0, "here");
            }
        };
        let gaps = survey
            .gaps
            .iter()
            .map(|gap| (gap.center(), vec![At(gap.center()).to_string(), Num(gap.opens_at()).to_string()]));
        list(&["Closed gaps", "opens below radius"], gaps.collect());
        list(
            &["Islands", "area"],
            survey.islands.iter().map(|(at, area)| (*at, vec![At(*at).to_string(), Num(*area).to_string()])).collect(),
        );
    }

    pub fn draw(&self, sketch: &mut Sketch) {
        if self.audit.is_some() {
            sketch.include(&self.map);
            sketch.include(&Arc::new(self.hovered.clone()));
        }
    }
}

/// Where the bad queries lie: the ends of the long ones, brighter the longer, and the place of each flaw.
fn map(worst: &[Finding], most_excess: f64, survey: Option<&Survey>) -> Sketch {
    let mut sketch = Sketch::default();
    for finding in worst {
        let share = (finding.excess / most_excess).sqrt();
        match finding.flaw {
            Some(_) => sketch.on(Layer::new("Wrong answers", Role::Bad)).dot(finding.place),
            None => sketch
                .on(Layer::new("Long paths", Role::Heat((share * 15.0) as u8 * 17))
                    .weight(50 + (share * 4.0) as u16 * 25))
                .dots(&finding.query),
        };
    }
    if let Some(survey) = survey {
        sketch.on(Layer::new("Closed gaps", Role::Left)).segments(survey.gaps.iter().map(|gap| gap.0));
        sketch.on(Layer::new("Slivers", Role::Rough)).dots(&survey.slivers);
    }
    sketch
}
