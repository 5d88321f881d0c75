//! The preview of an import: a use for each part of the file, and a picture of the level that they make.

use std::sync::Arc;

use egui::{ColorImage, RichText, TextureHandle, Ui, vec2};

use super::files::{Opened, sheet};
use super::look::{color, theme};
use super::miniature;
use super::widgets::{self, Param};
use super::worker::Worker;
use crate::formats::{Choices, Import, Imported, THRESHOLD, Use};
use crate::machine::{Progress, Role};
use crate::picture::Theme;
use crate::scene::{FileError, Scene};

const LIST_WIDTH: f32 = 440.0;
const PICTURE: egui::Vec2 = vec2(620.0, 470.0);
const ROW_HEIGHT: f32 = 38.0;
const USES: [(Use, &str, &str); 3] = [
    (Use::Solid, "Solid", "It is in the way"),
    (Use::Walkable, "Walkable", "It is the floor: nothing outside the walkable parts can be walked on"),
    (Use::Ignored, "Ignored", "It is left out"),
];

/// What the command line's options do to a scene.
type Adjust = Arc<dyn Fn(&mut Scene) -> anyhow::Result<()> + Send + Sync>;

pub struct Preview {
    adjust: Adjust,
    import: Arc<Import>,
    choices: Choices,
    uses: Vec<Use>,
    /// Reads the file again, for another level or threshold.
    reader: Worker<Result<Import, FileError>>,
    maker: Worker<Result<(Made, ColorImage), FileError>>,
    is_stale: bool,
    made: Option<Result<Made, FileError>>,
    picture: Option<TextureHandle>,
    /// Whether the user has asked to open it, which happens as soon as it is made.
    is_accepted: bool,
}

#[derive(Clone)]
struct Made {
    imported: Imported,
    verdict: String,
}

pub enum Outcome {
    Open(Box<Opened>),
    Cancel,
}

impl Preview {
    pub fn new(import: Import, choices: Choices) -> Self {
        Self {
            adjust: Arc::new(|_| Ok(())),
            uses: usual(&import, &choices),
            import: Arc::new(import),
            choices,
            reader: Worker::default(),
            maker: Worker::default(),
            is_stale: true,
            made: None,
            picture: None,
            is_accepted: false,
        }
    }

    pub fn adjusted(self, adjust: Adjust) -> Self {
        Self { adjust, ..self }
    }

    pub fn doing(&self) -> Option<String> {
        self.reader.doing().or(self.maker.doing())
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Option<Outcome> {
        self.follow(ctx);
        let title = format!("Import {}", self.import.path.file_name().unwrap_or_default().display());
        let height = PICTURE.y.min(ctx.screen_rect().height() - 240.0);
        let answer = sheet(ctx, &title, LIST_WIDTH + PICTURE.x + 20.0, &["Open", "Cancel"], |ui| {
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(vec2(LIST_WIDTH, height), egui::Layout::top_down(egui::Align::Min), |ui| {
                    ui.set_min_size(vec2(LIST_WIDTH, height));
                    self.settings(ui);
                    ui.add_space(6.0);
                    self.list(ui);
                });
                ui.add_space(12.0);
                let (_, room) = ui.allocate_space(vec2(ui.available_width(), height));
                miniature::show(ui, room, self.picture.as_ref());
            });
            self.status(ui);
        });
        self.is_accepted |= answer == Some(0);
        if self.doing().is_none() && !self.is_stale && std::mem::take(&mut self.is_accepted) {
            let imported = self.made.clone()?.ok()?.imported;
            return Some(Outcome::Open(Box::new(Opened { imported, path: self.import.path.clone(), queries: None })));
        }
        (answer == Some(1)).then_some(Outcome::Cancel)
    }

    /// Takes what the workers have finished, and asks for what the user's changes need.
    fn follow(&mut self, ctx: &egui::Context) {
        match self.reader.poll() {
            Some(Ok(import)) => {
                // What the user chose for a part holds for the part of that name in another level.
                let mut uses = usual(&import, &self.choices);
                let chosen = self.import.parts.iter().zip(&self.uses).zip(usual(&self.import, &self.choices));
                for ((old, used), _) in chosen.filter(|((_, used), usual)| *used != usual) {
                    for it in import.parts.iter().zip(&mut uses).filter(|(new, _)| new.name == old.name) {
                        *it.1 = *used;
                    }
                }
                (self.import, self.uses, self.is_stale) = (Arc::new(import), uses, true);
            }
            Some(Err(error)) => (self.made, self.picture) = (Some(Err(error)), None),
            None => {}
        }
        if std::mem::take(&mut self.is_stale) {
            let (import, uses, theme, size) =
                (Arc::clone(&self.import), self.uses.clone(), theme(ctx), PICTURE * ctx.pixels_per_point());
            let adjust = Arc::clone(&self.adjust);
            self.maker.submit(move |progress| make(&import, &uses, &adjust, size, theme, progress));
        }
        if let Some(made) = self.maker.poll() {
            let (made, picture) = made.map_or_else(|error| (Err(error), None), |(made, it)| (Ok(made), Some(it)));
            self.picture = picture.map(|picture| ctx.load_texture("import", picture, Default::default()));
            self.made = Some(made);
        }
    }

    fn settings(&mut self, ui: &mut Ui) {
        let (import, before) = (&self.import, self.choices.clone());
        if let (Some(current), 2..) = (import.levels.get(import.level), import.levels.len()) {
            widgets::labelled(ui, "Level", "The project's level to open", |ui| {
                egui::ComboBox::from_id_salt("level").width(ui.available_width()).selected_text(current).show_ui(
                    ui,
                    |ui| {
                        for name in &import.levels {
                            if ui.selectable_label(name == current, name).clicked() {
                                self.choices.level = Some(name.clone());
                            }
                        }
                    },
                );
            });
        }
        if let Some(keeps) = import.keeps_pixels() {
            let tooltip = "Pixels that are less bright than this are dark, and less opaque than this transparent";
            Param::new("Threshold", tooltip, 0.0..=1.0).show(ui, &mut self.choices.threshold, THRESHOLD);
            let tooltip = "Outline each pixel exactly, and do not smooth steps into slopes";
            widgets::toggle(ui, "Keep the pixels", tooltip, &mut self.choices.keep_pixels, keeps);
        }
        if self.choices != before {
            let (path, choices) = (import.path.clone(), self.choices.clone());
            self.reader.submit(move |progress| Import::read(&path, &choices, progress));
        }
    }

    fn list(&mut self, ui: &mut Ui) {
        let (before, parts) = (self.uses.clone(), &self.import.parts);
        let mut chosen = None;
        if parts.len() > 3 {
            let common = before.first().filter(|first| before.iter().all(|used| used == *first));
            chosen = row(ui, "Everything", &format!("{} parts", parts.len()), common.copied());
            if let Some(used) = chosen {
                self.uses.fill(used);
            }
            ui.separator();
        }
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, parts.len(), |ui, shown| {
            for place in shown {
                if let Some(used) = row(ui, &parts[place].name, &parts[place].holds(), Some(before[place])) {
                    (self.uses[place], chosen) = (used, Some(used));
                }
            }
        });
        // A model is a navmesh or solids, never both.
        if let Some(chosen) = chosen.filter(|chosen| self.import.is_model() && *chosen != Use::Ignored) {
            for used in self.uses.iter_mut().filter(|used| **used != chosen) {
                *used = Use::Ignored;
            }
        }
        self.is_stale |= self.uses != before;
    }

    fn status(&self, ui: &mut Ui) {
        let theme = theme(ui.ctx());
        let alarm = theme.style(Role::Bad.into()).stroke;
        let (text, ink) = match (self.doing().filter(|doing| !doing.is_empty()), &self.made) {
            (Some(doing), _) => (doing, theme.accent),
            (_, Some(Err(error))) => (format!("It cannot be opened: {}", error.cause), alarm),
            (_, Some(Ok(made))) => (made.verdict.clone(), made.imported.doubt.map_or(theme.muted, |_| alarm)),
            _ => (String::new(), theme.muted),
        };
        ui.add_space(6.0);
        ui.add(egui::Label::new(RichText::new(text).color(color(ink))).truncate());
    }
}

/// The uses that the choices give. Names that another level lacks are passed over.
fn usual(import: &Import, choices: &Choices) -> Vec<Use> {
    let guessed = |_| import.uses(&Choices { lab: choices.lab, ..Choices::default() });
    import.uses(choices).or_else(guessed).unwrap_or_default()
}

fn make(
    import: &Import,
    uses: &[Use],
    adjust: &Adjust,
    size: egui::Vec2,
    theme: &Theme,
    progress: &Progress,
) -> Result<(Made, ColorImage), FileError> {
    let mut made = import.make(uses, progress)?;
    adjust(Arc::make_mut(&mut made.level.scene)).map_err(|error| FileError::new(error.to_string()))?;
    progress.report("Drawing the level");
    let picture = miniature::draw(&made.level, import.sketch(uses), size, theme);
    let verdict = match made.doubt {
        Some(doubt) => format!("As it stands, {doubt}."),
        None => format!("It becomes {}.", made.holds().join(" and ")),
    };
    Ok((Made { imported: made, verdict }, picture))
}

/// Returns the use that was clicked.
fn row(ui: &mut Ui, name: &str, holds: &str, current: Option<Use>) -> Option<Use> {
    const BUTTON: egui::Vec2 = vec2(68.0, 26.0);
    let (muted, layout) = (color(theme(ui.ctx()).muted), egui::Layout::right_to_left(egui::Align::Center));
    let shown = ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW_HEIGHT), layout, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        ui.add_space(10.0);
        let clicked = USES.into_iter().rev().filter(|(used, label, tooltip)| {
            let font = egui::FontId::proportional(12.5);
            widgets::tile(ui, label, font, BUTTON, current == Some(*used)).on_hover_text(*tooltip).clicked()
        });
        let clicked = clicked.fold(None, |_, (used, ..)| Some(used));
        ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
            ui.set_min_height(ROW_HEIGHT);
            ui.add(egui::Label::new(name).truncate());
            ui.add(egui::Label::new(RichText::new(holds).size(11.5).color(muted)).truncate());
        });
        clicked
    });
    shown.inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_previewed_has_the_options_of_the_command_line() {
        let (choices, progress) = (Choices::default(), Progress::default());
        let import = Import::read("tests/fixtures/town.tmx".as_ref(), &choices, &progress).unwrap();
        let adjust: Adjust = Arc::new(|scene| {
            scene.navmesh.radius = Some(9.0);
            Ok(())
        });
        let (made, _) = make(&import, &usual(&import, &choices), &adjust, PICTURE, &Theme::DARK, &progress).unwrap();
        assert_eq!(made.imported.level.scene.radius(), Some(9.0));
    }
}
