//! The compression of a cartridge's programs.

use binrw::BinRead;
use bitfield_struct::bitfield;
use cartwheel_core::{Error, Reader, Result};

use crate::compression::backward;

/// What ends the start-up parameters of a program built with the official tools.
const PARAMETERS_MARK: &[u8] = b"\x21\x06\xC0\xDE\xDE\xC0\x06\x21";

/// How far before the mark the address of the compressed part's end lies.
const PACKED_END_DISTANCE: usize = 8;

const OVERLAY_RECORD_SIZE: usize = 32;

/// Unpacks the main program, or gives `None` if it is not compressed.
pub fn unpack_arm9(program: &[u8], load_address: u32) -> Result<Option<Vec<u8>>> {
    let mark = program.windows(PARAMETERS_MARK.len()).position(|bytes| bytes == PARAMETERS_MARK);
    let Some(field) = mark.and_then(|mark| mark.checked_sub(PACKED_END_DISTANCE)) else {
        return Ok(None);
    };
    let end_address = Reader::new(&program[field..]).u32("the compressed part's end")?;
    if end_address == 0 {
        return Ok(None);
    }
    let (packed, tail) = program
        .split_at_checked(end_address.wrapping_sub(load_address) as usize)
        .ok_or_else(|| Error::malformed(field, "the compressed part ends outside the program"))?;
    let mut unpacked = backward::decompress(packed)?;
    unpacked.extend_from_slice(tail);
    Ok(Some(unpacked))
}

/// A part of a program that is loaded when it is needed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, BinRead)]
#[non_exhaustive]
pub struct Overlay {
    /// Its number in the program.
    pub id: u32,
    /// Its place in the allocation table.
    #[br(pad_before = 0x14)]
    pub file_id: u32,
    #[br(map = Storage::from_bits)]
    storage: Storage,
}

#[bitfield(u32)]
#[derive(PartialEq, Eq)]
struct Storage {
    #[bits(24)]
    packed_size: usize,
    is_compressed: bool,
    #[bits(7)]
    __: u8,
}

impl Overlay {
    /// Reads an overlay table.
    pub fn read_table(table: &[u8]) -> Result<Vec<Self>> {
        Reader::new(table).list(table.len() / OVERLAY_RECORD_SIZE, "an overlay's record")
    }

    /// Unpacks the overlay's file, or gives `None` if it is not compressed.
    pub fn unpack(&self, file: &[u8]) -> Result<Option<Vec<u8>>> {
        let packed = file.get(..self.storage.packed_size()).unwrap_or(file);
        self.storage.is_compressed().then(|| backward::decompress(packed)).transpose()
    }
}
