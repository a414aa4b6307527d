//! The commands. Each one's flags are in its module, and their comments are the help text.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Parser, Subcommand};
use clap_complete::Shell;

use crate::convert::ConvertArgs;
use crate::demo::DemoArgs;
use crate::destination::extension;
use crate::extract::ExtractArgs;
use crate::gallery::GalleryArgs;
use crate::info::InfoArgs;
use crate::pack::PackArgs;
use crate::particles::ParticlesArgs;
use crate::play::PlayArgs;
use crate::trace::TraceArgs;
use crate::validate::ValidateArgs;
use crate::view::ViewArgs;

/// The most pixels along a side of a window, a screenshot or a still.
pub(crate) const LONGEST_SIDE: usize = u16::MAX as usize;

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

/// `WxH`, or one number for a square.
pub(crate) fn parse_size<const LONGEST: usize>(text: &str) -> Result<(usize, usize), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST).contains(side));
    side(width).zip(side(height)).ok_or(format!(
        "expected a width and a height, each from 1 to {LONGEST} pixels, as in 320x240"
    ))
}

/// The name of a picture that will be written.
pub(crate) fn png_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match extension(&path) == "png" {
        true => Ok(path),
        false => Err("the name must end in .png"),
    })
}
