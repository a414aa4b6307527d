//! Holds unpacked bytes: in memory up to a budget, and beyond that in one temporary file.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use positioned_io::{RandomAccessFile, WriteAt};

use crate::Blob;
use crate::blob::{CHUNK, Source};

const MEMORY_BYTES: u64 = 96 << 20;
const LARGEST_IN_MEMORY: u64 = 16 << 20;

/// Keeps bytes in memory up to a budget, and beyond that in one temporary file.
#[derive(Debug, Default)]
pub struct Spool {
    in_memory: AtomicU64,
    on_disk: AtomicU64,
    file: Mutex<Option<Arc<RandomAccessFile>>>,
}

impl Spool {
    /// A spool with a smaller budget than the default.
    pub fn with_memory(bytes: u64) -> Self {
        Self { in_memory: MEMORY_BYTES.saturating_sub(bytes).into(), ..Self::default() }
    }

    /// Keeps `bytes` for as long as the blob or a part of it lives.
    pub fn keep(&self, bytes: Vec<u8>) -> io::Result<Blob> {
        if self.fits_in_memory(bytes.len() as u64) {
            return Ok(bytes.into());
        }
        self.write_out(&mut bytes.as_slice(), bytes.len() as u64)
    }

    /// Keeps a stream that should hold exactly `len` bytes.
    pub(crate) fn keep_stream(&self, stream: &mut dyn Read, len: u64) -> io::Result<Blob> {
        let blob = if self.fits_in_memory(len) {
            let mut bytes = vec![0; len as usize];
            stream.read_exact(&mut bytes)?;
            bytes.into()
        } else {
            self.write_out(stream, len)?
        };
        // Reading to the end is also what makes an archive compare its checksum.
        if stream.read(&mut [0])? != 0 {
            let message = format!("it holds more than the {len} bytes that it declares");
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok(blob)
    }

    fn fits_in_memory(&self, len: u64) -> bool {
        len <= LARGEST_IN_MEMORY && self.in_memory.fetch_add(len, Relaxed) + len <= MEMORY_BYTES
    }

    pub(crate) fn write_out(&self, stream: &mut dyn Read, len: u64) -> io::Result<Blob> {
        let file = self.file()?;
        let start = self.on_disk.fetch_add(len, Relaxed);
        let mut buffer = vec![0; len.min(CHUNK as u64) as usize];
        for offset in (0..len).step_by(CHUNK) {
            let chunk = &mut buffer[..(len - offset).min(CHUNK as u64) as usize];
            stream.read_exact(chunk)?;
            (&*file).write_all_at(start + offset, chunk)?;
        }
        Ok(Blob::new(Source::Temporary(file), start, len))
    }

    fn file(&self) -> io::Result<Arc<RandomAccessFile>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = &*file {
            return Ok(Arc::clone(file));
        }
        let created = RandomAccessFile::try_new(tempfile::tempfile()?)?;
        Ok(Arc::clone(file.insert(Arc::new(created))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_beyond_the_budget_come_back_from_the_file() {
        let spool = Spool::with_memory(0);
        let long: Vec<u8> = (0..CHUNK + 9).map(|n| (n % 251) as u8).collect();
        let blobs = [spool.keep(vec![1, 2, 3]).unwrap(), spool.keep(long.clone()).unwrap()];
        assert_eq!(spool.on_disk.load(Relaxed), long.len() as u64 + 3);
        assert_eq!(*blobs[0].slice(1..99).read().unwrap(), [2, 3]);
        assert_eq!(*blobs[1].read().unwrap(), long);
    }

    #[test]
    fn a_stream_of_another_length_is_refused() {
        assert!(Spool::default().keep_stream(&mut &b"abc"[..], 2).is_err());
        assert!(Spool::default().keep_stream(&mut &b"abc"[..], 4).is_err());
    }
}
