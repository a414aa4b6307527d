//! Readers and writers for the PlayStation's disc, picture, model and sound formats.

pub mod executable;
pub mod sector;
