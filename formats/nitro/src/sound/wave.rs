//! SWAV and SWAR: one sample, and an archive of them.

use binrw::BinRead;
use cartwheel_core::{Context, Error, Reader, Result, Sound, Warnings, Writer, limits, narrow};

use super::{Encoding, open};
use crate::container::{self, Arrangement};

/// Ticks a second of the timers that pace the channels.
pub(super) const TIMER_RATE: u32 = 16_756_991;
const WORD: usize = 4;

/// A sample, decoded.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wave {
    /// How it was stored.
    pub encoding: Encoding,
    /// Its one channel.
    pub sound: Sound,
}

#[derive(BinRead)]
struct Header {
    encoding: Encoding,
    loops: u8,
    rate: u16,
    timer: u16,
    words_before_loop: u16,
    words_in_loop: u32,
}

impl Wave {
    /// Reads a SWAV file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        Self::decode(open(bytes, b"SWAV", warnings)?, &mut 0, warnings)
    }

    /// `total` counts the samples of a whole file, whose waves may overlap.
    fn decode(mut wave: Reader, total: &mut usize, warnings: &mut Warnings) -> Result<Self> {
        let start = wave;
        let header: Header = wave.read("the wave's header")?;
        let rate = rate(header.rate, header.timer.into())
            .ok_or_else(|| start.malformed("the wave has neither a rate nor a timer"))?;
        let intro = WORD * usize::from(header.words_before_loop);
        let mut size = (header.words_in_loop as usize).saturating_mul(WORD).saturating_add(intro);
        if (1..=WORD).contains(&size.saturating_sub(wave.remaining())) {
            warnings.push("a wave's last word is missing or incomplete");
            size = wave.remaining();
        }
        let data = wave.take(size, "the wave's data")?;
        let encoding = header.encoding;
        *total += encoding.samples_in(size);
        limits::check(*total, limits::SAMPLES, "samples")?;
        let samples = encoding.decode(data, -i16::MAX)?;
        let repeat = encoding.samples_in(intro) as u32..samples.len() as u32;
        let repeat = (header.loops != 0 && !repeat.is_empty()).then_some(repeat);
        Ok(Self { encoding, sound: Sound { rate, channels: 1, samples, repeat } })
    }

    /// Writes a mono sound as a sixteen-bit SWAV file. A loop must start on an even frame and
    /// run to an even end; a sound without one is padded with silence.
    pub fn write(sound: &Sound) -> Result<Vec<u8>> {
        if sound.channels != 1 || sound.rate == 0 {
            return Err(Error::invalid_value("a wave has one channel and a rate above 0"));
        }
        let frames = sound.frames();
        let (start, end) = sound.repeat.as_ref().map_or((0, 0), |it| (it.start, it.end));
        let (start, end) = (start as usize, end as usize);
        if sound.repeat.is_some() && (end != frames || start >= end || (start | end) % 2 == 1) {
            return Err(Error::invalid_value("a wave loops from an even frame to its even end"));
        }
        let mut body = Writer::new();
        body.put([Encoding::Pcm16 as u8, sound.repeat.is_some().into()]);
        body.put(narrow::<u16>(sound.rate as usize, "the rate")?);
        body.put(narrow::<u16>((TIMER_RATE / sound.rate) as usize, "the timer")?);
        body.put(narrow::<u16>(start / 2, "the loop's first word")?);
        body.put(narrow::<u32>((frames - start).div_ceil(2), "the length")?).put(&sound.samples);
        container::write(b"SWAV", 0x100, Arrangement::BackToBack, &[(*b"DATA", body.finish())])
    }
}

/// The stated rate or, where a tool left that 0, the one that the timer gives.
pub(super) fn rate(stated: u16, timer: u32) -> Option<u32> {
    if stated == 0 { TIMER_RATE.checked_div(timer) } else { Some(stated.into()) }
}

/// Reads a SWAR file. An empty slot is `None`, since banks name waves by position.
pub fn read_wave_archive(bytes: &[u8], warnings: &mut Warnings) -> Result<Vec<Option<Wave>>> {
    let mut file = open(bytes, b"SWAR", warnings)?;
    file.skip(32, "the reserved bytes")?;
    let count = file.size32("the wave count")?;
    limits::check(count, 1 << u16::BITS, "waves")?;
    let offsets: Vec<u32> = file.list(count, "a wave's offset")?;
    let mut total = 0;
    let waves = offsets.iter().enumerate().map(|(index, &offset)| {
        let wave = (offset != 0)
            .then(|| Wave::decode(file.at(offset as usize, "it")?, &mut total, warnings));
        wave.transpose().within(|| format!("wave {index}"))
    });
    waves.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adpcm_loop_does_not_count_the_header_word() {
        let file = b"SWAV\xFF\xFE\0\x01\x30\0\0\0\x10\0\x01\0DATA\x20\0\0\0\
            \x02\x01\x40\x1F\x2E\x08\x02\0\x01\0\0\0\0\0\0\0\x77\xF7\x80\x3C\0\0\0\0";
        let sound = Wave::read(file, &mut Warnings::new()).unwrap().sound;
        assert_eq!((sound.rate, sound.frames(), sound.samples[2]), (8000, 16, 104));
        assert_eq!(sound.repeat, Some(8..16));
    }

    #[test]
    fn a_written_wave_reads_back_unless_its_loop_is_impossible() {
        let sound =
            Sound { rate: 8000, channels: 1, samples: (0..6).collect(), repeat: Some(2..6) };
        let file = Wave::write(&sound).unwrap();
        assert_eq!(Wave::read(&file, &mut Warnings::new()).unwrap().sound, sound);
        assert!(Wave::write(&Sound { repeat: Some(1..6), ..sound }).is_err());
    }
}
