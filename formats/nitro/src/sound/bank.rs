//! SBNK: a bank of instruments.

use binrw::BinRead;
use cartwheel_core::{Context, Reader, Result, Warnings, limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::open;

const EMPTY: u8 = 0;
const DRUM_SET: u8 = 16;
const KEY_SPLIT: u8 = 17;
const NO_RELEASE: u8 = 255;
const HIGHEST_KEY: u8 = 127;
/// Programs can share their regions, so the file's size does not bound them.
const MOST_REGIONS: usize = 1 << 18;

/// A bank of instruments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(deny_unknown_fields)]
pub struct Bank {
    /// The programs that are not empty.
    pub programs: Vec<Program>,
}

/// An instrument.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// The number by which sequences choose it.
    pub number: usize,
    /// Whether it is stored as a voice for each key.
    pub is_drum_set: bool,
    /// Its voices, by rising key.
    pub regions: Vec<Region>,
}

/// The keys that one voice plays.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// The lowest and the highest.
    pub keys: [u8; 2],
    /// What makes the sound.
    pub source: Source,
    /// How it is shaped.
    #[serde(flatten)]
    pub voice: Voice,
}

/// What makes a voice's sound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Source {
    /// A wave.
    Sample {
        /// Which of the bank's four wave archives holds it.
        archive_slot: u16,
        /// Its position there.
        wave: u16,
    },
    /// A square wave.
    Square {
        /// The eighths of a period for which it is high.
        duty_eighths: u8,
    },
    /// White noise.
    Noise,
    /// A wave that the game puts in memory.
    Memory {
        /// Where.
        address: u32,
    },
    /// Nothing.
    Silent,
}

/// A voice's tuning, envelope and place. Each number runs from 0 to 127.
#[derive(Debug, Clone, Copy, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(deny_unknown_fields)]
pub struct Voice {
    /// The key at which a sample plays at its own rate.
    pub root_key: u8,
    /// How fast it rises.
    pub attack: u8,
    /// How fast it falls to the sustain level.
    pub decay: u8,
    /// The level at which it holds.
    pub sustain: u8,
    /// How fast it fades. With none, it ignores the note's end.
    #[br(map = |release: u8| (release != NO_RELEASE).then_some(release))]
    pub release: Option<u8>,
    /// 64 is the centre.
    pub pan: u8,
}

impl Bank {
    /// Reads an SBNK file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut file = open(bytes, b"SBNK", warnings)?;
        file.skip(32, "the reserved bytes")?;
        let mut programs = Vec::new();
        let mut total = 0;
        for number in 0..file.size32("the program count")? {
            let entry = file.size32("a program's entry")?;
            let (kind, offset) = (entry as u8, entry >> 8);
            if kind != EMPTY {
                let data = file.at(offset, "its data");
                let regions = data.and_then(|data| regions(kind, data, warnings));
                let regions = regions.within(|| format!("program {number}"))?;
                total += regions.len();
                limits::check(total, MOST_REGIONS, "voices")?;
                programs.push(Program { number, is_drum_set: kind == DRUM_SET, regions });
            }
        }
        Ok(Self { programs })
    }
}

fn regions(kind: u8, mut data: Reader, warnings: &mut Warnings) -> Result<Vec<Region>> {
    let ranges: Vec<[u8; 2]> = match kind {
        DRUM_SET => {
            let [low, high] = data.array("its keys")?;
            (low..=high).map(|key| [key, key]).collect()
        }
        KEY_SPLIT => {
            let tops = data.array::<8>("its keys")?.into_iter().enumerate();
            let tops = tops.take_while(|&(at, top)| at == 0 || top != 0);
            tops.scan(0, |low, (_, top)| Some([std::mem::replace(low, top.saturating_add(1)), top]))
                .collect()
        }
        _ => return Ok(vec![region(kind, [0, HIGHEST_KEY], &mut data, warnings)?]),
    };
    let regions = ranges.into_iter().map(|keys| {
        let [kind, _] = data.array("a voice's type")?;
        region(kind, keys, &mut data, warnings)
    });
    regions.collect()
}

fn region(kind: u8, keys: [u8; 2], data: &mut Reader, warnings: &mut Warnings) -> Result<Region> {
    let (wave, archive_slot, voice): (u16, u16, Voice) = data.read("a voice")?;
    let source = match kind {
        1 => Source::Sample { archive_slot, wave },
        2 => Source::Square { duty_eighths: (wave % 8) as u8 + 1 },
        3 => Source::Noise,
        4 => Source::Memory { address: u32::from(archive_slot) << 16 | u32::from(wave) },
        EMPTY | 5 => Source::Silent,
        _ => {
            warnings.push(format!("a voice has the unknown type {kind}, and is silent"));
            Source::Silent
        }
    };
    Ok(Region { keys, source, voice })
}
