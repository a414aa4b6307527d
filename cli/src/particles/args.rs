//! The flags of `cartwheel particles`, whose comments are the help text.

use std::path::PathBuf;

use cartwheel_app::particles::{Motion, Options};
use cartwheel_core::{Rgba, limits};
use clap::value_parser;

use crate::args::{parse_size, png_path};

const LONGEST_SIDE: usize = 4096;
const VIEWS: [(&str, [f32; 2]); 4] =
    [("angled", [15.0, 15.0]), ("front", [0.0, 0.0]), ("side", [90.0, 0.0]), ("top", [0.0, 90.0])];

#[derive(Debug, clap::Args)]
pub(crate) struct ParticlesArgs {
    /// A .spa, its JSON, a library or a dump [default: the demo]
    pub(super) input: Option<PathBuf>,
    /// The archive to use, by its source or the end of it, where there are several
    #[arg(long, value_name = "SOURCE")]
    pub(super) asset: Option<String>,
    /// The resource to show, numbered from 0 [default: the first that emits]
    #[arg(long, value_name = "N")]
    pub(super) resource: Option<usize>,
    /// Describe each resource in one line. This is the default
    #[arg(long)]
    pub(super) list: bool,
    /// Write the resource as an APNG, a GIF or an animated glTF
    #[arg(short, long, value_name = "FILE.png|.gif|.glb")]
    pub(super) output: Option<PathBuf>,
    /// Draw every resource, labelled
    #[arg(long, value_name = "FILE.png", value_parser = png_path())]
    pub(super) contact_sheet: Option<PathBuf>,
    /// Write the resource's frames as one picture, with FILE.json beside it
    #[arg(long, value_name = "FILE.png", value_parser = png_path())]
    pub(super) sprite_sheet: Option<PathBuf>,

    /// How many ticks to run [default: as long as the effect lasts]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=limits::TICKS as i64))]
    ticks: Option<u32>,
    /// The random generator's first state
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Ticks a second: 60 in Mario Kart DS, 30 in Pokémon
    #[arg(long, value_name = "N", default_value_t = Options::default().tick_rate)]
    #[arg(value_parser = value_parser!(u16).range(1..=1000))]
    tick_rate: u16,
    /// How many particles can live at once: 120 in a Mario Kart DS race
    #[arg(long, value_name = "N", default_value_t = Options::default().particle_slots)]
    pool: u16,
    /// Move the emitter this far in each tick
    #[arg(long = "move", value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    step: Option<[f32; 3]>,
    /// Move the emitter round a level circle
    #[arg(long, value_name = "RADIUS", value_parser = positive, conflicts_with = "step")]
    circle: Option<f32>,

    /// The size of one picture [default: 384x384; 160x160 in a sheet]
    #[arg(long, value_name = "WxH", value_parser = parse_size::<LONGEST_SIDE>)]
    size: Option<(usize, usize)>,
    /// transparent, a colour's name or #RRGGBB [default: dark blue; transparent in a sprite sheet]
    #[arg(long, value_name = "COLOR", value_parser = color)]
    background: Option<Rgba>,
    /// angled, front, side, top, or YAW,PITCH in degrees
    #[arg(long, default_value = "angled", value_parser = view, allow_hyphen_values = true)]
    view: [f32; 2],
    /// Bring the camera this many times nearer than where it sees everything
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = positive)]
    zoom: f32,
}

impl ParticlesArgs {
    /// The options given, with `defaults` for the size and the background.
    pub(super) fn options(&self, mut defaults: Options) -> Options {
        defaults.ticks = self.ticks.map(|ticks| ticks as usize);
        (defaults.seed, defaults.tick_rate, defaults.particle_slots) =
            (self.seed, self.tick_rate, self.pool);
        defaults.motion = self
            .step
            .map(Motion::Line)
            .or(self.circle.map(Motion::Circle))
            .unwrap_or(Motion::Still);
        defaults.size = self.size.map_or(defaults.size, Into::into);
        defaults.background = self.background.unwrap_or(defaults.background);
        (defaults.view, defaults.zoom) = (self.view, self.zoom);
        defaults
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let number = |part: &str| part.trim().parse().ok().filter(|value: &f32| value.abs() < 1e5);
    let numbers: Option<Vec<f32>> = text.split(',').map(number).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or(format!("expected {N} numbers with commas between them"))
}

fn positive(text: &str) -> Result<f32, String> {
    numbers::<1>(text)
        .ok()
        .map(|[value]| value)
        .filter(|&value| value > 1e-4)
        .ok_or("expected a number above 0".into())
}

fn view(text: &str) -> Result<[f32; 2], String> {
    let named =
        VIEWS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, view)| view);
    named
        .or(numbers(text).ok())
        .ok_or("expected angled, front, side, top, or YAW,PITCH in degrees".into())
}

fn color(text: &str) -> Result<Rgba, String> {
    let color = csscolorparser::parse(text)
        .map_err(|_| "expected transparent, a colour's name or #RRGGBB")?;
    Ok(color.to_rgba8())
}
