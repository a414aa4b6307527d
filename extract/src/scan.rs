//! Finds TIMs, and Nitro files plain or LZ-compressed, inside a file of unknown format.
//!
//! An LZ stream cannot shorten its first four bytes, so a compressed file shows its magic too, a
//! few bytes after its header. One search for magics therefore finds both.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use cartwheel_core::{Reader, Result, limits};
use cartwheel_library::Format;
use cartwheel_nitro::compression::{Header, Method};
use cartwheel_psx::tim;

use crate::blob::CHUNK;
use crate::containers::Member;
use crate::detect::magic;
use crate::opener::Opener;
use crate::{Blob, Entry, psx};

const MAGIC_SIZE: usize = 4;

/// Enough of a file to hold any header that gives its size.
const HEAD_SIZE: usize = 0x60;

/// How far before the magic an LZ file may start: 5 bytes of header and flags, after a long size
/// or the `LZ77` prefix or both.
const LZ_LEADS: [u64; 3] = [13, 9, 5];

/// What false candidates may cost before the search is given up, in bytes read per byte of file.
const EFFORT_PER_BYTE: u64 = 64;
const EFFORT_PER_FILE: u64 = 64 << 20;

/// What the few small reads for one false candidate count as.
const EFFORT_PER_CANDIDATE: u64 = 16 << 10;

static SOUGHT: LazyLock<(Vec<Format>, AhoCorasick)> = LazyLock::new(|| {
    let formats = Format::ALL.iter().filter(|&&format| format != Format::SevenZip);
    let (formats, magics): (Vec<Format>, Vec<&[u8]>) = formats
        .filter_map(|&format| Some((format, &magic(format)?[..MAGIC_SIZE])))
        .chain([(Format::Tim, &tim::MAGIC[..])])
        .unzip();
    let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(magics);
    (formats, searcher.expect("a few short patterns fit an automaton"))
});

/// Searches all of an unknown file, or what follows the declared end of a known one.
pub(crate) fn members(entry: &mut Entry, opener: &Opener) -> Result<Vec<Member>> {
    let (formats, searcher) = &*SOUGHT;
    let blob = &entry.content;
    let is_unknown = matches!(entry.format, Format::Unknown | Format::PsExe)
        || entry.compression.contains(&entry.format);
    let free_from = if is_unknown { 0 } else { measure(blob, entry.format).unwrap_or(blob.len()) };
    let mut scan = Scan { blob, opener, free_from, effort: 0 };
    let (mut members, mut media) = (Vec::new(), 0);
    for window_start in (free_from..blob.len()).step_by(CHUNK) {
        let window = blob.read_at(window_start, CHUNK + MAGIC_SIZE - 1)?;
        media += psx::count_media(&window);
        let mut position = 0;
        while let Some(hit) = searcher.find(&window[position..]) {
            let offset = window_start + (position + hit.start()) as u64;
            position += hit.start() + 1;
            let found = match formats[hit.pattern()] {
                Format::Tim => scan.tim_at(offset, &window[position - 1..]),
                format => scan.file_at(offset, format)?,
            };
            if let Some((start, end)) = found {
                members
                    .push(Member::within(blob, &format!("{start:#010x}"), start..end).nameless());
                scan.free_from = end;
            }
            if scan.effort > EFFORT_PER_FILE + EFFORT_PER_BYTE * blob.len() {
                entry
                    .warnings
                    .push(format!("the search for files in it was given up at {offset:#x}"));
                return Ok(members);
            }
        }
    }
    // A disc has already said so of its own files.
    if media > 0 && entry.media == Default::default() && entry.first_sector.is_none() {
        let remark = "of its sectors look like video or sound, and were not decoded";
        entry.warnings.push(format!("{media} {remark}"));
    }
    Ok(members)
}

struct Scan<'a> {
    blob: &'a Blob,
    opener: &'a Opener<'a>,
    /// The end of the last find. What lies inside a find is its own business.
    free_from: u64,
    effort: u64,
}

impl Scan<'_> {
    /// The start and end of the whole file whose magic is at `offset`, if there is one.
    fn file_at(&mut self, offset: u64, format: Format) -> Result<Option<(u64, u64)>> {
        if offset < self.free_from {
            return Ok(None);
        }
        for lead in LZ_LEADS {
            if let Some(start) = offset.checked_sub(lead).filter(|&start| start >= self.free_from)
                && let Some(length) = self.packed_length(start, lead, format)?
            {
                return Ok(Some((start, start + length)));
            }
        }
        let rest = self.blob.slice(offset..u64::MAX);
        let length = measure(&rest, format);
        if length.is_none() {
            self.effort += EFFORT_PER_CANDIDATE;
        }
        Ok(length.map(|length| (offset, offset + length)))
    }

    /// The same for a TIM. Its magic is a common number, so a false one must cost little.
    fn tim_at(&self, offset: u64, head: &[u8]) -> Option<(u64, u64)> {
        let rest = (offset >= self.free_from).then(|| self.blob.slice(offset..u64::MAX))?;
        Some((offset, offset + psx::tim_length(&rest, head)?))
    }

    fn packed_length(&mut self, start: u64, lead: u64, format: Format) -> Result<Option<u64>> {
        let head = self.blob.read_at(start, lead as usize)?;
        let Ok(header) = Header::read(&head) else { return Ok(None) };
        let is_lz = matches!(header.method, Method::Lz10 | Method::Lz11);
        // The flags come straight after the header, and make the magic four literals.
        let leads_to_magic =
            Header::read(&head[..head.len() - 5]).is_err() && head[head.len() - 1] < 0x10;
        if !is_lz || !leads_to_magic || header.size > limits::FILE_BYTES / 2 {
            return Ok(None);
        }
        let packed = self.blob.read_at(start, head.len() + header.size + header.size / 8)?;
        let mut bytes = Vec::new();
        let stream_end = header.unpack(&packed, &mut bytes);
        self.opener.charge(bytes.len() as u64)?;
        let length = stream_end.ok().filter(|_| measure(&bytes.into(), format).is_some());
        if length.is_none() {
            self.effort += packed.len() as u64;
        }
        Ok(length.map(|length| length as u64))
    }
}

/// The length of the file that starts `blob`, if its header holds together and it is all there.
fn measure(blob: &Blob, format: Format) -> Option<u64> {
    if format == Format::Tim {
        return psx::tim_length(blob, &[]);
    }
    let (magic, head) = (magic(format)?, blob.read_at(0, HEAD_SIZE).ok()?);
    let head = head.starts_with(magic).then_some(&*head)?;
    let length = match format {
        Format::Spa => spa_length(head),
        Format::Bmg => bmg_length(head, blob.len()),
        Format::Nkm => nkm_length(head, blob),
        _ => nitro_length(head, blob),
    };
    length.filter(|&length| length <= blob.len())
}

fn word(bytes: &[u8], offset: usize) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?).into())
}

fn is_tag(bytes: &[u8]) -> bool {
    let is_tag_byte = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    bytes.first_chunk::<4>().is_some_and(|tag| tag.iter().all(is_tag_byte))
}

/// The standard header must lead to a first block that fits the file.
fn nitro_length(head: &[u8], blob: &Blob) -> Option<u64> {
    let mut reader = Reader::new(head);
    let (_, byte_order, _, length, header_size, blocks): (u32, u16, u16, u32, u16, u16) =
        reader.read("the header").ok()?;
    let first_block = match head {
        [b'B', ..] => word(head, reader.position())?,
        _ => header_size.into(),
    };
    let block = blob.read_at(first_block, 8).ok()?;
    let is_sound = matches!(byte_order, 0xFEFF | 0xFFFE)
        && matches!(header_size, 0x10 | 0x30 | 0x40)
        && blocks > 0
        && is_tag(&block)
        && first_block + 8 <= length.into();
    is_sound.then_some(length.into())
}

fn spa_length(head: &[u8]) -> Option<u64> {
    let (resources, textures) = (word(head, 0x10)?, word(head, 0x14)?);
    let has_version = matches!(head[4..8], [_, _, b'_', b'0'..=b'9']);
    (has_version && word(head, 0x18)? == 0x20 + resources).then_some(0x20 + resources + textures)
}

fn bmg_length(head: &[u8], available: u64) -> Option<u64> {
    let in_either_order =
        |offset| word(head, offset).map(|n| n.min((n as u32).swap_bytes().into()));
    let (length, blocks) = (in_either_order(8)?, in_either_order(12)?);
    // The size counts the last block's padding, which may be missing.
    let length = if length.saturating_sub(available) < 32 { length.min(available) } else { length };
    (length >= 0x28 && (1..16).contains(&blocks) && is_tag(head.get(0x20..)?)).then_some(length)
}

/// A course map stores no size, but its last section is the cameras.
fn nkm_length(head: &[u8], blob: &Blob) -> Option<u64> {
    const CAMERA_SIZE: u64 = 76;
    let header_size = word(head, 4)? >> 16;
    let last = header_size + word(head, (header_size as usize).checked_sub(4)?)?;
    let section = blob.read_at(last, 8).ok()?;
    section.starts_with(b"CAME").then_some(last + 8 + word(&section, 4)? * CAMERA_SIZE)
}
