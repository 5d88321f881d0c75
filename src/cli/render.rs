//! `navlab render`

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValuesParser;

use super::LevelOptions;
use crate::app::{self, Photo};
use crate::formats::{extension, svg};
use crate::machine::Progress;
use crate::picture::{PlanPicture, Theme};
use crate::scene::{Level, Moment, write_atomically};

/// Draw a picture of one step
#[derive(clap::Args)]
pub(super) struct Render {
    /// A scene, or any level that can be imported
    file: PathBuf,
    /// The picture to write: .svg, or .png (which needs a display)
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// The step to show, counted from 1 [default: the last, or 5 s into a simulation]
    #[arg(long, value_name = "N")]
    step: Option<u64>,
    /// The time to show, in a simulation
    #[arg(long, value_name = "S", conflicts_with = "step")]
    seconds: Option<f64>,
    /// PNG: the whole window with its panels, not only the viewport
    #[arg(long)]
    window: bool,
    /// The size of the window. An SVG takes its width from this
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u16; 2]>,
    /// The colours [default: light for SVG, dark for PNG]
    #[arg(long, value_parser = PossibleValuesParser::new(["dark", "light"]))]
    theme: Option<String>,
    #[command(flatten)]
    options: LevelOptions,
}

fn size(text: &str) -> Result<[u16; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (400..=8000).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("a size is like 1600x900, from 400 to 8000 a side")
}

impl Render {
    pub fn run(&self) -> Result<()> {
        let level = self.options.open(&self.file)?;
        let moment = self.step.map(Moment::Step).or(self.seconds.map(Moment::Seconds)).unwrap_or(Moment::End);
        let dark = self.theme.as_ref().map(|theme| theme == "dark");
        let drawn = match extension(&self.out).as_str() {
            "svg" => self.svg(&level, moment, if dark == Some(true) { &Theme::DARK } else { &Theme::LIGHT }),
            "png" => {
                let (path, title) =
                    (self.out.clone(), self.file.file_name().unwrap_or_default().to_string_lossy().into());
                app::photograph(
                    level,
                    Photo {
                        path,
                        title,
                        moment,
                        size: self.size.unwrap_or([1600, 900]),
                        with_panels: self.window,
                        dark: dark != Some(false),
                    },
                )
            }
            _ => bail!("{}: a picture's name ends in .svg or .png", self.out.display()),
        };
        drawn.with_context(|| self.file.display().to_string())
    }

    fn svg(&self, level: &Level, moment: Moment, theme: &Theme) -> Result<()> {
        let study = level.scene.lab().study();
        ensure!(!study.is_in_space(&level.scene), "SVG is for the plan; a view of space is drawn as .png");
        let mut timeline = study.timeline(level, &Progress::default())?;
        moment.find(&mut timeline)?;
        let (plan, mut sketch) = (level.scene.plan(), timeline.view().sketch);
        sketch.include(PlanPicture::default().of(&plan));
        sketch.include(&study.markers(level, &timeline).into());
        let width = self.size.map_or(svg::WIDTH, |[width, _]| width.into());
        let picture = svg::draw(sketch.all_layers(), plan.bounds, width, &timeline.sentence(), theme);
        Ok(write_atomically(&self.out, |out| out.write_all(picture.as_bytes()))?)
    }
}
