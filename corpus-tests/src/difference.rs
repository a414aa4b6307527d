//! Says where a file that was written back differs from its original.

use cartwheel_core::Reader;

const NITRO_HEADER_BYTES: usize = 16;
const BYTE_ORDER_MARK: &[u8] = b"\xFF\xFE";
/// The magic and version, before the sizes that any other difference changes.
const IDENTITY_BYTES: usize = 8;
const BLOCK_HEADER_BYTES: usize = 8;

pub(crate) fn first_difference(a: &[u8], b: &[u8]) -> Option<usize> {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    (shared < a.len().max(b.len())).then_some(shared)
}

/// Nothing, if they are the same. A Nitro file is compared block by block.
pub(crate) fn describe(original: &[u8], written: &[u8]) -> Option<String> {
    let whole = of_part(original, written, 0)?;
    let (Some(before), Some(mut after)) = (blocks(original), blocks(written)) else {
        return Some(whole);
    };
    let header = of_part(&original[..IDENTITY_BYTES], &written[..IDENTITY_BYTES], 0);
    let mut faults = Vec::from_iter(header.map(|it| format!("in its header, {it}")));
    for Block { tag, start, body } in before {
        let name = tag.escape_ascii();
        faults.extend(match after.iter().position(|it| it.tag == tag) {
            Some(at) => of_part(body, after.remove(at).body, start + BLOCK_HEADER_BYTES)
                .map(|it| format!("in block {name}, {it}")),
            None => Some(format!("block {name}, at offset {start:#x}, is not written")),
        });
    }
    faults.extend(after.iter().map(|it| format!("block {} is added", it.tag.escape_ascii())));
    Some(if faults.is_empty() { whole } else { faults.join("; ") })
}

/// `start` is where the original part lies in its file.
fn of_part(original: &[u8], written: &[u8], start: usize) -> Option<String> {
    let offset = start + first_difference(original, written)?;
    let differing = original.iter().zip(written).filter(|(a, b)| a != b).count();
    Some(match (original.len(), written.len()) {
        (before, after) if before != after => {
            format!("its {before} bytes become {after}, and differ from offset {offset:#x}")
        }
        _ if differing == 1 => format!("the byte at offset {offset:#x} differs"),
        _ => format!("{differing} bytes differ, from offset {offset:#x}"),
    })
}

struct Block<'a> {
    tag: [u8; 4],
    start: usize,
    body: &'a [u8],
}

/// The blocks of a Nitro file whose sizes can be trusted.
fn blocks(bytes: &[u8]) -> Option<Vec<Block<'_>>> {
    bytes.get(4..)?.strip_prefix(BYTE_ORDER_MARK)?;
    let count = Reader::new(bytes).at(NITRO_HEADER_BYTES - 2, "").ok()?.size16("").ok()?;
    // The 3D files, whose magics end so, first have a table of offsets.
    let table = if bytes[3] == b'0' { 4 * count } else { 0 };
    let mut file = Reader::new(bytes).at(NITRO_HEADER_BYTES + table, "").ok()?;
    let block = |_| {
        let (start, (tag, size)) = (file.file_offset(), file.read::<([u8; 4], u32)>("").ok()?);
        let body = file.bytes((size as usize).checked_sub(BLOCK_HEADER_BYTES)?, "").ok()?;
        Some(Block { tag, start, body })
    };
    (0..count).map(block).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nitro_files_differences_are_placed_in_its_blocks() {
        let original =
            b"TEST\xFF\xFE\x01\x01\x28\0\0\0\x10\0\x02\0AAAA\x0C\0\0\0abcdBBBB\x0C\0\0\0efgh";
        let written = b"TEST\xFF\xFE\x00\x01\x1C\0\0\0\x10\0\x01\0AAAA\x0C\0\0\0aBCd";
        assert_eq!(describe(original, original), None);
        assert_eq!(
            describe(original, written).unwrap(),
            "in its header, the byte at offset 0x6 differs; in block AAAA, 2 bytes differ, from \
             offset 0x19; block BBBB, at offset 0x1c, is not written"
        );
        assert!(describe(written, original).unwrap().ends_with("block BBBB is added"));
        assert_eq!(
            describe(b"ab", b"a").unwrap(),
            "its 2 bytes become 1, and differ from offset 0x1"
        );
    }
}
