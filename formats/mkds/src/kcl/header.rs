//! The header, which has no magic and no counts.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Fx32, Reader, limits};

pub(super) const HEADER_BYTES: usize = 0x3C;
pub(super) const PRISM_BYTES: usize = 16;

#[derive(Debug, Clone, Copy, BinRead, BinWrite)]
pub(super) struct Header {
    pub(super) positions: u32,
    pub(super) normals: u32,
    /// Where a prism 0 would be: the numbers in the octree start at 1.
    pub(super) prism_base: u32,
    pub(super) octree: u32,
    pub(super) thickness: Fx32,
    pub(super) minimum: [Fx32; 3],
    pub(super) outside_masks: [u32; 3],
    pub(super) cube_shift: u32,
    pub(super) row_shift: u32,
    pub(super) layer_shift: u32,
    pub(super) sphere_radius: Fx32,
}

impl Header {
    /// The offsets of the positions, normals, prisms and octree.
    pub(super) fn starts(&self) -> [usize; 4] {
        let prisms = (self.prism_base as usize).saturating_add(PRISM_BYTES);
        [self.positions as usize, self.normals as usize, prisms, self.octree as usize]
    }
}

/// Whether a file that starts with `head` and has `file_len` bytes is a KCL, whole or cut.
///
/// `head` should hold the first 64 bytes, or all of a shorter file.
pub fn is_kcl(head: &[u8], file_len: u64) -> bool {
    let Ok(header) = Reader::new(head).read::<Header>("the header") else { return false };
    let starts = header.starts();
    let is_mask = |mask: &u32| mask.leading_ones() >= 8 && (!mask + 1).is_power_of_two();
    file_len >= HEADER_BYTES as u64
        && (HEADER_BYTES..=0x100).contains(&starts[0])
        && starts[0].is_multiple_of(4)
        && starts.is_sorted()
        && starts[3] < limits::FILE_BYTES
        && header.outside_masks.iter().all(is_mask)
        && header.cube_shift <= 24
        && header.row_shift <= header.layer_shift
        && header.layer_shift <= 24
}
