//! The right panel: pseudo-code, variables, tables and plots.

use egui::{Align2, FontId, Rect, RichText, Sense, Ui, vec2};
use egui_plot::{AxisHints, GridMark, uniform_grid_spacer};

use super::Debugger;
use crate::app::commands::Command;
use crate::app::look::{color, strong, theme};
use crate::app::plan::{round_step, round_to};
use crate::app::widgets::{self, ROW_HEIGHT};
use crate::machine::{Cue, Plot, Role, Subject, Table, Timeline, Variable, View};

const CODE_LINE: f32 = 21.0;
const GUTTER: f32 = 24.0;

impl Debugger {
    pub fn panel(&mut self, ui: &mut Ui) {
        let Some(cue) = self.timeline().and_then(Timeline::cue) else { return };
        ui.add_space(10.0);
        ui.heading(cue.phase.title);
        widgets::note(ui, cue.phase.summary);
        if self.timelines.len() > 1
            && widgets::buttons(ui, &[("↑  Back to the simulation", &Command::StepOut.tooltip())]).is_some()
        {
            self.obey(Command::StepOut);
        }
        ui.add_space(6.0);
        self.code(ui, cue);
        if let Some(subject) = self.pinned.filter(|_| self.is_simulating()) {
            widgets::section(ui, &subject.to_string());
            let labels =
                [("↓  Step into", &Command::StepInto.tooltip()[..]), ("Let go", "Stop following it  (Escape)")];
            widgets::buttons(ui, &labels).inspect(|index| _ = self.obey([Command::StepInto, Command::Cancel][*index]));
            self.hovered_row = ui.push_id("pinned", |ui| contents(ui, &self.pinned_view.view)).inner;
        }
        if self.shown.view.tree.is_some() {
            widgets::folding(ui, "Search tree", false, |ui| {
                self.hovered_row = self.shown.view.tree.as_ref().and_then(|tree| super::tree::show(ui, tree));
                let tooltip = "Step only through what touches the branch that reaches the goal";
                if widgets::toggle(ui, "Winning branch only", tooltip, &mut Some(self.branch.is_some()), false) {
                    self.branch = if self.branch.is_some() { None } else { self.winning_steps() };
                }
            });
        }
        if !self.shown.view.variables.is_empty() {
            widgets::section(ui, "Variables");
        }
        self.hovered_row = contents(ui, &self.shown.view).or(self.hovered_row);
        if self.hovered_row.is_some() && ui.input(|input| input.pointer.primary_clicked()) {
            self.hovered = self.hovered_row;
            self.click();
        }
    }

    fn code(&mut self, ui: &mut Ui, cue: Cue) {
        let theme = theme(ui.ctx());
        let (block, _) = ui.allocate_exact_size(
            vec2(ui.available_width(), cue.phase.code.len() as f32 * CODE_LINE + 14.0),
            Sense::hover(),
        );
        let (block, lit) = (block.expand2(vec2(5.0, 0.0)), theme.style(Role::Current.into()));
        let painter = ui.painter().with_clip_rect(block.intersect(ui.clip_rect()));
        painter.rect_filled(block, 7.0, color(theme.canvas));
        for (index, text) in cue.phase.code.iter().enumerate() {
            let rect = Rect::from_min_size(
                block.min + vec2(0.0, 7.0 + index as f32 * CODE_LINE),
                vec2(block.width(), CODE_LINE),
            );
            let (line, response) =
                ((cue.phase.title, index), ui.interact(rect, ui.id().with(("line", index)), Sense::click()));
            if index == cue.line {
                painter.rect_filled(rect, 0.0, color(lit.stroke.faded(0.14)));
                painter.rect_filled(rect.with_max_x(rect.left() + 3.0), 0.0, color(lit.stroke));
            }
            if response.clicked() {
                self.toggle_breakpoint(cue.phase, index);
            }
            let opacity = if self.stops.lines.contains(&line) {
                1.0
            } else if response.hovered() {
                0.35
            } else {
                0.0
            };
            painter.circle_filled(
                rect.left_center() + vec2(13.0, 0.0),
                4.5,
                color(theme.style(Role::Bad.into()).stroke.faded(opacity)),
            );
            let ink = color(if index == cue.line { theme.text } else { theme.muted });
            painter.text(
                rect.left_center() + vec2(GUTTER, 0.0),
                Align2::LEFT_CENTER,
                text,
                FontId::monospace(12.5),
                ink,
            );
            response.on_hover_text("Click for a breakpoint: playing stops on this line");
        }
    }
}

pub fn variables(ui: &mut Ui, variables: &[Variable]) {
    let theme = theme(ui.ctx());
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for Variable { name, value, role } in variables {
            widgets::figure(ui, name, value, role.map(|role| color(theme.ink(theme.style(role.into())))));
        }
    });
}

/// Shows all of a view but its shapes and totals. Returns the subject of the row that is hovered.
fn contents(ui: &mut Ui, view: &View) -> Option<Subject> {
    variables(ui, &view.variables);
    for curves in &view.plots {
        plot(ui, curves);
    }
    let hovered = view.tables.iter().fold(None, |hovered, rows| table(ui, rows).or(hovered));
    for row in view.thumbnails.chunks(3) {
        ui.add_space(6.0);
        ui.columns(3, |columns| {
            for (ui, (caption, map)) in columns.iter_mut().zip(row) {
                widgets::thumbnail(ui, map, ui.available_width()).on_hover_text(caption);
                ui.add(egui::Label::new(RichText::new(caption).small()).truncate());
            }
        });
    }
    hovered
}

fn plot(ui: &mut Ui, plot: &Plot) {
    let theme = theme(ui.ctx());
    let ink = |role: &Role| color(theme.ink(theme.style((*role).into())));
    widgets::section(ui, plot.title);
    let ticks = || uniform_grid_spacer(|axis| [round_step((axis.bounds.1 - axis.bounds.0) / 4.0); 3]);
    let axis = |hints: AxisHints<'static>| {
        let label = |mark: GridMark, _: &_| round_to(mark.value, mark.step_size).to_string();
        hints.min_thickness(14.0).label_spacing(8.0..=12.0).formatter(label)
    };
    let frame = egui_plot::Plot::new(plot.title)
        .height(116.0)
        .include_y(0.0)
        .include_y(plot.top.unwrap_or(0.0))
        .custom_x_axes(vec![axis(AxisHints::new_x())])
        .custom_y_axes(vec![axis(AxisHints::new_y())])
        .x_grid_spacer(ticks())
        .y_grid_spacer(ticks())
        .show_grid(false);
    ui.scope(|ui| {
        ui.style_mut().text_styles.insert(egui::TextStyle::Body, FontId::proportional(11.0));
        ui.visuals_mut().override_text_color = Some(color(theme.muted));
        frame.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).show(ui, |ui| {
            for (name, role, points) in &plot.curves {
                ui.line(egui_plot::Line::new(name, points.clone()).color(ink(role)).width(1.6));
            }
        });
    });
    ui.add_space(-6.0);
    ui.horizontal_wrapped(|ui| {
        for (name, role, _) in &plot.curves {
            ui.label(RichText::new(format!("●\u{a0}{name}")).small().color(ink(role)));
        }
    });
}

/// Returns the subject of the row that is hovered.
pub fn table(ui: &mut Ui, table: &Table) -> Option<Subject> {
    let (theme, font, mut hovered) = (theme(ui.ctx()), FontId::monospace(12.5), None);
    // Each column is as wide as its longest text, and what is left over is shared out between them.
    let longest = |column: usize| {
        table.rows.iter().filter_map(|row| row.cells.get(column)).map(|cell| cell.chars().count()).max()
    };
    let letters: Vec<_> = (table.columns.iter().enumerate())
        .map(|(column, name)| longest(column).unwrap_or(0).max(name.len()) as f32 + 1.0)
        .collect();
    let letter = ui.available_width() / letters.iter().sum::<f32>();
    let font = FontId { size: font.size.min(letter / 0.6), ..font };
    let place = |rect: Rect, column: usize| match column {
        0 => (rect.left_center(), Align2::LEFT_CENTER),
        _ => (
            rect.left_center() + vec2(letter * letters.iter().take(column + 1).sum::<f32>(), 0.0),
            Align2::RIGHT_CENTER,
        ),
    };
    ui.add_space(10.0);
    let (head, _) = widgets::row(ui, Sense::hover());
    for (column, name) in table.columns.iter().enumerate() {
        let (text, font) = if column == 0 {
            (name.to_uppercase(), strong(11.0))
        } else {
            (name.to_string(), FontId::proportional(12.0))
        };
        ui.painter().text(place(head, column).0, place(head, column).1, text, font, color(theme.muted));
    }
    let (body, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), table.rows.len() as f32 * ROW_HEIGHT), Sense::hover());
    for (index, row) in table.rows.iter().enumerate() {
        let rect = Rect::from_min_size(body.min + vec2(0.0, index as f32 * ROW_HEIGHT), vec2(body.width(), ROW_HEIGHT));
        if !ui.is_rect_visible(rect) {
            continue;
        }
        let is_hovered = ui.rect_contains_pointer(rect) && row.subject.is_some();
        if is_hovered || row.current {
            let fill = if row.current { theme.style(Role::Current.into()).stroke.faded(0.14) } else { theme.control };
            ui.painter().rect_filled(rect.expand2(vec2(5.0, 0.0)), 5.0, color(fill));
        }
        hovered = row.subject.filter(|_| is_hovered).or(hovered);
        let ink = color(if is_hovered || row.current { theme.text } else { theme.muted });
        for (column, cell) in row.cells.iter().enumerate() {
            ui.painter().text(place(rect, column).0, place(rect, column).1, cell, font.clone(), ink);
        }
    }
    match table.total.saturating_sub(table.rows.len()) {
        0 if table.rows.is_empty() => _ = widgets::note(ui, "Empty"),
        0 => {}
        more => _ = widgets::note(ui, format!("and {more} more")),
    }
    hovered
}

/// What is known of the subject under the cursor, once the cursor has come to rest.
pub fn tooltip(ctx: &egui::Context, at: egui::Pos2, subject: Subject, view: &View) {
    const MOST_ROWS: usize = 9;
    if ctx.input(|input| input.pointer.time_since_last_movement()) < 0.15 {
        return;
    }
    let area = egui::Area::new("subject".into())
        .order(egui::Order::Tooltip)
        .interactable(false)
        .fixed_pos(at + vec2(18.0, 18.0));
    area.show(ctx, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            let rows = &view.variables[..view.variables.len().min(MOST_ROWS)];
            let letters =
                rows.iter().map(|row| row.name.chars().count() + row.value.chars().count()).max().unwrap_or(0);
            ui.set_width((7.6 * letters as f32 + 16.0).clamp(130.0, 380.0));
            ui.spacing_mut().interact_size.y = 18.0;
            ui.label(RichText::new(subject.to_string().to_uppercase()).font(strong(11.0)));
            variables(ui, rows);
        });
    });
}
