//! `LEVELnn.COL`: the open spans between floors and ceilings, on a grid. All else is solid.

mod build;
mod faces;
mod query;

use std::collections::BTreeMap;

use binrw::{BinRead, BinWrite};
use bitfield_struct::bitfield;
use cartwheel_core::exact::is_default;
use cartwheel_core::{Error, Fx16, Reader, Result, Warnings, Writer, limits, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use build::{CollisionBuilder, Floor};
pub use faces::{Side, TileFace};
pub use query::{Probe, Span};

use crate::flags::flag_set;
use crate::space::Point;

/// The side of a cell.
pub const CELL: i32 = 1024;
/// The height between two levels of floor or ceiling.
pub const LEVEL_STEP: i32 = 128;
/// The level of a ceiling that is open sky.
pub const SKY: u8 = 255;
const COLUMNS: usize = 512;
const HEADER_BYTES: usize = 0x2c;
const COLUMN_HEAD_BYTES: usize = 8;

flag_set! {
    /// What a floor is like.
    FloorSurface(u8) {
        /// It is under water.
        WATER = 1,
        /// It is slippery.
        SLIPPERY = 2,
        /// It puffs underfoot.
        PUFFS = 4,
        /// It raises dust.
        DUST = 16,
        /// The low bit of how deep a character sinks.
        SINKS = 32,
        /// The high bit of how deep a character sinks.
        SINKS_DEEP = 64,
    }
}

/// A triangle of a split cell, named by its square corner.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CellHalf {
    /// The greatest x and the least z.
    #[default]
    HighXLowZ,
    /// The least x and z.
    LowXLowZ,
    /// The least x and the greatest z.
    LowXHighZ,
    /// The greatest x and z. Its heights count from that corner, and all others' from the least.
    HighXHighZ,
}

impl CellHalf {
    const fn from_bits(bits: u8) -> Self {
        [Self::HighXLowZ, Self::LowXLowZ, Self::LowXHighZ, Self::HighXHighZ][bits as usize & 3]
    }

    const fn into_bits(self) -> u8 {
        self as u8
    }
}

#[bitfield(u64)]
struct StoredTile {
    floor: u8,
    floor_normal: u8,
    ceiling: u8,
    ceiling_normal: u8,
    surface: u8,
    brightness: u8,
    is_last: bool,
    #[bits(1)]
    low_spare: u8,
    has_no_ceiling: bool,
    #[bits(2)]
    high_spare: u8,
    #[bits(2)]
    half: CellHalf,
    is_split: bool,
    room: u8,
}

/// One open span of a cell. What is left out of its JSON is 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tile {
    /// The floor's level: its y is the field's greatest y less 128 times this.
    pub floor: u8,
    /// The index of the floor's normal. 0 is flat.
    #[serde(skip_serializing_if = "is_default")]
    pub floor_normal: u8,
    /// The ceiling's level. 255 is open sky.
    pub ceiling: u8,
    /// The index of the ceiling's normal. 0 is flat.
    #[serde(skip_serializing_if = "is_default")]
    pub ceiling_normal: u8,
    /// What the floor is like.
    #[serde(skip_serializing_if = "is_default")]
    pub surface: FloorSurface,
    /// The brightness of what stands here.
    pub brightness: u8,
    /// Whether it is marked as having no ceiling. Queries go by `ceiling` even so.
    #[serde(skip_serializing_if = "is_default")]
    pub has_no_ceiling: bool,
    /// Whether the cell is two triangles. A cell's first tile decides.
    #[serde(skip_serializing_if = "is_default")]
    pub is_split: bool,
    /// Its triangle of a split cell.
    #[serde(skip_serializing_if = "is_default")]
    pub half: CellHalf,
    /// The room that it is in.
    pub room: u8,
    /// Three bits of unknown meaning.
    #[serde(skip_serializing_if = "is_default")]
    pub layout: u8,
}

impl Tile {
    fn from_stored(tile: StoredTile) -> Self {
        Self {
            floor: tile.floor(),
            floor_normal: tile.floor_normal(),
            ceiling: tile.ceiling(),
            ceiling_normal: tile.ceiling_normal(),
            surface: FloorSurface::from_bits_retain(tile.surface()),
            brightness: tile.brightness(),
            has_no_ceiling: tile.has_no_ceiling(),
            is_split: tile.is_split(),
            half: tile.half(),
            room: tile.room(),
            layout: tile.high_spare() << 1 | tile.low_spare(),
        }
    }

    fn stored(&self) -> StoredTile {
        StoredTile::new()
            .with_floor(self.floor)
            .with_floor_normal(self.floor_normal)
            .with_ceiling(self.ceiling)
            .with_ceiling_normal(self.ceiling_normal)
            .with_surface(self.surface.bits())
            .with_brightness(self.brightness)
            .with_has_no_ceiling(self.has_no_ceiling)
            .with_is_split(self.is_split)
            .with_half(self.half)
            .with_room(self.room)
            .with_low_spare(self.layout % 2)
            .with_high_spare(self.layout / 2 % 4)
    }
}

#[derive(BinRead, BinWrite)]
struct Header {
    #[brw(pad_after = 4)]
    min: Point,
    #[brw(pad_after = 4)]
    max: Point,
    floor_normals: u32,
    ceiling_normals: u32,
    normals_offset: u32,
}

/// A level's height field. The y axis points down, so a floor's y is greater than its ceiling's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Collision {
    /// Its least x, y and z.
    pub min: Point,
    /// Its greatest x, y and z.
    pub max: Point,
    /// The normals of sloping floors. The first is never used.
    pub floor_normals: Vec<[Fx16; 3]>,
    /// The normals of sloping ceilings. The first is never used.
    pub ceiling_normals: Vec<[Fx16; 3]>,
    /// Each cell's tiles from the lowest up, by column along x and then by row along z.
    pub columns: BTreeMap<u16, BTreeMap<u8, Vec<Tile>>>,
}

impl Collision {
    /// Every cell's column, row and tiles.
    pub fn cells(&self) -> impl Iterator<Item = (u16, u8, &[Tile])> {
        let columns = self.columns.iter();
        columns
            .flat_map(|(&column, rows)| rows.iter().map(move |(&row, it)| (column, row, &it[..])))
    }

    /// Reads the file. A cell whose tiles are missing is solid, with a warning.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let header: Header = reader.read("the header")?;
        let heads: Vec<(u32, i16, i16)> = reader.list(COLUMNS, "a column's head")?;
        let mut field = Self { min: header.min, max: header.max, ..Self::default() };
        let mut total = 0;
        for (column, (_, cell_count, tile_count)) in (0..).zip(heads) {
            let [cell_count, tile_count] = [cell_count, tile_count].map(|it| it.max(0) as usize);
            let cells: Vec<[u8; 2]> = reader.list(cell_count, "a cell")?;
            let tiles: Vec<u64> = reader.list(tile_count, "a tile")?;
            let tiles: Vec<StoredTile> = tiles.into_iter().map(StoredTile::from_bits).collect();
            for [row, first] in cells {
                let rest = tiles.get(first.into()..).unwrap_or_default();
                let stack = rest.split_inclusive(StoredTile::is_last).next().unwrap_or_default();
                if !stack.last().is_some_and(StoredTile::is_last) {
                    warnings.push(format!("the tiles of column {column}, row {row} have no end"));
                }
                total += stack.len();
                limits::check(total, limits::FACES, "tiles")?;
                if !stack.is_empty() {
                    let stack = || stack.iter().copied().map(Tile::from_stored).collect();
                    field.columns.entry(column).or_default().entry(row).or_insert_with(stack);
                }
            }
        }

        // The ceilings' count is not trusted, so they are read as far as the file goes.
        let stored = bytes.get(header.normals_offset as usize..).unwrap_or_default();
        let normals: Vec<[Fx16; 3]> = Reader::new(stored).list(stored.len() / 6, "a normal")?;
        let floors = header.floor_normals as usize;
        if normals.len() < floors {
            warnings
                .push(format!("it is cut: {} of {floors} floor normals are there", normals.len()));
        }
        let (floors, ceilings) = normals.split_at(floors.min(normals.len()));
        let used = field.cells().flat_map(|cell| cell.2).map(|tile| tile.ceiling_normal).max();
        let used = used.filter(|&last| last > 0).map_or(0, |last| usize::from(last) + 1);
        if ceilings.len() < used {
            warnings
                .push(format!("it is cut: {} of {used} ceiling normals are there", ceilings.len()));
        }
        let wanted = used.max(header.ceiling_normals as usize);
        field.floor_normals = floors.to_vec();
        field.ceiling_normals = ceilings.iter().copied().take(wanted).collect();
        Ok(field)
    }

    /// The file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::new();
        writer.zeros(HEADER_BYTES + COLUMN_HEAD_BYTES * COLUMNS);
        for (&column, rows) in &self.columns {
            if usize::from(column) >= COLUMNS {
                return Err(Error::invalid_value(format!("column {column} is past the last, 511")));
            }
            let (mut cells, mut tiles) = (Vec::new(), Vec::new());
            for (&row, stack) in rows.iter().filter(|(_, stack)| !stack.is_empty()) {
                cells.push([row, narrow(tiles.len(), format_args!("a tile of column {column}"))?]);
                let stored =
                    |(tile, count): (&Tile, _)| tile.stored().with_is_last(count == stack.len()).0;
                tiles.extend(stack.iter().zip(1..).map(stored));
            }
            let head = (0_u32, cells.len() as i16, narrow::<i16>(tiles.len(), "a tile count")?);
            writer.put_at(HEADER_BYTES + COLUMN_HEAD_BYTES * usize::from(column), head);
            writer.put(cells).put(tiles);
        }
        let header = Header {
            min: self.min,
            max: self.max,
            floor_normals: self.floor_normals.len() as u32,
            ceiling_normals: self.ceiling_normals.len() as u32,
            normals_offset: writer.position() as u32,
        };
        writer.put_at(0, header).put(&self.floor_normals).put(&self.ceiling_normals);
        Ok(writer.finish())
    }
}
