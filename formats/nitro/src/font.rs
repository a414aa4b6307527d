//! NFTR: a bitmap font.

use std::collections::{BTreeMap, BTreeSet};

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, Reader, Result, Warnings, Writer, limits, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::container::{self, Arrangement, Container};

const NO_GLYPH: u16 = 0xFFFF;
const BLOCK_HEADER_SIZE: usize = 8;
/// The body of the block after the header and a `FNIF` of version 0x0102.
const FIRST_BODY_OFFSET: usize = 0x38;
const MOST_CHAINED_BLOCKS: usize = 1 << 12;
const COUNTING_MAP: u16 = 0;
const TABLE_MAP: u16 = 1;
const PAIR_MAP: u16 = 2;

/// A bitmap font.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Font {
    /// What all its glyphs share.
    pub metrics: Metrics,
    /// Its glyphs.
    pub glyphs: Vec<Glyph>,
    /// The glyph of each character code.
    pub codes: BTreeMap<u16, u16>,
}

/// What all the glyphs of a font share, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Metrics {
    /// What its character codes mean.
    pub encoding: Encoding,
    /// The width and height of a glyph's picture.
    pub cell_size: [u8; 2],
    /// From 1 to 8.
    pub bits_per_pixel: u8,
    /// From one line to the next.
    pub line_height: i8,
    /// From a picture's top to the baseline.
    pub baseline: i8,
    /// The glyph for characters that it lacks.
    pub fallback_glyph: u16,
    /// Whether it is for writing in columns.
    pub is_vertical: bool,
    /// How its pictures are turned, for a console held sideways. From 0 to 3.
    pub quarter_turns: u8,
}

/// What a font's character codes mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[brw(repr = u8)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// Unicode, for text in UTF-8.
    Utf8,
    /// Unicode, for text in UTF-16.
    Utf16,
    /// Shift-JIS.
    ShiftJis,
    /// Windows-1252.
    Cp1252,
}

/// One picture of a font.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Glyph {
    /// How it is spaced.
    pub widths: Widths,
    /// A shade for each pixel of the cell, in rows from the top. 0 is clear.
    pub shades: Vec<u8>,
}

/// How a glyph is spaced, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
pub struct Widths {
    /// From the pen to the picture's left edge.
    pub left: i8,
    /// The columns that hold ink.
    pub width: u8,
    /// How far the pen then moves.
    pub advance: i8,
}

#[derive(BinRead, BinWrite)]
struct Info {
    #[brw(pad_before = 1)]
    line_height: i8,
    fallback_glyph: u16,
    default_widths: Widths,
    encoding: Encoding,
    glyphs_offset: u32,
    widths_offset: u32,
    maps_offset: u32,
}

#[derive(BinRead, BinWrite)]
struct GlyphsHeader {
    cell_size: [u8; 2],
    glyph_size: u16,
    baseline: i8,
    widest: u8,
    bits_per_pixel: u8,
    orientation: u8,
}

impl Encoding {
    /// The character that a code stands for, if any.
    pub fn character(self, code: u16) -> Option<char> {
        let encoding = match self {
            Self::Utf8 | Self::Utf16 => return char::from_u32(code.into()),
            Self::ShiftJis => encoding_rs::SHIFT_JIS,
            Self::Cp1252 => encoding_rs::WINDOWS_1252,
        };
        let bytes = &code.to_be_bytes()[usize::from(code < 256)..];
        encoding.decode_without_bom_handling_and_without_replacement(bytes)?.parse().ok()
    }
}

impl Font {
    /// Reads an NFTR file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let container = Container::read(bytes, b"RTFN", Arrangement::BackToBack, warnings)?;
        let info: Info = container.require(b"FNIF")?.body.read("the font's header")?;
        let file = Reader::new(bytes);
        let size_offset = (info.glyphs_offset as usize).saturating_sub(4);
        let mut block = file.at(size_offset, "the glyphs")?;
        let size = block.size32("the glyphs' size")?.saturating_sub(BLOCK_HEADER_SIZE);
        let mut body = block.take(size.min(block.remaining()), "the glyphs")?;
        let header: GlyphsHeader = body.read("the glyphs' header")?;
        let ([width, height], bits) = (header.cell_size, usize::from(header.bits_per_pixel));
        let (area, glyph_size) =
            (usize::from(width) * usize::from(height), header.glyph_size.into());
        if area == 0 || !(1..=8).contains(&bits) || area * bits > 8 * glyph_size {
            return Err(body.malformed(format!(
                "{glyph_size} bytes hold no glyph of {width}×{height} with {bits} bits a pixel"
            )));
        }
        let pictures = body.rest().chunks_exact(glyph_size).take(NO_GLYPH.into());
        limits::check(pictures.len() * area, limits::PIXELS, "pixels in the glyphs")?;
        let glyph = |data: &[u8]| {
            let bit = |at: usize| data[at / 8] >> (7 - at % 8) & 1;
            let shade =
                |pixel: usize| (0..bits).fold(0, |sum, at| sum << 1 | bit(pixel * bits + at));
            Glyph { widths: info.default_widths, shades: (0..area).map(shade).collect() }
        };
        let mut glyphs: Vec<Glyph> = pictures.map(glyph).collect();

        // The first block that covers a glyph decides, so it is applied last.
        for mut block in chain(file, info.widths_offset, 4)?.into_iter().rev() {
            let (first, last, _): (u16, u16, u32) = block.read("a block of widths")?;
            for glyph in glyphs.iter_mut().take(usize::from(last) + 1).skip(first.into()) {
                glyph.widths = block.read("a glyph's widths")?;
            }
        }
        let mut codes = read_codes(&chain(file, info.maps_offset, 8)?)?;
        if codes.extract_if(.., |_, &mut glyph| usize::from(glyph) >= glyphs.len()).count() > 0 {
            warnings.push("some characters name glyphs that are not there, and are left out");
        }
        let metrics = Metrics {
            encoding: info.encoding,
            cell_size: header.cell_size,
            bits_per_pixel: header.bits_per_pixel,
            line_height: info.line_height,
            baseline: header.baseline,
            fallback_glyph: info.fallback_glyph,
            is_vertical: header.orientation & 1 == 1,
            quarter_turns: header.orientation >> 1 & 3,
        };
        Ok(Self { metrics, glyphs, codes })
    }

    /// Writes an NFTR file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let Metrics { cell_size: [width, height], bits_per_pixel: bits, .. } = self.metrics;
        let area = usize::from(width) * usize::from(height);
        let fits = |glyph: &Glyph| {
            glyph.shades.len() == area && glyph.shades.iter().all(|&it| u16::from(it) >> bits == 0)
        };
        if area == 0 || !(1..=8).contains(&bits) || !self.glyphs.iter().all(fits) {
            return Err(Error::invalid_value("a glyph does not suit the font's cell and depth"));
        }
        let fallback = self.glyphs.get(usize::from(self.metrics.fallback_glyph));
        let fallback = fallback.ok_or_else(|| Error::invalid_value("the fallback is no glyph"))?;

        let (mut pictures, mut widths, mut map) = (Writer::new(), Writer::new(), Writer::new());
        pictures.put(GlyphsHeader {
            cell_size: [width, height],
            glyph_size: narrow((area * usize::from(bits)).div_ceil(8), "a glyph's size")?,
            baseline: self.metrics.baseline,
            widest: self.glyphs.iter().map(|glyph| glyph.widths.width).max().unwrap_or(0),
            bits_per_pixel: bits,
            orientation: u8::from(self.metrics.is_vertical) | (self.metrics.quarter_turns & 3) << 1,
        });
        widths.put([0, narrow::<u16>(self.glyphs.len(), "the glyph count")? - 1]).put(0_u32);
        for glyph in &self.glyphs {
            let bits_of = |&shade: &u8| (0..bits).rev().map(move |bit| shade >> bit & 1);
            let stream: Vec<u8> = glyph.shades.iter().flat_map(bits_of).collect();
            for byte in stream.chunks(8) {
                pictures.put(byte.iter().enumerate().map(|(at, bit)| bit << (7 - at)).sum::<u8>());
            }
            widths.put(glyph.widths);
        }
        map.put([0, u16::MAX, PAIR_MAP, 0]).put(0_u32);
        map.put(narrow::<u16>(self.codes.len(), "the character count")?);
        map.put(self.codes.iter().map(|(&code, &glyph)| [code, glyph]).collect::<Vec<_>>());

        let after = |offset, body: &Writer| {
            offset + body.position().next_multiple_of(4) + BLOCK_HEADER_SIZE
        };
        let widths_offset = after(FIRST_BODY_OFFSET, &pictures);
        let mut info = Writer::new();
        info.put(Info {
            line_height: self.metrics.line_height,
            fallback_glyph: self.metrics.fallback_glyph,
            default_widths: fallback.widths,
            encoding: self.metrics.encoding,
            glyphs_offset: FIRST_BODY_OFFSET as u32,
            widths_offset: narrow(widths_offset, "the widths' offset")?,
            maps_offset: narrow(after(widths_offset, &widths), "the map's offset")?,
        });
        info.put([height, width]).put([self.metrics.baseline, 0]);
        let blocks = [(b"FNIF", info), (b"PLGC", pictures), (b"HDWC", widths), (b"PAMC", map)];
        let blocks = blocks.map(|(tag, body)| (*tag, body.finish()));
        container::write(b"RTFN", 0x102, Arrangement::BackToBack, &blocks)
    }
}

/// The bodies of a chain of blocks, each of which has the next one's offset at `link`.
fn chain(file: Reader, mut offset: u32, link: usize) -> Result<Vec<Reader>> {
    let (mut bodies, mut seen) = (Vec::new(), BTreeSet::new());
    while offset != 0 {
        let body = file.at(offset as usize, "a chained block")?;
        if !seen.insert(offset) {
            return Err(body.malformed("a chain of blocks runs in a circle"));
        }
        limits::check(seen.len(), MOST_CHAINED_BLOCKS, "chained blocks")?;
        offset = body.at(link, "a block's link")?.u32("a block's link")?;
        bodies.push(body);
    }
    Ok(bodies)
}

/// The first map whose range holds a code decides, even if it has no glyph for it.
fn read_codes(maps: &[Reader]) -> Result<BTreeMap<u16, u16>> {
    let mut undecided: BTreeSet<u16> = (0..=u16::MAX).collect();
    let mut codes = BTreeMap::new();
    for &(mut map) in maps {
        let ([first, last, kind, _], _): ([u16; 4], u32) = map.read("a map of characters")?;
        let data = map.at(map.position(), "a map's data")?;
        let word = |index: usize| data.at(2 * index, "a map's entry")?.u16("a map's entry");
        let pairs: &[[u8; 4]] = match kind {
            COUNTING_MAP | TABLE_MAP => &[],
            PAIR_MAP => {
                let count = map.size16("a map's count")?;
                map.bytes(4 * count, "a map's pairs")?.as_chunks().0
            }
            _ => return Err(map.malformed(format!("a map's kind is {kind}, not 0 to 2"))),
        };
        if first > last {
            continue;
        }
        let decided: Vec<u16> = undecided.extract_if(first..=last, |_| true).collect();
        for &code in decided.iter().filter(|_| kind != PAIR_MAP) {
            let glyph = match kind {
                COUNTING_MAP => word(0)?.saturating_add(code - first),
                _ => word((code - first).into())?,
            };
            codes.insert(code, glyph);
        }
        let pairs = pairs
            .iter()
            .map(|&[a, b, c, d]| (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d])));
        if !decided.is_empty() {
            codes.extend(pairs.filter(|(code, _)| decided.binary_search(code).is_ok()));
        }
    }
    codes.retain(|_, glyph| *glyph != NO_GLYPH);
    Ok(codes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Version 0x0100, in Shift-JIS: two glyphs of 3×2 with two bits, and widths for the second.
    const FONT: &[u8] = b"RTFN\xFF\xFE\0\x01\x84\0\0\0\x10\0\x05\0\
        FNIF\x1C\0\0\0\0\x03\0\0\0\x03\x04\x02\x34\0\0\0\x48\0\0\0\x5C\0\0\0\
        PLGC\x14\0\0\0\x03\x02\x02\0\x02\x03\x02\0\x1B\x60\xFF\xF0\
        HDWC\x14\0\0\0\x01\0\x01\0\0\0\0\0\xFF\x02\x01\0\
        PAMC\x18\0\0\0\x41\0\x42\0\x01\0\0\0\x74\0\0\0\xFF\xFF\0\0\
        PAMC\x18\0\0\0\xA0\x82\xA0\x82\0\0\0\0\0\0\0\0\x01\0\0\0";

    #[test]
    fn an_early_font_is_read_and_written() {
        let font = Font::read(FONT, &mut Warnings::new()).unwrap();
        assert_eq!(font.glyphs[0].shades, [0, 1, 2, 3, 1, 2]);
        assert_eq!([0, 1].map(|at| font.glyphs[at].widths.advance), [4, 1]);
        assert_eq!(font.codes, [(0x42, 0), (0x82A0, 1)].into());
        assert_eq!(font.metrics.encoding.character(0x82A0), Some('あ'));
        assert_eq!(Font::read(&font.write().unwrap(), &mut Warnings::new()), Ok(font));
    }

    #[test]
    fn a_circular_chain_is_refused() {
        let mut font = FONT.to_vec();
        font[0x7C] = 0x5C;
        assert_eq!(Font::read(&font, &mut Warnings::new()).unwrap_err().offset(), Some(0x5C));
    }
}
