//! Bytes that are read when they are needed.

use std::borrow::Cow;
use std::sync::Arc;

use cartwheel_core::Result;

/// A file's bytes. Cloning one is cheap.
#[derive(Debug, Clone, Default)]
pub struct Blob(Arc<Vec<u8>>);

impl Blob {
    /// How many bytes there are.
    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All the bytes.
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        Ok(Cow::Borrowed(&self.0))
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}
