//! Sixteen-bit WAV, with a sampler's loop points.

use std::io::Cursor;
use std::ops::Range;

use cartwheel_core::{Error, Result, Sound, Writer, limits, narrow};
use hound::{SampleFormat, WavSpec, WavWriter};

const RIFF_SIZE_OFFSET: usize = 4;
const MIDDLE_C: u32 = 60;

/// The WAV file of a sound. If it loops, a `smpl` chunk says where.
pub fn encode(sound: &Sound) -> Result<Vec<u8>> {
    let Sound { rate, channels, .. } = *sound;
    limits::check(sound.samples.len(), limits::SAMPLES, "samples")?;
    let bytes_a_second = channels.checked_mul(2).and_then(|frame| rate.checked_mul(frame.into()));
    if matches!(bytes_a_second, None | Some(0)) {
        return Err(Error::invalid_value(format!("WAV has no {channels} channels at {rate} Hz")));
    }
    let spec = WavSpec {
        channels,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut plain = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut plain, spec).map_err(Error::invalid_value)?;
    let mut samples = writer.get_i16_writer(narrow(sound.samples.len(), "the sample count")?);
    sound.samples.iter().for_each(|&sample| samples.write_sample(sample));
    samples.flush().map_err(Error::invalid_value)?;
    writer.finalize().map_err(Error::invalid_value)?;

    let Some(repeat) = &sound.repeat else { return Ok(plain.into_inner()) };
    if repeat.is_empty() || repeat.end as usize > sound.frames() {
        let frames = sound.frames();
        return Err(Error::invalid_value(format!("{repeat:?} is no loop in {frames} frames")));
    }
    let mut file = Writer::new();
    file.bytes(plain.get_ref());
    put_sampler_chunk(&mut file, rate, repeat);
    let size: u32 = narrow(file.position() - 8, "the file size")?;
    file.put_at(RIFF_SIZE_OFFSET, size);
    Ok(file.finish())
}

/// What comes before `length` bytes of sixteen-bit samples that are too many to hold in memory.
pub fn header(rate: u32, channels: u16, length: usize) -> Result<Vec<u8>> {
    let silence = encode(&Sound { rate, channels, samples: Vec::new(), repeat: None })?;
    let size: u32 = narrow(length.saturating_add(silence.len() - 8), "the file size")?;
    let mut file = Writer::new();
    file.bytes(&silence).put_at(RIFF_SIZE_OFFSET, size).put_at(silence.len() - 4, length as u32);
    Ok(file.finish())
}

fn put_sampler_chunk(file: &mut Writer, rate: u32, repeat: &Range<u32>) {
    let nanoseconds_a_frame = 1_000_000_000 / rate;
    let sampler = [0, 0, nanoseconds_a_frame, MIDDLE_C, 0, 0, 0, 1, 0];
    // A forward loop without end. It names its last frame, not the one after.
    let forward_loop = [0, 0, repeat.start, repeat.end - 1, 0, 0];
    let size = size_of_val(&sampler) + size_of_val(&forward_loop);
    file.bytes(b"smpl").put(size as u32).put(sampler).put(forward_loop);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sound(channels: u16, repeat: Option<Range<u32>>) -> Sound {
        Sound { rate: 8000, channels, samples: (-6..6).collect(), repeat }
    }

    #[test]
    fn any_channel_count_reads_back() {
        for channels in [1, 2, 6] {
            let file = encode(&sound(channels, Some(0..2))).unwrap();
            let reader = hound::WavReader::new(&file[..]).unwrap();
            assert_eq!((reader.spec().channels, reader.spec().sample_rate), (channels, 8000));
            assert!(reader.into_samples::<i16>().map(Result::unwrap).eq(-6..6));
        }
    }

    #[test]
    fn the_loop_names_its_first_and_last_frames() {
        let file = encode(&sound(2, Some(2..6))).unwrap();
        assert_eq!(file[4..8], (file.len() as u32 - 8).to_le_bytes());
        let chunk = &file[44 + 24..];
        assert_eq!((&chunk[..8], chunk.len()), (&b"smpl\x3C\0\0\0"[..], 68));
        assert_eq!(chunk[52..60], [2, 0, 0, 0, 5, 0, 0, 0]);
    }

    #[test]
    fn impossible_sounds_are_refused() {
        for sound in [sound(0, None), sound(5, None), sound(2, Some(2..7)), sound(1, Some(3..3))] {
            assert!(encode(&sound).is_err(), "{sound:?}");
        }
    }
}
