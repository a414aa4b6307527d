//! The cameras of the introduction and of replays.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Fx16, named_values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Index;
use crate::Vector;

/// A camera of the introduction or of a replay (CAME).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// In world units.
    pub position: Vector,
    /// Degrees about x, y and z.
    pub rotation: Vector,
    /// Where it looks at first and at last; for one that follows a kart, offsets from it.
    pub targets: [Vector; 2],
    /// The zoom at first.
    pub start_view: FieldOfView,
    /// The zoom at last.
    pub end_view: FieldOfView,
    /// Progress of the zoom in one tick.
    pub zoom_speed: Fx16,
    /// How it moves.
    pub kind: CameraKind,
    /// The path that it follows.
    pub path: Index,
    /// Progress along the path in one tick.
    pub path_speed: Fx16,
    /// Progress between the targets in one tick.
    pub target_speed: Fx16,
    /// In ticks.
    pub duration: u16,
    /// The camera after it.
    pub next: Index,
    /// The screen whose introduction it opens.
    #[brw(pad_after = 1)]
    pub starts_intro: IntroScreen,
}

/// Half of a camera's vertical angle. The game uses the sine and cosine as stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FieldOfView {
    /// The angle.
    pub degrees: u16,
    /// Its sine.
    pub sine: Fx16,
    /// Its cosine.
    pub cosine: Fx16,
}

impl FieldOfView {
    /// Half an angle of view, with its sine and cosine.
    pub fn from_degrees(degrees: u16) -> Self {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        Self { degrees, sine: Fx16::from_f64(sine), cosine: Fx16::from_f64(cosine) }
    }
}

impl Default for FieldOfView {
    fn default() -> Self {
        Self::from_degrees(30)
    }
}

named_values! {
    /// How a camera moves, and what it watches.
    CameraKind(u16, 16 bits) {
        FixedOnKart = 0 "fixed_on_kart",
        PathOnKart = 1 "path_on_kart",
        FixedOnTargets = 2 "fixed_on_targets",
        PathOnTargets = 3 "path_on_targets",
        BottomIntro = 4 "bottom_intro",
        Follow = 5 "follow",
        FollowAfterFinish = 6 "follow_after_finish",
        BattleIntro = 7 "battle_intro",
        MissionFinish = 8 "mission_finish",
    }
}

named_values! {
    /// The screen whose introduction a camera opens.
    IntroScreen(u8, 8 bits) {
        Neither = 0 "neither",
        Top = 1 "top",
        Bottom = 2 "bottom",
    }
}
