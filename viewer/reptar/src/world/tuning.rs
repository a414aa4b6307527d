//! The ways in which levels bend the common rules.

use crate::animation::Motion;
use crate::camera::Framing;

/// Which of the rooms' cameras act.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum RoomCameras {
    /// Any whose kind differs from the last.
    Changes,
    /// Those, and a fixed one even after another.
    EveryPost,
    OnlyPosts,
    None,
}

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Tuning {
    pub framing: Framing,
    pub room_cameras: RoomCameras,
    /// Whether a room's script runs at every entry, and not just the first.
    pub scripts_repeat: bool,
    pub takes_damage: bool,
    pub shows_health: bool,
    pub falls_hurt: bool,
    pub bumps: bool,
    pub highest_climb: i32,
    pub room_without_climbs: Option<usize>,
    pub air_drag: i32,
    pub square_walks: bool,
    /// Whether a frozen player can only face away from the camera.
    pub frozen_faces_away: bool,
    pub may_put_down: bool,
    pub standing_jumps_collect: bool,
    /// What the player plays to use something. One is drawn if there are several.
    pub use_motions: &'static [Motion],
    /// Whether the player never aims at Angelica.
    pub aims_at_babies: bool,
    /// Whether characters take their speeds from the slower row.
    pub slow_characters: bool,
    /// How wide a character looks for a way round, in its own widths.
    pub detour: i32,
    pub slip_sound: u16,
    /// The sounds of a hinged door's opening and shutting.
    pub hinge_sounds: [u16; 2],
    /// How long it is until the first remark.
    pub first_remark: i32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            framing: Framing::default(),
            room_cameras: RoomCameras::Changes,
            scripts_repeat: false,
            takes_damage: true,
            shows_health: true,
            falls_hurt: true,
            bumps: true,
            highest_climb: 1033,
            room_without_climbs: None,
            air_drag: 32,
            square_walks: true,
            frozen_faces_away: true,
            may_put_down: true,
            standing_jumps_collect: true,
            use_motions: &[Motion::USE],
            aims_at_babies: false,
            slow_characters: false,
            detour: 8,
            slip_sound: 56,
            hinge_sounds: [14, 15],
            first_remark: 900,
        }
    }
}
