//! Builds rooms and their collision from a plan. It has no roof, like a doll's house.

use std::ops::Range;

use cartwheel_core::Result;
use cartwheel_reptar::collision::{CELL, Collision, CollisionBuilder, Floor, FloorSurface};
use cartwheel_reptar::face::{Corner, Face};
use cartwheel_reptar::level::{Level, Portal, Room};
use cartwheel_reptar::space::UNITS_PER_METRE;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::art::{Art, Textures};
use super::sculpting::{SIDES, in_game, in_model, side_of_cube};

/// Walls and stairs are built in courses of the game's usual step.
const COURSE: i32 = 384;
const COURSE_METRES: f32 = COURSE as f32 / UNITS_PER_METRE;
const COURSES: i32 = 12;
/// The course of a doorway's lintel.
const LINTEL: i32 = 6;

/// A building on the collision's grid.
pub(super) struct Plan {
    /// Its cells, from the greatest z down; see [`Plan::cell`].
    pub(super) rows: &'static [&'static str],
    pub(super) rooms: &'static [RoomPlan],
    /// The two rooms and the two ends of each opening.
    pub(super) openings: &'static [([u16; 2], [Vec3; 2])],
    /// The place and the colour of each light.
    pub(super) lamps: &'static [(Vec3, Vec3)],
}

pub(super) struct RoomPlan {
    pub(super) x: Range<i32>,
    pub(super) z: Range<i32>,
    pub(super) floor: Art,
    pub(super) wall: Art,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stuff {
    Floor,
    Stair,
    Wall,
    Hedge,
}

/// A column of the plan.
#[derive(Clone, Copy)]
struct Cell {
    stuff: Stuff,
    /// A bit for each solid course. The lowest is the ground, whose top is at y = 0.
    courses: u16,
}

impl Cell {
    fn is_solid(self, course: i32) -> bool {
        (-1..COURSES).contains(&course) && self.courses >> (course + 1) & 1 == 1
    }

    /// Its first open course.
    fn height(self) -> i32 {
        self.courses.trailing_ones() as i32 - 1
    }
}

/// The least and the greatest corner of something that shades the floor.
pub(super) type Footprint = [Vec3; 2];

impl Plan {
    fn cell(&self, at: IVec2) -> Option<Cell> {
        let row = self.rows.iter().rev().nth(at.y.try_into().ok()?)?;
        let up_to = |height: i32| (2_u16 << height) - 1;
        let pierced =
            |height, gap: Range<i32>| up_to(height) & !(up_to(gap.end) - up_to(gap.start));
        let (stuff, courses) = match *row.as_bytes().get(usize::try_from(at.x).ok()?)? {
            b'.' => (Stuff::Floor, up_to(0)),
            b':' => (Stuff::Floor, up_to(4)),
            b'D' => (Stuff::Floor, pierced(8, 0..LINTEL)),
            step @ b'1'..=b'3' => (Stuff::Stair, up_to((step - b'0').into())),
            b'*' => (Stuff::Hedge, up_to(2)),
            b'_' => (Stuff::Wall, up_to(1)),
            b'-' => (Stuff::Wall, up_to(2)),
            b'=' => (Stuff::Wall, up_to(5)),
            b'w' => (Stuff::Wall, pierced(8, 3..7)),
            b'W' => (Stuff::Wall, pierced(11, 6..10)),
            b'%' => (Stuff::Wall, up_to(11)),
            _ => (Stuff::Wall, up_to(8)),
        };
        Some(Cell { stuff, courses })
    }

    fn room_at(&self, at: IVec2) -> Option<&RoomPlan> {
        self.rooms.iter().find(|room| room.x.contains(&at.x) && room.z.contains(&at.y))
    }

    fn is_solid(&self, place: Vec3) -> bool {
        let course = (place.y / COURSE_METRES).floor() as i32;
        self.cell(place.xz().floor().as_ivec2()).is_some_and(|cell| cell.is_solid(course))
    }

    /// The picture on a side of a cell's course.
    fn art(&self, at: IVec2, cell: Cell, course: i32, outward: Vec3) -> Art {
        let beside = at + outward.xz().as_ivec2();
        let (room, neighbour) = (self.room_at(beside), self.cell(beside));
        let Some((room, neighbour)) = room.zip(neighbour) else {
            return if cell.stuff == Stuff::Hedge && course >= 0 {
                Art::Hedge
            } else {
                Art::Bricks
            };
        };
        match (cell.stuff, outward.y != 0.0) {
            (Stuff::Hedge, true) => Art::Leaves,
            (Stuff::Hedge, false) => Art::Hedge,
            (Stuff::Stair, true) => Art::Runner,
            (Stuff::Floor, true) if course < cell.height() => room.floor,
            (_, true) => Art::Plaster,
            _ if room.wall == Art::Bricks => Art::Bricks,
            (Stuff::Stair, false) => Art::Panelling,
            _ if course == neighbour.height() && neighbour.stuff != Stuff::Wall => Art::Panelling,
            _ => room.wall,
        }
    }

    /// The baked light: daylight that fades in corners, and lamps that take it past neutral.
    fn light(&self, place: Vec3, outward: Vec3, footprints: &[Footprint]) -> [u8; 3] {
        let around = side_of_cube(outward).map(|it| place + it * 0.5);
        let hemmed = around.iter().filter(|&&it| self.is_solid(it)).count() as f32;
        let mut shade = 1.0 - 0.11 * hemmed;
        for &[low, high] in footprints.iter().filter(|_| outward == Vec3::Y) {
            let gap = place.distance(place.clamp(low, high));
            shade = shade.min(0.66 + gap * 0.9);
        }
        let mut light = Vec3::new(108.0, 108.0, 114.0) + outward.dot(Vec3::new(8.0, 14.0, -6.0));
        for &(lamp, color) in self.lamps {
            let offset = lamp - place;
            if offset.dot(outward) > 0.0 {
                light += color * (-offset.length_squared() / 5.0).exp();
            }
        }
        (light * shade).to_array().map(|it| it as u8)
    }

    /// The faces of a cell, from `center`.
    fn faces(
        &self,
        at: IVec2,
        center: Vec3,
        textures: &Textures,
        footprints: &[Footprint],
    ) -> Vec<Face> {
        let Some(cell) = self.cell(at) else { return Vec::new() };
        let (size, mut faces) = (Vec3::new(1.0, COURSE_METRES, 1.0), Vec::new());
        for course in (-1..COURSES).filter(|&course| cell.is_solid(course)) {
            let middle = (Vec3::new(at.x as f32, course as f32, at.y as f32) + 0.5) * size;
            let is_bare = |&side: &Vec3| {
                !self.is_solid(middle + side * size) && (course, side) != (-1, Vec3::NEG_Y)
            };
            for outward in SIDES.into_iter().filter(is_bare) {
                let art = self.art(at, cell, course, outward);
                let [origin, right, below, _] = side_of_cube(outward).map(|it| middle + it * size);
                // Floors are divided, to take finer light.
                let is_floor =
                    outward == Vec3::Y && cell.stuff == Stuff::Floor && art != Art::Plaster;
                let parts = if is_floor { 2 } else { 1 };
                for part in 0..parts * parts {
                    let shares = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
                        IVec2::new(part % parts + x, part / parts + y).as_vec2() / parts as f32
                    });
                    let corners = shares.map(|share| {
                        let place =
                            origin + (right - origin) * share.x + (below - origin) * share.y;
                        let color = self.light(place, outward, footprints);
                        Corner { position: in_model(place - center), color }
                    });
                    let mut texture = textures[&art];
                    let [first, .., last] = texture.corners.map(|it| Vec2::from(it.map(f32::from)));
                    texture.corners = shares
                        .map(|it| (first + (last - first) * it).to_array().map(|it| it as u8));
                    faces.push(Face {
                        corners: corners.into(),
                        texture: Some(texture),
                        ..Face::default()
                    });
                }
            }
        }
        faces
    }

    pub(super) fn level(&self, textures: &Textures, footprints: &[Footprint]) -> Level {
        let room = |(number, room): (u16, &RoomPlan)| {
            let RoomPlan { x, z, .. } = room;
            let center = Vec3::new((x.start + x.end) as f32, 0.0, (z.start + z.end) as f32) / 2.0;
            let portal = |&(rooms, [a, b]): &([u16; 2], [Vec3; 2])| {
                let corners = [a, b.with_y(a.y), b, a.with_y(b.y)].map(|it| in_model(it - center));
                let side = rooms.iter().position(|&it| it == number)?;
                Some(Portal { corners, leads_to: rooms[1 - side], is_shut: false })
            };
            let faces = room.cells().flat_map(|at| self.faces(at, center, textures, footprints));
            Room {
                center: in_game(center),
                min: [x.start * CELL, -COURSES * COURSE, z.start * CELL],
                max: [x.end * CELL, COURSE, z.end * CELL],
                portals: self.openings.iter().filter_map(portal).collect(),
                meshes: vec![faces.collect()],
                ..Room::default()
            }
        };
        Level { rooms: (0..).zip(self.rooms).map(room).collect() }
    }

    pub(super) fn collision(&self) -> Result<Collision> {
        let mut builder = CollisionBuilder::default();
        for (room, plan) in (0..).zip(self.rooms) {
            let cells = plan.cells().filter_map(|at| Some((at * CELL, self.cell(at)?)));
            for (at, cell) in cells.filter(|it| matches!(it.1.stuff, Stuff::Floor | Stuff::Stair)) {
                let is_outside = plan.floor == Art::Lawn;
                let ceiling = if cell.is_solid(LINTEL) { LINTEL } else { COURSES };
                builder.floor(&Floor {
                    x: at.x..at.x + CELL,
                    z: at.y..at.y + CELL,
                    y: -cell.height() * COURSE,
                    ceiling: (!is_outside).then_some(-ceiling * COURSE),
                    surface: if is_outside { FloorSurface::DUST } else { FloorSurface::empty() },
                    room,
                    ..Floor::default()
                });
            }
        }
        builder.build()
    }
}

impl RoomPlan {
    fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.z.clone().flat_map(|z| self.x.clone().map(move |x| IVec2::new(x, z)))
    }
}
