//! Discs with none of the demo's levels on them, for stages of one's own.

use cartwheel_core::Result;
use cartwheel_psx::executable::ExecutableBuilder;
use cartwheel_psx::iso9660::{Content, DiscBuilder, DiscImage};

use super::{Master, icons, pictures, text};

/// The game's last movie is its credits.
const MOVIES: usize = 7;

fn master(program: ExecutableBuilder, files: Vec<(String, Content)>) -> Result<Master> {
    let mut master = Master { disc: DiscBuilder::new("STAGES"), program };
    for (path, content) in files {
        master.disc.add(&format!("DATA/{path}"), content)?;
    }
    Ok(master)
}

/// A disc in the game's layout, with an executable and files by their paths below `DATA`. The
/// executable's file table is filled in.
pub fn bare_disc(program: ExecutableBuilder, files: Vec<(String, Content)>) -> Result<DiscImage> {
    master(program, files)?.finish(1)
}

/// The same with what the game's screens need: the demo's fonts, strings, cards and panel, and its
/// movie in the place of all seven.
pub fn lettered_disc(
    program: ExecutableBuilder,
    files: Vec<(String, Content)>,
) -> Result<DiscImage> {
    let mut master = master(program, files)?;
    text::add(&mut master)?;
    pictures::add_movie(&mut master)?;
    master.file("DB00/BURST2.CMD", icons::panel().write()?)?;
    master.finish(MOVIES)
}
