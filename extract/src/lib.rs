//! Opens a dump, archive or folder as a tree of identified files, and writes files safely.

mod blob;
mod entry;
mod store;

pub use blob::Blob;
pub use entry::Entry;
pub use store::{MemoryStore, Store, Stored};
