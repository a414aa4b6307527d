//! Sound: the archive, its samples, its instruments and its sequences.

pub mod records;
mod sdat;

pub use sdat::{Member, Sdat};
