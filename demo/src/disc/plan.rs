//! A building or a garden, drawn as text on the collision's grid. A cell is a metre wide.

use std::ops::Range;

use cartwheel_core::Result;
use cartwheel_reptar::collision::{CELL, Collision, CollisionBuilder, Floor, FloorSurface};
use cartwheel_reptar::space::{Point, UNITS_PER_METRE};
use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};

use super::art::Art;
use super::sculpting::{Centimetres, in_game, metres};

/// Walls and stairs are built in courses of the game's usual step.
pub(super) const COURSE: i32 = 384;
pub(super) const COURSE_METRES: f32 = COURSE as f32 / UNITS_PER_METRE;
/// The course above the last, where the ceiling or the sky is.
pub(super) const TOP: i32 = 12;

pub(super) struct Plan {
    /// Where the ground of its first corner lies in the game's world.
    pub(super) origin: Point,
    /// Its cells, from the greatest z down; see [`Plan::cell`].
    pub(super) rows: &'static [&'static str],
    pub(super) zones: &'static [Zone],
    /// The baked light out of doors.
    pub(super) daylight: Vec3,
    /// The colours of the sky's foot and of its top.
    pub(super) sky: [u32; 2],
}

/// A rectangle of one style.
pub(super) struct Zone {
    pub(super) x: Range<i32>,
    pub(super) z: Range<i32>,
    /// How many of the game's rooms it is cut into, along x.
    pub(super) rooms: i32,
    /// The course on which its floor lies.
    pub(super) level: i32,
    /// The pictures of its floor and its walls.
    pub(super) look: [Art; 2],
}

impl Zone {
    pub(super) fn is_outside(&self) -> bool {
        self.look[0] == Art::Lawn
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stuff {
    Floor,
    Path,
    Puddle,
    Stair,
    /// It rises by a course, in this direction along x.
    Ramp(i32),
    Doorway,
    Hedge,
    Window,
    Wall,
}

/// A column of the plan.
#[derive(Clone)]
pub(super) struct Cell {
    pub(super) stuff: Stuff,
    /// The courses that are not solid.
    pub(super) open: Range<i32>,
    pub(super) zone: &'static Zone,
}

impl Cell {
    pub(super) fn has_floor(&self) -> bool {
        !matches!(self.stuff, Stuff::Wall | Stuff::Window)
    }

    /// How far a ramp has risen at a part of the way along x, in courses.
    pub(super) fn rise(&self, part: f32) -> f32 {
        match self.stuff {
            Stuff::Ramp(way) => 0.5 + (part - 0.5) * way as f32,
            _ => 0.0,
        }
    }
}

/// The cells of one of the game's rooms.
pub(super) struct Area {
    pub(super) x: Range<i32>,
    pub(super) z: Range<i32>,
}

impl Area {
    pub(super) fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.z.clone().flat_map(|z| self.x.clone().map(move |x| IVec2::new(x, z)))
    }

    pub(super) fn contains(&self, at: IVec2) -> bool {
        self.x.contains(&at.x) && self.z.contains(&at.y)
    }
}

impl Plan {
    pub(super) fn cell(&self, at: IVec2) -> Option<Cell> {
        let row = self.rows.get(self.rows.len().checked_sub(usize::try_from(at.y).ok()? + 1)?)?;
        let zone = self.zones.iter().find(|it| it.x.contains(&at.x) && it.z.contains(&at.y))?;
        let level = zone.level;
        let (stuff, open) = match *row.as_bytes().get(usize::try_from(at.x).ok()?)? {
            b'.' => (Stuff::Floor, level..TOP),
            b',' => (Stuff::Path, level..TOP),
            b'~' => (Stuff::Puddle, level..TOP),
            step @ b'1'..=b'9' => (Stuff::Stair, (step - b'0').into()..TOP),
            b'<' => (Stuff::Ramp(-1), level..TOP),
            b'>' => (Stuff::Ramp(1), level..TOP),
            b'D' => (Stuff::Doorway, level..level + 7),
            b'*' => (Stuff::Hedge, level + 3..TOP),
            b'w' => (Stuff::Window, level + 3..(level + 7).min(TOP)),
            b'#' => (Stuff::Wall, 0..0),
            _ => return None,
        };
        Some(Cell { stuff, open, zone })
    }

    /// The rooms, in the order of their numbers.
    pub(super) fn areas(&self) -> impl Iterator<Item = Area> {
        self.zones.iter().flat_map(|Zone { x, z, rooms, .. }| {
            let edge = move |room| x.start + (x.end - x.start) * room / rooms;
            (0..*rooms).map(move |room| Area { x: edge(room)..edge(room + 1), z: z.clone() })
        })
    }

    /// The place in metres that lies over a cell's floor by the y given.
    pub(super) fn over_floor(&self, place: Centimetres) -> Vec3 {
        let place = metres(place);
        let cell = self.cell(place.xz().floor().as_ivec2());
        place + Vec3::Y * cell.map_or(0.0, |cell| cell.open.start as f32 * COURSE_METRES)
    }

    /// The game's coordinates of a place in metres.
    pub(super) fn in_world(&self, place: Vec3) -> Point {
        (IVec3::from(in_game(place)) + IVec3::from(self.origin)).to_array()
    }

    /// The game's coordinates of a place over a cell's floor.
    pub(super) fn point(&self, place: Centimetres) -> Point {
        self.in_world(self.over_floor(place))
    }

    pub(super) fn collision(&self) -> Result<Collision> {
        let mut builder = CollisionBuilder::default();
        for (room, area) in (0..).zip(self.areas()) {
            let cells = area.cells().filter_map(|at| Some((at, self.cell(at)?)));
            for (at, cell) in cells.filter(|(_, cell)| cell.has_floor()) {
                let [x, ground, z] = self.in_world(at.as_vec2().extend(0.0).xzy());
                let [near, far] = [0.0, 1.0].map(|part| cell.open.start + cell.rise(part) as i32);
                builder.floor(&Floor {
                    x: x..x + CELL,
                    z: z..z + CELL,
                    y: ground - near * COURSE,
                    slope: [(near - far) * COURSE, 0],
                    ceiling: (!cell.zone.is_outside()).then_some(ground - cell.open.end * COURSE),
                    surface: match cell.stuff {
                        Stuff::Puddle => FloorSurface::SLIPPERY,
                        Stuff::Path => FloorSurface::DUST,
                        _ => FloorSurface::empty(),
                    },
                    room,
                });
            }
        }
        builder.build()
    }
}
