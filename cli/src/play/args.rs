//! The flags of `cartwheel play`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cartwheel_app::play::{Difficulty, Setup};
use cartwheel_app::window::Display;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::args::{LONGEST_SIDE, parse_size, png_path};
use crate::report::complain;

/// The flags that a replay's own values replace.
const SETUP: [&str; 9] = [
    "seed",
    "autopilot",
    "class",
    "character",
    "kart",
    "time_trial",
    "difficulty",
    "laps",
    "mirror",
];

#[derive(Debug, clap::Args)]
pub(crate) struct PlayArgs {
    /// A library, a cartridge dump, a disc image or a course [default: the demo]
    pub(super) input: Option<PathBuf>,
    /// A course's archive name, a level's number, or a title [default: the only course, or the hub]
    #[arg(long, value_name = "NAME")]
    pub(super) level: Option<String>,
    /// List the courses and levels
    #[arg(long)]
    pub(super) list: bool,
    /// Vary the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// The size of the window or the screenshot
    #[arg(long, value_name = "WxH", value_parser = parse_size::<LONGEST_SIDE>, default_value = "1280x720")]
    pub(super) size: (usize, usize),
    /// Start with these overlays on, such as collision
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub(super) overlay: Vec<String>,
    /// The folder of saved games [default: in your data folder; none for --headless or --replay]
    #[arg(long, value_name = "DIR")]
    pub(super) saves: Option<PathBuf>,

    /// Run at full speed, with no window
    #[arg(long, help_heading = "Testing")]
    headless: bool,
    /// End after this many ticks
    #[arg(long, value_name = "N", help_heading = "Testing")]
    pub(super) ticks: Option<u64>,
    /// Write the controls of every tick
    #[arg(long, value_name = "FILE", help_heading = "Testing")]
    pub(super) record: Option<PathBuf>,
    /// Take the level, the setup and the controls from a recording
    #[arg(long, value_name = "FILE", conflicts_with_all = SETUP, help_heading = "Testing")]
    pub(super) replay: Option<PathBuf>,
    /// Write what happened
    #[arg(long, value_name = "FILE.json", help_heading = "Testing")]
    pub(super) report: Option<PathBuf>,
    /// Draw the last tick; implies --headless
    #[arg(long, value_name = "FILE.png", value_parser = png_path(), help_heading = "Testing")]
    pub(super) screenshot: Option<PathBuf>,

    /// Let the computer drive your kart
    #[arg(long, help_heading = "Racing")]
    autopilot: bool,
    /// The engine class [default: 150]
    #[arg(long, help_heading = "Racing")]
    #[arg(value_parser = PossibleValuesParser::new(["50", "100", "150"]).try_map(|it| it.parse::<u16>()))]
    class: Option<u16>,
    /// Your driver [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "Racing")]
    character: Option<String>,
    /// Your kart: a, b or c [default: a]
    #[arg(long, value_name = "NAME", help_heading = "Racing")]
    kart: Option<String>,
    /// Race alone
    #[arg(long, help_heading = "Racing")]
    time_trial: bool,
    /// How well the CPUs drive [default: as in a Grand Prix of the class]
    #[arg(long, conflicts_with = "time_trial", help_heading = "Racing")]
    #[arg(value_parser = PossibleValuesParser::new(["easy", "normal", "hard"]).try_map(|it| it.parse::<Difficulty>()))]
    difficulty: Option<Difficulty>,
    /// How many laps [default: the course's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..100), help_heading = "Racing")]
    laps: Option<u16>,
    /// Swap left and right
    #[arg(long, help_heading = "Racing")]
    mirror: bool,
    /// Draw the lines driven from above, with falls and stalls marked
    #[arg(long, value_name = "FILE.png", value_parser = png_path(), help_heading = "Racing")]
    pub(super) map: Option<PathBuf>,
}

impl PlayArgs {
    pub(super) fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        (setup.seed, setup.autopilot, setup.time_trial) =
            (self.seed, self.autopilot, self.time_trial);
        (setup.class, setup.character, setup.kart) =
            (self.class, self.character.clone(), self.kart.clone());
        (setup.difficulty, setup.laps, setup.mirror) = (self.difficulty, self.laps, self.mirror);
        setup
    }

    pub(super) fn is_for_racing(&self) -> bool {
        let mut plain = Setup::default();
        plain.seed = self.seed;
        self.setup() != plain || self.map.is_some()
    }

    /// The display, unless the run has no window. One that writes a file does without.
    pub(super) fn display(&self) -> Result<Option<Display>> {
        if self.headless || self.list || self.screenshot.is_some() {
            return Ok(None);
        }
        match Display::connect() {
            Err(_) if [&self.report, &self.record, &self.map].iter().any(|it| it.is_some()) => {
                complain("note: there is no display, so this runs as with --headless");
                Ok(None)
            }
            display => {
                display.map(Some).context("without a display, use --headless or --screenshot")
            }
        }
    }
}
