//! What is placed on a course: objects, paths, points and areas.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Fx32, named_values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Index;
use crate::Vector;

/// A map object (OBJI).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Object {
    /// In world units.
    pub position: Vector,
    /// Degrees about x, y and z, applied in that order.
    pub rotation: Vector,
    /// On each axis.
    pub scale: Vector,
    /// Which object it is.
    pub id: u16,
    /// The path that it follows.
    pub path: Index,
    /// What they mean depends on the object.
    pub settings: [i16; 7],
    /// Each of the low four decimal digits is a clip-area group; 10000 idles it in the countdown.
    pub clip_groups: u16,
    /// It is there in time trials too.
    #[br(map = |stored: u16| stored != 0)]
    #[bw(map = |&on| u16::from(on))]
    #[brw(pad_after = 2)]
    pub in_time_trials: bool,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            position: Vector::default(),
            rotation: Vector::default(),
            scale: [Fx32::ONE; 3],
            id: 0,
            path: Index::NONE,
            settings: [0; 7],
            clip_groups: 0,
            in_time_trials: true,
        }
    }
}

/// A run of path points (PATH), which starts where the paths before it end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Path {
    /// A label. Objects and cameras find a path by its position instead.
    pub id: u8,
    /// Its last point leads back to its first.
    #[br(map = |stored: u8| stored != 0)]
    #[bw(map = |&on| u8::from(on))]
    pub closed: bool,
    /// How many points it has.
    pub point_count: u16,
}

/// A point of a path (POIT).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PathPoint {
    /// In world units.
    pub position: Vector,
    /// Its place within the path.
    #[brw(pad_after = 1)]
    pub number: u8,
    /// What it means depends on the object.
    pub duration: i16,
    /// What they mean depends on the object.
    pub settings: [i16; 2],
}

/// A start (KTPS), a reference for the map (KTP2), a cannon's target (KTPC) or a mission's end (KTPM).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Point {
    /// In world units.
    pub position: Vector,
    /// Degrees about x, y and z. A yaw of 0 faces +Z, and 90 faces +X.
    pub rotation: Vector,
    /// For a cannon's target, where a CPU goes next in battle. Elsewhere it is unused.
    pub next_battle_point: Index,
    /// A race's one start has none.
    pub id: Index,
}

/// Where a kart is put back after a fall (KTPJ).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Respawn {
    /// In world units.
    pub position: Vector,
    /// Degrees about x, y and z. Up to version 34 it may be a direction instead.
    pub rotation: Vector,
    /// Where a CPU rejoins its route, in a race or a battle.
    pub cpu_point: Index,
    /// Where the kart rejoins the items' route.
    pub item_point: Index,
    /// What checkpoints call it. Maps before version 32 have none.
    #[brw(pad_after = 2)]
    pub id: Index,
}

/// A box or a cylinder with a purpose (AREA).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Area {
    /// The centre of its base.
    pub position: Vector,
    /// At 1, a box is 100 world units each way.
    pub size: Vector,
    /// Its own x, y and z, as unit vectors.
    pub axes: [Vector; 3],
    /// What they mean depends on the kind.
    pub parameters: [i16; 2],
    /// Where a stalled CPU is put, for `cpu_recovery`.
    pub cpu_point: Index,
    /// Its shape.
    pub shape: AreaShape,
    /// The camera, for `replay_camera`.
    pub camera: u8,
    /// Its purpose.
    #[brw(pad_after = 3)]
    pub kind: AreaKind,
}

impl Default for Area {
    fn default() -> Self {
        let (zero, one) = (Fx32::ZERO, Fx32::ONE);
        Self {
            position: [zero; 3],
            size: [one; 3],
            axes: [[one, zero, zero], [zero, one, zero], [zero, zero, one]],
            parameters: [0; 2],
            cpu_point: Index::NONE,
            shape: AreaShape::Box,
            camera: 0,
            kind: AreaKind::default(),
        }
    }
}

named_values! {
    /// The shape of an area.
    AreaShape(u8, 8 bits) {
        Box = 0 "box",
        Cylinder = 1 "cylinder",
    }
}

named_values! {
    /// What an area is for.
    AreaKind(u8, 8 bits) {
        ReplayCamera = 1 "replay_camera",
        MissionEnd = 2 "mission_end",
        Clip = 3 "clip",
        CpuRecovery = 4 "cpu_recovery",
        MissionRivalPass = 5 "mission_rival_pass",
    }
}
