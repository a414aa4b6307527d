//! Readers and writers for the formats of Rugrats: Search for Reptar.

pub mod cinematic;
pub mod file_table;
mod recording;
pub mod release;
pub mod slots;
pub mod speech;
pub mod tables;
pub mod text;
pub mod animation;
pub mod clip;
pub mod collision;
pub mod face;
pub mod file_table;
mod flags;
pub mod hierarchy;
pub mod level;
pub mod model;
pub mod placement;
pub mod release;
pub mod slots;
pub mod space;
pub mod sprites;
pub mod stage;
pub mod states;
pub mod template;
pub mod texture;
