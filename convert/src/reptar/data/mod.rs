//! All that is not geometry: text, speech, cinematics and the executable's tables.

mod cinematics;
mod music;
mod sound;
mod speech;
mod tables;
#[cfg(test)]
mod tests;
mod text;

use cartwheel_core::{Error, ErrorKind};
use cartwheel_library::Format;
use cartwheel_psx::sector::SYNC;
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::slots::Role;

pub(crate) use self::cinematics::cinematics;
pub(crate) use self::music::music_bank;
pub(crate) use self::speech::{speech, speech_table};
pub(crate) use self::tables::tables;
pub(crate) use self::text::{card, font};
use super::disc::{ReptarDisc, ReptarDiscs};
use crate::catalog::File;

/// The size of the game's BS pictures, which they do not store, if `file` is one.
pub(crate) fn still_size(discs: &ReptarDiscs, file: &File) -> Option<(usize, usize)> {
    let is_still = discs.of(file).ok()?.purpose(file)?.role == Role::Still;
    is_still.then_some((512, 240))
}

/// `file`, if it is whole and of this format, so that its converter has outputs to link to.
fn converted<'a>(file: Option<&'a File<'a>>, format: Format) -> Option<&'a File<'a>> {
    file.filter(|file| file.format() == format && file.entry.error.is_none())
}

/// A database's placements. Their own conversion reports what is wrong with them.
fn placements(disc: &ReptarDisc, database: u8) -> Option<Placements> {
    let file = disc.database_file(database, Role::Placements);
    converted(file, Format::ReptarPlacements)?.parse(Placements::read).ok()
}

/// Whether a stream has come from an image that keeps subheaders, and so its sound.
fn has_whole_sectors(stream: &[u8]) -> bool {
    stream.starts_with(&SYNC)
}

fn missing(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unsupported, what)
}
