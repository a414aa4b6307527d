//! Video memory as the game fills it, and the records that point into it.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, Picture, Pixels, Result, Warnings};
pub use cartwheel_psx::vram::Blend;
use cartwheel_psx::vram::{self, Depth, Drawing, PAGE_CELLS, PAGE_ROWS, TextureSource};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// 256×256 texels of video memory, and how to colour them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Page {
    /// The cell at its top left.
    pub origin: [u16; 2],
    /// Bits in a texel.
    pub depth: Depth,
    /// The first cell of its palette.
    pub palette: [u16; 2],
}

/// Where the corners of a face or a sprite lie in video memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[br(map = Self::from_words)]
#[bw(map = |texture: &Self| texture.words())]
#[serde(deny_unknown_fields)]
pub struct Texture {
    /// The texels.
    pub page: Page,
    /// What happens if the face is semi-transparent.
    pub blend: Blend,
    /// Each corner's u and v. A sprite's are top left, top right, bottom left, bottom right.
    pub corners: [[u8; 2]; 4],
}

impl Texture {
    fn from_words([a, palette, b, page, c, d]: [u16; 6]) -> Self {
        let TextureSource { page: origin, depth, palette, blend } =
            TextureSource::from_words([page, palette]);
        Self {
            page: Page { origin, depth, palette },
            blend,
            corners: [a, b, c, d].map(u16::to_le_bytes),
        }
    }

    fn words(&self) -> [u16; 6] {
        let Page { origin, depth, palette } = self.page;
        let [page, palette] =
            TextureSource { page: origin, depth, palette, blend: self.blend }.to_words();
        let [a, b, c, d] = self.corners.map(u16::from_le_bytes);
        [a, palette, b, page, c, d]
    }
}

/// A part of video memory that one file fills.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Region {
    /// `DBnnA.RAW`, or the front end's `MENU.TEX`.
    Level,
    /// `CHARACTR.RAW`.
    Characters,
    /// `PHOUSE.FNT`.
    Font,
}

impl Region {
    /// The cell at its top left.
    pub const fn origin(self) -> [u16; 2] {
        match self {
            Self::Level => [0, PAGE_ROWS],
            Self::Characters => [576, PAGE_ROWS],
            Self::Font => [960, PAGE_ROWS],
        }
    }

    /// Cells across and down.
    pub const fn size(self) -> [u16; 2] {
        match self {
            Self::Level => [576, 256],
            Self::Characters => [384, 256],
            Self::Font => [64, 213],
        }
    }

    /// The index of each of its cells, in the file's order.
    fn cells(self) -> impl Iterator<Item = usize> {
        let ([left, top], [width, height]) = (self.origin(), self.size());
        (top..top + height).flat_map(move |y| (left..left + width).map(move |x| index(x, y)))
    }
}

fn index(x: u16, y: u16) -> usize {
    usize::from(y) % vram::HEIGHT * vram::WIDTH + usize::from(x) % vram::WIDTH
}

/// The whole of video memory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Vram(Vec<u16>);

impl Default for Vram {
    fn default() -> Self {
        Self(vec![0; vram::WIDTH * vram::HEIGHT])
    }
}

impl Vram {
    /// Copies in a file. A short one fills what it can, as in the game.
    pub fn load(&mut self, region: Region, bytes: &[u8], warnings: &mut Warnings) {
        let full = 2 * region.cells().count();
        if bytes.len() != full {
            warnings.push(format!("it has {} bytes, where {full} fill its place", bytes.len()));
        }
        for (at, &cell) in region.cells().zip(bytes.as_chunks().0) {
            self.0[at] = u16::from_le_bytes(cell);
        }
    }

    /// Copies in a rectangle of cells: its x, y, width and height.
    pub fn copy(&mut self, [left, top, width, height]: [u16; 4], bytes: &[u8]) {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        for ((x, y), &cell) in places.zip(bytes.as_chunks().0) {
            self.0[index(left.wrapping_add(x), top.wrapping_add(y))] = u16::from_le_bytes(cell);
        }
    }

    /// The file that fills a region.
    pub fn write(&self, region: Region) -> Vec<u8> {
        region.cells().flat_map(|at| self.0[at].to_le_bytes()).collect()
    }

    /// The cell at a place, which wraps at the edges.
    pub fn cell(&self, x: u16, y: u16) -> u16 {
        self.0[index(x, y)]
    }

    /// The texels of a page from the u and v of `first` to those of `last`.
    pub fn picture(
        &self,
        page: Page,
        first: [u8; 2],
        last: [u8; 2],
        drawing: Drawing,
    ) -> Result<Picture> {
        let [left, top] = page.origin;
        let [columns, rows] = [0, 1].map(|axis| u16::from(first[axis])..=u16::from(last[axis]));
        let (width, height) = (columns.len(), rows.len());
        let bits = page.depth.bits().min(16) as u16;
        let per_cell = 16 / bits;
        let texel = |u: u16, v| {
            let cell = self.cell(left.wrapping_add(u / per_cell), top.wrapping_add(v));
            cell >> (u % per_cell * bits) & u16::MAX >> (16 - bits)
        };
        let texels = rows.flat_map(|v| columns.clone().map(move |u| texel(u, v)));
        let Some(colors) = page.depth.palette_size() else {
            return Picture::direct(
                width,
                height,
                texels.map(|it| vram::color(it, drawing)).collect(),
            );
        };
        let [x, y] = page.palette;
        let color = |at| vram::color(self.cell(x.wrapping_add(at), y), drawing);
        let palette = (0..colors as u16).map(color).collect();
        Picture::indexed(width, height, palette, texels.map(|it| it as u8).collect())
    }
}

/// Packs pictures into a region of video memory, with their palettes in its last rows.
#[derive(Debug, Clone)]
pub struct Atlas {
    region: Region,
    vram: Vram,
    /// For each page, the first free row of each column of cells.
    skylines: Vec<[u16; PAGE_CELLS as usize]>,
    /// The next palette's place in the region.
    next_palette: [u16; 2],
}

impl Atlas {
    const PALETTE_ROWS: u16 = 16;

    /// An empty region.
    pub fn new(region: Region) -> Self {
        let [width, height] = region.size();
        let skylines = vec![[0; PAGE_CELLS as usize]; usize::from(width / PAGE_CELLS)];
        let next_palette = [0, height - Self::PALETTE_ROWS];
        Self { region, vram: Vram::default(), skylines, next_palette }
    }

    /// Stores a picture, and returns the record of a sprite that shows it.
    ///
    /// It may be 240 high, and 256 wide with 16 colours, 128 with 256, or 64 without a palette.
    /// Alpha 0 makes a hole, and partial alpha a texel that blends.
    pub fn add(&mut self, picture: &Picture) -> Result<Texture> {
        let (depth, palette, texels): (_, &[_], Vec<u16>) = match picture.pixels() {
            Pixels::Indexed { palette, indices } => {
                let depth = if palette.len() <= 16 { Depth::Four } else { Depth::Eight };
                (depth, palette, indices.iter().map(|&index| index.into()).collect())
            }
            Pixels::Direct(_) => (Depth::Sixteen, &[], picture.colors().map(vram::cell).collect()),
        };
        let (width, height, per_cell) = (picture.width(), picture.height(), depth.pixels_in(1));
        let full = || Error::invalid_value(format!("no room is left for {width}×{height} texels"));
        let (page, column, row) = self.claim(width.div_ceil(per_cell), height).ok_or_else(full)?;
        let palette_at = self.claim_palette(depth.palette_size().unwrap_or(0)).ok_or_else(full)?;
        let [left, top] = self.region.origin();
        let origin = [left + page * PAGE_CELLS, top];
        for (y, line) in (top + row..).zip(texels.chunks(width)) {
            for (x, texels) in (origin[0] + column..).zip(line.chunks(per_cell)) {
                let shifted = texels.iter().enumerate().map(|(at, it)| it << (at * depth.bits()));
                self.vram.0[index(x, y)] = shifted.sum();
            }
        }
        for (x, &color) in (palette_at[0]..).zip(palette) {
            self.vram.0[index(x, palette_at[1])] = vram::cell(color);
        }
        let (u, v) = (usize::from(column) * per_cell, usize::from(row));
        let corners = [[u, v], [u + width, v], [u, v + height], [u + width, v + height]];
        Ok(Texture {
            page: Page { origin, depth, palette: palette_at },
            blend: Blend::Average,
            corners: corners.map(|corner| corner.map(|at| at.min(255) as u8)),
        })
    }

    /// The page, column and row of the highest free place for these cells.
    fn claim(&mut self, width: usize, height: usize) -> Option<(u16, u16, u16)> {
        let rows = usize::from(self.region.size()[1] - Self::PALETTE_ROWS);
        self.skylines.iter_mut().zip(0..).find_map(|(skyline, page)| {
            let tops = skyline.windows(width).map(|columns| columns.iter().copied().max());
            let (row, column) = tops.flatten().zip(0..).min()?;
            let bottom = Some(usize::from(row) + height).filter(|&bottom| bottom <= rows)?;
            skyline[usize::from(column)..][..width].fill(bottom as u16);
            Some((page, column, row))
        })
    }

    fn claim_palette(&mut self, colors: usize) -> Option<[u16; 2]> {
        let ([left, top], [width, height]) = (self.region.origin(), self.region.size());
        let ([x, y], colors) = (self.next_palette, colors as u16);
        let [x, y] = if x + colors <= width { [x, y] } else { [0, y + 1] };
        self.next_palette = [x + colors, y];
        (y < height && colors <= width).then_some([left + x, top + y])
    }

    /// The region's file.
    pub fn write(&self) -> Vec<u8> {
        self.vram.write(self.region)
    }
}
