//! The course map: objects, checkpoints, routes, start and respawn points, areas and cameras.

mod cameras;
mod container;
mod drawing;
mod links;
mod places;
mod references;
mod routes;
mod stage;

use cartwheel_core::HexBytes;
use cartwheel_core::exact::is_default;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use cameras::{Camera, CameraKind, FieldOfView, IntroScreen};
pub use container::Layout;
pub use drawing::{CHECKPOINT_COLOR, Route, metres, orientation};
pub use links::{Index, Links};
pub use places::{Area, AreaKind, AreaShape, Object, Path, PathPoint, Point, Respawn};
pub use routes::{BattleGroup, BattlePoint, Checkpoint, CpuPoint, DriftHint, Group, ItemPoint};
pub use stage::{FogColor, Stage};

/// How many checkpoints the game can handle.
pub const MOST_CHECKPOINTS: usize = 512;

/// The first four bytes of a course map.
pub(crate) const MAGIC: &[u8; 4] = b"NKMD";

/// The version of a course map: 37 in the finished game; 30, 32 or 34 in unused courses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Version(pub u16);

impl Default for Version {
    fn default() -> Self {
        Self(37)
    }
}

/// A course map. Positions are in world units, as in the collision.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Nkm {
    /// The version of the format.
    pub version: Version,
    /// The settings of the whole course (STAG).
    pub stage: Stage,
    /// The map objects (OBJI).
    pub objects: Vec<Object>,
    /// What objects and cameras move along (PATH).
    pub paths: Vec<Path>,
    /// The points of all the paths, one path after another (POIT).
    pub path_points: Vec<PathPoint>,
    /// One anchors a race's grid; more make it a battle map (KTPS).
    pub starts: Vec<Point>,
    /// Where karts are put back (KTPJ).
    pub respawns: Vec<Respawn>,
    /// References for the lower screen's map (KTP2).
    pub map_references: Vec<Point>,
    /// Where cannons send a kart (KTPC).
    pub cannon_targets: Vec<Point>,
    /// Where missions end (KTPM).
    pub mission_ends: Vec<Point>,
    /// The lines that count laps and ranks (CPOI).
    pub checkpoints: Vec<Checkpoint>,
    /// How the checkpoints join (CPAT).
    pub checkpoint_groups: Vec<Group>,
    /// The items' route (IPOI).
    pub item_points: Vec<ItemPoint>,
    /// How the item points join (IPAT).
    pub item_groups: Vec<Group>,
    /// The CPU drivers' route in a race (EPOI).
    pub cpu_points: Vec<CpuPoint>,
    /// How the CPU points join (EPAT).
    pub cpu_groups: Vec<Group>,
    /// The CPU drivers' network in a battle, in place of `cpu_points` (MEPO).
    pub battle_points: Vec<BattlePoint>,
    /// How the battle points join (MEPA).
    pub battle_groups: Vec<BattleGroup>,
    /// Volumes with a purpose (AREA).
    pub areas: Vec<Area>,
    /// The cameras of the introduction and of replays (CAME).
    pub cameras: Vec<Camera>,
    /// Sections that are unknown or repeated, by rising slot.
    #[serde(skip_serializing_if = "is_default")]
    pub other_sections: Vec<OtherSection>,
    /// What only an exact rewrite needs.
    #[serde(skip_serializing_if = "is_default")]
    pub layout: Layout,
}

/// A section that is kept as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OtherSection {
    /// Its place in the header, from 0.
    pub slot: usize,
    /// Its tag and all that follows.
    pub bytes: HexBytes,
}

impl Nkm {
    /// Whether the game takes it for a battle map.
    pub fn is_battle(&self) -> bool {
        self.starts.len() > 1
    }

    /// The points of the path at `index`, if the path and all of them exist.
    pub fn points_of_path(&self, index: usize) -> Option<&[PathPoint]> {
        let count = |path: &Path| usize::from(path.point_count);
        let first: usize = self.paths.get(..index)?.iter().map(count).sum();
        self.path_points.get(first..first + count(self.paths.get(index)?))
    }

    /// The respawn point that a checkpoint names: the last with that id, or else the one at
    /// that position if it has no id, as in old maps.
    pub fn respawn(&self, id: u8) -> Option<&Respawn> {
        let by_position =
            self.respawns.get(usize::from(id)).filter(|point| point.id == Index::NONE);
        self.respawns.iter().rfind(|point| point.id.0 == i16::from(id)).or(by_position)
    }
}
