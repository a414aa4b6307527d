//! NARC, the archive that games keep their files in.
//!
//! ```
//! use cartwheel_core::Warnings;
//! use cartwheel_nitro::narc;
//!
//! let archive = narc::write(&[("MapObj/note.txt", b"hello")])?;
//! let table = narc::read(&archive, &mut Warnings::new())?;
//! assert_eq!(table.files[0].path.as_deref(), Some("MapObj/note.txt"));
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

use std::collections::BTreeMap;

use cartwheel_core::{Error, Reader, Result, Warnings, Writer, limits, narrow};

use crate::file_table::{ALLOCATION_SIZE, FileTable, allocate, write_names};

const HEADER_SIZE: usize = 16;
const CHUNK_HEADER_SIZE: usize = 8;
const ALIGNMENT: usize = 4;

/// Lists an archive's files. Those of a cut archive have ranges that pass its end.
pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<FileTable> {
    let mut reader = Reader::new(bytes);
    reader.expect(b"NARC", "the magic")?;
    reader.skip(4, "the byte order and version")?;
    let declared_size = reader.size32("the archive's size")?;
    reader.skip(4, "the header's size and chunk count")?;

    let mut allocations = chunk(&mut reader, b"BTAF", "the allocation table")?;
    let count = allocations.size16("the number of files")?;
    allocations.skip(2, "the allocation table's padding")?;
    let allocations = allocations.bytes(count * ALLOCATION_SIZE, "the allocation table")?;
    let names = chunk(&mut reader, b"BTNF", "the name table")?;
    reader.expect(b"GMIF", "the data's tag")?;
    reader.skip(4, "the data's size")?;

    let mut table = FileTable::read(allocations, names.rest(), reader.file_offset() as u64);
    table.damage = table.damage.map(|error| error.shifted(names.file_offset() as u64));
    if declared_size != bytes.len() {
        let size = bytes.len();
        warnings.push(format!("the header gives {declared_size} bytes, but there are {size}"));
    }
    Ok(table)
}

fn chunk<'a>(reader: &mut Reader<'a>, tag: &[u8], what: &str) -> Result<Reader<'a>> {
    reader.expect(tag, &format!("{what}'s tag"))?;
    let size = reader.size32(what)?;
    reader.take(size.saturating_sub(CHUNK_HEADER_SIZE), what)
}

/// A copy of an archive in which some files, by id, have other bytes. Names and order stay.
pub fn replace(archive: &[u8], files: &BTreeMap<usize, Vec<u8>>) -> Result<Vec<u8>> {
    let table = read(archive, &mut Warnings::new())?;
    let mut reader = Reader::new(archive).at(HEADER_SIZE, "the chunks")?;
    chunk(&mut reader, b"BTAF", "the allocation table")?;
    chunk(&mut reader, b"BTNF", "the name table")?;
    let (data_chunk, mut data, mut copy) = (reader.file_offset(), Writer::new(), Writer::new());
    copy.bytes(&archive[..data_chunk + CHUNK_HEADER_SIZE]);
    for (id, file) in table.files.iter().enumerate() {
        let stored = archive.get(file.range.start as usize..file.range.end as usize);
        let bytes = files.get(&id).map(Vec::as_slice).or(stored);
        let bytes =
            bytes.ok_or_else(|| Error::malformed(archive.len(), format!("file {id} is cut")))?;
        // Files may share their bytes, and each gets its own.
        limits::check(data.position() + bytes.len(), limits::FILE_BYTES, "bytes in an archive")?;
        let record = HEADER_SIZE + CHUNK_HEADER_SIZE + size_of::<u32>() + id * ALLOCATION_SIZE;
        copy.put_at(record, allocate(&mut data, bytes, ALIGNMENT)?);
    }
    let size: u32 = narrow(
        copy.bytes(data.align(ALIGNMENT, 0xFF).as_slice()).position(),
        "the archive's size",
    )?;
    copy.put_at(8, size).put_at(data_chunk + 4, size - data_chunk as u32);
    Ok(copy.finish())
}

/// Builds an archive from paths, with `/` between the names, and their bytes.
pub fn write(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Vec<u8>> {
    let (names, order) = write_names(files.iter().map(|(path, _)| path.as_ref()))?;
    let (mut allocations, mut data) = (Writer::new(), Writer::new());
    allocations.put([narrow::<u16>(files.len(), "the number of files")?, 0]);
    for position in order {
        allocations.put(allocate(&mut data, files[position].1.as_ref(), ALIGNMENT)?);
    }

    let mut archive = Writer::new();
    archive.bytes(b"NARC").put([0xFFFE_u16, 0x0100]).put(0_u32).put([HEADER_SIZE as u16, 3]);
    let bodies = [allocations.as_slice(), &names, data.as_slice()];
    for (tag, body) in [b"BTAF", b"BTNF", b"GMIF"].into_iter().zip(bodies) {
        let size = CHUNK_HEADER_SIZE + body.len().next_multiple_of(ALIGNMENT);
        archive.bytes(tag).put(narrow::<u32>(size, "a chunk's size")?);
        archive.bytes(body).align(ALIGNMENT, 0xFF);
    }
    let size: u32 = narrow(archive.position(), "the archive's size")?;
    archive.put_at(8, size);
    Ok(archive.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMELESS: &[u8] = b"NARC\xFE\xFF\0\x01\0\0\0\0\x10\0\x03\0\
        BTAF\x14\0\0\0\x01\0\0\0\x01\0\0\0\x03\0\0\0\
        BTNF\x10\0\0\0\x04\0\0\0\0\0\x01\0\
        GMIF\x0C\0\0\0.hi.";

    #[test]
    fn a_nameless_archive_with_a_wrong_size_is_read_with_a_warning() {
        let mut warnings = Warnings::new();
        let table = read(NAMELESS, &mut warnings).unwrap();
        assert_eq!((&table.files[0].path, &table.files[0].range), (&None, &(61..63)));
        assert_eq!(warnings.as_slice(), ["the header gives 0 bytes, but there are 64"]);
    }

    #[test]
    fn a_cut_in_the_tables_is_an_error() {
        (0..60).for_each(|end| assert!(read(&NAMELESS[..end], &mut Warnings::new()).is_err()));
    }
}
