//! The compression of the console's BIOS, and the [`backward`] kind that programs use.
//!
//! ```
//! use cartwheel_nitro::compression::{compress_lz10, decompress};
//!
//! let packed = compress_lz10(&[7; 100])?;
//! assert_eq!(decompress(&packed)?, [7; 100]);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

pub mod backward;
mod huffman;
mod lz;
mod lz_writer;
mod rle;

use cartwheel_core::{Error, Reader, Result, limits};

pub use lz_writer::compress_lz10;

/// What some games put before the header.
const PREFIX: &[u8] = b"LZ77";

/// How a stream is packed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// References of up to 18 bytes.
    Lz10,
    /// References of up to 65808 bytes.
    Lz11,
    /// Huffman codes for nibbles.
    Huffman4,
    /// Huffman codes for bytes.
    Huffman8,
    /// Runs of one byte.
    Rle,
}

/// The start of a compressed file. Many other files begin with bytes that read as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// How the stream is packed.
    pub method: Method,
    /// The unpacked size that it declares.
    pub size: usize,
    /// Whether `LZ77` stands before it.
    pub has_prefix: bool,
    stream_offset: usize,
}

impl Header {
    /// Reads the header from the first bytes of a file.
    pub fn read(file: &[u8]) -> Result<Self> {
        let has_prefix = file.starts_with(PREFIX);
        let mut reader = Reader::new(file).at(if has_prefix { PREFIX.len() } else { 0 }, "")?;
        let start = reader;
        let word = reader.size32("the compression header")?;
        let method = match word & 0xFF {
            0x10 => Method::Lz10,
            0x11 => Method::Lz11,
            0x24 => Method::Huffman4,
            0x28 => Method::Huffman8,
            0x30 => Method::Rle,
            other => return Err(start.malformed(format!("{other:#04x} is no compression method"))),
        };
        let is_long = word >> 8 == 0 && method == Method::Lz11 && reader.remaining() > 0;
        let size = if is_long { reader.size32("the unpacked size")? } else { word >> 8 };
        Ok(Self { method, size, has_prefix, stream_offset: reader.file_offset() })
    }

    /// Unpacks `file`, which this header starts, and returns the offset at which its stream ends.
    ///
    /// `output` is replaced. After an error it holds what came before the damage.
    pub fn unpack(&self, file: &[u8], output: &mut Vec<u8>) -> Result<usize> {
        output.clear();
        limits::check(self.size, limits::FILE_BYTES, "bytes unpacked")?;
        // The size is only a claim, so the input bounds what is reserved for it.
        output.reserve(self.size.min(file.len().saturating_mul(9)));
        let mut input = Input { file, position: self.stream_offset };
        let outcome = match self.method {
            Method::Lz10 => lz::unpack::<false>(&mut input, self.size, output),
            Method::Lz11 => lz::unpack::<true>(&mut input, self.size, output),
            Method::Huffman4 => huffman::unpack(&mut input, 4, self.size, output),
            Method::Huffman8 => huffman::unpack(&mut input, 8, self.size, output),
            Method::Rle => rle::unpack(&mut input, self.size, output),
        };
        let progress = || format!("after {} of {} unpacked bytes", output.len(), self.size);
        match outcome {
            Ok(()) => Ok(input.position),
            Err(Fault::Cut) => {
                let message = format!("the compressed stream is cut, {}", progress());
                Err(Error::malformed(file.len(), message))
            }
            Err(Fault::Damaged(cause)) => {
                Err(Error::malformed(input.position, format!("{cause}, {}", progress())))
            }
        }
    }
}

/// Unpacks a file of any [`Method`]. Bytes after the stream are ignored.
pub fn decompress(file: &[u8]) -> Result<Vec<u8>> {
    let mut output = Vec::new();
    Header::read(file)?.unpack(file, &mut output)?;
    Ok(output)
}

/// Why a stream stopped. It is cheaper than an [`Error`], which keeps the decoders' loops tight.
enum Fault {
    Cut,
    Damaged(&'static str),
}

struct Input<'a> {
    file: &'a [u8],
    position: usize,
}

impl<'a> Input<'a> {
    #[inline]
    fn byte(&mut self) -> Result<u8, Fault> {
        let byte = *self.file.get(self.position).ok_or(Fault::Cut)?;
        self.position += 1;
        Ok(byte)
    }

    #[inline]
    fn bytes(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        let bytes = self.file.get(self.position..self.position + count).ok_or(Fault::Cut)?;
        self.position += count;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LZ10: &[u8] = b"\x10\x09\0\0\x20ab\x30\x01c";
    const HUFFMAN8: &[u8] = b"\x28\x04\0\0\x03\x80a\xC0bc\0\0\0\0\0\x58";
    const RLE: &[u8] = b"\x30\x06\0\0\x81x\x01yz";

    #[test]
    fn each_method_reads_a_stream_typed_from_its_layout() {
        assert_eq!(decompress(LZ10).unwrap(), b"ababababc");
        assert_eq!(decompress(&[PREFIX, LZ10].concat()).unwrap(), b"ababababc");
        assert_eq!(decompress(RLE).unwrap(), b"xxxxyz");
        assert_eq!(decompress(HUFFMAN8).unwrap(), b"abca");
        assert_eq!(decompress(b"\x24\x02\0\0\x01\xC0\x01\x0A\0\0\0\x60").unwrap(), [0xA1, 0x1A]);
    }

    #[test]
    fn lz11_has_three_lengths_of_reference_and_a_long_header() {
        let file = b"\x11\0\0\0\x2A\x01\0\0\x70a\x20\0\0\x20\0\x10\0\x20\0";
        assert_eq!(decompress(file).unwrap(), [b'a'; 1 + 3 + 0x13 + 0x113]);
    }

    #[test]
    fn every_cut_is_an_error_that_leaves_what_came_before() {
        for file in [LZ10, HUFFMAN8, RLE] {
            (0..file.len()).for_each(|end| assert!(decompress(&file[..end]).is_err()));
        }
        let mut output = Vec::new();
        let error = Header::read(LZ10).unwrap().unpack(&LZ10[..9], &mut output).unwrap_err();
        assert_eq!((error.offset(), output.as_slice()), (Some(9), &b"abababab"[..]));
    }

    #[test]
    fn a_reference_before_the_start_is_damage() {
        let error = decompress(b"\x10\x09\0\0\x40a\x30\x01").unwrap_err();
        assert!(error.message().contains("before the start"), "{error}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn compression_round_trips(bytes in prop::collection::vec(0..4_u8, 0..6000)) {
            prop_assert_eq!(decompress(&compress_lz10(&bytes).unwrap()).unwrap(), bytes);
        }

        #[test]
        fn noise_gives_the_declared_size_or_an_error(
            method in prop::sample::select(&[0x10_u8, 0x11, 0x24, 0x28, 0x30]),
            size in 1..=255_u8,
            noise in prop::collection::vec(any::<u8>(), 0..600),
        ) {
            let unpacked = decompress(&[&[method, size, 0, 0], &noise[..]].concat());
            prop_assert!(unpacked.is_err() || unpacked.unwrap().len() == usize::from(size));
        }
    }
}
