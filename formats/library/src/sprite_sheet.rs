//! The document beside a sheet of animation frames.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where each frame of an effect lies in its picture, for use in another engine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteSheet {
    /// The PNG, from this document's folder. Its alpha is straight.
    pub image: String,
    /// Frames a second.
    pub frame_rate: u16,
    /// The emitter's starting place, in pixels from a frame's top left.
    pub origin: [f32; 2],
    /// The pixels that one of the effect's units covers at that place.
    pub pixels_per_unit: f32,
    /// The frames, in order.
    pub frames: Vec<SpriteFrame>,
}

/// A rectangle of the picture, in pixels from its top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteFrame {
    /// Its left edge.
    pub x: usize,
    /// Its top edge.
    pub y: usize,
    /// Its width.
    pub width: usize,
    /// Its height.
    pub height: usize,
}
