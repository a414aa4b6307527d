//! What the pictures of 2D art, fonts and banners cannot say. Paths count from the document.

use std::collections::BTreeMap;

use cartwheel_nitro::font::{Metrics, Widths};
use cartwheel_nitro::g2d::{Cell, ColorMode, Mapping, Rect, ScreenFormat, Sequence};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A background's grid of tiles.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScreenDocument {
    /// The assembled picture, if its tiles were found.
    pub picture: Option<String>,
    /// The palette that it expects.
    pub color_mode: ColorMode,
    /// The kind of background.
    pub format: ScreenFormat,
    /// Each square's tile, in rows from the top.
    pub tiles: Vec<Vec<u16>>,
    /// Each square's palette bank.
    pub banks: Vec<Vec<u8>>,
    /// The column and row of each square that is mirrored left to right.
    pub flipped_x: Vec<[usize; 2]>,
    /// The column and row of each square that is mirrored top to bottom.
    pub flipped_y: Vec<[usize; 2]>,
}

/// A bank of sprites.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CellsDocument {
    /// A picture of all the cells, if their tiles were found.
    pub sheet: Option<String>,
    /// How their objects find their tiles.
    pub mapping: Mapping,
    /// The names of the sequences that animate them.
    pub labels: Vec<String>,
    /// The sprites.
    pub cells: Vec<CellEntry>,
}

/// A sprite, and where it is drawn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CellEntry {
    /// Its own picture.
    pub picture: Option<String>,
    /// Its origin, in pixels from that picture's top left corner.
    pub origin: [i32; 2],
    /// Its place on the sheet.
    pub on_sheet: Rect,
    /// What it is made of.
    #[serde(flatten)]
    pub cell: Cell,
}

/// A bank of sprite animations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CellAnimationsDocument {
    /// The animations.
    pub sequences: Vec<SequenceEntry>,
}

/// A sprite animation, and where it is drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SequenceEntry {
    /// Its APNG, if its cells and their tiles were found.
    pub picture: Option<String>,
    /// An APNG of the frames that play once before `picture` loops, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intro: Option<String>,
    /// The sprite's origin, in pixels from the pictures' top left corner.
    pub origin: Option<[i32; 2]>,
    /// Its frames.
    #[serde(flatten)]
    pub sequence: Sequence,
}

/// A bitmap font.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FontDocument {
    /// The picture of all the glyphs: white, with each shade as an index and as alpha.
    pub atlas: String,
    /// What all the glyphs share.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// The glyphs.
    pub glyphs: Vec<GlyphEntry>,
}

/// A glyph of a font.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GlyphEntry {
    /// Every character that it stands for.
    pub characters: String,
    /// Their codes in the font's encoding, with any that stand for no character.
    pub codes: Vec<u16>,
    /// The top left corner of its cell in the atlas.
    pub position: [usize; 2],
    /// How it is spaced.
    #[serde(flatten)]
    pub widths: Widths,
}

/// A cartridge's icon and titles.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BannerDocument {
    /// The icon's picture.
    pub icon: String,
    /// The APNG of the DSi's animated icon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub animation: Option<String>,
    /// The title in each language, by that language's lower-case English name.
    pub titles: BTreeMap<String, String>,
}
