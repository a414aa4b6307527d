//! VAB: a bank of programs and their samples, in one file or as a header (VH) and a body (VB).

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, Reader, Result, Warnings, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use crate::envelope::{Envelope, Ramp};
use crate::spu;

/// The first bytes of a VAB or VH.
pub const MAGIC: &[u8; 4] = b"pBAV";

const PROGRAMS: usize = 128;
const TONES: usize = 16;
const TONE_SIZE: usize = 32;
const SIZE_SLOTS: usize = 256;
const TONES_OFFSET: usize = 0x820;
const WRITTEN_VERSION: u32 = 7;

#[derive(BinRead, BinWrite)]
struct Header {
    version: u32,
    id: u32,
    #[brw(pad_after = 2)]
    total_size: u32,
    programs: u16,
    tones: u16,
    samples: u16,
    volume: u8,
    #[brw(pad_after = 6)]
    pan: u8,
}

impl Header {
    fn read(reader: &mut Reader) -> Result<Self> {
        reader.expect(MAGIC, "the magic")?;
        reader.read("the header")
    }

    fn size(&self) -> usize {
        TONES_OFFSET + usize::from(self.programs) * TONES * TONE_SIZE + 2 * SIZE_SLOTS
    }

    /// The bytes in one unit of a sample's stored size.
    fn size_unit(&self) -> usize {
        if self.version < 5 { 4 } else { 8 }
    }
}

/// The size of the header of the bank that starts with `head`. A VAB's body follows it.
pub fn header_size(head: &[u8]) -> Option<usize> {
    let header = Header::read(&mut Reader::new(head)).ok()?;
    (usize::from(header.programs) <= PROGRAMS).then(|| header.size())
}

/// The size that the bank which starts with `head` gives for its header and body together.
pub fn total_size(head: &[u8]) -> Option<u64> {
    Some(Header::read(&mut Reader::new(head)).ok()?.total_size.into())
}

/// A bank's instruments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bank {
    /// The number that its author gave it.
    pub id: u32,
    /// From 0 to 127.
    pub volume: u8,
    /// From 0 to 127, with 64 in the centre.
    pub pan: u8,
    /// The programs that have tones, by rising number.
    pub programs: Vec<Program>,
}

/// An instrument. A note sounds every tone whose range holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// What a song's program change calls it, from 0 to 127.
    pub number: u8,
    /// From 0 to 127.
    pub volume: u8,
    /// From 0 to 127, with 64 in the centre.
    pub pan: u8,
    /// Its claim on a voice when all are busy.
    pub priority: u8,
    /// A byte for the game's own use.
    pub mode: u8,
    /// From 1 to 16 tones.
    pub tones: Vec<Tone>,
}

impl Program {
    /// A program at full volume, in the centre.
    pub fn new(number: u8, tones: Vec<Tone>) -> Self {
        Self { number, volume: 127, pan: 64, priority: 0, mode: 0, tones }
    }
}

/// A sample, and how it is played over a range of notes.
#[derive(Debug, Clone, PartialEq, Eq, BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tone {
    /// Its claim on a voice when all are busy.
    pub priority: u8,
    /// Whether it goes through the reverb.
    #[br(map = |mode: u8| mode & REVERB_MODE != 0)]
    #[bw(map = |&reverb| u8::from(reverb) * REVERB_MODE)]
    pub reverb: bool,
    /// From 0 to 127.
    pub volume: u8,
    /// From 0 to 127, with 64 in the centre.
    pub pan: u8,
    /// The note at which the sample plays 44,100 frames a second.
    pub center_note: u8,
    /// How far the pitch is raised, in 128ths of a semitone.
    pub fine_tuning: u8,
    /// The first note of its range.
    pub lowest_note: u8,
    /// The last note of its range.
    pub highest_note: u8,
    /// The vibrato's depth.
    pub vibrato_width: u8,
    /// The vibrato's period.
    pub vibrato_time: u8,
    /// The portamento's reach.
    pub portamento_width: u8,
    /// The portamento's duration.
    pub portamento_time: u8,
    /// The semitones of a full bend down.
    pub bend_down: u8,
    /// The semitones of a full bend up.
    pub bend_up: u8,
    /// How its level rises and falls.
    #[brw(pad_before = 2)]
    #[br(map = Envelope::from_bits)]
    #[bw(map = Envelope::bits)]
    pub envelope: Envelope,
    /// The sample's number, from 1. The tone is silent if the bank has no such sample.
    #[brw(pad_before = 2, pad_after = 8)]
    pub sample: u16,
}

const REVERB_MODE: u8 = 4;
/// Where a tone repeats its program's number.
const TONE_PROGRAM_OFFSET: usize = 20;

impl Tone {
    /// A tone over all notes, which starts at once, holds its level and fades quickly.
    pub fn new(sample: u16, center_note: u8) -> Self {
        Self {
            priority: 0,
            reverb: false,
            volume: 127,
            pan: 64,
            center_note,
            fine_tuning: 0,
            lowest_note: 0,
            highest_note: 127,
            vibrato_width: 0,
            vibrato_time: 0,
            portamento_width: 0,
            portamento_time: 0,
            bend_down: 2,
            bend_up: 2,
            envelope: Envelope::from_bits(0x1FEA_00FF),
            sample,
        }
    }

    /// The frames a second at which its sample plays for a note.
    pub fn rate_at(&self, note: u8) -> f64 {
        let fine = f64::from(self.fine_tuning) / 128.0;
        let semitones = f64::from(note) - f64::from(self.center_note) + fine;
        f64::from(spu::RATE) * (semitones / 12.0).exp2()
    }
}

/// A VH file, or the first part of a VAB.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Vh {
    /// The instruments.
    pub bank: Bank,
    /// The bytes of each sample, from number 1 on. They lie end to end in the body.
    pub sample_sizes: Vec<usize>,
}

impl Vh {
    /// Reads a VH, or the header of a VAB.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let header = Header::read(&mut reader)?;
        let blocks = usize::from(header.programs);
        if blocks > PROGRAMS {
            return Err(Error::malformed(
                0x12,
                format!("it has {blocks} programs, of at most 128"),
            ));
        }
        let records: Vec<[u8; 16]> = reader.list(PROGRAMS, "a program")?;
        let mut tones = reader.take(blocks * TONES * TONE_SIZE, "the table of tones")?;
        let mut used = records.iter().zip(0..).filter(|(record, _)| record[0] != 0);
        let mut programs = Vec::new();
        for (&[count, volume, priority, mode, pan, ..], number) in used.by_ref().take(blocks) {
            let mut block = tones.take(TONES * TONE_SIZE, "a block of tones")?;
            if usize::from(count) > TONES {
                warnings.push(format!("program {number} claims {count} tones, of at most {TONES}"));
            }
            let tones = block.list(TONES.min(count.into()), "a tone")?;
            programs.push(Program { number, volume, pan, priority, mode, tones });
        }
        if let surplus @ 1.. = used.count() {
            warnings.push(format!("{surplus} programs have no block of tones, and are left out"));
        }

        // The console loads every sample that has a size, so the count is only a lower bound.
        let sizes: Vec<u16> = reader.list(SIZE_SLOTS, "the table of sample sizes")?;
        let named = programs.iter().flat_map(|it| &it.tones).map(|it| usize::from(it.sample));
        let stored = named.filter(|&sample| sizes.get(sample).is_some_and(|&size| size != 0));
        let count = stored.fold(header.samples.into(), usize::max);
        let sizes = sizes[1..].iter().take(count);
        let sample_sizes = sizes.map(|&size| usize::from(size) * header.size_unit()).collect();
        let bank = Bank { id: header.id, volume: header.volume, pan: header.pan, programs };
        Ok(Self { bank, sample_sizes })
    }

    /// The blocks of each sample, for [`spu::decode`], from a body that starts at `offset`.
    pub fn samples<'a>(&self, file: &'a [u8], offset: usize) -> Result<Vec<&'a [u8]>> {
        let mut body = Reader::new(file).at(offset, "the body")?;
        let sizes = self.sample_sizes.iter().zip(1..);
        sizes.map(|(&size, number)| body.bytes(size, &format!("sample {number}"))).collect()
    }
}

/// The VH and the VB of a bank whose samples come from [`spu::encode`]. Joined, they are a VAB.
pub fn write(bank: &Bank, samples: &[Vec<u8>]) -> Result<(Vec<u8>, Vec<u8>)> {
    let programs = &bank.programs;
    let fits =
        |it: &Program| usize::from(it.number) < PROGRAMS && (1..=TONES).contains(&it.tones.len());
    if !programs.iter().all(fits) || !programs.is_sorted_by(|a, b| a.number < b.number) {
        return Err(Error::invalid_value(
            "programs need rising numbers below 128, and 1 to 16 tones",
        ));
    }
    if samples.iter().any(|sample| !sample.len().is_multiple_of(spu::BLOCK_SIZE)) {
        return Err(Error::invalid_value("a sample is not made of whole blocks"));
    }
    let body = samples.concat();
    let mut header = Header {
        version: WRITTEN_VERSION,
        id: bank.id,
        total_size: 0,
        programs: programs.len() as u16,
        tones: programs.iter().map(|program| program.tones.len() as u16).sum(),
        samples: narrow::<u8>(samples.len(), "the sample count")?.into(),
        volume: bank.volume,
        pan: bank.pan,
    };
    header.total_size = narrow(header.size() + body.len(), "the bank's size")?;
    let mut file = Writer::new();
    let records = file.bytes(MAGIC).put(&header).position();
    file.zeros(header.size() - records);
    let mut offset = TONES_OFFSET;
    for Program { number, volume, pan, priority, mode, tones } in programs {
        let record = [tones.len() as u8, *volume, *priority, *mode, *pan];
        file.put_at(records + 16 * usize::from(*number), record);
        for (tone, at) in tones.iter().zip((offset..).step_by(TONE_SIZE)) {
            file.put_at(at, tone).put_at(at + TONE_PROGRAM_OFFSET, u16::from(*number));
        }
        offset += TONES * TONE_SIZE;
    }
    for (sample, number) in samples.iter().zip(1..) {
        let size: u16 = narrow(sample.len() / header.size_unit(), "a sample's size in eights")?;
        file.put_at(offset + 2 * number, size);
    }
    Ok((file.finish(), body))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Program 5 with one tone, and two samples of 16 and 32 bytes.
    fn typed() -> Vec<u8> {
        let mut file = Writer::new();
        file.bytes(b"pBAV\x07\0\0\0\x09\0\0\0\x50\x0C\0\0\0\0\x01\0\x01\0\x02\0\x64\x40");
        file.put_at(0x70, *b"\x01\x72\x02\x00\x30");
        file.put_at(
            0x820,
            *b"\x03\x04\x7F\x20\x48\x40\x18\x60\0\0\0\0\x02\x0C\0\0\xFF\x80\xC0\x5F\x05\0\x02\0",
        );
        file.put_at(0xA22, [2u16, 4]).put_at(0xC1F, 0u8);
        file.finish()
    }

    #[test]
    fn typed_bytes_give_their_tone_and_are_written_again() {
        let vh = Vh::read(&typed(), &mut Warnings::new()).unwrap();
        let program = &vh.bank.programs[0];
        assert_eq!((program.number, program.volume, program.pan), (5, 0x72, 0x30));
        let tone = &program.tones[0];
        assert_eq!((tone.reverb, tone.lowest_note, tone.bend_up, tone.sample), (true, 24, 12, 2));
        assert_eq!(tone.rate_at(60).round(), 22696.0);
        assert_eq!(write(&vh.bank, &[vec![0; 16], vec![0; 32]]).unwrap().0, typed());
        assert_eq!(vh.samples(&[0; 48], 0).unwrap()[1].len(), 32);
        assert!(vh.samples(&[0; 47], 0).is_err());
    }

    #[test]
    fn programs_without_a_block_are_left_out() {
        let (mut bytes, mut warnings) = (typed(), Warnings::new());
        bytes[0x90] = 3;
        assert_eq!(Vh::read(&bytes, &mut warnings).unwrap().bank.programs.len(), 1);
        assert!(!warnings.is_empty());
    }
}
