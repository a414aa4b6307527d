//! Building a file in memory.

use std::fmt::Display;
use std::io::Cursor;

use binrw::{BinWrite, Endian};

use crate::{Error, Result};

/// A growing file, little-endian unless told otherwise.
#[derive(Debug, Clone)]
pub struct Writer {
    bytes: Vec<u8>,
    endian: Endian,
}

impl Default for Writer {
    fn default() -> Self {
        Self::with_endian(Endian::Little)
    }
}

impl Writer {
    /// An empty little-endian file.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty file in the given byte order.
    pub fn with_endian(endian: Endian) -> Self {
        Self { bytes: Vec::new(), endian }
    }

    /// The offset of the next byte, which is the length so far.
    pub fn position(&self) -> usize {
        self.bytes.len()
    }

    /// Appends bytes as they are.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    /// Appends `count` zero bytes.
    pub fn zeros(&mut self, count: usize) -> &mut Self {
        self.bytes.resize(self.bytes.len() + count, 0);
        self
    }

    /// Appends `fill` until the length is a multiple of `alignment`.
    pub fn align(&mut self, alignment: usize, fill: u8) -> &mut Self {
        self.bytes.resize(self.bytes.len().next_multiple_of(alignment), fill);
        self
    }

    /// Appends a number, an array or a record.
    pub fn put<T: for<'a> BinWrite<Args<'a> = ()>>(&mut self, value: T) -> &mut Self {
        self.put_at(self.position(), value)
    }

    /// Overwrites what stands at `offset`, as for a size that was not known at the time.
    ///
    /// # Panics
    ///
    /// If the type's `BinWrite` can fail: check such values before writing them.
    pub fn put_at<T: for<'a> BinWrite<Args<'a> = ()>>(
        &mut self,
        offset: usize,
        value: T,
    ) -> &mut Self {
        let mut cursor = Cursor::new(&mut self.bytes);
        cursor.set_position(offset as u64);
        value.write_options(&mut cursor, self.endian, ()).expect("plain records fit in memory");
        self
    }

    /// What has been written so far.
    pub fn as_slice(&self) -> &[u8] {
        &self.bytes
    }

    /// The finished file.
    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

/// Converts a count, size or offset to the width of its field, or names it in an error.
pub fn narrow<T: TryFrom<usize>>(value: usize, what: impl Display) -> Result<T> {
    T::try_from(value).map_err(|_| {
        let bits = 8 * size_of::<T>();
        Error::invalid_value(format!("{what} is {value}, which does not fit in {bits} bits"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_can_be_filled_in_later() {
        let mut writer = Writer::new();
        writer.put(0_u16).bytes(b"abc").align(4, 0xFF).put_at(0, 0x0108_u16).put([7_u8, 9]);
        assert_eq!(writer.finish(), b"\x08\x01abc\xFF\xFF\xFF\x07\x09");
    }

    #[test]
    fn a_count_that_does_not_fit_is_named() {
        assert_eq!(narrow::<u8>(255, "n"), Ok(255));
        let error = narrow::<u8>(256, "the node count").unwrap_err();
        assert_eq!(error.message(), "the node count is 256, which does not fit in 8 bits");
    }
}
