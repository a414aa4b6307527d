//! Spoken lines: `SPEECHTB.DAT` says where each lies among the eight channels of an `.ISF` file.

use std::ops::Range;

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Reader, Result, Sound, Warnings, Writer, narrow};
use cartwheel_psx::sector::{RAW_BYTES, Sector, SectorSize, Subheader};
use cartwheel_psx::stream::{self, Packet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::recording::{Recording, is_sound_of};

/// The channels take turns, so this many sectors hold one of each.
const CHANNELS: usize = 8;

#[bitfield(u16)]
struct Name {
    #[bits(12)]
    number: u16,
    /// Set while the game runs.
    was_said: bool,
    may_repeat: bool,
    #[bits(2)]
    __: u8,
}

/// One spoken line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Line {
    /// The number by which the game asks for it, the same in every level.
    pub number: u16,
    /// Whether it may be said more than once in a level. Lines from 2040 always may.
    pub may_repeat: bool,
    /// Its XA channel, from 1.
    pub channel: u16,
    /// Its first sector in the `.ISF` file, which may lie just before the file.
    pub first_sector: i32,
    /// How many sectors it spans, those of the other channels included.
    pub sectors: u16,
}

impl Line {
    /// The positions of its own sectors in an `.ISF` file of whole sectors.
    pub fn own_sectors(&self, stream: &[u8]) -> Vec<usize> {
        let bound = |sector: i32| sector.clamp(0, (stream.len() / RAW_BYTES) as i32) as usize;
        let span: Range<usize> =
            bound(self.first_sector)..bound(self.first_sector.saturating_add(self.sectors.into()));
        let sectors = SectorSize::Raw.sectors(&stream[span.start * RAW_BYTES..]);
        let own = span.zip(sectors).filter(|(_, sector)| is_sound_of(sector, self.channel));
        own.map(|(position, _)| position).collect()
    }

    /// Its sound, unless the file has none of it.
    pub fn decode(&self, stream: &[u8], warnings: &mut Warnings) -> Result<Option<Sound>> {
        let (mut recording, mut previous) = (Recording::default(), None);
        for position in self.own_sectors(stream) {
            let Some(sector) = Sector::new(&stream[position * RAW_BYTES..][..RAW_BYTES]) else {
                continue;
            };
            let is_audible = recording.push(&sector, warnings)?;
            if previous.replace(sector.payload) == Some(sector.payload) && is_audible {
                warnings.push(format!("line {} repeats a sector, and may stutter", self.number));
            }
        }
        Ok(recording.finish())
    }
}

/// `SPEECHTB.DAT`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SpeechTable {
    /// The lines, by ascending number.
    pub lines: Vec<Line>,
}

impl SpeechTable {
    /// Reads the table.
    pub fn read(bytes: &[u8], _: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let count = reader.size16("the line count")?;
        reader.skip(2, "the header")?;
        let names: Vec<u16> = reader.list(count.next_multiple_of(2), "the line numbers")?;
        let places: Vec<(u16, u8, u8)> = reader.list(count, "the lines' places")?;
        let line = |(name, (offset, turns, channel)): (Name, (u16, u8, u8))| Line {
            number: name.number(),
            may_repeat: name.may_repeat(),
            channel: u16::from(channel) + 1,
            first_sector: i32::from(offset) - CHANNELS as i32,
            sectors: u16::from(turns) * CHANNELS as u16,
        };
        Ok(Self { lines: names.into_iter().map(Name::from_bits).zip(places).map(line).collect() })
    }

    /// The file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let (mut names, mut places) = (Writer::new(), Writer::new());
        names.put(narrow::<u16>(self.lines.len(), "the line count")?).zeros(2);
        for line in &self.lines {
            let stored = || {
                let name = Name::new().with_number_checked(line.number).ok()?;
                let offset = u16::try_from(line.first_sector.checked_add(CHANNELS as i32)?).ok()?;
                let turns = u8::try_from(line.sectors.div_ceil(CHANNELS as u16)).ok()?;
                let channel = u8::try_from(line.channel.checked_sub(1)?).ok()?;
                Some((name.with_may_repeat(line.may_repeat), (offset, turns, channel)))
            };
            let unfit = || Error::invalid_value(format!("{line:?} does not fit a speech table"));
            let (name, place) = stored().ok_or_else(unfit)?;
            names.put(name.into_bits());
            places.put(place);
        }
        names.align(4, 0).bytes(places.as_slice());
        Ok(names.finish())
    }

    /// The table and the `.ISF` file of these lines, each with its number and whether it may
    /// repeat. The drive plays one sector in eight, which suits stereo at 37,800 Hz.
    pub fn record(lines: &[(u16, bool, Sound)]) -> Result<(Self, Vec<u8>)> {
        let mut channels: [Vec<Packet>; CHANNELS] = Default::default();
        let mut table = Self::default();
        for &(number, may_repeat, ref sound) in lines {
            let shortest =
                (0..CHANNELS).min_by_key(|&channel| channels[channel].len()).unwrap_or(0);
            let packets = stream::encode_sound(sound, shortest as u8 + 1)?;
            table.lines.push(Line {
                number,
                may_repeat,
                channel: shortest as u16 + 1,
                first_sector: narrow(channels[shortest].len() * CHANNELS, "a line's start")?,
                sectors: narrow(packets.len() * CHANNELS, "a line's length")?,
            });
            channels[shortest].extend(packets);
        }
        table.lines.sort_by_key(|line| line.number);
        let length = channels.iter().map(Vec::len).max().unwrap_or(0) * CHANNELS;
        let packet = |at: usize| channels[at % CHANNELS].get(at / CHANNELS).cloned();
        let blank = || (Subheader::default(), Vec::new());
        let packets: Vec<Packet> = (0..length).map(|at| packet(at).unwrap_or_else(blank)).collect();
        Ok((table, stream::to_raw(&packets)))
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_psx::sector::{Submode, build};

    use super::*;

    #[test]
    fn a_line_starts_eight_sectors_early_and_keeps_its_channel() {
        let bytes = b"\x03\0\0\0\0\0\x05\x20\xf9\x07\0\0\0\0\x02\0\x10\0\x02\x02\x28\0\x09\x07";
        let table = SpeechTable::read(bytes, &mut Warnings::new()).unwrap();
        let line = Line { number: 5, may_repeat: true, channel: 3, first_sector: 8, sectors: 16 };
        assert_eq!((table.lines[1], table.lines[2].number), (line, 2041));
        assert_eq!(table.write().unwrap(), bytes);

        let sound =
            |at: u8| Subheader { file: 1, channel: at % 8 + 1, submode: Submode::SOUND, coding: 1 };
        let stream =
            (0..40).map(|at| build(0, sound(at), &[])).collect::<Vec<_>>().into_flattened();
        let own: Vec<_> = table.lines.iter().map(|line| line.own_sectors(&stream)).collect();
        assert_eq!(own, [&[0][..], &[10, 18], &[39]]);
        let sound = line.decode(&stream, &mut Warnings::new()).unwrap().unwrap();
        assert_eq!((sound.rate, sound.channels, sound.frames()), (37_800, 2, 2 * 2016));
    }

    #[test]
    fn recorded_lines_come_back_apart() {
        let level = |number: u16| {
            let samples = vec![number as i16 * 1024; 4032 * (1 + usize::from(number) % 3)];
            (number, false, Sound { rate: 37_800, channels: 2, samples, repeat: None })
        };
        let lines: Vec<_> = (0..12).map(level).collect();
        let (table, stream) = SpeechTable::record(&lines).unwrap();
        for (line, (.., sound)) in table.lines.iter().zip(&lines) {
            let heard = line.decode(&stream, &mut Warnings::new()).unwrap().unwrap();
            assert_eq!(heard.samples.len(), sound.samples.len());
            assert!(heard.samples[2000].abs_diff(sound.samples[0]) < 256);
        }
    }
}
