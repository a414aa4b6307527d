//! Readers and writers for the Nintendo DS system formats.

pub mod compression;
mod container;
pub mod file_table;
pub mod g3d;
pub mod narc;
pub mod rom;
pub mod banner;
mod container;
pub mod font;
pub mod g2d;
pub mod sound;
pub mod texel;
