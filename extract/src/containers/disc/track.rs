//! A track's sectors, and views that show them as a file without copying them.

use std::io;
use std::ops::Range;

use cartwheel_core::{Error, Result};
use cartwheel_psx::cue::TrackKind;
use cartwheel_psx::iso9660::{DESCRIPTOR_LBA, is_descriptor};
use cartwheel_psx::sector::{self, DATA_BYTES, RAW_BYTES, SYNC, Sector, SectorSize};

use crate::Blob;
use crate::blob::{CHUNK, Source};

/// One track of a disc.
#[derive(Debug, Clone)]
pub(super) struct Track {
    pub(super) number: u8,
    pub(super) kind: TrackKind,
    /// Its first sector's place on the disc.
    pub(super) lba: u32,
    /// Its sectors from index 1, as far as they survive. Samples have their low byte first.
    pub(super) bytes: Blob,
    /// What is stored of the gap before it.
    pub(super) pregap: Blob,
    /// Why some of it is missing.
    pub(super) loss: Option<Error>,
    /// The sectors, counted from its start, that could not be unpacked and read as zeros.
    pub(super) holes: Vec<Range<u32>>,
}

impl Track {
    pub(super) fn new(number: u8, kind: TrackKind, lba: u32, bytes: Blob) -> Self {
        Self { number, kind, lba, bytes, pregap: Blob::default(), loss: None, holes: Vec::new() }
    }

    /// How many whole sectors there are.
    pub(super) fn sectors(&self) -> u32 {
        u32::try_from(self.bytes.len() / self.kind.sector_bytes() as u64).unwrap_or(u32::MAX)
    }

    /// The stored bytes of some sectors, counted from its start.
    pub(super) fn stored(&self, sectors: Range<u32>) -> Blob {
        let offset = |sector: u32| u64::from(sector) * self.kind.sector_bytes() as u64;
        self.bytes.slice(offset(sectors.start)..offset(sectors.end))
    }

    /// The 2048-byte payloads of some sectors.
    pub(super) fn payloads(&self, sectors: Range<u32>) -> Blob {
        match self.kind.sector_bytes() {
            DATA_BYTES => self.stored(sectors),
            stride => View::Payload.of(self.stored(sectors), stride),
        }
    }

    /// Some sectors with their subheaders, as 2352 bytes each, unless the image has lost those.
    pub(super) fn whole(&self, sectors: Range<u32>) -> Blob {
        let first_lba = self.lba.saturating_add(sectors.start);
        match self.kind {
            TrackKind::Data(size @ SectorSize::Mode2) => {
                View::Widened { first_lba }.of(self.stored(sectors), size.bytes())
            }
            _ => self.stored(sectors),
        }
    }

    pub(super) fn has_hole_in(&self, sectors: &Range<u32>) -> bool {
        self.holes.iter().any(|hole| hole.start.max(sectors.start) < hole.end.min(sectors.end))
    }
}

/// The size of an image's sectors, if it has a file system.
pub(super) fn file_system_sector_size(image: &Blob) -> Result<Option<SectorSize>> {
    for size in [SectorSize::Raw, SectorSize::Mode2, SectorSize::Data] {
        let bytes = image.read_at(u64::from(DESCRIPTOR_LBA) * size.bytes() as u64, size.bytes())?;
        let is_framed = size != SectorSize::Raw || bytes.starts_with(&SYNC);
        if is_framed && size.sectors(&bytes).any(|sector| is_descriptor(sector.payload)) {
            return Ok(Some(size));
        }
    }
    Ok(None)
}

/// What is shown of each sector.
#[derive(Debug, Clone, Copy)]
pub(super) enum View {
    /// Its first 2048 bytes of payload.
    Payload,
    /// This many of its first bytes.
    Start(usize),
    /// Its 2352 bytes of samples, with their bytes exchanged.
    Swapped,
    /// Its 2336 bytes, after the sync pattern and address that they lack.
    Widened { first_lba: u32 },
}

impl View {
    /// This view of the whole sectors of `sectors`, which lie `stride` bytes apart.
    pub(super) fn of(self, sectors: Blob, stride: usize) -> Blob {
        let len = sectors.len() / stride as u64 * self.width() as u64;
        Blob::new(Source::Sectors(SectorMap { sectors, stride, view: self }), 0, len)
    }

    fn width(self) -> usize {
        match self {
            Self::Payload => DATA_BYTES,
            Self::Start(width) => width,
            Self::Swapped | Self::Widened { .. } => RAW_BYTES,
        }
    }

    fn show(self, number: u64, sector: &[u8], shown: &mut Vec<u8>) {
        match self {
            Self::Payload => {
                let payload = Sector::new(sector).map_or(sector, |sector| sector.payload);
                shown.extend_from_slice(&payload[..DATA_BYTES]);
            }
            Self::Start(width) => shown.extend_from_slice(&sector[..width]),
            Self::Swapped => {
                let start = shown.len();
                shown.extend_from_slice(&sector[..RAW_BYTES]);
                for sample in shown[start..].as_chunks_mut().0 {
                    let [high, low] = *sample;
                    *sample = [low, high];
                }
            }
            Self::Widened { first_lba } => {
                shown.extend(sector::mode2_header(first_lba.saturating_add(number as u32)));
                shown.extend_from_slice(sector);
            }
        }
    }
}

/// The source of a [`Blob`] whose bytes are spread over sectors.
#[derive(Debug)]
pub(crate) struct SectorMap {
    sectors: Blob,
    stride: usize,
    view: View,
}

impl SectorMap {
    pub(crate) fn fill(&self, position: u64, buffer: &mut [u8]) -> io::Result<()> {
        let width = self.view.width();
        let (mut stored, mut shown) = (Vec::new(), Vec::new());
        for (position, part) in (position..).step_by(CHUNK).zip(buffer.chunks_mut(CHUNK)) {
            let (first, skipped) = (position / width as u64, (position % width as u64) as usize);
            stored.resize((skipped + part.len()).div_ceil(width) * self.stride, 0);
            self.sectors.fill(first * self.stride as u64, &mut stored)?;
            shown.clear();
            for (number, sector) in (first..).zip(stored.chunks_exact(self.stride)) {
                self.view.show(number, sector, &mut shown);
            }
            part.copy_from_slice(&shown[skipped..][..part.len()]);
        }
        Ok(())
    }
}
