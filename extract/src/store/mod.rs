//! Where output goes.

mod folder;
mod ledger;
mod zip;

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, PoisonError};

pub use self::zip::ZipStore;
use crate::Blob;
pub use folder::{FolderStore, Leftovers};
pub use ledger::edited_files;
pub(crate) use ledger::is_bookkeeping;

/// What a store does about a file that the user edited, or that Cartwheel did not write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Foreign {
    /// Leaves it as it is.
    Keep,
    /// Replaces it.
    Replace,
}

/// What a [`Store`] did with a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stored {
    /// The file now holds the bytes.
    Written,
    /// A file that the user edited, or that Cartwheel did not write, was left as it was.
    Kept,
}

/// A place for output files, which many threads may fill at once.
pub trait Store: Sync {
    /// Stores a file, whole or not at all. `path` is made of safe names with `/` between them.
    fn put(&self, path: &str, bytes: &[u8]) -> io::Result<Stored>;

    /// The same for a file that may be too large for memory.
    fn put_blob(&self, path: &str, blob: &Blob) -> io::Result<Stored> {
        self.put(path, &blob.read().map_err(io::Error::other)?)
    }
}

/// A store that keeps its files in memory.
#[derive(Debug, Default)]
pub struct MemoryStore(Mutex<BTreeMap<String, Vec<u8>>>);

impl MemoryStore {
    /// The files, by path.
    pub fn into_files(self) -> BTreeMap<String, Vec<u8>> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for MemoryStore {
    fn put(&self, path: &str, bytes: &[u8]) -> io::Result<Stored> {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        files.insert(path.to_owned(), bytes.to_vec());
        Ok(Stored::Written)
    }
}

/// Refuses a path that could leave the output, or that would take the place of the ledger.
fn check_path(path: &str) -> io::Result<()> {
    let is_unsafe = |name: &str| matches!(name, "" | "." | "..") || name.contains(['\\', ':']);
    if path.split('/').any(is_unsafe) || path.split('/').next().is_some_and(is_bookkeeping) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "the name is not safe to write"));
    }
    Ok(())
}
