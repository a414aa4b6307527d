//! The 3D files: models (NSBMD), textures (NSBTX) and five kinds of [animation].
//!
//! A [`Model`] is a program for the console's 3D engine. [`Model::draw`] runs it and gives a
//! [`Drawing`]: triangles, tied to a [`Skeleton`] that any pose can move.

pub mod animation;
mod budget;
mod commands;
mod dictionary;
mod display_list;
mod draw;
mod material;
mod model;
mod model_writer;
mod node;
mod posed;
mod skeleton;
mod texture;
mod texture_matrix;

pub use commands::{Billboard, MixTerm, RenderCommand, Slots};
pub use display_list::{GpuCommand, PrimitiveKind, VertexForms};
pub use draw::{Draw, Drawing, Mapping, Placement, Shade, Vertex};
pub use material::{
    Material, MaterialFlags, PolygonAttributes, PolygonMode, TexCoordSource, TextureParameters,
};
pub use model::{Model, ModelFile, ScalingRule, Shape, Statistics};
pub use node::{Node, Rotation};
pub use posed::Posed;
pub use skeleton::{Joint, LocalTransform, Pose, Skeleton};
pub use texture::{Palette, Texture, TextureSet};
pub use texture_matrix::{TextureMatrix, TextureMatrixMode};

/// The frames a second at which the console plays an animation.
pub const FRAME_RATE: f32 = 60.0;
