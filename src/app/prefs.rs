//! What the window remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::picture::Theme;
use crate::scene::{read_text, write_atomically};

const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prefs {
    pub dark: bool,
    pub ui_scale: f32,
    /// The window's width and height, as the system takes them.
    pub window: [f32; 2],
    /// The widths of the left and right panels, in points.
    pub panels: [f32; 2],
    pub recent: Vec<PathBuf>,
}

impl Default for Prefs {
    fn default() -> Self {
        Self { dark: true, ui_scale: 1.0, window: [1600.0, 900.0], panels: [296.0, 328.0], recent: Vec::new() }
    }
}

pub fn folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "navlab")
}

fn file() -> Option<PathBuf> {
    Some(folders()?.config_dir().join("window.ron"))
}

impl Prefs {
    pub const UI_SCALES: [f32; 6] = [0.8, 0.9, 1.0, 1.25, 1.5, 2.0];

    /// Nothing here is worth refusing to start for, so a missing or damaged file gives the defaults.
    pub fn load() -> Self {
        let read: Option<Self> = file().and_then(|file| ron::from_str(&read_text(&file).ok()?).ok());
        let is_sane = |prefs: &Self| {
            Self::UI_SCALES.contains(&prefs.ui_scale)
                && prefs.window.iter().chain(&prefs.panels).all(|size| (100.0..1e4).contains(size))
        };
        read.filter(is_sane).unwrap_or_default()
    }

    pub fn save(&self) -> Option<()> {
        let (file, text) = (file()?, ron::ser::to_string_pretty(self, Default::default()).ok()?);
        std::fs::create_dir_all(file.parent()?).ok()?;
        write_atomically(&file, |out| out.write_all(text.as_bytes())).ok()
    }

    pub fn theme(&self) -> &'static Theme {
        if self.dark { &Theme::DARK } else { &Theme::LIGHT }
    }

    pub fn remember(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
