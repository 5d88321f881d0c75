//! The window: editor, debugger and renderer. Nothing else in the crate knows macroquad or egui.
#![allow(dead_code, reason = "labs are still to come")]

mod analysis;
mod commands;
mod debugger;
mod ends;
mod files;
mod gallery;
mod help;
mod input;
mod labs;
mod legend;
mod lens;
mod look;
mod menus;
mod notices;
mod panels;
mod plan;
mod prefs;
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

use anyhow::{Result, anyhow, ensure};
use macroquad::prelude::{Conf, next_frame, prevent_quit};

use crate::scene::{Document, Level, Moment, Scene};
use files::Opened;
use prefs::Prefs;
use window::{Shot, Window};
use workspace::Workspace;

/// Opens the sandbox on a file, or on the gallery, and returns when it is closed. `adjust` may change the scene first.
pub fn open(file: Option<&Path>, adjust: impl Fn(&mut Scene) -> Result<()>) -> Result<()> {
    let mut prefs = Prefs::load();
    let workspace = match file {
        Some(file) => {
            prefs.remember(file);
            let mut opened = Opened::read(file)?;
            adjust(Arc::make_mut(&mut opened.level.scene))?;
            opened.into_workspace()
        }
        None => {
            let mut wanted = Scene::default();
            adjust(&mut wanted)?;
            files::gallery_workspace(
                gallery::GALLERY.iter().position(|level| level.scene.lab() == wanted.lab()).unwrap_or(0),
            )
        }
    };
    let mut should_play = file.is_none();
    run(prefs.window, async move {
        let mut window = Window::new(workspace, prefs)?;
        window.files.offer_recovery();
        prevent_quit();
        while !window.files.quit {
            match window.frame() {
                Some(Ok(path)) => window.workspace.notices.say(format!("Wrote {}", path.display())),
                Some(Err(error)) => window.workspace.notices.error(error),
                None => {}
            }
            should_play = should_play && !window.workspace.debugger().play_last_phases();
            window.tend();
            next_frame().await;
        }
        Ok(())
    })
}

/// A picture of the window, for [`photograph`].
#[derive(Clone, Debug)]
pub struct Photo {
    /// The PNG file to write.
    pub path: PathBuf,
    /// The name that the window shows for the level.
    pub title: String,
    /// The step to show.
    pub moment: Moment,
    /// The window's width and height.
    pub size: [u16; 2],
    /// Whether to include the panels round the viewport.
    pub with_panels: bool,
    /// Whether to use the dark theme.
    pub dark: bool,
}

/// Opens a window just long enough to take a picture of one step.
pub fn photograph(level: Level, photo: Photo) -> Result<()> {
    /// egui needs a few frames to settle its layout.
    const SETTLING_FRAMES: u32 = 4;
    run(photo.size.map(f32::from), async move {
        let mut window = Window::new(
            Workspace::new(Document::new(level, None), photo.title),
            Prefs { dark: photo.dark, ..Prefs::default() },
        )?;
        while window.lens.is_none() || window.workspace.view().doing().is_some() {
            window.frame();
            next_frame().await;
        }
        let debugger = window.workspace.debugger();
        let mut timeline =
            debugger.root().cloned().ok_or_else(|| anyhow!("this lab has nothing to show of the level"))?;
        photo.moment.find(&mut timeline)?;
        debugger.load(timeline);
        debugger.pause();
        for _ in 0..SETTLING_FRAMES {
            window.frame();
            next_frame().await;
        }
        window.shot = Some(Shot { path: photo.path, with_panels: photo.with_panels });
        Ok(window.frame().transpose().map(drop)?)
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
