//! The height field as floors, walls and ceilings that face the open space, for drawing it.

use cartwheel_core::{Fx16, Result, Rgba, limits};
use glam::{IVec2, Vec3};

use super::{CELL, CellHalf, Collision, FloorSurface, SKY, Tile};

/// How high a wall is drawn under open sky, where it really has no top.
const OPEN_WALL: f32 = 2048.0;
/// Rounded slopes miss one another by less than this.
const SEAM: f32 = 4.0;
/// The tiles of a neighbouring cell that are looked at. Real stacks have a few.
const NEIGHBOURS: usize = 32;

const FLOOR_COLORS: [(FloorSurface, &str, Rgba); 6] = [
    (FloorSurface::WATER, "water", [40, 130, 220, 255]),
    (FloorSurface::SLIPPERY, "slippery", [180, 230, 250, 255]),
    (FloorSurface::PUFFS, "puffs", [240, 190, 220, 255]),
    (FloorSurface::DUST, "dust", [215, 190, 130, 255]),
    (FloorSurface::SINKS, "sinks", [120, 90, 60, 255]),
    (FloorSurface::SINKS_DEEP, "sinks_deep", [80, 55, 35, 255]),
];

/// What a face is to the open space.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// It lies under it.
    Floor,
    /// It stands beside it.
    Wall,
    /// It lies over it.
    Ceiling,
}

impl Side {
    /// The name and the colour by which it is drawn, on a tile with this surface.
    pub fn look(self, surface: FloorSurface) -> (&'static str, Rgba) {
        let special = FLOOR_COLORS.into_iter().find(|&(flag, ..)| surface.contains(flag));
        match (self, special) {
            (Self::Floor, Some((_, name, color))) => (name, color),
            (Self::Floor, None) => ("floor", [130, 175, 110, 255]),
            (Self::Wall, _) => ("wall", [150, 160, 200, 255]),
            (Self::Ceiling, _) => ("ceiling", [200, 200, 200, 255]),
        }
    }
}

/// A convex polygon that bounds a tile's open space.
#[derive(Debug, Clone, Copy)]
pub struct TileFace<'a> {
    /// What it is.
    pub side: Side,
    /// The column and the row of its cell.
    pub cell: (u16, u8),
    /// Its tile.
    pub tile: &'a Tile,
    /// Its corners, in the game's space.
    pub corners: &'a [Vec3],
    front: Vec3,
}

impl TileFace<'_> {
    /// Its triangles as indices of `corners`, each turned to face the open space.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        let (corners, front) = (self.corners, self.front);
        (2..corners.len()).filter_map(move |last| {
            let normal = (corners[last - 1] - corners[0]).cross(corners[last] - corners[0]);
            let facing = normal.dot(front);
            let order = if facing > 0.0 { [0, last - 1, last] } else { [0, last, last - 1] };
            (facing != 0.0).then_some(order)
        })
    }
}

impl Collision {
    /// Gives `take` every face, tile by tile. It fails if there are too many walls.
    pub fn faces(&self, mut take: impl FnMut(TileFace)) -> Result<()> {
        let mut walls = 0;
        for (column, row, tiles) in self.cells() {
            for tile in tiles {
                let (cell, is_split) = (IVec2::new(column.into(), row.into()), tiles[0].is_split);
                let piece = Piece { field: self, cell, tile, is_split };
                let mut add = |side, corners: &[Vec3], front| {
                    take(TileFace { side, cell: (column, row), tile, corners, front });
                };
                let outline = piece.outline();
                let surface = |height: fn(&Piece, IVec2) -> f32| -> Vec<Vec3> {
                    outline.iter().map(|&at| piece.point(at, height(&piece, at))).collect()
                };
                add(Side::Floor, &surface(|it, at| it.floor(at)), Vec3::NEG_Y);
                if tile.ceiling != SKY {
                    add(Side::Ceiling, &surface(|it, at| it.ceiling(at)), Vec3::Y);
                }
                for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                    piece.add_walls([from, to], &mut |corners, front| {
                        walls += 1;
                        add(Side::Wall, corners, front);
                    });
                }
                limits::check(walls, limits::FACES, "walls")?;
            }
        }
        Ok(())
    }
}

/// A tile in its cell. Its x and z count from the field's least corner.
struct Piece<'a> {
    field: &'a Collision,
    cell: IVec2,
    tile: &'a Tile,
    is_split: bool,
}

impl Piece<'_> {
    /// Its corners, with its inside on the left of each edge when x runs right and z up.
    fn outline(&self) -> Vec<IVec2> {
        let left_out = self.is_split.then_some(match self.tile.half {
            CellHalf::HighXLowZ => IVec2::Y,
            CellHalf::LowXLowZ => IVec2::ONE,
            CellHalf::LowXHighZ => IVec2::X,
            CellHalf::HighXHighZ => IVec2::ZERO,
        });
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].into_iter();
        corners.filter(|&it| Some(it) != left_out).map(|it| (self.cell + it) * CELL).collect()
    }

    fn point(&self, at: IVec2, y: f32) -> Vec3 {
        let [x, _, z] = self.field.min;
        Vec3::new(x as f32 + at.x as f32, y, z as f32 + at.y as f32)
    }

    fn plane(&self, level: u8, normal: Option<[Fx16; 3]>, at: IVec2) -> f32 {
        let offset = (at - self.cell * CELL - self.tile.half.anchor()).as_vec2();
        let normal = normal.map(|it| it.map(Fx16::to_f32)).filter(|[_, y, _]| *y != 0.0);
        let rise = normal.map_or(0.0, |[x, y, z]| (x * offset.x + z * offset.y) / y);
        self.field.height(level) as f32 - rise
    }

    fn floor(&self, at: IVec2) -> f32 {
        self.plane(self.tile.floor, self.field.floor_slope(self.tile), at)
    }

    fn ceiling(&self, at: IVec2) -> f32 {
        self.plane(self.tile.ceiling, self.field.ceiling_slope(self.tile), at)
    }

    /// The tiles at a place, from the lowest up.
    fn neighbours(&self, at: IVec2) -> impl Iterator<Item = Self> {
        let (field, cell) = (self.field, at.div_euclid(IVec2::splat(CELL)));
        let stack = field.stack(field.min[0].wrapping_add(at.x), field.min[2].wrapping_add(at.y));
        let half =
            stack.first().filter(|first| first.is_split).map(|first| first.half.at(at.x, at.y));
        let tiles =
            stack.iter().take(NEIGHBOURS).filter(move |it| half.is_none_or(|half| it.half == half));
        tiles.map(move |tile| Self { field, cell, tile, is_split: half.is_some() })
    }

    /// Adds the parts of an edge at which no neighbour is open. Up is towards lesser y.
    fn add_walls(&self, ends: [IVec2; 2], add_wall: &mut impl FnMut(&[Vec3], Vec3)) {
        let inward = (ends[1] - ends[0]).perp().signum();
        let ceiling = ends.map(|at| self.ceiling(at));
        let mut add = |bottom: [f32; 2], top: [f32; 2]| {
            let top = [0, 1].map(|end| top[end].max(ceiling[end]).min(bottom[end]));
            if (0..2).any(|end| bottom[end] - top[end] > SEAM) {
                let corners = [(0, bottom), (1, bottom), (1, top), (0, top)];
                let corners = corners.map(|(end, heights)| self.point(ends[end], heights[end]));
                add_wall(&corners, Vec3::new(inward.x as f32, 0.0, inward.y as f32));
            }
        };
        let mut bottom = ends.map(|at| self.floor(at));
        for neighbour in self.neighbours((ends[0] + ends[1]) / 2 - inward) {
            add(bottom, ends.map(|at| neighbour.floor(at)));
            if neighbour.tile.ceiling == SKY {
                return;
            }
            bottom = [0, 1].map(|end| bottom[end].min(neighbour.ceiling(ends[end])));
        }
        add(bottom, if self.tile.ceiling == SKY { bottom.map(|y| y - OPEN_WALL) } else { ceiling });
    }
}
