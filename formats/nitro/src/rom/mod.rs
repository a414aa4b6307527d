//! A cartridge dump, read in pieces so that it need never be in memory whole.
//!
//! [`Header`] says where the other pieces lie. [`FileTable`](crate::file_table::FileTable) reads
//! the name and allocation tables, [`Overlay`] the overlay tables, and [`Cartridge`] writes a ROM.

mod program;
mod replace;
mod write;

use std::ops::Range;

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Reader, Result};
use crc::{CRC_16_MODBUS, Crc};

pub use program::{Overlay, unpack_arm9};
pub use replace::{files, replace};
pub use write::Cartridge;

/// The bytes of the header, with its reserved tail.
pub const HEADER_SIZE: usize = 0x200;

const CRC_OFFSET: usize = 0x15E;

/// The checksum of a header or a banner.
pub fn crc16(bytes: &[u8]) -> u16 {
    static CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_MODBUS);
    CRC.checksum(bytes)
}

/// The first bytes of a cartridge.
#[derive(Debug, Clone, Default, PartialEq, Eq, BinRead, BinWrite)]
pub struct Header {
    title: [u8; 12],
    game_code: [u8; 4],
    maker_code: [u8; 2],
    /// The chip holds 128 KiB shifted left by this.
    #[brw(pad_before = 2, pad_after = 11)]
    capacity_shift: u8,
    /// The main processor's program.
    pub arm9: Program,
    /// The second processor's program.
    pub arm7: Program,
    /// The name table.
    pub names: Span,
    /// The allocation table.
    pub allocations: Span,
    /// The table of the main program's overlays.
    pub arm9_overlays: Span,
    /// The table of the second program's overlays.
    pub arm7_overlays: Span,
    bus_settings: [u32; 2],
    /// Where the banner lies, or 0 if there is none.
    #[brw(pad_after = 0x14)]
    pub banner_offset: u32,
    /// The bytes in use. A trimmed dump ends here.
    pub used_size: u32,
    header_size: u32,
    #[brw(pad_before = CRC_OFFSET - 0x88)]
    crc: u16,
}

/// Where a program lies, and where it runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, BinRead, BinWrite)]
pub struct Program {
    /// Its place in the cartridge.
    pub offset: u32,
    /// The address of its first instruction.
    pub entry_address: u32,
    /// The address that it is copied to.
    pub load_address: u32,
    /// Its length as stored.
    pub size: u32,
}

/// Where a table lies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, BinRead, BinWrite)]
pub struct Span {
    /// Its place in the cartridge.
    pub offset: u32,
    /// Its length, which is 0 if there is no such table.
    pub size: u32,
}

impl Span {
    /// Its start and end.
    pub fn range(self) -> Range<u64> {
        u64::from(self.offset)..u64::from(self.offset) + u64::from(self.size)
    }
}

impl Program {
    /// Its start and end in the cartridge.
    pub fn range(self) -> Range<u64> {
        Span { offset: self.offset, size: self.size }.range()
    }

    fn is_placed_sensibly(self) -> bool {
        (HEADER_SIZE as u32..1 << 29).contains(&self.offset) && self.size < 1 << 24
    }

    fn runs_in_memory(self) -> bool {
        let memory = 0x0200_0000..0x0400_0000;
        memory.contains(&self.load_address) && memory.contains(&self.entry_address)
    }
}

impl Header {
    /// Reads the header from the first bytes of a dump.
    pub fn read(head: &[u8]) -> Result<Self> {
        Reader::new(head).read("the cartridge's header")
    }

    /// The short title. Homebrew often has none.
    pub fn title(&self) -> String {
        text(&self.title)
    }

    /// The four letters that name the game and its region.
    pub fn game_code(&self) -> String {
        text(&self.game_code)
    }

    /// The two characters that name the publisher.
    pub fn maker_code(&self) -> String {
        text(&self.maker_code)
    }

    /// Whether its checksum is that of `head`, the bytes that it was read from.
    pub fn has_right_crc(&self, head: &[u8]) -> bool {
        head.get(..CRC_OFFSET).is_some_and(|covered| crc16(covered) == self.crc)
    }
}

/// Whether a file that starts with `head` is a cartridge dump, whole or cut.
///
/// There is no magic, and a hack may leave the checksum stale, so programs that the console could
/// load count as evidence too.
pub fn is_rom(head: &[u8]) -> bool {
    Header::read(head).is_ok_and(|header| {
        let is_loadable =
            |program: Program| program.is_placed_sensibly() && program.runs_in_memory();
        is_loadable(header.arm9) && is_loadable(header.arm7)
            || header.arm9.is_placed_sensibly() && header.has_right_crc(head)
    })
}

/// The length of a banner that starts with `head`, if its version is known.
pub fn banner_size(head: &[u8]) -> Option<usize> {
    match u16::from_le_bytes(*head.first_chunk()?) {
        1 => Some(0x840),
        2 => Some(0x940),
        3 => Some(0xA40),
        0x103 => Some(0x23C0),
        _ => None,
    }
}

/// Whether `head` starts with a banner's version and checksum.
pub fn is_banner(head: &[u8]) -> bool {
    let has_right_crc = |covered| head[2..4] == crc16(covered).to_le_bytes();
    banner_size(head).is_some() && head.get(0x20..0x840).is_some_and(has_right_crc)
}

/// Homebrew keeps an instruction where the title would be, which is no text.
fn text(field: &[u8]) -> String {
    let text = str::from_utf8(field).unwrap_or_default();
    text.trim_end_matches(['\0', ' ']).to_owned()
}
