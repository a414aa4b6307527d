//! Readers and writers for the Nintendo DS system formats.

pub mod banner;
pub mod bmg;
pub mod compression;
mod container;
pub mod file_table;
pub mod font;
pub mod g2d;
pub mod g3d;
pub mod narc;
pub mod rom;
pub mod sound;
pub mod spa;
pub mod texel;
mod texel_writer;
