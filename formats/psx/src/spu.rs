//! The samples that the sound chip plays: blocks of sixteen bytes, with their loop marked in them.

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Result, Sound, limits};

use crate::adpcm::{Parameter, SpuHistory, UNIT};

/// The rate at which the chip mixes, and at which a sample plays at its centre note.
pub const RATE: u32 = 44_100;

pub(crate) const BLOCK_SIZE: usize = 16;
pub(crate) type Block = [u8; BLOCK_SIZE];

#[bitfield(u8)]
pub(crate) struct Flags {
    pub(crate) is_last: bool,
    /// After the last block, play goes on from the loop's start.
    pub(crate) repeats: bool,
    pub(crate) starts_loop: bool,
    #[bits(5)]
    __: u8,
}

pub(crate) fn flags(block: &Block) -> Flags {
    Flags::from_bits(block[1])
}

/// Whether this is the empty block, looping on itself, that keeps a finished voice in its place.
fn is_parking(block: &Block) -> bool {
    let flags = flags(block);
    flags.is_last()
        && flags.starts_loop()
        && [[0; 14], [0x77; 14]].iter().any(|it| block[2..] == *it)
}

/// Whether bytes could be blocks of samples.
pub fn looks_like_samples(bytes: &[u8]) -> bool {
    let blocks: &[Block] = bytes.as_chunks().0;
    let sound = blocks.iter().filter(|block| block[0] < 0x50 && block[1] < 8).count();
    // Fan tools leave the odd block of rubbish between samples.
    sound > 0 && 8 * sound >= 7 * blocks.len()
}

/// The samples in a bank's body, going by the marks on their last blocks.
pub fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let samples = bytes.as_chunks().0.split_inclusive(|block| flags(block).is_last());
    samples.filter(|blocks| !is_parking(&blocks[0])).map(<[Block]>::as_flattened)
}

pub(crate) fn decode_block(block: &Block, history: &mut SpuHistory) -> [i16; UNIT] {
    let parameter = Parameter::new(block[0]);
    std::array::from_fn(|at| history.step(parameter, block[2 + at / 2] >> (at % 2 * 4) << 4))
}

/// The mono sound in `bytes`, up to the block that is marked as the last.
pub fn decode(bytes: &[u8], rate: u32) -> Result<Sound> {
    let blocks: &[Block] = bytes.as_chunks().0;
    let (blocks, repeats) = match blocks.iter().position(|block| flags(block).is_last()) {
        Some(last) if is_parking(&blocks[last]) => (&blocks[..last], false),
        Some(last) => (&blocks[..=last], flags(&blocks[last]).repeats()),
        None => (blocks, false),
    };
    limits::check(blocks.len() * UNIT, limits::SAMPLES, "samples")?;
    let start = blocks.iter().rposition(|block| flags(block).starts_loop()).unwrap_or(0);
    let repeat = repeats.then_some((start * UNIT) as u32..(blocks.len() * UNIT) as u32);
    let mut history = SpuHistory::default();
    let units: Vec<_> = blocks.iter().map(|block| decode_block(block, &mut history)).collect();
    Ok(Sound { rate, channels: 1, samples: units.into_flattened(), repeat })
}

/// The blocks of a mono sound. Its loop must start and end on multiples of 28 frames, and
/// whatever follows the loop is left out.
pub fn encode(sound: &Sound) -> Result<Vec<u8>> {
    if sound.channels != 1 || sound.samples.is_empty() {
        return Err(Error::invalid_value("a sample needs one channel and at least one frame"));
    }
    let repeat = sound.repeat.as_ref().map(|it| it.start as usize..it.end as usize);
    let mut samples = &sound.samples[..];
    if let Some(repeat) = &repeat {
        let is_aligned = repeat.start.is_multiple_of(UNIT) && repeat.end.is_multiple_of(UNIT);
        if !is_aligned || repeat.is_empty() || repeat.end > samples.len() {
            let message = format!("{repeat:?} is no loop of whole blocks of {UNIT} frames");
            return Err(Error::invalid_value(message));
        }
        samples = &samples[..repeat.end];
    }
    let (mut bytes, mut history) = (Vec::new(), SpuHistory::default());
    for (unit, at) in samples.chunks(UNIT).zip((0..).step_by(UNIT)) {
        let flags = Flags::new()
            .with_is_last(at + UNIT >= samples.len())
            .with_repeats(repeat.is_some())
            .with_starts_loop(repeat.as_ref().is_some_and(|repeat| repeat.start == at));
        // A loop's first block follows two different ones, so it must not predict.
        let (parameter, codes) = history.encode(unit, 4, if flags.starts_loop() { 1 } else { 5 });
        bytes.extend([parameter, flags.into_bits()]);
        bytes.extend(codes.as_chunks().0.iter().map(|[low, high]| low >> 4 | high));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(flags: &[u8]) -> Vec<u8> {
        flags.iter().flat_map(|&it| [&[0x08, it, 0xF1][..], &[0; 13]].concat()).collect()
    }

    #[test]
    fn the_low_nibble_is_first_and_the_flags_give_end_and_loop() {
        let looped = decode(&blocks(&[0, 6, 2, 3, 0]), RATE).unwrap();
        assert_eq!((&looped.samples[..3], looped.frames()), (&[16, -16, 0][..], 112));
        assert_eq!(looped.repeat, Some(28..112));
        assert_eq!(decode(&blocks(&[4, 1, 3]), RATE).unwrap().repeat, None);
    }

    #[test]
    fn a_parking_block_is_neither_sound_nor_loop() {
        let sound = decode(&[&blocks(&[0])[..], &[0, 7], &[0x77; 14]].concat(), RATE).unwrap();
        assert_eq!((sound.frames(), sound.repeat), (28, None));
    }
}
