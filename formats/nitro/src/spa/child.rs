//! The block that describes what live particles shed.

use binrw::{BinRead, BinWrite};
use cartwheel_core::fields::Bits;
use cartwheel_core::{Fx16, Rgb555, named_values, packed_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DrawType, QuadPlane, TurnAxis};

/// The particles that live parents shed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Child {
    /// How they move and are drawn.
    pub options: ChildOptions,
    /// The random velocity at birth, either way on each axis.
    pub scatter: Fx16,
    /// The scale at death, with `scale_fade`.
    pub end_scale: Fx16,
    /// In ticks.
    pub life: u16,
    /// The share of the parent's velocity, in 256ths.
    pub velocity_ratio: u8,
    /// One more than this is the share of the parent's size, in 64ths.
    pub size_ratio: u8,
    /// Used with `own_color`.
    pub color: Rgb555,
    /// Children at each shedding.
    pub count: u8,
    /// When shedding begins, in 256ths of the parent's life.
    pub start: u8,
    /// Ticks between sheddings; 0 acts as 1.
    pub interval: u8,
    /// An index into `textures`.
    pub texture: u8,
    /// How the texture lies on the quad.
    pub quad: ChildQuad,
}

packed_fields! {
    /// How children move and are drawn.
    pub ChildOptions(u16) {
        /// The resource's behaviours act on them too.
        use_behaviors: bool = 0,
        /// Their scale runs from 1 to `end_scale`.
        scale_fade: bool = 1,
        /// Their alpha runs down to 0.
        alpha_fade: bool = 2,
        /// What they take of the parent's rotation.
        rotation: ChildRotation = 3,
        /// They move with the emitter.
        follow: bool = 5,
        /// They have `color`, not the parent's.
        own_color: bool = 6,
        /// How they are drawn.
        draw_type: DrawType = 7,
        /// What a polygon turns about.
        turn_axis: TurnAxis = 9,
        /// The plane that a polygon lies in.
        quad_plane: QuadPlane = 11,
    }
}

packed_fields! {
    /// How the texture lies on a child's quad.
    pub ChildQuad(u32) {
        /// The quad spans 2 to this power widths of the texture.
        tile_s: Bits<2> = 0,
        /// The quad spans 2 to this power heights of the texture.
        tile_t: Bits<2> = 2,
        /// The S coordinates are negated.
        mirror_s: bool = 4,
        /// The T coordinates are negated.
        mirror_t: bool = 5,
        /// An aimed polygon aims at the emitter, not along its velocity.
        aim_at_center: bool = 6,
    }
}

named_values! {
    /// What a child takes of its parent's rotation.
    ChildRotation(u8, 2 bits) {
        None = 0 "none",
        Angle = 1 "angle",
        AngleAndSpin = 2 "angle_and_spin",
        LeftInSlot = 3 "left_in_slot",
    }
}
