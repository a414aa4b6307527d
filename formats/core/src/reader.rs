//! Bounded reading: every failure names what was wanted and where.

use std::io::Cursor;

use binrw::{BinRead, Endian};

use crate::{Error, Result};

/// A position in a window of a file. It is `Copy`, so following an offset leaves it as it was.
///
/// Offsets passed in count from the window's start; offsets in errors count from the file's.
/// Each `what` names the thing being read, as in `"the node table"`.
#[derive(Debug, Clone, Copy)]
pub struct Reader<'a> {
    window: &'a [u8],
    window_offset: usize,
    position: usize,
    endian: Endian,
}

impl<'a> Reader<'a> {
    /// A little-endian reader over a whole file.
    pub fn new(file: &'a [u8]) -> Self {
        Self { window: file, window_offset: 0, position: 0, endian: Endian::Little }
    }

    /// The same reader with another byte order.
    #[must_use]
    pub fn with_endian(self, endian: Endian) -> Self {
        Self { endian, ..self }
    }

    /// The position, counted from the window's start.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The position, counted from the file's start.
    pub fn file_offset(&self) -> usize {
        self.window_offset + self.position
    }

    /// The bytes from the position to the window's end.
    pub fn rest(&self) -> &'a [u8] {
        &self.window[self.position..]
    }

    /// How many bytes are left in the window.
    pub fn remaining(&self) -> usize {
        self.rest().len()
    }

    /// A [`malformed`](Error::malformed) error at the position.
    pub fn malformed(&self, message: impl std::fmt::Display) -> Error {
        Error::malformed(self.file_offset(), message)
    }

    /// A reader whose window starts at `offset` and runs to the end of this one.
    pub fn at(&self, offset: usize, what: &str) -> Result<Self> {
        let window_offset = self.window_offset.saturating_add(offset);
        match self.window.get(offset..) {
            Some(window) => Ok(Self { window, window_offset, position: 0, ..*self }),
            None => {
                let end = self.window_offset + self.window.len();
                let message = format!("{what} should be here, but the data ends at {end:#x}");
                Err(Error::malformed(window_offset, message))
            }
        }
    }

    /// A reader over the next `length` bytes, which this one then passes.
    pub fn take(&mut self, length: usize, what: &str) -> Result<Self> {
        let window_offset = self.file_offset();
        let window = self.bytes(length, what)?;
        Ok(Self { window, window_offset, position: 0, ..*self })
    }

    /// The next `length` bytes.
    pub fn bytes(&mut self, length: usize, what: &str) -> Result<&'a [u8]> {
        let bytes = self.rest().get(..length).ok_or_else(|| self.too_short(length, what))?;
        self.position += length;
        Ok(bytes)
    }

    /// Passes `length` bytes.
    pub fn skip(&mut self, length: usize, what: &str) -> Result<()> {
        self.bytes(length, what).map(drop)
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self, what: &str) -> Result<[u8; N]> {
        let bytes = *self.rest().first_chunk().ok_or_else(|| self.too_short(N, what))?;
        self.position += N;
        Ok(bytes)
    }

    /// Passes `magic`, or fails if other bytes stand here.
    pub fn expect(&mut self, magic: &[u8], what: &str) -> Result<()> {
        let start = *self;
        let found = self.bytes(magic.len(), what)?;
        if found != magic {
            let (magic, found) = (magic.escape_ascii(), found.escape_ascii());
            return Err(start.malformed(format!("{what} should be \"{magic}\", not \"{found}\"")));
        }
        Ok(())
    }

    /// The next byte.
    pub fn u8(&mut self, what: &str) -> Result<u8> {
        self.array(what).map(u8::from_le_bytes)
    }

    /// The next two bytes as a number.
    pub fn u16(&mut self, what: &str) -> Result<u16> {
        self.array(what).map(match self.endian {
            Endian::Little => u16::from_le_bytes,
            Endian::Big => u16::from_be_bytes,
        })
    }

    /// The next four bytes as a number.
    pub fn u32(&mut self, what: &str) -> Result<u32> {
        self.array(what).map(match self.endian {
            Endian::Little => u32::from_le_bytes,
            Endian::Big => u32::from_be_bytes,
        })
    }

    /// The next two bytes as a count, size or offset.
    pub fn size16(&mut self, what: &str) -> Result<usize> {
        self.u16(what).map(usize::from)
    }

    /// The next four bytes as a count, size or offset.
    pub fn size32(&mut self, what: &str) -> Result<usize> {
        self.u32(what).map(|size| size as usize)
    }

    /// The next record. Read runs of bytes with [`bytes`](Self::bytes) instead: binrw reserves
    /// the whole `count` of a `Vec<u8>` before it looks at the input.
    pub fn read<T: for<'b> BinRead<Args<'b> = ()>>(&mut self, what: &str) -> Result<T> {
        let mut cursor = Cursor::new(self.rest());
        let value = T::read_options(&mut cursor, self.endian, ()).map_err(|error| {
            if error.is_eof() {
                self.malformed(format!("{what} is cut: only {} bytes remain", self.remaining()))
            } else {
                self.malformed(format!("{what} is invalid: {}", error.root_cause()))
            }
        })?;
        // A record may end in padding that was sought over rather than read.
        self.skip(cursor.position() as usize, what)?;
        Ok(value)
    }

    /// The next `count` records. Memory grows with what is really there, whatever `count` says.
    pub fn list<T: for<'b> BinRead<Args<'b> = ()>>(
        &mut self,
        count: usize,
        what: &str,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| self.read(what)).collect()
    }

    #[cold]
    fn too_short(&self, length: usize, what: &str) -> Error {
        let remaining = self.remaining();
        self.malformed(format!("{what} needs {length} bytes, but only {remaining} remain"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BYTES: [u8; 8] = [1, 2, 3, 4, 5, 6, 7, 8];

    #[test]
    fn errors_in_a_window_count_from_the_file() {
        let mut window = Reader::new(&BYTES).at(2, "").unwrap().take(3, "").unwrap();
        assert_eq!(window.u16("a"), Ok(0x0403));
        let error = window.u16("the count").unwrap_err();
        assert_eq!(error.offset(), Some(4));
        assert_eq!(error.message(), "the count needs 2 bytes, but only 1 remain");
        assert_eq!(window.at(4, "b").unwrap_err().offset(), Some(6));
    }

    #[test]
    fn a_huge_count_fails_without_reserving_memory() {
        let error = Reader::new(&BYTES).list::<u32>(usize::MAX, "the table").unwrap_err();
        assert_eq!(error.offset(), Some(8));
    }

    #[test]
    fn byte_order_reaches_numbers_and_records() {
        let mut reader = Reader::new(&BYTES).with_endian(Endian::Big);
        assert_eq!(reader.u32("a"), Ok(0x0102_0304));
        assert_eq!(reader.read("b"), Ok([0x0506_u16, 0x0708]));
    }

    #[test]
    fn a_wrong_magic_is_shown_escaped() {
        let error = Reader::new(b"\x1b[2J").expect(b"NARC", "the magic").unwrap_err();
        assert_eq!(error.message(), r#"the magic should be "NARC", not "\x1b[2J""#);
    }
}
