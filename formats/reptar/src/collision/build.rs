//! Building a height field from floors and walls.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use cartwheel_core::{Error, Fx16, Result, narrow};
use glam::DVec3;

use super::{CELL, Collision, FloorSurface, LEVEL_STEP, SKY, Tile};

/// A rectangle of floor, with the open space above it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Floor {
    /// Its extent along x. It fills every cell that it touches.
    pub x: Range<i32>,
    /// Its extent along z.
    pub z: Range<i32>,
    /// Its y at its least x and z: a multiple of 128.
    pub y: i32,
    /// What y gains over each cell along x and along z: multiples of 128.
    pub slope: [i32; 2],
    /// The ceiling's y, a multiple of 128, or `None` for open sky.
    pub ceiling: Option<i32>,
    /// What it is like.
    pub surface: FloorSurface,
    /// The room that it is in.
    pub room: u8,
}

impl Floor {
    fn overlaps(&self, heights: &Range<i32>) -> bool {
        self.ceiling.unwrap_or(i32::MIN) < heights.end && heights.start < self.y
    }
}

/// Lays floors and walls, each over the ones before.
///
/// ```
/// use cartwheel_reptar::collision::{CollisionBuilder, Floor};
///
/// let room = Floor { x: 0..4096, z: 0..4096, ceiling: Some(-4096), ..Floor::default() };
/// let step = Floor { x: 3072..4096, y: -384, ..room.clone() };
/// let field = CollisionBuilder::default().floor(&room).floor(&step).wall(0..1024, 0..1024, -4096..0).build()?;
/// let floors = [500, 1500, 3500].map(|x| field.floor_under([x, -500, 500]));
/// assert_eq!(floors, [None, Some(0), Some(-384)]);
/// # Ok::<(), cartwheel_core::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct CollisionBuilder {
    cells: BTreeMap<[i32; 2], Vec<Floor>>,
}

/// The cells that a rectangle touches, each with its place in the rectangle.
fn cells(x: &Range<i32>, z: &Range<i32>) -> impl Iterator<Item = ([i32; 2], [i32; 2])> + use<> {
    let [columns, rows] =
        [x, z].map(|it| it.start.div_euclid(CELL)..=it.end.saturating_sub(1).div_euclid(CELL));
    columns.zip(0..).flat_map(move |(column, across)| {
        rows.clone().zip(0..).map(move |(row, along)| ([column, row], [across, along]))
    })
}

impl CollisionBuilder {
    /// Adds a floor. It replaces any whose open space overlaps its own, as stairs do a room's.
    pub fn floor(&mut self, floor: &Floor) -> &mut Self {
        for (cell, [across, along]) in cells(&floor.x, &floor.z) {
            let y = floor.y + across * floor.slope[0] + along * floor.slope[1];
            let stack = self.cells.entry(cell).or_default();
            stack.retain(|other| !other.overlaps(&(floor.ceiling.unwrap_or(i32::MIN)..y)));
            stack.push(Floor { y, ..floor.clone() });
            stack.sort_by_key(|floor| Reverse(floor.y));
        }
        self
    }

    /// Makes solid every span that a block touches. `y` runs from its top to its bottom.
    pub fn wall(&mut self, x: Range<i32>, z: Range<i32>, y: Range<i32>) -> &mut Self {
        for (cell, _) in cells(&x, &z) {
            self.cells.entry(cell).or_default().retain(|floor| !floor.overlaps(&y));
        }
        self
    }

    /// The field.
    pub fn build(&self) -> Result<Collision> {
        let filled =
            || self.cells.iter().flat_map(|(cell, it)| it.iter().map(move |it| (cell, it)));
        let extent = |axis: usize| {
            let all = || filled().map(move |(cell, _)| cell[axis]);
            (all().min().unwrap_or(0), all().max().unwrap_or(0) + 1)
        };
        let ((left, right), (near, far)) = (extent(0), extent(1));
        let lowest =
            |floor: &Floor| floor.y + floor.slope.map(|gain| gain.max(0)).iter().sum::<i32>();
        let bottom = filled().map(|(_, floor)| lowest(floor)).max().unwrap_or(0) + CELL;
        let level = |y: i32| {
            let level = u8::try_from((bottom - y) / LEVEL_STEP).ok();
            level.filter(|_| y % LEVEL_STEP == 0).ok_or_else(|| {
                Error::invalid_value(format!(
                    "{y} is not a multiple of 128 within reach of {bottom}"
                ))
            })
        };
        let mut slopes = vec![[0, 0]];
        let mut columns = BTreeMap::<u16, BTreeMap<u8, Vec<Tile>>>::new();
        for (&[column, row], floor) in filled() {
            let slope =
                slopes.iter().position(|&slope| slope == floor.slope).unwrap_or_else(|| {
                    slopes.push(floor.slope);
                    slopes.len() - 1
                });
            let rows = columns.entry(narrow((column - left) as usize, "a column")?).or_default();
            rows.entry(narrow((row - near) as usize, "a row")?).or_default().push(Tile {
                floor: level(floor.y)?,
                floor_normal: narrow(slope, "a slope's index")?,
                ceiling: floor.ceiling.map_or(Ok(SKY), level)?,
                has_no_ceiling: floor.ceiling.is_none(),
                surface: floor.surface,
                brightness: 128,
                room: floor.room,
                ..Tile::default()
            });
        }
        let normal = |[x, z]: [i32; 2]| {
            DVec3::new(x.into(), (-CELL).into(), z.into())
                .normalize()
                .to_array()
                .map(Fx16::from_f64)
        };
        Ok(Collision {
            min: [left * CELL, bottom - LEVEL_STEP * i32::from(SKY), near * CELL],
            max: [right * CELL, bottom, far * CELL],
            floor_normals: slopes.into_iter().map(normal).collect(),
            ceiling_normals: Vec::new(),
            columns,
        })
    }
}
