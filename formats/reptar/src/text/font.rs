//! The three fonts: one page of texels in `PHOUSE.FNT`, and their metrics in the executable.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, Picture, Pixels, Reader, Result, Warnings, Writer};
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use cartwheel_psx::vram::{self, Drawing};

const METRICS_ADDRESS: u32 = 0x800b_78c8;
const GLYPHS: usize = 91;
const PAGE: usize = 256;
const ROW_BYTES: usize = PAGE / 2;
/// The rows of glyphs. The palette starts the next one.
const ROWS: usize = 212;
const COLORS: usize = 16;
/// The pixels between two glyphs.
const SPACING: i32 = 1;

/// Where a character's picture lies on the page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, BinRead, BinWrite)]
pub struct Glyph {
    /// Its left edge. Its right edge may wrap round to the page's left.
    pub u: u8,
    /// Its top edge.
    pub v: u8,
    /// Its width. Its height is the font's line height.
    pub width: u8,
    /// How far below the line's top it is drawn.
    pub drop: u8,
}

/// A glyph in a laid-out text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlacedGlyph {
    /// Which one.
    pub glyph: Glyph,
    /// Its left edge, from the text's start.
    pub x: i32,
    /// Its top edge, from the first line's top.
    pub y: i32,
}

/// One font's metrics.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Font {
    /// The height of a line and of every glyph. The game fixes it.
    pub line_height: u8,
    /// The glyphs of the characters from space to `z`.
    pub glyphs: [Glyph; GLYPHS],
}

impl Font {
    /// The characters that have glyphs, in their order.
    pub const CHARACTERS: std::ops::RangeInclusive<char> = ' '..='z';

    /// A character's glyph.
    pub fn glyph(&self, character: char) -> Option<Glyph> {
        self.glyphs.get((character as usize).checked_sub(' ' as usize)?).copied()
    }

    /// The glyphs that draw `text`, and where the next one would go.
    pub fn lay_out(&self, text: &str) -> (Vec<PlacedGlyph>, i32) {
        let (mut placed, mut x, mut y) = (Vec::new(), 0_i32, 0_i32);
        for character in text.chars() {
            match (character, self.glyph(character)) {
                ('\n', _) => (x, y) = (0, y.saturating_add(self.line_height.into())),
                (' ', _) => x = x.saturating_add(i32::from(self.line_height) / 2),
                (_, Some(glyph)) => {
                    placed.push(PlacedGlyph { glyph, x, y: y.saturating_add(glyph.drop.into()) });
                    x = x.saturating_add(i32::from(glyph.width) + SPACING);
                }
                (_, None) => {}
            }
        }
        (placed, x)
    }

    /// The width by which the game centres `text`. It is not the width drawn: a space counts as
    /// its glyph, a line feed as glyph 10, and the gaps of every line are added to the widest.
    pub fn measure(&self, text: &str) -> i32 {
        let (mut widest, mut line, mut gaps) = (0_i32, 0_i32, -SPACING);
        for character in text.chars() {
            let is_line_feed = character == '\n';
            let glyph = if is_line_feed { Some(self.glyphs[10]) } else { self.glyph(character) };
            let Some(glyph) = glyph else { continue };
            line = if is_line_feed { 0 } else { line }.saturating_add(glyph.width.into());
            (widest, gaps) = (widest.max(line), gaps.saturating_add(SPACING));
        }
        widest.saturating_add(gaps)
    }
}

/// The metrics of the three fonts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fonts(pub [Font; 3]);

impl Default for Fonts {
    /// Fonts of the game's line heights, with empty glyphs.
    fn default() -> Self {
        Self(
            [16, 24, 12]
                .map(|line_height| Font { line_height, glyphs: [Glyph::default(); GLYPHS] }),
        )
    }
}

impl Fonts {
    /// Reads the metrics.
    pub fn read(executable: &Executable) -> Result<Self> {
        let mut reader = executable.at(METRICS_ADDRESS, "the glyph metrics")?;
        let mut fonts = Self::default();
        for font in &mut fonts.0 {
            font.glyphs = reader.read("the glyph metrics")?;
        }
        Ok(fonts)
    }

    /// Puts the metrics into an executable.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        executable.put(METRICS_ADDRESS, self.0.each_ref().map(|font| font.glyphs))
    }
}

/// `PHOUSE.FNT`: a four-bit picture of 256×212, and then its palette.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FontPage {
    bytes: Vec<u8>,
    palette: [u16; COLORS],
}

impl FontPage {
    /// Reads the file.
    pub fn read(bytes: &[u8], _: &mut Warnings) -> Result<Self> {
        let palette =
            Reader::new(bytes).at(ROWS * ROW_BYTES, "the palette")?.read("the palette")?;
        Ok(Self { bytes: bytes[..bytes.len().min((ROWS + 1) * ROW_BYTES)].to_vec(), palette })
    }

    /// The file of a picture of 256×212 with at most 16 colours.
    pub fn write(picture: &Picture) -> Result<Vec<u8>> {
        match picture.pixels() {
            Pixels::Indexed { palette, indices }
                if palette.len() <= COLORS
                    && (picture.width(), picture.height()) == (PAGE, ROWS) =>
            {
                let mut file = Writer::new();
                for &[left, right] in indices.as_chunks().0 {
                    file.put(left | right << 4);
                }
                file.put(palette.iter().copied().map(vram::cell).collect::<Vec<_>>());
                file.align(ROW_BYTES, 0);
                Ok(file.finish())
            }
            _ => Err(Error::invalid_value("the fonts' page is 256×212, with up to 16 colours")),
        }
    }

    /// The page, made larger where a glyph wraps past its edge, so that each is one rectangle.
    pub fn atlas(&self, fonts: &Fonts) -> Result<Picture> {
        let (mut width, mut height) = (PAGE, ROWS);
        for font in &fonts.0 {
            for glyph in font.glyphs.iter().filter(|glyph| glyph.width > 0) {
                width = width.max(usize::from(glyph.u) + usize::from(glyph.width));
                height = height.max(usize::from(glyph.v) + usize::from(font.line_height));
            }
        }
        let texel = |at: usize| {
            let (u, v) = (at % width % PAGE, at / width % PAGE);
            self.bytes.get(v * ROW_BYTES + u / 2).map_or(0, |byte| byte >> (u % 2 * 4) & 15)
        };
        let palette = self.palette.map(|cell| vram::color(cell, Drawing::Opaque));
        Picture::indexed(width, height, palette.to_vec(), (0..width * height).map(texel).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::release::blank_executable;

    #[test]
    fn the_r_of_font_0_wraps_past_the_edge() {
        let mut program = blank_executable().unwrap();
        program.place(0x800b_78c8 + 4 * (0x72 - 32), &[245, 3, 12, 2]).unwrap();
        program.place(0x800b_78c8 + 4 * (182 + 1), &[1, 2, 3, 4]).unwrap();
        let program = Executable::read(&program.finish(), &mut Warnings::new()).unwrap();
        let fonts = Fonts::read(&program).unwrap();
        assert_eq!(fonts.0[0].glyph('r'), Some(Glyph { u: 245, v: 3, width: 12, drop: 2 }));
        assert_eq!((fonts.0[2].glyph('!').unwrap().drop, fonts.0[2].glyph('{')), (4, None));

        let mut file = vec![0; 27_264];
        file[128 * 3] = 0x21;
        file[27_138..27_142].copy_from_slice(&[0x1f, 0, 0, 0x80]);
        let page = FontPage::read(&file, &mut Warnings::new()).unwrap();
        let atlas = page.atlas(&fonts).unwrap();
        assert_eq!((atlas.width(), atlas.height()), (257, 212));
        let row = [256, 0, 1, 2].map(|x| atlas.pixel(x, 3));
        assert_eq!(row, [[255, 0, 0, 255], [255, 0, 0, 255], [0, 0, 0, 255], [0; 4]]);
        assert_eq!(FontPage::write(&page.atlas(&Fonts::default()).unwrap()), Ok(file));
    }

    #[test]
    fn text_is_measured_otherwise_than_it_is_drawn() {
        let Fonts([mut font, ..]) = Fonts::default();
        for (index, width) in [(0, 3), (10, 20), (65, 5)] {
            font.glyphs[index] = Glyph { u: 0, v: 0, width, drop: 2 };
        }
        let places = font.lay_out("a ~a\na").0.into_iter().map(|glyph| (glyph.x, glyph.y));
        assert_eq!(places.collect::<Vec<_>>(), [(0, 2), (14, 2), (0, 18)]);
        assert_eq!((font.measure("a ~a"), font.measure("a a\na")), (13 + 2, 25 + 4));
    }
}
