//! Pictures and animations of what the window shows.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};

use egui::Rect;
use image::codecs::png::{CompressionType, PngEncoder};
use image::{RgbImage, imageops};

use super::debugger::Debugger;
use super::worker::Worker;
use super::{render, widgets};
use crate::formats::animation::Reel;
use crate::scene::{FileError, write_atomically};

/// The frames that it takes for a dialog to be gone, and for the panels to settle.
const SETTLING_FRAMES: u32 = 3;

/// Something to write from the frames to come.
pub enum Capture {
    Png { path: PathBuf, with_panels: bool },
    Svg { path: PathBuf, for_print: bool },
    Gif(Film),
}

/// The frame that has just been drawn: the viewport, in pixels, or else the whole window.
pub fn screenshot(viewport: Rect, with_panels: bool) -> RgbImage {
    let [x, y, width, height] =
        [viewport.left(), viewport.top(), viewport.width(), viewport.height()].map(|it| it as u32);
    let window = render::screenshot();
    if with_panels { window } else { imageops::crop_imm(&window, x, y, width, height).to_image() }
}

pub fn write_png(path: &Path, picture: &RgbImage) -> Result<(), FileError> {
    write_atomically(path, |out| {
        let encoder = PngEncoder::new_with_quality(out, CompressionType::Default, Default::default());
        picture.write_with_encoder(encoder).map_err(std::io::Error::other)
    })
}

/// Where a screenshot goes.
pub fn unused_picture_name() -> Option<PathBuf> {
    let pictures = directories::UserDirs::new().and_then(|folders| folders.picture_dir().map(Path::to_owned));
    let folder = pictures.filter(|folder| folder.is_dir()).or_else(|| std::env::current_dir().ok())?;
    (1..).map(|number| folder.join(format!("navlab-{number}.png"))).find(|path| !path.exists())
}

/// A GIF in the making. The debugger goes from step to step, and a worker encodes the picture of each.
pub struct Film {
    steps: Vec<u64>,
    with_panels: bool,
    taken: usize,
    /// How many more frames to draw before the next is taken, once the debugger is on its way there.
    wait: Option<u32>,
    pictures: SyncSender<RgbImage>,
    encoder: Worker<Result<PathBuf, FileError>>,
    /// The step that the debugger goes back to.
    home: u64,
}

impl Film {
    pub fn new(path: PathBuf, reel: Reel, with_panels: bool, debugger: &Debugger) -> Self {
        let ((pictures, queue), steps, mut encoder) = (mpsc::sync_channel(4), reel.steps.clone(), Worker::default());
        encoder.submit(move |_| write_atomically(&path, |out| reel.write_gif(queue, out)).map(|()| path));
        let home = debugger.timeline().map_or(1, |timeline| timeline.position());
        Self { steps, with_panels, taken: 0, wait: None, pictures, encoder, home }
    }

    /// How many frames have been taken, and how many there will be.
    pub fn progress(&self) -> (usize, usize) {
        (self.taken, self.steps.len())
    }

    /// Call this after each frame is drawn. It returns the outcome, once there is one.
    pub fn advance(&mut self, viewport: Rect, debugger: &mut Debugger) -> Option<Result<PathBuf, FileError>> {
        match self.wait {
            _ if debugger.is_busy() && self.wait.is_some() => {}
            Some(frames @ 1..) => self.wait = Some(frames - 1),
            // While the encoder's queue is full, the same step is simply drawn again.
            Some(0) if self.pictures.try_send(screenshot(viewport, self.with_panels)).is_ok() => {
                (self.taken, self.wait) = (self.taken + 1, None);
            }
            _ => {}
        }
        if let Some(step) = self.steps.get(self.taken).filter(|_| self.wait.is_none()) {
            debugger.seek(*step);
            // The panels are laid out before the debugger moves, so they show a step one frame late.
            self.wait = Some(if self.taken == 0 { SETTLING_FRAMES } else { self.with_panels.into() });
        }
        self.encoder.poll().inspect(|_| debugger.seek(self.home))
    }

    /// Blocks the window, with a bar that keeps off the viewport. Returns whether the user cancelled.
    pub fn is_cancelled(&self, ctx: &egui::Context, debugger: &mut Debugger) -> bool {
        let area = egui::Modal::default_area("film".into()).anchor(egui::Align2::CENTER_BOTTOM, [0.0, -10.0]);
        let frame = egui::Frame::popup(&ctx.style()).inner_margin(12).shadow(egui::Shadow::NONE);
        let modal = egui::Modal::new("film".into()).area(area).frame(frame).backdrop_color(egui::Color32::TRANSPARENT);
        let shown = modal.show(ctx, |ui| {
            let (taken, all) = self.progress();
            ui.set_width(420.0);
            widgets::figure(ui, "Recording the GIF", &format!("{taken} of {all} frames"), None);
            ui.add(egui::ProgressBar::new(taken as f32 / all as f32).desired_height(6.0));
            widgets::buttons(ui, &[("Cancel", "")]).is_some()
        });
        let is_cancelled = shown.inner || ctx.input(|input| input.key_pressed(egui::Key::Escape));
        is_cancelled.then(|| debugger.seek(self.home)).is_some()
    }
}
