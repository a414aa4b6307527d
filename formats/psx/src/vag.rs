//! VAG: one sample with its rate, or a stream of interleaved channels.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, Reader, Result, Sound, Warnings, Writer, limits, narrow};

use crate::adpcm::{SpuHistory, UNIT};
use crate::spu::{self, BLOCK_SIZE, Block};

const PLAIN: [u8; 4] = *b"VAGp";
const INTERLEAVED: [u8; 4] = *b"VAGi";
const HEADER_SIZE: usize = 0x30;
const INTERLEAVED_HEADER_SIZE: usize = 0x800;
const USUAL_VERSION: u32 = 0x20;
/// Later consoles put another codec behind the same magic.
const HEVAG_VERSIONS: [u32; 2] = [0x0002_0001, 0x0003_0000];
const MOST_RATE: u32 = 4 * spu::RATE;

#[derive(Default, BinRead, BinWrite)]
#[brw(big)]
struct Header {
    magic: [u8; 4],
    version: u32,
    /// Bytes of one channel before the next has its turn.
    #[brw(little)]
    interleave: u32,
    /// Bytes of each channel.
    size: u32,
    rate: u32,
    /// In a stream, the offset in each channel at which its loop starts.
    #[brw(pad_after = 6)]
    loop_offset: u32,
    #[brw(pad_after = 1)]
    channels: u8,
    name: [u8; 16],
}

/// Whether a file starts like a VAG.
pub fn is_vag(head: &[u8]) -> bool {
    matches!(head, [b'V', b'A', b'G', b'p' | b'i', 0, ..])
}

/// The sound in a file.
pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Sound> {
    let mut reader = Reader::new(bytes);
    let mut header: Header = reader.read("the header")?;
    if HEVAG_VERSIONS.contains(&header.version) {
        return Err(Error::unsupported(4, "it is HEVAG, a later console's codec"));
    }
    if !(1..=MOST_RATE).contains(&header.rate) {
        warnings.push(format!("its rate is {} Hz, so {} Hz is used", header.rate, spu::RATE));
        header.rate = spu::RATE;
    }
    match header.magic {
        PLAIN => read_plain(&header, reader, warnings),
        INTERLEAVED => read_interleaved(&header, reader),
        _ => Err(Error::malformed(0, "the magic should be \"VAGp\" or \"VAGi\"")),
    }
}

fn read_plain(header: &Header, mut reader: Reader, warnings: &mut Warnings) -> Result<Sound> {
    let (size, rest) = (header.size as usize, reader.rest());
    let last = rest.as_chunks().0.iter().position(|block| spu::flags(block).is_last());
    let marked_size = last.map(|last| (last + 1) * BLOCK_SIZE);
    // The chip plays up to the marked block, whatever the header says.
    let true_size = match marked_size {
        Some(marked) if size > rest.len() || marked > size => marked,
        None if size == 0 || size == HEADER_SIZE + rest.len() => rest.len(),
        _ => size,
    };
    if true_size != size {
        warnings.push(format!("its header gives {size} bytes of sound, but it has {true_size}"));
    }
    spu::decode(reader.bytes(true_size, "the sound")?, header.rate)
}

/// A stream marks the end of every turn as a loop's end, so only its size ends it.
fn read_interleaved(header: &Header, reader: Reader) -> Result<Sound> {
    let channels = if header.channels == 0 { 2 } else { usize::from(header.channels) };
    let (interleave, count) = (header.interleave as usize, header.size as usize / BLOCK_SIZE);
    if interleave == 0 || !interleave.is_multiple_of(BLOCK_SIZE) {
        return Err(Error::malformed(
            8,
            format!("an interleave of {interleave} is no whole blocks"),
        ));
    }
    let data = reader.at(INTERLEAVED_HEADER_SIZE, "the sound")?;
    let block = |channel: usize, number: usize| -> Result<Block> {
        let (turn, within) = (number * BLOCK_SIZE / interleave, number * BLOCK_SIZE % interleave);
        data.at((turn * channels + channel) * interleave + within, "a block")?.array("a block")
    };
    limits::check(count * UNIT * channels, limits::SAMPLES, "samples")?;
    let (mut samples, mut histories) = (Vec::new(), vec![SpuHistory::default(); channels]);
    let offset = header.loop_offset as usize / BLOCK_SIZE;
    let mut loop_start = (1..count).contains(&offset).then_some(offset);
    for number in 0..count {
        samples.resize((number + 1) * UNIT * channels, 0);
        for (channel, history) in histories.iter_mut().enumerate() {
            let block = block(channel, number)?;
            let flags = spu::flags(&block);
            if flags.starts_loop() && flags.repeats() && !flags.is_last() {
                loop_start.get_or_insert(number);
            }
            let places = samples[number * UNIT * channels + channel..].iter_mut().step_by(channels);
            places.zip(spu::decode_block(&block, history)).for_each(|(place, it)| *place = it);
        }
    }
    let repeat = loop_start.map(|start| (start * UNIT) as u32..(count * UNIT) as u32);
    Ok(Sound { rate: header.rate, channels: channels as u16, samples, repeat })
}

/// The file of a sound, which is interleaved unless it is mono. See [`spu::encode`] for loops.
pub fn write(sound: &Sound) -> Result<Vec<u8>> {
    const INTERLEAVE: usize = 0x800;
    let channels = usize::from(sound.channels);
    let encode = |channel| {
        let samples = sound.samples.iter().skip(channel).step_by(channels).copied().collect();
        spu::encode(&Sound { rate: sound.rate, channels: 1, samples, repeat: sound.repeat.clone() })
    };
    let encoded: Vec<Vec<u8>> = (0..channels).map(encode).collect::<Result<_>>()?;
    let first = encoded.first().ok_or_else(|| Error::invalid_value("the sound has no channels"))?;
    let size = narrow(first.len(), "the sound's size")?;
    let header = Header {
        magic: PLAIN,
        version: USUAL_VERSION,
        size,
        rate: sound.rate,
        ..Header::default()
    };
    let mut file = Writer::new();
    if channels == 1 {
        file.put(header).bytes(first);
    } else {
        let channels = narrow(channels, "the channel count")?;
        file.put(Header { magic: INTERLEAVED, interleave: INTERLEAVE as u32, channels, ..header });
        file.align(INTERLEAVED_HEADER_SIZE, 0);
        for start in (0..first.len()).step_by(INTERLEAVE) {
            for bytes in &encoded {
                file.bytes(&bytes[start..bytes.len().min(start + INTERLEAVE)]).align(INTERLEAVE, 0);
            }
        }
    }
    Ok(file.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(size: u8, flags: u8) -> Vec<u8> {
        let header = [&b"VAGp\0\0\0\x20\0\0\0\0\0\0\0"[..], &[size], b"\0\0\x56\x22", &[0; 28]];
        [&header.concat()[..], &[0; 16], &[0x04, flags, 0x21], &[0; 13]].concat()
    }

    #[test]
    fn a_wrong_size_warns_but_a_cut_file_fails() {
        for (size, flags, count) in [(32, 1, 0), (32, 0, 0), (80, 0, 1), (200, 1, 1), (16, 1, 1)] {
            let mut warnings = Warnings::new();
            let sound = read(&typed(size, flags), &mut warnings).unwrap();
            assert_eq!((sound.rate, &sound.samples[27..30]), (22050, &[0, 256, 512][..]));
            assert_eq!(warnings.as_slice().len(), count);
        }
        assert!(read(&typed(32, 1)[..70], &mut Warnings::new()).is_err());
    }

    #[test]
    fn sounds_come_back_with_their_channels_and_loops() {
        for channels in [1, 2, 3] {
            let level = |at: usize| ((at / channels) as f64 / (9 + at % channels) as f64).sin();
            let samples = (0..5600 * channels).map(|at| (level(at) * 9000.0) as i16).collect();
            let sound =
                Sound { rate: 8000, channels: channels as u16, samples, repeat: Some(56..5600) };
            let file = write(&sound).unwrap();
            let back = read(&file, &mut Warnings::new()).unwrap();
            assert_eq!((back.channels, back.frames()), (sound.channels, 5600));
            assert_eq!(back.repeat, sound.repeat);
            // A loop starts with a block of four plain bits a sample.
            assert!(back.samples.iter().zip(&sound.samples).all(|(a, b)| a.abs_diff(*b) <= 2048));
            assert!(read(&file[..file.len() / 2], &mut Warnings::new()).is_err());
        }
    }
}
