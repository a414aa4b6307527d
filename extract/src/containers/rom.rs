//! The members of a cartridge dump.

use std::collections::HashMap;

use cartwheel_core::{Error, Result};
use cartwheel_library::Format;
use cartwheel_nitro::file_table::FileTable;
use cartwheel_nitro::rom::{HEADER_SIZE, Header, Overlay, Span, banner_size, unpack_arm9};

use super::{Member, report_losses};
use crate::Entry;
use crate::opener::Opener;

/// The folder for all that has no name in the cartridge's own file system.
const SYSTEM: &str = "_system";

/// More than the tables of the 61440 files that a cartridge can hold.
const LARGEST_TABLE: usize = 16 << 20;

pub(crate) fn members(rom: &mut Entry, opener: &Opener) -> Result<Vec<Member>> {
    let blob = rom.content.clone();
    let head = blob.read_at(0, HEADER_SIZE)?;
    let header = Header::read(&head)?;
    if !header.has_right_crc(&head) {
        rom.warnings.push("the header's checksum is stale, as it often is in a hack");
    }
    if blob.len() < u64::from(header.used_size) {
        let (used, len) = (header.used_size, blob.len());
        rom.warnings.push(format!("the header gives {used} bytes, but there are {len}"));
    }
    let system = |name: &str, range| Member::within(&blob, &format!("{SYSTEM}/{name}"), range);

    let mut arm9 = system("arm9.bin", header.arm9.range());
    unpack_program(&mut arm9.entry, opener, |bytes| unpack_arm9(bytes, header.arm9.load_address))?;
    // A cut header would be taken for a cut cartridge, with a cut header of its own.
    let whole_header =
        (head.len() == HEADER_SIZE).then(|| system("header.bin", 0..HEADER_SIZE as u64));
    let programs = [arm9, system("arm7.bin", header.arm7.range())];
    let mut members: Vec<_> = whole_header.into_iter().chain(programs).collect();
    if header.banner_offset != 0 {
        let start = u64::from(header.banner_offset);
        let size = banner_size(&blob.read_at(start, 2)?);
        let mut banner = system("banner.bnr", start..start + size.unwrap_or(0x840) as u64);
        // Its place vouches for it even when its checksum is stale.
        if size.is_some() {
            banner.entry.format = Format::Bnr;
        }
        members.push(banner);
    }

    let mut overlays = HashMap::new();
    for (processor, span) in [("arm9", header.arm9_overlays), ("arm7", header.arm7_overlays)] {
        if span.size != 0 {
            members.push(system(&format!("{processor}_overlays.bin"), span.range()));
            let table = Overlay::read_table(&read_table(rom, span, "an overlay table")?)?;
            overlays
                .extend(table.into_iter().map(|overlay| (overlay.file_id, (processor, overlay))));
        }
    }

    let allocations = read_table(rom, header.allocations, "the allocation table")?;
    let table = FileTable::read(&allocations, &read_table(rom, header.names, "the name table")?, 0);
    let damage = table.damage.map(|error| error.shifted(header.names.offset.into()));
    rom.error = rom.error.take().or(damage);
    for (id, file) in (0..).zip(table.files) {
        members.push(match (file.path, overlays.get(&id)) {
            (Some(path), _) => Member::within(&blob, &path, file.range),
            (None, Some((processor, overlay))) => {
                let name = format!("{processor}_overlays/{:04}.bin", overlay.id);
                let mut member = system(&name, file.range);
                unpack_program(&mut member.entry, opener, |bytes| overlay.unpack(bytes))?;
                member
            }
            (None, None) if file.range.start == file.range.end => continue,
            (None, None) => system(&format!("unnamed/{id:04}"), file.range).nameless(),
        });
    }
    report_losses(rom, &members);
    Ok(members)
}

/// As much of a table as is there. If that is not all of it, the cartridge has failed.
fn read_table(rom: &mut Entry, span: Span, what: &str) -> Result<Vec<u8>> {
    let table = rom.content.read_at(span.offset.into(), LARGEST_TABLE.min(span.size as usize))?;
    if table.len() < span.size as usize {
        let message = format!("{what} needs {} bytes, but only {} remain", span.size, table.len());
        rom.error.get_or_insert(Error::malformed(span.offset as usize, message));
    }
    Ok(table.into_owned())
}

fn unpack_program(
    program: &mut Entry,
    opener: &Opener,
    unpack: impl FnOnce(&[u8]) -> Result<Option<Vec<u8>>>,
) -> Result<()> {
    if program.error.is_some() {
        return Ok(());
    }
    opener.charge(program.stored.len())?;
    match program.stored.read().and_then(|bytes| unpack(&bytes)) {
        Ok(Some(bytes)) => {
            opener.charge(bytes.len() as u64)?;
            program.content = opener.spool.keep(bytes)?;
            program.format = Format::Blz;
            program.compression.push(Format::Blz);
        }
        Ok(None) => {}
        // Hacks store a program unpacked and leave the mark.
        Err(error) => program
            .warnings
            .push(format!("it is marked as compressed, but is left as stored: {error}")),
    }
    Ok(())
}
