//! How a loose stream keeps its sectors.

use super::is_video;
use crate::sector::{MODE2_BYTES, SYNC, Sector, SectorSize};
use crate::xa;

/// Windows shows a disc's streams as whole sectors behind a RIFF header of this size.
const RIFF_HEADER_SIZE: usize = 44;

/// Where a file's sectors start, and how much of each it keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The offset of the first sector.
    pub start: usize,
    /// The size of each.
    pub size: SectorSize,
}

/// What a sector of a stream holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Medium {
    /// XA sound, whole or cut to 2048 bytes.
    Sound,
    /// Part of a frame.
    Video,
}

impl Medium {
    /// What a sector holds, going by its content as well as its subheader.
    pub fn of(sector: Sector) -> Option<Self> {
        let is_silent = || sector.payload.iter().all(|&byte| byte == 0);
        let is_sound = match sector.subheader {
            None => xa::looks_like_sound(sector.payload),
            Some(_) => sector.is_sound() && (xa::looks_like_sound(sector.payload) || is_silent()),
        };
        if is_sound { Some(Self::Sound) } else { is_video(sector.payload).then_some(Self::Video) }
    }
}

impl Layout {
    /// How much of a file's start [`detect`](Self::detect) should be given.
    pub const HEAD_SIZE: usize = 64 * SectorSize::Raw.bytes();

    /// The layout of a file that declares whole sectors, or has video or sound near its start.
    pub fn detect(head: &[u8]) -> Option<Self> {
        let is_riff = head.starts_with(b"RIFF") && head.get(8..12) == Some(b"CDXA");
        if is_riff || head.starts_with(&SYNC) {
            let start = if is_riff { RIFF_HEADER_SIZE } else { 0 };
            return Some(Self { start, size: SectorSize::Raw });
        }
        let media = |size: SectorSize| size.sectors(head).filter_map(Medium::of).count();
        let sectors = head.chunks_exact(MODE2_BYTES);
        let doubled = sectors.clone().filter(|bytes| bytes[..4] == bytes[4..8]).count();
        if 2 * doubled > sectors.len() && media(SectorSize::Mode2) > 0 {
            return Some(Self { start: 0, size: SectorSize::Mode2 });
        }
        // Without subheaders, only empty sectors may come before the stream.
        let mut sectors = SectorSize::Data.sectors(head);
        let first = sectors.find(|sector| sector.payload.iter().any(|&byte| byte != 0))?;
        Medium::of(first).map(|_| Self { start: 0, size: SectorSize::Data })
    }

    /// Whether a file's first bytes make it worth reading [`HEAD_SIZE`](Self::HEAD_SIZE) of them.
    pub fn may_start(head: &[u8]) -> bool {
        head.len() >= 8 && head[..4] == head[4..8] || Self::detect(head).is_some()
    }
}
