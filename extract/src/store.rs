//! Where output goes.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, PoisonError};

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
