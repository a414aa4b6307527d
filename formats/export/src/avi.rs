//! AVI of Motion JPEG and sixteen-bit sound, written a chunk at a time.

use cartwheel_core::{Error, Result, Writer, narrow};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

const QUALITY: u8 = 92;
const HAS_INDEX_AND_IS_INTERLEAVED: u32 = 0x110;
const KEY_FRAME: u32 = 0x10;
const CHUNK_HEAD_SIZE: usize = 8;
const PCM: u16 = 1;

/// The JPEG of a frame. Making these is nearly all of the work, and may be done in parallel.
pub fn compress(pixels: &[[u8; 3]], [width, height]: [u16; 2]) -> Result<Vec<u8>> {
    let mut jpeg = Vec::new();
    let mut encoder = Encoder::new(&mut jpeg, QUALITY);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    let encoded = encoder.encode(pixels.as_flattened(), width, height, ColorType::Rgb);
    encoded.map(|()| jpeg).map_err(Error::invalid_value)
}

/// Makes the chunks of a file's body, and then what goes before and after them.
#[derive(Debug)]
pub struct Avi {
    size: [u16; 2],
    period: (u32, u32),
    /// The rate and channels.
    sound: Option<(u32, u16)>,
    frames: u32,
    sound_bytes: usize,
    largest_chunk: usize,
    /// Counted from the name of the list that holds the chunks.
    position: usize,
    index: Writer,
}

impl Avi {
    /// A movie whose frames each last `period` seconds, as a numerator and a denominator. `sound`
    /// gives its rate and channels, if it has any.
    pub fn new(size: [u16; 2], period: (u32, u32), sound: Option<(u32, u16)>) -> Self {
        let index = Writer::new();
        Self {
            size,
            period,
            sound,
            frames: 0,
            sound_bytes: 0,
            largest_chunk: 0,
            position: 4,
            index,
        }
    }

    /// Appends a frame from [`compress`] to `body`. With no bytes, the frame before stays.
    pub fn push_frame(&mut self, jpeg: &[u8], body: &mut Vec<u8>) -> Result<()> {
        self.frames += 1;
        self.push(*b"00dc", jpeg, body)
    }

    /// Appends whole frames of little-endian samples to `body`.
    pub fn push_sound(&mut self, samples: &[u8], body: &mut Vec<u8>) -> Result<()> {
        self.sound_bytes += samples.len();
        self.push(*b"01wb", samples, body)
    }

    fn push(&mut self, name: [u8; 4], data: &[u8], body: &mut Vec<u8>) -> Result<()> {
        let offset: u32 = narrow(self.position, "the AVI's size")?;
        let flags = if data.is_empty() { 0 } else { KEY_FRAME };
        self.index.put((name, flags, offset, data.len() as u32));
        self.position += CHUNK_HEAD_SIZE + data.len().next_multiple_of(2);
        self.largest_chunk = self.largest_chunk.max(data.len());
        body.append(&mut chunk(&name, data));
        Ok(())
    }

    /// The bytes that go before the body, and those that go after it.
    pub fn finish(self) -> Result<(Vec<u8>, Vec<u8>)> {
        let ([width, height], (scale, rate)) = (self.size.map(u32::from), self.period);
        let buffer = self.largest_chunk as u32;
        let microseconds = (u64::from(scale) * 1_000_000).checked_div(rate.into());
        let microseconds =
            microseconds.ok_or_else(|| Error::invalid_value("the period is endless"))?;
        let streams = 1 + u32::from(self.sound.is_some());
        let mut main = Writer::new();
        main.put([microseconds as u32, 0, 0, HAS_INDEX_AND_IS_INTERLEAVED, self.frames, 0]);
        main.put([streams, buffer, width, height]).zeros(16);

        let stream = |kinds: &[u8; 8], [scale, rate, length, unit]: [u32; 4], format: &Writer| {
            let mut header = Writer::new();
            header.bytes(kinds).zeros(12).put([scale, rate, 0, length, buffer, u32::MAX, unit]);
            header.zeros(4).put(self.size);
            list(b"strl", &[chunk(b"strh", header.as_slice()), chunk(b"strf", format.as_slice())])
        };
        let mut bitmap = Writer::new();
        bitmap.put([40, width, height]).put([1u16, 24]).bytes(b"MJPG");
        bitmap.put((width * height).saturating_mul(3)).zeros(16);
        let mut headers = vec![chunk(b"avih", main.as_slice())];
        headers.push(stream(b"vidsMJPG", [scale, rate, self.frames, 0], &bitmap));
        if let Some((rate, channels)) = self.sound {
            let unit = 2 * u32::from(channels.max(1));
            let mut wave = Writer::new();
            wave.put((PCM, channels, rate, rate.saturating_mul(unit), unit as u16, 16u16));
            headers.push(stream(
                b"auds\0\0\0\0",
                [1, rate, self.sound_bytes as u32 / unit, unit],
                &wave,
            ));
        }

        let (headers, index) = (list(b"hdrl", &headers), chunk(b"idx1", self.index.as_slice()));
        let size = 4 + headers.len() + CHUNK_HEAD_SIZE + self.position + index.len();
        let mut head = Writer::new();
        head.bytes(b"RIFF").put(narrow::<u32>(size, "the AVI's size")?).bytes(b"AVI ");
        head.bytes(&headers).bytes(b"LIST").put(self.position as u32).bytes(b"movi");
        Ok((head.finish(), index))
    }
}

fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut chunk = Writer::new();
    chunk.bytes(name).put(data.len() as u32).bytes(data).align(2, 0);
    chunk.finish()
}

fn list(name: &[u8; 4], chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"LIST", &[&name[..], &chunks.concat()].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_leads_to_each_chunk() {
        let (mut avi, mut body) = (Avi::new([1, 1], (1, 15), Some((8000, 2))), Vec::new());
        avi.push_frame(b"odd", &mut body).unwrap();
        avi.push_sound(b"four", &mut body).unwrap();
        let (head, tail) = avi.finish().unwrap();
        let file = [&head[..], &body, &tail].concat();
        assert_eq!(file[4..8], (file.len() as u32 - 8).to_le_bytes());
        assert_eq!(tail[24..], *b"01wb\x10\0\0\0\x10\0\0\0\x04\0\0\0");
        assert_eq!(file[head.len() - 4 + 0x10..][..12], *b"01wb\x04\0\0\0four");
    }
}
