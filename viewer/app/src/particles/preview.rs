//! One resource, run and framed.

use cartwheel_core::{Picture, Result, limits, narrow};
use cartwheel_export::gif;
use cartwheel_export::png::{self, Plays};
use glam::Mat3;
use rayon::prelude::*;

use super::framing::{Framing, fullest};
use super::run::{Run, Runner};
use super::{Archive, Error, Options};

const PIXELS_AT_ONCE: usize = 1 << 22;

/// A resource's whole run, under a camera that sees all of it.
#[derive(Debug, Clone)]
pub struct Preview<'a> {
    pub(super) archive: &'a Archive,
    pub(super) options: &'a Options,
    pub(super) resource: usize,
    pub(super) run: Run,
    pub(super) framing: Framing,
    /// From the world's space to that of the run's quads.
    pub(super) rotation: Mat3,
}

impl<'a> Preview<'a> {
    /// Runs a resource.
    pub fn new(archive: &'a Archive, resource: usize, options: &'a Options) -> Result<Self, Error> {
        let runner = Runner::new(archive, options);
        let run = runner.run(resource)?;
        let framing = Framing::around(run.ticks.iter().flatten(), options);
        Ok(Self { archive, options, resource, run, framing, rotation: runner.rotation })
    }

    /// How many ticks it has. Each makes one frame.
    pub fn ticks(&self) -> usize {
        self.run.ticks.len()
    }

    /// The most quads that one tick draws.
    pub fn most_quads(&self) -> usize {
        self.run.ticks.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Whether the effect goes on for longer than a fitted length may.
    pub fn is_cut_short(&self) -> bool {
        self.run.is_cut_short
    }

    /// The picture after a tick, which must be below [`ticks`](Self::ticks).
    pub fn picture(&self, tick: usize) -> Result<Picture> {
        self.framing.draw(&self.run.ticks[tick], self.archive, self.options)
    }

    /// Each `step`th tick's picture, passed through `finish`. They are made in parallel, a few
    /// at a time, so that a long effect need not fit in memory.
    pub(super) fn frames<T: Send>(
        &self,
        step: usize,
        finish: impl Fn(usize, Picture) -> Result<T> + Sync,
    ) -> Result<impl Iterator<Item = Result<T>>> {
        self.frames_from(0, step, finish)
    }

    fn frames_from<T: Send>(
        &self,
        start: usize,
        step: usize,
        finish: impl Fn(usize, Picture) -> Result<T> + Sync,
    ) -> Result<impl Iterator<Item = Result<T>>> {
        let ([width, height], count) = (self.options.size, self.ticks().div_ceil(step));
        let area = Picture::checked_area(width, height)?;
        let what = format!(
            "pixels in {count} frames of {width}×{height} (try a smaller size or fewer ticks)"
        );
        limits::check(area.saturating_mul(count), limits::PREVIEW_PIXELS, what)?;
        let at_once = PIXELS_AT_ONCE.div_ceil(area);
        Ok((0..count).step_by(at_once).flat_map(move |first| {
            let ticks = (first..count.min(first + at_once))
                .into_par_iter()
                .map(|frame| (start + frame * step) % self.ticks());
            ticks.map(|tick| finish(tick, self.picture(tick)?)).collect::<Vec<_>>()
        }))
    }

    /// A looping APNG with one frame for each tick.
    pub fn to_apng(&self) -> Result<Vec<u8>> {
        self.apng(1, 0)
    }

    /// A looping APNG of at most `most_frames`. It starts at the fullest moment, since that frame
    /// is what shows where it does not play.
    pub(crate) fn to_short_apng(&self, most_frames: usize) -> Result<Vec<u8>> {
        self.apng(self.ticks().div_ceil(most_frames).max(2), fullest(&self.run.ticks))
    }

    fn apng(&self, step: usize, first: usize) -> Result<Vec<u8>> {
        let delay = (narrow(step, "a frame's delay")?, self.options.tick_rate.max(1));
        let frames =
            self.frames_from(first, step, |_, picture| Ok(png::Frame { picture, delay }))?;
        png::encode_stream(self.ticks().div_ceil(step), frames, Plays::Forever)
    }

    /// A looping GIF. Where ticks come faster than a GIF can play, it skips some and keeps time.
    pub fn to_gif(&self) -> Result<Vec<u8>> {
        let rate = usize::from(self.options.tick_rate.max(1));
        let step = rate.div_ceil(gif::FASTEST_RATE as usize);
        let hundredths = |tick: usize| (100 * tick + rate / 2) / rate;
        let frames = self.frames(step, |tick, picture| {
            gif::Frame::new(
                &picture,
                narrow(hundredths(tick + step) - hundredths(tick), "a frame's delay")?,
            )
        })?;
        gif::encode(&frames.collect::<Result<Vec<_>>>()?)
    }
}
