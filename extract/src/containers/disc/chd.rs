//! The tracks of a CHD image, which is unpacked once into the temporary file.

use std::io::{Read, Seek};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cartwheel_core::{Error, ErrorKind, Result, limits};
use cartwheel_psx::cue::{MOST_TRACKS, TrackKind};
use cartwheel_psx::sector::SectorSize;
use chd::Chd;
use chd::header::Header;
use chd::map::{CompressionTypeLegacy, CompressionTypeV5, MapEntry};
use chd::metadata::MetadataTag;
use rayon::prelude::*;

use super::track::{Track, View};
use crate::opener::Opener;
use crate::{Blob, Entry};

/// A sector and its subchannels.
const FRAME_BYTES: usize = 2448;
/// Tracks are padded to a multiple of this many frames.
const TRACK_FRAMES: u32 = 4;
/// More than a disc of 99 minutes has.
const MOST_FRAMES: usize = 1 << 19;
const LARGEST_HUNK: usize = 1 << 20;
/// What one thread unpacks at a time.
const PIECE_BYTES: usize = LARGEST_HUNK;
const TRACK_TAGS: [&[u8; 4]; 2] = [b"CHT2", b"CHTR"];
const MOST_TAGS: usize = 1024;

pub(super) fn tracks(image: &Entry, opener: &Opener) -> Result<Vec<Track>> {
    let mut source = image.content.unbuffered();
    let header = guarded(|| Header::try_read_header(&mut source))?;
    if header.has_parent() {
        return Err(unsupported("it holds only its differences from another CHD"));
    }
    let (hunk_bytes, hunks) = (header.hunk_size() as usize, header.hunk_count());
    if hunk_bytes == 0 || !hunk_bytes.is_multiple_of(FRAME_BYTES) {
        return Err(unsupported("it is the image of a hard disk or a DVD, and not of a CD"));
    }
    limits::check(hunk_bytes, LARGEST_HUNK, "bytes in a hunk")?;
    limits::check(
        (hunks as usize).saturating_mul(hunk_bytes / FRAME_BYTES),
        MOST_FRAMES,
        "sectors",
    )?;
    check_map_length(&header, &image.content)?;
    let open = || guarded(|| Chd::open(image.content.unbuffered(), None));
    let descriptions = descriptions(&mut open()?)?;

    let piece_hunks = (PIECE_BYTES / hunk_bytes) as u32;
    let firsts: Vec<u32> = (0..hunks).step_by(piece_hunks as usize).collect();
    let pieces = firsts.into_par_iter().map_init(open, |chd, first| {
        let chd = chd.as_mut().map_err(|error| error.clone())?;
        let (bytes, holes) = unpack(chd, first..hunks.min(first + piece_hunks));
        Ok((opener.spool.write_out(&mut bytes.as_slice(), bytes.len() as u64)?, holes))
    });
    let (pieces, holes): (Vec<Blob>, Vec<Vec<_>>) =
        pieces.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    divide(&Blob::joined(pieces), &holes.concat(), &descriptions)
}

/// The crate reserves what the map's header asks for, and a cut image has lost its map.
fn check_map_length(header: &Header, image: &Blob) -> Result<()> {
    let (Header::V5Header(v5), true) = (header, header.is_compressed()) else { return Ok(()) };
    let stated = image.read_at(v5.map_offset, 4)?.first_chunk().copied().map(u32::from_be_bytes);
    if stated.is_none_or(|length| v5.map_offset + u64::from(length) > image.len()) {
        let message = "it is cut, and nothing can be read without the map at its end";
        return Err(Error::new(ErrorKind::Malformed, message).at(image.len()));
    }
    Ok(())
}

/// Each track's line of text, such as `TRACK:1 TYPE:MODE2_RAW SUBTYPE:NONE FRAMES:1313`.
fn descriptions(chd: &mut Chd<impl Read + Seek>) -> Result<Vec<String>> {
    let tags = guarded(|| chd.metadata_refs().take(MOST_TAGS).collect::<chd::Result<Vec<_>>>())?;
    let tracks = tags.iter().filter(|tag| TRACK_TAGS.contains(&&tag.metatag().to_be_bytes()));
    let text = |tag: &chd::metadata::MetadataRef| {
        let value = guarded(|| tag.read(chd.inner()))?.value;
        Ok(value.iter().take(256).take_while(|&&byte| byte != 0).map(|&b| char::from(b)).collect())
    };
    let lines = tracks.take(MOST_TRACKS).map(text).collect::<Result<Vec<String>>>()?;
    if lines.is_empty() {
        return Err(unsupported("it has no list of CD tracks that Cartwheel reads"));
    }
    Ok(lines)
}

/// The bytes of some hunks, and the frames of those that are damaged.
fn unpack(chd: &mut Chd<impl Read + Seek>, hunks: Range<u32>) -> (Vec<u8>, Vec<Range<u32>>) {
    let hunk_bytes = chd.header().hunk_size() as usize;
    let frames = (hunk_bytes / FRAME_BYTES) as u32;
    let (mut bytes, mut packed) = (vec![0; hunks.len() * hunk_bytes], Vec::new());
    let mut holes: Vec<Range<u32>> = Vec::new();
    for (number, hunk) in hunks.zip(bytes.chunks_mut(hunk_bytes)) {
        let original = original_of(chd, number);
        let read = |original| guarded(|| chd.hunk(original)?.read_hunk_in(&mut packed, hunk)).ok();
        // A stored hunk that the file's end cuts short is no error to the crate.
        if original.and_then(read) != Some(hunk_bytes) {
            hunk.fill(0);
            let start = holes.pop_if(|hole| hole.end == number * frames).map(|hole| hole.start);
            holes.push(start.unwrap_or(number * frames)..(number + 1) * frames);
        }
    }
    (bytes, holes)
}

/// The hunk that stores this one's bytes. The crate would follow a loop of copies without end.
fn original_of(chd: &Chd<impl Read + Seek>, mut number: u32) -> Option<u32> {
    for _ in 0..limits::NESTING {
        let copied = match chd.map().get_entry(number as usize)? {
            MapEntry::V5Compressed(entry) => {
                matches!(entry.hunk_type(), Ok(CompressionTypeV5::CompressionSelf))
                    .then(|| entry.block_offset())
            }
            MapEntry::LegacyEntry(entry) => {
                matches!(entry.hunk_type(), Ok(CompressionTypeLegacy::SelfHunk))
                    .then(|| entry.block_offset())
            }
            MapEntry::V5Uncompressed(_) => None,
        };
        let Some(copied) = copied else { return Some(number) };
        number = copied.try_into().ok()?;
    }
    None
}

fn divide(frames: &Blob, holes: &[Range<u32>], descriptions: &[String]) -> Result<Vec<Track>> {
    let (mut tracks, mut frame, mut lba) = (Vec::new(), 0, 0);
    for (number, line) in (1..).zip(descriptions) {
        let field = |name| line.split(' ').find_map(|word| word.strip_prefix(name)).unwrap_or("");
        let count = |name| field(name).parse::<u32>().unwrap_or(0).min(MOST_FRAMES as u32);
        let (kind, view) = match field("TYPE:") {
            "AUDIO" => (TrackKind::Audio, View::Swapped),
            "MODE1_RAW" | "MODE2_RAW" => data(SectorSize::Raw),
            "MODE2" | "MODE2_FORM_MIX" => data(SectorSize::Mode2),
            "MODE1" | "MODE2_FORM1" => data(SectorSize::Data),
            other => return Err(unsupported(&format!("track {number} is of type {other:?}"))),
        };
        let stored_gap = if field("PGTYPE:").starts_with('V') { count("PREGAP:") } else { 0 };
        let (start, end) = (frame + stored_gap.min(count("FRAMES:")), frame + count("FRAMES:"));
        let show = |range: Range<u32>| {
            let offset = |frame| u64::from(frame) * FRAME_BYTES as u64;
            view.of(frames.slice(offset(range.start)..offset(range.end)), FRAME_BYTES)
        };
        lba += if number == 1 { 0 } else { count("PREGAP:") };
        let mut track = Track::new(number, kind, lba, show(start..end));
        track.pregap = show(frame..start);
        let inside = holes.iter().filter(|hole| hole.start < end && hole.end > start);
        track.holes = inside.map(|hole| hole.start.max(start) - start..hole.end - start).collect();
        if track.sectors() < end - start {
            let message = format!("track {number} is longer than the image");
            track.loss = Some(Error::malformed(track.bytes.len() as usize, message));
        }
        tracks.push(track);
        lba += end - start + count("POSTGAP:");
        frame = end.next_multiple_of(TRACK_FRAMES);
    }
    Ok(tracks)
}

fn data(size: SectorSize) -> (TrackKind, View) {
    (TrackKind::Data(size), View::Start(size.bytes()))
}

fn unsupported(why: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("{why}; unpack it with chdman"))
}

/// Calls the crate, whose decoders trust some lengths in a damaged image.
fn guarded<T>(call: impl FnOnce() -> chd::Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(chd::Error::InvalidData));
    outcome
        .map_err(|error| Error::new(ErrorKind::Malformed, format!("it is cut or damaged: {error}")))
}
