//! STRM: recorded sound, in blocks.

use binrw::BinRead;
use cartwheel_core::{Error, Result, Sound, Warnings, limits};

use super::{BODY_OFFSET, Encoding, open, wave};

const MOST_CHANNELS: u8 = 16;
/// A stream's timer counts this many of a wave's ticks as one.
const TIMER_SCALE: u32 = 32;

#[derive(BinRead)]
struct Header {
    encoding: Encoding,
    loops: u8,
    #[br(pad_after = 1)]
    channels: u8,
    rate: u16,
    timer: u16,
    loop_start: u32,
    frames: u32,
    data_offset: u32,
    block_count: u32,
    block: BlockSize,
    last_block: BlockSize,
}

/// One channel's share of a block.
#[derive(BinRead, Clone, Copy)]
struct BlockSize {
    bytes: u32,
    frames: u32,
}

/// Reads and decodes a STRM file.
pub fn read_stream(bytes: &[u8], warnings: &mut Warnings) -> Result<Sound> {
    let mut file = open(bytes, b"STRM", warnings)?;
    let header: Header = file.read("the stream's header")?;
    let invalid = |message| Error::malformed(BODY_OFFSET, message);
    if !(1..=MOST_CHANNELS).contains(&header.channels) {
        return Err(invalid("a stream has from 1 to 16 channels"));
    }
    if header.block_count > 1 && header.block.frames == 0 {
        return Err(invalid("the stream's blocks are empty"));
    }
    let rate = wave::rate(header.rate, u32::from(header.timer) * TIMER_SCALE)
        .ok_or_else(|| invalid("the stream has neither a rate nor a timer"))?;

    let channels = usize::from(header.channels);
    let mut data = file.at(header.data_offset as usize, "the samples")?;
    let mut samples = Vec::new();
    for blocks_left in (0..header.block_count).rev() {
        let block = if blocks_left == 0 { header.last_block } else { header.block };
        let frames = block.frames as usize;
        // A stream of one block may leave the ADPCM header out of the size.
        let needed = header.encoding.size_of(frames);
        let size = needed.max(block.bytes as usize);
        let mut decoded = Vec::new();
        for _ in 0..channels * usize::from(frames > 0) {
            let part = data.take(size.min(data.remaining()).max(needed), "a block")?;
            decoded.push(header.encoding.decode(part, i16::MIN)?);
        }
        limits::check(samples.len() + frames * channels, limits::SAMPLES, "samples")?;
        samples.extend((0..frames).flat_map(|at| decoded.iter().map(move |channel| channel[at])));
    }

    let (stated, found) = (header.frames, (samples.len() / channels) as u32);
    if stated != found {
        warnings.push(format!("it claims {stated} samples, but its blocks hold {found}"));
    }
    let frames = stated.min(found);
    samples.truncate(frames as usize * channels);
    let repeat = (header.loops != 0).then_some(header.loop_start..frames);
    if repeat.as_ref().is_some_and(|repeat| repeat.is_empty()) {
        warnings.push("its loop starts after its end, and is left out");
    }
    let repeat = repeat.filter(|repeat| !repeat.is_empty());
    Ok(Sound { rate, channels: header.channels.into(), samples, repeat })
}

#[cfg(test)]
mod tests {
    use cartwheel_core::Writer;

    use super::*;

    fn stream(encoding: u8, numbers: [u32; 8], data: &[u8]) -> Sound {
        let mut file = Writer::new();
        file.bytes(b"STRM\xFF\xFE\0\x01").put([0x68 + data.len() as u32, 0x2_0010]);
        file.bytes(b"HEAD\x50\0\0\0").put([encoding, 1, 2, 0]).put([8000_u16, 65]).put(numbers);
        file.zeros(32).bytes(b"DATA").put(8 + data.len() as u32).bytes(data);
        read_stream(file.as_slice(), &mut Warnings::new()).unwrap()
    }

    #[test]
    fn blocks_hold_one_channel_after_the_other() {
        let sound = stream(0, [1, 3, 0x68, 2, 2, 2, 1, 1], &[1, 2, 11, 12, 3, 13]);
        assert_eq!(sound.samples, [1, 11, 2, 12, 3, 13].map(|sample| sample << 8));
        assert_eq!(sound.repeat, Some(1..3));
    }

    #[test]
    fn a_lone_adpcm_block_may_leave_its_header_out_of_its_size() {
        for size in [1, 5] {
            let sound = stream(2, [0, 2, 0x68, 1, size, 2, size, 2], b"\0\0\0\0\x77\x64\0\0\0\x77");
            assert_eq!(sound.samples, [11, 111, 41, 141]);
        }
    }
}
