//! Opens a dump, archive or folder as a tree of identified files, and writes files safely.
//!
//! - In: [`open`] and [`open_bytes`] give [`Entry`] trees, whose bytes are [`Blob`]s. [`walk`]
//!   visits them.
//! - Out: a [`Store`] takes files, and [`extract`] fills one from a tree.
//!
//! ```
//! use cartwheel_extract::{open_bytes, walk};
//! use cartwheel_nitro::{compression::compress_lz10, narc};
//!
//! let archive = compress_lz10(&narc::write(&[("text/note.txt", b"hello")])?)?;
//! let inputs = [open_bytes("a.carc", archive)];
//! let (source, entry) = walk(&inputs).last().unwrap();
//! assert_eq!(source, "a.carc/text/note.txt");
//! assert_eq!(*entry.content.read()?, *b"hello");
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod blob;
mod containers;
mod detect;
mod entry;
mod identify;
mod input;
mod names;
mod nearby;
mod opener;
mod psx;
mod reptar;
mod scan;
mod spool;
mod store;
mod tree;
mod write;

pub use blob::Blob;
pub use entry::Entry;
pub use input::{OpenError, OpenOptions, open, open_bytes};
pub use names::{UniqueNames, printable, safe_name};
pub use spool::Spool;
pub use store::{
    FolderStore, Foreign, Leftovers, MemoryStore, Store, Stored, ZipStore, edited_files,
};
pub use tree::{join, walk};
pub use write::{Depth, Extraction, extract};
