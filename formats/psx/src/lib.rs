//! Readers and writers for the PlayStation's disc, picture, model and sound formats.

mod adpcm;
pub mod bs;
pub mod cue;
mod envelope;
pub mod executable;
pub mod iso9660;
pub mod sector;
pub mod seq;
pub mod spu;
pub mod stream;
pub mod synth;
pub mod tim;
pub mod tmd;
pub mod vab;
pub mod vag;
pub mod vram;
pub mod xa;
