//! A Cartwheel library: the folder of converted files.
//!
//! The [`Manifest`] accounts for every file that was found, by [`Format`]. Every JSON file in
//! the library is a [`Document`], written by [`to_json`] and read by [`load`] or [`from_json`].

pub mod art;
pub mod baseline;
pub mod course;
pub mod disc;
mod document;
mod files;
mod format;
mod json;
pub mod level;
mod link;
mod manifest;
mod pretty;
pub mod psx;
pub mod replay;
pub mod reptar_data;
pub mod sound;
pub mod sprite_sheet;
pub mod textures;

pub use document::{Document, reformat, schemas};
pub use files::{read_whole, write_whole};
pub use format::Format;
pub use json::{LoadError, from_json, load, to_json};
pub use link::link;
pub use manifest::{Asset, MANIFEST_NAME, Manifest, Pairing, PairingRule, Status};
