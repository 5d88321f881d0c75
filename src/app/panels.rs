//! The window's layout: the panels round the viewport.

use egui::{Align, FontId, Frame, Layout, Margin, Rect, RichText, ScrollArea, SidePanel, TopBottomPanel, Ui, vec2};

use super::debugger;
use super::input::Input;
use super::legend::Legend;
use super::look::{color, strong, theme};
use super::menus::{self, Choice};
use super::prefs::Prefs;
use super::widgets;
use super::workspace::Workspace;

const MARGIN: i8 = 14;
const TOOLS_IN_A_ROW: usize = 7;

#[derive(Default)]
pub struct Panels {
    pub legend: Legend,
    /// The note that the user closed.
    closed_note: Option<String>,
}

impl Panels {
    /// Returns what is left for the viewport, and anything chosen from a menu.
    pub fn show(
        &mut self,
        ctx: &egui::Context,
        workspace: &mut Workspace,
        prefs: &mut Prefs,
        input: &Input,
    ) -> (Rect, Option<Choice>) {
        let frame = |x, y| Frame::new().fill(color(theme(ctx).panel)).inner_margin(Margin::symmetric(x, y));
        let choice = TopBottomPanel::top("menus")
            .exact_height(44.0)
            .frame(frame(MARGIN, 0))
            .show(ctx, |ui| menus::top_bar(ui, workspace, prefs));
        TopBottomPanel::bottom("status")
            .exact_height(26.0)
            .frame(frame(MARGIN, 0))
            .show(ctx, |ui| status(ui, workspace));
        TopBottomPanel::bottom("transport")
            .exact_height(94.0)
            .frame(frame(MARGIN, 8))
            .show(ctx, |ui| workspace.debugger().transport(ui));

        let [left, right] = &mut prefs.panels;
        let side = |panel: SidePanel, width: &mut f32, contents: &mut dyn FnMut(&mut Ui)| {
            panel.default_width(*width).width_range(270.0..=520.0).frame(frame(0, 0)).show(ctx, |ui| {
                *width = ui.available_width();
                // In a child of its own, so that contents that are too wide cannot push the panel out.
                let (_, room) = ui.allocate_space(ui.available_size());
                let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(room));
                ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(&mut ui, |ui| {
                    Frame::new().inner_margin(Margin { top: 2, ..Margin::same(MARGIN) }).show(ui, contents);
                });
            });
        };
        side(SidePanel::left("lab"), left, &mut |ui| self.lab_panel(ui, workspace, input));
        side(SidePanel::right("debugger"), right, &mut |ui| {
            let (analysis, mut desk) = workspace.with_analysis();
            analysis.panel(ui, &mut desk);
        });
        match workspace.with_analysis().0.caption() {
            Some(text) => caption(ctx, text),
            None => self.note(ctx, workspace),
        }
        (ctx.available_rect(), choice.inner)
    }

    fn lab_panel(&mut self, ui: &mut Ui, workspace: &mut Workspace, input: &Input) {
        widgets::section(ui, "Tools");
        let tools = workspace.tools();
        let columns = tools.len().div_ceil(tools.len().div_ceil(TOOLS_IN_A_ROW));
        let size = vec2(widgets::shared_width(ui, columns), 36.0);
        for row in tools.chunks(columns) {
            ui.horizontal(|ui| {
                for tool in row {
                    let button =
                        widgets::tile(ui, tool.icon, FontId::proportional(19.0), size, *tool == workspace.tool);
                    if button.on_hover_text(format!("{}  ({:?})", tool.name, tool.key)).clicked() {
                        workspace.tool = *tool;
                    }
                }
            });
        }
        let (stage, document, _) = workspace.with_stage();
        ui.push_id("selection", |ui| stage.selection_panel(ui, document));
        ui.push_id("queries", |ui| {
            workspace.queries.take_if(|queries| queries.show(ui, workspace.lab, &mut workspace.document))
        });
        let lab = workspace.lab;
        let (view, mut bench) = workspace.with_lab(input);
        ui.push_id(lab.name(), |ui| view.panel(ui, &mut bench));
        let (stage, document, _) = workspace.with_stage();
        ui.push_id("level", |ui| stage.level_panel(ui, document));
        self.legend.show(ui, &workspace.view().legend(&workspace.document));
        let totals = &workspace.debugger().shown().view.totals;
        if !totals.is_empty() {
            widgets::section(ui, "So far");
            debugger::variables(ui, totals);
        }
    }

    /// The scene's note, or how to begin, above the viewport.
    fn note(&mut self, ctx: &egui::Context, workspace: &Workspace) {
        let scene = workspace.document.scene();
        let own = scene.note.as_deref().filter(|_| workspace.lab == scene.lab());
        let note = workspace.view().how_to_begin(&workspace.document).filter(|_| own.is_none()).or(own);
        let Some(note) = note.filter(|note| self.closed_note.as_deref() != Some(note)) else { return };
        let theme = theme(ctx);
        let frame =
            Frame::new().fill(color(theme.canvas)).inner_margin(Margin { left: 20, right: 12, top: 12, bottom: 6 });
        TopBottomPanel::top("note").frame(frame).show_separator_line(false).show(ctx, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let close =
                    egui::Button::new(RichText::new(egui_phosphor::regular::X).color(color(theme.muted))).frame(false);
                if ui.add(close).on_hover_text("Hide this note").clicked() {
                    self.closed_note = Some(note.into());
                }
                let mut text = egui::text::LayoutJob::default();
                let name =
                    scene.name.as_ref().filter(|_| own.is_some()).map(|name| format!("{name}   ")).unwrap_or_default();
                text.append(&name, 0.0, egui::TextFormat::simple(strong(13.5), color(theme.text)));
                text.append(note, 0.0, egui::TextFormat::simple(FontId::proportional(13.5), color(theme.muted)));
                text.wrap.max_rows = 4;
                ui.with_layout(Layout::top_down(Align::Min), |ui| ui.label(text));
            });
        });
    }
}

/// A bookmark's caption, large enough for the back of a room. Its height is fixed, so that paging leaves the view
/// still.
fn caption(ctx: &egui::Context, text: &str) {
    let ink = color(theme(ctx).text);
    let frame = Frame::new().fill(color(theme(ctx).canvas)).inner_margin(Margin::symmetric(32, 8));
    TopBottomPanel::top("caption").exact_height(96.0).frame(frame).show_separator_line(false).show(ctx, |ui| {
        let size = if text.chars().count() as f32 * 13.5 > 2.0 * ui.available_width() { 19.0 } else { 26.0 };
        let font = FontId::proportional(size);
        let mut job = egui::text::LayoutJob::simple(text.into(), font, ink, ui.available_width());
        job.halign = Align::Center;
        let lines = ui.painter().layout_job(job);
        ui.painter().galley(ui.max_rect().center() - vec2(0.0, lines.size().y / 2.0), lines, ink);
    });
}

fn status(ui: &mut Ui, workspace: &Workspace) {
    let (theme, doing) = (theme(ui.ctx()), workspace.view().doing().filter(|doing| !doing.is_empty()));
    let small = |text: &str| RichText::new(text).size(12.0).color(color(theme.muted));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 22.0;
        match doing {
            Some(doing) => ui.label(small(&doing).color(color(theme.accent))) | ui.add(egui::Spinner::new().size(12.0)),
            None => ui.label(small(&workspace.view().timing()).monospace()),
        };
        ui.label(small(&workspace.coordinates).monospace());
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(small(workspace.hint)).truncate())
        });
    });
}
