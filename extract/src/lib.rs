//! Opens a dump, archive or folder as a tree of identified files, and writes files safely.

mod blob;
mod entry;
mod names;
mod store;

pub use blob::Blob;
pub use entry::Entry;
pub use names::{UniqueNames, printable, safe_name};
pub use store::{MemoryStore, Store, Stored};
