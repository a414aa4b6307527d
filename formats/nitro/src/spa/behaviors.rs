//! The blocks that move a particle.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Fx16, Fx32, named_values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A constant pull.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gravity {
    /// Added to the velocity on each tick.
    #[brw(pad_after = 2)]
    pub acceleration: [Fx16; 3],
}

/// Random kicks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Jitter {
    /// The largest kick on each axis.
    pub magnitude: [Fx16; 3],
    /// Ticks between kicks; 0 acts as 1.
    pub interval: u16,
}

/// A pull towards a point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Magnet {
    /// Relative to the particle's origin.
    pub target: [Fx32; 3],
    /// How hard it pulls.
    #[brw(pad_after = 2)]
    pub force: Fx16,
}

/// A turn about the particle's origin.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Orbit {
    /// In one tick, where 65536 is a full turn.
    pub turn: u16,
    /// What it turns about.
    pub axis: OrbitAxis,
}

named_values! {
    /// What an orbit turns about.
    OrbitAxis(u16, 16 bits) {
        X = 0 "x",
        Y = 1 "y",
        Z = 2 "z",
    }
}

/// A level surface that particles hit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Plane {
    /// Its y in the world.
    pub height: Fx32,
    /// The share of the vertical speed that is kept.
    pub bounce: Fx16,
    /// What a hit does.
    #[brw(pad_after = 1)]
    pub mode: PlaneMode,
}

named_values! {
    /// What hitting a plane does. The other numbers do nothing.
    PlaneMode(u8, 2 bits) {
        Kill = 0 "kill",
        Bounce = 1 "bounce",
    }
}

/// A steady approach to a point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Converge {
    /// Relative to the particle's origin.
    pub target: [Fx32; 3],
    /// The share of the remaining distance that is covered on each tick.
    #[brw(pad_after = 2)]
    pub ratio: Fx16,
}
