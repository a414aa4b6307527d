//! `TEXPOS.DAT`, which places sprites in video memory, and `TEXACTRL.DAT`, which animates them.

use std::collections::BTreeMap;

use cartwheel_core::{Reader, Result, Warnings, Writer, limits, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::texture::Texture;

/// The sprite that lies under each character, drawn by subtraction.
pub const SHADOW: u16 = 261;
const COUNT: u16 = 428;
const RECORD_BYTES: usize = 12;

/// The sprites that a level has, by number.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sprites(pub BTreeMap<u16, Texture>);

impl Sprites {
    /// Reads `TEXPOS.DAT`.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let records = bytes.as_chunks::<RECORD_BYTES>().0;
        crate::records::expect_all(bytes, 0, COUNT.into(), RECORD_BYTES, warnings);
        if bytes.len() > usize::from(COUNT) * RECORD_BYTES {
            warnings.push(format!("its {} bytes are not {COUNT} records", bytes.len()));
        }
        let has_page = |(_, record): &(u16, &[u8; RECORD_BYTES])| record[6..8] != [0, 0];
        let read =
            |(number, record): (_, &[u8; _])| Ok((number, Reader::new(record).read("a sprite")?));
        (0..COUNT).zip(records).filter(has_page).map(read).collect::<Result<_>>().map(Self)
    }

    /// The file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::new();
        writer.zeros(usize::from(COUNT) * RECORD_BYTES);
        for (&number, sprite) in &self.0 {
            limits::check(usize::from(number) + 1, COUNT.into(), "sprites")?;
            writer.put_at(usize::from(number) * RECORD_BYTES, sprite);
        }
        Ok(writer.finish())
    }
}

/// The game's sequences of sprites.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteSequences {
    /// The sequences by id. The first is 4096.
    pub sequences: BTreeMap<u16, SpriteSequence>,
}

/// Sprites that are shown in turn.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteSequence {
    /// How long each one shows.
    pub milliseconds_per_frame: u16,
    /// Whether it starts again after the last.
    pub loops: bool,
    /// From 1 to 256 sprite numbers.
    pub sprites: Vec<u16>,
}

impl SpriteSequences {
    /// The id of the first sequence.
    pub const FIRST_ID: u16 = 0x1000;

    /// Reads `TEXACTRL.DAT`.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = Reader::new(bytes);
        let [_size, count, table] = { file }.read::<[u32; 3]>("the header")?;
        let offsets: Vec<u32> =
            file.at(table as usize, "the table")?.list(count as usize, "the table")?;
        let read = |offset: u32| -> Result<_> {
            let mut reader = file.at(offset as usize, "the sequence")?;
            let (milliseconds_per_frame, loops, last, list): (u16, u8, u8, u32) =
                reader.read("the sequence")?;
            let mut list = file.at(list as usize, "its sprites")?;
            let sprites = list.list(usize::from(last) + 1, "a sprite's number")?;
            Ok(SpriteSequence { milliseconds_per_frame, loops: loops != 0, sprites })
        };
        let sequences = (Self::FIRST_ID..=u16::MAX).zip(offsets).filter_map(|(id, offset)| {
            Some((id, warnings.rescue(read(offset), format_args!("sequence {id}"))?))
        });
        Ok(Self { sequences: sequences.collect() })
    }

    /// The file. An id that is left out shows sprite 0.
    pub fn write(&self) -> Result<Vec<u8>> {
        const TABLE: usize = 20;
        let ids = Self::FIRST_ID..=self.sequences.keys().last().copied().unwrap_or(0);
        let mut writer = Writer::new();
        writer.put([0, ids.len() as u32, TABLE as u32, 0, 0]).zeros(4 * ids.len());
        let blank = SpriteSequence { sprites: vec![0], ..SpriteSequence::default() };
        for (place, id) in ids.enumerate() {
            let sequence = self.sequences.get(&id).unwrap_or(&blank);
            let last: u8 = narrow(sequence.sprites.len().wrapping_sub(1), "a last frame's index")?;
            let start = writer.position() as u32;
            writer.put_at(TABLE + 4 * place, start);
            writer.put((
                sequence.milliseconds_per_frame,
                u8::from(sequence.loops),
                last,
                start + 8,
            ));
            writer.put(&sequence.sprites).align(4, 0);
        }
        writer.put_at(0, writer.position() as u32);
        Ok(writer.finish())
    }
}
