//! Video memory: 1024×512 cells of sixteen bits, which hold both pixels and palettes.

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Picture, Result, Rgb555, Rgba};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Cells across video memory.
pub const WIDTH: usize = 1024;
/// Rows of video memory.
pub const HEIGHT: usize = 512;
/// Cells across a texture page.
pub const PAGE_CELLS: u16 = 64;
/// Rows of a texture page.
pub const PAGE_ROWS: u16 = 256;
/// Palettes start at multiples of this many cells.
const PALETTE_STEP: u16 = 16;
/// The vertex colour that leaves a texture as it is. Higher values brighten it.
pub const NEUTRAL: [u8; 3] = [128; 3];
/// Set in a colour that blends when its primitive is semi-transparent. It also keeps black opaque.
pub const SEMI_TRANSPARENT: u16 = 0x8000;

/// How many bits a pixel has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, JsonSchema)]
pub enum Depth {
    /// Four palette indices in a cell, the leftmost lowest.
    #[serde(rename = "4_bit")]
    Four,
    /// Two palette indices in a cell.
    #[serde(rename = "8_bit")]
    Eight,
    /// A colour in each cell.
    #[serde(rename = "16_bit")]
    Sixteen,
    /// Two colours in three cells. It can be shown, but not used as a texture.
    #[serde(rename = "24_bit")]
    TwentyFour,
}

impl Depth {
    /// Bits in a pixel.
    pub const fn bits(self) -> usize {
        match self {
            Self::Four => 4,
            Self::Eight => 8,
            Self::Sixteen => 16,
            Self::TwentyFour => 24,
        }
    }

    /// The colours in a palette, if this depth has one.
    pub const fn palette_size(self) -> Option<usize> {
        match self {
            Self::Four => Some(16),
            Self::Eight => Some(256),
            Self::Sixteen | Self::TwentyFour => None,
        }
    }

    /// The whole pixels in a row of `cells`.
    pub const fn pixels_in(self, cells: usize) -> usize {
        cells * 16 / self.bits()
    }
}

/// How a semi-transparent face F combines with what is behind it, B.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    /// B / 2 + F / 2.
    #[default]
    Average,
    /// B + F.
    Add,
    /// B − F.
    Subtract,
    /// B + F / 4.
    AddQuarter,
}

impl Blend {
    /// The mode that the low two bits select, as in a texture page's word.
    pub const fn from_bits(bits: u8) -> Self {
        [Self::Average, Self::Add, Self::Subtract, Self::AddQuarter][bits as usize & 3]
    }

    /// Its two bits.
    pub const fn into_bits(self) -> u8 {
        self as u8
    }
}

#[bitfield(u16)]
struct PageWord {
    #[bits(4)]
    column: u16,
    #[bits(1)]
    row: u16,
    #[bits(2)]
    blend: Blend,
    #[bits(2)]
    depth: usize,
    #[bits(7)]
    __: u8,
}

#[bitfield(u16)]
struct PaletteWord {
    #[bits(6)]
    column: u16,
    #[bits(9)]
    row: u16,
    __: bool,
}

/// What a textured primitive chooses with its two words, the page's and the palette's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TextureSource {
    /// The cell at the page's top left.
    pub page: [u16; 2],
    /// Bits in a texel.
    pub depth: Depth,
    /// The first cell of the palette.
    pub palette: [u16; 2],
    /// What happens if the primitive is semi-transparent.
    pub blend: Blend,
}

impl TextureSource {
    /// From the page's word and the palette's.
    pub fn from_words([page, palette]: [u16; 2]) -> Self {
        let (page, palette) = (PageWord::from_bits(page), PaletteWord::from_bits(palette));
        Self {
            page: [page.column() * PAGE_CELLS, page.row() * PAGE_ROWS],
            depth: [Depth::Four, Depth::Eight, Depth::Sixteen, Depth::Sixteen][page.depth()],
            palette: [palette.column() * PALETTE_STEP, palette.row()],
            blend: page.blend(),
        }
    }

    /// The page's word and the palette's. Places round down, and wrap round video memory.
    pub fn to_words(self) -> [u16; 2] {
        let page = PageWord::new()
            .with_column(self.page[0] / PAGE_CELLS % 16)
            .with_row(self.page[1] / PAGE_ROWS % 2)
            .with_blend(self.blend)
            .with_depth((self.depth.bits() / 8).min(2));
        let palette = PaletteWord::new()
            .with_column(self.palette[0] / PALETTE_STEP % 64)
            .with_row(self.palette[1] % 512);
        [page.into_bits(), palette.into_bits()]
    }
}

/// How stored colours get their alpha. A colour of 0 is a hole either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Drawing {
    /// As on an opaque primitive: every other colour is solid.
    Opaque,
    /// As on a semi-transparent one: colours marked [`SEMI_TRANSPARENT`] have this alpha.
    Blended(u8),
}

/// The eight-bit form of a stored colour.
pub const fn color(cell: u16, drawing: Drawing) -> Rgba {
    Rgb555::from_bits(cell).with_alpha(match drawing {
        _ if cell == 0 => 0,
        Drawing::Blended(alpha) if cell & SEMI_TRANSPARENT != 0 => alpha,
        _ => u8::MAX,
    })
}

/// The stored colour that [`color`] turns into this one. Partial alpha makes it semi-transparent.
pub const fn cell(color: Rgba) -> u16 {
    match (Rgb555::from_rgba(color).into_bits(), color[3]) {
        (_, 0) => 0,
        (bits @ 1.., u8::MAX) => bits,
        (bits, _) => bits | SEMI_TRANSPARENT,
    }
}

/// The picture in `cells`, which are rows of `width` cells. Colours that `palette` lacks are holes.
///
/// ```
/// use cartwheel_psx::vram::{Depth, Drawing, picture};
///
/// let dots = picture(&[0x0010], 1, Depth::Four, &[0, 0x001F], Drawing::Opaque)?;
/// assert_eq!((dots.width(), dots.pixel(1, 0)), (4, [255, 0, 0, 255]));
/// # Ok::<(), cartwheel_core::Error>(())
/// ```
pub fn picture(
    cells: &[u16],
    width: usize,
    depth: Depth,
    palette: &[u16],
    drawing: Drawing,
) -> Result<Picture> {
    let (across, down) = (depth.pixels_in(width), cells.len().checked_div(width).unwrap_or(0));
    Picture::checked_area(across, down)?;
    let indexed = |indices: &[u8]| {
        let colors = (0..1 << depth.bits()).map(|at| palette.get(at).copied().unwrap_or(0));
        let colors = colors.map(|cell| color(cell, drawing)).collect();
        Picture::indexed(across, down, colors, indices.to_vec())
    };
    let bytes = || cells.iter().map(|cell| cell.to_le_bytes()).collect::<Vec<_>>().into_flattened();
    match depth {
        Depth::Four => {
            let nibbles = |cell: &u16| [0, 4, 8, 12].map(|shift| (cell >> shift) as u8 & 15);
            indexed(cells.iter().map(nibbles).collect::<Vec<_>>().as_flattened())
        }
        Depth::Eight => indexed(&bytes()),
        Depth::Sixteen => {
            Picture::direct(across, down, cells.iter().map(|&it| color(it, drawing)).collect())
        }
        Depth::TwentyFour => {
            let bytes = bytes();
            let pixels = bytes.chunks(2 * width).flat_map(|row| row.as_chunks().0);
            Picture::direct(across, down, pixels.map(|&[r, g, b]| [r, g, b, u8::MAX]).collect())
        }
    }
}

/// A rectangle of cells, and its place in video memory.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Block {
    /// Its left column, in cells.
    pub x: u16,
    /// Its top row.
    pub y: u16,
    /// Cells across.
    pub width: u16,
    /// The rows, from the top.
    pub cells: Vec<u16>,
}

impl Block {
    /// How many rows there are.
    pub fn height(&self) -> usize {
        self.cells.len().checked_div(self.width.into()).unwrap_or(0)
    }

    /// The cell that loading this block puts at a place in video memory, whose edges wrap.
    pub fn at(&self, x: usize, y: usize) -> Option<u16> {
        let column = x.wrapping_sub(self.x.into()) % WIDTH;
        let row = y.wrapping_sub(self.y.into()) % HEIGHT;
        let width = usize::from(self.width);
        self.cells.get(row * width + column).copied().filter(|_| column < width)
    }

    pub(crate) fn check_rectangle(&self) -> Result<()> {
        let (count, width) = (self.cells.len(), usize::from(self.width));
        if self.height() * width != count {
            return Err(Error::invalid_value(format!("{count} cells are not rows of {width}")));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_a_hole_and_the_top_bit_blends_only_when_asked() {
        let alphas = |drawing| [0, 0x8000, 0x001F, 0x801F].map(|cell| color(cell, drawing)[3]);
        assert_eq!(alphas(Drawing::Opaque), [0, 255, 255, 255]);
        assert_eq!(alphas(Drawing::Blended(128)), [0, 128, 255, 128]);
        assert!((0..=u16::MAX).all(|it| cell(color(it, Drawing::Blended(128))) == it));
    }

    #[test]
    fn a_row_of_24_bit_pixels_may_end_in_padding() {
        let cells = [0x0201, 0xEE03, 0x0504, 0xEE06];
        let picture = picture(&cells, 2, Depth::TwentyFour, &[], Drawing::Opaque).unwrap();
        assert!(picture.colors().eq([[1, 2, 3, 255], [4, 5, 6, 255]]));
    }

    #[test]
    fn a_block_wraps_at_the_edges() {
        let block = Block { x: 1023, y: 511, width: 2, cells: vec![1, 2, 3, 4] };
        assert_eq!([block.at(0, 0), block.at(1, 511), block.at(0, 1)], [Some(4), None, None]);
    }
}
