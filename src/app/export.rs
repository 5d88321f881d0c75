//! The Export dialog: what to write, and where.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use egui_file_dialog::{DialogState, FileDialog};

use super::capture::{Capture, Film};
use super::files::{self, is_cancelled, sheet};
use super::prefs::Prefs;
use super::widgets::{self, Param};
use super::worker::Worker;
use super::workspace::Workspace;
use crate::formats::Product;
use crate::formats::animation::Stretch;
use crate::machine::Timeline;
use crate::scene::{FileError, Lab};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Viewport,
    Window,
    Figure,
    Animation,
    Data(Product, &'static str),
}

const PICTURES: [(Kind, &str, &str); 4] = [
    (Kind::Viewport, "The viewport  (PNG)", "This step as it is on screen"),
    (Kind::Window, "The whole window  (PNG)", "This step, with the pseudo-code and the panels"),
    (Kind::Figure, "A figure of this step  (SVG)", "The whole level, with the step's sentence under it"),
    (Kind::Animation, "An animation  (GIF)", "The viewport over a range of steps, or of simulated time"),
];

impl Kind {
    /// A word for its file's name, so that the usual name is never that of the level which was imported.
    fn noun(self) -> &'static str {
        match self {
            Self::Viewport => "view",
            Self::Window => "window",
            Self::Figure => "figure",
            Self::Animation => "animation",
            Self::Data(Product::Trace, _) => "search",
            Self::Data(product, _) => product.name(),
        }
    }

    fn ending(self) -> &'static str {
        match self {
            Self::Viewport | Self::Window => "png",
            Self::Figure => "svg",
            Self::Animation => "gif",
            Self::Data(_, ending) => ending,
        }
    }
}

fn label(product: Product, ending: &str, lab: Lab) -> (String, &'static str) {
    let (name, tooltip) = match product {
        Product::Navmesh => ("The navmesh", "Its triangles, and which of them adjoin"),
        Product::Graph if lab == Lab::Traffic => ("The waypoint graph", "Its nodes, and its links with their costs"),
        Product::Graph => ("The ground graph", "Its nodes, and its links with their lengths"),
        Product::HeatMap => ("The heat map", "The map that is shown, cell by cell"),
        Product::Path => ("The path", "The points from the start to the goal"),
        Product::Trace => return ("The search  (Posthoc trace)".into(), "Every step of it, for the Posthoc viewer"),
    };
    (format!("{name}  ({})", ending.to_uppercase()), tooltip)
}

#[derive(Default)]
pub struct Exporter {
    is_choosing: bool,
    kind: Option<Kind>,
    for_print: Option<bool>,
    /// An animation's first and last step or second.
    range: [Option<f64>; 2],
    dialog: Option<FileDialog>,
    writer: Worker<Result<PathBuf, FileError>>,
}

impl Exporter {
    pub fn begin(&mut self) {
        (self.is_choosing, self.range) = (self.dialog.is_none(), [None; 2]);
    }

    pub fn is_asking(&self) -> bool {
        self.is_choosing || self.dialog.is_some() || self.is_writing()
    }

    pub fn is_writing(&self) -> bool {
        self.writer.doing().is_some()
    }

    /// Shows whatever is being asked. Returns a picture for the window to take.
    pub fn show(&mut self, ctx: &egui::Context, workspace: &mut Workspace, prefs: &Prefs) -> Option<Capture> {
        if let Some(written) = self.writer.poll() {
            announce(written, workspace);
        }
        if is_cancelled(ctx, "Exporting", self.writer.doing()) {
            self.writer.cancel();
        }
        if self.is_choosing {
            // The step that is exported is the one that was on screen.
            workspace.debugger().pause();
            let answer = sheet(ctx, "Export", 380.0, &["Export…", "Cancel"], |ui| self.form(ui, workspace));
            self.is_choosing = answer.is_none();
            self.dialog = (answer == Some(0)).then(|| {
                let kind = self.kind.unwrap_or_default();
                let mut dialog = files::dialog("Export", &files::folder(workspace, prefs));
                dialog.config_mut().default_file_name =
                    format!("{}-{}.{}", files::stem(workspace), kind.noun(), kind.ending());
                dialog.save_file();
                dialog
            });
            return None;
        }
        let mut dialog = self.dialog.take()?;
        match dialog.update(ctx).state() {
            DialogState::Open => self.dialog = Some(dialog),
            DialogState::Picked(path) => {
                return self.write(path, workspace).map_err(|error| workspace.notices.error(error)).ok()?;
            }
            _ => {}
        }
        None
    }

    fn form(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (lab, in_space, timeline) = (workspace.lab, workspace.is_in_space(), workspace.debugger().timeline());
        let is_possible = |kind| !(kind == Kind::Figure && in_space || kind == Kind::Animation && timeline.is_none());
        let pictures: Vec<_> = PICTURES.into_iter().filter(|(kind, ..)| is_possible(*kind)).collect();
        let products = Product::ALL.into_iter().filter(|product| product.is_in(lab));
        let files = products.flat_map(|product| product.endings().iter().map(move |ending| (product, *ending)));
        let labels: Vec<_> =
            files.map(|(product, ending)| (Kind::Data(product, ending), label(product, ending, lab))).collect();
        let data: Vec<_> = labels.iter().map(|(kind, (label, tooltip))| (*kind, label.as_str(), *tooltip)).collect();
        self.kind = self.kind.filter(|kind| pictures.iter().chain(&data).any(|(offered, ..)| offered == kind));
        for (title, options) in [("Pictures", pictures), ("Data", data)].into_iter().filter(|(_, all)| !all.is_empty())
        {
            widgets::section(ui, title);
            widgets::choice(ui, &mut self.kind, Kind::default(), &options);
        }
        // The same room whatever is chosen, so that the rows stay under the cursor.
        ui.add_space(8.0);
        ui.vertical(|ui| {
            ui.set_min_height(2.0 * (widgets::ROW_HEIGHT + ui.spacing().item_spacing.y));
            match (self.kind, timeline) {
                (Some(Kind::Figure), _) => {
                    widgets::toggle(
                        ui,
                        "Light, for print",
                        "Otherwise in the window's own theme",
                        &mut self.for_print,
                        true,
                    );
                }
                (Some(Kind::Animation), Some(timeline)) => self.range(ui, timeline),
                _ => {}
            }
        });
    }

    fn range(&mut self, ui: &mut Ui, timeline: &Timeline) {
        let (usual, least, most, unit) = match usual_stretch(timeline) {
            Stretch::Steps(first, last) => ([first as f64, last as f64], first as f64, (last as f64).max(2.0), ""),
            Stretch::Seconds(from, to) => ([from, to], 0.0, to + 30.0, "s"),
        };
        let names = [("From", "The first step or second"), ("To", "The last step or second")];
        for (((label, tooltip), value), usual) in names.into_iter().zip(&mut self.range).zip(usual) {
            Param::new(label, tooltip, least..=most).unit(unit).show(ui, value, usual);
            *value = value.map(|value| if unit.is_empty() { value.round() } else { value });
        }
    }

    fn write(&mut self, path: PathBuf, workspace: &mut Workspace) -> Result<Option<Capture>, FileError> {
        let kind = self.kind.unwrap_or_default();
        let path = files::with_ending(path, kind.ending())?;
        let (mut level, lab, debugger) = (workspace.document.level().clone(), workspace.lab, workspace.debugger());
        Ok(match (kind, debugger.timeline()) {
            (Kind::Viewport | Kind::Window, _) => Some(Capture::Png { path, with_panels: kind == Kind::Window }),
            (Kind::Figure, _) => Some(Capture::Svg { path, for_print: self.for_print.unwrap_or(true) }),
            (Kind::Animation, None) => None,
            (Kind::Animation, Some(timeline)) => {
                let [from, to] = self.range;
                let stretch = match usual_stretch(timeline) {
                    Stretch::Steps(first, last) => {
                        Stretch::Steps(from.map_or(first, |it| it as u64), to.map_or(last, |it| it as u64))
                    }
                    Stretch::Seconds(first, last) => Stretch::Seconds(from.unwrap_or(first), to.unwrap_or(last)),
                };
                let reel = stretch.reel(timeline, None).map_err(|error| FileError::new(error).in_file(&path))?;
                Some(Capture::Gif(Film::new(path, reel, false, debugger)))
            }
            (Kind::Data(product, _), shown) => {
                Arc::make_mut(&mut level.scene).lab = Some(lab);
                let shown = shown.cloned();
                self.writer.submit(move |progress| product.write(&level, shown, &path, progress).map(|()| path));
                None
            }
        })
    }
}

/// The next five seconds of a simulation that is shown, or else every step that has been reached.
fn usual_stretch(timeline: &Timeline) -> Stretch {
    let (first, last) = timeline.steps().into_inner();
    timeline.seconds().map_or(Stretch::Steps(first, last), |now| Stretch::Seconds(now.floor(), now.floor() + 5.0))
}

pub fn announce(written: Result<PathBuf, FileError>, workspace: &mut Workspace) {
    match written {
        Ok(path) => workspace.notices.say(format!("Wrote {}", path.display())),
        Err(error) => workspace.notices.error(error),
    }
}
