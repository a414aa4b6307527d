//! Tells the PlayStation's media, whose magics are short, shared or some sectors in.

use cartwheel_core::Result;
use cartwheel_library::Format;
use cartwheel_psx::sector::{DATA_BYTES, RAW_BYTES, SectorSize, Submode};
use cartwheel_psx::stream::{Layout, Medium};
use cartwheel_psx::{bs, seq, spu, tim, tmd, vab, vag};

use crate::Blob;

/// The format of `content`, which starts with `head`. With the `named` format, a magic is enough,
/// so that the reader can say what is wrong with a damaged file.
pub(crate) fn detect(content: &Blob, head: &[u8], named: Option<Format>) -> Result<Option<Format>> {
    let starts_like = |magic: &[u8]| head.starts_with(magic) || magic.starts_with(head);
    let is_as_named = match named {
        Some(Format::Tim) => starts_like(&tim::MAGIC),
        Some(Format::Tmd) => starts_like(&tmd::MAGIC),
        Some(Format::Bs) => matches!(head, [_, _, 0, 0x38, ..]),
        Some(Format::Vag) => starts_like(b"VAGp") || starts_like(b"VAGi"),
        Some(Format::Vab) => starts_like(vab::MAGIC),
        Some(Format::Vh) => starts_like(vab::MAGIC) && vab::header_size(head).is_none(),
        Some(Format::Vb) => spu::looks_like_samples(head) && vab::header_size(head).is_none(),
        Some(Format::Seq | Format::Sep) => seq::MAGIC.starts_with(head),
        Some(Format::Xa | Format::Str) => content.len() < RAW_BYTES as u64 && starts_stream(head),
        _ => false,
    };
    if is_as_named {
        return Ok(named);
    }
    Ok(Some(if tim_length(content, head).is_some() {
        Format::Tim
    } else if tmd::is_tmd(head, content.len()) {
        Format::Tmd
    } else if bs::is_bs(head) {
        Format::Bs
    } else if vag::is_vag(head) {
        Format::Vag
    } else if let Some(size) = vab::header_size(head) {
        let has_body = content.len() > size.next_multiple_of(DATA_BYTES) as u64
            || content.read_at(size as u64, DATA_BYTES)?.iter().any(|&byte| byte != 0);
        // A header may be followed by the tones of programs that it does not count.
        let is_short = || vab::total_size(head).is_some_and(|total| content.len() < total);
        if has_body && !(named == Some(Format::Vh) && is_short()) {
            Format::Vab
        } else {
            Format::Vh
        }
    } else if head.starts_with(seq::MAGIC) && head[seq::MAGIC.len()..].contains(&0) {
        if seq::is_sep(head) { Format::Sep } else { Format::Seq }
    } else {
        return stream_format(content, head, named);
    }))
}

/// The length of the TIM that starts `blob`, if it is beyond doubt and all there. `head` holds
/// some of its first bytes, which rule out most false starts without a read.
pub(crate) fn tim_length(blob: &Blob, head: &[u8]) -> Option<u64> {
    let outline = tim::outline(|offset| match head.get(offset..).and_then(<[u8]>::first_chunk) {
        Some(&bytes) => Some(bytes),
        None => blob.read_at(offset as u64, 12).ok()?.first_chunk().copied(),
    })?;
    (outline.is_certain && outline.length <= blob.len()).then_some(outline.length)
}

/// Whether what is left of a first sector is a video header, or a stream's subheader and its copy.
fn starts_stream(head: &[u8]) -> bool {
    let has_subheader =
        head.len() >= 8 && head[..4] == head[4..8] && Submode::from_bits(head[2]).real_time();
    has_subheader && head[1] < 32 || head.starts_with(&[0x60, 0x01, 0x01, 0x80])
}

fn stream_format(content: &Blob, head: &[u8], named: Option<Format>) -> Result<Option<Format>> {
    if !Layout::may_start(head) {
        return Ok(None);
    }
    let Some(layout) = Layout::detect(&content.read_at(0, Layout::HEAD_SIZE)?) else {
        return Ok(None);
    };
    // A file of whole sectors may have other data before its stream.
    let step = Layout::HEAD_SIZE / layout.size.bytes() * layout.size.bytes();
    for start in (layout.start as u64..content.len()).step_by(step) {
        match layout.size.sectors(&content.read_at(start, step)?).filter_map(Medium::of).max() {
            Some(Medium::Sound) if named != Some(Format::Str) => return Ok(Some(Format::Xa)),
            Some(_) => return Ok(Some(Format::Str)),
            None => {}
        }
    }
    Ok(named.filter(|format| matches!(format, Format::Xa | Format::Str)))
}

/// How many of the 2048-byte sectors in `bytes` look like video or sound.
pub(crate) fn count_media(bytes: &[u8]) -> usize {
    SectorSize::Data.sectors(bytes).filter_map(Medium::of).count()
}
