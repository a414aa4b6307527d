//! Bytes that are read when they are needed.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cartwheel_core::{Result, limits};
use positioned_io::{RandomAccessFile, ReadAt, Size, SizeCursor};

use crate::containers::disc::track::SectorMap;

/// How much is read at a time when bytes are streamed.
pub(crate) const CHUNK: usize = 256 << 10;

/// A file's bytes: a range of memory, of an input file, of a temporary file, of a disc's
/// sectors or of what a function computes. Cloning is cheap.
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
    Sectors(SectorMap),
    /// Each part with the offset at which it starts.
    Joined(Vec<(u64, Blob)>),
    Computed(Box<dyn Compute>),
}

pub(crate) trait Compute: Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync {}

impl<F: Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync> Compute for F {}

impl fmt::Debug for dyn Compute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a function")
    }
}

impl Blob {
    pub(crate) fn new(source: Source, start: u64, len: u64) -> Self {
        Self { source: Arc::new(source), start, len }
    }

    /// The bytes of `parts` one after another, which are not copied.
    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut placed, mut len) = (Vec::new(), 0);
        for part in parts {
            let start = len;
            len += part.len;
            placed.push((start, part));
        }
        Self::new(Source::Joined(placed), 0, len)
    }

    /// `len` bytes that are made whenever they are read. `fill` is given an offset, and a buffer
    /// for the bytes from there on.
    pub fn computed(
        len: u64,
        fill: impl Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self::new(Source::Computed(Box::new(fill)), 0, len)
    }

    /// The input file that holds these bytes as they are.
    pub(crate) fn path(&self) -> Option<&Path> {
        match &*self.source {
            Source::Path(path) => Some(path),
            _ => None,
        }
    }

    /// Whether its first byte is the very same one as `other`'s.
    pub(crate) fn starts_at(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.start == other.start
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
        BufReader::with_capacity(capacity, self.unbuffered())
    }

    /// The bytes as a stream whose every read is as long as it can be.
    pub(crate) fn unbuffered(&self) -> impl Read + Seek + Send + use<> {
        SizeCursor::new(Positioned(self.clone()))
    }

    pub(crate) fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let position = self.start + offset;
        match &*self.source {
            Source::Memory(bytes) => bytes.read_exact_at(position, buffer),
            Source::Temporary(file) => file.read_exact_at(position, buffer),
            Source::Computed(fill) => fill(position, buffer),
            Source::Sectors(map) => map.fill(position, buffer),
            Source::Joined(parts) => {
                let first = parts.partition_point(|(start, part)| start + part.len <= position);
                let (mut position, mut rest) = (position, buffer);
                for (start, part) in &parts[first..] {
                    if rest.is_empty() {
                        break;
                    }
                    let count = (start + part.len - position).min(rest.len() as u64);
                    let (here, later) = rest.split_at_mut(count as usize);
                    part.fill(position - start, here)?;
                    (position, rest) = (position + count, later);
                }
                Ok(())
            }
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
