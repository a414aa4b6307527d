//! Readers and writers for the Nintendo DS system formats.

mod container;
pub mod sound;
pub mod texel;
