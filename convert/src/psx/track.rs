//! One channel of XA sound.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use cartwheel_core::Result;
use cartwheel_export::wav;
use cartwheel_extract::Blob;
use cartwheel_library::psx::StreamTrack;
use cartwheel_psx::stream::{DOUBLE_SPEED, Track};
use cartwheel_psx::xa::Decoder;

use super::stream::Sectors;

/// A track that fills less of its span than one part in this many is stray sectors, not sound with gaps.
const SPARSEST: u64 = 16;

/// A track's samples.
pub(super) struct Decoded<'a> {
    pub(super) track: &'a Track,
    /// Little-endian frames.
    pub(super) samples: Blob,
    /// The frames at which clips end.
    ends: Vec<u64>,
}

/// Decodes a track. With the `speed` of its movie, missing sectors become silence, so that what
/// follows them stays in step.
pub(super) fn decode<'a>(sectors: &Sectors, track: &'a Track, speed: Option<u32>) -> Decoded<'a> {
    let (coding, first) = (track.coding, track.sectors[0]);
    let sector_bytes = 2 * coding.frames() * usize::from(coding.channels());
    // How many of the track's sectors should have played when the one at `at` arrives.
    let due = |at: u32| {
        let turn = u64::from(speed?) * coding.interleave() as u64;
        Some(u64::from(at - first) * u64::from(DOUBLE_SPEED) / turn)
    };
    let last_due = track.sectors.last().and_then(|&last| due(last));
    let fills_gaps = last_due.is_some_and(|due| due <= SPARSEST * track.sectors.len() as u64);
    let silence = Blob::from(vec![0; sector_bytes]);
    let heard = Samples::of(sectors, track, sector_bytes);

    let (mut pieces, mut ends, mut played, mut offset) = (Vec::new(), Vec::new(), 0, 0);
    let runs = track.sectors.chunk_by(|&a, &b| !fills_gaps || due(b) <= due(a).map(|it| it + 1));
    for run in runs {
        while fills_gaps && Some(played) < due(run[0]) {
            pieces.push(silence.clone());
            played += 1;
        }
        let end = offset + run.len() as u64 * sector_bytes as u64;
        pieces.push(heard.slice(offset..end));
        offset = end;
        for at in run {
            played += 1;
            ends.extend(track.ends.binary_search(at).ok().map(|_| played * coding.frames() as u64));
        }
    }
    Decoded { track, samples: Blob::joined(pieces), ends }
}

/// A track's sectors, decoded as they are read, so that its sound need not be kept anywhere.
struct Samples {
    sectors: Sectors,
    track: Track,
    sector_bytes: usize,
    /// The decoder as it stands before each sector that has been reached.
    states: Mutex<Vec<Decoder>>,
}

impl Samples {
    fn of(sectors: &Sectors, track: &Track, sector_bytes: usize) -> Blob {
        let states = vec![Decoder::default()].into();
        let samples = Self { sectors: sectors.clone(), track: track.clone(), sector_bytes, states };
        Blob::computed(track.sectors.len() as u64 * sector_bytes as u64, move |offset, buffer| {
            samples.fill(offset, buffer).map_err(io::Error::other)
        })
    }

    fn fill(&self, offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        let size = self.sector_bytes as u64;
        let (first, mut skipped) = ((offset / size) as usize, (offset % size) as usize);
        let end = (offset + buffer.len() as u64).div_ceil(size) as usize;
        let mut states = self.states.lock().unwrap_or_else(PoisonError::into_inner);
        let mut at = first.min(states.len() - 1);
        let (mut decoder, mut samples) = (states[at].clone(), Vec::new());
        self.sectors.visit(&self.track.sectors[at..end], |sector| {
            samples.clear();
            decoder.decode(self.track.coding, sector.payload, &mut samples)?;
            if at >= first {
                samples.iter_mut().for_each(|sample| *sample = sample.to_le());
                let bytes: &[u8] = bytemuck::cast_slice(&samples);
                let _ = buffer.write(&bytes[std::mem::take(&mut skipped)..])?;
            }
            at += 1;
            if at == states.len() {
                states.push(decoder.clone());
            }
            Ok(())
        })
    }
}

impl Decoded<'_> {
    pub(super) fn frame_bytes(&self) -> u64 {
        2 * u64::from(self.track.coding.channels())
    }

    pub(super) fn wav(&self) -> Result<Blob> {
        let coding = self.track.coding;
        let header = wav::header(coding.rate(), coding.channels(), self.samples.len() as usize)?;
        Ok(Blob::joined([header.into(), self.samples.clone()]))
    }

    pub(super) fn describe(&self, output: String, start: Option<f64>) -> StreamTrack {
        let Track { file, channel, coding, .. } = *self.track;
        let seconds = |frames: u64| (frames * 1_000_000 / u64::from(coding.rate())) as f64 / 1e6;
        StreamTrack {
            output,
            file,
            channel,
            rate: coding.rate(),
            stereo: coding.is_stereo(),
            bits: coding.bits(),
            seconds: seconds(self.samples.len() / self.frame_bytes()),
            start,
            clip_ends: self.ends.iter().copied().map(seconds).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_core::{Sound, Warnings};
    use cartwheel_psx::sector::SectorSize;
    use cartwheel_psx::stream::{Indexer, encode_sound, to_raw};

    use super::*;

    #[test]
    fn reading_in_any_order_gives_the_samples_of_one_pass() {
        let samples = (0..30_000).map(|at| ((at as f32 / 40.0).sin() * 9000.0) as i16).collect();
        let sound = Sound { rate: 37_800, channels: 2, samples, repeat: None };
        let file = to_raw(&encode_sound(&sound, 1).unwrap());
        let mut indexer = Indexer::default();
        SectorSize::Raw.sectors(&file).for_each(|sector| indexer.push(sector));
        let track = &indexer.finish(&mut Warnings::new()).tracks[0];
        let (mut decoder, mut whole) = (Decoder::default(), Vec::new());
        for sector in SectorSize::Raw.sectors(&file) {
            decoder.decode(track.coding, sector.payload, &mut whole).unwrap();
        }
        let whole: Vec<u8> = whole.into_iter().flat_map(i16::to_le_bytes).collect();

        let decoded = decode(&Sectors::new(file.into(), SectorSize::Raw), track, None);
        for (offset, count) in [(40_001, 9000), (3, 8061), (8064, 1), (0, whole.len())] {
            let bytes = decoded.samples.read_at(offset as u64, count).unwrap();
            assert!(*bytes == whole[offset..][..count], "{count} bytes from {offset}");
        }
    }
}
