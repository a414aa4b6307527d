//! The optional blocks of a resource. A phase runs from 0 at birth to 255 at death.

use binrw::{BinRead, BinWrite};
use cartwheel_core::fields::Bits;
use cartwheel_core::{Fx16, Fx32, Rgb555, named_values, packed_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DrawType, QuadPlane, TurnAxis};

/// How a particle's size changes over its life.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct ScaleCurve {
    /// The scale at birth.
    pub start: Fx16,
    /// The scale from `phase_in` to `phase_out`.
    pub middle: Fx16,
    /// The scale at death.
    pub end: Fx16,
    /// When the middle value is reached.
    pub phase_in: u8,
    /// When it is left.
    pub phase_out: u8,
    /// It repeats every `loop_period`.
    #[br(map = |word: u32| word & 1 != 0)]
    #[bw(map = |&on| u32::from(on))]
    pub looped: bool,
}

/// How a particle's colour changes over its life. The middle colour is the resource's.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct ColorCurve {
    /// The colour until `phase_in`.
    pub start: Rgb555,
    /// The colour from `phase_out`.
    pub end: Rgb555,
    /// When the start colour is left.
    pub phase_in: u8,
    /// When the middle colour is reached.
    pub phase_peak: u8,
    /// When the end colour is reached.
    #[brw(pad_after = 1)]
    pub phase_out: u8,
    /// How the colours are used.
    pub options: ColorOptions,
}

packed_fields! {
    /// How a colour curve is used.
    pub ColorOptions(u32) {
        /// One of the three colours is picked at birth, and kept.
        random: bool = 0,
        /// It repeats every `loop_period`.
        looped: bool = 1,
        /// The colours fade into each other.
        blend: bool = 2,
    }
}

/// How a particle's opacity changes over its life.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct AlphaCurve {
    /// The values that it passes through.
    pub levels: AlphaLevels,
    /// How much is taken off at random, in 256ths.
    pub flicker: u8,
    /// It repeats every `loop_period`.
    #[br(map = |byte: u8| byte & 1 != 0)]
    #[bw(map = |&on| u8::from(on))]
    pub looped: bool,
    /// When the middle value is reached.
    pub phase_in: u8,
    /// When it is left.
    #[brw(pad_after = 2)]
    pub phase_out: u8,
}

packed_fields! {
    /// The keys of an alpha curve, each from 0 to 31.
    pub AlphaLevels(u16) {
        /// At birth.
        start: Bits<5> = 0,
        /// From `phase_in` to `phase_out`.
        middle: Bits<5> = 5,
        /// At death.
        end: Bits<5> = 10,
    }
}

/// The textures that a particle shows in turn.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct TextureSequence {
    /// Indices into `textures`.
    pub frames: Frames,
    /// How long a frame lasts, in phase units.
    pub step: u8,
    /// How the frames are used.
    pub options: SequenceOptions,
}

packed_fields! {
    /// How a texture sequence is used.
    pub SequenceOptions(u16) {
        /// One frame is picked at birth, and kept.
        random: bool = 0,
        /// It repeats every `loop_period`.
        looped: bool = 1,
    }
}

const FRAME_SLOTS: usize = 8;

/// The frames of a texture sequence.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[br(map = Self::from_stored)]
#[serde(try_from = "FrameList", into = "FrameList")]
pub struct Frames {
    slots: [u8; FRAME_SLOTS],
    count: u8,
}

/// From 1 to 8 texture indices.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FrameList {
    textures: Vec<u8>,
    /// The stored count, where it is 0 or over 8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    count: Option<u8>,
}

impl Frames {
    /// These textures in turn, if there are from 1 to 8.
    pub fn new(textures: &[u8]) -> Option<Self> {
        let mut slots = [0; FRAME_SLOTS];
        slots.get_mut(..textures.len())?.copy_from_slice(textures);
        (!textures.is_empty()).then_some(Self { slots, count: textures.len() as u8 })
    }

    /// The textures in use. The first is shown even if the count is 0.
    pub fn textures(&self) -> &[u8] {
        &self.slots[..usize::from(self.count).clamp(1, FRAME_SLOTS)]
    }

    /// The stored count, which may be 0 or over 8.
    pub fn count(&self) -> u8 {
        self.count
    }

    fn from_stored((slots, count): ([u8; FRAME_SLOTS], u8)) -> Self {
        let mut frames = Self { slots, count };
        let used = frames.textures().len();
        frames.slots[used..].fill(0);
        frames
    }
}

impl From<Frames> for FrameList {
    fn from(frames: Frames) -> Self {
        let textures = frames.textures().to_vec();
        Self {
            count: (usize::from(frames.count) != textures.len()).then_some(frames.count),
            textures,
        }
    }
}

impl TryFrom<FrameList> for Frames {
    type Error = String;

    fn try_from(FrameList { textures, count }: FrameList) -> Result<Self, String> {
        let length = textures.len();
        let listed = Self::new(&textures)
            .ok_or_else(|| format!("{length} textures are outside the range 1 to 8"))?;
        let frames = Self { count: count.unwrap_or(listed.count), ..listed };
        if frames.textures() != textures {
            return Err(format!("the count does not suit {length} textures; leave it out"));
        }
        Ok(frames)
    }
}

/// The particles that live parents shed.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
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

/// A constant pull.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct Gravity {
    /// Added to the velocity on each tick.
    #[brw(pad_after = 2)]
    pub acceleration: [Fx16; 3],
}

/// Random kicks.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct Jitter {
    /// The largest kick on each axis.
    pub magnitude: [Fx16; 3],
    /// Ticks between kicks; 0 acts as 1.
    pub interval: u16,
}

/// A pull towards a point.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct Magnet {
    /// Relative to the particle's origin.
    pub target: [Fx32; 3],
    /// How hard it pulls.
    #[brw(pad_after = 2)]
    pub force: Fx16,
}

/// A turn about the particle's origin.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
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
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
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
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    BinRead,
    BinWrite,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct Converge {
    /// Relative to the particle's origin.
    pub target: [Fx32; 3],
    /// The share of the remaining distance that is covered on each tick.
    #[brw(pad_after = 2)]
    pub ratio: Fx16,
}
