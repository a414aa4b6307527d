//! The 3D engine's seven texel formats, which models and particles share.

use cartwheel_core::{Error, Picture, Result, Rgb555, Rgba, Warnings, widen5};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a texture stores its texels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TexelFormat {
    /// Three bits of alpha and one of 32 colours.
    #[serde(rename = "a3i5")]
    A3I5 = 1,
    /// One of 4 colours.
    #[serde(rename = "colors_4")]
    Colors4,
    /// One of 16 colours.
    #[serde(rename = "colors_16")]
    Colors16,
    /// One of 256 colours.
    #[serde(rename = "colors_256")]
    Colors256,
    /// Blocks of 4×4 texels, each with up to four colours of its own.
    #[serde(rename = "blocks_4x4")]
    Blocks4x4,
    /// Five bits of alpha and one of 8 colours.
    #[serde(rename = "a5i3")]
    A5I3,
    /// A colour and one bit of alpha, with no palette.
    Direct,
}

impl TexelFormat {
    /// The format with this hardware number. 0 means no texture.
    pub fn from_number(number: u8) -> Option<Self> {
        use TexelFormat::*;
        [A3I5, Colors4, Colors16, Colors256, Blocks4x4, A5I3, Direct]
            .into_iter()
            .find(|format| format.number() == number)
    }

    /// The hardware's number for it, from 1 to 7.
    pub fn number(self) -> u8 {
        self as u8
    }

    /// The bits that one texel takes, not counting a 4×4 block's index word.
    pub(crate) fn bits(self) -> usize {
        match self {
            Self::Colors4 | Self::Blocks4x4 => 2,
            Self::Colors16 => 4,
            Self::A3I5 | Self::Colors256 | Self::A5I3 => 8,
            Self::Direct => 16,
        }
    }

    /// The bytes of texels in a texture of this size.
    pub fn texel_bytes(self, width: usize, height: usize) -> usize {
        width * height * self.bits() / 8
    }

    /// How many palette entries a texel can reach.
    pub fn palette_size(self) -> usize {
        match self {
            Self::Direct => 0,
            Self::Colors4 => 4,
            Self::A5I3 => 8,
            Self::Colors16 => 16,
            Self::A3I5 => 32,
            Self::Colors256 => 256,
            Self::Blocks4x4 => 2 * BLOCK_PALETTE_MASK + 4,
        }
    }

    /// Whether texels can be partly transparent.
    pub fn is_translucent(self) -> bool {
        matches!(self, Self::A3I5 | Self::A5I3)
    }
}

const BLOCK_PALETTE_MASK: usize = 0x3FFF;
const OPAQUE_ALPHA: u8 = 31;
const CLEAR: Rgba = [0; 4];

/// A texture's stored texels.
#[derive(Debug, Clone, Copy)]
pub struct Texels<'a> {
    /// How they are stored.
    pub format: TexelFormat,
    /// Texels across: a multiple of 8.
    pub width: usize,
    /// Texels down: a multiple of 8.
    pub height: usize,
    /// Whether entry 0 is transparent. Only the three plain paletted formats heed it.
    pub transparent_zero: bool,
    /// The texels, in rows from the top.
    pub data: &'a [u8],
    /// For [`TexelFormat::Blocks4x4`], a little-endian word for each block.
    pub block_indices: &'a [u8],
}

impl Texels<'_> {
    /// The picture under `palette`. In a paletted picture, each index is the stored texel.
    ///
    /// Entries past the palette's end are black, with a warning if a texel shows one.
    pub fn decode(&self, palette: &[Rgb555], warnings: &mut Warnings) -> Result<Picture> {
        let (width, height) = (self.width, self.height);
        Picture::checked_area(width, height)?;
        if !width.is_multiple_of(8) || !height.is_multiple_of(8) {
            return Err(Error::invalid_value(format!("no texture is {width}×{height}")));
        }
        let data = first_bytes(self.data, self.format.texel_bytes(width, height), "texels")?;
        let mut palette = Palette { colors: palette, is_overrun: false };
        let picture = match self.format {
            TexelFormat::Direct => Picture::direct(width, height, direct_colors(data)),
            TexelFormat::Blocks4x4 => self.decode_blocks(data, &mut palette),
            _ => self.decode_paletted(data, &mut palette),
        };
        if palette.is_overrun {
            let count = palette.colors.len();
            warnings.push(format!("texels point past the palette's {count} colours"));
        }
        picture
    }

    fn decode_paletted(&self, data: &[u8], palette: &mut Palette) -> Result<Picture> {
        let indices = unpack(data, self.format.bits());
        let mut is_used = [false; 256];
        indices.iter().for_each(|&texel| is_used[usize::from(texel)] = true);
        let colors = (0..1 << self.format.bits()).map(|texel: usize| {
            let alpha = match self.format {
                TexelFormat::A3I5 => (texel as u8 >> 5 << 2) | (texel as u8 >> 6),
                TexelFormat::A5I3 => texel as u8 >> 3,
                _ if texel == 0 && self.transparent_zero => 0,
                _ => OPAQUE_ALPHA,
            };
            let entry = texel % self.format.palette_size();
            palette.get(entry, is_used[texel] && alpha > 0).with_alpha(widen5(alpha))
        });
        Picture::indexed(self.width, self.height, colors.collect(), indices)
    }

    fn decode_blocks(&self, data: &[u8], palette: &mut Palette) -> Result<Picture> {
        let words = first_bytes(self.block_indices, data.len() / 2, "block indices")?;
        let blocks_across = self.width / 4;
        let mut pixels = vec![CLEAR; self.width * self.height];
        let blocks = data.as_chunks::<4>().0.iter().zip(words.as_chunks::<2>().0);
        for (block, (rows, word)) in blocks.enumerate() {
            let colors = block_colors(u16::from_le_bytes(*word).into(), palette);
            let corner = (block / blocks_across * self.width + block % blocks_across) * 4;
            for (y, row) in rows.iter().enumerate() {
                for x in 0..4 {
                    pixels[corner + y * self.width + x] = colors[usize::from(row >> (2 * x) & 3)];
                }
            }
        }
        Picture::direct(self.width, self.height, pixels)
    }
}

struct Palette<'a> {
    colors: &'a [Rgb555],
    is_overrun: bool,
}

impl Palette<'_> {
    fn get(&mut self, entry: usize, is_shown: bool) -> Rgb555 {
        self.is_overrun |= is_shown && entry >= self.colors.len();
        self.colors.get(entry).copied().unwrap_or(Rgb555::BLACK)
    }
}

fn first_bytes<'a>(bytes: &'a [u8], length: usize, what: &str) -> Result<&'a [u8]> {
    bytes.get(..length).ok_or_else(|| {
        let present = bytes.len();
        Error::invalid_value(format!("the {what} need {length} bytes, but there are {present}"))
    })
}

/// One byte for each texel. The leftmost texel is in a stored byte's low bits.
fn unpack(data: &[u8], bits: usize) -> Vec<u8> {
    match bits {
        2 => data.iter().flat_map(|&b| [b & 3, b >> 2 & 3, b >> 4 & 3, b >> 6]).collect(),
        4 => data.iter().flat_map(|&b| [b & 15, b >> 4]).collect(),
        _ => data.to_vec(),
    }
}

fn direct_colors(data: &[u8]) -> Vec<Rgba> {
    let texels = data.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
    let alpha = |texel: u16| if texel >> 15 == 1 { u8::MAX } else { 0 };
    texels.map(|texel| Rgb555::from_bits(texel).with_alpha(alpha(texel))).collect()
}

/// The four colours that a block's index word selects.
fn block_colors(word: usize, palette: &mut Palette) -> [Rgba; 4] {
    let first = 2 * (word & BLOCK_PALETTE_MASK);
    let (c0, c1) = (palette.get(first, true), palette.get(first + 1, false));
    let mix = |eighths_of_c0: u16| {
        let [r, g, b] = std::array::from_fn(|channel| {
            let (a, b) = (u16::from(c0.channels()[channel]), u16::from(c1.channels()[channel]));
            ((a * eighths_of_c0 + b * (8 - eighths_of_c0)) / 8) as u8
        });
        Rgb555::new(r, g, b).to_rgba()
    };
    let mut stored = |entry| palette.get(first + entry, false).to_rgba();
    let (c2, c3) = match word >> 14 {
        0 => (stored(2), CLEAR),
        1 => (mix(4), CLEAR),
        2 => (stored(2), stored(3)),
        _ => (mix(5), mix(3)),
    };
    [c0.to_rgba(), c1.to_rgba(), c2, c3]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first row of an 8×8 texture that starts with `head`, as five-bit red and alpha.
    /// Palette entry n has red 3n + 1.
    fn first_row(format: TexelFormat, head: &[u8], block_indices: &[u8]) -> Vec<(u8, u8)> {
        let mut data = head.to_vec();
        data.resize(format.texel_bytes(8, 8), 0);
        let palette: Vec<_> = (0..8).map(|n| Rgb555::new(3 * n + 1, 0, 0)).collect();
        let texels = Texels {
            format,
            width: 8,
            height: 8,
            transparent_zero: true,
            data: &data,
            block_indices,
        };
        let mut warnings = Warnings::new();
        let picture = texels.decode(&palette, &mut warnings).unwrap();
        assert!(warnings.is_empty());
        picture.colors().take(8).map(|[red, _, _, alpha]| (red >> 3, alpha >> 3)).collect()
    }

    #[test]
    fn translucent_formats_split_the_byte_and_ignore_the_transparent_flag() {
        assert_eq!(first_row(TexelFormat::A3I5, &[0xA3, 0xE0], &[])[..2], [(10, 22), (1, 31)]);
        assert_eq!(first_row(TexelFormat::A5I3, &[0xA3, 0xF8], &[])[..2], [(10, 20), (1, 31)]);
    }

    #[test]
    fn the_leftmost_texel_is_in_the_low_bits() {
        let expected = [(4, 31), (7, 31), (10, 31), (1, 0)];
        assert_eq!(first_row(TexelFormat::Colors4, &[0b00_11_10_01], &[])[..4], expected);
        assert_eq!(first_row(TexelFormat::Colors16, &[0x21, 0x03], &[])[..4], expected);
        assert_eq!(first_row(TexelFormat::Colors256, &[1, 2, 3, 0], &[])[..4], expected);
        assert_eq!(first_row(TexelFormat::Direct, &[4, 0x80, 1, 0], &[])[..2], [(4, 31), (1, 0)]);
    }

    #[test]
    fn blocks_have_four_modes() {
        let selectors = [0xE4, 0, 0, 0, 0xE4];
        let row = first_row(TexelFormat::Blocks4x4, &selectors, &[0, 0, 1, 0x40, 0, 0, 0, 0]);
        assert_eq!(row, [(1, 31), (4, 31), (7, 31), (0, 0), (7, 31), (10, 31), (8, 31), (0, 0)]);
        let row = first_row(TexelFormat::Blocks4x4, &selectors, &[2, 0x80, 0, 0xC0, 0, 0, 0, 0]);
        assert_eq!(
            row.iter().map(|texel| texel.0).collect::<Vec<_>>(),
            [13, 16, 19, 22, 1, 4, 2, 2]
        );
    }

    #[test]
    fn a_texel_past_the_palette_warns_and_short_texels_fail() {
        let texels = Texels {
            format: TexelFormat::Colors256,
            width: 8,
            height: 8,
            transparent_zero: false,
            data: &[5; 64],
            block_indices: &[],
        };
        let mut warnings = Warnings::new();
        assert_eq!(texels.decode(&[], &mut warnings).unwrap().pixel(0, 0), [0, 0, 0, 255]);
        assert_eq!(warnings.as_slice(), ["texels point past the palette's 0 colours"]);
        assert!(Texels { data: &[5; 63], ..texels }.decode(&[], &mut warnings).is_err());
    }
}
