//! The 16-byte header and the tagged blocks that most Nitro files share.

use cartwheel_core::{Error, Reader, Result, Warnings, Writer, narrow};

/// A file's magic, or a block's tag, as stored.
pub(crate) type Tag = [u8; 4];

const HEADER_SIZE: usize = 16;
const BLOCK_HEADER_SIZE: usize = 8;
const FILE_SIZE_OFFSET: usize = 8;
const BYTE_ORDER_MARK: u16 = 0xFEFF;

/// How a file says where its blocks are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrangement {
    /// Each block follows the one before.
    BackToBack,
    /// A table of offsets follows the header, as in the 3D files.
    OffsetTable,
}

/// One block of a file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Block<'a> {
    pub(crate) tag: Tag,
    /// From the tag to the end of the file: the console follows offsets and ignores sizes.
    pub(crate) from_tag: Reader<'a>,
    /// What follows the tag and the size, as far as the size says.
    pub(crate) body: Reader<'a>,
}

/// A file's version and blocks.
#[derive(Debug, Clone)]
pub(crate) struct Container<'a> {
    pub(crate) version: u16,
    pub(crate) blocks: Vec<Block<'a>>,
}

impl<'a> Container<'a> {
    /// Reads the header and finds the blocks.
    ///
    /// Fan tools write a wrong file size or a wrong block size, and one such slip only warns.
    /// When the header and a block agree that there should be more, the file is cut.
    pub(crate) fn read(
        bytes: &'a [u8],
        magic: &Tag,
        arrangement: Arrangement,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let mut file = Reader::new(bytes);
        file.expect(magic, "the magic")?;
        file.skip(2, "the byte-order mark")?;
        let version = file.u16("the version")?;
        let stated_size = file.size32("the file size")?;
        let mut next_offset = file.size16("the header size")?.max(HEADER_SIZE);
        let count = file.size16("the block count")?;

        let mut blocks = Vec::new();
        let (mut lacks_a_part, mut end) = (false, 0);
        for _ in 0..count {
            let offset = match arrangement {
                Arrangement::BackToBack => next_offset,
                Arrangement::OffsetTable => file.size32("a block's offset")?,
            };
            let Some((block, size)) = block_at(&file, offset) else {
                warnings.push(format!("it claims {count} blocks, but has {}", blocks.len()));
                lacks_a_part = true;
                break;
            };
            next_offset = offset.saturating_add(size);
            end = end.max(next_offset);
            if next_offset > bytes.len() {
                let tag = block.tag.escape_ascii();
                warnings.push(format!("block {tag} claims {size} bytes, more than the file has"));
                lacks_a_part = true;
            }
            blocks.push(block);
        }

        let size = bytes.len();
        if stated_size > size {
            if lacks_a_part {
                let message = format!("the file is cut: it has {size} of its {stated_size} bytes");
                return Err(Error::malformed(size, message));
            }
            warnings.push(format!("its header claims {stated_size} bytes, but it has {size}"));
        } else if !lacks_a_part && stated_size.abs_diff(end) >= 4 {
            // Up to three bytes are padding, which only one of the two may count.
            warnings.push(format!(
                "its header claims {stated_size} bytes, but its blocks end at {end}"
            ));
        }
        Ok(Self { version, blocks })
    }

    /// The first block with this tag.
    pub(crate) fn find(&self, tag: &Tag) -> Option<Block<'a>> {
        self.blocks.iter().find(|block| block.tag == *tag).copied()
    }

    /// The first block with this tag, without which the file is malformed.
    pub(crate) fn require(&self, tag: &Tag) -> Result<Block<'a>> {
        self.find(tag).ok_or_else(|| {
            Error::malformed(HEADER_SIZE, format!("there is no {} block", tag.escape_ascii()))
        })
    }
}

/// The block at `offset` and the size that it claims, if there is room for its header.
fn block_at<'a>(file: &Reader<'a>, offset: usize) -> Option<(Block<'a>, usize)> {
    let from_tag = file.at(offset, "a block").ok()?;
    let mut block = from_tag;
    let tag = block.array("its tag").ok()?;
    let size = block.size32("its size").ok()?.max(BLOCK_HEADER_SIZE);
    let body = block.take((size - BLOCK_HEADER_SIZE).min(block.remaining()), "its body").ok()?;
    Some((Block { tag, from_tag, body }, size))
}

/// Writes a file from each block's tag and body. Bodies are padded to a multiple of four bytes.
pub(crate) fn write(
    magic: &Tag,
    version: u16,
    arrangement: Arrangement,
    blocks: &[(Tag, Vec<u8>)],
) -> Result<Vec<u8>> {
    write_aligned(magic, version, arrangement, blocks, 4)
}

/// The same, with bodies padded to a multiple of `alignment`.
pub(crate) fn write_aligned(
    magic: &Tag,
    version: u16,
    arrangement: Arrangement,
    blocks: &[(Tag, Vec<u8>)],
    alignment: usize,
) -> Result<Vec<u8>> {
    let mut file = Writer::new();
    file.bytes(magic).put([BYTE_ORDER_MARK, version]).put(0_u32);
    file.put([HEADER_SIZE as u16, narrow(blocks.len(), "the block count")?]);
    if arrangement == Arrangement::OffsetTable {
        file.zeros(4 * blocks.len());
    }
    for (index, (tag, body)) in blocks.iter().enumerate() {
        if arrangement == Arrangement::OffsetTable {
            let offset: u32 = narrow(file.position(), "a block's offset")?;
            file.put_at(HEADER_SIZE + 4 * index, offset);
        }
        let size: u32 =
            narrow(BLOCK_HEADER_SIZE + body.len().next_multiple_of(alignment), "a block")?;
        file.bytes(tag).put(size).bytes(body).zeros(size as usize - BLOCK_HEADER_SIZE - body.len());
    }
    let size: u32 = narrow(file.position(), "the file size")?;
    file.put_at(FILE_SIZE_OFFSET, size);
    Ok(file.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &[u8] = b"TEST\xFF\xFE\x00\x01\x28\0\0\0\x10\0\x02\0\
        AAAA\x0C\0\0\0abcdBBBB\x0C\0\0\0efgh";

    fn read(bytes: &[u8]) -> Result<(Vec<&[u8]>, Vec<String>)> {
        let mut warnings = Warnings::new();
        let file = Container::read(bytes, b"TEST", Arrangement::BackToBack, &mut warnings)?;
        assert_eq!(file.version, 0x100);
        Ok((file.blocks.iter().map(|block| block.body.rest()).collect(), warnings.into_vec()))
    }

    #[test]
    fn the_writer_gives_the_typed_bytes() {
        let blocks = [(*b"AAAA", b"abcd".to_vec()), (*b"BBBB", b"efgh".to_vec())];
        assert_eq!(write(b"TEST", 0x100, Arrangement::BackToBack, &blocks).unwrap(), FILE);
        assert_eq!(read(FILE).unwrap(), (vec![&b"abcd"[..], b"efgh"], vec![]));
    }

    #[test]
    fn every_cut_fails() {
        for length in 0..FILE.len() {
            assert!(read(&FILE[..length]).is_err(), "{length} bytes");
        }
    }

    #[test]
    fn a_size_that_is_too_small_warns() {
        for (offset, stated, end) in [(8, 36, 40), (32, 40, 36)] {
            let mut file = FILE.to_vec();
            file[offset] -= 4;
            let warning = format!("its header claims {stated} bytes, but its blocks end at {end}");
            assert_eq!(read(&file).unwrap().1, [warning]);
        }
    }

    #[test]
    fn one_wrong_size_or_count_only_warns() {
        for offset in [8, 14, 32] {
            let mut file = FILE.to_vec();
            file[offset] += 16;
            let (bodies, warnings) = read(&file).unwrap();
            assert_eq!((bodies, warnings.len()), (vec![&b"abcd"[..], b"efgh"], 1));
        }
    }
}
