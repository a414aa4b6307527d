//! Readers and writers for the formats of Rugrats: Search for Reptar.

pub mod animation;
pub mod cinematic;
pub mod clip;
pub mod collision;
pub mod face;
pub mod file_table;
mod flags;
pub mod hierarchy;
pub mod level;
pub mod model;
pub mod placement;
mod recording;
mod records;
pub mod release;
pub mod slots;
pub mod space;
pub mod speech;
pub mod sprites;
pub mod stage;
pub mod states;
pub mod tables;
pub mod template;
pub mod text;
pub mod texture;
