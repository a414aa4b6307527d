//! A movie's frames, as APNG and AVI. They are decoded in parallel, a batch at a time.

use std::sync::Arc;

use cartwheel_core::{Error, Result, Warnings, narrow};
use cartwheel_export::apng::{Apng, Patch};
use cartwheel_export::avi::{self, Avi};
use cartwheel_export::png::Plays;
use cartwheel_extract::Blob;
use cartwheel_psx::bs;
use cartwheel_psx::stream::{Frame, Movie, video_data};
use rayon::prelude::*;

use super::stream::Sectors;
use super::track::Decoded;
use crate::MovieFormats;
use crate::output::Output;

/// The pixels that are held at once: sixteen frames of the usual size.
const BATCH_PIXELS: usize = 16 * 320 * 240;

type Pixels = Arc<Vec<[u8; 3]>>;

pub(super) struct Files {
    pub(super) apng: Option<Blob>,
    pub(super) avi: Option<Blob>,
}

pub(super) fn encode(
    sectors: &Sectors,
    movie: &Movie,
    sound: Option<&Decoded>,
    formats: MovieFormats,
    output: &mut Output,
) -> Result<Files> {
    let (width, height, speed) = (movie.width, movie.height, movie.speed());
    let size = [narrow(width, "the width")?, narrow(height, "the height")?];
    let delays = movie.delays();
    let mut apng = Apng::new(narrow(delays.len(), "the frame count")?, Plays::Times(1));
    let mut muxer = Muxer::new(movie, size, sound);
    let (mut apng_pieces, mut avi_pieces) = (Vec::new(), Vec::new());
    let (mut shown, mut failures) = (None::<Pixels>, Vec::new());

    let batch_size = (BATCH_PIXELS / (width * height)).clamp(4, 64);
    for (batch, start) in movie.frames.chunks(batch_size).zip((0..).step_by(batch_size)) {
        let decoded: Vec<_> = batch.par_iter().map(|frame| decode(sectors, movie, frame)).collect();
        // Each picture with the one before it. In place of a damaged one, that one stays.
        let mut pairs = Vec::new();
        for (frame, pixels) in batch.iter().zip(decoded) {
            let pixels = pixels.unwrap_or_else(|error| {
                output.warnings.push(format!(
                    "frame {} is lost: {}",
                    frame.number,
                    error.message()
                ));
                failures.push(error);
                shown.clone().unwrap_or_else(|| Arc::new(vec![[0; 3]; width * height]))
            });
            pairs.push((shown.replace(Arc::clone(&pixels)), pixels));
        }
        if failures.len() == movie.frames.len() {
            return Err(failures.swap_remove(0).within("no frame can be decoded"));
        }
        let compress = |(previous, pixels): &(Option<Pixels>, Pixels)| {
            let previous = previous.as_ref().map(|it| &it[..]);
            let patch = formats.apng.then(|| Patch::new(pixels, previous, width)).transpose()?;
            Ok((patch, formats.avi.then(|| avi::compress(pixels, size)).transpose()?))
        };
        let compressed: Vec<_> = pairs.par_iter().map(compress).collect::<Result<_>>()?;

        let (mut apng_bytes, mut avi_bytes) = (Vec::new(), Vec::new());
        for ((patch, jpeg), number) in compressed.into_iter().zip(start..) {
            if let Some(patch) = patch {
                let delay = u16::try_from(delays[number]).unwrap_or(u16::MAX);
                apng.push(&patch, (delay, speed as u16), &mut apng_bytes);
            }
            if let Some(jpeg) = jpeg {
                muxer.push(number, &jpeg, &mut avi_bytes, &mut avi_pieces, output)?;
            }
        }
        apng_pieces.push(output.hold(apng_bytes)?);
        avi_pieces.push(output.hold(avi_bytes)?);
    }
    let avi = formats.avi.then(|| muxer.finish(avi_pieces, output)).transpose()?;
    Ok(Files { apng: formats.apng.then(|| Blob::joined(apng_pieces)), avi })
}

fn decode(sectors: &Sectors, movie: &Movie, frame: &Frame) -> Result<Pixels> {
    let (mut data, mut warnings) = (Vec::new(), Warnings::new());
    sectors.visit(&frame.sectors, |sector| {
        data.extend_from_slice(video_data(sector.payload));
        Ok(())
    })?;
    let pixels = bs::decode_rgb(&data, movie.width, movie.height, &mut warnings)?;
    match warnings.as_slice() {
        [early_end, ..] => Err(Error::malformed(0, early_end)),
        [] => Ok(Arc::new(pixels)),
    }
}

/// An AVI's frames come at a fixed rate, so each picture takes the slot nearest to its time.
#[derive(Debug, PartialEq, Eq)]
struct Grid {
    /// The sectors in a slot, as a numerator and a denominator.
    period: (u64, u64),
    /// The slot after each picture's last.
    ends: Vec<u64>,
}

impl Grid {
    /// The grid with one slot to a picture if that keeps time, and otherwise a fine one. The first
    /// picture also fills the `lead` sectors by which the sound starts earlier.
    fn new(delays: &[u32], lead: u64) -> Self {
        let times = delays.iter().scan(lead, |time, &delay| {
            *time += u64::from(delay);
            Some(*time)
        });
        let of = |(sectors, slots): (u64, u64)| {
            let ends = times.clone().map(|time| (2 * time * slots + sectors) / (2 * sectors));
            Self { period: (sectors, slots), ends: ends.collect() }
        };
        let (total, count) = (times.clone().last().unwrap_or(1), delays.len() as u64);
        let whole = ((total + count / 2) / count).max(1);
        let mut even =
            [(whole, 1), ((2 * total + count / 2) / count, 2), (total, count)].into_iter().map(of);
        even.find(|grid| grid.ends.iter().copied().eq(1..=count)).unwrap_or_else(|| {
            // At double speed, five sectors are two of the screen's refreshes.
            of(if delays.iter().all(|&delay| delay >= 3) { (5, 2) } else { (1, 1) })
        })
    }
}

/// Interleaves pictures with the sound that plays meanwhile.
struct Muxer<'a> {
    avi: Avi,
    grid: Grid,
    speed: u64,
    slot: u64,
    sound: Option<&'a Decoded<'a>>,
    /// The bytes of silence before the sound, and how many of both are written.
    silence: u64,
    written: u64,
}

impl<'a> Muxer<'a> {
    fn new(movie: &Movie, size: [u16; 2], sound: Option<&'a Decoded<'a>>) -> Self {
        let (lag, speed) = (sound.map_or(0, |sound| movie.lag(sound.track)), movie.speed());
        let grid = Grid::new(&movie.delays(), lag.min(0).unsigned_abs());
        let period = (grid.period.0 as u32, (grid.period.1 as u32).saturating_mul(speed));
        let coding = sound.map(|sound| sound.track.coding);
        let avi = Avi::new(size, period, coding.map(|it| (it.rate(), it.channels())));
        let mut muxer =
            Self { avi, grid, speed: speed.into(), slot: 0, sound, silence: 0, written: 0 };
        muxer.silence = muxer.sound_bytes_in((lag.max(0).unsigned_abs(), 1));
        muxer
    }

    fn sound_bytes_in(&self, (sectors, parts): (u64, u64)) -> u64 {
        self.sound.map_or(0, |sound| {
            sectors * u64::from(sound.track.coding.rate()) / (parts * self.speed)
                * sound.frame_bytes()
        })
    }

    /// Appends a picture's slots to `body`, which moves to `pieces` if a long still makes it large.
    fn push(
        &mut self,
        number: usize,
        mut jpeg: &[u8],
        body: &mut Vec<u8>,
        pieces: &mut Vec<Blob>,
        output: &Output,
    ) -> Result<()> {
        let whole = jpeg;
        while self.slot < self.grid.ends[number] {
            self.slot += 1;
            let (sectors, slots) = self.grid.period;
            self.push_sound(
                self.sound_bytes_in((self.slot * sectors, slots)),
                body,
                pieces,
                output,
            )?;
            // Players end the video at its last real picture.
            let is_last = Some(&self.slot) == self.grid.ends.last();
            self.avi.push_frame(if is_last { whole } else { std::mem::take(&mut jpeg) }, body)?;
        }
        Ok(())
    }

    fn push_sound(
        &mut self,
        end: u64,
        body: &mut Vec<u8>,
        pieces: &mut Vec<Blob>,
        output: &Output,
    ) -> Result<()> {
        const MOST_IN_CHUNK: u64 = 64 << 10;
        const MOST_IN_BODY: usize = 1 << 20;
        let Some(sound) = self.sound else { return Ok(()) };
        let end = end.min(self.silence + sound.samples.len());
        while self.written < end {
            let count = (end - self.written).min(MOST_IN_CHUNK);
            let samples = match self.written.checked_sub(self.silence) {
                Some(offset) => sound.samples.read_at(offset, count as usize)?,
                None => vec![0; count.min(self.silence - self.written) as usize].into(),
            };
            self.avi.push_sound(&samples, body)?;
            self.written += samples.len() as u64;
            if body.len() > MOST_IN_BODY {
                pieces.push(output.hold(std::mem::take(body))?);
            }
        }
        Ok(())
    }

    fn finish(mut self, mut pieces: Vec<Blob>, output: &Output) -> Result<Blob> {
        let mut rest = Vec::new();
        self.push_sound(u64::MAX, &mut rest, &mut pieces, output)?;
        let (head, index) = self.avi.finish()?;
        pieces.extend([output.hold(rest)?, output.hold(index)?]);
        Ok(Blob::joined([head.into()].into_iter().chain(pieces)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_frames_get_a_slot_each_and_uneven_ones_keep_their_times() {
        assert_eq!(
            Grid::new(&[10, 11, 9, 10], 0),
            Grid { period: (10, 1), ends: vec![1, 2, 3, 4] }
        );
        assert_eq!(Grid::new(&[7, 8].repeat(20), 0).period, (15, 2));
        assert_eq!(Grid::new(&[6, 6, 6, 7].repeat(20), 0).period, (500, 80));
        assert_eq!(Grid::new(&[10, 40, 10], 0), Grid { period: (5, 2), ends: vec![4, 20, 24] });
        assert_eq!(Grid::new(&[10, 10], 40).ends, [20, 24]);
    }
}
