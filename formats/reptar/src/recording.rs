//! The XA sound of a spoken line or a cinematic.

use cartwheel_core::{Result, Sound, Warnings, limits};
use cartwheel_psx::sector::Sector;
use cartwheel_psx::stream::DOUBLE_SPEED;
use cartwheel_psx::xa::{Coding, Decoder};

/// The XA file number of all the game's sound.
const FILE: u8 = 1;
/// How many frames early the drive still takes a sector.
const SLACK: u64 = 10;

pub(crate) fn is_sound_of(sector: &Sector, channel: u16) -> bool {
    let is_own = sector.subheader.is_some_and(|it| (it.file, it.channel.into()) == (FILE, channel));
    is_own && sector.is_sound()
}

/// A sound that grows by a sector at a time, in the coding of its first.
#[derive(Debug, Default)]
pub(crate) struct Recording {
    coding: Option<Coding>,
    decoder: Decoder,
    samples: Vec<i16>,
}

impl Recording {
    /// Whether the drive has time for a sector that comes `elapsed` sectors after the first.
    pub(crate) fn is_ready(&self, elapsed: usize) -> bool {
        self.coding.is_none_or(|coding| {
            let frames = (self.samples.len() / usize::from(coding.channels())) as u64;
            frames.saturating_sub(SLACK) * u64::from(DOUBLE_SPEED)
                <= elapsed as u64 * u64::from(coding.rate())
        })
    }

    /// Decodes a sector, and says whether it was anything but silence.
    pub(crate) fn push(&mut self, sector: &Sector, warnings: &mut Warnings) -> Result<bool> {
        let coding = Coding::from_bits(sector.subheader.unwrap_or_default().coding);
        let first = *self.coding.get_or_insert(coding);
        if (coding.rate(), coding.channels()) != (first.rate(), first.channels()) {
            warnings.push("a sector of sound with another rate or channel count was left out");
            return Ok(false);
        }
        let start = self.samples.len();
        limits::check(start, limits::SAMPLES, "samples")?;
        self.decoder.decode(coding, sector.payload, &mut self.samples)?;
        Ok(self.samples[start..].iter().any(|&sample| sample != 0))
    }

    pub(crate) fn finish(self) -> Option<Sound> {
        let coding = self.coding?;
        Some(Sound {
            rate: coding.rate(),
            channels: coding.channels(),
            samples: self.samples,
            repeat: None,
        })
    }
}
