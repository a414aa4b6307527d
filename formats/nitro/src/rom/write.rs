//! Building a cartridge image.

use cartwheel_core::{Error, Result, Writer, narrow};

use super::{CRC_OFFSET, Header, Program, Span, crc16};
use crate::file_table::{ALLOCATION_SIZE, allocate, write_names};

pub(super) const BLOCK: usize = 0x200;
const FIRST_PROGRAM_OFFSET: usize = 0x4000;
const SMALLEST_CHIP: usize = 128 << 10;
const ARM9_ADDRESS: u32 = 0x0200_0000;
const ARM7_ADDRESS: u32 = 0x0238_0000;
const USUAL_BUS_SETTINGS: [u32; 2] = [0x0058_6000, 0x0018_08F8];

/// An ARM instruction that branches to itself.
const IDLE_LOOP: [u8; 4] = 0xEAFF_FFFE_u32.to_le_bytes();

/// What goes into a new cartridge image. The image has no logo, so a console will not start it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Cartridge {
    /// Up to 12 ASCII characters.
    pub title: String,
    /// Up to 4 ASCII characters.
    pub game_code: String,
    /// The banner's bytes, or none.
    pub banner: Vec<u8>,
    /// The main program. A new cartridge's only waits.
    pub arm9: Vec<u8>,
    /// The second program. A new cartridge's only waits.
    pub arm7: Vec<u8>,
    /// Each file's path, with `/` between the names, and its bytes.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Cartridge {
    /// A cartridge with no banner and no files.
    pub fn new(title: &str, game_code: &str) -> Self {
        Self {
            title: title.to_owned(),
            game_code: game_code.to_owned(),
            banner: Vec::new(),
            arm9: IDLE_LOOP.to_vec(),
            arm7: IDLE_LOOP.to_vec(),
            files: Vec::new(),
        }
    }

    /// The image, trimmed to the bytes in use.
    pub fn write(&self) -> Result<Vec<u8>> {
        let (names, order) = write_names(self.files.iter().map(|(path, _)| path.as_str()))?;
        let mut rom = Writer::new();
        rom.zeros(FIRST_PROGRAM_OFFSET);
        let mut place = |bytes: &[u8]| {
            allocate(&mut rom, bytes, BLOCK)
                .map(|[offset, end]| Span { offset, size: end - offset })
        };
        let program = |Span { offset, size }, address| Program {
            offset,
            entry_address: address,
            load_address: address,
            size,
        };
        let mut header = Header {
            title: field(&self.title)?,
            game_code: field(&self.game_code)?,
            maker_code: *b"00",
            arm9: program(place(&self.arm9)?, ARM9_ADDRESS),
            arm7: program(place(&self.arm7)?, ARM7_ADDRESS),
            names: place(&names)?,
            allocations: place(&vec![0; order.len() * ALLOCATION_SIZE])?,
            banner_offset: if self.banner.is_empty() { 0 } else { place(&self.banner)?.offset },
            bus_settings: USUAL_BUS_SETTINGS,
            header_size: FIRST_PROGRAM_OFFSET as u32,
            ..Header::default()
        };
        for (id, position) in order.into_iter().enumerate() {
            let allocation = allocate(&mut rom, &self.files[position].1, BLOCK)?;
            rom.put_at(header.allocations.offset as usize + id * ALLOCATION_SIZE, allocation);
        }
        header.used_size = narrow(rom.align(4, 0xFF).position(), "the cartridge's size")?;
        header.capacity_shift = capacity_shift(rom.position());
        let crc = crc16(&rom.put_at(0, header).as_slice()[..CRC_OFFSET]);
        rom.put_at(CRC_OFFSET, crc);
        Ok(rom.finish())
    }
}

fn field<const N: usize>(text: &str) -> Result<[u8; N]> {
    if !text.is_ascii() || text.len() > N {
        return Err(Error::invalid_value(format!(
            "{text:?} should be at most {N} ASCII characters"
        )));
    }
    Ok(std::array::from_fn(|index| text.as_bytes().get(index).copied().unwrap_or(0)))
}

/// The header's figure for the smallest chip that holds this many bytes.
pub(super) fn capacity_shift(size: usize) -> u8 {
    size.div_ceil(SMALLEST_CHIP).next_power_of_two().ilog2() as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rom::{HEADER_SIZE, is_rom};

    #[test]
    fn fields_lie_at_their_published_offsets() {
        let mut cartridge = Cartridge::new("DEMO", "CWDE");
        cartridge.banner = vec![1, 0];
        let rom = cartridge.write().unwrap();
        assert_eq!(&rom[..0x12], b"DEMO\0\0\0\0\0\0\0\0CWDE00");
        assert_eq!(&rom[0x20..0x30], b"\0\x40\0\0\0\0\0\x02\0\0\0\x02\x04\0\0\0");
        assert_eq!(&rom[0x68..0x6C], b"\0\x46\0\0");
        assert_eq!(rom[0x80..0x84], (rom.len() as u32).to_le_bytes());
        assert!(Header::read(&rom).unwrap().has_right_crc(&rom));
    }

    #[test]
    fn a_stale_checksum_is_still_a_rom_but_filler_is_not() {
        let mut rom = Cartridge::new("DEMO", "CWDE").write().unwrap();
        rom[0] = b'H';
        assert!(is_rom(&rom) && !Header::read(&rom).unwrap().has_right_crc(&rom));
        assert!([0, 2, 0xFF].iter().all(|&fill| !is_rom(&[fill; HEADER_SIZE])));
    }
}
