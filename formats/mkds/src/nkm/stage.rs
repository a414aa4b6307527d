//! What holds for the whole course: laps, fog, tints and distances.

use binrw::{BinRead, BinWrite};
use cartwheel_core::fields::Bits;
use cartwheel_core::{Fx32, Rgb555, packed_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The settings of the whole course (STAG).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Stage {
    /// Often another course's, in a custom track.
    pub course_number: u16,
    /// Laps in a race, or seconds in Shine Runners.
    pub laps: u16,
    /// The starting grid is mirrored.
    #[br(map = |stored: u8| stored != 0)]
    #[bw(map = |&on| u8::from(on))]
    pub mirrored_grid: bool,
    /// Fog is on.
    #[br(map = |stored: u8| stored != 0)]
    #[bw(map = |&on| u8::from(on))]
    pub fog: bool,
    /// How the fog thickens: 0 evenly, 1 late, 2 early.
    pub fog_curve: u8,
    /// The hardware's fog shift.
    #[brw(pad_after = 8)]
    pub fog_shift: u8,
    /// The hardware's fog offset.
    pub fog_offset: i32,
    /// The fog's colour.
    pub fog_color: FogColor,
    /// Chosen by a prism's `light`.
    pub kart_tints: [Rgb555; 4],
    /// Map objects beyond this distance are not drawn.
    pub object_far_clip: Fx32,
    /// In units of 16 world units; below 1 means 1600.
    pub far_plane: Fx32,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            course_number: 0,
            laps: 3,
            mirrored_grid: false,
            fog: false,
            fog_curve: 0,
            fog_shift: 0,
            fog_offset: 0,
            fog_color: FogColor::default(),
            kart_tints: [Rgb555::WHITE; 4],
            object_far_clip: Fx32::ZERO,
            far_plane: Fx32::ZERO,
        }
    }
}

packed_fields! {
    /// The colour of fog, each channel from 0 to 31.
    pub FogColor(u32) {
        /// Red.
        red: Bits<5> = 0,
        /// Green.
        green: Bits<5> = 5,
        /// Blue.
        blue: Bits<5> = 10,
        /// Opacity.
        alpha: Bits<5> = 15,
    }
}
