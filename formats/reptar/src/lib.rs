//! Readers and writers for the formats of Rugrats: Search for Reptar.

pub mod cinematic;
pub mod file_table;
mod recording;
pub mod release;
pub mod slots;
pub mod speech;
pub mod tables;
pub mod text;
