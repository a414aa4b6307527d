//! Readers and writers for the Nintendo DS system formats.

mod container;
pub mod texel;
