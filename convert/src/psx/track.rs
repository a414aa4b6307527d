//! One channel of XA sound.

use cartwheel_core::Result;
use cartwheel_export::wav;
use cartwheel_extract::Blob;
use cartwheel_library::psx::StreamTrack;
use cartwheel_psx::stream::{DOUBLE_SPEED, Track};
use cartwheel_psx::xa::Decoder;

use super::stream::Sectors;
use crate::output::Output;

/// Sectors that are decoded before their samples are put away.
const BATCH: usize = 64;
/// A track that fills less of its span than one part in this many is stray sectors, not sound with gaps.
const SPARSEST: u64 = 16;

/// A track's samples, which may lie in a temporary file.
pub(super) struct Decoded<'a> {
    pub(super) track: &'a Track,
    /// Little-endian frames.
    pub(super) samples: Blob,
    /// The frames at which clips end.
    ends: Vec<u64>,
}

/// Decodes a track. With the `speed` of its movie, missing sectors become silence, so that what
/// follows them stays in step.
pub(super) fn decode<'a>(
    sectors: &Sectors,
    track: &'a Track,
    speed: Option<u32>,
    output: &Output,
) -> Result<Decoded<'a>> {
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

    let (mut decoder, mut pieces, mut ends, mut played) =
        (Decoder::default(), Vec::new(), Vec::new(), 0);
    let runs = track.sectors.chunk_by(|&a, &b| !fills_gaps || due(b) <= due(a).map(|it| it + 1));
    for batch in runs.flat_map(|run| run.chunks(BATCH)) {
        while fills_gaps && Some(played) < due(batch[0]) {
            pieces.push(silence.clone());
            played += 1;
        }
        let mut samples = Vec::with_capacity(batch.len() * sector_bytes / 2);
        sectors.visit(batch, |sector| decoder.decode(coding, sector.payload, &mut samples))?;
        let bytes: Vec<_> = samples.into_iter().map(i16::to_le_bytes).collect();
        pieces.push(output.hold(bytes.into_flattened())?);
        for at in batch {
            played += 1;
            ends.extend(track.ends.binary_search(at).ok().map(|_| played * coding.frames() as u64));
        }
    }
    Ok(Decoded { track, samples: Blob::joined(pieces), ends })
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
