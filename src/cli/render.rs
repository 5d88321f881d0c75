//! `navlab render`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValuesParser;

use super::LevelOptions;
use crate::app::{self, Photo, Take};
use crate::formats::animation::Stretch;
use crate::formats::{extension, svg};
use crate::picture::{PlanPicture, Theme};
use crate::scene::{Level, Moment, write_atomically};

/// Draw a picture of one step, or an animation
#[derive(clap::Args)]
pub(super) struct Render {
    /// A scene, or any level that can be imported
    file: PathBuf,
    /// The picture to write: .svg, or .png or .gif (which need a display)
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// The step to show, counted from 1 [default: the last, or 5 s into a simulation]
    #[arg(long, value_name = "N")]
    step: Option<u64>,
    /// The time to show in a simulation, or the time at which a GIF of one ends
    #[arg(long, value_name = "S", value_parser = super::seconds, allow_negative_numbers = true, conflicts_with = "step")]
    seconds: Option<f64>,
    /// GIF: the time at which it begins
    #[arg(long, value_name = "S", value_parser = super::seconds, allow_negative_numbers = true, requires = "seconds")]
    start: Option<f64>,
    /// GIF: the steps to show, thinned out to 240 frames [default: all, or the first 5 s of a simulation]
    #[arg(long, value_name = "FIRST..LAST", value_parser = steps, conflicts_with_all = ["step", "seconds"])]
    steps: Option<Stretch>,
    /// GIF: frames a second [default: 10 for steps, 25 for a simulation]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: Option<u8>,
    /// PNG and GIF: the whole window with its panels, not only the viewport
    #[arg(long)]
    window: bool,
    /// The size of the window. An SVG takes its width from this
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u16; 2]>,
    /// The colours [default: light for SVG, dark otherwise]
    #[arg(long, value_parser = PossibleValuesParser::new(["dark", "light"]))]
    theme: Option<String>,
    /// Print a line of JSON about the file that was written
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: LevelOptions,
}

fn size(text: &str) -> Result<[u16; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (400..=8000).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("a size is like 1600x900, from 400 to 8000 a side")
}

fn steps(text: &str) -> Result<Stretch, &'static str> {
    let range =
        |(first, last): (&str, &str)| Some(Stretch::Steps(first.trim().parse().ok()?, last.trim().parse().ok()?));
    text.split_once("..").or(text.split_once('-')).and_then(range).ok_or("a range of steps is like 20..180")
}

impl Render {
    pub fn report(&self, out: &mut dyn Write) -> Result<()> {
        if self.json { super::report_written(&self.out, out) } else { Ok(()) }
    }

    pub fn run(&self) -> Result<()> {
        let level = self.options.open(&self.file)?;
        let moment = self.step.map(Moment::Step).or(self.seconds.map(Moment::Seconds)).unwrap_or(Moment::End);
        let dark = self.theme.as_ref().map(|theme| theme == "dark");
        let ending = extension(&self.out);
        let is_animated = self.steps.is_some() || self.start.is_some() || self.fps.is_some();
        ensure!(ending == "gif" || !is_animated, "--steps, --start and --fps are for a .gif");
        ensure!(ending != "gif" || self.step.is_none(), "a .gif takes --steps FIRST..LAST, not --step");
        super::spare_level(&self.file, &level, &self.out)?;
        let photo = |take| Photo {
            path: self.out.clone(),
            title: self.file.file_name().unwrap_or_default().to_string_lossy().into(),
            take,
            size: self.size.unwrap_or([1600, 900]),
            with_panels: self.window,
            dark: dark != Some(false),
        };
        let stretch = self.steps.or(self.seconds.map(|end| Stretch::Seconds(self.start.unwrap_or(0.0), end)));
        let drawn = match ending.as_str() {
            "svg" => self.svg(&level, moment, if dark == Some(true) { &Theme::DARK } else { &Theme::LIGHT }),
            "png" => app::photograph(level, photo(Take::Still(moment))),
            "gif" => app::photograph(level, photo(Take::Animation { stretch, rate: self.fps.map(f64::from) })),
            _ => bail!("{}: a picture's name ends in .svg, .png or .gif", self.out.display()),
        };
        drawn.with_context(|| self.file.display().to_string())
    }

    fn svg(&self, level: &Level, moment: Moment, theme: &Theme) -> Result<()> {
        let study = level.scene.lab().study();
        ensure!(!study.is_in_space(&level.scene), "SVG is for the plan; a view of space is drawn as .png");
        let mut timeline = super::watched(|progress| study.timeline(level, progress))?;
        moment.find(&mut timeline)?;
        let (plan, mut sketch) = (level.scene.plan(), timeline.view().sketch);
        sketch.include(PlanPicture::default().of(&plan));
        sketch.include(&study.markers(level, &timeline).into());
        let width = self.size.map_or(svg::WIDTH, |[width, _]| width.into());
        let picture = svg::draw(sketch.all_layers(), plan.bounds, width, &timeline.sentence(), theme);
        Ok(write_atomically(&self.out, |out| out.write_all(picture.as_bytes()))?)
    }
}
