//! Readers and writers for the PlayStation's disc, picture, model and sound formats.

pub mod cue;
pub mod executable;
pub mod iso9660;
pub mod sector;
