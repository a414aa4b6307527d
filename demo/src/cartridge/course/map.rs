//! The course's map data, and the overview picture for the lower screen.

use cartwheel_core::Result;
use cartwheel_mkds::nkm::{
    Checkpoint, CpuPoint, DriftHint, Group, Index, ItemPoint, Links, Nkm, Object, Path, PathPoint,
    Point, Respawn,
};
use cartwheel_mkds::{Vector, WORLD_UNITS_PER_MODEL_UNIT};
use cartwheel_nitro::g2d::{ColorMode, Depth, Palette, Screen, ScreenEntry, ScreenFormat, Tiles};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::island::HILL_RINGS;
use super::objects::{GEM, RAFT, RAFT_SIZE, TREE, WINDMILL};
use super::road::{HALF_WIDTH, HILLTOP, Road, Station, Stretch, VERGE};
use crate::cartridge::painting::{grid, rgb, speckle};
use crate::cartridge::{Files, fixed, fixed_vector};

const STATIONS_PER_CHECKPOINT: usize = 5;
const CHECKPOINTS_PER_KEY: usize = 6;
/// Half a checkpoint's length. Any more, and they would cross inside the bends.
const CHECKPOINT_REACH: f32 = 2.2 * VERGE;
const RAFT_HALF_WIDTH: f32 = 12.5;
/// How far the raft slides each way, and its speed in hundredths of a world unit a tick.
const RAFT_TRAVEL: f32 = 6.0;
const RAFT_SPEED: i16 = 70;

fn world(position: Vec3) -> Vector {
    fixed_vector(position * WORLD_UNITS_PER_MODEL_UNIT)
}

fn facing(yaw: f32) -> Vector {
    fixed_vector(Vec3::Y * yaw)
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

fn is_bend(station: &Station) -> bool {
    matches!(station.stretch, Stretch::RightBend | Stretch::LeftBend)
}

fn is_hazard(station: &Station) -> bool {
    matches!(station.stretch, Stretch::Loop | Stretch::Ramp | Stretch::Creek | Stretch::Ferry)
}

pub(super) fn course_map(road: &Road) -> Nkm {
    let line = road.driven();
    let (route, gates) = (route(&line), gates(&line));
    let respawn = |(id, &gate): (i16, &usize)| {
        let ahead = Index(route.iter().position(|&(at, _)| at > gate + 1).unwrap_or(0) as i16);
        let (position, rotation) = (world(line[gate].center), facing(line[gate].yaw()));
        Respawn { position, rotation, cpu_point: ahead, item_point: ahead, id: Index(id) }
    };
    let item_point = |(_, point): &(usize, CpuPoint)| ItemPoint {
        position: point.position,
        radius: point.radius,
        ..ItemPoint::default()
    };
    let start = world(line[0].center - line[0].forward * 2.0);
    let mut map = Nkm {
        objects: scenery(road),
        starts: vec![Point {
            position: start,
            rotation: facing(line[0].yaw()),
            ..Point::default()
        }],
        respawns: (0..).zip(&gates).map(respawn).collect(),
        checkpoints: checkpoints(&line, &gates),
        checkpoint_groups: lap(gates.len()),
        item_points: route.iter().map(item_point).collect(),
        item_groups: lap(route.len()),
        cpu_points: route.iter().map(|&(_, point)| point).collect(),
        cpu_groups: lap(route.len()),
        ..Nkm::default()
    };
    if let Some(&shore) = line.iter().find(|station| station.stretch == Stretch::Ferry) {
        add_raft(&mut map, shore);
    }
    map
}

/// The CPUs' points, each with the index of its station.
fn route(line: &[Station]) -> Vec<(usize, CpuPoint)> {
    let mut points: Vec<(usize, CpuPoint)> = Vec::new();
    for (at, station) in line.iter().enumerate().skip(3) {
        let around = &line[at - 2..line.len().min(at + 5)];
        let drift = match (line[at - 1].stretch, station.stretch) {
            (Stretch::Straight, Stretch::RightBend) => DriftHint::RightWithMiniTurbo,
            (Stretch::Straight, Stretch::LeftBend) => DriftHint::LeftWithMiniTurbo,
            _ if is_bend(station) && !is_bend(&line[at + 1]) => DriftHint::End,
            _ => DriftHint::None,
        };
        if drift != DriftHint::None || points.last().is_none_or(|&(last, _)| at >= last + 3) {
            let share = if around.iter().any(is_hazard) { 0.55 } else { 0.8 };
            let radius = fixed(share * HALF_WIDTH * WORLD_UNITS_PER_MODEL_UNIT);
            points.push((
                at,
                CpuPoint { position: world(station.center), radius, drift, ..CpuPoint::default() },
            ));
        }
    }
    points
}

/// The stations of the checkpoints. Each is also a respawn point, so it keeps clear of hazards.
fn gates(line: &[Station]) -> Vec<usize> {
    let mut gates = vec![0];
    for at in 2..line.len() - 3 {
        if at >= gates[gates.len() - 1] + STATIONS_PER_CHECKPOINT
            && !line[at - 2..at + 3].iter().any(is_hazard)
        {
            gates.push(at);
        }
    }
    gates
}

fn checkpoints(line: &[Station], gates: &[usize]) -> Vec<Checkpoint> {
    let plan = |position: Vec3| (position.xz() * WORLD_UNITS_PER_MODEL_UNIT).to_array().map(fixed);
    let checkpoint = |(index, &at): (usize, &usize)| {
        let (gate, next) = (line[at], gates.get(index + 1));
        let to_next = next.map(|&next| line[next].center.xz().distance(gate.center.xz()));
        let only_if =
            |condition: bool, value: usize| Index::from(condition.then_some(value as i16));
        Checkpoint {
            distance: fixed(to_next.map_or(-1.0, |distance| distance * WORLD_UNITS_PER_MODEL_UNIT)),
            starts_group: only_if(index == 0, 0),
            ends_group: only_if(to_next.is_none(), 0),
            key: only_if(index % CHECKPOINTS_PER_KEY == 0, index / CHECKPOINTS_PER_KEY),
            respawn: index as u8,
            freezes_ranking: line[at..*next.unwrap_or(&at)]
                .iter()
                .any(|it| it.stretch == Stretch::Loop),
            ..Checkpoint::between(
                plan(gate.beside(-CHECKPOINT_REACH)),
                plan(gate.beside(CHECKPOINT_REACH)),
            )
        }
    };
    gates.iter().enumerate().map(checkpoint).collect()
}

fn place(id: u16, position: Vec3, yaw: f32, scale: Vec3) -> Object {
    Object {
        id,
        position: world(position),
        rotation: facing(yaw),
        scale: fixed_vector(scale),
        in_time_trials: id != GEM,
        ..Object::default()
    }
}

fn add_raft(map: &mut Nkm, shore: Station) {
    let middle = Station { center: shore.center + shore.forward * RAFT_SIZE.z, ..shore };
    let scale = Vec3::ONE.with_x(RAFT_HALF_WIDTH / RAFT_SIZE.x);
    let mut raft = place(RAFT, middle.beside(-RAFT_TRAVEL), shore.yaw(), scale);
    (raft.path, raft.settings[0]) = (Index(0), RAFT_SPEED);
    map.objects.push(raft);
    map.paths.push(Path { id: 0, closed: false, point_count: 2 });
    map.path_points.extend([(0, -RAFT_TRAVEL), (1, RAFT_TRAVEL)].map(|(number, offset)| {
        PathPoint {
            position: world(middle.beside(offset)),
            number,
            duration: 20,
            ..PathPoint::default()
        }
    }));
}

fn scenery(road: &Road) -> Vec<Object> {
    let mut objects = vec![place(WINDMILL, HILLTOP, 20.0, Vec3::splat(1.2))];
    let dry_land = road.ground.iter().filter(|it| it.bed.is_none() && it.stretch != Stretch::Cliff);
    for (index, station) in (0..).zip(dry_land.skip(1).step_by(3)) {
        // On the hill's own rings, where its height is exact.
        let ring = (speckle(index, 1) * 2.7).floor();
        let position = match index % 4 {
            1 if index > 4 => station.seaward(9.0, 1.2),
            _ => station.inland(ring / HILL_RINGS as f32),
        };
        let scale = Vec3::splat(0.8 + 0.5 * speckle(index, 3));
        objects.push(place(TREE, position, 90.0 * speckle(index, 2), scale));
    }
    let above = |offset| road.ground[9].beside(offset) + Vec3::Y * 5.0;
    objects.extend([-4.5, -1.5, 1.5, 4.5].map(|offset| place(GEM, above(offset), 0.0, Vec3::ONE)));
    objects
}

/// The road from above, as a screen of tiles with their palette.
pub(super) fn overview(road: &Road) -> Result<Files> {
    const SIZE: [u16; 2] = [256, 192];
    const UNITS_PER_PIXEL: f32 = 1.3;
    let line: Vec<Vec2> = road
        .segments()
        .flat_map(|[near, far]| [0.0, 0.5].map(|part| near.center.lerp(far.center, part).xz()))
        .collect();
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
