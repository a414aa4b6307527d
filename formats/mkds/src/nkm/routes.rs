//! Checkpoints, and the routes of items and CPU drivers.

use std::ops::Range;

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Fx32, named_values};
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Index, Links};
use crate::Vector;

/// A line across the course, on the ground plan (CPOI). The first is the finish line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Checkpoint {
    /// The x and z of the end on the driver's left.
    pub left: [Fx32; 2],
    /// The x and z of the other end.
    pub right: [Fx32; 2],
    /// The x and z of the way forward, at unit length. The game uses it as stored.
    pub direction: [Fx32; 2],
    /// To the next line; editors write −1 on a group's last.
    pub distance: Fx32,
    /// Set on the last of a group, whose `next` links are then followed.
    pub ends_group: Index,
    /// Set on the first of a group, whose `previous` links are then followed.
    pub starts_group: Index,
    /// Its number among the checkpoints that a lap must pass.
    pub key: Index,
    /// The id of the respawn point for a fall here.
    pub respawn: u8,
    /// Ranks do not change inside it.
    #[br(map = |stored: u8| stored & 1 != 0)]
    #[bw(map = |&on| u8::from(on))]
    pub freezes_ranking: bool,
}

impl Checkpoint {
    /// A line between two ends, with its direction worked out.
    pub fn between(left: [Fx32; 2], right: [Fx32; 2]) -> Self {
        let across = DVec2::from(left.map(Fx32::to_f64)) - DVec2::from(right.map(Fx32::to_f64));
        let direction = across.perp().normalize_or_zero().to_array().map(Fx32::from_f64);
        Self { left, right, direction, ..Self::default() }
    }
}

/// A run of checkpoints or route points, and the groups that it joins (CPAT, IPAT, EPAT).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    /// Its first point.
    pub first: u16,
    /// How many points it has.
    pub count: u16,
    /// The groups after it.
    pub next: Links<3>,
    /// The groups before it.
    pub previous: Links<3>,
    /// For checkpoints, its depth from group 0; parallel branches share a value.
    pub order: i16,
}

impl Group {
    /// The indices of its points.
    pub fn points(&self) -> Range<usize> {
        usize::from(self.first)..usize::from(self.first) + usize::from(self.count)
    }
}

/// A point on the route of shells and Bullet Bill (IPOI).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ItemPoint {
    /// In world units.
    pub position: Vector,
    /// How near counts as reaching it.
    pub radius: Fx32,
    /// Matches the variant of a `route_trigger` prism. Maps before version 34 have none.
    #[brw(pad_after = 3)]
    pub recalculation_index: u8,
}

/// A point on the route of CPU drivers (EPOI).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CpuPoint {
    /// In world units.
    pub position: Vector,
    /// How near counts as reaching it, and half the lane's width.
    pub radius: Fx32,
    /// Whether to drift from here.
    pub drift: DriftHint,
    /// In missions, the award scene and the credits.
    pub speed_percent: i16,
    /// In the award scene and the credits.
    pub driver_animation: i16,
    /// In the credits.
    pub hide_kart: i16,
}

/// A point on the network of CPU drivers in battle (MEPO).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BattlePoint {
    /// In world units.
    pub position: Vector,
    /// How near counts as reaching it.
    pub radius: Fx32,
    /// Whether to drift from here.
    pub drift: DriftHint,
    /// Their meaning is not established.
    pub settings: [i16; 3],
}

/// A run of battle points, which link both ways (MEPA).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BattleGroup {
    /// Its first point.
    pub first: u16,
    /// How many points it has.
    pub count: u16,
    /// The points, not groups, after its last.
    pub next: Links<8>,
    /// The points, not groups, before its first.
    pub previous: Links<8>,
}

impl BattleGroup {
    /// The indices of its points.
    pub(crate) fn points(&self) -> Range<usize> {
        Group { first: self.first, count: self.count, ..Group::default() }.points()
    }
}

named_values! {
    /// What a CPU driver is told about drifting.
    DriftHint(u16, 16 bits) {
        None = 0 "none",
        LeftWithMiniTurbo = 1 "left_with_mini_turbo",
        Left = 2 "left",
        RightWithMiniTurbo = 3 "right_with_mini_turbo",
        Right = 4 "right",
        End = 5 "end",
    }
}
