//! The three ways in which the sound hardware stores samples.

use binrw::BinRead;
use cartwheel_core::{Reader, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) const ADPCM_HEADER_SIZE: usize = 4;
const INDEX_CHANGES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
const STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66,
    73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449,
    494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272,
    2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493,
    10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
const LAST_STEP: usize = STEPS.len() - 1;

/// How samples are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
#[br(repr = u8)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// Signed, eight bits.
    Pcm8,
    /// Signed, sixteen bits.
    Pcm16,
    /// IMA ADPCM, four bits.
    Adpcm,
}

impl Encoding {
    /// The samples that `size` bytes hold.
    pub(super) fn samples_in(self, size: usize) -> usize {
        match self {
            Self::Pcm8 => size,
            Self::Pcm16 => size / 2,
            Self::Adpcm => size.saturating_sub(ADPCM_HEADER_SIZE).saturating_mul(2),
        }
    }

    /// The bytes that `samples` need.
    pub(super) fn size_of(self, samples: usize) -> usize {
        match self {
            Self::Pcm8 => samples,
            Self::Pcm16 => samples.saturating_mul(2),
            Self::Adpcm => ADPCM_HEADER_SIZE + samples.div_ceil(2),
        }
    }

    /// Decodes the rest of `data`. ADPCM never goes below `floor`, in which the hardware's
    /// decoder and the streams' differ.
    pub(super) fn decode(self, mut data: Reader, floor: i16) -> Result<Vec<i16>> {
        Ok(match self {
            Self::Pcm8 => data.rest().iter().map(|&byte| i16::from_le_bytes([0, byte])).collect(),
            Self::Pcm16 => {
                data.rest().as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)).collect()
            }
            Self::Adpcm if data.remaining() == 0 => Vec::new(),
            Self::Adpcm => {
                let (value, index, _): (i16, u8, u8) = data.read("the ADPCM header")?;
                let mut state = Adpcm { value, index: usize::from(index).min(LAST_STEP), floor };
                let nibbles = data.rest().iter().flat_map(|byte| [byte & 15, byte >> 4]);
                nibbles.map(|nibble| state.next(nibble)).collect()
            }
        })
    }
}

struct Adpcm {
    value: i16,
    index: usize,
    floor: i16,
}

impl Adpcm {
    fn next(&mut self, nibble: u8) -> i16 {
        let step = STEPS[self.index];
        let bit = |bit: u8| i32::from(nibble >> bit & 1);
        // Each term is rounded by itself, so one multiplication would give other samples.
        let change = (step >> 3) + bit(0) * (step >> 2) + bit(1) * (step >> 1) + bit(2) * step;
        let value = i32::from(self.value) + if bit(3) == 1 { -change } else { change };
        self.value = value.clamp(self.floor.into(), i16::MAX.into()) as i16;
        let index = self.index.saturating_add_signed(INDEX_CHANGES[usize::from(nibble & 7)]);
        self.index = index.min(LAST_STEP);
        self.value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_gives_its_known_samples() {
        let decode =
            |encoding: Encoding, bytes| encoding.decode(Reader::new(bytes), -32767).unwrap();
        let adpcm = decode(Encoding::Adpcm, b"\0\0\0\0\x77\xF7\x80\x3C");
        assert_eq!(adpcm, [11, 41, 104, -32, -13, -30, -176, -40]);
        assert_eq!(decode(Encoding::Adpcm, b"\0\x90\x58\0\xFF"), [-32767; 2]);
        assert_eq!(decode(Encoding::Pcm8, b"\x01\x80"), [256, -32768]);
        assert_eq!(decode(Encoding::Pcm16, b"\x01\x80"), [-32767]);
    }
}
