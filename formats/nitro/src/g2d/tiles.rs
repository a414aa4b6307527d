//! NCGR: tiles.

use std::borrow::Cow;

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, Result, Warnings, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Canvas, FIRST_VERSION, Mapping, Rect, TILE};
use crate::container::{self, Arrangement};

const NO_SIZE: u16 = 0xFFFF;
const PIXELS_OFFSET: u32 = 24;
const ONE_DIMENSIONAL: u32 = 0x10;
const SHIFT_POSITION: u32 = 20;
/// The tiles across a screen.
const USUAL_COLUMNS: usize = 32;

/// The bits in a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Depth {
    /// One of a bank's 16 colours.
    #[serde(rename = "colors_16")]
    Four,
    /// One of 256 colours.
    #[serde(rename = "colors_256")]
    Eight,
}

impl Depth {
    pub(super) fn from_code(code: u32) -> Option<Self> {
        [Self::Four, Self::Eight].into_iter().find(|depth| depth.code() == code & 0xFFFF)
    }

    pub(super) fn code(self) -> u32 {
        3 + u32::from(self == Self::Eight)
    }

    fn bits(self) -> usize {
        if self == Self::Four { 4 } else { 8 }
    }

    pub(super) fn colors(self) -> usize {
        1 << self.bits()
    }

    /// The bytes in a tile.
    pub fn tile_size(self) -> usize {
        TILE * self.bits()
    }

    /// The colour number of pixel `at` in `data`. Beyond the data it is clear.
    pub(super) fn number(self, data: &[u8], at: usize, bank: u8, is_extended: bool) -> u16 {
        let (index, first) = match self {
            Self::Four => (data.get(at / 2).map(|pair| pair >> (at % 2 * 4) & 15), 16),
            Self::Eight => (data.get(at).copied(), if is_extended { 256 } else { 0 }),
        };
        index.filter(|&index| index != 0).map_or(0, |it| u16::from(bank) * first + u16::from(it))
    }
}

/// Pixels for screens and cells.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tiles {
    /// The bits in a pixel.
    pub depth: Depth,
    /// Tiles across and down, if it says.
    pub size: Option<[u16; 2]>,
    /// How objects find their tiles.
    pub mapping: Mapping,
    /// Whether the pixels are plain rows rather than 8×8 tiles.
    pub is_linear: bool,
    /// The pixels, with the left one in a byte's low bits.
    pub data: Vec<u8>,
    /// The x, y, width and height in tiles that they had on the artist's sheet, if it says.
    pub sheet_place: Option<[u16; 4]>,
    /// The file's version. Those that are known, 0x100 and 0x101, have the same layout.
    pub version: u16,
}

#[derive(BinRead, BinWrite)]
struct Header {
    rows: u16,
    columns: u16,
    depth: u32,
    mapping: u32,
    is_linear: u8,
    #[brw(pad_before = 3)]
    size: u32,
    offset: u32,
}

impl Tiles {
    /// Tiles in order, with no size and 2D mapping.
    pub fn new(depth: Depth, data: Vec<u8>) -> Self {
        Self {
            depth,
            size: None,
            mapping: Mapping::TwoDimensional,
            is_linear: false,
            data,
            sheet_place: None,
            version: FIRST_VERSION,
        }
    }

    /// Cuts rows of colour indices into tiles. Both sides must be multiples of eight.
    pub fn from_indices(depth: Depth, width: usize, indices: &[u8]) -> Result<Self> {
        let fits = |&index: &u8| usize::from(index) < depth.colors();
        if width == 0 || !width.is_multiple_of(TILE) || !indices.len().is_multiple_of(TILE * width)
        {
            return Err(Error::invalid_value("a picture's sides must be multiples of 8"));
        }
        if !indices.iter().all(fits) {
            return Err(Error::invalid_value("an index is too high for 16 colours"));
        }
        let data = match depth {
            Depth::Four => indices.chunks(2).map(|pair| pair[0] | pair[1] << 4).collect(),
            Depth::Eight => indices.to_vec(),
        };
        let tiles = |pixels| narrow(pixels / TILE, "the size in tiles");
        let size = Some([tiles(width)?, tiles(indices.len() / width)?]);
        let linear = Self { size, is_linear: true, ..Self::new(depth, data) };
        Ok(Self { is_linear: false, data: linear.tiled().into_owned(), ..linear })
    }

    /// Reads an NCGR file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = super::open(bytes, b"RGCN", warnings)?;
        let block = file.require(b"RAHC")?;
        let header: Header = { block.body }.read("the tiles' header")?;
        let depth = Depth::from_code(header.depth).ok_or_else(|| {
            let message = format!("tiles have depth 3 or 4, not {}", header.depth);
            Error::unsupported(block.body.file_offset() + 4, message)
        })?;
        let stored = block.body.at(header.offset as usize, "the pixels")?.rest();
        let data = stored.get(..header.size as usize).filter(|data| !data.is_empty());
        if data.is_none() && !(stored.is_empty() && header.size == 0) {
            let (stated, found) = (header.size, stored.len());
            warnings.push(format!("it claims {stated} bytes of pixels, but has {found}"));
        }
        let size = [header.columns, header.rows];
        let mapping = match header.mapping & ONE_DIMENSIONAL {
            0 => Mapping::TwoDimensional,
            _ => Mapping::OneDimensional { shift: (header.mapping >> SHIFT_POSITION & 3) as u8 },
        };
        Ok(Self {
            depth,
            size: size.iter().all(|side| (1..NO_SIZE).contains(side)).then_some(size),
            mapping,
            is_linear: header.is_linear == 1,
            data: data.unwrap_or(stored).to_vec(),
            sheet_place: file.find(b"SOPC").and_then(|mut block| block.body.read("the place").ok()),
            version: file.version,
        })
    }

    /// Writes an NCGR file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let [columns, rows] = self.size.unwrap_or([NO_SIZE; 2]);
        let mapping = match self.mapping {
            Mapping::TwoDimensional => 0,
            Mapping::OneDimensional { shift } => {
                ONE_DIMENSIONAL | u32::from(shift) << SHIFT_POSITION
            }
        };
        let mut body = Writer::new();
        body.put(Header {
            rows,
            columns,
            depth: self.depth.code(),
            mapping,
            is_linear: self.is_linear.into(),
            size: narrow(self.data.len(), "the size of the pixels")?,
            offset: PIXELS_OFFSET,
        });
        body.bytes(&self.data);
        let mut blocks = vec![(*b"RAHC", body.finish())];
        blocks
            .extend(self.sheet_place.map(|place| (*b"SOPC", place.map(u16::to_le_bytes).concat())));
        container::write(b"RGCN", self.version, Arrangement::BackToBack, &blocks)
    }

    /// How many tiles there are.
    pub fn count(&self) -> usize {
        self.data.len().div_ceil(self.depth.tile_size())
    }

    fn columns(&self) -> usize {
        let columns = self.size.map_or(USUAL_COLUMNS, |[columns, _]| columns.into());
        columns.min(self.count()).max(1)
    }

    /// The pixels, one tile after another.
    pub(super) fn tiled(&self) -> Cow<'_, [u8]> {
        if !self.is_linear {
            return Cow::Borrowed(&self.data);
        }
        let (columns, row_size) = (self.columns(), self.depth.tile_size() / TILE);
        let rows = (0..self.count() * TILE).flat_map(|at| {
            let (tile, row) = (at / TILE, at % TILE);
            let start = ((tile / columns * TILE + row) * columns + tile % columns) * row_size;
            (start..start + row_size).map(|at| self.data.get(at).copied().unwrap_or(0))
        });
        rows.collect()
    }

    /// Draws the tiles in order, each in the palette bank that `bank_of` gives for its number.
    pub fn draw(&self, is_extended: bool, bank_of: impl Fn(usize) -> u8) -> Result<Canvas> {
        let columns = self.columns();
        let rows = self.count().div_ceil(columns).max(1);
        let mut canvas = Canvas::new(Rect::sized(columns * TILE, rows * TILE))?;
        let data = self.tiled();
        for tile in 0..self.count() {
            let (left, top) = ((tile % columns * TILE) as i32, (tile / columns * TILE) as i32);
            let bank = bank_of(tile);
            for (at, (x, y)) in (tile * TILE * TILE..).zip(Rect::sized(TILE, TILE).points()) {
                canvas.plot(left + x, top + y, self.depth.number(&data, at, bank, is_extended));
            }
        }
        Ok(canvas)
    }
}
