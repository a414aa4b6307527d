//! CD sectors: their sizes, the XA subheader, and building whole ones.

use std::sync::LazyLock;

use bitfield_struct::bitfield;
use crc::{CRC_32_CD_ROM_EDC, Crc};

/// Bytes in a whole sector.
pub const RAW_BYTES: usize = 2352;
/// Bytes in a Mode 2 sector without its sync pattern and address.
pub const MODE2_BYTES: usize = 2336;
/// Bytes of payload in a Mode 1 or Form 1 sector.
pub const DATA_BYTES: usize = 2048;
/// Bytes of payload in a Form 2 sector.
pub(crate) const FORM2_BYTES: usize = 2324;
/// The first bytes of every whole data sector.
pub const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];
/// Sectors in a second of a disc's own time, which is single speed.
pub const PER_SECOND: u32 = 75;

/// The two seconds that lie before LBA 0.
const LEAD_IN: u32 = 2 * PER_SECOND;
const ADDRESS: usize = 12;
const MODE: usize = 15;
const SUBHEADER: usize = 16;
const SUBHEADER_BYTES: usize = 8;
const P_PARITY: usize = 0x81c;
const Q_PARITY: usize = 0x8c8;
const EDC: Crc<u32> = Crc::<u32>::new(&CRC_32_CD_ROM_EDC);

/// How much of each sector a file keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SectorSize {
    /// 2048 bytes: the payload alone.
    Data,
    /// 2336 bytes: from the subheader on.
    Mode2,
    /// 2352 bytes: everything.
    Raw,
}

impl SectorSize {
    /// The size in bytes.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Data => DATA_BYTES,
            Self::Mode2 => MODE2_BYTES,
            Self::Raw => RAW_BYTES,
        }
    }

    /// The whole sectors of a file of this size of sector.
    pub fn sectors(self, file: &[u8]) -> impl ExactSizeIterator<Item = Sector<'_>> + Clone {
        file.chunks_exact(self.bytes()).map(move |bytes| Sector::of_size(self, bytes))
    }
}

/// What a Mode 2 sector says that it holds.
#[bitfield(u8)]
#[derive(PartialEq, Eq)]
pub struct Submode {
    /// The last sector of a record.
    pub end_of_record: bool,
    /// Video. Many movies say `data` instead.
    pub video: bool,
    /// XA sound.
    pub audio: bool,
    /// Data.
    pub data: bool,
    /// Raises an interrupt.
    pub trigger: bool,
    /// A longer payload, without error correction.
    pub form2: bool,
    /// Part of a stream, never read twice.
    pub real_time: bool,
    /// The last sector of a file.
    pub end_of_file: bool,
}

impl Submode {
    /// A sector of an ordinary file.
    pub(crate) const DATA: Self = Self::new().with_data(true);
    /// A stream's data or video.
    pub const STREAM_DATA: Self = Self::DATA.with_real_time(true);
    /// XA sound.
    pub const SOUND: Self = Self::new().with_audio(true).with_form2(true).with_real_time(true);

    /// Whether the sector holds XA sound.
    pub(crate) const fn is_sound(self) -> bool {
        self.audio() && self.form2()
    }
}

/// The four bytes by which a drive tells interleaved streams apart.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Subheader {
    /// The XA file number.
    pub file: u8,
    /// The XA channel.
    pub channel: u8,
    /// What the sector holds.
    pub submode: Submode,
    /// How its sound is coded.
    pub coding: u8,
}

impl Subheader {
    /// The subheader of an ordinary file's sector.
    pub const DATA: Self = Self { file: 0, channel: 0, submode: Submode::DATA, coding: 0 };

    /// Reads the four bytes.
    pub const fn from_bytes([file, channel, submode, coding]: [u8; 4]) -> Self {
        Self { file, channel, submode: Submode::from_bits(submode), coding }
    }

    /// The four bytes, which a sector stores twice.
    pub(crate) const fn to_bytes(self) -> [u8; 4] {
        [self.file, self.channel, self.submode.into_bits(), self.coding]
    }
}

/// One sector, of any size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sector<'a> {
    /// Absent from Mode 1 and 2048-byte sectors.
    pub subheader: Option<Subheader>,
    /// 2324 bytes in Form 2, and otherwise 2048.
    pub payload: &'a [u8],
}

impl<'a> Sector<'a> {
    /// Reads a sector of 2048, 2336 or 2352 bytes. Any other length is no sector.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let sizes = [SectorSize::Data, SectorSize::Mode2, SectorSize::Raw];
        let size = sizes.into_iter().find(|size| size.bytes() == bytes.len())?;
        Some(Self::of_size(size, bytes))
    }

    fn of_size(size: SectorSize, bytes: &'a [u8]) -> Self {
        match size {
            SectorSize::Data => Self { subheader: None, payload: bytes },
            SectorSize::Raw if bytes[MODE] == 1 => {
                Self { subheader: None, payload: &bytes[SUBHEADER..][..DATA_BYTES] }
            }
            SectorSize::Raw => Self::of_size(SectorSize::Mode2, &bytes[SUBHEADER..]),
            SectorSize::Mode2 => {
                let subheader = Subheader::from_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
                let length = if subheader.submode.form2() { FORM2_BYTES } else { DATA_BYTES };
                Self { subheader: Some(subheader), payload: &bytes[SUBHEADER_BYTES..][..length] }
            }
        }
    }

    /// Whether the subheader says XA sound.
    pub fn is_sound(&self) -> bool {
        self.subheader.is_some_and(|subheader| subheader.submode.is_sound())
    }
}

/// Builds the Mode 2 sector at `lba`, with its checksum and error correction. The payload is
/// padded with zeros.
///
/// # Panics
///
/// If the payload is longer than the subheader's form allows.
pub fn build(lba: u32, subheader: Subheader, payload: &[u8]) -> [u8; RAW_BYTES] {
    let form2 = subheader.submode.form2();
    let start = SUBHEADER + SUBHEADER_BYTES;
    let end = start + if form2 { FORM2_BYTES } else { DATA_BYTES };
    let mut sector = [0; RAW_BYTES];
    sector[SUBHEADER..start].copy_from_slice([subheader.to_bytes(); 2].as_flattened());
    sector[start..end][..payload.len()].copy_from_slice(payload);
    let checksum = EDC.checksum(&sector[SUBHEADER..end]);
    sector[end..end + 4].copy_from_slice(&checksum.to_le_bytes());
    if !form2 {
        // Mode 2 leaves the address out of the parity, so it is written last.
        add_parity(&mut sector, P_PARITY, [86, 24], [2, 86]);
        add_parity(&mut sector, Q_PARITY, [52, 43], [86, 88]);
    }
    sector[..SUBHEADER].copy_from_slice(&mode2_header(lba));
    sector
}

/// The sync pattern, address and mode that make a 2336-byte sector whole.
pub fn mode2_header(lba: u32) -> [u8; RAW_BYTES - MODE2_BYTES] {
    let time = lba.saturating_add(LEAD_IN);
    let parts = [time / PER_SECOND / 60 % 100, time / PER_SECOND % 60, time % PER_SECOND];
    let mut header = [2; SUBHEADER];
    header[..ADDRESS].copy_from_slice(&SYNC);
    header[ADDRESS..MODE].copy_from_slice(&parts.map(|part| (part / 10 * 16 + part % 10) as u8));
    header
}

/// Multiplies by two in the field of ECMA-130's Reed-Solomon code.
const fn double(value: u8) -> u8 {
    value << 1 ^ if value >= 0x80 { 0x1d } else { 0 }
}

/// Writes two parity bytes at `at` for each of the `words` code words that cross the sector.
fn add_parity(
    sector: &mut [u8; RAW_BYTES],
    at: usize,
    [words, length]: [usize; 2],
    [word_step, byte_step]: [usize; 2],
) {
    static THIRDS: LazyLock<[u8; 256]> = LazyLock::new(|| {
        let mut thirds = [0; 256];
        (0..=255).for_each(|value| thirds[usize::from(double(value) ^ value)] = value);
        thirds
    });
    for word in 0..words {
        let (mut sum, mut weighted) = (0, 0);
        for place in 0..length {
            let index = (word / 2 * word_step + word % 2 + place * byte_step) % (words * length);
            sum ^= sector[ADDRESS + index];
            weighted = double(weighted ^ sector[ADDRESS + index]);
        }
        let first = THIRDS[usize::from(double(weighted) ^ sum)];
        sector[at + word] = first;
        sector[at + words + word] = first ^ sum;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sector_has_its_address_and_both_subheaders() {
        let subheader = Subheader { file: 1, channel: 3, submode: Submode::SOUND, coding: 1 };
        let sector = build(170_320, subheader, b"abc");
        assert_eq!(sector[11..27], *b"\0\x37\x52\x70\x02\x01\x03\x64\x01\x01\x03\x64\x01abc");
    }

    #[test]
    fn every_size_gives_the_payload() {
        let raw = build(16, Subheader::DATA, b"abc");
        for bytes in [&raw[..], &raw[16..], &raw[24..2072]] {
            assert_eq!(Sector::new(bytes).unwrap().payload, &raw[24..2072]);
        }
        assert_eq!(Sector::new(&raw[1..]), None);
    }
}
