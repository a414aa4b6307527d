//! Reads the bit stream, one macroblock at a time.

use cartwheel_core::{Error, Result};

use super::codes::{CHROMA_SIZES, END_OF_BLOCK, ESCAPE, LUMA_SIZES, Symbol, TABLE, Table};
use super::mdec::{QUANTISERS, Samples, Transform};
use super::{HEADER_SIZE, Header, Version};

pub(super) struct Unpacker {
    /// The stream with its words turned round, so that its bits run from the first byte's top.
    bytes: Vec<u8>,
    length: usize,
    position: usize,
    version: Version,
    steps: [i32; 64],
    /// The last DC of Cr, Cb and Y.
    previous: [i32; 3],
    table: &'static Table,
}

impl Unpacker {
    pub(super) fn new(file: &[u8]) -> Result<Self> {
        let Header { version, scale, .. } = Header::read(file)?;
        let words = file[HEADER_SIZE..].as_chunks().0.iter();
        let mut bytes = words.map(|&[low, high]| [high, low]).collect::<Vec<_>>().into_flattened();
        let length = 8 * bytes.len();
        bytes.extend([0; 8]);
        let steps = QUANTISERS.map(|quantiser| i32::from(quantiser) * i32::from(scale));
        Ok(Self { bytes, length, position: 0, version, steps, previous: [0; 3], table: &TABLE })
    }

    /// The next 32 bits. Past the end they are zeros, which are no code.
    #[inline]
    fn peek(&self) -> u32 {
        let bytes = self.bytes.get(self.position / 8..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |&bytes| (u64::from_be_bytes(bytes) << (self.position % 8) >> 32) as u32)
    }

    pub(super) fn is_at_end_mark(&self) -> bool {
        self.peek() >> 22 == self.version.end_mark()
    }

    /// Whether what is left is too short or too blank to be a macroblock.
    pub(super) fn is_at_padding(&self) -> bool {
        const SHORTEST_MACROBLOCK: usize = 24;
        self.position + SHORTEST_MACROBLOCK > self.length || self.peek() == 0
    }

    /// The blocks of Cr, Cb and Y, and how many codes they had.
    pub(super) fn macroblock(&mut self, blocks: &mut [Samples; 6]) -> Result<usize> {
        let mut codes = 0;
        for (number, samples) in blocks.iter_mut().enumerate() {
            let mut transform = Transform::default();
            transform.add(0, self.dc(number.min(2))? * i32::from(QUANTISERS[0]));
            codes += 2 + self.ac(&mut transform)?;
            *samples = transform.finish();
        }
        if self.position > self.length {
            return Err(self.fault("the last block has no end"));
        }
        Ok(codes)
    }

    fn dc(&mut self, component: usize) -> Result<i32> {
        let bits = self.peek();
        if self.version == Version::Two {
            self.position += 10;
            return Ok(bits as i32 >> 22);
        }
        let sizes = if component == 2 { &LUMA_SIZES } else { &CHROMA_SIZES };
        let size = sizes.iter().position(|&(code, length)| bits >> (32 - length) == code);
        let size = size.ok_or_else(|| self.fault("these bits are no DC code"))?;
        let length = sizes[size].1 as usize;
        self.position += length + size;
        let value = (bits >> (32 - length - size)) as i32 & ((1 << size) - 1);
        let difference = if value >= 1 << size >> 1 { value } else { value - (1 << size) + 1 };
        let sum = self.previous[component] + 4 * difference;
        // The sum wraps at ten bits, but encoders round pure red and blue up to one past the top.
        let is_pure = component < 2 && sum == 512;
        self.previous[component] = if is_pure { sum } else { sum << 22 >> 22 };
        Ok(self.previous[component])
    }

    #[inline]
    fn ac(&mut self, transform: &mut Transform) -> Result<usize> {
        let (mut position, mut count) = (0, 0);
        loop {
            let bits = self.peek();
            let (length, run, level) = match self.table.symbol(bits) {
                Symbol::Coefficient { length, run, level } => {
                    (length.into(), run.into(), level.into())
                }
                Symbol::Escape => (ESCAPE.1 + 16, bits >> 20 & 63, (bits << 12) as i32 >> 22),
                Symbol::EndOfBlock => {
                    self.position += END_OF_BLOCK.1 as usize;
                    return Ok(count);
                }
                Symbol::Invalid => return Err(self.fault("these bits are no AC code")),
            };
            position += run as usize + 1;
            let Some(step) = self.steps.get(position) else {
                return Err(self.fault("a block has more than 64 coefficients"));
            };
            transform.add(position, (level * step + 4) / 8);
            self.position += length as usize;
            count += 1;
        }
    }

    #[cold]
    pub(super) fn fault(&self, message: &str) -> Error {
        let is_cut = self.position + 16 > self.length;
        let offset = HEADER_SIZE + self.position.min(self.length) / 16 * 2;
        Error::malformed(offset, if is_cut { "the picture's data is cut" } else { message })
    }
}
