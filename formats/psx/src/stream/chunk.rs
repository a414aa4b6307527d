//! The header of a video sector.

use binrw::{BinRead, BinWrite};
use cartwheel_core::Reader;

use crate::sector::DATA_BYTES;
use crate::vram;

const HEADER_SIZE: usize = 32;
/// The bytes of a frame that one sector holds.
pub(super) const DATA_SIZE: usize = DATA_BYTES - HEADER_SIZE;
pub(super) const MAGIC: [u8; 2] = [0x60, 0x01];
pub(super) const VIDEO_KIND: u16 = 0x8001;
/// The bits of the kind that tell interleaved movies apart.
const STREAM_BITS: u16 = 0x7C00;
/// More than fill all of a console's memory.
const MOST_CHUNKS: u16 = 1024;

#[derive(Debug, Clone, Copy, BinRead, BinWrite)]
pub(super) struct Chunk {
    pub(super) magic: [u8; 2],
    pub(super) kind: u16,
    pub(super) number: u16,
    pub(super) count: u16,
    pub(super) frame: u32,
    pub(super) frame_bytes: u32,
    pub(super) size: [u16; 2],
    #[brw(pad_after = 4)]
    pub(super) picture_header: [u8; 8],
}

impl Chunk {
    /// The header of a sector of standard video.
    pub(super) fn read(payload: &[u8]) -> Option<Self> {
        let payload = payload.starts_with(&MAGIC).then_some(payload)?;
        let chunk: Self = Reader::new(payload).read("a video header").ok()?;
        let [width, height] = chunk.size.map(usize::from);
        let is_sound = chunk.kind & !STREAM_BITS == VIDEO_KIND
            && chunk.number < chunk.count
            && chunk.count <= MOST_CHUNKS
            && (1..=vram::WIDTH).contains(&width)
            && (1..=vram::HEIGHT).contains(&height);
        is_sound.then_some(chunk)
    }
}

/// Whether a payload starts with the header of standard video.
pub fn is_video(payload: &[u8]) -> bool {
    Chunk::read(payload).is_some()
}

/// A video sector's share of its frame, which is a [BS picture](crate::bs).
pub fn video_data(payload: &[u8]) -> &[u8] {
    payload.get(HEADER_SIZE..DATA_BYTES).unwrap_or_default()
}
