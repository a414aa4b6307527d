//! The course's map data, and the overview picture for the lower screen.

use cartwheel_core::Result;
use cartwheel_mkds::nkm::{
    Checkpoint, CpuPoint, Group, Index, ItemPoint, Links, Nkm, Object, Point, Respawn,
};
use cartwheel_mkds::{Vector, WORLD_UNITS_PER_MODEL_UNIT};
use cartwheel_nitro::g2d::{ColorMode, Depth, Palette, Screen, ScreenEntry, ScreenFormat, Tiles};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::objects::{GEM, TREE, WINDMILL};
use super::road::{HALF_WIDTH, SEGMENTS, Station, VERGE};
use crate::cartridge::painting::{grid, rgb, speckle};
use crate::cartridge::{Files, fixed, fixed_vector};

const SEGMENTS_PER_CHECKPOINT: usize = 4;
const SEGMENTS_PER_ROUTE_POINT: usize = 2;
const CHECKPOINTS_PER_KEY: usize = 6;

fn world(position: Vec3) -> Vector {
    fixed_vector(position * WORLD_UNITS_PER_MODEL_UNIT)
}

fn facing(yaw: f32) -> Vector {
    fixed_vector(Vec3::Y * yaw)
}

fn stations(step: usize) -> Vec<Station> {
    (0..SEGMENTS).step_by(step).map(|segment| Station::at(segment as f32)).collect()
}

/// One group of `count` points that leads back to itself.
fn lap(count: usize) -> Vec<Group> {
    vec![Group {
        first: 0,
        count: count as u16,
        next: Links::to([0]),
        previous: Links::to([0]),
        order: 0,
    }]
}

pub(super) fn course_map() -> Nkm {
    let (route, gates) = (stations(SEGMENTS_PER_ROUTE_POINT), stations(SEGMENTS_PER_CHECKPOINT));
    let radius = fixed(0.8 * HALF_WIDTH * WORLD_UNITS_PER_MODEL_UNIT);
    let grid = Station::at(-0.7);
    let respawn = |(id, gate): (i16, &Station)| {
        let ahead =
            (id as usize * SEGMENTS_PER_CHECKPOINT / SEGMENTS_PER_ROUTE_POINT + 1) % route.len();
        Respawn {
            position: world(gate.center + Vec3::Y),
            rotation: facing(gate.yaw()),
            cpu_point: Index(ahead as i16),
            item_point: Index(ahead as i16),
            id: Index(id),
        }
    };
    let positions = || route.iter().map(|station| world(station.center));
    Nkm {
        objects: objects(),
        starts: vec![Point {
            position: world(grid.center),
            rotation: facing(grid.yaw()),
            ..Point::default()
        }],
        respawns: (0..).zip(&gates).map(respawn).collect(),
        checkpoints: checkpoints(&gates),
        checkpoint_groups: lap(gates.len()),
        item_points: positions()
            .map(|position| ItemPoint { position, radius, ..ItemPoint::default() })
            .collect(),
        item_groups: lap(route.len()),
        cpu_points: positions()
            .map(|position| CpuPoint { position, radius, ..CpuPoint::default() })
            .collect(),
        cpu_groups: lap(route.len()),
        ..Nkm::default()
    }
}

fn checkpoints(gates: &[Station]) -> Vec<Checkpoint> {
    let plan = |position: Vec3| (position.xz() * WORLD_UNITS_PER_MODEL_UNIT).to_array().map(fixed);
    let checkpoint = |(index, gate): (usize, &Station)| {
        let to_next = gates.get(index + 1).map(|next| next.center.xz().distance(gate.center.xz()));
        let only_if =
            |condition: bool, value: usize| Index::from(condition.then_some(value as i16));
        Checkpoint {
            distance: fixed(to_next.map_or(-1.0, |distance| distance * WORLD_UNITS_PER_MODEL_UNIT)),
            starts_group: only_if(index == 0, 0),
            ends_group: only_if(to_next.is_none(), 0),
            key: only_if(index % CHECKPOINTS_PER_KEY == 0, index / CHECKPOINTS_PER_KEY),
            respawn: index as u8,
            ..Checkpoint::between(plan(gate.beside(-2.0 * VERGE)), plan(gate.beside(1.6 * VERGE)))
        }
    };
    gates.iter().enumerate().map(checkpoint).collect()
}

fn objects() -> Vec<Object> {
    let place = |id, position, yaw, scale| Object {
        id,
        position: world(position),
        rotation: facing(yaw),
        scale: fixed_vector(Vec3::splat(scale)),
        in_time_trials: id != GEM,
        ..Object::default()
    };
    let mut objects = vec![place(WINDMILL, Station::at(0.0).inland(1.0), 20.0, 1.0)];
    for index in 0..30 {
        let station = Station::at(index as f32 * 3.2 + 2.0);
        let inland = station.inland(0.08 + 0.45 * speckle(index, 1));
        let position = if index % 3 == 1 { station.beside(1.5 - VERGE) } else { inland };
        objects.push(place(
            TREE,
            position,
            90.0 * speckle(index, 2),
            0.8 + 0.5 * speckle(index, 3),
        ));
    }
    for station in [7.0, 50.0].map(Station::at) {
        objects.extend(
            [-4.5, -1.5, 1.5, 4.5]
                .map(|offset| place(GEM, station.beside(offset) + Vec3::Y * 0.3, 0.0, 1.0)),
        );
    }
    objects
}

/// The road from above, as a screen of tiles with their palette.
pub(super) fn overview() -> Result<Files> {
    const SIZE: [u16; 2] = [256, 192];
    const UNITS_PER_PIXEL: f32 = 1.25;
    let line: Vec<Vec2> =
        (0..3 * SEGMENTS).map(|step| Station::at(step as f32 / 3.0).center.xz()).collect();
    let pixels = grid(SIZE, |x, y| {
        let point = (Vec2::new(x as f32, y as f32) - Vec2::from(SIZE.map(f32::from)) / 2.0)
            * UNITS_PER_PIXEL;
        let distance = line
            .iter()
            .map(|&center| center.distance_squared(point))
            .fold(f32::MAX, f32::min)
            .sqrt();
        let is_finish = point.distance(line[0]) < HALF_WIDTH && point.x.abs() < 2.5;
        if is_finish {
            3
        } else {
            u8::from(distance < HALF_WIDTH + 2.0) + u8::from(distance < HALF_WIDTH - 1.0)
        }
    });
    let [columns, rows] = SIZE.map(|side| usize::from(side) / 8);
    let entries =
        (0..(columns * rows) as u16).map(|tile| ScreenEntry::new().with_tile(tile)).collect();
    let screen = Screen {
        columns,
        rows,
        color_mode: ColorMode::Colors16,
        format: ScreenFormat::Text,
        entries,
    };
    let mut colors = [0, 0x2048A8, 0xF8F8F8, 0xE83830].map(rgb).to_vec();
    colors.resize(16, rgb(0));
    Ok(vec![
        (
            "Map2D/global.NCGR".into(),
            Tiles::from_indices(Depth::Four, SIZE[0].into(), &pixels)?.write()?,
        ),
        ("Map2D/global.NCLR".into(), Palette::new(Depth::Four, colors).write()?),
        ("Map2D/global1.NSCR".into(), screen.write()?),
    ])
}
