//! Heights and point queries, in the game's integers.

use cartwheel_core::Fx16;

use super::{CELL, CellHalf, Collision, LEVEL_STEP, Tile};
use crate::space::{Point, is_within};

/// What the field has at a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Probe<'a> {
    /// The point is outside the field's bounds.
    Outside,
    /// No tile has its ceiling above the point.
    Solid,
    /// The lowest tile whose ceiling is above the point, which may lie under that tile's floor.
    Span(Span<'a>),
}

/// A tile's heights at one x and z.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span<'a> {
    /// The tile.
    pub tile: &'a Tile,
    /// The floor's y.
    pub floor: i32,
    /// The ceiling's y.
    pub ceiling: i32,
}

impl Span<'_> {
    /// Whether `y` lies strictly between the ceiling and the floor.
    pub fn is_open_at(&self, y: i32) -> bool {
        self.ceiling < y && y < self.floor
    }
}

impl CellHalf {
    /// The half on the same diagonal as this one that holds a world x and z.
    pub fn at(self, x: i32, z: i32) -> Self {
        let [x, z] = [x, z].map(|it| it.rem_euclid(CELL));
        match self {
            Self::HighXLowZ | Self::LowXHighZ if z < x => Self::HighXLowZ,
            Self::HighXLowZ | Self::LowXHighZ => Self::LowXHighZ,
            _ if x + z < CELL => Self::LowXLowZ,
            _ => Self::HighXHighZ,
        }
    }

    /// The offset in its cell, along x and z alike, at which a tile has its level's height.
    pub fn anchor(self) -> i32 {
        if self == Self::HighXHighZ { CELL - 1 } else { 0 }
    }
}

fn slope(normals: &[[Fx16; 3]], index: u8) -> Option<[Fx16; 3]> {
    normals.get(usize::from(index)).copied().filter(|_| index != 0)
}

impl Collision {
    /// The y of a level of floor or ceiling.
    pub fn height(&self, level: u8) -> i32 {
        self.max[1].wrapping_sub(LEVEL_STEP * i32::from(level))
    }

    /// The normal of a tile's floor, unless it is flat.
    pub fn floor_slope(&self, tile: &Tile) -> Option<[Fx16; 3]> {
        slope(&self.floor_normals, tile.floor_normal)
    }

    /// The normal of a tile's ceiling, unless it is flat.
    pub fn ceiling_slope(&self, tile: &Tile) -> Option<[Fx16; 3]> {
        slope(&self.ceiling_normals, tile.ceiling_normal)
    }

    /// A tile's heights at a world x and z.
    pub fn span<'a>(&self, tile: &'a Tile, x: i32, z: i32) -> Span<'a> {
        let [to_anchor_x, to_anchor_z] = [x, z].map(|it| tile.half.anchor() - it.rem_euclid(CELL));
        let surface = |level, normal: Option<[Fx16; 3]>| {
            let Some([x, y, z]) = normal.map(|it| it.map(|part| i32::from(part.0))) else {
                return self.height(level);
            };
            // The game drops a ray of 2048 from 1024 above the anchor, and rounds as it goes.
            let divisor = (y * 2048) >> 12;
            let distance =
                ((x * to_anchor_x) >> 12) + ((y * 1024) >> 12) + ((z * to_anchor_z) >> 12);
            let drop = (2048 * distance).checked_div(divisor);
            let drop = drop.unwrap_or(if distance == 0 { 0 } else { 1024 });
            self.height(level).wrapping_add(drop - 1024)
        };
        let floor = surface(tile.floor, self.floor_slope(tile));
        Span { tile, floor, ceiling: surface(tile.ceiling, self.ceiling_slope(tile)) }
    }

    /// The tiles of the cell that holds a world x and z.
    pub fn stack(&self, x: i32, z: i32) -> &[Tile] {
        let index = |at: i32, min: i32| (i64::from(at) - i64::from(min)).div_euclid(CELL.into());
        let find = || {
            let rows = self.columns.get(&index(x, self.min[0]).try_into().ok()?)?;
            rows.get(&index(z, self.min[2]).try_into().ok()?)
        };
        find().map_or(&[], Vec::as_slice)
    }

    /// What the field has at a point.
    pub fn probe(&self, point: Point) -> Probe<'_> {
        if !is_within(point, self.min, self.max) {
            return Probe::Outside;
        }
        let [x, y, z] = point;
        let stack = self.stack(x, z);
        let half = stack.first().filter(|first| first.is_split).map(|first| first.half.at(x, z));
        let is_other = |tile: &&Tile| half.is_some_and(|half| tile.half != half);
        // In the first half, the game runs on into the other half's tiles.
        let runs_on = half == Some(CellHalf::HighXLowZ);
        let tiles = stack.iter().skip_while(is_other).take_while(|tile| runs_on || !is_other(tile));
        let span = tiles.map(|tile| self.span(tile, x, z)).find(|span| span.ceiling <= y);
        span.map_or(Probe::Solid, Probe::Span)
    }

    /// The y of the floor that belongs to a point, if there is one.
    pub fn floor_under(&self, point: Point) -> Option<i32> {
        match self.probe(point) {
            Probe::Span(span) => Some(span.floor),
            Probe::Outside | Probe::Solid => None,
        }
    }
}
