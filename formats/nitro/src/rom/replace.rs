//! Changes some files of a cartridge, and moves nothing else.

use std::collections::BTreeMap;

use cartwheel_core::{Error, Reader, Result, Writer, narrow};

use super::write::{BLOCK, capacity_shift};
use super::{CRC_OFFSET, Header, Span, crc16};
use crate::file_table::{ALLOCATION_SIZE, FileTable, allocate};

const CAPACITY_OFFSET: usize = 0x14;
const USED_SIZE_OFFSET: usize = 0x80;
/// Download Play's signature follows the used part.
const SIGNATURE_MARK: &[u8] = b"ac";
const SIGNATURE_BYTES: usize = 0x88;

/// A cartridge's files.
pub fn files(rom: &[u8]) -> Result<FileTable> {
    let header = Header::read(rom)?;
    let table = |span: Span, what| {
        Reader::new(rom).at(span.offset as usize, what)?.bytes(span.size as usize, what)
    };
    Ok(FileTable::read(
        table(header.allocations, "the allocation table")?,
        table(header.names, "the name table")?,
        0,
    ))
}

/// A copy of a cartridge in which some files, by id, have other bytes. One that no longer fits its
/// place goes after everything else.
pub fn replace(rom: &[u8], replacements: &BTreeMap<usize, Vec<u8>>) -> Result<Vec<u8>> {
    let (header, table) = (Header::read(rom)?, files(rom)?.files);
    let used = header.used_size as usize;
    let signature =
        rom.get(used..used + SIGNATURE_BYTES).filter(|it| it.starts_with(SIGNATURE_MARK));
    // A hack's header may be stale, and a DSi's part is not counted in it.
    let filler = rom.last().copied().filter(|byte| [0, 0xFF].contains(byte)).unwrap_or(0xFF);
    let written = rom.iter().rposition(|&byte| byte != filler).map_or(0, |last| last + 1);
    let ends = table
        .iter()
        .map(|file| file.range.end as usize)
        .chain([written, used + signature.map_or(0, <[u8]>::len)]);
    let end = ends.max().unwrap_or(0).min(rom.len());

    let mut copy = Writer::new();
    copy.bytes(&rom[..end]);
    for (&id, bytes) in replacements {
        let own = table
            .get(id)
            .ok_or_else(|| Error::invalid_value(format!("there is no file {id}")))?
            .range
            .clone();
        let overlaps = table
            .iter()
            .filter(|other| other.range.start < own.end && own.start < other.range.end)
            .count();
        let range = if overlaps == 1
            && own.end <= end as u64
            && bytes.len() as u64 <= own.end - own.start
        {
            copy.put_at(own.start as usize, &bytes[..]);
            [own.start as u32, own.start as u32 + bytes.len() as u32]
        } else {
            allocate(&mut copy, bytes, BLOCK)?
        };
        copy.put_at(header.allocations.offset as usize + id * ALLOCATION_SIZE, range);
    }
    if copy.position() > end {
        let used: u32 = narrow(copy.align(4, 0xFF).position(), "the cartridge's size")?;
        let size = copy.bytes(signature.unwrap_or_default()).position();
        let capacity = header.capacity_shift.max(capacity_shift(size));
        let crc = crc16(
            &copy.put_at(USED_SIZE_OFFSET, used).put_at(CAPACITY_OFFSET, capacity).as_slice()
                [..CRC_OFFSET],
        );
        copy.put_at(CRC_OFFSET, crc);
    }
    let mut copy = copy.finish();
    copy.resize(copy.len().max(rom.len()), filler);
    Ok(copy)
}
