//! Sounds that are ready to play.

use std::ops::Range;
use std::sync::Arc;

use cartwheel_core::{Error, ErrorKind, Reader, Result, Sound, limits};
use hound::{SampleFormat, WavReader};

/// A sound in memory. Cloning it is cheap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clip(Arc<Sound>);

impl Clip {
    /// A clip of these samples. A loop that runs past the end is cut there.
    pub(crate) fn new(mut sound: Sound) -> Result<Self> {
        let Sound { rate, channels, .. } = sound;
        if rate == 0 || channels == 0 {
            return Err(Error::invalid_value(format!("{channels} channels at {rate} Hz")));
        }
        let frames = u32::try_from(sound.frames()).unwrap_or(u32::MAX);
        let repeat = sound.repeat.map(|repeat| repeat.start..repeat.end.min(frames));
        sound.repeat = repeat.filter(|repeat| !repeat.is_empty());
        Ok(Self(Arc::new(sound)))
    }

    /// Decodes a WAV file of any sample size, as any editor may have saved it, with its loop.
    pub fn from_wav(file: &[u8]) -> Result<Self> {
        let malformed =
            |error| Error::new(ErrorKind::Malformed, format!("it is no sound WAV: {error}"));
        let reader = WavReader::new(file).map_err(malformed)?;
        limits::check(reader.len() as usize, limits::SAMPLES, "samples")?;
        let spec = reader.spec();
        let spare_bits = 32_u16.saturating_sub(spec.bits_per_sample);
        let samples: hound::Result<_> = match spec.sample_format {
            SampleFormat::Int => reader
                .into_samples::<i32>()
                .map(|sample| Ok((sample? << spare_bits >> 16) as i16))
                .collect(),
            SampleFormat::Float => {
                reader.into_samples::<f32>().map(|sample| Ok((sample? * 32768.0) as i16)).collect()
            }
        };
        Self::new(Sound {
            rate: spec.sample_rate,
            channels: spec.channels,
            samples: samples.map_err(malformed)?,
            repeat: sampler_loop(file).ok(),
        })
    }

    /// Its samples.
    pub fn sound(&self) -> &Sound {
        &self.0
    }

    /// How long it lasts, if it is played once.
    pub(crate) fn seconds(&self) -> f64 {
        self.0.frames() as f64 / f64::from(self.0.rate)
    }

    /// The left and right of a frame, from -1 to 1. Any further channels are not heard.
    pub(super) fn frame(&self, index: usize) -> [f32; 2] {
        let channels = usize::from(self.0.channels);
        [0, 1.min(channels - 1)].map(|channel| {
            let sample = self.0.samples.get(index * channels + channel);
            sample.map_or(0.0, |&sample| f32::from(sample) / 32768.0)
        })
    }
}

/// The first loop of the `smpl` chunk, which names its last frame and not the one after.
fn sampler_loop(file: &[u8]) -> Result<Range<u32>> {
    const FIRST_LOOP_START: usize = 44;
    let mut chunks = Reader::new(file).at(12, "the chunks")?;
    loop {
        let name = chunks.array::<4>("a chunk's name")?;
        let size = chunks.size32("a chunk's size")?;
        let mut chunk = chunks.take(size, "a chunk")?;
        if &name == b"smpl" {
            chunk.skip(FIRST_LOOP_START, "the sampler's settings")?;
            return Ok(chunk.u32("the loop's start")?..chunk.u32("its end")?.saturating_add(1));
        }
        chunks.skip(size % 2, "padding")?;
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use cartwheel_export::wav;
    use hound::{WavSpec, WavWriter};

    use super::*;

    fn looping() -> Sound {
        Sound { rate: 8000, channels: 2, samples: (-6..6).collect(), repeat: Some(2..5) }
    }

    fn saved_as<S: hound::Sample>(format: SampleFormat, bits: u16, sample: S) -> Vec<i16> {
        let spec =
            WavSpec { channels: 1, sample_rate: 100, bits_per_sample: bits, sample_format: format };
        let mut file = Cursor::new(Vec::new());
        let mut writer = WavWriter::new(&mut file, spec).unwrap();
        writer.write_sample(sample).unwrap();
        writer.finalize().unwrap();
        Clip::from_wav(file.get_ref()).unwrap().sound().samples.clone()
    }

    #[test]
    fn a_converted_sound_keeps_its_loop() {
        assert_eq!(Clip::from_wav(&wav::encode(&looping()).unwrap()).unwrap().sound(), &looping());
    }

    #[test]
    fn every_sample_size_is_as_loud() {
        assert_eq!(saved_as(SampleFormat::Int, 8, -64_i8), [-16384]);
        assert_eq!(saved_as(SampleFormat::Int, 24, -(1 << 22)), [-16384]);
        assert_eq!(saved_as(SampleFormat::Int, 32, -(1 << 30)), [-16384]);
        assert_eq!(saved_as(SampleFormat::Float, 32, -0.5), [-16384]);
    }

    #[test]
    fn a_loop_past_the_end_of_a_trimmed_sound_is_cut() {
        let repeat_of = |repeat| Clip::new(Sound { repeat, ..looping() }).unwrap().0.repeat.clone();
        assert_eq!((repeat_of(Some(2..90)), repeat_of(Some(80..90))), (Some(2..6), None));
    }

    #[test]
    fn damage_is_an_error_and_never_a_panic() {
        let file = wav::encode(&looping()).unwrap();
        let end_of_samples = 44 + 24;
        assert!((0..end_of_samples).all(|length| Clip::from_wav(&file[..length]).is_err()));
        for (at, byte) in (0..file.len()).flat_map(|at| [0, 1, 0x21, 0xFF].map(|byte| (at, byte))) {
            let mut file = file.clone();
            file[at] = byte;
            assert!(Clip::from_wav(&file).map_or(true, |clip| clip.seconds().is_finite()));
        }
    }
}
