//! PS-X EXE: a header and the image of a program in memory, read and built by address.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, ErrorKind, Reader, Result, Warnings, Writer, limits, narrow};

/// The first bytes of an executable.
pub const MAGIC: &[u8; 8] = b"PS-X EXE";
/// Bytes before the image.
pub const HEADER_BYTES: usize = 2048;

/// Where the console puts a program, and how it starts it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, BinRead, BinWrite)]
pub struct Header {
    /// The address of the first instruction.
    #[brw(pad_before = 8)]
    pub entry_point: u32,
    /// The first value of the global pointer.
    pub global_pointer: u32,
    /// The address of the image's first byte.
    pub load_address: u32,
    /// Bytes in the image.
    pub image_size: u32,
    /// The first value of the stack pointer, or 0 to keep the caller's.
    #[brw(pad_before = 16)]
    pub stack: u32,
}

/// A program, whose tables are read by their addresses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Executable {
    header: Header,
    file: Vec<u8>,
}

impl Executable {
    /// Reads an executable. A cut image is kept as far as it goes, with a warning.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes).take(HEADER_BYTES, "the header")?;
        reader.expect(MAGIC, "the magic")?;
        let header: Header = reader.read("the header")?;
        let (stated, found) = (header.image_size as usize, bytes.len() - HEADER_BYTES);
        let message = format!("the header gives {stated} bytes of program, but {found} follow");
        // Linkers round the size up to a sector, or count the header in it.
        if stated.saturating_sub(found) > HEADER_BYTES {
            warnings.rescue::<()>(Err(Error::malformed(bytes.len(), message)), "its end");
        } else if found < stated {
            warnings.push(message);
        }
        Ok(Self { header, file: bytes[..HEADER_BYTES + found.min(stated)].to_vec() })
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    fn file_offset(&self, address: u32) -> Option<usize> {
        let offset = address.checked_sub(self.header.load_address)? as usize;
        Some(offset.checked_add(HEADER_BYTES)?).filter(|&offset| offset < self.file.len())
    }

    /// A reader from `address` to the image's end. Its errors give offsets in the file.
    pub fn at(&self, address: u32, what: &str) -> Result<Reader<'_>> {
        let offset = self.file_offset(address).ok_or_else(|| {
            let message = format!("{what} should be at {address:#010x}, outside the program");
            Error::new(ErrorKind::Malformed, message)
        })?;
        Reader::new(&self.file).at(offset, what)
    }

    /// A reader at the target of the pointer stored at `address`, unless that pointer is null.
    pub fn follow(&self, address: u32, what: &str) -> Result<Option<Reader<'_>>> {
        match self.at(address, what)?.u32(what)? {
            0 => Ok(None),
            target => self.at(target, what).map(Some),
        }
    }

    /// The bytes from `address` up to the next NUL.
    pub fn string(&self, address: u32, what: &str) -> Result<&[u8]> {
        let reader = self.at(address, what)?;
        let text = std::ffi::CStr::from_bytes_until_nul(reader.rest());
        Ok(text.map_err(|_| reader.malformed(format!("{what} has no end")))?.to_bytes())
    }
}

/// Builds an executable by placing bytes at addresses.
#[derive(Debug, Clone)]
pub struct ExecutableBuilder {
    header: Header,
    image: Vec<u8>,
    heap: u32,
}

impl ExecutableBuilder {
    /// An image of zeros. [`allocate`](Self::allocate) hands out addresses from `heap` upwards.
    pub fn new(header: Header, heap: u32) -> Result<Self> {
        limits::check(header.image_size as usize, limits::FILE_BYTES, "bytes of program")?;
        Ok(Self { header, image: vec![0; header.image_size as usize], heap })
    }

    /// Puts `bytes` at `address`, over whatever was there.
    pub fn place(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        let start = address.checked_sub(self.header.load_address);
        let place = start.and_then(|at| self.image.get_mut(at as usize..)?.get_mut(..bytes.len()));
        let place = place.ok_or_else(|| {
            let length = bytes.len();
            Error::invalid_value(format!("{length} bytes at {address:#010x} leave the program"))
        })?;
        place.copy_from_slice(bytes);
        Ok(())
    }

    /// Puts a number, an array or a record at `address`.
    pub fn put<T: for<'a> BinWrite<Args<'a> = ()>>(
        &mut self,
        address: u32,
        value: T,
    ) -> Result<()> {
        self.place(address, Writer::new().put(value).as_slice())
    }

    /// Puts `bytes` at the next free multiple of four, and returns that address for a pointer.
    pub fn allocate(&mut self, bytes: &[u8]) -> Result<u32> {
        let address = self.heap;
        self.place(address, bytes)?;
        self.heap = narrow((address as usize + bytes.len()).next_multiple_of(4), "an address")?;
        Ok(address)
    }

    /// The file.
    pub fn finish(&self) -> Vec<u8> {
        let mut writer = Writer::new();
        writer.bytes(MAGIC).put(self.header).align(HEADER_BYTES, 0);
        writer.bytes(&self.image);
        writer.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed() -> Vec<u8> {
        let mut bytes = vec![0; 0x810];
        bytes[..8].copy_from_slice(b"PS-X EXE");
        bytes[0x10..0x20].copy_from_slice(b"\xe8\x77\x09\x80\0\0\0\0\0\0\x01\x80\x10\0\0\0");
        bytes[0x30..0x34].copy_from_slice(b"\xf0\xff\x1f\x80");
        bytes[0x800..0x80b].copy_from_slice(b"\x08\0\x01\x80\0\0\0\0hi\0");
        bytes
    }

    #[test]
    fn pointers_are_followed_within_the_image() {
        let program = Executable::read(&typed(), &mut Warnings::new()).unwrap();
        assert_eq!(program.header().entry_point, 0x8009_77e8);
        assert_eq!(program.follow(0x8001_0000, "a").unwrap().unwrap().file_offset(), 0x808);
        assert!(program.follow(0x8001_0004, "b").unwrap().is_none());
        assert_eq!(program.string(0x8001_0008, "c"), Ok(&b"hi"[..]));
        assert!(program.at(0x8001_0010, "d").is_err() && program.at(0x8000_ffff, "e").is_err());
    }

    #[test]
    fn the_builder_writes_the_typed_bytes() {
        let header = *Executable::read(&typed(), &mut Warnings::new()).unwrap().header();
        let mut builder = ExecutableBuilder::new(header, 0x8001_0008).unwrap();
        let text = builder.allocate(b"hi\0").unwrap();
        builder.put(0x8001_0000, text).unwrap();
        assert_eq!(builder.finish(), typed());
        assert!(builder.place(0x8001_000f, b"ab").is_err());
    }
}
