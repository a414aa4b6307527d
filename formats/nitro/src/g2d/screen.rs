//! NSCR: a background, as a grid of tiles.

use binrw::{BinRead, BinWrite};
use bitfield_struct::bitfield;
use cartwheel_core::{Error, Picture, Result, Warnings, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Canvas, Depth, Rect, TILE, Tiles};

/// Tiles along the side of a text screen's page.
const PAGE: usize = 32;

/// One square of a screen.
#[bitfield(u16)]
#[derive(PartialEq, Eq)]
pub struct ScreenEntry {
    /// The tile's number.
    #[bits(10)]
    pub tile: u16,
    /// Whether it is mirrored left to right.
    pub flip_x: bool,
    /// Whether it is mirrored top to bottom.
    pub flip_y: bool,
    /// Its palette bank.
    #[bits(4)]
    pub bank: u8,
}

/// The palette that a screen expects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[brw(repr = u16)]
pub enum ColorMode {
    /// Sixteen banks of 16 colours.
    #[serde(rename = "colors_16")]
    Colors16,
    /// 256 colours.
    #[serde(rename = "colors_256")]
    Colors256,
    /// Sixteen banks of 256 colours.
    #[serde(rename = "extended")]
    Extended,
}

/// The kind of background.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[brw(repr = u16)]
#[serde(rename_all = "snake_case")]
pub enum ScreenFormat {
    /// It only scrolls.
    Text,
    /// It can turn and scale, but has 256 tiles, no flips and no banks.
    Affine,
    /// It can turn and scale.
    ExtendedAffine,
}

/// A background.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Screen {
    /// Tiles across.
    pub columns: usize,
    /// Tiles down.
    pub rows: usize,
    /// The palette that it expects.
    pub color_mode: ColorMode,
    /// The kind of background.
    pub format: ScreenFormat,
    /// Its squares, in plain rows from the top.
    pub entries: Vec<ScreenEntry>,
}

impl Screen {
    /// Reads an NSCR file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut body = super::open(bytes, b"RCSN", warnings)?.require(b"NRCS")?.body;
        let start = body;
        let (width, height, color_mode, format, _): (u16, u16, _, _, u32) =
            body.read("the screen's header")?;
        let [columns, rows] = [width, height].map(|side| usize::from(side).div_ceil(TILE));
        if columns * rows == 0 {
            return Err(start.malformed(format!("a screen of {width}×{height} is empty")));
        }
        Picture::checked_area(width.into(), height.into())?;
        let stored: Vec<u16> = match format {
            ScreenFormat::Affine => body.rest().iter().map(|&tile| tile.into()).collect(),
            _ => body.list(body.remaining() / 2, "an entry")?,
        };
        if stored.len() < columns * rows {
            let (needed, found) = (columns * rows, stored.len());
            warnings.push(format!("it needs {needed} entries, but has {found}; the rest are 0"));
        }
        let entries = vec![ScreenEntry::new(); columns * rows];
        let mut screen = Self { columns, rows, color_mode, format, entries };
        for (at, entry) in screen.stored_order().zip(stored) {
            screen.entries[at] = entry.into();
        }
        Ok(screen)
    }

    /// Writes an NSCR file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let width: u16 = narrow(self.columns.saturating_mul(TILE), "the width")?;
        let height: u16 = narrow(self.rows.saturating_mul(TILE), "the height")?;
        if self.entries.is_empty() || self.entries.len() != self.columns * self.rows {
            return Err(Error::invalid_value("a screen has one entry for each of its squares"));
        }
        let mut entries = Writer::new();
        for entry in self.stored_order().map(|at| self.entries[at].into_bits()) {
            match self.format {
                ScreenFormat::Affine => entries.put(narrow::<u8>(entry.into(), "an affine entry")?),
                _ => entries.put(entry),
            };
        }
        let mut body = Writer::new();
        body.put([width, height]).put(self.color_mode).put(self.format);
        body.put(narrow::<u32>(entries.position(), "the size")?).bytes(entries.as_slice());
        super::write(b"RCSN", &[(*b"NRCS", body.finish())])
    }

    /// The position in `entries` of each stored entry. A text screen is stored in pages.
    fn stored_order(&self) -> impl Iterator<Item = usize> + use<> {
        let Self { columns, rows, .. } = *self;
        let page = if self.format == ScreenFormat::Text { PAGE } else { columns.max(rows) };
        let spans = move |all| (0..all).step_by(page).map(move |at| at..(at + page).min(all));
        spans(rows).flat_map(move |down| {
            spans(columns).flat_map(move |across| {
                down.clone().flat_map(move |row| across.clone().map(move |it| row * columns + it))
            })
        })
    }

    /// How many tiles it reaches.
    pub fn tiles_needed(&self) -> usize {
        self.entries.iter().map(|entry| usize::from(entry.tile()) + 1).max().unwrap_or(0)
    }

    /// The depth of the tiles that it expects.
    pub fn depth(&self) -> Depth {
        if self.color_mode == ColorMode::Colors16 { Depth::Four } else { Depth::Eight }
    }

    /// Draws it. `is_extended` says whether the palette is an extended one.
    pub fn draw(
        &self,
        tiles: &Tiles,
        is_extended: bool,
        warnings: &mut Warnings,
    ) -> Result<Canvas> {
        let (needed, found) = (self.tiles_needed(), tiles.count());
        if needed > found {
            warnings.push(format!("it needs {needed} tiles, but has {found}; the rest are clear"));
        }
        let is_extended = is_extended || self.color_mode == ColorMode::Extended;
        let mut canvas = Canvas::new(Rect::sized(self.columns * TILE, self.rows * TILE))?;
        let data = tiles.tiled();
        for ((column, row), entry) in
            Rect::sized(self.columns, self.rows).points().zip(&self.entries)
        {
            let place = |square: i32, at: i32, flip| square * 8 + if flip { 7 - at } else { at };
            let first = usize::from(entry.tile()) * TILE * TILE;
            for (at, (x, y)) in (first..).zip(Rect::sized(TILE, TILE).points()) {
                let number = tiles.depth.number(&data, at, entry.bank(), is_extended);
                canvas.plot(
                    place(column, x, entry.flip_x()),
                    place(row, y, entry.flip_y()),
                    number,
                );
            }
        }
        Ok(canvas)
    }
}
