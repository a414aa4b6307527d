//! From pixels to MDEC codes, and from those to a BS file.

use std::collections::HashMap;
use std::sync::LazyLock;

use cartwheel_core::{Error, Picture, Result, Writer, narrow};

use super::codes::{CHROMA_SIZES, Code, END_OF_BLOCK, ESCAPE, LUMA_SIZES, ac_codes};
use super::mdec::{BASIS, BASIS_BITS, QUANTISERS, ZIGZAG};
use super::{MAGIC, MOST_SCALE, Version};

/// The MDEC code that ends a block, and that pads between blocks.
const BLOCK_END: u16 = 0xFE00;

/// The BS file of a picture. `scale` runs from 1, the finest, to 63. Alpha is ignored.
pub fn encode(picture: &Picture, version: Version, scale: u8) -> Result<Vec<u8>> {
    if !(1..=MOST_SCALE).contains(&scale) {
        return Err(Error::invalid_value(format!(
            "the scale {scale} is outside 1 to {MOST_SCALE}"
        )));
    }
    let mut codes = Vec::new();
    for left in (0..picture.width()).step_by(16) {
        for top in (0..picture.height()).step_by(16) {
            for block in macroblock(picture, left, top) {
                quantise(&block, scale, &mut codes);
            }
        }
    }
    pack(&codes, version)
}

/// The blocks of Cr, Cb and Y at a place. The picture's edges are drawn out to fill them.
fn macroblock(picture: &Picture, left: usize, top: usize) -> [[[f32; 8]; 8]; 6] {
    let mut blocks = [[[0.0; 8]; 8]; 6];
    for (x, y) in (0..256).map(|at| (at % 16, at / 16)) {
        let (across, down) = (picture.width() - 1, picture.height() - 1);
        let [r, g, b, _] = picture.pixel(across.min(left + x), down.min(top + y)).map(f32::from);
        let luma = 0.299 * r + 0.587 * g + 0.114 * b;
        blocks[0][y / 2][x / 2] += (r - luma) / 1.402 / 4.0;
        blocks[1][y / 2][x / 2] += (b - luma) / 1.772 / 4.0;
        blocks[2 + y / 8 * 2 + x / 8][y % 8][x % 8] = luma - 128.0;
    }
    blocks
}

fn quantise(block: &[[f32; 8]; 8], scale: u8, codes: &mut Vec<u16>) {
    let wave = |values: [f32; 8], frequency: usize| {
        let terms = values.iter().zip(BASIS[frequency]).map(|(it, weight)| it * f32::from(weight));
        terms.sum::<f32>() / (1 << BASIS_BITS) as f32
    };
    let columns: [[f32; 8]; 8] = std::array::from_fn(|u| block.map(|row| wave(row, u)));
    let mut run = 0;
    for (position, raster) in ZIGZAG.map(usize::from).into_iter().enumerate() {
        let coefficient = wave(columns[raster % 8], raster / 8) / f32::from(QUANTISERS[position]);
        // A DC of 511 would be taken for the end mark.
        let code = |level: f32| (level.round() as i16).clamp(-512, 510) as u16 & 0x3FF;
        match code(coefficient * 8.0 / f32::from(scale)) {
            _ if position == 0 => codes.push(u16::from(scale) << 10 | code(coefficient)),
            0 => run += 1,
            level => codes.push(std::mem::take(&mut run) << 10 | level),
        }
    }
    codes.push(BLOCK_END);
}

/// The BS file of the codes that the MDEC takes: for each block its scale and DC, then runs and
/// levels, then 0xFE00. All blocks must have one scale. Version 3 rounds a DC to a multiple of 4.
pub fn pack(codes: &[u16], version: Version) -> Result<Vec<u8>> {
    static SHORT: LazyLock<HashMap<(u16, i32), Code>> = LazyLock::new(|| {
        ac_codes().map(|(code, run, level)| ((run.into(), level.into()), code)).collect()
    });
    let level = |code: u16| i32::from((code << 6) as i16 >> 6);
    let blocks = blocks(codes);
    let scale = blocks.clone().next().map_or(1, |(first, _)| first >> 10);
    let (mut bits, mut previous, mut count) = (Bits::default(), [0; 3], 0);
    for (number, (&first, rest)) in blocks.enumerate() {
        if first >> 10 != scale {
            return Err(Error::invalid_value(format!("block {number} has a scale of its own")));
        }
        let component = (number % 6).min(2);
        match version {
            Version::Two => bits.put((u32::from(first) & 0x3FF, 10)),
            Version::Three => {
                let quarter = ((level(first) + 2) >> 2).min(127);
                let difference = quarter - std::mem::replace(&mut previous[component], quarter);
                let size = 32 - difference.unsigned_abs().leading_zeros();
                bits.put(if component == 2 { LUMA_SIZES } else { CHROMA_SIZES }[size as usize]);
                let value = if difference < 0 { difference + (1 << size) - 1 } else { difference };
                bits.put((value as u32, size));
            }
        }
        for &code in rest {
            let escaped = (ESCAPE.0 << 16 | u32::from(code), ESCAPE.1 + 16);
            bits.put(SHORT.get(&(code >> 10, level(code))).copied().unwrap_or(escaped));
        }
        bits.put(END_OF_BLOCK);
        count += rest.len() + 2;
    }
    bits.put((version.end_mark(), 10));
    bits.put((0, (16 - bits.count) % 16));

    let code_words = narrow(count.div_ceil(2).next_multiple_of(32), "the size of the codes")?;
    let mut file = Writer::new();
    file.put([code_words, MAGIC, scale, version as u16]).put(&bits.words).align(4, 0);
    Ok(file.finish())
}

/// Each block's first code and its others. A block that reaches its last coefficient needs no end.
fn blocks(mut codes: &[u16]) -> impl Iterator<Item = (&u16, &[u16])> + Clone {
    std::iter::from_fn(move || {
        let start = codes.iter().position(|&code| code != BLOCK_END)?;
        let (first, rest) = codes[start..].split_first()?;
        let mut position = 0;
        let is_inside = |code: &&u16| {
            position += (**code >> 10) + 1;
            position < 64
        };
        let own;
        (own, codes) = rest.split_at(rest.iter().take_while(is_inside).count());
        Some((first, own))
    })
}

#[derive(Default)]
struct Bits {
    words: Vec<u16>,
    pending: u64,
    count: u32,
}

impl Bits {
    fn put(&mut self, (bits, length): Code) {
        self.pending = self.pending << length | u64::from(bits);
        self.count += length;
        while self.count >= 16 {
            self.count -= 16;
            self.words.push((self.pending >> self.count) as u16);
        }
    }
}
