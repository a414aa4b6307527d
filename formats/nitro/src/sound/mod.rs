//! Sound: the archive, its samples, its instruments and its sequences.

mod bank;
mod codec;
mod command;
mod performance;
mod player;
pub mod records;
mod sdat;
mod sequence;
mod stream;
mod wave;

pub use bank::{Bank, Program, Region, Source, Voice};
use cartwheel_core::{Reader, Result, Warnings};
pub use codec::Encoding;
pub use performance::{Control, Event, Performance, TICKS_PER_QUARTER};
pub use sdat::{Member, Sdat};
pub use sequence::{ArchivedSequence, SequenceArchive, perform_sequence};
pub use stream::read_stream;
pub use wave::{Wave, read_wave_archive};

use crate::container::{Arrangement, Container, Tag};

/// Where the first block's body starts, in every sound file.
const BODY_OFFSET: usize = 0x18;

/// Checks that a sound file is whole, and returns a reader over all of it, at its first body.
fn open<'a>(bytes: &'a [u8], magic: &Tag, warnings: &mut Warnings) -> Result<Reader<'a>> {
    Container::read(bytes, magic, Arrangement::BackToBack, warnings)?.require(b"DATA")?;
    let mut file = Reader::new(bytes);
    file.skip(BODY_OFFSET, "the header")?;
    Ok(file)
}
