//! Readers and writers for Mario Kart DS's collision, course maps and kart tables.
//!
//! - Files: [`kcl`], [`nkm`] and the [`tables`]. Each struct is also its JSON document, and
//!   writes the file back byte for byte.
//! - What the game's program knows: [`courses`], [`characters`] and map [`objects`].

pub mod characters;
pub mod courses;
pub mod kcl;
pub mod nkm;
pub mod objects;
pub mod tables;

/// An x, y and z. Y is up.
pub type Vector = [cartwheel_core::Fx32; 3];

/// World units in one unit of a model, which is exported as a metre.
pub const WORLD_UNITS_PER_MODEL_UNIT: f32 = 16.0;
