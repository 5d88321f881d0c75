//! The window's loop: input, panels, the lab, then drawing.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use macroquad::prelude::{is_quit_requested, screen_dpi_scale, screen_height, screen_width};

use super::capture::{self, Capture};
use super::commands::Command;
use super::export::Exporter;
use super::files::{Files, Leave, Purpose};
use super::gallery::Browser;
use super::input::Gestures;
use super::lens::Lens;
use super::menus::Choice;
use super::panels::Panels;
use super::prefs::Prefs;
use super::profile::{Part, Profile};
use super::render::{self, Look, Picture, Renderer};
use super::workspace::Workspace;
use super::{help, look};
use crate::formats::svg;
use crate::picture::Theme;
use crate::scene::{FileError, write_atomically};

/// With nothing happening for this long, the window slows down to one frame every `IDLE_FRAME`.
const IDLE_AFTER: Duration = Duration::from_millis(900);
const IDLE_FRAME: Duration = Duration::from_millis(120);
/// Where the driver does not wait for the screen, nothing is gained by more frames than this.
const FASTEST_FRAME: Duration = Duration::from_millis(6);
const TENDING: Duration = Duration::from_millis(500);

pub struct Window {
    pub workspace: Workspace,
    pub prefs: Prefs,
    pub files: Files,
    pub capture: Option<Capture>,
    /// Whether someone is using it, rather than it being open just for a picture.
    pub is_attended: bool,
    /// The seconds that every frame counts for, when they are not to be measured.
    pub frame_seconds: Option<f64>,
    pub profile: Profile,
    exporter: Exporter,
    gallery: Browser,
    panels: Panels,
    gestures: Gestures,
    renderer: Renderer,
    is_helping: bool,
    /// Whether a menu, a dialog or a text field had the input when the last frame ended.
    was_covered: bool,
    was_typing: bool,
    styled: Option<(bool, f32)>,
    lens: Option<Lens>,
    last_activity: Instant,
    last_frame: Instant,
    last_tended: Instant,
    saved_prefs: Prefs,
}

impl Window {
    pub fn new(workspace: Workspace, prefs: Prefs) -> anyhow::Result<Self> {
        egui_macroquad::cfg(look::install_fonts);
        let now = Instant::now();
        Ok(Self {
            workspace,
            saved_prefs: prefs.clone(),
            prefs,
            files: Files::default(),
            capture: None,
            is_attended: true,
            frame_seconds: None,
            profile: Profile::default(),
            exporter: Exporter::default(),
            gallery: Browser::default(),
            panels: Panels::default(),
            gestures: Gestures::default(),
            renderer: Renderer::new()
                .map_err(|error| anyhow::anyhow!("this graphics driver cannot run navlab's shaders: {error}"))?,
            is_helping: false,
            was_covered: false,
            was_typing: false,
            styled: None,
            lens: None,
            last_activity: now,
            last_frame: now,
            last_tended: now,
        })
    }

    /// Handles and draws one frame. The result is that of writing a picture, if one was asked for.
    pub fn frame(&mut self) -> Option<Result<PathBuf, FileError>> {
        self.profile.begin_frame();
        self.restyle();
        let (mut picture, mut pixels_per_point) = (Picture::default(), 1.0);
        egui_macroquad::ui(|ctx| (picture, pixels_per_point) = (self.think(ctx), ctx.pixels_per_point()));
        self.profile.charge(Part::Panels);
        let lens = self.lens?;
        self.renderer.draw(
            &picture,
            &Look { lens: &lens, theme: self.prefs.theme(), hidden: &self.panels.legend.hidden, pixels_per_point },
        );
        egui_macroquad::draw();
        self.profile.charge(Part::Drawing);
        let viewport = lens.viewport * pixels_per_point;
        let written = match self.capture.as_mut()? {
            Capture::Gif(film) => film.advance(viewport, self.workspace.debugger())?,
            // A picture waits for the menu or dialog that asked for it to be gone.
            _ if self.was_covered => return None,
            Capture::Png { path, with_panels } => {
                capture::write_png(path, &capture::screenshot(viewport, *with_panels)).map(|()| path.clone())
            }
            Capture::Svg { path, for_print } => {
                let (path, theme) = (path.clone(), if *for_print { &Theme::LIGHT } else { self.prefs.theme() });
                self.write_svg(&path, &picture, theme).map(|()| path)
            }
        };
        self.capture = None;
        Some(written)
    }

    /// Draws frames until the lab has done its work on the level.
    pub async fn catch_up(&mut self) {
        loop {
            self.frame();
            macroquad::window::next_frame().await;
            if self.workspace.view().doing().is_none() {
                return;
            }
        }
    }

    /// What only a window that someone is using does between frames: look after files, and rest.
    pub fn tend(&mut self) {
        if is_quit_requested() {
            self.files.leave(Leave::Quit, &mut self.workspace);
        }
        if self.last_tended.elapsed() > TENDING || self.files.quit {
            self.last_tended = Instant::now();
            self.prefs.window = [screen_width(), screen_height()].map(|side| side * size_per_point());
            if self.prefs != self.saved_prefs {
                self.prefs.save();
                self.saved_prefs = self.prefs.clone();
            }
            if !self.files.quit {
                self.files.tend(&mut self.workspace);
            }
        }
        let least = if self.last_activity.elapsed() > IDLE_AFTER { IDLE_FRAME } else { FASTEST_FRAME };
        std::thread::sleep(least.saturating_sub(self.last_frame.elapsed()));
        self.last_frame = Instant::now();
    }

    fn restyle(&mut self) {
        let wanted = (self.prefs.dark, self.prefs.ui_scale * screen_dpi_scale());
        if self.styled.replace(wanted) != Some(wanted) {
            egui_macroquad::cfg(|ctx| {
                look::apply(ctx, self.prefs.theme());
                ctx.options_mut(|options| options.zoom_with_keyboard = false);
                ctx.set_pixels_per_point(wanted.1);
            });
        }
    }

    fn think(&mut self, ctx: &egui::Context) -> Picture {
        let has_events = self.gestures.listen(ctx);
        let (viewport, choice) = self.panels.show(ctx, &mut self.workspace, &mut self.prefs, &self.gestures.input);
        self.show_dialogs(ctx, viewport);

        // The click or key that closes a menu, or leaves a field, belongs to that and not to the viewport.
        let (covered, typing) = (self.is_asking() || is_covered(ctx), ctx.wants_keyboard_input());
        let covered = std::mem::replace(&mut self.was_covered, covered) || covered;
        let typing = std::mem::replace(&mut self.was_typing, typing) || typing;
        self.gestures.advance(ctx, viewport.shrink2(egui::vec2(4.0, 0.0)), covered, typing || covered);
        match choice {
            Some(Choice::Command(command)) => self.obey(command),
            Some(Choice::Leave(leave)) => self.files.leave(leave, &mut self.workspace),
            None => self.read_keys(),
        }

        self.profile.charge(Part::Panels);
        let input = &mut self.gestures.input;
        input.seconds = self.frame_seconds.unwrap_or(input.seconds);
        let (lens, moving) = self.workspace.update(ctx, input, viewport);
        self.profile.charge(Part::Lab);
        let is_dragging = input.is_any_held() || ctx.input(|input| input.pointer.any_down());
        if !is_dragging && !self.was_typing {
            self.workspace.document.settle();
        }
        let is_working = self.files.is_loading() || self.exporter.is_writing() || self.gallery.is_busy();
        if has_events || moving || is_dragging || is_working || self.capture.is_some() {
            self.last_activity = Instant::now();
        }
        self.lens = Some(lens);
        let picture = self.workspace.picture(input, &lens);
        self.panels.legend.read(&picture);
        let look = Look {
            lens: &lens,
            theme: self.prefs.theme(),
            hidden: &self.panels.legend.hidden,
            pixels_per_point: ctx.pixels_per_point(),
        };
        render::draw_labels(&ctx.layer_painter(egui::LayerId::background()).with_clip_rect(viewport), &picture, &look);
        self.profile.charge(Part::Shapes);
        self.profile.show(ctx, viewport);
        picture
    }

    fn show_dialogs(&mut self, ctx: &egui::Context, viewport: egui::Rect) {
        self.files.show(ctx, &mut self.workspace, &mut self.prefs);
        self.capture = self.exporter.show(ctx, &mut self.workspace, &self.prefs).or(self.capture.take());
        if let Some(scene) = self.gallery.show(ctx) {
            self.files.leave(Leave::Gallery(scene), &mut self.workspace);
        }
        self.is_helping = self.is_helping && help::show(ctx, &self.workspace.tools());
        match &self.capture {
            Some(Capture::Gif(film)) if self.is_attended && film.is_cancelled(ctx, self.workspace.debugger()) => {
                self.capture = None;
            }
            // Notices would be in the picture.
            Some(_) => {}
            None => self.workspace.notices.show(ctx, viewport),
        }
    }

    fn is_asking(&self) -> bool {
        self.files.is_asking() || self.exporter.is_asking() || matches!(self.capture, Some(Capture::Gif(_)))
    }

    fn read_keys(&mut self) {
        let input = self.gestures.input.clone();
        // While the right button is down, letters fly the camera.
        for (key, modifiers, repeat) in input.keys.iter().copied().filter(|_| !input.right.held) {
            match Command::of_key(key, modifiers) {
                Some(command) if input.typing && (!command.works_while_typing() || self.is_asking()) => {}
                Some(command) if !repeat || command.repeats() => self.obey(command),
                None if !input.typing && !modifiers.command && !modifiers.alt => self.workspace.choose(key),
                _ => {}
            }
        }
    }

    fn obey(&mut self, command: Command) {
        let Self { workspace, files, prefs, .. } = self;
        match command {
            Command::New => files.leave(Leave::New, workspace),
            Command::Quit => files.leave(Leave::Quit, workspace),
            Command::Open => files.browse(Purpose::Open, workspace, prefs),
            Command::SaveAs => files.browse(Purpose::SaveAs, workspace, prefs),
            Command::Export => self.exporter.begin(),
            Command::Gallery => self.gallery.is_open = true,
            Command::Save => files.save(workspace, prefs),
            Command::Screenshot => {
                self.capture = capture::unused_picture_name().map(|path| Capture::Png { path, with_panels: true });
            }
            Command::FrameTimes => self.profile.is_shown ^= true,
            Command::Help => self.is_helping ^= true,
            _ => {
                workspace.obey(command, &self.gestures.input);
                // Each command is an undo step of its own, however quickly the next one follows.
                if !self.gestures.input.is_any_held() {
                    workspace.document.settle();
                }
            }
        }
    }

    fn write_svg(&mut self, path: &Path, picture: &Picture, theme: &Theme) -> Result<(), FileError> {
        let sentence = self.workspace.debugger().timeline().map(|timeline| timeline.sentence()).unwrap_or_default();
        let layers = picture.layers().filter(|(layer, _)| !self.panels.legend.hidden.contains(layer.name)).collect();
        let text = svg::draw(layers, self.workspace.document.scene().plan().bounds, svg::WIDTH, &sentence, theme);
        write_atomically(path, |out| out.write_all(text.as_bytes()))
    }
}

/// A new window's size is asked for in points on macOS, and in pixels elsewhere.
pub fn size_per_point() -> f32 {
    if cfg!(target_os = "macos") { 1.0 } else { screen_dpi_scale() }
}

/// Whether a menu, a list or a dialog is open over the window.
pub fn is_covered(ctx: &egui::Context) -> bool {
    let layers = ctx.memory(|memory| memory.areas().visible_layer_ids());
    layers.iter().any(|layer| {
        layer.order == egui::Order::Foreground || (layer.order == egui::Order::Middle && layer.id != "notices".into())
    })
}
