//! NCER: sprites, each put together from objects.

use std::borrow::Cow;

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Context, Error, Reader, Result, Warnings, Writer, limits, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Canvas, Depth, Object, Rect, TILE, Tiles, labels};

const HAS_BOUNDS: u16 = 1;
const CELLS_OFFSET: u32 = 24;
const TWO_DIMENSIONAL: u32 = 4;
/// The bytes that a tile number counts, before the mapping's shift.
const TILE_UNIT: usize = 32;
/// The bytes between rows of tiles in 2D mapping.
const SHEET_ROW: usize = 1024;
/// Cells can share their objects, so the file's size does not bound them.
const MOST_OBJECTS: usize = 1 << 16;

/// How an object finds its tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", deny_unknown_fields)]
pub enum Mapping {
    /// They follow each other.
    #[serde(rename = "1d")]
    OneDimensional {
        /// A tile number counts `32 << shift` bytes. From 0 to 3.
        shift: u8,
    },
    /// They are a rectangle of a sheet.
    #[serde(rename = "2d")]
    TwoDimensional,
}

/// A bank of sprites.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cells {
    /// How their objects find their tiles.
    pub mapping: Mapping,
    /// The sprites.
    pub cells: Vec<Cell>,
    /// The names of the sequences that animate them.
    pub labels: Vec<String>,
}

/// A sprite.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    /// The box that the file states: least x and y, then greatest x and y.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[i16; 4]>,
    /// The offset and size of its own part of the tiles, if the game loads one cell at a time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transfer: Option<[u32; 2]>,
    /// The stored summary of its objects' reach and flips, by which a game skips work.
    #[serde(skip)]
    pub hints: u16,
    /// Its objects; the first is on top.
    pub objects: Vec<Object>,
}

#[derive(BinRead, BinWrite)]
struct Header {
    count: u16,
    options: u16,
    cells_offset: u32,
    mapping: u32,
    transfers_offset: u32,
    reserved: [u32; 2],
}

impl Cell {
    /// What it covers, from its origin.
    pub fn rect(&self) -> Rect {
        Rect::around(self.objects.iter().filter_map(Object::rect))
    }
}

impl Cells {
    /// Reads an NCER file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = super::open(bytes, b"RECN", warnings)?;
        let body = file.require(b"KBEC")?.from_tag.at(8, "the cells' header")?;
        let header: Header = { body }.read("the cells' header")?;
        let mapping = match header.mapping {
            shift @ 0..TWO_DIMENSIONAL => Mapping::OneDimensional { shift: shift as u8 },
            TWO_DIMENSIONAL => Mapping::TwoDimensional,
            other => return Err(body.malformed(format!("the mapping is {other}, not 0 to 4"))),
        };
        let has_bounds = header.options & HAS_BOUNDS != 0;
        let mut table = body.at(header.cells_offset as usize, "the cells")?;
        let entry_size = if has_bounds { 16 } else { 8 };
        let objects = table.at(entry_size * usize::from(header.count), "the objects")?;
        let mut transfers = transfers(body, header.transfers_offset)?;
        let mut total = 0;
        let mut read_cell = || {
            let (count, hints, offset): (u16, u16, u32) = table.read("its entry")?;
            total += usize::from(count);
            limits::check(total, MOST_OBJECTS, "objects")?;
            let bounds = has_bounds.then(|| table.read::<[i16; 4]>("its bounds")).transpose()?;
            let stored =
                objects.at(offset as usize, "its objects")?.list(count.into(), "an object")?;
            let objects: Vec<_> = stored.into_iter().filter_map(Object::from_bytes).collect();
            if objects.len() < count.into() {
                warnings.push("an object has the forbidden shape 3, and is left out");
            }
            Ok(Cell {
                bounds: bounds.map(|[max_x, max_y, min_x, min_y]| [min_x, min_y, max_x, max_y]),
                transfer: transfers.as_mut().map(|list| list.read("its transfer")).transpose()?,
                hints,
                objects,
            })
        };
        let cells = (0..header.count).map(|index| read_cell().within(|| format!("cell {index}")));
        Ok(Self { mapping, cells: cells.collect::<Result<_>>()?, labels: labels::read(&file) })
    }

    /// Writes an NCER file. Bounds and transfers must be on every cell or on none.
    pub fn write(&self) -> Result<Vec<u8>> {
        let extras = |cell: &Cell| (cell.bounds.is_some(), cell.transfer.is_some());
        let (has_bounds, has_transfers) = self.cells.first().map(extras).unwrap_or_default();
        if self.cells.iter().any(|cell| extras(cell) != (has_bounds, has_transfers)) {
            return Err(Error::invalid_value("only some of the cells have bounds or transfers"));
        }
        let (mut body, mut objects) = (Writer::new(), Writer::new());
        body.zeros(CELLS_OFFSET as usize);
        for cell in &self.cells {
            body.put([narrow::<u16>(cell.objects.len(), "a cell's object count")?, cell.hints]);
            body.put(narrow::<u32>(objects.position(), "a cell's offset")?);
            body.put(cell.bounds.map(|[min_x, min_y, max_x, max_y]| [max_x, max_y, min_x, min_y]));
            for object in &cell.objects {
                objects.bytes(&object.to_bytes()?);
            }
        }
        body.bytes(objects.as_slice()).align(4, 0);
        let end = narrow(body.position(), "the transfers' offset")?;
        if has_transfers {
            let transfers: Vec<_> = self.cells.iter().filter_map(|cell| cell.transfer).collect();
            let largest = transfers.iter().map(|&[_, size]| size).max().unwrap_or(0);
            body.put([largest, 8]).put(transfers);
        }
        let header = Header {
            count: narrow(self.cells.len(), "the cell count")?,
            options: if has_bounds { HAS_BOUNDS } else { 0 },
            cells_offset: CELLS_OFFSET,
            mapping: match self.mapping {
                Mapping::OneDimensional { shift } => (shift & 3).into(),
                Mapping::TwoDimensional => TWO_DIMENSIONAL,
            },
            transfers_offset: if has_transfers { end } else { 0 },
            reserved: [0; 2],
        };
        body.put_at(0, header);
        let labels: Vec<_> = self.labels.iter().map(String::as_str).collect();
        labels::write(b"RECN", (*b"KBEC", body.finish()), &labels)
    }

    /// Where an object's pixels start, and the bytes between its rows of tiles.
    fn addressing(&self, cell: &Cell, object: &Object) -> (usize, usize) {
        let base = cell.transfer.map_or(0, |[offset, _]| offset as usize);
        let first = usize::from(object.tile) * TILE_UNIT;
        match self.mapping {
            Mapping::OneDimensional { shift } => (base + (first << (shift & 3)), row_size(object)),
            Mapping::TwoDimensional => (base + first, SHEET_ROW),
        }
    }

    /// The bytes of each row of tiles that is drawn, with the object that draws it.
    pub fn tile_rows(&self) -> impl Iterator<Item = (std::ops::Range<usize>, &Object)> {
        let objects =
            self.cells.iter().flat_map(|cell| cell.objects.iter().map(move |it| (cell, it)));
        objects.filter(|(_, object)| object.rect().is_some()).flat_map(|(cell, object)| {
            let (start, stride) = self.addressing(cell, object);
            let starts =
                (0..usize::from(object.size[1]) / TILE).map(move |row| start + row * stride);
            starts.map(move |start| (start..start + row_size(object), object))
        })
    }

    /// The bytes of tiles that the cells reach.
    pub fn bytes_needed(&self) -> usize {
        self.tile_rows().map(|(bytes, _)| bytes.end).max().unwrap_or(0)
    }

    /// The depth of the first object that is drawn.
    pub fn depth(&self) -> Option<Depth> {
        self.tile_rows().next().map(|(_, object)| object.depth)
    }

    /// Draws every cell. `is_extended` says whether the palette is an extended one.
    pub fn draw(
        &self,
        tiles: &Tiles,
        is_extended: bool,
        warnings: &mut Warnings,
    ) -> Result<Vec<Canvas>> {
        let (needed, found) = (self.bytes_needed(), tiles.data.len());
        if needed > found {
            warnings.push(format!("it needs {needed} bytes of tiles, but has {found}"));
        }
        let area = self.cells.iter().map(Cell::rect).map(|rect| rect.width * rect.height).sum();
        limits::check(area, limits::PIXELS, "pixels in the cells")?;
        // Linear pixels in 1D mapping are a small picture for each object.
        let is_linear = tiles.is_linear && self.mapping != Mapping::TwoDimensional;
        let data = if is_linear { Cow::Borrowed(&tiles.data[..]) } else { tiles.tiled() };
        let canvases = self.cells.iter().map(|cell| {
            let mut canvas = Canvas::new(cell.rect())?;
            for object in cell.objects.iter().rev() {
                let Some(rect) = object.rect() else { continue };
                let (start, stride) = self.addressing(cell, object);
                for (x, y) in rect.points() {
                    let from = |at: i32, size: usize, flip| {
                        if flip { size - 1 - at as usize } else { at as usize }
                    };
                    let column = from(x - rect.x, rect.width, object.flip[0]);
                    let row = from(y - rect.y, rect.height, object.flip[1]);
                    let (offset, at) = if is_linear {
                        (start, row * rect.width + column)
                    } else {
                        let tile = row / TILE * stride + column / TILE * object.depth.tile_size();
                        (start + tile, row % TILE * TILE + column % TILE)
                    };
                    let pixels = data.get(offset..).unwrap_or_default();
                    canvas.plot(x, y, object.depth.number(pixels, at, object.bank, is_extended));
                }
            }
            Ok(canvas)
        });
        canvases.collect()
    }
}

fn row_size(object: &Object) -> usize {
    usize::from(object.size[0]) / TILE * object.depth.tile_size()
}

fn transfers(body: Reader, offset: u32) -> Result<Option<Reader>> {
    if offset == 0 {
        return Ok(None);
    }
    let header = body.at(offset as usize, "the transfers")?;
    let [_, list] = { header }.read::<[u32; 2]>("the transfers")?;
    header.at(list as usize, "the transfers").map(Some)
}
