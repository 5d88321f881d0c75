//! The window: editor, debugger and renderer. Nothing else in the crate knows macroquad or egui.

mod analysis;
mod capture;
mod commands;
mod debugger;
mod ends;
mod export;
mod files;
mod gallery;
mod help;
mod import;
mod input;
mod labs;
mod legend;
mod lens;
mod look;
mod menus;
mod miniature;
#[cfg(test)]
mod monkey;
mod notices;
mod panels;
mod plan;
mod plugin;
mod prefs;
mod profile;
mod queries;
mod recovery;
mod render;
mod space;
mod stage;
mod widgets;
mod window;
mod worker;
mod workspace;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use macroquad::prelude::{Conf, next_frame, prevent_quit, request_new_screen_size};

use crate::formats::Choices;
use crate::formats::animation::Stretch;
use crate::machine::{Progress, Timeline};
use crate::scene::{Document, Level, Moment, Scene};
use crate::terminal::{progress_bar, watched};
use capture::{Capture, Film};
use files::Read;
use import::Preview;
use plugin::Plugin;
use prefs::Prefs;
use window::{Window, size_per_point};
use workspace::Workspace;

/// Opens the sandbox on a file, or on the gallery, and returns when it is closed. `adjust` may change the scene first.
///
/// A file that does not show what is solid opens in the preview, for the user to say.
pub fn open(
    file: Option<&Path>,
    choices: &Choices,
    adjust: impl Fn(&mut Scene) -> Result<()> + Send + Sync + 'static,
) -> Result<()> {
    let mut prefs = Prefs::load();
    let Some(file) = file else {
        let mut wanted = Scene::default();
        adjust(&mut wanted)?;
        let first = gallery::GALLERY.iter().position(|level| level.scene.lab() == wanted.lab()).unwrap_or(0);
        let mut should_play = true;
        return attend(files::gallery_workspace(first), prefs, move |window| {
            should_play = should_play && !window.workspace.debugger().play_last_phases();
        });
    };
    prefs.remember(file);
    let read = watched(|progress| Read::new(file, choices, progress))?;
    read.import.uses(choices)?;
    match watched(|progress| read.finish(choices, progress)) {
        Ok(mut opened) => {
            adjust(Arc::make_mut(&mut opened.imported.level.scene))?;
            let remarks = std::mem::take(&mut opened.imported.remarks);
            let mut workspace = opened.into_workspace();
            if !remarks.is_empty() {
                workspace.notices.say(remarks.join("\n"));
            }
            attend(workspace, prefs, |_| {})
        }
        Err(error) if read.import.parts.is_empty() => Err(error.into()),
        Err(_) => {
            let mut preview = Some(Preview::new(read.import, choices.clone()).adjusted(Arc::new(adjust)));
            let blank = Workspace::new(Document::default(), "Untitled".into());
            attend(blank, prefs, move |window| window.files.preview = preview.take().or(window.files.preview.take()))
        }
    }
}

/// Opens the sandbox with a machine of your own in the debugger, and returns when it is closed.
///
/// The machine takes the place of the level's lab. `record` runs on another thread, at the start and after every edit.
/// See `examples/own_machine.rs`.
pub fn debug(
    title: &str,
    level: Level,
    record: impl Fn(&Level, &Progress) -> Option<Timeline> + Send + Sync + 'static,
) -> Result<()> {
    let plugin = Rc::new(Plugin { title: title.into(), lab: level.scene.lab(), record: Arc::new(record) });
    let workspace = Workspace::new(Document::new(level, None), title.into());
    attend(workspace, Prefs::load(), move |window| plugin.keep_in(&mut window.workspace))
}

/// Runs a window for someone to use. `prepare` is called before each frame.
fn attend(workspace: Workspace, prefs: Prefs, mut prepare: impl FnMut(&mut Window) + 'static) -> Result<()> {
    run(prefs.window, async move {
        // On a dense screen the first size, being in pixels, has no room for the panels.
        if prefs.window == Prefs::default().window && size_per_point() > 1.25 {
            request_new_screen_size(1280.0, 720.0);
        }
        let mut window = Window::new(workspace, prefs)?;
        window.files.offer_recovery();
        prevent_quit();
        while !window.files.quit {
            prepare(&mut window);
            if let Some(written) = window.frame() {
                export::announce(written, &mut window.workspace);
            }
            window.tend();
            next_frame().await;
        }
        Ok(())
    })
}

/// What a [`Photo`] shows.
#[derive(Clone, Copy, Debug)]
pub enum Take {
    /// One step, as a PNG.
    Still(Moment),
    /// A GIF.
    Animation {
        /// Its steps or seconds, if not the usual ones.
        stretch: Option<Stretch>,
        /// Its frames a second, if not the usual number.
        rate: Option<f64>,
    },
}

/// A picture of the window, for [`photograph`].
#[derive(Clone, Debug)]
pub struct Photo {
    /// The file to write.
    pub path: PathBuf,
    /// The name that the window shows for the level.
    pub title: String,
    /// The steps to show.
    pub take: Take,
    /// The window's width and height.
    pub size: [u16; 2],
    /// Whether to include the panels round the viewport.
    pub with_panels: bool,
    /// Whether to use the dark theme.
    pub dark: bool,
}

/// Opens a window just long enough to take a picture or an animation.
pub fn photograph(level: Level, photo: Photo) -> Result<()> {
    /// egui needs a few frames to settle its layout.
    const SETTLING_FRAMES: u32 = 4;
    run(photo.size.map(f32::from), async move {
        let mut window = Window::new(
            Workspace::new(Document::new(level, None), photo.title),
            Prefs { dark: photo.dark, ui_scale: size_per_point().recip(), ..Prefs::default() },
        )?;
        window.is_attended = false;
        window.catch_up().await;
        let debugger = window.workspace.debugger();
        let mut timeline =
            debugger.root().cloned().ok_or_else(|| anyhow!("this lab has nothing to show of the level"))?;
        let (path, with_panels) = (photo.path, photo.with_panels);
        let capture = match photo.take {
            Take::Still(moment) => moment.find(&mut timeline).map(|()| Capture::Png { path, with_panels })?,
            Take::Animation { stretch, rate } => {
                let reel = stretch.unwrap_or(Stretch::usual(&timeline)).reel(&timeline, rate)?;
                Capture::Gif(Film::new(path, reel, with_panels, debugger))
            }
        };
        debugger.load(timeline);
        debugger.pause();
        for _ in 0..SETTLING_FRAMES {
            window.frame();
            next_frame().await;
        }
        window.capture = Some(capture);
        let bar = progress_bar(0);
        loop {
            if let Some(written) = window.frame() {
                return Ok(written.map(drop)?);
            }
            if let Some(Capture::Gif(film)) = &window.capture {
                bar.set_length(film.progress().1 as u64);
                bar.set_position(film.progress().0 as u64);
            }
            next_frame().await;
        }
    })
}

/// Plays each gallery scene in a window, as on a 60 Hz screen, and reports the median time of a frame before GL.
pub fn time_gallery(mut report: impl FnMut(&Scene, Duration) + 'static) -> Result<()> {
    run(Prefs::default().window, async move {
        let mut window = Window::new(files::gallery_workspace(0), Prefs::default())?;
        (window.is_attended, window.frame_seconds) = (false, Some(1.0 / 60.0));
        for (index, level) in gallery::GALLERY.iter().enumerate() {
            window.workspace = files::gallery_workspace(index);
            window.catch_up().await;
            window.workspace.debugger().play_last_phases();
            for _ in 0..2 * profile::FRAMES {
                window.frame();
                next_frame().await;
            }
            report(&level.scene, window.profile.own_time());
        }
        Ok(())
    })
}

fn run([width, height]: [f32; 2], body: impl Future<Output = Result<()>> + 'static) -> Result<()> {
    let needs_x11 = cfg!(all(unix, not(target_os = "macos")));
    ensure!(
        !needs_x11 || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()),
        "there is no display to open a window on. Set DISPLAY, run under xvfb-run, or see --help for the commands that need none"
    );
    let conf = Conf {
        window_title: "navlab".into(),
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        ..Conf::default()
    };
    let outcome = Rc::new(Cell::new(Ok(())));
    let report = Rc::clone(&outcome);
    macroquad::Window::from_config(conf, async move { report.set(body.await) });
    outcome.replace(Ok(()))
}
