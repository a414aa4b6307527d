//! The flags, whose comments are the help text.

use std::ffi::OsString;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use cartwheel_library::Format;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use clap_complete::Shell;

use crate::gallery::GalleryArgs;
use crate::pack::PackArgs;
use crate::particles::ParticlesArgs;
use crate::play::PlayArgs;
use crate::validate::ValidateArgs;
use crate::view::ViewArgs;

const AFTER_HELP: &str = "\
Start with `cartwheel demo`, `cartwheel view game.nds` or `cartwheel convert game.nds -o out` (or game.cue).

Exit status: 0 if all went well; 1 if some file failed and the rest were written;
2 for wrong usage, or if nothing could be read.";

#[derive(Debug, Parser)]
#[command(version, about, after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// How many threads to use [default: one per core]
    #[arg(short, long, global = true, value_name = "N", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) jobs: Option<u16>,
}

impl Args {
    /// The command line. A path by itself, as when a file is dropped on the program, means `view`.
    pub(crate) fn of_this_run() -> Self {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        let is_path = |word: &OsString| {
            let text = word.to_string_lossy();
            let is_command =
                text.starts_with('-') || text == "help" || Command::has_subcommand(&text);
            !is_command && (text.contains(['.', '/', '\\']) || Path::new(word).exists())
        };
        if words.get(1).is_some_and(is_path) {
            words.insert(1, "view".into());
        }
        Self::parse_from(words)
    }
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Write a small original cartridge and disc, convert them, and draw their gallery
    Demo(DemoArgs),
    /// Show the tree of files, with formats and sizes
    Info(InfoArgs),
    /// Write the files inside, unpacked but not converted
    Extract(ExtractArgs),
    /// Convert everything inside to glTF, PNG, JSON, WAV and MIDI
    Convert(ConvertArgs),
    /// Write a page with a picture of everything in a library
    Gallery(GalleryArgs),
    /// Look at everything in a dump or a library; `cartwheel INPUT` does the same
    View(Box<ViewArgs>),
    /// List, draw or bake the resources of a particle archive
    Particles(Box<ParticlesArgs>),
    /// Race on a course, or play a level of Search for Reptar
    Play(Box<PlayArgs>),
    /// Replay particle scripts, and write the exact state after every tick
    Trace(TraceArgs),
    /// Check the decoders against your own dumps and files
    Validate(ValidateArgs),
    /// Turn edited JSON, a folder or a whole library back into the console's files
    Pack(PackArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: Shell,
    },
    /// Write the man pages: cartwheel.1, and one for each command
    Man {
        /// The folder for them, such as ~/.local/share/man/man1
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
pub(crate) struct DemoArgs {
    /// The folder for the cartridge and its library
    #[arg(short, long, value_name = "DIR", default_value = "cartwheel-demo")]
    pub(crate) output: PathBuf,
    /// Replace files that you edited or that Cartwheel did not write
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct TraceArgs {
    /// The list of cases; each is a folder beside it, with effect.spa and script.csv
    #[arg(value_name = "CASES.csv")]
    pub(crate) cases: PathBuf,
    /// The folder for each case's traces
    #[arg(short, long, value_name = "DIR")]
    pub(crate) output: PathBuf,
    /// Replace files that you edited or that Cartwheel did not write
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct InfoArgs {
    /// Cartridge dumps, disc images, archives, loose files or folders
    #[arg(required = true, value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,
    /// Print JSON instead of a tree
    #[arg(long)]
    pub(crate) json: bool,
}

/// What is read, and where it goes.
#[derive(Debug, clap::Args)]
pub(crate) struct Transfer {
    /// Cartridge dumps, disc images, archives, loose files or folders
    #[arg(required = true, value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,
    /// The folder or zip file to write
    #[arg(short, long, value_name = "DIR|FILE.zip")]
    pub(crate) output: PathBuf,
    /// Replace files that you edited or that Cartwheel did not write
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ExtractArgs {
    #[command(flatten)]
    pub(crate) transfer: Transfer,
    /// Write only the input's own members, as they are stored
    #[arg(long)]
    pub(crate) shallow: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ConvertArgs {
    #[command(flatten)]
    pub(crate) transfer: Transfer,
    #[command(flatten)]
    pub(crate) choices: Choices,
}

/// What a conversion takes in, and how it pairs files.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct Choices {
    /// Convert only these formats; others still supply textures and palettes
    #[arg(long, value_name = "FORMAT,...", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = format_parser())]
    pub(crate) only: Vec<Format>,
    /// Convert only what matches this pattern, by its path or name or its container's
    #[arg(long, value_name = "GLOB")]
    pub(crate) include: Vec<String>,
    /// Take textures and palettes from these files first
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub(crate) textures: Vec<PathBuf>,
    /// Give the models these animations, in place of those found beside them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub(crate) animations: Vec<PathBuf>,
    /// Leave out the animation channels that strict glTF loaders refuse
    #[arg(long)]
    pub(crate) core_gltf: bool,
    /// Write movies only in these formats [default: apng,avi]
    #[arg(long, value_name = "FORMAT,...", value_delimiter = ',', ignore_case = true)]
    pub(crate) movies: Vec<MovieFormat>,
    /// The size of loose BS pictures, which store none [default: 320x240, or the likeliest that fits]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub(crate) bs_size: Option<(usize, usize)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum MovieFormat {
    /// Lossless, with each frame's true time
    Apng,
    /// With its sound, for an ordinary player
    Avi,
}

pub(crate) fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    let side = |text: &str| text.trim().parse::<NonZeroU16>().ok().map(|it| it.get().into());
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or("expected a width and a height in pixels, as in 320x240")
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let formats =
        Format::ALL.iter().filter(|format| !matches!(format, Format::Unknown | Format::Folder));
    PossibleValuesParser::new(formats.map(|format| format.name()))
        .try_map(|name| name.parse::<Format>())
}
