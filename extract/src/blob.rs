//! Bytes that are read when they are needed.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use cartwheel_core::{Result, limits};
use positioned_io::{RandomAccessFile, ReadAt, Size, SizeCursor};

/// How much is read at a time when bytes are streamed.
pub(crate) const CHUNK: usize = 256 << 10;

/// A file's bytes: a range of memory, of an input file or of a temporary file. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Blob {
    source: Arc<Source>,
    start: u64,
    len: u64,
}

#[derive(Debug)]
pub(crate) enum Source {
    Memory(Vec<u8>),
    /// It is opened for each read, since a folder may hold more files than a process can keep open.
    Path(PathBuf),
    Temporary(Arc<RandomAccessFile>),
}

impl Blob {
    pub(crate) fn new(source: Source, start: u64, len: u64) -> Self {
        Self { source: Arc::new(source), start, len }
    }

    /// How many bytes there are.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The part of `range` that lies inside these bytes.
    #[must_use]
    pub fn slice(&self, range: Range<u64>) -> Self {
        let start = range.start.min(self.len);
        let len = range.end.clamp(start, self.len) - start;
        Self { source: Arc::clone(&self.source), start: self.start + start, len }
    }

    /// All the bytes, unless they are [too many](limits::FILE_BYTES) to hold in memory.
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        self.read_at(0, usize::try_from(self.len).unwrap_or(usize::MAX))
    }

    /// Up to `count` bytes from `offset`: fewer only where the data ends.
    pub fn read_at(&self, offset: u64, count: usize) -> Result<Cow<'_, [u8]>> {
        let offset = offset.min(self.len);
        let count = (self.len - offset).min(count as u64) as usize;
        if let Source::Memory(bytes) = &*self.source {
            return Ok(Cow::Borrowed(&bytes[(self.start + offset) as usize..][..count]));
        }
        limits::check(count, limits::FILE_BYTES, "bytes in one file")?;
        let mut bytes = vec![0; count];
        self.fill(offset, &mut bytes)?;
        Ok(Cow::Owned(bytes))
    }

    /// The bytes as a stream, in bounded memory.
    pub fn reader(&self) -> impl io::BufRead + Seek + Send + use<> {
        let capacity = self.len.clamp(1, CHUNK as u64) as usize;
        BufReader::with_capacity(capacity, SizeCursor::new(Positioned(self.clone())))
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let position = self.start + offset;
        match &*self.source {
            Source::Memory(bytes) => bytes.read_exact_at(position, buffer),
            Source::Temporary(file) => file.read_exact_at(position, buffer),
            Source::Path(path) => {
                let mut file = File::open(path)?;
                file.seek(SeekFrom::Start(position))?;
                file.read_exact(buffer)
            }
        }
    }
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::new(Source::Memory(bytes), 0, len)
    }
}

/// Keeps the traits of `positioned_io` out of the public interface.
struct Positioned(Blob);

impl ReadAt for Positioned {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let offset = offset.min(self.0.len);
        let count = (self.0.len - offset).min(buffer.len() as u64) as usize;
        self.0.fill(offset, &mut buffer[..count]).map(|()| count)
    }
}

impl Size for Positioned {
    fn size(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.0.len))
    }
}
