//! One animated value: constant, or sampled at every first, second or fourth frame.

use binrw::{BinRead, BinWrite};
use bitfield_struct::bitfield;
use cartwheel_core::{Error, Fx16, Fx32, Reader, Result, Rgb555, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::g3d::Rotation;
use crate::g3d::budget::Budget;

/// How many frames lie between two samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u8", into = "u8")]
#[schemars(description = "The frames between two samples: 1, 2 or 4.")]
pub enum Step {
    /// Every frame has a sample.
    One = 1,
    /// Every second frame has.
    Two = 2,
    /// Every fourth frame has.
    Four = 4,
}

impl From<Step> for u8 {
    fn from(step: Step) -> Self {
        step as Self
    }
}

impl TryFrom<u8> for Step {
    type Error = String;

    fn try_from(frames: u8) -> Result<Self, String> {
        let step = [Self::One, Self::Two, Self::Four].into_iter().find(|&s| s as u8 == frames);
        step.ok_or_else(|| format!("a step is 1, 2 or 4, not {frames}"))
    }
}

/// One value through a clip.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "{T}_track")]
pub enum Track<T> {
    /// It never changes.
    Constant(T),
    /// It is stored at intervals, and blended evenly between them.
    Sampled {
        /// The frames between two samples, up to `last_stepped`.
        step: Step,
        /// The frame after which every frame has a sample. It is 0 when the step is 1.
        last_stepped: u16,
        /// The samples.
        samples: Vec<T>,
    },
}

/// A value that a track can blend.
pub trait Sample: Copy + Default {
    /// The value `quarters` of the way to `next`, rounded down as the console does.
    #[must_use]
    fn blend(self, next: Self, quarters: i64) -> Self;
}

fn blend_numbers(from: impl Into<i64>, to: impl Into<i64>, quarters: i64) -> i64 {
    (from.into() * (4 - quarters) + to.into() * quarters) >> 2
}

impl Sample for u8 {
    fn blend(self, next: Self, quarters: i64) -> Self {
        blend_numbers(self, next, quarters) as Self
    }
}

impl Sample for Fx16 {
    fn blend(self, next: Self, quarters: i64) -> Self {
        Self(blend_numbers(self.0, next.0, quarters) as i16)
    }
}

impl Sample for Fx32 {
    fn blend(self, next: Self, quarters: i64) -> Self {
        Self(blend_numbers(self.0, next.0, quarters) as i32)
    }
}

impl<T: Sample, const N: usize> Sample for [T; N]
where
    Self: Default,
{
    fn blend(self, next: Self, quarters: i64) -> Self {
        std::array::from_fn(|index| self[index].blend(next[index], quarters))
    }
}

impl Sample for Rgb555 {
    fn blend(self, next: Self, quarters: i64) -> Self {
        let [red, green, blue] = self.channels().blend(next.channels(), quarters);
        Self::new(red, green, blue)
    }
}

impl Sample for Rotation {
    fn blend(self, next: Self, quarters: i64) -> Self {
        Self(self.0.blend(next.0, quarters))
    }
}

impl<T> Track<T> {
    /// A track with one sample for each frame.
    pub fn per_frame(samples: impl IntoIterator<Item = T>) -> Self {
        Self::Sampled { step: Step::One, last_stepped: 0, samples: samples.into_iter().collect() }
    }

    /// Every stored value.
    pub fn values(&self) -> &[T] {
        match self {
            Self::Constant(value) => std::slice::from_ref(value),
            Self::Sampled { samples, .. } => samples,
        }
    }

    pub(super) fn try_map<U>(&self, mut change: impl FnMut(&T) -> Result<U>) -> Result<Track<U>> {
        Ok(match *self {
            Self::Constant(ref value) => Track::Constant(change(value)?),
            Self::Sampled { step, last_stepped, ref samples } => {
                let samples = samples.iter().map(change).collect::<Result<_>>()?;
                Track::Sampled { step, last_stepped, samples }
            }
        })
    }
}

/// The value in 16 bits, if it fits.
pub(super) fn shortened(value: Fx32) -> Result<Fx16> {
    i16::try_from(value.0).map(Fx16).map_err(Error::invalid_value)
}

impl<T: Sample> Track<T> {
    /// The value at a frame. Past the samples' end, the last one holds.
    pub fn at(&self, frame: usize) -> T {
        let values = self.values();
        let sample =
            |index: usize| values.get(index).or(values.last()).copied().unwrap_or_default();
        let Self::Sampled { step, last_stepped, .. } = *self else { return sample(0) };
        let (step, last_stepped) = (step as usize, usize::from(last_stepped));
        if frame > last_stepped {
            return sample(last_stepped / step + frame - last_stepped);
        }
        let quarters = frame % step * 4 / step;
        sample(frame / step).blend(sample(frame / step + 1), quarters as i64)
    }
}

/// How a track's samples are spread over a clip.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spacing {
    step: Step,
    last_stepped: u16,
    count: usize,
}

impl Spacing {
    /// From the two step bits and the last-frame field of an info word.
    pub(super) fn new(step_bits: u8, last_field: u16, frames: u16) -> Self {
        // The console tests the bit for two before the bit for four.
        let step = [Step::One, Step::Two, Step::Four, Step::Two][usize::from(step_bits & 3)];
        let last_frame = usize::from(frames.max(1)) - 1;
        let k = step as usize;
        let last = if k == 1 { 0 } else { usize::from(last_field).min(last_frame + k - 1) / k * k };
        let count = last / k + 1 + last_frame.saturating_sub(last);
        Self { step, last_stepped: last as u16, count }
    }

    /// Reads samples stored as `S`, which `widen` turns into values.
    pub(super) fn read<S: for<'a> BinRead<Args<'a> = ()>, T>(
        self,
        mut samples: Reader,
        budget: &mut Budget,
        widen: impl Fn(S) -> T,
    ) -> Result<Track<T>> {
        budget.spend(self.count)?;
        let samples = samples.list(self.count, "a track")?.into_iter().map(widen).collect();
        Ok(Track::Sampled { step: self.step, last_stepped: self.last_stepped, samples })
    }
}

/// The word before a track in an NSBCA or an NSBMA.
#[bitfield(u32)]
pub(super) struct Info {
    /// In an NSBMA, the constant or the samples' offset.
    pub(super) value: u16,
    #[bits(13)]
    pub(super) last_field: u16,
    /// In an NSBCA, the samples have 16 bits. In an NSBMA, the track is constant.
    pub(super) is_short: bool,
    #[bits(2)]
    pub(super) step_bits: u8,
}

impl Info {
    pub(super) fn spacing(self, frames: u16) -> Spacing {
        Spacing::new(self.step_bits(), self.last_field(), frames)
    }

    pub(super) fn of(written: Written) -> Result<Self> {
        let info = Self::new().with_step_bits(written.step_bits);
        info.with_last_field_checked(written.last_field)
            .map_err(|_| Error::invalid_value("a clip of this kind has at most 8191 frames"))
    }
}

/// Where a track's samples went, and the fields of its info word.
#[derive(Debug, Clone, Copy)]
pub(super) struct Written {
    pub(super) offset: u32,
    pub(super) step_bits: u8,
    pub(super) last_field: u16,
}

impl<T: for<'a> BinWrite<Args<'a> = ()>> Track<T> {
    /// Appends the samples of a sampled track. A constant one has none, and gives `None`.
    pub(super) fn write_samples(&self, out: &mut Writer, frames: u16) -> Result<Option<Written>> {
        let Self::Sampled { step, last_stepped, ref samples } = *self else { return Ok(None) };
        let step_bits = step as u8 / 2;
        let (needed, given) = (Spacing::new(step_bits, last_stepped, frames).count, samples.len());
        if needed != given {
            let message = format!("a track has {given} samples, where its clip needs {needed}");
            return Err(Error::invalid_value(message));
        }
        let offset = narrow(out.position(), "a track's offset")?;
        for sample in samples {
            out.put(sample);
        }
        out.align(4, 0);
        let last_field = if step == Step::One { frames } else { last_stepped };
        Ok(Some(Written { offset, step_bits, last_field }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_of(step_bits: u8, last_field: u16, frames: u16, samples: &[u8]) -> Vec<u8> {
        let spacing = Spacing::new(step_bits, last_field, frames);
        assert_eq!(spacing.count, samples.len());
        let track = spacing.read(Reader::new(samples), &mut Budget::new(""), |v: u8| v).unwrap();
        (0..frames.into()).map(|frame| track.at(frame)).collect()
    }

    #[test]
    fn stepped_tracks_blend_and_end_at_full_rate() {
        assert_eq!(frames_of(0, 3, 3, &[5, 1, 9]), [5, 1, 9]);
        assert_eq!(frames_of(1, 4, 6, &[0, 11, 20, 3]), [0, 5, 11, 15, 20, 3]);
        assert_eq!(frames_of(2, 4, 7, &[0, 10, 50, 60]), [0, 2, 5, 7, 10, 50, 60]);
    }

    #[test]
    fn a_last_frame_past_the_clip_blends_to_the_end() {
        assert_eq!(frames_of(2, 8000, 6, &[0, 40, 80]), [0, 10, 20, 30, 40, 50]);
    }
}
