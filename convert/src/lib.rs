//! Pairs the files of a dump and writes them as glTF, PNG, JSON, WAV and MIDI.
//!
//! [`convert`] takes the tree that `cartwheel-extract` opened and fills a store with the library.
//!
//! ```
//! use cartwheel_convert::{Options, convert};
//! use cartwheel_extract::{Entry, MemoryStore};
//! use cartwheel_library::{Format, Status};
//!
//! let notes = Entry::new("notes.txt", Format::Unknown, b"hello".to_vec().into());
//! let store = MemoryStore::default();
//! let conversion = convert(&[notes], &Options::default(), &store, &|_, _| {})?;
//! assert_eq!(conversion.manifest.assets[0].status, Status::Unknown);
//! assert!(store.into_files().contains_key("manifest.json"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod art;
mod catalog;
mod course;
mod disc;
mod dispatch;
mod mario_kart;
mod models;
mod options;
mod output;
mod overrides;
pub mod pack;
mod particles;
mod psx;
mod reptar;
mod run;
mod schedule;
mod sound;

pub use options::{MovieFormats, Options};
pub use run::{Conversion, convert};
