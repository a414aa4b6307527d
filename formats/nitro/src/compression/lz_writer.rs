//! The LZ10 compressor.

use cartwheel_core::{Error, Result};

const WINDOW: usize = 4096;
const SHORTEST: usize = 3;
const LONGEST: usize = 18;
const LARGEST_FILE: usize = 0xFF_FFFF;
const HASH_BITS: u32 = 14;

/// Video memory is written two bytes at a time, so a reference cannot use the very last byte.
const NEAREST: usize = 2;

/// Earlier places tried for each match, which bounds the time on repetitive data.
const TRIES: usize = 256;

/// Packs `bytes` as LZ10, padded to a multiple of four bytes and safe to unpack into video memory.
pub fn compress_lz10(bytes: &[u8]) -> Result<Vec<u8>> {
    if bytes.len() > LARGEST_FILE {
        let message = format!("LZ10 holds at most {LARGEST_FILE} bytes, not {}", bytes.len());
        return Err(Error::invalid_value(message));
    }
    let mut packed = ((bytes.len() as u32) << 8 | 0x10).to_le_bytes().to_vec();
    let mut chains = Chains { bytes, latest: vec![None; 1 << HASH_BITS], earlier: [None; WINDOW] };
    let mut position = 0;
    while position < bytes.len() {
        let references = packed.len();
        packed.push(0);
        for item in 0..8 {
            let Some(&literal) = bytes.get(position) else { break };
            let length = if let Some((length, distance)) = chains.longest_match(position) {
                packed[references] |= 0x80 >> item;
                packed.extend((((length - SHORTEST) << 12 | (distance - 1)) as u16).to_be_bytes());
                length
            } else {
                packed.push(literal);
                1
            };
            (position..position + length).for_each(|place| chains.insert(place));
            position += length;
        }
    }
    packed.resize(packed.len().next_multiple_of(4), 0);
    Ok(packed)
}

/// The places in the window, chained by the hash of the three bytes that start there.
struct Chains<'a> {
    bytes: &'a [u8],
    latest: Vec<Option<u32>>,
    earlier: [Option<u32>; WINDOW],
}

impl Chains<'_> {
    fn hash(&self, position: usize) -> Option<usize> {
        let &[a, b, c] = self.bytes[position..].first_chunk()?;
        let word = u32::from_le_bytes([a, b, c, 0]);
        Some((word.wrapping_mul(0x9E37_79B1) >> (32 - HASH_BITS)) as usize)
    }

    fn insert(&mut self, position: usize) {
        if let Some(hash) = self.hash(position) {
            self.earlier[position % WINDOW] = self.latest[hash].replace(position as u32);
        }
    }

    /// The length and distance of the best reference for `position`.
    fn longest_match(&self, position: usize) -> Option<(usize, usize)> {
        let wanted = &self.bytes[position..self.bytes.len().min(position + LONGEST)];
        let latest = self.latest[self.hash(position)?];
        let places = std::iter::successors(latest, |&place| self.earlier[place as usize % WINDOW]);
        let distances = places.take(TRIES).map(|place| position - place as usize);
        let mut best = (0, 0);
        for distance in distances.take_while(|&distance| distance <= WINDOW) {
            let found = &self.bytes[position - distance..];
            let length = wanted.iter().zip(found).take_while(|(a, b)| a == b).count();
            if distance >= NEAREST && length > best.0 {
                best = (length, distance);
                if length == wanted.len() {
                    break;
                }
            }
        }
        (best.0 >= SHORTEST).then_some(best)
    }
}
