//! A Cartwheel library: the folder of converted files.
//!
//! The [`Manifest`] accounts for every file that was found, by [`Format`]. Every JSON file in
//! the library is a [`Document`], written by [`to_json`] and read by [`load`] or [`from_json`].
//! Documents name one another by paths that [`link`] follows.
//!
//! A lossless format's document is its own struct, such as [`cartwheel_mkds::nkm::Nkm`]. The
//! others are here:
//!
//! | For | Modules |
//! |---|---|
//! | DS files | [`art`], [`textures`], [`sound`], [`course`] |
//! | PlayStation files | [`disc`], [`psx`], [`level`], [`reptar_data`] |
//! | what other commands write | [`sprite_sheet`], [`replay`], [`baseline`] |
//!
//! # Example
//!
//! List what a conversion could not read:
//!
//! ```
//! use cartwheel_library::{Format, Manifest, Status, from_json};
//!
//! let text = br#"{ "kind": "manifest", "format_version": 1, "assets": [
//!     { "source": "a.kcl", "format": "kcl", "status": "converted", "outputs": ["a.kcl.json"] },
//!     { "source": "b.spa", "format": "spa", "status": "failed", "error": "cut", "outputs": [] }
//! ] }"#;
//! let manifest: Manifest = from_json(text, "manifest.json".as_ref())?;
//! let failed: Vec<_> = manifest.with_status(Status::Failed).map(|asset| asset.format).collect();
//! assert_eq!(failed, [Format::Spa]);
//! # Ok::<(), cartwheel_library::LoadError>(())
//! ```

pub mod art;
pub mod baseline;
pub mod course;
pub mod disc;
mod document;
mod files;
mod format;
mod json;
pub mod level;
mod manifest;
mod mistakes;
mod paths;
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
pub use manifest::{Asset, MANIFEST_NAME, Manifest, Pairing, PairingRule, Status};
pub use paths::{ends_with_names, last_name, link, without_extension};
