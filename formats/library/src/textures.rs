//! The list of what an NSBTX, or the same block in an NSBMD, holds.

use cartwheel_core::Rgb555;
use cartwheel_nitro::texel::TexelFormat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A file's textures with their pictures, and its palettes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TextureList {
    /// The textures, in the file's order.
    pub textures: Vec<TextureRecord>,
    /// The palettes, in the file's order.
    pub palettes: Vec<PaletteColors>,
}

/// One texture.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TextureRecord {
    /// Its name.
    pub name: String,
    /// How the console stores it.
    pub format: TexelFormat,
    /// Its width and height.
    pub size: [u16; 2],
    /// The size of the artist's picture, which fills its top left.
    pub authored_size: [u16; 2],
    /// Its picture under each palette that it takes.
    pub pictures: Vec<TexturePicture>,
}

/// A texture under one palette.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TexturePicture {
    /// The PNG, from this document's folder.
    pub file: String,
    /// The palette's name, if there is one.
    pub palette: Option<String>,
    /// Whether the palette was chosen by its name or place, as no model or flip-book binds it.
    pub is_guess: bool,
}

/// One palette.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PaletteColors {
    /// Its name.
    pub name: String,
    /// Its colours, up to the start of the next palette.
    pub colors: Vec<Rgb555>,
}
