//! The blocks that change how a particle looks. A phase runs from 0 at birth to 255 at death.

use binrw::{BinRead, BinWrite};
use cartwheel_core::fields::Bits;
use cartwheel_core::{Fx16, Rgb555, packed_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a particle's size changes over its life.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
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
