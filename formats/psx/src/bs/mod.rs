//! BS: the compressed picture that the MDEC decodes, alone or as a movie's frame.
//!
//! ```
//! use cartwheel_core::{Picture, Warnings};
//! use cartwheel_psx::bs::{self, Version};
//!
//! let grey = Picture::direct(32, 16, vec![[80, 80, 80, 255]; 512])?;
//! let file = bs::encode(&grey, Version::Three, 1)?;
//! assert_eq!(bs::count_macroblocks(&file)?, 2);
//! assert_eq!(bs::decode(&file, 32, 16, &mut Warnings::new())?, grey);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod codes;
mod encode;
mod mdec;
mod unpack;

use cartwheel_core::{Context, Error, Picture, Reader, Result, Warnings, limits};

pub use encode::{encode, pack};
use unpack::Unpacker;

const HEADER_SIZE: usize = 8;
const MAGIC: u16 = 0x3800;
const MOST_SCALE: u8 = 63;
/// Pixels along a macroblock's side.
const SIDE: usize = 16;

/// How the DC of a block is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Version {
    /// As it is. Files that say version 1 are read like this too.
    Two = 2,
    /// As a difference from the last.
    Three = 3,
}

impl Version {
    /// The ten bits that follow the last macroblock.
    fn end_mark(self) -> u32 {
        match self {
            Self::Two => 0x1FF,
            Self::Three => 0x3FF,
        }
    }
}

struct Header {
    /// Half the number of codes, rounded up to a multiple of 32.
    code_words: usize,
    scale: u8,
    version: Version,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self> {
        let [code_words, magic, scale, version]: [u16; 4] =
            Reader::new(bytes).read("the header")?;
        if magic != MAGIC {
            return Err(Error::malformed(2, format!("the magic should be 0x3800, not {magic:#x}")));
        }
        let version = match version {
            1 | 2 => Version::Two,
            3 => Version::Three,
            _ => {
                return Err(Error::unsupported(6, format!("BS version {version} is a game's own")));
            }
        };
        // The MDEC's field for it has six bits.
        Ok(Self { code_words: code_words.into(), scale: scale as u8 & MOST_SCALE, version })
    }
}

/// Whether a file starts with a BS header and a sound macroblock.
pub fn is_bs(head: &[u8]) -> bool {
    matches!(head, [_, _, 0, 0x38, 1..=MOST_SCALE, 0, 1..=3, 0, ..])
        && Unpacker::new(head).and_then(|mut it| it.macroblock(&mut Default::default())).is_ok()
}

/// How many macroblocks of 16×16 a picture of this size has.
pub fn macroblocks_in(width: usize, height: usize) -> usize {
    width.div_ceil(SIDE).saturating_mul(height.div_ceil(SIDE))
}

/// How many macroblocks a whole file holds, which is all that it says about its size.
pub fn count_macroblocks(bytes: &[u8]) -> Result<usize> {
    let (mut unpacker, promised) = (Unpacker::new(bytes)?, Header::read(bytes)?.code_words);
    let (mut count, mut codes) = (0, 0usize);
    while !unpacker.is_at_end_mark() {
        // Not every encoder writes the mark, so the header tells whether the picture is complete.
        let is_complete = codes.div_ceil(2).next_multiple_of(32) >= promised;
        if is_complete && unpacker.is_at_padding() {
            break;
        }
        codes += unpacker
            .macroblock(&mut Default::default())
            .within(|| format!("macroblock {count}"))?;
        count += 1;
        limits::check(count, limits::PIXELS / (SIDE * SIDE), "macroblocks")?;
    }
    if count == 0 {
        return Err(Error::malformed(HEADER_SIZE, "the picture has no macroblocks"));
    }
    Ok(count)
}

/// The picture in a file, which does not store its size.
pub fn decode(
    bytes: &[u8],
    width: usize,
    height: usize,
    warnings: &mut Warnings,
) -> Result<Picture> {
    let pixels = decode_rgb(bytes, width, height, warnings)?;
    Picture::direct(width, height, pixels.into_iter().map(|[r, g, b]| [r, g, b, u8::MAX]).collect())
}

/// The same as rows of red, green and blue. What lies after an early end mark is black.
pub fn decode_rgb(
    bytes: &[u8],
    width: usize,
    height: usize,
    warnings: &mut Warnings,
) -> Result<Vec<[u8; 3]>> {
    let mut unpacker = Unpacker::new(bytes)?;
    let mut pixels = vec![[0; 3]; Picture::checked_area(width, height)?];
    let (total, in_column) = (macroblocks_in(width, height), height.div_ceil(SIDE));
    let mut blocks = Default::default();
    for number in 0..total {
        if unpacker.is_at_end_mark() {
            warnings.push(format!("the picture ends after {number} of its {total} macroblocks"));
            break;
        }
        unpacker.macroblock(&mut blocks).within(|| format!("macroblock {number}"))?;
        let (left, top) = (number / in_column * SIDE, number % in_column * SIDE);
        for (line, row) in pixels[top * width..].chunks_exact_mut(width).zip(&mdec::to_rgb(&blocks))
        {
            match line[left..].first_chunk_mut() {
                Some(whole) => *whole = *row,
                None => line[left..].copy_from_slice(&row[..width - left]),
            }
        }
    }
    Ok(pixels)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(version: u8, bits: &str) -> Vec<u8> {
        let bits = format!("{:0<256}", bits.replace(' ', ""));
        let word = |at| u16::from_str_radix(&bits[at..at + 16], 2).unwrap().to_le_bytes();
        [32, 0, 0, 0x38, 8, 0, version, 0]
            .into_iter()
            .chain((0..256).step_by(16).flat_map(word))
            .collect()
    }

    fn pixels(file: &[u8]) -> Picture {
        decode(file, 16, 16, &mut Warnings::new()).unwrap()
    }

    #[test]
    fn version_2_has_cr_first_and_luma_in_reading_order() {
        // Cr is 10 and Cb 0. Y is 0, 16, −16, and a wave across of level 1.
        let file = typed(
            2,
            "0000101000 10 0000000000 10 \
             0000000000 10 0001000000 10 1111000000 10 0000000000 110 10 0111111111",
        );
        let picture = pixels(&file);
        assert_eq!(picture.pixel(0, 0), [142, 121, 128, 255]);
        let blue = |(x, y)| picture.pixel(x, y)[2];
        assert_eq!([(8, 0), (0, 8), (8, 15), (15, 8)].map(blue), [144, 112, 131, 125]);
        assert_eq!(count_macroblocks(&file), Ok(1));
    }

    #[test]
    fn version_3_adds_differences() {
        // Y rises by 5, stays, falls by 2 and falls by 1.
        let picture =
            pixels(&typed(3, "00 10 00 10 101 101 10 100 10 01 01 10 00 0 10 1111111111"));
        let red = |(x, y)| picture.pixel(x, y)[0];
        assert_eq!([(0, 0), (8, 0), (0, 8), (8, 8)].map(red), [133, 133, 131, 130]);
    }

    #[test]
    fn version_3_wraps_except_at_pure_red() {
        // Cr rises by 128. Y rises by 127, and then by 1 into black.
        let bits = "11111110 10000000 10 00 10 111110 1111111 10 00 1 10 100 10 100 10 1111111111";
        let picture = pixels(&typed(3, bits));
        assert_eq!(
            [picture.pixel(0, 0), picture.pixel(8, 0)],
            [[255, 164, 255, 255], [178, 0, 0, 255]]
        );
    }

    #[test]
    fn a_picture_of_any_size_comes_back_closely_and_a_cut_one_fails() {
        let color = |at: usize| [(at % 41 * 6) as u8, (at / 41 * 7) as u8, 200, 255];
        let picture = Picture::direct(41, 35, (0..41 * 35).map(color).collect()).unwrap();
        for version in [Version::Two, Version::Three] {
            let file = encode(&picture, version, 1).unwrap();
            let decoded = decode(&file, 41, 35, &mut Warnings::new()).unwrap();
            let pairs = decoded.colors().flatten().zip(picture.colors().flatten());
            assert!(pairs.map(|(a, b)| a.abs_diff(b)).max().unwrap() <= 9);
            assert!(is_bs(&file) && count_macroblocks(&file) == Ok(9));
            assert!((0..file.len() / 2).all(|end| count_macroblocks(&file[..end]).is_err()));

            let mut warnings = Warnings::new();
            decode(&file, 64, 48, &mut warnings).unwrap();
            assert_eq!(warnings.as_slice(), ["the picture ends after 9 of its 12 macroblocks"]);
        }
    }
}
