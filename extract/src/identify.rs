//! Takes compression off a file, settles its format, and decides between failed and unknown.

use std::io::BufRead;

use cartwheel_core::{Error, Result, limits};
use cartwheel_library::Format;
use cartwheel_nitro::compression::{Header, Method};

use crate::containers::disc;
use crate::detect::{Claim, HEAD_SIZE, Signature, by_content, magic, signature};
use crate::opener::Opener;
use crate::{Blob, Entry, psx, scan};

/// The most filler that may follow a stream which has nothing else to show that it is one.
const MOST_PADDING: usize = 32;

/// Shorter streams unpack cleanly by chance.
const FEWEST_BYTES: usize = 32;

/// Sets the entry's `format`, `compression` and `content`. It may set an `error` and go on, so
/// that what survives of a container is still opened.
pub(crate) fn identify(entry: &mut Entry, opener: &Opener) -> Result<()> {
    if entry.format == Format::Cue {
        return Ok(());
    }
    let mut claim = Claim::of(&entry.name);
    loop {
        let content = entry.content.clone();
        let head = content.read_at(0, HEAD_SIZE)?;
        // A stored zip may have a disc's descriptor where a disc would.
        let by_content = by_content(&head, content.len());
        let archive = by_content.filter(|format| format.is_container());
        let format = match archive.or(disc::detect(&content)?) {
            None => psx::detect(&content, &head, claim.format)?,
            container => container,
        };
        if let Some(format) = format.or(by_content).or(loose_audio(entry)) {
            entry.format = format;
            return Ok(());
        }
        if !unpack(entry, &head, claim, opener)? {
            return go_by_name(entry, &head, claim, opener);
        }
        limits::check(entry.compression.len(), limits::NESTING, "layers of compression")?;
        claim.is_compressed = false;
    }
}

/// CD audio has no header, so a track that was extracted earlier is known by its name.
fn loose_audio(entry: &Entry) -> Option<Format> {
    (entry.name.ends_with(".cdda") && !entry.name.starts_with("._")).then_some(Format::Cdda)
}

/// Takes off one layer of compression, if there is good evidence of one.
fn unpack(entry: &mut Entry, head: &[u8], claim: Claim, opener: &Opener) -> Result<bool> {
    let Ok(header) = Header::read(head) else { return Ok(false) };
    let is_declared = claim.is_compressed || header.has_prefix;
    // A disc's files are large, and its games have other kinds of compression.
    let is_worth_trying =
        entry.first_sector.is_none() && entry.content.len() <= limits::FILE_BYTES as u64;
    if !is_declared && !is_worth_trying {
        return Ok(false);
    }
    let packed = entry.content.read()?;
    let mut bytes = Vec::new();
    let stream_end = header.unpack(&packed, &mut bytes);
    opener.charge(bytes.len() as u64)?;
    let is_compressed = is_declared
        || by_content(&bytes, header.size as u64).is_some()
        || stream_end.as_ref().is_ok_and(|&end| is_convincing(&packed, end, bytes.len(), claim));
    if !is_compressed {
        return Ok(false);
    }
    if let Err(error) = stream_end {
        entry.error.get_or_insert(error);
    }
    entry.format = match header.method {
        Method::Lz10 => Format::Lz10,
        Method::Lz11 => Format::Lz11,
        Method::Huffman4 | Method::Huffman8 => Format::Huffman,
        Method::Rle => Format::Rle,
    };
    entry.compression.push(entry.format);
    entry.content = opener.spool.keep(bytes)?;
    Ok(true)
}

/// Whether a clean stream of unknown content fills its file, and saves space as a real one would.
fn is_convincing(file: &[u8], stream_end: usize, unpacked_size: usize, claim: Claim) -> bool {
    let rest = &file[stream_end..];
    let is_filler = |fill: u8| rest.len() <= MOST_PADDING && rest.iter().all(|&byte| byte == fill);
    let saves_space = unpacked_size >= FEWEST_BYTES && unpacked_size > file.len();
    let has_known_name = claim.format.is_some() && unpacked_size > 0;
    (rest.len() < 4 || is_filler(0) || is_filler(0xFF)) && (saves_space || has_known_name)
}

/// Judges a file whose content says nothing by what its name promises.
fn go_by_name(entry: &mut Entry, head: &[u8], claim: Claim, opener: &Opener) -> Result<()> {
    let expected = match claim.format {
        Some(format) => format!("{format} data"),
        None if claim.is_compressed => "compressed data".to_owned(),
        None => return Ok(()),
    };
    if entry.error.is_none() && is_zero_filled(&entry.content)? {
        entry.warnings.push(format!("its name promises {expected}, but it holds only zeros"));
        return Ok(());
    }
    let found = match &head[..head.len().min(8)] {
        [] => "it is empty".to_owned(),
        start => format!("it starts with \"{}\"", start.escape_ascii()),
    };
    let complaint = format!("its name promises {expected}, but {found}");
    match claim.format.map(|format| (format, signature(format))) {
        // Their readers say what is wrong with them.
        Some((format, Signature::Name(_)) | (format @ Format::Kcl, _)) => entry.format = format,
        Some((format, _))
            if claim.is_compressed || is_damaged(format, head, entry.content.len())
                // A game may wrap a file in a header of its own.
                || owns_its_extension(format) && scan::members(entry, opener)?.is_empty() =>
        {
            entry.format = format;
            return Err(Error::malformed(0, complaint));
        }
        // Other programs, and games with formats of their own, use the same extensions.
        Some(_) => entry.warnings.push(complaint),
        None => return Err(Error::malformed(0, complaint)),
    }
    Ok(())
}

/// Whether no other program's files are named as `format`.
fn owns_its_extension(format: Format) -> bool {
    match signature(format) {
        Signature::Nitro(_) => format != Format::Strm,
        _ => format == Format::Nkm,
    }
}

/// Whether a file that is named as `format` but not recognised must be a damaged one.
fn is_damaged(format: Format, head: &[u8], len: u64) -> bool {
    let has_nitro_header = || {
        matches!(head.get(4..6), Some(b"\xFF\xFE"))
            && head.get(8..12) == Some(&(len as u32).to_le_bytes())
    };
    match format {
        Format::Zip | Format::SevenZip | Format::Nds | Format::Narc | Format::Chd => true,
        // What follows the magic tells these from other programs' files with their extensions.
        Format::Spa if head.get(4..8) == Some(b"12_1") => true,
        Format::Bmg if head.get(4..8) == Some(b"bmg1") => true,
        Format::Bnr => head.is_empty() || cartwheel_nitro::rom::banner_size(head).is_some(),
        _ => magic(format).is_some_and(|magic| magic.starts_with(head)) || has_nitro_header(),
    }
}

pub(crate) fn is_zero_filled(blob: &Blob) -> Result<bool> {
    let mut reader = blob.reader();
    loop {
        let chunk = reader.fill_buf()?;
        let count = chunk.len();
        if count == 0 || chunk.iter().any(|&byte| byte != 0) {
            return Ok(count == 0 && !blob.is_empty());
        }
        reader.consume(count);
    }
}
